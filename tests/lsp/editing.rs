//! Each editing feature, once. `prova-ide` has the tests of what they find.

use serde_json::{Value, json};

use crate::client::{Editor, list, text};

const CONTA: &str = "/// Uma conta *de banco*.
exporte registro Conta {
  saldo: Inteiro
}

exporte funcao média(conta: Conta, peso: Inteiro = 1) -> Inteiro {
  conta.saldo * peso
}

exporte funcao solta() {}
";

const USO: &str = r#"importe { Conta, média } de "./conta"

teste "😀 pesa" {
  seja nota = ["😀".tamanho(), média(Conta(4), 2)]
  assert_eq(nota, [1, 8])
}
"#;

const FILES: &[(&str, &str)] = &[("conta.pulso", CONTA), ("uso.pulso", USO)];

/// A client that announces nothing, as some terminal editors nearly do.
fn plain() -> Editor {
    opened(Editor::start(FILES))
}

fn capable() -> Editor {
    opened(Editor::start_with(FILES, |params| {
        let markdown = json!(["markdown"]);
        params["capabilities"]["textDocument"] = json!({
            "hover": { "contentFormat": markdown },
            "definition": { "linkSupport": true },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "completion": { "completionItem": {
                "snippetSupport": true, "insertReplaceSupport": true, "labelDetailsSupport": true,
                "documentationFormat": markdown,
            } },
            "signatureHelp": { "signatureInformation": {
                "documentationFormat": markdown, "parameterInformation": { "labelOffsetSupport": true },
            } },
        });
    }))
}

fn opened(mut editor: Editor) -> Editor {
    editor.open("uso.pulso");
    editor
}

impl Editor {
    /// The answer about the place where `needle` first stands in `uso.pulso`, with `more` parameters.
    fn about(&mut self, method: &str, needle: &str, more: Value) -> Value {
        let mut params = self.at("uso.pulso", needle);
        params.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        self.request(&format!("textDocument/{method}"), params)
    }

    fn location(&self, name: &str, needle: &str) -> Value {
        json!({ "uri": self.uri(name), "range": self.range_of(name, needle) })
    }

    /// The text of `name` after LSP's `edits`.
    fn edited(&self, name: &str, edits: &Value) -> String {
        let mut units: Vec<u16> = self.text(name).encode_utf16().collect();
        let line_starts =
            units.iter().enumerate().filter(|(_, it)| **it == 10).map(|(at, _)| at + 1);
        let line_starts: Vec<_> = [0].into_iter().chain(line_starts).collect();
        let offset = |at: &Value| {
            line_starts[at["line"].as_u64().unwrap() as usize]
                + at["character"].as_u64().unwrap() as usize
        };
        let mut edits = list(edits);
        edits.sort_by_key(|edit| offset(&edit["range"]["start"]));
        for edit in edits.iter().rev() {
            units.splice(
                offset(&edit["range"]["start"])..offset(&edit["range"]["end"]),
                text(&edit["newText"]).encode_utf16(),
            );
        }
        String::from_utf16(&units).unwrap()
    }

    fn after(&self, name: &str, workspace_edit: &Value) -> String {
        self.edited(name, &workspace_edit["changes"][self.uri(name)])
    }
}

fn each(values: &Value, pointer: &str) -> Vec<Value> {
    list(values).iter().map(|it| it.pointer(pointer).cloned().unwrap_or_default()).collect()
}

#[test]
fn definitions_are_locations_or_links() {
    let mut editor = plain();
    assert_eq!(
        editor.about("definition", "média(", json!({})),
        json!([editor.location("conta.pulso", "média")])
    );
    assert_eq!(
        editor.about("typeDefinition", "Conta(", json!({})),
        json!([editor.location("conta.pulso", "Conta")])
    );
    let mut editor = capable();
    let link = &editor.about("definition", "Conta(", json!({}))[0];
    assert_eq!(link["targetSelectionRange"], editor.range_of("conta.pulso", "Conta"));
    assert_eq!(link["targetRange"]["end"], json!({ "line": 3, "character": 1 }));
}

