//! How two values, texts or trees differ, as lines that a person reads.
//!
//! `-` always marks what was expected and `+` what was received. Each function takes bounded time
//! and gives a bounded number of lines, whatever it is given.

use std::time::{Duration, Instant};

use prova_messages::{Lang, Message, execution as text};
use similar::udiff::UnifiedHunkHeader;
use similar::{ChangeTag, DiffOp, TextDiff};
use unicode_width::UnicodeWidthStr;

use crate::tree::{Entry, Tree};
use crate::visible::{harmless, one_line, revealed, revealed_line, shortened};
use crate::{Line, Tone};

/// After this, the diff is still right but no longer the shortest.
const PATIENCE: Duration = Duration::from_millis(500);
const CONTEXT_LINES: usize = 3;
const MOST_BYTES: usize = 64 * 1024;
/// The lines of each text that are compared, from the first that differs.
const MOST_LINES: usize = 200_000;
/// The equal lines kept around them: context, and room for a hunk to slide along repeated lines.
const MARGIN_LINES: usize = 100;
/// How much of a long line is shown, and how much of that comes before the first difference.
const WINDOW: usize = 400;
const LEAD: usize = 60;

/// Two values, one above the other. With `is_marked`, what differs is underlined.
pub(crate) fn values(expected: &str, actual: &str, is_marked: bool, lang: Lang) -> Vec<Line> {
    let (expected, actual) = windows(expected, actual);
    let (expected, actual) = (revealed(&expected), revealed(&actual));
    let [removed, added] = if is_marked { marks(&expected, &actual) } else { Default::default() };
    let sides = [
        (Tone::Expected, text::expected_label(), expected, removed),
        (Tone::Received, text::received_label(), actual, added),
    ];
    let mut lines = Vec::new();
    for (tone, label, value, marks) in sides {
        let label = label.get(lang);
        lines.push(tone.line(format!("{label}: {value}")));
        if !marks.is_empty() {
            lines.push(tone.line(format!("{:1$}{marks}", "", label.width() + 2)));
        }
    }
    lines
}

/// Two values as the two lines of a diff.
pub(crate) fn replacement(expected: &str, actual: &str) -> Vec<Line> {
    let (expected, actual) = windows(expected, actual);
    vec![
        Tone::Expected.line(format!("-{}", revealed(&expected))),
        Tone::Received.line(format!("+{}", revealed(&actual))),
    ]
}

/// A value with what it is.
pub(crate) fn labelled(label: &str, value: &str) -> Line {
    Tone::Plain.line(format!("{label}: {}", revealed(&shortened(value, WINDOW))))
}

/// The `-` to write under the first line and the `+` under the second, word by word.
fn marks(expected: &str, actual: &str) -> [String; 2] {
    let (old, new) = (words(expected), words(actual));
    let [mut removed, mut added] = [String::new(), String::new()];
    for change in TextDiff::from_slices(&old, &new).iter_all_changes() {
        let width = change.value().width();
        match change.tag() {
            ChangeTag::Delete => removed.push_str(&"-".repeat(width)),
            ChangeTag::Insert => added.push_str(&"+".repeat(width)),
            ChangeTag::Equal => {
                removed.push_str(&" ".repeat(width));
                added.push_str(&" ".repeat(width));
            }
        }
    }
    [removed, added].map(|marks| marks.trim_end().to_owned())
}

/// Runs of letters and digits, whole escapes, and each other character by itself.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let length = match first {
            '\\' if text.starts_with("\\u{") => text.find('}').map_or(1, |brace| brace + 1),
            '\\' => text.ceil_char_boundary(2),
            _ if first.is_alphanumeric() => {
                text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len())
            }
            _ => first.len_utf8(),
        };
        let word;
        (word, text) = text.split_at(length);
        words.push(word);
    }
    words
}

/// The part of each line around the place where they start to differ.
fn windows(expected: &str, actual: &str) -> (String, String) {
    let start = match expected.len().max(actual.len()) > WINDOW {
        true => window_start(expected, actual),
        false => 0,
    };
    (window(expected, start), window(actual, start))
}

fn window_start(one: &str, other: &str) -> usize {
    let common = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    if common < WINDOW / 2 { 0 } else { one.floor_char_boundary(common - LEAD) }
}

