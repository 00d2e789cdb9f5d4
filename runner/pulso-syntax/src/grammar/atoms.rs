//! Literals, texts, brackets and closures.

use prova_messages::codes::syntax as codes;
use prova_messages::{Diagnostic, syntax as say};

use super::expressions::{self, expression, starts_expression};
use super::{control, habits, list, patterns, statements, types};
use crate::Kind;
use crate::lexer::Flaw;
use crate::literal::{self, NumberError};
use crate::parser::{Lookahead, Parser, excerpt, range};
use crate::text::Form;

pub(super) fn atom(p: &mut Parser<'_>) {
    if p.kind().is_reserved() && habits::at_reserved_name(p) {
        habits::reserved_name(p);
    }
    match p.kind() {
        Kind::Ident => p.leaf(Kind::NameExpr),
        Kind::Integer | Kind::Real => number(p),
        Kind::VerdadeiroKw | Kind::FalsoKw | Kind::NuloKw => p.leaf(Kind::Literal),
        Kind::Text | Kind::TextStart => text(p),
        Kind::IstoKw => p.leaf(Kind::ThisExpr),
        Kind::Underscore => p.leaf(Kind::HoleExpr),
        Kind::PareKw => p.leaf(Kind::BreakExpr),
        Kind::ContinueKw => p.leaf(Kind::ContinueExpr),
        Kind::LBrace => statements::block(p),
        Kind::LParen => node(p, parenthesized),
        Kind::LBracket => node(p, list_or_map),
        Kind::Pipe | Kind::PipePipe => node(p, closure),
        Kind::SeKw => control::conditional(p),
        Kind::EnquantoKw => node(p, control::while_loop),
        Kind::ParaKw => node(p, control::for_loop),
        Kind::EscolhaKw => node(p, control::choice),
        Kind::TenteKw => node(p, control::attempt),
        Kind::RetorneKw => node(p, control::early_return),
        _ => expressions::missing(p),
    }
}

fn node(p: &mut Parser<'_>, parse: fn(&mut Parser<'_>) -> Kind) {
    let mark = p.start();
    let kind = parse(p);
    p.finish(mark, kind);
}

pub(super) fn number(p: &mut Parser<'_>) {
    let text = p.text();
    let problem = match p.kind() {
        Kind::Real => literal::real(text).err(),
        _ => literal::integer(text).err(),
    };
    if let Some(problem) = problem {
        let (message, hint) = match problem {
            NumberError::Malformed => (say::malformed_number(excerpt(text)), say::number_hint()),
            NumberError::TooLarge => (say::number_too_large(excerpt(text)), say::number_limits()),
        };
        let error = Diagnostic::error(&codes::INVALID_NUMBER, p.current.range(), message);
        p.report(error.with_hint(hint));
    }
    p.leaf(Kind::Literal);
}

pub(super) fn text(p: &mut Parser<'_>) {
    let first = p.current;
    if first.kind == Kind::Text && first.flaw == Flaw::None {
        return p.leaf(Kind::TextExpr);
    }
    let mark = p.start();
    let form = Form::of(p.text());
    if form.is_multiline {
        p.note_multiline_text();
    }
    let mut needs_check = false;
    let mut is_whole = true;
    loop {
        let part = p.current;
        needs_check |= part.flaw == Flaw::Unchecked;
        p.bump();
        match part.flaw {
            Flaw::Unclosed => unclosed_text(p, first, form),
            Flaw::Foreign => habits::foreign_quotes(p, part),
            _ if matches!(part.kind, Kind::Text | Kind::TextEnd) => break,
            _ if interpolation(p, part, form) => continue,
            _ => {}
        }
        is_whole = false;
        break;
    }
    p.finish(mark, Kind::TextExpr);
    if needs_check && is_whole {
        check_content(p);
    }
}

/// Reports the first mistake in the text just read: the others are most often the same one.
fn check_content(p: &mut Parser<'_>) {
    let mut first = None;
    if let Some(node) = p.last_node() {
        crate::text::pieces(node, &mut |error| _ = first.get_or_insert(error));
    }
    if let Some(error) = first {
        p.report(error);
    }
}

