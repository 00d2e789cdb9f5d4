//! What each file of the project declares, mentions and imports, from its syntax alone.
//!
//! It is built at its first use. After that an edit costs the work of one file, and the folders are
//! walked again only when one of them, or a `.gitignore`, has changed.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use prova_exec::SourceFile;
use prova_messages::fold;
use prova_project::{Discovery, Project, configured_root, is_source};
use pulso_semantics::{Db, File, Source, import_path, parse};
use pulso_syntax::{AstNode, Kind, ast, normalize};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::matching::from_each_word;
use super::outline::{Entry, entries};
use crate::{Analysis, Host};

#[derive(Default)]
pub(crate) struct Index {
    /// Held while queries run, so the host never takes it.
    state: Mutex<State>,
    changes: Mutex<Changes>,
    skips_folders: AtomicBool,
}

#[derive(Default)]
struct State {
    files: Option<Arc<Files>>,
    /// They stay here until they are applied, since an edit may cancel that.
    pending: Changes,
}

#[derive(Default)]
struct Changes {
    paths: FxHashSet<PathBuf>,
    needs_walk: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Files {
    by_path: FxHashMap<Arc<Path>, Arc<Indexed>>,
    /// Each exported name from each of its words on, folded.
    exports: BTreeSet<(SmolStr, Export)>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Export {
    pub(crate) name: SmolStr,
    path: Arc<std::ffi::OsStr>,
}

pub(crate) struct Indexed {
    /// As the database knows it.
    pub(crate) path: Arc<Path>,
    pub(crate) source: Arc<SourceFile>,
    pub(crate) imports: Vec<Arc<Path>>,
    summary: Arc<Summary>,
    is_unsaved: bool,
}

struct Summary {
    entries: Box<[(Entry, String)]>,
    written_imports: Vec<String>,
    /// The hashes of its identifiers, sorted.
    mentioned: Box<[u64]>,
}

impl Index {
    pub(crate) fn texts_changed(&self, db: &dyn Db, files: &[File]) {
        self.changes.lock().paths.extend(files.iter().map(|file| file.path(db).to_owned()));
    }

    pub(crate) fn disk_changed(&self, path: &Path) {
        if is_source(path) {
            self.changes.lock().paths.insert(path.to_owned());
            return;
        }
        // What has vanished may have been a folder.
        let changes_the_walk = !path.is_file()
            || path.ends_with(".gitignore")
            || path.ends_with(prova_project::SETTINGS_FILE);
        self.changes.lock().needs_walk |= changes_the_walk;
    }
}

impl Host {
    /// For a root that is only where some file happens to be, such as a home folder: the index has
    /// the files in it, and not those of the folders below.
    pub fn index_no_folders(&self) {
        self.latest.memory.index.skips_folders.store(true, Ordering::Relaxed);
    }
}

impl Analysis {
    /// Up to date with this snapshot.
    pub(crate) fn index(&self) -> Arc<Files> {
        let Index { state, changes, .. } = &self.memory.index;
        if self.is_detached {
            let known = state.lock().files.clone();
            return self.detached_index(known);
        }
        let mut state = state.lock();
        let State { files, pending } = &mut *state;
        let Changes { paths, needs_walk } = std::mem::take(&mut *changes.lock());
        pending.paths.extend(paths);
        pending.needs_walk |= needs_walk || files.is_none();
        let files = files.get_or_insert_default();
        if pending.needs_walk || !pending.paths.is_empty() {
            Arc::make_mut(files).update(self, pending);
            *pending = Changes::default();
        }
        files.clone()
    }

    /// The saved files are as the shared index has them, so only the buffers are read again.
    fn detached_index(&self, known: Option<Arc<Files>>) -> Arc<Files> {
        let mut files = Arc::unwrap_or_clone(known.unwrap_or_default());
        let unsaved = files.files().filter(|it| it.is_unsaved).map(|it| it.path.to_path_buf());
        let loaded = self.db().loaded_files().into_iter().map(|it| it.path(self.db()).to_owned());
        let changes = Changes {
            paths: unsaved.chain(loaded).collect(),
            needs_walk: files.by_path.is_empty(),
        };
        files.update(self, &changes);
        Arc::new(files)
    }

    /// Builds the index ahead of the first request that needs it.
    pub fn prepare_index(&self) {
        self.index();
    }
}

impl Files {
    fn update(&mut self, analysis: &Analysis, changes: &Changes) {
        let project = &analysis.project;
        let discovery = Discovery::new(project.root(), &analysis.settings.exclude);
        let is_ours = |path: &Path| match project.has_overlay(path) {
            true => is_in_project(project.root(), path),
            false => discovery.includes(path),
        };
        let changed = changes
            .paths
            .iter()
            .filter(|it| self.by_path.contains_key(it.as_path()) || is_ours(it));
        let mut paths: Vec<PathBuf> = changed.cloned().collect();
        if changes.needs_walk {
            match analysis.memory.index.skips_folders.load(Ordering::Relaxed) {
                true => paths.extend(sources_in(project.root())),
                false => paths.extend(discovery.all().files),
            }
            paths.extend(self.files().filter(|it| it.is_unsaved).map(|it| it.path.to_path_buf()));
        }
        let read = self.read_with_imports(analysis, paths, changes.needs_walk);
        if changes.needs_walk {
            *self = Self::default();
        }
        for (path, indexed) in read {
            self.replace(path, indexed);
        }
    }

    /// A file that the walk leaves out is still a part of the program if something imports it.
    fn read_with_imports(
        &self,
        analysis: &Analysis,
        mut paths: Vec<PathBuf>,
        is_everything: bool,
    ) -> FxHashMap<Arc<Path>, Option<Arc<Indexed>>> {
        let mut read = FxHashMap::default();
        while !paths.is_empty() {
            let threads = super::references::threads_for(analysis, paths.len());
            let batch = analysis
                .project
                .in_parallel(threads, &paths, |project, path| self.read(project, path));
            let imported: Vec<_> =
                batch.iter().flat_map(|(_, it)| it).flat_map(|it| it.imports.clone()).collect();
            read.extend(batch);
            let is_known = |path: &Path| {
                read.contains_key(path) || (!is_everything && self.by_path.contains_key(path))
            };
            let unknown: FxHashSet<_> = imported.into_iter().filter(|it| !is_known(it)).collect();
            paths = unknown.iter().map(|it| it.to_path_buf()).collect();
        }
        read
    }

    fn read(&self, project: &Project, path: &Path) -> (Arc<Path>, Option<Arc<Indexed>>) {
        let file = project.file(path);
        let path: Arc<Path> = file.path(project.db()).into();
        let is_current = |it: &&Arc<Indexed>| Arc::ptr_eq(&it.source, project.source(file));
        let indexed = matches!(file.source(project.db()), Source::Text(_)).then(|| {
            let known = self.by_path.get(&path).filter(is_current).cloned();
            known.unwrap_or_else(|| Arc::new(Indexed::new(project, file, path.clone())))
        });
        (path, indexed)
    }

    fn replace(&mut self, path: Arc<Path>, new: Option<Arc<Indexed>>) {
        let old = match new.clone() {
            Some(new) => self.by_path.insert(path, new),
            None => self.by_path.remove(&path),
        };
        if old.iter().flat_map(|it| it.exported()).eq(new.iter().flat_map(|it| it.exported())) {
            return;
        }
        old.iter().flat_map(|it| it.export_keys()).for_each(|key| _ = self.exports.remove(&key));
        self.exports.extend(new.iter().flat_map(|it| it.export_keys()));
    }

    pub(crate) fn get(&self, path: &Path) -> Option<&Indexed> {
        self.by_path.get(path).map(|it| &**it)
    }

    /// In no order.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Indexed> {
        self.by_path.values().map(|it| &**it)
    }

    pub(crate) fn importers<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Indexed> {
        self.files()
            .filter(move |it| it.imports.iter().any(|it| it.as_os_str() == path.as_os_str()))
    }

    /// The files whose imports lead to `path`, through however many others.
    pub(crate) fn indirect_importers(&self, path: &Path) -> Vec<&Indexed> {
        let mut importers: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for file in self.files() {
            file.imports
                .iter()
                .for_each(|it| importers.entry(it.as_os_str()).or_default().push(file));
        }
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending = importers.remove(path.as_os_str()).unwrap_or_default();
        while let Some(file) = pending.pop() {
            found.extend(seen.insert(file.path.as_os_str()).then_some(file));
            pending.extend(importers.remove(file.path.as_os_str()).into_iter().flatten());
        }
        found
    }

    /// The exports that have a word that starts with `folded`. One may come more than once.
    pub(crate) fn exports_starting<'a>(
        &'a self,
        folded: &'a str,
    ) -> impl Iterator<Item = &'a Export> {
        let first = (
            folded.into(),
            Export { name: SmolStr::default(), path: std::ffi::OsStr::new("").into() },
        );
        let from_there = self.exports.range(first..);
        from_there.take_while(move |(key, _)| key.starts_with(folded)).map(|(_, export)| export)
    }
}

