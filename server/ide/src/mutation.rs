//! Mutating one function: its lens, its run, and the mutants that got past the tests as warnings.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use prova_exec::{Cancel, Pool, Span};
use prova_messages::{Message, editor, mutation as text};
use prova_mutation::{
    Campaign, Fate, Kind, Mutant, Score, is_for_tests, is_named_as_test, mutants_of,
};
use prova_project::Settings;
use pulso_semantics::{Decl, File, declarations, entry_point};
use text_size::TextRange;

use crate::actions::{Action, Effect};
use crate::diagnostics::{Finding, Level};
use crate::editing::reaching::{function_headed_at, is_function, tests_reaching};
use crate::failures::Mover;
use crate::lenses::{Command, Lens};
use crate::lines::clipped;
use crate::{Analysis, Revision};

/// In characters.
const LONGEST_REPLACEMENT: usize = 60;

/// The last run of each function, by its file and its name.
#[derive(Clone, Default)]
pub(crate) struct Mutations(Arc<Mutex<BTreeMap<Key, Arc<Mutated>>>>);

type Key = (Arc<Path>, String);

struct Mutated {
    revision: Revision,
    /// The function as it was. Once that changes, its mutants are others.
    fingerprint: u64,
    score: Score,
    unnoticed: Vec<(Span, Message)>,
}

/// It holds no snapshot.
pub struct MutationRun {
    campaign: Campaign,
    mutants: Vec<Mutant>,
    key: Key,
    revision: Revision,
    fingerprint: u64,
    mutations: Mutations,
}

/// `name` is that of a function of `file`, or `Type.method`. Only the cases that reach it are run.
pub fn plan(
    analysis: &Analysis,
    file: File,
    name: &str,
    settings: &Settings,
) -> Result<MutationRun, Message> {
    let db = analysis.db();
    let function = functions(analysis, file).find(|it| it.qualified_name(db) == name);
    let function = function.ok_or_else(text::no_mutants)?;
    if pulso_semantics::has_errors(db, function) {
        return Err(text::does_not_compile(name));
    }
    let mutants = mutants_of(&analysis.project, function);
    let ids: Vec<String> =
        tests_reaching(analysis, file, name).iter().map(|id| id.to_string()).collect();
    let mut cases =
        crate::runs::select(analysis, Some(&ids), &[], &[], settings).unwrap_or_default();
    cases.retain(|case| settings.admits(case.item()));
    Ok(MutationRun {
        campaign: Campaign::new(&analysis.project, cases, settings),
        mutants: Some(mutants).filter(|it| !it.is_empty()).ok_or_else(text::no_mutants)?,
        key: (analysis.path(file), name.to_owned()),
        revision: analysis.revision,
        fingerprint: pulso_semantics::fingerprint(db, function),
        mutations: analysis.memory.mutations.clone(),
    })
}

impl MutationRun {
    pub fn path(&self) -> &Arc<Path> {
        &self.key.0
    }

    /// Gives the score and how many cases were left out. `advanced` is told how many mutants are
    /// done, and of how many. A run that is cancelled leaves the last one's warnings as they were.
    pub fn run(
        &self,
        pool: &Pool,
        cancel: &Cancel,
        mut advanced: impl FnMut(usize, usize),
    ) -> Result<(Score, usize), Message> {
        let suite = self.campaign.run_suite(pool, cancel);
        if let Some(&failing) = suite.failing.first() {
            return Err(text::does_not_pass(self.campaign.cases()[failing].title()));
        }
        let (mut done, mut unnoticed) = (0, Vec::new());
        let score = self.campaign.run_mutants(&suite, &self.mutants, (pool, cancel), |fates| {
            done += fates.len();
            unnoticed.extend(
                fates.iter().filter_map(|(it, fate)| Some((it.span.clone(), warning(it, fate)?))),
            );
            advanced(done, self.mutants.len());
        });
        if !cancel.is_cancelled() {
            // Code that never runs is said once, for the widest piece.
            unnoticed.dedup_by(|(inner, one), (outer, other)| {
                one == other && outer.range.contains_range(inner.range)
            });
            let mutated = Mutated {
                revision: self.revision,
                fingerprint: self.fingerprint,
                score,
                unnoticed,
            };
            self.mutations.0.lock().insert(self.key.clone(), Arc::new(mutated));
        }
        Ok((score, suite.left_out.len()))
    }
}

