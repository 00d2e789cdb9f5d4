//! When the code that a test reaches, or a file that it read, last changed.
//!
//! Nothing is ever marked as outdated. A result keeps the revision that it ran at, and is outdated
//! when a change is later than that, so it does not matter which of the two the server hears first.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use parking_lot::{Mutex, MutexGuard};
use prova_project::{Reach, Tracked};
use pulso_semantics::{Decl, File};
use rustc_hash::FxHashSet;

use crate::{Analysis, Revision};

#[derive(Default)]
pub(crate) struct Freshness {
    /// Held while queries run, so the host never takes it.
    reach: Mutex<Reach>,
    changes: Mutex<Changes>,
}

#[derive(Default)]
struct Changes {
    /// Texts that the index has not been told of.
    unindexed: Vec<File>,
    on_disk: BTreeMap<PathBuf, Revision>,
    /// The last change on disk to something that is not a source file.
    last_of_data: Revision,
    /// The files with a test or a table that reads from the disk.
    readers: FxHashSet<File>,
    touched: Touched,
}

/// Where to look for tests and tables that changes have put out of date.
#[derive(Clone, Default)]
pub struct Touched {
    pub files: FxHashSet<File>,
    /// Some edit was to more than comments and spacing, in code that a known test reaches.
    pub changed_code: bool,
}

impl Freshness {
    pub(crate) fn texts_changed(&self, files: &[File]) {
        let mut changes = self.changes.lock();
        changes.unindexed.extend(files);
        changes.touched.files.extend(files);
    }

    pub(crate) fn disk_changed(&self, path: &Path, now: Revision) {
        let changes = &mut *self.changes.lock();
        changes.on_disk.insert(path.to_owned(), now);
        if !prova_project::is_source(path) {
            changes.last_of_data = now;
        }
        changes.touched.files.extend(&changes.readers);
    }

    pub(crate) fn add_reader(&self, file: File) {
        self.changes.lock().readers.insert(file);
    }

    pub(crate) fn last_data_change(&self) -> Revision {
        self.changes.lock().last_of_data
    }

    /// The last change at, below or to a folder above any of `read`.
    pub(crate) fn last_change_to(&self, read: &BTreeSet<PathBuf>) -> Revision {
        let on_disk = &self.changes.lock().on_disk;
        let changes = read.iter().flat_map(|path| {
            let later =
                on_disk.range::<Path, _>((Bound::Excluded(path.as_path()), Bound::Unbounded));
            let below = later.take_while(move |(other, _)| other.starts_with(path));
            below.map(|(_, at)| at).chain(path.ancestors().filter_map(|it| on_disk.get(it)))
        });
        changes.copied().max().unwrap_or_default()
    }
}

impl Analysis {
    /// What is known of `decl`. `None` if it was never tracked, or has changed since.
    pub(crate) fn tracked(&self, decl: Decl<'_>) -> Option<Tracked> {
        self.reach()?.get(decl)
    }

    /// The revision since which nothing that `decl` reaches is known to have changed.
    pub(crate) fn code_changed_at(&self, decl: Decl<'_>) -> Revision {
        self.tracked(decl).map_or(self.text_revision, |tracked| tracked.since)
    }

    /// From now on, tell whether what `roots` of `file` reach changes.
    pub(crate) fn track<'db>(&'db self, file: File, roots: &[Decl<'db>]) {
        let Some(mut reach) = self.reach() else { return };
        reach.track(self.db(), roots.iter().copied(), self.text_revision);
        let mut tracked = roots.iter().filter_map(|&root| reach.get(root));
        if tracked.any(|it| it.effects.may_read_files || it.effects.may_start_process) {
            self.memory.freshness.add_reader(file);
        }
    }

    /// Gives `look` what changes have touched since it last returned.
    pub fn take_touched<R>(&self, look: impl FnOnce(&Touched) -> R) -> R {
        /// Puts them back if an edit cancels `look`.
        struct Loan<'a>(&'a Freshness, Touched);
        impl Drop for Loan<'_> {
            fn drop(&mut self) {
                let touched = &mut self.0.changes.lock().touched;
                touched.files.extend(&self.1.files);
                touched.changed_code |= self.1.changed_code;
            }
        }
        drop(self.reach());
        let freshness = &self.memory.freshness;
        let touched = std::mem::take(&mut freshness.changes.lock().touched);
        let mut loan = Loan(freshness, touched);
        let result = look(&loan.1);
        loan.1 = Touched::default();
        result
    }

    /// Has the next [`Self::take_touched`] include `file`.
    pub fn touch(&self, file: File) {
        self.memory.freshness.changes.lock().touched.files.insert(file);
    }

    /// The index, brought up to this snapshot's texts.
    fn reach(&self) -> Option<MutexGuard<'_, Reach>> {
        let Freshness { reach, changes } = &self.memory.freshness;
        let mut reach = (!self.is_detached).then(|| reach.lock())?;
        let unindexed = changes.lock().unindexed.clone();
        if !unindexed.is_empty() {
            let dropped = reach.update(self.db(), &unindexed);
            let mut changes = changes.lock();
            changes.unindexed.clear();
            changes.touched.changed_code |= !dropped.is_empty();
            changes.touched.files.extend(dropped);
        }
        Some(reach)
    }
}
