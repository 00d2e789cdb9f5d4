//! Results as diagnostics and hovers: they move with edits, and turn outdated.

use serde_json::{Value, json};

use crate::client::{Editor, PROJECT, list, text};

const ASSERTION: &str = "assert_eq(soma(2, 3), 4)";

pub fn failures(diagnostics: &[Value]) -> Vec<&Value> {
    diagnostics.iter().filter(|diagnostic| diagnostic["source"] == "prova").collect()
}

fn after_a_run() -> Editor {
    let mut editor = Editor::start(PROJECT);
    editor.open("suite.pulso");
    editor.open("soma.pulso");
    editor.run(&[]);
    editor
}

fn outdated(editor: &mut Editor) -> [bool; 3] {
    ["passa", "falha", "à parte"]
        .map(|name| editor.run_title(&format!("suite.pulso::{name}")).contains("desatualizado"))
}

#[test]
fn a_failure_is_a_diagnostic_until_its_test_passes() {
    let mut editor = after_a_run();
    let shown = editor.pushed("suite.pulso", |shown| failures(shown).len() == 1);
    let failure = failures(&shown)[0];
    assert_eq!(failure["range"], editor.range_of("suite.pulso", ASSERTION));
    assert_eq!(failure["severity"], 1);
    assert_eq!(failure["message"], "falha: esperado 4, recebido 5");
    assert_eq!(editor.pull("suite.pulso"), shown);

    editor.replace("suite.pulso", "(2, 3)", "(1, 3)");
    editor.run(&["suite.pulso::falha"]);
    editor.pushed("suite.pulso", |shown| failures(shown).is_empty());
}

#[test]
fn a_failure_in_a_helper_is_shown_there_with_its_stack() {
    let helper = "exporte funcao confere(n: Inteiro) {\n  assert_eq(n, 1)\n}";
    let test = "importe { confere } de \"./ajuda\"\nteste \"a\" {\n  confere(2)\n}";
    let mut editor = Editor::start(&[("ajuda.pulso", helper), ("a.pulso", test)]);
    editor.open("a.pulso");
    editor.run(&[]);
    editor.replace("a.pulso", "teste", "\n\nteste");
    let call =
        json!({ "uri": editor.uri("a.pulso"), "range": editor.range_of("a.pulso", "confere(2)") });
    let has_call =
        |it: &Value| list(&it["relatedInformation"]).iter().any(|it| it["location"] == call);
    let shown = editor.pushed("ajuda.pulso", |shown| shown.iter().any(has_call));
    assert_eq!(shown[0]["range"], editor.range_of("ajuda.pulso", "assert_eq(n, 1)"));
    assert!(editor.hover("a.pulso", "confere(2)").contains("recebido"));

    editor.replace("a.pulso", "teste \"a\"", "teste \"b\"");
    editor.pushed("ajuda.pulso", <[Value]>::is_empty);
}

#[test]
fn hovers_show_the_diff_and_the_last_outcome() {
    let mut editor = after_a_run();
    insta::assert_snapshot!(editor.hover("suite.pulso", ASSERTION), @r"
    **✗ FALHOU falha**

    o valor recebido difere do esperado

    ```diff
    - esperado: 4
    + recebido: 5
    ```
    ");
    let hover = editor.hover("suite.pulso", "falha");
    assert!(hover.contains("FALHOU") && hover.contains(" ms") && hover.contains("olá"), "{hover}");
    assert!(!editor.hover("suite.pulso", "assert_eq(soma(2, 2)").contains("+ recebido"));
}

#[test]
fn a_plain_text_hover_has_no_markdown() {
    let mut editor = Editor::start_with(PROJECT, |params| params["capabilities"] = json!({}));
    editor.run(&[]);
    let hover = editor.request("textDocument/hover", editor.at("suite.pulso", ASSERTION));
    assert_eq!(hover["contents"]["kind"], "plaintext");
    let shown = text(&hover["contents"]["value"]);
    assert!(shown.contains("esperado: 4") && !shown.contains(['`', '*']), "{shown}");
}

#[test]
fn backticks_and_html_stay_text_in_a_hover() {
    let source = r#"teste "<b>[x](y)</b> `z`" {
  imprimir("````\n<img src=x>")
  assert_eq("a\n```\n<script>", "a\n```\n<i>", mensagem: "<h1>*oi*")
}"#;
    let mut editor = Editor::start(&[("a.pulso", source)]);
    editor.run(&[]);
    for needle in ["assert_eq", "<b>"] {
        let hover = editor.hover("a.pulso", needle);
        let mut plain = String::new();
        for event in pulldown_cmark::Parser::new(&hover) {
            use pulldown_cmark::{Event, Tag};
            match event {
                Event::Text(text) => plain += &text,
                Event::Html(_) | Event::InlineHtml(_) | Event::Code(_) => panic!("{hover}"),
                Event::Start(Tag::Link { .. } | Tag::Emphasis) => panic!("{hover}"),
                _ => {}
            }
        }
        for kept in ["<b>[x](y)</b> `z`", "<h1>*oi*", "<script>"] {
            assert!(plain.contains(kept), "{kept} is not in {hover}");
        }
    }
}

