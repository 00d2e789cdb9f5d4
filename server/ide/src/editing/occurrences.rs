//! Every name that is written in a declaration, with what it means.

use pulso_semantics::body::{ExprId, ExprKind, LocalId};
use pulso_semantics::{Body, Db, Decl, DeclKind, File, Reference, header_references};
use pulso_syntax::{Node, ast, normalize};
use rustc_hash::FxHashSet;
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

/// As [`occurrences_in`], of those whose text holds one of `spellings`. All of `decls` are in
/// `file`, and only those that hold a spelling are type-checked.
pub(crate) fn occurrences_spelled<'db>(
    db: &'db dyn Db,
    file: File,
    decls: impl Iterator<Item = Decl<'db>>,
    spellings: &[&str],
) -> Vec<Occurrence<'db>> {
    let text = file.text(db);
    let is_wanted = |range: TextRange| {
        let written = normalize(&text[range]);
        spellings.iter().any(|spelling| written.contains(spelling))
    };
    let mentioning = decls.filter(|decl| is_wanted(decl.range(db)));
    in_order(mentioning.flat_map(|decl| collect(db, decl, &is_wanted)).collect())
}

/// In source order, and without those of the methods, tests and imported names inside `decl`.
pub(crate) fn occurrences<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Vec<Occurrence<'db>> {
    in_order(collect(db, decl, &|_| true))
}

fn collect<'db>(
    db: &'db dyn Db,
    decl: Decl<'db>,
    is_wanted: &dyn Fn(TextRange) -> bool,
) -> Vec<Occurrence<'db>> {
    let mut collector = Collector { typed: Typed::new(db, decl), is_wanted, found: Vec::new() };
    let origin = decl.offset(db);
    if heading(&collector.typed).is_none_or(is_wanted) {
        collector.declared_names();
        let role = if is_import(db, decl) { Role::Import } else { Role::Read };
        for reference in header_references(db, decl) {
            collector.reference(decl, origin, reference, role);
        }
    }
    collector.bodies();
    collector.found
}

/// The text of a function before its block. Most searches are for what only the block holds, and
/// then the function's tree need not be read at all.
fn heading(Typed { db, decl, parts }: &Typed) -> Option<TextRange> {
    let own =
        parts.first().filter(|it| it.decl == *decl && decl.kind(*db) == DeclKind::Function)?;
    let block = own.body[own.body.root].range + own.offset;
    decl.file(*db).text(*db)[block]
        .starts_with('{')
        .then(|| TextRange::new(own.offset, block.start()))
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

struct Collector<'a, 'db> {
    typed: Typed<'db>,
    is_wanted: &'a dyn Fn(TextRange) -> bool,
    found: Vec<Occurrence<'db>>,
}

impl<'db> Collector<'_, 'db> {
    fn add(
        &mut self,
        range: TextRange,
        symbol: Symbol<'db>,
        role: Role,
        import: Option<Decl<'db>>,
    ) {
        let occurrence = Occurrence { range, symbol, role, import, within: self.typed.decl };
        self.found.extend((self.is_wanted)(range).then_some(occurrence));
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

    /// A symbol costs more to work out than its spelling to look at, so that comes first.
    fn bodies(&mut self) {
        let (db, is_wanted) = (self.typed.db, self.is_wanted);
        for part in self.typed.parts.clone() {
            for (local, id) in part.body.locals.iter().zip(0..) {
                let range = local.range + part.offset;
                if !local.name.is_empty() && is_wanted(range) {
                    let symbol = Symbol::local(db, part.decl, LocalId(id));
                    self.add(range, symbol, Role::Definition, None);
                }
            }
            let assigned = ends_of_targets(part.body);
            for reference in
                part.body.references.iter().filter(|it| is_wanted(it.range + part.offset))
            {
                let is_assigned = assigned.contains(&reference.range.end());
                let role = if is_assigned { Role::Write } else { Role::Read };
                self.reference(part.decl, part.offset, reference, role);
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
