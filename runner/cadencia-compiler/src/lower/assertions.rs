//! `assert`, `assert_eq` and `assert_ne`. One that holds costs a branch over the call that fails.

use cadencia_vm::{Native, Op, Slot};
use pulso_semantics::Ty;
use pulso_semantics::body::{BinaryOp, Call, ExprId, ExprKind};
use text_size::TextRange;

use super::Lowerer;
use super::conditions::Comparison;
use crate::assembler::after;
use crate::unit::Symbol;

/// The message of an assertion.
#[derive(Clone, Copy)]
struct Remark {
    expr: ExprId,
    /// Evaluating it has no effect, so that can wait until the assertion has failed.
    is_literal: bool,
}

impl<'db> Lowerer<'db> {
    /// Lowers the call and says so, unless an ordinary call of `native` does as well.
    pub(super) fn assertion(&mut self, native: Native, call: &Call<'db>, range: TextRange) -> bool {
        let op = match native {
            Native::Assert | Native::AssertEq => BinaryOp::Equal,
            Native::AssertNe => BinaryOp::NotEqual,
            _ => return false,
        };
        let (Some(first), Some(last)) =
            (call.arg(0), call.args.iter().max_by_key(|it| it.position))
        else {
            return false;
        };
        let is_literal = matches!(self.body[last.value].kind, ExprKind::Literal(_));
        let remark = Remark { expr: last.value, is_literal };
        let is_in_order = call.args.is_sorted_by_key(|arg| arg.position);
        let is_quick = is_in_order && self.mode.optimises();
        match (native, call.arg(1)) {
            (Native::Assert, _) => return self.assert(first, remark, range),
            (_, Some(second)) if self.body[second].kind == ExprKind::Hole => {
                let args = self.fresh(first);
                self.fresh(remark.expr);
                let signature = Ty::function([self.ty(first).into_owned(), Ty::Text], Ty::Unit);
                self.call_native(Native::FailHole, signature, args, args, range);
            }
            // For other types `==` differs from an assertion's equality, to which NaN is itself.
            (_, Some(second))
                if is_quick && matches!(*self.ty(first), Ty::Int | Ty::Bool | Ty::Text) =>
            {
                self.assert_comparison(native, op, (first, second), remark, range);
            }
            _ => return false,
        }
        true
    }

    fn assert(&mut self, condition: ExprId, remark: Remark, range: TextRange) -> bool {
        match self.body[condition].kind {
            ExprKind::Binary { op, left, right } if !matches!(op, BinaryOp::And | BinaryOp::Or) => {
                self.assert_comparison(Native::FailComparison, op, (left, right), remark, range);
            }
            _ if remark.is_literal => {
                let holds = self.asm.label();
                self.branch(condition, true, holds);
                let args = self.asm.allocate(1);
                self.asm.emit(Op::LoadInt { dst: args, value: 0 });
                self.fresh(remark.expr);
                let signature = Ty::function([Ty::Bool, Ty::Text], Ty::Unit);
                self.call_native(Native::Assert, signature, args, args, range);
                self.asm.place(holds);
            }
            _ => return false,
        }
        true
    }

    /// Calls `native` with both operands and the message, unless `op` holds.
    fn assert_comparison(
        &mut self,
        native: Native,
        op: BinaryOp,
        (left, right): (ExprId, ExprId),
        remark: Remark,
        range: TextRange,
    ) {
        let holds = Comparison { op, when: true, target: self.asm.label(), range };
        let (ty, width) = (self.ty(left), self.width(left));
        let a = self.fresh(left);
        let b: Slot = self.asm.allocate(width + 1);
        let immediate = self.constant_integer(right);
        let operands =
            [(right, b, immediate.is_some()), (remark.expr, after(b, width), remark.is_literal)];
        let evaluate = |this: &mut Self, waiting: bool| {
            for (expr, dst, _) in operands.into_iter().filter(|operand| operand.2 == waiting) {
                this.lower_to(expr, dst);
            }
        };
        evaluate(self, false);
        match immediate {
            Some(value) => self.compare_immediate(holds, a, value),
            None => self.compare_slots(holds, &ty, a, b),
        }
        evaluate(self, true);
        let signature = self.symbol(Symbol::Assertion(ty.into_owned()));
        self.asm.emit_at(range, Op::CallNative { dst: a, args: a, native, signature });
        self.asm.place(holds.target);
    }
}
