//! `@ignorar` or `ignorar("")` that does not say why.

use prova_messages::messages;
use pulso_semantics::Literal;
use pulso_semantics::body::ExprKind;
use pulso_syntax::{AstNode, Element, ast};

use crate::context::DeclContext;

rule! {
    name: "ignored-without-reason",
    pt: "Sem o motivo, ninguém sabe quando um teste ignorado pode voltar, e ele fica esquecido. O \
         motivo aparece nos relatórios.",
    en: "Without its reason, nobody knows when an ignored test can come back, and it is forgotten. \
         The reason is shown in reports.",
    wrong: "@ignorar\nteste \"consulta\" { assert_eq(perfil(), \"rede\") }\n",
    right: "@ignorar(\"aguardando a API\")\nteste \"consulta\" { assert_eq(perfil(), \"rede\") }\n",
    has_safe_fix: false,
    in_declaration: Some(check),
    in_file: None,
}

messages! {
    no_reason() { pt: "falta o motivo para ignorar", en: "no reason is given for ignoring this" }
    give_one(call) {
        pt: "diga o que o impede de rodar: `{call}(\"aguardando a API\")`",
        en: "say what keeps it from running: `{call}(\"waiting for the API\")`",
    }
}

fn check(cx: &DeclContext<'_>) {
    let prefix = cx.decl.syntax(cx.db).elements().take_while(|it| !it.kind().is_keyword());
    for attribute in prefix.filter_map(Element::into_node).filter_map(ast::Attribute::cast) {
        let is_ignore = attribute.name().is_some_and(|name| name.text() == "ignorar");
        if is_ignore && attribute.args().all(is_blank) {
            cx.report(finding(attribute.range(), no_reason()).with_hint(give_one("@ignorar")));
        }
    }
    for ignore in cx.calls_of(&["ignorar"]) {
        let reason = ignore.call.arg(0).map(|reason| &cx.expr(reason).kind);
        if matches!(reason, Some(ExprKind::Literal(Literal::Text(text))) if text.trim().is_empty())
        {
            cx.report(finding(ignore.expr.range, no_reason()).with_hint(give_one("ignorar")));
        }
    }
}

fn is_blank(argument: ast::Arg<'_>) -> bool {
    let Some(ast::Expr::Text(text)) = argument.value() else { return false };
    text.constant().is_some_and(|reason| reason.trim().is_empty())
}
