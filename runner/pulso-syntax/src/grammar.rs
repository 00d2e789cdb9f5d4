//! One function for each production. Each takes what it can, and leaves to its caller any token that
//! could close or continue something outside it.

mod atoms;
mod control;
mod expressions;
pub(crate) mod habits;
pub(crate) mod hints;
mod items;
mod members;
mod patterns;
mod statements;
mod types;

use prova_messages::codes::syntax as codes;
use prova_messages::{Diagnostic, Edit, Fix, Message, syntax as say};

use crate::Kind;
use crate::boundary::is_unmistakable_declaration;
use crate::parser::{Lookahead, Parser, range};

pub(crate) fn file(p: &mut Parser<'_>) {
    members::members(p, members::Container::File);
}

pub(crate) fn lone_expression(p: &mut Parser<'_>) {
    p.with_line_ends(false, expressions::assignment);
    if !p.at(Kind::Eof) {
        p.expected(say::a_line_end());
    }
    p.skip_to_end();
}

/// A bracketed list, from its opening token. Gives the number of items.
#[inline]
fn list(
    p: &mut Parser<'_>,
    closer: Kind,
    starts_item: impl Fn(Kind) -> bool,
    mut item: impl FnMut(&mut Parser<'_>),
) -> usize {
    let open = p.current;
    p.nested(|p| {
        p.bump();
        let mut count = 0;
        p.with_line_ends(false, |p| {
            while !ends_list(p, open) {
                let start = p.current.start;
                item(p);
                count += 1;
                if p.at(closer) {
                    break;
                }
                let has_moved = p.current.start > start;
                if !p.eat(Kind::Comma)
                    && !recover_in_list(p, open, closer, has_moved && starts_item(p.kind()))
                {
                    break;
                }
            }
        });
        p.close(open, closer);
        count
    })
}

#[inline]
fn ends_list(p: &mut Parser<'_>, open: Lookahead) -> bool {
    match p.kind() {
        Kind::RParen | Kind::RBracket | Kind::RBrace | Kind::Eof => true,
        Kind::Gt | Kind::Shr | Kind::GtEq => open.kind == Kind::Lt,
        _ if !p.current.starts_line => false,
        Kind::SejaKw | Kind::VarKw => !habits::at_reserved_name(p),
        Kind::At => true,
        Kind::FuncaoKw => p.peek().kind == Kind::Ident,
        Kind::Ident => is_unmistakable_declaration(p.text_from(p.current.start)),
        _ => false,
    }
}

/// After an item with no comma. Says whether the list goes on.
#[cold]
fn recover_in_list(p: &mut Parser<'_>, open: Lookahead, closer: Kind, at_item: bool) -> bool {
    let has_left = |p: &mut Parser<'_>| {
        ends_list(p, open)
            || (p.current.starts_line && p.current.indent <= open.indent)
            || (p.at(Kind::LBrace) && ends_its_line(p))
            || (open.kind == Kind::Lt && (p.current.starts_line || p.at(Kind::Eq)))
    };
    if has_left(p) {
        return false;
    }
    let wanted = say::comma_or(closer.spelling().unwrap_or_default());
    if at_item && !p.at(Kind::LBrace) {
        let comma = Edit::replace(range(p.previous.end, p.previous.end), ",");
        let error = p.expectation(wanted);
        let fix = error.hint.is_none().then(|| Fix::suggested(say::insert(","), [comma]));
        p.fail(error.with_fix(fix));
        return true;
    }
    p.expected(wanted);
    statements::skip_until(p, |p| p.at(Kind::Comma) || has_left(p));
    p.eat(Kind::Comma)
}

fn ends_its_line(p: &mut Parser<'_>) -> bool {
    let next = p.peek();
    next.starts_line || next.kind == Kind::Eof
}

/// Takes a name that is declared or selected here.
#[inline]
fn name(p: &mut Parser<'_>, what: fn() -> Message) -> bool {
    if p.at(Kind::Ident) || p.at(Kind::Underscore) {
        p.bump();
        return true;
    }
    let is_reserved =
        p.kind().is_reserved() && (!p.current.starts_line || habits::at_reserved_name(p));
    if is_reserved {
        habits::reserved_name(p);
        p.bump();
    } else {
        p.expected(what());
    }
    is_reserved
}

/// A name that must follow its keyword on the same line.
fn name_on_line(p: &mut Parser<'_>, what: fn() -> Message) -> bool {
    if p.at_line_start() {
        p.expected(what());
        return false;
    }
    name(p, what)
}

/// A text that is known without running anything.
fn constant_text(p: &mut Parser<'_>, why: fn() -> Message) {
    let first = p.current;
    atoms::text(p);
    refuse_interpolation(p, first, why);
}

fn refuse_interpolation(p: &mut Parser<'_>, first: Lookahead, why: fn() -> Message) {
    if first.kind == Kind::TextStart {
        let place = range(first.end - 2, first.end);
        let error = Diagnostic::error(&codes::MISPLACED_INTERPOLATION, place, why());
        p.report(error.with_hint(say::escape_the_dollar()));
    }
}
