//! Signals, a closed output, and the processes that a case leaves behind.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::sandbox::{Sandbox, Tree, tree};

/// Starts a process that outlives its parent, writes its id to the file `pid`, and then does `rest`.
fn leaving_a_process(rest: &str) -> Sandbox {
    Sandbox::suite(&format!(
        r#"importe "processo"
teste "passa" {{}}
teste "deixa" {{
  seja script = r"trap '' TERM INT; sleep 600 & echo $! >~/novo; mv ~/novo ~/pid; {rest}"
  processo.executar(["sh", "-c", script], ambiente: ["HOME": recurso(".")])
}}
teste "espera" {{}}
"#
    ))
}

pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "never: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn assert_nothing_is_left(project: &Sandbox) {
    assert_the_process_ends(project);
    assert_eq!(tree(&project.root.with_file_name("tmp")), Tree::new());
}

fn assert_the_process_ends(project: &Sandbox) {
    let id = String::from_utf8(project.read("pid")).unwrap();
    eventually("the process ends", || {
        let state =
            Command::new("ps").args(["-o", "stat=", "-p", id.trim()]).output().unwrap().stdout;
        matches!(state.trim_ascii().first(), None | Some(b'Z'))
    });
}

#[test]
fn a_cases_processes_end_with_it() {
    let project = leaving_a_process("");
    project.prova(&["test"]).exits(0);
    assert_nothing_is_left(&project);
}

#[test]
fn a_signal_gives_the_summary_so_far_and_leaves_nothing_behind() {
    for signal in ["-INT", "-TERM"] {
        let project = leaving_a_process("wait");
        let mut command = project.command(&["test", "-j", "1", "--timeout", "600000"]);
        let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        eventually("the case starts", || project.root.join("pid").exists());
        assert!(
            Command::new("kill")
                .args([signal, &child.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
        let output = child.wait_with_output().unwrap();
        let report = String::from_utf8(output.stdout).unwrap();
        assert!(
            report.ends_with(
                "CANCELADO deixa\nCANCELADO espera\n3 casos · 1 passou · 0 falhou · 2 cancelados\n"
            ),
            "{report}"
        );
        assert_eq!(output.status.code(), Some(130));
        assert_nothing_is_left(&project);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_process_that_a_program_waits_for_ends_with_it() {
    let project = Sandbox::suite(
        r#"importe "processo"
        funcao principal() {
          processo.executar(["sh", "-c", r"echo $$ >novo; mv novo pid; exec sleep 600"])
        }"#,
    );
    let mut command = project.command(&["run", "suite.pulso"]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the process starts", || project.root.join("pid").exists());
    child.kill().unwrap();
    child.wait().unwrap();
    assert_the_process_ends(&project);
}

#[test]
fn a_closed_output_ends_a_run_or_a_program_quietly() {
    let project = Sandbox::suite(
        "funcao principal() { enquanto verdadeiro { imprimir(1) } }\n\
         teste \"${n}\" para n em 0..5000 { assert(n >= 0) }\n\
         @tempo_limite(200) teste \"lento\" { enquanto verdadeiro { assert(verdadeiro) } }\n\
         @tempo_limite(600000) teste \"sem fim\" { enquanto verdadeiro { assert(verdadeiro) } }\n",
    );
    for arguments in [["test", "-j1"], ["run", "suite.pulso"]] {
        let mut command = project.command(&arguments);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(141), &b""[..]));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn memory_that_the_system_refuses_for_a_childs_output_fails_only_that_case() {
    let project = Sandbox::suite(
        r#"importe "processo"
        teste "inunda" { assert_eq(processo.executar(["yes"]).codigo, 0) }
        teste "segue" { assert_eq(processo.executar(["true"]).codigo, 0) }"#,
    );
    let finished = with_little_memory(&project);
    assert_eq!(finished[0]["failure"]["code"], "memoria");
    assert_eq!(finished[1]["outcome"], "passed");
}

#[test]
#[cfg(target_os = "linux")]
fn memory_that_the_system_refuses_inside_the_library_fails_only_that_case() {
    let calls = [
        "t.maiusculas()",
        "tente { falhar(t) } capture erro { erro.mensagem }",
        "json.gerar(json.Json.Texto(t))",
        r#"regex.substituir("^", "", t)"#,
        r#"{ sistema.definir_variavel("A", t); t + "a" }"#,
    ];
    for call in calls {
        let project = Sandbox::suite(&format!(
            r#"importe "json"; importe "regex"; importe "sistema"
            teste "enche" {{
              seja (t, todos) = ("a".repetir(150_000_000), [])
              enquanto verdadeiro {{ todos.adicionar({call}) }}
            }}"#
        ));
        assert_eq!(with_little_memory(&project)[0]["failure"]["code"], "memoria", "{call}");
    }
}

/// How each case ends where the system gives less memory than the heap's limit.
#[cfg(target_os = "linux")]
fn with_little_memory(project: &Sandbox) -> Vec<serde_json::Value> {
    let script = r#"ulimit -v 900000 && exec "$0" test -j 1 --timeout 60000 --format json"#;
    let mut command = std::process::Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_prova")]).current_dir(&project.root);
    let events = crate::Run::of(&mut command, b"").exits(1).json();
    events.into_iter().filter(|it| it["type"] == "CaseFinished").collect()
}
