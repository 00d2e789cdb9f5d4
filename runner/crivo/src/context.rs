//! What a rule is given: one declaration with its typed body, or a file with its summaries.

use std::cell::{OnceCell, RefCell};

use prova_messages::Diagnostic;
use pulso_semantics::body::{Call, Callee, Expr, ExprId, ExprKind, Local, LocalId, Pattern};
use pulso_semantics::{Db, Decl, DeclKind, File, Reference, all_declarations, body, parse};
use pulso_syntax::{AstNode, Kind, Node, TextRange, ast};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::summary::{Summary, summary};

/// Ranges count from the start of the declaration. One without a body has no expressions.
pub(crate) struct DeclContext<'db> {
    pub db: &'db dyn Db,
    pub decl: Decl<'db>,
    pub kind: DeclKind,
    pub references: &'db [Reference<'db>],
    pub exprs: &'db [Expr<'db>],
    pub patterns: &'db [Pattern<'db>],
    pub locals: &'db [Local<'db>],
    pub root: Option<ExprId>,
    /// The calls of the library's functions, without its methods.
    pub library_calls: Vec<LibraryCall<'db>>,
    pub findings: RefCell<Vec<Diagnostic>>,
    text: OnceCell<String>,
    calls: OnceCell<FxHashMap<TextRange, ast::CallExpr<'db>>>,
    reads: OnceCell<Vec<bool>>,
}

#[derive(Clone, Copy)]
pub(crate) struct LibraryCall<'db> {
    pub name: &'db str,
    pub call: &'db Call<'db>,
    pub expr: &'db Expr<'db>,
}

impl<'db> DeclContext<'db> {
    pub fn new(db: &'db dyn Db, decl: Decl<'db>) -> Self {
        let body = decl.has_body(db).then(|| body(db, decl));
        let exprs = body.map_or(&[][..], |body| &body.exprs);
        Self {
            db,
            decl,
            kind: decl.kind(db),
            references: body.map_or(&[], |body| &body.references),
            exprs,
            patterns: body.map_or(&[], |body| &body.patterns),
            locals: body.map_or(&[], |body| &body.locals),
            root: body.map(|body| body.root),
            library_calls: exprs.iter().filter_map(|expr| library_call(db, expr)).collect(),
            findings: RefCell::default(),
            text: OnceCell::new(),
            calls: OnceCell::new(),
            reads: OnceCell::new(),
        }
    }

    pub fn report(&self, finding: Diagnostic) {
        self.findings.borrow_mut().push(finding);
    }

    /// The expression as it was written, without the conversions around it.
    pub fn expr(&self, mut id: ExprId) -> &'db Expr<'db> {
        while let ExprKind::Wrap(inner) | ExprKind::NeverToAny(inner) = self.exprs[id.index()].kind
        {
            id = inner;
        }
        &self.exprs[id.index()]
    }

    pub fn local(&self, id: LocalId) -> &'db Local<'db> {
        &self.locals[id.index()]
    }

    /// The calls of any of the library's functions `names`.
    pub fn calls_of(&self, names: &[&str]) -> impl Iterator<Item = LibraryCall<'db>> {
        self.library_calls.iter().copied().filter(|call| names.contains(&call.name))
    }

    pub fn text(&self) -> &str {
        self.text.get_or_init(|| self.decl.syntax(self.db).text())
    }

    /// How a call was written, which a fix must know.
    pub fn call_syntax(&self, call: &Expr<'db>) -> Option<ast::CallExpr<'db>> {
        let index = || {
            let calls = self.decl.syntax(self.db).descendants().filter_map(ast::CallExpr::cast);
            calls.map(|call| (call.range(), call)).collect()
        };
        self.calls.get_or_init(index).get(&call.range).copied()
    }

    /// What stands on the left of each assignment, with tuples taken apart.
    pub fn assignment_targets(&self) -> Vec<ExprId> {
        let target = |expr: &Expr<'_>| match expr.kind {
            ExprKind::Assign { target, .. } => Some(target),
            _ => None,
        };
        let mut waiting: Vec<ExprId> = self.exprs.iter().filter_map(target).collect();
        let mut targets = Vec::new();
        while let Some(id) = waiting.pop() {
            match &self.exprs[id.index()].kind {
                ExprKind::Tuple(items) => waiting.extend(items),
                _ => targets.push(id),
            }
        }
        targets
    }

    /// Whether the local's value is used, other than to assign to it.
    pub fn is_read(&self, id: LocalId) -> bool {
        let find_reads = || {
            let targets: FxHashSet<_> = self.assignment_targets().into_iter().collect();
            let mut reads = vec![false; self.locals.len()];
            for (index, expr) in (0..).zip(self.exprs) {
                if let ExprKind::Local(local) = expr.kind {
                    reads[local.index()] |= !targets.contains(&ExprId(index));
                }
            }
            reads
        };
        self.reads.get_or_init(find_reads)[id.index()]
    }
}

