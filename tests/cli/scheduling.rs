//! The order in which cases start, and the order in which they are shown.

use crate::sandbox::{Run, Sandbox};

fn run(project: &Sandbox, options: &[&str]) -> Run {
    project.prova(&[&["test", "--format", "json"], options].concat())
}

#[test]
fn costly_cases_start_first_and_exclusive_ones_last_and_alone() {
    let project = Sandbox::suite(
        r#"@exclusivo teste "só ${n}" para n em 1..=2 { para _ em 0..100_000 * n {} }
teste "barato" { falhar("x") }
@custo(5) teste "médio" {}
@custo(900) teste "caro" {}
"#,
    );
    let run = run(&project, &["-j", "4"]).exits(1);
    assert_eq!(run.names("CaseStarted"), ["caro", "médio", "barato", "só 1", "só 2"]);
    let kinds: Vec<_> = run.json().iter().rev().take(5).map(|it| it["type"].clone()).collect();
    assert_eq!(
        kinds,
        ["SuiteFinished", "CaseFinished", "CaseStarted", "CaseFinished", "CaseStarted"]
    );
}

#[test]
fn a_case_that_was_slow_starts_first_next_time() {
    let project = Sandbox::suite(
        "@custo(0) teste \"rápido\" {}\n@tempo_limite(60) teste \"lento\" { enquanto verdadeiro {} }\n",
    );
    assert_eq!(run(&project, &["-j", "1"]).names("CaseStarted"), ["rápido", "lento"]);
    assert_eq!(run(&project, &["-j", "1"]).names("CaseStarted"), ["lento", "rápido"]);
}

#[test]
fn results_are_shown_in_the_catalogs_order_whatever_the_workers_and_the_shuffle() {
    let project =
        Sandbox::suite("teste \"${n}\" para n em 0..300 { imprimir(n); falhar(\"${n}\") }\n");
    let in_order = project.prova(&["test", "-j", "1"]).exits(1).stdout;
    assert_eq!(project.prova(&["test", "-j", "8", "--shuffle"]).exits(1).stdout, in_order);
    let shuffled =
        |seed| run(&project, &["-j", "1", "--shuffle", "--seed", seed]).names("CaseStarted");
    assert_eq!(shuffled("1"), shuffled("1"));
    assert_ne!(shuffled("1"), shuffled("2"));
}

#[test]
fn each_case_finishes_once_after_its_start_and_its_output() {
    let project = Sandbox::suite("teste \"${n}\" para n em 0..500 { imprimir(n); imprimir(n) }\n");
    let mut stories = vec![String::new(); 500];
    for event in run(&project, &["-j", "8"]).exits(0).json() {
        let Some(id) = event["id"].as_str() else { continue };
        let story = &mut stories[id.trim_start_matches("suite.pulso::").parse::<usize>().unwrap()];
        story.push_str(event["text"].as_str().or(event["type"].as_str()).unwrap());
    }
    for (n, story) in stories.iter().enumerate() {
        assert_eq!(*story, format!("CaseStarted{n}\n{n}\nCaseFinished"));
    }
}

#[test]
fn failing_fast_cancels_the_running_and_the_waiting() {
    let project = Sandbox::suite(
        "teste \"sem fim\" { enquanto verdadeiro {} }\nteste \"falha\" { falhar(\"x\") }\nteste \"espera\" {}\n",
    );
    let run = run(&project, &["-j", "2", "--fail-fast", "--timeout", "600000"]).exits(1);
    assert_eq!(run.names("CaseStarted"), ["sem fim", "falha"]);
    assert_eq!(run.json().last().unwrap()["counts"]["cancelled"], 2);
}

#[test]
fn the_attribute_wins_over_the_option_and_the_scale_applies_to_both() {
    let project = Sandbox::suite(
        "teste \"a\" { enquanto verdadeiro {} }\n@tempo_limite(10) teste \"b\" { enquanto verdadeiro {} }\n",
    );
    let mut command = project.command(&["test", "--timeout", "20"]);
    let report = Run::of(command.env("PROVA_TIMEOUT_SCALE", "1.5"), b"").exits(1).stdout;
    let limits: Vec<_> =
        report.lines().filter_map(|it| it.strip_prefix("  passou do limite de ")).collect();
    assert_eq!(limits, ["30 ms", "15 ms"]);
}

#[test]
fn the_copies_of_a_value_that_rows_share_count_against_their_limit() {
    let project = Sandbox::suite(
        "teste \"${n}\" para texto em [\"x\".repetir(100_000)] para n em 0..50_000 { imprimir(texto) }\n",
    );
    let listed =
        Run::of(project.command(&["list"]).env("PROVA_TIMEOUT_SCALE", "30"), b"").exits(0).stdout;
    assert!(
        listed.ends_with("passam de 256 MiB\n") && listed.lines().count() == 1,
        "{listed:.300}"
    );
}

#[test]
fn endless_rows_leave_one_blocked_case() {
    let project = Sandbox::suite(
        "funcao linhas() -> Lista<Inteiro> { enquanto verdadeiro {} }\n\
         teste \"t\" para n em linhas() { imprimir(n) }\n",
    );
    let events = run(&project, &["--timeout-scale", "0.01"]).exits(1).json();
    assert_eq!(events[1]["outcome"], "blocked");
    assert!(events[1]["failure"]["message"].as_str().unwrap().ends_with("limite de 20 ms"));
}

/// Enough files to be planned in batches. Those from `shared_from` on import a large module.
fn large_project(shared_from: usize) -> Sandbox {
    let padding = format!("// {}\n", "-".repeat(30_000));
    let project = Sandbox::new(&[("a/pequeno.pulso", "exporte seja N = 20\n")]);
    project.write("a/grande.pulso", format!("{padding}exporte seja N = 20\n"));
    for n in 10..34 {
        let module = if n < shared_from { "pequeno" } else { "grande" };
        let cost = if n == 30 { "@custo(1)" } else { "" };
        let test = format!("{cost} teste \"{n}\" {{ assert_ne(N, {n}) }}");
        project.write(
            format!("b/{n}.pulso"),
            format!("{padding}importe {{ N }} de \"/a/{module}\"\n{test}\n"),
        );
    }
    project
}

#[test]
fn a_large_project_runs_as_one_suite_however_it_is_split() {
    for shared_from in [0, 22, 99] {
        let project = large_project(shared_from);
        let started = run(&project, &["-j", "1"]).exits(1).names("CaseStarted");
        let expected = [30].into_iter().chain(10..30).chain(31..34).map(|n| n.to_string());
        assert_eq!(started, Vec::from_iter(expected));
        let report = project.prova(&["test", "-q", "-j", "4"]).exits(1).stdout;
        assert!(report.starts_with("FALHOU 20\nb/20.pulso:3:"), "{report}");
        assert!(report.ends_with("24 casos · 23 passaram · 1 falhou\n"), "{report}");
        assert_eq!(run(&project, &["--failed"]).names("CaseFinished"), ["20"]);
    }
}
