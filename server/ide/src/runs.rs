//! From a selection to a run that needs no snapshot.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use prova_exec::{Columns, Event, Failure, Location, Plan, Position, Span};
use prova_project::{Mode, Selected, Settings, UnknownId, split_id};
use pulso_semantics::{Database, Decl, fingerprint};
use text_size::{TextRange, TextSize};

use crate::catalog::Tests;
use crate::coverage::Gathering;
use crate::{Analysis, Recorder};

/// Fewer are not worth starting one.
const CASES_FOR_A_THREAD: usize = 500;

pub struct Run {
    pub plan: Arc<Plan>,
    pub recorder: Recorder,
}

/// The cases at or below `include`, or all, less those at or below `exclude`. `files` are the
/// project's, and are needed only for the whole project or a folder.
pub fn select(
    analysis: &Analysis,
    include: Option<&[String]>,
    exclude: &[String],
    files: &[PathBuf],
    settings: &Settings,
) -> Result<Vec<Selected>, UnknownId> {
    let project = &analysis.project;
    let files_under = |folder: &Path| {
        let files: Vec<_> = files.iter().filter(|it| it.starts_with(folder)).cloned().collect();
        crate::catalog::parse_all(analysis, &files);
        files
    };
    let expand = |catalog: &_| analysis.fresh_rows(catalog, settings);
    project.select_ids(include, exclude, settings, &files_under, &expand)
}

pub fn plan(analysis: &Analysis, cases: &[Selected], settings: &Settings) -> Run {
    run_of(analysis, cases, analysis.project.plan(cases, settings, Mode::Normal))
}

/// A run that also measures which of the code in `files` its cases reach.
pub fn plan_coverage(
    analysis: &Analysis,
    cases: &[Selected],
    files: &[PathBuf],
    settings: &Settings,
) -> Run {
    let (plan, coverage) = analysis.project.plan_coverage(cases, files, settings);
    let mut run = run_of(analysis, cases, plan);
    run.recorder.gathering = Some(Gathering::new(coverage, cases));
    run
}

fn run_of(analysis: &Analysis, cases: &[Selected], mut plan: Plan) -> Run {
    plan.options.notes_prints = true;
    let by_file: Vec<_> = cases.chunk_by(|a, b| a.catalog.file == b.catalog.file).collect();
    // Tracking is serial, and most of its time would go to these.
    let threads =
        analysis.settings.threads_for(by_file.len().min(cases.len() / CASES_FOR_A_THREAD));
    analysis.project.in_parallel(threads, &by_file, |project, of_file| {
        tests_of(project.db(), of_file).for_each(|test| _ = fingerprint(project.db(), test));
    });
    for of_file in by_file {
        let roots: Vec<Decl> = tests_of(analysis.db(), of_file).collect();
        analysis.track(of_file[0].catalog.file, &roots);
    }
    let paths = cases.iter().map(|case| case.catalog.source.path().clone()).collect();
    Run { plan: Arc::new(plan), recorder: Recorder::new(analysis, paths) }
}

/// The test of each of `cases`, once for all the rows of a table.
fn tests_of<'db>(db: &'db Database, cases: &[Selected]) -> impl Iterator<Item = Decl<'db>> {
    cases.chunk_by(|a, b| a.item == b.item).map(|rows| rows[0].catalog.decl(db, rows[0].item))
}

/// A run in another process, such as the debugger's, of the texts of one snapshot.
pub struct ForeignRun {
    pub recorder: Recorder,
    indexes: rustc_hash::FxHashMap<prova_exec::CaseId, usize>,
}

impl ForeignRun {
    pub fn new(analysis: &Analysis) -> Self {
        Self { recorder: Recorder::new(analysis, Vec::new()), indexes: Default::default() }
    }

    /// Gives an event that was read from JSON what it would have had in this process.
    pub fn adopt(&mut self, analysis: &Analysis, event: &mut Event) {
        if let Event::CaseFinished { verdict, .. } = event
            && let Some(failure) = &mut verdict.failure
        {
            let Failure { location, stack, expression, .. } = Arc::make_mut(failure);
            for location in location.iter_mut().chain(stack.iter_mut().map(|it| &mut it.location)) {
                location.span = Some(span_at(analysis, location, expression.as_deref()));
            }
        }
        let (Event::Stdout { id, index, .. } | Event::CaseFinished { id, index, .. }) = event
        else {
            return;
        };
        *index = *self.indexes.entry(id.clone()).or_insert_with(|| {
            let file = file_named(analysis, split_id(id).0);
            let tests = Tests::known(analysis, file);
            let root = tests.case(id).map(|case| tests.catalog.decl(analysis.db(), case.item));
            analysis.track(file, root.as_slice());
            self.recorder.add_case(analysis.path(file))
        });
    }
}

fn file_named(analysis: &Analysis, name: &str) -> pulso_semantics::File {
    analysis.project.file(&prova_exec::paths::normalized(&analysis.project.root().join(name)))
}

/// `expression` if it stands at `location`, or else the rest of that line.
fn span_at(analysis: &Analysis, location: &Location, expression: Option<&str>) -> Span {
    let source = analysis.project.source(file_named(analysis, &location.file)).clone();
    let [line, column] = [location.line, location.column].map(|it| it.saturating_sub(1));
    let start = source.offset(Position { line, column }, Columns::CodePoints);
    let range = match expression.filter(|it| source.text()[start.into()..].starts_with(it)) {
        Some(expression) => TextRange::at(start, TextSize::of(expression)),
        None => TextRange::new(start, source.line_range(line).end()),
    };
    Span { source, range }
}
