//! Renaming names, and moving files.

use insta::assert_snapshot;
use prova_ide::editing::moves::{Move, move_files};
use prova_ide::editing::rename::rename;
use prova_messages::Lang;

use crate::fixture::{BANK, Fixture, at_each};

/// The lines that change and any error that is left, or the refusal.
fn renamed(text: &str, new: &str) -> String {
    let mut fixture = Fixture::new(text);
    let at = fixture.cursor();
    let result = rename(&at.analysis, at.file, at.offset, new);
    drop(at);
    let shown = match result {
        Ok(edits) => {
            let (before, after) = (text.replace("$0", ""), fixture.after(edits));
            let changed = after
                .lines()
                .filter(|line| !line.starts_with("//-") && before.lines().all(|it| it != *line));
            Vec::from_iter(changed).join("\n")
        }
        Err(reason) => format!("refused: {}", reason.get(Lang::English)),
    };
    format!(
        "# {} → {new}\n{shown}\n",
        text.lines().find(|line| line.contains("$0")).unwrap().trim()
    )
}

#[test]
fn renames() {
    let cases = [
        ("c.sal$0do }", "crédito"),
        ("funcao ab$0rir", "criar"),
        ("[no$0va(", "outra"),
        ("con$0ta.abrir", "banco"),
        ("js$0on.analisar", "j"),
        ("sacar(va$0lor: Inteiro", "quanto"),
        ("total, d$0e:", "entre"),
        ("${$0n}", "quanto"),
        ("=> an$0os", "idade"),
        ("  Pra$0zo(", "Fixo"),
        ("t: Ti$0po", "Modalidade"),
        ("= TA$0XA", "JUROS"),
        ("seja an$0a", "cliente"),
        ("outro: $0U", "Novo"),
        ("ana.sa$0car(1)", "saldo"),
        ("abrir(tit$0ular", "nome"),
    ];
    let texts = at_each(BANK, &cases.map(|(place, _)| place));
    let mut shown =
        Vec::from_iter(texts.iter().zip(cases).map(|(text, (_, new))| renamed(text, new)));
    shown.push(renamed("seja mé$0dia = 1\nseja B = me\u{301}dia", "m"));
    shown.push(renamed("funcao f(a$0: Inteiro) {\n  imprimir(a +\n}", "b"));
    shown.push(renamed("funcao f() {\n  seja a$0 = 1\n  imprimir(texto(a))\n}", "texto"));
    assert_snapshot!(shown.join("\n"));
}

#[test]
fn refusals() {
    let cases = [
        ("var to$0tal", "para"),
        ("var to$0tal", "senão"),
        ("var to$0tal", "2x"),
        ("var to$0tal", "_"),
        ("var to$0tal", "c"),
        ("var to$0tal", "padrão"),
        ("t: Ti$0po", "tipo"),
        ("t: Ti$0po", "Caixa"),
        ("t: Ti$0po", "Lista"),
        ("=> an$0os", "Anos"),
        ("c.sal$0do }", "titular"),
        ("funcao ta$0xa", "assert_eq"),
        ("funcao ta$0xa", "json"),
        ("[no$0va(", "taxa"),
        ("  Pra$0zo(", "Corrente"),
        ("outro: $0U", "T"),
        ("seja an$0a", "resto"),
        ("contas.vaz$0io", "oco"),
        ("Lis$0ta<Conta>", "L"),
        ("is$0to.item", "eu"),
        ("\"./co$0nta\"", "banco"),
        ("$0se contas", "x"),
    ];
    let texts = at_each(BANK, &cases.map(|(place, _)| place));
    let mut shown =
        Vec::from_iter(texts.iter().zip(cases).map(|(text, (_, new))| renamed(text, new)));
    let others = [
        ("funcao princ$0ipal() {}", "inicio"),
        ("exporte funcao $0f() {}\n//- b\nimporte { f } de \"./main\"\nfuncao g() {}", "g"),
        (
            "exporte funcao $0f() {}\n//- b\nimporte { f } de \"./main\"\nfuncao h(g: funcao()) { f() }",
            "g",
        ),
        (
            "exporte registro R { g: funcao(), funcao $0m() {} }\n//- b\nimporte \"./main\"\nfuncao h(r: main.R) { r.g() }",
            "g",
        ),
        ("registro R { $0a: Real }\nfuncao f() { desconhecida().a }", "b"),
        ("importe { $0x } de \"./falta\"", "y"),
        ("funcao $0f(n: Inteiro) {}", "principal"),
    ];
    shown.extend(others.map(|(text, new)| renamed(text, new)));
    assert!(shown.iter().all(|it| it.contains("\nrefused: ")), "{}", shown.join("\n"));
    assert_snapshot!(shown.join("\n"));
}

#[test]
fn moving_files_and_folders() {
    const PROJECT: &str = r#"
importe "./banco/conta"
importe { Conta } de "/banco/conta.pulso"
seja livro: conta.Conta = Conta()
//- banco/conta
importe "json"
importe "../util"
importe "./taxas"
exporte registro Conta {}
//- banco/taxas
//- util
"#;
    let moves = [
        ("banco/conta.pulso", "conta.pulso"),
        ("banco/conta.pulso", "banco/ficha.pulso"),
        ("banco/conta.pulso", "banco/livro.pulso"),
        ("banco/conta.pulso", "banco/conta-nova.pulso"),
        ("banco", "src/caixa"),
        ("main.pulso", "app/main.pulso"),
    ];
    let shown = moves.map(|(from, to)| {
        let mut fixture = Fixture::new(PROJECT);
        let edits = move_files(
            &fixture.cursor().analysis,
            &[Move { from: fixture.path(from), to: fixture.path(to) }],
        );
        let after = fixture.after(edits);
        // Nothing has moved yet, so the new paths lead nowhere.
        format!("# {from} → {to}\n{}", after.split("error in").next().unwrap())
    });
    assert_snapshot!(shown.join("\n"));
}

#[test]
fn the_parameter_of_a_nested_function_is_renamed_in_named_arguments() {
    let text = "funcao f() {\n  funcao g(a$0: Inteiro) { g(a: a) }\n  g(a: 1)\n}";
    let changed = "\n  funcao g(b: Inteiro) { g(b: b) }\n  g(b: 1)\n";
    assert!(renamed(text, "b").ends_with(changed), "{}", renamed(text, "b"));
}
