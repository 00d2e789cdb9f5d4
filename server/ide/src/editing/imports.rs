//! Writing imports: their paths, and the edit that brings a name into a file.

use std::path::Path;

use prova_exec::paths;
use prova_messages::Edit;
use pulso_semantics::{
    Db, Decl, DeclKind, File, LIBRARY_MODULES, declarations, imported_module, parse, prelude, scope,
};
use pulso_syntax::line_end;
use pulso_syntax::{AstNode, Element, Kind, Node, Token, ast, count_line_ends, quote};
use text_size::{TextRange, TextSize};

use super::symbol::Symbol;
use crate::lines::past_comment;

pub(crate) const SUFFIX: &str = ".pulso";

/// The name that importing `written` whole would bind.
pub(crate) fn module_name(written: &str) -> &str {
    let name = written.rsplit('/').next().unwrap_or(written);
    name.strip_suffix(SUFFIX).unwrap_or(name)
}

pub(crate) fn is_library_module(db: &dyn Db, file: File) -> bool {
    file.is_library(db) && LIBRARY_MODULES.contains(&Symbol::Module(file).name(db).as_str())
}

/// What `importer` writes to import `module`.
pub(crate) fn path_between(db: &dyn Db, importer: File, module: File) -> String {
    match module.is_library(db) {
        true => Symbol::Module(module).name(db).into(),
        false => relative_path(importer.path(db), module.path(db)),
    }
}

pub(crate) fn relative_path(importer: &Path, module: &Path) -> String {
    let path = paths::name_from(importer.parent().unwrap_or(importer), module);
    let path = path.strip_suffix(SUFFIX).unwrap_or(&path);
    if path.starts_with("../") { path.to_owned() } else { format!("./{path}") }
}

/// The range of a text's content. Its closing quote may be missing.
pub(crate) fn inside_quotes(text: Token<'_>) -> TextRange {
    let content = text.text().trim_start_matches('r');
    let quotes = if content.starts_with("\"\"\"") { "\"\"\"" } else { "\"" };
    let content = content.strip_prefix(quotes).unwrap_or(content);
    let start = text.range().end() - TextSize::of(content);
    TextRange::at(start, TextSize::of(content.strip_suffix(quotes).unwrap_or(content)))
}

/// How a file gets at a name of another.
pub(crate) enum Access {
    /// It can write this already: `conta.sacar`, or the name that it gave it with `como`.
    Written(String),
    Import(Edit),
}

pub(crate) fn access(db: &dyn Db, file: File, module: File, name: &str) -> Access {
    let (mut list, mut whole) = (None, None);
    for decl in imports_of(db, file, module) {
        let Some(import) = ast::Import::cast(Node::new(decl.syntax(db).green(), decl.offset(db)))
        else {
            continue;
        };
        let same = import.names().find(|it| it.name().is_some_and(|it| it.text() == name));
        if let Some(bound) = same.and_then(|it| it.alias().or(it.name())) {
            return Access::Written(bound.text().into());
        }
        list = list.or_else(|| added_to_list(import, name));
        whole = whole.or_else(|| qualified(db, decl, name));
    }
    match (list, whole) {
        (Some(edit), _) => Access::Import(edit),
        (None, Some(written)) => Access::Written(written),
        (None, None) => {
            let path = quote(&path_between(db, file, module));
            Access::Import(new_import(db, file, &format!("importe {{ {name} }} de {path}")))
        }
    }
}

/// How `file` can write a declaration from the top of some file, without a new import.
pub(crate) fn name_here<'db>(db: &'db dyn Db, file: File, decl: Decl<'db>) -> Option<String> {
    let name = decl.name(db);
    let meant = scope(db, file).get(name).or_else(|| prelude(db).get(name));
    if meant.is_some_and(|it| Symbol::declared(db, it) == Symbol::Decl(decl)) {
        return Some(name.to_string());
    }
    let module = Some(decl.file(db)).filter(|_| decl.is_exported(db))?;
    match access(db, file, module, name) {
        Access::Written(written) => Some(written),
        Access::Import(_) => imports_of(db, file, module).find_map(|it| qualified(db, it, name)),
    }
}

/// `conta.sacar`, if `import` is of a whole module.
fn qualified<'db>(db: &'db dyn Db, import: Decl<'db>, name: &str) -> Option<String> {
    let module = import.name(db);
    (!module.is_empty()).then(|| format!("{module}.{name}"))
}

pub(crate) fn imports_in(db: &dyn Db, file: File) -> impl Iterator<Item = Decl<'_>> {
    declarations(db, file).iter().copied().filter(move |it| it.kind(db) == DeclKind::Import)
}

fn imports_of(db: &dyn Db, file: File, module: File) -> impl Iterator<Item = Decl<'_>> {
    imports_in(db, file).filter(move |&import| imported_module(db, import) == Some(module))
}

fn added_to_list(import: ast::Import<'_>, name: &str) -> Option<Edit> {
    Some(match import.names().next_back() {
        Some(last) => Edit::insert(last.range().end(), format!(", {name}")),
        None => Edit::insert(import.node().token(Kind::LBrace)?.range().end(), format!(" {name} ")),
    })
}

/// Puts `line` after the imports at the top of the file, or before its first declaration.
pub(crate) fn new_import(db: &dyn Db, file: File, line: &str) -> Edit {
    let (root, text) = (parse(db, file).root(), file.text(db));
    let end = line_end(text);
    if let Some(last) = root.children().take_while(|it| it.kind() == Kind::Import).last() {
        return Edit::insert(past_comment(text, last.range().end()), format!("{end}{line}"));
    }
    // A comment right above the first declaration is about it, and stays with it.
    let is_apart = |token: &Token<'_>| {
        token.text().starts_with("#!")
            || (!token.kind().is_comment() && count_line_ends(token.text()) > 1)
    };
    let leading = Vec::from_iter(root.elements().map_while(Element::into_token));
    let header = leading.iter().rposition(is_apart).map_or(&[][..], |last| {
        &leading[..(last + 1 + usize::from(leading[last].kind().is_comment())).min(leading.len())]
    });
    Edit::insert(
        header.last().map(|it| it.range().end()).unwrap_or_default(),
        format!("{line}{end}{end}"),
    )
}