pub(crate) fn library_call<'db>(db: &'db dyn Db, expr: &'db Expr<'db>) -> Option<LibraryCall<'db>> {
    let ExprKind::Call(call) = &expr.kind else { return None };
    let Callee::Function(callee) = &call.callee else { return None };
    let is_library = callee.decl.file(db).is_library(db) && callee.decl.parent(db).is_none();
    is_library.then(|| LibraryCall { name: callee.decl.name(db), call, expr })
}

/// Ranges count from the start of the file.
pub(crate) struct FileContext<'db> {
    pub db: &'db dyn Db,
    pub file: File,
    pub declarations: Vec<(Decl<'db>, &'db Summary<'db>)>,
    pub has_errors: bool,
    pub findings: Vec<Diagnostic>,
    mentions: OnceCell<FxHashMap<String, usize>>,
}

impl<'db> FileContext<'db> {
    /// It starts with the findings of each declaration.
    pub fn new(db: &'db dyn Db, file: File) -> Self {
        let declarations: Vec<_> =
            all_declarations(db, file).into_iter().map(|decl| (decl, summary(db, decl))).collect();
        let mut findings = Vec::new();
        for (decl, summary) in &declarations {
            let placed = |finding: &Diagnostic| finding.clone().made_absolute(decl.offset(db));
            findings.extend(summary.findings.iter().map(placed));
        }
        // The globals of one `seja (a, b)` share their text.
        findings.dedup();
        let has_errors = !parse(db, file).errors.is_empty()
            || declarations.iter().any(|(_, summary)| summary.has_errors);
        Self { db, file, declarations, has_errors, findings, mentions: OnceCell::new() }
    }

    pub fn report(&mut self, finding: Diagnostic) {
        self.findings.push(finding);
    }

    pub fn text(&self) -> &'db str {
        self.file.text(self.db)
    }

    pub fn root(&self) -> Node<'db> {
        parse(self.db, self.file).root()
    }

    pub fn name_range(&self, decl: Decl<'db>) -> TextRange {
        decl.name_range(self.db).unwrap_or_default() + decl.offset(self.db)
    }

    /// Whether code that does not compile might use `decl`, which no resolved name does.
    pub fn may_be_used_by_broken_code(&self, decl: Decl<'db>) -> bool {
        let count = || {
            let mut mentions = FxHashMap::default();
            for name in self.root().descendant_tokens().filter_map(ast::Name::cast) {
                *mentions.entry(name.text().into_owned()).or_default() += 1;
            }
            mentions
        };
        // An unclosed text or comment hides names, so nothing is known then.
        let hides_names = || {
            let errors = &parse(self.db, self.file).errors;
            errors.iter().any(|error| error.code.name.starts_with("unclosed-"))
        };
        let own_mentions = || {
            let start = decl.name_range(self.db).unwrap_or_default().start();
            let token = decl.syntax(self.db).token_at(start);
            usize::from(token.is_some_and(|token| token.kind() == Kind::Ident))
        };
        let mentions = || self.mentions.get_or_init(count).get(&**decl.name(self.db)).copied();
        self.has_errors && (hides_names() || mentions().unwrap_or(0) > own_mentions())
    }
}
