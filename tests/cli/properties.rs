//! What a property keeps between runs, and how well it searches whatever the seed.

use serde_json::{Value, json};

use crate::Sandbox;

const BOUNDED: &str = r#"propriedade "p" (xs: Lista<Inteiro>, t: Texto, x: Real?) {
  assert(xs.todos(|n| n > -7) || t.vazio() || x == nulo)
}"#;

/// That of each failed case.
fn counterexamples(sandbox: &Sandbox, arguments: &[&str]) -> Vec<Value> {
    let run = sandbox.prova(&[&["test", "--format", "json", "-j", "1"], arguments].concat());
    let failures = run.json().into_iter().filter_map(|event| event.get("failure").cloned());
    failures.map(|failure| failure["counterexample"].clone()).collect()
}

fn values(counterexample: &Value) -> Vec<&str> {
    let arguments = counterexample["arguments"].as_array().unwrap();
    arguments.iter().map(|argument| argument["value"].as_str().unwrap()).collect()
}

#[test]
fn the_seed_finds_the_same_input_on_another_machine() {
    let [first, again, other] = ["5", "5", "6"]
        .map(|seed| counterexamples(&Sandbox::suite(BOUNDED), &["--seed", seed]).remove(0));
    assert_eq!(first, again);
    assert_eq!((&first["seed"], &other["seed"]), (&json!(5), &json!(6)));
    assert_eq!(values(&first), ["[-7]", "\"a\"", "0.0"]);
    assert_eq!(values(&other), values(&first));
}

#[test]
fn the_last_counterexample_is_tried_first_and_outlives_a_fix() {
    let sandbox = Sandbox::suite(BOUNDED);
    let found = counterexamples(&sandbox, &[]).remove(0);
    sandbox.write("suite.pulso", BOUNDED.replace("n > -7", "n >= INTEIRO_MIN"));
    sandbox.prova(&["test"]).exits(0);

    // The only input that it would generate now is the smallest, which passes.
    sandbox.write("suite.pulso", format!("@repeticoes(1)\n{BOUNDED}"));
    let recalled = counterexamples(&sandbox, &["--seed", "9"]).remove(0);
    assert_eq!((values(&recalled), &recalled["seed"]), (values(&found), &json!(0)));
    assert!(recalled.get("attempt").is_none());

    sandbox.write("suite.pulso", r#"propriedade "p" (b: Logico) { assert_eq(b, b) }"#);
    sandbox.prova(&["test"]).exits(0);
}

#[test]
fn a_counterexample_of_the_first_stored_version_is_read_and_a_damaged_one_is_not() {
    let sandbox = Sandbox::suite(&format!("@repeticoes(1)\n{BOUNDED}"));
    let store = |input: Value| {
        let example = json!({ "seed": 3, "worldSeed": 0, "input": input });
        let record = json!({ "version": 1, "id": "suite.pulso::p", "example": example });
        sandbox.write(".prova/counterexample-376bc37708e52b2c.json", record.to_string());
    };
    store(json!([0, 1, 14, 1, 0, 1, 0, 0]));
    assert_eq!(values(&counterexamples(&sandbox, &[])[0]), ["[-7]", "\"a\"", "0.0"]);
    store(json!([0, u64::MAX, 14]));
    sandbox.prova(&["test"]).exits(0);
}

#[test]
fn edge_values_are_found_with_every_seed() {
    let suite = r#"
        propriedade "a" (n: Inteiro) { assert(n != INTEIRO_MIN) }
        propriedade "b" (n: Inteiro) { assert(n != 86400) }
        propriedade "c" (x: Real) { assert(x == x) }
        propriedade "d" (xs: Lista<Inteiro>) { assert_eq(conjunto(xs).tamanho(), xs.tamanho()) }
        propriedade "e" (a: Texto, b: Texto) { assert(a.vazio() || a != b) }
        propriedade "f" (t: Texto) { assert(!t.contem("</b>")) }
    "#;
    for seed in 0..10 {
        let found = counterexamples(&Sandbox::suite(suite), &["--seed", &seed.to_string()]);
        let found: Vec<String> = found.iter().map(|it| values(it).join(" ")).collect();
        let wanted = ["-9223372036854775808", "86400", "NaN", "[0, 0]", "\"a\" \"a\"", "\"</b>\""];
        assert_eq!(found, wanted, "seed {seed}");
    }
}

#[test]
fn large_inputs_are_reached_and_shrunk_to_the_end() {
    let sandbox = Sandbox::suite(
        r#"enum Arvore { Folha, No(e: Arvore, rotulo: Texto, d: Arvore) }
        funcao altura(a: Arvore) -> Inteiro {
          escolha a { Folha => 0, No(e, _, d) => 1 + max(altura(e), altura(d)) }
        }
        @tempo_limite(600000)
        propriedade "alta" (a: Arvore) { assert(altura(a) < 7) }
        @tempo_limite(600000)
        propriedade "longa" (xs: Lista<Inteiro>) { assert(xs.tamanho() < 40) }"#,
    );
    let found = counterexamples(&sandbox, &[]);
    assert_eq!(values(&found[0])[0].matches("rotulo: \"\"").count(), 7);
    assert_eq!(values(&found[1]), [format!("{:?}", [0; 40])]);
}

#[test]
fn coverage_counts_every_input() {
    let sandbox = Sandbox::suite(
        "funcao sinal(n: Inteiro) -> Inteiro {\n  se n < 0 {\n    -1\n  } senao {\n    1\n  }\n}\n\
         propriedade \"p\" (n: Inteiro) { assert_eq(sinal(n).abs(), 1) }",
    );
    sandbox.prova(&["test", "--lcov", "lcov.info", "--fail-under", "100"]).exits(0);
    assert!(String::from_utf8(sandbox.read("lcov.info")).unwrap().contains("DA:2,100\n"));
}
