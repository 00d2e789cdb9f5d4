//! Every command and request on awkward shapes of project, each at two sizes. What takes much more
//! than ten times as long on the larger one grows faster than its job.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::lsp::Server;
use crate::suites::write;
use crate::{Bench, Result, tools};

const SIZES: [usize; 2] = [1_000, 10_000];
const ROUNDS: usize = 5;

/// The file that requests are about. It starts with `TARGET`, which everything else calls.
const FILE: &str = "a.pulso";
const TARGET: &str = "exporte funcao alvo(x: Inteiro) -> Inteiro {\n  x\n}\n\
                      teste \"primeiro\" {\n  assert_eq(alvo(1), 1)\n}\n";

/// Writes any other files of a project of that size, and gives the rest of `FILE`.
type Shape = fn(&Path, usize) -> Result<String>;

const SHAPES: [(&str, Shape); 6] = [
    ("one huge file", |_, size| {
        Ok(each(size / 2, |n| {
            format!(
                "funcao f{n}(x: Inteiro) -> Inteiro {{\n  alvo(x) + {n}\n}}\n\
                 teste \"t{n}\" {{\n  assert_eq(f{n}(0), {n})\n}}\n"
            )
        }))
    }),
    ("one huge function", |_, size| {
        let steps = each(size, |n| format!("  seja v{} = alvo(v{n}) + 1\n", n + 1));
        Ok(format!("teste \"longo\" {{\n  seja v0 = 0\n{steps}  assert_eq(v{size}, {size})\n}}\n"))
    }),
    ("a chain of imports", |folder, size| {
        write(folder, "m0.pulso", "exporte funcao f0() -> Inteiro {\n  0\n}\n")?;
        for (before, n) in (1..size / 10).enumerate() {
            let text = format!(
                "importe {{ alvo }} de \"./a\"\nimporte {{ f{before} }} de \"./m{before}\"\n\
                 exporte funcao f{n}() -> Inteiro {{\n  alvo(f{before}())\n}}\n"
            );
            write(folder, &format!("m{n}.pulso"), &text)?;
        }
        let last = size / 10 - 1;
        let test = format!("teste \"fim\" {{\n  assert_eq(m{last}.f{last}(), 0)\n}}\n");
        write(folder, "fim.pulso", &format!("importe \"./m{last}\"\n{test}")).map(|()| "".into())
    }),
    ("all cases failing", |_, size| {
        Ok(each(size, |n| format!("teste \"t{n}\" {{\n  assert_eq(alvo({n}), -1)\n}}\n")))
    }),
    ("a lint in each function", |_, size| {
        Ok(each(size, |n| format!("exporte funcao f{n}() {{\n  seja sobra = alvo({n})\n}}\n")))
    }),
    ("an error in each function", |_, size| {
        Ok(each(size, |n| format!("exporte funcao f{n}() {{\n  alvo(falta{n})\n}}\n")))
    }),
];

const COMMANDS: [&str; 12] = [
    "test",
    "test -q --format json",
    "test -q --format github",
    "test -q --junit .prova/junit.xml",
    "test -q --coverage",
    "list",
    "check",
    "check --format json",
    "fmt --check",
    "accept --check",
    "bytecode a.pulso",
    "test -q primeiro",
];

const REQUESTS: [&str; 22] = [
    "textDocument/diagnostic",
    "textDocument/codeLens",
    "textDocument/codeAction",
    "textDocument/hover",
    "textDocument/definition",
    "textDocument/typeDefinition",
    "textDocument/references",
    "textDocument/documentHighlight",
    "textDocument/documentLink",
    "textDocument/documentSymbol",
    "textDocument/foldingRange",
    "textDocument/selectionRange",
    "textDocument/signatureHelp",
    "textDocument/inlayHint",
    "textDocument/semanticTokens/full",
    "textDocument/completion",
    "textDocument/rename",
    "textDocument/formatting",
    "callHierarchy/incomingCalls",
    "workspace/symbol",
    "workspace/willRenameFiles",
    "prova/listTests",
];

