//! What happens when a run meets a breakpoint: its condition, its hit count and its message.

use std::sync::Arc;

use cadencia_vm::{Frame, Shape, Vm};
use prova_messages::debugger as say;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

use super::Session;
use super::values::LONGEST_TEXT;
use crate::breakpoints::{Breakpoint, Breakpoints, filled};
use crate::client::{Client, merged};
use crate::evaluate::{Evaluator, Expects, Question};
use crate::outside::Outside;
use crate::protocol::Answer;

/// Where the breakpoints are in the image.
#[derive(Default)]
pub(super) struct Traps {
    pub addresses: Arc<FxHashSet<u32>>,
    ids: FxHashMap<u32, Vec<u32>>,
}

impl Traps {
    pub fn at<'a>(
        &'a self,
        address: u32,
        all: &'a mut Breakpoints,
    ) -> impl Iterator<Item = &'a mut Breakpoint> {
        let ids = self.ids.get(&address);
        let candidates = ids.map(|ids| all.iter_mut().filter(|it| ids.contains(&it.id)));
        candidates.into_iter().flatten()
    }
}

/// A VM that is paused at a breakpoint.
pub(super) struct Encounter<'a, 'db> {
    pub vm: &'a mut Vm,
    pub outside: &'a mut Outside,
    pub evaluator: &'a mut Evaluator<'db>,
}

impl Encounter<'_, '_> {
    pub fn meets_condition(&mut self, breakpoint: &Breakpoint) -> Answer<bool> {
        let Some(condition) = filled(&breakpoint.wanted.condition) else { return Ok(true) };
        Ok(self.ask(condition, Expects::Truth)?.view().shape() == Shape::Boolean(true))
    }

    fn ask(&mut self, text: &str, expects: Expects) -> Answer<cadencia_vm::Value> {
        let frame: Frame = self.vm.frames().next().ok_or_else(say::no_such_frame)?;
        self.evaluator.observe(
            self.vm,
            frame,
            Question { text: text.into(), expects },
            self.outside,
        )
    }

    /// `message` with each `{expression}` or `${expression}` replaced by its value.
    fn interpolate(&mut self, mut message: &str, client: &Client) -> String {
        let mut text = String::new();
        while let Some((before, expression, rest)) = first_gap(message) {
            text.push_str(before.strip_suffix('$').unwrap_or(before));
            text.push_str(&match self.ask(expression, Expects::Anything) {
                Ok(value) => match value.view().shape() {
                    Shape::Text(plain) => plain.into_owned(),
                    _ => value.view().repr(LONGEST_TEXT),
                },
                Err(reason) => format!("<{}>", client.text(&reason)),
            });
            message = rest;
        }
        text + message + "\n"
    }
}

/// What stands before, inside and after the first pair of braces.
fn first_gap(message: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = message.split_once('{')?;
    let mut depth = 1;
    let end = rest.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    })?;
    Some((before, &rest[..end], &rest[end + 1..]))
}

impl Session<'_, '_> {
    pub(super) fn set_traps(&mut self) {
        let mut ids: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
        for breakpoint in self.adapter.breakpoints.iter_mut().filter(|_| !self.launch.no_debug) {
            for &address in breakpoint.place.iter().flat_map(|span| self.points.addresses(span)) {
                ids.entry(address).or_default().push(breakpoint.id);
            }
        }
        self.traps = Traps { addresses: Arc::new(ids.keys().copied().collect()), ids };
    }

    /// Counts and logs the breakpoints where the run is paused, and gives those that stop it.
    pub(super) fn meet_breakpoints(&mut self) -> Vec<u32> {
        let (client, mut stopping) = (&self.adapter.client, Vec::new());
        let Some(timeline) = &mut self.timeline else { return stopping };
        let vm = timeline.machine.vm_mut();
        let (address, now) = (vm.address(), vm.statements());
        let mut encounter =
            Encounter { vm, outside: &mut timeline.outside, evaluator: &mut self.evaluator };
        for breakpoint in self.traps.at(address, &mut self.adapter.breakpoints) {
            match encounter.meets_condition(breakpoint) {
                Ok(true) => {}
                Ok(false) => continue,
                // Running on would hide that the condition is wrong.
                Err(reason) => {
                    client.note(&say::bad_condition(reason));
                    stopping.push(breakpoint.id);
                    continue;
                }
            }
            let found = breakpoint.hits.binary_search(&now);
            let index =
                found.inspect_err(|&at| breakpoint.hits.insert(at, now)).unwrap_or_else(|at| at);
            match (filled(&breakpoint.wanted.log_message), &breakpoint.place) {
                _ if !breakpoint.acts_on(index + 1) => {}
                (Some(message), Ok(span)) if found.is_err() => {
                    let output = encounter.interpolate(message, client);
                    let line = json!({ "category": "console", "output": output });
                    client.event("output", merged(line, client.place(span)));
                }
                (Some(_), _) => {}
                (None, _) => stopping.push(breakpoint.id),
            }
        }
        stopping
    }
}
