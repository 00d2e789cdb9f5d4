//! `--watch`, driven through the disk and its keys.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::Value;

use crate::sandbox::Sandbox;

struct Watching {
    project: Sandbox,
    child: Child,
    events: Receiver<Value>,
}

impl Watching {
    fn start(files: &[(&str, &str)]) -> Self {
        let project = Sandbox::new(files);
        let options = ["--timeout", "600000", "--format", "json", "--junit", "relatorio/junit.xml"];
        let mut command = project.command(&[&["test", "--watch"], &options[..]].concat());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let (sender, events) = mpsc::channel();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let mut parsed = lines.map(|line| serde_json::from_str(&line).unwrap());
        std::thread::spawn(move || parsed.try_for_each(|event| sender.send(event)));
        Self { project, child, events }
    }

    fn event(&self) -> Value {
        self.events.recv_timeout(Duration::from_secs(60)).expect("no event came")
    }

    /// The next run that is not overtaken, as `name outcome, …`.
    fn run(&self) -> String {
        let events =
            std::iter::repeat_with(|| self.event()).take_while(|it| it["type"] != "SuiteFinished");
        let results = events.filter_map(|it| {
            Some(format!("{} {}", it["id"].as_str()?.rsplit("::").next()?, it["outcome"].as_str()?))
        });
        let mut results: Vec<String> = results.collect();
        results.sort();
        let results = results.join(", ");
        if results.contains("cancelled") { self.run() } else { results }
    }

    /// Saves in one step, so that a busy machine cannot make two saves of it.
    fn save(&self, name: &str, text: &str) {
        self.project.write("../novo", text);
        std::fs::rename(self.project.root.with_file_name("novo"), self.project.root.join(name))
            .unwrap();
    }

    fn press(&mut self, key: &str) {
        self.child.stdin.as_ref().unwrap().write_all(key.as_bytes()).unwrap();
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

const CODE: &str = "exporte funcao um() -> Inteiro { 1 }\nexporte funcao dois() -> Inteiro { 2 }\n";

const SUITE: &str = r#"importe "arquivos"
importe { dois, um } de "./codigo"
teste "um" { assert_eq(um(), 1) }
teste "dois" { assert_eq(dois(), 2) }
teste "lê" { assert_eq(arquivos.ler(recurso("dado.txt")), "a") }
teste "linha ${n}" para n em arquivos.ler(recurso("linhas.txt")).linhas() { assert_ne(n, "") }
"#;

fn watching() -> Watching {
    let files =
        [("codigo.pulso", CODE), ("suite.pulso", SUITE), ("dado.txt", "a"), ("linhas.txt", "1")];
    let watching = Watching::start(&files);
    assert_eq!(watching.run(), "dois passed, linha 1 passed, lê passed, um passed");
    watching
}

#[test]
fn each_save_runs_exactly_the_cases_that_it_affects() {
    let watching = watching();
    // These two start no run, or that would be the next one.
    watching.save("codigo.pulso", &format!("// Um comentário.\n{CODE}"));
    watching.save("outro.txt", "");
    watching.save("codigo.pulso", &CODE.replace("{ 1 }", "{ 3 }"));
    assert_eq!(watching.run(), "um failed");
    watching.save("dado.txt", "b");
    assert_eq!(watching.run(), "lê failed");
    watching.save("linhas.txt", "2\n3");
    assert_eq!(watching.run(), "linha 2 passed, linha 3 passed");
    watching.save("novo.pulso", "teste \"novo\" {}\n");
    assert_eq!(watching.run(), "novo passed");
    std::fs::remove_file(watching.project.root.join("codigo.pulso")).unwrap();
    assert_eq!(watching.run(), "dois blocked, um blocked");
    watching.save("codigo.pulso", CODE);
    assert_eq!(watching.run(), "dois passed, um passed");
    watching.save("prova.toml", "exclude = [\"suite.pulso\"]\n");
    assert_eq!(watching.run(), "novo passed");
}

#[test]
fn a_save_overtakes_an_endless_run() {
    let watching = watching();
    watching.save("codigo.pulso", &CODE.replace("{ 1 }", "{ enquanto verdadeiro {} }"));
    while watching.event()["type"] != "CaseStarted" {}
    watching.save("codigo.pulso", CODE);
    assert_eq!(watching.run(), "um passed");
}

#[test]
fn keys_run_the_failed_run_all_and_quit() {
    let mut watching = watching();
    watching.save("dado.txt", "b");
    assert_eq!(watching.run(), "lê failed");
    watching.press("f");
    assert_eq!(watching.run(), "lê failed");
    watching.press("a");
    assert_eq!(watching.run(), "dois passed, linha 1 passed, lê failed, um passed");
    watching.press("q");
    assert_eq!(watching.child.wait().unwrap().code(), Some(0));
}
