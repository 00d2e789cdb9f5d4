//! Folders, nested projects, odd paths, and changes on disk.

use serde_json::{Value, json};

use crate::client::{Editor, PROJECT, SOMA, SUITE, eventually, list, text, uri_of};
use crate::results::failures;

const ONE: &str = "teste \"a\" {}";

/// `root id` of each listed file, with the root relative to the temporary folder.
fn listed_files(editor: &mut Editor) -> Vec<String> {
    let base = editor.uri("..") + "/";
    let files = list(&editor.request("prova/listTests", json!({}))["files"]);
    let show = |file: &Value| format!("{} {}", text(&file["root"]), text(&file["id"]));
    files.iter().map(|file| show(file).replace(&base, "")).collect()
}

fn assert_results_reach_the_buffer(editor: &mut Editor) {
    editor.open("suite.pulso");
    editor.replace("suite.pulso", "falha", "cai");
    assert_eq!(editor.run(&["suite.pulso::cai"]).failure()["uri"], editor.uri("suite.pulso"));
    editor.pushed("suite.pulso", |shown| failures(shown).len() == 1);
    assert!(editor.run_title("suite.pulso::cai").contains("FALHOU"));
}

#[test]
fn results_are_kept_under_an_awkward_folder_name() {
    let mut editor = Editor::spawn("Área de Trabalho/lição #1 100%", PROJECT);
    editor.initialize(|_| {});
    assert_eq!(
        editor.request("prova/listTests", json!({}))["files"][0]["uri"],
        editor.uri("suite.pulso")
    );
    assert_results_reach_the_buffer(&mut editor);
}

#[test]
fn uris_are_compared_decoded_and_answered_as_spelled() {
    let name = "lic\u{327}a\u{303}o.pulso";
    let mut editor = Editor::start(&[(name, ONE)]);
    let spelled = editor.uri(name).replace("%CC", "%cc").replace("/lic", "/%6cic");
    let document =
        json!({ "uri": spelled, "languageId": "pulso", "version": 1, "text": "teste \"b\" {}" });
    editor.wire.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let files = editor.request("prova/listTests", json!({}))["files"].clone();
    assert_eq!((&files[0]["uri"], &files[1]), (&json!(spelled), &Value::Null));
    assert_eq!(editor.run(&[]).outcomes(), ["lição.pulso::b passed"]);
}

#[cfg(unix)]
#[test]
fn results_are_kept_under_a_linked_folder_by_either_name() {
    for (folder, buffers) in [("atalho", "atalho"), ("atalho", "real"), ("real", "atalho")] {
        let mut editor = Editor::spawn("real", PROJECT);
        std::os::unix::fs::symlink(&editor.root, editor.root.with_file_name("atalho")).unwrap();
        let folder = uri_of(&editor.root.with_file_name(folder));
        editor.root.set_file_name(buffers);
        editor.initialize(|params| params["workspaceFolders"][0]["uri"] = json!(folder));
        assert_results_reach_the_buffer(&mut editor);
        assert_eq!(listed_files(&mut editor).len(), 1);
    }
}

#[test]
fn each_folder_and_each_settings_file_makes_a_project() {
    let files =
        [("a.pulso", ONE), ("sub/prova.toml", ""), ("sub/b.pulso", ONE), ("../outro/c.pulso", ONE)];
    let mut editor = Editor::start(&files);
    assert_eq!(listed_files(&mut editor), ["projeto a.pulso", "projeto/sub b.pulso"]);
    assert_eq!(editor.run(&[]).outcomes(), ["a.pulso::a passed"]);
    assert_eq!(editor.refusal("prova/runTest", json!({ "runId": "r" }))["code"], -32602);
    editor.request("prova/runTest", json!({ "runId": "r", "root": editor.uri("sub") }));
    assert_eq!(editor.finish("r").outcomes(), ["b.pulso::a passed"]);

    let folder = |name| json!([{ "uri": editor.uri(name), "name": "x" }]);
    let event = json!({ "event": { "added": folder("../outro"), "removed": folder("") } });
    editor.wire.notify("workspace/didChangeWorkspaceFolders", event);
    assert_eq!(listed_files(&mut editor), ["outro c.pulso"]);
    editor.expect_catalog("sub/b.pulso", &[]);
}

#[test]
fn a_file_outside_every_folder_works_with_its_imports() {
    let mut editor = Editor::start(&[("../fora/soma.pulso", SOMA), ("../fora/suite.pulso", SUITE)]);
    editor.open("../fora/suite.pulso");
    let argument = editor.lenses("../fora/suite.pulso")[0]["command"]["arguments"][0].clone();
    for (run, body, passed) in [("1", "a + b", 2), ("2", "4", 3)] {
        editor.write("../fora/soma.pulso", &SOMA.replace("a + b", body));
        let params =
            json!({ "runId": run, "root": argument["root"], "include": argument["include"] });
        editor.request("prova/runTest", params);
        assert_eq!(editor.finish(run).0.last().unwrap()["counts"]["passed"], passed);
    }
    editor.close("../fora/suite.pulso");
    editor.expect_catalog("../fora/suite.pulso", &[]);
}

