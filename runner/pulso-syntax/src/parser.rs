//! The cursor that the grammar moves: one token of lookahead, and the tree built so far.
//!
//! Trivia waits in a buffer until the token after it is taken, so no node starts or ends with any.

mod errors;
mod recovery;

use prova_messages::codes::syntax as codes;
use prova_messages::{Diagnostic, syntax as say};
use rowan::{TextRange, TextSize};

use crate::builder::{Builder, Mark};
use crate::lexer::{Flaw, Lexeme, Lexer, is_line_end, is_space};
use crate::text::Form;
use crate::{Kind, MAX_FILE_SIZE, MAX_HEIGHT, Node, Parse, boundary};

pub(crate) use errors::excerpt;
use recovery::Attempt;

/// A token that is no trivia, and its place on its line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lookahead {
    pub kind: Kind,
    pub flaw: Flaw,
    pub start: usize,
    pub end: usize,
    pub starts_line: bool,
    /// The indentation of its line.
    pub indent: u32,
}

impl Lookahead {
    #[inline]
    pub fn range(self) -> TextRange {
        range(self.start, self.end)
    }
}

#[inline]
pub(crate) fn range(start: usize, end: usize) -> TextRange {
    TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32))
}

pub(crate) struct Parser<'t> {
    source: &'t str,
    lexer: Lexer<'t>,
    builder: Builder,
    errors: Vec<Diagnostic>,
    pub current: Lookahead,
    pub previous: Lookahead,
    /// The trivia before `current` that is not in the tree yet.
    trivia: Vec<Lexeme>,
    /// Where the tree's text ends.
    built: usize,
    /// False inside `( )` and `[ ]`.
    pub line_ends_count: bool,
    /// The indentation of the line on which the innermost statement starts.
    pub statement_indent: u32,
    /// The part of a text whose `${` is open.
    pub open_interpolation: Option<Lookahead>,
    depth: u32,
    attempt: Attempt,
    /// How many more bytes may be read twice. It keeps recovery linear.
    fuel: usize,
}

