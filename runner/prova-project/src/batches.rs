//! Splits a large run, so that it never holds the trees and types of all its files at once.
//!
//! A database keeps about fifty times the size of its files, and a plan keeps five. Files that
//! import little can be planned a batch at a time, each batch in a database that is then dropped:
//! memory is used again while it is still in the cache, and linking is parallel too.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use pulso_semantics::{DeclKind, declarations, imported_module};
use rustc_hash::FxHashSet;

use crate::{Project, Settings, Texts};

/// Each batch reads the library again, which this much source makes up for.
const BATCH_BYTES: usize = 80 << 10;
/// Each batch also checks again what it imports, so that may be at most this part of it.
const IMPORTED_PART: usize = 4;
/// Starting a thread costs as much as checking this much source.
const THREAD_BYTES: usize = 8 << 10;

impl Project {
    /// The results of `work` for consecutive parts of `files`. There is always at least one.
    ///
    /// `work` is given a project to use and how many threads to use it on. For all but the last
    /// part, that is a project of its own. The last has the files that share too much code to be
    /// taken apart, or all of them if they are few.
    pub fn in_batches<R: Send>(
        &self,
        files: &[PathBuf],
        settings: &Settings,
        work: impl Fn(&Project, &[PathBuf], usize) -> R + Sync,
    ) -> Vec<R> {
        let sizes: Vec<usize> = files.iter().map(|path| size(path)).collect();
        let batches = batches(&sizes, |tasks| settings.threads_for(tasks));
        let first_refused = AtomicUsize::new(if batches.len() > 2 { files.len() } else { 0 });
        let apart = |project: &Project, batch: &std::ops::Range<usize>| {
            let own = (batch.start < first_refused.load(Ordering::Relaxed))
                .then(|| project.texts().open())?;
            let allowance =
                sizes[batch.clone()].iter().sum::<usize>().max(BATCH_BYTES) / IMPORTED_PART;
            if !own.imports_at_most(&files[batch.clone()], allowance) {
                first_refused.fetch_min(batch.start, Ordering::Relaxed);
                return None;
            }
            Some(work(&own, &files[batch.clone()], 1))
        };
        let threads = settings.threads_for(if batches.len() > 2 { batches.len() } else { 1 });
        let results = self.in_parallel(threads, &batches, apart);
        let mut results: Vec<R> = results.into_iter().map_while(|result| result).collect();

        let rest = first_refused.into_inner();
        if rest < files.len() || results.is_empty() {
            let threads = settings.threads_for(sizes[rest..].iter().sum::<usize>() / THREAD_BYTES);
            results.push(work(self, &files[rest..], threads));
        }
        results
    }

    /// Whether all that `paths` import, however indirectly, adds at most `bytes` to them.
    fn imports_at_most(&self, paths: &[PathBuf], bytes: usize) -> bool {
        let db = self.db();
        let mut pending: Vec<_> = paths.iter().map(|path| self.file(path)).collect();
        let mut seen: FxHashSet<_> = pending.iter().copied().collect();
        let mut added = 0;
        while let Some(file) = pending.pop() {
            let imports =
                declarations(db, file).iter().filter(|it| it.kind(db) == DeclKind::Import);
            for imported in imports.filter_map(|&import| imported_module(db, import)) {
                if !imported.is_library(db) && seen.insert(imported) {
                    added += imported.text(db).len();
                    pending.push(imported);
                }
            }
            if added > bytes {
                return false;
            }
        }
        true
    }
}

impl Texts {
    /// Gives `work` each of `files` in turn, for when memory matters more than time.
    ///
    /// A database is dropped once it has read as much for itself as for what it imports. So however
    /// the files import each other, that at most doubles the work.
    pub fn in_turn(&self, files: &[PathBuf], mut work: impl FnMut(&Project, &Path)) {
        let sizes: Vec<usize> = files.iter().map(|path| size(path)).collect();
        let (mut project, mut own) = (self.open(), 0);
        for batch in batches(&sizes, |_| 1) {
            files[batch.clone()].iter().for_each(|path| work(&project, path));
            own += sizes[batch].iter().sum::<usize>();
            let db = project.db();
            if 2 * own >= db.loaded_files().into_iter().map(|file| file.text(db).len()).sum() {
                (project, own) = (self.open(), 0);
            }
        }
    }
}

fn size(path: &Path) -> usize {
    path.metadata().map_or(0, |metadata| metadata.len() as usize)
}

/// About equal in size, and as many for each thread, so that none waits for another at the end.
fn batches(sizes: &[usize], threads_for: impl Fn(usize) -> usize) -> Vec<std::ops::Range<usize>> {
    let mut bytes_left: usize = sizes.iter().sum();
    let fewest = bytes_left.div_ceil(BATCH_BYTES).max(1);
    let count = if fewest > 2 { fewest.next_multiple_of(threads_for(fewest)) } else { fewest };
    let (mut batches, mut start, mut bytes) = (Vec::new(), 0, 0);
    for (index, size) in sizes.iter().enumerate() {
        bytes += size;
        let share = bytes_left / count.saturating_sub(batches.len()).max(1);
        let next = sizes.get(index + 1);
        if next.is_none_or(|next| bytes + next / 2 > share) {
            batches.push(start..index + 1);
            (start, bytes_left, bytes) = (index + 1, bytes_left - bytes, 0);
        }
    }
    batches
}
