//! `assert_eq(4, soma(2, 2))`, with the expected value first.

use prova_messages::{Edit, Fix, fold, messages};
use pulso_semantics::body::{ExprId, ExprKind};

use crate::context::DeclContext;
use crate::values::is_written_out;

rule! {
    name: "swapped-assertion",
    pt: "`assert_eq` e `assert_perto` recebem primeiro o valor recebido e depois o esperado. Na \
         ordem trocada, a falha rotula os dois ao contrário e `prova accept` não pode ajudar.",
    en: "`assert_eq` and `assert_perto` take the received value first and then the expected one. \
         Swapped, a failure labels them the wrong way round and `prova accept` cannot help.",
    wrong: "teste \"máximo\" { assert_eq(2, max(1, 2)) }\n",
    right: "teste \"máximo\" { assert_eq(max(1, 2), 2) }\n",
    has_safe_fix: true,
    in_declaration: Some(check),
    in_file: None,
}

messages! {
    expected_comes_second(assertion) {
        pt: "este parece ser o valor esperado, que em `{assertion}` vem em segundo lugar",
        en: "this looks like the expected value, which comes second in `{assertion}`",
    }
    swap() { pt: "Trocar a ordem dos argumentos", en: "Swap the arguments" }
}

fn check(cx: &DeclContext<'_>) {
    for assertion in cx.calls_of(&["assert_eq", "assert_perto"]) {
        let (Some(first), Some(second)) = (assertion.call.arg(0), assertion.call.arg(1)) else {
            continue;
        };
        if !looks_expected(cx, first) || looks_expected(cx, second) {
            continue;
        }
        let written = cx.call_syntax(assertion.expr).into_iter().flat_map(|call| call.args());
        let positional: Vec<_> =
            written.take_while(|arg| arg.name().is_none()).map(|arg| arg.range()).collect();
        let [left, right, ..] = positional[..] else { continue };
        let edits =
            [Edit::replace(left, &cx.text()[right]), Edit::replace(right, &cx.text()[left])];
        // The order of evaluation changes, which only a variable could notice.
        let fix = Fix { is_safe: is_written_out(cx, first), ..Fix::safe(swap(), edits) };
        cx.report(finding(left, expected_comes_second(assertion.name)).with_fix(fix));
    }
}

fn looks_expected(cx: &DeclContext<'_>, id: ExprId) -> bool {
    match cx.expr(id).kind {
        ExprKind::Hole => true,
        ExprKind::Local(local) => {
            let name = fold(&cx.local(local).name);
            name.starts_with("esperad") || name.starts_with("expected")
        }
        _ => is_written_out(cx, id),
    }
}
