//! `lista[-1]`.

use prova_messages::messages;
use pulso_semantics::body::ExprKind;
use pulso_semantics::{Literal, Ty};

use crate::context::DeclContext;

rule! {
    name: "negative-index",
    pt: "Os índices de listas e textos começam em 0 e não contam a partir do fim: um índice negativo \
         é sempre o erro `indice`. É aceito onde esse erro é esperado, com `tente` ou `assert_erro`.",
    en: "Indexes of lists and texts start at 0 and do not count from the end: a negative one is \
         always the error `indice`. It is accepted where that is expected, with `tente` or \
         `assert_erro`.",
    wrong: "exporte funcao topo(xs: Lista<Inteiro>) -> Inteiro { xs[-1] }\n",
    right: "exporte funcao topo(xs: Lista<Inteiro>) -> Inteiro { xs[xs.tamanho() - 1] }\n",
    has_safe_fix: false,
    in_declaration: Some(check),
    in_file: None,
}

messages! {
    always_fails() { pt: "um índice negativo é sempre um erro", en: "a negative index is always an error" }
    count_from_the_size() {
        pt: "para o último item, escreva `xs[xs.tamanho() - 1]` ou `xs.ultimo()`",
        en: "for the last item, write `xs[xs.tamanho() - 1]` or `xs.ultimo()`",
    }
}

fn check(cx: &DeclContext<'_>) {
    let negative = |kind: &ExprKind<'_>| {
        let ExprKind::Index { base, index } = *kind else { return None };
        let is_negative = matches!(cx.expr(index).kind, ExprKind::Literal(Literal::Int(..0)));
        (is_negative && !matches!(cx.expr(base).ty, Ty::Map(_))).then(|| cx.expr(index).range)
    };
    let mut found = cx.exprs.iter().filter_map(|expr| negative(&expr.kind)).peekable();
    if found.peek().is_some() && !expects_errors(cx) {
        found.for_each(|range| {
            cx.report(finding(range, always_fails()).with_hint(count_from_the_size()))
        });
    }
}

fn expects_errors(cx: &DeclContext<'_>) -> bool {
    cx.calls_of(&["assert_erro"]).next().is_some()
        || cx.exprs.iter().any(|expr| matches!(expr.kind, ExprKind::Try { .. }))
}
