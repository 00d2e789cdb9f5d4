//! Blocks, `seja`, `se`, loops and `tente`.

use prova_messages::{Diagnostic, checker as say, codes::checker as code};
use pulso_syntax::ast;
use text_size::TextRange;

use super::{Because, Checker, Expect};
use crate::body::{ExprId, ExprKind, LocalKind};
use crate::items::name_of;
use crate::type_names::declared_type;
use crate::{Literal, Ty, prelude};

impl<'db> Checker<'db> {
    pub(super) fn block(&mut self, block: ast::Block<'db>, expect: Expect<'_, 'db>) -> ExprId {
        let scope = self.locals.open_scope();
        let (mut statements, mut tail, mut diverges) = (Vec::new(), None, false);
        let mut remaining = block.statements().peekable();
        while let Some(statement) = remaining.next() {
            let gives_value =
                remaining.peek().is_none() && !diverges && !matches!(expect, Expect::Unused);
            let id = match statement {
                ast::Stmt::Expr(expr) if gives_value => {
                    tail = Some(self.infer(expr, expect));
                    break;
                }
                ast::Stmt::Expr(expr) => self.infer(expr, Expect::Unused),
                ast::Stmt::Let(binding) => self.let_statement(binding),
                ast::Stmt::Function(function) => self.nested_function(function, &mut statements),
            };
            diverges |= self.ty(id) == Ty::Never;
            statements.push(id);
        }
        self.locals.close_scope(scope);
        if let Expect::Demand(ty, because) = self.for_each_branch(expect) {
            tail = tail.map(|tail| {
                if self.ty(tail) == Ty::Never { tail } else { self.coerce(tail, ty, because) }
            });
        }
        let ty = tail.map_or(if diverges { Ty::Never } else { Ty::Unit }, |tail| self.ty(tail));
        self.push(ExprKind::Block { statements: statements.into(), tail }, ty, block.range())
    }

    fn block_if_present(
        &mut self,
        block: Option<ast::Block<'db>>,
        expect: Expect<'_, 'db>,
    ) -> ExprId {
        self.infer_if_present(block.map(ast::Expr::Block), expect)
    }

    /// A block of type `Vazio`.
    fn block_as_statement(&mut self, block: Option<ast::Block<'db>>) -> ExprId {
        let id = self.block_if_present(block, Expect::Unused);
        self.coerce(id, &Ty::Unit, Because::Context)
    }

    fn let_statement(&mut self, binding: ast::Let<'db>) -> ExprId {
        let (value, ty) = match binding.ty() {
            Some(written) => {
                let ty = self.names.written_type(Some(written));
                (self.check(binding.value(), &ty, Because::Annotation(written.range())), ty)
            }
            None => {
                let value = self.initializer(binding.value());
                (value, self.ty(value))
            }
        };
        let kind = if binding.is_mutable() { LocalKind::Var } else { LocalKind::Let };
        let pattern = self.bind_together([(binding.pattern(), ty)], kind)[0];
        let diverges = matches!(self.expr(value).kind, ExprKind::NeverToAny(_));
        self.push(
            ExprKind::Let { pattern, value },
            if diverges { Ty::Never } else { Ty::Unit },
            binding.range(),
        )
    }

    /// The value of a `seja` without an annotation.
    pub(super) fn initializer(&mut self, value: Option<ast::Expr<'db>>) -> ExprId {
        let id = self.infer_if_present(value, Expect::Anything);
        if self.lacks_else(id) {
            let keyword = TextRange::at(self.range(id).start(), 2.into());
            let error = Diagnostic::error(&code::MISSING_VALUE, keyword, say::if_without_else());
            return self.fail(error.with_hint(say::add_else()));
        }
        self.with_some_type(id)
    }

    pub(super) fn if_else(&mut self, syntax: ast::IfExpr<'db>, expect: Expect<'_, 'db>) -> ExprId {
        let range = syntax.range();
        // Where the chain ends without `senao`, it has no value, and its branches need not agree.
        let has_value = matches!(expect, Expect::Unused) || self.ends_with_else(syntax);
        let expect = if has_value { self.for_each_branch(expect) } else { Expect::Unused };
        let scope = self.locals.open_scope();
        let condition = self.condition(syntax.condition());
        let then =
            self.under_condition(condition, |it| it.block_if_present(syntax.then_block(), expect));
        self.locals.close_scope(scope);
        let Some(otherwise) = syntax.else_branch() else {
            let then = self.coerce(then, &Ty::Unit, Because::Context);
            return self.push(ExprKind::If { condition, then, otherwise: None }, Ty::Unit, range);
        };
        let mut branches = [then, self.infer_after(Some(&then), otherwise, expect)];
        let ty = self.merge(&mut branches, expect, Because::FirstBranch);
        self.push(
            ExprKind::If { condition, then: branches[0], otherwise: Some(branches[1]) },
            ty,
            range,
        )
    }

