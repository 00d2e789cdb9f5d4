//! `=` and its compound forms, and what may stand on their left.

use prova_messages::{Diagnostic, Edit, Fix, checker as say, codes::checker as code};
use pulso_syntax::{AstNode, Kind, ast};
use text_size::TextRange;

use super::operators::operation;
use super::{Because, Checker, Expect};
use crate::body::{ExprId, ExprKind, LocalId, LocalKind};
use crate::{DeclKind, Ty};

impl<'db> Checker<'db> {
    pub(super) fn assignment(&mut self, assignment: ast::AssignExpr<'db>) -> ExprId {
        let op = assignment.op().and_then(operation);
        let target = self.target_of_assignment(assignment.target(), op.is_none());
        let ty = self.ty(target);
        let value = match op.zip(assignment.op_token()) {
            None => self.check(assignment.value(), &ty, Because::Target(self.range(target))),
            Some((op, token)) => {
                let value = self.infer_if_present(assignment.value(), Expect::Hint(&ty));
                let ty = if matches!(ty, Ty::Unknown(_)) { self.ty(value) } else { ty };
                match (&ty, self.ty(value)) {
                    // Converting the target is no remedy here.
                    (Ty::Int, Ty::Real) => {
                        self.coerce(value, &ty, Because::Target(self.range(target)))
                    }
                    _ => self
                        .operands(op, token, target, value, ty)
                        .map_or(value, |(_, value, _)| value),
                }
            }
        };
        self.push(ExprKind::Assign { target, op, value }, Ty::Unit, assignment.range())
    }

    fn target_of_assignment(&mut self, target: Option<ast::Expr<'db>>, is_plain: bool) -> ExprId {
        match target.map(ast::Expr::without_parentheses) {
            Some(ast::Expr::Hole(hole)) if is_plain => {
                let ty = self.types.fresh();
                self.push(ExprKind::Hole, ty, hole.range())
            }
            Some(ast::Expr::Tuple(tuple)) if is_plain && tuple.items().next().is_some() => {
                let items: Box<[_]> =
                    tuple.items().map(|item| self.target_of_assignment(Some(item), true)).collect();
                let ty = Ty::Tuple(items.iter().map(|&item| self.ty(item)).collect());
                self.push(ExprKind::Tuple(items), ty, tuple.range())
            }
            target => {
                let errors_before = self.names.diagnostics.len();
                let id = self.infer_if_present(target, Expect::Anything);
                if let (Some(ast::Expr::Name(name)), [error]) =
                    (target, &mut self.names.diagnostics[errors_before..])
                    && error.code == &code::UNKNOWN_NAME
                    && error.hint.is_none()
                {
                    error.hint = Some(say::declare_it_first(name.node().text()));
                }
                match self.why_not_assignable(id) {
                    Some(error) if error.code == &code::IMMUTABLE => self.names.report(error),
                    Some(error) => return self.fail(error),
                    None => {}
                }
                id
            }
        }
    }

    fn why_not_assignable(&mut self, target: ExprId) -> Option<Diagnostic> {
        let (db, range) = (self.db, self.range(target));
        let invalid = |message| Diagnostic::error(&code::INVALID_ASSIGNMENT, range, message);
        match self.expr(target).kind {
            ExprKind::Error => None,
            ExprKind::Local(local) => {
                self.locals.mark_reassigned(local);
                self.why_not_reassignable(local, range)
            }
            ExprKind::Global(global)
                if global.kind(db) == (DeclKind::Global { is_mutable: true }) =>
            {
                None
            }
            ExprKind::Global(global) => {
                let error = Diagnostic::error(
                    &code::IMMUTABLE,
                    range,
                    say::declared_with_let(global.name(db)),
                );
                Some(error.with_hint((!global.file(db).is_library(db)).then(say::use_var)))
            }
            ExprKind::Field { base, .. } => matches!(self.ty(base), Ty::Tuple(_))
                .then(|| invalid(say::tuples_are_immutable()).with_hint(say::build_a_new_one())),
            ExprKind::Index { base, .. } => (self.ty(base) == Ty::Text)
                .then(|| invalid(say::texts_are_immutable()).with_hint(say::build_a_new_one())),
            _ => Some(invalid(say::not_assignable()).with_hint(say::what_is_assignable())),
        }
    }

    fn why_not_reassignable(&self, id: LocalId, range: TextRange) -> Option<Diagnostic> {
        let local = self.locals.get(id);
        let error = |message| Diagnostic::error(&code::IMMUTABLE, range, message);
        Some(match local.kind {
            LocalKind::Var => return None,
            LocalKind::Receiver => error(say::cannot_be_reassigned("isto")),
            LocalKind::Function => error(say::cannot_be_reassigned(&local.name)),
            LocalKind::Parameter | LocalKind::Pattern => {
                error(say::cannot_be_reassigned(&local.name))
                    .with_related(local.range, say::declared_here())
                    .with_hint(say::copy_to_var(&local.name))
            }
            LocalKind::Let => {
                let syntax = self.names.has_few_errors().then(|| self.names.decl.syntax(self.db));
                let path = syntax.into_iter().flat_map(|it| it.path_covering(local.range));
                let binding = path.filter_map(ast::Let::cast).last();
                let keyword = binding.and_then(|it| it.node().token(Kind::SejaKw));
                let fix = keyword.map(|it| {
                    Fix::suggested(say::replace_with("var"), [Edit::replace(it.range(), "var")])
                });
                error(say::declared_with_let(&local.name))
                    .with_related(local.range, say::declared_here())
                    .with_hint(say::use_var())
                    .with_fix(fix)
            }
        })
    }
}