pub fn run(bench: &Bench) -> Result {
    for (shape, fill) in SHAPES {
        let row = |work: &str| format!("growth/{shape}, {work}");
        let wanted = |all: &[&'static str]| -> Vec<&str> {
            all.iter().copied().filter(|work| bench.wants(&row(work))).collect()
        };
        let (commands, requests) = (wanted(&COMMANDS), wanted(&REQUESTS));
        if commands.is_empty() && requests.is_empty() {
            continue;
        }
        let project = |size| -> Result<PathBuf> {
            let folder = bench.folder(&format!("growth {shape} {size}"))?;
            write(&folder, FILE, &(TARGET.to_owned() + &fill(&folder, size)?))?;
            Ok(folder)
        };
        let folders = [project(SIZES[0])?, project(SIZES[1])?];
        for command in commands {
            show(&row(command), folders.each_ref().map(|it| least(|| run_command(it, command))))?;
        }
        if !requests.is_empty() {
            let mut servers = [editor(&folders[0])?, editor(&folders[1])?];
            for method in requests {
                show(&row(method), servers.each_mut().map(|it| least(|| ask(it, method))))?;
            }
        }
    }
    Ok(())
}

fn each(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

fn least(mut time: impl FnMut() -> Result<Duration>) -> Result<Duration> {
    (0..ROUNDS).try_fold(Duration::MAX, |least, _| Ok(least.min(time()?)))
}

fn show(row: &str, [small, large]: [Result<Duration>; 2]) -> Result {
    let (small, large) = (small?, large?);
    println!("{row:<68} {small:>9.2?} {large:>9.2?} {:>6.1}x", large.div_duration_f64(small));
    Ok(())
}

fn run_command(folder: &Path, arguments: &str) -> Result<Duration> {
    let mut command = tools::prova();
    command.args(arguments.split(' ')).current_dir(folder);
    let start = Instant::now();
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    match status.code() {
        Some(0 | 1) => Ok(start.elapsed()),
        _ => Err(format!("{command:?} gave {status}").into()),
    }
}

/// With `FILE` open, and the results of all the cases to show.
fn editor(folder: &Path) -> Result<Server> {
    let mut server = Server::prova(folder, json!({ "textDocument": { "diagnostic": {} } }))?;
    server.open(FILE)?;
    server.request("prova/runTest", json!({ "runId": "all" }))?;
    server.wait_for(&["SuiteFinished"])?;
    server.settle().map(|()| server)
}

/// From a keystroke to the answer, which is about the call in the first test or the whole file.
fn ask(server: &mut Server, method: &str) -> Result<Duration> {
    let (uri, position) = (server.uri(FILE), json!({ "line": 4, "character": 14 }));
    let mut params = json!({
        "textDocument": { "uri": uri },
        "position": position,
        "positions": [position],
        "range": { "start": { "line": 0, "character": 0 }, "end": { "line": 60, "character": 0 } },
        "context": { "includeDeclaration": true, "triggerKind": 1, "isRetrigger": false, "diagnostics": [] },
        "options": { "tabSize": 2, "insertSpaces": true },
        "files": [{ "oldUri": uri, "newUri": server.uri("b.pulso") }],
        "newName": "outro",
        "query": "f7",
    });
    if method.starts_with("callHierarchy") {
        let prepared = server.request("textDocument/prepareCallHierarchy", params.clone())?;
        params["item"] = serde_json::from_str::<Value>(&prepared)?["result"][0].take();
    }
    server.edit(FILE, 1, [2, 3], "1")?;
    server.request("textDocument/diagnostic", params.clone())?;
    let start = Instant::now();
    server.edit(FILE, 1, [2, 3], "x")?;
    server.request(method, params).map(|_| start.elapsed())
}
