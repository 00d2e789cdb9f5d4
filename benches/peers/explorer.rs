//! The test explorer through stdio. Nothing else does this work, so the comparisons are between
//! sizes of project, and with the command line.

use std::path::Path;

use serde_json::json;

use crate::lsp::Server;
use crate::measure::{Contender, compare};
use crate::{Bench, Result, suites};

const SIZES: [(&str, usize); 2] = [("10,000", 10_000), ("100,000", 100_000)];

/// Ten of its cases reach `valor`.
fn small_file() -> String {
    let test = |n| format!("teste \"usa {n}\" {{ assert(valor() > 0) }}\n");
    format!("funcao valor() -> Inteiro {{\n  1\n}}\n{}", String::from_iter((0..10).map(test)))
}

type Step = fn(&mut Server, usize) -> Result<String>;

const STEPS: [(&str, Step); 3] = [
    ("explorer/keystroke to catalog", rename_a_test),
    ("explorer/one case", run_one_case),
    ("explorer/live keystroke to verdicts", edit_a_function),
];

pub fn run(bench: &Bench) -> Result {
    let project = |cases: usize| -> Result<_> {
        let folder = bench.folder(&format!("explorer {cases}"))?;
        suites::write_suite(&folder, cases)?;
        Ok(folder)
    };
    for (name, step) in STEPS.into_iter().filter(|(name, _)| bench.wants(name)) {
        let contender = |(label, cases)| {
            let root = project(cases)?.join("pulso");
            std::fs::write(root.join("pequeno.pulso"), small_file())?;
            let mut server = start(&root, &["s1.pulso", "pequeno.pulso"])?;
            if name.contains("live") {
                server.request("prova/setLive", json!({ "enabled": true }))?;
            }
            Ok(repeating(label, server, step))
        };
        compare(name, SIZES.into_iter().map(contender).collect::<Result<_>>()?)?;
    }
    let name = "explorer/keystroke beside a table, by its rows";
    if bench.wants(name) {
        let contender = |(label, rows)| {
            let root = bench.folder(&format!("explorer table {rows}"))?;
            let table =
                format!("\n\nteste \"caso 0\" {{}}\nteste \"n ${{n}}\" para n em 0..{rows} {{}}\n");
            std::fs::write(root.join("s1.pulso"), table)?;
            Ok(repeating(label, start(&root, &["s1.pulso"])?, rename_a_test))
        };
        compare(name, SIZES.into_iter().map(contender).collect::<Result<_>>()?)?;
    }
    let name = "explorer/all of 10,000 cases";
    if bench.wants(name) {
        let folder = project(10_000)?;
        let root = folder.join("pulso");
        _ = std::fs::remove_file(root.join("pequeno.pulso"));
        // A new server each time, so that nothing is compiled yet.
        let editor = Contender::new("prova-lsp", || {
            start(&root, &[])?.timed(|server| passed(server, json!({ "runId": "all" })))
        });
        compare(name, vec![editor, suites::prova(&folder, &[])])?;
    }
    Ok(())
}

fn start(root: &Path, open: &[&str]) -> Result<Server> {
    let mut server = Server::prova(root, json!({ "experimental": { "provaTests": true } }))?;
    open.iter().try_for_each(|name| server.open(name))?;
    server.settle()?;
    Ok(server)
}

fn repeating(label: &'static str, mut server: Server, step: Step) -> Contender<'static> {
    let mut turn = 0;
    Contender::new(label, move || {
        turn += 1;
        // The rest of the last keystroke's work is over by the time that a person types the next.
        std::thread::sleep(std::time::Duration::from_millis(3));
        server.timed(|server| step(server, turn))
    })
}

fn rename_a_test(server: &mut Server, turn: usize) -> Result<String> {
    let letter = ["c", "C"][turn % 2];
    server.edit("s1.pulso", 2, [7, 8], letter)?;
    server.wait_for(&["prova/catalogChanged"])?;
    Ok(String::new())
}

fn run_one_case(server: &mut Server, turn: usize) -> Result<String> {
    let id = format!("s{}.pulso::caso {}", turn % 100, turn % 100 * 100 + turn / 100);
    passed(server, json!({ "runId": turn.to_string(), "include": [id] }))
}

fn edit_a_function(server: &mut Server, turn: usize) -> Result<String> {
    server.edit("pequeno.pulso", 1, [2, 3], ["1", "2"][turn % 2])?;
    count_passed(server)
}

fn passed(server: &mut Server, params: serde_json::Value) -> Result<String> {
    server.ask("prova/runTest", params)?;
    count_passed(server)
}

fn count_passed(server: &mut Server) -> Result<String> {
    let last = server.wait_for(&["SuiteFinished"])?;
    let count = last.rsplit("\"passed\":").next().unwrap_or_default();
    Ok(count.chars().take_while(char::is_ascii_digit).collect())
}
