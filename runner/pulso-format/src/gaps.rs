//! What goes between two tokens.
//!
//! A comment stays between the same two tokens, and the line ends around it stay too. That is what
//! makes comments safe: a line end is never added where the source could not have had one.

use pulso_syntax::{Kind, Token, count_line_ends};

use crate::printer::Document;

/// What the layout wants between two tokens when no comment is there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Separator {
    Nothing,
    Space,
    /// A space, before a word that lines up with the start of its statement if a comment moves it
    /// down: `senao`, `capture`.
    AlignedSpace,
    /// A line end if the group breaks, and else this text.
    Line(&'static str),
    /// A line end, with the next line indented.
    Continuation,
    /// As many items as fit on a line.
    Fill,
    Break,
    /// A line end, and one blank line if the source has any.
    Paragraph,
}

struct Comment<'a> {
    text: &'a str,
    line_ends_before: usize,
}

/// The trivia read since the last token written.
#[derive(Default)]
pub(crate) struct Gap<'a> {
    comments: Vec<Comment<'a>>,
    /// Since the last comment.
    line_ends: usize,
}

impl<'a> Gap<'a> {
    pub fn add(&mut self, trivia: Token<'a>) {
        if trivia.kind() == Kind::Whitespace {
            // Two runs meet where a separator was dropped; that makes no blank line.
            self.line_ends = self.line_ends.max(count_line_ends(trivia.text()));
        } else {
            let line_ends_before = std::mem::take(&mut self.line_ends);
            self.comments.push(Comment { text: trivia.text().trim_end(), line_ends_before });
        }
    }

    pub fn has_comments(&self) -> bool {
        !self.comments.is_empty()
    }

    pub fn has_line_end(&self) -> bool {
        self.line_ends > 0 || self.comments.iter().any(|comment| comment.line_ends_before > 0)
    }

    /// Writes the gap before a token that is no closing bracket.
    pub fn write(&mut self, separator: Separator, document: &mut Document<'a>) {
        if !self.has_comments() {
            write_separator(separator, self.line_ends, document);
        } else if self.has_line_end() {
            self.write_comments(separator, document);
            keep_line_ends(separator, self.line_ends, document);
        } else {
            write_separator(separator, 0, document);
            if separator == Separator::Nothing {
                document.comment_space();
            }
            for comment in self.comments.drain(..) {
                document.comment(comment.text);
                document.comment_space();
            }
        }
        self.line_ends = 0;
    }

    /// Writes the gap before a closing bracket, whose comments belong with the items above.
    pub fn write_last(&mut self, separator: Separator, document: &mut Document<'a>) {
        let ends_line = self.has_comments() && self.has_line_end();
        self.write_comments(Separator::Paragraph, document);
        document.dedent();
        write_separator(if ends_line { Separator::Break } else { separator }, 0, document);
        self.line_ends = 0;
    }

    /// Forgets blank lines at the start of the gap, as after an opening bracket.
    pub fn tighten(&mut self) {
        let first =
            self.comments.first_mut().map_or(&mut self.line_ends, |it| &mut it.line_ends_before);
        *first = (*first).min(1);
    }

    pub fn write_comments(&mut self, separator: Separator, document: &mut Document<'a>) {
        for comment in self.comments.drain(..) {
            keep_line_ends(separator, comment.line_ends_before, document);
            document.comment(comment.text);
        }
    }
}

fn keep_line_ends(separator: Separator, count: usize, document: &mut Document<'_>) {
    match separator {
        _ if count == 0 => document.comment_space(),
        Separator::Nothing | Separator::Space | Separator::Continuation => document.continuation(),
        _ => write_separator(Separator::Paragraph, count, document),
    }
}

fn write_separator(separator: Separator, line_ends: usize, document: &mut Document<'_>) {
    match separator {
        Separator::Nothing => {}
        Separator::Space | Separator::AlignedSpace => document.space(),
        Separator::Line(unbroken) => document.line(unbroken),
        Separator::Continuation => document.continuation(),
        Separator::Fill => document.fill(),
        Separator::Break => document.line_ends(1),
        Separator::Paragraph => document.line_ends(if line_ends > 1 { 2 } else { 1 }),
    }
}
