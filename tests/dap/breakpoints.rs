use serde_json::{Value, json};

use crate::client::Client;

const LOOP: &str = r#"
funcao nunca_chamada() {
  // um comentário

  imprimir("nunca")
}
teste "t" {
  var total = 0
  para i em 1..=6 {
    total += i
  }
  [1, 2].mapear(|n| n + total)
}
// o fim
"#;

/// The value of `i` at each stop of a breakpoint in the loop.
fn stops(mut breakpoint: Value, expected: &[&str]) -> Client {
    let mut client = Client::new(LOOP);
    breakpoint["line"] = client.line("total += i").into();
    client.break_at(&[breakpoint]);
    client.start(json!({}));
    for &i in expected {
        client.stop("breakpoint");
        assert_eq!(client.watch("i"), i);
        client.go("continue");
    }
    assert_eq!(client.outcomes(), ["passed"]);
    client
}

#[test]
fn a_breakpoint_moves_to_the_next_code_of_its_own_function() {
    let mut client = Client::new(LOOP);
    let placed = client.break_at(&[json!({ "line": 3 }), json!({ "line": client.line("o fim") })]);
    assert_eq!((&placed[0]["verified"], &placed[0]["line"]), (&json!(true), &json!(5)));
    assert_eq!(placed[1]["verified"], false);
    client.start(json!({}));
    assert_eq!(client.outcomes(), ["passed"]);
}

#[test]
fn conditions_and_hit_counts_choose_the_stops() {
    stops(json!({ "condition": "i % 2 == 0 && total > 1" }), &["4", "6"]);
    stops(json!({ "hitCondition": "3" }), &["3"]);
    stops(json!({ "hitCondition": ">= 5" }), &["5", "6"]);
    stops(json!({ "hitCondition": "%2", "condition": "i > 1" }), &["3", "5"]);
}

#[test]
fn a_wrong_condition_stops_and_says_why() {
    let client = stops(json!({ "condition": "totl > 1" }), &["1", "2", "3", "4", "5", "6"]);
    assert!(client.output("console").contains("`total`"), "{}", client.output("console"));
    for count in ["muitas", "% 0"] {
        let refused = Client::new(LOOP).break_at(&[json!({ "line": 8, "hitCondition": count })]);
        assert_eq!(refused[0]["verified"], false, "{count}");
    }
}

#[test]
fn a_logpoint_prints_and_goes_on() {
    let client =
        stops(json!({ "logMessage": "i={i} ${ \"é\" } {[total]}", "condition": "i < 3" }), &[]);
    assert!(client.output("console").starts_with("i=1 é [0]\ni=2 é [1]\n"));
}

#[test]
fn a_column_picks_the_closure_on_a_line() {
    let mut client = Client::new(LOOP);
    client.break_at(&[json!({ "line": client.line("mapear"), "column": 20 })]);
    client.start(json!({}));
    client.stop("breakpoint");
    assert_eq!(client.variables("Locais"), ["total: Inteiro = 21", "n: Inteiro = 1"]);
}

#[test]
fn breakpoints_are_set_and_cleared_while_it_runs() {
    let text =
        "funcao principal() {\nimprimir(\"vai\")\nvar n = 0\nenquanto n >= 0 {\nn += 1\n}\n}";
    let mut client = Client::debugging(text, &[]);
    client.await_output("vai");
    client.break_at(&[json!({ "line": 5 })]);
    assert_eq!(client.stop("breakpoint"), "n += 1");
    client.break_at(&[]);
    client.evaluate("repl", "n = -9").unwrap();
    assert_eq!(client.go("continue").event("exited")["exitCode"], 0);
}

#[test]
fn a_failure_stops_with_its_frame_and_values_in_view() {
    let text = r#"
funcao confere(n: Inteiro) {
  tente { falhar("capturado") } capture _ {}
  assert_eq([n], [4])
}
teste "falha" { confere(5) }
teste "erro" { imprimir(1 / 0) }"#;
    let mut client = Client::debugging(text, &[]);
    assert_eq!(client.stop("exception"), "assert_eq([n], [4])");
    assert_eq!(client.variables("Locais"), ["n: Inteiro = 5"]);
    assert_eq!(client.variables("Falha"), ["esperado: ? = [4]", "recebido: ? = [5]"]);
    let info = client.ask("exceptionInfo", json!({ "threadId": 1 }));
    assert!(info["description"].as_str().unwrap().contains("esperado: [4]"), "{info}");
    client.ask("setExceptionBreakpoints", json!({ "filters": ["assertion"] }));
    assert_eq!(client.go("continue").outcomes(), ["failed", "runtimeError"]);
}
