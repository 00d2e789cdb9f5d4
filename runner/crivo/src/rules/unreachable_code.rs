//! Statements after one that never ends.

use prova_messages::{Edit, Fix, messages};
use pulso_semantics::Ty;
use pulso_semantics::body::ExprKind;
use pulso_syntax::TextRange;

use crate::context::{DeclContext, library_call};

rule! {
    name: "unreachable-code",
    pt: "Nada roda depois de `retorne`, `pare`, `continue`, `falhar(…)` ou de um laço sem fim. O \
         código depois de `ignorar(…)` é aceito, pois está à espera de voltar.",
    en: "Nothing runs after `retorne`, `pare`, `continue`, `falhar(…)` or an endless loop. Code \
         after `ignorar(…)` is accepted, since it is waiting to come back.",
    wrong: "funcao principal() {\n  retorne\n  imprimir(\"fim\")\n}\n",
    right: "funcao principal() {\n  imprimir(\"fim\")\n}\n",
    has_safe_fix: false,
    in_declaration: Some(check),
    in_file: None,
}

messages! {
    never_runs() { pt: "este código nunca roda", en: "this code never runs" }
    stops_here() { pt: "a execução não passa daqui", en: "execution does not get past this" }
    remove() { pt: "Remover o código que nunca roda", en: "Remove the code that never runs" }
}

fn check(cx: &DeclContext<'_>) {
    for expr in cx.exprs {
        let ExprKind::Block { statements, tail } = &expr.kind else { continue };
        let mut rest = statements.iter().chain(tail).map(|&id| cx.expr(id));
        let Some(exit) = rest.find(|statement| statement.ty == Ty::Never) else { continue };
        let written = rest.map(|it| it.range).filter(|it| it.start() >= exit.range.end());
        let Some(dead) = written.reduce(TextRange::cover) else { continue };
        if library_call(cx.db, exit).is_some_and(|call| call.name == "ignorar") {
            continue;
        }
        // A statement's range leaves out the parentheses around it.
        let after_exit = TextRange::new(exit.range.end(), dead.end());
        let is_plain = !cx.text()[TextRange::new(exit.range.end(), dead.start())]
            .contains(['(', ')', '/'])
            && !cx.text()[usize::from(dead.end())..].trim_start().starts_with(')');
        let fix = is_plain.then(|| Fix::suggested(remove(), [Edit::replace(after_exit, "")]));
        cx.report(finding(dead, never_runs()).with_related(exit.range, stops_here()).with_fix(fix));
    }
}
