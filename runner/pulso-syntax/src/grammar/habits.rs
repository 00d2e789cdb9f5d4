//! Recognises what people bring from other languages, and reads it as what they meant.
//!
//! `if`, `let` and the like are legal names in Pulso, so a word is taken for a keyword only where
//! it could not be a name. The tree then holds the keyword's kind with the text as written.

use prova_messages::codes::syntax as codes;
use prova_messages::{Diagnostic, Edit, Fix, Message, fold, nearest, syntax as say};
use rowan::TextRange;

use super::expressions::starts_expression;
use crate::Kind::{self, *};
use crate::lexer::is_line_end;
use crate::parser::{Lookahead, Parser, excerpt, range};

/// How far a line is searched for the `{` of a block.
const LONGEST_HEADER: usize = 300;

const STATEMENT_KEYWORDS: &[Kind] =
    &[SejaKw, VarKw, FuncaoKw, RetorneKw, SeKw, EnquantoKw, ParaKw, EscolhaKw, TenteKw];

const DECLARATION_KEYWORDS: &[Kind] = &[
    SejaKw,
    VarKw,
    FuncaoKw,
    ImporteKw,
    ExporteKw,
    RegistroKw,
    EnumKw,
    TipoKw,
    TesteKw,
    GrupoKw,
    AntesKw,
    DepoisKw,
    PropriedadeKw,
    MedidaKw,
];

fn translation(word: &str) -> Option<Kind> {
    Some(match word {
        "let" | "const" | "val" | "constante" => SejaKw,
        "variavel" | "variável" => VarKw,
        "fn" | "def" | "function" | "func" | "fun" | "procedimento" => FuncaoKw,
        "return" | "retorna" | "retornar" | "devolva" => RetorneKw,
        "if" => SeKw,
        "else" => SenaoKw,
        "while" => EnquantoKw,
        "for" | "foreach" => ParaKw,
        "match" | "switch" | "when" => EscolhaKw,
        "try" => TenteKw,
        "catch" | "except" => CaptureKw,
        "import" | "use" => ImporteKw,
        "export" | "pub" | "public" => ExporteKw,
        "struct" | "class" | "record" | "classe" | "estrutura" => RegistroKw,
        "type" => TipoKw,
        "test" | "it" => TesteKw,
        "describe" | "group" => GrupoKw,
        "before" | "beforeEach" => AntesKw,
        "after" | "afterEach" => DepoisKw,
        _ => return None,
    })
}

/// The one of `keywords` that the current word translates or misspells.
fn meant(p: &Parser<'_>, keywords: &[Kind]) -> Option<Kind> {
    let misspelled = || {
        let spelling = nearest(p.text(), keywords.iter().filter_map(|it| it.spelling()))?;
        keywords.iter().copied().find(|keyword| keyword.spelling() == Some(spelling))
    };
    match translation(p.text()) {
        Some(keyword) => keywords.contains(&keyword).then_some(keyword),
        None => misspelled(),
    }
}

/// Whether an operand follows the current word on its line, so that the word is no name.
#[inline]
fn precedes_operand(p: &mut Parser<'_>) -> bool {
    let [b' ', next, ..] = *p.text_from(p.current.end).as_bytes() else { return false };
    if next.is_ascii_punctuation() && !matches!(next, b'"' | b'!' | b'_' | b'\'') {
        return false;
    }
    let next = p.peek();
    match next.kind {
        _ if next.starts_line => false,
        Ident => !matches!(p.text_of(next), "and" | "or"),
        Bang => p.text_from(next.end).starts_with(char::is_alphabetic),
        Underscore | Integer | Real | Text | TextStart => true,
        kind => matches!(kind, VerdadeiroKw | FalsoKw | NuloKw | IstoKw | FuncaoKw),
    }
}

/// Whether `{`, or `(…) {`, follows the current word on its line.
fn precedes_block(p: &Parser<'_>) -> bool {
    let rest = p.text_from(p.current.end).trim_start_matches(' ');
    let mut depth = 0;
    for byte in rest.bytes().take(LONGEST_HEADER) {
        match byte {
            b'{' => return depth == 0,
            b'(' => depth += 1,
            b')' => depth -= 1,
            b' ' => {}
            b'\n' | b'\r' | b'"' if depth == 0 || byte != b'"' => return false,
            _ if depth <= 0 => return false,
            _ => {}
        }
    }
    false
}

