//! A coverage run: its summary, its details and its hover.

use serde_json::{Value, json};

use crate::client::{Editor, list};

const SOURCE: &str = r#"funcao sinal(n: Inteiro) -> Inteiro {
  se n < 0 {
    retorne -1
  }
  1
}

exporte funcao esquecida() {
  imprimir("nunca")
}

teste "negativo" { assert_eq(sinal(-5), -1) }
teste "positivo" { assert_eq(sinal(5), 1) }
"#;

fn covered() -> Editor {
    let mut editor = Editor::start(&[("a.pulso", SOURCE)]);
    editor.open("a.pulso");
    editor.request("prova/runTest", json!({ "runId": "c", "coverage": true }));
    editor.finish("c");
    editor
}

#[test]
fn coverage_is_summed_up_before_the_run_ends_and_detailed_test_by_test() {
    let mut editor = covered();
    let share = |covered, total| json!({ "covered": covered, "total": total });
    let file = json!({
        "uri": editor.uri("a.pulso"),
        "lines": share(3, 4),
        "branches": share(2, 2),
        "functions": share(1, 2),
        "tests": ["a.pulso::negativo", "a.pulso::positivo"],
    });
    assert_eq!(editor.notifications("prova/coverage")[0]["files"], json!([file]));

    let mut hits = |id: Option<&str>| {
        let params = json!({ "runId": "c", "uri": editor.uri("a.pulso"), "id": id });
        let lines = list(&editor.request("prova/coverageDetails", params)["lines"]);
        Value::from_iter(
            lines
                .iter()
                .map(|it| json!([it["range"]["start"]["line"], it["hits"], it["branches"]])),
        )
    };
    assert_eq!(hits(None), json!([[1, 2, [1, 1]], [2, 1, []], [4, 1, []], [8, 0, []]]));
    let one = Some("a.pulso::negativo");
    assert_eq!(hits(one), json!([[1, 1, [1, 0]], [2, 1, []], [4, 0, []], [8, 0, []]]));
}

#[test]
fn hovering_a_line_names_the_tests_that_ran_it() {
    let mut editor = covered();
    assert!(editor.hover("a.pulso", "se n").contains("negativo\npositivo"));
    assert!(editor.hover("a.pulso", "nunca").contains("Nenhum teste"));
    editor.replace("a.pulso", "funcao sinal", "// acima\nfuncao sinal");
    let hover = editor.hover("a.pulso", "retorne");
    assert!(hover.contains("negativo") && !hover.contains("positivo"), "{hover}");
}
