//! Running and stepping forward, and deciding where that stops.

use std::sync::Arc;

use cadencia_vm::{Pause, Vm};
use prova_exec::Failure;
use serde_json::{Value, json};

use super::{Session, State, is_fine};
use crate::client::merged;
use crate::launch::Target;
use crate::machine::{Ending, Halt};
use crate::points::{Line, Points};
use crate::protocol::{self, Answer, THREAD};

#[derive(Clone, Copy)]
pub(super) enum Motion {
    Continue,
    /// To the next statement, where it stops for this reason.
    Enter(&'static str),
    Step(Step),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    In,
    Over,
    Out,
}

/// A step, and where it started.
#[derive(Clone, Copy)]
pub(super) struct Step {
    direction: Direction,
    depth: usize,
    /// `None` if the next statement will do even on the same line.
    line: Option<Line>,
    /// `None` in the middle of a statement.
    address: Option<u32>,
}

impl Motion {
    /// The deepest frame in which it may stop.
    fn reach(self) -> Option<usize> {
        match self {
            Self::Continue => None,
            Self::Enter(_) | Self::Step(Step { direction: Direction::In, .. }) => Some(usize::MAX),
            Self::Step(step @ Step { direction: Direction::Over, .. }) => Some(step.depth),
            Self::Step(step) => step.depth.checked_sub(1),
        }
    }

    /// The reason to stop where `vm` is paused, if this is the place.
    fn arrival(self, vm: &Vm, points: &Points) -> Option<&'static str> {
        let (depth, address) = (vm.depth(), vm.address());
        if depth > self.reach()? {
            return None;
        }
        let line = points.statement_at(address);
        let step = match self {
            Self::Step(step) => step,
            Self::Enter(reason) => return line.map(|_| reason),
            Self::Continue => return None,
        };
        // On one line, coming round again is a loop's next turn or a closure's next call.
        let has_moved = depth != step.depth || line != step.line || Some(address) <= step.address;
        (depth < step.depth || (line.is_some() && has_moved)).then_some("step")
    }
}

impl Session<'_, '_> {
    pub(super) fn step(&mut self, direction: Direction, how: protocol::Step) -> Answer {
        let machine = &self.timeline()?.machine;
        let frame = machine.vm().frames().next();
        let step = Step {
            direction,
            depth: frame.map_or(0, |frame| frame.depth),
            line: frame
                .filter(|_| !is_fine(&how))
                .and_then(|frame| self.points.line_of(frame.site)),
            address: (!machine.moment().is_midway).then(|| machine.vm().address()),
        };
        self.leave_for(State::Moving(Motion::Step(step)));
        Ok(Value::Null)
    }

    /// Stops where it is, even inside a library call. Before the first statement it goes there.
    pub(super) fn pause(&mut self) {
        if self.timeline.as_ref().is_some_and(|it| it.machine.vm().frames().next().is_some()) {
            return self.stop("pause", Value::Null);
        }
        self.state = State::Moving(Motion::Enter("pause"));
    }

    pub(super) fn advance(&mut self, motion: Motion) {
        let Some(timeline) = &mut self.timeline else { return };
        let (breakpoints, within_depth) = (self.traps.addresses.clone(), motion.reach());
        let pause = Pause { breakpoints, within_depth, at_statement: None };
        match timeline.run(pause, &self.adapter.inbox) {
            Halt::Ended(ending) => return self.finish(ending),
            Halt::Failed(failure) => return self.fail(failure),
            Halt::Paused if self.stops_here(motion) => return,
            Halt::Paused | Halt::Interrupted => {}
        }
        if let (Target::Cases(cases), Some(timeline)) = (&self.target, &mut self.timeline)
            && let Some(verdict) =
                timeline.timed_out(&self.adapter.inbox, || cases.optimised(self.project, self.case))
        {
            self.finish(Ending::Verdict(verdict));
        }
    }

    fn stops_here(&mut self, motion: Motion) -> bool {
        let hit = self.meet_breakpoints();
        let arrival =
            self.timeline.as_ref().and_then(|it| motion.arrival(it.machine.vm(), &self.points));
        match arrival {
            Some(reason @ "entry") => self.stop(reason, Value::Null),
            _ if !hit.is_empty() => self.stop("breakpoint", json!({ "hitBreakpointIds": hit })),
            Some(reason) => self.stop(reason, Value::Null),
            None => return false,
        }
        true
    }

    fn fail(&mut self, failure: Arc<Failure>) {
        self.show_failure(&failure);
        let is_wanted = match failure.code {
            Some(_) => self.adapter.stops_at_errors,
            None => self.adapter.stops_at_assertions,
        };
        if is_wanted && !self.launch.no_debug {
            let (description, text) = (self.failure_kind(&failure), self.failure_text(&failure));
            self.stop("exception", json!({ "description": description, "text": text }));
            self.state = State::Stopped(Some(failure));
        }
    }

    pub(super) fn stop(&mut self, reason: &str, details: Value) {
        self.state = State::Stopped(None);
        let stopped = json!({ "reason": reason, "threadId": THREAD, "allThreadsStopped": true });
        self.adapter.client.event("stopped", merged(stopped, details));
    }
}