pub(super) fn meant_declaration(p: &mut Parser<'_>) -> Option<Kind> {
    let is_keyword = precedes_operand(p) || p.peek().kind == LBrace;
    is_keyword.then(|| meant(p, DECLARATION_KEYWORDS)).flatten()
}

#[inline]
pub(super) fn meant_statement(p: &mut Parser<'_>) -> Option<Kind> {
    let is_keyword = precedes_operand(p) || (translation(p.text()).is_some() && precedes_block(p));
    is_keyword.then(|| meant(p, STATEMENT_KEYWORDS)).flatten()
}

/// `not x`, and `if` or `match` where a value is expected.
#[inline]
pub(super) fn foreign_prefix(p: &mut Parser<'_>) {
    if !precedes_operand(p) {
        return;
    }
    match (p.text(), translation(p.text())) {
        ("not" | "nao" | "não", _) => respell(p, Bang),
        (_, Some(keyword @ (SeKw | EscolhaKw | RetorneKw))) => respell(p, keyword),
        _ => {}
    }
}

/// `else`, `catch`, and the `if` after either.
pub(super) fn continuation(p: &mut Parser<'_>, keyword: Kind) {
    if p.at(Ident) && translation(p.text()) == Some(keyword) {
        let is_keyword = !p.current.starts_line || precedes_operand(p) || precedes_block(p);
        if is_keyword || p.peek().kind == SeKw {
            respell(p, keyword);
        }
    }
}

pub(super) fn eat_elif(p: &mut Parser<'_>) -> bool {
    let found = p.at(Ident)
        && matches!(p.text(), "elif" | "elsif" | "elseif" | "senaose" | "senãose")
        && (precedes_operand(p) || precedes_block(p));
    if found {
        foreign(p, p.current.range(), say::written_differently(p.text(), "senao se"), "senao se");
        p.bump_as(SenaoKw);
    }
    found
}

/// `} se nao {`
pub(super) fn split_else(p: &mut Parser<'_>) {
    if p.at(SeKw) && !p.current.starts_line {
        let next = p.peek();
        if matches!(p.text_of(next), "nao" | "não") {
            p.recut(Ident, next.end - p.current.start);
            respell(p, SenaoKw);
        }
    }
}

/// `senao x < 0 {`, after the `senao`.
pub(super) fn condition_without_if(p: &mut Parser<'_>) -> bool {
    let mut line = p
        .text_from(p.current.start)
        .bytes()
        .take(LONGEST_HEADER)
        .take_while(|&byte| !is_line_end(byte));
    let found = matches!(p.kind(), Ident | Integer | Real | LParen | Bang | IstoKw)
        && !p.current.starts_line
        && line.any(|byte| byte == b'{');
    if found {
        let place = p.previous.range();
        foreign(p, place, say::else_with_condition(), "senao se");
    }
    found
}

/// Takes a `.`, or with an error a `::`.
pub(super) fn eat_dot(p: &mut Parser<'_>) -> bool {
    if p.at(Colon) && p.text_from(p.current.end).starts_with(':') {
        p.recut(Colon, 2);
        respell(p, Dot);
    }
    p.eat(Dot)
}

/// `importe dobro de "./conta"`
pub(super) fn name_without_braces(p: &mut Parser<'_>) -> bool {
    let found = p.at_on_line(Ident) && {
        let next = p.peek();
        matches!(p.text_of(next), "de" | "from")
    };
    if found {
        foreign(p, p.current.range(), say::names_go_in_braces(), &format!("{{ {} }}", p.text()));
    }
    found
}

/// Takes the current token as `keyword`, with an error if it is written otherwise.
#[inline]
pub(super) fn keyword(p: &mut Parser<'_>, keyword: Kind) {
    if !p.at(keyword) && Some(p.text()) != keyword.spelling() {
        respell(p, keyword);
    }
    p.bump_as(keyword);
}

