//! Each file in `cases/` marks its findings with `//~ rule` at the end of their lines. Every other
//! line must have none. The snapshot shows the messages and what the safe fixes make of the file.

mod manual;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crivo::{Level, RULES, lint, silencing_fix};
use prova_messages::{Diagnostic, Edit, Lang, Severity};
use pulso_semantics::{Database, Db, QueryLog, Source, file_diagnostics, parse};

const PATH: &str = "/project/main.pulso";

/// What every other file holds.
fn others() -> Arc<Source> {
    let text = "exporte seja (a, b, c, d) = (1, 2, 3, 4)\n\
                exporte tipo Nota = Inteiro\n\
                exporte funcao conferir(n: Inteiro) { assert(n > 0) }";
    Arc::new(Source::Text(text.into()))
}

fn database(text: &str) -> Database {
    let mut db = Database::new("/project".into(), others());
    db.set_source(Path::new(PATH), Source::Text(text.into()));
    db
}

fn findings_at(text: &str, level_of: impl Fn(&str) -> Level) -> Vec<Diagnostic> {
    let db = database(text);
    lint(&db, db.file(Path::new(PATH)), level_of)
}

/// The findings of a file that must compile.
fn findings(text: &str) -> Vec<Diagnostic> {
    let db = database(text);
    assert_eq!(file_diagnostics(&db, db.file(Path::new(PATH))), [], "{text}");
    findings_at(text, |_| Level::Warn)
}

fn names(findings: &[Diagnostic]) -> Vec<&'static str> {
    findings.iter().map(|finding| finding.code.name).collect()
}

fn edited<'a>(text: &str, edits: impl Iterator<Item = &'a Edit>) -> String {
    let mut edits: Vec<_> = edits.collect();
    edits.sort_by_key(|edit| edit.range.start());
    assert!(edits.is_sorted_by(|a, b| a.range.end() <= b.range.start()), "{edits:?}");
    let mut text = text.to_owned();
    for edit in edits.iter().rev() {
        text.replace_range(std::ops::Range::<usize>::from(edit.range), &edit.text);
    }
    text
}

fn safely_fixed(text: &str, findings: &[Diagnostic]) -> String {
    let fixes = findings.iter().flat_map(|finding| &finding.fixes).filter(|fix| fix.is_safe);
    edited(text, fixes.flat_map(|fix| &fix.edits))
}

fn report(text: &str) -> String {
    let found = findings(text);
    let line_of =
        |finding: &Diagnostic| text[..finding.range.start().into()].matches('\n').count() + 1;
    let marks = (1..)
        .zip(text.lines())
        .filter_map(|(number, line)| Some((number, line.split_once("//~")?.1)));
    let expected: Vec<_> = marks
        .flat_map(|(line, rules)| rules.split_whitespace().map(move |rule| (line, rule)))
        .collect();
    assert_eq!(found.iter().map(|it| (line_of(it), it.code.name)).collect::<Vec<_>>(), expected);

    let mut report = String::new();
    for finding in &found {
        let marked = text[finding.range].lines().next().unwrap_or_default();
        writeln!(report, "{}: ⟦{marked}⟧ {}", line_of(finding), finding.message.get(Lang::English))
            .unwrap();
        if let Some(hint) = &finding.hint {
            writeln!(report, "    hint: {}", hint.get(Lang::English)).unwrap();
        }
        for fix in &finding.fixes {
            let fixed = edited(text, fix.edits.iter());
            findings(&fixed);
            let line = fixed.lines().nth(line_of(finding) - 1).unwrap_or_default();
            let safety = if fix.is_safe { "safe" } else { "suggested" };
            writeln!(report, "    {safety}: {}", line.split("//~").next().unwrap().trim()).unwrap();
        }
    }
    findings(&safely_fixed(text, &found));
    report
}

#[test]
fn cases() {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/crivo/cases");
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        insta::assert_snapshot!(name, report(&std::fs::read_to_string(&path).unwrap()), name);
    }
}

#[test]
fn each_rule_explains_itself_truly() {
    for rule in RULES {
        let found = findings(rule.code.wrong);
        assert_eq!(names(&found), [rule.code.name]);
        assert_eq!(findings(rule.code.right), []);
        let fixed = safely_fixed(rule.code.wrong, &found);
        assert_eq!(fixed, if rule.has_safe_fix { rule.code.right } else { rule.code.wrong });
    }
}

#[test]
fn levels() {
    let text = "importe \"json\"\n// crivo: allow needless-var\nfuncao f() { seja x = 1 }";
    let found = findings_at(text, |rule| match rule {
        "unused-import" => Level::Deny,
        "unused-variable" | "needless-var" => Level::Allow,
        _ => Level::Warn,
    });
    let found: Vec<_> = found.iter().map(|it| (it.code.name, it.severity)).collect();
    assert_eq!(found, [("unused-import", Severity::Error), ("unused-function", Severity::Warning)]);
}

#[test]
fn broken_code_raises_no_false_alarm() {
    let start = "importe \"json\"\nimporte \"tempo\"\nvar n = 0\nfuncao f() {}\n";
    let found = findings_at(&format!("{start}teste \"t\" {{ seja x = 1; ? n = f(json) }}"), |_| {
        Level::Warn
    });
    assert_eq!(names(&found), ["unused-import"]);
    assert_eq!(findings_at(&format!("{start}teste \"t {{ f(json, tempo) }}"), |_| Level::Warn), []);
}

#[test]
fn the_offered_comment_silences_its_finding() {
    for rule in RULES.iter().filter(|rule| rule.code.name != "unused-allow") {
        let text = rule.code.wrong.replace('\n', "\r\n");
        let db = database(&text);
        let root = parse(&db, db.file(Path::new(PATH))).root();
        let fix = silencing_fix(root, &text, &findings(&text)[0]).unwrap();
        let silenced = edited(&text, fix.edits.iter());
        assert_eq!(findings(&silenced), []);
        assert!(!silenced.replace("\r\n", "").contains('\n'));
    }
}

#[test]
fn an_edit_lints_only_its_declaration() {
    let executed = QueryLog::default();
    let mut db = Database::observed("/project".into(), others(), &executed);
    let mut relint = |body: &str| {
        let text = format!(
            "funcao f() {{ {body} }}\nteste \"a\" {{ f() }}\nteste \"b\" {{ seja x = 1; f() }}"
        );
        db.set_source(Path::new(PATH), Source::Text(text.as_str().into()));
        let found = lint(&db, db.file(Path::new(PATH)), |_| Level::Warn);
        assert_eq!(found, findings(&text));
        executed.take().iter().filter(|query| *query == "summary").count()
    };
    assert_eq!(relint("imprimir(1)"), 3);
    assert_eq!(relint("assert(1 < 2)"), 1);
}

#[test]
fn a_test_that_reaches_too_much_to_read_is_taken_to_assert() {
    let text = "importe \"./longo\"\nteste \"a\" { longo.f0() }\nteste \"b\" {}";
    let findings_with = |links: usize| {
        let link = |n| format!("exporte funcao f{n}() {{ f{}() }}\n", (n + 1) % links);
        let chain = Source::Text(String::from_iter((0..links).map(link)).into());
        let mut db = database(text);
        db.set_source(Path::new("/project/longo.pulso"), chain);
        let found = lint(&db, db.file(Path::new(PATH)), |_| Level::Warn);
        Vec::from_iter(found.iter().map(|finding| &text[finding.range]))
    };
    assert_eq!(findings_with(1000), ["\"a\"", "\"b\""]);
    assert_eq!(findings_with(1001), ["\"b\""]);
}
