//! A disk that fills up, a kill in the middle of a write, and a shared or damaged `.prova/`.
//!
//! A limit on the size of files stands in for the first two, and strikes at the same byte each time:
//! the system kills a process that writes past it, or fails the write if the signal is ignored.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output, Stdio};

use crate::Sandbox;
use crate::sandbox::{Tree, tree};
use crate::stopping::eventually;

/// For each way to write: the command, and a project where it changes `a` and then the larger `b`.
fn writers() -> [(&'static str, Sandbox); 5] {
    let long = "x".repeat(4096);
    let sources =
        |text: &str| Sandbox::new(&[("a.pulso", text), ("b.pulso", &format!("// {long}\n{text}"))]);
    let goldens = |body: &str| {
        let suite = format!("importe \"arquivos\"\nseja L = \"{long}\"\nteste \"t\" {{ {body} }}");
        Sandbox::new(&[("suite.pulso", &suite), ("g/a", "velho"), ("g/b", "velho")])
    };
    // The case's own files are under the limit too, so its large one is a hard link.
    let large = r#"processo.executar(["ln", recurso("suite.pulso"), "b"])"#;
    let trees = goldens(&format!(r#"arquivos.escrever("a", ""); {large}; assert_pasta(".", "g")"#));
    trees.write("suite.pulso", [b"importe \"processo\"\n", &*trees.read("suite.pulso")].concat());
    [
        ("fmt", sources("exporte   seja X=1\n")),
        ("check --fix", sources("importe \"json\"\n")),
        ("accept", sources("teste \"t\" { assert_eq(1 + 1, _) }\n")),
        ("accept", goldens(r#"assert_arquivo("novo", "g/a"); assert_arquivo(L, "g/b")"#)),
        ("accept", trees),
    ]
}

fn with_small_files(project: &Sandbox, setup: &str, command: &str) -> Output {
    let script = format!("ulimit -c 0; ulimit -f 2; {setup}; exec \"$0\" {command}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_prova")]).current_dir(&project.root);
    shell.env("TMPDIR", project.root.with_file_name("tmp")).env("PROVA_LANG", "pt");
    shell.output().unwrap()
}

/// Runs the command again without the fault. What the fault left must be `a` as it ends up, and
/// everything else as it started.
fn assert_whole_and_resumable(project: &Sandbox, command: &str, before: &Tree, left: &Tree) {
    project.prova(&Vec::from_iter(command.split(' '))).exits(0);
    let after = tree(&project.root);
    for (path, old) in before {
        let name = path.file_stem().unwrap();
        assert_eq!(after[path] != *old, name == "a" || name == "b", "{command}: {path:?}");
        let whole = if name == "a" { &after[path] } else { old };
        assert_eq!(left.get(path), Some(whole), "{command}: {path:?}");
    }
}

#[test]
fn a_full_disk_leaves_each_file_whole_and_says_which_were_written() {
    for (command, project) in writers() {
        let before = tree(&project.root);
        let output = with_small_files(&project, "trap '' XFSZ", command);
        let report = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{command}: {report}");
        assert!(report.contains("o arquivo é grande demais"), "{report}");
        let account = report.trim_end().lines().last().unwrap();
        assert!(account.ends_with(" a.pulso") || account.ends_with(" g/a"), "{report}");
        let left = tree(&project.root);
        assert!(left.keys().eq(before.keys()), "{command} left a temporary file");
        assert_whole_and_resumable(&project, command, &before, &left);
    }
}

#[test]
fn a_kill_in_the_middle_of_a_write_leaves_each_file_whole() {
    for (command, project) in writers() {
        let before = tree(&project.root);
        let output = with_small_files(&project, ":", command);
        assert!(output.status.signal().is_some(), "{command}: {output:?}");
        let left = tree(&project.root);
        if cfg!(target_os = "linux") {
            assert!(left.keys().eq(before.keys()), "{command} left a temporary file");
        }
        assert_whole_and_resumable(&project, command, &before, &left);
    }
}

#[test]
fn a_run_keeps_the_failures_that_another_stored_meanwhile() {
    let project = Sandbox::suite(
        r#"importe "processo"
        teste "lento" {
          seja espera = "touch começou; until [ -e siga ]; do sleep 0.02; done; exit 1"
          assert_eq(processo.executar(["sh", "-c", espera], pasta: recurso(".")).codigo, 0)
        }
        teste "r${n}" para n em 0..6 { assert(n < 0) }"#,
    );
    let start = |name: &str| {
        let mut command = project.command(&["test", "--timeout", "120000", name]);
        command.stdout(Stdio::null()).spawn().unwrap()
    };
    let slow = start("lento");
    eventually("the slow case starts", || project.root.join("começou").exists());
    let quick: Vec<_> = (0..6).map(|n| start(&format!("r{n}"))).collect();
    let fails = |mut run: std::process::Child| assert_eq!(run.wait().unwrap().code(), Some(1));
    quick.into_iter().for_each(fails);
    project.write("siga", "");
    fails(slow);
    assert_eq!(project.prova(&["list", "--failed"]).exits(0).stdout.lines().count(), 7);
}

#[test]
fn a_damaged_state_folder_changes_no_result_and_leads_no_write_outside() {
    let damages = [
        ": > \"$f\"",
        "head -c 20 \"$f\" > cut; mv cut \"$f\"",
        "echo '[1, {\"version\": 1}]' > \"$f\"",
        "rm \"$f\"; mkdir \"$f\"",
        "rm \"$f\"; mkfifo \"$f\"",
        "rm \"$f\"; ln -s ../../tmp/fora \"$f\"",
        "rm -r .prova; : > .prova",
        "rm -r .prova; ln -s ../tmp .prova",
    ];
    for damage in damages {
        let project = Sandbox::suite("propriedade \"p\" (n: Inteiro) { assert(n < 5) }");
        let first = project.prova(&["test"]).exits(1).stdout;
        let script = format!("for f in .prova/* .prova/.gitignore; do {damage}; done");
        let damaged = Command::new("sh").args(["-c", &script]).current_dir(&project.root).status();
        assert!(damaged.unwrap().success(), "{damage}");
        assert_eq!(project.prova(&["test"]).exits(1).stdout, first, "{damage}");
        assert_eq!(tree(&project.root.with_file_name("tmp")), Tree::new(), "{damage}");
    }
}

#[test]
fn the_state_folder_ignores_itself_again_after_a_write_that_was_cut_short() {
    let project = Sandbox::suite("teste \"t\" { assert(1 > 2) }");
    project.write(".prova/.gitignore", "");
    project.prova(&["test"]).exits(1);
    assert_eq!(fs::read(project.root.join(".prova/.gitignore")).unwrap(), b"*\n");
}
