//! Drops instructions whose results nothing reads, and makes an instruction write straight to the
//! slot that its result was moved to.

use super::draft::Draft;
use crate::code::effects::{Access, Body};
use crate::code::flow::{Graph, Liveness};
use crate::{Image, Op, Slot};

/// How far back to look for the instruction that wrote a slot.
pub const REACH: usize = 12;

pub fn prune(image: &Image, draft: &mut Draft) {
    let body = draft.body(image);
    let graph = Graph::new(&body);
    let liveness = Liveness::new(&body, &graph);
    let mut code: Vec<Option<Op>> = draft.code.iter().copied().map(Some).collect();
    for block in &graph.blocks {
        let mut live = liveness.at_end(&body, block);
        for label in block.labels.clone().rev() {
            let Some(op) = code[label] else { continue };
            let mut is_needed = !is_pure(op);
            body.writes(op, |slot, _| is_needed |= live.contains(slot));
            if is_needed && let Op::Move { dst, src } = op {
                // A handler could see the slot written too early.
                let reach = if block.handler.is_some() { 1 } else { REACH };
                let earlier = &mut code[block.labels.start.max(label.saturating_sub(reach))..label];
                is_needed = dst != src
                    && (live.contains(src.into()) || !redirect(&body, earlier, src, dst));
            }
            if is_needed {
                liveness.step_back(&body, block, op, &mut live);
            } else {
                code[label] = None;
            }
        }
    }
    draft.keep(&code);
}

/// Whether it cannot fail, and does nothing but write its result.
pub fn is_pure(op: Op) -> bool {
    matches!(
        op,
        Op::LoadInt { .. }
            | Op::LoadReal { .. }
            | Op::LoadText { .. }
            | Op::LoadBare { .. }
            | Op::LoadFunction { .. }
            | Op::Clear { .. }
            | Op::Move { .. }
            | Op::And { .. }
            | Op::Or { .. }
            | Op::Min { .. }
            | Op::Max { .. }
            | Op::Xor { .. }
            | Op::AndImm { .. }
            | Op::XorImm { .. }
            | Op::AddReal { .. }
            | Op::SubReal { .. }
            | Op::MulReal { .. }
            | Op::DivReal { .. }
            | Op::AddRealImm { .. }
            | Op::MulRealImm { .. }
            | Op::IntToReal { .. }
            | Op::NewClosure { .. }
            | Op::GetField { .. }
            | Op::Length { .. }
            | Op::TextLength { .. }
    )
}

/// Whether an instruction reads a slot, and whether it changes it.
pub fn touches(body: &Body<'_>, mut op: Op, slot: Slot) -> (bool, bool) {
    let (mut reads, mut writes) = (false, op.destroys_from().is_some_and(|first| first <= slot));
    body.slots(&mut op, |first, access, run| {
        if (usize::from(*first)..usize::from(*first) + run.width()).contains(&slot.into()) {
            reads |= access != Access::Write;
            writes |= access != Access::Read;
        }
    });
    (reads, writes)
}

/// Makes the last of `earlier` that writes `from` write `to` instead, if nothing after it minds.
fn redirect(body: &Body<'_>, earlier: &mut [Option<Op>], from: Slot, to: Slot) -> bool {
    for op in earlier.iter_mut().rev().flatten() {
        let mut is_done = false;
        body.slots(op, |slot, access, run| {
            if access == Access::Write && *slot == from && run.width() == 1 {
                (*slot, is_done) = (to, true);
            }
        });
        if is_done || [from, to].iter().any(|slot| touches(body, *op, *slot) != (false, false)) {
            return is_done;
        }
    }
    false
}
