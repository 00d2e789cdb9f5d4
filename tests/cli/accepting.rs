//! How `prova accept` lays out a value that does not fit its line.

use crate::sandbox::Sandbox;

const VALUES: &str = r#"grupo "g" {
  teste "números" {
    assert_eq((1000..1040).lista(), _)
  }

  teste "pares" { assert_eq((1..=4).mapear(|n| (n, "item".repetir(6))), _) }

  teste "registro" {
    assert_eq(Execucao(0, "a primeira linha da saída\n\n  e a última \n", "a\nb"), _)
  }
}
"#;

fn accepted(text: &str) -> (Sandbox, String) {
    let project = Sandbox::suite(text);
    project.prova(&["accept"]).exits(0);
    project.prova(&["test"]).exits(0);
    let after = String::from_utf8(project.read("suite.pulso")).unwrap();
    (project, after)
}

#[test]
fn a_formatted_file_stays_formatted() {
    let (project, after) = accepted(VALUES);
    project.prova(&["fmt", "--check"]).exits(0);
    insta::assert_snapshot!(after);
}

#[test]
fn any_other_file_changes_only_in_its_literals() {
    let before = VALUES.replace("\n    ", "\n\t\t").replace("\n  ", "\n\t").replace('\n', "\r\n");
    let (_, after) = accepted(&before);
    assert_eq!(after.matches('\n').count(), after.matches("\r\n").count());
    insta::assert_snapshot!(after.replace('\t', "→ "));
}

#[test]
fn the_comments_inside_a_literal_are_kept() {
    let before = "teste \"a\" {\r\n\tassert_eq([1, 3], [1, // um\r\n\t\t2 /* dois */])\r\n}\r\n";
    let after =
        "teste \"a\" {\r\n\tassert_eq([1, 3], // um\r\n\t\t/* dois */\r\n\t\t[1, 3])\r\n}\r\n";
    assert_eq!(accepted(before).1, after);
}

#[test]
fn a_file_is_not_made_too_large_to_read() {
    let assertion = "  assert_eq(\"x\".repetir(1 << 19), _)\n";
    let before = format!("teste \"a\" {{\n{} }}\n", assertion.repeat(33));
    let project = Sandbox::suite(&before);
    let run = project.prova(&["accept", "--timeout-scale", "10"]).exits(1);
    assert!(run.stdout.contains("passaria do limite de 16 MiB"), "{}", run.stdout);
    assert_eq!(project.read("suite.pulso"), before.as_bytes());
}

#[test]
fn a_check_fails_on_a_syntax_error_that_could_hide_a_change() {
    let project = Sandbox::suite("teste \"a\" {}\nteste \"b { assert_eq(1, _) }\n");
    project.prova(&["accept", "--check"]).exits(1);
}
