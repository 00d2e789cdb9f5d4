//! Types.

use prova_messages::syntax as say;

use super::{list, name_on_line};
use crate::Kind;
use crate::parser::Parser;

fn starts_type(kind: Kind) -> bool {
    matches!(kind, Kind::Ident | Kind::LParen | Kind::FuncaoKw)
}

pub(super) fn ty(p: &mut Parser<'_>) {
    if p.at_line_start() { missing(p) } else { ty_on_any_line(p) }
}

pub(super) fn ty_on_any_line(p: &mut Parser<'_>) {
    if !starts_type(p.kind()) {
        return missing(p);
    }
    let mark = p.start();
    if p.at(Kind::Ident) && !is_compound(p) {
        p.leaf(Kind::NamedType);
    } else {
        let kind = compound(p);
        p.finish(mark, kind);
    }
    let mut links = 0;
    while p.at_on_line(Kind::Question) || p.at_on_line(Kind::QuestionQuestion) {
        p.recut(Kind::Question, 1);
        p.link(&mut links);
        p.bump();
        p.finish(mark, Kind::OptionalType);
    }
    if p.at_on_line(Kind::LBracket) {
        let error = p.unexpected(say::symbol("<"));
        p.fail(error.with_hint(say::collection_types()));
    }
}

fn missing(p: &mut Parser<'_>) {
    let error = p.expectation(say::a_type());
    let hint = p.at_on_line(Kind::LBracket).then(say::collection_types);
    p.fail(error.with_hint(hint));
    p.empty(Kind::ErrorType);
}

fn is_compound(p: &mut Parser<'_>) -> bool {
    let next = p.peek();
    matches!(next.kind, Kind::Dot | Kind::Lt) && !(next.starts_line && p.line_ends_count)
}

fn compound(p: &mut Parser<'_>) -> Kind {
    match p.kind() {
        Kind::LParen => match list(p, Kind::RParen, starts_type, ty) {
            1 => Kind::ParenType,
            _ => Kind::TupleType,
        },
        Kind::FuncaoKw => function(p),
        _ => {
            p.bump();
            if p.eat(Kind::Dot) {
                name_on_line(p, say::a_type_name);
            }
            if p.at_on_line(Kind::Lt) {
                angle_list(p, ty);
            }
            Kind::NamedType
        }
    }
}

fn function(p: &mut Parser<'_>) -> Kind {
    p.bump();
    if p.at(Kind::LParen) {
        list(p, Kind::RParen, starts_type, ty);
    } else {
        p.expected(say::symbol("("));
    }
    if p.at_on_line(Kind::Arrow) {
        p.bump();
        p.nested(ty);
    }
    Kind::FunctionType
}

/// `<items>`, whose `>` may be the start of a `>>` or a `>=`.
pub(super) fn angle_list(p: &mut Parser<'_>, item: impl Fn(&mut Parser<'_>)) {
    if p.peek().kind == Kind::Gt {
        p.bump();
        p.expected(say::a_type());
        return p.bump();
    }
    list(p, Kind::Gt, starts_type, |p| {
        item(p);
        let ends_with_comma = p.at(Kind::Comma) && matches!(p.peek().kind, Kind::Shr | Kind::GtEq);
        if ends_with_comma {
            p.bump();
        }
        if p.at(Kind::Shr) || p.at(Kind::GtEq) {
            p.recut(Kind::Gt, 1);
        }
    });
}
