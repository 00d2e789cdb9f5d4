//! Compares two trees, leaving out all that the formatter may change.

use std::borrow::Cow;

use pulso_syntax::ast::{AstNode, TextExpr};
use pulso_syntax::{Element, Kind, Node, Parse, TextPiece, TextRange};

/// A place in `before` from which `after` is another program, or has other comments.
pub(crate) fn difference(before: &Parse, after: &Parse) -> Option<TextRange> {
    if !after.errors.is_empty() {
        return Some(TextRange::default());
    }
    // Comments are compared apart, since dropping a comma can move one into the next node.
    [code, comment].into_iter().find_map(|fact| first_difference(before, after, fact))
}

fn first_difference<'a>(
    before: &'a Parse,
    after: &'a Parse,
    fact: fn(Element<'a>) -> Option<Fact<'a>>,
) -> Option<TextRange> {
    let facts = |root: Node<'a>| {
        root.descendant_elements()
            .filter_map(move |element| Some((fact(element)?, element.range())))
    };
    let mut new = facts(after.root());
    for (fact, range) in facts(before.root()) {
        if new.next().is_none_or(|(other, _)| other != fact) {
            return Some(range);
        }
    }
    new.next().map(|_| TextRange::empty(before.root().range().end()))
}

#[derive(PartialEq)]
enum Fact<'a> {
    /// With the number of its child nodes, which fixes the shape of the tree.
    Node(Kind, usize),
    Token(Kind, &'a str),
    /// The decoded pieces, with a gap for each interpolation.
    Text(Vec<Option<Cow<'a, str>>>),
}

fn comment(element: Element<'_>) -> Option<Fact<'_>> {
    let token = element.into_token().filter(|token| token.kind().is_comment())?;
    Some(Fact::Token(token.kind(), token.text().trim_end()))
}

fn code(element: Element<'_>) -> Option<Fact<'_>> {
    let literal = |piece| match piece {
        TextPiece::Literal(text) => Some(text),
        TextPiece::Expr(_) => None,
    };
    match element {
        Element::Node(node) => Some(match TextExpr::cast(node) {
            Some(text) => Fact::Text(text.pieces().into_iter().map(literal).collect()),
            None => Fact::Node(node.kind(), node.children().count()),
        }),
        Element::Token(token) => match token.kind() {
            Kind::Comma | Kind::Semicolon => None,
            kind if kind.is_text() || kind.is_trivia() => None,
            kind => Some(Fact::Token(kind, token.text())),
        },
    }
}

#[cfg(test)]
mod tests {
    use pulso_syntax::parse;

    #[test]
    fn only_layout_may_change() {
        let program = |body| parse(&format!("funcao f() {{ {body} }}"));
        let differs =
            |after| super::difference(&program("g(a - b, \"c\") /* d */"), &program(after));
        assert_eq!(differs("g(\n  a-b,\n  \"c\",\n); /* d */"), None);
        for changed in [
            "g(a + b, \"c\") /* d */",
            "g(a, -b, \"c\") /* d */",
            "g(a - b, \"c \") /* d */",
            "g(a - b, \"c\")",
            "g(a - b, \"c\" /* d */",
        ] {
            assert!(differs(changed).is_some(), "{changed}");
        }
    }
}
