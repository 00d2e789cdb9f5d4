//! Keeps a mistake inside its declaration.
//!
//! A declaration is first read with no regard for indentation, which is all that valid code needs.
//! If that leaves something open, or runs into the next declaration, it is read again *confined*:
//! the text then seems to end where [`boundary`] says that the next declaration starts.

use rowan::TextRange;

use super::{Lookahead, Parser, range};
use crate::Kind;
use crate::boundary::{self, Members};

/// What is known about the declaration being read.
#[derive(Clone, Copy, Default)]
pub(super) struct Attempt {
    /// The indentation of its first line.
    pub indent: u32,
    /// This is a first reading, which may be abandoned.
    pub is_tentative: bool,
    /// Every token is the end of the text, so that the grammar returns at once.
    pub is_halted: bool,
    /// No more errors are reported in this statement.
    pub is_quiet: bool,
    /// No more errors are reported in this declaration.
    pub is_muted: bool,
    /// Its own errors, without those of its members.
    pub errors: u32,
    pub has_broken_member: bool,
    /// Where a chain passed its limit. All before that place is its own, however it is indented.
    pub long_chain_at: Option<usize>,
    /// Where its body opens.
    pub body: Option<usize>,
    /// It holds a `"""` text, which may have taken another one's opening quotes as its end.
    pub has_multiline_text: bool,
    /// The reserved words that it has used as names, one bit each.
    pub misused_words: u32,
}

impl Parser<'_> {
    /// Reads one declaration with `parse`, which takes its tokens and says what it is.
    pub fn declaration(&mut self, members: Members, parse: impl Fn(&mut Self) -> Kind) {
        let mark = self.start_documented();
        let first = self.current;
        let first_error = self.errors.len();
        let outer = self.attempt;
        // On its container's line, a member has no indentation to go by.
        let is_inline = self.depth > 0 && !first.starts_line;
        if is_inline || self.at(Kind::Eof) {
            self.attempt.is_quiet = false;
            let kind = parse(self);
            self.finish(mark, kind);
            return self.keep_errors_inside(first_error);
        }

        let fresh = Attempt {
            indent: first.indent,
            misused_words: if self.depth > 0 { outer.misused_words } else { 0 },
            ..Attempt::default()
        };
        let (previous, built) = (self.previous, self.built);
        let mut kind = None;
        if self.fuel > 0 {
            self.attempt = Attempt { is_tentative: true, ..fresh };
            kind = Some(parse(self)).filter(|&kind| self.stayed_in_place(first, kind, members));
        }
        let long_chain_at = self.attempt.long_chain_at.filter(|&at| at > first.start);
        if kind.is_none() {
            let was_open = self.attempt.is_halted && first.indent <= outer.indent;
            self.fuel = self.fuel.saturating_sub(self.current.end - first.start);
            self.builder.rewind(mark);
            self.errors.truncate(first_error);
            (self.previous, self.built) = (previous, built);
            // A broken member that is not indented suggests that its container is what is open.
            if outer.is_tentative && (was_open || self.fuel == 0) {
                self.attempt = outer;
                return self.halt();
            }
            self.attempt = fresh;
        }
        let kind = kind.unwrap_or_else(|| {
            let text = self.lexer.text();
            let limit = match long_chain_at {
                Some(at) => boundary::after(text, at, first.indent, members),
                None => boundary::of_declaration(text, first.start, first.indent, members),
            };
            self.confined(limit, parse)
        });
        self.finish(mark, kind);
        self.keep_errors_inside(first_error);

        let inner = std::mem::replace(&mut self.attempt, outer);
        self.attempt.misused_words = inner.misused_words;
        self.attempt.has_broken_member |= self.errors.len() > first_error;
        if inner.is_halted {
            self.scan();
        }
    }

    /// Whether the tentative reading of the declaration that starts at `first` can stand.
    #[inline]
    fn stayed_in_place(&self, first: Lookahead, kind: Kind, members: Members) -> bool {
        let attempt = &self.attempt;
        if attempt.is_halted || attempt.errors == 0 {
            return !attempt.is_halted;
        }
        let text = &self.source[..self.built];
        let limit = boundary::of_declaration(text, first.start, first.indent, members);
        // Lines that look like declarations are harmless between the braces of a body.
        let is_in_body = attempt.body.is_some_and(|body| body < limit)
            && !attempt.has_multiline_text
            && !matches!(kind, Kind::Let | Kind::Field);
        limit == text.len() || is_in_body
    }

    #[cold]
    fn confined(&mut self, limit: usize, parse: impl Fn(&mut Self) -> Kind) -> Kind {
        self.with_limit(limit, |p| {
            let kind = parse(p);
            while matches!(p.kind(), Kind::Comma | Kind::Semicolon) {
                p.bump();
            }
            if p.attempt.errors == 0 && !p.attempt.has_broken_member && !p.at(Kind::Eof) {
                p.expected(prova_messages::syntax::a_line_end());
            }
            p.skip_to_end();
            kind
        })
    }

    /// Puts all that is left in an error node, without a word.
    pub fn skip_to_end(&mut self) {
        self.attempt.is_muted = true;
        self.attempt.is_halted = false;
        self.scan();
        self.skip_tokens(|_| true);
    }

    /// Puts tokens in an error node while `takes` agrees.
    pub fn skip_tokens(&mut self, mut takes: impl FnMut(&Self) -> bool) {
        let mut mark = None;
        while !self.at(Kind::Eof) && takes(self) {
            mark = mark.or_else(|| Some(self.start()));
            self.bump();
        }
        if let Some(mark) = mark {
            self.finish(mark, Kind::Error);
        }
    }

    /// Runs `parse` on the text before `limit`.
    pub fn with_limit<T>(&mut self, limit: usize, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.lexer.text().len();
        self.lexer.set_limit(limit.clamp(self.built, outer));
        self.scan();
        let result = parse(self);
        self.lexer.set_limit(outer);
        self.scan();
        result
    }

    /// Where the next member starts, of those indented by no more than `indent`.
    pub fn next_member(&self, indent: u32, members: Members) -> usize {
        boundary::after(self.lexer.text(), self.current.start, indent, members)
    }

    /// In a confined container, where its `}` is, so that no member takes it.
    pub fn reserved_brace(&self, open: Lookahead) -> Option<usize> {
        let find = || boundary::closing_brace(self.lexer.text(), open.start, self.attempt.indent);
        (self.is_confined() && open.indent == self.attempt.indent).then(find).flatten()
    }

    /// A declaration with an error is found by that error's start, which must lie in it.
    #[inline]
    fn keep_errors_inside(&mut self, first_error: usize) {
        let end = range(self.built, self.built);
        for error in &mut self.errors[first_error..] {
            if error.range.start() > end.start() {
                error.range = TextRange::cover(end, error.range);
            }
        }
    }

    pub(super) fn halt(&mut self) {
        self.attempt.is_halted = true;
        self.attempt.is_muted = true;
        self.current.kind = Kind::Eof;
    }

    /// Notes that the declaration's shape is lost, so that what follows in it means little.
    pub fn lose_shape(&mut self) {
        self.attempt.is_muted = true;
        if self.attempt.is_tentative {
            self.halt();
        }
    }

    pub fn is_confined(&self) -> bool {
        !self.attempt.is_tentative
    }

    pub fn declaration_indent(&self) -> u32 {
        self.attempt.indent
    }

    pub fn note_body(&mut self) {
        self.attempt.body.get_or_insert(self.current.start);
    }

    pub fn note_multiline_text(&mut self) {
        self.attempt.has_multiline_text = true;
    }
}
