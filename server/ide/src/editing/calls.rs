//! The call hierarchy. Passing a function as a value counts as a call, since it leads to one.

use pulso_semantics::{Db, Decl, DeclKind, File};
use pulso_syntax::{AstNode, ast};
use text_size::{TextRange, TextSize};

use super::description::callable_detail;
use super::occurrences::{Role, occurrence_at, occurrences};
use super::references::Search;
use super::symbol::Symbol;
use super::typed::{Typed, declarations_at};
use super::{FileRange, SymbolKind};
use crate::Analysis;

/// A function, or something else that can call one, such as a test.
pub struct Caller {
    pub name: String,
    pub kind: SymbolKind,
    pub detail: Option<String>,
    /// Of its name. Its start is what [`incoming`] and [`outgoing`] take.
    pub place: FileRange,
    pub whole: TextRange,
}

pub struct Calls {
    pub other: Caller,
    /// In the file of the one that calls.
    pub ranges: Vec<TextRange>,
}

/// The function named at `offset`, or the test whose name is there.
pub fn caller_at(analysis: &Analysis, file: File, offset: TextSize) -> Option<Caller> {
    let db = analysis.db();
    let decl = match occurrence_at(db, file, offset) {
        Some(occurrence) => function(db, occurrence.symbol),
        None => declarations_at(db, file, offset).next().filter(|decl| {
            let name = decl.name_range(db).map(|name| name + decl.offset(db));
            decl.has_body(db) && name.is_some_and(|name| name.contains_inclusive(offset))
        }),
    };
    caller(db, decl?)
}

pub fn incoming(analysis: &Analysis, file: File, offset: TextSize) -> Vec<Calls> {
    let db = analysis.db();
    let called = declarations_at(db, file, offset).next().map(Symbol::Decl);
    let Some(called) = called.filter(|&it| function(db, it).is_some()) else { return Vec::new() };
    let search = Search::new(db, called);
    search.in_project(analysis, file, |db, file| {
        let uses = search.occurrences(db, file).into_iter().filter(|it| it.role == Role::Read);
        grouped(db, uses.map(|it| (it.within, it.range)))
    })
}

pub fn outgoing(analysis: &Analysis, file: File, offset: TextSize) -> Vec<Calls> {
    let db = analysis.db();
    let names =
        Typed::at(db, file, offset).into_iter().flat_map(|typed| occurrences(db, typed.decl));
    let uses = names.filter(|it| it.role == Role::Read);
    grouped(db, uses.filter_map(|it| Some((function(db, it.symbol)?, it.range))))
}

fn function<'db>(db: &'db dyn Db, symbol: Symbol<'db>) -> Option<Decl<'db>> {
    let Symbol::Decl(decl) = symbol else { return None };
    (decl.kind(db) == DeclKind::Function).then_some(decl)
}

/// In the order of each one's first call.
fn grouped<'db>(
    db: &'db dyn Db,
    calls: impl Iterator<Item = (Decl<'db>, TextRange)>,
) -> Vec<Calls> {
    let mut ranges = rustc_hash::FxHashMap::<_, Vec<_>>::default();
    calls.for_each(|(decl, range)| ranges.entry(decl).or_default().push(range));
    let groups = ranges
        .into_iter()
        .filter_map(|(decl, ranges)| Some(Calls { other: caller(db, decl)?, ranges }));
    let mut groups: Vec<_> = groups.collect();
    groups.sort_by_key(|calls| calls.ranges[0].start());
    groups
}

fn caller<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Option<Caller> {
    let syntax = decl.syntax(db);
    let (name, name_range) = super::outline::names(syntax).into_iter().next()?;
    let function = ast::Function::cast(syntax);
    Some(Caller {
        name: function.map_or_else(|| name.into(), |_| decl.qualified_name(db)),
        kind: SymbolKind::of(db, decl),
        detail: function.and_then(|_| callable_detail(syntax)),
        place: FileRange { file: decl.file(db), range: name_range + decl.offset(db) },
        whole: decl.range(db),
    })
}
