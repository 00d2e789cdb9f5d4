//! Turns the branches of `min`, `max` and `abs` into single instructions, since data decides them
//! and a processor often guesses them wrong.

use super::draft::Draft;
use crate::{Label, Op, Slot};

pub fn select(draft: &mut Draft) {
    // Part of a pattern could lie under another handler.
    if !draft.handlers.is_empty() {
        return;
    }
    let mut arrivals = vec![0; draft.code.len()];
    draft
        .code
        .iter()
        .filter_map(|op| op.target())
        .for_each(|target| arrivals[target as usize] += 1);
    let mut resume = 0;
    draft.rewrite(|draft, label, out| {
        if label < resume {
            return;
        }
        let (code, arrivals) = (&draft.code[label..], &arrivals[label..]);
        let after = |count: usize| Some((label + count) as Label);
        let found = match (code, arrivals) {
            (
                [test, otherwise, jump @ Op::Jump { .. }, Op::Move { dst, src }, ..],
                [_, 0, 0, 1, ..],
            ) if test.target() == after(3) && jump.target() == after(4) => {
                choice(*test, *otherwise, |written| (written == *dst).then_some(*src)).zip(Some(4))
            }
            ([test, otherwise, ..], [_, 0, ..]) if test.target() == after(2) => {
                choice(*test, *otherwise, Some).zip(Some(2))
            }
            _ => None,
        };
        let Some((op, len)) = found else { return out.emit(code[0]) };
        (out.place, resume) = (draft.places[label + 1], label + len);
        out.emit(op);
    });
}

/// The instruction that does `otherwise` unless `test` jumps. `taken` says, of the slot that
/// `otherwise` writes, which slot's value it has when the test does jump.
fn choice(test: Op, otherwise: Op, taken: impl Fn(Slot) -> Option<Slot>) -> Option<Op> {
    match (test, otherwise) {
        (Op::JumpLe { a, b, .. } | Op::JumpLt { a, b, .. }, Op::Move { dst, src }) => {
            match (taken(dst)?, src) {
                chosen if chosen == (a, b) => Some(Op::Min { dst, a, b }),
                chosen if chosen == (b, a) => Some(Op::Max { dst, a, b }),
                _ => None,
            }
        }
        (Op::JumpGeImm { a, b: 0, .. }, Op::Neg { dst, a: negated }) => {
            (negated == a && taken(dst)? == a).then_some(Op::Abs { dst, a })
        }
        _ => None,
    }
}
