//! Code actions. Each source adds its own for the selected range.

use prova_exec::{Span, Update};
use prova_messages::{Edit, editor as text};
use pulso_semantics::{File, entry_point, parse};
use text_size::TextRange;

use crate::Analysis;
use crate::catalog::Tests;
use crate::editing;
use crate::failures::Mover;
use crate::lenses::Command;
use crate::lines::clipped;

/// In characters.
const LONGEST_NAME: usize = 60;

type Source = fn(&Analysis, File, TextRange) -> Vec<Action>;

const SOURCES: &[Source] = &[
    accept,
    editing::fixes::across_files,
    fixes,
    crate::counterexample::action,
    editing::new_test::action,
    run,
    editing::reaching::action,
    crate::mutation::action,
];

pub struct Action {
    pub title: String,
    pub effect: Effect,
}

pub enum Effect {
    /// A quick fix. A preferred one is safe to apply unread.
    Fix {
        edits: Vec<(File, Edit)>,
        is_preferred: bool,
    },
    Refactor {
        edits: Vec<(File, Edit)>,
    },
    Command(Command),
}

pub fn actions(analysis: &Analysis, file: File, range: TextRange) -> Vec<Action> {
    let mut actions =
        Vec::from_iter(SOURCES.iter().flat_map(|source| source(analysis, file, range)));
    // Two errors, or the checker and the index, may offer the same fix.
    let mut seen = rustc_hash::FxHashSet::default();
    actions.retain(|action| match &action.effect {
        Effect::Fix { edits, .. } => seen.insert(Vec::from_iter(
            edits.iter().map(|(file, it)| (*file, it.range, it.text.clone())),
        )),
        _ => true,
    });
    actions
}

fn touches(one: TextRange, other: TextRange) -> bool {
    one.intersect(other).is_some()
}

/// The fixes that compile errors and lints carry.
fn fixes(analysis: &Analysis, file: File, range: TextRange) -> Vec<Action> {
    let diagnostics = analysis.project.diagnostics(file, &analysis.settings).into_iter();
    let diagnostics =
        diagnostics.chain(editing::fixes::withheld_errors(analysis.db(), file, range));
    let (db, here) =
        (analysis.db(), Vec::from_iter(diagnostics.filter(|it| touches(it.range, range))));
    let silencing = here
        .iter()
        .filter_map(|it| crivo::silencing_fix(parse(db, file).root(), file.text(db), it));
    let fixes = here.iter().flat_map(|it| it.fixes.clone()).chain(silencing);
    let action = |fix: prova_messages::Fix| {
        let edits = fix.edits.into_iter().map(|edit| (file, edit)).collect();
        let effect = Effect::Fix { edits, is_preferred: fix.is_safe };
        Action { title: analysis.say(fix.title), effect }
    };
    fixes.map(action).collect()
}

/// Offered where every case that failed is up to date and received the same value.
fn accept(analysis: &Analysis, file: File, range: TextRange) -> Vec<Action> {
    let mover = Mover::new(analysis);
    let failures = mover.failures(file);
    let updates = failures.iter().flat_map(|failed| {
        failed
            .standing
            .result
            .verdict
            .updates
            .iter()
            .map(|update| (update, failed.standing.is_outdated))
    });
    let is_here = |update: &Update| {
        mover.range_in(file, &update.assertion).is_some_and(|at| touches(at, range))
    };
    let updates: Vec<_> = updates.filter(|(update, _)| is_here(update)).collect();
    let action = updates.first().and_then(|(first, _)| {
        let agree =
            updates.iter().all(|(it, is_outdated)| !is_outdated && it.change == first.change);
        let edit = agree.then(|| prova_project::accept::literal_edit(first))?.ok()?;
        let literal = Span { source: first.assertion.source.clone(), range: edit.range };
        let edits = vec![(file, Edit { range: mover.range_in(file, &literal)?, ..edit })];
        let effect = Effect::Fix { edits, is_preferred: false };
        Some(Action { title: analysis.say(text::accept_received()), effect })
    });
    Vec::from_iter(action)
}

/// For editors that show no lenses: from the innermost test outward.
fn run(analysis: &Analysis, file: File, range: TextRange) -> Vec<Action> {
    let action =
        |title, command| Action { title: analysis.say(title), effect: Effect::Command(command) };
    let tests = Tests::known(analysis, file);
    let entries = tests.entries(analysis);
    let around = entries.iter().rev().filter(|entry| {
        entry.is_written()
            && touches(if entry.is_row { entry.range } else { entry.item.range }, range)
    });
    let run = |title, id: &prova_exec::CaseId| action(title, Command::Run(Some(vec![id.clone()])));
    let mut actions: Vec<_> = (around.filter(|it| it.item.range.contains_inclusive(range.start())))
        .map(|entry| run(text::run_named(clipped(&entry.label, LONGEST_NAME)), entry.id))
        .collect();
    if !actions.is_empty() {
        actions.push(run(text::run_tests_of_file(), tests.catalog.id()));
        actions.push(action(text::run_all(), Command::Run(None)));
        actions.push(action(text::run_with_coverage(), Command::RunWithCoverage));
    }
    if entry_point(analysis.db(), file).is_some_and(|it| touches(it.range(analysis.db()), range)) {
        actions.push(action(text::run_program(), Command::RunProgram));
    }
    actions
}
