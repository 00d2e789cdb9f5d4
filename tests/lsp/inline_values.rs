use serde_json::json;

use crate::client::{Editor, list, text};

#[test]
fn the_variables_up_to_the_paused_line_are_looked_up() {
    let source = "seja G = 1\nfuncao outra(z: Inteiro) {}\nfuncao f(a: Inteiro) {\n  seja b = G\n  outra(b)\n  seja c = a\n}";
    let mut client = Editor::start(&[("a.pulso", source)]);
    let paused = client.range_of("a.pulso", "outra(b)");
    let mut params = client.document("a.pulso");
    params["range"] = paused.clone();
    params["context"] = json!({ "frameId": 1, "stoppedLocation": paused });
    let values = list(&client.request("textDocument/inlineValue", params));
    let placed = |it: &serde_json::Value| {
        format!("{} {}", it["range"]["start"]["line"], text(&it["variableName"]))
    };
    assert_eq!(Vec::from_iter(values.iter().map(placed)), ["2 a", "3 b", "3 G", "4 b"]);
}
