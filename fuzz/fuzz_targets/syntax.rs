//! The lexer, the parser and the formatter: any text gives a tree of that text, and what parses is
//! formatted, once and for all.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let parse = pulso_syntax::parse(text);
    assert_eq!(parse.root().text(), text);
    for error in &parse.errors {
        assert!(text.get(std::ops::Range::<usize>::from(error.range)).is_some(), "{error:?}");
    }
    if parse.errors.is_empty() {
        let formatted = pulso_format::format(text).expect("a text without errors is formatted");
        assert_eq!(pulso_format::format(&formatted).as_ref(), Ok(&formatted));
    }
});
