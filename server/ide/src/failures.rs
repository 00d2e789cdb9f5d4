//! The failures that concern a file, placed in its text of now.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use prova_exec::{CaseId, Failure, SourceFile, Span};
use pulso_semantics::File;
use rustc_hash::FxHashMap;
use text_size::TextRange;

use crate::Analysis;
use crate::catalog::Tests;
use crate::moving::Moves;
use crate::results::{CaseResult, Standing};

pub(crate) struct Failed {
    pub(crate) title: String,
    pub(crate) standing: Standing,
    pub(crate) failure: Arc<Failure>,
    /// Where it failed, or its test's name if that text is gone.
    pub(crate) span: Span,
}

pub(crate) struct Existing {
    title: String,
    pub(crate) standing: Standing,
    /// Its `teste` and name.
    name: Span,
}

/// A text that was run, the same file's text of now, and what lies between them.
type Comparison = (Arc<SourceFile>, Arc<SourceFile>, Moves);

/// Brings spans of texts that were run into the snapshot's, comparing each pair of texts once.
pub(crate) struct Mover<'a> {
    analysis: &'a Analysis,
    compared: RefCell<FxHashMap<*const SourceFile, Comparison>>,
}

impl<'a> Mover<'a> {
    pub(crate) fn new(analysis: &'a Analysis) -> Self {
        Self { analysis, compared: RefCell::default() }
    }

    pub(crate) fn span(&self, Span { source: old, range }: &Span) -> Option<Span> {
        let mut compared = self.compared.borrow_mut();
        // The old text is kept with its address, so that no other can come to have it.
        let (_, new, moves) = compared.entry(Arc::as_ptr(old)).or_insert_with(|| {
            let project = &self.analysis.project;
            let new = project.source(project.file(old.path())).clone();
            let moves = Moves::between(old.text(), new.text());
            (old.clone(), new, moves)
        });
        Some(Span { source: new.clone(), range: moves.range(*range)? })
    }

    /// Where `span` is now, if that is in `file`.
    pub(crate) fn range_in(&self, file: File, span: &Span) -> Option<TextRange> {
        let is_there = span.source.path() == self.analysis.project.source(file).path();
        is_there.then(|| self.span(span))?.map(|span| span.range)
    }

    /// Of the cases that still exist, and are declared in `file` or failed with a frame in it.
    pub(crate) fn failures(&self, file: File) -> Vec<Failed> {
        let path = self.analysis.path(file);
        let failed = self.analysis.memory.results.lock().failed_in.cases(&path);
        let place = |Existing { title, standing, name }| {
            let failure = standing.result.verdict.failure.clone()?;
            let moved = standing.result.spans().next().and_then(|span| self.span(span));
            Some(Failed { title, standing, failure, span: moved.unwrap_or(name) })
        };
        self.existing(failed).into_iter().filter_map(place).collect()
    }

    /// Those of `results` whose cases still exist, in the catalog's order.
    pub(crate) fn existing(&self, results: BTreeMap<CaseId, Arc<CaseResult>>) -> Vec<Existing> {
        let analysis = self.analysis;
        let mut files = FxHashMap::default();
        let find = |(id, result): (CaseId, Arc<CaseResult>)| {
            let known = || Tests::known(analysis, analysis.project.file(&result.path));
            let tests: &Tests = files.entry(result.path.clone()).or_insert_with(known);
            let case = tests.case(&id)?;
            let (title, name) = (tests.title(case), tests.catalog.span(case.item));
            let order = (tests.catalog.id().clone(), case.item, case.row);
            Some((order, Existing { title, standing: analysis.standing(tests, case)?, name }))
        };
        Vec::from_iter(
            results.into_iter().filter_map(find).collect::<BTreeMap<_, _>>().into_values(),
        )
    }
}
