//! The database of one project, and its only input: the text of each file.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dashmap::DashMap;
use prova_messages::Message;
use pulso_syntax::Parse;
use rustc_hash::FxBuildHasher;
use salsa::{Durability, Setter};

use crate::library;

/// What is at a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// Decoded, and without a byte order mark.
    Text(Arc<str>),
    Missing,
    /// It exists but gives no text. The reason names the cause, and the line where there is one.
    Unreadable(Message),
}

/// Gives a file's text the first time that a query needs it. Later changes must be told to
/// [`Database::set_source`].
pub trait SourceLoader: Send + Sync + std::panic::RefUnwindSafe {
    fn load(&self, path: &Path) -> Source;
}

/// The same at every path, for a database without a disk.
impl SourceLoader for Source {
    fn load(&self, _: &Path) -> Source {
        self.clone()
    }
}

/// The names of the queries that a database executes, by which tests count its work.
#[derive(Clone, Default)]
pub struct QueryLog(Arc<Mutex<Vec<String>>>);

impl QueryLog {
    /// Those executed since the last call.
    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.names())
    }

    fn names(&self) -> MutexGuard<'_, Vec<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[salsa::input(debug)]
pub struct File {
    /// Absolute and without `.` or `..`; for a file of the library, only its name.
    #[returns(deref)]
    pub path: PathBuf,
    #[returns(copy)]
    pub is_library: bool,
    pub source: Source,
}

impl File {
    /// Empty for a file that is missing or unreadable.
    pub fn text(self, db: &dyn Db) -> &str {
        match self.source(db) {
            Source::Text(text) => text,
            Source::Missing | Source::Unreadable(_) => "",
        }
    }
}

#[salsa::tracked(no_eq)]
pub fn parse(db: &dyn Db, file: File) -> Parse {
    pulso_syntax::parse(file.text(db))
}

#[salsa::db]
pub trait Db: salsa::Database {
    /// Where an import that starts with `/` starts.
    fn root(&self) -> &Path;

    /// The file at `path`, loaded if this is its first use. A path with nothing at it has a `File`
    /// too, so that a failed import is tried again once it appears.
    fn file(&self, path: &Path) -> File;
}

/// A clone is a snapshot for another thread. A change cancels the queries of all snapshots, by
/// unwinding, and waits until they are dropped.
#[salsa::db]
#[derive(Clone)]
pub struct Database {
    storage: salsa::Storage<Self>,
    files: Arc<Files>,
}

struct Files {
    root: PathBuf,
    loader: Arc<dyn SourceLoader>,
    by_path: DashMap<PathBuf, File, FxBuildHasher>,
}

impl Database {
    pub fn new(root: PathBuf, loader: Arc<dyn SourceLoader>) -> Self {
        Self::with_storage(salsa::Storage::new(None), root, loader)
    }

    /// A database that writes to `log`.
    pub fn observed(root: PathBuf, loader: Arc<dyn SourceLoader>, log: &QueryLog) -> Self {
        let log = log.clone();
        let on_event = move |event: salsa::Event| {
            if let salsa::EventKind::WillExecute { database_key } = event.kind {
                salsa::with_attached_database(|db| {
                    log.names()
                        .push(db.ingredient_debug_name(database_key.ingredient_index()).into());
                });
            }
        };
        Self::with_storage(salsa::Storage::new(Some(Box::new(on_event))), root, loader)
    }

    fn with_storage(
        storage: salsa::Storage<Self>,
        root: PathBuf,
        loader: Arc<dyn SourceLoader>,
    ) -> Self {
        Self { storage, files: Arc::new(Files { root, loader, by_path: DashMap::default() }) }
    }

    /// Replaces what is at `path`, and says whether that differs from what the database held.
    pub fn set_source(&mut self, path: &Path, source: Source) -> bool {
        let file = self.file_or_insert(path, || source.clone());
        let differs = *file.source(self) != source;
        if differs {
            file.set_source(self).to(source);
        }
        differs
    }

    /// The file at `path` if a query has asked for it. Changes to any other need not be told.
    pub fn loaded_file(&self, path: &Path) -> Option<File> {
        self.files.by_path.get(path).map(|entry| *entry)
    }

    /// Every file asked for so far, the missing ones included, in no order.
    pub fn loaded_files(&self) -> Vec<File> {
        let files = self.files.by_path.iter().map(|entry| *entry);
        files.filter(|file| !file.is_library(self)).collect()
    }

    fn file_or_insert(&self, path: &Path, load: impl FnOnce() -> Source) -> File {
        if let Some(file) = self.loaded_file(path) {
            return file;
        }
        let embedded = library::text_at(path);
        // Loaded before the map is locked, so that one slow read does not hold up other threads.
        let source = embedded.map_or_else(load, |text| Source::Text(text.into()));
        let source_durability =
            if embedded.is_some() { Durability::NEVER_CHANGE } else { Durability::LOW };
        *self.files.by_path.entry(path.to_owned()).or_insert_with(|| {
            File::builder(path.to_owned(), embedded.is_some(), source)
                .durability(Durability::NEVER_CHANGE)
                .source_durability(source_durability)
                .new(self)
        })
    }
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn root(&self) -> &Path {
        &self.files.root
    }

    fn file(&self, path: &Path) -> File {
        self.file_or_insert(path, || self.files.loader.load(path))
    }
}
