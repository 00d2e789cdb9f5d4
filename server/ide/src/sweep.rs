//! Chooses which files of a large project are kept checked.
//!
//! Trees and types take about fifty times the size of their text, and most files are never opened.
//! So these are checked once in a database that is thrown away. The project's own has the files
//! with something to show, and those that an edit or a search is likely to need.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use prova_project::{Settings, Texts};
use pulso_semantics::File;

use crate::Analysis;

/// With fewer files than this, there is too little memory to save.
pub const FEWEST_FILES: usize = 200;

/// It holds no snapshot, so it delays no edit.
pub struct Sweep {
    texts: Texts,
    settings: Arc<Settings>,
    paths: Vec<PathBuf>,
    /// What concerns them is known only to the project's own database.
    left_out: Vec<PathBuf>,
}

impl Sweep {
    /// From now on, each of `paths` is among the [dependents](crate::importers::dependents) of
    /// what it imports. So an edit that the sweep does not see has it checked anyway.
    pub fn new(analysis: &Analysis, paths: &[PathBuf]) -> Self {
        let (index, db) = (analysis.index(), analysis.db());
        let file = |path: &Path| pulso_semantics::Db::file(db, path);
        let imports = index.files().flat_map(|importer| {
            importer.imports.iter().map(|imported| (file(imported), file(&importer.path)))
        });
        analysis.memory.importers.add(imports.collect());
        let (paths, left_out) = paths.iter().cloned().partition(|path| {
            index.get(analysis.project.file(path).path(db)).is_some()
                && analysis.memory.results.lock().failed_in.cases(path).is_empty()
        });
        let (texts, settings) = (analysis.project.texts_as_read(), analysis.settings.clone());
        Self { texts, settings, paths, left_out }
    }

    /// Tells `on_found` of each file that may have something to underline.
    pub fn run(self, mut on_found: impl FnMut(&Path)) {
        self.left_out.iter().for_each(|path| on_found(path));
        self.texts.in_turn(&self.paths, |project, path| {
            let is_clean = || project.diagnostics(project.file(path), &self.settings).is_empty();
            if !catch_unwind(AssertUnwindSafe(is_clean)).unwrap_or(false) {
                on_found(path);
            }
        });
    }
}

/// Checks the files that may use a name that `file` declares or imports, ahead of a search for it.
pub fn prepare_searches(analysis: &Analysis, file: File) {
    let (index, db) = (analysis.index(), analysis.db());
    let Some(open) = index.get(file.path(db)) else { return };
    let shares_a_name = |path: &Arc<Path>| *path == open.path || open.imports.contains(path);
    for other in index.files().filter(|other| other.imports.iter().any(shares_a_name)) {
        pulso_semantics::file_diagnostics(db, analysis.project.file(&other.path));
    }
}