impl Export {
    pub(crate) fn path(&self) -> &Path {
        Path::new(&self.path)
    }
}

/// Its own query, so that what an edit interrupts is not done again. The tree of a saved file is
/// dropped, since most are never asked about and it is by far the largest part.
#[salsa::tracked(no_eq)]
fn summary(db: &dyn Db, file: File, is_unsaved: bool) -> Arc<Summary> {
    let tree = match is_unsaved {
        true => Cow::Borrowed(parse(db, file)),
        false => Cow::Owned(pulso_syntax::parse(file.text(db))),
    };
    let root = tree.root();
    let paths = root.children().filter_map(|it| ast::Import::cast(it)?.path()?.constant());
    let written_imports: Vec<String> = paths.map(Cow::into_owned).collect();
    let words = root.descendant_tokens().filter(|it| it.kind() == Kind::Ident).map(|it| it.text());
    // An import of a whole module binds the name of its file.
    let modules = written_imports.iter().map(|it| super::imports::module_name(it));
    let mut mentioned: Vec<_> = words.chain(modules).map(|it| hash(&normalize(it))).collect();
    mentioned.sort_unstable();
    mentioned.dedup();
    let with_folded = |entry: Entry| {
        let folded = fold(&entry.name);
        (entry, folded)
    };
    let entries = entries(root).into_iter().map(with_folded).collect();
    Arc::new(Summary { entries, written_imports, mentioned: mentioned.into() })
}

