//! The catalog follows the buffer, and disturbs the sidebar no more than it must.

use serde_json::json;

use crate::client::{Editor, PROJECT, ids, list};

const ALL: [&str; 3] = ["suite.pulso::passa", "suite.pulso::falha", "suite.pulso::à parte"];

#[test]
fn items_have_the_fields_of_the_protocol() {
    let source = r#"@tags("banco")
grupo "Conta" {
  @ignorar("depois")
  teste "saca" {}
  teste "dobro de ${n}" para n em [10, 20] {}
}
medida "fora do catálogo" {}
"#;
    let mut editor = Editor::start(&[("src/a.pulso", source), ("sem_testes.pulso", "")]);
    assert_eq!(editor.server["capabilities"]["experimental"]["provaTests"], true);
    let files = list(&editor.request("prova/listTests", json!({}))["files"]);
    let [file] = &files[..] else { panic!("{files:?}") };
    assert_eq!(file["id"], "src/a.pulso");
    assert_eq!(
        (&file["root"], &file["uri"]),
        (&json!(editor.uri("")), &json!(editor.uri("src/a.pulso")))
    );
    assert_eq!(
        file["tests"][1],
        json!({
            "id": "src/a.pulso::Conta::saca",
            "parent": "src/a.pulso::Conta",
            "kind": "test",
            "label": "saca",
            "range": editor.range_of("src/a.pulso", "teste \"saca\" {}"),
            "selectionRange": editor.range_of("src/a.pulso", "\"saca\""),
            "tags": ["banco"],
            "ignored": "depois",
        })
    );
    let kinds: Vec<_> = list(&file["tests"]).iter().map(|test| test["kind"].clone()).collect();
    assert_eq!(kinds, ["group", "test", "table", "row", "row"]);
    let row = &file["tests"][4];
    assert_eq!((&row["label"], &row["parent"]), (&json!("dobro de 20"), &file["tests"][2]["id"]));
    assert_eq!(row["range"], editor.range_of("src/a.pulso", "20"));
}

#[test]
fn an_unsaved_test_appears_and_its_failure_arrives_as_events() {
    let mut editor = Editor::start(&[("a.pulso", "teste \"um\" {}\n")]);
    editor.open("a.pulso");
    editor.replace("a.pulso", "\n", "\nteste \"novo\" { assert_eq(2 + 3, 4) }\n");
    assert_eq!(editor.expect_catalog("a.pulso", &["a.pulso::um", "a.pulso::novo"])["version"], 2);

    let run = editor.run(&["a.pulso::novo"]);
    let kinds: Vec<_> = run.0.iter().map(|event| &event["type"]).collect();
    assert_eq!(kinds, ["SuiteStarted", "CaseStarted", "CaseFinished", "SuiteFinished"]);
    let failure = run.failure();
    assert_eq!((&failure["expected"], &failure["actual"]), (&json!("4"), &json!("5")));
    for place in [failure, &failure["stack"][0]] {
        assert_eq!(place["uri"], editor.uri("a.pulso"));
        assert_eq!(place["range"], editor.range_of("a.pulso", "assert_eq(2 + 3, 4)"));
    }

    editor.close("a.pulso");
    editor.expect_catalog("a.pulso", &["a.pulso::um"]);
}

#[test]
fn a_half_typed_test_leaves_its_neighbours_and_their_results() {
    let mut editor = Editor::start(PROJECT);
    editor.open("suite.pulso");
    editor.run(&[]);
    editor.replace("suite.pulso", "teste \"falha\"", "\n\nteste \"falha\"");
    let start = editor.text("suite.pulso").find("\n\nteste \"falha\"").unwrap();
    let typed = "teste \"novo\" {\n  assert_eq([soma(1, 2)], [\"${3}\"])\n}";
    for (offset, letter) in typed.char_indices() {
        editor.splice("suite.pulso", start + offset..start + offset, &letter.to_string());
        let listed = editor.listed_ids();
        let so_far = &typed[..=offset];
        assert!(ALL.iter().all(|id| listed.contains(&(*id).into())), "{so_far:?}: {listed:?}");
        for (id, shown) in ALL.iter().zip(["PASSOU", "FALHOU", "PASSOU"]) {
            let title = editor.run_title(id);
            assert!(title.contains(shown) && !title.contains("desatual"), "{so_far:?}: {title}");
        }
    }
}

#[test]
fn renaming_letter_by_letter_leaves_no_dead_node() {
    let mut editor = Editor::start(&[("a.pulso", "teste \"a\" {}")]);
    editor.open("a.pulso");
    for (offset, letter) in "bcd".char_indices() {
        editor.splice("a.pulso", 8 + offset..8 + offset, &letter.to_string());
    }
    editor.expect_catalog("a.pulso", &["a.pulso::abcd"]);
    assert!(editor.notifications("prova/catalogChanged").iter().all(|file| ids(file).len() == 1));
    editor.replace("a.pulso", "teste \"abcd\" {}", "");
    editor.expect_catalog("a.pulso", &[]);
}

