//! A test from which no assertion can be reached, through its helpers, hooks and group bindings.

use prova_messages::messages;
use pulso_semantics::{Db, Decl, DeclKind, TestKind, Ty, declared_tests, dependencies, signature};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::context::{DeclContext, FileContext};
use crate::summary::summary;

/// How many declarations are read beyond the tests' own file. Each file's search is separate, so
/// without a bound a project's would take quadratic time.
const MAX_IN_OTHER_FILES: usize = 1_000;

rule! {
    name: "test-without-assertion",
    pt: "Um teste que não chega a nenhuma asserção passa com qualquer resultado. Valem as asserções \
         das funções que ele chama e dos seus `antes` e `depois`, e um `falhar` no próprio teste.",
    en: "A test that reaches no assertion passes whatever the result. Assertions in the functions \
         that it calls and in its `antes` and `depois` count, and so does a `falhar` in the test.",
    wrong: "teste \"máximo\" { imprimir(max(1, 2)) }\n",
    right: "teste \"máximo\" { assert_eq(max(1, 2), 2) }\n",
    has_safe_fix: false,
    in_declaration: None,
    in_file: Some(check),
}

messages! {
    checks_nothing() {
        pt: "este teste não chega a nenhuma asserção, então passa com qualquer resultado",
        en: "this test reaches no assertion, so it passes whatever the result",
    }
    add_one() {
        pt: "confira o resultado com `assert_eq(recebido, esperado)`",
        en: "check the result with `assert_eq(received, expected)`",
    }
}

/// Whether the declaration itself asserts, or ends its test in another deliberate way.
pub(crate) fn checks(cx: &DeclContext<'_>) -> bool {
    cx.library_calls.iter().any(|call| match call.name {
        "ignorar" | "falha_esperada" => true,
        "falhar" => is_test_code(cx.db, cx.decl),
        name => name.starts_with("assert"),
    })
}

/// A `falhar` elsewhere is the program refusing its input, which checks no result.
fn is_test_code<'db>(db: &'db dyn Db, decl: Decl<'db>) -> bool {
    match decl.kind(db) {
        DeclKind::Function => {
            decl.parent(db).is_none()
                && !decl.is_exported(db)
                && signature(db, decl).result == Ty::Unit
        }
        kind => matches!(kind, DeclKind::Test | DeclKind::Property | DeclKind::After),
    }
}

fn check(cx: &mut FileContext<'_>) {
    let db = cx.db;
    let doubtful = cx.declarations.iter().filter(|(decl, summary)| {
        !summary.checks && matches!(decl.kind(db), DeclKind::Test | DeclKind::Property)
    });
    let doubtful: Vec<_> = doubtful.map(|&(decl, _)| decl).collect();
    let unchecked = reaching_no_check(db, &doubtful, true)
        .or_else(|| reaching_no_check(db, &doubtful, false))
        .unwrap_or_default();
    if unchecked.is_empty() {
        return;
    }
    for test in declared_tests(db, cx.file) {
        let is_excused =
            test.attributes.ignored.is_some() || test.attributes.expected_failure.is_some();
        if test.kind != TestKind::Group && !is_excused && unchecked.contains(&test.decl) {
            cx.report(finding(test.name_range, checks_nothing()).with_hint(add_one()));
        }
    }
}

/// Of all that `tests` reach, what reaches no check, or `None` if that is too much to read. One search
/// serves them all, since tests share their helpers. Code with errors may hide an assertion, and so
/// counts as one, as does code that is not read.
fn reaching_no_check<'db>(
    db: &'db dyn Db,
    tests: &[Decl<'db>],
    reads_other_files: bool,
) -> Option<FxHashSet<Decl<'db>>> {
    let own_file = tests.first()?.file(db);
    let mut waiting = tests.to_vec();
    let mut unchecked: FxHashSet<_> = tests.iter().copied().collect();
    let mut in_other_files = 0;
    let mut users: FxHashMap<Decl<'db>, Vec<Decl<'db>>> = FxHashMap::default();
    let mut checking = Vec::new();
    while let Some(decl) = waiting.pop() {
        if decl.file(db) != own_file {
            if !reads_other_files {
                checking.push(decl);
                continue;
            }
            in_other_files += 1;
            if in_other_files > MAX_IN_OTHER_FILES {
                return None;
            }
        }
        let summary = summary(db, decl);
        if summary.checks || summary.has_errors {
            checking.push(decl);
            continue;
        }
        for used in dependencies(db, decl).into_iter().filter(|used| !used.file(db).is_library(db))
        {
            users.entry(used).or_default().push(decl);
            waiting.extend(unchecked.insert(used).then_some(used));
        }
    }
    while let Some(decl) = checking.pop() {
        unchecked.remove(&decl);
        checking.extend(users.remove(&decl).into_iter().flatten());
    }
    Some(unchecked)
}
