//! From a name to its declaration, to that of its type, and from an import to its file.

use pulso_semantics::{BuiltinType, Db, Decl, File, Ty, imported_module};
use pulso_syntax::{AstNode, ast};
use text_size::{TextRange, TextSize};

use super::FileRange;
use super::imports::{imports_in, inside_quotes};
use super::occurrences::{Occurrence, occurrence_at};
use super::symbol::Symbol;
use super::typed::Typed;
use crate::Analysis;

pub struct Jump {
    /// The name that was asked about.
    pub origin: TextRange,
    pub targets: Vec<Destination>,
}

pub struct Destination {
    pub name: FileRange,
    /// The whole declaration, which holds the name.
    pub whole: TextRange,
}

/// An import's path, without its quotes, and the file that it names.
pub struct Link {
    pub range: TextRange,
    pub target: File,
}

pub fn definition(analysis: &Analysis, file: File, offset: TextSize) -> Option<Jump> {
    let db = analysis.db();
    let occurrence = occurrence_at(db, file, offset)?;
    Some(Jump { origin: occurrence.range, targets: vec![destination(db, occurrence.symbol)?] })
}

/// The user's own types that are in the name's type, or else the library's.
pub fn type_definition(analysis: &Analysis, file: File, offset: TextSize) -> Option<Jump> {
    let db = analysis.db();
    let occurrence = occurrence_at(db, file, offset)?;
    let mut symbols = Vec::new();
    match type_here(db, occurrence) {
        Some((ty, context)) => named_types(db, &ty, context, &mut symbols),
        None => symbols.push(occurrence.symbol),
    }
    if symbols.iter().any(|it| !matches!(it, Symbol::Builtin(_))) {
        symbols.retain(|it| !matches!(it, Symbol::Builtin(_)));
    }
    let targets: Vec<_> = symbols.into_iter().filter_map(|it| destination(db, it)).collect();
    (!targets.is_empty()).then_some(Jump { origin: occurrence.range, targets })
}

/// With the declaration whose type parameters it may hold. A generic field or call has the type
/// that it has at this use.
fn type_here<'db>(db: &'db dyn Db, occurrence: Occurrence<'db>) -> Option<(Ty<'db>, Decl<'db>)> {
    let typed = Typed::new(db, occurrence.within);
    let names_it = |expr: ast::Expr<'_>| expr.range().end() == occurrence.range.end();
    let around = typed.syntax().path_covering(occurrence.range).filter_map(ast::Expr::cast);
    let used = around.into_iter().find_map(|expr| match expr {
        ast::Expr::Call(call) if call.callee().is_some_and(names_it) => typed.type_of(expr),
        ast::Expr::Field(_) if names_it(expr) => typed.type_of(expr),
        _ => None,
    });
    match used.filter(|ty| **ty != Ty::Error) {
        Some(ty) => Some((ty.clone(), occurrence.within)),
        None => occurrence.symbol.ty(db).zip(occurrence.symbol.home(db)),
    }
}

fn named_types<'db>(
    db: &'db dyn Db,
    ty: &Ty<'db>,
    context: Decl<'db>,
    found: &mut Vec<Symbol<'db>>,
) {
    let named = match ty {
        Ty::Record(instance) | Ty::Enum(instance) => Some(Symbol::Decl(instance.decl)),
        Ty::Param(index) => Symbol::type_param(db, context, *index),
        _ => BuiltinType::of(ty).map(Symbol::Builtin),
    };
    found.extend(named.filter(|it| !found.contains(it)));
    ty.parts().iter().for_each(|part| named_types(db, part, context, found));
}

fn destination<'db>(db: &'db dyn Db, symbol: Symbol<'db>) -> Option<Destination> {
    let name = symbol.site(db)?;
    let whole =
        symbol.syntax(db).zip(symbol.home(db)).map(|(node, home)| node.range() + home.offset(db));
    Some(Destination { name, whole: whole.unwrap_or(name.range).cover(name.range) })
}

pub fn links(analysis: &Analysis, file: File) -> Vec<Link> {
    let db = analysis.db();
    let link = |import: Decl<'_>| {
        let path = ast::Import::cast(import.syntax(db))?.path()?;
        let range = inside_quotes(path.node().first_token()?) + import.offset(db);
        Some(Link { range, target: imported_module(db, import)? })
    };
    imports_in(db, file).filter_map(link).collect()
}
