//! One case on one fresh VM, as a machine that can stop between any two statements.
//!
//! The pool drives it straight to its end. The debugger pauses it, and clones it to go back.

use std::sync::Arc;

use cadencia_vm::{
    Assertion, Context, FailureKind, Host, HostError, Interrupt, Reply, Request, Stop, Vm,
};
use prova_messages::{Lang, Message, execution as text};

use crate::assertion::{self, LONGEST_VALUE};
use crate::schedule::Desk;
use crate::worker::{Stopwatch, Worker};
use crate::{Action, Case, Change, Failure, Outcome, Plan, Step, Steps, Update, Verdict, World};

/// No literal is worth accepting that would not fit in a source file.
const LONGEST_LITERAL: usize = 16 << 20;

/// A [`World`], or something that stands between a case and its world.
pub trait CaseHost: Host {
    fn world(&self) -> &World;
}

/// A clone is a checkpoint. It leaves out the world, which has changed the disk.
#[derive(Clone)]
pub struct CaseRun {
    plan: Arc<Plan>,
    index: usize,
    vm: Vm,
    /// Counts through the steps before the body, the body, and the steps after it.
    step: usize,
    is_within_step: bool,
    /// The first thing that went wrong, or `ignorar`.
    verdict: Option<Verdict>,
    expected_failure: Option<Arc<str>>,
    golden_mismatches: usize,
    /// It went on past a failed assertion.
    has_accepted: bool,
    updates: Vec<Update>,
    was_discarded: bool,
    /// It is one input of a property, and only all of them together meet an expected failure.
    is_trial: bool,
    /// Times the body, for a benchmark.
    stopwatch: Option<Stopwatch>,
}

/// Why [`CaseRun::resume`] returned. It can be called again after all but `Finished`.
#[derive(Debug)]
pub enum Progress {
    /// At a statement that met [`Vm::pause`].
    Paused,
    /// If that was for lack of time, [`CaseRun::timed_out`] has the verdict.
    Interrupted,
    /// An assertion failed or an error went uncaught, and the VM still has those frames. The
    /// `depois` hooks come next.
    Failed(Arc<Failure>),
    /// Its duration is for the caller to fill in.
    Finished(Verdict),
}

/// How one VM's run of a case ended.
pub(crate) struct Ending {
    pub(crate) verdict: Verdict,
    /// By `suponha`.
    pub(crate) was_discarded: bool,
    pub(crate) expected_failure: Option<Arc<str>>,
    pub(crate) stopwatch: Option<Stopwatch>,
}

/// Runs a case on one VM to its end. An interruption is taken for a timeout.
pub(crate) fn run_once(
    plan: &Arc<Plan>,
    index: usize,
    repetition: u32,
    desk: &Desk,
    stopwatch: Option<Stopwatch>,
) -> Ending {
    let world = World::new(plan.clone(), index, desk.output.clone()).repeated(repetition);
    CaseRun { stopwatch, ..CaseRun::new(plan.clone(), index, desk.interrupt.clone()) }.finish(world)
}

/// As [`run_once`], for a plan of one input of a property. An expected failure stays a failure.
pub(crate) fn run_trial(plan: Arc<Plan>, desk: &Desk) -> Ending {
    let world = World::new(plan.clone(), 0, desk.output.clone());
    CaseRun { is_trial: true, ..CaseRun::new(plan, 0, desk.interrupt.clone()) }.finish(world)
}

pub(crate) fn run(plan: &Arc<Plan>, index: usize, repetition: u32, worker: &Worker) -> Verdict {
    let seed = plan.options.seed.wrapping_add(repetition.into());
    let mut verdict = match &plan.cases[index].action {
        Action::Job(job) => return job.run(worker),
        Action::Run(steps @ Steps { property: Some(property), .. }) => {
            return crate::property::run(plan, index, (steps, property), seed, worker);
        }
        _ => run_once(plan, index, repetition, worker.desk, None).verdict,
    };
    if let Some(failure) = verdict.failure.as_mut().filter(|_| repetition > 0) {
        let note = text::in_repetition(repetition + 1, seed);
        Arc::make_mut(failure).details.push(crate::Tone::Plain.line(note.get(plan.options.lang)));
    }
    verdict
}

impl CaseRun {
    /// Nothing runs until [`Self::resume`].
    pub fn new(plan: Arc<Plan>, index: usize, interrupt: Interrupt) -> Self {
        Self {
            vm: Vm::new(plan.program.image().clone(), plan.options.limits(), interrupt),
            expected_failure: plan.cases[index].expected_failure.clone(),
            plan,
            index,
            step: 0,
            is_within_step: false,
            verdict: None,
            golden_mismatches: 0,
            has_accepted: false,
            updates: Vec::new(),
            was_discarded: false,
            is_trial: false,
            stopwatch: None,
        }
    }

    pub fn vm(&self) -> &Vm {
        &self.vm
    }

    pub fn vm_mut(&mut self) -> &mut Vm {
        &mut self.vm
    }

