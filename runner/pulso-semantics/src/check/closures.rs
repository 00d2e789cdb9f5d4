//! Closures, nested functions, and `retorne`.

use prova_messages::{Diagnostic, checker as say, codes::checker as code};
use pulso_syntax::ast;
use text_size::TextRange;

use super::locals::Returns;
use super::{Because, Checker, Expect};
use crate::body::{Closure, ExprId, ExprKind, LocalId, LocalKind, PatternId, PatternKind};
use crate::items::name_of;
use crate::{Param, Ty};

impl<'db> Checker<'db> {
    pub(super) fn closure(
        &mut self,
        closure: ast::ClosureExpr<'db>,
        expect: Expect<'_, 'db>,
    ) -> ExprId {
        let (range, count) = (closure.range(), closure.params().count());
        let mut expected = self.expected(expect);
        if let Some((params, _)) = expected.as_ref().and_then(Ty::as_function)
            && params.len() != count
        {
            self.report_parameter_count(closure, params);
            expected = Some(Ty::Error);
        }
        let is_broken = expected == Some(Ty::Error);
        let (expected_params, expected_result) =
            expected.as_ref().and_then(Ty::as_function).unzip();
        let mut types = Vec::with_capacity(count);
        for (index, param) in closure.params().enumerate() {
            let given = expected_params.map(|all| &all[index]).or(is_broken.then_some(&Ty::Error));
            types.push(match (param.ty(), given) {
                (Some(written), _) => self.names.written_type(Some(written)),
                (None, Some(given)) => given.clone(),
                (None, None) => self.types.fresh(),
            });
        }
        let returns =
            match (closure.return_type(), expected_result.map(|ty| self.types.shallow(ty).clone()))
            {
                (Some(written), _) => {
                    Returns::Declared(self.names.written_type(Some(written)), written.range())
                }
                (None, Some(Ty::Unit)) => Returns::Discarded,
                (None, Some(ty)) if !self.types.has_unknown(&ty) => {
                    Returns::Declared(ty, TextRange::default())
                }
                (None, _) => Returns::Inferred(Vec::new()),
            };
        let scope = self.locals.open_scope();
        self.locals.enter_closure(returns, None);
        let patterns = closure.params().map(ast::ClosureParam::pattern).zip(types.iter().cloned());
        let params = self.bind_together(patterns, LocalKind::Parameter);
        let id = self.closure_body(params, closure.body(), expected_result, None, range);
        self.locals.close_scope(scope);
        if is_broken {
            self.exprs[id.index()].ty = Ty::Error;
        }
        id
    }