impl Indexed {
    fn new(project: &Project, file: File, path: Arc<Path>) -> Self {
        let (db, is_unsaved) = (project.db(), project.has_overlay(&path));
        let summary = summary(db, file, is_unsaved).clone();
        let imported =
            summary.written_imports.iter().filter_map(|it| import_path(project.root(), &path, it));
        let imports = imported.map(|it| project.file(&it).path(db).into()).collect();
        Self { path, source: project.source(file).clone(), imports, summary, is_unsaved }
    }

    /// Each with its name folded.
    pub(crate) fn entries(&self) -> &[(Entry, String)] {
        &self.summary.entries
    }

    /// It may rarely say yes by mistake, but never no.
    pub(crate) fn mentions(&self, name: &str) -> bool {
        self.summary.mentioned.binary_search(&hash(name)).is_ok()
    }

    fn exported(&self) -> impl Iterator<Item = &SmolStr> {
        self.entries().iter().filter(|(entry, _)| entry.is_exported).map(|(entry, _)| &entry.name)
    }

    fn export_keys(&self) -> impl Iterator<Item = (SmolStr, Export)> {
        let path: Arc<std::ffi::OsStr> = self.path.as_os_str().into();
        self.exported().flat_map(move |name| {
            let export = Export { name: name.clone(), path: path.clone() };
            from_each_word(name).map(move |key| (key.into(), export.clone()))
        })
    }
}

/// A project has the buffers of all the others too.
pub(crate) fn is_in_project(root: &Path, path: &Path) -> bool {
    let nearest = path.parent().and_then(configured_root);
    path.starts_with(root) && nearest.is_none_or(|nearest| root.starts_with(nearest))
}

fn sources_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| is_source(path) && path.is_file())
}

fn hash(name: &str) -> u64 {
    FxBuildHasher.hash_one(name)
}
