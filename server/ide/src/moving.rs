//! Where a range of the text that was run lies in the text of now.
//!
//! The two texts are compared, rather than each edit followed, so it makes no difference whether a
//! change came from the keyboard, the formatter or the disk, and undoing puts everything back.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};
use text_size::{TextRange, TextSize};

/// Past this, the diff is coarser and a range may be lost.
const DIFF_TIME: Duration = Duration::from_millis(50);

/// A part that differs, as bytes of the old text and of the new.
type Part = (Range<usize>, Range<usize>);

/// The parts in which two texts differ, in order.
pub(crate) struct Moves(Vec<Part>);

impl Moves {
    pub(crate) fn between(old: &str, new: &str) -> Self {
        if old == new {
            return Self(Vec::new());
        }
        let deadline = Instant::now() + DIFF_TIME;
        let is_line_end: fn(char) -> bool = |c| c == '\n';
        let mut parts = vec![(0..old.len(), 0..new.len())];
        for ends_piece in [is_line_end, |c| !c.is_alphanumeric()] {
            let refine = |part| differences(old, new, part, ends_piece, deadline);
            parts = parts.into_iter().flat_map(refine).collect();
        }
        Self(parts)
    }

    /// `None` if nothing of `range` is left.
    pub(crate) fn range(&self, range: TextRange) -> Option<TextRange> {
        let (start, end) = (usize::from(range.start()), usize::from(range.end()));
        // Text typed at either edge stays outside.
        let new_start = match self.last_part(|from| from.start <= start) {
            Some((from, _)) if start < from.end && end <= from.end => return None,
            Some((from, to)) if start < from.end => to.start,
            Some((from, to)) => to.end + (start - from.end),
            None => start,
        };
        let new_end = match self.last_part(|from| from.start < end) {
            Some((from, to)) => to.end + end.saturating_sub(from.end),
            None => end,
        };
        let size = |offset: usize| TextSize::new(offset as u32);
        Some(TextRange::new(size(new_start), size(new_end.max(new_start))))
    }

    fn last_part(&self, is_before: impl Fn(&Range<usize>) -> bool) -> Option<&Part> {
        self.0[..self.0.partition_point(|(from, _)| is_before(from))].last()
    }
}

/// The smaller parts that `part` comes to when it is compared piece by piece.
fn differences(
    old: &str,
    new: &str,
    (from, to): Part,
    ends_piece: fn(char) -> bool,
    deadline: Instant,
) -> Vec<Part> {
    let (old_pieces, old_starts) = pieces(old, from, ends_piece);
    let (new_pieces, new_starts) = pieces(new, to, ends_piece);
    // Patience aligns on the pieces that are unique, such as a test's first line.
    let diff = similar::capture_diff_slices_deadline(
        Algorithm::Patience,
        &old_pieces,
        &new_pieces,
        Some(deadline),
    );
    let mut parts = Vec::new();
    let mut compare = |from: Range<usize>, to: Range<usize>| {
        let from = old_starts[from.start]..old_starts[from.end];
        let to = new_starts[to.start]..new_starts[to.end];
        if old[from.clone()] != new[to.clone()] {
            parts.push(trimmed(old, from, new, to));
        }
    };
    for (tag, from, to) in diff.iter().map(similar::DiffOp::as_tag_tuple) {
        match tag {
            DiffTag::Equal => from.zip(to).for_each(|(a, b)| compare(a..a + 1, b..b + 1)),
            _ => compare(from, to),
        }
    }
    parts
}

/// The pieces of `text[range]`, and where each starts, with the end last. They leave out the
/// space around them, so a test that is indented into a group is still followed.
fn pieces(
    text: &str,
    range: Range<usize>,
    ends_piece: fn(char) -> bool,
) -> (Vec<&str>, Vec<usize>) {
    let pieces = || text[range.clone()].split_inclusive(ends_piece);
    let ends = pieces().scan(range.start, |end, piece| {
        *end += piece.len();
        Some(*end)
    });
    (pieces().map(str::trim).collect(), std::iter::once(range.start).chain(ends).collect())
}

/// The two ranges without the start and the end that their texts share.
fn trimmed(old: &str, from: Range<usize>, new: &str, to: Range<usize>) -> Part {
    let shared = |(a, b): (char, char)| (a == b).then(|| a.len_utf8());
    let (old, new) = (&old[from.clone()], &new[to.clone()]);
    let end: usize = old.chars().rev().zip(new.chars().rev()).map_while(shared).sum();
    let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);
    let start: usize = old.chars().zip(new.chars()).map_while(shared).sum();
    (from.start + start..from.end - end, to.start + start..to.end - end)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What becomes of the first `assert(a)` of `old`.
    fn moved<'a>(old: &str, new: &'a str) -> Option<(usize, &'a str)> {
        let start = old.find("assert(a)").unwrap() as u32;
        let range = Moves::between(old, new).range(TextRange::at(start.into(), 9.into()))?;
        Some((new[..range.start().into()].matches('\n').count(), &new[range]))
    }

    #[test]
    fn a_range_follows_its_text() {
        let old = "um {\n  assert(a)\n}\n";
        assert_eq!(moved(old, old), Some((1, "assert(a)")));
        assert_eq!(moved(old, "// é\n\num {\n  assert(a) // x\n}\n"), Some((3, "assert(a)")));
        assert_eq!(moved(old, "g {\n  um {\n    assert(a)\n  }\n}\n"), Some((2, "assert(a)")));
        assert_eq!(moved(old, "um {\n  assert(a + 1)\n}\n"), Some((1, "assert(a + 1)")));
        assert_eq!(moved(old, "um {\n  /**/ assert(a) // x\n}\n"), Some((1, "assert(a)")));
        assert_eq!(moved(old, "um {\n}\n"), None);
    }

    #[test]
    fn a_copy_does_not_take_the_range() {
        let (old, copy) = ("teste um {\n  assert(a)\n}\n", "teste dois {\n  assert(a)\n}\n");
        assert_eq!(moved(old, &format!("{copy}{old}")), Some((4, "assert(a)")));
        assert_eq!(moved(old, &format!("{old}{copy}")), Some((1, "assert(a)")));
    }
}
