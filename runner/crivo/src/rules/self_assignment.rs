//! `x = x`. There is no fix, because only the author knows which side was meant to differ.

use prova_messages::messages;
use pulso_semantics::body::ExprKind;

use crate::context::DeclContext;
use crate::values::is_same_place;

rule! {
    name: "self-assignment",
    pt: "Atribuir um valor a ele mesmo não muda nada. Quase sempre um dos lados deveria ser outro.",
    en: "Assigning a value to itself changes nothing. Almost always one side should be another.",
    wrong: "exporte funcao espalhar(xs: Lista<Inteiro>, i: Inteiro) { xs[i] = xs[i] }\n",
    right: "exporte funcao espalhar(xs: Lista<Inteiro>, i: Inteiro) { xs[i] = xs[0] }\n",
    has_safe_fix: false,
    in_declaration: Some(check),
    in_file: None,
}

messages! {
    changes_nothing() {
        pt: "os dois lados desta atribuição são o mesmo, então ela não muda nada",
        en: "both sides of this assignment are the same, so it changes nothing",
    }
}

fn check(cx: &DeclContext<'_>) {
    for expr in cx.exprs {
        let ExprKind::Assign { target, op: None, value } = expr.kind else { continue };
        let is_same = match (&cx.expr(target).kind, &cx.expr(value).kind) {
            (ExprKind::Tuple(targets), ExprKind::Tuple(values)) => {
                targets.iter().zip(values).all(|(&target, &value)| is_same_place(cx, target, value))
            }
            _ => is_same_place(cx, target, value),
        };
        if is_same {
            cx.report(finding(expr.range, changes_nothing()));
        }
    }
}
