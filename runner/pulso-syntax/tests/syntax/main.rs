//! The parser, through its public interface.

mod decoding;
mod errors;
mod limits;
mod recovery;
mod trees;

use pulso_syntax::{Parse, parse};

/// A file that uses the whole grammar.
const SAMPLE: &str = include_str!("sample.pulso");

/// Parses `text`, and checks what must hold for any text.
fn parse_checked(text: &str) -> Parse {
    let parsed = parse(text);
    assert_eq!(parsed.root().text(), text);
    assert!(parsed.errors.is_sorted_by_key(|error| error.range.start()));
    for error in &parsed.errors {
        let edits = error.fixes.iter().flat_map(|fix| &fix.edits).map(|edit| edit.range);
        for range in edits.chain([error.range]) {
            assert!(text.get(std::ops::Range::<usize>::from(range)).is_some(), "{error:?}");
        }
    }
    parsed
}

fn codes(parsed: &Parse) -> Vec<&'static str> {
    parsed.errors.iter().map(|error| error.code.name).collect()
}

fn in_body(statements: &str) -> String {
    format!("funcao f() {{\n  {}\n}}\n", statements.replace('\n', "\n  "))
}
