//! What each declaration can reach, and whether it changed.

use std::hash::{DefaultHasher, Hash, Hasher};

use pulso_syntax::{Element, Kind};

use crate::body::{Callee, ExprKind};
use crate::diagnostics::is_part_of_broken_text;
use crate::items::file_hooks;
use crate::{
    Db, Decl, DeclKind, File, body, declarations, header_references, members, signature, table,
};

/// The declarations of `file` and their parts: defaults, table rows and row names.
pub fn all_declarations(db: &dyn Db, file: File) -> Vec<Decl<'_>> {
    let mut all = Vec::new();
    for &decl in declarations(db, file) {
        all.push(decl);
        all.extend(table_parts(db, decl));
        if decl.has_header(db) {
            all.extend(signature(db, decl).all_fields().filter_map(|field| field.default));
        }
    }
    all
}

/// What `decl` uses directly, without repeats: functions, types, globals, defaults and imports; for
/// a test also its table's parts, its group and the hooks around it. The library's are included.
pub fn dependencies<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Vec<Decl<'db>> {
    let mut found = Vec::new();
    let body = decl.has_body(db).then(|| body(db, decl));
    let in_body = body.into_iter().flat_map(|body| &body.references);
    for reference in header_references(db, decl).iter().chain(in_body) {
        found.extend(reference.target.decl().into_iter().chain(reference.import));
    }
    // No name is written where a default value is used.
    for expr in body.into_iter().flat_map(|body| &body.exprs) {
        if let ExprKind::Call(call) = &expr.kind
            && let Callee::Function(callee) = &call.callee
        {
            found.push(callee.decl);
        }
    }
    match decl.kind(db) {
        DeclKind::Test | DeclKind::Property | DeclKind::Benchmark => {
            found.extend(table_parts(db, decl));
            found.extend(decl.parent(db));
            found.extend(file_hooks(db, decl.file(db)));
        }
        DeclKind::Group => found.extend(members(db, decl).iter().copied().chain(decl.parent(db))),
        // These have the type, or share the text, of their parent.
        DeclKind::Function | DeclKind::Default | DeclKind::ImportedName => {
            found.extend(decl.parent(db));
        }
        DeclKind::RowName => {
            let table = decl.parent(db).and_then(|test| table(db, test));
            found.extend(table.into_iter().flat_map(|table| &table.clauses));
        }
        _ => {}
    }
    found.extend(decl.parent(db).filter(|_| is_part_of_broken_text(db, decl)));
    found.sort_unstable_by_key(|decl| decl.key());
    found.dedup();
    found
}

fn table_parts<'db>(db: &'db dyn Db, decl: Decl<'db>) -> impl Iterator<Item = Decl<'db>> {
    table(db, decl).into_iter().flat_map(|it| it.clauses.iter().copied().chain(it.row_name))
}

/// Changes with `decl`'s own text, but not with comments, spacing, its position, or the methods and
/// tests inside it. A declaration has changed when this or its [`dependencies`] have.
#[salsa::tracked(returns(copy))]
pub fn fingerprint<'db>(db: &'db dyn Db, decl: Decl<'db>) -> u64 {
    let is_own = |element: &Element<'_>| match decl.kind(db) {
        DeclKind::Record | DeclKind::Enum => element.kind() != Kind::Function,
        DeclKind::Group => element.kind() == Kind::Attribute,
        DeclKind::Import => element.kind() == Kind::TextExpr,
        _ => true,
    };
    let mut hasher = DefaultHasher::new();
    decl.syntax(db).elements().filter(is_own).for_each(|element| hash(element, &mut hasher));
    // The order of a group's bindings and hooks is part of what its cases run.
    if decl.kind(db) == DeclKind::Group {
        members(db, decl).iter().for_each(|member| member.name(db).hash(&mut hasher));
    }
    hasher.finish()
}

/// The tree's shape stands in for the line ends and separators that gave it that shape.
fn hash(element: Element<'_>, hasher: &mut DefaultHasher) {
    match element {
        Element::Token(token) => {
            let kind = token.kind();
            if !kind.is_trivia() && !matches!(kind, Kind::Comma | Kind::Semicolon) {
                token.text().hash(hasher);
            }
        }
        Element::Node(node) => {
            node.kind().hash(hasher);
            node.elements().for_each(|child| hash(child, hasher));
            Kind::Eof.hash(hasher);
        }
    }
}