#[test]
fn the_library_opens_as_a_read_only_file_that_the_server_understands() {
    let mut editor = plain();
    let found = editor.about("definition", "tamanho", json!({}))[0].clone();
    let path = lsp_types::Url::parse(&text(&found["uri"])).unwrap().to_file_path().unwrap();
    let library = std::fs::read_to_string(&path).unwrap();
    let start = &found["range"]["start"];
    assert_eq!(
        library.lines().nth(start["line"].as_u64().unwrap() as usize),
        Some("  funcao tamanho() -> Inteiro")
    );
    assert!(path.metadata().unwrap().permissions().readonly());

    let document =
        json!({ "uri": found["uri"], "languageId": "pulso", "version": 1, "text": library });
    editor.wire.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let mut params = json!({ "textDocument": { "uri": found["uri"] }, "position": start, "context": { "includeDeclaration": false } });
    assert_eq!(editor.request("textDocument/diagnostic", params.clone())["items"], json!([]));
    assert!(
        list(&editor.request("textDocument/references", params.clone()))
            .contains(&editor.location("uso.pulso", "tamanho"))
    );
    params["newName"] = json!("outro");
    assert!(text(&editor.refusal("textDocument/rename", params)["message"]).contains("biblioteca"));
    assert_eq!(editor.listed_ids(), ["uso.pulso::😀 pesa"]);
}

#[test]
fn references_highlights_and_links() {
    let mut editor = plain();
    let found =
        editor.about("references", "média(", json!({ "context": { "includeDeclaration": true } }));
    assert_eq!(
        each(&found, "/uri"),
        ["conta.pulso", "uso.pulso", "uso.pulso"].map(|it| editor.uri(it))
    );
    assert_eq!(found[2]["range"]["start"], editor.at("uso.pulso", "média(")["position"]);
    assert_eq!(each(&editor.about("documentHighlight", "nota", json!({})), "/kind"), [3, 2]);
    let link = json!({ "range": editor.range_of("uso.pulso", "./conta"), "target": editor.uri("conta.pulso") });
    assert_eq!(editor.about("documentLink", "", json!({})), json!([link]));
}

#[test]
fn symbols_folds_and_selections() {
    let mut editor = capable();
    let nested = editor.request("textDocument/documentSymbol", editor.document("conta.pulso"));
    assert_eq!(each(&nested, "/name"), ["Conta", "média", "solta"]);
    assert_eq!(nested[0]["children"][0]["detail"], "Inteiro");
    let mut editor = plain();
    let flat = editor.request("textDocument/documentSymbol", editor.document("conta.pulso"));
    assert_eq!(flat[1]["containerName"], "Conta");
    assert_eq!(
        each(&editor.request("workspace/symbol", json!({ "query": "pesa" })), "/name"),
        ["😀 pesa"]
    );
    assert_eq!(
        editor.about("foldingRange", "", json!({})),
        json!([{ "startLine": 2, "endLine": 4 }])
    );
    let positions = json!({ "positions": [editor.at("uso.pulso", "onta(4)")["position"]] });
    assert_eq!(
        editor.about("selectionRange", "", positions)[0]["parent"]["range"],
        editor.range_of("uso.pulso", "Conta(4)")
    );
}

#[test]
fn call_hierarchy() {
    let mut editor = plain();
    let item = editor.about("prepareCallHierarchy", "média(", json!({}))[0].clone();
    let caller =
        editor.request("callHierarchy/incomingCalls", json!({ "item": item }))[0]["from"].clone();
    assert_eq!(caller["name"], "😀 pesa");
    let called = editor.request("callHierarchy/outgoingCalls", json!({ "item": caller }));
    assert_eq!(each(&called, "/to/name"), ["Texto.tamanho", "média", "assert_eq"]);
}

#[test]
fn a_function_s_lens_runs_the_tests_that_reach_it() {
    let mut editor = plain();
    let commands = each(&json!(editor.lenses("conta.pulso")), "/command");
    assert_eq!(
        editor.request("workspace/executeCommand", commands[1].clone()),
        json!({ "total": 0 })
    );
    assert_eq!(
        editor.notifications("window/showMessage")[0]["message"],
        "Nenhum teste chega a `solta`."
    );
    assert_eq!(
        editor.request("workspace/executeCommand", commands[0].clone()),
        json!({ "total": 1 })
    );
    editor.wait_until(|editor| !editor.run_ids().is_empty());
    assert_eq!(editor.finish(&editor.run_ids()[0]).outcomes(), ["uso.pulso::😀 pesa passed"]);
}