#[cold]
fn unclosed_text(p: &mut Parser<'_>, first: Lookahead, form: Form) {
    let (place, hint) = match form.is_multiline {
        true => (range(first.start, first.start + form.opening_len()), None),
        false => (range(first.start, p.previous.end), Some(say::one_line_text())),
    };
    // In `"${x"` the last quote opens a text of its own, but what is missing is the `}`.
    let error = match p.open_interpolation {
        Some(part) => unclosed_interpolation(part),
        None => Diagnostic::error(&codes::UNCLOSED_TEXT, place, say::unclosed_text(form.quotes()))
            .with_hint(hint),
    };
    p.fail(error);
    p.lose_shape();
}

fn unclosed_interpolation(part: Lookahead) -> Diagnostic {
    let place = range(part.end - 2, part.end);
    Diagnostic::error(&codes::UNCLOSED_DELIMITER, place, say::unclosed("${", "}"))
        .with_hint(say::escape_the_dollar())
}

/// The expression after `part`. Says whether the text goes on after it.
fn interpolation(p: &mut Parser<'_>, part: Lookahead, form: Form) -> bool {
    let outer = p.open_interpolation.replace(part);
    let stays_on_line = p.is_confined() && !form.is_multiline;
    p.nested(|p| p.with_line_ends(stays_on_line, expression));
    if !p.at(Kind::RBrace) && !p.at(Kind::Eof) && !p.current.starts_line && !p.kind().is_text() {
        p.expected(say::symbol("}"));
        statements::skip_until(p, |p| p.current.starts_line);
    }
    p.open_interpolation = outer;
    let is_closed = p.at(Kind::RBrace) && !(stays_on_line && p.current.starts_line);
    if is_closed {
        p.resume_text(form);
    } else {
        p.fail(unclosed_interpolation(part));
        p.lose_shape();
    }
    is_closed
}

fn parenthesized(p: &mut Parser<'_>) -> Kind {
    match list(p, Kind::RParen, starts_expression, expression) {
        1 => Kind::ParenExpr,
        _ => Kind::TupleExpr,
    }
}

fn list_or_map(p: &mut Parser<'_>) -> Kind {
    let mut kind = None;
    list(p, Kind::RBracket, starts_expression, |p| {
        if kind.is_none() && p.at(Kind::Colon) && p.peek().kind == Kind::RBracket {
            kind = Some(Kind::MapExpr);
            return p.bump();
        }
        expression(p);
        let first = if p.at(Kind::Colon) { Kind::MapExpr } else { Kind::ListExpr };
        if *kind.get_or_insert(first) == Kind::ListExpr {
            return;
        }
        if p.expect(Kind::Colon) { expression(p) } else { p.empty(Kind::ErrorExpr) }
    });
    kind.unwrap_or(Kind::ListExpr)
}

fn closure(p: &mut Parser<'_>) -> Kind {
    if !p.eat(Kind::PipePipe) {
        closure_params(p);
    }
    if p.at_on_line(Kind::Arrow) {
        p.bump();
        types::ty(p);
        statements::required_block(p);
    } else if p.at(Kind::LBrace) {
        // The block counts as the closure's level of nesting.
        statements::block(p);
    } else {
        p.nested(expressions::assignment);
    }
    Kind::ClosureExpr
}

fn closure_params(p: &mut Parser<'_>) {
    p.bump();
    while patterns::starts_pattern(p.kind()) || habits::at_reserved_name(p) {
        let mark = p.start();
        patterns::binder(p);
        if p.eat(Kind::Colon) {
            types::ty(p);
        }
        p.finish(mark, Kind::ClosureParam);
        if !p.eat(Kind::Comma) {
            break;
        }
    }
    if p.at(Kind::PipePipe) {
        p.recut(Kind::Pipe, 1);
    }
    p.expect(Kind::Pipe);
}
