//! Where checking starts: the parameters and the result of each kind of declaration.

use prova_messages::{Diagnostic, checker as say, codes::checker as code};
use pulso_syntax::{AstNode, Kind, ast};
use text_size::TextRange;

use super::locals::Returns;
use super::{Because, Checker, Expect};
use crate::body::{Argument, Body, Call, Callee, ExprId, ExprKind, LocalKind, PatternId};
use crate::cycles::is_circular;
use crate::table::table_parts;
use crate::{Db, Decl, DeclKind, Instance, Signature, Ty, body, find_within, methods, signature};

pub(super) fn check<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Body<'db> {
    let generics = match decl.kind(db) {
        DeclKind::Function | DeclKind::Default => signature(db, decl).generics.clone(),
        _ => Box::default(),
    };
    let mut checker = Checker::new(db, decl, generics);
    let mut params = Vec::new();
    let root = match decl.kind(db) {
        DeclKind::Function => checker.function(&mut params),
        DeclKind::Global { .. } => {
            checker.require_no_cycle();
            checker.global()
        }
        DeclKind::Before | DeclKind::After => {
            Some(checker.function_body(checker.syntax().and_then(ast::Hook::body), &Ty::Unit, None))
        }
        DeclKind::Test | DeclKind::Property | DeclKind::Benchmark => checker.test(&mut params),
        DeclKind::Default => {
            Some(checker.check(checker.syntax(), &signature(db, decl).result, Because::Context))
        }
        DeclKind::Rows => checker.rows(),
        DeclKind::RowName => checker.row_name(&mut params),
        DeclKind::Snippet => Some(checker.snippet(signature(db, decl), &mut params)),
        _ => None,
    };
    let root = root.unwrap_or_else(|| checker.broken(TextRange::default()));
    checker.finish(params.into(), root)
}

/// The unannotated globals whose types `global` needs for its own.
pub(crate) fn globals_needed_by<'db>(db: &'db dyn Db, global: Decl<'db>) -> Vec<Decl<'db>> {
    let is_name = |kind| matches!(kind, Kind::NameExpr | Kind::TuplePattern);
    if is_annotated(db, global) || !global.syntax(db).descendants().any(|it| is_name(it.kind())) {
        return Vec::new();
    }
    let mut checker = Checker::new(db, global, Box::default());
    checker.needed_globals = Some(Vec::new());
    checker.global();
    checker.needed_globals.unwrap_or_default()
}

pub(super) fn is_annotated<'db>(db: &'db dyn Db, global: Decl<'db>) -> bool {
    ast::Let::cast(global.syntax(db))
        .is_some_and(|it| it.ty().is_some() && !is_part(it, global.name(db)))
}

/// Whether `name` is one of several that `global` binds.
fn is_part(global: ast::Let<'_>, name: &str) -> bool {
    global
        .pattern()
        .is_some_and(|it| !matches!(it, ast::Pattern::Name(_)) && it.node().text() != name)
}

/// The type of one row of a `para` clause. It stays equal while the rows are edited.
#[salsa::tracked]
fn row_type<'db>(db: &'db dyn Db, rows: Decl<'db>) -> Ty<'db> {
    body(db, rows).result().parts().first().cloned().unwrap_or(Ty::Error)
}

impl<'db> Checker<'db> {
    fn function(&mut self, params: &mut Vec<PatternId>) -> Option<ExprId> {
        let function: ast::Function<'db> = self.syntax()?;
        let signature = signature(self.db, self.names.decl);
        if let Some(receiver) = &signature.receiver {
            let range = TextRange::empty(function.keyword()?.range().start());
            params.push(self.bind_directly("isto".into(), receiver, range, LocalKind::Receiver));
        }
        params.extend(self.bind_params(function.params(), &signature.params));
        if signature.is_native {
            return Some(self.push(ExprKind::Error, signature.result.clone(), function.range()));
        }
        self.require_plain_entry_point(function, signature);
        Some(self.function_body(function.body(), &signature.result, function.return_type()))
    }

