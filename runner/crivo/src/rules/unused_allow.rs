//! A silencing comment that silences nothing. [`crate::silence`] finds them.

use prova_messages::checker::did_you_mean;
use prova_messages::{messages, nearest};
use pulso_syntax::TextRange;

use crate::RULES;
use crate::context::FileContext;

rule! {
    name: "unused-allow",
    pt: "Um comentário `// crivo: allow regra` que não silencia nada está no lugar errado, tem o \
         nome errado ou já não é preciso, e poderia esconder um achado futuro.",
    en: "A `// crivo: allow rule` comment that silences nothing is misplaced, misspelled or no \
         longer needed, and could hide a later finding.",
    wrong: "// crivo: allow unused-function\nfuncao principal() {}\n",
    right: "funcao principal() {}\n",
    has_safe_fix: false,
    in_declaration: None,
    in_file: None,
}

messages! {
    malformed() {
        pt: "para silenciar uma regra, escreva `// crivo: allow nome-da-regra`",
        en: "to silence a rule, write `// crivo: allow rule-name`",
    }
    unknown_rule() { pt: "o Crivo não tem uma regra com este nome", en: "Crivo has no rule of this name" }
    nothing_to_silence(rule) {
        pt: "não há nenhum achado de `{rule}` para silenciar aqui",
        en: "there is no `{rule}` finding to silence here",
    }
}

pub(crate) fn report(cx: &mut FileContext<'_>, comment: TextRange, rule: Option<&str>) {
    let unused = match rule {
        None => finding(comment, malformed()),
        Some(name) if crate::rule(name).is_none() => {
            let meant = nearest(name, RULES.iter().map(|rule| rule.code.name));
            finding(comment, unknown_rule()).with_hint(meant.map(did_you_mean))
        }
        // The finding may be back once the code compiles.
        Some(_) if cx.has_errors => return,
        Some(name) => finding(comment, nothing_to_silence(name)),
    };
    cx.report(unused);
}
