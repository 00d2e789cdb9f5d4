//! What is reported about a file before anything runs.

use prova_messages::{Code, Diagnostic, Severity};
use pulso_semantics::{File, file_diagnostics};

use crate::{Problem, Project, Settings};

/// Every code that a diagnostic can have.
pub fn codes() -> impl Iterator<Item = &'static Code> {
    let lints = crivo::RULES.iter().map(|rule| &rule.code);
    prova_messages::codes::all().chain(prova_messages::project::ALL.iter().copied()).chain(lints)
}

impl Problem {
    /// A lint is none, even at the level `deny`.
    pub fn is_compile_error(&self) -> bool {
        self.diagnostic.severity == Severity::Error
            && crivo::rule(self.diagnostic.code.name).is_none()
    }
}

impl Project {
    /// The compile errors of `file`, in no order.
    pub fn errors(&self, file: File) -> Vec<Diagnostic> {
        let mut found = file_diagnostics(self.db(), file);
        found.extend(cadencia_compiler::limit_diagnostics(self.db(), file));
        found
    }

    /// The compile errors and lints of `file`, in source order. The command line and the language
    /// server both show exactly these.
    pub fn diagnostics(&self, file: File, settings: &Settings) -> Vec<Diagnostic> {
        let mut found = self.errors(file);
        let level_of = |rule: &str| settings.lints.get(rule).copied().unwrap_or_default();
        found.extend(crivo::lint(self.db(), file, level_of));
        found.sort_by_key(|diagnostic| diagnostic.range.start());
        found
    }
}
