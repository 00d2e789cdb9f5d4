//! Tries a rename on a copy of the project, and compares what each name means before and after.
//!
//! The checker itself decides, so no scoping rule is written a second time here. Only a file that
//! already has the new name can capture or clash with it, and the others are not checked again.

use prova_exec::Columns;
use prova_messages::{Edit, Message, editing as text};
use prova_project::{Project, apply_edits};
use pulso_semantics::{Db, File, file_diagnostics, parse};
use pulso_syntax::{DECLARATION_WORDS, normalize};
use rustc_hash::{FxHashMap, FxHashSet};
use text_size::{TextRange, TextSize};

use crate::Analysis;
use crate::editing::FileRange;
use crate::editing::occurrences::{Occurrence, occurrences_spelled};
use crate::editing::references::{Reach, Search};

pub(super) fn verify(
    analysis: &Analysis,
    search: &Search,
    edits: &[(File, Edit)],
    old: &str,
    new: &str,
) -> Result<(), Message> {
    let trial = Trial::new(analysis, edits);
    at_risk(analysis, search, edits, old, new).into_iter().try_for_each(|file| {
        trial.require_no_new_error(file, new, true)?;
        trial.require_same_meanings(file, old, new)?;
        trial.require_no_new_error(file, new, false)
    })
}

/// `conta.pulso:12`
pub(super) fn position(analysis: &Analysis, place: FileRange) -> String {
    let source = analysis.project.source(place.file);
    format!("{}:{}", source.name(), source.position(place.range.start(), Columns::Utf8).line + 1)
}

/// The declaration's own file first.
fn at_risk(
    analysis: &Analysis,
    search: &Search,
    edits: &[(File, Edit)],
    old: &str,
    new: &str,
) -> Vec<File> {
    let Some(FileRange { file: home, .. }) = search.site else { return Vec::new() };
    let db = analysis.db();
    let mut files = search.files(analysis, home, new);
    // Two members of one name can be confused wherever either is used.
    let has_namesake = search.reach == Reach::IndirectImporters
        && parse(db, home).root().descendant_tokens().any(|it| normalize(it.text()) == new);
    if has_namesake || DECLARATION_WORDS.contains(&new) {
        files.extend(search.files(analysis, home, old));
    } else {
        let edited: FxHashSet<_> = edits.iter().map(|(file, _)| *file).collect();
        files.retain(|file| edited.contains(file));
    }
    let mut seen = FxHashSet::default();
    [home].into_iter().chain(files).filter(|&file| seen.insert(file)).collect()
}

struct Trial<'a> {
    before: &'a Analysis,
    after: Project,
    /// For each edited file, where each edit ends before and after.
    shifts: FxHashMap<File, Vec<(TextSize, TextSize)>>,
}

impl<'a> Trial<'a> {
    /// The edits of each file are together, and in source order.
    fn new(before: &'a Analysis, edits: &[(File, Edit)]) -> Self {
        let (db, mut after, mut shifts) =
            (before.db(), before.project.texts().open(), FxHashMap::default());
        for of_file in edits.chunk_by(|a, b| a.0 == b.0) {
            let (file, edits) = (of_file[0].0, of_file.iter().map(|(_, edit)| edit));
            after.set_overlay(
                file.path(db),
                apply_edits(file.text(db), edits.clone().cloned()).into(),
            );
            let ends = edits.scan((TextSize::new(0), TextSize::new(0)), |ends, edit| {
                *ends = (
                    edit.range.end(),
                    ends.1 + (edit.range.start() - ends.0) + TextSize::of(&edit.text),
                );
                Some(*ends)
            });
            shifts.insert(file, ends.collect());
        }
        Self { before, after, shifts }
    }

    fn twin(&self, file: File) -> File {
        self.after.db().file(file.path(self.before.db()))
    }

    /// Where the end of a name will be.
    fn moved(&self, file: File, end: TextSize) -> TextSize {
        let shifts = self.shifts.get(&file).map_or(&[][..], Vec::as_slice);
        let last = shifts[..shifts.partition_point(|(before, _)| *before <= end)].last();
        last.map_or(end, |&(before, after)| after + (end - before))
    }

    /// A clash is reported before the changes of meaning that follow from it.
    fn require_no_new_error(
        &self,
        file: File,
        new: &str,
        only_clashes: bool,
    ) -> Result<(), Message> {
        let known = file_diagnostics(self.before.db(), file).into_iter();
        let known: FxHashSet<_> =
            known.map(|it| (it.code.name, self.moved(file, it.range.end()))).collect();
        let mut errors = file_diagnostics(self.after.db(), self.twin(file)).into_iter();
        let counts =
            |code| !only_clashes || code == prova_messages::codes::checker::DUPLICATE_NAME.name;
        let Some(error) = errors
            .find(|it| counts(it.code.name) && !known.contains(&(it.code.name, it.range.end())))
        else {
            return Ok(());
        };
        // A rename moves nothing to another line.
        let line =
            self.after.source(self.twin(file)).position(error.range.start(), Columns::Utf8).line;
        let place = position(
            self.before,
            FileRange { file, range: self.before.project.source(file).line_range(line) },
        );
        Err(if only_clashes {
            text::name_is_taken(new, place)
        } else {
            text::would_not_compile(place, error.message)
        })
    }

    fn require_same_meanings(&self, file: File, old: &str, new: &str) -> Result<(), Message> {
        let (db, after) = (self.before.db(), self.after.db());
        let later: FxHashMap<_, _> = named(after, self.twin(file), [old, new])
            .map(|it| {
                (it.range.end(), it.symbol.site(after).map(|site| (site.file, site.range.end())))
            })
            .collect();
        let changed = named(db, file, [old, new]).find(|it| {
            let site = it
                .symbol
                .site(db)
                .map(|site| (self.twin(site.file), self.moved(site.file, site.range.end())));
            later.get(&self.moved(file, it.range.end())) != Some(&site)
        });
        changed.map_or(Ok(()), |it| {
            let range: TextRange = it.range;
            Err(text::would_change_meaning(
                &file.text(db)[range],
                position(self.before, FileRange { file, range }),
            ))
        })
    }
}

/// The occurrences in `file` that are written as one of `names`.
fn named<'db>(
    db: &'db dyn Db,
    file: File,
    names: [&str; 2],
) -> impl Iterator<Item = Occurrence<'db>> {
    let text = file.text(db);
    let all = pulso_semantics::declarations(db, file).iter().copied();
    occurrences_spelled(db, file, all, &names)
        .into_iter()
        .filter(move |it| names.contains(&&*normalize(&text[it.range])))
}
