//! Declarations. Each function takes one's tokens; [`Parser::declaration`] makes the node.

use prova_messages::codes::syntax as codes;
use prova_messages::{Diagnostic, Message, syntax as say};

use super::members::{self, Container};
use super::{
    atoms, constant_text, expressions, habits, list, name, name_on_line, patterns,
    refuse_interpolation, statements, types,
};
use crate::Kind;
use crate::parser::{Parser, range};

/// The keyword that the current token is, or was meant to be, at the start of a declaration.
pub(super) fn keyword(p: &mut Parser<'_>) -> Option<Kind> {
    let keyword = match p.kind() {
        Kind::SejaKw | Kind::VarKw | Kind::FuncaoKw => return Some(p.kind()),
        Kind::Ident => match p.text() {
            "teste" => Kind::TesteKw,
            "grupo" => Kind::GrupoKw,
            "antes" => Kind::AntesKw,
            "depois" => Kind::DepoisKw,
            "propriedade" => Kind::PropriedadeKw,
            "medida" => Kind::MedidaKw,
            "importe" => Kind::ImporteKw,
            "exporte" => Kind::ExporteKw,
            "registro" => Kind::RegistroKw,
            "enum" => Kind::EnumKw,
            "tipo" => Kind::TipoKw,
            _ => return habits::meant_declaration(p),
        },
        _ => return None,
    };
    Some(keyword)
}

pub(super) fn member(p: &mut Parser<'_>, container: Container) -> Kind {
    let is_native = attributes(p);
    let is_type = matches!(container, Container::Record | Container::Enum);
    if is_type && at_field_or_variant(p) {
        return field_or_variant(p, container);
    }
    let mut found = keyword(p);
    let export = (found == Some(Kind::ExporteKw)).then_some(p.current);
    if export.is_some() {
        habits::keyword(p, Kind::ExporteKw);
        found = if p.at_line_start() { None } else { keyword(p) };
    }
    let Some(keyword) = found.filter(|&keyword| keyword != Kind::ExporteKw) else {
        p.expected(say::a_declaration());
        return Kind::Error;
    };

    let place = p.current.range();
    let misplaced = misplacement(keyword, container);
    if let Some(message) = misplaced.clone() {
        p.fail(Diagnostic::error(&codes::MISPLACED_DECLARATION, place, message));
    } else if let Some(export) = export.filter(|_| !can_export(keyword, container)) {
        let message = say::cannot_export();
        p.report(Diagnostic::error(&codes::MISPLACED_DECLARATION, export.range(), message));
    }
    let kind = after_prefix(p, keyword, is_native);
    // Another declaration may follow a `}` on its line.
    let may_go_on = p.previous.kind == Kind::RBrace
        && kind != Kind::Let
        && (p.at(Kind::Ident) || p.at(Kind::At) || p.kind().is_reserved());
    if !may_go_on {
        if is_type { statements::end_of_entry(p) } else { statements::end_of_statement(p) }
    }
    if misplaced.is_some() && is_type { Kind::Error } else { kind }
}

fn misplacement(keyword: Kind, container: Container) -> Option<Message> {
    use Kind::*;
    match (container, keyword) {
        (Container::Group, FuncaoKw | RegistroKw | EnumKw | TipoKw | ImporteKw) => {
            Some(say::not_in_group(keyword.spelling()?))
        }
        (Container::File | Container::Group, _) | (_, FuncaoKw) => None,
        (_, SejaKw | VarKw) => Some(say::field_without_keyword(keyword.spelling()?)),
        _ => Some(say::not_in_type(keyword.spelling()?)),
    }
}

fn can_export(keyword: Kind, container: Container) -> bool {
    use Kind::*;
    container == Container::File
        && matches!(keyword, FuncaoKw | RegistroKw | EnumKw | TipoKw | SejaKw | VarKw)
}

/// A declaration from its keyword on.
pub(super) fn after_prefix(p: &mut Parser<'_>, keyword: Kind, is_native: bool) -> Kind {
    habits::keyword(p, keyword);
    match keyword {
        Kind::FuncaoKw => function(p, is_native),
        Kind::SejaKw | Kind::VarKw => binding(p),
        Kind::RegistroKw => type_definition(p, Container::Record, Kind::Record),
        Kind::EnumKw => type_definition(p, Container::Enum, Kind::Enum),
        Kind::TipoKw => alias(p),
        Kind::ImporteKw => import(p),
        Kind::GrupoKw => group(p),
        Kind::AntesKw | Kind::DepoisKw => {
            statements::body(p);
            Kind::Hook
        }
        _ => test(p, keyword),
    }
}