/// Turns the current token into the keyword or operator that was meant.
#[cold]
pub(super) fn respell(p: &mut Parser<'_>, kind: Kind) {
    let spelling = kind.spelling().unwrap_or_default();
    if p.at_word("let") && p.text_from(p.current.end).starts_with(" mut ") {
        p.recut(Ident, "let mut".len());
        foreign(p, p.current.range(), say::written_differently("let mut", "var"), "var");
        return p.recut(VarKw, p.text().len());
    }
    misspelled_symbol(p, kind, say::written_differently(excerpt(p.text()), spelling));
}

#[cold]
pub(super) fn misspelled_symbol(p: &mut Parser<'_>, kind: Kind, message: Message) {
    let spelling = kind.spelling().unwrap_or_default();
    let (place, text) = match kind {
        Arrow => (range(p.previous.end, p.current.end), " ->"),
        Colon => (range(p.previous.end, p.current.end), ":"),
        _ => (p.current.range(), spelling),
    };
    let fix = Fix::suggested(say::replace_with(spelling), [Edit::replace(place, text)]);
    p.report(Diagnostic::error(&codes::FOREIGN_SYNTAX, p.current.range(), message).with_fix(fix));
    p.recut(kind, p.text().len());
}

fn foreign(p: &mut Parser<'_>, place: TextRange, message: Message, right: &str) {
    let error = Diagnostic::error(&codes::FOREIGN_SYNTAX, place, message);
    p.report(error.with_fix(replacement(place, right)));
}

pub(crate) fn replacement(place: TextRange, text: &str) -> Fix {
    Fix::suggested(say::replace_with(excerpt(text.trim())), [Edit::replace(place, text)])
}

/// `seja mut x`
pub(super) fn rust_mut(p: &mut Parser<'_>) {
    if p.at_word("mut") && precedes_operand(p) {
        let place = range(p.previous.start, p.current.end);
        foreign(p, place, say::written_differently("seja mut", "var"), "var");
        p.leaf(Error);
    }
}

/// `and`, `===`, `x++` and the like, after an operand.
#[inline]
pub(super) fn foreign_operator(p: &mut Parser<'_>) {
    let meant = match (p.kind(), p.text_from(p.current.end).as_bytes()) {
        (Ident, _) if !p.current.starts_line => match p.text() {
            "and" | "e" => AmpAmp,
            "or" | "ou" => PipePipe,
            "mod" => Percent,
            _ => return,
        },
        (EqEq | BangEq, [b'=', ..]) => {
            p.recut(p.kind(), 3);
            return respell(p, p.kind());
        }
        (Eq, [b'<', ..]) => {
            p.recut(LtEq, 2);
            return respell(p, LtEq);
        }
        (Lt, [b'>', ..]) => {
            p.recut(BangEq, 2);
            return respell(p, BangEq);
        }
        (Star, [b'*', ..]) => {
            p.recut(Star, 2);
            let place = p.current.range();
            let error = Diagnostic::error(&codes::FOREIGN_SYNTAX, place, say::no_operator("**"));
            return p.report(error.with_hint(say::use_power()));
        }
        (Plus, [b'+', ..]) | (Minus, [b'-']) => return increment(p),
        (Minus, [b'-', b'\n' | b'\r' | b';' | b')' | b'}', ..] | [b'-', b' ', b'}', ..]) => {
            return increment(p);
        }
        _ => return,
    };
    if starts_expression(p.peek().kind) {
        respell(p, meant);
    }
}

#[cold]
fn increment(p: &mut Parser<'_>) {
    let right = if p.at(Plus) { " += 1" } else { " -= 1" };
    p.recut(Unknown, 2);
    let place = p.current.range();
    let error = Diagnostic::error(&codes::FOREIGN_SYNTAX, place, say::no_operator(p.text()));
    p.fail(error.with_hint(say::write_instead(right.trim())).with_fix(replacement(place, right)));
}

#[cold]
pub(super) fn assignment_in_condition(p: &mut Parser<'_>) {
    let place = p.current.range();
    let message = say::assignment_in_condition();
    let error = Diagnostic::error(&codes::ASSIGNMENT_IN_CONDITION, place, message);
    p.report(error.with_hint(say::compare_with_two()).with_fix(replacement(place, "==")));
    p.recut(EqEq, 1);
}

