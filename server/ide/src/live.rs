//! Live mode: which cases are due to run again.
//!
//! A case is due while something that it depends on has changed later than both its last result
//! and the start of live mode. No list of due cases is kept, so none can be lost when a run is
//! cancelled: only the files to look in again are.

use std::path::{Path, PathBuf};

use prova_exec::{Cancel, CaseId};
use prova_project::{Selected, Selector};
use pulso_semantics::{Decl, File, TestKind};
use rustc_hash::FxHashSet;

use crate::catalog::{Case, Tests};
use crate::runs::{self, Run};
use crate::{Analysis, Revision, Touched};

pub struct Live {
    include: Option<FxHashSet<String>>,
    exclude: FxHashSet<String>,
    started_at: Revision,
    latest: Option<Latest>,
    /// The files with due cases that start processes.
    awaiting_save: FxHashSet<File>,
}

/// The last run that live mode started.
struct Latest {
    cancel: Cancel,
    revision: Revision,
    files: FxHashSet<File>,
    ids: FxHashSet<CaseId>,
}

/// What a change calls for.
pub struct Rerun {
    pub run: Run,
    pub cancel: Cancel,
    pub starts_processes: bool,
}

struct Due {
    case: Selected,
    changed_at: Revision,
    starts_process: bool,
}

impl Live {
    pub fn new(include: Option<Vec<String>>, exclude: Vec<String>, now: Revision) -> Self {
        let ids =
            |ids: Vec<String>| ids.iter().map(|id| prova_exec::paths::nfc(id).into()).collect();
        Self {
            include: include.map(ids),
            exclude: ids(exclude),
            started_at: now,
            latest: None,
            awaiting_save: FxHashSet::default(),
        }
    }

    /// Cancels the older run if `touched` overtakes it, and plans the cases that are due, those
    /// of `edited` first. Processes start only while `is_saved`. `is_listed` tells the project's
    /// own files from those that it only imports.
    pub fn rerun(
        &mut self,
        analysis: &Analysis,
        touched: &Touched,
        edited: Option<&Path>,
        is_saved: bool,
        is_listed: impl Fn(&Path) -> bool,
    ) -> Option<Rerun> {
        let mut files = touched.files.clone();
        files.extend(self.awaiting_save.iter().filter(|_| is_saved));
        files.retain(|&file| is_listed(&analysis.path(file)));
        let mut due: Vec<Due> =
            files.iter().flat_map(|&it| self.due(analysis, it, is_saved)).collect();
        if let Some(latest) = &self.latest {
            let is_running =
                |it: &Due| it.changed_at <= latest.revision && latest.ids.contains(&it.case.id);
            if !touched.changed_code && due.iter().all(is_running) {
                return None;
            }
            latest.cancel.cancel();
            let unfinished: Vec<File> = latest.files.difference(&files).copied().collect();
            due.extend(unfinished.into_iter().flat_map(|file| self.due(analysis, file, is_saved)));
        }
        due.sort_by_cached_key(|it| {
            let path = it.case.catalog.source.path();
            (edited != Some(path), path.clone())
        });
        let starts_processes = due.iter().any(|it| it.starts_process);
        let cases: Vec<Selected> = due.into_iter().map(|it| it.case).collect();
        if cases.is_empty() {
            self.latest = None;
            return None;
        }
        let mut settings = (*analysis.settings).clone();
        settings.run.no_exec |= !is_saved;
        let (run, cancel) = (runs::plan(analysis, &cases, &settings), Cancel::default());
        self.latest = Some(Latest {
            cancel: cancel.clone(),
            revision: analysis.revision,
            files: cases.iter().map(|case| case.catalog.file).collect(),
            ids: cases.into_iter().map(|case| case.id).collect(),
        });
        Some(Rerun { run, cancel, starts_processes })
    }

    fn due(&mut self, analysis: &Analysis, file: File, is_saved: bool) -> Vec<Due> {
        track_tests(analysis, file);
        let tests = Tests::known(analysis, file);
        let mut found = rustc_hash::FxHashMap::default();
        let mut awaits_save = false;
        for (item, declared) in tests.catalog.items.iter().enumerate() {
            let Some(tracked) = analysis.tracked(tests.catalog.decl(analysis.db(), item)) else {
                continue;
            };
            // A table is touched again once its rows are computed.
            let lacks_rows =
                declared.kind == TestKind::Table && !analysis.has_fresh_rows(&tests.catalog, item);
            if tracked.effects.is_blocked || lacks_rows || !analysis.settings.admits(declared) {
                continue;
            }
            for case in tests.cases(item) {
                let Some(changed_at) =
                    self.due_since(analysis, &tests, case, tracked.effects.may_read_files)
                else {
                    continue;
                };
                let starts_process = tracked.effects.may_start_process;
                if starts_process && !is_saved {
                    awaits_save = true;
                } else {
                    found.insert(case.id.clone(), (changed_at, starts_process));
                }
            }
        }
        // The set only grows: a save that an edit overtakes must leave the file in it.
        self.awaiting_save.extend(awaits_save.then_some(file));
        if found.is_empty() {
            return Vec::new();
        }
        let selectors: Vec<_> = found.keys().map(|id| Selector::Id(id.to_string())).collect();
        let cases = analysis.project.select(file, &selectors, &|_| tests.expansion.clone());
        let due = cases.into_iter().filter(|case| self.watches(case)).filter_map(|case| {
            let &(changed_at, starts_process) = found.get(&case.id)?;
            Some(Due { case, changed_at, starts_process })
        });
        due.collect()
    }

    fn due_since(
        &self,
        analysis: &Analysis,
        tests: &Tests,
        case: Case,
        may_read: bool,
    ) -> Option<Revision> {
        let last = analysis.result(case.id);
        let mut changed_at = analysis.changed_at(tests, case, last.as_deref());
        // What a case reads is known only from running the code that it has now.
        let code_changed_at =
            analysis.code_changed_at(tests.catalog.decl(analysis.db(), case.item));
        let ran_at = last.map(|result| result.revision).unwrap_or_default();
        if may_read && ran_at < code_changed_at {
            changed_at = changed_at.max(analysis.memory.freshness.last_data_change());
        }
        (changed_at > self.started_at.max(ran_at)).then_some(changed_at)
    }

    fn watches(&self, case: &Selected) -> bool {
        let is_in = |ids: &FxHashSet<String>| case.enclosing_ids().any(|id| ids.contains(id));
        self.include.as_ref().is_none_or(is_in) && !is_in(&self.exclude)
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.latest.iter().for_each(|latest| latest.cancel.cancel());
    }
}

/// Learns what the tests of `files` reach, which live mode must know before the first edit.
pub fn prepare(analysis: &Analysis, files: &[PathBuf]) {
    files.iter().for_each(|path| track_tests(analysis, analysis.project.file(path)));
}

fn track_tests(analysis: &Analysis, file: File) {
    let declared = pulso_semantics::declared_tests(analysis.db(), file).iter();
    let tests = declared.filter(|test| !matches!(test.kind, TestKind::Group | TestKind::Benchmark));
    analysis.track(file, &tests.map(|test| test.decl).collect::<Vec<Decl>>());
}
