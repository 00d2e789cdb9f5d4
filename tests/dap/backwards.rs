use serde_json::json;

use crate::client::Client;

const WRONG: &str = r#"
funcao somar(n: Inteiro) -> Inteiro {
  var total = 0
  para i em 0..n {
    total += i
  }
  total
}
teste "t" {
  var x = 1
  imprimir("uma vez")
  x = somar(200000) + somar(3)
  se x > 0 { x = -x }
  assert_eq(x, 0)
}"#;

#[test]
fn from_a_failure_it_walks_back_over_calls_to_the_start() {
    let mut client = Client::debugging(WRONG, &[]);
    client.stop("exception");
    for (line, x) in [
        ("se x > 0 { x = -x }", "19999900003"),
        ("x = somar(200000) + somar(3)", "1"),
        ("imprimir(\"uma vez\")", "1"),
    ] {
        assert_eq!((&*client.step("stepBack"), &*client.watch("x")), (line, x));
    }
    assert_eq!([client.step("stepBack"), client.step("stepBack")], ["var x = 1"; 2]);
    client.go("continue").stop("exception");
    assert_eq!(client.go("continue").outcomes(), ["failed"]);
    assert_eq!(client.output("stdout"), "uma vez\n");
}

#[test]
fn step_back_retraces_step_over_and_leaves_a_call_at_its_line() {
    let mut client = Client::new(WRONG);
    client.break_at(&[json!({ "line": client.line("var total"), "condition": "n == 3" })]);
    client.start(json!({}));
    let mut trail = vec![client.stop("breakpoint")];
    trail.extend((0..8).map(|_| client.step("next")));
    assert_eq!(trail.pop().unwrap(), "total");
    for line in trail.iter().rev() {
        assert_eq!(&client.step("stepBack"), line);
    }
    assert_eq!(client.step("stepBack"), "x = somar(200000) + somar(3)");
}

#[test]
fn the_finest_step_back_enters_a_call_that_has_returned() {
    let mut client = Client::debugging(WRONG, &["se x > 0"]);
    client.stop("breakpoint");
    client.ask("stepBack", json!({ "threadId": 1, "granularity": "instruction" }));
    assert_eq!((&*client.stop("step"), &*client.watch("total")), ("total", "3"));
}

#[test]
fn reverse_continue_finds_the_latest_hit_and_then_the_start() {
    let mut client = Client::debugging(WRONG, &[]);
    client.stop("exception");
    client.break_at(&[json!({ "line": client.line("total += i") })]);
    for (n, i) in [(3, 2), (3, 1), (3, 0), (200_000, 199_999)] {
        client.go("reverseContinue").stop("breakpoint");
        assert_eq!(client.watch("(n, i)"), format!("({n}, {i})"));
    }
    client.break_at(&[json!({ "line": client.line("total += i"), "condition": "i == 190000" })]);
    client.go("reverseContinue").stop("breakpoint");
    assert_eq!(client.watch("total"), "18049905000");
    client.break_at(&[]);
    assert_eq!(client.go("reverseContinue").stop("entry"), "var x = 1");
}

const EFFECTS: &str = r#"
importe "arquivos"
importe "aleatorio"
importe "tempo"
funcao principal() {
  var fator = 1
  seja sorte = (ler_linha(), aleatorio.real(), tempo.agora())
  imprimir(fator)
  arquivos.acrescentar("diario.txt", "uma vez")
  imprimir("fim")
}"#;

fn at_the_end() -> Client {
    let mut client = Client::debugging(EFFECTS, &["fim"]);
    client.await_output("espera uma entrada");
    client.evaluate("repl", "digitada").unwrap();
    client.stop("breakpoint");
    client
}

#[test]
fn what_came_from_outside_is_replayed_and_not_done_again() {
    let mut client = at_the_end();
    let first = client.watch("sorte");
    assert!(first.starts_with("(\"digitada\""), "{first}");
    client.go("reverseContinue").stop("entry");
    client.go("continue").stop("breakpoint");
    assert_eq!(client.watch("sorte"), first);
    client.go("continue").event("terminated");
    assert_eq!(client.output("stdout"), "1\nfim\n");
    assert_eq!(std::fs::read_to_string(client.path("diario.txt")).unwrap(), "uma vez");
}

#[test]
fn an_edit_in_the_past_makes_a_new_future_until_it_is_stepped_back_over() {
    let mut client = at_the_end();
    client.step("stepBack");
    assert_eq!(client.step("stepBack"), "imprimir(fator)");
    client.evaluate("repl", "fator = 2").unwrap();
    client.go("continue").stop("breakpoint");
    for fator in ["2", "2", "1"] {
        client.step("stepBack");
        assert_eq!(client.watch("fator"), fator);
    }
    client.go("continue").stop("breakpoint");
    assert_eq!(client.output("stdout"), "1\n2\n");
    assert_eq!(std::fs::read_to_string(client.path("diario.txt")).unwrap(), "uma vez");
}
