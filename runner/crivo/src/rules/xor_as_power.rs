//! `x ^ 2` and `2 ^ n`, written in decimal.

use prova_messages::messages;
use pulso_semantics::Literal;
use pulso_semantics::body::{BinaryOp, ExprId, ExprKind};

use crate::context::DeclContext;

rule! {
    name: "xor-as-power",
    pt: "`^` é o ou exclusivo entre bits, de modo que `2 ^ 3` dá 1. A potência é `potencia`. Se você \
         quer mesmo os bits, escreva o número em binário ou hexadecimal: `x ^ 0b10`.",
    en: "`^` is the exclusive or of bits, so `2 ^ 3` gives 1. A power is `potencia`. If you do mean \
         the bits, write the number in binary or hexadecimal: `x ^ 0b10`.",
    wrong: "exporte funcao area(lado: Inteiro) -> Inteiro { lado ^ 2 }\n",
    right: "exporte funcao area(lado: Inteiro) -> Inteiro { lado.potencia(2) }\n",
    has_safe_fix: false,
    in_declaration: Some(check),
    in_file: None,
}

messages! {
    not_a_power() {
        pt: "`^` é o ou exclusivo entre bits, não a potência",
        en: "`^` is the exclusive or of bits, not a power",
    }
    use_the_method() { pt: "escreva `base.potencia(expoente)`", en: "write `base.potencia(exponent)`" }
}

fn check(cx: &DeclContext<'_>) {
    let is_decimal = |id: ExprId, usual: [i64; 2]| {
        let expr = cx.expr(id);
        matches!(expr.kind, ExprKind::Literal(Literal::Int(value)) if usual.contains(&value))
            && !cx.text()[expr.range].starts_with('0')
    };
    for expr in cx.exprs {
        if let ExprKind::Binary { op: BinaryOp::BitXor, left, right } = expr.kind
            && (is_decimal(left, [2, 10]) || is_decimal(right, [2, 3]))
        {
            cx.report(finding(expr.range, not_a_power()).with_hint(use_the_method()));
        }
    }
}
