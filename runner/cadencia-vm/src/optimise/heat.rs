//! Guesses which functions run most: those with loops, and those that loops and recursion call.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::draft::loop_depths;
use crate::{FunctionId, Image, Op};

/// Data flow over a larger function would take too much of the budget.
pub const MAX_SIZE: usize = 1500;
pub const MAX_FRAME: usize = 256;
/// Recursion counts as this many loops.
const RECURSION: u32 = 2;

#[derive(Default)]
pub struct Survey {
    /// Callees before their callers, each with whether it is called repeatedly.
    pub hottest: Vec<(FunctionId, bool)>,
    /// At least one function of each cycle of calls.
    pub recursive: FxHashSet<FunctionId>,
    pub assigned: FxHashSet<u32>,
}

/// The function that an instruction names, and how many loops that counts as. One that is passed
/// as a value is usually called in a loop.
fn callee(op: &Op) -> Option<(usize, u32)> {
    match *op {
        Op::Call { function, .. } => Some((function as usize, 0)),
        Op::LoadFunction { function, .. } | Op::NewClosure { function, .. } => {
            Some((function as usize, 1))
        }
        _ => None,
    }
}

fn has_loop(code: &[Op]) -> bool {
    (0..).zip(code).any(|(label, op)| op.target().is_some_and(|target| target <= label))
}

pub fn survey(image: &Image, mut budget: usize) -> Survey {
    let mut survey = Survey::default();
    let order = callees_first(image, &mut survey);
    let mut heat = vec![0_u32; order.len()];
    for id in &survey.recursive {
        heat[id.0 as usize] = RECURSION;
    }

    let mut candidates = Vec::new();
    for (position, &id) in order.iter().enumerate().rev() {
        let (code, inherited) = (image.code_of(id), heat[id.0 as usize]);
        let depths = if has_loop(code) { loop_depths(code) } else { Vec::new() };
        for (label, op) in code.iter().enumerate() {
            if let Some((callee, extra)) = callee(op) {
                heat[callee] =
                    heat[callee].max(inherited + extra + depths.get(label).unwrap_or(&0));
            }
        }
        let score = inherited + depths.iter().max().unwrap_or(&0);
        let fits =
            code.len() <= MAX_SIZE && usize::from(image.function(id).frame_size) <= MAX_FRAME;
        if score > 0 && fits {
            candidates.push((Reverse(score), position, inherited > 0));
        }
    }

    candidates.sort_unstable();
    candidates.retain(|(_, position, _)| {
        let left = budget.checked_sub(image.code_of(order[*position]).len());
        left.inspect(|left| budget = *left).is_some()
    });
    candidates.sort_unstable_by_key(|(_, position, _)| *position);
    survey.hottest =
        candidates.iter().map(|(_, at, is_repeated)| (order[*at], *is_repeated)).collect();
    survey
}

/// A depth-first walk of the calls, which also notes the cycles and the assigned globals.
fn callees_first(image: &Image, survey: &mut Survey) -> Vec<FunctionId> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        Open,
        Done,
    }
    let mut states = vec![State::New; image.functions.len()];
    let (mut order, mut open) = (Vec::with_capacity(states.len()), Vec::new());
    let begin = |index: usize| (index, image.code_of(FunctionId(index as u32)).iter());
    for root in 0..states.len() {
        if states[root] == State::New {
            states[root] = State::Open;
            open.push(begin(root));
        }
        while let Some((index, code)) = open.last_mut() {
            let Some(op) = code.next() else {
                states[*index] = State::Done;
                order.push(FunctionId(*index as u32));
                open.pop();
                continue;
            };
            if let Op::SetGlobal { global, .. } = op {
                survey.assigned.insert(*global);
            }
            match callee(op).map(|(callee, _)| (callee, states[callee])) {
                Some((callee, State::New)) => {
                    states[callee] = State::Open;
                    open.push(begin(callee));
                }
                Some((callee, State::Open)) => {
                    _ = survey.recursive.insert(FunctionId(callee as u32))
                }
                _ => {}
            }
        }
    }
    order
}
