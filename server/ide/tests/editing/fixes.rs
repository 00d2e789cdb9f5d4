//! Quick fixes, and creating a test.

use insta::assert_snapshot;
use prova_ide::actions::{Effect, actions};
use text_size::TextRange;

use crate::fixture::Fixture;

/// The titles of the actions that edit, and what the first of them leaves.
fn first_applied(text: &str) -> String {
    let mut fixture = Fixture::new(text);
    let at = fixture.cursor();
    let editing = actions(&at.analysis, at.file, TextRange::empty(at.offset))
        .into_iter()
        .filter_map(|it| match it.effect {
            Effect::Fix { edits, .. } | Effect::Refactor { edits } => Some((it.title, edits)),
            Effect::Command(_) => None,
        });
    let (titles, edits): (Vec<_>, Vec<_>) = editing.unzip();
    drop(at);
    format!(
        "# {}\n{}",
        titles.join(" | "),
        fixture.after(edits.into_iter().next().unwrap_or_default())
    )
}

#[test]
fn across_files() {
    let others = "\n//- banco/conta\nexporte registro Conta {}\n/// Oculta.\nfuncao oculta() {}\n//- longe/de/aqui\nexporte registro Conta {}\n";
    let texts = [
        "exporte seja A = Con$0ta()",
        "exporte funcao f(j: Js$0on) {}",
        "exporte seja A = tem$0po.agora()",
        "exporte seja A: con$0ta.Conta? = nulo",
        "importe \"./banco/conta\"\nexporte seja A = Con$0ta()",
        "exporte seja A = ocu$0lta",
        "importe { ocu$0lta } de \"./banco/conta\"\nexporte seja A = oculta",
        "importe \"./banco/conta\"\nexporte seja A = conta.ocu$0lta",
        "exporte seja A = inexis$0tente",
    ];
    assert_snapshot!(texts.map(|text| first_applied(&format!("{text}{others}"))).join("\n"));
}

#[test]
fn a_path_that_leads_nowhere() {
    let paths = [
        "./cnota",
        "./Media.pulso",
        "../bnaco/txas",
        "/banco/taxa",
        "cnota",
        "./taxas",
        "./json",
        "./conta/",
        "./usso",
        "./inexistente",
    ];
    let others = "//- app/conta\n//- app/média\n//- banco/taxas\n//- longe/de/taxas\n";
    let text = |path| format!("//- app/uso\nimporte \"$0{path}\" como m\n{others}");
    assert_snapshot!(paths.map(|path| first_applied(&text(path))).join("\n"));
}

#[test]
fn within_a_file() {
    let bodies = [
        "seja n = 1\n  $0n = 2",
        "imprimir(o $0+ 1)",
        "imprimir(i $0* 1.5)",
        "impri$0mr(1)",
        "seja $0sobra = e",
        "esco$0lha e {\n    A => 1\n  }",
    ];
    let text = |body| {
        format!(
            "enum E {{ A, B(n: Real) }}\nexporte funcao f(e: E, o: Inteiro?, i: Inteiro) {{\n  {body}\n}}\n"
        )
    };
    assert_snapshot!(bodies.map(|body| first_applied(&text(body))).join("\n"));
}

#[test]
fn beside_a_syntax_error() {
    let texts = [
        "funcao f() {\n  abr$0ir(\n}\n//- conta\nexporte funcao abrir() {}",
        "funcao f() {\n  seja n = 1\n  $0n +=\n}",
        "funcao f(a: Inte$0ro) {\n  se a >",
    ];
    assert_snapshot!(texts.map(first_applied).join("\n"));
}

#[test]
fn a_created_test_compiles() {
    let texts = [
        "exporte funcao so$0ma(a: Inteiro, b: Real = 1, c: Texto?) -> Real { b }\nteste \"soma\" { assert(soma(1, c: nulo) > 0) }",
        "exporte registro Pilha<T> {\n  itens: Lista<T>\n  funcao por$0(item: T) {}\n}",
        "importe \"./b\"\nexporte funcao f$0(e: b.E, g: funcao(Real) -> (Logico, Texto), o: b.Oculto) {}\n//- b\nexporte enum E { A(n: Real), B }\nregistro R {}\nexporte tipo Oculto = R",
        "exporte funcao f$0() -> Nunca { falhar(\"não\") } // sobre f",
    ];
    assert_snapshot!(texts.map(first_applied).join("\n"));
}
