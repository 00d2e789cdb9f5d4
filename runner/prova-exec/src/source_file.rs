//! A file's text, and the way between its byte offsets and its lines and columns.
//!
//! LF, CRLF and a lone CR all end a line. Nothing here fails: what is out of range is clamped.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use text_size::{TextRange, TextSize};

pub struct SourceFile {
    path: Arc<Path>,
    name: Arc<str>,
    text: Arc<str>,
    /// Most files of a passing run never need one.
    lines: OnceLock<Lines>,
}

const STRIDE: usize = 64;

struct Lines {
    starts: Vec<u32>,
    /// The width of the text before every [`STRIDE`]th byte, in each kind of [`Columns`]. With it a
    /// column costs the same however long its line is, as in a generated table.
    widths: Vec<[u32; 3]>,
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
        let Lines { starts, widths } = self.lines();
        let line = starts.partition_point(|&start| start as usize <= offset) - 1;
        let width_before = |offset: usize| {
            let rest = &self.text.as_bytes()[offset - offset % STRIDE..offset];
            widths[offset / STRIDE][columns as usize] + columns.width(rest)
        };
        Position {
            line: line as u32,
            column: width_before(offset) - width_before(starts[line] as usize),
        }
    }

    /// A column past the end of its line is that end, and a line past the last is the text's end.
    pub fn offset(&self, Position { line, column }: Position, columns: Columns) -> TextSize {
        let range = self.line_range(line);
        let mut width = 0;
        let past = self.text[range].char_indices().find(|(_, character)| {
            width += columns.width(character.encode_utf8(&mut [0; 4]).as_bytes());
            width > column
        });
        past.map_or(range.end(), |(offset, _)| range.start() + TextSize::new(offset as u32))
    }

    /// The line with that index, without its line end.
    pub fn line_range(&self, line: u32) -> TextRange {
        let start_of = |line: usize| {
            self.lines().starts.get(line).map_or(TextSize::of(&*self.text), |&it| it.into())
        };
        let whole =
            TextRange::new(start_of(line as usize), start_of((line as usize).saturating_add(1)));
        TextRange::at(whole.start(), TextSize::of(self.text[whole].trim_end_matches(['\n', '\r'])))
    }

    fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
                .filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            let mut widths = vec![[0; 3]];
            for stride in bytes.chunks_exact(STRIDE) {
                let before = widths[widths.len() - 1];
                widths.push(Columns::ALL.map(|it| before[it as usize] + it.width(stride)));
            }
            Lines {
                starts: std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect(),
                widths,
            }
        })
    }
}

/// `text` with `end` in place of each of its line ends.
pub fn with_line_ends(text: &str, end: &str) -> String {
    text.replace("\r\n", "\n").replace(['\r', '\n'], end)
}

impl Columns {
    const ALL: [Self; 3] = [Self::Utf8, Self::Utf16, Self::CodePoints];

    /// A character counts where its first byte is, so `bytes` may start and end inside one.
    fn width(self, bytes: &[u8]) -> u32 {
        let characters = || bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        let width = match self {
            Self::Utf8 => bytes.len(),
            Self::Utf16 => characters() + bytes.iter().filter(|&&byte| byte >= 0xF0).count(),
            Self::CodePoints => characters(),
        };
        width as u32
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
    fn positions_in_a_long_line_lead_back_to_their_offsets() {
        let source = source(&format!("x\n{}", "aé€😀".repeat(100)));
        for (offset, _) in source.text().char_indices().skip(2) {
            let before = &source.text()[2..offset];
            let widths = [before.len(), before.encode_utf16().count(), before.chars().count()];
            for (columns, width) in Columns::ALL.into_iter().zip(widths) {
                let position = source.position(TextSize::new(offset as u32), columns);
                assert_eq!(position, Position { line: 1, column: width as u32 });
                assert_eq!(usize::from(source.offset(position, columns)), offset);
            }
        }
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
