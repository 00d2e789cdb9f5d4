//! Step back and reverse continue: find the statement to return to, then rewind to it.

use cadencia_vm::Pause;
use prova_messages::debugger as say;
use serde_json::{Value, json};

use super::Session;
use super::hits::{Encounter, Traps};
use crate::breakpoints::{Breakpoints, filled};
use crate::evaluate::Evaluator;
use crate::machine::Machine;
use crate::outside::Outside;
use crate::points::{Line, Points};
use crate::timeline::{Abandoned, Search};

#[derive(Clone, Copy)]
pub(super) enum Goal {
    /// The previous statement, in whatever function.
    Statement,
    /// What "step over" would have come from: the previous line of this call, or else its caller.
    Line,
    Breakpoint,
}

impl Session<'_, '_> {
    pub(super) fn go_back(&mut self, goal: Goal) {
        let found = match goal {
            Goal::Breakpoint => self.previous_breakpoint().map(|hit| match hit {
                Some((statement, id)) => {
                    (Some(statement), "breakpoint", json!({ "hitBreakpointIds": [id] }))
                }
                None => (None, "entry", Value::Null),
            }),
            _ => self.previous_step(goal).map(|statement| (statement, "step", Value::Null)),
        };
        let (Ok((statement, reason, details)), Some(timeline)) = (found, &mut self.timeline) else {
            return self.stop("pause", Value::Null);
        };
        let statement = statement.unwrap_or(timeline.earliest());
        if timeline.rewind(statement) {
            self.adapter.breakpoints.forget_hits_after(statement);
            self.adapter.client.note(&say::edits_undone());
        }
        self.stop(reason, details);
    }

    fn previous_step(&mut self, goal: Goal) -> Result<Option<u64>, Abandoned> {
        let timeline = self.timeline.as_mut().ok_or(Abandoned)?;
        let frame = timeline.machine.vm().frames().next().filter(|_| matches!(goal, Goal::Line));
        let mut search = PreviousLine {
            points: &self.points,
            takes_any: frame.is_none(),
            reach: frame.map_or(usize::MAX, |frame| frame.depth),
            line: frame.and_then(|frame| Some((self.points.line_of(frame.site)?, frame.depth))),
            has_left_line: false,
            found: None,
        };
        timeline.search(&mut search, &self.adapter.inbox)?;
        Ok(search.found)
    }

    fn previous_breakpoint(&mut self) -> Result<Option<(u64, u32)>, Abandoned> {
        let timeline = self.timeline.as_mut().ok_or(Abandoned)?;
        let (breakpoints, evaluator) = (&mut self.adapter.breakpoints, &mut self.evaluator);
        let mut search = PreviousHit { traps: &self.traps, breakpoints, evaluator, found: None };
        if !self.traps.addresses.is_empty() {
            timeline.search(&mut search, &self.adapter.inbox)?;
        }
        Ok(search.found)
    }
}

struct PreviousLine<'a> {
    points: &'a Points,
    takes_any: bool,
    /// Deeper frames are calls that had returned by then, and are passed over.
    reach: usize,
    /// The line being walked back through, and the depth of its frame.
    line: Option<(Line, usize)>,
    /// That is no longer the line that the search started on.
    has_left_line: bool,
    /// The first statement of that line, so far.
    found: Option<u64>,
}

struct Visit {
    statement: u64,
    depth: usize,
    /// `None` just after a call.
    line: Option<Line>,
}

impl Search for PreviousLine<'_> {
    type Visit = Visit;

    fn pause(&self) -> Pause {
        Pause { within_depth: Some(self.reach), ..Pause::default() }
    }

    fn visit(&mut self, machine: &mut Machine, _: &mut Outside, seen: &mut Vec<Visit>) {
        let vm = machine.vm();
        let (depth, line) = (vm.depth(), self.points.statement_at(vm.address()));
        let adds_nothing =
            |last: &Visit| last.depth == depth && (line.is_none() || last.line == line);
        if depth <= self.reach && (self.takes_any || !seen.last().is_some_and(adds_nothing)) {
            seen.push(Visit { statement: vm.statements(), depth, line });
        }
    }

    fn is_done_after(&mut self, seen: Vec<Visit>) -> bool {
        if self.takes_any {
            self.found = seen.iter().rfind(|it| it.line.is_some()).map(|it| it.statement);
            return self.found.is_some();
        }
        for Visit { statement, depth, line } in seen.into_iter().rev() {
            self.reach = self.reach.min(depth);
            let Some(line) = line.filter(|_| depth == self.reach) else { continue };
            if self.line != Some((line, depth)) && std::mem::replace(&mut self.has_left_line, true)
            {
                return true;
            }
            (self.line, self.found) = (Some((line, depth)), Some(statement));
        }
        false
    }
}

struct PreviousHit<'a, 'db> {
    traps: &'a Traps,
    breakpoints: &'a mut Breakpoints,
    evaluator: &'a mut Evaluator<'db>,
    /// The statement, and the id of its breakpoint.
    found: Option<(u64, u32)>,
}

impl Search for PreviousHit<'_, '_> {
    type Visit = (u64, u32);

    fn pause(&self) -> Pause {
        Pause { breakpoints: self.traps.addresses.clone(), ..Pause::default() }
    }

    fn visit(&mut self, machine: &mut Machine, outside: &mut Outside, seen: &mut Vec<(u64, u32)>) {
        let vm = machine.vm_mut();
        let (address, now) = (vm.address(), vm.statements());
        let mut encounter = Encounter { vm, outside, evaluator: self.evaluator };
        for breakpoint in self.traps.at(address, self.breakpoints) {
            // Only hits that were counted on the way here have a number.
            let is_counted =
                || breakpoint.hits.binary_search(&now).is_ok_and(|at| breakpoint.acts_on(at + 1));
            if filled(&breakpoint.wanted.log_message).is_none()
                && (filled(&breakpoint.wanted.hit_condition).is_none() || is_counted())
                && encounter.meets_condition(breakpoint).unwrap_or(true)
            {
                seen.clear();
                seen.push((now, breakpoint.id));
            }
        }
    }

    fn is_done_after(&mut self, mut seen: Vec<(u64, u32)>) -> bool {
        self.found = seen.pop();
        self.found.is_some()
    }
}