    fn require_plain_entry_point(
        &mut self,
        function: ast::Function<'db>,
        signature: &Signature<'db>,
    ) {
        let is_entry_point =
            signature.receiver.is_none() && self.names.decl.name(self.db) == "principal";
        let is_plain = signature.generics.is_empty() && signature.params.is_empty();
        if let Some(name) = function.name().filter(|_| is_entry_point && !is_plain) {
            let error = Diagnostic::error(
                &code::INVALID_PRINCIPAL,
                name.range(),
                say::principal_has_params(),
            );
            self.names.report(error.with_hint(say::read_the_arguments()));
        }
    }

    fn function_body(
        &mut self,
        block: Option<ast::Block<'db>>,
        result: &Ty<'db>,
        written: Option<ast::Type<'db>>,
    ) -> ExprId {
        let range = written.map(ast::Type::range).unwrap_or_default();
        self.locals.frame().returns = Returns::Declared(result.clone(), range);
        self.declared_body(block.map(ast::Expr::Block), result, range)
    }

    /// The body of a function or a closure whose result is known.
    pub(super) fn declared_body(
        &mut self,
        body: Option<ast::Expr<'db>>,
        result: &Ty<'db>,
        written: TextRange,
    ) -> ExprId {
        if *self.types.shallow(result) != Ty::Unit {
            return self.check(body, result, Because::Result(written));
        }
        let body = self.infer_if_present(body, Expect::Unused);
        let body = self.discard(body);
        self.coerce(body, &Ty::Unit, Because::Context)
    }

    fn test(&mut self, params: &mut Vec<PatternId>) -> Option<ExprId> {
        let (db, decl) = (self.db, self.names.decl);
        let test: ast::Test<'db> = self.syntax()?;
        if decl.kind(db) == DeclKind::Property {
            let (written, signature) = (test.header()?.params(), signature(db, decl));
            params.extend(self.bind_params(written.clone(), &signature.params));
            for (written, param) in written.zip(&signature.params) {
                self.require_data(&param.ty, written.range(), say::cannot_generate);
                if !crate::finite::has_finite_value(db, &param.ty) {
                    let message = prova_messages::property::no_finite_value(self.show(&param.ty));
                    self.names.error(&code::INVALID_TEST_DATA, written.range(), message);
                }
            }
        } else if let Some(header) = test.header().filter(|it| it.clauses().next().is_some()) {
            self.row_params(header, decl, params);
        }
        Some(self.function_body(test.body(), &Ty::Unit, None))
    }

    fn row_name(&mut self, params: &mut Vec<PatternId>) -> Option<ExprId> {
        let header: ast::TestHeader<'db> = self.syntax()?;
        self.row_params(header, self.names.decl.parent(self.db)?, params);
        Some(self.text(header.name()?))
    }

    fn row_params(
        &mut self,
        header: ast::TestHeader<'db>,
        test: Decl<'db>,
        params: &mut Vec<PatternId>,
    ) {
        let db = self.db;
        let rows = header.clauses().zip(&table_parts(db, test).clauses);
        let rows = rows.map(|(clause, &rows)| (clause.pattern(), row_type(db, rows).clone()));
        params.extend(self.bind_together(rows, LocalKind::Parameter));
    }

    fn rows(&mut self) -> Option<ExprId> {
        let rows = self.syntax::<ast::ForClause<'db>>()?.rows()?;
        let id = self.infer(rows, Expect::Anything);
        match self.ty(id) {
            Ty::Range => self.range_to_list(id),
            Ty::List(row) => {
                self.require_data(&self.types.resolve(&row), rows.range(), say::rows_hold);
                Some(id)
            }
            Ty::Error => Some(id),
            other => {
                let message = say::rows_must_be_a_list(self.show(&other));
                Some(self.fail_with(&code::INVALID_TEST_DATA, rows.range(), message))
            }
        }
    }

