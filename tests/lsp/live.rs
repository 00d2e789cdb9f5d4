//! Live mode reruns exactly the cases that an edit concerns.

use serde_json::{Value, json};

use crate::client::{Editor, Files, PROJECT, Run};
use crate::results::failures;

fn live(files: Files) -> Editor {
    let mut editor = Editor::start(files);
    files
        .iter()
        .filter(|(name, _)| name.ends_with(".pulso"))
        .for_each(|(name, _)| editor.open(name));
    editor.request("prova/setLive", json!({ "enabled": true }));
    editor
}

/// The run with this number among all that have been started, from 0.
fn nth_run(editor: &mut Editor, number: usize) -> Run {
    editor.wait_until(|editor| editor.run_ids().len() > number);
    let run_id = editor.run_ids().remove(number);
    editor.finish(&run_id)
}

#[test]
fn an_edit_reruns_the_cases_that_reach_it_and_a_comment_none() {
    let mut editor = live(PROJECT);
    editor.replace("soma.pulso", "a + b", "a + b // soma\n");
    editor.replace("suite.pulso", "teste \"passa\"", "\n/// Passa.\nteste  \"passa\"");
    editor.replace("suite.pulso", "\"a\".tamanho()", "\"b\".tamanho()");
    assert_eq!(nth_run(&mut editor, 0).outcomes(), ["suite.pulso::à parte passed"]);

    editor.replace("soma.pulso", "a + b", "a * 2 + b - 3");
    let outcomes = ["suite.pulso::falha passed", "suite.pulso::passa failed"];
    assert_eq!(nth_run(&mut editor, 1).outcomes(), outcomes);
    editor.pushed("suite.pulso", |shown| failures(shown).len() == 1);

    editor.request("prova/setLive", json!({ "enabled": false }));
    editor.replace("soma.pulso", "- 3", "- 4");
    editor.run(&["suite.pulso::à parte"]);
    assert_eq!(editor.run_ids().len(), 3);
}

#[test]
fn the_setting_and_the_command_turn_it_on_with_no_wait() {
    let switches: [(&str, Value); 2] = [
        ("workspace/didChangeConfiguration", json!({ "settings": { "prova": { "live": true } } })),
        ("workspace/executeCommand", json!({ "command": "prova.toggleLive" })),
    ];
    for (method, params) in switches {
        let mut editor = Editor::start(PROJECT);
        editor.open("soma.pulso");
        match params.get("command") {
            Some(_) => _ = editor.wire.ask(method, params),
            None => editor.wire.notify(method, params),
        }
        editor.replace("soma.pulso", "a + b", "4");
        assert_eq!(nth_run(&mut editor, 0).outcomes().len(), 2);
    }
}

#[test]
fn only_the_selection_is_watched_and_the_edited_file_goes_first() {
    let test = "importe { N } de \"./z\"\nteste \"t\" { assert(N > 0) }";
    let own = "exporte seja N = 1\nteste \"t\" { assert(N > 0) }";
    let files =
        [("prova.toml", "jobs = 1"), ("d/a.pulso", test), ("d/b.pulso", test), ("d/z.pulso", own)];
    let mut editor = live(&files);
    editor.request(
        "prova/setLive",
        json!({ "enabled": true, "include": ["d"], "exclude": ["d/b.pulso"] }),
    );
    editor.replace("d/z.pulso", "1", "2");
    let Run(events) = nth_run(&mut editor, 0);
    let started = events.iter().filter(|event| event["type"] == "CaseStarted");
    assert_eq!(Vec::from_iter(started.map(|event| &event["id"])), ["d/z.pulso::t", "d/a.pulso::t"]);
}

#[test]
fn cases_keep_their_result_while_they_do_not_compile() {
    let mut editor = live(PROJECT);
    editor.run(&[]);
    editor.replace("soma.pulso", "a + b", "a + ");
    editor.wait_for(|message| message["method"] == "prova/resultsOutdated");
    let title = editor.run_title("suite.pulso::passa");
    assert!(title.contains("PASSOU") && title.contains("desatualizado"), "{title}");
    editor.replace("soma.pulso", "a + ", "a + 2");
    let outcomes = ["suite.pulso::falha passed", "suite.pulso::passa passed"];
    assert_eq!(nth_run(&mut editor, 1).outcomes(), outcomes);
}

#[test]
fn the_next_edit_overtakes_an_endless_test() {
    let source =
        "@tempo_limite(600000)\nteste \"a\" { enquanto falso {} }\nteste \"b\" { assert(1 > 0) }";
    let mut editor = live(&[("a.pulso", source)]);
    editor.replace("a.pulso", "falso", "verdadeiro");
    editor.wait_until(|editor| !editor.run_ids().is_empty());
    editor.replace("a.pulso", "1 > 0", "2 > 0");
    assert_eq!(nth_run(&mut editor, 0).outcomes(), ["a.pulso::a cancelled"]);
    // What the cancelled run left undone is part of the next.
    editor.wait_until(|editor| editor.run_ids().len() > 1);
    let second = editor.run_ids().remove(1);
    editor
        .wait_for(|it| it["params"]["runId"] == second && it["params"]["events"][0]["total"] == 2);
    editor.replace("a.pulso", "verdadeiro", "falso");
    assert!(nth_run(&mut editor, 2).outcomes().contains(&"a.pulso::a passed".into()));
}

#[test]
fn a_changed_data_file_reruns_the_cases_that_read_it() {
    let source = r#"importe "arquivos"
teste "x" { assert_eq(arquivos.ler(recurso("x.txt")), "2") }
teste "y" { assert_eq(arquivos.ler(recurso("y.txt")), "1") }
teste "sem arquivos" {}"#;
    let mut editor = live(&[("a.pulso", source), ("x.txt", "1"), ("y.txt", "1")]);
    // Until a case has run, any file may be one that it reads.
    editor.tell_changed(&["x.txt"]);
    assert_eq!(nth_run(&mut editor, 0).outcomes(), ["a.pulso::x failed", "a.pulso::y passed"]);
    editor.write("x.txt", "2");
    editor.tell_changed(&["x.txt"]);
    assert_eq!(nth_run(&mut editor, 1).outcomes(), ["a.pulso::x passed"]);
}

#[cfg(unix)]
#[test]
fn a_process_starts_on_saving_and_never_on_a_keystroke() {
    let source = r#"importe "processo"
seja N = 1
teste "puro" { assert(N > 0) }
teste "processo" { assert_eq(processo.executar(["echo", "${N}"]).saida, "3\n") }"#;
    let mut editor = live(&[("a.pulso", source)]);
    for (number, (old, new)) in [("N = 1", "N = 2"), ("N = 2", "N = 3")].into_iter().enumerate() {
        editor.replace("a.pulso", old, new);
        assert_eq!(nth_run(&mut editor, number).outcomes(), ["a.pulso::puro passed"]);
    }
    editor.save("a.pulso");
    assert_eq!(nth_run(&mut editor, 2).outcomes(), ["a.pulso::processo passed"]);

    // An editor may restore an unsaved buffer when it opens a file.
    editor.close("a.pulso");
    editor.open_with("a.pulso", source);
    assert_eq!(nth_run(&mut editor, 3).outcomes(), ["a.pulso::puro passed"]);
}
