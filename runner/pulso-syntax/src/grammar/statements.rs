//! Blocks, statements, and skipping to the end of one.

use prova_messages::codes::syntax as codes;
use prova_messages::{Diagnostic, syntax as say};

use super::members::Container;
use super::{expressions, habits, hints, items};
use crate::Kind;
use crate::boundary::is_unmistakable_declaration;
use crate::parser::{Lookahead, Parser};

/// The block of a declaration.
pub(super) fn body(p: &mut Parser<'_>) {
    if reach_brace(p) {
        p.note_body();
        block(p);
    }
}

/// A block that the grammar requires.
pub(super) fn required_block(p: &mut Parser<'_>) {
    if reach_brace(p) {
        block(p);
    }
}

/// Moves to the `{` that should come next, if the line has one.
#[inline]
pub(super) fn reach_brace(p: &mut Parser<'_>) -> bool {
    if p.at(Kind::LBrace) {
        return true;
    }
    let error = p.expectation(say::symbol("{"));
    let hint = error.hint.clone().unwrap_or_else(say::blocks_need_braces);
    p.fail(error.with_hint(hint));
    p.skip_tokens(|p| !p.current.starts_line && !matches!(p.kind(), Kind::LBrace | Kind::RBrace));
    let found = p.at_on_line(Kind::LBrace);
    // Indented lines below were meant as the block, and a `}` may follow them.
    if !found && p.current.indent > p.previous.indent {
        p.lose_shape();
    }
    found
}

pub(super) fn block(p: &mut Parser<'_>) {
    let mark = p.start();
    braces(p, |p| {
        if p.at(Kind::Semicolon) {
            return p.bump();
        }
        statement(p);
        end_of_statement(p);
    });
    p.finish(mark, Kind::Block);
}

/// `{ entries }`, where line ends count.
#[inline]
pub(super) fn braces(p: &mut Parser<'_>, entry: impl Fn(&mut Parser<'_>)) {
    let open = p.current;
    let indent = open.indent.min(p.statement_indent);
    let outer = p.statement_indent;
    p.nested(|p| {
        p.bump();
        p.with_line_ends(true, |p| {
            while !matches!(p.kind(), Kind::RBrace | Kind::Eof) && !at_next_declaration(p) {
                let start = p.current.start;
                if p.current.starts_line {
                    p.begin_statement();
                }
                p.statement_indent = p.current.indent;
                entry(p);
                if p.current.start == start {
                    p.leaf(Kind::Error);
                }
            }
        });
        close_brace(p, open, indent);
    });
    p.statement_indent = outer;
}

/// In a declaration known to be broken, a `}` to the left of a block's start closes an outer one.
#[inline]
fn close_brace(p: &mut Parser<'_>, open: Lookahead, indent: u32) {
    if p.is_confined() && p.current.starts_line && p.current.indent < indent {
        p.unclosed(open, Kind::RBrace);
    } else {
        p.close(open, Kind::RBrace);
    }
}

#[inline]
fn at_next_declaration(p: &Parser<'_>) -> bool {
    p.current.starts_line && p.current.indent <= p.declaration_indent() && at_declaration(p)
}

#[inline]
fn at_declaration(p: &Parser<'_>) -> bool {
    p.at(Kind::Ident)
        && p.text_from(p.current.end).starts_with([' ', '\t'])
        && is_unmistakable_declaration(p.text_from(p.current.start))
}

fn statement(p: &mut Parser<'_>) {
    let keyword = match p.kind() {
        Kind::SejaKw | Kind::VarKw | Kind::FuncaoKw if !habits::at_reserved_name(p) => p.kind(),
        Kind::At => return misplaced_declaration(p),
        Kind::Ident if at_declaration(p) => return misplaced_declaration(p),
        Kind::Ident => match habits::meant_statement(p) {
            Some(keyword @ (Kind::SejaKw | Kind::VarKw | Kind::FuncaoKw)) => keyword,
            Some(keyword) => {
                habits::respell(p, keyword);
                return expressions::assignment(p);
            }
            None => return expressions::assignment(p),
        },
        Kind::RParen | Kind::RBracket => {
            let error = hints::unopened(p);
            return p.fail(error);
        }
        kind if expressions::starts_expression(kind) || habits::at_reserved_name(p) => {
            return expressions::assignment(p);
        }
        _ => {
            let error = p.unexpected(say::a_statement());
            p.fail(error);
            return skip_until(p, |p| p.at(Kind::Semicolon) || left_line(p));
        }
    };
    let mark = p.start_documented();
    let kind = items::after_prefix(p, keyword, false);
    p.finish(mark, kind);
}

#[cold]
fn misplaced_declaration(p: &mut Parser<'_>) {
    let mark = p.start();
    let message = say::not_in_block(p.text());
    p.fail(Diagnostic::error(&codes::MISPLACED_DECLARATION, p.current.range(), message));
    p.muted(|p| _ = p.nested(|p| items::member(p, Container::File)));
    p.finish(mark, Kind::Error);
}

#[inline]
pub(super) fn end_of_statement(p: &mut Parser<'_>) {
    end_at(p, Kind::Semicolon);
}

/// The end of a field, a variant or an arm.
pub(super) fn end_of_entry(p: &mut Parser<'_>) {
    end_at(p, Kind::Comma);
}

#[inline]
fn end_at(p: &mut Parser<'_>, separator: Kind) {
    let is_end = |p: &Parser<'_>| {
        p.at(separator)
            || left_line(p)
            || matches!(p.kind(), Kind::Semicolon | Kind::RBrace | Kind::Eof)
    };
    if !is_end(p) {
        let error = match p.kind() {
            Kind::RParen | Kind::RBracket => hints::unopened(p),
            _ if separator == Kind::Comma => p.unexpected(say::a_comma_or_line_end()),
            _ => p.unexpected(say::a_line_end()),
        };
        p.fail(error);
        skip_until(p, |p| is_end(p));
    }
}

fn left_line(p: &Parser<'_>) -> bool {
    p.current.starts_line
}

/// Skips to where `stops` says, past at least one token. Expressions on the way are read whole, so
/// that their brackets stay paired.
#[cold]
pub(super) fn skip_until(p: &mut Parser<'_>, stops: impl Fn(&mut Parser<'_>) -> bool) {
    let mark = p.start();
    p.muted(|p| {
        loop {
            let start = p.current.start;
            if expressions::starts_expression(p.kind()) {
                p.nested(expressions::expression);
            }
            if p.current.start == start {
                p.bump();
            }
            if p.at(Kind::Eof) || p.at(Kind::RBrace) || stops(p) {
                break;
            }
        }
    });
    p.finish(mark, Kind::Error);
    p.stay_quiet();
}
