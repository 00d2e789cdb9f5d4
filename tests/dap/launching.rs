use std::process::Command;

use serde_json::{Value, json};

use crate::client::Client;

const SUITE: &str = r#"
importe "aleatorio"
importe "arquivos"
importe "tempo"
grupo "g" {
  antes { arquivos.escrever("n.txt", "${aleatorio.inteiro(0..1000000)} ${tempo.agora()}") }
  depois { imprimir(arquivos.ler("n.txt")) }
  teste "linha ${n}" para n em [1, 2] { assert_eq(n, 1) }
}
@ignorar("hoje não")
teste "ignorado" {}
@falha_esperada("sabida")
teste "esperado" { falhar("x") }
teste "simulado" { simular(tempo.agora, || 5); assert_eq(tempo.agora(), 5) }
teste "bloqueado" { nada() }
teste "erro" { [1][2] }
"#;

#[test]
fn the_events_are_those_of_a_normal_run() {
    let mut client = Client::new(SUITE);
    client.start(json!({ "noDebug": true }));
    assert_eq!(client.event("exited")["exitCode"], 1);
    let mut normal = Command::new(env!("CARGO_BIN_EXE_prova"));
    let normal =
        normal.args(["test", "-j", "1", "--format", "json"]).current_dir(client.path("")).output();
    let lines = String::from_utf8(normal.unwrap().stdout).unwrap();
    let by_case = |mut events: Vec<Value>| {
        events.iter_mut().for_each(|event| event["durationUs"] = Value::Null);
        events.sort_by_key(|event| event["id"].to_string());
        events
    };
    let normal = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(by_case(client.test_events()), by_case(normal));
}

#[test]
fn a_skipped_tag_leaves_a_case_out_unless_it_is_named() {
    let text = "@tags(\"lento\")\nteste \"a\" { ignorar(\"\") }\nteste \"b\" {}";
    for (id, outcome) in [("a.pulso", "passed"), ("a.pulso::a", "ignored")] {
        let mut client = Client::new(text);
        std::fs::write(client.path("prova.toml"), "skip-tag = [\"lento\"]").unwrap();
        client.start(json!({ "include": [id] }));
        assert_eq!(client.outcomes(), [outcome]);
    }
}

#[test]
fn one_row_is_debugged_alone() {
    let mut client = Client::new(SUITE);
    client.start(json!({ "include": ["a.pulso::g::linha 2"] }));
    client.stop("exception");
    assert_eq!(client.variables("Locais"), ["n: Inteiro = 2"]);
    assert_eq!(client.go("continue").outcomes(), ["failed"]);
}

#[test]
fn unsaved_text_runs_and_moves_the_breakpoints() {
    let mut client = Client::new("teste \"t\" {\n  imprimir(\"salvo\")\n}\n\n");
    assert_eq!(client.break_at(&[json!({ "line": 2 })])[0]["line"], 2);
    let path = client.path("a.pulso").to_str().unwrap().to_owned();
    client.start(json!({ "overlays": { path: "teste \"t\" {\n\n  imprimir(\"novo\")\n}" } }));
    assert_eq!(client.event("breakpoint")["breakpoint"]["line"], 3);
    client.stop("breakpoint");
    assert_eq!(client.go("continue").outcomes(), ["passed"]);
    assert_eq!(client.output("stdout"), "novo\n");
}

const ECHO: &str = r#"
importe "sistema"
funcao principal() {
  imprimir_erro(sistema.argumentos())
  imprimir((ler_linha(), ler_entrada()))
  sistema.sair(3)
}"#;

#[test]
fn a_program_gets_its_arguments_and_its_input() {
    let mut given = Client::new(ECHO);
    given.start(json!({ "args": ["a b"], "input": "um\ndois\n" }));
    let mut typed = Client::debugging(ECHO, &[]);
    typed.await_output("espera uma entrada");
    for line in ["um", "dois", "^D"] {
        typed.evaluate("repl", line).unwrap();
    }
    for client in [&mut given, &mut typed] {
        assert_eq!(client.event("exited")["exitCode"], 3);
        assert_eq!(client.output("stdout"), "(\"um\", \"dois\\n\")\n");
    }
    assert_eq!(given.output("stderr"), "[\"a b\"]\n");
}

#[test]
fn a_launch_that_cannot_start_says_why_and_another_can() {
    let mut client = Client::new(SUITE);
    let unknown = client.launch(json!({ "include": ["a.pulso::outro"] })).unwrap_err();
    assert!(unknown.contains("a.pulso::outro"), "{unknown}");
    let broken = client.launch(json!({ "include": ["a.pulso::bloqueado"] })).unwrap_err();
    assert!(broken.contains("a.pulso:15:21") && broken.contains("`nada`"), "{broken}");
    for (program, reason) in [("a.pulso", "principal"), ("b.pulso", "não existe")] {
        let error = client.launch(json!({ "program": client.path(program) })).unwrap_err();
        assert!(error.contains(reason), "{error}");
    }
    client.start(json!({ "include": ["a.pulso::simulado"] }));
    assert_eq!(client.outcomes(), ["blocked", "passed"]);
}

#[test]
fn bad_messages_do_not_end_the_session() {
    let mut client = Client::debugging(SUITE, &["antes"]);
    client.stop("breakpoint");
    client.write(b"Content-Length: 5\r\n\r\n{nope");
    client.write(b"Content-Length: x\r\n\r\n");
    assert!(client.request("fly", json!({})).unwrap_err().contains("fly"));
    assert!(client.request("scopes", json!({ "frameId": "um" })).unwrap_err().contains("scopes"));
    assert!(client.request("scopes", json!({ "frameId": 99 })).is_err());
    assert!(client.request("variables", json!({ "variablesReference": 99 })).is_err());
    assert_eq!(client.output("console").matches("malformada").count(), 2);
    assert_eq!(client.watch("1 + 1"), "2");
}

#[test]
fn messages_and_lines_follow_the_client() {
    let mut client = Client::new(SUITE);
    client
        .ask("initialize", json!({ "adapterID": "prova", "locale": "de", "linesStartAt1": false }));
    assert_eq!(client.break_at(&[json!({ "line": 0 })])[0]["line"], client.line("antes") - 1);
    assert_eq!(client.launch(json!({ "include": ["x"] })), Err("no test has the id `x`".into()));
}
