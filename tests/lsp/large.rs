//! A project with so many files that the server does not keep them all checked.

use serde_json::{Value, json};

use crate::client::{Editor, list};

const FILES: usize = 250;

/// Each file imports from the one at half its number. The last has an error, and one a warning.
fn project() -> Editor {
    let editor = Editor::spawn("grande", &[]);
    for n in 0..FILES {
        let (other, padding) = (n / 2, "// Só para o arquivo ter algum tamanho.\n".repeat(20));
        let (import, body) = match n {
            0 => (String::new(), "x".into()),
            100 => (format!("importe {{ f{other} }} de \"./m{other}\""), "x".into()),
            _ => (format!("importe {{ f{other} }} de \"./m{other}\""), format!("f{other}(x)")),
        };
        let result = if n == FILES - 1 { "Texto" } else { "Inteiro" };
        let function = format!("exporte funcao f{n}(x: Inteiro) -> {result} {{ {body} }}");
        editor.write(&format!("m{n}.pulso"), &format!("{import}\n{padding}{function}\n"));
    }
    editor
}

fn is_from(source: &str) -> impl Fn(&[Value]) -> bool {
    move |shown| shown.iter().any(|it| it["source"] == source)
}

#[test]
fn files_that_nobody_opened_get_their_errors_and_lints() {
    let mut editor = project();
    editor.initialize(|_| {});
    editor.pushed("m249.pulso", is_from("pulso"));
    editor.pushed("m100.pulso", is_from("crivo"));
    assert_eq!(editor.notifications("textDocument/publishDiagnostics").len(), 2);
}

#[test]
fn a_change_reaches_the_files_that_were_found_clean() {
    let mut editor = project();
    editor.initialize(|_| {});
    editor.pushed("m249.pulso", is_from("pulso"));
    editor.open("m30.pulso");
    editor.replace("m30.pulso", "exporte ", "");
    editor.pushed("m61.pulso", is_from("pulso"));
    editor.write("m40.pulso", "");
    editor.tell_changed(&["m40.pulso"]);
    editor.pushed("m80.pulso", is_from("pulso"));

    editor.open("m7.pulso");
    let mut params = editor.at("m7.pulso", "f3(x)");
    params["context"] = json!({ "includeDeclaration": true });
    assert_eq!(list(&editor.request("textDocument/references", params)).len(), 5);
}

#[test]
fn failures_stay_underlined_when_the_settings_change() {
    let mut editor = project();
    editor.write("falha.pulso", "teste \"a\" { assert_eq(1 + 1, 3) }\n");
    editor.initialize(|_| {});
    editor.run(&["falha.pulso"]);
    editor.pushed("falha.pulso", is_from("prova"));
    editor.write("prova.toml", "lang = \"en\"\n");
    editor.tell_changed(&["prova.toml"]);
    let is_outdated = |shown: &[Value]| shown.iter().any(|it| it["severity"] == 3);
    editor.pushed("falha.pulso", is_outdated);
}
