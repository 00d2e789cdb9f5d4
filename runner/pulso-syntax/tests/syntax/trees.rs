//! The shape of valid code.

use pulso_syntax::ast::{Item, TestKind};
use pulso_syntax::{Element, Kind, Node, is_identifier, parse_expression};

use crate::{SAMPLE, codes, in_body, parse_checked};

/// Nodes as `Kind(…)`, and a node of one token as that token.
fn shape(node: Node<'_>) -> String {
    let parts = node.elements().filter(|it| !it.kind().is_trivia()).map(|element| match element {
        Element::Node(child) => shape(child),
        Element::Token(token) => token.text().to_owned(),
    });
    match &parts.collect::<Vec<_>>()[..] {
        [token] if node.children().next().is_none() => token.clone(),
        parts => format!("{:?}⟨{}⟩", node.kind(), parts.join(" ")),
    }
}

fn statements(code: &str) -> String {
    let parsed = parse_checked(&in_body(code));
    let Some(Item::Function(function)) = parsed.items().next() else { panic!("{code}") };
    let shapes: Vec<_> = function.body().unwrap().statements().map(|it| shape(it.node())).collect();
    format!("{code:?}\n  {}\n", shapes.join("\n  "))
}

#[test]
fn the_whole_grammar() {
    let parsed = parse_checked(SAMPLE);
    assert_eq!(parsed.errors, []);
    let shapes: Vec<_> = parsed.root().children().map(shape).collect();
    insta::assert_snapshot!(shapes.join("\n\n"));
}

#[test]
fn operators_and_line_ends() {
    let cases = [
        "a || b && c == d..e ?? f | g ^ h & i << j",
        "a - b - -c * d!",
        "a ?? b ?? retorne c + 1",
        "x!=y",
        "t.0.1 + 1.abs()",
        "a\n-b\n(c)\n[d]",
        "a |\nb\n.c()\n?? (d)\n&& e\n|| f",
        "f(a\n+ b, {\nc\n-d\n},)",
        "x!\n(y)",
        "se a {}\nsenão {}\ntente {}\ncapture _ {}",
        "retorne\n1",
        "seja a: Lista<Lista<T,>>= []; seja b: T?? = nulo",
        "seja f = |a||(b, c)| n += 1",
        "seja teste = 1; teste(de, como); tipo = antes",
        "seja e = 1; f(e, ou); if(not); let = 2",
        "função g() {}",
    ];
    for code in cases {
        assert_eq!(codes(&parse_checked(&in_body(code))), [""; 0], "{code}");
    }
    insta::assert_snapshot!(cases.map(statements).join("\n"));
}

#[test]
fn half_typed_code_keeps_its_shape() {
    let cases = ["x.\ny()", "f(a, \nseja b = 1", "f(a, b: )", "seja x: \ny", "se x", "f(|x| x.)"];
    insta::assert_snapshot!(cases.map(statements).join("\n"));
}

#[test]
fn indentation_line_ends_and_spaces_do_not_matter() {
    let kinds = |text: &str| {
        let parsed = parse_checked(text);
        assert_eq!(parsed.errors, []);
        parsed.root().descendants().map(Node::kind).collect::<Vec<_>>()
    };
    let flat: Vec<_> = SAMPLE.lines().map(str::trim_start).collect();
    let variants = [
        flat.join("\n"),
        SAMPLE.replace('\n', "\r\n"),
        SAMPLE.replace('\n', "\r"),
        SAMPLE.replace(' ', "\u{a0}"),
        SAMPLE.replace("  ", "\t"),
        SAMPLE.replace("funcao", "func\u{327}a\u{303}o"),
        format!("\u{feff}{SAMPLE}"),
    ];
    for variant in variants {
        assert_eq!(kinds(&variant), kinds(SAMPLE));
    }
}

#[test]
fn a_declaration_holds_its_documentation_and_no_other_comment() {
    let text =
        "/// Lost.\n\n// Plain.\n/// One.\n///  Two.\n@a\nexporte var x = 1 /// After.\nvar y = 2";
    let parsed = parse_checked(text);
    let items: Vec<_> = parsed.items().collect();
    assert_eq!(&text[items[0].range()], "/// One.\n///  Two.\n@a\nexporte var x = 1");
    assert_eq!(items[0].documentation().as_deref(), Some("One.\n Two."));
    assert!(items[0].is_exported());
    assert_eq!(items[1].documentation(), None);
}

#[test]
fn only_a_native_function_may_lack_a_body() {
    assert_eq!(
        parse_checked("@nativa\nfuncao f() -> T\nregistro R { @nativa funcao g() }").errors,
        []
    );
    assert_eq!(codes(&parse_checked("funcao f() -> T")), ["unexpected-token"]);
}

#[test]
fn tests_know_their_kind() {
    let parsed = parse_checked(SAMPLE);
    let kinds = parsed.items().filter_map(|item| match item {
        Item::Test(test) => Some((test.kind(), test.header()?.clauses().count())),
        _ => None,
    });
    use TestKind::*;
    assert_eq!(kinds.collect::<Vec<_>>(), [(Test, 0), (Test, 2), (Property, 0), (Benchmark, 0)]);
}

#[test]
fn a_lone_expression() {
    let parsed = parse_expression(" a.b\n + 1 ");
    assert_eq!(parsed.errors, []);
    assert_eq!(parsed.expression().unwrap().node().kind(), Kind::BinaryExpr);
    for wrong in ["", "a b", "f("] {
        assert_eq!(parse_expression(wrong).errors.len(), 1, "{wrong}");
    }
}

#[test]
fn identifiers() {
    assert!(["média", "_x", "teste"].into_iter().all(is_identifier));
    assert!(!["", "_", "1a", "a-b", "para", "senão"].into_iter().any(is_identifier));
}
