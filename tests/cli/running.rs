//! What a case meets while it runs: runtime errors, its world, and values that are hard to report.

use crate::Sandbox;

/// The outcome of each case, with its error's code if it has one.
fn endings(suite: &str) -> Vec<String> {
    let arguments = ["test", "-j1", "--max-heap", "8", "--format", "json"];
    let events = Sandbox::suite(suite).prova(&arguments).json();
    let finished = events.iter().filter(|event| event["type"] == "CaseFinished");
    let ending = |it: &serde_json::Value| {
        it["failure"]["code"].as_str().or(it["outcome"].as_str()).unwrap().to_owned()
    };
    finished.map(ending).collect()
}

#[test]
fn each_runtime_error_has_a_page_with_true_examples() {
    for code in prova_messages::codes::runtime::ALL {
        assert_eq!(endings(code.wrong), [code.name]);
        assert_eq!(endings(code.right), ["passed"], "{}", code.name);
        let page = Sandbox::new(&[]).prova(&["explain", code.name]).exits(0).stdout;
        assert!(page.contains(code.portuguese), "{page}");
    }
}

#[test]
fn a_property_that_expects_a_failure_at_run_time_goes_on_past_inputs_that_pass() {
    let suite = r#"
        propriedade "falha" (n: Inteiro) { falha_esperada("conhecida"); assert(n < 5) }
        propriedade "passa" (n: Inteiro) { falha_esperada("corrigida"); assert_eq(n * 1, n) }
        propriedade "outra" (n: Inteiro) { se n == 0 { falha_esperada("zero") }; assert(n < 5) }"#;
    assert_eq!(endings(suite), ["ignored", "failed", "failed"]);
}

#[test]
fn variables_count_against_the_limit_on_memory() {
    let suite = r#"importe "sistema"
        seja MEGA = "a".repetir(1 << 20)
        teste "muitas" { para i em 0..20 { sistema.definir_variavel("V${i}", MEGA) } }
        teste "a mesma" { para _ em 0..20 { sistema.definir_variavel("V", MEGA) } }"#;
    assert_eq!(endings(suite), ["memoria", "passed"]);
}

#[test]
#[cfg(unix)]
fn an_absolute_link_leads_to_what_is_yet_to_be_made_but_only_in_the_scratch_folder() {
    let suite = r#"importe "arquivos"
        teste "dentro" {
          arquivos.criar_link(arquivos.absoluto("novo"), "arquivo")
          arquivos.escrever("arquivo", "oi")
          arquivos.criar_link(arquivos.absoluto("."), "pasta")
          arquivos.criar_pasta("pasta/a/b")
          assert_eq((arquivos.ler("novo"), arquivos.listar("a")), ("oi", ["b"]))
        }
        teste "arquivo fora" {
          arquivos.criar_link(recurso("novo"), "arquivo")
          arquivos.escrever("arquivo", "oi")
        }
        teste "pasta fora" {
          arquivos.criar_link(recurso("."), "pasta")
          arquivos.criar_pasta("pasta/a/b")
        }
        teste "em laço" {
          arquivos.criar_link(arquivos.absoluto("l"), "l")
          arquivos.escrever("l", "oi")
        }"#;
    assert_eq!(endings(suite), ["passed", "io", "io", "io"]);
}

#[test]
#[cfg(unix)]
fn a_process_is_told_its_folder_and_a_bad_one_is_named() {
    let suite = r#"importe "arquivos"
        importe "processo"
        teste "pasta" {
          assert_eq(processo.executar(["printenv", "PWD"]).saida, arquivos.absoluto(".") + "\n")
          arquivos.escrever("a", "")
          assert_erro(|| processo.executar(["true"], pasta: "a"), contem: "não é uma pasta")
          assert_erro(|| processo.executar([""]), contem: "não pode ser vazio")
        }"#;
    assert_eq!(endings(suite), ["passed"]);
}
