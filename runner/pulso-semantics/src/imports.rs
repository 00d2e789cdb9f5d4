//! From an `importe` to the file and the declarations that it names.

use std::path::{Path, PathBuf};

use prova_messages::{Diagnostic, checker as say, codes::checker as code, nearest};
use pulso_syntax::{AstNode, ast};
use smol_str::SmolStr;
use text_size::TextRange;

use crate::suggestions::{MAX_CANDIDATES, did_you_mean, suggest};
use crate::{Db, Decl, File, LIBRARY_MODULES, Source, is_public, library_file, scope};

/// The file that `written` names when imported from `importer`. `None` for a library module.
pub fn import_path(root: &Path, importer: &Path, written: &str) -> Option<PathBuf> {
    let mut path = match written.split_once('/')?.0 {
        "" => root.to_owned(),
        "." | ".." => importer.parent()?.to_owned(),
        _ => return None,
    };
    let extension = if written.ends_with(".pulso") { "" } else { ".pulso" };
    for part in format!("{written}{extension}").split('/') {
        match part {
            "" | "." => {}
            ".." => _ = path.pop(),
            _ => path.push(part),
        }
    }
    Some(path)
}

/// The file of a [`crate::DeclKind::Import`], if it exists and can be read.
#[salsa::tracked(returns(copy))]
pub fn imported_module<'db>(db: &'db dyn Db, import: Decl<'db>) -> Option<File> {
    let written = ast::Import::cast(import.syntax(db))?.path()?.constant()?;
    let file = named_file(db, import.file(db), &written)?;
    matches!(file.source(db), Source::Text(_)).then_some(file)
}

/// What a [`crate::DeclKind::ImportedName`] stands for, if that exists and is exported.
#[salsa::tracked(returns(copy))]
pub fn imported_decl<'db>(db: &'db dyn Db, imported: Decl<'db>) -> Option<Decl<'db>> {
    let module = imported_module(db, imported.parent(db)?)?;
    let name = ast::ImportedName::cast(imported.syntax(db))?.name()?;
    scope(db, module).get(&name.text()).filter(|&decl| is_public(db, decl))
}

fn named_file(db: &dyn Db, importer: File, written: &str) -> Option<File> {
    match import_path(db.root(), importer.path(db), written) {
        Some(path) => Some(db.file(&path)),
        None => {
            let name = written.strip_suffix(".pulso").unwrap_or(written);
            library_file(db, name).filter(|_| LIBRARY_MODULES.contains(&name))
        }
    }
}

/// The name that an import of a whole module binds, and where that is written.
pub(crate) fn module_binding(import: ast::Import<'_>) -> Option<(SmolStr, TextRange)> {
    if import.has_names() {
        return None;
    }
    if let Some(alias) = import.alias() {
        return Some((crate::items::name_of(Some(alias)), alias.range()));
    }
    let path = import.path()?;
    let written = path.constant()?;
    let name = pulso_syntax::normalize(file_name(&written));
    pulso_syntax::is_identifier(&name).then(|| (name.into(), path.range()))
}

fn file_name(written: &str) -> &str {
    let name = written.rsplit(['/', '\\']).next().unwrap_or(written);
    name.strip_suffix(".pulso").unwrap_or(name)
}

/// What is wrong with an import, if anything.
pub(crate) fn module_error(
    db: &dyn Db,
    importer: File,
    import: ast::Import<'_>,
) -> Option<Diagnostic> {
    let path = import.path()?;
    let written = path.constant()?;
    let error = |message| Diagnostic::error(&code::UNKNOWN_MODULE, path.range(), message);
    let Some(file) = named_file(db, importer, &written) else {
        let error = error(say::unknown_library_module(&written));
        let relative = format!("./{}", written.replace('\\', "/").trim_start_matches("./"));
        let exists = |file: File| *file.source(db) != Source::Missing;
        let meant = match named_file(db, importer, &relative).is_some_and(exists) {
            true => Some(relative.as_str()),
            false => nearest(&written, LIBRARY_MODULES.iter().copied()),
        };
        return Some(match meant {
            Some(meant) => did_you_mean(error, path.range(), &pulso_syntax::quote(meant)),
            None => error.with_hint(say::the_modules_are(LIBRARY_MODULES.join(", "))),
        });
    };
    match file.source(db) {
        Source::Missing => {
            Some(error(say::imported_file_is_missing(&written)).with_hint(say::how_paths_work()))
        }
        Source::Unreadable(reason) => Some(error(say::imported_file_unreadable(&written, reason))),
        Source::Text(_) if import.has_names() || module_binding(import).is_some() => None,
        Source::Text(_) => Some(
            error(say::module_needs_a_name(file_name(&written)))
                .with_hint(say::write_it_like(format!("importe {} como nome", path.node().text()))),
        ),
    }
}

/// Why `module` does not give `name` to another file.
pub(crate) fn member_error(db: &dyn Db, module: File, name: ast::Name<'_>) -> Diagnostic {
    let module_name = module.path(db).file_stem().unwrap_or_default().display();
    let names = scope(db, module);
    let is_own = |decl: Decl<'_>| decl.has_body(db) || decl.is_type(db);
    if !module.is_library(db) && names.get(&name.text()).is_some_and(is_own) {
        let message = say::not_exported(name.text(), &module_name);
        return Diagnostic::error(&code::NOT_EXPORTED, name.range(), message)
            .with_hint(say::add_export(name.text()));
    }
    let message = say::not_in_module(name.text(), &module_name);
    let public = names
        .iter()
        .take(MAX_CANDIDATES)
        .filter(|&(_, decl)| is_public(db, decl))
        .map(|(name, _)| name);
    suggest(Diagnostic::error(&code::UNKNOWN_NAME, name.range(), message), name, public)
}
