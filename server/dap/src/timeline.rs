//! One run with its past: checkpoints that thin out with age, and replay between them.
//!
//! There is never a checkpoint after the present. An edit by the user makes one that is kept, since
//! no replay would make that edit again; going back to before it undoes it.

use std::time::{Duration, Instant};

use cadencia_vm::Pause;
use prova_exec::{Plan, Verdict};

use crate::clock::Clock;
use crate::inbox::{Alarm, Inbox};
use crate::machine::{Halt, Machine, Moment};
use crate::outside::Outside;
use crate::tape::Tape;

/// The most statements that run without a look at the requests.
const SLICE: u64 = 20_000;
const MAX_CHECKPOINTS: usize = 64;
/// For the checkpoints, and again for the tape. Past it, the oldest part of the tape is lost.
const MAX_BYTES: usize = 256 << 20;
/// Copying this much takes about as long as a statement, so checkpoints at most double a run's time.
const BYTES_PER_STATEMENT: usize = 24;

pub(crate) struct Timeline {
    pub machine: Machine,
    pub outside: Outside,
    pub clock: Clock,
    tape: Tape,
    /// Oldest first, and never empty.
    checkpoints: Vec<Checkpoint>,
    /// The furthest statement reached. Up to there, running is only replay.
    frontier: u64,
}

struct Checkpoint {
    machine: Machine,
    is_edit: bool,
    /// The least depth of a statement after it, up to the next checkpoint or the present.
    least_depth: usize,
}

/// A search through the past was cut short by the client.
pub(crate) struct Abandoned;

/// Looks at the statements of the past that meet its [`Self::pause`].
pub(crate) trait Search {
    type Visit;

    fn pause(&self) -> Pause;

    /// Called in the order of the run, for one stretch of it at a time.
    fn visit(&mut self, machine: &mut Machine, outside: &mut Outside, seen: &mut Vec<Self::Visit>);

    /// Takes each stretch after it was visited, the latest first, and says whether that is enough.
    fn is_done_after(&mut self, seen: Vec<Self::Visit>) -> bool;
}

impl Timeline {
    pub fn new(machine: Machine, outside: Outside, time_limit: Duration) -> Self {
        let checkpoints = vec![Checkpoint::of(&machine)];
        let clock = Clock::new(time_limit);
        Self { machine, outside, clock, tape: Tape::default(), checkpoints, frontier: 0 }
    }

    fn is_replaying(&self) -> bool {
        self.machine.moment().statement < self.frontier
    }

    /// Whether it is in the middle of the furthest statement reached.
    pub fn is_at_frontier(&self) -> bool {
        self.machine.moment() > Moment::at(self.frontier) && self.tape.ends_at(self.machine.cursor)
    }

    /// Runs for at most a slice, or until a request comes or the time limit is in doubt. It may
    /// also pause where `pause` does not ask for it.
    pub fn run(&mut self, pause: Pause, inbox: &Inbox) -> Halt {
        let (start, is_new) = (Instant::now(), !self.is_replaying());
        let deadline = self.clock.deadline().filter(|_| is_new && !self.is_edited());
        let halt = inbox.under(Alarm { on_request: true, deadline }, || self.advance(pause));
        if is_new {
            self.clock.charge(start.elapsed());
        }
        self.outside.flush();
        halt
    }

    fn advance(&mut self, mut pause: Pause) -> Halt {
        let now = self.machine.moment().statement;
        let slice_end =
            if self.is_replaying() { self.frontier.min(now + SLICE) } else { now + SLICE };
        pause.at_statement = Some(pause.at_statement.map_or(slice_end, |it| it.min(slice_end)));
        let last = self.checkpoints.len() - 1;
        pause.within_depth =
            pause.within_depth.max(self.checkpoints[last].least_depth.checked_sub(1));
        let halt = self.machine.resume(pause, &mut self.tape, &mut self.outside);
        self.frontier = self.frontier.max(self.machine.moment().statement);
        if matches!(halt, Halt::Paused) {
            let (vm, last) = (self.machine.vm(), &mut self.checkpoints[last]);
            last.least_depth = last.least_depth.min(vm.depth());
            let since = vm.statements() - last.machine.moment().statement;
            if since >= SLICE && since >= (vm.footprint() / BYTES_PER_STATEMENT) as u64 {
                self.checkpoints.push(Checkpoint::of(&self.machine));
                self.thin_out();
            }
        }
        halt
    }

    /// The verdict, if a normal run would time out. `optimised` plans that run.
    pub fn timed_out(
        &mut self,
        inbox: &Inbox,
        optimised: impl FnOnce() -> Plan,
    ) -> Option<Verdict> {
        let is_over = !self.is_edited() && self.clock.has_run_out(&self.tape, inbox, optimised);
        is_over.then(|| self.machine.timed_out(&mut self.tape, &mut self.outside))?
    }

    /// No normal run matches a run that the user changed, so that has no time limit.
    fn is_edited(&self) -> bool {
        self.checkpoints.iter().any(|checkpoint| checkpoint.is_edit)
    }

