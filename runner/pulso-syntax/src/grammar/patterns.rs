//! Patterns.

use prova_messages::codes::syntax as codes;
use prova_messages::{Diagnostic, syntax as say};

use super::{atoms, constant_text, habits, list, name};
use crate::ast::{AstNode, Pattern};
use crate::parser::Parser;
use crate::{Kind, Node};

pub(super) fn starts_pattern(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Ident | Underscore | LParen | LBracket) || starts_literal(kind)
}

fn starts_literal(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Integer | Real | Minus | Text | TextStart | VerdadeiroKw | FalsoKw | NuloKw)
}

pub(super) fn binder_on_line(p: &mut Parser<'_>) {
    if p.at_line_start() { missing(p) } else { binder(p) }
}

/// A pattern that every value matches: a name, `_`, or a tuple of those.
pub(super) fn binder(p: &mut Parser<'_>) {
    if p.at(Kind::Ident) && !p.text_from(p.current.end).starts_with('(') {
        return p.leaf(Kind::NamePattern);
    }
    // In `para em lista` it is the name that is missing.
    let is_gap = p.at(Kind::EmKw) && p.previous.kind == Kind::ParaKw && p.peek().kind != Kind::EmKw;
    if p.kind().is_reserved() && !is_gap {
        habits::reserved_name(p);
    }
    if !starts_pattern(p.kind()) {
        return missing(p);
    }
    let errors = p.error_count();
    single(p);
    let can_fail = |node: &Node<'_>| {
        use Pattern::*;
        matches!(Pattern::cast(*node), Some(Literal(_) | Range(_) | Variant(_) | List(_) | Or(_)))
    };
    let refutable = p.last_node().and_then(|node| node.descendants().find(can_fail));
    if let Some(place) = refutable.map(Node::range).filter(|_| p.error_count() == errors) {
        let error = Diagnostic::error(&codes::REFUTABLE_PATTERN, place, say::refutable_pattern());
        p.report(error.with_hint(say::use_escolha()));
    }
}

fn missing(p: &mut Parser<'_>) {
    p.expected(say::a_name());
    p.empty(Kind::ErrorPattern);
}

pub(super) fn pattern(p: &mut Parser<'_>) {
    if p.kind().is_reserved() && !starts_pattern(p.kind()) {
        habits::reserved_name(p);
    }
    if !starts_pattern(p.kind()) {
        return single(p);
    }
    let mark = p.start();
    single(p);
    if p.at(Kind::Pipe) {
        while p.eat(Kind::Pipe) {
            single(p);
        }
        p.finish(mark, Kind::OrPattern);
    }
}

fn single(p: &mut Parser<'_>) {
    if !starts_pattern(p.kind()) {
        p.expected(say::a_pattern());
        return p.empty(Kind::ErrorPattern);
    }
    if p.at(Kind::Underscore) {
        return p.leaf(Kind::WildcardPattern);
    }
    let mark = p.start();
    let kind = match p.kind() {
        Kind::Ident => name_or_variant(p),
        Kind::LParen => match list(p, Kind::RParen, starts_pattern, pattern) {
            1 => Kind::ParenPattern,
            _ => Kind::TuplePattern,
        },
        Kind::LBracket => list_pattern(p),
        _ => literal_or_range(p),
    };
    p.finish(mark, kind);
}

fn name_or_variant(p: &mut Parser<'_>) -> Kind {
    let mut kind = Kind::NamePattern;
    p.bump();
    while habits::eat_dot(p) {
        kind = Kind::VariantPattern;
        super::name_on_line(p, say::a_variant_name);
    }
    if p.at_on_line(Kind::LParen) {
        kind = Kind::VariantPattern;
        list(p, Kind::RParen, starts_pattern, |p| {
            pattern(p);
            if p.at(Kind::Colon) {
                let error = p.unexpected(say::comma_or(")"));
                p.fail(error.with_hint(say::fields_by_position()));
            }
        });
    }
    kind
}

fn list_pattern(p: &mut Parser<'_>) -> Kind {
    let mut rest = None;
    list(p, Kind::RBracket, starts_pattern, |p| {
        if let Some(place) = rest.take() {
            p.report(Diagnostic::error(&codes::UNEXPECTED_TOKEN, place, say::rest_comes_last()));
        }
        if !p.at(Kind::DotDot) {
            return pattern(p);
        }
        rest = Some(p.current.range());
        let mark = p.start();
        p.bump();
        if !matches!(p.kind(), Kind::Comma | Kind::RBracket) {
            name(p, say::a_name);
        }
        p.finish(mark, Kind::RestPattern);
    });
    Kind::ListPattern
}

fn literal_or_range(p: &mut Parser<'_>) -> Kind {
    literal(p);
    if !p.at_on_line(Kind::DotDot) && !p.at_on_line(Kind::DotDotEq) {
        return Kind::LiteralPattern;
    }
    p.bump();
    literal(p);
    Kind::RangePattern
}

fn literal(p: &mut Parser<'_>) {
    match p.kind() {
        Kind::Text | Kind::TextStart => constant_text(p, say::interpolated_pattern),
        Kind::VerdadeiroKw | Kind::FalsoKw | Kind::NuloKw => p.leaf(Kind::Literal),
        Kind::Minus => {
            let mark = p.start();
            p.bump();
            number(p);
            p.finish(mark, Kind::UnaryExpr);
        }
        _ => number(p),
    }
}

fn number(p: &mut Parser<'_>) {
    if p.at(Kind::Integer) || p.at(Kind::Real) {
        atoms::number(p);
    } else {
        p.expected(say::a_number());
        p.empty(Kind::ErrorExpr);
    }
}
