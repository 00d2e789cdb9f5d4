//! `prova/runTest` runs the right cases, on the right text, and can be stopped.

use std::process::Command;

use serde_json::{Value, json};

use crate::client::{ENDLESS, Editor, PROJECT, Run, SOMA, SUITE, text};

#[test]
fn each_awkward_name_runs_its_own_test_only() {
    let names =
        ["soma1", "soma10", "soma1", r#"\"aspas\" [a] (b)"#, "a::b", "a", "🎉", r"a\nb", ".*"];
    let test = |(n, name)| format!("teste \"{name}\" {{ imprimir({n}) }}\n");
    let mut source: String = names.iter().enumerate().map(test).collect();
    source += "grupo \"a\" { teste \"b\" { imprimir(9) } }";
    let mut editor = Editor::start(&[("a.pulso", &source)]);
    let mut ids = editor.listed_ids();
    ids.remove(names.len());
    assert_eq!(ids.len(), 10);
    for (n, id) in ids.iter().enumerate() {
        let run = editor.run(&[id]);
        assert_eq!(run.outcomes(), [format!("{id} passed")]);
        assert!(run.0.iter().any(|event| event["text"] == format!("{n}\n")), "{id}");
    }
}

#[test]
fn include_and_exclude_take_folders_files_and_groups() {
    let source = "grupo \"g\" {\n  teste \"x\" {}\n  teste \"y\" {}\n}\nteste \"z\" {}";
    let files = [("um/a.pulso", source), ("um/b.pulso", source), ("umbigo/c.pulso", source)];
    let mut editor = Editor::start(&files);
    let params =
        json!({ "runId": "r", "include": ["um"], "exclude": ["um/b.pulso", "um/a.pulso::g::y"] });
    assert_eq!(editor.request("prova/runTest", params), json!({ "total": 2 }));
    assert_eq!(editor.finish("r").outcomes(), ["um/a.pulso::g::x passed", "um/a.pulso::z passed"]);
    assert_eq!(editor.run(&["um/b.pulso::g", "um/b.pulso::g::x"]).outcomes().len(), 2);
    assert_eq!(editor.run(&[]).outcomes().len(), 9);
    assert_eq!(editor.request("prova/runTest", json!({ "runId": "r", "include": [] }))["total"], 0);
}

#[test]
fn an_ignored_test_runs_only_when_it_is_named() {
    let mut editor = Editor::start(&[("a.pulso", "@ignorar(\"x\")\nteste \"a\" {}")]);
    assert_eq!(editor.run(&["a.pulso"]).outcomes(), ["a.pulso::a ignored"]);
    assert_eq!(editor.run(&["a.pulso::a"]).outcomes(), ["a.pulso::a passed"]);
}

#[test]
fn an_unknown_id_and_a_busy_run_id_are_refused() {
    let mut editor = Editor::start(&[("a.pulso", ENDLESS)]);
    let error =
        editor.refusal("prova/runTest", json!({ "runId": "r", "include": ["a.pulso::sem"] }));
    assert_eq!(error["code"], -32602);
    assert!(text(&error["message"]).contains("a.pulso::sem"));
    editor.request("prova/runTest", json!({ "runId": "r" }));
    assert_eq!(editor.refusal("prova/runTest", json!({ "runId": "r" }))["code"], -32602);
    editor.request("prova/cancelRun", json!({ "runId": "r" }));
    assert_eq!(editor.finish("r").outcomes(), ["a.pulso::sem fim cancelled"]);
    assert_eq!(editor.request("prova/cancelRun", json!({ "runId": "r" })), Value::Null);
    editor.request("prova/runTest", json!({ "runId": "r", "include": [] }));
}

#[test]
fn unsaved_buffers_are_what_runs() {
    let mut editor = Editor::start(PROJECT);
    editor.open("soma.pulso");
    editor.open_with("novo.pulso", "exporte seja QUATRO = 4");
    editor.replace("soma.pulso", "a + b", "QUATRO");
    editor.replace("soma.pulso", "exporte", "importe { QUATRO } de \"./novo\"\nexporte");
    assert_eq!(editor.run(&["suite.pulso::falha"]).outcomes(), ["suite.pulso::falha passed"]);
    editor.close("soma.pulso");
    assert_eq!(editor.run(&["suite.pulso::falha"]).outcomes(), ["suite.pulso::falha failed"]);
}

#[test]
fn an_edit_during_compilation_neither_loses_nor_changes_the_run() {
    let test = |n| format!("teste \"{n}\" {{ assert_eq(soma({n}, 1), {}) }}\n", n + 1);
    let many =
        format!("importe {{ soma }} de \"./soma\"\n{}", String::from_iter((0..300).map(test)));
    let mut editor = Editor::start(&[("soma.pulso", SOMA), ("a.pulso", &many)]);
    editor.open("soma.pulso");
    let mut runs = Vec::new();
    for (old, new) in [("a + b", "a - b"), ("a - b", "a + b"), ("a + b", "a + ")] {
        runs.push(editor.start_run(&[]));
        editor.replace("soma.pulso", old, new);
    }
    for (run, outcome) in runs.iter().zip(["passed", "failed", "passed"]) {
        assert_eq!(editor.finish(run).0.last().unwrap()["counts"][outcome], 300);
    }
}

#[test]
fn endless_tests_delay_no_edit_and_no_hover() {
    let mut editor = Editor::start(&[("a.pulso", ENDLESS), PROJECT[0], PROJECT[1]]);
    editor.open("a.pulso");
    editor.run(&["suite.pulso"]);
    let runs: Vec<_> = (0..6).map(|_| editor.start_run(&["a.pulso"])).collect();
    editor.wait_for(|message| {
        message.to_string().contains(r#""id":"a.pulso::sem fim","type":"CaseStarted""#)
    });
    editor.replace("a.pulso", "sem fim", "outro");
    editor.expect_catalog("a.pulso", &["a.pulso::outro"]);
    assert!(editor.hover("suite.pulso", "assert_eq(soma(2, 3)").contains("recebido"));
    for run in &runs {
        editor.request("prova/cancelRun", json!({ "runId": run }));
    }
    for run in &runs {
        assert_eq!(editor.finish(run).outcomes(), ["a.pulso::sem fim cancelled"]);
    }
}

#[test]
fn a_flood_of_output_is_cut_and_batched() {
    let source =
        "teste \"fala\" {\n  para i em 0..100000 { imprimir(\"uma linha comprida, a ${i}\") }\n}";
    let mut editor = Editor::start(&[("a.pulso", source)]);
    let run = editor.run(&[]);
    let output: String = run.0.iter().filter_map(|event| event["text"].as_str()).collect();
    assert!(output.starts_with("uma linha comprida, a 0\n") && output.ends_with("a 99999\n"));
    assert!(output.len() < 1_100_000 && run.0.len() < 10_000);
    let hover = editor.hover("a.pulso", "fala");
    assert!(hover.contains("a 99999") && hover.len() < 10_000, "{}", hover.len());
}

/// What is left of each `CaseFinished` without its time, and without what only an editor gets.
pub fn verdicts(mut events: Vec<Value>) -> Vec<Value> {
    fn strip(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(strip),
            Value::Object(fields) => {
                fields.retain(|key, _| !["durationUs", "uri", "range"].contains(&key.as_str()));
                fields.values_mut().for_each(strip);
            }
            _ => {}
        }
    }
    events.retain(|event| event["type"] == "CaseFinished");
    events.iter_mut().for_each(strip);
    events.sort_by_key(|event| text(&event["id"]));
    events
}

#[test]
fn the_editor_and_the_command_line_agree_on_every_outcome() {
    let others = r#"teste "erro" { imprimir([1][2]) }
teste "recursão" { imprimir(fundo(0)) }
funcao fundo(n: Inteiro) -> Inteiro { fundo(n + 1) + 1 }
@ignorar("x") teste "ignorado" {}
teste "bloqueado" { nada() }
teste "${n}" para n em [1, 2] { assert_eq(n, 1) }
"#;
    let mut editor = Editor::start(&[PROJECT[0], ("suite.pulso", SUITE), ("outros.pulso", others)]);
    let Run(events) = editor.run(&[]);
    let mut prova = Command::new(env!("CARGO_BIN_EXE_prova"));
    prova.args(["test", "--format", "json"]).env_remove("PROVA_LANG").current_dir(&editor.root);
    let stdout = String::from_utf8(prova.output().unwrap().stdout).unwrap();
    let printed =
        verdicts(stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect());
    assert_eq!(printed.len(), 9);
    assert_eq!(verdicts(events), printed);
}

#[test]
fn a_timeout_says_where_it_stopped() {
    let mut editor = Editor::start(&[("a.pulso", &ENDLESS.replace("600000", "30"))]);
    let run = editor.run(&[]);
    assert_eq!(run.outcomes(), ["a.pulso::sem fim timeout"]);
    assert_eq!(run.failure()["stack"][0]["range"]["start"]["line"], 2);
}