fn window(line: &str, start: usize) -> String {
    let lead = if start > 0 { "…" } else { "" };
    format!("{lead}{}", shortened(&line[start..], WINDOW))
}

/// A unified diff of two texts.
pub fn texts(expected: &str, actual: &str, lang: Lang) -> Vec<Line> {
    let mut report = Report::new(lang);
    report.texts(expected, actual);
    report.finish()
}

/// A diff of two versions of a source file, whose line ends are no part of it.
pub fn sources(old: &str, new: &str, lang: Lang) -> Vec<Line> {
    let [old, new] = [old, new].map(|text| crate::with_line_ends(text, "\n"));
    texts(&old, &new, lang)
}

/// What is missing from `actual`, what it has too much, and a diff of each file that differs.
pub fn trees(expected: &Tree, actual: &Tree, lang: Lang) -> Vec<Line> {
    let mut report = Report::new(lang);
    for (path, old, new) in expected.differences(actual) {
        let path = crate::paths::with_slashes(path);
        let path = one_line(&path);
        match (old, new) {
            (Some(Entry::File(old)), Some(Entry::File(new))) => {
                report.say(Tone::Plain, "~", text::file_differs(&path));
                report.contents(old, new);
            }
            _ => {
                if let Some(old) = old {
                    report.say(Tone::Expected, "-", text::entry_missing(&path, describe(old)));
                }
                if let Some(new) = new {
                    report.say(Tone::Received, "+", text::entry_extra(&path, describe(new)));
                }
            }
        }
    }
    report.finish()
}

/// Drops the lines that both sides have at one end, but for a margin, and says how many.
fn skip_common<'a, I: Clone>(
    sides: &mut [I; 2],
    next: impl Fn(&mut I) -> Option<&'a str>,
) -> usize {
    let [mut one, mut other] = sides.clone();
    let pairs = std::iter::from_fn(|| next(&mut one).zip(next(&mut other)));
    let count = pairs.take_while(|(a, b)| a == b).count().saturating_sub(MARGIN_LINES);
    for side in sides {
        (0..count).for_each(|_| _ = next(side));
    }
    count
}

/// The `@@` line of a hunk whose indexes start after so many lines.
fn header(hunk: &[DiffOp], skipped: usize) -> String {
    let shifted = |operation: &DiffOp| DiffOp::Replace {
        old_index: operation.old_range().start + skipped,
        old_len: operation.old_range().len(),
        new_index: operation.new_range().start + skipped,
        new_len: operation.new_range().len(),
    };
    UnifiedHunkHeader::new(&Vec::from_iter(hunk.iter().map(shifted))).to_string()
}

fn describe(entry: &Entry) -> Message {
    match entry {
        Entry::Folder => text::a_folder(),
        Entry::File(bytes) => text::a_file(bytes.len()),
        Entry::Link(target) => text::a_link(one_line(&target.to_string_lossy())),
    }
}

struct Report {
    lang: Lang,
    deadline: Instant,
    lines: Vec<Line>,
    bytes: usize,
    omitted: usize,
}

impl Report {
    fn new(lang: Lang) -> Self {
        Self { lang, deadline: Instant::now() + PATIENCE, lines: Vec::new(), bytes: 0, omitted: 0 }
    }

    fn contents(&mut self, expected: &[u8], actual: &[u8]) {
        if let (Ok(expected), Ok(actual)) = (str::from_utf8(expected), str::from_utf8(actual)) {
            return self.texts(expected, actual);
        }
        let offset = expected.iter().zip(actual).take_while(|(a, b)| a == b).count();
        self.say(Tone::Plain, " ", text::bytes_differ(offset, expected.len(), actual.len()));
    }

