//! Cuts one token at a time, wherever the parser asks.
//!
//! It keeps no mode: the parser knows when a `}` resumes a text. While a broken declaration is read,
//! the lexer sees the text only up to the next declaration.

use crate::Kind;
use crate::boundary::{self, Members};
use crate::text::Form;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    None,
    /// A text or a block comment that does not end.
    Unclosed,
    /// Another language's quotes or comment.
    Foreign,
    /// A text whose escapes or layout must be decoded to be judged.
    Unchecked,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lexeme {
    pub kind: Kind,
    pub flaw: Flaw,
    pub start: usize,
    pub end: usize,
}

pub(crate) struct Lexer<'t> {
    source: &'t str,
    /// The start of `source`, up to the limit.
    text: &'t str,
    /// The comments known not to end before the limit, so that each is searched once.
    unclosed_comments: Vec<usize>,
    /// What ends such a comment.
    pub members: Members,
}

pub(crate) fn starts_name(c: char) -> bool {
    c == '_' || unicode_ident::is_xid_start(c)
}

pub(crate) fn continues_name(c: char) -> bool {
    unicode_ident::is_xid_continue(c)
}

pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{2060}')
}

pub(crate) fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl<'t> Lexer<'t> {
    pub fn new(source: &'t str) -> Self {
        Self { source, text: source, unclosed_comments: Vec::new(), members: Members::Declarations }
    }

    /// The text that may be read.
    pub fn text(&self) -> &'t str {
        self.text
    }

    pub fn is_line_start(&self, at: usize) -> bool {
        at == 0 || is_line_end(self.byte(at - 1))
    }

    pub fn set_limit(&mut self, limit: usize) {
        self.text = &self.source[..limit];
    }

    #[inline]
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    #[inline]
    fn skip(&self, from: usize, accepts: impl Fn(u8) -> bool) -> usize {
        let rest = &self.text.as_bytes()[from..];
        from + rest.iter().position(|&byte| !accepts(byte)).unwrap_or(rest.len())
    }

    fn skip_chars(&self, from: usize, accepts: impl Fn(char) -> bool) -> usize {
        self.text.len() - self.text[from..].trim_start_matches(accepts).len()
    }

    fn line_end(&self, from: usize) -> usize {
        self.skip(from, |byte| !is_line_end(byte))
    }

    /// The token at `start`, on a line indented by `indent`.
    #[inline]
    pub fn lex(&mut self, start: usize, indent: u32) -> Lexeme {
        use Kind::*;
        let Some(&first) = self.text.as_bytes().get(start) else {
            return sound(Eof, start, start);
        };
        let second = self.byte(start + 1);
        let one = |kind| sound(kind, start, start + 1);
        let two = |kind| sound(kind, start, start + 2);
        let or_eq = |with, without| if second == b'=' { two(with) } else { one(without) };
        match first {
            b' ' | b'\t'..=b'\r' => self.whitespace(start),
            b'r' if second == b'"' => self.opening_text(start),
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.word(start),
            b'0'..=b'9' => self.number(start),
            b'"' => self.opening_text(start),
            b'(' => one(LParen),
            b')' => one(RParen),
            b'[' => one(LBracket),
            b']' => one(RBracket),
            b'{' => one(LBrace),
            b'}' => one(RBrace),
            b',' => one(Comma),
            b';' => one(Semicolon),
            b':' => one(Colon),
            b'@' => one(At),
            b'~' => one(Tilde),
            b'^' => one(Caret),
            b'.' if second != b'.' => one(Dot),
            b'.' if self.byte(start + 2) == b'=' => sound(DotDotEq, start, start + 3),
            b'.' => two(DotDot),
            b'?' if second == b'.' => two(QuestionDot),
            b'?' if second == b'?' => two(QuestionQuestion),
            b'?' => one(Question),
            b'!' => or_eq(BangEq, Bang),
            b'+' => or_eq(PlusEq, Plus),
            b'-' if second == b'>' => two(Arrow),
            b'-' => or_eq(MinusEq, Minus),
            b'*' => or_eq(StarEq, Star),
            b'%' => or_eq(PercentEq, Percent),
            b'/' if second == b'/' => self.line_comment(start),
            b'/' if second == b'*' => self.block_comment(start, indent),
            b'/' => or_eq(SlashEq, Slash),
            b'<' if second == b'<' => two(Shl),
            b'<' => or_eq(LtEq, Lt),
            b'>' if second == b'>' => two(Shr),
            b'>' => or_eq(GtEq, Gt),
            b'=' if second == b'>' => two(FatArrow),
            b'=' => or_eq(EqEq, Eq),
            b'&' if second == b'&' => two(AmpAmp),
            b'&' => one(Amp),
            b'|' if second == b'|' => two(PipePipe),
            b'|' => one(Pipe),
            _ => self.rare(start),
        }
    }

    #[inline]
    fn whitespace(&self, start: usize) -> Lexeme {
        let mut end = self.skip(start, |byte| matches!(byte, b' ' | b'\t'..=b'\r'));
        if !self.byte(end).is_ascii() {
            end = self.skip_chars(end, is_space);
        }
        sound(Kind::Whitespace, start, end)
    }

    #[inline]
    fn name_end(&self, start: usize) -> usize {
        let end = self.skip(start, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if self.byte(end).is_ascii() { end } else { self.skip_chars(end, continues_name) }
    }

    #[inline]
    fn word(&self, start: usize) -> Lexeme {
        let end = self.name_end(start);
        sound(Kind::of_reserved(&self.text[start..end]).unwrap_or(Kind::Ident), start, end)
    }

    /// Letters that touch a number are part of it, so that `12px` is one mistake.
    fn number(&self, start: usize) -> Lexeme {
        let digits = |from| self.skip(from, |byte| byte.is_ascii_digit() || byte == b'_');
        let mut end = digits(start);
        let mut kind = Kind::Integer;
        // `t.0.1` is two fields, but `0..1.5` ends in a real.
        let before = &self.text.as_bytes()[..start];
        if !before.ends_with(b".") || before.ends_with(b"..") {
            if self.byte(end) == b'.' && self.byte(end + 1).is_ascii_digit() {
                (kind, end) = (Kind::Real, digits(end + 1));
            }
            let exponent = end + 1 + usize::from(matches!(self.byte(end + 1), b'+' | b'-'));
            if matches!(self.byte(end), b'e' | b'E') && self.byte(exponent).is_ascii_digit() {
                (kind, end) = (Kind::Real, digits(exponent));
            }
        }
        sound(kind, start, self.name_end(end))
    }

    fn line_comment(&self, start: usize) -> Lexeme {
        let is_documentation = self.byte(start + 2) == b'/' && self.byte(start + 3) != b'/';
        let kind = if is_documentation { Kind::DocComment } else { Kind::LineComment };
        sound(kind, start, self.line_end(start))
    }

    /// A comment that never ends is cut where the next declaration starts.
    fn block_comment(&mut self, start: usize, indent: u32) -> Lexeme {
        if let Some(end) = self.comment_end(start) {
            return sound(Kind::BlockComment, start, end);
        }
        let limit = boundary::after(self.text, start, indent, self.members);
        let end = start + self.text[start..limit].trim_end_matches(is_space).len();
        Lexeme { kind: Kind::BlockComment, flaw: Flaw::Unclosed, start, end }
    }

    fn comment_end(&mut self, start: usize) -> Option<usize> {
        if self.unclosed_comments.binary_search(&start).is_ok() {
            return None;
        }
        let mut open = vec![start];
        let mut at = start + 2;
        while at < self.text.len() {
            match (self.byte(at), self.byte(at + 1)) {
                (b'/', b'*') => open.push(at),
                (b'*', b'/') if open.len() == 1 => return Some(at + 2),
                (b'*', b'/') => drop(open.pop()),
                _ => at -= 1,
            }
            at += 2;
        }
        if self.text.len() == self.source.len() {
            self.unclosed_comments = open;
        }
        None
    }

    fn opening_text(&self, start: usize) -> Lexeme {
        let form = Form::of(&self.text[start..]);
        self.text_part(start, start + form.opening_len(), form, [Kind::Text, Kind::TextStart])
    }

    /// The part of a text that follows an interpolation, from the `}` at `start`.
    pub fn resumed_text(&self, start: usize, form: Form) -> Lexeme {
        self.text_part(start, start + 1, form, [Kind::TextEnd, Kind::TextMiddle])
    }

    fn text_part(&self, start: usize, mut at: usize, form: Form, kinds: [Kind; 2]) -> Lexeme {
        let [last, interpolating] = kinds;
        let mut flaw = if form.is_multiline { Flaw::Unchecked } else { Flaw::None };
        loop {
            at = self.skip(at, |byte| !matches!(byte, b'"' | b'\\' | b'$' | b'\n' | b'\r'));
            match self.text.as_bytes()[at..] {
                [b'"', ..] if !form.is_multiline => {
                    return Lexeme { kind: last, flaw, start, end: at + 1 };
                }
                [b'"', b'"', b'"', ..] => return Lexeme { kind: last, flaw, start, end: at + 3 },
                [b'$', b'{', ..] if !form.is_raw => {
                    return Lexeme { kind: interpolating, flaw, start, end: at + 2 };
                }
                [b'\\', next, ..] if !form.is_raw => {
                    flaw = Flaw::Unchecked;
                    at += 1 + usize::from(matches!(next, b'"' | b'\\' | b'$'));
                }
                [b'\n' | b'\r', ..] if !form.is_multiline => break,
                [] => break,
                _ => at += 1,
            }
        }
        let end = start + self.text[start..at].trim_end_matches(is_space).len();
        Lexeme { kind: last, flaw: Flaw::Unclosed, start, end }
    }

    #[cold]
    fn rare(&self, start: usize) -> Lexeme {
        let first = self.text[start..].chars().next().unwrap_or_default();
        let next = start + first.len_utf8();
        let foreign = |kind, end| Lexeme { kind, flaw: Flaw::Foreign, start, end };
        match first {
            '#' if self.byte(next) == b'!' && matches!(&self.text[..start], "" | "\u{feff}") => {
                sound(Kind::LineComment, start, self.line_end(start))
            }
            '#' => foreign(Kind::LineComment, self.line_end(start)),
            '\'' | '`' => foreign(Kind::Text, self.foreign_text_end(next, &[first])),
            '‘' | '’' => foreign(Kind::Text, self.foreign_text_end(next, &['‘', '’', '\''])),
            '“' | '”' | '„' | '«' => {
                foreign(Kind::Text, self.foreign_text_end(next, &['“', '”', '»', '"']))
            }
            _ if is_space(first) => self.whitespace(start),
            _ if starts_name(first) => self.word(start),
            _ => sound(Kind::Unknown, start, next),
        }
    }

    fn foreign_text_end(&self, from: usize, quotes: &[char]) -> usize {
        let end = self.skip_chars(from, |c| !quotes.contains(&c) && c != '\n' && c != '\r');
        let quote = self.text[end..].chars().next().filter(|c| quotes.contains(c));
        end + quote.map_or(0, char::len_utf8)
    }
}

#[inline]
fn sound(kind: Kind, start: usize, end: usize) -> Lexeme {
    Lexeme { kind, flaw: Flaw::None, start, end }
}
