//! The formatter's result as edits, so that cursors and marks on untouched lines stay in place.

use std::time::Duration;

use prova_messages::{Edit, Message, editing as text};
use pulso_semantics::File;
use similar::{DiffTag, TextDiff};
use text_size::{TextRange, TextSize};

use crate::Analysis;

/// Past this, the edits are coarser, and still right.
const TIME_FOR_THE_DIFF: Duration = Duration::from_millis(200);

/// The edits that touch `range`, or why the file is left as it is.
pub fn format(
    analysis: &Analysis,
    file: File,
    range: Option<TextRange>,
) -> Result<Vec<Edit>, Message> {
    let source = analysis.project.source(file);
    let before: &str = source.text();
    let after = pulso_format::format(before).map_err(|errors| {
        let start = errors.first().map(|error| error.range.start()).unwrap_or_default();
        text::not_formatted(
            source.name(),
            source.position(start, prova_exec::Columns::Utf8).line + 1,
        )
    })?;
    let diff = TextDiff::configure().timeout(TIME_FOR_THE_DIFF).diff_lines(before, &after);
    let start_of = |line: usize| source.line_range(line as u32).start();
    let changes = diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal).map(|op| {
        let old = TextRange::new(start_of(op.old_range().start), start_of(op.old_range().end));
        let new: String = op.new_range().filter_map(|line| diff.new_slice(line)).collect();
        Edit::replace(old, new)
    });
    let is_wanted = |edit: &Edit| range.is_none_or(|range| range.intersect(edit.range).is_some());
    Ok(changes.filter(is_wanted).map(|edit| narrowed(before, edit)).collect())
}

/// Without what stays the same at its start and its end. A CRLF is never split.
fn narrowed(text: &str, edit: Edit) -> Edit {
    fn same(pairs: impl Iterator<Item = (char, char)>) -> usize {
        pairs
            .take_while(|(old, new)| old == new && !matches!(old, '\r' | '\n'))
            .map(|(it, _)| it.len_utf8())
            .sum()
    }
    let old = &text[edit.range];
    let start = same(old.chars().zip(edit.text.chars()));
    let (old, new) = (&old[start..], &edit.text[start..]);
    let line_end = ["\r\n", "\n"].into_iter().find(|end| old.ends_with(end) && new.ends_with(end));
    let (old, new) = line_end
        .map_or((old, new), |end| (&old[..old.len() - end.len()], &new[..new.len() - end.len()]));
    let end = same(old.chars().rev().zip(new.chars().rev()));
    let range = TextRange::at(
        edit.range.start() + TextSize::new(start as u32),
        TextSize::of(&old[..old.len() - end]),
    );
    Edit::replace(range, &new[..new.len() - end])
}
