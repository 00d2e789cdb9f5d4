//! A property's counterexample and a function's surviving mutants, as an editor shows them.

use serde_json::{Value, json};

use crate::client::{Editor, list, text};

const KEEP: &str = "Guardar o contraexemplo como um teste";

/// Applies the action on the property around `needle`.
fn keep_as_test(editor: &mut Editor, name: &str, needle: &str) {
    let action = editor.actions(name, needle).into_iter().find(|it| it["title"] == KEEP).unwrap();
    for edit in list(&action["edit"]["changes"][editor.uri(name)]).iter().rev() {
        let (source, start) = (editor.text(name), &edit["range"]["start"]);
        let [line, column] = ["line", "character"].map(|key| start[key].as_u64().unwrap() as usize);
        let at = source.split_inclusive('\n').take(line).map(str::len).sum::<usize>() + column;
        editor.splice(name, at..at, &text(&edit["newText"]));
    }
}

#[test]
fn a_counterexample_is_shown_and_becomes_a_test_that_fails_alike() {
    let source = "grupo \"g\" {\r\n  @tags(\"x\")\r\n  @repeticoes(500)\r\n  propriedade \"p\" (ts: Lista<Texto>, x: Real) {\r\n    suponha(!ts.vazio())\r\n    assert(x == x)\r\n  } // fim\r\n}\r\n";
    let mut editor = Editor::start(&[("a.pulso", source)]);
    editor.open("a.pulso");
    assert!(!editor.actions("a.pulso", "assert").iter().any(|it| it["title"] == KEEP));
    editor.run(&[]);
    let failure = editor.pull("a.pulso").into_iter().find(|it| it["source"] == "prova").unwrap();
    assert!(
        text(&failure["message"]).ends_with(r#"contraexemplo: ts = [""], x = NaN"#),
        "{failure}"
    );
    assert!(editor.hover("a.pulso", "assert").contains("ts = [\"\"]\nx = NaN"));

    keep_as_test(&mut editor, "a.pulso", "assert");
    let test = r#"} // fim

  @tags("x")
  teste "p, com ts = [\"\"], x = NaN" {
    seja ts: Lista<Texto> = [""]
    seja x: Real = 0.0 / 0.0
    suponha(!ts.vazio())
    assert(x == x)
  }"#;
    assert_eq!(editor.text("a.pulso"), source.replace("} // fim", &test.replace('\n', "\r\n")));
    let outcomes = editor.run(&[]).outcomes();
    assert!(
        outcomes.len() == 2 && outcomes.iter().all(|it| it.ends_with(" failed")),
        "{outcomes:?}"
    );
}

#[test]
fn the_test_names_and_imports_the_types_of_other_files() {
    let mut editor = Editor::start(&[
        ("cor.pulso", "exporte enum Cor { Azul, Verde }"),
        (
            "ponto.pulso",
            "importe { Cor } de \"./cor\"\nexporte registro Ponto { cor: Cor, x: Inteiro }",
        ),
        (
            "a.pulso",
            "importe \"./ponto\"\n\npropriedade \"p\" (p: ponto.Ponto) { assert(p.x < 3) }\n",
        ),
    ]);
    editor.open("a.pulso");
    editor.run(&[]);
    keep_as_test(&mut editor, "a.pulso", "propriedade");
    insta::assert_snapshot!(editor.text("a.pulso"), @r#"
    importe "./ponto"
    importe { Cor } de "./cor"

    propriedade "p" (p: ponto.Ponto) { assert(p.x < 3) }

    teste "p, com p = Ponto(cor: Cor.Azul, x: 3)" {
      seja p: ponto.Ponto = ponto.Ponto(cor: Cor.Azul, x: 3)
      assert(p.x < 3)
    }
    "#);
    assert!(editor.run(&[]).outcomes().iter().all(|it| it.ends_with(" failed")));
}

const IDADE: &str = "exporte funcao adulto(idade: Inteiro) -> Logico {\n  idade >= 18\n}\n";
const SUITE: &str = r#"importe { adulto } de "./idade"
funcao confere(idade: Inteiro) { assert(adulto(idade)) }
teste "adulto" { confere(30) }
teste "criança" { assert(!adulto(5)) }
teste "sem relação" { assert(falso) }
"#;

fn mutate_lenses(editor: &mut Editor, name: &str) -> Vec<Value> {
    let commands = editor.lenses(name).into_iter().map(|lens| lens["command"].clone());
    commands.filter(|command| command["command"] == "prova.mutate").collect()
}

/// Clicks the first lens of `idade.pulso`, and gives the closing message.
fn mutate(editor: &mut Editor) -> String {
    let (lens, before) = (
        mutate_lenses(editor, "idade.pulso").remove(0),
        editor.notifications("window/showMessage").len(),
    );
    editor.request(
        "workspace/executeCommand",
        json!({ "command": lens["command"], "arguments": lens["arguments"] }),
    );
    editor.wait_until(|editor| editor.notifications("window/showMessage").len() > before);
    text(&editor.notifications("window/showMessage")[before]["message"])
}

#[test]
fn the_lens_shows_survivors_until_a_test_kills_them() {
    let mut editor = Editor::start(&[("idade.pulso", IDADE), ("suite.pulso", SUITE)]);
    editor.open("idade.pulso");
    editor.open("suite.pulso");
    assert_eq!(mutate_lenses(&mut editor, "suite.pulso"), [] as [Value; 0]);
    assert_eq!(mutate(&mut editor), "4 mutantes · 2 mortos · 2 sobreviveram · pontuação 50,0%");
    let survivors = editor.pushed("idade.pulso", |all| all.len() == 2);
    assert_eq!(survivors[0]["range"], editor.range_of("idade.pulso", ">="));
    assert_eq!(survivors[0]["message"], "os testes ainda passam com `>` no lugar disto");
    assert_eq!((&survivors[1]["source"], &survivors[1]["severity"]), (&json!("prova"), &json!(2)));
    assert_eq!(mutate_lenses(&mut editor, "idade.pulso")[0]["title"], "Mutar · 50,0%");

    editor.replace("suite.pulso", "confere(30)", "confere(18)");
    editor.pushed("idade.pulso", |all| all.len() == 2 && all.iter().all(|it| it["severity"] != 2));
    assert!(mutate(&mut editor).ends_with("100,0%"));
    editor.pushed("idade.pulso", <[Value]>::is_empty);
    assert_eq!(std::fs::read_to_string(editor.root.join("idade.pulso")).unwrap(), IDADE);
}

#[test]
fn survivors_move_with_their_function_and_go_when_it_changes() {
    let mut editor = Editor::start(&[("idade.pulso", IDADE), ("suite.pulso", SUITE)]);
    editor.open("idade.pulso");
    mutate(&mut editor);
    editor.replace("idade.pulso", "exporte", "// um comentário\nexporte");
    assert_eq!(editor.pull("idade.pulso")[0]["range"], editor.range_of("idade.pulso", ">="));
    editor.replace("idade.pulso", "18", "40");
    assert_eq!(editor.pull("idade.pulso"), [] as [Value; 0]);
    assert!(mutate(&mut editor).ends_with("`adulto` não passa"));
}

#[test]
fn mutating_is_a_code_action_too_and_tells_of_code_that_nothing_runs() {
    let mut editor = Editor::start(&[("idade.pulso", IDADE)]);
    assert!(editor.actions("idade.pulso", "adulto").iter().any(|it| it["title"] == "Mutar adulto"));
    assert!(mutate(&mut editor).contains("4 sem cobertura"));
    let warnings = editor.pull("idade.pulso");
    assert_eq!(
        Vec::from_iter(warnings.iter().map(|it| &it["message"])),
        ["nenhum caso executa isto"]
    );
}