#[test]
fn files_and_folders_come_move_and_go() {
    for has_watcher in [true, false] {
        let mut editor = Editor::start_with(&[("a.pulso", ONE)], |params| {
            let watching = &mut params["capabilities"]["workspace"]["didChangeWatchedFiles"];
            watching["dynamicRegistration"] = json!(has_watcher);
        });
        let tell = |editor: &mut Editor, names: &[&str]| {
            if has_watcher {
                editor.wait_for(|message| message["method"] == "client/registerCapability");
                editor.tell_changed(names);
            }
        };
        editor.expect_catalog("a.pulso", &["a.pulso::a"]);
        editor.write("../pronta/fundo/b.pulso", ONE);
        std::fs::rename(editor.root.join("../pronta"), editor.root.join("um")).unwrap();
        tell(&mut editor, &["um"]);
        editor.expect_catalog("um/fundo/b.pulso", &["um/fundo/b.pulso::a"]);

        std::fs::rename(editor.root.join("um"), editor.root.join("dois")).unwrap();
        tell(&mut editor, &["um", "dois"]);
        editor.expect_catalog("um/fundo/b.pulso", &[]);
        editor.expect_catalog("dois/fundo/b.pulso", &["dois/fundo/b.pulso::a"]);

        editor.write("dois/fundo/b.pulso", "teste \"b\" { nada() }");
        tell(&mut editor, &["dois/fundo/b.pulso"]);
        editor.expect_catalog("dois/fundo/b.pulso", &["dois/fundo/b.pulso::b"]);
        editor.pushed("dois/fundo/b.pulso", |shown| !shown.is_empty());

        std::fs::remove_dir_all(editor.root.join("dois")).unwrap();
        tell(&mut editor, &["dois"]);
        editor.expect_catalog("dois/fundo/b.pulso", &[]);
        editor.pushed("dois/fundo/b.pulso", <[Value]>::is_empty);
        eventually(|| editor.listed_ids() == ["a.pulso::a"]);
    }
}

#[test]
fn changed_settings_and_ignore_files_take_effect() {
    let mut editor = Editor::start(&[("a.pulso", ONE), ("sub/b.pulso", ONE)]);
    let change = |editor: &mut Editor, name: &str, text: &str| {
        editor.write(name, text);
        editor.tell_changed(&[name]);
    };
    editor.expect_catalog("sub/b.pulso", &["sub/b.pulso::a"]);
    change(&mut editor, "prova.toml", "lang = \"en\"\nexclude = [\"sub\"]");
    editor.expect_catalog("sub/b.pulso", &[]);
    assert!(editor.run_title("a.pulso::a").ends_with("Run"));

    change(&mut editor, "prova.toml", "\nexclud = []");
    let shown = editor.pushed("prova.toml", |shown| shown.len() == 1);
    assert_eq!(shown[0]["range"]["start"]["line"], 1);
    assert!(
        text(&editor.refusal("prova/runTest", json!({ "runId": "r" }))["message"])
            .contains("exclud")
    );

    change(&mut editor, "prova.toml", "");
    editor.pushed("prova.toml", <[Value]>::is_empty);
    change(&mut editor, "sub/prova.toml", "");
    assert_eq!(listed_files(&mut editor), ["projeto a.pulso", "projeto/sub b.pulso"]);
    change(&mut editor, ".gitignore", "a.pulso");
    editor.expect_catalog("a.pulso", &[]);

    std::fs::remove_file(editor.root.join("sub/prova.toml")).unwrap();
    editor.tell_changed(&["sub/prova.toml"]);
    assert_eq!(listed_files(&mut editor), ["projeto sub/b.pulso"]);
}

#[test]
fn opening_a_folder_runs_nothing_and_writes_nothing() {
    let files = [PROJECT[0], PROJECT[1]];
    let mut editor =
        Editor::start_with(&files, |it| it["initializationOptions"] = json!({ "live": true }));
    editor.open("suite.pulso");
    editor.listed_ids();
    editor.run(&["suite.pulso::passa"]);
    assert_eq!(editor.run_ids().len(), 1);
    assert_eq!(std::fs::read_dir(&editor.root).unwrap().count(), 2);
}

#[test]
fn the_open_file_is_answered_before_discovery_ends() {
    let endless = "funcao linhas() -> Lista<Inteiro> { enquanto verdadeiro {} }\n\
        teste \"t\" para n em linhas() {}";
    let settings = ("prova.toml", "timeout-scale = 1000");
    let mut editor = Editor::start(&[PROJECT[0], PROJECT[1], settings, ("lenta.pulso", endless)]);
    let listing = editor.wire.ask("prova/listTests", json!({}));
    assert_results_reach_the_buffer(&mut editor);
    editor.wait_for(|message| message["params"]["tests"][1]["label"] == "cai");
    assert!(!editor.received.iter().any(|it| it["id"] == listing && it["method"].is_null()));
}
