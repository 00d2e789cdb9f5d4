//! Definitions, references, highlights, calls and links.

use insta::assert_snapshot;
use prova_ide::editing::navigation::{Jump, definition, links, type_definition};
use prova_ide::editing::references::{Use, highlights, references};
use prova_ide::editing::{FileRange, calls, reaching};

use crate::fixture::{BANK, Cursor, Fixture, at_each, each};

fn targets(at: &Cursor, jump: Option<Jump>) -> String {
    at.underlined(jump.into_iter().flat_map(|it| it.targets).map(|it| (it.name, String::new())))
}

fn uses(at: &Cursor, uses: Option<Vec<Use>>) -> String {
    at.underlined(uses.into_iter().flatten().map(|it| (it.place, format!("{:?}", it.role))))
}

#[test]
fn definitions() {
    let mut texts = at_each(
        BANK,
        &[
            "c.sal$0do }",
            "[no$0va(",
            "con$0ta.abrir",
            "\"./co$0nta\"",
            "ab$0rir como",
            "= TA$0XA",
            "total, d$0e:",
            "(val$0or: n)",
            "Poupa$0nca(anos) |",
            "=> an$0os",
            "${$0n}",
            "an$0a.saldo",
            "contas.vaz$0io",
            "Lis$0ta<Conta>",
            "json.anal$0isar",
            "asse$0rt_eq",
            "outro: $0U",
            "-> ($0T,",
            "is$0to.saldo",
            "média$0([]",
        ],
    );
    texts.push(
        "funcao area(lado: Inteiro) -> Inteiro {\n  seja lado = lado + 1\n  la$0do * lado\n}"
            .into(),
    );
    texts.push("funcao f(texto: Texto) {\n  tex$0to(1)\n}".into());
    texts.push(
        "funcao dobro(n: Inteiro) -> Inteiro { n }\nfuncao f() {\n  se (dob$0ro(1,\nfuncao g() {}"
            .into(),
    );
    assert_snapshot!(each(&texts, |at| targets(at, definition(&at.analysis, at.file, at.offset))));
}

#[test]
fn type_definitions() {
    let mut texts =
        at_each(BANK, &["se con$0tas", "[no$0va(", "escolha $0t", "var to$0tal", "isto.it$0em"]);
    texts.push("registro A {}\nregistro B {}\nfuncao f(p$0ar: Mapa<A, B?>) {}".into());
    texts.push("registro A {}\nfuncao f() { [A()].prim$0eiro() }".into());
    assert_snapshot!(each(&texts, |at| targets(
        at,
        type_definition(&at.analysis, at.file, at.offset)
    )));
}

#[test]
fn references_across_files() {
    let mut texts = at_each(
        BANK,
        &[
            "  sal$0do: Inteiro",
            "funcao ab$0rir",
            "sacar(va$0lor: Inteiro",
            "para ($0n,",
            "Prazo(an$0os) se",
            "con$0ta.abrir",
            "(LIM$0ITE,",
            "Caixa<$0T>",
        ],
    );
    texts.push("importe \"./b\"\nseja X = b.nova().n\n//- b\nimporte \"./c\"\nexporte funcao nova() -> c.C { c.C(1) }\n//- c\nexporte registro C { $0n: Inteiro }\n//- d\nregistro D { n: Inteiro }".into());
    texts.push("seja A = \"a\".apa$0rar()\n//- outro\nseja B = \"b\".aparar()".into());
    texts.push("seja média$0 = 1\nfuncao f() -> Inteiro { me\u{301}dia }".into());
    assert_snapshot!(each(&texts, |at| uses(at, references(&at.analysis, at.file, at.offset))));
}

#[test]
fn highlights_of_names_and_of_ways_out() {
    let code = "funcao f(xs: Lista<Inteiro>) {\n  var (a, b) = (0, 1)\n  para x em xs {\n    (a, b) = (b, a + x)\n    enquanto a > 0 { pare }\n    se a > 9 { continue }\n    xs.mapear(|y| { retorne y })\n    retorne\n  }\n}";
    let texts = at_each(code, &["($0a, b) = (0", "pa$0ra x", "retorne$0\n  }", "$0se a"]);
    assert_snapshot!(each(&texts, |at| uses(at, highlights(&at.analysis, at.file, at.offset))));
}

#[test]
fn call_hierarchy() {
    let texts = at_each(BANK, &["ana.sa$0car(1)", "teste \"mé$0dia\"", "funcao ab$0rir"]);
    assert_snapshot!(each(&texts, |at| {
        let caller = calls::caller_at(&at.analysis, at.file, at.offset).unwrap();
        let FileRange { file, range } = caller.place;
        let incoming = calls::incoming(&at.analysis, file, range.start())
            .into_iter()
            .map(|it| (it.other.place.file, "from", it));
        let outgoing = calls::outgoing(&at.analysis, file, range.start())
            .into_iter()
            .map(|it| (file, "to", it));
        let places = incoming.chain(outgoing).flat_map(|(file, way, calls)| {
            calls.ranges.into_iter().map(move |range| {
                (FileRange { file, range }, format!("{way} {}", calls.other.name))
            })
        });
        format!("{}\n{}", caller.name, at.underlined(places))
    }));
}

#[test]
fn links_lead_to_the_files_that_exist() {
    let fixture =
        Fixture::new("importe \"json\"\nimporte { A } de \"./a\"\nimporte \"./falta\"\n//- a\n");
    let at = fixture.cursor();
    let name = |file: pulso_semantics::File| {
        file.path(at.analysis.db()).file_name().unwrap().display().to_string()
    };
    assert_snapshot!(at.underlined(
        links(&at.analysis, at.file).into_iter().map(|it| (at.here(it.range), name(it.target)))
    ));
}

#[test]
fn tests_reach_a_function_through_calls_values_hooks_defaults_and_rows() {
    let fixture = Fixture::new(
        r#"
exporte funcao alvo() -> Inteiro { 1 }
exporte funcao outra() -> Inteiro { 2 }
teste "direto" { alvo() }
teste "alheio" { outra() }
@ignorar("não")
teste "ignorado" { alvo() }
medida "medida" { alvo() }
//- meio
importe { alvo } de "./main"
exporte funcao padrao(n: Inteiro = alvo()) {}
exporte seja VALOR = alvo
//- suite
importe "./meio"
teste "padrão" { meio.padrao() }
teste "sem o padrão" { meio.padrao(1) }
teste "linhas" para n em [meio.VALOR()] {}
grupo "g" {
  antes { meio.padrao() }
  teste "gancho" {}
}
"#,
    );
    let at = fixture.cursor();
    assert_snapshot!(reaching::tests_reaching(&at.analysis, at.file, "alvo").join("\n"));
}