/// Says whether one of them is `@nativa`.
pub(super) fn attributes(p: &mut Parser<'_>) -> bool {
    let mut is_native = false;
    while p.at(Kind::At) {
        let mark = p.start();
        p.bump();
        is_native |= p.at_word("nativa");
        if name_on_line(p, say::an_attribute_name) && p.at_on_line(Kind::LParen) {
            expressions::arguments(p);
        }
        p.finish(mark, Kind::Attribute);
    }
    is_native
}

fn function(p: &mut Parser<'_>, is_native: bool) -> Kind {
    name_on_line(p, say::a_function_name);
    type_params(p);
    params(p);
    if p.at(Kind::Colon) && !super::ends_its_line(p) || p.at_on_line(Kind::FatArrow) {
        habits::misspelled_symbol(p, Kind::Arrow, say::result_type_arrow());
    }
    if p.eat(Kind::Arrow) {
        types::ty(p);
    }
    if !is_native || p.at(Kind::LBrace) {
        statements::body(p);
    }
    Kind::Function
}

fn starts_name(kind: Kind) -> bool {
    matches!(kind, Kind::Ident | Kind::Underscore)
}

fn type_params(p: &mut Parser<'_>) {
    if p.at_on_line(Kind::Lt) {
        let mark = p.start();
        types::angle_list(p, |p| {
            if name(p, say::a_type_parameter) && p.at(Kind::Colon) {
                let error = p.unexpected(say::comma_or(">"));
                p.fail(error.with_hint(say::no_bounds()));
            }
        });
        p.finish(mark, Kind::TypeParams);
    }
}

fn params(p: &mut Parser<'_>) {
    if !p.at_on_line(Kind::LParen) {
        let error = p.expectation(say::symbol("("));
        let is_property = p.previous.kind.is_text();
        return p.fail(error.with_hint(if is_property {
            say::property_hint()
        } else {
            say::function_hint()
        }));
    }
    let mark = p.start();
    typed_names(p, Kind::Param, say::a_parameter_name);
    p.finish(mark, Kind::ParamList);
}

/// `(name: Type = default, …)`
fn typed_names(p: &mut Parser<'_>, kind: Kind, what: fn() -> Message) {
    list(p, Kind::RParen, starts_name, |p| {
        if !starts_name(p.kind()) && !p.kind().is_reserved() {
            return p.expected(what());
        }
        let mark = p.start_documented();
        typed_name(p, what);
        p.finish(mark, kind);
    });
}

fn typed_name(p: &mut Parser<'_>, what: fn() -> Message) {
    let first = p.current;
    if p.at(Kind::IstoKw) && p.peek().kind != Kind::Colon {
        p.recut(Kind::Ident, p.text().len());
    }
    if !name(p, what) {
        return;
    }
    if p.at_on_line(Kind::Colon) {
        p.bump();
        types::ty(p);
    } else {
        habits::missing_type(p, first);
        p.empty(Kind::ErrorType);
    }
    if p.at_on_line(Kind::Eq) {
        p.bump();
        expressions::expression(p);
    }
}

fn binding(p: &mut Parser<'_>) -> Kind {
    habits::rust_mut(p);
    patterns::binder_on_line(p);
    if p.at_on_line(Kind::Colon) {
        if p.text_from(p.current.start).starts_with(":=") {
            p.recut(Kind::Colon, 2);
            habits::misspelled_symbol(p, Kind::Eq, say::written_differently(":=", "="));
        } else {
            p.bump();
            types::ty(p);
        }
    }
    if p.at_on_line(Kind::Eq) {
        p.bump();
        expressions::expression(p);
    } else {
        let error = p.expectation(say::symbol("="));
        let hint = match p.kind() {
            _ if p.current.starts_line => say::binding_needs_value(),
            Kind::Comma => say::tuple_hint(),
            Kind::Ident | Kind::Minus => say::name_is_one_word(),
            _ => say::binding_needs_value(),
        };
        p.fail(error.with_hint(hint));
        p.empty(Kind::ErrorExpr);
    }
    Kind::Let
}

fn type_definition(p: &mut Parser<'_>, container: Container, kind: Kind) -> Kind {
    name_on_line(p, say::a_type_name);
    type_params(p);
    members::body(p, container);
    kind
}

