//! Unary and binary operators.

use prova_messages::{Diagnostic, checker as say, codes::checker as code};
use pulso_syntax::{Element, LiteralValue, Token, ast, count_line_ends};

use super::{Because, Checker, Expect, Postponed};
use crate::Ty;
use crate::body::{BinaryOp, ExprId, ExprKind, UnaryOp};

impl<'db> Checker<'db> {
    pub(super) fn unary(&mut self, unary: ast::UnaryExpr<'db>, expect: Expect<'_, 'db>) -> ExprId {
        let (range, operand) = (unary.range(), unary.operand());
        let Some(op) = unary.op() else { return self.broken(range) };
        let operand = match op {
            UnaryOp::Not => self.check(operand, &Ty::Bool, Because::Context),
            UnaryOp::BitNot => self.check(operand, &Ty::Int, Because::Context),
            UnaryOp::Negate => {
                if let Some(ast::Expr::Literal(literal)) =
                    operand.map(ast::Expr::without_parentheses)
                    && let Some(LiteralValue::Integer(_) | LiteralValue::Real(_)) = literal.value()
                {
                    return self.literal(literal, true, range, expect);
                }
                let operand = self.infer_if_present(operand, Expect::Anything);
                self.negatable(operand)
            }
        };
        self.push(ExprKind::Unary { op, operand }, self.ty(operand), range)
    }

    fn negatable(&mut self, operand: ExprId) -> ExprId {
        let (ty, range) = (self.ty(operand), self.range(operand));
        let error = match ty {
            Ty::Int | Ty::Real | Ty::Error => return operand,
            Ty::Never => return self.coerce(operand, &Ty::Int, Because::Context),
            Ty::Unknown(_) => return self.ask_for_annotation(range),
            _ => Diagnostic::error(
                &code::INVALID_OPERATOR,
                range,
                say::operator_not_for("-", self.show(&ty)),
            ),
        };
        let error = if matches!(ty, Ty::Optional(_)) {
            self.as_unchecked_optional(error, operand)
        } else {
            error
        };
        self.fail(error)
    }

    pub(super) fn binary(&mut self, binary: ast::BinaryExpr<'db>) -> ExprId {
        let range = binary.range();
        let (Some(written), Some(token)) = (binary.op(), binary.op_token()) else {
            return self.broken(range);
        };
        let Some(op) = operation(written) else {
            if written == ast::BinaryOp::Coalesce {
                return self.or_else(binary);
            }
            let start = self.check(binary.left(), &Ty::Int, Because::Context);
            let end = self.check(binary.right(), &Ty::Int, Because::Context);
            let is_inclusive = written == ast::BinaryOp::RangeInclusive;
            return self.push(ExprKind::Range { start, end, is_inclusive }, Ty::Range, range);
        };
        if matches!(op, BinaryOp::And | BinaryOp::Or) {
            return self.logical(binary, op);
        }
        let left = self.infer_if_present(binary.left(), Expect::Anything);
        let right = self.infer_if_present(binary.right(), Expect::Hint(&self.ty(left)));
        let joined = match self.types.join(&self.ty(left), &self.ty(right)) {
            Ty::Never => Ty::Int,
            joined => joined,
        };
        let (left, right, ty) =
            self.operands(op, token, left, right, joined).unwrap_or((left, right, Ty::Error));
        let ty = if written.is_comparison() { Ty::Bool } else { ty };
        self.push(ExprKind::Binary { op, left, right }, ty, range)
    }

    /// `&&` or `||`.
    fn logical(&mut self, binary: ast::BinaryExpr<'db>, op: BinaryOp) -> ExprId {
        let left =
            self.infer_if_present(binary.left(), Expect::Demand(&Ty::Bool, Because::Condition));
        let errors_before = self.names.diagnostics.len();
        let left = self.coerce(left, &Ty::Bool, Because::Condition);
        let mut ty = Ty::Bool;
        if let [error] = &mut self.names.diagnostics[errors_before..]
            && op == BinaryOp::Or
            && operator_starts_line(binary)
        {
            error.hint = Some(say::line_continues_with_or());
            ty = Ty::Error;
        }
        let right = self.check(binary.right(), &ty, Because::Condition);
        self.push(ExprKind::Binary { op, left, right }, ty, binary.range())
    }