    pub fn resume(&mut self, host: &mut dyn CaseHost) -> Progress {
        loop {
            let steps = match &self.plan.cases[self.index].action {
                Action::Run(steps) => steps,
                Action::Report(verdict) => return Progress::Finished(*verdict.clone()),
                Action::Job(_) => unreachable!("a job has no VM of its own"),
            };
            let (body, end) = (steps.hooks.before.len(), steps.count());
            if self.step >= end {
                return Progress::Finished(self.conclude(host.world()));
            }
            let listener = &mut Listener { host, expected_failure: &mut self.expected_failure };
            let result = match std::mem::replace(&mut self.is_within_step, true) {
                true => self.vm.resume(listener),
                false
                    if let Some(watch) = self.stopwatch.as_mut().filter(|_| self.step == body) =>
                {
                    watch.time(|| steps.start(body, &mut self.vm, listener))
                }
                false => steps.start(self.step, &mut self.vm, listener),
            };
            let verdict = match result {
                Ok(()) => None,
                Err(Stop::Paused) => return Progress::Paused,
                Err(Stop::Interrupted) => return Progress::Interrupted,
                Err(Stop::Failed(failure)) if self.accepts(&failure) => continue,
                Err(stop) => Some(self.verdict_of(stop, host.world(), end)),
            };
            self.is_within_step = false;
            let Some(verdict) = verdict else {
                self.step += 1;
                continue;
            };
            self.step = self.step.max(body) + 1;
            let failure = verdict.failure.clone();
            self.verdict.get_or_insert(verdict);
            if let Some(failure) = failure {
                return Progress::Failed(failure);
            }
        }
    }

    /// The verdict of a case that is given up after [`Progress::Interrupted`].
    pub fn timed_out(&mut self, world: &World) -> Verdict {
        self.keep_unfinished_output(world);
        let verdict = self.out_of_time();
        self.verdict.get_or_insert(verdict);
        self.conclude(world)
    }

    fn finish(mut self, mut world: World) -> Ending {
        let verdict = loop {
            match self.resume(&mut world) {
                Progress::Paused | Progress::Failed(_) => {}
                Progress::Interrupted => break self.timed_out(&world),
                Progress::Finished(verdict) => break verdict,
            }
        };
        let Self { was_discarded, expected_failure, stopwatch, .. } = self;
        Ending { verdict, was_discarded, expected_failure, stopwatch }
    }

    fn case(&self) -> &Case {
        &self.plan.cases[self.index]
    }

    /// A program that stops inside `rodar` never hands over what it printed, which is often the
    /// best clue to why it stopped.
    fn keep_unfinished_output(&self, world: &World) {
        for run in self.vm.unfinished_runs() {
            world.output().write(&run.stdout);
            world.output().write(&run.stderr);
        }
    }

    fn out_of_time(&self) -> Verdict {
        Verdict::failing(Outcome::Timeout, self.failure_here(self.case().out_of_time()))
    }

    fn failure_here(&self, message: Message) -> Failure {
        let failure =
            self.plan.program.failure_at(&self.vm.stack(), &message, self.plan.options.lang);
        self.placed(failure)
    }

    /// With no frame of the user's, as in a library function given to `rodar`, a failure stands at
    /// the case. The body of a table goes by its row's name.
    fn placed(&self, mut failure: Failure) -> Failure {
        let case = self.case();
        failure.location.get_or_insert_with(|| case.span.clone().into());
        if let Action::Run(steps) = &case.action
            && steps.arguments.is_some()
            && self.step == steps.hooks.before.len()
            && let (Some(body), Some((_, row))) =
                (failure.stack.last_mut(), case.id.rsplit_once("::"))
        {
            body.function = row.into();
        }
        failure
    }

    /// Notes what accepting would write, and says whether the case goes on past `failure`.
    fn accepts(&mut self, failure: &cadencia_vm::Failure) -> bool {
        let FailureKind::Assertion { assertion, .. } = &failure.kind else { return false };
        let is_accepting = self.plan.options.is_accepting;
        let longest = if is_accepting { LONGEST_LITERAL } else { LONGEST_VALUE };
        let literal = assertion::accepted(assertion, longest);
        let is_golden = matches!(assertion, Assertion::Golden);
        let goes_on = is_accepting && (is_golden || literal.is_some());
        self.golden_mismatches += usize::from(is_golden);
        if let Some(change) = literal.filter(|_| is_accepting || self.verdict.is_none()) {
            self.note(failure, change);
        }
        self.has_accepted |= goes_on;
        goes_on
    }

    fn note(&mut self, failure: &cadencia_vm::Failure, change: Change) {
        let frame = failure.stack.frames.first();
        if let Some(assertion) = frame.and_then(|frame| self.plan.program.span(frame.site)) {
            Update::new(assertion, change).add_to(&mut self.updates);
        }
    }