    /// Takes note that the user changed the present.
    pub fn record_edit(&mut self) {
        let now = self.machine.moment();
        self.checkpoints.retain(|it| it.machine.moment() < now);
        self.checkpoints.push(Checkpoint { is_edit: true, ..Checkpoint::of(&self.machine) });
        self.fork();
    }

    fn fork(&mut self) {
        self.tape.fork(self.machine.cursor);
        self.outside.stop_waiting();
        self.frontier = self.machine.moment().statement;
    }

    /// The first statement that can still be gone back to.
    pub fn earliest(&self) -> u64 {
        let first = self.checkpoints[0].machine.moment();
        (first.statement + u64::from(first.is_midway)).max(1)
    }

    /// Goes back to the start of a statement, and says whether that undid an edit.
    pub fn rewind(&mut self, statement: u64) -> bool {
        let kept =
            self.checkpoints.partition_point(|it| it.machine.moment() <= Moment::at(statement));
        if kept == 0 {
            return false;
        }
        let undoes_edit = self.checkpoints.drain(kept..).any(|checkpoint| checkpoint.is_edit);
        self.machine = self.checkpoints[kept - 1].machine.clone();
        while self.machine.moment() < Moment::at(statement) {
            let pause = Pause { at_statement: Some(statement), ..Pause::default() };
            if let Halt::Ended(_) = self.advance(pause) {
                break;
            }
        }
        if undoes_edit {
            self.fork();
        }
        undoes_edit
    }

    /// Shows `search` the statements before the present, in ever longer stretches.
    pub fn search(&mut self, search: &mut impl Search, inbox: &Inbox) -> Result<(), Abandoned> {
        let now = self.machine.moment();
        let (mut last, mut length) =
            ((now.statement + u64::from(now.is_midway)).saturating_sub(1), SLICE);
        for index in (0..self.checkpoints.len()).rev() {
            let start = self.checkpoints[index].machine.moment().statement;
            while last > start {
                let pause = search.pause();
                if pause.within_depth.is_some_and(|it| it < self.checkpoints[index].least_depth) {
                    last = start;
                    break;
                }
                let after = start.max(last.saturating_sub(length));
                let seen = self.visit(index, (after, last), search, inbox)?;
                if search.is_done_after(seen) {
                    return Ok(());
                }
                (last, length) = (after, length.saturating_mul(16));
            }
        }
        Ok(())
    }

    /// Replays from a checkpoint, visiting the statements that follow `after` up to `last`.
    fn visit<S: Search>(
        &mut self,
        checkpoint: usize,
        (after, last): (u64, u64),
        search: &mut S,
        inbox: &Inbox,
    ) -> Result<Vec<S::Visit>, Abandoned> {
        let (mut machine, mut seen) = (self.checkpoints[checkpoint].machine.clone(), Vec::new());
        let (wanted, mut slice_end) = (search.pause(), 0);
        loop {
            let now = machine.moment().statement;
            if now >= last {
                return Ok(seen);
            }
            if now >= slice_end {
                inbox.has_urgent_request().then_some(Abandoned).map_or(Ok(()), Err)?;
                slice_end = (now + SLICE).min(if now < after { after } else { last });
            }
            let pause = if now < after { Pause::default() } else { wanted.clone() };
            let pause = Pause { at_statement: Some(slice_end), ..pause };
            match machine.resume(pause, &mut self.tape, &mut self.outside) {
                Halt::Paused if now >= after => {
                    search.visit(&mut machine, &mut self.outside, &mut seen)
                }
                Halt::Ended(_) => return Ok(seen),
                _ => {}
            }
        }
    }

    /// Drops the checkpoints whose loss lengthens a replay least, for their distance from now.
    fn thin_out(&mut self) {
        while self.tape.bytes() > MAX_BYTES && self.checkpoints.len() > 1 {
            self.checkpoints.remove(0);
            self.tape.forget_before(self.checkpoints[0].machine.cursor);
        }
        let bytes =
            |all: &[Checkpoint]| all.iter().map(|it| it.machine.vm().footprint()).sum::<usize>();
        while self.checkpoints.len() > MAX_CHECKPOINTS || bytes(&self.checkpoints) > MAX_BYTES {
            let at = |index: usize| self.checkpoints[index].machine.moment().statement as f64;
            let now = self.machine.moment().statement as f64;
            let loss = |&index: &usize| (at(index + 1) - at(index - 1)) / (now - at(index));
            let candidates =
                (1..self.checkpoints.len() - 1).filter(|&it| !self.checkpoints[it].is_edit);
            let Some(index) = candidates.min_by(|a, b| loss(a).total_cmp(&loss(b))) else { return };
            let dropped = self.checkpoints.remove(index);
            let before = &mut self.checkpoints[index - 1];
            before.least_depth = before.least_depth.min(dropped.least_depth);
        }
    }
}

impl Checkpoint {
    fn of(machine: &Machine) -> Self {
        Self { machine: machine.clone(), is_edit: false, least_depth: usize::MAX }
    }
}
