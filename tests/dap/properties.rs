//! A property is debugged on one input.

use std::process::Command;

use serde_json::json;

use crate::client::Client;

const BOUNDED: &str =
    "propriedade \"p\" (xs: Lista<Inteiro>) {\n  seja n = xs.tamanho()\n  assert(n < 2)\n}\n";

/// Stopped in the property, which failed on `[0, 0]` before it got this condition.
fn after_a_failure(condition: &str) -> Client {
    let mut client = Client::new(BOUNDED);
    let mut prova = Command::new(env!("CARGO_BIN_EXE_prova"));
    prova.arg("test").env_remove("TEST_TMPDIR").current_dir(client.path("")).output().unwrap();
    std::fs::write(client.path("a.pulso"), BOUNDED.replace("n < 2", condition)).unwrap();
    client.break_at(&[json!({ "line": 2 })]);
    client.start(json!({}));
    client.stop("breakpoint");
    client
}

#[test]
fn a_mended_property_is_debugged_on_its_last_counterexample() {
    let mut client = after_a_failure("n >= 0");
    assert_eq!(client.watch("xs"), "[0, 0]");
    assert_eq!(client.go("continue").outcomes(), ["passed"]);
}

#[test]
fn one_that_now_fails_on_another_input_is_debugged_on_that() {
    let mut client = after_a_failure("n < 3");
    assert_eq!(client.watch("xs"), "[0, 0, 0]");
    client.go("continue").stop("exception");
    assert_eq!(client.go("continue").outcomes(), ["failed"]);
}

#[test]
fn without_one_it_starts_on_the_input_that_a_run_fails_on() {
    let mut client = Client::debugging(BOUNDED, &["seja n"]);
    client.stop("breakpoint");
    assert_eq!(client.watch("xs"), "[0, 0]");
    client.go("continue").stop("exception");
    assert_eq!(client.go("continue").outcomes(), ["failed"]);
}

#[test]
fn the_search_for_an_input_ends_with_the_client() {
    let source = "@tempo_limite(600000)\npropriedade \"p\" (n: Inteiro) { enquanto verdadeiro {} }";
    let mut client = Client::new(source);
    client.send("launch", json!({ "root": client.path("") }));
    client.send("terminate", json!({}));
    assert!(client.response().is_ok() && client.response().is_ok());
    assert_eq!(client.outcomes(), ["cancelled"]);
}

#[test]
fn a_property_that_holds_is_debugged_on_an_input_that_it_does_not_discard() {
    let source = "propriedade \"p\" (n: Inteiro) {\n  suponha(n > 3)\n  assert(n > 0)\n}\n";
    let mut client = Client::debugging(source, &["assert"]);
    client.stop("breakpoint");
    assert_eq!(client.watch("n > 3"), "verdadeiro");
    assert_eq!(client.go("continue").outcomes(), ["passed"]);
}
