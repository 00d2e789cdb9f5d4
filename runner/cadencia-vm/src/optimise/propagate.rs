//! Uses what is known of slots: reads originals instead of copies, makes constants immediate,
//! decides branches, and calls known closures directly. Drops the code that cannot be reached.

use super::Program;
use super::draft::{Draft, Output};
use super::facts::{Facts, Known};
use crate::code::effects::{Access, Body};
use crate::code::flow::Graph;
use crate::{FunctionId, Label, Op, Slot};

pub fn propagate(program: &Program<'_>, draft: &mut Draft) {
    let body = draft.body(program.image);
    let graph = Graph::new(&body);
    let mut at_start = Facts::of_blocks(program, &body, &graph).into_iter().zip(&graph.blocks);
    let (mut facts, mut end) = (None, 0);
    let (cases, mut frame_size) = (draft.cases(), draft.frame_size);
    draft.rewrite(|draft, label, out| {
        if label == end
            && let Some((known, block)) = at_start.next()
        {
            (facts, end) = (known, block.labels.end);
        }
        let Some(facts) = &mut facts else { return };
        let (body, old) = (draft.body(program.image), draft.code[label]);
        let mut op = with_constants(program, facts, with_originals(&body, facts, old));
        let mut is_kept = true;
        match (op, decide(facts, op)) {
            (_, Some(true)) => op = Op::Jump { target: op.target().unwrap_or_default() },
            (_, Some(false)) => is_kept = false,
            (Op::Move { dst, src }, _) => is_kept = src != facts.original(dst),
            (Op::CallClosure { .. }, _) => {
                op = call_directly(program, facts, op, &mut frame_size, out)
            }
            _ => {}
        }
        facts.step(program, &body, old);

        let next = label as Label + 1;
        match op {
            Op::Jump { target } if !cases[label] => {
                out.emit(Op::Jump { target: destination(&draft.code, facts, target) });
            }
            _ if is_kept => out.emit(op),
            _ => {}
        }
        if label + 1 == end && op.falls_through() {
            let target = destination(&draft.code, facts, next);
            if target != next && !matches!(draft.code[label + 1], Op::Jump { .. }) {
                out.emit(Op::Jump { target });
            }
        }
    });
    draft.frame_size = frame_size;
}

fn with_originals(body: &Body<'_>, facts: &Facts, mut op: Op) -> Op {
    if let Op::CallClosure { closure, .. } = &mut op {
        *closure = facts.original(*closure);
    }
    // A call's arguments must stay where they are.
    if op.destroys_from().is_some() {
        return op;
    }
    body.slots(&mut op, |first, access, run| {
        let original = facts.original(*first);
        let is_copy = |offset| facts.original(*first + offset) == original + offset;
        if access == Access::Read && run.width() > 0 && (1..run.width() as Slot).all(is_copy) {
            *first = original;
        }
    });
    op
}

fn with_constants(program: &Program<'_>, facts: &Facts, op: Op) -> Op {
    let improved = match op {
        Op::Move { dst, src } => facts.value(src).and_then(|value| value.load(dst)),
        Op::GetGlobal { dst, global } => program.constant(global).and_then(|value| value.load(dst)),
        _ => with_immediate(facts, op).or_else(|| with_immediate(facts, mirrored(op)?)),
    };
    improved.unwrap_or(op)
}

/// The same with its operands swapped, if the order does not matter.
fn mirrored(mut op: Op) -> Option<Op> {
    match &mut op {
        Op::Add { a, b, .. }
        | Op::Mul { a, b, .. }
        | Op::And { a, b, .. }
        | Op::Xor { a, b, .. }
        | Op::AddReal { a, b, .. }
        | Op::MulReal { a, b, .. }
        | Op::JumpEq { a, b, .. }
        | Op::JumpNe { a, b, .. }
        | Op::JumpEqText { a, b, .. }
        | Op::JumpNeText { a, b, .. } => std::mem::swap(a, b),
        _ => return None,
    }
    Some(op)
}

