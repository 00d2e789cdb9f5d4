//! The project that takes changes, and the snapshots that features read.

use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use prova_messages::{Lang, Message};
use prova_project::{Project, Settings};
use pulso_semantics::{Database, File};

use crate::freshness::Freshness;
use crate::importers::Importers;
use crate::results::Results;
use crate::rows::RowCache;

/// The caller's count of changes, to texts and on disk.
pub type Revision = u64;

pub struct Host {
    /// The one analysis that is never handed out, only cloned.
    pub(crate) latest: Analysis,
}

/// A change to the [`Host`] cancels its queries, by unwinding, and waits until it is dropped.
#[derive(Clone)]
pub struct Analysis {
    pub project: Project,
    pub settings: Arc<Settings>,
    pub(crate) revision: Revision,
    /// When a text last changed.
    pub(crate) text_revision: Revision,
    /// It has a database of its own, whose declarations the shared index does not know.
    pub(crate) is_detached: bool,
    pub(crate) memory: Arc<Memory>,
}

/// No lock here is taken while the host changes, other than for a moment.
#[derive(Default)]
pub(crate) struct Memory {
    pub(crate) freshness: Freshness,
    pub(crate) results: Arc<Mutex<Results>>,
    pub(crate) mutations: crate::mutation::Mutations,
    pub(crate) rows: RowCache,
    pub(crate) index: crate::editing::index::Index,
    pub(crate) importers: Importers,
}

impl Host {
    /// The results of a `predecessor`, which had other settings, are kept as outdated.
    pub fn new(root: &Path, settings: Settings, now: Revision, predecessor: Option<&Host>) -> Self {
        let results = predecessor.map(|host| host.latest.memory.results.clone());
        let latest = Analysis {
            project: Project::new(root),
            settings: Arc::new(settings),
            revision: now,
            text_revision: now,
            is_detached: false,
            memory: Arc::new(Memory { results: results.unwrap_or_default(), ..Memory::default() }),
        };
        Self { latest }
    }

    /// Sets the unsaved text of `path`, or goes back to the disk's. Says whether that is a change.
    pub fn set_buffer(&mut self, path: &Path, text: Option<Arc<str>>, now: Revision) -> bool {
        let project = &mut self.latest.project;
        // Loading first makes this a change that cancels, so no earlier snapshot sees the new text.
        let file = project.file(path);
        let is_change = match text {
            Some(text) => project.set_overlay(path, text),
            None => project.remove_overlay(path),
        };
        if is_change {
            self.texts_changed(&[file], now);
        }
        is_change
    }

    /// Reads `path` again, a file or a folder. Gives the known source files whose text changed.
    pub fn reload(&mut self, path: &Path, now: Revision) -> Vec<Arc<Path>> {
        let files = self.latest.project.reload(path);
        if !files.is_empty() {
            self.texts_changed(&files, now);
        }
        files.into_iter().map(|file| self.latest.path(file)).collect()
    }

    /// Takes note that something is different at `path`, for the cases and rows that read it.
    pub fn disk_changed(&mut self, path: &Path, now: Revision) {
        self.latest.revision = now;
        self.latest.memory.freshness.disk_changed(path, now);
        self.latest.memory.index.disk_changed(path);
        let may_add_tests = prova_project::is_source(path) || path.is_dir();
        if may_add_tests && !self.latest.project.has_overlay(path) {
            self.latest.text_revision = now;
        }
    }

    /// Has the tests of `files` looked at again if anything changed after `revision`.
    pub fn touch_if_changed_since<'a>(
        &self,
        revision: Revision,
        files: impl Iterator<Item = &'a Arc<Path>>,
    ) -> bool {
        let has_changed = self.latest.revision > revision;
        files
            .take_while(|_| has_changed)
            .for_each(|it| self.latest.touch(self.latest.project.file(it)));
        has_changed
    }

    /// The source files that queries have asked for, those that were missing included.
    pub fn loaded_paths(&self) -> Vec<Arc<Path>> {
        let db = self.latest.db();
        db.loaded_files().into_iter().map(|file| file.path(db).into()).collect()
    }

    /// The project as it was at `revision`, unless a text has changed since.
    pub fn snapshot(&self, revision: Revision) -> Option<Analysis> {
        (self.latest.text_revision <= revision)
            .then(|| Analysis { revision, ..self.latest.clone() })
    }

    /// The project with the `buffers` that it had at `revision`, in a database that no change can
    /// cancel. It starts cold, so this is for finishing what a change has overtaken.
    pub fn detached<'a>(
        &self,
        revision: Revision,
        buffers: impl Iterator<Item = (&'a Path, Arc<str>)>,
    ) -> Analysis {
        let mut project = Project::new(self.latest.project.root());
        buffers.for_each(|(path, text)| _ = project.set_overlay(path, text));
        let (settings, memory) = (self.latest.settings.clone(), self.latest.memory.clone());
        Analysis { project, settings, revision, text_revision: revision, is_detached: true, memory }
    }

    fn texts_changed(&mut self, files: &[File], now: Revision) {
        (self.latest.revision, self.latest.text_revision) = (now, now);
        self.latest.memory.freshness.texts_changed(files);
        self.latest.memory.index.texts_changed(self.latest.db(), files);
    }
}

impl Analysis {
    pub fn db(&self) -> &Database {
        self.project.db()
    }

    /// As the disk spells it.
    pub fn path(&self, file: File) -> Arc<Path> {
        self.project.source(file).path().clone()
    }

    pub fn lang(&self) -> Lang {
        self.settings.language()
    }

    /// `message` in the project's language.
    pub fn say(&self, message: Message) -> String {
        message.get(self.lang()).to_owned()
    }
}
