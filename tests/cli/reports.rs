//! Reports that are too long, or too closely tied to the compiler, for a transcript.

use crate::sandbox::Sandbox;

#[test]
fn bytecode_gives_each_case_the_number_of_its_function() {
    let project =
        Sandbox::suite("funcao um() -> Inteiro { 1 }\nteste \"usa um\" { imprimir(um()) }\n");
    let listing = project.prova(&["bytecode", "suite.pulso"]).exits(0).stdout;
    let number =
        listing.lines().next().unwrap().strip_prefix("suite.pulso:2 usa um → função ").unwrap();
    let (_, code) =
        listing.split_once(&format!("função {number}: usa um (suite.pulso:2)\n")).unwrap();
    assert!(code.contains("imprimir") && listing.contains(": um (suite.pulso:1)\n"), "{listing}");
}

const MEASURED: &str = r#"funcao sinal(n: Inteiro) -> Texto {
  se n < 0 {
    retorne "</td><script>alert(1)</script>"
  }
  "+"
}
funcao esquecida() { imprimir(1) }
teste "<b>positivo</b>" { para n em 1..=2 { assert_eq(sinal(n), "+") } }
"#;

#[test]
fn lcov_counts_lines_branches_and_functions_but_not_tests() {
    let project = Sandbox::suite(MEASURED);
    project.prova(&["test", "--lcov", "lcov.info"]).exits(0);
    let tracefile = String::from_utf8(project.read("lcov.info")).unwrap();
    assert_eq!(
        tracefile.replace(project.root.to_str().unwrap(), "").replace('\n', " "),
        "TN: SF:/suite.pulso FN:1,sinal FN:7,esquecida FNDA:2,sinal FNDA:0,esquecida FNF:2 FNH:1 \
         BRDA:2,0,0,0 BRDA:2,0,1,2 BRF:2 BRH:1 DA:2,2 DA:3,0 DA:5,2 DA:7,0 LF:4 LH:2 end_of_record "
    );
}

#[test]
fn the_html_report_names_a_lines_cases_and_keeps_text_as_text() {
    let project = Sandbox::suite(MEASURED);
    project.prova(&["test", "--html", "cobertura"]).exits(0);
    let page = String::from_utf8(project.read("cobertura/index.html")).unwrap();
    assert!(page.contains("&lt;script&gt;") && page.contains("<li>&lt;b&gt;positivo"));
    assert!(!page.contains("<script") && !page.contains("<b>"));
}

#[test]
fn a_report_keeps_a_bounded_part_of_huge_values_and_shows_where_they_differ() {
    let project = Sandbox::suite(
        "teste \"a\" {\n  seja comum = \"é \".repetir(500_000)\n  assert_eq(comum + \"azul\", comum + \"verde\")\n}\n",
    );
    let failure = &project.prova(&["test", "--format", "json"]).exits(1).json()[2]["failure"];
    assert!(
        ["expected", "actual", "diff"]
            .iter()
            .all(|it| failure[it].as_str().unwrap().len() <= 64 << 10)
    );
    let report = project.prova(&["test"]).exits(1).stdout;
    assert!(
        report.len() < 2000 && report.contains("é azul") && report.contains("é verde"),
        "{report}"
    );
}
