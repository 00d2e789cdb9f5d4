//! An arm of `escolha` that no value gets to.

use prova_messages::messages;
use pulso_semantics::body::{ExprKind, PatternKind};

use crate::context::DeclContext;

rule! {
    name: "unreachable-pattern",
    pt: "Os braços de `escolha` são tentados em ordem, e os anteriores já cobrem todos os valores \
         deste. Um nome em minúsculas aceita qualquer valor: ele não compara com uma variável.",
    en: "The arms of `escolha` are tried in order, and the earlier ones already cover every value \
         of this one. A lower-case name takes any value: it does not compare with a variable.",
    wrong: "exporte funcao nome(n: Inteiro) -> Texto {\n  escolha n {\n    _ => \"outro\"\n    0 => \"zero\"\n  }\n}\n",
    right: "exporte funcao nome(n: Inteiro) -> Texto {\n  escolha n {\n    0 => \"zero\"\n    _ => \"outro\"\n  }\n}\n",
    has_safe_fix: false,
    in_declaration: Some(check),
    in_file: None,
}

messages! {
    never_matches() { pt: "nenhum valor chega a este padrão", en: "no value gets to this pattern" }
    takes_everything() { pt: "este padrão aceita qualquer valor", en: "this pattern takes any value" }
}

fn check(cx: &DeclContext<'_>) {
    for expr in cx.exprs {
        let ExprKind::Match { arms, .. } = &expr.kind else { continue };
        let mut catch_all = None;
        for arm in arms {
            let pattern = &cx.patterns[arm.pattern.index()];
            if arm.is_unreachable {
                let mut unreachable = finding(pattern.range, never_matches());
                unreachable.related.extend(catch_all.map(|range| (range, takes_everything())));
                cx.report(unreachable);
            } else if arm.guard.is_none()
                && matches!(pattern.kind, PatternKind::Wildcard | PatternKind::Bind(_))
            {
                catch_all = Some(pattern.range);
            }
        }
    }
}
