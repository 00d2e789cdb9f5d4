//! Rewrites the `esperado` of an `assert_eq`.

use prova_exec::{Change, Columns, Span, Update};
use prova_messages::{Edit, Message, project::accept as text};
use pulso_syntax::ast::{AstNode, BinaryOp, CallExpr, Expr, UnaryOp};
use pulso_syntax::{Parse, parse_expression, quote};

use crate::line_end;

/// The edit, to the text that was run, that makes the assertion of `update` hold, or why there is
/// none. It has that text's line ends.
pub fn literal_edit(update: &Update) -> Result<Edit, Message> {
    edit_in(&pulso_syntax::parse(update.assertion.source.text()), update)
}

pub(super) fn edit_in(parse: &Parse, update: &Update) -> Result<Edit, Message> {
    let Change::Literal { repr, text } = &update.change else { return Err(text::not_a_literal()) };
    if update.is_expected_to_fail {
        return Err(text::expected_to_fail());
    }
    let old = expected_in(parse, &update.assertion).filter(|&old| is_literal(old));
    let old = old.ok_or_else(text::not_a_literal)?;
    let parsed = parse_expression(repr);
    if !parsed.errors.is_empty() || !parsed.expression().is_some_and(is_literal) {
        return Err(text::not_writable());
    }
    let block = text.as_deref().and_then(|text| block(text, &update.assertion));
    let new = block.unwrap_or_else(|| repr.clone());
    Ok(Edit::replace(old.range(), new.replace('\n', line_end(update.assertion.source.text()))))
}

fn expected_in<'a>(parse: &'a Parse, assertion: &Span) -> Option<Expr<'a>> {
    let calls = parse.root().path_covering(assertion.range).filter_map(CallExpr::cast);
    let call = calls.last().filter(|call| call.range() == assertion.range)?;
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

/// A text of several lines as a `"""` literal, indented under its assertion.
fn block(text: &str, assertion: &Span) -> Option<String> {
    text.trim_end_matches('\n').contains('\n').then_some(())?;
    let source = &assertion.source;
    let line = source.position(assertion.range.start(), Columns::Utf8).line;
    let line = &source.text()[source.line_range(line)];
    let outer = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
    let indent = format!("{outer}{}", if outer.starts_with('\t') { "\t" } else { "  " });

    let mut block = String::from("\"\"\"\n");
    for line in text.split('\n') {
        if !line.is_empty() {
            block.extend([&indent, &escaped(line)].map(String::as_str));
        }
        block.push('\n');
    }
    block.extend([&indent, "\"\"\""]);
    let parsed = parse_expression(&block);
    let Some(Expr::Text(written)) = parsed.expression() else { return None };
    (parsed.errors.is_empty() && written.constant()? == text).then_some(block)
}

/// A line of a `"""` literal. A space at its end is escaped, since editors remove those.
fn escaped(line: &str) -> String {
    let inner = |text: &str| {
        let quoted = quote(text);
        quoted[1..quoted.len() - 1].to_owned()
    };
    let escaped = match line.contains("\"\"\"") {
        true => inner(line),
        false => line.split('"').map(inner).collect::<Vec<_>>().join("\""),
    };
    match escaped.strip_suffix(' ') {
        Some(start) => format!("{start}\\u{{20}}"),
        None => escaped,
    }
}
