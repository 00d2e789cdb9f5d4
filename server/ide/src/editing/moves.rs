//! The imports that must change when files or folders are moved.

use std::path::{Path, PathBuf};

use prova_exec::paths;
use prova_messages::Edit;
use pulso_semantics::{Db, Decl, File, Source, import_path};
use pulso_syntax::{AstNode, ast, is_identifier, quote};
use rustc_hash::FxHashMap;

use super::imports::{SUFFIX, imports_in, module_name, relative_path};
use super::index::Indexed;
use super::occurrences::Role;
use super::references::Search;
use super::symbol::Symbol;
use crate::Analysis;

/// A file, or a folder with all that is in it.
pub struct Move {
    pub from: PathBuf,
    pub to: PathBuf,
}

/// To be applied before the moves, to the files where they are now.
pub fn move_files(analysis: &Analysis, moves: &[Move]) -> Vec<(File, Edit)> {
    let (db, index) = (analysis.db(), analysis.index());
    let known_as = |path: &Path| PathBuf::from(&*paths::nfc(&path.to_string_lossy()));
    let moves: FxHashMap<_, _> =
        moves.iter().map(|it| (known_as(&it.from), known_as(&it.to))).collect();
    let moved = |path: &Path| {
        let path = known_as(path);
        let (from, to) = path.ancestors().find_map(|it| moves.get_key_value(it))?;
        Some(paths::normalized(&to.join(path.strip_prefix(from).ok()?)))
    };
    let is_affected =
        |file: &&Indexed| file.imports.iter().chain([&file.path]).any(|it| moved(it).is_some());
    let mut affected: Vec<_> = index.files().filter(is_affected).collect();
    affected.sort_by_key(|file| &file.path);
    let mut edits = Vec::new();
    for indexed in affected {
        let file = db.file(&indexed.path);
        for import in imports_in(db, file) {
            let changes = rewritten(db, indexed, import, &moved).unwrap_or_default();
            edits.extend(changes.into_iter().map(|edit| (file, edit)));
        }
    }
    edits
}

/// The new path keeps the old one's style: from the root or not, with `.pulso` or not.
fn rewritten<'db>(
    db: &'db dyn Db,
    importer: &Indexed,
    import: Decl<'db>,
    moved: &dyn Fn(&Path) -> Option<PathBuf>,
) -> Option<Vec<Edit>> {
    let syntax = ast::Import::cast(import.syntax(db))?;
    let (path, written) = (syntax.path()?, syntax.path()?.constant()?);
    let old = import_path(db.root(), &importer.path, &written)?;
    let exists = matches!(db.file(&old).source(db), Source::Text(_));
    let from = moved(&importer.path).unwrap_or_else(|| importer.path.to_path_buf());
    let to = moved(&old).unwrap_or(old);
    if !exists || !prova_project::is_source(&to) || import_path(db.root(), &from, &written)? == to {
        return None;
    }
    let from_root = relative_path(&db.root().join("_"), &to);
    let mut new = match from_root.strip_prefix("./").filter(|_| written.starts_with('/')) {
        Some(inside) => format!("/{inside}"),
        None => relative_path(&from, &to),
    };
    new.extend(written.ends_with(SUFFIX).then_some(SUFFIX));
    let mut edit = Edit::replace(path.range() + import.offset(db), quote(&new));
    let (bound, name) = (import.name(db), module_name(&new));
    if bound.is_empty() || syntax.alias().is_some() || bound == name {
        return Some(vec![edit]);
    }
    // The file's name is the module's. Where the new one would not do, the old one is kept.
    if !is_identifier(name)
        || importer.mentions(name)
        || pulso_syntax::DECLARATION_WORDS.contains(&name)
    {
        edit.text += &format!(" como {bound}");
        return Some(vec![edit]);
    }
    let uses =
        Search::new(db, Symbol::declared(db, import)).occurrences(db, import.file(db)).into_iter();
    let uses = uses.filter(|it| it.import == Some(import) && it.role != Role::Import);
    Some([edit].into_iter().chain(uses.map(|it| Edit::replace(it.range, name))).collect())
}
