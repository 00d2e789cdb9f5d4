//! Takes needless jumps out of the way.

use super::draft::Draft;
use crate::code::effects::is_walk;
use crate::{Label, Op};

pub fn straighten(draft: &mut Draft) {
    let cases = draft.cases();
    let mut is_target = vec![false; draft.code.len() + 1];
    let handlers = draft.handlers.iter().map(|handler| handler.target);
    for target in draft.code.iter().filter_map(|op| op.target()).chain(handlers) {
        is_target[target as usize] = true;
    }
    let mut is_absorbed = false;
    draft.rewrite(|draft, label, out| {
        let (mut op, next) = (draft.code[label], label as Label + 1);
        if std::mem::take(&mut is_absorbed) {
            return;
        }
        // A branch over a jump is the opposite branch.
        if op.target() == Some(next + 1)
            && !is_target[label + 1]
            && let Op::Jump { target } = draft.code[label + 1]
            && let Some(opposite) = opposite(op, target)
        {
            (op, is_absorbed) = (opposite, true);
        }
        if let Some(target) = op.target_mut()
            && let Op::Jump { target: further } = draft.code[*target as usize]
        {
            *target = further;
        }
        match op {
            Op::Jump { target } if !cases[label] => match draft.code[target as usize] {
                _ if target == next => {}
                end @ Op::Return { .. } => out.emit(end),
                _ => out.emit(op),
            },
            _ => out.emit(op),
        }
    });
}

/// A jump to the end of a loop becomes a copy of that end, so that a turn takes one jump less.
pub fn copy_loop_ends(draft: &mut Draft) {
    // The copy could fail under another handler than the original.
    if !draft.handlers.is_empty() {
        return;
    }
    let cases = draft.cases();
    draft.rewrite(|draft, label, out| {
        let op = draft.code[label];
        let Op::Jump { target } = op else { return out.emit(op) };
        let end = draft.code[target as usize];
        // The jump into a loop runs only once.
        let enters = end.target() == Some(label as Label + 1);
        if cases[label]
            || enters
            || !(is_walk(end) || matches!(end, Op::LoopBelow { .. } | Op::LoopUntil { .. }))
        {
            return out.emit(op);
        }
        out.place = draft.places[target as usize];
        out.emit(end);
        out.emit(Op::Jump { target: target + 1 });
    });
}

/// The branch to `target` that is taken exactly when this one is not.
fn opposite(op: Op, target: Label) -> Option<Op> {
    Some(match op {
        Op::JumpZero { a, .. } => Op::JumpNotZero { a, target },
        Op::JumpNotZero { a, .. } => Op::JumpZero { a, target },
        Op::JumpEq { a, b, .. } => Op::JumpNe { a, b, target },
        Op::JumpNe { a, b, .. } => Op::JumpEq { a, b, target },
        Op::JumpLt { a, b, .. } => Op::JumpLe { a: b, b: a, target },
        Op::JumpLe { a, b, .. } => Op::JumpLt { a: b, b: a, target },
        Op::JumpEqImm { a, b, .. } => Op::JumpNeImm { a, b, target },
        Op::JumpNeImm { a, b, .. } => Op::JumpEqImm { a, b, target },
        Op::JumpLtImm { a, b, .. } => Op::JumpGeImm { a, b, target },
        Op::JumpLeImm { a, b, .. } => Op::JumpGtImm { a, b, target },
        Op::JumpGtImm { a, b, .. } => Op::JumpLeImm { a, b, target },
        Op::JumpGeImm { a, b, .. } => Op::JumpLtImm { a, b, target },
        Op::JumpEqBare { a, word, .. } => Op::JumpNeBare { a, word, target },
        Op::JumpNeBare { a, word, .. } => Op::JumpEqBare { a, word, target },
        Op::JumpLtReal { a, b, .. } => Op::JumpNotLtReal { a, b, target },
        Op::JumpLeReal { a, b, .. } => Op::JumpNotLeReal { a, b, target },
        Op::JumpNotLtReal { a, b, .. } => Op::JumpLtReal { a, b, target },
        Op::JumpNotLeReal { a, b, .. } => Op::JumpLeReal { a, b, target },
        _ => return None,
    })
}
