//! Turns what failing assertions received into what they expect.
//!
//! The cases run once, going on past each assertion that can be mended. If a literal changes they
//! run again on the new text, unsaved, because a passing assertion reports no value: only that run
//! shows that a literal which one case needs changed is one that another needs as it is.

mod golden;
mod layout;
mod literal;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use prova_exec::{Cancel, Change, Event, Line, Pool, SourceFile, Span, Update, diff};
use prova_messages::{Edit, Message, Severity, project::accept as text};
use pulso_syntax::MAX_FILE_SIZE;
use text_size::{TextRange, TextSize};

use crate::{FileChange, Mode, Project, Selected, Settings, apply_edits};
pub use literal::literal_edit;

/// What accepting would do. Nothing is written until `files` go to [`crate::write_files`].
#[derive(Default)]
pub struct Acceptance {
    pub accepted: Vec<Accepted>,
    pub left: Vec<Left>,
    /// Each file or folder that changes, by its path, with its diff.
    pub diffs: Vec<(PathBuf, Vec<Line>)>,
    pub files: Vec<FileChange>,
    /// The cases, by their index, that fail in a way that no expectation mends.
    pub still_failing: Vec<usize>,
}

pub struct Accepted {
    pub assertion: Span,
    /// The golden file or folder, and whether it is new.
    pub golden: Option<(PathBuf, bool)>,
}

pub struct Left {
    pub assertion: Span,
    pub reason: Message,
}

/// All that the cases said about one expectation.
struct Expectation {
    update: Update,
    objection: Option<Message>,
}

/// The literals to rewrite in one file, in order.
struct Rewrite {
    source: Arc<SourceFile>,
    literals: Vec<(Span, Edit)>,
    /// Such a file stays so. Any other changes only in its literals.
    is_formatted: bool,
}

pub struct Accepting<'a> {
    pub project: &'a Project,
    pub settings: &'a Settings,
    pub pool: &'a Pool,
    pub cancel: &'a Cancel,
}

impl Accepting<'_> {
    pub fn work_out(&self, cases: &[Selected]) -> Acceptance {
        let mut acceptance = Acceptance::default();
        let updates = self.run(self.project, cases, &mut acceptance.still_failing);
        let (mut literals, mut goldens) = (BTreeMap::new(), BTreeMap::new());
        for update in updates {
            match update.change.path() {
                Some(path) => gather(&mut goldens, path.to_owned(), update),
                None => gather(&mut literals, site(&update.assertion), update),
            }
        }
        let mut rewrites = rewrites(literals.into_values().collect(), &mut acceptance);
        if !rewrites.is_empty() {
            self.verify(&mut rewrites, cases, &mut acceptance);
        }
        for rewrite in rewrites.into_iter().filter(|rewrite| !rewrite.literals.is_empty()) {
            let after = rewrite.final_text();
            let diff = diff::sources(rewrite.source.text(), &after, self.settings.language());
            acceptance.diffs.push((rewrite.source.path().to_path_buf(), diff));
            acceptance.files.push(FileChange::exact(&rewrite.source, after));
            let accepted = rewrite.literals.into_iter().map(|(assertion, _)| assertion);
            acceptance
                .accepted
                .extend(accepted.map(|assertion| Accepted { assertion, golden: None }));
        }
        golden::accept(goldens, self.project.root(), self.settings.language(), &mut acceptance);
        acceptance.left.sort_by_key(|left| site(&left.assertion));
        acceptance.still_failing.sort_unstable();
        acceptance
    }

    /// The updates of `cases`, in the catalog's order.
    fn run(&self, project: &Project, cases: &[Selected], failing: &mut Vec<usize>) -> Vec<Update> {
        let mut plan = project.plan(cases, self.settings, Mode::Normal);
        (plan.options.is_accepting, plan.options.fail_fast, plan.options.repeat) = (true, false, 1);
        let mut updates = BTreeMap::new();
        self.pool.run(&Arc::new(plan), self.cancel, |events| {
            for event in events {
                if let Event::CaseFinished { index, verdict, .. } = event {
                    failing.extend(verdict.outcome.is_failure().then_some(index));
                    updates.insert(index, verdict.updates);
                }
            }
        });
        updates.into_values().flatten().collect()
    }

    /// Leaves the literals that do not compile, and then those that fail again.
    fn verify(&self, rewrites: &mut [Rewrite], cases: &[Selected], acceptance: &mut Acceptance) {
        let mut project = self.project.texts().open();
        for rewrite in rewrites.iter_mut() {
            let path = rewrite.source.path().clone();
            project.set_overlay(&path, rewrite.text().into());
            let errors = pulso_semantics::file_diagnostics(project.db(), project.file(&path));
            let errors = errors.iter().filter(|it| it.severity == Severity::Error);
            let ends: Vec<TextSize> = errors.map(|error| error.range.end()).collect();
            rewrite.leave(&ends, text::not_writable_here, acceptance);
            project.set_overlay(&path, rewrite.text().into());
        }
        let mut again = Vec::new();
        for file in cases.chunk_by(|a, b| a.catalog.file == b.catalog.file) {
            let ids: Vec<_> =
                file.iter().map(|it| crate::Selector::Id(it.id.to_string())).collect();
            let expand = |catalog: &Arc<_>| project.expand(catalog, self.settings);
            again.extend(project.select(
                project.file(file[0].catalog.source.path()),
                &ids,
                &expand,
            ));
        }
        let mut failed: BTreeMap<Arc<Path>, Vec<TextSize>> = BTreeMap::new();
        for Update { assertion, change, .. } in self.run(&project, &again, &mut Vec::new()) {
            if let Change::Literal { .. } = change {
                failed
                    .entry(assertion.source.path().clone())
                    .or_default()
                    .push(assertion.range.end());
            }
        }
        for rewrite in rewrites {
            let ends = failed.remove(rewrite.source.path()).unwrap_or_default();
            rewrite.leave(&ends, text::two_values, acceptance);
        }
    }
}

