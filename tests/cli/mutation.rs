//! What `prova mutate` does with mutants that run away, and with files as people save them.

use serde_json::Value;

use crate::Sandbox;

fn mutants(sandbox: &Sandbox) -> Vec<Value> {
    let mut events = sandbox.prova(&["mutate", "--format", "json"]).exits(0).json();
    events.retain(|event| event["type"] == "MutantFinished");
    events
}

fn outcome_of(mutants: &[Value], original: &str, replacement: &str) -> Value {
    let is_it = |it: &&Value| it["original"] == original && it["replacement"] == replacement;
    mutants.iter().find(is_it).expect("such a mutant")["outcome"].clone()
}

#[test]
fn a_mutant_that_loops_or_hoards_is_stopped_without_a_clock() {
    let sandbox = Sandbox::suite(
        r#"funcao contar(n: Inteiro) -> Inteiro {
          var i = 0
          enquanto i < n { i += 1 }
          i
        }
        funcao linha(larga: Logico) -> Inteiro { "-".repetir(se larga { 90_000_000 } senao { 9 }).tamanho() }
        @tempo_limite(3600000)
        teste "t" {
          assert_eq(contar(3), 3)
          assert(linha(falso) > 0)
        }"#,
    );
    let mutants = mutants(&sandbox);
    assert_eq!(outcome_of(&mutants, "i += 1", ""), "stopped");
    assert_eq!(outcome_of(&mutants, "larga", "verdadeiro"), "stopped");
}

#[test]
fn a_case_that_needs_much_gets_a_budget_to_match() {
    let sandbox = Sandbox::suite(
        r#"funcao pesada() -> Inteiro {
          seja sem_uso = 7
          var soma = "-".repetir(20_000_000).tamanho()
          para i em 0..300_000 { soma += i }
          soma
        }
        teste "t" { assert(pesada() > 0) }"#,
    );
    assert_eq!(outcome_of(&mutants(&sandbox), "7", "8"), "survived");
}

#[test]
fn a_mutant_cannot_start_a_process_that_the_true_code_does_not() {
    let sandbox = Sandbox::suite(
        r#"importe "processo"
        funcao limpar(de_verdade: Logico, marca: Texto) {
          se de_verdade { processo.executar(["touch", marca]) }
        }
        teste "t" { limpar(falso, recurso("marca")) }"#,
    );
    assert_eq!(outcome_of(&mutants(&sandbox), "de_verdade", "verdadeiro"), "killed");
    assert!(!sandbox.root.join("marca").exists());
}

#[test]
fn a_mutant_of_one_file_is_gone_before_those_of_the_next() {
    let sandbox = Sandbox::new(&[
        ("a.pulso", "exporte seja A = 1"),
        ("b.pulso", "exporte seja B = 5"),
        (
            "c.pulso",
            "importe \"./a\"\nimporte \"./b\"\nteste \"t\" { assert(a.A == 1 && b.B > 0) }",
        ),
    ]);
    let events = sandbox.prova(&["mutate", "--format", "json", "-j", "1"]).exits(0).json();
    assert_eq!(
        [outcome_of(&events, "1", "2"), outcome_of(&events, "5", "6")],
        ["killed", "survived"]
    );
}

#[test]
fn line_ends_marks_and_decomposed_names_change_nothing() {
    let clean =
        "funcao é(n: Inteiro) -> Logico {\n  n >= 18\n}\nteste \"t\" {\n  assert(é(30))\n}\n";
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n").replace('é', "e\u{301}"));
    let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let [one, other] = [("ação.pulso", clean.as_bytes()), ("ac\u{327}a\u{303}o.pulso", &utf16)]
        .map(|(name, bytes)| {
            let sandbox = Sandbox::new(&[]);
            sandbox.write(name, bytes);
            mutants(&sandbox)
        });
    assert_eq!(outcome_of(&one, ">=", ">"), "survived");
    assert_eq!(one, other);
}

/// A large file is cut down to what each mutant needs, and a small one is not.
#[test]
fn the_size_of_a_file_changes_no_outcome() {
    let helper = "importe { dobro } de \"./suite\"\nexporte funcao oito() -> Inteiro { dobro(4) }\n\
                  teste \"de fora\" { assert_eq(oito(), 8) }\n";
    let code = r#"importe "json"
        importe { oito } de "./outro"
        teste "igual" { assert(sem_relacao() > 0) }
        seja (UM, DOIS) = (1, 2); exporte funcao dobro(n: Inteiro) -> Inteiro { n * DOIS }
        tipo Saldo = Inteiro
        var vezes = 0
        antes { vezes += 1 }
        funcao sem_relacao() -> Inteiro { 7 + UM + vezes }
        funcao esquecida() -> Logico { oito() > 3 }
        registro Conta {
          saldo: Saldo = 10
          funcao sacar(valor: Inteiro = 3) { se valor < isto.saldo { isto.saldo -= valor } }
          funcao gravar() -> Texto { json.gerar(json.Json.Inteiro(isto.saldo + 1)) }
        }
        /// Com documentação.
        @tags("a")
        grupo "g" {
          seja conta = Conta()
          teste "saca" { conta.sacar(); assert_eq(conta.saldo, 7) }
          teste "grava" { assert_eq(conta.gravar(), "11") }
        }
        teste "igual" para n em [1, 2] { assert_eq(dobro(n), n + n) }
        propriedade "par" (b: Logico) { assert_eq(dobro(se b { 1 } senao { 0 }) % 2, 0) }
        "#;
    let [small, large] = [0, 2000].map(|lines| {
        let suite = code.to_owned() + &"// nada\n".repeat(lines);
        mutants(&Sandbox::new(&[("suite.pulso", &suite), ("outro.pulso", helper)]))
    });
    for outcome in ["killed", "survived", "uncovered"] {
        assert!(small.iter().any(|mutant| mutant["outcome"] == outcome), "{outcome}");
    }
    assert_eq!(small, large);
}
