//! The last result of each case.
//!
//! Results are kept by id and shown only for ids that the catalog has, so one that vanishes with a
//! half-typed name is back when the name is.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use prova_exec::{CaseId, Counts, Event, Outcome, Span, Verdict};
use prova_messages::{Message, editor as text};
use pulso_semantics::File;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::catalog::{Case, Entry, Tests};
use crate::coverage::{Covered, Gathering};
use crate::{Analysis, Revision};

/// How much of each end of a case's output is kept, in bytes.
const OUTPUT_END: usize = 1500;

#[derive(Default)]
pub(crate) struct Results {
    by_id: FxHashMap<CaseId, Arc<CaseResult>>,
    /// The failed cases that are declared in a file or have a frame in it.
    pub(crate) failed_in: ByFile,
    /// The cases that ran an `imprimir` of a file.
    pub(crate) printed_in: ByFile,
    pub(crate) covered: Option<Arc<Covered>>,
    /// The files that have shared a failure with a file, whose diagnostics follow its edits.
    linked: FxHashMap<Arc<Path>, FxHashSet<Arc<Path>>>,
    /// The cases that have been reported as outdated since they last ran.
    reported_outdated: FxHashSet<CaseId>,
}

#[derive(Default)]
pub(crate) struct ByFile(FxHashMap<Arc<Path>, BTreeMap<CaseId, Arc<CaseResult>>>);

pub(crate) struct CaseResult {
    pub(crate) verdict: Verdict,
    pub(crate) output: String,
    pub(crate) revision: Revision,
    /// Of the file that declares it.
    pub(crate) path: Arc<Path>,
}

/// A result as it stands in one snapshot.
pub(crate) struct Standing {
    pub(crate) result: Arc<CaseResult>,
    pub(crate) is_outdated: bool,
}

/// How results are summed up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Counts,
    Outcome,
    OutcomeAndDuration,
}

impl Form {
    /// For `entry`, whose cases are `cases`.
    pub(crate) fn of(entry: &Entry, cases: &[Case]) -> Self {
        let is_case = cases.first().is_some_and(|case| case.id == entry.id);
        if is_case { Self::OutcomeAndDuration } else { Self::Counts }
    }
}

/// Turns the events of one run into results. It holds no snapshot.
pub struct Recorder {
    results: Arc<Mutex<Results>>,
    revision: Revision,
    /// The file of each of the run's cases, by its place in the plan.
    paths: Vec<Arc<Path>>,
    output: FxHashMap<usize, String>,
    pub(crate) gathering: Option<Gathering>,
}

impl Recorder {
    pub(crate) fn new(analysis: &Analysis, paths: Vec<Arc<Path>>) -> Self {
        let results = analysis.memory.results.clone();
        Self {
            results,
            revision: analysis.revision,
            paths,
            output: FxHashMap::default(),
            gathering: None,
        }
    }

    /// Gives the files whose failures may have changed.
    pub fn record(&mut self, events: &[Event]) -> FxHashSet<Arc<Path>> {
        let mut changed = FxHashSet::default();
        let mut results = self.results.lock();
        for event in events {
            match event {
                Event::Stdout { index, text, .. } => {
                    *self.output.entry(*index).or_default() += text
                }
                Event::CaseFinished { id, index, verdict } => {
                    let output = both_ends(&self.output.remove(index).unwrap_or_default());
                    let (mut verdict, path) = (verdict.clone(), self.paths[*index].clone());
                    let counts = std::mem::take(&mut verdict.counts);
                    self.gathering.iter_mut().for_each(|it| it.coverage.add(*index, &counts));
                    let result = CaseResult { verdict, output, revision: self.revision, path };
                    results.insert(id, result, &mut changed);
                }
                _ => {}
            }
        }
        changed
    }

    /// After the last event of a coverage run, makes its coverage the project's.
    pub fn finish_coverage(&mut self) -> Option<Arc<Covered>> {
        let covered = self.gathering.take()?.finish();
        self.results.lock().covered = Some(covered.clone());
        Some(covered)
    }

