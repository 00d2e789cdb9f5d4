//! `escolha` and `se seja`.

use prova_messages::{Diagnostic, Edit, Fix, checker as say, codes::checker as code};
use pulso_syntax::{Kind, ast};

use super::exhaustiveness::{Coverage, coverage};
use super::{Because, Checker, Expect, Postponed};
use crate::Ty;
use crate::body::{Arm, ExprId, ExprKind, LocalKind, PatternKind};
use crate::suggestions::listed;

impl<'db> Checker<'db> {
    pub(super) fn let_condition(&mut self, syntax: ast::LetCondition<'db>) -> ExprId {
        let range = syntax.range();
        // `se seja v = x && v > 0` is an error, but only one: the rest is checked as it was meant.
        let (mut written, mut joined) = (syntax.value(), Vec::new());
        while let Some(ast::Expr::Binary(both)) = written
            && both.op() == Some(ast::BinaryOp::And)
        {
            written = both.left();
            joined.push(both);
        }
        let value = self.infer_if_present(written, Expect::Anything);
        let (value, inner) = self.require_optional(value, "se seja", None);
        let content = self.bind_together([(syntax.pattern(), inner)], LocalKind::Pattern)[0];
        if let Some(and) = joined.last().and_then(|first| first.op_token()) {
            let error =
                Diagnostic::error(&code::INVALID_OPERATOR, and.range(), say::joined_binding());
            self.names.report(error.with_hint(say::nest_the_condition()));
        }
        for both in joined.into_iter().rev() {
            self.check(both.right(), &Ty::Bool, Because::Condition);
        }
        let pattern_range = self.patterns[content.index()].range;
        let pattern =
            self.push_pattern(PatternKind::Present(content), self.ty(value), pattern_range);
        self.push(ExprKind::Matches { pattern, value }, Ty::Bool, range)
    }

    pub(super) fn match_arms(
        &mut self,
        syntax: ast::MatchExpr<'db>,
        expect: Expect<'_, 'db>,
    ) -> ExprId {
        let expect = self.for_each_branch(expect);
        let scrutinee = self.infer_if_present(syntax.value(), Expect::Anything);
        let scrutinee = self.with_some_type(scrutinee);
        let (mut arms, mut patterns_are_right) = (Vec::new(), true);
        for arm in syntax.arms() {
            let scope = self.locals.open_scope();
            let errors_before = self.names.diagnostics.len();
            let pattern = self.bind_refutable(arm.pattern(), &self.ty(scrutinee));
            patterns_are_right &= self.names.diagnostics.len() == errors_before;
            let guard =
                arm.guard().map(|guard| self.check(Some(guard), &Ty::Bool, Because::Condition));
            let first = arms.first().map(|first: &Arm| &first.value);
            let value = match arm.body() {
                Some(body) => self.infer_after(first, body, expect),
                None => self.broken(arm.range()),
            };
            self.locals.close_scope(scope);
            arms.push(Arm { pattern, guard, value, is_unreachable: false });
        }
        let mut values: Vec<_> = arms.iter().map(|arm| arm.value).collect();
        let ty = self.merge(&mut values, expect, Because::FirstBranch);
        arms.iter_mut().zip(values).for_each(|(arm, value)| arm.value = value);
        let id = self.push(ExprKind::Match { scrutinee, arms: arms.into() }, ty, syntax.range());
        if patterns_are_right {
            self.postponed.push(Postponed::Exhaustive(id, syntax));
        }
        id
    }

    /// Also marks the arms that nothing can reach.
    pub(super) fn require_exhaustive(&mut self, id: ExprId, syntax: ast::MatchExpr<'db>) {
        let ExprKind::Match { scrutinee, arms } = &self.expr(id).kind else { return };
        let ty = self.ty(*scrutinee);
        let head = syntax.range().start()..self.range(*scrutinee).end().max(syntax.range().start());
        let head = text_size::TextRange::new(head.start, head.end);
        let Some(Coverage { missing, is_reachable }) = coverage(self.db, &self.patterns, arms, &ty)
        else {
            let matches_all = |arm: &Arm| {
                arm.guard.is_none()
                    && self.patterns[arm.pattern.index()].kind == PatternKind::Wildcard
            };
            if !arms.iter().any(matches_all) {
                let error =
                    Diagnostic::error(&code::TOO_COMPLEX, head, say::too_many_combinations());
                self.names.report(error.with_hint(say::add_a_catch_all()));
            }
            return;
        };
        let has_guards = arms.iter().any(|arm| arm.guard.is_some());
        if let ExprKind::Match { arms, .. } = &mut self.exprs[id.index()].kind {
            arms.iter_mut().zip(is_reachable).for_each(|(arm, it)| arm.is_unreachable = !it);
        }
        if missing.is_empty() || self.types.has_error(&ty) {
            return;
        }
        let message = say::not_exhaustive(listed(missing.iter().map(String::as_str)));
        let hint = match has_guards {
            true => say::guards_do_not_count(),
            false if missing.iter().any(|it| it.contains("nulo") && it != "nulo") => {
                say::names_do_not_match_null()
            }
            false => say::add_the_arms(),
        };
        let error = Diagnostic::error(&code::NON_EXHAUSTIVE, head, message).with_hint(hint);
        self.names.report(error.with_fix(add_arms(syntax, &missing)));
    }
}

/// Writes an arm for each of `missing` after the last one, laid out like the others.
fn add_arms(syntax: ast::MatchExpr<'_>, missing: &[String]) -> Option<Fix> {
    let node = syntax.node();
    let close = node.token(Kind::RBrace)?.range().start();
    let line_start_before = |offset| {
        let space =
            node.token_before(offset).filter(|token| token.kind() == Kind::Whitespace)?.text();
        let line_end = space.rfind('\n')?;
        Some(space[space[..line_end].strip_suffix('\r').map_or(line_end, str::len)..].to_owned())
    };
    let last = syntax.arms().next_back();
    let on_own_line = match last {
        Some(last) => line_start_before(last.range().start()),
        None => line_start_before(close).map(|indentation| indentation + "  "),
    };
    let before_close = node.token_before(close)?;
    let end_of_code =
        if before_close.kind() == Kind::Whitespace { before_close.range().start() } else { close };
    let has_separator = node
        .token_before(end_of_code)
        .is_some_and(|it| matches!(it.kind(), Kind::Comma | Kind::LBrace));
    let mut text = String::new();
    for (index, pattern) in missing.iter().enumerate() {
        text +=
            on_own_line.as_deref().unwrap_or(if index == 0 && has_separator { " " } else { ", " });
        text += &format!("{pattern} => falhar(\"a fazer\")");
    }
    Some(Fix::suggested(say::add_missing_arms(), [Edit::insert(end_of_code, text)]))
}