pub(crate) fn run(source: &str, entry: fn(&mut Parser<'_>)) -> Parse {
    if source.len() > MAX_FILE_SIZE {
        let mut builder = Builder::new(0);
        builder.leaf(Kind::Error, Kind::Unknown, source);
        let message = say::file_too_large(MAX_FILE_SIZE >> 20);
        let error = Diagnostic::error(&codes::FILE_TOO_LARGE, range(0, 0), message);
        return Parse { green: builder.into_file(), errors: vec![error] };
    }
    let start = Lookahead {
        kind: Kind::Eof,
        flaw: Flaw::None,
        start: 0,
        end: 0,
        starts_line: true,
        indent: 0,
    };
    let mut parser = Parser {
        source,
        lexer: Lexer::new(source),
        builder: Builder::new(source.len()),
        errors: Vec::new(),
        current: start,
        previous: start,
        trivia: Vec::new(),
        built: 0,
        line_ends_count: true,
        statement_indent: 0,
        open_interpolation: None,
        depth: 0,
        attempt: Attempt::default(),
        fuel: source.len() * 4 + (1 << 20),
    };
    parser.scan();
    entry(&mut parser);
    parser.flush_trivia();
    parser.errors.sort_by_key(|error| error.range.start());
    Parse { green: parser.builder.into_file(), errors: parser.errors }
}

impl<'t> Parser<'t> {
    /// Reads the token after `previous`.
    #[inline]
    fn scan(&mut self) {
        self.trivia.clear();
        let from =
            if self.built > self.previous.end { self.end_of_built() } else { self.previous.into() };
        self.current = token_after(&mut self.lexer, from, |lexeme| self.trivia.push(lexeme));
        if self.attempt.is_halted {
            self.halt();
        }
    }

    /// Where to go on when some of the trivia after `previous` is in the tree already.
    #[cold]
    fn end_of_built(&self) -> Position {
        let gap = &self.source[self.previous.end..self.built];
        let line = gap.rsplit_once(['\n', '\r']).map(|(_, line)| line);
        let line = line.or((self.previous.end == 0).then_some(gap));
        let indent = |line: &str| {
            boundary::width(&line[..line.len() - line.trim_start_matches(is_space).len()])
        };
        Position {
            offset: self.built,
            starts_line: line.is_some(),
            indent: line.map_or(self.previous.indent, indent),
        }
    }

    pub fn peek(&mut self) -> Lookahead {
        token_after(&mut self.lexer, self.current.into(), |_| {})
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        self.current.kind
    }

    #[inline]
    pub fn at(&self, kind: Kind) -> bool {
        self.current.kind == kind
    }

    #[inline]
    pub fn text(&self) -> &'t str {
        self.text_of(self.current)
    }

    #[inline]
    pub fn text_of(&self, token: Lookahead) -> &'t str {
        &self.source[token.start..token.end]
    }

    /// The text from `offset` on.
    #[inline]
    pub fn text_from(&self, offset: usize) -> &'t str {
        self.lexer.text().get(offset..).unwrap_or_default()
    }

    pub fn at_word(&self, word: &str) -> bool {
        self.at(Kind::Ident) && self.text() == word
    }

    /// Whether a line end that ends a statement comes before the current token.
    #[inline]
    pub fn at_line_start(&self) -> bool {
        self.current.starts_line && self.line_ends_count
    }

    #[inline]
    pub fn at_on_line(&self, kind: Kind) -> bool {
        self.at(kind) && !self.at_line_start()
    }

    #[inline]
    pub fn bump(&mut self) {
        self.bump_as(self.current.kind);
    }

    pub fn bump_as(&mut self, kind: Kind) {
        self.flush_trivia();
        if !self.at(Kind::Eof) {
            self.builder.token(kind, self.text());
            self.advance();
        }
    }

    /// Takes the current token as a node of its own.
    pub fn leaf(&mut self, node: Kind) {
        self.flush_trivia();
        if !self.at(Kind::Eof) {
            self.builder.leaf(node, self.kind(), self.text());
            self.advance();
        }
    }

    #[inline]
    fn advance(&mut self) {
        self.previous = self.current;
        self.built = self.current.end;
        self.scan();
    }

    #[inline]
    pub fn eat(&mut self, kind: Kind) -> bool {
        let found = self.at(kind);
        if found {
            self.bump();
        }
        found
    }

    /// Makes the current token `len` bytes long: the first `>` of `>>`, or all of `===`.
    pub fn recut(&mut self, kind: Kind, len: usize) {
        self.current.kind = kind;
        self.current.end = self.current.start + len;
    }

    /// Reads the current `}` again, as the start of the next part of a text.
    pub fn resume_text(&mut self, form: Form) {
        let Lexeme { kind, flaw, end, .. } = self.lexer.resumed_text(self.current.start, form);
        self.current = Lookahead { kind, flaw, end, ..self.current };
    }

    #[inline]
    fn flush_trivia(&mut self) {
        if !self.trivia.is_empty() {
            self.flush_first_trivia(self.trivia.len());
        }
    }

    fn flush_first_trivia(&mut self, count: usize) {
        for index in 0..count {
            let lexeme = self.trivia[index];
            self.builder.token(lexeme.kind, &self.source[lexeme.start..lexeme.end]);
            self.built = lexeme.end;
            if lexeme.flaw != Flaw::None {
                self.bad_comment(lexeme);
            }
        }
        if count == self.trivia.len() {
            self.trivia.clear()
        } else {
            self.trivia.drain(..count);
        }
    }

    /// Starts a node at the current token, which it must then take.
    #[inline]
    pub fn start(&mut self) -> Mark {
        self.flush_trivia();
        self.builder.mark()
    }

    /// Starts a node at the `///` lines just above the current token.
    pub fn start_documented(&mut self) -> Mark {
        let mut first = self.trivia.len();
        if self.trivia.iter().any(|lexeme| lexeme.kind == Kind::DocComment) {
            for (index, lexeme) in self.trivia.iter().enumerate().rev() {
                let text = &self.source[lexeme.start..lexeme.end];
                if lexeme.kind == Kind::Whitespace && crate::count_line_ends(text) > 1 {
                    break;
                }
                let before = &self.source[self.previous.end..lexeme.start];
                let starts_line = || self.previous.end == 0 || before.bytes().any(is_line_end);
                if lexeme.kind == Kind::DocComment && starts_line() {
                    first = index;
                }
            }
        }
        self.flush_first_trivia(first);
        self.builder.mark()
    }

    #[inline]
    pub fn finish(&mut self, mark: Mark, kind: Kind) {
        if !self.builder.finish(mark, kind) {
            self.flatten(mark, kind);
        }
    }

    /// Replaces the content of the last node, which is too high, with one token.
    #[cold]
    fn flatten(&mut self, mark: Mark, kind: Kind) {
        let whole = self.last_node().map(Node::range).unwrap_or_default();
        self.builder.rewind(mark);
        self.builder.leaf(kind, Kind::Unknown, &self.source[whole]);
        let place = TextRange::empty(whole.start());
        self.past_limit(&codes::CHAIN_TOO_LONG, place, say::tree_too_high(MAX_HEIGHT));
    }

    /// An empty node right after the previous token.
    pub fn empty(&mut self, kind: Kind) {
        self.builder.finish(self.builder.mark(), kind);
    }

    /// The node just finished.
    pub fn last_node(&self) -> Option<Node<'_>> {
        let green = self.builder.last_node()?;
        Some(Node::new(green, TextSize::new(self.built as u32) - green.text_len()))
    }

    /// Says what kind of members are being read, and gives the kind before.
    pub fn set_members(&mut self, members: boundary::Members) -> boundary::Members {
        std::mem::replace(&mut self.lexer.members, members)
    }

    /// Runs `parse` where line ends do or do not count.
    #[inline]
    pub fn with_line_ends<T>(&mut self, count: bool, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.line_ends_count, count);
        let result = parse(self);
        self.line_ends_count = outer;
        result
    }
}

