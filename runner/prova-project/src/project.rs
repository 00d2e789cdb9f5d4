//! A project's files: those on disk, under the unsaved texts of an editor.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use prova_exec::{SourceFile, paths};
use pulso_semantics::{Database, Db, File, QueryLog, Source, SourceLoader};
use rustc_hash::FxHashMap;

use crate::disk::{self, Disk};

/// Opening one reads nothing. A clone is a salsa snapshot: changing the project cancels the
/// queries of every clone, and waits until they are dropped.
///
/// Every path given to it is absolute, and without `.` or `..`.
#[derive(Clone)]
pub struct Project {
    db: Database,
    texts: Texts,
}

/// A project's unsaved texts at one moment. It is cheap to take and delays no edit.
#[derive(Clone)]
pub struct Texts {
    disk: Arc<Disk>,
    overlays: Arc<FxHashMap<PathBuf, Arc<str>>>,
}

impl Texts {
    /// A project of its own with these texts, which no edit to the original can cancel.
    pub fn open(&self) -> Project {
        let db = Database::new(self.disk.root.clone(), Arc::new(self.clone()));
        Project { db, texts: self.clone() }
    }
}

impl SourceLoader for Texts {
    fn load(&self, path: &Path) -> Source {
        self.overlays.get(path).map_or_else(|| self.disk.load(path), |it| Source::Text(it.clone()))
    }
}

impl Project {
    pub fn new(root: &Path) -> Self {
        Self::with_database(root, Database::new)
    }

    /// A project, and the log of the queries that it executes.
    pub fn observed(root: &Path) -> (Self, QueryLog) {
        let log = QueryLog::default();
        (Self::with_database(root, |root, loader| Database::observed(root, loader, &log)), log)
    }

    /// A project whose files are read by `loader` rather than from the disk.
    pub fn with_loader(root: &Path, loader: Arc<dyn SourceLoader>) -> Self {
        Self::with_database(root, |root, _| Database::new(root, loader))
    }

    fn with_database(
        root: &Path,
        open: impl FnOnce(PathBuf, Arc<dyn SourceLoader>) -> Database,
    ) -> Self {
        let disk = Arc::new(Disk { root: root.to_owned() });
        let db = open(root.to_owned(), disk.clone());
        Self { db, texts: Texts { disk, overlays: Arc::default() } }
    }

    pub fn root(&self) -> &Path {
        &self.texts.disk.root
    }

    pub fn db(&self) -> &Database {
        &self.db
    }

    pub fn texts(&self) -> Texts {
        self.texts.clone()
    }

    /// As [`Self::texts`], and with every file read so far kept as it was read.
    pub fn texts_as_read(&self) -> Texts {
        let read =
            self.db.loaded_files().into_iter().filter_map(|file| match file.source(&self.db) {
                Source::Text(text) => Some((file.path(&self.db).to_owned(), text.clone())),
                Source::Missing | Source::Unreadable(_) => None,
            });
        let mut texts = self.texts();
        Arc::make_mut(&mut texts.overlays).extend(read);
        texts
    }

    /// Use this rather than [`Db::file`]: it also finds a file whose name is not in NFC.
    pub fn file(&self, path: &Path) -> File {
        self.db.file(&disk::key(self.root(), path))
    }

    /// The text of `file` with its lines, and its path as the disk spells it.
    pub fn source(&self, file: File) -> &Arc<SourceFile> {
        source_file(&self.db, file)
    }

    /// Makes `text` the content of `path`, whatever is on disk. Says whether that is a change.
    pub fn set_overlay(&mut self, path: &Path, text: Arc<str>) -> bool {
        let path = disk::key(self.root(), path).into_owned();
        Arc::make_mut(&mut self.texts.overlays).insert(path.clone(), text.clone());
        self.db.set_source(&path, Source::Text(text))
    }

    /// Goes back to what is on disk at `path`. Says whether that is a change.
    pub fn remove_overlay(&mut self, path: &Path) -> bool {
        let path = disk::key(self.root(), path);
        Arc::make_mut(&mut self.texts.overlays).remove(&*path);
        self.load_again(&path)
    }

    pub fn has_overlay(&self, path: &Path) -> bool {
        self.texts.overlays.contains_key(&*disk::key(self.root(), path))
    }

    /// Takes note that the file or folder at `path` changed, appeared or vanished. Gives the files
    /// whose text is now another, among those that some query had read.
    pub fn reload(&mut self, path: &Path) -> Vec<File> {
        let path = disk::key(self.root(), path);
        let mut files = match self.db.loaded_file(&path) {
            Some(file) if !path.is_dir() => vec![file],
            None if path.is_file() => Vec::new(),
            _ => self.db.loaded_files(),
        };
        files.retain(|file| {
            let own = file.path(&self.db).to_owned();
            own.starts_with(&path) && !self.has_overlay(&own) && self.load_again(&own)
        });
        files
    }

    fn load_again(&mut self, path: &Path) -> bool {
        self.db.set_source(path, self.texts.disk.load(path))
    }

    /// The results of `work` for each of `items`, in order, from up to `threads` threads, this
    /// one among them.
    pub fn in_parallel<T: Sync, R: Send>(
        &self,
        threads: usize,
        items: &[T],
        work: impl Fn(&Project, &T) -> R + Sync,
    ) -> Vec<R> {
        self.in_shares(threads, items, |project, share| share.map(|it| work(project, it)).collect())
    }

    /// As [`Self::in_parallel`], for work that carries something from one item to the next. Each
    /// thread calls `work` once, and it gives one result for each item of its share.
    pub(crate) fn in_shares<T: Sync, R: Send>(
        &self,
        threads: usize,
        items: &[T],
        work: impl Fn(&Project, &mut dyn Iterator<Item = &T>) -> Vec<R> + Sync,
    ) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let share = |project: &Project| {
            let mut indexes = Vec::new();
            let mut taken = std::iter::from_fn(|| {
                let index = next.fetch_add(1, Ordering::Relaxed);
                items.get(index).inspect(|_| indexes.push(index))
            });
            let results = work(project, &mut taken);
            indexes.into_iter().zip(results).collect::<Vec<_>>()
        };
        let mut results = std::thread::scope(|scope| {
            let start = |_| {
                let (project, share) = (self.clone(), &share);
                let thread = std::thread::Builder::new().stack_size(pulso_syntax::STACK_SIZE);
                thread.spawn_scoped(scope, move || share(&project)).ok()
            };
            let others: Vec<_> = (1..threads.min(items.len())).filter_map(start).collect();
            let mut results = share(self);
            for thread in others {
                // A cancelled query unwinds, and must go on doing so with its own payload.
                results.extend(thread.join().unwrap_or_else(|it| std::panic::resume_unwind(it)));
            }
            results
        });
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

#[salsa::tracked(no_eq)]
pub(crate) fn source_file(db: &dyn Db, file: File) -> Arc<SourceFile> {
    let path = file.path(db);
    let text = match file.source(db) {
        Source::Text(text) => text.clone(),
        Source::Missing | Source::Unreadable(_) => "".into(),
    };
    let name = paths::name_from(db.root(), path);
    Arc::new(SourceFile::new(disk::spelled_on_disk(db.root(), path).into(), name.into(), text))
}
