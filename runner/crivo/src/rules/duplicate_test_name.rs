//! Two tests or groups that would have the same id.

use prova_messages::messages;
use pulso_semantics::declared_tests;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::context::FileContext;

rule! {
    name: "duplicate-test-name",
    pt: "Dois testes de mesmo nome no mesmo grupo rodam, mas o segundo ganha ` #2` no seu id, e um \
         relatório não deixa claro qual deles falhou.",
    en: "Two tests with one name in the same group both run, but the second gets ` #2` in its id, \
         and a report does not make clear which of them failed.",
    wrong: "teste \"máximo\" { assert_eq(max(1, 2), 2) }\nteste \"máximo\" { assert_eq(max(2, 2), 2) }\n",
    right: "teste \"máximo\" { assert_eq(max(1, 2), 2) }\nteste \"empate\" { assert_eq(max(2, 2), 2) }\n",
    has_safe_fix: false,
    in_declaration: None,
    in_file: Some(check),
}

messages! {
    repeated() {
        pt: "outro teste ou grupo já tem este nome",
        en: "another test or group already has this name",
    }
    first_use() { pt: "o primeiro está aqui", en: "the first one is here" }
    tell_apart() {
        pt: "diga no nome o que este tem de diferente",
        en: "say in the name what sets this one apart",
    }
}

fn check(cx: &mut FileContext<'_>) {
    let tests = declared_tests(cx.db, cx.file);
    let mut seen = FxHashMap::with_capacity_and_hasher(tests.len(), FxBuildHasher);
    for test in tests {
        let first = *seen.entry((test.group, test.decl.name(cx.db))).or_insert(test.name_range);
        if first != test.name_range {
            let repeat = finding(test.name_range, repeated());
            cx.report(repeat.with_related(first, first_use()).with_hint(tell_apart()));
        }
    }
}
