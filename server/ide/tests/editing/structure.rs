//! Symbols, folding, selections and formatting.

use insta::assert_snapshot;
use prova_ide::editing::folding::{folds, selections};
use prova_ide::editing::formatting::format;
use prova_ide::editing::outline::{outline, search};
use prova_messages::Lang;
use prova_project::apply_edits;
use text_size::TextRange;

use crate::fixture::{BANK, Fixture, at_each, each};

#[test]
fn outlines() {
    let mut texts = at_each(BANK, &["$0importe \"json\"", "$0// Contas"]);
    texts.push("$0teste \"\" {}\nfuncao (\nregistro R {\n  a:\n  funcao m(".into());
    assert_snapshot!(each(&texts, |at| {
        let lines = outline(&at.analysis, at.file).into_iter().map(|(entry, detail)| {
            let indent = if entry.parent.is_some() { "  " } else { "" };
            format!(
                "{indent}{:?} {}{}\n",
                entry.kind,
                entry.name,
                detail.map(|it| format!(" · {it}")).unwrap_or_default()
            )
        });
        lines.collect()
    }));
}

#[test]
fn workspace_symbols_match_without_accents_and_rank_the_best_first() {
    let fixture = Fixture::new(BANK);
    let found = |query: &str| {
        let all = search(&fixture.cursor().analysis, query).into_iter();
        let names = all.map(|it| {
            format!(
                "{:?} {} in {}",
                it.entry.kind,
                it.entry.name,
                it.container.as_deref().unwrap_or(it.source.name())
            )
        });
        format!("{query}: {}\n", Vec::from_iter(names).join(", "))
    };
    assert_snapshot!(["media", "sac", "Conta.sal", "ppnc", "zzz"].map(found).concat());
}

#[test]
fn folding() {
    let fixture = Fixture::new(
        "importe \"json\"\n\nimporte \"tempo\"\n\n// um\n// dois\n\n/// três\nfuncao f(\n  a: Logico,\n) {\n  se a {\n    g([\n      1,\n    ])\n  } senao {\n    \"\"\"\n    texto\n    \"\"\"\n  }\n}\n/* a\nb */\nteste \"aberto\" {\n  1\n",
    );
    let at = fixture.cursor();
    let line = |offset| {
        at.analysis.project.source(at.file).position(offset, prova_exec::Columns::Utf8).line
    };
    let shown = folds(&at.analysis, at.file).into_iter().map(|fold| {
        (
            at.here(fold.range),
            format!("{:?}, {} more", fold.kind, line(fold.range.end()) - line(fold.range.start())),
        )
    });
    assert_snapshot!(at.underlined(shown));
}

#[test]
fn selections_grow_from_the_word() {
    let texts = ["seja A = f(1, x.ca$0mpo + 2)", "seja A = [\"um $0texto\", b]", "seja A = f(b$0)"];
    assert_snapshot!(each(&texts, |at| {
        at.underlined(
            selections(&at.analysis, at.file, at.offset)
                .into_iter()
                .map(|it| (at.here(it), String::new())),
        )
    }));
}

#[test]
fn formatting_edits_only_what_differs_and_keeps_line_ends() {
    for end in ["\n", "\r\n", "\r"] {
        let fixture =
            Fixture::new(&"seja A = 1\nseja  É=2\n\n\n\nfuncao f( ) {\nA }".replace('\n', end));
        let at = fixture.cursor();
        let edits = format(&at.analysis, at.file, None).unwrap();
        assert!(edits.iter().all(|edit| edit.range.start() > 11.into()), "{edits:?}");
        assert_eq!(apply_edits(at.text(), edits), pulso_format::format(at.text()).unwrap());
    }
}

#[test]
fn formatting_a_range_leaves_the_rest() {
    let fixture = Fixture::new("seja  A=1\nseja B = 2\nseja  C$0=3\n");
    let at = fixture.cursor();
    let edits = format(&at.analysis, at.file, Some(TextRange::empty(at.offset))).unwrap();
    assert_eq!(apply_edits(at.text(), edits), "seja  A=1\nseja B = 2\nseja C = 3\n");
}

#[test]
fn a_file_with_a_syntax_error_is_not_formatted() {
    let fixture = Fixture::new("seja  A=1\nseja B = (\n");
    let at = fixture.cursor();
    let reason = format(&at.analysis, at.file, None).unwrap_err();
    assert_eq!(
        reason.get(Lang::English),
        "main.pulso was not formatted: it has a syntax error on line 2."
    );
}
