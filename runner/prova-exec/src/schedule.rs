//! Which case may start next, and what each run has to report. No thread and no waiting.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar};
use std::time::Instant;

use cadencia_vm::Interrupt;

use crate::plan::Suite;
use crate::{Action, Cancel, Counts, Event, Outcome, Output, Plan, Verdict};

#[derive(Default)]
pub(crate) struct Schedule {
    runs: Vec<Run>,
    desks: Vec<(Desk, Option<Running>)>,
    busy_desks: usize,
    has_exclusive_case: bool,
    is_short_of_memory: bool,
    last_run: RunId,
    /// Runs take turns, so that a small one never waits for the end of a large one.
    turn: usize,
}

pub(crate) type RunId = u64;

struct Run {
    id: RunId,
    suite: Suite,
    cancel: Cancel,
    is_over: Arc<Condvar>,
    waiting: VecDeque<usize>,
    running: usize,
    has_failed_fast: bool,
    events: Vec<Event>,
    counts: Counts,
}

/// What a worker lends to each of its cases, and others reach it by.
#[derive(Clone)]
pub(crate) struct Desk {
    number: usize,
    pub(crate) interrupt: Interrupt,
    pub(crate) output: Output,
}

struct Running {
    run: RunId,
    index: usize,
    since: Instant,
    is_cancelled: bool,
}

pub(crate) struct Assignment {
    pub(crate) plan: Arc<Plan>,
    pub(crate) index: usize,
    pub(crate) start: Instant,
}

impl Desk {
    pub(crate) fn new(number: usize) -> Self {
        Self { number, interrupt: Interrupt::default(), output: Output::default() }
    }

    pub(crate) fn with_output(&self, output: Output) -> Self {
        Self { output, ..self.clone() }
    }
}

impl Schedule {
    pub(crate) fn add(
        &mut self,
        suite: Suite,
        order: Vec<usize>,
        cancel: Cancel,
        is_over: Arc<Condvar>,
    ) -> RunId {
        self.last_run += 1;
        self.runs.push(Run {
            id: self.last_run,
            events: vec![Event::SuiteStarted { total: order.len(), seed: suite.options().seed }],
            suite,
            cancel,
            is_over,
            waiting: order.into(),
            running: 0,
            has_failed_fast: false,
            counts: Counts::default(),
        });
        self.last_run
    }

    pub(crate) fn remove(&mut self, id: RunId) -> Counts {
        let counts = find(&mut self.runs, id).counts;
        self.runs.retain(|run| run.id != id);
        counts
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub(crate) fn is_over(&mut self, id: RunId) -> bool {
        find(&mut self.runs, id).is_done()
    }

    pub(crate) fn add_desk(&mut self, desk: Desk) {
        self.desks.push((desk, None));
    }

    pub(crate) fn desks(&self) -> usize {
        self.desks.len()
    }

    pub(crate) fn idle_desks(&self) -> usize {
        self.desks.len() - self.busy_desks
    }

    /// How many more cases the runs could have started by now.
    pub(crate) fn demand(&self) -> usize {
        let room = |run: &Run| run.suite.options().jobs.max(1) - run.running;
        self.runs.iter().map(|run| run.waiting.len().min(room(run))).sum()
    }

    /// The events so far, with what the running cases have printed.
    pub(crate) fn take_events(&mut self, id: RunId) -> Vec<Event> {
        let run = find(&mut self.runs, id);
        // Of a case that is repeated, only the last repetition is shown.
        if run.suite.options().repeat <= 1 {
            for (desk, running) in &self.desks {
                if let Some(running) = running.as_ref().filter(|running| running.run == id) {
                    run.printed(running.index, desk.output.take());
                }
            }
        }
        std::mem::take(&mut run.events)
    }

    pub(crate) fn assign(&mut self, desk: &Desk) -> Option<Assignment> {
        let is_alone = self.busy_desks == 0;
        if self.has_exclusive_case || (self.is_short_of_memory && !is_alone) {
            return None;
        }
        let count = self.runs.len();
        self.turn = self.turn.wrapping_add(1) % count.max(1);
        let (run, index) = (self.turn..self.turn + count)
            .find_map(|turn| Some((turn % count, self.runs[turn % count].start(is_alone)?)))?;
        let run = &self.runs[run];
        desk.interrupt.clear();
        self.busy_desks += 1;
        self.has_exclusive_case = run.suite.case(index).is_exclusive;
        let start = Instant::now();
        self.desks[desk.number].1 =
            Some(Running { run: run.id, index, since: start, is_cancelled: false });
        let (plan, index) = run.suite.locate(index);
        Some(Assignment { plan: plan.clone(), index, start })
    }

    /// Records the verdict of the case at `desk`. Says whether that lets other workers go on.
    pub(crate) fn finish(&mut self, desk: &Desk, verdict: Verdict) -> bool {
        let running = self.desks[desk.number].1.take().expect("the desk was assigned a case");
        self.busy_desks -= 1;
        let run = find(&mut self.runs, running.run);
        run.running -= 1;
        run.printed(running.index, desk.output.finish(run.suite.options().lang));
        // A case cannot tell why it was interrupted, and takes it for a timeout.
        let verdict = match verdict.outcome {
            Outcome::Timeout if running.is_cancelled => {
                Verdict { outcome: Outcome::Cancelled, failure: None, ..verdict }
            }
            _ => verdict,
        };
        run.record(running.index, verdict);
        if run.is_stopped() {
            self.interrupt_overdue(Instant::now());
        }
        std::mem::take(&mut self.has_exclusive_case)
    }

    /// Gives the case at `desk` its whole time again, unless it was cancelled.
    pub(crate) fn restart_clock(&mut self, desk: &Desk) -> bool {
        let Some(running) = &mut self.desks[desk.number].1 else { return false };
        running.since = Instant::now();
        desk.interrupt.clear();
        !running.is_cancelled
    }

    /// Interrupts the cases that are out of time, and ends those of the runs that were stopped.
    pub(crate) fn interrupt_overdue(&mut self, now: Instant) {
        for (desk, running) in &mut self.desks {
            let Some(running) = running else { continue };
            let run = find(&mut self.runs, running.run);
            let limit = run.suite.case(running.index).timeout;
            let is_late = now.saturating_duration_since(running.since) >= limit;
            running.is_cancelled |= run.is_stopped() && !is_late;
            if is_late || running.is_cancelled {
                desk.interrupt.raise();
            }
        }
        self.runs.iter_mut().filter(|run| run.is_stopped()).for_each(Run::cancel_waiting);
    }

    pub(crate) fn has_case_older_than(&self, moment: Instant) -> bool {
        self.desks.iter().filter_map(|(_, running)| running.as_ref()).any(|it| it.since < moment)
    }

    /// Says whether a shortage has just ended.
    pub(crate) fn set_short_of_memory(&mut self, is_short: bool) -> bool {
        std::mem::replace(&mut self.is_short_of_memory, is_short) && !is_short
    }
}

fn find(runs: &mut [Run], id: RunId) -> &mut Run {
    runs.iter_mut().find(|run| run.id == id).expect("a run stays until its last case ends")
}

impl Run {
    fn is_stopped(&self) -> bool {
        self.has_failed_fast || self.cancel.is_cancelled()
    }

