//! `x == x` and `assert_eq(x, x)`. There is no fix, because only the author knows which side was
//! meant to differ.

use prova_messages::messages;
use pulso_semantics::body::{BinaryOp, ExprKind};

use crate::context::DeclContext;
use crate::values::{is_same_place, may_hold_nan};

rule! {
    name: "self-comparison",
    pt: "Comparar um valor com ele mesmo não diz nada sobre ele, e uma asserção assim não testa \
         nada. `x != x` em um `Real` é aceito, pois é o teste de `NaN`.",
    en: "Comparing a value with itself says nothing about it, and such an assertion tests nothing. \
         `x != x` on a `Real` is accepted, since that is the test for `NaN`.",
    wrong: "teste \"soma\" {\n  seja total = [1, 2].somar()\n  assert_eq(total, total)\n}\n",
    right: "teste \"soma\" {\n  seja total = [1, 2].somar()\n  assert_eq(total, 3)\n}\n",
    has_safe_fix: false,
    in_declaration: Some(check),
    in_file: None,
}

messages! {
    compared_with_itself() {
        pt: "um valor é comparado com ele mesmo, então o resultado é sempre igual",
        en: "a value is compared with itself, so the result is always the same",
    }
}

fn check(cx: &DeclContext<'_>) {
    use BinaryOp::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    for expr in cx.exprs {
        if let ExprKind::Binary { op, left, right } = expr.kind
            && matches!(op, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
            && is_same_place(cx, left, right)
            && !(matches!(op, Equal | NotEqual) && may_hold_nan(cx.db, &cx.expr(left).ty))
        {
            cx.report(finding(expr.range, compared_with_itself()));
        }
    }
    for assertion in cx.calls_of(&["assert_eq", "assert_ne", "assert_perto"]) {
        if let (Some(left), Some(right)) = (assertion.call.arg(0), assertion.call.arg(1))
            && is_same_place(cx, left, right)
        {
            cx.report(finding(assertion.expr.range, compared_with_itself()));
        }
    }
}
