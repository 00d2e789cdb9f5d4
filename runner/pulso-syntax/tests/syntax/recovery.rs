//! Any text gives a tree, and a mistake stays in its declaration.

use fastrand::Rng;
use pulso_syntax::ast::{AstNode, Item};
use pulso_syntax::{Kind, Node, Parse, TextRange};

use crate::{SAMPLE, parse_checked};

const FRAGMENTS: &[&str] = &[
    "\"",
    "\"\"\"",
    "r\"",
    "${",
    "/*",
    "*/",
    "//",
    "///",
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    "<",
    ">",
    "\n",
    "\r",
    "\n  ",
    " ",
    ",",
    ";",
    ":",
    ".",
    "..",
    "|",
    "||",
    "??",
    "?",
    "=",
    "=>",
    "->",
    "-",
    "+",
    "@",
    "#",
    "'",
    "“",
    "\\",
    "é",
    "\0",
    "_",
    "1",
    "x",
    "teste ",
    "grupo ",
    "funcao ",
    "seja ",
    "se ",
    "senao ",
    "para ",
    "em ",
    "escolha ",
    "tente ",
    "capture ",
    "registro ",
    "enum ",
    "exporte ",
    "importe ",
    "if ",
    "let ",
    "let mut ",
    "\"a\"",
];

#[test]
fn any_text_gives_its_tree() {
    let mut random = Rng::with_seed(7);
    for _ in 0..6000 {
        let len = random.usize(..30);
        let soup: String = (0..len).filter_map(|_| random.choice(FRAGMENTS).copied()).collect();
        check_errors_are_reported(&soup);
        check_errors_are_reported(&format!("grupo \"g\" {{\n  teste \"t\" {{ {soup}"));
    }
}

#[test]
fn every_prefix_and_every_mutation_gives_its_tree() {
    let mut random = Rng::with_seed(8);
    for (end, _) in SAMPLE.char_indices() {
        check_errors_are_reported(&SAMPLE[..end]);
        let resume = (end + random.usize(..12)).min(SAMPLE.len());
        let fragment = random.choice(FRAGMENTS).unwrap();
        check_errors_are_reported(&[&SAMPLE[..end], fragment, &SAMPLE[resume..]].concat());
    }
}

/// The checker says nothing about an error node, so the parser must have, in that declaration.
fn check_errors_are_reported(text: &str) {
    use Kind::*;
    let parsed = parse_checked(text);
    for top in parsed.root().children() {
        let is_broken =
            |node: Node| matches!(node.kind(), Error | ErrorExpr | ErrorType | ErrorPattern);
        if top.descendants().any(is_broken) {
            let is_stray = Item::cast(top).is_none() && !parsed.errors.is_empty();
            assert!(is_stray || has_error(&parsed, top.range()), "no error in {top:?} of {text:?}");
        }
    }
}

fn has_error(parsed: &Parse, range: TextRange) -> bool {
    parsed.errors.iter().any(|error| range.contains_inclusive(error.range.start()))
}

/// The declarations that hold no others.
fn leaves(node: Node<'_>) -> Vec<Node<'_>> {
    use Kind::*;
    let of = |child| match Node::kind(child) {
        Group | Record | Enum => leaves(child),
        Import | Function | Alias | Let | Test | Hook | Field | Variant => vec![child],
        _ => Vec::new(),
    };
    node.children().flat_map(of).collect()
}

/// Replaces `range`, which lies in `victim`, and checks that every other declaration is as it was.
fn check_neighbours(victim: Node<'_>, all: &[Node<'_>], range: TextRange, text: &str) {
    let mut broken = SAMPLE.to_owned();
    broken.replace_range(std::ops::Range::<usize>::from(range), text);
    let parsed = parse_checked(&broken);
    let found = leaves(parsed.root());
    for neighbour in all.iter().filter(|&&node| node != victim) {
        let same = found.iter().find(|node| node.green() == neighbour.green());
        let is_whole = same.is_some_and(|node| !has_error(&parsed, node.range()));
        assert!(
            is_whole,
            "{text:?} at {range:?} in\n{}\ndamaged\n{}",
            victim.text(),
            neighbour.text()
        );
    }
    let containers = |root: Node| root.descendants().filter(|it| it.kind() == Kind::Group).count();
    assert_eq!(containers(parsed.root()), 2, "{broken}");
}

#[test]
fn an_open_delimiter_leaves_the_neighbours_whole() {
    let sample = parse_checked(SAMPLE);
    let all = leaves(sample.root());
    for &victim in &all {
        for token in victim.descendant_tokens().filter(|token| !token.kind().is_trivia()) {
            for opener in ["\"", "\"\"\"", "\"${", "/*", "{", "(", "["] {
                check_neighbours(victim, &all, TextRange::empty(token.range().end()), opener);
            }
        }
    }
}

#[test]
fn a_half_typed_declaration_leaves_the_neighbours_whole() {
    let sample = parse_checked(SAMPLE);
    let all = leaves(sample.root());
    for &victim in &all {
        // Attributes and documentation alone would rightly pass to the next declaration.
        let keyword = victim.tokens().next().unwrap().range().end();
        for end in u32::from(keyword)..victim.range().end().into() {
            check_neighbours(victim, &all, TextRange::new(end.into(), victim.range().end()), "");
        }
    }
}

#[test]
fn a_group_that_lost_its_brace_keeps_its_members() {
    for head in ["grupo \"g {", "grupo g\" {", "grupo “g {", "grupo \"g\"", "grupo \"g\":"] {
        let text = format!("{head}\n  seja x = 1\n  teste \"a\" {{}}\n}}\nteste \"b\" {{}}\n");
        let parsed = parse_checked(&text);
        let found: Vec<_> = leaves(parsed.root()).into_iter().map(Node::text).collect();
        assert_eq!(found, ["seja x = 1", "teste \"a\" {}", "teste \"b\" {}"], "{head}");
        assert_eq!(parsed.errors.len(), 1, "{head}: {:?}", parsed.errors);
    }
}
