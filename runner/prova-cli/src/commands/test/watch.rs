//! `prova test --watch`: after each change on disk, runs again the cases that it can affect.
//!
//! One project stays open, so a save costs the files that it concerns and no others.

mod keys;
mod triggers;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use prova_exec::{CaseId, Footprint, Outcome as CaseOutcome, Pool};
use prova_messages::cli as text;
use prova_messages::execution::count;
use prova_project::{Discovery, History, Reach, SETTINGS_FILE, Selected, is_source};
use pulso_semantics::File;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Round, open, prepare, show_problems};
use crate::arguments::Options;
use crate::console::{Console, FAINT};
use crate::exit::{Abort, Exit, Outcome};
use crate::search::{Findings, Search};
use crate::signals::Signals;
use triggers::{Trigger, Triggers};

pub(super) fn run(
    search: Search,
    options: &Options,
    signals: &Signals,
    console: &mut Console,
) -> Outcome {
    if search.settings.measures_coverage() {
        return Err(Abort::usage(text::watch_with_coverage()));
    }
    let mut triggers = Triggers::new(&search, signals)?;
    let mut watch = Watch::new(search);
    let mut trigger = Trigger::Start;
    loop {
        if let Trigger::Changes(paths) = &trigger
            && watch.needs_reopening(paths)
        {
            match open(options, console) {
                Ok(search) => (watch, trigger) = (Watch::new(search), Trigger::Start),
                Err(abort) => _ = console.abort(&abort),
            }
        }
        let has_run = watch.respond(trigger, signals, console)?;
        triggers.after_a_run(std::mem::take(&mut watch.has_started_a_process));
        let db = watch.search.project.db();
        triggers.follow(db.loaded_files().iter().map(|file| file.path(db)));
        if has_run && !signals.cancel.is_cancelled() {
            watch.show_status(console);
        }
        console.flush();
        trigger = match triggers.next() {
            _ if signals.was_received() => return Ok(Exit::Interrupted),
            _ if console.is_output_closed() => return Ok(Exit::OutputClosed),
            Some(trigger) => trigger,
            None => return Ok(Exit::Success),
        };
    }
}

struct Watch {
    search: Search,
    /// The searched files.
    files: BTreeSet<PathBuf>,
    known: FxHashMap<File, Known>,
    reach: Reach,
    history: History,
    pool: Pool,
    has_started_a_process: bool,
}

/// What the last runs showed about one file.
#[derive(Default)]
struct Known {
    cases: FxHashMap<CaseId, Last>,
    /// What each table read for its rows.
    tables: FxHashMap<CaseId, BTreeSet<PathBuf>>,
    not_passing: usize,
    /// Some case is due, or depends on more than code.
    needs_a_look: bool,
}

#[derive(Clone)]
struct Last {
    /// `None` for a case that an option left out at the start.
    outcome: Option<CaseOutcome>,
    footprint: Option<Arc<Footprint>>,
}

/// What changed on disk.
#[derive(Default)]
struct Changes {
    paths: BTreeSet<PathBuf>,
    /// A process can read any of the project's files.
    concerns_processes: bool,
}

impl Watch {
    fn new(search: Search) -> Self {
        Self {
            files: search.files().files.into_iter().collect(),
            known: FxHashMap::default(),
            reach: Reach::default(),
            history: History::load(search.project.root()),
            pool: Pool::new(search.settings.threads_for(usize::MAX)),
            has_started_a_process: false,
            search,
        }
    }

    /// The root itself stands for changes that the system lost count of.
    fn needs_reopening(&self, paths: &BTreeSet<PathBuf>) -> bool {
        let root = self.search.project.root();
        paths.contains(root) || paths.contains(&root.join(SETTINGS_FILE))
    }

    /// Says whether it showed anything.
    fn respond(
        &mut self,
        trigger: Trigger,
        signals: &Signals,
        console: &mut Console,
    ) -> Outcome<bool> {
        let (files, changes) = match &trigger {
            Trigger::Changes(paths) => self.take_in(paths),
            _ => (self.files.iter().cloned().collect(), Changes::default()),
        };
        let Search { project, settings, choice, .. } = &self.search;
        let threads = settings.threads_for(files.len());
        let mut findings = choice.find(project, &files, threads, settings, self.search.scrutiny());
        findings.cases.retain(|case| settings.admits(case.item()));
        let all = findings.cases.clone();
        match trigger {
            Trigger::Start => _ = self.search.narrow(&mut findings.cases, &self.history)?,
            Trigger::All => {}
            Trigger::Failed => {
                findings.cases.retain(|case| self.last(case).is_some_and(Last::did_not_pass))
            }
            Trigger::Changes(_) => findings.cases.retain(|case| self.is_due(case, &changes)),
        }
        show_problems(&findings, &self.search, console);
        let is_change = matches!(trigger, Trigger::Changes(_));
        let mut results = FxHashMap::default();
        if !is_change || !findings.cases.is_empty() {
            let (plans, _) = prepare::plan(project, &findings.cases, settings, &self.history);
            let plans: Vec<_> = plans.into_iter().map(Arc::new).collect();
            let round = Round {
                search: &self.search,
                findings: &findings,
                pool: &self.pool,
                cancel: &signals.cancel,
            };
            round.run(&plans, &mut self.history, console, |index, verdict| {
                self.has_started_a_process |= verdict.footprint.iter().any(|it| it.started_process);
                let last =
                    Last { outcome: Some(verdict.outcome), footprint: verdict.footprint.clone() };
                results.insert(findings.cases[index].id.clone(), last);
            })?;
        } else if changes.paths.iter().any(|path| is_source(path)) {
            console.err.say(&text::no_case_is_affected());
        } else if findings.problems.is_empty() {
            return Ok(false);
        }
        self.remember(&files, &all, &findings, results);
        Ok(true)
    }

