//! `assert`, `assert_eq` and `assert_ne`. One that holds costs a branch over the call that fails.

use cadencia_vm::{Native, Op};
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
    turn: Turn,
}

/// When a message is evaluated.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    /// It is named, and written before the condition.
    First,
    Last,
    /// It is a literal, so nothing can tell.
    OnFailure,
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
        let is_in_order = call.args.is_sorted_by_key(|arg| arg.position);
        let turn = match self.body[last.value].kind {
            ExprKind::Literal(_) => Turn::OnFailure,
            _ if is_in_order => Turn::Last,
            _ => Turn::First,
        };
        let remark = Remark { expr: last.value, turn };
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
            _ if remark.turn == Turn::OnFailure => {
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
        let holds = self.asm.label();
        let (ty, width) = (self.ty(left), self.width(left));
        let a = self.asm.allocate(2 * width + 1);
        let (b, message) = (after(a, width), after(a, 2 * width));
        if remark.turn == Turn::First {
            self.lower_to(remark.expr, message);
        }
        self.lower_to(left, a);
        let immediate = self.constant_integer(right);
        if immediate.is_none() {
            self.lower_to(right, b);
        }
        let jump_if_holds = |this: &mut Self, target| {
            let comparison = Comparison { op, when: true, target, range };
            match immediate {
                Some(value) => this.compare_immediate(comparison, a, value),
                None => this.compare_slots(comparison, &ty, a, b),
            }
        };
        if remark.turn == Turn::Last {
            // The message can change what the operands refer to, so they are compared before it.
            let (verdict, decided) = (self.asm.allocate(1), self.asm.label());
            self.asm.emit(Op::LoadInt { dst: verdict, value: 1 });
            jump_if_holds(self, decided);
            self.asm.emit(Op::LoadInt { dst: verdict, value: 0 });
            self.asm.place(decided);
            self.lower_to(remark.expr, message);
            self.jump_on_word(verdict, true, holds);
        } else {
            jump_if_holds(self, holds);
        }
        if immediate.is_some() {
            self.lower_to(right, b);
        }
        if remark.turn == Turn::OnFailure {
            self.lower_to(remark.expr, message);
        }
        let signature = self.symbol(Symbol::Assertion(ty.into_owned()));
        self.asm.emit_at(range, Op::CallNative { dst: a, args: a, native, signature });
        self.asm.place(holds);
    }
}