    fn is_done(&self) -> bool {
        self.running == 0 && self.waiting.is_empty()
    }

    /// Starts the next case that needs a VM, reporting on the way those that need none.
    fn start(&mut self, is_pool_empty: bool) -> Option<usize> {
        while !self.is_stopped() {
            let index = *self.waiting.front()?;
            let case = self.suite.case(index);
            if let Action::Report(verdict) = &case.action {
                self.waiting.pop_front();
                self.record(index, *verdict.clone());
                continue;
            }
            let is_full = self.running >= self.suite.options().jobs.max(1);
            if is_full || (case.is_exclusive && !is_pool_empty) {
                return None;
            }
            self.waiting.pop_front();
            self.running += 1;
            self.events.push(Event::CaseStarted { id: case.id.clone(), index });
            return Some(index);
        }
        self.cancel_waiting();
        None
    }

    fn cancel_waiting(&mut self) {
        while let Some(index) = self.waiting.pop_front() {
            let verdict = match &self.suite.case(index).action {
                Action::Report(verdict) => *verdict.clone(),
                Action::Run(_) | Action::Job(_) => Verdict::of(Outcome::Cancelled),
            };
            self.record(index, verdict);
        }
    }

    fn printed(&mut self, index: usize, text: String) {
        if !text.is_empty() {
            self.events.push(Event::Stdout { id: self.suite.case(index).id.clone(), index, text });
        }
    }

    fn record(&mut self, index: usize, verdict: Verdict) {
        self.counts.add(verdict.outcome);
        self.has_failed_fast |= self.suite.options().fail_fast && verdict.outcome.is_failure();
        let id = self.suite.case(index).id.clone();
        self.events.push(Event::CaseFinished { id, index, verdict });
        if self.is_done() {
            self.is_over.notify_one();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::time::Duration;

    use super::*;
    use crate::{Case, Job, Options, Program, SourceFile, Span, Worker};

    struct Passes;

    impl Job for Passes {
        fn run(&self, _: &Worker) -> Verdict {
            Verdict::of(Outcome::Passed)
        }
    }

    fn schedule_of(cases: usize, desks: &[Desk]) -> Schedule {
        let source = Arc::new(SourceFile::new(Path::new("a").into(), "a".into(), "".into()));
        let case = Case {
            id: "a::b".into(),
            span: Span { range: Default::default(), source: source.clone() },
            action: Action::Job(Arc::new(Passes)),
            timeout: Duration::MAX,
            expected_failure: None,
            cost: Duration::ZERO,
            is_exclusive: false,
        };
        let image = Arc::new(cadencia_vm::Linker::default().finish(false));
        let program = Arc::new(Program::new(image, Path::new("."), |_| source.clone()));
        let plan = Plan { program, cases: vec![case; cases], options: Options::default() };
        let mut schedule = Schedule::default();
        let suite = Suite::new(&[Arc::new(plan)]);
        schedule.add(suite, (0..cases).collect(), Cancel::default(), Arc::default());
        desks.iter().for_each(|desk| schedule.add_desk(desk.clone()));
        schedule
    }

    #[test]
    fn while_memory_is_short_a_case_starts_only_if_none_is_running() {
        let desks = [Desk::new(0), Desk::new(1)];
        let mut schedule = schedule_of(3, &desks);
        let starts = |schedule: &mut Schedule, desk: usize| schedule.assign(&desks[desk]).is_some();
        assert!(starts(&mut schedule, 0));
        schedule.set_short_of_memory(true);
        assert!(!starts(&mut schedule, 1));

        schedule.finish(&desks[0], Verdict::of(Outcome::Passed));
        assert!(starts(&mut schedule, 0), "or the run would never end");
        assert!(!starts(&mut schedule, 1));

        assert!(schedule.set_short_of_memory(false), "the idle workers must be woken");
        assert!(starts(&mut schedule, 1));
    }
}
