//! Two reals compared with `==` or `!=`.

use prova_messages::messages;
use pulso_semantics::body::{BinaryOp, ExprId, ExprKind, UnaryOp};
use pulso_semantics::{Literal, Ty};

use crate::context::DeclContext;
use crate::values::is_same_place;

rule! {
    name: "real-equality",
    pt: "Contas com `Real` são arredondadas, de modo que `0.1 + 0.2 == 0.3` é falso. Compare a \
         distância com uma tolerância. Comparações com zero, com `INFINITO` e de um valor com ele \
         mesmo (o teste de `NaN`) são aceitas.",
    en: "Arithmetic on `Real` is rounded, so `0.1 + 0.2 == 0.3` is false. Compare the distance with \
         a tolerance. Comparisons with zero, with `INFINITO` and of a value with itself (the test \
         for `NaN`) are accepted.",
    wrong: "exporte funcao quitado(pago: Real, total: Real) -> Logico { pago == total }\n",
    right: "exporte funcao quitado(pago: Real, total: Real) -> Logico { (pago - total).abs() < 1e-9 }\n",
    has_safe_fix: false,
    in_declaration: Some(check),
    in_file: None,
}

messages! {
    exact_comparison() {
        pt: "um erro de arredondamento pode mudar o resultado desta comparação de reais",
        en: "a rounding error can change the result of this comparison of reals",
    }
    use_a_tolerance() {
        pt: "escreva `(a - b).abs() < 1e-9` ou, em um teste, `assert_perto(a, b)`",
        en: "write `(a - b).abs() < 1e-9` or, in a test, `assert_perto(a, b)`",
    }
}

fn check(cx: &DeclContext<'_>) {
    for expr in cx.exprs {
        let ExprKind::Binary { op: BinaryOp::Equal | BinaryOp::NotEqual, left, right } = expr.kind
        else {
            continue;
        };
        let is_real = [left, right].iter().any(|&side| cx.expr(side).ty == Ty::Real);
        if is_real && !is_exact(cx, left) && !is_exact(cx, right) && !is_same_place(cx, left, right)
        {
            cx.report(finding(expr.range, exact_comparison()).with_hint(use_a_tolerance()));
        }
    }
}

fn is_exact(cx: &DeclContext<'_>, id: ExprId) -> bool {
    match cx.expr(id).kind {
        ExprKind::Literal(Literal::Real(bits)) => f64::from_bits(bits) == 0.0,
        ExprKind::Literal(Literal::Null) => true,
        ExprKind::Global(global) => global.name(cx.db) == "INFINITO",
        ExprKind::Unary { op: UnaryOp::Negate, operand } => is_exact(cx, operand),
        _ => false,
    }
}
