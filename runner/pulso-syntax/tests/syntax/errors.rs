//! One mistake gives one error, which teaches.

use std::fmt::Write;

use prova_messages::{Lang, codes::syntax::ALL};

use crate::{codes, in_body, parse_checked};

/// The error's line with its range in `⟦ ⟧`, the message, the hint, and the line once fixed.
fn show(text: &str) -> String {
    let parsed = parse_checked(text);
    let mut shown = String::new();
    let line_at = |text: &str, at: usize| {
        let start = text[..at].rfind('\n').map_or(0, |it| it + 1);
        text[start..].lines().next().unwrap_or_default().trim().to_owned()
    };
    for (index, error) in parsed.errors.iter().enumerate() {
        let (start, end) = (error.range.start().into(), error.range.end().into());
        let marked = format!("{}⟦{}⟧{}", &text[..start], &text[start..end], &text[end..]);
        let cascade = if index > 0 { "CASCADE " } else { "" };
        let message = error.message.get(Lang::English);
        writeln!(shown, "{cascade}{}\n  {:?}: {message}", line_at(&marked, start), error.code)
            .unwrap();
        if let Some(hint) = &error.hint {
            writeln!(shown, "  hint: {}", hint.get(Lang::English)).unwrap();
        }
        for fix in &error.fixes {
            let mut fixed = text.to_owned();
            for edit in fix.edits.iter().rev() {
                fixed.replace_range(std::ops::Range::<usize>::from(edit.range), &edit.text);
            }
            writeln!(shown, "  fix: {}", line_at(&fixed, start)).unwrap();
        }
    }
    assert!(!parsed.errors.is_empty(), "{text}");
    shown
}

fn show_all(texts: impl IntoIterator<Item = String>) -> String {
    let shown = texts.into_iter().map(|text| show(&text)).collect::<Vec<_>>().join("\n");
    assert!(!shown.contains("CASCADE"), "{shown}");
    shown
}

#[test]
fn habits_of_other_languages() {
    let cases = [
        "if x > 1 { a() }",
        "if (x > 1) {\n  a()\n}",
        "se x { a() } else { b() }",
        "se x {\n} elif y {\n}",
        "let x = 1",
        "let mut x = 1",
        "seja mut x = 1",
        "const x = 1",
        "return x + 1",
        "while !x {}",
        "for x em xs {}",
        "para x in xs {}",
        "para (var i = 0; i < 9; i++) {\n  a(i)\n}",
        "try {} capture e {}",
        "tente {} catch e {}",
        "seja y = match x { _ => 1 }",
        "se a and b {}",
        "se a ou b {}",
        "se not a {}",
        "# nota",
        "f('a')",
        "f(“olá”)",
        "x++",
        "x--",
        "se x = 1 {}",
        "se x === 1 {}",
        "se x <> 1 {}",
        "x ** 2",
        "seja y = c ? 1 : 2",
        "xs.mapear(x => x + 1)",
        "f(a = 1)",
        "x := 1",
        "seja m = {\"a\": 1}",
        "seja c = Conta { saldo: 1 }",
        "Forma::Ponto",
        "Inteiro x = 1",
        "imprimir \"a\"",
        "imprimir(f\"{a}\")",
        "se x:\n  a()",
        "se x entao {}",
        "retrone x",
        "Se x {}",
        "se x =< 1 {}",
        "se x => 1 {}",
        "0...3",
        "se x > 0 & x < 3 {}",
        "se a {} senao x < 0 {}",
        "se a {} se nao {}",
        "se 1 em l {}",
        "seja a, b = 1, 2",
        "a, b = b, a",
        "retorne a, b",
        "seja nota final = 1",
        "seja nota-final = 1",
        "seja 1nota = 1",
        "escolha x { 1, 2 => a }",
        "escolha x { Cor::Azul => a }",
        "seja p = novo P()",
        "seja l = {1, 2}",
        "seja r = 5.",
        "faca {} enquanto a",
        "assert 1 == 2",
        "seja x = 1,5",
        "xs[1:2]",
        "seja p = Pilha<Texto>()",
        "seja x: [Inteiro] = []",
        "escolha x {\n  case 1: a()\n  case 2: b()\n}",
        "escolha x { 1 -> 2 }",
        "escolha x {\n  senao => 2\n}",
    ];
    insta::assert_snapshot!(show_all(cases.map(in_body)));
}

