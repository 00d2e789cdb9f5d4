//! `?.`, `!` and `??`, and the errors for using an optional without them.

use prova_messages::{Diagnostic, Edit, Fix, checker as say, codes::checker as code};
use pulso_syntax::{Kind, ast};
use smol_str::SmolStr;
use text_size::TextRange;

use super::{Because, Checker, Expect};
use crate::body::{BinaryOp, ExprId, ExprKind, LocalId, LocalKind, PatternKind};
use crate::{Literal, Ty};

#[derive(Default)]
pub(super) struct OptionalChains {
    /// The `seja v = a` of each `a?.` whose chain has not ended.
    open: Vec<ExprId>,
    /// How many of those belong to chains around the current one.
    enclosing: usize,
    /// The `x != nulo` conditions around the place being checked, which narrow nothing.
    null_tests: Vec<(LocalId, TextRange)>,
}

impl<'db> Checker<'db> {
    /// A chain of postfixes, all of which after a `?.` are skipped for `nulo`.
    pub(super) fn whole_chain(&mut self, expr: ast::Expr<'db>, expect: Expect<'_, 'db>) -> ExprId {
        let outer = std::mem::replace(&mut self.chains.enclosing, self.chains.open.len());
        let value = self.link(expr, expect);
        let value = self.close_chain(value, expr.range());
        self.chains.enclosing = outer;
        value
    }

    /// Starts `base?.`, and returns the value that the rest of the chain works on.
    pub(super) fn open_chain(&mut self, base: ExprId, field: ast::FieldExpr<'db>) -> ExprId {
        let range = self.range(base);
        let dot =
            field.node().token(Kind::QuestionDot).map(|token| Edit::replace(token.range(), "."));
        let (base, inner) = self.require_optional(base, "?.", dot);
        let local = self.new_local(SmolStr::default(), inner.clone(), range, LocalKind::Pattern);
        let content = self.push_pattern(PatternKind::Bind(local), inner.clone(), range);
        let pattern = self.push_pattern(PatternKind::Present(content), self.ty(base), range);
        let condition = self.push(ExprKind::Matches { pattern, value: base }, Ty::Bool, range);
        self.chains.open.push(condition);
        self.push(ExprKind::Local(local), inner, range)
    }

    fn close_chain(&mut self, value: ExprId, range: TextRange) -> ExprId {
        if self.chains.open.len() == self.chains.enclosing {
            return value;
        }
        let value = self.with_some_type(value);
        let (mut then, ty) = match self.ty(value) {
            ty @ (Ty::Optional(_) | Ty::Error) => (value, ty),
            ty => (
                self.push(ExprKind::Wrap(value), Ty::optional(ty.clone()), range),
                Ty::optional(ty),
            ),
        };
        for condition in self.chains.open.split_off(self.chains.enclosing).into_iter().rev() {
            let otherwise = Some(self.push(ExprKind::Literal(Literal::Null), ty.clone(), range));
            then = self.push(ExprKind::If { condition, then, otherwise }, ty.clone(), range);
        }
        then
    }

    pub(super) fn unwrap(&mut self, unwrap: ast::UnwrapExpr<'db>) -> ExprId {
        let Some(operand) = unwrap.operand() else { return self.broken(unwrap.range()) };
        let operand = self.link(operand, Expect::Anything);
        let bang = unwrap.node().token(Kind::Bang).map(|token| Edit::replace(token.range(), ""));
        let (operand, inner) = self.require_optional(operand, "!", bang);
        self.push(ExprKind::Unwrap(operand), inner, unwrap.range())
    }

    pub(super) fn or_else(&mut self, binary: ast::BinaryExpr<'db>) -> ExprId {
        let optional = self.infer_if_present(binary.left(), Expect::Anything);
        let (optional, inner) = self.require_optional(optional, "??", None);
        let fallback = self.infer_if_present(binary.right(), Expect::Hint(&inner));
        let outer = Ty::optional(inner.clone());
        let keeps_optional =
            self.types.optional_depth(&self.ty(fallback)).0 > self.types.optional_depth(&inner).0;
        let ty = if keeps_optional { outer } else { inner };
        let fallback = self.coerce(fallback, &ty, Because::Context);
        self.push(ExprKind::OrElse { optional, fallback }, ty, binary.range())
    }

