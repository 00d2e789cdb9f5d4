//! Decodes every form of text. The parser runs the same code to find bad escapes and layout.

use std::borrow::Cow;
use std::fmt::Write;

use prova_messages::codes::syntax as codes;
use prova_messages::{Diagnostic, Edit, Fix, syntax as say};
use rowan::{TextRange, TextSize};

use crate::ast::{AstNode, Expr};
use crate::{Element, Kind, Node, Token};

const LINE_ENDS: [char; 2] = ['\n', '\r'];

#[derive(Clone, Debug, PartialEq)]
pub enum TextPiece<'a> {
    Literal(Cow<'a, str>),
    Expr(Expr<'a>),
}

#[derive(Clone, Copy)]
pub(crate) struct Form {
    pub is_raw: bool,
    pub is_multiline: bool,
}

impl Form {
    /// The form of the text that `source` starts with.
    pub fn of(source: &str) -> Self {
        let is_raw = source.starts_with('r');
        Self { is_raw, is_multiline: source[usize::from(is_raw)..].starts_with("\"\"\"") }
    }

    pub fn quotes(self) -> &'static str {
        if self.is_multiline { "\"\"\"" } else { "\"" }
    }

    pub fn opening_len(self) -> usize {
        usize::from(self.is_raw) + self.quotes().len()
    }
}

/// A one-line text literal whose value is `text`.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for (at, c) in text.char_indices() {
        match c {
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            '\0' => quoted.push_str("\\0"),
            '\\' | '"' => quoted.extend(['\\', c]),
            '$' if text[at..].starts_with("${") => quoted.push_str("\\$"),
            _ if c.is_control() => _ = write!(quoted, "{}", c.escape_unicode()),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

pub(crate) fn constant(node: Node<'_>) -> Option<Cow<'_, str>> {
    let token = node.tokens().next().filter(|token| token.kind() == Kind::Text)?;
    // Most texts are one line without escapes.
    let inside = token.text().strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    let plain = inside.filter(|text| !text.bytes().any(|byte| matches!(byte, b'"' | b'\\')));
    Some(plain.map_or_else(|| Decoder::new(node, &mut |_| {}).decode(token), Cow::Borrowed))
}

pub(crate) fn pieces<'a>(node: Node<'a>, report: &mut dyn FnMut(Diagnostic)) -> Vec<TextPiece<'a>> {
    let mut decoder = Decoder::new(node, report);
    let piece = |element| match element {
        Element::Node(node) => Expr::cast(node).map(TextPiece::Expr),
        Element::Token(token) if token.kind().is_text() => {
            Some(decoder.decode(token)).filter(|text| !text.is_empty()).map(TextPiece::Literal)
        }
        Element::Token(_) => None,
    };
    node.elements().filter_map(piece).collect()
}

struct Decoder<'a, 'r> {
    form: Form,
    /// What stands before the closing quotes of a multi-line text, if they start their line.
    margin: Option<&'a str>,
    report: &'r mut dyn FnMut(Diagnostic),
}

/// What is left to decode of a token.
struct Rest<'a> {
    text: &'a str,
    end: TextSize,
}

impl Rest<'_> {
    /// The range of the next `len` bytes.
    fn ahead(&self, len: usize) -> TextRange {
        TextRange::at(self.end - TextSize::of(self.text), TextSize::of(&self.text[..len]))
    }
}

impl<'a, 'r> Decoder<'a, 'r> {
    fn new(node: Node<'a>, report: &'r mut dyn FnMut(Diagnostic)) -> Self {
        let form = Form::of(node.tokens().next().map_or("", Token::text));
        let last = form.is_multiline.then(|| node.tokens().next_back()).flatten();
        let margin = last
            .and_then(|last| last.text().strip_suffix(form.quotes())?.rsplit_once(LINE_ENDS))
            .map(|(_, margin)| margin)
            .filter(|margin| margin.chars().all(is_blank));
        Self { form, margin, report }
    }

