//! Completion: what is offered where, in which order, and what accepting it writes.

use insta::assert_snapshot;
use prova_ide::editing::completion::{Completion, complete};
use prova_messages::Edit;
use pulso_semantics::ATTRIBUTE_NAMES;

use crate::fixture::{Cursor, Fixture, each};

const TYPES: &str = "
//- tipos
exporte registro Conta {
  titular: Texto
  saldo: Inteiro = 0
  funcao sacar(valor: Inteiro, motivo: Texto = \"\") -> Logico { verdadeiro }
}
exporte enum Forma { Circulo(raio: Real), Par(a: Forma, b: Forma?), Ponto }
exporte funcao abrir_conta() -> Conta { Conta(\"\") }
funcao privada() {}
";

fn all(at: &Cursor) -> Vec<Completion> {
    complete(&at.analysis, at.file, at.offset).map(|it| it.items).unwrap_or_default()
}

fn first(count: usize) -> impl Fn(&Cursor) -> String {
    move |at| {
        let labels: Vec<_> = all(at).into_iter().map(|it| it.label).collect();
        let more = if labels.len() > count { " …" } else { "" };
        format!("{}{more}", labels[..labels.len().min(count)].join(" "))
    }
}

/// Each line as the last of a function that is closed, and again as the last of the file.
fn in_function(lines: &[&str], count: usize) -> String {
    let head = "importe \"./tipos\"\nimporte { Conta, Forma } de \"./tipos\"\nfuncao f(c: Conta, o: Conta?, forma: Forma, nome: Texto, n: Inteiro) -> Real {\n  seja média = 1.5\n  ";
    let [closed, open] = ["\n}", ""].map(|end| {
        each(
            &Vec::from_iter(lines.iter().map(|line| format!("{head}{line}{end}{TYPES}"))),
            first(count),
        )
    });
    assert_eq!(closed, open);
    closed
}

#[test]
fn members() {
    assert_snapshot!(in_function(
        &[
            "c.$0",
            "c.sa$0",
            "o?.$0",
            "o.$0",
            "o?.titular.maius$0",
            "tipos.abrir_conta().$0",
            "(n, nome).$0",
            "Forma.$0",
            "tipos.$0",
            "tipos.Forma.P$0",
            "[c].mapear(|x| x.$0",
            "[c].filtrar(|x| x.saldo > 0).prim$0",
            "imprimir(\"${c.$0}\")",
            "se c.$0",
            "para x em [c] { x.$0",
            "nome.em$0",
            "nada.$0",
            "tempo.$0",
            "1.5.$0",
            "c.$0.tamanho()",
            "Conta(nome).$0.tamanho()",
            "[c].mapear(|x| x.$0.tamanho())",
            "se n < [c][0].$0.tamanho() {}",
        ],
        6
    ));
}

#[test]
fn the_expected_type_ranks_first() {
    assert_snapshot!(in_function(
        &[
            "c.sacar($0",
            "c.sacar(1, $0",
            "c.sacar(1, motivo: $0",
            "seja t: Texto = $0",
            "seja t: Texto = c.$0",
            "retorne $0",
            "$0",
            "se $0",
            "se n == $0",
            "c.titular = $0",
            "assert_eq(nome, $0",
            "seja g: Forma = $0",
            "se forma == Ci$0",
            "seja l: Lista<Conta> = [$0",
            "o ?? $0",
            "[c].filtrar(|x| x.$0",
            "Conta(saldo: 1, $0",
            "[1][$0",
            "seja l = [nome, $0",
        ],
        4
    ));
}

#[test]
fn scopes() {
    let texts = [
        "funcao f(xa: Inteiro) { seja xb = 1; { seja xc = 2 }; seja xd = x$0; seja xe = 3 }",
        "funcao f() { para (xa, xb) em [(1, 2)] { [1].mapear(|xc| xa$0) } }",
        "funcao f() { se seja xa = [1].primeiro() { xa$0 } }",
        "funcao f() { se seja xa = [1].primeiro() {} senao { xa$0 } }",
        "funcao f() { escolha [1] { [xa1, ..xa2] se xa$0 } }",
        "funcao f() { tente {} capture xa { xa$0 } }",
        "funcao f() { funcao xa1(xa2: Inteiro) { xa$0 } }",
        "seja (xa1, xa2) = (1, 2)\ngrupo \"g\" { seja xa3 = 1; teste \"t\" para xa4 em [1] { xa$0 } }",
        "grupo \"g\" { seja xa1 = 1; teste \"t\" para n em xa$0 {} }",
        "teste \"${xa$0}\" para xa1 em [1] {}",
        "propriedade \"p\" (xa: Inteiro) { xa$0 }",
        "registro R { saldo: Real, funcao sacar() { sa$0 } }",
        "funcao f(média: Real, Medida: Real, a_media: Real) { med$0 }",
        "funcao f(media: Real) { méd$0 }",
        "funcao f(sequencia: Real) { se$0 }",
    ];
    assert_snapshot!(each(&texts, first(4)));
}

#[test]
fn patterns() {
    assert_snapshot!(in_function(
        &[
            "escolha forma { $0",
            "escolha forma { Circulo(r) => r, $0",
            "escolha forma { Forma.P$0",
            "escolha forma { tipos.Forma.$0",
            "escolha forma { Par(_, $0",
            "escolha (n > 0, forma) { ($0",
            "escolha forma { Ponto | C$0",
            "escolha forma { Par(um, _) | Par(_, $0",
            "escolha (n, n) { (x, y) | (y, $0",
            "escolha (forma, n) { (($0, 1)) => 1 }",
            "seja $0",
        ],
        6
    ));
}

#[test]
fn a_pattern_offers_its_enum_as_the_file_can_write_it() {
    let offered = |import: &str, pattern: &str| {
        let text = format!(
            "importe {{ criar }} de \"./b\"\n{import}\nseja A = escolha criar() {{ {pattern} => 1 }}
//- b
exporte enum Talvez<T> {{ Tem(valor: T), Nada }}
exporte registro Tabela {{}}
exporte funcao criar() -> Talvez<Real> {{ Talvez.Nada }}"
        );
        let written = |it: Completion| it.text + it.around_cursor.unwrap_or_default().0;
        Vec::from_iter(all(&Fixture::new(&text).cursor()).into_iter().map(written)).join(" ")
    };
    let (named, whole) = ("importe { Talvez } de \"./b\"", "importe \"./b\" como outro");
    assert_eq!(offered(named, "T$0"), "Tem(valor) Talvez");
    assert_eq!(offered(named, "T$0.Nada"), "Talvez");
    assert_eq!(offered(named, "Talvez.T$0"), "Tem(valor)");
    assert_eq!(offered("importe { Talvez como Opcao } de \"./b\"", "Op$0"), "Opcao");
    assert_eq!(offered(whole, "Tal$0"), "outro.Talvez");
    assert_eq!(offered(whole, "ou$0.Talvez.Nada"), "outro");
    assert_eq!(offered(whole, "outro.T$0"), "Talvez");
    assert_eq!(offered("", "T$0"), "Tem(valor)");
}

#[test]
fn types_keywords_attributes_and_imports() {
    let texts = [
        "funcao f<Tal>(a: T$0",
        "registro R { a: Lista<Co$0> }",
        "importe \"./tipos\"\ntipo A = tipos.$0",
        "$0",
        "te$0\nfuncao f() {}",
        "exporte $0",
        "grupo \"g\" {\n  $0\n}",
        "registro R {\n  a: Real\n  fu$0\n}",
        "funcao f() { se verdadeiro {} sen$0 }",
        "funcao f() {\n  se verdadeiro {}\n  sen$0\n}",
        "funcao f() { tente {} cap$0 }",
        "funcao f() { para x $0 }",
        "funcao f() { para x em 0..1 { par$0 } }",
        "funcao f() { par$0 }",
        "teste \"t\" $0",
        "importe { Conta } $0",
        "importe \"json\" $0",
        "@t$0\nteste \"t\" {}",
        "importe { Conta, $0 } de \"./tipos\"",
        "importe \"$0\"",
        "importe \"./$0",
        "importe { A } de \"/pasta/f$0\"",
        "importe \"js$0\"",
        "funcao no$0",
        "funcao f(no$0",
        "// te$0",
        "seja A = \"te$0\"",
        "seja A = 1$0",
    ];
    assert_snapshot!(each(&texts.map(|text| format!("{text}{TYPES}//- pasta/fundo\n")), first(14)));
}

#[test]
fn every_attribute_is_offered() {
    let mut offered: Vec<_> =
        all(&Fixture::new("@$0").cursor()).into_iter().map(|it| it.label).collect();
    let mut known = ATTRIBUTE_NAMES.to_vec();
    offered.sort();
    known.sort();
    assert_eq!(offered, known);
}

#[test]
fn accepting_the_first() {
    let texts = [
        "#!/usr/bin/env prova\n// Sobre f.\nfuncao f() { abrir$0 }",
        "// Sobre o arquivo.\n\n/// Sobre f.\nfuncao f(c: Cont$0) {}",
        "importe \"tempo\" // relógio\n\nseja A = conta$0",
        "importe { Forma } de \"./tipos\"\nseja A = abrir$0",
        "importe \"./tipos\" como t\nseja A = abrir$0",
        "importe { abrir_conta como nova } de \"./tipos\"\nseja A = abrir$0",
        "importe { abr$0 }",
        "importe { For$0",
        "seja A = tempo.ago$0",
        "seja A = aleat$0",
        "seja A = [\"a\"].primeiro().tama$0",
        "funcao dobro(n: Inteiro) -> Inteiro { n }\nseja A = [1].mapear(dob$0)",
        "seja A = \"a\".tama$0()",
        "importe \"./tipos\"\nseja A: tipos.Forma = Pon$0",
        "importe \"./tipos\"\nfuncao f(f: tipos.Forma) { escolha f { Cir$0 => 1, _ => 2 } }",
    ];
    let accepted = texts.map(|text| {
        let mut fixture = Fixture::new(&format!("{text}{TYPES}"));
        let at = fixture.cursor();
        let found = complete(&at.analysis, at.file, at.offset).unwrap();
        let best = found.items.into_iter().next().unwrap();
        let (before, after) = best.around_cursor.unwrap_or_default();
        let edits = best
            .also
            .into_iter()
            .chain([Edit::replace(found.typed, [&best.text, before, after].concat())]);
        let edits = edits.map(|edit| (at.file, edit)).collect();
        drop(at);
        fixture.after(edits)
    });
    assert_snapshot!(accepted.join("\n"));
}

#[test]
fn a_call_has_its_own_type_and_not_that_of_a_default() {
    let text = "funcao f() {\n  funcao g(xs: Lista<Real> = []) -> Texto { \"\" }\n  g().$0\n}";
    let offered = all(&Fixture::new(text).cursor());
    assert!(offered.iter().any(|it| it.label == "maiusculas"));
}
