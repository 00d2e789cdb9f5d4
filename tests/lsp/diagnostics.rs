//! Compile errors, pushed and pulled, in each encoding and language.

use serde_json::{Value, json};

use crate::client::{Editor, PROJECT, text};

const BROKEN: &str = "// é\r\nteste \"😀 ação\" { imprimir(nada) }\r\n";

fn has_error(shown: &[Value]) -> bool {
    shown.iter().any(|diagnostic| diagnostic["source"] == "pulso")
}

#[test]
fn positions_are_right_in_both_encodings() {
    for encoding in ["utf-8", "utf-16"] {
        let mut editor = Editor::start_with(&[("a.pulso", BROKEN)], |params| {
            params["capabilities"]["general"] = json!({ "positionEncodings": [encoding] });
        });
        assert_eq!(editor.server["capabilities"]["positionEncoding"], encoding);
        editor.open("a.pulso");
        let shown = editor.pushed("a.pulso", has_error);
        let error = shown.iter().find(|diagnostic| diagnostic["source"] == "pulso").unwrap();
        assert_eq!(error["range"], editor.range_of("a.pulso", "nada"));
        assert!(error["code"].is_string());
        assert_eq!(editor.pull("a.pulso"), shown);
        editor.replace("a.pulso", "nada", "1");
        editor.pushed("a.pulso", |shown| !has_error(shown));
    }
}

#[test]
fn a_byte_order_mark_in_a_buffer_is_no_error() {
    let mut editor = Editor::start(&[]);
    editor.open_with("a.pulso", "\u{feff}teste \"a\" {}");
    editor.replace("a.pulso", "\"a\"", "\"b\"");
    assert_eq!(editor.run(&[]).outcomes(), ["a.pulso::b passed"]);
}

#[test]
fn a_changed_signature_updates_the_files_that_use_it() {
    let indirect = "importe { dobro } de \"./meio\"\nexporte seja N: Inteiro = dobro";
    let middle = "importe { soma } de \"./soma\"\nexporte seja dobro = soma(1, 1)";
    let files = [PROJECT[0], PROJECT[1], ("meio.pulso", middle), ("longe.pulso", indirect)];
    let mut editor = Editor::start(&files);
    editor.open("soma.pulso");
    editor.open("suite.pulso");
    for (old, new, is_broken) in
        [("-> Inteiro", "-> Texto", true), ("-> Texto", "-> Inteiro", false)]
    {
        editor.replace("soma.pulso", old, new);
        for name in ["suite.pulso", "longe.pulso"] {
            editor.pushed(name, |shown| has_error(shown) == is_broken);
        }
    }
}

#[test]
fn a_missing_import_is_mended_by_creating_the_file() {
    let mut editor = Editor::start(&[PROJECT[1]]);
    editor.pushed("suite.pulso", has_error);
    editor.write(PROJECT[0].0, PROJECT[0].1);
    editor.tell_changed(&["soma.pulso"]);
    editor.pushed("suite.pulso", |shown| !has_error(shown));
}

#[test]
fn a_file_that_is_not_text_gets_a_diagnostic_and_stops_nothing() {
    let mut editor = Editor::start(PROJECT);
    std::fs::write(editor.root.join("latino.pulso"), b"\nteste \"a\xe7\xe3o\" {}").unwrap();
    editor.tell_changed(&["latino.pulso"]);
    assert!(text(&editor.pushed("latino.pulso", has_error)[0]["message"]).contains("UTF-8"));
    assert_eq!(editor.run(&[]).outcomes().len(), 3);
}

#[test]
fn a_client_that_pulls_is_told_when_to_and_gets_nothing_twice() {
    let mut editor = Editor::start_with(PROJECT, |params| {
        params["capabilities"]["textDocument"]["diagnostic"] = json!({});
        params["capabilities"]["workspace"]["diagnostics"] = json!({ "refreshSupport": true });
    });
    editor.open("suite.pulso");
    editor.run(&[]);
    editor.wait_for(|message| message["method"] == "workspace/diagnostic/refresh");
    assert!(editor.pull("suite.pulso").iter().any(|diagnostic| diagnostic["source"] == "prova"));
    editor.pushed("suite.pulso", <[Value]>::is_empty);
    editor.close("suite.pulso");
    editor.pushed("suite.pulso", |shown| !shown.is_empty());
}

#[test]
fn a_diagnostic_s_fix_is_a_code_action() {
    let mut editor = Editor::start(&[]);
    editor.open_with("a.pulso", "funcao f(média: Real) -> Real { media }");
    let actions = editor.actions("a.pulso", "media");
    let fix = actions.iter().find(|action| action["kind"] == "quickfix").unwrap();
    let edit = json!({ "range": editor.range_of("a.pulso", "media"), "newText": "média" });
    assert_eq!(fix["edit"]["changes"][editor.uri("a.pulso")], json!([edit]));
}

#[test]
fn the_language_is_the_project_s_else_the_client_s_else_portuguese() {
    let cases = [
        ("", None, "Executar"),
        ("", Some("pt-BR"), "Executar"),
        ("", Some("de"), "Run"),
        ("lang = \"pt\"", Some("en"), "Executar"),
        ("lang = \"en\"", None, "Run"),
    ];
    for (settings, locale, expected) in cases {
        let files = [("prova.toml", settings), ("a.pulso", "teste \"a\" {}")];
        let mut editor = Editor::start_with(&files, |params| params["locale"] = json!(locale));
        assert!(editor.run_title("a.pulso::a").ends_with(expected), "{settings} {locale:?}");
    }
}
