//! Assignments, operators, calls and fields. Chains are loops, so only brackets use the stack.

use prova_messages::codes::syntax as codes;
use prova_messages::{Diagnostic, Edit, Fix, syntax as say};

use super::{atoms, habits, list, name};
use crate::Kind;
use crate::ast::{BinaryOp, UnaryOp};
use crate::builder::Mark;
use crate::parser::{Parser, range};

#[inline]
pub(super) fn starts_expression(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        Ident
            | Underscore
            | Integer
            | Real
            | Text
            | TextStart
            | LParen
            | LBracket
            | LBrace
            | Minus
            | Bang
            | Tilde
            | Pipe
            | PipePipe
            | SeKw
            | EnquantoKw
            | ParaKw
            | EscolhaKw
            | TenteKw
            | RetorneKw
            | PareKw
            | ContinueKw
            | VerdadeiroKw
            | FalsoKw
            | NuloKw
            | IstoKw
    )
}

/// Reports a missing expression if none starts here.
#[inline]
fn is_missing(p: &mut Parser<'_>) -> bool {
    let is_missing = !starts_expression(p.kind()) && !habits::at_reserved_name(p);
    if is_missing {
        missing(p);
    }
    is_missing
}

#[cold]
pub(super) fn missing(p: &mut Parser<'_>) {
    p.expected(say::an_expression());
    p.empty(Kind::ErrorExpr);
}

/// An expression, or an assignment.
pub(super) fn assignment(p: &mut Parser<'_>) {
    if is_missing(p) {
        return;
    }
    let mark = p.start();
    expression(p);
    if p.kind().is_assignment() && !p.at_line_start() {
        p.bump();
        expression(p);
        p.finish(mark, Kind::AssignExpr);
    }
}

/// Where an expression stands, which tells what a `=` or a `=>` after an operand was meant to be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Value,
    Condition,
    Guard,
}

pub(super) fn expression(p: &mut Parser<'_>) {
    binary(p, 0, Place::Value);
}

pub(super) fn condition(p: &mut Parser<'_>) {
    binary(p, 0, Place::Condition);
}

pub(super) fn guard(p: &mut Parser<'_>) {
    binary(p, 0, Place::Guard);
}

/// Operators that bind tighter than `weakest`. Gives the outermost one.
fn binary(p: &mut Parser<'_>, weakest: u8, place: Place) -> Option<BinaryOp> {
    if is_missing(p) {
        return None;
    }
    let mark = p.start();
    let start = p.current.start;
    unary(p, mark);
    let (mut left, mut last_operand): (Option<BinaryOp>, _) = (None, None);
    let mut links = 0;
    while let Some(op) = operator(p, place).filter(|op| op.precedence() > weakest) {
        if op == BinaryOp::Coalesce {
            refuse_arithmetic(p, left, start);
            coalescing(p, mark);
        } else {
            if left.is_some_and(|left| left.precedence() == op.precedence()) {
                refuse_chain(p, op, last_operand);
            }
            p.link(&mut links);
            p.bump();
            last_operand = binary(p, op.precedence(), place);
            p.finish(mark, Kind::BinaryExpr);
        }
        left = Some(op);
    }
    left
}

/// The binary operator that continues the expression.
#[inline]
fn operator(p: &mut Parser<'_>, place: Place) -> Option<BinaryOp> {
    use Kind::*;
    match p.kind() {
        Comma | RParen | RBrace | RBracket => return None,
        QuestionQuestion | AmpAmp | PipePipe => {}
        _ if p.at_line_start() => return None,
        Eq if place != Place::Value && !p.text_from(p.current.end).starts_with('<') => {
            habits::assignment_in_condition(p)
        }
        FatArrow if place == Place::Condition => habits::respell(p, GtEq),
        _ => habits::foreign_operator(p),
    }
    BinaryOp::of(p.kind())
}

/// `a ?? b ?? c` groups to the right.
fn coalescing(p: &mut Parser<'_>, first: Mark) {
    let mut marks = vec![first];
    let mut links = 0;
    while p.at(Kind::QuestionQuestion) {
        p.link(&mut links);
        p.bump();
        if is_missing(p) {
            break;
        }
        let (mark, start) = (p.start(), p.current.start);
        let op = binary(p, BinaryOp::Coalesce.precedence(), Place::Value);
        refuse_arithmetic(p, op, start);
        marks.extend(p.at(Kind::QuestionQuestion).then_some(mark));
    }
    for mark in marks.into_iter().rev() {
        p.finish(mark, Kind::BinaryExpr);
    }
}

/// `m.obter(k) ?? 0 + 1` reads as if it always added.
fn refuse_arithmetic(p: &mut Parser<'_>, operand: Option<BinaryOp>, start: usize) {
    if operand.is_some_and(|op| op.precedence() >= BinaryOp::Add.precedence()) {
        let place = range(start, p.previous.end);
        let edits = [Edit::insert(place.start(), "("), Edit::insert(place.end(), ")")];
        let error = Diagnostic::error(&codes::AMBIGUOUS_DEFAULT, place, say::ambiguous_default())
            .with_hint(say::ambiguous_default_hint())
            .with_fix(Fix::suggested(say::parenthesize_arithmetic(), edits));
        p.report(error);
    }
}

