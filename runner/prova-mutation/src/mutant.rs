//! One change to a source file.

use std::sync::Arc;

use prova_exec::{Columns, Line, Span, Tone, with_line_ends};
use prova_messages::{Message, mutation as text};
use serde::Serialize;
use text_size::TextRange;

const MOST_LINES: usize = 6;
/// How many bytes of a long line are shown on each side of the change.
const MARGIN: usize = 120;

#[derive(Clone, Debug)]
pub struct Mutant {
    /// What is replaced.
    pub span: Span,
    pub replacement: String,
    pub kind: Kind,
    /// The function or global that it is in.
    pub function: Arc<str>,
    /// Where that declaration is, and how to find it in another copy of the project.
    pub(crate) declaration: (TextRange, Address),
}

/// An index into a file's declarations, and one into that declaration and its defaults.
pub(crate) type Address = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Operator,
    Boundary,
    Constant,
    Condition,
    Result,
    Statement,
}

impl Mutant {
    /// `limite deslocado em Conta.sacar`.
    pub fn description(&self) -> Message {
        let change = match self.kind {
            Kind::Operator => text::operator(),
            Kind::Boundary => text::boundary(),
            Kind::Constant => text::constant(),
            Kind::Condition => text::condition(),
            Kind::Result => text::result(),
            Kind::Statement => text::statement(),
        };
        text::within(change, &self.function)
    }

    /// The lines that it changes, before and after, moved to the margin.
    pub fn diff(&self) -> Vec<Line> {
        let Span { source, range } = &self.span;
        let line = |offset| source.line_range(source.position(offset, Columns::Utf8).line);
        let before = &source.text()[TextRange::new(line(range.start()).start(), range.start())];
        let after = &source.text()[TextRange::new(range.end(), line(range.end()).end())];
        let indent = &before[..before.len() - before.trim_start().len()];
        let before = &before[before.ceil_char_boundary(before.len().saturating_sub(MARGIN))..];
        let after = &after[..after.floor_char_boundary(MARGIN)];
        let side = |tone: Tone, sign: char, middle: &str| {
            let whole = with_line_ends(&[before, middle, after].concat(), "\n");
            let lines = whole.trim_end().lines().take(MOST_LINES + 1).enumerate();
            let lines =
                lines.map(|(number, line)| match line.strip_prefix(indent).unwrap_or(line) {
                    _ if number == MOST_LINES => tone.line(format!("{sign} …")),
                    line => tone
                        .line(format!("{sign} {}", &line[..line.floor_char_boundary(3 * MARGIN)])),
                });
            lines.collect::<Vec<_>>()
        };
        [side(Tone::Expected, '-', self.span.text()), side(Tone::Received, '+', &self.replacement)]
            .concat()
    }
}