    fn decode(&mut self, token: Token<'a>) -> Cow<'a, str> {
        let mut rest = self.content(token);
        let is_last = matches!(token.kind(), Kind::Text | Kind::TextEnd);
        if self.form.is_multiline {
            self.trim_ends(token, &mut rest, is_last);
        }
        let escapes = !self.form.is_raw;
        let mut decoded = String::new();
        while let Some(at) = rest.text.find(|c| LINE_ENDS.contains(&c) || (escapes && c == '\\')) {
            decoded.push_str(&rest.text[..at]);
            rest.text = &rest.text[at..];
            if rest.text.starts_with('\\') {
                decoded.push(self.escape(&mut rest));
            } else {
                decoded.push('\n');
                self.next_line(&mut rest, is_last);
            }
        }
        if decoded.is_empty() { rest.text.into() } else { (decoded + rest.text).into() }
    }

    /// The token without its quotes, `${` or `}`.
    fn content(&self, token: Token<'a>) -> Rest<'a> {
        let is_first = matches!(token.kind(), Kind::Text | Kind::TextStart);
        let mut characters = token.text().chars();
        let opening = if is_first { self.form.opening_len() } else { 1 };
        let is_foreign = !matches!(characters.nth(opening - 1), Some('"' | '}'));
        let inside = characters.as_str();
        let text = match token.kind() {
            Kind::TextStart | Kind::TextMiddle => inside.strip_suffix("${"),
            _ if is_foreign => inside.strip_suffix(|c: char| !c.is_alphanumeric()),
            _ => inside.strip_suffix(self.form.quotes()),
        };
        let text = text.unwrap_or(inside);
        Rest { text, end: token.range().end() - TextSize::of(&inside[text.len()..]) }
    }

    /// Drops the lines of the opening and the closing quotes.
    fn trim_ends(&mut self, token: Token<'a>, rest: &mut Rest<'a>, is_last: bool) {
        if is_last && let Some(margin) = self.margin {
            let lines = rest.text.strip_suffix(margin).unwrap_or(rest.text);
            let text =
                (lines.strip_suffix("\r\n").or(lines.strip_suffix(LINE_ENDS))).unwrap_or(lines);
            *rest = Rest { text, end: rest.end - TextSize::of(&rest.text[text.len()..]) };
        }
        if matches!(token.kind(), Kind::Text | Kind::TextStart) {
            rest.text = rest.text.trim_start_matches(is_blank);
            if rest.text.starts_with(LINE_ENDS) {
                self.next_line(rest, is_last);
            } else if !rest.text.is_empty() || !is_last || self.margin.is_none() {
                let quotes = TextSize::new(self.form.opening_len() as u32);
                self.bad_layout(
                    TextRange::at(token.range().start(), quotes),
                    say::text_on_opening_line(),
                );
            }
        }
        if is_last && self.margin.is_none() {
            self.bad_layout(
                TextRange::new(rest.end, token.range().end()),
                say::text_on_closing_line(),
            );
        }
    }

    /// Passes a line end and the margin after it.
    fn next_line(&mut self, rest: &mut Rest<'a>, is_last: bool) {
        rest.text = rest.text.strip_prefix("\r\n").unwrap_or(&rest.text[1..]);
        if let Some(line) = rest.text.strip_prefix(self.margin.unwrap_or_default()) {
            rest.text = line;
            return;
        }
        let line = rest.text.trim_start_matches(is_blank);
        if !(line.starts_with(LINE_ENDS) || (line.is_empty() && is_last)) {
            self.bad_layout(rest.ahead(rest.text.len() - line.len()), say::line_left_of_quotes());
        }
        rest.text = line;
    }

    fn bad_layout(&mut self, range: TextRange, message: prova_messages::Message) {
        let error = Diagnostic::error(&codes::MULTILINE_TEXT_LAYOUT, range, message);
        (self.report)(error.with_hint(say::multiline_text_hint()));
    }

    fn escape(&mut self, rest: &mut Rest<'a>) -> char {
        let letter = rest.text[1..].chars().next().filter(|c| !LINE_ENDS.contains(c));
        let (decoded, len) = match letter {
            Some('n') => (Some('\n'), 2),
            Some('r') => (Some('\r'), 2),
            Some('t') => (Some('\t'), 2),
            Some('0') => (Some('\0'), 2),
            Some('\\' | '"' | '$') => (letter, 2),
            Some('u') => unicode_escape(rest.text),
            _ => (None, 1 + letter.map_or(0, char::len_utf8)),
        };
        if decoded.is_none() {
            (self.report)(invalid_escape(&rest.text[..len], rest.ahead(len)));
        }
        rest.text = &rest.text[len..];
        decoded.unwrap_or(char::REPLACEMENT_CHARACTER)
    }
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() && !LINE_ENDS.contains(&c)
}

/// The character of the `\u{…}` that `text` starts with, and the escape's length.
fn unicode_escape(text: &str) -> (Option<char>, usize) {
    let Some(inside) = text.strip_prefix("\\u{") else { return (None, 2) };
    let digits = inside.bytes().take_while(u8::is_ascii_alphanumeric).count();
    if !inside[digits..].starts_with('}') {
        return (None, 3 + digits);
    }
    (u32::from_str_radix(&inside[..digits], 16).ok().and_then(char::from_u32), 4 + digits)
}

fn invalid_escape(escape: &str, range: TextRange) -> Diagnostic {
    let shown = crate::parser::excerpt(escape);
    let error = Diagnostic::error(&codes::INVALID_ESCAPE, range, say::invalid_escape(shown));
    if escape.starts_with("\\u") {
        return error.with_hint(say::unicode_escape_hint());
    }
    let fix = Fix::suggested(say::double_the_backslash(), [Edit::insert(range.start(), "\\")]);
    error.with_hint(say::escape_hint()).with_fix(fix)
}
