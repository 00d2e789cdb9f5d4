//! Explains a token that the grammar did not expect.

use prova_messages::codes::syntax as codes;
use prova_messages::{Diagnostic, Edit, Fix, Message, fold, syntax as say};
use rowan::TextRange;

use super::habits::replacement;
use crate::Kind::*;
use crate::parser::{Parser, excerpt};

pub(crate) fn invalid_character(text: &str, place: TextRange) -> Diagnostic {
    let c = text.chars().next().unwrap_or_default();
    let shown = match c.escape_debug().len() {
        1 => format!("`{c}`"),
        _ if c.is_ascii_graphic() => format!("`{c}`"),
        _ => format!("U+{:04X}", u32::from(c)),
    };
    let right = match c {
        '–' | '—' | '−' => Some("-"),
        '×' => Some("*"),
        '÷' => Some("/"),
        '≠' => Some("!="),
        '≤' => Some("<="),
        '≥' => Some(">="),
        '→' => Some("->"),
        _ => None,
    };
    Diagnostic::error(&codes::INVALID_CHARACTER, place, say::invalid_character(shown))
        .with_hint(right.map(say::write_instead))
        .with_fix(right.map(|right| replacement(place, right)))
}

/// The error for a closing bracket that closes nothing.
pub(super) fn unopened(p: &Parser<'_>) -> Diagnostic {
    let place = p.current.range();
    Diagnostic::error(&codes::UNEXPECTED_TOKEN, place, say::unopened(p.text()))
        .with_fix(Fix::suggested(say::remove(p.text()), [Edit::replace(place, "")]))
}

/// What an unexpected current token says about its author's intent.
pub(crate) fn hint(p: &mut Parser<'_>) -> Option<Message> {
    let (previous, rest) = (p.previous, p.text_from(p.current.end));
    Some(match p.kind() {
        Question => say::no_ternary(),
        FatArrow | Arrow if matches!(previous.kind, Ident | RParen) => say::closure_hint(),
        FuncaoKw if p.peek().kind == LParen => say::closure_hint(),
        Colon if rest.starts_with(':') => say::write_instead("."),
        Colon if rest.starts_with('=') => say::declare_with_seja(),
        Colon if previous.kind == Text => say::map_hint(),
        Dot if previous.kind == DotDot => say::range_hint(),
        Dot if rest.starts_with(|c: char| c.is_ascii_digit()) => say::write_instead("0.5"),
        Comma if previous.kind == Integer && rest.starts_with(|c: char| c.is_ascii_digit()) => {
            say::decimal_point()
        }
        Comma
            if !previous.starts_line
                && p.text_from(0)[..previous.start].trim_end().ends_with('{') =>
        {
            say::list_hint()
        }
        Comma if !rest.starts_with(',') && previous.kind != Comma && p.line_ends_count => {
            say::tuple_hint()
        }
        EmKw if previous.kind != ParaKw => say::membership_hint(),
        Ident if p.text() == "in" => say::membership_hint(),
        Ident if matches!(&*fold(p.text()), "entao" | "faca" | "then" | "do") => {
            say::drop_the_word(p.text())
        }
        Ident if matches!(p.text_of(previous), "novo" | "nova" | "new") => {
            say::record_call(excerpt(p.text()))
        }
        LParen if previous.kind == Text => say::only_properties_have_parameters(),
        LBrace if matches!(&*fold(p.text_of(previous)), "faca" | "do" | "repita" | "loop") => {
            say::endless_loop_hint()
        }
        LBrace if p.text_of(previous).starts_with(char::is_uppercase) => {
            say::record_call(excerpt(p.text_of(previous)))
        }
        Eq => say::assignment_is_statement(),
        SenaoKw => say::else_without_if(),
        Text | TextStart if p.text_of(previous) == "f" => say::texts_interpolate(),
        Text | TextStart if previous.kind == Ident => say::call_hint(excerpt(p.text_of(previous))),
        Ident if previous.kind == Ident && previous.starts_line && p.peek().kind == Eq => {
            say::declare_with_seja()
        }
        Ident | Integer | Real | VerdadeiroKw | FalsoKw
            if previous.kind == Ident && previous.starts_line && p.line_ends_count =>
        {
            say::call_hint(excerpt(p.text_of(previous)))
        }
        _ if p.current.starts_line && crate::ast::BinaryOp::of(p.kind()).is_some() => {
            say::operator_ends_line()
        }
        _ => return None,
    })
}
