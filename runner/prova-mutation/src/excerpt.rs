//! The part of a file that a mutant and its cases need.
//!
//! Each mutant has its file parsed again, and a file has mutants in proportion to its size. So a
//! large file is cut down to the top-level declarations that can be reached, which cannot tell.

use std::ops::Range;
use std::sync::Arc;

use prova_project::{Project, Selected};
use pulso_semantics::{Decl, File, declarations, dependencies, syntax_diagnostics};
use rustc_hash::FxHashSet;
use text_size::TextRange;

use crate::Mutant;
use crate::mutant::Address;
use crate::targets::declaration_at;

/// Cutting a smaller file would cost more than it saves.
const SMALL_FILE: usize = 4 << 10;
/// What comes and goes between excerpts is checked anew, so one keeps at most this part of its file.
const KEPT_PART: usize = 4;
/// The search gives up after one declaration for so many bytes, to cost less than a parse would.
const BYTES_FOR_A_VISIT: usize = 64;

pub(crate) struct Excerpt {
    text: Arc<str>,
    offsets: Shift,
    declarations: Shift,
    tests: Shift,
}

impl Excerpt {
    /// `original` holds no mutant. `cases` are all that will judge this one.
    pub(crate) fn of<'a>(
        original: &Project,
        mutant: &Mutant,
        cases: impl Iterator<Item = &'a Selected>,
    ) -> Self {
        let (db, whole) = (original.db(), mutant.span.source.text());
        let file = original.file(mutant.span.source.path());
        let (mut offsets, mut kept, mut tests) = <(Shift, Shift, Shift)>::default();
        let Some(pieces) = needed(original, file, mutant, cases) else {
            return Self { text: whole.clone(), offsets, declarations: kept, tests };
        };
        let mut text = String::new();
        for piece in pieces {
            offsets.keep(piece.start().into()..usize::from(piece.end()) + "\n".len());
            text.extend([&whole[piece], "\n"]);
            kept.keep(within(declarations(db, file), piece, |decl| decl.range(db)));
            tests.keep(within(&original.catalog(file).items, piece, |item| item.range));
        }
        Self { text: text.into(), offsets, declarations: kept, tests }
    }

    pub(crate) fn text_with(&self, mutant: &Mutant) -> Arc<str> {
        let start = self.offsets.moved(mutant.span.range.start().into());
        let end = start + usize::from(mutant.span.range.len());
        [&self.text[..start], &mutant.replacement, &self.text[end..]].concat().into()
    }

    pub(crate) fn address(&self, (declaration, part): Address) -> Address {
        (self.declarations.moved(declaration), part)
    }

    /// Where an item of the whole file's catalog is in the excerpt's.
    pub(crate) fn item(&self, item: usize) -> usize {
        self.tests.moved(item)
    }
}

/// The top-level declarations to keep, in order. `None` keeps all.
fn needed<'a>(
    project: &Project,
    file: File,
    mutant: &Mutant,
    cases: impl Iterator<Item = &'a Selected>,
) -> Option<Vec<TextRange>> {
    let (db, size) = (project.db(), mutant.span.source.text().len());
    // Coverage does not tell which cases use a default, and a broken neighbour may parse otherwise.
    let address @ (_, 0) = mutant.declaration.1 else { return None };
    if size < SMALL_FILE || !syntax_diagnostics(db, file).is_empty() {
        return None;
    }
    let mut roots = cases
        .map(|case| project.catalog(project.file(case.catalog.source.path())).decl(db, case.item));
    let mut pending: Vec<Decl> = vec![declaration_at(db, file, address)?];
    let (mut seen, mut pieces) = (FxHashSet::default(), Vec::new());
    while let Some(decl) = pending.pop().or_else(|| roots.next()) {
        if decl.file(db).is_library(db) || !seen.insert(decl) {
            continue;
        }
        if seen.len() > size / BYTES_FOR_A_VISIT {
            return None;
        }
        if decl.file(db) == file {
            pieces.push(decl.ancestors(db).last()?.range(db));
        }
        pending.extend(dependencies(db, decl));
    }
    pieces.sort_by_key(|piece| piece.start());
    pieces.dedup();
    let kept: usize = pieces.iter().map(|piece| usize::from(piece.len())).sum();
    (kept <= size / KEPT_PART).then_some(pieces)
}

/// Which of `all`, in source order, start within `piece`.
fn within<T>(all: &[T], piece: TextRange, range: impl Fn(&T) -> TextRange) -> Range<usize> {
    let before = |offset| all.partition_point(|it| range(it).start() < offset);
    before(piece.start())..before(piece.end())
}

/// Where the kept runs of a sequence land once the rest is gone. With no run, nothing moves.
#[derive(Default)]
struct Shift {
    /// Each run's old start and its new one.
    runs: Vec<(usize, usize)>,
    kept: usize,
}

impl Shift {
    fn keep(&mut self, run: Range<usize>) {
        self.runs.push((run.start, self.kept));
        self.kept += run.len();
    }

    fn moved(&self, index: usize) -> usize {
        let earlier = &self.runs[..self.runs.partition_point(|(old, _)| *old <= index)];
        earlier.last().map_or(index, |(old, new)| index - old + new)
    }
}