    /// Reads what changed at `paths`. Gives the searched files that may have a case to run.
    fn take_in(&mut self, paths: &BTreeSet<PathBuf>) -> (Vec<PathBuf>, Changes) {
        let (mut changes, mut edited) = (Changes::default(), Vec::new());
        let discovery = Discovery::new(self.search.project.root(), &self.search.settings.exclude);
        let mut may_add_or_remove = false;
        for path in paths {
            let reloaded = self.search.project.reload(path);
            let is_known = self.files.contains(path) && path.is_file();
            // Saving the same text again is no change.
            if !is_known || !reloaded.is_empty() {
                changes.concerns_processes |= discovery.enters(path, path.is_dir());
                changes.paths.insert(path.clone());
            }
            may_add_or_remove |= !is_known;
            edited.extend(reloaded);
        }
        let project = &self.search.project;
        let mut files = self.reach.update(project.db(), &edited);
        files.extend(edited);
        if may_add_or_remove {
            self.files = self.search.files().files.into_iter().collect();
            let listed: FxHashSet<File> =
                self.files.iter().map(|path| project.file(path)).collect();
            self.known.retain(|file, _| listed.contains(file));
            files.extend(listed.into_iter().filter(|file| !self.known.contains_key(file)));
        }
        let looked_at = self.known.iter().filter(|(_, known)| known.needs_a_look);
        files.extend(
            looked_at.filter(|(_, known)| known.is_touched_by(&changes)).map(|(file, _)| file),
        );
        let paths = files.into_iter().map(|file| project.source(file).path().to_path_buf());
        let paths: BTreeSet<PathBuf> = paths.filter(|path| self.files.contains(path)).collect();
        (paths.into_iter().collect(), changes)
    }

    fn last(&self, case: &Selected) -> Option<&Last> {
        self.known.get(&case.catalog.file)?.cases.get(&case.id)
    }

    fn is_due(&self, case: &Selected, changes: &Changes) -> bool {
        let test = case.catalog.decl(self.search.project.db(), case.item);
        let rows = || self.known.get(&case.catalog.file)?.tables.get(&case.item().id);
        self.reach.get(test).is_none()
            || self.last(case).is_none_or(|last| last.is_touched_by(changes))
            || rows().is_some_and(|read| changes.touch(read))
    }

    /// Takes note of `all` the cases of `files`, some of which have new `results`.
    fn remember(
        &mut self,
        files: &[PathBuf],
        all: &[Selected],
        findings: &Findings,
        mut results: FxHashMap<CaseId, Last>,
    ) {
        let (project, db) = (&self.search.project, self.search.project.db());
        let mut fresh: FxHashMap<File, Known> =
            files.iter().map(|it| (project.file(it), Known::default())).collect();
        for case in all {
            let last = results.remove(&case.id).or_else(|| self.last(case).cloned());
            let last = last.unwrap_or(Last { outcome: None, footprint: None });
            let known = fresh.entry(case.catalog.file).or_default();
            known.not_passing += usize::from(last.did_not_pass());
            known.needs_a_look |=
                last.footprint.is_some() || last.outcome == Some(CaseOutcome::Cancelled);
            known.cases.insert(case.id.clone(), last);
        }
        for (file, expansion) in &findings.expansions {
            let known = fresh.entry(*file).or_default();
            let readers = expansion.tables.iter().filter(|table| !table.rows.read.is_empty());
            known.tables.extend(readers.map(|table| (table.id.clone(), table.rows.read.clone())));
            known.needs_a_look |= !known.tables.is_empty();
        }
        self.known.extend(fresh);
        self.reach.track(db, all.iter().map(|case| case.catalog.decl(db, case.item)), 0);
    }

    fn show_status(&self, console: &mut Console) {
        console.flush();
        let page = &mut console.err;
        let not_passing: usize = self.known.values().map(|known| known.not_passing).sum();
        if not_passing > 0 {
            page.say(&text::others_still_fail(count::cases(not_passing)));
        }
        let lang = page.lang;
        page.paint(FAINT, text::watching().get(lang)).write("\n\n");
    }
}

impl Known {
    fn is_touched_by(&self, changes: &Changes) -> bool {
        self.tables.values().any(|read| changes.touch(read))
            || self.cases.values().any(|last| last.is_touched_by(changes))
    }
}

impl Last {
    fn did_not_pass(&self) -> bool {
        self.outcome.is_some_and(|it| it.is_failure() || it == CaseOutcome::Cancelled)
    }

    /// A cancelled case still owes its verdict.
    fn is_touched_by(&self, changes: &Changes) -> bool {
        self.outcome == Some(CaseOutcome::Cancelled)
            || self.footprint.as_ref().is_some_and(|footprint| {
                changes.touch(&footprint.read)
                    || (footprint.started_process && changes.concerns_processes)
            })
    }
}

impl Changes {
    /// Whether a changed path is one of `read`, or is inside or around one.
    fn touch(&self, read: &BTreeSet<PathBuf>) -> bool {
        read.iter().any(|read| {
            // What is inside a folder sorts right after it.
            self.paths.range(read.clone()..).next().is_some_and(|changed| changed.starts_with(read))
                || read.ancestors().any(|folder| self.paths.contains(folder))
        })
    }
}