#[test]
fn nothing_is_sent_for_a_refresh_or_an_edit_that_changes_no_item() {
    let mut editor = Editor::start(PROJECT);
    assert_eq!(editor.listed_ids(), ALL);
    editor.open("suite.pulso");
    editor.replace("suite.pulso", "soma(2, 2)", "soma(1, 3)");
    editor.tell_changed(&["suite.pulso", "soma.pulso", ""]);
    assert_eq!(editor.listed_ids(), ALL);
    editor.replace("suite.pulso", "passa", "passou");
    editor.expect_catalog("suite.pulso", &["suite.pulso::passou", ALL[1], ALL[2]]);
    assert_eq!(editor.notifications("prova/catalogChanged").len(), 2);
}

#[test]
fn a_client_without_an_explorer_gets_no_catalog() {
    let mut editor = Editor::start_with(PROJECT, |params| params["capabilities"] = json!({}));
    editor.open("suite.pulso");
    assert_eq!(editor.listed_ids(), ALL);
    assert!(editor.notifications("prova/catalogChanged").is_empty());
}

#[test]
fn a_large_table_s_rows_are_sent_on_request() {
    let mut editor = Editor::start(&[("a.pulso", "teste \"n ${n}\" para n em 0..1001 {}")]);
    let listed = editor.request("prova/listTests", json!({}));
    assert_eq!(ids(&listed["files"][0]), ["a.pulso::n ${n}"]);
    assert_eq!(listed["files"][0]["tests"][0]["rows"], 1001);
    let rows = editor.request("prova/listTests", json!({ "parent": "a.pulso::n ${n}" }));
    assert_eq!(ids(&rows["files"][0]).len(), 1001);
    assert_eq!(editor.run(&["a.pulso::n 1000"]).outcomes(), ["a.pulso::n 1000 passed"]);
}

#[test]
fn rows_follow_the_code_and_the_files_that_they_come_from() {
    let source = r#"importe "arquivos"
importe { prefixo } de "./b"
teste "${prefixo()}${l}" para l em arquivos.ler(recurso("dados.txt")).linhas() {}"#;
    let prefix = "exporte funcao prefixo() -> Texto { \"-\" }";
    let mut editor = Editor::start(&[("a.pulso", source), ("b.pulso", prefix), ("dados.txt", "x")]);
    let table = "a.pulso::${prefixo()}${l}";
    editor.expect_catalog("a.pulso", &[table, "a.pulso::-x"]);
    editor.write("dados.txt", "x\ny");
    editor.tell_changed(&["dados.txt"]);
    editor.expect_catalog("a.pulso", &[table, "a.pulso::-x", "a.pulso::-y"]);
    editor.open("b.pulso");
    editor.replace("b.pulso", "\"-\"", "\"+\"");
    editor.expect_catalog("a.pulso", &[table, "a.pulso::+x", "a.pulso::+y"]);
    // The old rows stay while the new ones are computed.
    let sent = editor.notifications("prova/catalogChanged");
    assert!(sent.iter().skip_while(|file| ids(file).len() == 1).all(|file| ids(file).len() > 1));
}

#[test]
fn rows_stay_while_their_table_does_not_compile() {
    let mut editor = Editor::start(&[("a.pulso", "teste \"n ${n}\" para n em [1] {\n}")]);
    editor.open("a.pulso");
    editor.expect_catalog("a.pulso", &["a.pulso::n ${n}", "a.pulso::n 1"]);
    editor.replace("a.pulso", "[1] {\n", "[1] {\n  assert(\n");
    assert_eq!(editor.listed_ids(), ["a.pulso::n ${n}", "a.pulso::n 1"]);
}

#[test]
fn a_profile_can_narrow_a_table() {
    let source = "teste \"${n}\" para n em se perfil() == \"rapido\" { [1] } senao { [1, 2] } {}";
    let mut editor = Editor::start(&[("a.pulso", source), ("prova.toml", "[profile.rapido]")]);
    let listed = editor.request("prova/listTests", json!({ "profile": "rapido" }));
    assert_eq!(ids(&listed["files"][0]).len(), 2);
    assert_eq!(editor.listed_ids().len(), 3);
    let params = json!({ "runId": "r", "profile": "rapido" });
    assert_eq!(editor.request("prova/runTest", params)["total"], 1);
    assert_eq!(editor.refusal("prova/listTests", json!({ "profile": "lento" }))["code"], -32602);
}

#[test]
fn a_file_without_tests_is_listed_only_when_it_is_named() {
    let mut editor = Editor::start(&[("src/a.pulso", "")]);
    let mut listed = |name| {
        let params = json!({ "uri": editor.uri(name) });
        list(&editor.request("prova/listTests", params)["files"]).len()
    };
    assert_eq!((listed("src/a.pulso"), listed("src")), (1, 0));
}
