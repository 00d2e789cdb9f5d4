//! Reports that are too long, or too closely tied to the compiler, for a transcript.

use regex::Regex;

use crate::files::saved_forms;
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

/// The rows of the tables of the HTML report, as their classes and the text of their cells. Every
/// tag must be one of the report's own.
fn html_rows(project: &Sandbox) -> Vec<String> {
    project.prova(&["test", "--html", "cobertura"]).exits(0);
    let page = String::from_utf8(project.read("cobertura/index.html")).unwrap();
    let own = Regex::new(
        r##"(?x) </?(html|h2|section|table|tr|td|th|a|details|summary|ul|li)
            (\ (class|id|href)="[\w\#]*")? >"##,
    );
    let (own, body) = (own.unwrap(), page.split_once("</h1>").unwrap().1);
    let text = own.replace_all(body, "");
    assert!(!text.contains(|c: char| "<>".contains(c) || (c.is_control() && c != '\n')), "{text}");
    let row = |line: &str| {
        let class = line.strip_prefix("<tr class=\"").and_then(|rest| rest.split('"').next());
        let line = line.replace("<td", "|<td").replace("<li>", " · ");
        let text = own.replace_all(&line, "").replace("&lt;", "<").replace("&gt;", ">");
        format!("{}{}", class.unwrap_or_default(), text.replace("&amp;", "&"))
    };
    body.lines().filter(|line| line.starts_with("<tr")).map(row).collect()
}

#[test]
fn the_html_report_marks_each_line_and_names_its_cases() {
    let rows = html_rows(&Sandbox::suite(MEASURED));
    insta::assert_snapshot!(rows.join("\n"));
    for saved in saved_forms(MEASURED) {
        let project = Sandbox::new(&[]);
        project.write("suite.pulso", saved);
        assert_eq!(html_rows(&project), rows);
    }
}

#[cfg(unix)]
#[test]
fn the_html_report_keeps_text_as_text_wherever_it_comes_from() {
    const TEXT: &str = "<img src=x>&lt;'<!--";
    let code = format!(
        "funcao f() {{ 1 }} // {TEXT}\u{1B}[2J\n\
         grupo \"{TEXT}\" {{ teste \"${{t}}\" para t em [\"{TEXT}\\n\\0\"] {{ f() }} }}\n"
    );
    let rows = html_rows(&Sandbox::new(&[(&format!("\"{TEXT}/a.pulso"), &code)]));
    assert!(rows[1].starts_with(&format!("|\"{TEXT}/a.pulso|")), "{rows:#?}");
    assert!(rows[3].contains(&format!("// {TEXT}")), "{rows:#?}");
    assert!(rows[3].ends_with(&format!(r"{TEXT} › {TEXT}\n\u{{0}}")), "{rows:#?}");
}

#[test]
fn the_html_report_names_ten_of_a_lines_cases_and_counts_them_all() {
    let project = Sandbox::suite("funcao f() { 1 }\nteste \"${n}\" para n em 0..12 { f() }\n");
    let row = &html_rows(&project)[3];
    assert!(row.ends_with("|12 casos · 0 · 1 · 2 · 3 · 4 · 5 · 6 · 7 · 8 · 9 · …"), "{row}");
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
