//! The server outlasts bad messages, answers each request once, and leaves with its editor.

use serde_json::json;

use crate::client::{ENDLESS, Editor, PROJECT, eventually};

fn exit_code(editor: &mut Editor) -> Option<i32> {
    eventually(|| editor.wire.child.try_wait().unwrap().is_some());
    editor.wire.child.wait().unwrap().code()
}

#[test]
fn malformed_messages_get_errors_and_the_server_goes_on() {
    let mut editor = Editor::start(PROJECT);
    editor.wire.send_body("{ não é JSON");
    editor.wire.send_body("[]");
    editor.wire.send_body(r#"{"jsonrpc":"2.0","id":"sem método"}"#);
    editor.wire.send_body(r#"{"jsonrpc":"2.0","id":987,"result":"a reply to nothing"}"#);
    editor.wire.send_bytes(b"Content-Length: muitos\r\n\r\n\xff\xfe");
    editor.wire.notify("textDocument/didChange", json!({ "textDocument": 1 }));
    assert_eq!(editor.listed_ids().len(), 3);

    let errors = editor.received.iter().filter(|message| message.get("error").is_some());
    let errors: Vec<_> = errors.map(|it| format!("{} {}", it["id"], it["error"]["code"])).collect();
    assert_eq!(errors, ["null -32700", "null -32600", "\"sem método\" -32600", "null -32700"]);
}

#[test]
fn wrong_requests_are_refused_with_the_right_code() {
    let mut editor = Editor::spawn("projeto", PROJECT);
    assert_eq!(editor.refusal("prova/listTests", json!({}))["code"], -32002);
    editor.initialize(|_| {});
    assert_eq!(editor.refusal("prova/nada", json!({}))["code"], -32601);
    assert_eq!(editor.refusal("$/nada", json!({}))["code"], -32601);
    assert_eq!(editor.refusal("textDocument/hover", json!({}))["code"], -32602);
    assert_eq!(
        editor.refusal("workspace/executeCommand", json!({ "command": "x" }))["code"],
        -32602
    );
    assert!(editor.request("prova/listTests", json!(null))["files"].is_array());
}

#[test]
fn impossible_positions_and_unknown_documents_do_no_harm() {
    let mut editor = Editor::start(PROJECT);
    editor.open_with("a.pulso", "teste \"😀\" {}");
    let range = |line: u32, from: u32, to: u32| json!({ "start": { "line": line, "character": from }, "end": { "line": line, "character": to } });
    let changes = json!([
        { "range": range(99, 5, u32::MAX), "text": "\nteste \"b\" {}" },
        { "range": range(0, 8, 8), "text": "x" },
        { "range": range(1, 8, 7), "text": "c" },
    ]);
    for name in ["a.pulso", "fechado.pulso"] {
        let document = json!({ "uri": editor.uri(name), "version": 2 });
        let params = json!({ "textDocument": document, "contentChanges": changes });
        editor.wire.notify("textDocument/didChange", params);
    }
    editor.expect_catalog("a.pulso", &["a.pulso::x😀", "a.pulso::c"]);
    for uri in [editor.uri("a.pulso"), editor.uri("nenhum.pulso"), "untitled:1".into()] {
        let position = &range(u32::MAX, 7, 7)["start"];
        let params = json!({ "textDocument": { "uri": uri }, "position": position });
        assert_eq!(editor.request("textDocument/hover", params), json!(null));
    }
}

#[test]
fn each_request_in_a_storm_of_edits_is_answered_once_from_its_own_text() {
    let mut editor = Editor::start(&[("a.pulso", "teste \"0\" {}")]);
    editor.open("a.pulso");
    let mut asked = Vec::new();
    for step in 0..60 {
        let id = editor.wire.ask("prova/listTests", json!({ "uri": editor.uri("a.pulso") }));
        if step % 5 == 4 {
            editor.wire.notify("$/cancelRequest", json!({ "id": id }));
        }
        asked.push(id);
        editor.replace("a.pulso", &format!("\"{step}\""), &format!("\"{}\"", step + 1));
    }
    for (step, &id) in asked.iter().enumerate() {
        match editor.answer(id) {
            Ok(answer) => assert_eq!(answer["files"][0]["tests"][0]["label"], step.to_string()),
            Err(error) => assert_eq!((step % 5, &error["code"]), (4, &json!(-32800))),
        }
    }
    editor.expect_catalog("a.pulso", &["a.pulso::60"]);
    editor.request("shutdown", json!(null));
    for id in asked {
        let answers = editor.received.iter().filter(|it| it["id"] == id && it["method"].is_null());
        assert_eq!(answers.count(), 1);
    }
}

#[test]
fn exit_ends_the_server_while_stdin_is_open() {
    for (shuts_down, code) in [(true, 0), (false, 1)] {
        let mut editor = Editor::start(PROJECT);
        if shuts_down {
            editor.request("shutdown", json!(null));
        }
        editor.wire.notify("exit", json!(null));
        assert_eq!(exit_code(&mut editor), Some(code));
    }
}

#[test]
fn closing_stdin_cancels_the_runs_and_ends_the_server() {
    let mut editor = Editor::start(&[("a.pulso", ENDLESS)]);
    let run = editor.start_run(&[]);
    editor.wait_for_event(&run, "CaseStarted");
    editor.wire.stdin = None;
    assert_eq!(exit_code(&mut editor), Some(1));
    assert_eq!(editor.finish(&run).outcomes(), ["a.pulso::sem fim cancelled"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_test_s_process_does_not_outlive_the_server() {
    let source = r#"importe "processo"
@tempo_limite(600000)
teste "dorme" {
  processo.executar(["sh", "-c", "echo $$ > \"$0\"/pid; exec sleep 120", recurso(".")])
}"#;
    for is_terminated in [false, true] {
        let mut editor = Editor::start(&[("a.pulso", source)]);
        editor.start_run(&[]);
        let file = editor.root.join("pid");
        let pid = || std::fs::read_to_string(&file).unwrap_or_default();
        eventually(|| pid().ends_with('\n'));
        if is_terminated {
            let kill = format!("kill {}", editor.wire.child.id());
            std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
        } else {
            editor.wire.stdin = None;
        }
        exit_code(&mut editor);
        let command_line = format!("/proc/{}/cmdline", pid().trim());
        eventually(|| std::fs::read(&command_line).unwrap_or_default().is_empty());
    }
}
