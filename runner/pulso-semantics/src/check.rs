//! The type checker: from one declaration's syntax to its typed [`Body`], in one pass.
//!
//! Types flow both ways. An [`Expect`] goes down to give closures their parameters and to put an
//! error on the branch that is wrong; a type comes up, and `convert` makes it fit. A body reads only
//! the signatures of other declarations, with one exception: the type of an unannotated global, or
//! of a table's rows, is that of its body. Each goes through a query of its own, which stays equal when
//! only the value changes.

mod arguments;
mod assignment;
mod calls;
mod checkpoint;
mod closures;
mod control;
mod convert;
mod declaration;
mod exhaustiveness;
mod function_values;
mod literals;
mod locals;
mod matching;
mod members;
mod mismatch;
mod nested_functions;
mod operators;
mod optionals;
mod paths;
mod patterns;
mod type_arguments;
mod unify;
mod unknown_names;

use prova_messages::{Code, Diagnostic, Message, checker as say, codes::checker as code};
use pulso_syntax::{AstNode, ast};
use text_size::TextRange;

use self::locals::Locals;
use self::mismatch::Because;
use self::optionals::OptionalChains;
use self::unify::Unifier;
use crate::body::{Body, Expr, ExprId, ExprKind, Pattern};
use crate::cycles::is_circular;
use crate::resolver::{Resolver, without_repeats};
use crate::type_properties::too_large;
use crate::{Db, Decl, Literal, Ty, signature};

pub(crate) use self::declaration::globals_needed_by;

/// The typed body of a declaration that [has one](Decl::has_body).
pub fn body<'db>(db: &'db dyn Db, decl: Decl<'db>) -> &'db Body<'db> {
    infer_body(db, decl)
}

#[salsa::tracked]
fn infer_body<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Body<'db> {
    declaration::check(db, decl)
}

/// The annotation of a global, or else the type of its initialiser.
#[salsa::tracked]
pub fn global_type<'db>(db: &'db dyn Db, global: Decl<'db>) -> Ty<'db> {
    if declaration::is_annotated(db, global) {
        return signature(db, global).result.clone();
    }
    if is_circular(db, global) {
        return Ty::Error;
    }
    body(db, global).result().clone()
}

/// What the place of an expression wants from it.
#[derive(Clone, Copy)]
enum Expect<'a, 'db> {
    Anything,
    /// Its value is dropped, so its branches need not agree.
    Unused,
    /// Likely, but another type may do.
    Hint(&'a Ty<'db>),
    /// Whoever passes this converts the result to it, or reports why it cannot.
    Demand(&'a Ty<'db>, Because<'a>),
}

impl<'a, 'db> Expect<'a, 'db> {
    fn ty(self) -> Option<&'a Ty<'db>> {
        match self {
            Self::Hint(ty) | Self::Demand(ty, _) => Some(ty),
            Self::Anything | Self::Unused => None,
        }
    }

    /// The same kind of expectation, for a part such as the item of a list.
    fn for_part<'b>(self, part: Option<&'b Ty<'db>>) -> Expect<'b, 'db> {
        match (self, part) {
            (Self::Demand(..), Some(part)) => Expect::Demand(part, Because::Context),
            (_, Some(part)) => Expect::Hint(part),
            (_, None) => Expect::Anything,
        }
    }
}

struct Checker<'db> {
    db: &'db dyn Db,
    names: Resolver<'db>,
    types: Unifier<'db>,
    locals: Locals<'db>,
    chains: OptionalChains,
    /// Where the chains of `senao se` that have a last `senao` end.
    complete_chain_ends: rustc_hash::FxHashSet<text_size::TextSize>,
    /// Present in a dry run, which lists the unannotated globals instead of asking their types.
    needed_globals: Option<Vec<Decl<'db>>>,
    /// Some closure is being checked for the second time.
    is_retrying: bool,
    exprs: Vec<Expr<'db>>,
    patterns: Vec<Pattern<'db>>,
    /// What can be checked only once every type is known.
    postponed: Vec<Postponed<'db>>,
}

