//! Closures and `retorne`.

use prova_messages::{Diagnostic, checker as say, codes::checker as code};
use pulso_syntax::ast;
use text_size::TextRange;

use super::locals::{Frame, Returns};
use super::{Because, Checker, Expect};
use crate::Ty;
use crate::body::{Closure, ExprId, ExprKind, LocalKind, PatternId};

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
        let id = self.closure_body(params, closure.body(), expected_result, range);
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
    pub(super) fn closure_body(
        &mut self,
        params: Vec<PatternId>,
        body: Option<ast::Expr<'db>>,
        hint: Option<&Ty<'db>>,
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
        self.leave_closure(params, body, result, range)
    }

    /// The closure of the innermost frame, whose `body` has the type `result`.
    pub(super) fn leave_closure(
        &mut self,
        params: Vec<PatternId>,
        body: ExprId,
        result: Ty<'db>,
        range: TextRange,
    ) -> ExprId {
        let Frame { captures, itself, .. } = self.locals.leave_closure();
        let captures = captures.into();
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
