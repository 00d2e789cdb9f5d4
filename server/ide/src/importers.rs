//! Which files to check again when one changes.

use parking_lot::Mutex;
use pulso_semantics::{DeclKind, File, declarations, import_path};
use pulso_syntax::{AstNode, ast};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Analysis;

/// Who imports each file, as far as [`note_imports`] has seen. An import that was removed stays,
/// which only costs a needless check.
#[derive(Default)]
pub(crate) struct Importers(Mutex<FxHashMap<File, FxHashSet<File>>>);

impl Importers {
    /// Each edge is an imported file and its importer.
    pub(crate) fn add(&self, edges: Vec<(File, File)>) {
        let mut known = self.0.lock();
        for (imported, importer) in edges {
            known.entry(imported).or_default().insert(importer);
        }
    }
}

/// Makes `file` one of the [`dependents`] of all that it imports, however indirectly.
pub fn note_imports(analysis: &Analysis, file: File) {
    let known = &analysis.memory.importers.0;
    let (mut pending, mut seen, mut edges) = (vec![file], FxHashSet::default(), Vec::new());
    while let Some(importer) = pending.pop() {
        for imported in imports(analysis, importer) {
            edges.push((imported, importer));
            if !known.lock().contains_key(&imported) && seen.insert(imported) {
                pending.push(imported);
            }
        }
    }
    analysis.memory.importers.add(edges);
}

/// The files whose diagnostics may change with the text of `file`.
pub fn dependents(analysis: &Analysis, file: File) -> FxHashSet<File> {
    note_imports(analysis, file);
    let importers = analysis.memory.importers.0.lock();
    let (mut found, mut pending) = (FxHashSet::default(), vec![file]);
    while let Some(imported) = pending.pop() {
        let direct = importers.get(&imported).into_iter().flatten();
        pending.extend(direct.filter(|&&importer| found.insert(importer)));
    }
    found
}

/// Missing files too, since their appearing matters.
fn imports(analysis: &Analysis, file: File) -> impl Iterator<Item = File> {
    let db = analysis.db();
    let imports = declarations(db, file).iter().filter(|decl| decl.kind(db) == DeclKind::Import);
    imports.filter_map(move |import| {
        let written = ast::Import::cast(import.syntax(db))?.path()?.constant()?;
        let path = import_path(analysis.project.root(), file.path(db), &written)?;
        Some(analysis.project.file(&path))
    })
}