#[test]
fn hover_keeps_documentation_as_markdown_and_all_else_as_text() {
    let mut editor = capable();
    assert_eq!(
        editor.hover("uso.pulso", "Conta("),
        "conta.pulso\n\n```pulso\nregistro Conta {\n  saldo: Inteiro\n}\n```\n\nUma conta *de banco*."
    );
    editor.write("_a_.pulso", "exporte seja CERCA = \"```\"");
    editor.replace("uso.pulso", "\n\n", "\nimporte { CERCA } de \"./_a_\"\n");
    assert_eq!(
        editor.hover("uso.pulso", "CERCA"),
        "\\_a\\_.pulso\n\n````pulso\nseja CERCA: Texto = \"```\"\n````"
    );
}

#[test]
fn signature_help_hints_and_tokens() {
    let mut editor = capable();
    let help = editor.about("signatureHelp", "2)]", json!({}));
    assert_eq!(
        (&help["activeParameter"], &help["signatures"][0]["parameters"][1]["label"]),
        (&json!(1), &json!("peso: Inteiro = 1"))
    );
    assert_eq!(
        editor.about("signatureHelp", "4)", json!({}))["signatures"][0]["parameters"][0]["label"],
        json!([6, 20])
    );

    let line = json!({ "range": editor.range_of("uso.pulso", USO.lines().nth(3).unwrap()) });
    assert_eq!(
        each(&editor.about("inlayHint", "", line.clone()), "/label"),
        [": Lista<Inteiro>", "saldo:", "peso:"]
    );
    let legend =
        list(&editor.server["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"]);
    let data = list(&editor.about("semanticTokens/range", "", line)["data"]);
    let shown = data.chunks(5).map(|it| {
        format!("{} {} {} {}", it[0], it[1], it[2], text(&legend[it[3].as_u64().unwrap() as usize]))
    });
    assert_eq!(
        Vec::from_iter(shown),
        ["3 7 4 variable", "0 13 7 method", "0 11 5 function", "0 6 5 struct"]
    );
    assert_eq!(list(&editor.about("semanticTokens/full", "", json!({}))["data"]).len(), 11 * 5);
}

#[test]
fn hints_are_asked_for_again_when_an_imported_file_changes() {
    let mut editor = opened(Editor::start_with(FILES, |params| {
        params["capabilities"]["workspace"]["inlayHint"] = json!({ "refreshSupport": true });
    }));
    editor.open("conta.pulso");
    editor.replace("conta.pulso", "peso: Inteiro", "fator: Inteiro");
    editor.wait_for(|message| message["method"] == "workspace/inlayHint/refresh");
    let line = json!({ "range": editor.range_of("uso.pulso", "2)]") });
    assert_eq!(each(&editor.about("inlayHint", "", line), "/label"), ["fator:"]);
}

#[test]
fn completion_matches_without_accents_and_adds_the_import() {
    let mut editor = capable();
    editor.replace("uso.pulso", ", média }", " }");
    editor.replace("uso.pulso", "média(Conta(4), 2)", "medi");
    let item = editor.about("completion", "]\n", json!({}))["items"][0].clone();
    assert_eq!(
        (&item["label"], &item["filterText"], &item["insertTextFormat"]),
        (&json!("média"), &json!("media"), &json!(2))
    );
    let edits = json!([item["textEdit"], item["additionalTextEdits"][0]]);
    assert_eq!(editor.edited("uso.pulso", &edits), USO.replace("Conta(4), 2", "$1"));
    assert_eq!(
        editor.about("completion", "manho", json!({}))["items"][0]["textEdit"]["replace"],
        editor.range_of("uso.pulso", "tamanho")
    );

    let mut editor = plain();
    editor.replace("uso.pulso", "assert_eq(nota, [1, 8])", "assert_e /");
    assert_eq!(
        editor.about("completion", " /\n", json!({}))["items"][0]["textEdit"]["newText"],
        "assert_eq"
    );
    let after_slash = json!({ "context": { "triggerKind": 2, "triggerCharacter": "/" } });
    assert_eq!(editor.about("completion", "\n}", after_slash.clone()), Value::Null);
    assert_eq!(
        each(&editor.about("completion", "conta\"", after_slash)["items"], "/label"),
        ["conta"]
    );
}