/// `middle` is the operator of the operand between the two.
fn refuse_chain(p: &mut Parser<'_>, op: BinaryOp, middle: Option<BinaryOp>) {
    let (message, hint) = match op {
        BinaryOp::Range | BinaryOp::RangeInclusive => (say::chained_range(), say::range_step()),
        BinaryOp::Greater if p.text_from(p.current.end).starts_with('(') => {
            (say::type_arguments_in_call(), say::annotate_instead())
        }
        _ if op.is_comparison() && matches!(middle, Some(BinaryOp::BitAnd | BinaryOp::BitOr)) => {
            (say::bitwise_between_comparisons(), say::double_the_operator())
        }
        _ if op.is_comparison() => (say::chained_comparison(), say::join_comparisons()),
        _ => return,
    };
    p.fail(
        Diagnostic::error(&codes::CHAINED_COMPARISON, p.current.range(), message).with_hint(hint),
    );
}

#[inline]
fn unary(p: &mut Parser<'_>, mark: Mark) {
    if p.at(Kind::Ident) {
        habits::foreign_prefix(p);
    }
    if UnaryOp::of(p.kind()).is_none() {
        return postfix(p, mark);
    }
    let mut marks = Vec::new();
    let mut links = 0;
    while UnaryOp::of(p.kind()).is_some() {
        marks.push(p.start());
        p.link(&mut links);
        p.bump();
    }
    if !is_missing(p) {
        let operand = p.start();
        postfix(p, operand);
    }
    for mark in marks.into_iter().rev() {
        p.finish(mark, Kind::UnaryExpr);
    }
}

fn postfix(p: &mut Parser<'_>, mark: Mark) {
    atoms::atom(p);
    let mut links = 0;
    let mut last = None;
    loop {
        let kind = match p.kind() {
            Kind::Dot | Kind::QuestionDot => Kind::FieldExpr,
            _ if p.at_line_start() => return,
            Kind::LParen => Kind::CallExpr,
            Kind::LBracket => Kind::IndexExpr,
            Kind::Bang => Kind::UnwrapExpr,
            _ => return,
        };
        if (last, kind) != (Some(Kind::FieldExpr), Kind::CallExpr) {
            p.link(&mut links);
        }
        match kind {
            _ if p.at(Kind::Eof) => return,
            Kind::FieldExpr => field(p, last.is_none()),
            Kind::CallExpr => arguments(p),
            Kind::IndexExpr => index(p),
            _ => p.bump(),
        }
        p.finish(mark, kind);
        last = Some(kind);
    }
}

fn field(p: &mut Parser<'_>, is_first_link: bool) {
    let is_of_number = is_first_link && p.previous.kind == Kind::Integer;
    p.bump();
    if is_of_number && (p.at_line_start() || !p.at(Kind::Ident)) {
        let error = p.expectation(say::a_member_name());
        p.fail(error.with_hint(say::decimal_point()));
    } else if p.at_line_start() {
        p.expected(say::a_member_name());
    } else if p.at(Kind::Integer) && p.text().bytes().all(|byte| byte.is_ascii_digit()) {
        p.bump();
    } else {
        name(p, say::a_member_name);
    }
}

fn index(p: &mut Parser<'_>) {
    let mut is_first = true;
    let open = p.current;
    let count = list(
        p,
        Kind::RBracket,
        |_| false,
        |p| {
            expression(p);
            if std::mem::take(&mut is_first) && matches!(p.kind(), Kind::Comma | Kind::Colon) {
                let error = p.unexpected(say::symbol("]"));
                p.fail(error.with_hint(say::one_index()));
            }
        },
    );
    if count == 0 {
        let place = range(open.start, p.previous.end.max(open.end));
        p.fail(Diagnostic::error(&codes::UNEXPECTED_TOKEN, place, say::missing(say::an_index())));
    }
}

pub(super) fn arguments(p: &mut Parser<'_>) {
    list(p, Kind::RParen, starts_expression, |p| {
        if !at_argument_name(p) {
            return expression(p);
        }
        let mark = p.start();
        if p.kind().is_reserved() {
            habits::reserved_name(p);
        }
        p.bump();
        if p.at(Kind::Eq) {
            habits::misspelled_symbol(p, Kind::Colon, say::named_argument_colon());
        }
        p.bump();
        expression(p);
        p.finish(mark, Kind::NamedArg);
    });
}

#[inline]
fn at_argument_name(p: &mut Parser<'_>) -> bool {
    (p.at(Kind::Ident) || p.kind().is_reserved())
        && !p.text_from(p.current.end).starts_with(['(', ')', ',', '.'])
        && matches!(p.peek().kind, Kind::Colon | Kind::Eq)
}