/// In a type, `tipo: Texto` is a field and `tipo Nome = …` is a mistake.
fn at_field_or_variant(p: &mut Parser<'_>) -> bool {
    match p.kind() {
        Kind::Ident | Kind::Underscore => {
            let next = p.peek();
            let is_word =
                next.kind == Kind::Ident || next.kind.is_reserved() || next.kind.is_text();
            next.starts_line || !is_word || keyword(p).is_none()
        }
        Kind::FuncaoKw | Kind::SejaKw | Kind::VarKw => p.peek().kind == Kind::Colon,
        kind => kind.is_reserved(),
    }
}

fn field_or_variant(p: &mut Parser<'_>, container: Container) -> Kind {
    if p.kind().is_reserved() {
        habits::reserved_name(p);
    }
    let kind = if container == Container::Record {
        typed_name(p, say::a_field_name);
        Kind::Field
    } else {
        p.bump();
        if p.at_on_line(Kind::LParen) {
            typed_names(p, Kind::Field, say::a_field_name);
        }
        Kind::Variant
    };
    statements::end_of_entry(p);
    kind
}

fn alias(p: &mut Parser<'_>) -> Kind {
    name_on_line(p, say::a_type_name);
    type_params(p);
    if p.expect(Kind::Eq) {
        types::ty_on_any_line(p);
    } else {
        p.empty(Kind::ErrorType);
    }
    Kind::Alias
}

fn import(p: &mut Parser<'_>) -> Kind {
    let lacks_braces = habits::name_without_braces(p);
    let has_names = lacks_braces || p.at_on_line(Kind::LBrace);
    if has_names {
        if lacks_braces {
            imported_name(p)
        } else {
            _ = list(p, Kind::RBrace, starts_name, imported_name)
        }
        if !word(p, Kind::DeKw, "from") {
            p.expected(say::symbol("de"));
        }
    }
    if at_text(p) {
        constant_text(p, say::interpolated_path);
    } else {
        let error = p.expectation(say::a_module_path());
        p.fail(error.with_hint(say::import_hint()));
    }
    if !has_names && word(p, Kind::ComoKw, "as") {
        name_on_line(p, say::a_name);
    }
    Kind::Import
}

fn imported_name(p: &mut Parser<'_>) {
    if !starts_name(p.kind()) && !p.kind().is_reserved() {
        return p.expected(say::a_name());
    }
    let mark = p.start();
    if name(p, say::a_name) && word(p, Kind::ComoKw, "as") {
        name(p, say::a_name);
    }
    p.finish(mark, Kind::ImportedName);
}

/// Takes the contextual `keyword`, or its English form with an error.
fn word(p: &mut Parser<'_>, keyword: Kind, english: &str) -> bool {
    let found = p.at_word(keyword.spelling().unwrap_or_default()) || p.at_word(english);
    if found {
        habits::keyword(p, keyword);
    }
    found
}

fn at_text(p: &Parser<'_>) -> bool {
    p.at_on_line(Kind::Text) || p.at_on_line(Kind::TextStart)
}

fn group(p: &mut Parser<'_>) -> Kind {
    if at_text(p) {
        constant_text(p, say::interpolated_name);
    } else {
        missing_title(p, "grupo");
    }
    members::body(p, Container::Group);
    Kind::Group
}

fn test(p: &mut Parser<'_>, keyword: Kind) -> Kind {
    if at_text(p) {
        test_header(p, keyword);
    } else {
        missing_title(p, keyword.spelling().unwrap_or_default());
    }
    statements::body(p);
    Kind::Test
}

fn missing_title(p: &mut Parser<'_>, keyword: &str) {
    let error = p.expectation(say::a_title());
    p.fail(error.with_hint(say::title_hint(keyword)));
}

fn test_header(p: &mut Parser<'_>, keyword: Kind) {
    let mark = p.start();
    let title = p.current;
    atoms::text(p);
    let is_table = keyword == Kind::TesteKw && p.at(Kind::ParaKw);
    if !is_table {
        refuse_interpolation(p, title, say::interpolated_name);
    }
    if keyword == Kind::PropriedadeKw {
        p.with_line_ends(false, params);
    }
    while is_table && p.at(Kind::ParaKw) {
        let clause = p.start();
        super::control::for_header(p);
        p.finish(clause, Kind::ForClause);
    }
    if p.at_on_line(Kind::ParaKw) {
        let place = range(p.current.start, p.current.end);
        p.fail(Diagnostic::error(&codes::UNEXPECTED_TOKEN, place, say::only_tests_have_rows()));
    }
    p.finish(mark, Kind::TestHeader);
}