    fn report_parameter_count(&mut self, closure: ast::ClosureExpr<'db>, expected: &[Ty<'db>]) {
        let count = closure.params().count();
        let message = say::closure_parameter_count(expected.len(), count);
        let hint = match expected {
            [only] if matches!(self.types.shallow(only), Ty::Tuple(all) if all.len() == count) => {
                let names: Vec<_> =
                    closure.params().filter_map(|it| Some(it.pattern()?.node().text())).collect();
                format!("|({})| …", names.join(", "))
            }
            _ => format!("|{}| …", vec!["_"; expected.len()].join(", ")),
        };
        let error = Diagnostic::error(&code::TYPE_MISMATCH, closure.range(), message);
        self.names.report(error.with_hint(say::write_it_like(hint)));
    }

    /// Checks the body in the frame that the caller entered, and leaves that frame.
    fn closure_body(
        &mut self,
        params: Vec<PatternId>,
        body: Option<ast::Expr<'db>>,
        hint: Option<&Ty<'db>>,
        itself: Option<LocalId>,
        range: TextRange,
    ) -> ExprId {
        let (body, result) = match self.locals.frame().returns.clone() {
            Returns::Declared(result, written) => {
                (self.declared_body(body, &result, written), result)
            }
            Returns::Discarded | Returns::Nowhere => {
                (self.declared_body(body, &Ty::Unit, TextRange::default()), Ty::Unit)
            }
            Returns::Inferred(_) => self.inferred_body(body, hint),
        };
        let captures = self.locals.leave_closure().captures.into();
        let ty = Ty::function(
            params.iter().map(|it| self.patterns[it.index()].ty.clone()),
            result.clone(),
        );
        let closure = Closure { params: params.into(), body, result, captures, itself };
        self.push(ExprKind::Closure(Box::new(closure)), ty, range)
    }

    fn inferred_body(
        &mut self,
        body: Option<ast::Expr<'db>>,
        hint: Option<&Ty<'db>>,
    ) -> (ExprId, Ty<'db>) {
        let body = self.infer_if_present(body, hint.map_or(Expect::Anything, Expect::Hint));
        let Returns::Inferred(returns) = std::mem::take(&mut self.locals.frame().returns) else {
            return (body, self.ty(body));
        };
        let carried = returns.iter().filter_map(|&id| match self.expr(id).kind {
            ExprKind::Return(value) => Some(value),
            _ => None,
        });
        let mut values: Vec<_> = carried.chain([body]).collect();
        let mut result = self.merge(&mut values, Expect::Anything, Because::FirstBranch);
        // The hint may ask for a conversion, as `funcao() -> T?` does of `|| 1`.
        let wanted = hint.cloned().unwrap_or_else(|| self.types.fresh());
        let snapshot = self.types.snapshot();
        let fits = values.iter().all(|&value| self.fits(value, &wanted));
        self.types.roll_back(snapshot);
        if fits {
            values
                .iter_mut()
                .for_each(|value| *value = self.coerce(*value, &wanted, Because::Context));
            result = wanted;
        }
        for (&id, &value) in returns.iter().zip(&values) {
            self.exprs[id.index()].kind = ExprKind::Return(value);
        }
        (values[returns.len()], result)
    }

    pub(super) fn nested_function(&mut self, function: ast::Function<'db>) -> ExprId {
        let range = function.range();
        let Some(params) = self.nested_params(function) else {
            return self.rejected_function(function);
        };
        let result = self.names.written_result(function.return_type());
        let ty = Ty::function(params.iter().map(|param| param.ty.clone()), result.clone());
        let name_range = function.name().map_or(range, ast::Name::range);
        let local =
            self.new_local(name_of(function.name()), ty.clone(), name_range, LocalKind::Function);
        self.locals.bring_into_scope(local);
        self.locals.nested_params.insert(local, params.clone());

        let scope = self.locals.open_scope();
        let written = function.return_type().map(ast::Type::range).unwrap_or_default();
        self.locals.enter_closure(Returns::Declared(result, written), Some(local));
        let patterns = function.params().zip(params).map(|(written, param)| {
            let range = written.name().map_or(written.range(), ast::Name::range);
            self.bind_directly(param.name, &param.ty, range, LocalKind::Parameter)
        });
        let patterns = patterns.collect();
        let value = self.closure_body(
            patterns,
            function.body().map(ast::Expr::Block),
            None,
            Some(local),
            range,
        );
        self.locals.close_scope(scope);

        let pattern = self.push_pattern(PatternKind::Bind(local), ty, name_range);
        self.push(ExprKind::Let { pattern, value }, Ty::Unit, range)
    }

    /// A closure is one value of one type, so it cannot be generic, and its defaults must be
    /// literals that each call can hold.
    fn nested_params(&mut self, function: ast::Function<'db>) -> Option<Box<[Param<'db>]>> {
        let unsupported = |range, message| {
            Diagnostic::error(&code::NESTED_FUNCTION, range, message)
                .with_hint(say::move_it_to_the_top())
        };
        if let Some(generic) = function.type_params().next() {
            self.names.report(unsupported(generic.range(), say::nested_generic()));
            return None;
        }
        if let Some(attribute) = function.attributes().next() {
            self.names.error(
                &code::INVALID_ATTRIBUTE,
                attribute.range(),
                say::misplaced_attribute(),
            );
        }
        self.names.require_distinct(function.params().filter_map(ast::Param::name));
        let param = |written: ast::Param<'db>| {
            let mut param =
                Param::required(name_of(written.name()), self.names.written_type(written.ty()));
            let Some(default) = written.default() else { return Some(param) };
            let value = self.check(Some(default), &param.ty, Because::Context);
            let ExprKind::Literal(constant) = &self.expr(value).kind else {
                self.names.report(unsupported(default.range(), say::nested_default()));
                return None;
            };
            param.constant = Some(constant.clone());
            Some(param)
        };
        function.params().map(param).collect()
    }

    /// Keeps the name in scope, so that its uses are not errors too.
    fn rejected_function(&mut self, function: ast::Function<'db>) -> ExprId {
        let range = function.name().map_or(function.range(), ast::Name::range);
        self.bind_directly(name_of(function.name()), &Ty::Error, range, LocalKind::Function);
        self.broken(function.range())
    }

    pub(super) fn return_value(&mut self, syntax: ast::ReturnExpr<'db>) -> ExprId {
        let (range, written) = (syntax.range(), syntax.value());
        let returns = match &self.locals.frame().returns {
            Returns::Inferred(_) => Returns::Inferred(Vec::new()),
            other => other.clone(),
        };
        let value = match (returns, written) {
            (Returns::Nowhere, _) => {
                return self.fail_with(
                    &code::MISPLACED_KEYWORD,
                    range,
                    say::return_outside_function(),
                );
            }
            (Returns::Declared(result, _), None) if !self.types.unify(&result, &Ty::Unit) => {
                let error = Diagnostic::error(
                    &code::MISSING_VALUE,
                    range,
                    say::missing_value(self.show(&result)),
                );
                self.fail(error.with_hint(say::return_a_value()))
            }
            (_, None) => self.push_unit(range),
            (Returns::Declared(Ty::Unit, declared), Some(value)) if declared.is_empty() => {
                self.unwanted_result(value)
            }
            (Returns::Declared(result, declared), _) => {
                self.check(written, &result, Because::Result(declared))
            }
            (Returns::Discarded, _) => self.declared_body(written, &Ty::Unit, TextRange::default()),
            (Returns::Inferred(_), Some(value)) => self.infer(value, Expect::Anything),
        };
        let id = self.push(ExprKind::Return(value), Ty::Never, range);
        if let Returns::Inferred(returns) = &mut self.locals.frame().returns {
            returns.push(id);
        }
        id
    }

    /// `retorne x` in a function without `->`.
    fn unwanted_result(&mut self, value: ast::Expr<'db>) -> ExprId {
        let id = self.infer(value, Expect::Anything);
        self.try_coerce(id, &Ty::Unit).unwrap_or_else(|| {
            let ty = self.show(&self.ty(id));
            let error = Diagnostic::error(
                &code::TYPE_MISMATCH,
                value.range(),
                say::function_has_no_result(&ty),
            );
            self.report_once(error.with_hint(say::declare_the_result(ty)));
            id
        })
    }
}