#[test]
fn a_tuple_is_not_shown_as_a_list_of_parameters() {
    let mut editor = capable();
    editor.replace("uso.pulso", "assert_eq(nota, [1, 8])", "seja dupla = (1, 2)\n  [dup, solt]");
    let mut detail = |needle| {
        editor.about("completion", needle, json!({}))["items"][0]["labelDetails"]["detail"].clone()
    };
    assert_eq!(detail(", solt]"), " (Inteiro, Inteiro)");
    assert_eq!(detail("]\n}"), "()");
}

#[test]
fn rename_edits_open_and_closed_files_or_says_why_not() {
    let mut editor = plain();
    assert_eq!(
        editor.about("prepareRename", "ota", json!({})),
        editor.range_of("uso.pulso", "nota")
    );
    let edit = editor.about("rename", "média(", json!({ "newName": "peso_total" }));
    assert_eq!(editor.after("uso.pulso", &edit), USO.replace("média", "peso_total"));
    assert_eq!(editor.after("conta.pulso", &edit), CONTA.replace("média", "peso_total"));
    let mut params = editor.at("uso.pulso", "média(");
    params["newName"] = json!("solta");
    assert_eq!(
        editor.refusal("textDocument/rename", params)["message"],
        "`solta` ficaria declarado duas vezes, em conta.pulso:10."
    );
}

#[test]
fn a_file_outside_the_workspace_is_renamed_with_its_neighbours_only() {
    let mut editor = Editor::start_with(FILES, |params| params["workspaceFolders"] = json!([]));
    editor.write("longe/outro.pulso", "seja LONGE = 1");
    editor.open("conta.pulso");
    let mut params = editor.at("conta.pulso", "média");
    params["newName"] = json!("m");
    let edit = editor.request("textDocument/rename", params);
    assert_eq!(editor.after("uso.pulso", &edit), USO.replace("média", "m"));
    assert_eq!(editor.request("workspace/symbol", json!({ "query": "LONGE" })), json!([]));
}

#[test]
fn moving_a_file_updates_its_imports() {
    let mut editor = plain();
    let files =
        json!([{ "oldUri": editor.uri("conta.pulso"), "newUri": editor.uri("lição/conta.pulso") }]);
    let edit = editor.request("workspace/willRenameFiles", json!({ "files": files }));
    assert_eq!(editor.after("uso.pulso", &edit), USO.replace("./conta", "./lição/conta"));
}

#[test]
fn quick_fixes_import_and_create_a_test() {
    let mut editor = plain();
    editor.replace("uso.pulso", ", média }", " }");
    let fix = editor.actions("uso.pulso", "média")[0].clone();
    assert_eq!(
        (&fix["title"], &fix["kind"]),
        (&json!("Importar `média` de \"./conta\""), &json!("quickfix"))
    );
    assert_eq!(editor.after("uso.pulso", &fix["edit"]), USO);
    let create = editor.actions("conta.pulso", "média")[0].clone();
    assert!(
        editor
            .after("conta.pulso", &create["edit"])
            .contains("teste \"média\" {\n  assert_eq(média(Conta(0)), _)\n}")
    );
}

#[test]
fn formatting_edits_or_says_that_it_cannot() {
    let mut editor = plain();
    editor.replace("uso.pulso", "(4), 2", "( 4 ),2");
    let options = json!({ "options": { "tabSize": 8, "insertSpaces": false }, "range": editor.range_of("uso.pulso", "nota") });
    for method in ["formatting", "rangeFormatting"] {
        let edits = editor.about(method, "", options.clone());
        assert_eq!(editor.edited("uso.pulso", &edits), USO);
    }
    editor.replace("uso.pulso", "[1, 8]", "[1, 8");
    assert_eq!(editor.about("formatting", "", options), Value::Null);
    assert_eq!(
        editor.notifications("window/showMessage")[0]["message"],
        "uso.pulso não foi formatado: há um erro de sintaxe na linha 5."
    );
}
