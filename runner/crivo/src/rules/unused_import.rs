//! An imported module or name that the file never uses.

use prova_messages::{Edit, Fix, messages};
use pulso_semantics::{Decl, DeclKind};
use pulso_syntax::{TextRange, TextSize};
use rustc_hash::FxHashSet;

use crate::context::FileContext;

rule! {
    name: "unused-import",
    pt: "Importar um módulo não executa nada, então uma importação sem uso só engana quem lê.",
    en: "Importing a module runs nothing, so an unused import only misleads the reader.",
    wrong: "importe \"tempo\"\nfuncao principal() {}\n",
    right: "funcao principal() {}\n",
    has_safe_fix: true,
    in_declaration: None,
    in_file: Some(check),
}

messages! {
    never_used(name) {
        pt: "`{name}` é importado, mas nunca é usado",
        en: "`{name}` is imported but never used",
    }
    none_used() {
        pt: "nenhum nome desta importação é usado",
        en: "none of the names in this import is used",
    }
    remove() { pt: "Remover a importação", en: "Remove the import" }
}

fn check<'db>(cx: &mut FileContext<'db>) {
    let db = cx.db;
    let is_import =
        |decl: Decl<'db>| matches!(decl.kind(db), DeclKind::Import | DeclKind::ImportedName);
    let (imports, others): (Vec<_>, Vec<_>) =
        cx.declarations.iter().copied().partition(|&(decl, _)| is_import(decl));
    if imports.is_empty() {
        return;
    }
    let mut unused: FxHashSet<_> = imports.iter().map(|&(import, _)| import).collect();
    for used in others.iter().flat_map(|(_, summary)| &summary.uses) {
        unused.remove(used);
    }
    // Each import is followed by its names.
    for statement in imports.chunk_by(|_, (next, _)| next.kind(db) == DeclKind::ImportedName) {
        if statement.iter().any(|(_, summary)| summary.has_errors) {
            continue;
        }
        let is_unused =
            |decl: Decl<'db>| unused.contains(&decl) && !cx.may_be_used_by_broken_code(decl);
        let (import, names) = (statement[0].0, &statement[1..]);
        let names: Vec<_> = names.iter().map(|&(name, _)| (name, is_unused(name))).collect();
        let message = match names[..] {
            [] if is_unused(import) && !import.name(db).is_empty() => never_used(import.name(db)),
            [] => continue,
            [(only, true)] => never_used(only.name(db)),
            _ if names.iter().all(|&(_, is_unused)| is_unused) => none_used(),
            _ => {
                report_names(cx, &names);
                continue;
            }
        };
        let fix = removal(cx, import, with_its_line(cx.text(), import.range(db)));
        cx.report(finding(import.range(db), message).with_fix(fix));
    }
}

/// Each name goes with the comma after it, or, past the last one kept, with the comma before it, so
/// that no two edits overlap.
fn report_names<'db>(cx: &mut FileContext<'db>, names: &[(Decl<'db>, bool)]) {
    let last_kept = names.iter().rposition(|&(_, is_unused)| !is_unused).unwrap_or(0);
    let range = |index: usize| names[index].0.range(cx.db);
    for (index, &(name, _)) in names.iter().enumerate().filter(|(_, (_, is_unused))| *is_unused) {
        let removed = match index < last_kept {
            true => TextRange::new(range(index).start(), range(index + 1).start()),
            false => TextRange::new(range(index - 1).end(), range(index).end()),
        };
        let fix = name.parent(cx.db).and_then(|import| removal(cx, import, removed));
        cx.findings.push(finding(range(index), never_used(name.name(cx.db))).with_fix(fix));
    }
}

/// No fix deletes a comment.
fn removal<'db>(cx: &FileContext<'db>, import: Decl<'db>, range: TextRange) -> Option<Fix> {
    let is_whole = range.contains_range(import.range(cx.db));
    let has_comment = match is_whole {
        true => import.syntax(cx.db).descendant_tokens().any(|token| token.kind().is_comment()),
        false => cx.text()[range].contains('/'),
    };
    (!has_comment).then(|| Fix::safe(remove(), [Edit::replace(range, "")]))
}

/// `range` with the `;` and the line end after it, and at the top of a file the blank lines too.
fn with_its_line(text: &str, range: TextRange) -> TextRange {
    let starts_line = text[TextRange::up_to(range.start())].ends_with(['\n', '\r']);
    let mut rest = text[usize::from(range.end())..].trim_start_matches([' ', '\t', ';']);
    if range.start() == TextSize::new(0) {
        rest = rest.trim_start();
    } else if starts_line {
        rest = rest.strip_prefix("\r\n").or(rest.strip_prefix(['\n', '\r'])).unwrap_or(rest);
    }
    TextRange::new(range.start(), TextSize::of(text) - TextSize::of(rest))
}
