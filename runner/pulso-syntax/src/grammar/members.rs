//! The sequences of declarations: a file, and the inside of a group, a record or an enum.

use prova_messages::codes::syntax as codes;
use prova_messages::{Diagnostic, syntax as say};

use super::{expressions, hints, items, statements};
use crate::Kind;
use crate::boundary::Members;
use crate::parser::{Lookahead, Parser};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Container {
    File,
    Group,
    Record,
    Enum,
}

impl Container {
    fn members(self) -> Members {
        match self {
            Self::File | Self::Group => Members::Declarations,
            Self::Record | Self::Enum => Members::OfType,
        }
    }
}

/// `{ members }`
pub(super) fn body(p: &mut Parser<'_>, container: Container) {
    let has_brace = statements::reach_brace(p);
    // A missing `{`, or one that an open quote took, must not hide the tests indented below it.
    if !has_brace && p.current.indent <= p.previous.indent {
        return;
    }
    let open = if has_brace { p.current } else { p.previous };
    p.note_body();
    p.nested(|p| {
        let outer = p.set_members(container.members());
        if has_brace {
            p.bump();
        }
        p.with_line_ends(true, |p| match p.reserved_brace(open) {
            Some(limit) => p.with_limit(limit, |p| members(p, container)),
            None => members(p, container),
        });
        p.set_members(outer);
        p.close(open, Kind::RBrace);
    });
}

pub(super) fn members(p: &mut Parser<'_>, container: Container) {
    // The first token of the member before, and whether that had an error.
    let mut last: Option<(Lookahead, bool)> = None;
    loop {
        match p.kind() {
            Kind::Eof => return,
            Kind::RBrace if container != Container::File => return,
            Kind::Semicolon => p.bump(),
            Kind::Comma if container.members() == Members::OfType && last.is_some() => p.bump(),
            _ if at_member(p, container) => {
                let (first, errors) = (p.current, p.error_count());
                p.declaration(container.members(), |p| items::member(p, container));
                last = Some((first, p.error_count() > errors));
            }
            _ => stray(p, container, last),
        }
    }
}

fn at_member(p: &mut Parser<'_>, container: Container) -> bool {
    match container.members() {
        _ if p.at(Kind::At) => true,
        Members::Declarations => items::keyword(p).is_some(),
        Members::OfType => p.at(Kind::Ident) || p.at(Kind::Underscore) || p.kind().is_reserved(),
    }
}

/// Skips what is no declaration, up to the next one, with a single error.
#[cold]
fn stray(p: &mut Parser<'_>, container: Container, last: Option<(Lookahead, bool)>) {
    let first = p.current;
    let indent = last.map_or(first.indent, |(last, _)| last.indent.min(first.indent));
    let is_closer = matches!(first.kind, Kind::RBrace | Kind::RParen | Kind::RBracket);
    let belongs_to_last = is_closer || first.indent > indent || !first.starts_line;
    p.start();
    if !(belongs_to_last && last.is_some_and(|(_, had_errors)| had_errors)) {
        let error = stray_error(p, container, first.indent > indent);
        p.report_stray(error);
    }

    let is_inline = !first.starts_line && container != Container::File;
    let mut open_braces = 0_u32;
    let takes = |p: &Parser<'_>| {
        match p.kind() {
            _ if is_inline && p.current.starts_line && open_braces == 0 => return false,
            Kind::LBrace | Kind::TextStart => open_braces += 1,
            Kind::RBrace if open_braces == 0 => return container == Container::File,
            Kind::RBrace => open_braces -= 1,
            _ => {}
        }
        true
    };
    if is_inline {
        p.muted(|p| p.skip_tokens(takes));
    } else {
        let limit = p.next_member(indent, container.members());
        p.muted(|p| p.with_limit(limit, |p| p.skip_tokens(takes)));
    }
}

fn stray_error(p: &mut Parser<'_>, container: Container, is_indented: bool) -> Diagnostic {
    let place = p.current.range();
    let is_statement = expressions::starts_expression(p.kind()) && p.current.starts_line;
    let (message, hint) = match container {
        _ if matches!(p.kind(), Kind::RBrace | Kind::RParen | Kind::RBracket) => {
            return hints::unopened(p);
        }
        Container::Record => return p.unexpected(say::a_field_or_method()),
        Container::Enum => return p.unexpected(say::a_variant_or_method()),
        _ if !is_statement => return p.unexpected(say::a_declaration()),
        Container::File if p.at_word("de") || p.at_word("from") => {
            return p.unexpected(say::a_declaration()).with_hint(say::import_hint());
        }
        Container::File if p.at_word("principal") => {
            (say::statement_in_file(), say::principal_is_called())
        }
        Container::File => (say::statement_in_file(), say::write_principal()),
        Container::Group => (say::statement_in_group(), say::write_hook()),
    };
    let hint = if is_indented { say::closed_too_early() } else { hint };
    Diagnostic::error(&codes::TOP_LEVEL_STATEMENT, place, message).with_hint(hint)
}
