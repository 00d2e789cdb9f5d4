use serde_json::{Value, json};

use crate::client::{Client, declaration, list};

const VALUES: &str = r#"
registro Conta {
  nome: Texto
  saldos: Lista<Inteiro>
  funcao total() -> Inteiro {
    isto.saldos.somar()
  }
}
enum Forma { Circulo(raio: Real), Ponto }
var usos = 0
seja TARDE = { imprimir("iniciada"); 7 }
funcao usar() -> Inteiro { usos += 1; usos }
teste "t" {
  seja x = "escondida"
  var x = usar()
  seja conta: Conta? = Conta("Ana", [1, 2])
  seja formas = ["um": (Forma.Circulo(1.5), 0..3)]
  seja muitos = (0..50000).lista()
  seja somar = || x += 1
  somar() // aqui
  imprimir((x, conta!.total(), usos, TARDE))
}"#;

fn stopped() -> Client {
    let mut client = Client::debugging(VALUES, &["aqui"]);
    client.stop("breakpoint");
    client
}

/// The reference of what is reached from the locals through these names.
fn open(client: &mut Client, names: &[&str]) -> Value {
    names.iter().fold(client.scope("Locais"), |reference, name| {
        let mut child =
            client.children(&reference).into_iter().find(|it| it["name"] == *name).expect(name);
        child["variablesReference"].take()
    })
}

fn set(client: &mut Client, parent: &Value, name: &str, value: &str) -> Result<Value, String> {
    let arguments = json!({ "variablesReference": parent, "name": name, "value": value });
    Ok(client.request("setVariable", arguments)?["value"].take())
}

fn final_output(client: &mut Client) -> String {
    assert_eq!(client.go("continue").outcomes(), ["passed"]);
    client.output("stdout")
}

#[test]
fn locals_and_globals_have_their_types_and_expand() {
    let client = &mut stopped();
    let locals = client.variables("Locais");
    assert_eq!(
        locals[..2],
        ["x: Inteiro = 1", r#"conta: Conta? = Conta(nome: "Ana", saldos: [1, 2])"#]
    );
    assert_eq!(
        client.variables("Globais"),
        ["usos: Inteiro = 1", "TARDE: Inteiro = <ainda não usada>"]
    );
    let saldos = open(client, &["conta", "saldos"]);
    assert_eq!(client.children(&saldos)[1]["evaluateName"], "conta!.saldos[1]");
    let forma = open(client, &["formas", r#"["um"]"#, "0"]);
    assert_eq!(declaration(&client.children(&forma)[0]), "raio: Real = 1.5");
}

#[test]
fn a_large_list_comes_in_pages() {
    let client = &mut stopped();
    let (locals, muitos) = (client.scope("Locais"), open(client, &["muitos"]));
    assert_eq!(client.children(&locals)[3]["indexedVariables"], 50_000);
    let page =
        json!({ "variablesReference": muitos, "filter": "indexed", "start": 49_998, "count": 100 });
    let items: Vec<_> =
        list(client.ask("variables", page), "variables").iter().map(declaration).collect();
    assert_eq!(items, ["[49998]: Inteiro = 49998", "[49999]: Inteiro = 49999"]);
}

#[test]
fn any_expression_is_evaluated_and_a_watch_changes_nothing() {
    let client = &mut stopped();
    assert_eq!(client.watch("conta?.saldos.mapear(|s| s * x + TARDE)"), "[8, 9]");
    assert_eq!(client.watch("(usar(), usar())"), "(2, 3)");
    client.watch("conta!.saldos.limpar()");
    assert_eq!(final_output(client), "iniciada\n(2, 3, 1, 7)\n");
}

#[test]
fn a_method_sees_its_receiver() {
    let mut client = Client::debugging(VALUES, &["isto.saldos"]);
    client.stop("breakpoint");
    assert_eq!(client.watch("isto.total() + isto.nome.tamanho()"), "6");
}

#[test]
fn a_bad_expression_is_explained_and_the_session_goes_on() {
    let client = &mut stopped();
    for (expression, reason) in [
        ("x +", "expressão"),
        ("cnta", "`conta`"),
        ("x + \"a\"", "Texto"),
        ("muitos[-1]", "indice"),
        ("{ enquanto verdadeiro {} }", "demorou"),
        ("assert(x > 5)", "asserção"),
        ("ler_linha()", "entrada"),
    ] {
        let error = client.evaluate("repl", expression).unwrap_err();
        assert!(error.contains(reason), "{expression}: {error}");
    }
    assert_eq!(final_output(client), "iniciada\n(2, 3, 1, 7)\n");
}

#[test]
fn variables_fields_items_and_globals_can_be_set() {
    let client = &mut stopped();
    let (locals, globals) = (client.scope("Locais"), client.scope("Globais"));
    let (saldos, tupla) =
        (open(client, &["conta", "saldos"]), open(client, &["formas", r#"["um"]"#]));
    assert_eq!(set(client, &locals, "x", "x + 9"), Ok(json!("10")));
    assert_eq!(set(client, &saldos, "[0]", "100"), Ok(json!("100")));
    assert_eq!(set(client, &globals, "usos", "5"), Ok(json!("5")));
    assert!(set(client, &locals, "x", "\"a\"").unwrap_err().contains("Inteiro"));
    assert!(set(client, &tupla, "1", "1..2").is_err());
    client.evaluate("repl", "conta!.saldos.adicionar(1000)").unwrap();
    client.evaluate("repl", "x *= 1 + 1").unwrap();
    assert_eq!(final_output(client), "iniciada\n(21, 1102, 5, 7)\n");
}

#[test]
fn a_generic_value_shows_its_type_arguments() {
    let text = "registro Par<T> { a: T }\nteste \"t\" {\n  seja p = [Par(1.5)]\n  imprimir(p)\n}";
    let mut client = Client::debugging(text, &["imprimir"]);
    client.stop("breakpoint");
    assert_eq!(client.variables("Locais"), ["p: Lista<Par<Real>> = [Par(a: 1.5)]"]);
}
