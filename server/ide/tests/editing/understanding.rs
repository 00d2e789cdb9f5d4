//! Hover, signature help, inlay hints and semantic tokens.

use insta::assert_snapshot;
use prova_ide::editing::hints::{HintKind, hints};
use prova_ide::editing::signature::signature_help;
use prova_ide::editing::tokens::tokens;
use prova_ide::hover::{Block, hover};
use prova_messages::Edit;
use prova_project::apply_edits;

use crate::fixture::{BANK, Fixture, at_each, each};

#[test]
fn hovers() {
    let mut texts = at_each(
        BANK,
        &[
            "mé$0dia([]",
            "[no$0va(",
            "c.sal$0do }",
            "Lista<Con$0ta>",
            "t: Ti$0po",
            "Poupa$0nca(anos) |",
            "=> an$0os",
            "to$0tal +=",
            "seja sal$0dos",
            ".map$0ear",
            "con$0ta.abrir",
            "= TA$0XA",
            "par$0te(total",
            "retorne pad$0rão",
            "[0].$01",
            "@ta$0gs",
            "is$0to.item",
            "Lis$0ta<Conta>",
            "json.anal$0isar",
            "$0se contas",
        ],
    );
    texts.push(
        "tipo Grade = Lista<Lista<Logico>>\nfuncao f$0(\n  g: Grade, // linhas\n) -> Grade { g }"
            .into(),
    );
    texts.push("seja PI$02 = PI * 2".into());
    texts.push("funcao f(a: Log$0ico) {}".into());
    texts.push("funcao f() {\n  seja xs = [1.5]\n  x$0s.mapear(|x| x +".into());
    assert_snapshot!(each(&texts, |at| {
        let blocks = hover(&at.analysis, at.file, at.offset).into_iter().flat_map(|it| it.blocks);
        let line = |block| match block {
            Block::Code { text, .. } => format!("{text}\n"),
            Block::Markdown(text) => format!("doc: {text}\n"),
            Block::Text(text) | Block::Title(text) => format!("in: {text}\n"),
            Block::Rule => "---\n".to_owned(),
        };
        blocks.map(line).collect()
    }));
}

#[test]
fn signatures() {
    let before = "registro P { x: Real, y: Real = 0 }\nenum E { V(n: Inteiro) }\nfuncao f(a: Inteiro, b: Texto = \"\", c: Real = 1) -> Inteiro { a }\nfuncao g(h: funcao(Inteiro, Texto) -> Real) {\n  funcao dentro(z: Logico) {}\n  ";
    let calls = [
        "f($0",
        "f(1, $0",
        "f(1, $0)\n}",
        "f(1, c: $0)\n}",
        "f(1, c: 2, $0)\n}",
        "f(c: 1, $0",
        "f(f(1)$0, \"\")\n}",
        "f(1, \"a\", 2, $0)\n}",
        "f(P(1, $0), 2)\n}",
        "E.V($0)\n}",
        "h(1, $0)\n}",
        "dentro($0)\n}",
        "[1].fatia(0,\n    $0\n  )\n}",
        "f(1)$0\n}",
        "f$0(1)\n}",
        "[1].mapear(|x| { $0 })\n}",
    ];
    assert_snapshot!(each(&calls.map(|call| format!("{before}{call}")), |at| {
        let Some(help) = signature_help(&at.analysis, at.file, at.offset) else {
            return "none".into();
        };
        let active = help.active.map(|it| help.parameters[it].clone()).unwrap_or_default();
        format!("{}\n{}{}", help.label, " ".repeat(active.start), "^".repeat(active.len()))
    }));
}

#[test]
fn inlay_hints() {
    let fixture = Fixture::new(BANK);
    let at = fixture.cursor();
    let edits = hints(&at.analysis, at.file, at.whole()).into_iter().map(|hint| {
        Edit::insert(
            hint.offset,
            format!("‹{}›{}", hint.label, if hint.kind == HintKind::Parameter { " " } else { "" }),
        )
    });
    let shown = apply_edits(at.text(), edits);
    assert_snapshot!(Vec::from_iter(shown.lines().filter(|line| line.contains('‹'))).join("\n"));
}

#[test]
fn semantic_tokens() {
    let fixture = Fixture::new(
        "importe \"json\" como j\nvar teste = 0\nenum E<T> { V(c: T) }\n@tags(\"a\")\nteste \"t\" { teste = max(1, b: 2); seja e = E.V(j.gerar) }\n",
    );
    let at = fixture.cursor();
    let shown = tokens(&at.analysis, at.file, at.whole()).into_iter().map(|it| {
        (
            at.here(it.range),
            format!(
                "{:?} {:?}{}",
                it.class,
                it.role,
                if it.is_from_library { " library" } else { "" }
            ),
        )
    });
    assert_snapshot!(at.underlined(shown));
}
