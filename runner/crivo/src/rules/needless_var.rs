//! A `var` that nothing assigns to.

use prova_messages::{Diagnostic, Edit, Fix, messages};
use pulso_semantics::DeclKind;
use pulso_semantics::body::{ExprKind, LocalId, LocalKind, PatternId, PatternKind};
use pulso_syntax::{AstNode, TextRange, TextSize, ast};
use rustc_hash::FxHashSet;

use crate::context::{DeclContext, FileContext};

rule! {
    name: "needless-var",
    pt: "`var` avisa a quem lê que o nome vai receber outro valor. Se isso nunca acontece, `seja` \
         diz a verdade. O conteúdo de uma lista ou de um registro pode mudar mesmo com `seja`.",
    en: "`var` tells the reader that the name will be given another value. If that never happens, \
         `seja` tells the truth. A list's or a record's content can change under `seja` too.",
    wrong: "funcao principal() {\n  var nomes = [\"Ana\"]\n  nomes.adicionar(\"Bia\")\n}\n",
    right: "funcao principal() {\n  seja nomes = [\"Ana\"]\n  nomes.adicionar(\"Bia\")\n}\n",
    has_safe_fix: true,
    in_declaration: Some(check_locals),
    in_file: Some(check_globals),
}

messages! {
    never_assigned(name) {
        pt: "`{name}` nunca recebe outro valor, então não precisa ser `var`",
        en: "`{name}` is never given another value, so it need not be a `var`",
    }
    use_seja() { pt: "Trocar `var` por `seja`", en: "Replace `var` with `seja`" }
}

fn needless(keyword: TextRange, name: &str) -> Diagnostic {
    finding(keyword, never_assigned(name))
        .with_fix(Fix::safe(use_seja(), [Edit::replace(keyword, "seja")]))
}

fn check_locals(cx: &DeclContext<'_>) {
    if !cx.locals.iter().any(|local| local.kind == LocalKind::Var && !local.is_reassigned) {
        return;
    }
    for expr in cx.exprs {
        let ExprKind::Let { pattern, .. } = expr.kind else { continue };
        let mut bound = Vec::new();
        collect_bound(cx, pattern, &mut bound);
        let is_needless =
            |&id: &LocalId| cx.local(id).kind == LocalKind::Var && !cx.local(id).is_reassigned;
        // A variable that is never read has a finding of its own.
        if !bound.iter().all(is_needless) || !bound.iter().any(|&id| cx.is_read(id)) {
            continue;
        }
        let range = cx.patterns[pattern.index()].range;
        let before = cx.text()[TextRange::up_to(range.start())].trim_end();
        if let Some(start) = before.strip_suffix("var").map(TextSize::of) {
            cx.report(needless(TextRange::new(start, TextSize::of(before)), &cx.text()[range]));
        }
    }
}

fn collect_bound(cx: &DeclContext<'_>, pattern: PatternId, bound: &mut Vec<LocalId>) {
    match &cx.patterns[pattern.index()].kind {
        PatternKind::Bind(local) => bound.push(*local),
        PatternKind::Tuple(items) => items.iter().for_each(|&item| collect_bound(cx, item, bound)),
        _ => {}
    }
}

/// Another file may assign to an exported global, and code with errors to any.
fn check_globals(cx: &mut FileContext<'_>) {
    if cx.has_errors {
        return;
    }
    let assigned: FxHashSet<_> =
        cx.declarations.iter().flat_map(|(_, it)| &it.assigned_globals).collect();
    for (decl, _) in &cx.declarations {
        let is_var = decl.kind(cx.db) == DeclKind::Global { is_mutable: true };
        if is_var
            && !decl.is_exported(cx.db)
            && !assigned.contains(decl)
            && let Some(global) = ast::Let::cast(decl.syntax(cx.db))
            && let (Some(keyword), Some(ast::Pattern::Name(_))) =
                (global.keyword(), global.pattern())
        {
            cx.findings.push(needless(keyword.range() + decl.offset(cx.db), decl.name(cx.db)));
        }
    }
}
