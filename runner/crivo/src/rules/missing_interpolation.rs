//! `"olá, {nome}"` and `"olá, $nome"`, where `nome` is a variable.
//!
//! Templates and shell commands hold such text on purpose, so it is reported only in a message that
//! is shown, or when nothing else reads the variable.

use prova_messages::{Edit, Fix, messages};
use pulso_semantics::Literal;
use pulso_semantics::body::{Expr, ExprKind, LocalId};
use pulso_syntax::{Kind, TextRange, TextSize, Token, normalize};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::context::DeclContext;

rule! {
    name: "missing-interpolation",
    pt: "Só `${nome}` põe um valor em um texto; `{nome}` e `$nome` aparecem como foram escritos. Se \
         é isso que você quer, use um texto cru: `r\"{nome}\"`.",
    en: "Only `${name}` puts a value in a text; `{name}` and `$name` come out as written. If that \
         is what you want, use a raw text: `r\"{name}\"`.",
    wrong: "exporte funcao saudar(nome: Texto) { imprimir(\"olá, {nome}\") }\n",
    right: "exporte funcao saudar(nome: Texto) { imprimir(\"olá, ${nome}\") }\n",
    has_safe_fix: false,
    in_declaration: Some(check),
    in_file: None,
}

messages! {
    shown_as_written(written, name) {
        pt: "`{written}` aparece assim mesmo no texto; para o valor, escreva `${{{name}}}`",
        en: "`{written}` comes out just like that; for the value, write `${{{name}}}`",
    }
    interpolate(name) { pt: "Escrever `${{{name}}}`", en: "Write `${{{name}}}`" }
}

fn check(cx: &DeclContext<'_>) {
    let has_marker = |expr: &Expr<'_>| matches!(&expr.kind, ExprKind::Literal(Literal::Text(text)) if text.contains(['{', '$']));
    if cx.locals.is_empty() || !cx.exprs.iter().any(has_marker) {
        return;
    }
    let locals: FxHashMap<&str, LocalId> =
        cx.locals.iter().map(|it| &*it.name).zip((0..).map(LocalId)).collect();
    let messages = cx.calls_of(&["imprimir", "imprimir_erro", "falhar"]);
    let shown: FxHashSet<_> =
        messages.filter_map(|it| it.call.arg(0)).map(|id| cx.expr(id).range).collect();
    let body = cx.root.map(|root| cx.expr(root).range).unwrap_or_default();
    let texts = cx.decl.syntax(cx.db).descendants().filter(|node| node.kind() == Kind::TextExpr);
    for text in texts.filter(|text| body.contains_range(text.range())) {
        let parts =
            text.tokens().filter(|token| token.kind().is_text() && !token.text().starts_with('r'));
        for (range, name) in parts.flat_map(placeholders) {
            let Some(&local) = locals.get(&*normalize(name)) else { continue };
            let is_declared = cx.local(local).range.end() <= range.start();
            if is_declared && (shown.contains(&text.range()) || !cx.is_read(local)) {
                let fix = Fix::suggested(
                    interpolate(name),
                    [Edit::replace(range, format!("${{{name}}}"))],
                );
                cx.report(finding(range, shown_as_written(&cx.text()[range], name)).with_fix(fix));
            }
        }
    }
}

/// Each `{name}` and `$name` that no backslash escapes.
fn placeholders(token: Token<'_>) -> impl Iterator<Item = (TextRange, &str)> {
    let text = token.text();
    text.match_indices(['{', '$']).filter_map(move |(at, marker)| {
        let (before, rest) = (&text[..at], &text[at + 1..]);
        let name = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
        let closer = if marker == "{" { "}" } else { "" };
        let is_escaped = before.ends_with(['\\', '$']) || before.ends_with("\\u");
        let range = TextRange::at(
            TextSize::of(before),
            TextSize::of(marker) + TextSize::of(name) + TextSize::of(closer),
        );
        (!name.is_empty() && !is_escaped && rest[name.len()..].starts_with(closer))
            .then(|| (range + token.range().start(), name))
    })
}
