//! Running tests from a client that knows nothing of Prova: lenses, code actions and commands.

use serde_json::{Value, json};

use crate::client::{ENDLESS, Editor, PROJECT, text};

fn call(command: &Value) -> Value {
    json!({ "command": command["command"], "arguments": command["arguments"] })
}

#[test]
fn lenses_stand_on_the_file_and_each_test_group_and_literal_row() {
    let source = r#"funcao principal() {}
grupo "g" {
  @tags("x")
  teste "a" {}
}
teste "linha ${n}" para n em [
  1,
  2,
] { assert_eq(n, 1) }
teste "calculada ${n}" para n em 0..2 {}
"#;
    let mut editor = Editor::start(&[("a.pulso", source)]);
    editor.run(&["a.pulso::linha ${n}", "a.pulso::g"]);
    let duration = regex::Regex::new(r"\d+,\d+ ms").unwrap();
    let show = |lens: &Value| {
        let (line, command) = (&lens["range"]["start"]["line"], &lens["command"]);
        let id = command["arguments"][0]["include"][0].as_str().unwrap_or("-");
        let title = text(&command["title"]);
        format!("{line} {} {id} | {}\n", text(&command["command"]), duration.replace(&title, "…"))
    };
    insta::assert_snapshot!(String::from_iter(editor.lenses("a.pulso").iter().map(show)), @r"
    0 prova.runTest a.pulso | Executar o arquivo · ✗ 1 falhou · 2 passaram
    0 prova.debugTest a.pulso | Depurar o arquivo
    1 prova.runTest a.pulso::g | Executar · ✓ 1 passou
    1 prova.debugTest a.pulso::g | Depurar
    3 prova.runTest a.pulso::g::a | Executar · ✓ PASSOU …
    3 prova.debugTest a.pulso::g::a | Depurar
    5 prova.runTest a.pulso::linha ${n} | Executar · ✗ 1 falhou · 1 passou
    5 prova.debugTest a.pulso::linha ${n} | Depurar
    6 prova.runTest a.pulso::linha 1 | Executar “linha 1” · ✓ PASSOU
    6 prova.debugTest a.pulso::linha 1 | Depurar
    7 prova.runTest a.pulso::linha 2 | Executar “linha 2” · ✗ FALHOU
    7 prova.debugTest a.pulso::linha 2 | Depurar
    9 prova.runTest a.pulso::calculada ${n} | Executar
    9 prova.debugTest a.pulso::calculada ${n} | Depurar
    0 prova.runProgram - | Executar
    0 prova.debugProgram - | Depurar
    ");
}

#[test]
fn a_lens_runs_with_progress_events_and_a_closing_message() {
    let mut editor = Editor::start(PROJECT);
    let lens = editor.lenses("suite.pulso").remove(0);
    let argument = json!({ "root": editor.uri(""), "include": ["suite.pulso"] });
    assert_eq!(lens["command"]["arguments"], json!([argument]));
    editor.request("workspace/executeCommand", call(&lens["command"]));

    let message = editor.wait_for(|message| message["method"] == "window/showMessage");
    assert_eq!(message["params"]["message"], "3 casos · 2 passaram · 1 falhou");
    editor.wait_for(|message| message["params"]["value"]["kind"] == "end");
    assert_eq!(editor.notifications("$/progress")[0]["value"]["kind"], "begin");
    let run = editor.run_ids().remove(0);
    assert_eq!(editor.finish(&run).outcomes().len(), 3);
    editor.wait_for(|message| message["method"] == "workspace/codeLens/refresh");
    assert!(editor.run_title("suite.pulso::falha").contains("FALHOU"));
}

#[test]
fn a_lens_run_is_cancelled_through_its_progress_or_by_a_command() {
    let mut editor = Editor::start(&[("a.pulso", ENDLESS)]);
    for turn in 0..2 {
        editor.request("workspace/executeCommand", json!({ "command": "prova.runTest" }));
        editor.wait_until(|editor| editor.run_ids().len() > turn);
        if turn == 0 {
            let begin = editor.wait_for(|message| message["params"]["value"]["kind"] == "begin");
            let params = json!({ "token": begin["params"]["token"] });
            editor.wire.notify("window/workDoneProgress/cancel", params);
        } else {
            editor.request("workspace/executeCommand", json!({ "command": "prova.cancelRuns" }));
        }
        let run = editor.run_ids().remove(turn);
        assert_eq!(editor.finish(&run).outcomes(), ["a.pulso::sem fim cancelled"]);
    }
}

#[test]
fn run_is_a_code_action_too() {
    let mut editor = Editor::start_with(PROJECT, |params| params["capabilities"] = json!({}));
    let actions = editor.actions("suite.pulso", "soma(2, 2)");
    let runs = actions.iter().filter(|action| action["command"]["command"] == "prova.runTest");
    let titles: Vec<_> = runs.clone().map(|action| &action["title"]).collect();
    assert_eq!(
        titles,
        [
            "Executar “passa”",
            "Executar os testes do arquivo",
            "Executar todos os testes",
            "Executar todos os testes com cobertura"
        ]
    );
    editor.request("workspace/executeCommand", call(&runs.clone().next().unwrap()["command"]));
    let message = editor.wait_for(|message| message["method"] == "window/showMessage");
    assert_eq!(message["params"]["message"], "1 caso · 1 passou · 0 falhou");
    assert!(editor.notifications("$/progress").is_empty());
}

#[test]
fn the_debug_command_answers_with_launch_arguments() {
    let mut editor = Editor::start(PROJECT);
    editor.open("soma.pulso");
    editor.replace("soma.pulso", "a + b", "b + a");
    let lens = editor.lenses("suite.pulso").remove(3);
    let launch = editor.request("workspace/executeCommand", call(&lens["command"]));
    let overlays =
        json!({ editor.root.join("soma.pulso").to_str().unwrap(): editor.text("soma.pulso") });
    let include = ["suite.pulso::passa"];
    assert_eq!(launch, json!({ "root": editor.root, "include": include, "overlays": overlays }));
}

#[test]
fn the_run_lens_of_principal_shows_what_it_printed() {
    let mut editor = Editor::start(&[]);
    editor.open_with("a.pulso", "funcao principal() {\n  imprimir(6 * 7)\n}");
    let lenses = editor.lenses("a.pulso");
    editor.request("workspace/executeCommand", call(&lenses[0]["command"]));
    let message = editor.wait_for(|message| message["method"] == "window/showMessage");
    assert!(text(&message["params"]["message"]).contains("42"), "{message}");
    let launch = editor.request("workspace/executeCommand", call(&lenses[1]["command"]));
    assert_eq!(launch["program"], json!(editor.root.join("a.pulso")));
}

#[test]
fn long_output_of_principal_is_cut_between_characters() {
    for length in [2000, 4000] {
        let mut editor = Editor::start(&[]);
        let printed = "€".repeat(length);
        editor.open_with("a.pulso", &format!("funcao principal() {{ imprimir(\"{printed}!\") }}"));
        let lens = editor.lenses("a.pulso").remove(0);
        editor.request("workspace/executeCommand", call(&lens["command"]));
        let message = editor.wait_for(|message| message["method"] == "window/showMessage");
        let shown = text(&message["params"]["message"]);
        assert!(shown.starts_with('€') && shown.len() < printed.len(), "{shown}");
    }
}

#[test]
fn the_received_value_can_be_accepted() {
    let mut editor = Editor::start(&[]);
    editor.open_with("a.pulso", "teste \"a\" {\n  assert_eq([\"é\", \"b\"].invertida(), _)\n}");
    editor.run(&[]);
    editor.replace("a.pulso", "teste", "// depois da execução\nteste");
    let is_accept = |action: &Value| action["title"] == "Aceitar o valor recebido";
    let action = editor.actions("a.pulso", "assert_eq").into_iter().find(is_accept).unwrap();
    let edit = json!({ "range": editor.range_of("a.pulso", "_)"), "newText": "[\"b\", \"é\"]" });
    let given = &action["edit"]["changes"][editor.uri("a.pulso")][0];
    assert_eq!(
        (&given["newText"], &given["range"]["start"]),
        (&edit["newText"], &edit["range"]["start"])
    );

    // What an outdated result received may no longer be what the code gives.
    editor.replace("a.pulso", "\"b\"", "\"c\"");
    assert!(!editor.actions("a.pulso", "assert_eq").iter().any(is_accept));
}
