//! Unary and binary operators, as values.

use cadencia_vm::{Op, Slot};
use pulso_semantics::Ty;
use pulso_semantics::body::{BinaryOp, ExprId, UnaryOp};
use text_size::TextRange;

use super::Lowerer;

impl Lowerer<'_> {
    pub(super) fn unary(&mut self, id: ExprId, op: UnaryOp, operand: ExprId, dst: Slot) {
        let a = self.operand(operand);
        let op = match op {
            UnaryOp::Negate if *self.ty(id) == Ty::Real => Op::NegReal { dst, a },
            UnaryOp::Negate => Op::Neg { dst, a },
            UnaryOp::Not => Op::XorImm { dst, a, b: 1 },
            UnaryOp::BitNot => Op::XorImm { dst, a, b: -1 },
        };
        self.asm.emit_at(self.range(id), op);
    }

    pub(super) fn binary(
        &mut self,
        id: ExprId,
        op: BinaryOp,
        operands: (ExprId, ExprId),
        dst: Slot,
    ) {
        if *self.ty(id) == Ty::Bool {
            return self.truth_value(id, dst);
        }
        let commutes = matches!(op, BinaryOp::Add | BinaryOp::Multiply | BinaryOp::BitAnd);
        let (left, right) = match operands {
            (left, right) if commutes && self.constant_integer(left).is_some() => (right, left),
            _ => operands,
        };
        let a = self.operand_before(left, &[right]);
        self.apply(op, a, right, dst, self.range(id));
    }

    /// An arithmetic operator whose left operand is already at `a`.
    pub(super) fn apply(
        &mut self,
        op: BinaryOp,
        a: Slot,
        right: ExprId,
        dst: Slot,
        range: TextRange,
    ) {
        let immediate = self.constant_integer(right).and_then(|b| with_immediate(op, dst, a, b));
        let op = immediate.unwrap_or_else(|| {
            let b = self.operand(right);
            match *self.ty(right) {
                Ty::Text => Op::Concat { dst, a, b },
                Ty::List(_) => Op::JoinLists { dst, a, b },
                Ty::Real => on_reals(op, dst, a, b),
                _ => on_integers(op, dst, a, b),
            }
        });
        self.asm.emit_at(range, op);
    }

    fn truth_value(&mut self, condition: ExprId, dst: Slot) {
        let (is_false, end) = (self.asm.label(), self.asm.label());
        self.branch(condition, false, is_false);
        self.asm.emit(Op::LoadInt { dst, value: 1 });
        self.asm.jump(end);
        self.asm.place(is_false);
        self.asm.emit(Op::LoadInt { dst, value: 0 });
        self.asm.place(end);
    }
}

fn with_immediate(op: BinaryOp, dst: Slot, a: Slot, b: i64) -> Option<Op> {
    Some(match op {
        BinaryOp::Add => Op::AddImm { dst, a, b },
        BinaryOp::Subtract => Op::AddImm { dst, a, b: b.checked_neg()? },
        BinaryOp::Multiply => Op::MulImm { dst, a, b },
        BinaryOp::Divide if b > 0 => Op::DivImm { dst, a, b },
        BinaryOp::Remainder if b > 0 => Op::RemImm { dst, a, b },
        BinaryOp::BitAnd => Op::AndImm { dst, a, b },
        BinaryOp::BitXor => Op::XorImm { dst, a, b },
        _ => return None,
    })
}

fn on_integers(op: BinaryOp, dst: Slot, a: Slot, b: Slot) -> Op {
    match op {
        BinaryOp::Add => Op::Add { dst, a, b },
        BinaryOp::Subtract => Op::Sub { dst, a, b },
        BinaryOp::Multiply => Op::Mul { dst, a, b },
        BinaryOp::Divide => Op::Div { dst, a, b },
        BinaryOp::Remainder => Op::Rem { dst, a, b },
        BinaryOp::ShiftLeft => Op::Shl { dst, a, b },
        BinaryOp::ShiftRight => Op::Shr { dst, a, b },
        BinaryOp::BitAnd => Op::And { dst, a, b },
        BinaryOp::BitXor => Op::Xor { dst, a, b },
        BinaryOp::BitOr => Op::Or { dst, a, b },
        _ => Op::Unreachable {},
    }
}

fn on_reals(op: BinaryOp, dst: Slot, a: Slot, b: Slot) -> Op {
    match op {
        BinaryOp::Add => Op::AddReal { dst, a, b },
        BinaryOp::Subtract => Op::SubReal { dst, a, b },
        BinaryOp::Multiply => Op::MulReal { dst, a, b },
        BinaryOp::Divide => Op::DivReal { dst, a, b },
        BinaryOp::Remainder => Op::RemReal { dst, a, b },
        _ => Op::Unreachable {},
    }
}