/// `para (var i = 0; i < n; i++)`, whose header is skipped.
pub(super) fn c_style_loop(p: &mut Parser<'_>) -> bool {
    let header = p.text_from(p.current.start).bytes().take(200);
    let header = header.take_while(|byte| !matches!(byte, b'{' | b'\n' | b'\r' | b'"' | b'/'));
    let found = !p.current.starts_line && header.filter(|&byte| byte == b';').count() == 2;
    if found {
        let place = p.previous.range();
        let error = Diagnostic::error(&codes::FOREIGN_SYNTAX, place, say::counting_loop());
        p.fail(error.with_hint(say::loop_hint()));
        p.skip_tokens(|p| !p.current.starts_line && !p.at(LBrace));
    }
    found
}

pub(super) fn at_case_label(p: &mut Parser<'_>) -> bool {
    p.at(Ident) && matches!(p.text(), "case" | "caso") && precedes_operand(p)
}

/// Whether the current token is a reserved word that stands where only a name could.
#[inline]
pub(super) fn at_reserved_name(p: &mut Parser<'_>) -> bool {
    let is_value = matches!(p.kind(), VerdadeiroKw | FalsoKw | NuloKw | IstoKw);
    if !p.kind().is_reserved() || is_value {
        return false;
    }
    let stands_alone = matches!(p.kind(), RetorneKw | PareKw | ContinueKw);
    let next = p.peek();
    match next.kind {
        Dot | Colon | QuestionDot if !next.starts_line && !stands_alone => true,
        kind if kind.is_assignment() => true,
        _ if stands_alone => false,
        _ if next.starts_line => p.at_misused_word(),
        RParen | RBracket | Comma | Plus | Star | Slash | EqEq | BangEq | Lt | Gt => true,
        RBrace | Eof | Semicolon | Pipe | LBracket => p.at_misused_word() && !p.at(EscolhaKw),
        Minus | LParen | LBrace => p.at_misused_word() && matches!(p.kind(), EmKw | CaptureKw),
        kind => p.at_misused_word() && !starts_expression(kind) && kind != SejaKw,
    }
}

/// Turns the current reserved word into a name. Only its first use in a declaration is an error.
#[cold]
pub(super) fn reserved_name(p: &mut Parser<'_>) {
    if p.note_misused_word() {
        let message = say::reserved_word(p.text());
        let error = Diagnostic::error(&codes::RESERVED_WORD, p.current.range(), message);
        p.report(error.with_hint(say::choose_another_name(p.text())));
    }
    p.recut(Ident, p.text().len());
}

/// After the name `first` of a parameter or a field, where its `:` should be.
#[cold]
pub(super) fn missing_type(p: &mut Parser<'_>, first: Lookahead) {
    let name = excerpt(p.text_of(first));
    let hint = match &*fold(&name) {
        "self" | "this" | "isto" => say::receiver_is_implicit(),
        _ if p.at_on_line(Ident) && name.starts_with(char::is_uppercase) => {
            say::write_instead(format_args!("{}: {name}", excerpt(p.text())))
        }
        _ if p.at_on_line(Ident) => {
            say::write_instead(format_args!("{name}: {}", excerpt(p.text())))
        }
        _ if name.starts_with(char::is_uppercase) => {
            say::write_instead(format_args!("valor: {name}"))
        }
        _ => say::type_example(&name),
    };
    let error = Diagnostic::error(&codes::MISSING_TYPE, first.range(), say::missing_type(&name));
    p.fail(error.with_hint(hint));
}

#[cold]
pub(super) fn foreign_quotes(p: &mut Parser<'_>, text: Lookahead) {
    let mut characters = p.text_of(text).chars();
    let message = match characters.next() {
        Some(quote @ ('\'' | '`')) => say::wrong_quotes(quote),
        _ => say::curly_quotes(),
    };
    let inside = characters.as_str().strip_suffix(['\'', '`', '‘', '’', '“', '”', '»', '"']);
    let fix = inside.map(|inside| {
        let edit = Edit::replace(text.range(), format!("\"{}\"", inside.replace('"', "\\\"")));
        Fix::suggested(say::use_straight_quotes(), [edit])
    });
    let error = Diagnostic::error(&codes::WRONG_QUOTES, text.range(), message);
    p.report(error.with_hint(say::straight_quotes_hint()).with_fix(fix));
    if inside.is_none() {
        p.lose_shape();
    }
}