/// A call is known by its end: two calls may start together, and literals come before the end.
fn site(assertion: &Span) -> (Arc<Path>, TextSize) {
    (assertion.source.path().clone(), assertion.range.end())
}

fn gather<Key: Ord>(all: &mut BTreeMap<Key, Expectation>, key: Key, update: Update) {
    let is_expected_to_fail = update.is_expected_to_fail;
    let is_rival = all.get(&key).is_some_and(|first| first.update.change != update.change);
    let expectation = all.entry(key).or_insert(Expectation { update, objection: None });
    if is_expected_to_fail {
        expectation.objection = Some(text::expected_to_fail());
    } else if is_rival {
        expectation.objection.get_or_insert_with(text::two_values);
    }
}

fn rewrites(literals: Vec<Expectation>, acceptance: &mut Acceptance) -> Vec<Rewrite> {
    let path = |it: &Expectation| it.update.assertion.source.path().clone();
    let mut rewrites = Vec::new();
    for file in literals.chunk_by(|one, other| path(one) == path(other)) {
        let source = file[0].update.assertion.source.clone();
        let parse = pulso_syntax::parse(source.text());
        let is_formatted =
            pulso_format::format(source.text()).is_ok_and(|it| it == **source.text());
        let calls = literal::calls(&parse);
        let edit = |update| literal::edit_in(&calls, update, is_formatted);
        let mut literals = Vec::new();
        for Expectation { update, objection } in file {
            let assertion = update.assertion.clone();
            match objection.clone().map_or_else(|| edit(update), Err) {
                Ok(edit) => literals.push((assertion, edit)),
                Err(reason) => acceptance.left.push(Left { assertion, reason }),
            }
        }
        literals.sort_by_key(|(_, edit)| edit.range.start());
        let rewrite = Rewrite { source, literals, is_formatted };
        if rewrite.text().len() > MAX_FILE_SIZE {
            let reason = text::file_would_be_too_large(MAX_FILE_SIZE >> 20);
            let left = |(assertion, _)| Left { assertion, reason: reason.clone() };
            acceptance.left.extend(rewrite.literals.into_iter().map(left));
        } else if !rewrite.literals.is_empty() {
            rewrites.push(rewrite);
        }
    }
    rewrites
}

impl Rewrite {
    fn text(&self) -> String {
        apply_edits(self.source.text(), self.literals.iter().map(|(_, edit)| edit.clone()))
    }

    fn final_text(&self) -> String {
        let text = self.text();
        if self.is_formatted { pulso_format::format(&text).unwrap_or(text) } else { text }
    }

    /// Leaves each literal that one of `offsets`, in the new text, is in or closes the call of.
    fn leave(&mut self, offsets: &[TextSize], reason: fn() -> Message, into: &mut Acceptance) {
        let offsets: std::collections::BTreeSet<TextSize> = offsets.iter().copied().collect();
        let (mut added, mut removed) = (TextSize::new(0), TextSize::new(0));
        self.literals.retain(|(assertion, edit)| {
            let start = edit.range.start() + added - removed;
            added += TextSize::of(&edit.text);
            removed += edit.range.len();
            let range = TextRange::new(start, assertion.range.end() + added - removed);
            let is_left = offsets.range(range.start()..=range.end()).next().is_some();
            into.left
                .extend(is_left.then(|| Left { assertion: assertion.clone(), reason: reason() }));
            !is_left
        });
    }
}
