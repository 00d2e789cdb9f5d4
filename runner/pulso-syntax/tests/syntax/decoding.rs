//! The values of names, numbers and texts.

use pulso_syntax::ast::Expr;
use pulso_syntax::{LiteralValue, TextPiece, parse_expression, quote};

/// The text's value, with each interpolation's source in `‹ ›`.
fn decode(source: &str) -> String {
    let parsed = parse_expression(source);
    assert_eq!(parsed.errors, [], "{source}");
    let Some(Expr::Text(text)) = parsed.expression() else { panic!("{source}") };
    let show = |piece| match piece {
        TextPiece::Literal(text) => text.into_owned(),
        TextPiece::Expr(expr) => format!("‹{}›", expr.node().text()),
    };
    text.pieces().into_iter().map(show).collect()
}

#[test]
fn one_line_texts() {
    assert_eq!(decode(r#""\n\r\t\0\\\"\${\u{1F600}""#), "\n\r\t\0\\\"${😀");
    assert_eq!(decode(r#""$ { } $${f("}")}é${x}""#), "$ { } $‹f(\"}\")›é‹x›");
    assert_eq!(decode(r#"r"\d${x}\""#), "\\d${x}\\");
    assert_eq!(decode(r#""""#), "");
}

#[test]
fn multiline_texts() {
    let cases = [
        ("'''\n  a\n\n \n    \"b\"\\t${x} c\n  ${y}\n  '''", "a\n\n\n  \"b\"\t‹x› c\n‹y›"),
        ("''' \n'''", ""),
        ("'''\n\n  '''", ""),
        ("'''\n\ta\n\n\t'''", "a\n"),
        ("r'''\n  \\n${x}\\\n  '''", "\\n${x}\\"),
    ];
    for (source, value) in cases {
        for line_end in ["\n", "\r\n", "\r"] {
            assert_eq!(decode(&source.replace('\'', "\"").replace('\n', line_end)), value);
        }
    }
}

#[test]
fn quoting_is_the_inverse_of_decoding() {
    let mut random = fastrand::Rng::with_seed(1);
    let alphabet: Vec<char> = "a\"\\${}\n\r\t\0\u{1b}é ".chars().collect();
    for _ in 0..500 {
        let text: String = (0..8).filter_map(|_| random.choice(&alphabet)).collect();
        assert_eq!(decode(&quote(&text)), text);
    }
}

#[test]
fn numbers() {
    let value = |source: &str| match parse_expression(source).expression() {
        Some(Expr::Literal(literal)) => literal.value(),
        other => panic!("{other:?}"),
    };
    for (source, expected) in
        [("1_000", 1000), ("0xFe", 254), ("0b101", 5), ("9223372036854775808", 1 << 63)]
    {
        assert_eq!(value(source), Some(LiteralValue::Integer(expected)));
    }
    for (source, expected) in [("1.5", 1.5), ("2e-3", 0.002), ("1_0.0E+1", 100.0)] {
        assert_eq!(value(source), Some(LiteralValue::Real(expected)));
    }
    for source in ["0x", "0b2", "1e", "1e999", &"9".repeat(39)] {
        assert_eq!(value(source), None);
    }
}

#[test]
fn names_are_composed() {
    let parsed = parse_expression("me\u{301}dia");
    let Some(Expr::Name(name)) = parsed.expression() else { panic!() };
    assert_eq!(name.name().unwrap().text(), "média");
}