    /// The files that declare the run's cases.
    pub fn files(&self) -> impl Iterator<Item = &Arc<Path>> {
        self.paths.chunk_by(Arc::ptr_eq).map(|same| &same[0])
    }

    /// For events from another process: adds a case of `path`, and gives its index.
    pub(crate) fn add_case(&mut self, path: Arc<Path>) -> usize {
        self.paths.push(path);
        self.paths.len() - 1
    }
}

fn both_ends(output: &str) -> String {
    if output.len() <= 2 * OUTPUT_END {
        return output.to_owned();
    }
    let start = &output[..output.floor_char_boundary(OUTPUT_END)];
    let end = &output[output.ceil_char_boundary(output.len() - OUTPUT_END)..];
    let start = start.rsplit_once('\n').map_or(start, |(lines, _)| lines);
    format!("{start}\n…\n{}", end.trim_end().split_once('\n').map_or(end, |(_, lines)| lines))
}

impl Results {
    fn insert(&mut self, id: &CaseId, result: CaseResult, changed: &mut FxHashSet<Arc<Path>>) {
        // Runs overlap, and a cancelled case says nothing.
        let is_older = self.by_id.get(id).is_some_and(|kept| kept.revision > result.revision);
        if is_older || result.verdict.outcome == Outcome::Cancelled {
            return;
        }
        let result = Arc::new(result);
        self.reported_outdated.remove(id);
        if let Some(old) = self.by_id.insert(id.clone(), result.clone()) {
            self.printed_in.remove(id, old.print_paths());
            self.failed_in.remove(id, &old.failure_paths());
            changed.extend(old.failure_paths());
        }
        let places = result.failure_paths();
        self.printed_in.add(id, &result, result.print_paths());
        self.failed_in.add(id, &result, &places);
        for path in &places {
            self.linked.entry(path.clone()).or_default().extend(places.iter().cloned());
        }
        changed.extend(places);
    }
}

impl ByFile {
    pub(crate) fn cases(&self, path: &Path) -> BTreeMap<CaseId, Arc<CaseResult>> {
        self.0.get(path).cloned().unwrap_or_default()
    }

    fn add<'a>(
        &mut self,
        id: &CaseId,
        result: &Arc<CaseResult>,
        paths: impl IntoIterator<Item = &'a Arc<Path>>,
    ) {
        for path in paths {
            self.0.entry(path.clone()).or_default().insert(id.clone(), result.clone());
        }
    }

    fn remove<'a>(&mut self, id: &CaseId, paths: impl IntoIterator<Item = &'a Arc<Path>>) {
        paths.into_iter().for_each(|path| _ = self.0.get_mut(path).map(|cases| cases.remove(id)));
    }
}

impl CaseResult {
    /// Where it failed, then its stack.
    pub(crate) fn spans(&self) -> impl Iterator<Item = &Span> {
        let locations = self.verdict.failure.iter().flat_map(|failure| {
            failure.location.iter().chain(failure.stack.iter().map(|frame| &frame.location))
        });
        locations.filter_map(|location| location.span.as_ref())
    }

    fn print_paths(&self) -> impl Iterator<Item = &Arc<Path>> {
        self.verdict.prints.iter().map(|print| print.span.source.path())
    }

    fn failure_paths(&self) -> FxHashSet<Arc<Path>> {
        let own = self.verdict.outcome.is_failure().then_some(&self.path);
        let others = own.into_iter().flat_map(|_| self.spans().map(|span| span.source.path()));
        own.into_iter().chain(others).cloned().collect()
    }
}

impl Analysis {
    pub(crate) fn result(&self, id: &str) -> Option<Arc<CaseResult>> {
        self.memory.results.lock().by_id.get(id).cloned()
    }