#[test]
fn mistakes_in_statements() {
    let cases = [
        "seja para = 1\nimprimir(para)\npara + 1\npara x em xs {}",
        "f(para: 1)",
        "x.em",
        "var x",
        "seja = 1",
        "a() b()",
        "f(1 2)",
        "f(1,, 2)",
        "f(a\ng(b)",
        "f([1, 2)",
        "f(a))",
        "f(\"a)\ng()",
        "f(\"${a\")",
        "f(\"${}\")",
        "f(\"${a b}\")",
        "se a {\n  b()\nc()",
        "/* a\nb()",
        "seja x = 1 +",
        "seja x = a\n  + b",
        "1 < x < 3",
        "0..9..2",
        "a ?? 0 + 1",
        "a * 2 ?? 0",
        "seja [a] = xs",
        "f(\"\\d\\w\")",
        "f(\"\\u{D800}\")",
        "f(12px)",
        "f(9999999999999999999999999999999999999999)",
        "f(\"\"\"a\n\"\"\")",
        "f(\"\"\"\na\"\"\")",
        "f(\"\"\"\na\n  \"\"\")",
        "f(\"\"\"\n  a\n)",
        "a × b",
        "a \u{7} b",
        "tente {}",
        "tente {} capture {}",
        "se { a() }",
        "senao {}",
        "importe \"json\"",
        "escolha x { [..a, b] => 1 }",
        "escolha x { \"${a}\" => 1 }",
        "escolha x { C(raio: r) => 1 }",
        "seja m = [1: 2, 3]",
        "xs[]",
        "para em xs {}",
    ];
    insta::assert_snapshot!(show_all(cases.map(in_body)));
}

#[test]
fn mistakes_in_declarations() {
    let cases = [
        "imprimir(1)\nse a {\n  b()\n}\nimprimir(2)",
        "fn f() {}",
        "principal()",
        "teste \"a\"() {}",
        "de \"./o\" importe x",
        "importe x de \"./o\"",
        "funcao Inteiro soma() {}",
        "funcao f(isto) {}",
        "function f() {}",
        "funcoa f() {}",
        "struct P { x: Real }",
        "import \"json\"",
        "importe json",
        "importe { a } from \"./a\"",
        "export funcao f() {}",
        "test \"a\" {}",
        "teste soma {}",
        "teste \"a\"",
        "teste \"a {\n  b()\n}",
        "teste \"${a}\" {}",
        "medida \"a\" para x em xs {}",
        "propriedade \"a\" {}",
        "funcao f(): Inteiro { 1 }",
        "funcao f(n) {}",
        "funcao f(Inteiro n) {}",
        "funcao f {}",
        "funcao f(para: Texto) { g(para) }",
        "funcao f(a: Inteiro {\n  a\n}",
        "funcao f<T: Ord>() {}",
        "funcao f() {\n  se a { b() } }\n  c()\n  seja d = 1\n}",
        "funcao f() {}\n}",
        "funcao f() {\nseja a = * 2\nseja b = 2\n}",
        "registro R {\n  var a: T\n}",
        "registro R {\n  funcao f(self) {}\n}",
        "registro R {\n  a: Lista<T\n  b: T\n}",
        "registro R { a: T b: T }",
        "enum E { A(Real) }",
        "grupo \"a\" {\n  funcao f() {}\n}",
        "grupo \"a\" {\n  f()\n}",
        "grupo \"a\" {\n  teste \"b\" {}\n",
        "exporte teste \"a\" {}",
        "@tags(\"a\")",
        "@tags(\"a\"\nteste \"b\" {}",
    ];
    insta::assert_snapshot!(show_all(cases.map(String::from)));
}

#[test]
fn each_explained_example_is_true() {
    for code in ALL.iter().filter(|code| !code.wrong.is_empty()) {
        assert_eq!(codes(&parse_checked(code.wrong)), [code.name]);
        assert_eq!(parse_checked(code.right).errors, []);
    }
}
