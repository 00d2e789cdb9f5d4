//! The formatter's style, and what it promises for any layout of any program.

mod programs;

use fastrand::Rng;
use pulso_format::format;
use pulso_syntax::{Kind, MAX_FILE_SIZE, parse};

const MESSY: &str = include_str!("messy.pulso");

fn formatted(text: &str) -> String {
    format(text).unwrap_or_else(|errors| panic!("{errors:?} in\n{text}"))
}

#[test]
fn the_style() {
    let text = formatted(MESSY);
    assert!(text.lines().all(|line| line.chars().count() <= 100 && line == line.trim_end()));
    insta::assert_snapshot!(text);
}

#[test]
fn line_ends_and_the_byte_order_mark_are_kept() {
    for line_end in ["\r\n", "\r"] {
        let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', line_end));
        assert_eq!(formatted(&saved(MESSY)), saved(&formatted(MESSY)));
    }
}

#[test]
fn an_empty_file_stays_empty() {
    assert_eq!(formatted(" \n\n"), "");
}

#[test]
fn a_syntax_error_is_given_back() {
    let errors = format("funcao f() {").unwrap_err();
    assert_eq!(errors[0].code.name, "unclosed-delimiter");
}

#[test]
fn a_result_past_the_size_limit_is_refused() {
    let comment = "/".repeat(MAX_FILE_SIZE - "seja x=1\n".len());
    let errors = format(&format!("seja x=1\n{comment}")).unwrap_err();
    assert_eq!(errors[0].code.name, "file-too-large");
}

/// The node kinds and the tokens that carry meaning, and then the comments.
fn outline(text: &str) -> Vec<(Kind, String)> {
    let parsed = parse(text);
    assert_eq!(parsed.errors, [], "{text}");
    let is_layout = |kind| matches!(kind, Kind::Whitespace | Kind::Comma | Kind::Semicolon);
    let elements = parsed.root().descendant_elements().filter(|it| !is_layout(it.kind()));
    let words = |text: &str| text.split_whitespace().collect::<String>();
    let mut outline: Vec<_> =
        elements.map(|it| (it.kind(), words(it.into_token().map_or("", |it| it.text())))).collect();
    outline.sort_by_key(|(kind, _)| kind.is_comment());
    outline
}

fn check_promises(text: &str) {
    let once = formatted(text);
    assert_eq!(outline(&once), outline(text), "{text}\nbecame\n{once}");
    let twice = formatted(&once);
    let change = once.lines().zip(twice.lines()).find(|(first, second)| first != second);
    assert!(once == twice, "{change:#?} in\n{once}");
}

/// `text` with spaces, line ends and comments put between tokens, wherever it stays valid.
fn disturbed(text: &str, random: &mut Rng) -> String {
    let trivia =
        [" ", "\n", "\n\n\n", " // a\n", "\n// b\n\n", "/* c */", "/* d\n */", "\n/// e\n"];
    let mut text = text.to_owned();
    for _ in 0..6 {
        let parsed = parse(&text);
        let ends: Vec<usize> =
            parsed.root().descendant_tokens().map(|it| it.range().end().into()).collect();
        let mut changed = text.clone();
        changed.insert_str(random.choice(ends).unwrap(), random.choice(trivia).unwrap());
        if parse(&changed).errors.is_empty() {
            text = changed;
        }
    }
    text
}

#[test]
fn formatting_is_idempotent_and_keeps_meaning_and_comments() {
    let mut random = Rng::with_seed(3);
    for _ in 0..60 {
        check_promises(&disturbed(MESSY, &mut random));
    }
    for _ in 0..600 {
        let program = programs::generate(&mut random);
        check_promises(&program);
        check_promises(&disturbed(&program, &mut random));
    }
}