    pub(crate) fn standing(&self, tests: &Tests, case: Case) -> Option<Standing> {
        let result = self.result(case.id)?;
        let is_outdated = self.changed_at(tests, case, Some(&result)) > result.revision;
        Some(Standing { result, is_outdated })
    }

    /// The last change to the code that `case` reaches, or to a file that it or its rows read.
    pub(crate) fn changed_at(
        &self,
        tests: &Tests,
        case: Case,
        last: Option<&CaseResult>,
    ) -> Revision {
        let table = tests.expansion.table(&tests.catalog.items[case.item].id);
        let footprint = last.and_then(|result| result.verdict.footprint.as_ref());
        let read = table.map(|it| &it.rows.read).into_iter().chain(footprint.map(|it| &it.read));
        let code = self.code_changed_at(tests.catalog.decl(self.db(), case.item));
        read.map(|read| self.memory.freshness.last_change_to(read)).fold(code, Revision::max)
    }

    /// The cases of `file` whose results have gone out of date since this was last asked.
    pub fn newly_outdated(&self, file: File) -> Vec<CaseId> {
        if self.memory.results.lock().by_id.is_empty() {
            return Vec::new();
        }
        let tests = Tests::known(self, file);
        let cases = (0..tests.catalog.items.len()).flat_map(|item| tests.cases(item));
        let outdated = cases.filter_map(|case| {
            let standing = self.standing(&tests, case).filter(|it| it.is_outdated)?;
            Some((case.id.clone(), standing.result))
        });
        let outdated: Vec<_> = outdated.collect();
        let Results { by_id, reported_outdated, .. } = &mut *self.memory.results.lock();
        let unreplaced =
            outdated.into_iter().filter(|(id, result)| Arc::ptr_eq(&by_id[id], result));
        unreplaced.map(|(id, _)| id).filter(|id| reported_outdated.insert(id.clone())).collect()
    }

    /// The files whose failures may move, go out of date or vanish when `file` changes.
    pub fn files_sharing_failures(&self, file: File) -> Vec<Arc<Path>> {
        let path = self.path(file);
        self.memory.results.lock().linked.get(&path).into_iter().flatten().cloned().collect()
    }

    /// `✓ PASSOU 0,31 ms` for one case, and the counts for several. `None` if none has a result.
    pub(crate) fn summary(&self, tests: &Tests, cases: &[Case], form: Form) -> Option<String> {
        let standings: Vec<_> = cases.iter().filter_map(|&it| self.standing(tests, it)).collect();
        let mut counts = Counts::default();
        standings.iter().for_each(|standing| counts.add(standing.result.verdict.outcome));
        let Verdict { outcome, duration_us, .. } = standings.first()?.result.verdict;
        let words = match outcome {
            _ if form == Form::Counts => self.counted(counts),
            _ if form == Form::Outcome => self.say(outcome.label()),
            Outcome::Ignored | Outcome::Blocked => self.say(outcome.label()),
            _ => format!("{} {}", self.say(outcome.label()), self.say(duration(duration_us))),
        };
        let sign = match (counts.failures(), counts.passed) {
            (0, 0) => '○',
            (0, _) => '✓',
            _ => '✗',
        };
        let summary = format!("{sign} {words}");
        let is_outdated = standings.iter().any(|standing| standing.is_outdated);
        Some(if is_outdated { self.say(text::outdated(summary)) } else { summary })
    }

    /// The counts that are not zero, with the passes after what went wrong.
    fn counted(&self, counts: Counts) -> String {
        let mut outcomes = Outcome::ALL;
        outcomes.rotate_left(usize::from(counts.failures() > 0));
        let occurred = outcomes.into_iter().filter(|&outcome| counts.get(outcome) > 0);
        Vec::from_iter(occurred.map(|it| self.say(it.counted(counts.get(it))))).join(" · ")
    }
}

fn duration(microseconds: u64) -> Message {
    let english = format!("{:.2} ms", microseconds as f64 / 1000.0);
    Message::new(english.replace('.', ","), english)
}
