//! The debugger through stdio: what it adds to a run, and how long going back takes.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::lsp::Server;
use crate::measure::{Contender, compare};
use crate::{Bench, Result, suites};

/// Over ten million instructions, which keep a list of `items` alive, and then an assertion.
fn case(items: usize, holds: bool) -> String {
    format!(
        "funcao passo(total: Inteiro, i: Inteiro) -> Inteiro {{
  (total * 31 + i) % 1000003
}}
funcao misturar(dados: Lista<Inteiro>) {{
  para i em 0..1000000 {{
    dados[i % {items}] = passo(dados[(i + 1) % {items}], i)
  }}
}}
teste \"longo\" {{
  seja dados = (0..{items}).lista()
  misturar(dados)
  assert_eq(dados[0] >= 0, {})
}}
",
        if holds { "verdadeiro" } else { "falso" }
    )
}

pub fn run(bench: &Bench) -> Result {
    let project = |items: usize, holds: bool| -> Result<_> {
        let folder = bench.folder(&format!("debugger {items} {holds}/pulso"))?;
        std::fs::write(folder.join("a.pulso"), case(items, holds))?;
        Ok(folder)
    };
    let name = "debugger/a whole run";
    if bench.wants(name) {
        let root = project(100, true)?;
        let debugged = Contender::new("debugged", || {
            launched(&root)?.timed(|adapter| {
                ask(adapter, "configurationDone", json!({}), "\"passed\":1").map(|_| "1".into())
            })
        });
        compare(name, vec![suites::prova(root.parent().unwrap_or(&root), &[]), debugged])?;
    }
    for (name, granularity) in [
        ("debugger/step back over the call", "line"),
        ("debugger/step back into it", "instruction"),
    ] {
        let contender = |(label, items)| {
            let root = project(items, false)?;
            Ok(Contender::new(label, move || {
                let mut adapter = launched(&root)?;
                let line = json!({ "source": { "path": root.join("a.pulso") }, "lines": [12] });
                ask(&mut adapter, "setBreakpoints", line, "\"verified\":true")?;
                ask(&mut adapter, "configurationDone", json!({}), "\"stopped\"")?;
                let step = json!({ "granularity": granularity });
                adapter.timed(|adapter| ask(adapter, "stepBack", step, "\"stopped\""))
            }))
        };
        if bench.wants(name) {
            let heaps = [("1 KB heap", 125), ("8 MB heap", 1_000_000)];
            compare(name, heaps.into_iter().map(contender).collect::<Result<_>>()?)?;
        }
    }
    Ok(())
}

fn launched(root: &Path) -> Result<Server> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_prova-lsp"));
    command.arg("--dap");
    let mut adapter = Server::spawn(command, root)?;
    ask(&mut adapter, "launch", json!({ "root": root }), "SuiteStarted")?;
    Ok(adapter)
}

/// Sends a request, and waits for a message that holds `awaited`.
fn ask(adapter: &mut Server, command: &str, arguments: Value, awaited: &str) -> Result<String> {
    adapter
        .send(json!({ "seq": 1, "type": "request", "command": command, "arguments": arguments }))?;
    adapter.wait_for(&[awaited]).map(|_| String::new())
}
