//! JUnit, shards, Bazel's protocol and shell completions.

use crate::sandbox::{Run, Sandbox};

#[test]
fn junit_is_valid_xml_whatever_a_case_prints() {
    let project = Sandbox::suite(
        r#"teste "<a> & \"b\" \u{1}" {
  imprimir("]]> \0 \u{1B}[31m \u{FFFF} \u{B} fim")
  assert_eq("\u{FFFE}<", "&", "\u{8}")
}
teste "igual" {}
teste "igual" {}
"#,
    );
    project.prova(&["test", "--junit", "novo/junit.xml"]).exits(1);
    let text = String::from_utf8(project.read("novo/junit.xml")).unwrap();
    let document = roxmltree::Document::parse(&text).unwrap();
    let tagged = |tag| document.descendants().filter(move |node| node.has_tag_name(tag));
    let names: Vec<_> = tagged("testcase").filter_map(|case| case.attribute("name")).collect();
    assert_eq!(names, [r#"<a> & "b" \u{1}"#, "igual", "igual #2"]);
    let output = tagged("system-out").next().unwrap().text().unwrap();
    assert_eq!(output, "]]> \\u{0} \\u{1B}[31m \u{FFFD} \\u{B} fim\n");
}

#[test]
fn a_report_that_cannot_be_written_is_an_error() {
    let project = Sandbox::suite("teste \"a\" {}\n");
    let run = project.prova(&["test", "--junit", "suite.pulso/junit.xml"]).exits(2);
    assert!(run.stderr.contains("suite.pulso/junit.xml"));
}

#[test]
fn bazels_shards_run_each_case_once() {
    let project = Sandbox::suite(
        "teste \"caso ${n}\" para n em 0..5 { assert(n != 3) }\nteste \"outro\" {}\n",
    );
    let outside = project.root.with_file_name("tmp");
    let mut names = Vec::new();
    for shard in 0..6 {
        let (status, xml) =
            (outside.join(format!("{shard}.status")), outside.join(format!("{shard}.xml")));
        let mut command = project.command(&["test", "--format", "json"]);
        command.env("TEST_TOTAL_SHARDS", "6").env("TEST_SHARD_INDEX", shard.to_string());
        command.env("TEST_SHARD_STATUS_FILE", &status).env("XML_OUTPUT_FILE", &xml);
        command.env("TESTBRIDGE_TEST_ONLY", "caso").env("TEST_TMPDIR", &outside);
        names.extend(Run::of(&mut command, b"").exits((shard == 3).into()).names("CaseFinished"));
        assert!(status.exists() && xml.exists());
    }
    assert_eq!(names, ["caso 0", "caso 1", "caso 2", "caso 3", "caso 4"]);
    assert!(!project.root.join(".prova").exists());
}

#[test]
fn scratch_folders_go_to_bazels_temporary_folder() {
    let project = Sandbox::suite(
        "importe \"arquivos\"\nteste \"a\" { assert(arquivos.absoluto(\".\").comeca_com(recurso(\"bazel\"))) }\n",
    );
    project.write("bazel/.gitkeep", "");
    Run::of(project.command(&["test"]).env("TEST_TMPDIR", project.root.join("bazel")), b"")
        .exits(0);
}

#[cfg(unix)]
#[test]
fn bash_completes_an_option() {
    let project = Sandbox::new(&[]);
    let script = project.prova(&["completions", "bash"]).exits(0).stdout
        + "COMP_WORDS=(prova test --fail-f); COMP_CWORD=2; _prova prova --fail-f test; echo $COMPREPLY";
    let run = Run::of(&mut std::process::Command::new("bash"), script.as_bytes());
    assert_eq!(run.exits(0).stdout, "--fail-fast\n");
}

#[test]
fn junit_gives_each_case_a_name_of_its_own() {
    let project = Sandbox::suite(&"teste \"a\\tb\" {}\ngrupo \"g\" { teste \"c\" {} }\n".repeat(2));
    project.prova(&["test", "--junit", "junit.xml"]).exits(0);
    let report = String::from_utf8(project.read("junit.xml")).unwrap();
    let report = roxmltree::Document::parse(&report).unwrap();
    let cases = report.descendants().filter(|node| node.has_tag_name("testcase"));
    let names = Vec::from_iter(cases.filter_map(|case| case.attribute("name")));
    assert_eq!(names, [r"a\tb", "g › c", r"a\tb #2", "g #2 › c"]);
}

#[test]
fn quoted_source_is_no_workflow_command() {
    let project = Sandbox::suite("teste \"a\" { \"##[error]\" + 1 }\n");
    let run = project.prova(&["test", "--format", "github"]).exits(1);
    let printed = run.stdout + &run.stderr;
    assert!(printed.lines().all(|line| !line.contains("##[")), "{printed}");
}
