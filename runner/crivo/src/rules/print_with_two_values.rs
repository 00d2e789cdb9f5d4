//! `imprimir(a, b)`, whose second argument is the line's ending.

use prova_messages::messages;
use pulso_semantics::Literal;
use pulso_semantics::body::ExprKind;

use crate::context::DeclContext;

rule! {
    name: "print-with-two-values",
    pt: "`imprimir` mostra um só valor. O segundo argumento é `fim`, que toma o lugar da quebra de \
         linha. É aceito com o seu nome, `fim: …`, ou se for só espaços e pontuação.",
    en: "`imprimir` shows one value. Its second argument is `fim`, which takes the place of the line \
         end. It is accepted by name, `fim: …`, or if it is only spaces and punctuation.",
    wrong: "exporte funcao saudar(nome: Texto) { imprimir(\"olá,\", nome) }\n",
    right: "exporte funcao saudar(nome: Texto) { imprimir(\"olá, ${nome}\") }\n",
    has_safe_fix: false,
    in_declaration: Some(check),
    in_file: None,
}

messages! {
    is_the_ending(function) {
        pt: "o segundo argumento de `{function}` não é outro valor: ele substitui a quebra de linha",
        en: "the second argument of `{function}` is not another value: it replaces the line end",
    }
    interpolate() {
        pt: "junte os valores em um texto, `\"${{a}} ${{b}}\"`, ou escreva `fim:` se é isso mesmo",
        en: "join the values in a text, `\"${{a}} ${{b}}\"`, or write `fim:` if that is what you mean",
    }
}

fn check(cx: &DeclContext<'_>) {
    for print in cx.calls_of(&["imprimir", "imprimir_erro"]) {
        let Some(ending) = print.call.args.iter().find(|arg| arg.position == 1 && !arg.is_default)
        else {
            continue;
        };
        let is_separator = match &cx.expr(ending.value).kind {
            ExprKind::Literal(Literal::Text(text)) => !text.contains(char::is_alphanumeric),
            ExprKind::If { .. } => true,
            _ => false,
        };
        if !is_separator
            && let Some(second) = cx.call_syntax(print.expr).and_then(|call| call.args().nth(1))
            && second.name().is_none()
        {
            cx.report(finding(second.range(), is_the_ending(print.name)).with_hint(interpolate()));
        }
    }
}
