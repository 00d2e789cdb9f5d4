//! A `funcao` inside a block: a closure whose parameters have names and defaults.

use std::rc::Rc;

use prova_messages::{Diagnostic, checker as say, codes::checker as code};
use pulso_syntax::ast;
use smol_str::SmolStr;
use text_size::TextRange;

use super::locals::Returns;
use super::{Because, Checker};
use crate::body::{ExprId, ExprKind, LocalId, LocalKind, PatternKind};
use crate::items::name_of;
use crate::{Param, Ty};

/// What a call by the function's own name knows, beyond its type.
pub(super) struct NestedFunction<'db> {
    pub(super) params: Vec<Param<'db>>,
    /// One for each of `params`.
    pub(super) nested: Vec<NestedParam>,
}

pub(super) struct NestedParam {
    /// Absent for `_`.
    pub(super) local: Option<LocalId>,
    /// A closure without parameters that computes the default, unless that is a literal.
    pub(super) default: Option<LocalId>,
}

impl<'db> Checker<'db> {
    /// The statement that binds `function`. Those that bind its defaults go to `earlier`.
    pub(super) fn nested_function(
        &mut self,
        function: ast::Function<'db>,
        earlier: &mut Vec<ExprId>,
    ) -> ExprId {
        let (name, range) = (name_of(function.name()), function.range());
        let name_range = function.name().map_or(range, ast::Name::range);
        // A closure is one value, of one type.
        if let Some(generic) = function.type_params().next() {
            // The name stays in scope, so that its uses are not errors too.
            self.bind_directly(name, &Ty::Error, name_range, LocalKind::Function);
            let error =
                Diagnostic::error(&code::NESTED_FUNCTION, generic.range(), say::nested_generic());
            return self.fail(error.with_hint(say::move_it_to_the_top()));
        }
        let mut declared = self.nested_params(function, earlier);
        let result = self.names.written_result(function.return_type());
        let ty = Ty::function(declared.params.iter().map(|param| param.ty.clone()), result.clone());
        let local = self.new_local(name, ty, name_range, LocalKind::Function);
        self.locals.bring_into_scope(local);

        let scope = self.locals.open_scope();
        let written = function.return_type().map(ast::Type::range).unwrap_or_default();
        self.locals.enter_closure(Returns::Declared(result, written), Some(local));
        let patterns = self.bind_params(function.params(), &declared.params);
        for (nested, pattern) in declared.nested.iter_mut().zip(&patterns) {
            if let PatternKind::Bind(local) = self.patterns[pattern.index()].kind {
                nested.local = Some(local);
            }
        }
        self.locals.nested_functions.insert(local, Rc::new(declared));
        let value = self.closure_body(patterns, function.body().map(ast::Expr::Block), None, range);
        self.locals.close_scope(scope);
        self.bind_closure(local, value, range)
    }

    fn nested_params(
        &mut self,
        function: ast::Function<'db>,
        statements: &mut Vec<ExprId>,
    ) -> NestedFunction<'db> {
        self.names.require_distinct(function.params().filter_map(ast::Param::name));
        let param = |written: ast::Param<'db>| {
            let ty = self.names.written_type(written.ty());
            let mut param = Param::required(name_of(written.name()), ty);
            let default =
                written.default().and_then(|it| self.nested_default(it, &mut param, statements));
            (param, NestedParam { local: None, default })
        };
        let (params, nested) = function.params().map(param).unzip();
        NestedFunction { params, nested }
    }

    /// A literal becomes the constant of `param`. Anything else is evaluated anew at each call, with
    /// the variables of this place, so it becomes a closure.
    fn nested_default(
        &mut self,
        default: ast::Expr<'db>,
        param: &mut Param<'db>,
        statements: &mut Vec<ExprId>,
    ) -> Option<LocalId> {
        self.locals.enter_closure(Returns::Nowhere, None);
        let value = self.check(Some(default), &param.ty, Because::Context);
        if let ExprKind::Literal(constant) = &self.expr(value).kind {
            param.constant = Some(constant.clone());
            self.locals.leave_closure();
            return None;
        }
        let unwritten = TextRange::empty(default.range().start());
        let closure = self.leave_closure(Vec::new(), value, param.ty.clone(), unwritten);
        let local = self.new_local(SmolStr::default(), self.ty(closure), unwritten, LocalKind::Let);
        statements.push(self.bind_closure(local, closure, unwritten));
        Some(local)
    }

    fn bind_closure(&mut self, local: LocalId, value: ExprId, range: TextRange) -> ExprId {
        let bound = self.locals.get(local);
        let pattern = self.push_pattern(PatternKind::Bind(local), bound.ty.clone(), bound.range);
        self.push(ExprKind::Let { pattern, value }, Ty::Unit, range)
    }
}