/// A place between tokens, and what is known of its line.
struct Position {
    offset: usize,
    starts_line: bool,
    indent: u32,
}

impl From<Lookahead> for Position {
    #[inline]
    fn from(token: Lookahead) -> Self {
        Self { offset: token.end, starts_line: token.end == 0, indent: token.indent }
    }
}

#[inline]
fn token_after(
    lexer: &mut Lexer<'_>,
    from: Position,
    mut on_trivia: impl FnMut(Lexeme),
) -> Lookahead {
    let Position { offset: mut at, mut starts_line, mut indent } = from;
    // Most gaps are one space, which says nothing about lines.
    if let [b' ', b'!'..=b'~', ..] = lexer.text().as_bytes()[at.min(lexer.text().len())..]
        && !starts_line
    {
        on_trivia(Lexeme { kind: Kind::Whitespace, flaw: Flaw::None, start: at, end: at + 1 });
        at += 1;
    }
    loop {
        let lexeme @ Lexeme { kind, flaw, start, end } = lexer.lex(at, indent);
        if !kind.is_trivia() {
            return Lookahead { kind, flaw, start, end, starts_line, indent };
        }
        let line_end = lexer.text().as_bytes()[start..end].iter().rposition(|&it| is_line_end(it));
        starts_line |= line_end.is_some();
        if kind == Kind::Whitespace
            && (line_end.is_some() || (starts_line && lexer.is_line_start(start)))
        {
            let line_start = line_end.map_or(start, |position| start + position + 1);
            indent = boundary::width(&lexer.text()[line_start..end]);
        }
        on_trivia(lexeme);
        at = end;
    }
}