    /// Both operands as values of `ty`, if the operator takes those. Otherwise it reports why not.
    pub(super) fn operands(
        &mut self,
        op: BinaryOp,
        token: Token<'db>,
        left: ExprId,
        right: ExprId,
        ty: Ty<'db>,
    ) -> Option<(ExprId, ExprId, Ty<'db>)> {
        use BinaryOp::*;
        let is_optional = |id| matches!(self.ty(id), Ty::Optional(_));
        let is_defined = match (op, &ty) {
            (_, Ty::Error) | (Equal | NotEqual, _) => true,
            (Less | LessOrEqual | Greater | GreaterOrEqual, _) => {
                is_optional(left) == is_optional(right)
            }
            (ShiftLeft | ShiftRight | BitAnd | BitXor | BitOr, Ty::Unknown(_)) => {
                self.types.unify(&ty, &Ty::Int)
            }
            (_, Ty::Unknown(_)) => {
                self.report_unknown_type(self.range(left));
                return None;
            }
            (_, Ty::Int) | (Add | Subtract | Multiply | Divide | Remainder, Ty::Real) => true,
            (Add, Ty::Text | Ty::List(_)) => true,
            _ => false,
        };
        let snapshot = self.types.snapshot();
        let fits = is_defined && self.fits(left, &ty) && self.fits(right, &ty);
        self.types.roll_back(snapshot);
        if !fits {
            self.report_operands(op, token, left, right);
            return None;
        }
        if matches!(op, Less | LessOrEqual | Greater | GreaterOrEqual)
            && !matches!(ty, Ty::Int | Ty::Real | Ty::Text)
        {
            self.postponed.push(Postponed::Ordered(ty.clone(), token.range()));
        }
        Some((self.try_coerce(left, &ty)?, self.try_coerce(right, &ty)?, ty))
    }

    fn report_operands(&mut self, op: BinaryOp, token: Token<'db>, left: ExprId, right: ExprId) {
        let (left_ty, right_ty) = (self.ty(left), self.ty(right));
        if self.types.has_error(&left_ty) || self.types.has_error(&right_ty) {
            return;
        }
        let (symbol, shown_left, shown_right) =
            (token.text(), self.show(&left_ty), self.show(&right_ty));
        let message = match shown_left == shown_right {
            true => say::operator_not_for(symbol, &shown_left),
            false => say::operator_cannot_mix(symbol, &shown_left, &shown_right),
        };
        let error = Diagnostic::error(&code::INVALID_OPERATOR, token.range(), message)
            .with_related(self.range(left), say::this_is(shown_left))
            .with_related(self.range(right), say::this_is(shown_right));
        let is_bitwise = matches!(
            op,
            BinaryOp::BitAnd
                | BinaryOp::BitOr
                | BinaryOp::BitXor
                | BinaryOp::ShiftLeft
                | BinaryOp::ShiftRight
        );
        let is_equality = matches!(op, BinaryOp::Equal | BinaryOp::NotEqual);
        let error = match (op, &left_ty, &right_ty) {
            (_, Ty::Unit, _) | (_, _, Ty::Unit) => error.with_hint(say::call_gives_nothing()),
            (BinaryOp::BitXor, Ty::Real, _) => error.with_hint(say::use_power()),
            (_, Ty::Int, Ty::Real) if !is_bitwise => self.as_mixed_numbers(error, left),
            (_, Ty::Real, Ty::Int) if !is_bitwise => self.as_mixed_numbers(error, right),
            (_, Ty::Optional(_), _) if !is_equality => self.as_unchecked_optional(error, left),
            (_, _, Ty::Optional(_)) if !is_equality => self.as_unchecked_optional(error, right),
            (BinaryOp::Add, Ty::List(_), Ty::List(_)) => error,
            (BinaryOp::Add, Ty::List(_), _) => error.with_hint(say::add_to_a_list()),
            (BinaryOp::Add, Ty::Text, _) | (BinaryOp::Add, _, Ty::Text) => {
                error.with_hint(say::interpolate())
            }
            (BinaryOp::Multiply, Ty::Text, Ty::Int) => {
                error.with_hint(say::write_it_like("t.repetir(n)"))
            }
            (BinaryOp::Multiply, Ty::List(_), Ty::Int) => {
                error.with_hint(say::write_it_like("preencher(n, |_| x)"))
            }
            (BinaryOp::BitAnd, Ty::Bool, _) => error.with_hint(say::did_you_mean("&&")),
            (BinaryOp::BitOr, Ty::Bool, _) => error.with_hint(say::did_you_mean("||")),
            (_, Ty::Param(_), Ty::Param(_)) => {
                error.with_hint(say::type_param_has_no_members(self.show(&left_ty)))
            }
            _ => error,
        };
        self.names.report(error);
    }
}

fn operator_starts_line(binary: ast::BinaryExpr<'_>) -> bool {
    let tokens = binary.node().elements().filter_map(Element::into_token);
    tokens.take_while(|it| it.kind().is_trivia()).any(|it| count_line_ends(it.text()) > 0)
}

/// `None` for `??` and the ranges, which are nodes of their own.
pub(super) fn operation(written: ast::BinaryOp) -> Option<BinaryOp> {
    macro_rules! namesakes {
        ($($name:ident)*) => {
            match written {
                $(ast::BinaryOp::$name => Some(BinaryOp::$name),)*
                ast::BinaryOp::Coalesce | ast::BinaryOp::Range | ast::BinaryOp::RangeInclusive => None,
            }
        };
    }
    namesakes!(
        Add Subtract Multiply Divide Remainder ShiftLeft ShiftRight BitAnd BitXor BitOr
        Equal NotEqual Less LessOrEqual Greater GreaterOrEqual And Or
    )
}
