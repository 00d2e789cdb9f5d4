//! Every name that is written in a declaration, with what it means.

use pulso_semantics::body::{ExprId, ExprKind, LocalKind};
use pulso_semantics::{Body, Db, Decl, DeclKind, File, Reference, header_references};
use pulso_syntax::{AstNode, Node, ast};
use rustc_hash::{FxHashMap, FxHashSet};
use text_size::{TextRange, TextSize};

use super::symbol::Symbol;
use super::syntax::{name_in, slots, type_params, variants};
use super::typed::{Typed, declarations_at};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Occurrence<'db> {
    /// In the file.
    pub(crate) range: TextRange,
    pub(crate) symbol: Symbol<'db>,
    pub(crate) role: Role,
    /// The import that gives the name its meaning here.
    pub(crate) import: Option<Decl<'db>>,
    /// The declaration that it is written in.
    pub(crate) within: Decl<'db>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Definition,
    /// In an `importe`.
    Import,
    Read,
    Write,
}

/// Of two names that `offset` lies between, the one that starts there.
pub(crate) fn occurrence_at(db: &dyn Db, file: File, offset: TextSize) -> Option<Occurrence<'_>> {
    declarations_at(db, file, offset).find_map(|decl| {
        occurrences(db, decl).into_iter().rfind(|it| it.range.contains_inclusive(offset))
    })
}

/// Those of all of `decls`, in source order and without repeats.
pub(crate) fn occurrences_in<'db>(
    db: &'db dyn Db,
    decls: impl Iterator<Item = Decl<'db>>,
) -> Vec<Occurrence<'db>> {
    in_order(decls.flat_map(|decl| occurrences(db, decl)).collect())
}

/// In source order, and without those of the methods, tests and imported names inside `decl`.
pub(crate) fn occurrences<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Vec<Occurrence<'db>> {
    let mut collector = Collector { typed: Typed::new(db, decl), found: Vec::new() };
    collector.declared_names();
    let origin = decl.offset(db);
    let role = if is_import(db, decl) { Role::Import } else { Role::Read };
    for reference in header_references(db, decl) {
        collector.reference(decl, origin, reference, role);
    }
    collector.bodies();
    collector.named_arguments_of_nested_functions();
    in_order(collector.found)
}

fn in_order(mut found: Vec<Occurrence<'_>>) -> Vec<Occurrence<'_>> {
    found.retain(|it| !it.range.is_empty());
    found.sort_by_key(|it| it.range.start());
    found.dedup_by_key(|it| it.range);
    found
}

fn is_import<'db>(db: &'db dyn Db, decl: Decl<'db>) -> bool {
    matches!(decl.kind(db), DeclKind::Import | DeclKind::ImportedName)
}

struct Collector<'db> {
    typed: Typed<'db>,
    found: Vec<Occurrence<'db>>,
}

impl<'db> Collector<'db> {
    fn add(
        &mut self,
        range: TextRange,
        symbol: Symbol<'db>,
        role: Role,
        import: Option<Decl<'db>>,
    ) {
        self.found.push(Occurrence { range, symbol, role, import, within: self.typed.decl });
    }

    fn define(&mut self, name: Option<ast::Name<'_>>, symbol: Symbol<'db>) {
        if let Some(name) = name.filter(|name| !name.is_underscore()) {
            self.add(name.range(), symbol, Role::Definition, None);
        }
    }

    fn declared_names(&mut self) {
        let (db, owner, syntax) = (self.typed.db, self.typed.decl, self.typed.syntax());
        let own = owner.name_range(db).filter(|_| !owner.name(db).is_empty());
        let own = own.map(|range| (range + syntax.range().start(), Symbol::declared(db, owner)));
        match (owner.kind(db), own) {
            (DeclKind::Import | DeclKind::ImportedName, Some((range, symbol))) => {
                self.add(range, symbol, Role::Import, Some(owner));
            }
            (DeclKind::Group | DeclKind::Test | DeclKind::Property | DeclKind::Benchmark, _) => {
                return;
            }
            (_, Some((range, symbol))) => self.add(range, symbol, Role::Definition, None),
            (_, None) => {}
        }
        for (name, index) in type_params(syntax).zip(0..) {
            self.define(Some(name), Symbol::TypeParam { owner, index });
        }
        self.fields(syntax, None);
        for (variant, index) in variants(syntax).zip(0..) {
            self.define(name_in(variant), Symbol::Variant { owner, index });
            self.fields(variant, Some(index));
        }
    }

    fn fields(&mut self, node: Node<'db>, variant: Option<u32>) {
        for (slot, index) in slots(node).zip(0..) {
            self.define(name_in(slot), Symbol::Field { owner: self.typed.decl, variant, index });
        }
    }

    fn reference(
        &mut self,
        user: Decl<'db>,
        origin: TextSize,
        reference: &Reference<'db>,
        role: Role,
    ) {
        if let Some(symbol) = Symbol::of(self.typed.db, user, reference.target) {
            self.add(reference.range + origin, symbol, role, reference.import);
        }
    }

    fn bodies(&mut self) {
        for (range, symbol) in Vec::from_iter(self.typed.locals()) {
            self.add(range, symbol, Role::Definition, None);
        }
        for part in self.typed.parts.clone() {
            let assigned = ends_of_targets(part.body);
            for reference in &part.body.references {
                let role = if assigned.contains(&reference.range.end()) {
                    Role::Write
                } else {
                    Role::Read
                };
                self.reference(part.decl, part.offset, reference, role);
            }
        }
    }

    /// The checker notes no reference for these, since a nested function is no declaration.
    fn named_arguments_of_nested_functions(&mut self) {
        let (db, syntax) = (self.typed.db, self.typed.syntax());
        let is_nested = |symbol: Symbol<'db>| {
            symbol.as_local(db).is_some_and(|it| it.kind == LocalKind::Function)
        };
        if !self.found.iter().any(|it| is_nested(it.symbol)) {
            return;
        }
        let known: FxHashMap<_, _> = self.found.iter().map(|it| (it.range, it.symbol)).collect();
        let parameter = |call: ast::CallExpr<'db>, name: ast::Name<'db>| {
            let callee = known.get(&call.callee()?.without_parentheses().range())?;
            let site = Some(callee).filter(|it| is_nested(**it))?.site(db)?;
            let mut names = slots(syntax.path_covering(site.range).last()?).filter_map(name_in);
            known.get(&names.find(|it| it.text() == name.text())?.range()).copied()
        };
        for call in syntax.descendants().filter_map(ast::CallExpr::cast) {
            for name in call.args().filter_map(ast::Arg::name) {
                if let Some(symbol) = parameter(call, name) {
                    self.add(name.range(), symbol, Role::Read, None);
                }
            }
        }
    }
}

/// What an assignment changes is the name that its target ends with.
fn ends_of_targets(body: &Body<'_>) -> FxHashSet<TextSize> {
    let targets = body.exprs.iter().filter_map(|expr| match expr.kind {
        ExprKind::Assign { target, .. } => Some(target),
        _ => None,
    });
    let (mut pending, mut ends) = (Vec::<ExprId>::from_iter(targets), FxHashSet::default());
    while let Some(target) = pending.pop() {
        match &body[target].kind {
            ExprKind::Tuple(items) => pending.extend(items),
            _ => _ = ends.insert(body[target].range.end()),
        }
    }
    ends
}