    fn texts(&mut self, expected: &str, actual: &str) {
        // Only a line feed ends a line here, so that a carriage return shows as a difference.
        let mut sides = [expected, actual].map(|text| text.split_inclusive('\n'));
        let skipped = skip_common(&mut sides, Iterator::next);
        skip_common(&mut sides, DoubleEndedIterator::next_back);
        let [old, new] = sides.each_mut().map(|lines| Vec::from_iter(lines.take(MOST_LINES)));
        let [old_rest, new_rest] = sides.map(Iterator::count);
        let ends_differ = expected.ends_with('\n') != actual.ends_with('\n');
        let diff = TextDiff::configure().deadline(self.deadline).diff_slices(&old, &new);
        let mut hunks = diff.grouped_ops(CONTEXT_LINES);
        // The last may come only from where the texts were cut.
        if old_rest + new_rest > 0 && hunks.len() > 1 {
            hunks.pop_if(|hunk| hunk.last().is_some_and(|it| it.old_range().end == old.len()));
        }
        self.omitted += old_rest.max(new_rest);
        for hunk in hunks {
            self.push(Tone::Faint, || header(&hunk, skipped));
            for operation in &hunk {
                let (removed, added) = (&old[operation.old_range()], &new[operation.new_range()]);
                if operation.tag() == similar::DiffTag::Equal {
                    removed.iter().for_each(|line| self.context(line));
                } else {
                    self.changed(Tone::Expected, removed, added, ends_differ);
                    self.changed(Tone::Received, added, removed, ends_differ);
                }
            }
        }
    }

    fn context(&mut self, line: &str) {
        let line = line.trim_end_matches(['\n', '\r']);
        self.push(Tone::Plain, || format!(" {}", harmless(&shortened(line, WINDOW))));
    }

    fn changed(&mut self, tone: Tone, lines: &[&str], others: &[&str], ends_differ: bool) {
        let sign = if tone == Tone::Expected { '-' } else { '+' };
        for (index, whole) in lines.iter().enumerate() {
            let line = whole.trim_end_matches('\n');
            self.push(tone, || {
                let other = others.get(index).map_or("", |other| other.trim_end_matches('\n'));
                format!("{sign}{}", revealed_line(&windows(line, other).0))
            });
            if ends_differ && line.len() == whole.len() {
                self.say(Tone::Faint, "\\", text::no_final_line_end());
            }
        }
    }

    fn say(&mut self, tone: Tone, sign: &str, message: Message) {
        let lang = self.lang;
        self.push(tone, || format!("{sign} {}", message.get(lang)));
    }

    fn push(&mut self, tone: Tone, line: impl FnOnce() -> String) {
        if self.bytes > MOST_BYTES - 8 * WINDOW {
            self.omitted += 1;
            return;
        }
        let line = line();
        self.bytes += line.len() + 1;
        self.lines.push(tone.line(line));
    }

    fn finish(mut self) -> Vec<Line> {
        if self.omitted > 0 {
            self.lines.push(Tone::Faint.line(text::lines_omitted(self.omitted).get(self.lang)));
        }
        self.lines
    }
}

/// The lines as one text, with no line feed at its end.
pub fn joined(lines: &[Line]) -> String {
    lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_far_into_a_long_value_is_shown() {
        let [expected, actual] = ["a", "b"].map(|end| format!("{} {end}", "é ".repeat(90_000)));
        let shown = joined(&values(&expected, &actual, true, Lang::English));
        assert!(shown.len() < 4 * WINDOW && shown.contains(" a\n") && shown.contains(" b\n"));
    }

    #[test]
    fn one_new_line_in_a_huge_text_is_shown_with_its_number() {
        let half = "a\n".repeat(MOST_LINES + 1);
        let shown = texts(&half.repeat(2), &format!("{half}new\n{half}"), Lang::English);
        assert_eq!(joined(&shown), "@@ -199999,6 +199999,7 @@\n a\n a\n a\n+new\n a\n a\n a");
    }

    #[test]
    fn lines_that_are_not_compared_count_as_left_out() {
        let middle = "a\n".repeat(MOST_LINES + 5);
        let shown = texts(&format!("b\n{middle}b\n"), &format!("c\n{middle}c\n"), Lang::English);
        assert_eq!(joined(&shown), "@@ -1,4 +1,4 @@\n-b\n+c\n a\n a\n a\n… 7 more lines");
    }

    #[test]
    fn a_diff_of_huge_texts_is_bounded() {
        let text = |step: usize| (0..50_000).map(|n| format!("{}\n", n * step % 977)).collect();
        let (expected, actual): (String, String) = (text(3), text(7));
        let shown = joined(&texts(&expected, &actual, Lang::English));
        assert!(shown.len() <= MOST_BYTES && shown.ends_with("more lines"));
    }
}