fn with_immediate(facts: &Facts, op: Op) -> Option<Op> {
    let int = |slot| facts.int(slot);
    let shift = |slot| int(slot).filter(|count| (0..64).contains(count)).map(|count| count as u16);
    let real = |slot| match facts.value(slot)? {
        Known::Real(bits) => Some(bits),
        _ => None,
    };
    Some(match op {
        Op::Add { dst, a, b } => Op::AddImm { dst, a, b: int(b)? },
        Op::Sub { dst, a, b } => Op::AddImm { dst, a, b: int(b)?.checked_neg()? },
        Op::Mul { dst, a, b } => Op::MulImm { dst, a, b: int(b)? },
        Op::Div { dst, a, b } => Op::DivImm { dst, a, b: int(b)? },
        Op::Rem { dst, a, b } => Op::RemImm { dst, a, b: int(b)? },
        Op::And { dst, a, b } => Op::AndImm { dst, a, b: int(b)? },
        Op::Xor { dst, a, b } => Op::XorImm { dst, a, b: int(b)? },
        Op::Shl { dst, a, b } => Op::ShlImm { dst, a, count: shift(b)? },
        Op::Shr { dst, a, b } => Op::ShrImm { dst, a, count: shift(b)? },
        Op::AddImm { dst, a, b } => Op::LoadInt { dst, value: int(a)?.checked_add(b)? },
        Op::MulImm { dst, a, b } => Op::LoadInt { dst, value: int(a)?.checked_mul(b)? },
        Op::AddReal { dst, a, b } => Op::AddRealImm { dst, a, b: real(b)? },
        Op::SubReal { dst, a, b } => {
            Op::AddRealImm { dst, a, b: (-f64::from_bits(real(b)?)).to_bits() }
        }
        Op::MulReal { dst, a, b } => Op::MulRealImm { dst, a, b: real(b)? },
        Op::JumpLt { a, b, target } => match int(b) {
            Some(b) => Op::JumpLtImm { a, b, target },
            None => Op::JumpGtImm { a: b, b: int(a)?, target },
        },
        Op::JumpLe { a, b, target } => match int(b) {
            Some(b) => Op::JumpLeImm { a, b, target },
            None => Op::JumpGeImm { a: b, b: int(a)?, target },
        },
        Op::JumpEq { a, b, target } | Op::JumpEqText { a, b, target } => match facts.value(b)? {
            Known::Int(b) => Op::JumpEqImm { a, b, target },
            Known::Bare(word) => Op::JumpEqBare { a, word, target },
            _ => return None,
        },
        Op::JumpNe { a, b, target } | Op::JumpNeText { a, b, target } => match facts.value(b)? {
            Known::Int(b) => Op::JumpNeImm { a, b, target },
            Known::Bare(word) => Op::JumpNeBare { a, word, target },
            _ => return None,
        },
        _ => return None,
    })
}

/// Whether a conditional jump is taken, if that is known.
fn decide(facts: &Facts, op: Op) -> Option<bool> {
    let is_zero =
        |slot| Some(matches!(facts.value(slot)?, Known::Cleared | Known::Int(0) | Known::Real(0)));
    Some(match op {
        Op::JumpZero { a, .. } => is_zero(a)?,
        Op::JumpNotZero { a, .. } => !is_zero(a)?,
        Op::JumpEqImm { a, b, .. } => facts.int(a)? == b,
        Op::JumpNeImm { a, b, .. } => facts.int(a)? != b,
        Op::JumpLtImm { a, b, .. } => facts.int(a)? < b,
        Op::JumpLeImm { a, b, .. } => facts.int(a)? <= b,
        Op::JumpGtImm { a, b, .. } => facts.int(a)? > b,
        Op::JumpGeImm { a, b, .. } => facts.int(a)? >= b,
        _ => return None,
    })
}

/// Where control gets to from a label, past the branches that these facts decide.
fn destination(code: &[Op], facts: &Facts, mut label: Label) -> Label {
    // An empty endless loop would never end this.
    for _ in 0..8 {
        let op = code[label as usize];
        label = match (op.target(), decide(facts, op)) {
            (Some(target), Some(true)) => target,
            (Some(target), _) if matches!(op, Op::Jump { .. }) => target,
            (_, Some(false)) => label + 1,
            _ => break,
        };
    }
    label
}

fn call_directly(
    program: &Program<'_>,
    facts: &Facts,
    op: Op,
    frame_size: &mut usize,
    out: &mut Output,
) -> Op {
    let Op::CallClosure { dst, args, closure, .. } = op else { return op };
    let Some(Known::Function(function) | Known::Closure(function)) = facts.value(closure) else {
        return op;
    };
    let callee = program.image.function(FunctionId(function));
    if callee.has_captures {
        let after = usize::from(args) + program.image.types.content(callee.signature, 0).width();
        *frame_size = (*frame_size).max(after + 1);
        out.emit(Op::Move { dst: after as Slot, src: closure });
    }
    Op::Call { dst, args, function }
}
