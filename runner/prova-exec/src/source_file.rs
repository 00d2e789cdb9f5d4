//! A file's text, and the way between its byte offsets and its lines and columns.
//!
//! LF, CRLF and a lone CR all end a line. Nothing here fails: what is out of range is clamped.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use line_index::{LineCol, LineIndex, WideEncoding, WideLineCol};
use text_size::{TextRange, TextSize};

pub struct SourceFile {
    path: Arc<Path>,
    name: Arc<str>,
    text: Arc<str>,
    /// Most files of a passing run never need one.
    lines: OnceLock<LineIndex>,
}

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Columns {
    Utf8,
    Utf16,
    CodePoints,
}

/// Both numbers start at 0, as in LSP.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

impl SourceFile {
    pub fn new(path: Arc<Path>, name: Arc<str>, text: Arc<str>) -> Self {
        Self { path, name, text, lines: OnceLock::new() }
    }

    /// Absolute.
    pub fn path(&self) -> &Arc<Path> {
        &self.path
    }

    /// The path as reports show it: relative to the project's root, with `/`, in NFC.
    pub fn name(&self) -> &Arc<str> {
        &self.name
    }

    pub fn text(&self) -> &Arc<str> {
        &self.text
    }

    pub fn position(&self, offset: TextSize, columns: Columns) -> Position {
        let offset = self.text.floor_char_boundary(offset.into());
        let bytes = self.lines().line_col(TextSize::new(offset as u32));
        let wide = columns.encoding().and_then(|encoding| self.lines().to_wide(encoding, bytes));
        Position { line: bytes.line, column: wide.map_or(bytes.col, |wide| wide.col) }
    }

    /// A column past the end of its line is that end, and a line past the last is the text's end.
    pub fn offset(&self, Position { line, column }: Position, columns: Columns) -> TextSize {
        let range = self.line_range(line);
        let column = column.min(range.len().into());
        let wide = WideLineCol { line, col: column };
        let bytes = columns.encoding().and_then(|encoding| self.lines().to_utf8(encoding, wide));
        let LineCol { col, .. } = bytes.unwrap_or(LineCol { line, col: column });
        let offset = range.start() + range.len().min(col.into());
        TextSize::new(self.text.floor_char_boundary(offset.into()) as u32)
    }

    /// The line with that index, without its line end.
    pub fn line_range(&self, line: u32) -> TextRange {
        let Some(start) = self.lines().offset(LineCol { line, col: 0 }) else {
            return TextRange::empty(TextSize::of(&*self.text));
        };
        let next = self.lines().offset(LineCol { line: line.saturating_add(1), col: 0 });
        let whole = TextRange::new(start, next.unwrap_or(TextSize::of(&*self.text)));
        TextRange::at(start, TextSize::of(self.text[whole].trim_end_matches(['\n', '\r'])))
    }

    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| match self.text.contains('\r') {
            // The index knows only LF. These replacements keep every offset.
            true => LineIndex::new(&self.text.replace("\r\n", " \n").replace('\r', "\n")),
            false => LineIndex::new(&self.text),
        })
    }
}

/// `text` with `end` in place of each of its line ends.
pub fn with_line_ends(text: &str, end: &str) -> String {
    text.replace("\r\n", "\n").replace(['\r', '\n'], end)
}

impl Columns {
    fn encoding(self) -> Option<WideEncoding> {
        match self {
            Self::Utf8 => None,
            Self::Utf16 => Some(WideEncoding::Utf16),
            Self::CodePoints => Some(WideEncoding::Utf32),
        }
    }
}

impl std::fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}

impl PartialEq for SourceFile {
    fn eq(&self, other: &Self) -> bool {
        (&self.path, &self.text) == (&other.path, &other.text)
    }
}

impl Eq for SourceFile {}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(text: &str) -> SourceFile {
        SourceFile::new(Path::new("a").into(), "a".into(), text.into())
    }

    #[test]
    fn every_line_end_counts_once() {
        let source = source("a\r\nb\rc\né😀x");
        let at = |offset: u32, columns| source.position(offset.into(), columns);
        assert_eq!(at(3, Columns::Utf8), Position { line: 1, column: 0 });
        assert_eq!(at(5, Columns::Utf8), Position { line: 2, column: 0 });
        assert_eq!(at(13, Columns::Utf8), Position { line: 3, column: 6 });
        assert_eq!(at(13, Columns::Utf16), Position { line: 3, column: 3 });
        assert_eq!(at(13, Columns::CodePoints), Position { line: 3, column: 2 });
    }

    #[test]
    fn impossible_positions_are_clamped() {
        let source = source("ab\r\n😀\n");
        let offset =
            |line, column| u32::from(source.offset(Position { line, column }, Columns::Utf16));
        assert_eq!(offset(0, 99), 2);
        assert_eq!(offset(1, 1), 4);
        assert_eq!(offset(1, u32::MAX), 8);
        assert_eq!(offset(2, 5), 9);
        assert_eq!(offset(u32::MAX, 0), 9);
        assert_eq!(source.position(99.into(), Columns::Utf16), Position { line: 2, column: 0 });
    }
}
