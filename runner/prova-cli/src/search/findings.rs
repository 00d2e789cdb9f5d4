//! What a search found, and what was wrong on the way.

use std::path::Path;
use std::sync::Arc;

use prova_exec::paths::name_from;
use prova_messages::execution::io_cause;
use prova_messages::{Diagnostic, Severity, cli as text};
use prova_project::{Expansion, Found, Problem, Project, Selected};
use pulso_semantics::File;

use super::Search;
use crate::console::{Console, RED};
use crate::report;

#[derive(Default)]
pub(crate) struct Findings {
    /// In the catalog's order.
    pub(crate) cases: Vec<Selected>,
    pub(crate) problems: Vec<Problem>,
    pub(crate) found: Found,
    /// The rows that were computed on the way.
    pub(crate) expansions: Vec<(File, Arc<Expansion>)>,
}

impl Findings {
    pub(crate) fn joined(mut parts: Vec<Self>) -> Self {
        // Copying the cases of one large table would take megabytes.
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let cases = Vec::with_capacity(parts.iter().map(|part| part.cases.len()).sum());
        parts.into_iter().fold(Self { cases, ..Self::default() }, |mut all, part| {
            all.cases.extend(part.cases);
            all.problems.extend(part.problems);
            all.expansions.extend(part.expansions);
            all
        })
    }

    /// Shows the problems on standard error, and says whether any of them fails a run.
    pub(crate) fn show_problems(&self, search: &Search, console: &mut Console) -> bool {
        let is_error = |problem: &Problem| problem.diagnostic.severity == Severity::Error;
        // Warnings come back at each run, so each takes one line. `prova check` has the rest.
        for warning in self.problems.iter().filter(|it| !is_error(it) && !search.settings.quiet) {
            report::diagnostic_in_a_line(&mut console.err, warning);
        }
        for error in self.problems.iter().filter(|it| is_error(it)) {
            report::diagnostic(&mut console.err, error);
        }
        let is_incomplete = show_unsearched(&self.found, search.project.root(), console);
        is_incomplete || self.problems.iter().any(Problem::is_compile_error)
    }
}

/// Says whether there was a folder or a file that could not be searched.
pub(crate) fn show_unsearched(found: &Found, root: &Path, console: &mut Console) -> bool {
    let folders = found.unreadable.iter();
    let folders =
        folders.map(|(it, error)| text::cannot_list(name_from(root, it), io_cause(error)));
    let files = found.namesakes.iter().map(|file| text::namesake(name_from(root, file)));
    for message in folders.chain(files) {
        console.err.labelled(RED.bold(), text::error(), &message);
    }
    !found.unreadable.is_empty() || !found.namesakes.is_empty()
}

pub(crate) fn problems(project: &Project, file: File, found: Vec<Diagnostic>) -> Vec<Problem> {
    let problem = |diagnostic| Problem { source: Arc::clone(project.source(file)), diagnostic };
    found.into_iter().map(problem).collect()
}
