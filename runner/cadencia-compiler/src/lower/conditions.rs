//! Conditions, which jump instead of making a value.

use cadencia_vm::{Op, Slot};
use pulso_semantics::body::{BinaryOp, Callee, ExprId, ExprKind, UnaryOp};
use pulso_semantics::{Literal, Ty, signature};
use text_size::TextRange;

use super::Lowerer;
use crate::assembler::{Label, after};
use crate::layout::{is_plain, width};

/// Above this many slots, one structural comparison is quicker than a jump for each.
const MAX_WORDS_COMPARED: u32 = 4;

/// Jumps to `target` if the outcome of `op` is `when`.
#[derive(Clone, Copy)]
pub(super) struct Comparison {
    pub op: BinaryOp,
    pub when: bool,
    pub target: Label,
    pub range: TextRange,
}

impl<'db> Lowerer<'db> {
    /// Jumps to `target` if the condition is `when`, and otherwise goes on.
    pub(super) fn branch(&mut self, id: ExprId, when: bool, target: Label) {
        let scope = self.asm.scope();
        match self.body[id].kind {
            ExprKind::Literal(Literal::Bool(value)) if value == when => self.asm.jump(target),
            ExprKind::Literal(_) => {}
            ExprKind::Unary { op: UnaryOp::Not, operand } => self.branch(operand, !when, target),
            ExprKind::Binary { op: op @ (BinaryOp::And | BinaryOp::Or), left, right } => {
                let decisive = op == BinaryOp::Or;
                let past = self.asm.label();
                self.branch(left, decisive, if when == decisive { target } else { past });
                self.branch(right, when, target);
                self.asm.place(past);
            }
            ExprKind::Binary { op, left, right } => {
                self.compare(Comparison { op, when, target, range: self.range(id) }, left, right);
            }
            _ => {
                let a = self.operand(id);
                self.jump_on_word(a, when, target);
            }
        }
        self.asm.close(scope);
    }

    /// Jumps if "the word is not zero" is `when`: the truth of a `Logico`, or presence in an optional.
    pub(super) fn jump_on_word(&mut self, a: Slot, when: bool, target: Label) {
        self.asm.branch(if when {
            Op::JumpNotZero { a, target }
        } else {
            Op::JumpZero { a, target }
        });
    }

    fn compare(&mut self, comparison: Comparison, left: ExprId, right: ExprId) {
        let Comparison { op, when, target, range } = comparison;
        let equal_when = (op == BinaryOp::Equal) == when;
        let is_equality = matches!(op, BinaryOp::Equal | BinaryOp::NotEqual);
        for (value, known, op) in [(left, right, op), (right, left, mirrored(op))] {
            if let Some(b) = self.constant_integer(known) {
                let a = self.operand(value);
                self.asm.mark(range);
                return self.compare_immediate(Comparison { op, ..comparison }, a, b);
            }
            if !is_equality || !self.mode.optimises() {
                continue;
            }
            if self.body[known].kind == ExprKind::Literal(Literal::Null) {
                let a = self.operand(value);
                return self.jump_on_word(a, !equal_when, target);
            }
            if let Some(variant) = self.bare_variant(known) {
                let a = self.operand(value);
                return self.asm.branch(match equal_when {
                    true => Op::JumpVariant { a, variant, target },
                    false => Op::JumpNotVariant { a, variant, target },
                });
            }
        }
        let (a, b) = (self.operand_before(left, &[right]), self.operand(right));
        self.compare_slots(comparison, &self.ty(left), a, b);
    }

    fn bare_variant(&self, id: ExprId) -> Option<u16> {
        let ExprKind::Call(call) = &self.body[id].kind else { return None };
        let Callee::Variant(variant) = call.callee else { return None };
        call.args.is_empty().then_some(variant as u16)
    }

    pub(super) fn compare_immediate(&mut self, comparison: Comparison, a: Slot, b: i64) {
        let target = comparison.target;
        self.asm.branch(match comparison.taken_if() {
            BinaryOp::Equal => Op::JumpEqImm { a, b, target },
            BinaryOp::NotEqual => Op::JumpNeImm { a, b, target },
            BinaryOp::Less => Op::JumpLtImm { a, b, target },
            BinaryOp::LessOrEqual => Op::JumpLeImm { a, b, target },
            BinaryOp::Greater => Op::JumpGtImm { a, b, target },
            _ => Op::JumpGeImm { a, b, target },
        });
    }

