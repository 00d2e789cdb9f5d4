//! Gathers the compile errors that the queries found, and places them in their file.

use prova_messages::{Diagnostic, checker as say, codes::checker as code};
use pulso_syntax::{AstNode, ast};
use text_size::TextRange;

use crate::body::ExprKind;
use crate::header::header;
use crate::items::items;
use crate::{Body, Db, Decl, DeclKind, File, Source, Ty, all_declarations, body, parse};

/// Every compile error of `file`, in source order.
pub fn file_diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let mut found: Vec<_> = unreadable(db, file).into_iter().collect();
    found.extend(items(db, file).stray_errors.iter().cloned());
    for decl in all_declarations(db, file) {
        found.extend(decl_diagnostics(db, decl));
    }
    found.sort_by_key(|diagnostic| diagnostic.range.start());
    // The globals of one `seja (a, b)` share their text, and so do a table and its row name.
    found.dedup();
    found
}

/// The errors that could hide a test: `file` cannot be read, or does not parse. It checks no type.
pub fn syntax_diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    unreadable(db, file).into_iter().chain(parse(db, file).errors.iter().cloned()).collect()
}

/// The errors of `decl` itself, with ranges in its file.
pub fn decl_diagnostics<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Vec<Diagnostic> {
    let errors = own_errors(db, decl).into_iter().flatten();
    errors.map(|error| error.clone().made_absolute(decl.offset(db))).collect()
}

/// The errors of `decl` that a syntax error in it keeps from being reported. They may be wrong, but
/// an editor can offer their fixes to one who asks.
pub fn withheld_diagnostics<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Vec<Diagnostic> {
    let is_withholding = !decl.early_errors(db).is_empty();
    let errors = is_withholding.then(|| checker_errors(db, decl)).into_iter().flatten().flatten();
    errors.map(|error| error.clone().made_absolute(decl.offset(db))).collect()
}

/// Whether `decl` blocks the cases that reach it. Code may be compiled only when nothing among its
/// [`crate::dependencies`], however far, has errors.
pub fn has_errors<'db>(db: &'db dyn Db, decl: Decl<'db>) -> bool {
    own_errors(db, decl).iter().any(|errors| !errors.is_empty())
}

fn own_errors<'db>(db: &'db dyn Db, decl: Decl<'db>) -> [&'db [Diagnostic]; 2] {
    // The types of text that did not parse are guesses, and their errors would be noise.
    let early = decl.early_errors(db);
    if !early.is_empty() || is_part_of_broken_text(db, decl) {
        return [early, &[]];
    }
    checker_errors(db, decl)
}

fn checker_errors<'db>(db: &'db dyn Db, decl: Decl<'db>) -> [&'db [Diagnostic]; 2] {
    [
        if decl.has_header(db) { &header(db, decl).diagnostics } else { &[] },
        if decl.has_body(db) { &body(db, decl).diagnostics } else { &[] },
    ]
}

/// Whether a syntax error of `decl`'s parent may lie in the text of `decl`. It then depends on its
/// parent, which blocks it. A half-typed test body leaves its table's rows alone.
pub(crate) fn is_part_of_broken_text<'db>(db: &'db dyn Db, decl: Decl<'db>) -> bool {
    let Some(parent) = decl.parent(db) else { return false };
    match decl.kind(db) {
        DeclKind::Default | DeclKind::ImportedName => !parent.early_errors(db).is_empty(),
        DeclKind::Rows | DeclKind::RowName => {
            let Some(first) = parent.early_errors(db).iter().map(|it| it.range.start()).min()
            else {
                return false;
            };
            let test_body = ast::Test::cast(parent.syntax(db)).and_then(ast::Test::body);
            // What is missing at the end of the header is reported at the token after it.
            test_body.is_none_or(|it| first < it.range().start()) || has_hole(body(db, decl))
        }
        _ => false,
    }
}

fn has_hole(body: &Body<'_>) -> bool {
    body.exprs.iter().any(|expr| expr.kind == ExprKind::Error || expr.ty == Ty::Error)
}

fn unreadable(db: &dyn Db, file: File) -> Option<Diagnostic> {
    let message = match file.source(db) {
        Source::Text(_) => return None,
        Source::Missing => say::file_is_missing(),
        Source::Unreadable(reason) => reason.clone(),
    };
    Some(Diagnostic::error(&code::UNREADABLE_FILE, TextRange::default(), message))
}