    fn ends_with_else(&mut self, syntax: ast::IfExpr<'db>) -> bool {
        let end = syntax.range().end();
        // Every link of a chain ends where the chain does, so only the first needs to look.
        if self.complete_chain_ends.contains(&end) {
            return true;
        }
        let links = std::iter::successors(syntax.else_branch(), |branch| match branch {
            ast::Expr::If(next) => next.else_branch(),
            _ => None,
        });
        let is_complete = links.last().is_some_and(|last| !matches!(last, ast::Expr::If(_)));
        if is_complete {
            self.complete_chain_ends.insert(end);
        }
        is_complete
    }

    /// What it binds stays in scope until the caller closes that.
    fn condition(&mut self, condition: Option<ast::Condition<'db>>) -> ExprId {
        match condition {
            Some(ast::Condition::Let(binding)) => self.let_condition(binding),
            Some(ast::Condition::Expr(expr)) => {
                self.check(Some(expr), &Ty::Bool, Because::Condition)
            }
            None => self.broken(TextRange::default()),
        }
    }

    pub(super) fn while_loop(&mut self, syntax: ast::WhileExpr<'db>) -> ExprId {
        let scope = self.locals.open_scope();
        // A `pare` in the condition could mean this loop or the one around it.
        let outer_loops = std::mem::take(&mut self.locals.frame().loops);
        let condition = self.condition(syntax.condition());
        self.locals.frame().loops = outer_loops;
        let (body, is_left) = self.under_condition(condition, |it| it.loop_body(syntax.body()));
        self.locals.close_scope(scope);
        let is_endless =
            !is_left && self.expr(condition).kind == ExprKind::Literal(Literal::Bool(true));
        self.push(
            ExprKind::While { condition, body },
            if is_endless { Ty::Never } else { Ty::Unit },
            syntax.range(),
        )
    }

    pub(super) fn for_loop(&mut self, syntax: ast::ForExpr<'db>) -> ExprId {
        let iterable = self.infer_if_present(syntax.iterable(), Expect::Anything);
        let item = match self.ty(iterable) {
            Ty::Range => Ty::Int,
            Ty::Text => Ty::Text,
            Ty::List(item) | Ty::Set(item) => Ty::clone(&item),
            Ty::Map(parts) => Ty::Tuple(parts),
            other => {
                self.report_not_iterable(iterable, &other);
                Ty::Error
            }
        };
        let scope = self.locals.open_scope();
        let pattern = self.bind_together([(syntax.pattern(), item)], LocalKind::Pattern)[0];
        let (body, _) = self.loop_body(syntax.body());
        self.locals.close_scope(scope);
        self.push(ExprKind::For { pattern, iterable, body }, Ty::Unit, syntax.range())
    }

    fn report_not_iterable(&mut self, iterable: ExprId, ty: &Ty<'db>) {
        let error = Diagnostic::error(
            &code::NOT_ITERABLE,
            self.range(iterable),
            say::not_iterable(self.show(ty)),
        );
        let error = match ty {
            Ty::Error => return,
            Ty::Unknown(_) => return self.report_unknown_type(error.range),
            Ty::Optional(_) => self.as_unchecked_optional(error, iterable),
            Ty::Int => error.with_hint(say::count_with_a_range()),
            _ => error.with_hint(say::what_is_iterable()),
        };
        self.names.report(error);
    }

    /// Also says whether a `pare` leaves the loop.
    fn loop_body(&mut self, body: Option<ast::Block<'db>>) -> (ExprId, bool) {
        self.locals.frame().loops.push(false);
        let body = self.block_as_statement(body);
        (body, self.locals.frame().loops.pop() == Some(true))
    }

    pub(super) fn jump(&mut self, kind: ExprKind<'db>, range: TextRange) -> ExprId {
        let is_break = kind == ExprKind::Break;
        let Some(is_left) = self.locals.frame().loops.last_mut() else {
            let message = say::jump_outside_loop(if is_break { "pare" } else { "continue" });
            let error = Diagnostic::error(&code::MISPLACED_KEYWORD, range, message);
            return self.fail(error.with_hint(say::leave_with_return()));
        };
        *is_left |= is_break;
        self.push(kind, Ty::Never, range)
    }

    pub(super) fn try_catch(
        &mut self,
        syntax: ast::TryExpr<'db>,
        expect: Expect<'_, 'db>,
    ) -> ExprId {
        let (db, expect) = (self.db, self.for_each_branch(expect));
        let body = self.block_if_present(syntax.body(), expect);
        let scope = self.locals.open_scope();
        let ty = prelude(db).get("Erro").map_or(Ty::Error, |decl| declared_type(db, decl));
        let range =
            syntax.error_name().map_or(TextRange::empty(syntax.range().start()), ast::Name::range);
        let error =
            self.bind_directly(name_of(syntax.error_name()), &ty, range, LocalKind::Pattern);
        let mut branches = [body, self.block_if_present(syntax.handler(), expect)];
        self.locals.close_scope(scope);
        let ty = self.merge(&mut branches, expect, Because::FirstBranch);
        self.push(
            ExprKind::Try { body: branches[0], error, handler: branches[1] },
            ty,
            syntax.range(),
        )
    }
}
