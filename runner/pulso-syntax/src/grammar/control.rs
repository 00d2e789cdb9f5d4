//! `se`, the loops, `escolha`, `tente` and `retorne`.

use prova_messages::codes::syntax as codes;
use prova_messages::{Diagnostic, syntax as say};

use super::expressions::{self, starts_expression};
use super::statements::{self, required_block};
use super::{habits, name, patterns};
use crate::Kind;
use crate::parser::Parser;

pub(super) fn conditional(p: &mut Parser<'_>) {
    let mut marks = vec![p.start()];
    let mut links = 0;
    p.bump();
    loop {
        condition(p);
        required_block(p);
        if habits::eat_elif(p) {
            p.link(&mut links);
            marks.push(p.start());
            continue;
        }
        habits::split_else(p);
        habits::continuation(p, Kind::SenaoKw);
        if !p.eat(Kind::SenaoKw) {
            break;
        }
        habits::continuation(p, Kind::SeKw);
        if habits::condition_without_if(p) {
            p.link(&mut links);
            marks.push(p.start());
            continue;
        }
        if !p.at(Kind::SeKw) {
            required_block(p);
            break;
        }
        marks.push(p.start());
        p.link(&mut links);
        p.bump();
    }
    for mark in marks.into_iter().rev() {
        p.finish(mark, Kind::IfExpr);
    }
}

fn condition(p: &mut Parser<'_>) {
    if p.at_word("let") && p.peek().kind == Kind::Ident {
        habits::respell(p, Kind::SejaKw);
    }
    if !p.at(Kind::SejaKw) {
        return before_block(p, expressions::condition);
    }
    let mark = p.start();
    p.bump();
    patterns::binder_on_line(p);
    if p.expect(Kind::Eq) {
        before_block(p, expressions::expression);
    } else {
        p.empty(Kind::ErrorExpr);
    }
    p.finish(mark, Kind::LetCondition);
}

/// An expression that a block must follow.
fn before_block(p: &mut Parser<'_>, parse: fn(&mut Parser<'_>)) {
    let first = p.current;
    if p.at_line_start() && !matches!(p.previous.kind, Kind::Eq | Kind::EmKw) {
        return expressions::missing(p);
    }
    p.nested(parse);
    // The block was taken for the expression, which is what is missing.
    if first.kind == Kind::LBrace && !p.at(Kind::LBrace) {
        let message = say::expected_but_found(say::an_expression(), "{");
        p.fail(Diagnostic::error(&codes::UNEXPECTED_TOKEN, first.range(), message));
    }
}

pub(super) fn while_loop(p: &mut Parser<'_>) -> Kind {
    p.bump();
    condition(p);
    required_block(p);
    Kind::WhileExpr
}

pub(super) fn for_loop(p: &mut Parser<'_>) -> Kind {
    for_header(p);
    required_block(p);
    Kind::ForExpr
}

/// `para pattern em expression`
pub(super) fn for_header(p: &mut Parser<'_>) {
    p.bump();
    if habits::c_style_loop(p) {
        return p.empty(Kind::ErrorExpr);
    }
    patterns::binder_on_line(p);
    if p.at_word("in") || p.at_word("of") {
        habits::respell(p, Kind::EmKw);
    }
    if p.eat(Kind::EmKw) {
        return before_block(p, expressions::expression);
    }
    let error = p.expectation(say::symbol("em"));
    p.fail(error.with_hint(say::loop_hint()));
    p.empty(Kind::ErrorExpr);
}

pub(super) fn choice(p: &mut Parser<'_>) -> Kind {
    p.bump();
    before_block(p, expressions::expression);
    if statements::reach_brace(p) {
        statements::braces(p, |p| {
            arm(p);
            statements::end_of_entry(p);
            _ = p.eat(Kind::Comma) || p.eat(Kind::Semicolon);
        });
    }
    Kind::MatchExpr
}

fn arm(p: &mut Parser<'_>) {
    if !patterns::starts_pattern(p.kind()) || habits::at_case_label(p) {
        let error = p.unexpected(say::a_pattern());
        p.fail(error.with_hint(say::arm_hint()));
        // Arms in another language's style are one mistake, not one each.
        p.mute();
        return statements::skip_until(p, |p| p.current.starts_line);
    }
    let mark = p.start();
    patterns::pattern(p);
    if p.at_word("if") {
        habits::respell(p, Kind::SeKw);
    }
    if p.eat(Kind::SeKw) {
        expressions::guard(p);
    }
    if p.at(Kind::Comma) {
        let error = p.unexpected(say::symbol("=>"));
        p.fail(error.with_hint(say::alternatives_hint()));
        p.skip_tokens(|p| {
            !p.current.starts_line && !matches!(p.kind(), Kind::FatArrow | Kind::RBrace)
        });
    }
    if p.at(Kind::Arrow) || p.at(Kind::Colon) {
        habits::misspelled_symbol(p, Kind::FatArrow, say::written_differently(p.text(), "=>"));
    }
    if !p.expect(Kind::FatArrow) {
        p.empty(Kind::ErrorExpr);
    } else {
        expressions::assignment(p);
    }
    p.finish(mark, Kind::MatchArm);
}

pub(super) fn attempt(p: &mut Parser<'_>) -> Kind {
    p.bump();
    required_block(p);
    habits::continuation(p, Kind::CaptureKw);
    if p.eat(Kind::CaptureKw) {
        if p.at(Kind::LBrace) || p.at(Kind::LParen) {
            let error = p.expectation(say::a_name());
            p.fail(error.with_hint(say::capture_hint()));
        } else {
            name(p, say::a_name);
        }
        required_block(p);
    } else {
        let error = p.expectation(say::symbol("capture"));
        p.fail(error.with_hint(say::capture_hint()));
    }
    Kind::TryExpr
}

pub(super) fn early_return(p: &mut Parser<'_>) -> Kind {
    p.bump();
    if starts_expression(p.kind()) && !p.at_line_start() {
        p.nested(expressions::expression);
    }
    Kind::ReturnExpr
}