    fn range_to_list(&mut self, value: ExprId) -> Option<ExprId> {
        let decl = methods(self.db, &Ty::Range)?.get("lista")?;
        let call = Call {
            callee: Callee::Function(Instance { decl, type_args: Box::default() }),
            args: [Argument { position: 0, value, is_default: false }].into(),
        };
        Some(self.push(ExprKind::Call(Box::new(call)), Ty::list(Ty::Int), self.range(value)))
    }

    /// Rows and generated inputs are copied between VMs, which a function cannot be.
    fn require_data(
        &mut self,
        ty: &Ty<'db>,
        range: TextRange,
        message: fn(String) -> prova_messages::Message,
    ) {
        if let Some(found) =
            find_within(self.db, ty, |ty| matches!(ty, Ty::Function(_) | Ty::Never))
        {
            self.names.error(&code::INVALID_TEST_DATA, range, message(self.show(&found)));
        }
    }

    fn require_no_cycle(&mut self) {
        let (db, global) = (self.db, self.names.decl);
        if let Some(range) = global.name_range(db).filter(|_| is_circular(db, global)) {
            let message = say::circular_global(global.name(db));
            let error = Diagnostic::error(&code::CIRCULAR_DEFINITION, range, message);
            self.names.report(error.with_hint(say::break_the_cycle()));
        }
    }

    fn global(&mut self) -> Option<ExprId> {
        let (db, decl) = (self.db, self.names.decl);
        let global: ast::Let<'db> = self.syntax()?;
        if is_part(global, decl.name(db)) {
            return self.part_of_global(global.pattern()?);
        }
        let value = match global.ty() {
            Some(written) => self.check(
                global.value(),
                &signature(db, decl).result,
                Because::Annotation(written.range()),
            ),
            None => self.initializer(global.value()),
        };
        let ty = self.ty(value);
        if self.types.has_unknown(&ty) && self.names.diagnostics.is_empty() {
            let message = say::global_type_is_unknown(decl.name(db));
            let error = Diagnostic::error(&code::ANNOTATION_NEEDED, self.range(value), message);
            self.names.report(error.with_hint(say::annotate_it()));
        }
        self.types.unify(&ty, &Ty::Error);
        if let Some(pattern @ ast::Pattern::Tuple(_)) = global.pattern() {
            self.require_tuple_shape(pattern, ty);
        }
        Some(value)
    }

    /// The `b` of `seja (a, b) = …`, as a field of the global that holds the tuple.
    fn part_of_global(&mut self, pattern: ast::Pattern<'db>) -> Option<ExprId> {
        let (db, text) = (self.db, pattern.node().text());
        let in_group = self.names.group_bindings.named(&text).next();
        let whole = in_group.or_else(|| self.names.file_scope.get(&text))?;
        let name = self.names.decl.name_range(db)?;
        let mut value = self.use_global(whole, TextRange::empty(name.start()));
        let path =
            pattern.node().path_covering(name).filter(|node| node.kind() == Kind::TuplePattern);
        for tuple in path.filter_map(ast::TuplePattern::cast) {
            let index = tuple.items().position(|item| item.range().contains_range(name))?;
            let Ty::Tuple(items) = self.ty(value) else { return None };
            let field = ExprKind::Field { base: value, index: index as u32 };
            value = self.push(field, items.get(index)?.clone(), name);
        }
        Some(value)
    }

    fn snippet(&mut self, signature: &Signature<'db>, params: &mut Vec<PatternId>) -> ExprId {
        for param in &signature.params {
            let kind =
                if param.name == "isto" { LocalKind::Receiver } else { LocalKind::Parameter };
            params.push(self.bind_directly(
                param.name.clone(),
                &param.ty,
                TextRange::default(),
                kind,
            ));
        }
        let expr = self.names.decl.syntax(self.db).children().find_map(ast::Expr::cast);
        match &signature.result {
            Ty::Error => self.infer_if_present(expr, Expect::Anything),
            expected => self.check(expr, expected, Because::Context),
        }
    }
}