#[test]
fn results_move_with_edits_that_change_no_code() {
    let mut editor = after_a_run();
    editor.replace("suite.pulso", "importe", "// 😀\n\nimporte");
    editor.replace("suite.pulso", ASSERTION, &format!("/* é */ {ASSERTION} // fim"));
    editor.replace("soma.pulso", "a + b", "a  +  b // soma");
    let range = editor.range_of("suite.pulso", ASSERTION);
    editor.pushed("suite.pulso", |shown| failures(shown).iter().any(|it| it["range"] == range));
    assert!(editor.hover("suite.pulso", ASSERTION).contains("recebido"));
    assert_eq!(outdated(&mut editor), [false; 3]);
}

#[test]
fn results_turn_outdated_when_code_that_they_reach_changes() {
    let mut editor = after_a_run();
    editor.replace("soma.pulso", "a + b", "b + a");
    assert_eq!(outdated(&mut editor), [true, true, false]);
    assert!(editor.hover("suite.pulso", ASSERTION).contains("desatualizado"));
    editor.pushed("suite.pulso", |shown| failures(shown).iter().any(|it| it["severity"] == 3));
    let told = editor.wait_for(|message| message["method"] == "prova/resultsOutdated");
    assert_eq!(told["params"]["ids"], json!(["suite.pulso::passa", "suite.pulso::falha"]));

    editor.run(&["suite.pulso::passa"]);
    assert_eq!(outdated(&mut editor), [false, true, false]);
}

#[test]
fn a_result_turns_outdated_when_a_file_that_it_read_changes() {
    let source =
        "importe \"arquivos\"\nteste \"lê\" { imprimir(arquivos.ler(recurso(\"d/x.txt\"))) }";
    let mut editor = Editor::start(&[("a.pulso", source), ("d/x.txt", "1"), ("d/y.txt", "1")]);
    editor.run(&[]);
    editor.tell_changed(&["d/y.txt"]);
    assert!(!editor.run_title("a.pulso::lê").contains("desatualizado"));
    editor.write("d/x.txt", "2");
    editor.tell_changed(&["d/x.txt"]);
    assert!(editor.run_title("a.pulso::lê").contains("desatualizado"));
}

#[test]
fn a_debugger_s_events_become_results() {
    let mut editor = Editor::start(PROJECT);
    let failure = json!({ "message": "m", "file": "suite.pulso", "line": 9, "column": 3,
        "expression": ASSERTION, "expected": "4", "actual": "5", "diff": "-4\n+5" });
    let events = json!([
        { "type": "SuiteStarted", "total": 1, "seed": 0 },
        { "type": "CaseFinished", "id": "suite.pulso::falha", "outcome": "failed",
          "durationUs": 7, "failure": failure },
        { "type": "SuiteFinished", "durationUs": 9, "counts": { "failed": 1 } },
    ]);
    let params = json!({ "runId": "d", "root": editor.uri(""), "events": events });
    editor.wire.notify("prova/reportEvents", params);
    assert_eq!(editor.finish("d").failure()["range"], editor.range_of("suite.pulso", ASSERTION));
    let hover = editor.hover("suite.pulso", ASSERTION);
    assert!(hover.contains("recebido") && !hover.contains("desatualizado"), "{hover}");
}

#[test]
fn values_stand_at_the_ends_of_their_lines_until_their_code_changes() {
    let source = r#"funcao mostra(n: Inteiro) {
  imprimir(n)
}
teste "a" {
  para n em 0..9 { mostra(n) }
  imprimir("duas\nlinhas")
  assert_eq(2 + 3, 4)
}
teste "b" { imprimir("fim") }
"#;
    let mut editor = Editor::start(&[("a.pulso", source)]);
    let values = |editor: &mut Editor| {
        let mut params = editor.document("a.pulso");
        params["range"] = editor.range_of("a.pulso", &editor.text("a.pulso"));
        let hints = list(&editor.request("textDocument/inlayHint", params));
        let show = |hint: &Value| {
            let Value::Object(at) = &hint["position"] else { panic!("{hint}") };
            format!("{}:{} {}", at["line"], at["character"], text(&hint["label"]))
        };
        Vec::from_iter(hints.iter().filter(|hint| hint["kind"].is_null()).map(show))
    };
    editor.open("a.pulso");
    editor.run(&[]);
    editor.replace("a.pulso", "funcao", "\nfuncao");
    let all = [
        "2:13 → 0 · 1 · 2 · 3 · 4 … 9×",
        r"6:26 → duas\nlinhas",
        "7:21 ✗ recebido: 5",
        "9:29 → fim",
    ];
    assert_eq!(values(&mut editor), all);
    editor.replace("a.pulso", "imprimir(n)", "imprimir(-n)");
    assert_eq!(values(&mut editor), all[3..]);
}
