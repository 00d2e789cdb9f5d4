//! The Run and Debug buttons above a file's tests and its `principal`.

use prova_exec::CaseId;
use prova_messages::{Message, editor as text};
use pulso_semantics::{File, entry_point};
use text_size::TextRange;

use crate::Analysis;
use crate::catalog::Tests;
use crate::lines::clipped;
use crate::results::Form;

/// In characters. Several rows may share a line.
const LONGEST_ROW_NAME: usize = 30;

pub struct Lens {
    pub range: TextRange,
    pub title: String,
    pub command: Command,
}

/// What a lens or a code action asks the server to do.
#[derive(Clone)]
pub enum Command {
    /// The cases at or below these ids, or with `None` the whole project.
    Run(Option<Vec<CaseId>>),
    RunWithCoverage,
    Debug(CaseId),
    /// The file's `principal`.
    RunProgram,
    DebugProgram,
    /// The tests that reach the function of the file that has this name.
    RunReaching(String),
    /// The function with that name.
    Mutate(String),
    CancelRuns,
    ToggleLive,
}

pub fn lenses(analysis: &Analysis, file: File) -> Vec<Lens> {
    let mut tests = Tests::known(analysis, file);
    if tests.lacks_rows(analysis) {
        tests = Tests::fresh(analysis, file, &analysis.settings);
    }
    let entries = tests.entries(analysis);
    let mut lenses = Vec::new();
    let mut add = |range, id: &CaseId, [run, debug]: [Message; 2], result: Option<String>| {
        let title =
            result.iter().fold(analysis.say(run), |run, result| format!("{run} · {result}"));
        lenses.push(Lens { range, title, command: Command::Run(Some(vec![id.clone()])) });
        lenses.push(Lens {
            range,
            title: analysis.say(debug),
            command: Command::Debug(id.clone()),
        });
    };
    if !entries.is_empty() {
        let cases: Vec<_> = (0..tests.catalog.items.len()).flat_map(|it| tests.cases(it)).collect();
        let (titles, result) = (
            [text::run_file(), text::debug_file()],
            analysis.summary(&tests, &cases, Form::Counts),
        );
        add(TextRange::default(), tests.catalog.id(), titles, result);
    }
    for entry in entries.iter().filter(|entry| entry.is_written()) {
        let cases = tests.cases_under(entry);
        let form = if entry.is_row { Form::Outcome } else { Form::of(entry, &cases) };
        let (range, run) = match entry.is_row {
            true => (entry.range, text::run_named(clipped(&entry.label, LONGEST_ROW_NAME))),
            false => (tests.catalog.span(entry.index).range, text::run()),
        };
        add(range, entry.id, [run, text::debug()], analysis.summary(&tests, &cases, form));
    }
    if let Some(range) = principal_name(analysis, file) {
        let lens = |title, command| Lens { range, title: analysis.say(title), command };
        lenses.extend([
            lens(text::run(), Command::RunProgram),
            lens(text::debug(), Command::DebugProgram),
        ]);
    }
    lenses.extend(crate::editing::reaching::lenses(analysis, file));
    lenses.extend(crate::mutation::lenses(analysis, file));
    lenses
}

fn principal_name(analysis: &Analysis, file: File) -> Option<TextRange> {
    let db = analysis.db();
    let principal = entry_point(db, file)?;
    Some(principal.name_range(db)? + principal.offset(db))
}
