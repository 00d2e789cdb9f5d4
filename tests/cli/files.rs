//! Which files are found, and that they read the same however they were saved.

use crate::sandbox::{Run, Sandbox};

const PASSING: &str = "teste \"a\" {}\n";

fn listed(project: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let run = project.prova(&[&["list", "--format", "json"], arguments].concat()).exits(0);
    run.json().iter().map(|case| case["file"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn only_the_projects_own_gitignore_files_count() {
    let project = Sandbox::new(&[
        ("../.gitignore", "*.pulso\n"),
        (".gitignore", "\u{FEFF}gerado/\r\nvelho_*\r\n"),
        ("a/.gitignore", "!velho_bom.pulso\n"),
    ]);
    for name in ["gerado/x", "velho_1", "a/velho_2", "a/velho_bom", "a/novo", "._lixo"] {
        project.write(format!("{name}.pulso"), PASSING);
    }
    assert_eq!(listed(&project, &[]), ["a/novo.pulso", "a/velho_bom.pulso"]);
    assert_eq!(listed(&project, &["a"]), ["a/novo.pulso", "a/velho_bom.pulso"]);
    assert_eq!(listed(&project, &["gerado"]), ["gerado/x.pulso"]);
}

#[cfg(unix)]
#[test]
fn discovery_follows_a_link_to_a_file_but_not_to_a_folder() {
    use std::os::unix::fs::symlink;
    let project = Sandbox::new(&[("../fora/x.pulso", PASSING)]);
    symlink("../fora/x.pulso", project.root.join("arquivo.pulso")).unwrap();
    symlink("../fora", project.root.join("pasta")).unwrap();
    symlink("nada", project.root.join(".#trava.pulso")).unwrap();
    let pipes = ["pipe.pulso", ".gitignore"].map(|name| project.root.join(name));
    let fifo = std::process::Command::new("mkfifo").args(pipes).status();
    assert!(fifo.unwrap().success());
    assert_eq!(listed(&project, &[]), ["arquivo.pulso"]);
}

#[test]
fn the_root_is_the_settings_folder_or_the_current_one_or_the_one_given() {
    let project = Sandbox::new(&[("a/b/x.pulso", PASSING), ("c/y.pulso", PASSING)]);
    let id_from = |folder: &str, path: &str| {
        let mut command = project.command(&["list", "--format", "json", path]);
        Run::of(command.current_dir(project.root.join(folder)), b"").exits(0).json()[0]["id"]
            .clone()
    };
    assert_eq!(id_from("a", "b"), "b/x.pulso::a");
    assert_eq!(id_from("c", "../a/b"), "x.pulso::a");
    project.write("prova.toml", "");
    assert_eq!(id_from("a", "b"), "a/b/x.pulso::a");
    assert_eq!(id_from("c", "a/b/x.pulso::a"), "a/b/x.pulso::a");
}

pub fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    vec![
        text.into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

#[test]
fn a_report_is_the_same_however_the_file_was_saved() {
    let text = "// é\nteste \"ação\" {\n  assert_eq(\n    \"é😀\",\n    \"e\",\n  )\n}\n\n\
                teste \"b\" { imprimir(\"é\" + 1) }\n";
    let project = Sandbox::new(&[]);
    let reports = saved_forms(text).into_iter().map(|bytes| {
        project.write("suite.pulso", bytes);
        let run = project.prova(&["test"]).exits(1);
        run.stdout + &run.stderr
    });
    let reports: Vec<String> = reports.collect();
    assert!(reports[0].contains("suite.pulso:3:3\n"), "{}", reports[0]);
    reports.iter().for_each(|report| assert_eq!(report, &reports[0]));
}

#[test]
fn decomposed_names_have_composed_ids_and_can_be_imported() {
    let project = Sandbox::new(&[
        (
            "lic\u{327}a\u{303}o/ac\u{327}a\u{303}o.pulso",
            "exporte seja UM = 1\nteste \"e\u{301}\" {}\n",
        ),
        ("suite.pulso", "importe { UM } de \"./lição/ação\"\nteste \"usa\" { assert_eq(UM, 1) }\n"),
    ]);
    project.prova(&["test"]).exits(0);
    let run = project.prova(&["test", "--format", "json", "lição/ação.pulso::é"]).exits(0);
    assert_eq!(run.json()[1]["id"], "lição/ação.pulso::é");
}

#[cfg(target_os = "linux")]
#[test]
fn two_files_whose_ids_would_be_the_same_fail_the_run() {
    use std::os::unix::ffi::OsStrExt;
    let pairs: [[&[u8]; 2]; 2] =
        [["é.pulso".as_bytes(), "e\u{301}.pulso".as_bytes()], [b"\xE8.pulso", b"\xE9.pulso"]];
    for [first, second] in pairs {
        let project = Sandbox::new(&[]);
        project.write(std::ffi::OsStr::from_bytes(first), PASSING);
        project.write(std::ffi::OsStr::from_bytes(second), "teste \"b\" {}");
        let run = project.prova(&["test", "--format", "json"]).exits(1);
        assert!(run.stderr.contains("dois arquivos se chamam"), "{}", run.stderr);
        assert_eq!(run.names("CaseFinished"), ["a"]);
    }
}

#[test]
fn patterns_match_however_their_accents_are_encoded() {
    for (written, on_disk) in [("é", "e\u{301}"), ("e\u{301}", "é")] {
        let project = Sandbox::suite(PASSING);
        project.write("prova.toml", format!("exclude = [\"caf{written}/\"]"));
        project.write(format!("caf{on_disk}/x.pulso"), PASSING);
        project.write(format!("p{on_disk}/.gitignore"), format!("/{written}.pulso"));
        project.write(format!("p{on_disk}/{on_disk}.pulso"), PASSING);
        assert_eq!(listed(&project, &[]), ["suite.pulso"]);
    }
}

#[test]
fn settings_are_the_same_however_they_were_saved_or_pasted() {
    let project = Sandbox::new(&[("a.pulso", PASSING), ("é.pulso", PASSING)]);
    let settings = "changed = false\nexclude = [\"é.pulso\"]\n";
    let pasted = settings.replace(' ', "\u{A0}");
    for bytes in [saved_forms(settings), saved_forms(&pasted)].concat() {
        project.write("prova.toml", bytes);
        assert_eq!(listed(&project, &[]), ["a.pulso"]);
    }
}

#[test]
fn a_file_that_is_not_utf8_is_named_with_its_line_and_the_others_still_run() {
    let project = Sandbox::suite(PASSING);
    project.write("latin1.pulso", b"// ok\r\nteste \"a\xE7\xE3o\" {}\n");
    let run = project.prova(&["test", "a"]).exits(1);
    assert!(
        run.stderr.contains("latin1.pulso") && run.stderr.contains("linha 2, coluna 9"),
        "{}",
        run.stderr
    );
    assert!(run.stdout.starts_with("PASSOU a "));
}

#[test]
fn history_ignores_itself_and_is_never_needed() {
    let project = Sandbox::suite(PASSING);
    project.prova(&["test"]).exits(0);
    assert!(!project.root.join(".prova").exists());
    project.write("suite.pulso", "teste \"a\" { falhar(\"x\") }\n");
    project.prova(&["test"]).exits(1);
    assert_eq!(project.read(".prova/.gitignore"), b"*\n");
    for damaged in ["{\"version\":99,\"notPassed\":[\"suite.pulso::a\"],\"durationsMs\":{}}", "\0{"]
    {
        project.write(".prova/history.json", damaged);
        project.prova(&["test", "--failed"]).exits(4);
        project.prova(&["test"]).exits(1);
    }
    std::fs::remove_dir_all(project.root.join(".prova")).unwrap();
    project.write(".prova", "a file in the folder's way");
    assert_eq!(project.prova(&["test"]).exits(1).stderr, "");
}
