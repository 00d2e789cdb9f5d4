use serde_json::json;

use crate::client::Client;

const CALLS: &str = r#"
funcao par<T>(x: T) -> (T, T) {
  seja copia = x
  (x, copia)
}
teste "t" {
  seja p = par(2)
  seja dobros = [1, 2].mapear(|n| {
    n * p.0
  })
  assert_eq(par("a").1, "a")
}"#;

#[test]
fn step_over_stays_in_the_function() {
    let mut client = Client::new(CALLS);
    client.start(json!({ "stopOnEntry": true }));
    assert_eq!(client.stop("entry"), "seja p = par(2)");
    assert_eq!(client.step("next"), "seja dobros = [1, 2].mapear(|n| {");
    assert_eq!(client.step("next"), r#"assert_eq(par("a").1, "a")"#);
    assert_eq!(client.go("next").outcomes(), ["passed"]);
}

#[test]
fn step_in_enters_generics_and_closures_but_not_the_library() {
    let mut client = Client::debugging(CALLS, &["seja p"]);
    client.stop("breakpoint");
    assert_eq!(client.step("stepIn"), "seja copia = x");
    assert_eq!(client.step("stepOut"), "seja p = par(2)");
    client.step("stepIn");
    for n in ["1", "2"] {
        assert_eq!(client.step("stepIn"), "n * p.0");
        assert_eq!(client.watch("n"), n);
        let names: Vec<_> = client.frames().iter().map(|frame| frame["name"].clone()).collect();
        assert_eq!(names, ["anônima", "t"]);
    }
    assert_eq!(client.step("stepOut"), "seja dobros = [1, 2].mapear(|n| {");
    client.step("next");
    client.step("stepIn");
    assert_eq!(client.variables("Locais"), [r#"x: Texto = "a""#]);
    // The call was in the case's last statement, which is still there to come back to.
    assert_eq!(client.step("stepOut"), r#"assert_eq(par("a").1, "a")"#);
}

#[test]
fn a_loop_comes_back_to_its_first_line_and_hooks_are_stepped_through() {
    let text = r#"
grupo "g" {
  var total = 0
  depois { imprimir(total) }
  teste "t" {
    para i em 1..=2 {
      se i > 0 { total += i }
    }
  }
}"#;
    let mut client = Client::debugging(text, &["var total"]);
    client.stop("breakpoint");
    let lines: Vec<_> = (0..6).map(|_| client.step("next")[..4].to_owned()).collect();
    assert_eq!(lines, ["para", "se i", "para", "se i", "para", "depo"]);
}

#[test]
fn pause_stops_an_endless_loop_in_the_program_or_in_the_library() {
    for endless in ["enquanto verdadeiro {}", "(0..INTEIRO_MAX).algum(aleatoria)"] {
        let text = format!(
            "funcao aleatoria(n: Inteiro) -> Logico {{ n < 0 }}\nfuncao principal() {{\nseja x = 5\nimprimir(x)\n{endless}\n}}"
        );
        let mut client = Client::debugging(&text, &[]);
        client.await_output("5");
        client.go("pause").stop("pause");
        let outermost = client.frames().pop().unwrap();
        assert_eq!(outermost["line"], 5);
        let value =
            client.ask("evaluate", json!({ "expression": "x", "frameId": outermost["id"] }));
        assert_eq!(value["result"], "5");
    }
}

#[test]
fn a_deep_stack_is_fetched_in_pages() {
    let text = "funcao f(n: Inteiro) -> Inteiro { 1 + f(n + 1) }\nfuncao principal() { f(0) }";
    let mut client = Client::debugging(text, &[]);
    assert_eq!(client.event("stopped")["reason"], "exception");
    let page = client.ask("stackTrace", json!({ "threadId": 1, "startFrame": 20, "levels": 3 }));
    assert!(page["totalFrames"].as_u64().unwrap() > 100_000);
    assert_eq!(page["stackFrames"].as_array().unwrap().len(), 3);
    assert_eq!(client.ask("exceptionInfo", json!({ "threadId": 1 }))["exceptionId"], "pilha");
    assert_eq!(client.evaluate("hover", "n > 100000"), Ok("verdadeiro".into()));
}
