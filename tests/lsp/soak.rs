//! A long day in the editor: random edits, requests, runs and cancellations, with live mode on.
//! `PROVA_ROUNDS=20000` makes it long enough to tell whether memory stays flat.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};

use crate::client::{Editor, list};
use crate::incremental::Session;

/// How many rounds go by without waiting for the server.
const BURST: usize = 50;
const BUFFERS: [&str; 2] = ["base.pulso", "suite.pulso"];
const REQUESTS: [&str; 7] =
    ["hover", "codeLens", "codeAction", "diagnostic", "completion", "inlayHint", "references"];

#[test]
fn a_long_session_answers_everything_once_and_stays_flat() {
    let rounds = std::env::var("PROVA_ROUNDS").map_or(200, |rounds| rounds.parse().unwrap());
    let mut session = Session::start(7);
    session.editor.request("prova/setLive", json!({ "enabled": true }));
    let mut memory = Vec::new();
    for _ in 0..rounds / BURST {
        let (mut asked, mut runs) = (Vec::new(), Vec::new());
        (0..BURST).for_each(|_| round(&mut session, &mut asked, &mut runs));
        let editor = &mut session.editor;
        for &id in &asked {
            let code = editor.answer(id).err().map(|error| error["code"].clone());
            assert!(code.as_ref().is_none_or(|code| code == -32800), "{:?}", editor.answer(id));
        }
        runs.iter().for_each(|run| _ = editor.finish(run));
        forget_all_but_the_state(editor, &asked);
        memory.extend(resident_kibibytes(editor));
    }
    session.assert_equals_fresh(7);
    if memory.len() >= 100 {
        let peak = |part: &[u64]| part.iter().copied().max().unwrap();
        let quarters: Vec<u64> = memory.chunks(memory.len().div_ceil(4)).map(peak).collect();
        println!("KiB resident, at most, in each quarter: {quarters:?}");
        assert!(quarters[3] < quarters[1] + quarters[1] / 5, "{quarters:?}");
    }
}

fn round(session: &mut Session, asked: &mut Vec<u64>, runs: &mut Vec<String>) {
    session.edit();
    let Session { editor, random, .. } = session;
    let name = random.choice(BUFFERS).unwrap();
    let text = editor.text(name);
    let offset = text.floor_char_boundary(random.usize(..=text.len()));
    let slip = random.choice(["\"", "{", "}", "(", "é", ".", "\n", "/*", "x"]).unwrap();
    editor.splice(name, offset..offset, slip);

    let mut params = editor.document(name);
    params["range"] = editor.range_of(name, &text[..offset]);
    params["position"] = params["range"]["end"].clone();
    params["context"] = json!({ "diagnostics": [], "includeDeclaration": true, "triggerKind": 1 });
    let method = format!("textDocument/{}", random.choice(REQUESTS).unwrap());
    asked.push(editor.wire.ask(&method, params));
    match random.u8(..8) {
        0 => editor.wire.notify("$/cancelRequest", json!({ "id": asked.last() })),
        1 | 2 => runs.push(editor.start_run(&[])),
        3 => asked.extend(
            runs.last().map(|it| editor.wire.ask("prova/cancelRun", json!({ "runId": it }))),
        ),
        _ => {}
    }
    editor.splice(name, offset..offset + slip.len(), "");
}

/// Keeps what a sidebar and a problem list would. A second answer to a request that is forgotten
/// here is caught the next time, as one to a request that is too old.
fn forget_all_but_the_state(editor: &mut Editor, asked: &[u64]) {
    let mut answered = HashSet::new();
    let mut state = BTreeMap::new();
    for message in std::mem::take(&mut editor.received) {
        if let Some(id) = message["id"].as_u64().filter(|_| message["method"].is_null()) {
            // The first two are `initialize` and `prova/setLive`.
            assert!((id <= 2 || id >= asked[0]) && answered.insert(id), "{message} came twice");
        }
        let has_runner_error = |event: &Value| event["outcome"] == "runnerError";
        assert!(!list(&message["params"]["events"]).iter().any(has_runner_error), "{message}");
        if message["params"]["uri"].is_string() {
            state.insert(format!("{} {}", message["method"], message["params"]["uri"]), message);
        }
    }
    editor.received.extend(state.into_values());
}

fn resident_kibibytes(editor: &Editor) -> Option<u64> {
    let status =
        std::fs::read_to_string(format!("/proc/{}/status", editor.wire.child.id())).ok()?;
    status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()
}
