//! Up to a limit all is well; past it there is one error.

use pulso_syntax::{MAX_FILE_SIZE, STACK_SIZE, parse};

use crate::{codes, in_body, parse_checked};

fn codes_of(text: String) -> Vec<&'static str> {
    let check = move || {
        let parsed = parse_checked(&format!("{text}teste \"depois\" {{}}"));
        assert_eq!(parsed.items().next_back().unwrap().node().text(), "teste \"depois\" {}");
        codes(&parsed)
    };
    std::thread::Builder::new().stack_size(STACK_SIZE).spawn(check).unwrap().join().unwrap()
}

#[test]
fn nesting() {
    let shapes = [
        ("", "(", "1", ")", ""),
        ("", "[", "1", "]", ""),
        ("", "f(", "1", ")", ""),
        ("", "se a { ", "1", " }", ""),
        ("", "|x| ", "1", "", ""),
        ("", "|x| { ", "1", " }", ""),
        ("", "\"${", "1", "}\"", ""),
        ("", "retorne ", "1", "", ""),
        ("", "funcao g() { ", "1", " }", ""),
        ("seja x: ", "Lista<", "T", ">", " = []"),
        ("seja x: ", "funcao() -> ", "T", "", " = f"),
        ("seja ", "(a, ", "b", ")", " = t"),
    ];
    for (before, open, middle, close, after) in shapes {
        let nest =
            |n| in_body(&[before, &open.repeat(n), middle, &close.repeat(n), after].concat());
        assert_eq!(codes_of(nest(256)), [""; 0], "{open}");
        assert_eq!(codes_of(nest(257)), ["nesting-too-deep"], "{open}");
        assert_eq!(codes_of(nest(5000)), ["nesting-too-deep"], "{open}");
    }
}

#[test]
fn nested_groups() {
    let nest = |n| ["grupo \"g\" { ".repeat(n), "} ".repeat(n), "\n".into()].concat();
    assert_eq!(codes_of(nest(256)), [""; 0]);
    assert_eq!(codes_of(nest(5000)), ["nesting-too-deep"]);
}

#[test]
fn chains() {
    let shapes = [
        ("a", " + a", ""),
        ("a", " ?? a", ""),
        ("a", ".f()", ""),
        ("a", "[0]", ""),
        ("", "-", "a"),
        ("se a {}", " senao se a {}", " senao {}"),
    ];
    for (first, link, last) in shapes {
        let chain = |n| in_body(&[first, &link.repeat(n), last].concat());
        assert_eq!(codes_of(chain(2000)), [""; 0], "{link}");
        assert_eq!(codes_of(chain(2001)), ["chain-too-long"], "{link}");
    }
}

#[test]
fn chains_inside_chains() {
    let chain = format!("{})", " + a".repeat(1500));
    assert_eq!(codes_of(in_body(&format!("((((((a{}", chain.repeat(6)))), ["chain-too-long"]);
}

#[test]
fn a_long_chain_is_named_in_code_without_indentation() {
    let text = format!("funcao f() {{\nseja a = 1\nf(a{})\n}}\n", " + a".repeat(2001));
    assert_eq!(codes_of(text), ["chain-too-long"]);
}

#[test]
fn many_broken_declarations_get_one_error_each() {
    for broken in ["funcao f() {\n", "grupo \"g\" {\n", "seja x = [1,\n", "seja x = 1 /*\n"] {
        assert_eq!(codes_of(broken.repeat(2000)).len(), 2000, "{broken}");
    }
}

#[test]
fn file_size() {
    assert_eq!(codes(&parse(&" ".repeat(MAX_FILE_SIZE + 1))), ["file-too-large"]);
}