enum Postponed<'db> {
    Ordered(Ty<'db>, TextRange),
    Summable(Ty<'db>, TextRange),
    Exhaustive(ExprId, ast::MatchExpr<'db>),
}

impl<'db> Checker<'db> {
    fn new(db: &'db dyn Db, decl: Decl<'db>, generics: Box<[smol_str::SmolStr]>) -> Self {
        Self {
            db,
            names: Resolver::new(db, decl, generics),
            types: Unifier::default(),
            locals: Locals::default(),
            chains: OptionalChains::default(),
            complete_chain_ends: Default::default(),
            needed_globals: None,
            is_retrying: false,
            exprs: Vec::with_capacity(32),
            patterns: Vec::new(),
            postponed: Vec::new(),
        }
    }

    fn infer(&mut self, expr: ast::Expr<'db>, expect: Expect<'_, 'db>) -> ExprId {
        let range = expr.range();
        match expr {
            ast::Expr::Literal(literal) => self.literal(literal, false, range, expect),
            ast::Expr::Text(text) => self.text(text),
            ast::Expr::Name(_) | ast::Expr::This(_) => self.link(expr, expect),
            ast::Expr::Call(_)
            | ast::Expr::Index(_)
            | ast::Expr::Field(_)
            | ast::Expr::Unwrap(_) => self.whole_chain(expr, expect),
            ast::Expr::Hole(_) => {
                let error = Diagnostic::error(&code::NOT_A_VALUE, range, say::misplaced_hole());
                self.fail(error.with_hint(say::where_holes_go()))
            }
            ast::Expr::Paren(paren) => self.infer_if_present(paren.inner(), expect),
            ast::Expr::Tuple(tuple) => self.tuple(tuple, expect),
            ast::Expr::List(list) => self.list(list, expect),
            ast::Expr::Map(map) => self.map(map, expect),
            ast::Expr::Unary(unary) => self.unary(unary, expect),
            ast::Expr::Binary(binary) => self.binary(binary),
            ast::Expr::Assign(assignment) => self.assignment(assignment),
            ast::Expr::Closure(closure) => self.closure(closure, expect),
            ast::Expr::Block(block) => self.block(block, expect),
            ast::Expr::If(it) => self.if_else(it, expect),
            ast::Expr::While(it) => self.while_loop(it),
            ast::Expr::For(it) => self.for_loop(it),
            ast::Expr::Match(it) => self.match_arms(it, expect),
            ast::Expr::Try(it) => self.try_catch(it, expect),
            ast::Expr::Return(it) => self.return_value(it),
            ast::Expr::Break(_) => self.jump(ExprKind::Break, range),
            ast::Expr::Continue(_) => self.jump(ExprKind::Continue, range),
            ast::Expr::Error(_) => self.broken(range),
        }
    }

    /// An expression is absent only after a syntax error.
    fn infer_if_present(
        &mut self,
        expr: Option<ast::Expr<'db>>,
        expect: Expect<'_, 'db>,
    ) -> ExprId {
        match expr {
            Some(expr) => self.infer(expr, expect),
            None => self.broken(TextRange::default()),
        }
    }

    /// An expression of exactly the type `ty`.
    fn check(
        &mut self,
        expr: Option<ast::Expr<'db>>,
        ty: &Ty<'db>,
        because: Because<'_>,
    ) -> ExprId {
        let id = self.infer_if_present(expr, Expect::Demand(ty, because));
        self.coerce(id, ty, because)
    }

    fn push(&mut self, kind: ExprKind<'db>, mut ty: Ty<'db>, range: TextRange) -> ExprId {
        if !ty.parts().is_empty() && !self.types.is_within_limits(&ty) {
            self.report_once(too_large(range));
            ty = Ty::Error;
        }
        self.exprs.push(Expr { kind, ty, range });
        ExprId(self.exprs.len() as u32 - 1)
    }

    fn push_unit(&mut self, range: TextRange) -> ExprId {
        self.push(ExprKind::Literal(Literal::Unit), Ty::Unit, range)
    }

    fn expr(&self, id: ExprId) -> &Expr<'db> {
        &self.exprs[id.index()]
    }

    /// The type of `id`, looking through an unknown that has been solved.
    fn ty(&self, id: ExprId) -> Ty<'db> {
        self.types.shallow(&self.expr(id).ty).clone()
    }

    fn range(&self, id: ExprId) -> TextRange {
        self.expr(id).range
    }

    fn show(&self, ty: &Ty<'db>) -> String {
        match self.types.resolve(ty) {
            Ty::Optional(inner) if matches!(*inner, Ty::Unknown(_)) => "nulo".to_owned(),
            ty => ty.display(self.db, &self.names.generics).to_string(),
        }
    }

    /// Stands for an expression whose error has been reported.
    fn broken(&mut self, range: TextRange) -> ExprId {
        self.push(ExprKind::Error, Ty::Error, range)
    }

    fn fail(&mut self, error: Diagnostic) -> ExprId {
        let range = error.range;
        self.names.report(error);
        self.broken(range)
    }

    fn fail_with(&mut self, code: &'static Code, range: TextRange, message: Message) -> ExprId {
        self.fail(Diagnostic::error(code, range, message))
    }

    /// For a limit: the first place that passes it says enough.
    fn report_once(&mut self, error: Diagnostic) {
        if !self.names.diagnostics.iter().rev().any(|earlier| earlier.code == error.code) {
            self.names.report(error);
        }
    }

    /// The type of the expression at `range` is needed now, and nothing has told it yet.
    fn report_unknown_type(&mut self, range: TextRange) {
        // After an error, that error is the likely reason.
        if self.names.diagnostics.is_empty() {
            let error = Diagnostic::error(&code::ANNOTATION_NEEDED, range, say::type_is_unknown());
            self.names.report(error.with_hint(say::annotate_it()));
        }
    }

    fn ask_for_annotation(&mut self, range: TextRange) -> ExprId {
        self.report_unknown_type(range);
        self.broken(range)
    }

    fn finish(mut self, params: Box<[crate::body::PatternId]>, root: ExprId) -> Body<'db> {
        // `[].somar()` is a sum of some number, and nothing says which.
        for postponed in &self.postponed {
            if let Postponed::Summable(ty, _) = postponed {
                self.types.unify(ty, &Ty::Int);
            }
        }
        let mut locals = std::mem::take(&mut self.locals).into_all();
        let in_exprs = self.exprs.iter_mut().flat_map(|expr| {
            let range = expr.range;
            let inner = expr.kind.types_mut().iter_mut();
            inner.chain([&mut expr.ty]).map(move |ty| (ty, range))
        });
        let in_patterns = self.patterns.iter_mut().map(|it| (&mut it.ty, it.range));
        let in_locals = locals.iter_mut().map(|it| (&mut it.ty, it.range));
        let mut oversized = None;
        in_exprs.chain(in_patterns).chain(in_locals).for_each(|(ty, range)| {
            if !self.types.settle(ty) {
                oversized.get_or_insert(range);
            }
        });
        oversized.into_iter().for_each(|range| self.report_once(too_large(range)));
        for postponed in std::mem::take(&mut self.postponed) {
            match postponed {
                Postponed::Ordered(ty, range) => self.require_order(ty, range),
                Postponed::Summable(ty, range) => self.require_summable(ty, range),
                Postponed::Exhaustive(id, syntax) => self.require_exhaustive(id, syntax),
            }
        }
        Body {
            params,
            root,
            exprs: self.exprs.into(),
            patterns: self.patterns.into(),
            locals: locals.into(),
            references: self.names.references.into(),
            diagnostics: without_repeats(self.names.diagnostics),
        }
    }

    /// The syntax of the declaration being checked.
    fn syntax<T: AstNode<'db>>(&self) -> Option<T> {
        T::cast(self.names.decl.syntax(self.db))
    }
}

impl<'db> ExprKind<'db> {
    /// The types that it holds besides its own.
    fn types_mut(&mut self) -> &mut [Ty<'db>] {
        match self {
            Self::Function(instance) => &mut instance.type_args,
            Self::Closure(closure) => std::slice::from_mut(&mut closure.result),
            Self::Call(call) => match &mut call.callee {
                crate::body::Callee::Function(instance) => &mut instance.type_args,
                _ => &mut [],
            },
            _ => &mut [],
        }
    }
}