fn warning(mutant: &Mutant, fate: &Fate) -> Option<Message> {
    match (fate, mutant.kind) {
        (Fate::Survived { .. }, Kind::Statement) => Some(text::survives_removal()),
        (Fate::Survived { .. }, _) => {
            Some(text::survives_as(clipped(&mutant.replacement, LONGEST_REPLACEMENT)))
        }
        (Fate::Uncovered, _) => Some(text::never_run()),
        _ => None,
    }
}

fn functions(analysis: &Analysis, file: File) -> impl Iterator<Item = Decl<'_>> {
    let db = analysis.db();
    let is_code = !is_named_as_test(analysis.project.source(file).name());
    let all = declarations(db, file).iter().copied();
    all.filter(move |&decl| is_code && is_function(db, decl) && !is_for_tests(db, decl))
}

impl Analysis {
    fn mutated<'db>(&'db self, function: Decl<'db>) -> Option<Arc<Mutated>> {
        let key = (self.path(function.file(self.db())), function.qualified_name(self.db()));
        let last = self.memory.mutations.0.lock().get(&key)?.clone();
        (last.fingerprint == pulso_semantics::fingerprint(self.db(), function)).then_some(last)
    }

    /// The files that show the result of a mutation, which any edit puts out of date.
    pub fn mutated_files(&self) -> Vec<Arc<Path>> {
        let mutations = self.memory.mutations.0.lock();
        let shown = mutations.iter().filter(|(_, mutated)| !mutated.unnoticed.is_empty());
        shown.map(|((path, _), _)| path.clone()).collect()
    }
}

/// `principal` has its own.
pub(crate) fn lenses(analysis: &Analysis, file: File) -> Vec<Lens> {
    let (db, principal) = (analysis.db(), entry_point(analysis.db(), file));
    let lens = |function: Decl<'_>| {
        let score = analysis.mutated(function).and_then(|it| it.score.shown(analysis.lang()));
        let title =
            score.iter().fold(analysis.say(text::lens()), |it, score| format!("{it} · {score}"));
        let range = function.name_range(db)? + function.offset(db);
        Some(Lens { range, title, command: Command::Mutate(function.qualified_name(db)) })
    };
    functions(analysis, file).filter(|&it| Some(it) != principal).filter_map(lens).collect()
}

/// For editors that show no lenses.
pub(crate) fn action(analysis: &Analysis, file: File, range: TextRange) -> Vec<Action> {
    let here = function_headed_at(analysis.db(), file, range);
    let action =
        here.filter(|&here| functions(analysis, file).any(|it| it == here)).map(|function| {
            let name = function.qualified_name(analysis.db());
            Action {
                title: analysis.say(text::mutate(&name)),
                effect: Effect::Command(Command::Mutate(name)),
            }
        });
    Vec::from_iter(action)
}

pub(crate) fn findings(analysis: &Analysis, file: File) -> Vec<Finding> {
    if !analysis.mutated_files().contains(&analysis.path(file)) {
        return Vec::new();
    }
    let (mover, mut findings) = (Mover::new(analysis), Vec::new());
    for mutated in functions(analysis, file).filter_map(|function| analysis.mutated(function)) {
        findings.extend(mutated.unnoticed.iter().filter_map(|(span, message)| {
            let (level, message) = match analysis.text_revision > mutated.revision {
                true => (Level::Outdated, editor::outdated(message)),
                false => (Level::Warning, message.clone()),
            };
            Some(Finding {
                range: mover.range_in(file, span)?,
                level,
                source: "prova",
                code: Some("mutant".to_owned()),
                is_dead_code: false,
                message: analysis.say(message),
                related: Vec::new(),
            })
        }));
    }
    findings
}
