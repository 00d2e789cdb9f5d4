//! Rewrites the `esperado` of an `assert_eq`.

use prova_exec::{Change, Update};
use prova_messages::{Edit, Message, project::accept as text};
use pulso_syntax::ast::{AstNode, BinaryOp, CallExpr, Expr, UnaryOp};
use pulso_syntax::{Parse, line_end, parse_expression};
use rustc_hash::FxHashMap;
use text_size::TextRange;

use super::layout::Place;

/// The edit, to the text that was run, that makes the assertion of `update` hold, or why there is
/// none. It has that text's line ends.
pub fn literal_edit(update: &Update) -> Result<Edit, Message> {
    let parse = pulso_syntax::parse(update.assertion.source.text());
    let calls = parse.root().path_covering(update.assertion.range).filter_map(CallExpr::cast);
    edit_in(&calls.map(|call| (call.range(), call)).collect(), update, false)
}

/// A file's calls, by where they are. To look for each from the root would pass all before it.
pub(super) type Calls<'a> = FxHashMap<TextRange, CallExpr<'a>>;

pub(super) fn calls(parse: &Parse) -> Calls<'_> {
    parse.root().descendants().filter_map(CallExpr::cast).map(|call| (call.range(), call)).collect()
}

/// A long literal is wrapped, unless the whole file `will_be_formatted`.
pub(super) fn edit_in(
    calls: &Calls,
    update: &Update,
    will_be_formatted: bool,
) -> Result<Edit, Message> {
    let Change::Literal { repr } = &update.change else { return Err(text::not_a_literal()) };
    if update.is_expected_to_fail {
        return Err(text::expected_to_fail());
    }
    let old = calls
        .get(&update.assertion.range)
        .and_then(|&call| expected_in(call))
        .filter(|&old| is_literal(old));
    let old = old.ok_or_else(text::not_a_literal)?;
    let repr = repr.as_ref().ok_or_else(text::not_writable)?;
    let parsed = parse_expression(repr);
    let value = parsed.expression().filter(|&value| parsed.errors.is_empty() && is_literal(value));
    let value = value.ok_or_else(text::not_writable)?;
    let source = &update.assertion.source;
    let place = Place::of(source, old.range());
    let mut new = place.with_blocks(value);
    if !will_be_formatted && !matches!(value, Expr::Text(_)) && !place.fits(repr) {
        new = place.wrapped(&new).unwrap_or(new);
    }
    if new.contains('\n') {
        new = new.replace('\n', line_end(source.text()));
    }
    Ok(Edit::replace(old.range(), place.comments_of(old, source.text()) + &new))
}

fn expected_in(call: CallExpr<'_>) -> Option<Expr<'_>> {
    // Through a variable, the call that failed may be of another function altogether.
    call.callee().filter(|callee| callee.node().text() == "assert_eq")?;
    let named = call.args().find(|it| it.name().is_some_and(|name| name.text() == "esperado"));
    named.or_else(|| call.args().nth(1).filter(|it| it.name().is_none()))?.value()
}

/// Whether `expression` only spells out a value, as `repr` would.
fn is_literal(expression: Expr) -> bool {
    let holds = |part: Option<Expr>| part.is_some_and(is_literal);
    match expression {
        Expr::Literal(_) | Expr::Hole(_) => true,
        Expr::Name(it) => it.node().text() == "INFINITO",
        Expr::Text(it) => !it.is_interpolated(),
        Expr::Paren(it) => holds(it.inner()),
        Expr::Unary(it) => it.op() == Some(UnaryOp::Negate) && holds(it.operand()),
        Expr::Binary(it) => {
            matches!(it.op(), Some(BinaryOp::Range | BinaryOp::RangeInclusive))
                && holds(it.left())
                && holds(it.right())
        }
        Expr::Tuple(it) => it.items().all(is_literal),
        Expr::List(it) => it.items().all(is_literal),
        Expr::Map(it) => it.entries().all(|(key, value)| is_literal(key) && is_literal(value)),
        Expr::Call(it) => {
            let is_set = |callee: Expr| callee.node().text() == "conjunto";
            it.callee().is_some_and(|callee| names_a_type(callee) || is_set(callee))
                && it.args().all(|argument| holds(argument.value()))
        }
        Expr::Field(it) => names_a_type(expression) && it.base().is_some_and(names_a_type),
        _ => false,
    }
}

/// A name or a path whose last part is capitalised.
fn names_a_type(expression: Expr) -> bool {
    let last = expression.node().last_token();
    matches!(expression, Expr::Name(_) | Expr::Field(_))
        && last.is_some_and(|token| token.text().starts_with(char::is_uppercase))
}