    /// `value` as an optional, and what is inside it. `removal` takes away a needless operator.
    pub(super) fn require_optional(
        &mut self,
        value: ExprId,
        operator: &str,
        removal: Option<Edit>,
    ) -> (ExprId, Ty<'db>) {
        // In `a?.b?.c` and `a?.b!`, the optional may be the chain so far.
        let is_plain = !matches!(self.ty(value), Ty::Optional(_));
        let is_postfix = removal.is_some();
        let value =
            if is_plain && is_postfix { self.close_chain(value, self.range(value)) } else { value };
        match self.ty(value) {
            Ty::Optional(inner) => (value, Ty::clone(&inner)),
            Ty::Unknown(_) | Ty::Never | Ty::Error => {
                let inner = self.types.fresh();
                (self.coerce(value, &Ty::optional(inner.clone()), Because::Context), inner)
            }
            other => {
                let message = say::not_optional(operator, self.show(&other));
                let is_index = matches!(self.expr(value).kind, ExprKind::Index { .. });
                let hint = if is_index {
                    say::index_is_not_optional()
                } else {
                    say::remove_operator(operator)
                };
                let fix =
                    removal.map(|edit| Fix::suggested(say::remove_operator(operator), [edit]));
                let error = Diagnostic::error(&code::NOT_OPTIONAL, self.range(value), message);
                self.names.report(error.with_hint(hint).with_fix(fix));
                (value, other)
            }
        }
    }

    pub(super) fn member_of_optional(
        &mut self,
        base: ExprId,
        field: ast::FieldExpr<'db>,
    ) -> ExprId {
        let message = say::may_be_null(self.show(&self.ty(base)));
        let error = Diagnostic::error(&code::UNCHECKED_OPTIONAL, self.range(base), message);
        let dot = field.node().token(Kind::Dot).map(|dot| Edit::replace(dot.range(), "?."));
        let fix = dot.map(|edit| Fix::suggested(say::replace_with("?."), [edit]));
        let error = self.as_unchecked_optional(error, base).with_fix(fix);
        self.names.report(error);
        self.broken(field.range())
    }

    /// `error`, now about the optional `id` being used as if it were present.
    pub(super) fn as_unchecked_optional(&self, error: Diagnostic, id: ExprId) -> Diagnostic {
        let mut error =
            Diagnostic { code: &code::UNCHECKED_OPTIONAL, ..error }.with_hint(say::unwrap_it());
        if let ExprKind::Local(local) = self.expr(id).kind
            && let Some(&(_, test)) =
                self.chains.null_tests.iter().rfind(|(tested, _)| *tested == local)
        {
            let binding = format!("seja {0} = {0}", self.locals.get(local).name);
            let fix = Fix::suggested(say::replace_with(&binding), [Edit::replace(test, &binding)]);
            error = error.with_hint(say::null_test_does_not_narrow(&binding)).with_fix(fix);
        }
        if let ExprKind::Local(local) = self.expr(id).kind
            && error.fixes.is_empty()
            && self.was_compared_with_null(local)
        {
            error = error.with_hint(say::rebind_without_null(&self.locals.get(local).name));
        }
        error.with_fix(self.append(id, "!"))
    }

    fn was_compared_with_null(&self, local: LocalId) -> bool {
        // Such a test stands a few lines above, so the search is short.
        self.exprs.iter().rev().take(200).any(|expr| {
            matches!(expr.kind, ExprKind::Binary { op: BinaryOp::Equal, left, right }
                if self.expr(left).kind == ExprKind::Local(local)
                    && self.expr(right).kind == ExprKind::Literal(Literal::Null))
        })
    }

    /// Runs `check` on the code that `condition` guards.
    pub(super) fn under_condition<R>(
        &mut self,
        condition: ExprId,
        check: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let before = self.chains.null_tests.len();
        if let ExprKind::Binary { op: BinaryOp::NotEqual, left, right } = self.expr(condition).kind
            && let ExprKind::Local(local) = self.expr(left).kind
            && self.expr(right).kind == ExprKind::Literal(Literal::Null)
        {
            self.chains.null_tests.push((local, self.range(condition)));
        }
        let result = check(self);
        self.chains.null_tests.truncate(before);
        result
    }
}