    fn describe(&self, failure: &cadencia_vm::Failure, world: &World) -> Failure {
        let (program, lang) = (&self.plan.program, self.plan.options.lang);
        self.placed(match &failure.kind {
            FailureKind::Assertion { assertion: Assertion::Golden, message } => {
                let mismatch = world.mismatch(self.golden_mismatches - 1);
                program.assertion_at(&failure.stack, mismatch, message, lang)
            }
            _ => program.describe(failure, lang),
        })
    }

    /// What a step that stopped means. `end` is the number of steps.
    fn verdict_of(&mut self, stop: Stop, world: &World, end: usize) -> Verdict {
        self.keep_unfinished_output(world);
        let (verdict, is_fatal) = match stop {
            Stop::Failed(failure) => {
                let (outcome, is_fatal) = match &failure.kind {
                    FailureKind::Assertion { .. } => (Outcome::Failed, false),
                    FailureKind::Error(error) => (Outcome::RuntimeError, error.is_fatal),
                };
                (Verdict::failing(outcome, self.describe(&failure, world)), is_fatal)
            }
            Stop::Exited(code) => {
                let failure = self.failure_here(text::exited(code));
                let failure = Failure { code: Some("saida".into()), ..failure };
                (Verdict::failing(Outcome::RuntimeError, failure), false)
            }
            Stop::Ignored(reason) => (Verdict::ignored(reason), false),
            Stop::Discarded => {
                self.was_discarded |= self.verdict.is_none();
                (Verdict::ignored(text::assumed().get(self.plan.options.lang)), false)
            }
            Stop::OutOfSteps | Stop::Interrupted | Stop::Paused => (self.out_of_time(), true),
        };
        if is_fatal {
            self.step = end;
        }
        verdict
    }

    fn conclude(&self, world: &World) -> Verdict {
        let verdict = self.verdict.clone().unwrap_or_else(|| Verdict::of(Outcome::Passed));
        let mut verdict = match (&self.expected_failure, verdict.outcome) {
            _ if self.is_trial => verdict,
            (Some(reason), Outcome::Passed) if self.has_accepted => {
                Verdict::ignored(reason.clone())
            }
            (reason, _) => {
                self.case().as_expected(reason.as_ref(), verdict, self.plan.options.lang)
            }
        };
        verdict.steps = self.vm.steps();
        verdict.footprint = world.footprint();
        verdict.prints = world.prints.placed(&self.plan.program);
        verdict.counts.extend(self.vm.counts());
        verdict.updates.extend(self.updates.iter().chain(world.updates()).cloned());
        for update in &mut verdict.updates {
            update.is_expected_to_fail = self.expected_failure.is_some();
        }
        verdict
    }
}

impl Case {
    /// A failure that stands at its `teste`.
    pub(crate) fn failure(&self, message: Message, lang: Lang) -> Failure {
        Failure { location: Some(self.span.clone().into()), ..Failure::saying(message.get(lang)) }
    }

    pub(crate) fn out_of_time(&self) -> Message {
        text::out_of_time(self.timeout.as_millis())
    }

    /// What `verdict` becomes if there is a `reason` to expect a failure.
    pub(crate) fn as_expected(
        &self,
        reason: Option<&Arc<str>>,
        verdict: Verdict,
        lang: Lang,
    ) -> Verdict {
        match (reason, verdict.outcome) {
            (Some(reason), Outcome::Failed | Outcome::RuntimeError) => {
                Verdict::ignored(reason.clone())
            }
            (Some(reason), Outcome::Passed) => {
                let message = match reason.is_empty() {
                    true => text::unexpected_pass(),
                    false => text::because(text::unexpected_pass(), reason),
                };
                Verdict::failing(Outcome::Failed, self.failure(message, lang))
            }
            _ => verdict,
        }
    }
}

impl Steps {
    fn count(&self) -> usize {
        self.hooks.before.len() + 1 + self.hooks.after.len()
    }

    fn start(&self, step: usize, vm: &mut Vm, host: &mut dyn Host) -> Result<(), Stop> {
        let hook = match step.checked_sub(self.hooks.before.len()) {
            None => self.hooks.before[step],
            Some(0) => {
                let arguments = self.arguments.iter().flat_map(|row| row.iter());
                return vm.call(self.body, &Vec::from_iter(arguments.map(|it| it.view())), host);
            }
            Some(after) => self.hooks.after[after - 1],
        };
        match hook {
            Step::Initialise(global) => vm.force(global, host),
            Step::Call(function) => vm.call(function, &[], host),
        }
    }
}

/// Keeps `falha_esperada` with the case rather than with its world, so that a checkpoint has it.
struct Listener<'a> {
    host: &'a mut dyn CaseHost,
    expected_failure: &'a mut Option<Arc<str>>,
}

impl Host for Listener<'_> {
    fn request(&mut self, request: Request, context: &Context) -> Result<Reply, HostError> {
        let Request::ExpectFailure { reason } = request else {
            return self.host.request(request, context);
        };
        *self.expected_failure = Some(reason.into());
        Ok(Reply::Done)
    }
}
