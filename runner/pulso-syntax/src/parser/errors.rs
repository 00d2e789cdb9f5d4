//! Reports errors, and holds back those that an earlier one has caused.

use std::borrow::Cow;

use prova_messages::codes::syntax as codes;
use prova_messages::{Code, Diagnostic, Edit, Fix, Message, syntax as say};
use rowan::TextRange;

use super::{Lookahead, Parser, range};
use crate::grammar::{habits, hints};
use crate::lexer::{Flaw, Lexeme};
use crate::{Kind, MAX_CHAIN, MAX_NESTING};

/// A declaration with more errors than this is not Pulso.
const MAX_ERRORS: u32 = 20;

/// The start of `text`, short and safe enough to stand in a sentence.
pub(crate) fn excerpt(text: &str) -> Cow<'_, str> {
    let mut characters = text.char_indices().enumerate();
    match characters.find(|&(count, (_, c))| count == 30 || c.is_control()) {
        Some((_, (end, _))) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

impl Parser<'_> {
    /// Reports a mistake after which the parser still knows where it is.
    pub fn report(&mut self, error: Diagnostic) {
        let attempt = &mut self.attempt;
        if attempt.is_quiet || attempt.is_muted || attempt.errors >= MAX_ERRORS {
            return;
        }
        attempt.errors += 1;
        self.errors.push(error);
    }

    /// Reports a mistake, and no other until the next statement.
    pub fn fail(&mut self, error: Diagnostic) {
        self.report(error);
        self.attempt.is_quiet = true;
    }

    /// Reports what stands between declarations, however many such mistakes there are.
    pub fn report_stray(&mut self, error: Diagnostic) {
        if !self.attempt.is_muted {
            self.errors.push(error);
            self.attempt.has_broken_member = true;
        }
    }

    #[inline]
    pub fn begin_statement(&mut self) {
        self.attempt.is_quiet = false;
    }

    pub fn stay_quiet(&mut self) {
        self.attempt.is_quiet = true;
    }

    /// Reports nothing more in this declaration.
    pub fn mute(&mut self) {
        self.attempt.is_muted = true;
    }

    pub fn error_count(&self) -> usize {
        self.errors.len()
    }

    /// Runs `parse` without reporting anything.
    pub fn muted(&mut self, parse: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.attempt.is_muted, true);
        parse(self);
        self.attempt.is_muted = outer || self.attempt.is_halted;
    }

    /// Reports that `what` should come next.
    #[cold]
    pub fn expected(&mut self, what: Message) {
        if !self.attempt.is_quiet && !self.attempt.is_muted {
            let error = self.expectation(what);
            self.fail(error);
        }
    }

    pub fn expectation(&mut self, what: Message) -> Diagnostic {
        if (self.at(Kind::Eof) || self.current.starts_line) && self.previous.end > 0 {
            let message = say::missing_after(what, excerpt(self.text_of(self.previous)));
            let place = range(self.previous.end, self.previous.end);
            return Diagnostic::error(&codes::UNEXPECTED_TOKEN, place, message);
        }
        self.unexpected(what)
    }

    /// The error for a current token that is not `what`.
    pub fn unexpected(&mut self, what: Message) -> Diagnostic {
        let place = self.current.range();
        if self.at(Kind::Unknown) {
            return hints::invalid_character(self.text(), place);
        }
        let message = match self.kind() {
            Kind::Eof => say::missing(what),
            _ => say::expected_but_found(what, excerpt(self.text())),
        };
        Diagnostic::error(&codes::UNEXPECTED_TOKEN, place, message).with_hint(hints::hint(self))
    }

    pub fn expect(&mut self, kind: Kind) -> bool {
        let found = self.eat(kind);
        if !found {
            self.expected(say::symbol(kind.spelling().unwrap_or_default()));
        }
        found
    }

    /// Takes the `closer` of the bracket `open`.
    #[inline]
    pub fn close(&mut self, open: Lookahead, closer: Kind) {
        if !self.eat(closer) {
            self.unclosed(open, closer);
        }
    }

    #[cold]
    pub fn unclosed(&mut self, open: Lookahead, closer: Kind) {
        // A comment that swallowed the closer is the real mistake.
        if let Some(index) = self.trivia.iter().position(|it| it.flaw == Flaw::Unclosed) {
            self.flush_first_trivia(index + 1);
        }
        if !self.attempt.is_muted && !self.attempt.has_broken_member {
            let closer = closer.spelling().unwrap_or_default();
            let message = say::unclosed(self.text_of(open), closer);
            let end = range(self.previous.end, self.previous.end);
            let error = Diagnostic::error(&codes::UNCLOSED_DELIMITER, open.range(), message)
                .with_label(say::opened_here());
            let error = match end.start() == open.range().end() {
                true => error,
                false => error.with_related(end, say::probably_closes_here(closer)),
            };
            let fix = Fix::suggested(say::insert(closer), [Edit::replace(end, closer)]);
            self.fail(error.with_fix((closer != "}").then_some(fix)));
        }
        self.lose_shape();
    }

    #[cold]
    pub(super) fn bad_comment(&mut self, comment: Lexeme) {
        let error = if comment.flaw == Flaw::Unclosed {
            let place = range(comment.start, comment.start + 2);
            Diagnostic::error(&codes::UNCLOSED_COMMENT, place, say::unclosed("/*", "*/"))
                .with_hint(say::comments_nest())
        } else {
            let place = range(comment.start, comment.start + 1);
            Diagnostic::error(&codes::FOREIGN_SYNTAX, place, say::hash_comment())
                .with_fix(habits::replacement(place, "//"))
        };
        if !self.attempt.is_muted {
            self.attempt.errors += 1;
            self.errors.push(error);
        }
        // Between declarations there is nothing to mute.
        let is_in_declaration = self.attempt.body.is_some();
        self.attempt.is_muted |= comment.flaw == Flaw::Unclosed && is_in_declaration;
    }

    /// Whether the current reserved word is used as a name for the first time in this declaration.
    pub fn note_misused_word(&mut self) -> bool {
        let is_first = !self.at_misused_word();
        self.attempt.misused_words |= self.word_bit();
        is_first
    }

    pub fn at_misused_word(&self) -> bool {
        self.attempt.misused_words & self.word_bit() != 0
    }

    fn word_bit(&self) -> u32 {
        1 << (self.kind() as u32 - Kind::SejaKw as u32)
    }

    /// Runs `parse` one level deeper.
    #[inline]
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        // A declaration's own body is not counted.
        if self.depth > MAX_NESTING + 1 {
            let message = say::nesting_too_deep(MAX_NESTING);
            self.past_limit(&codes::NESTING_TOO_DEEP, self.current.range(), message);
        }
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Counts one more link of a chain.
    #[inline]
    pub fn link(&mut self, links: &mut u32) {
        *links += 1;
        if *links > MAX_CHAIN {
            let message = say::chain_too_long(MAX_CHAIN);
            self.past_limit(&codes::CHAIN_TOO_LONG, self.current.range(), message);
        }
    }

    #[cold]
    pub(super) fn past_limit(&mut self, code: &'static Code, place: TextRange, message: Message) {
        // Deep nesting, or a chain after another error, may be something left open that ran this far.
        if code == &codes::CHAIN_TOO_LONG && self.attempt.errors == 0 {
            self.attempt.long_chain_at = Some(self.previous.end);
        }
        self.fail(Diagnostic::error(code, place, message).with_hint(say::split_it_up()));
        self.halt();
    }
}
