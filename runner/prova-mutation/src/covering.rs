//! Which cases run the statement that a mutant is in.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use cadencia_compiler::Probe;
use prova_exec::{Program, Verdict};
use rustc_hash::FxHashMap;
use text_size::TextSize;

use crate::Mutant;

/// By start, and then outermost first.
type Statements = BTreeMap<(TextSize, Reverse<TextSize>), Vec<usize>>;

/// The statements and function bodies of each file, with the cases that ran them.
pub(crate) struct Covering(FxHashMap<Arc<str>, Statements>);

impl Covering {
    /// Cases are numbered as `verdicts` gives them.
    pub(crate) fn new<'a>(program: &Program, verdicts: impl Iterator<Item = &'a Verdict>) -> Self {
        let counters = program.image().counters();
        let mut cases = vec![Vec::new(); counters.len()];
        for (case, verdict) in verdicts.enumerate() {
            verdict.counts.iter().for_each(|&(counter, _)| cases[counter].push(case));
        }
        let mut files: FxHashMap<Arc<str>, Statements> = FxHashMap::default();
        for (counter, cases) in counters.iter().zip(cases) {
            if let Some(span) = program.span(counter.site)
                && !matches!(Probe::of(counter.number), Probe::Branch(_))
            {
                let statements = files.entry(span.source.name().clone()).or_default();
                let key = (span.range.start(), Reverse(span.range.end()));
                statements.entry(key).or_default().extend(cases);
            }
        }
        // The instances of a generic function each have their own counters.
        for cases in files.values_mut().flat_map(BTreeMap::values_mut) {
            cases.sort_unstable();
            cases.dedup();
        }
        Self(files)
    }

    /// In order of their numbers.
    pub(crate) fn cases(&self, mutant: &Mutant) -> &[usize] {
        let Some(statements) = self.0.get(mutant.span.source.name()) else { return &[] };
        let (range, (declaration, _)) = (mutant.span.range, mutant.declaration);
        let (first, last) = (declaration.start(), range.start());
        let before = statements.range((first, Reverse(declaration.end()))..=(last, Reverse(last)));
        let mut around = before.rev().filter(|((_, Reverse(end)), _)| *end >= range.end());
        around.next().map_or(&[], |(_, cases)| cases)
    }
}
