//! Undoing the check of a closure, so that it can be checked again with other types.

use prova_messages::Diagnostic;

use super::Checker;
use super::unify::Snapshot;

/// What a closure does to the locals around it, capturing and reassigning them, is not undone: the
/// second check does the same.
pub(super) struct Checkpoint {
    types: Snapshot,
    exprs: usize,
    patterns: usize,
    locals: usize,
    postponed: usize,
    references: usize,
    diagnostics: usize,
}

impl Checker<'_> {
    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            types: self.types.snapshot(),
            exprs: self.exprs.len(),
            patterns: self.patterns.len(),
            locals: self.locals.count(),
            postponed: self.postponed.len(),
            references: self.names.references.len(),
            diagnostics: self.names.diagnostics.len(),
        }
    }

    pub(super) fn errors_since(&self, checkpoint: &Checkpoint) -> &[Diagnostic] {
        &self.names.diagnostics[checkpoint.diagnostics..]
    }

    pub(super) fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.types.roll_back(checkpoint.types);
        self.exprs.truncate(checkpoint.exprs);
        self.patterns.truncate(checkpoint.patterns);
        self.locals.truncate(checkpoint.locals);
        self.postponed.truncate(checkpoint.postponed);
        self.names.references.truncate(checkpoint.references);
        self.names.diagnostics.truncate(checkpoint.diagnostics);
    }
}