    pub(super) fn compare_slots(&mut self, comparison: Comparison, ty: &Ty<'db>, a: Slot, b: Slot) {
        self.asm.mark(comparison.range);
        let (op, target) = (comparison.taken_if(), comparison.target);
        let is_equality = matches!(op, BinaryOp::Equal | BinaryOp::NotEqual);
        match ty {
            Ty::Int | Ty::Bool => self.asm.branch(jump_on_words(op, a, b, target)),
            Ty::Real => self.asm.branch(jump_on_reals(comparison, a, b)),
            Ty::Text => self.asm.branch(jump_on_texts(op, a, b, target)),
            _ if is_equality && self.is_compared_by_words(ty) => {
                let differs = if op == BinaryOp::Equal { self.asm.label() } else { target };
                for offset in 0..width(ty) {
                    let (a, b) = (after(a, offset), after(b, offset));
                    self.asm.branch(Op::JumpNe { a, b, target: differs });
                }
                if op == BinaryOp::Equal {
                    self.asm.jump(target);
                    self.asm.place(differs);
                }
            }
            _ => {
                let (dst, ty) = (self.asm.allocate(1), self.type_symbol(ty.clone()));
                if is_equality {
                    self.asm.emit(Op::Equal { dst, a, b, ty });
                    self.jump_on_word(dst, op == BinaryOp::Equal, target);
                } else {
                    self.asm.emit(Op::Compare { dst, a, b, ty });
                    self.compare_immediate(comparison, dst, 0);
                }
            }
        }
    }

    fn is_compared_by_words(&self, ty: &Ty<'db>) -> bool {
        self.mode.optimises()
            && match ty {
                Ty::Enum(instance) => {
                    signature(self.db, instance.decl).all_fields().next().is_none()
                }
                _ => is_plain(ty) && width(ty) <= MAX_WORDS_COMPARED,
            }
    }
}

impl Comparison {
    /// The operator under which the jump is taken, for a type whose order is total.
    fn taken_if(self) -> BinaryOp {
        match self.op {
            op if self.when => op,
            BinaryOp::Equal => BinaryOp::NotEqual,
            BinaryOp::NotEqual => BinaryOp::Equal,
            BinaryOp::Less => BinaryOp::GreaterOrEqual,
            BinaryOp::LessOrEqual => BinaryOp::Greater,
            BinaryOp::Greater => BinaryOp::LessOrEqual,
            _ => BinaryOp::Less,
        }
    }
}

/// The operator that gives the same answer with its operands swapped.
fn mirrored(op: BinaryOp) -> BinaryOp {
    match op {
        BinaryOp::Less => BinaryOp::Greater,
        BinaryOp::LessOrEqual => BinaryOp::GreaterOrEqual,
        BinaryOp::Greater => BinaryOp::Less,
        BinaryOp::GreaterOrEqual => BinaryOp::LessOrEqual,
        _ => op,
    }
}

/// The instructions know only `<` and `<=`.
fn ascending(op: BinaryOp, a: Slot, b: Slot) -> (BinaryOp, Slot, Slot) {
    match op {
        BinaryOp::Greater | BinaryOp::GreaterOrEqual => (mirrored(op), b, a),
        _ => (op, a, b),
    }
}

fn jump_on_words(op: BinaryOp, a: Slot, b: Slot, target: Label) -> Op {
    match ascending(op, a, b) {
        (BinaryOp::Equal, a, b) => Op::JumpEq { a, b, target },
        (BinaryOp::NotEqual, a, b) => Op::JumpNe { a, b, target },
        (BinaryOp::Less, a, b) => Op::JumpLt { a, b, target },
        (_, a, b) => Op::JumpLe { a, b, target },
    }
}

fn jump_on_texts(op: BinaryOp, a: Slot, b: Slot, target: Label) -> Op {
    match ascending(op, a, b) {
        (BinaryOp::Equal, a, b) => Op::JumpEqText { a, b, target },
        (BinaryOp::NotEqual, a, b) => Op::JumpNeText { a, b, target },
        (BinaryOp::Less, a, b) => Op::JumpLtText { a, b, target },
        (_, a, b) => Op::JumpLeText { a, b, target },
    }
}

fn jump_on_reals(Comparison { op, when, target, .. }: Comparison, a: Slot, b: Slot) -> Op {
    let (op, a, b) = ascending(op, a, b);
    match (op, when) {
        (BinaryOp::Equal, true) | (BinaryOp::NotEqual, false) => Op::JumpEqReal { a, b, target },
        (BinaryOp::Equal | BinaryOp::NotEqual, _) => Op::JumpNeReal { a, b, target },
        (BinaryOp::Less, true) => Op::JumpLtReal { a, b, target },
        (BinaryOp::Less, false) => Op::JumpNotLtReal { a, b, target },
        (_, true) => Op::JumpLeReal { a, b, target },
        (_, false) => Op::JumpNotLeReal { a, b, target },
    }
}
