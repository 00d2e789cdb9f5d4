//! A condition whose value is known from its text.

use prova_messages::messages;
use pulso_semantics::Literal;
use pulso_semantics::body::{BinaryOp, ExprId, ExprKind};

use crate::context::DeclContext;

rule! {
    name: "constant-condition",
    pt: "Uma condição que dá sempre o mesmo resultado não decide nada, e costuma ser uma sobra de \
         depuração. `enquanto verdadeiro` é aceito.",
    en: "A condition that always gives the same result decides nothing, and is often left over \
         from debugging. `enquanto verdadeiro` is accepted.",
    wrong: "exporte funcao avisar(n: Inteiro) {\n  se n < 0 || verdadeiro { imprimir(n) }\n}\n",
    right: "exporte funcao avisar(n: Inteiro) {\n  se n < 0 { imprimir(n) }\n}\n",
    has_safe_fix: false,
    in_declaration: Some(check),
    in_file: None,
}

messages! {
    constant() {
        pt: "esta condição dá sempre o mesmo resultado",
        en: "this condition always gives the same result",
    }
}

fn check(cx: &DeclContext<'_>) {
    for expr in cx.exprs {
        match &expr.kind {
            ExprKind::If { condition, .. } => check_condition(cx, *condition),
            ExprKind::While { condition, .. } if !is_bool(cx, *condition, true) => {
                check_condition(cx, *condition);
            }
            ExprKind::Match { arms, .. } => {
                arms.iter()
                    .filter_map(|arm| arm.guard)
                    .for_each(|guard| check_condition(cx, guard));
            }
            _ => {}
        }
    }
}

fn check_condition(cx: &DeclContext<'_>, condition: ExprId) {
    if has_only_literals(cx, condition) || is_decided_by_literal(cx, condition) {
        cx.report(finding(cx.expr(condition).range, constant()));
    }
}

fn is_bool(cx: &DeclContext<'_>, id: ExprId, value: bool) -> bool {
    cx.expr(id).kind == ExprKind::Literal(Literal::Bool(value))
}

fn has_only_literals(cx: &DeclContext<'_>, id: ExprId) -> bool {
    match cx.expr(id).kind {
        ExprKind::Literal(_) => true,
        ExprKind::Unary { operand, .. } => has_only_literals(cx, operand),
        ExprKind::Binary { left, right, .. } => {
            has_only_literals(cx, right) && has_only_literals(cx, left)
        }
        _ => false,
    }
}

/// `… || verdadeiro` and `… && falso`
fn is_decided_by_literal(cx: &DeclContext<'_>, mut id: ExprId) -> bool {
    let ExprKind::Binary { op: chain @ (BinaryOp::And | BinaryOp::Or), .. } = cx.expr(id).kind
    else {
        return false;
    };
    let decides = |operand| is_bool(cx, operand, chain == BinaryOp::Or);
    while let ExprKind::Binary { op, left, right } = cx.expr(id).kind
        && op == chain
    {
        if decides(right) {
            return true;
        }
        id = left;
    }
    decides(id)
}
