//! A function that is not exported and that nothing in its file reaches.

use prova_messages::messages;
use pulso_semantics::body::ExprKind;
use pulso_semantics::{Db, Decl, DeclKind, is_public, signature};
use rustc_hash::FxHashMap;

use crate::context::{DeclContext, FileContext};

rule! {
    name: "unused-function",
    pt: "Uma função sem `exporte` só pode ser usada no seu arquivo. Se nada ali chega a ela, é \
         código morto, ou falta uma chamada. Nomes que começam com `_` são aceitos.",
    en: "A function without `exporte` can be used only in its file. If nothing there reaches it, \
         it is dead code, or a call is missing. Names that start with `_` are accepted.",
    wrong: "funcao dobro(n: Inteiro) -> Inteiro { n * 2 }\n",
    right: "exporte funcao dobro(n: Inteiro) -> Inteiro { n * 2 }\n",
    has_safe_fix: false,
    in_declaration: Some(check_nested),
    in_file: Some(check),
}

messages! {
    never_used(name) { pt: "a função `{name}` nunca é usada", en: "the function `{name}` is never used" }
    call_or_export() {
        pt: "chame-a, teste-a, marque-a com `exporte` ou remova-a",
        en: "call it, test it, mark it with `exporte`, or remove it",
    }
}

fn check_nested(cx: &DeclContext<'_>) {
    let mut unused = FxHashMap::default();
    for expr in cx.exprs {
        if let ExprKind::Closure(closure) = &expr.kind
            && let Some(function) =
                closure.itself.filter(|&it| is_meant_for_use(&cx.local(it).name))
        {
            unused.insert(function, expr.range);
        }
    }
    if unused.is_empty() {
        return;
    }
    // A function that only calls itself is not used.
    for expr in cx.exprs {
        if let ExprKind::Local(local) = expr.kind
            && unused.get(&local).is_some_and(|own| !own.contains_range(expr.range))
        {
            unused.remove(&local);
        }
    }
    for function in unused.into_keys().map(|id| cx.local(id)) {
        cx.report(finding(function.range, never_used(&function.name)));
    }
}

fn is_meant_for_use(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('_')
}

/// Whether `decl` is, or is a default value of, a function that only this file can use.
fn is_private<'db>(db: &'db dyn Db, decl: Decl<'db>) -> bool {
    match (decl.kind(db), decl.parent(db)) {
        (DeclKind::Function, None) => !is_public(db, decl) && is_meant_for_use(decl.name(db)),
        (DeclKind::Default, Some(parent)) => is_private(db, parent),
        _ => false,
    }
}

fn check<'db>(cx: &mut FileContext<'db>) {
    let db = cx.db;
    let mut unreached = FxHashMap::default();
    let mut waiting = Vec::new();
    for &(decl, summary) in &cx.declarations {
        match is_private(db, decl) && !summary.has_errors {
            true => _ = unreached.insert(decl, summary),
            false => waiting.push(summary),
        }
    }
    // A default that no call needs still keeps what it uses alive, as long as its function is.
    let defaults = |function: Decl<'db>| {
        let params =
            (function.kind(db) == DeclKind::Function).then(|| &signature(db, function).params);
        params.into_iter().flatten().filter_map(|param| param.default)
    };
    while !unreached.is_empty()
        && let Some(summary) = waiting.pop()
    {
        for &used in &summary.uses {
            if let Some(reached) = unreached.remove(&used) {
                waiting.push(reached);
                waiting.extend(defaults(used).filter_map(|default| unreached.remove(&default)));
            }
        }
    }
    for decl in unreached.into_keys() {
        if decl.kind(db) == DeclKind::Function && !cx.may_be_used_by_broken_code(decl) {
            cx.report(
                finding(cx.name_range(decl), never_used(decl.name(db))).with_hint(call_or_export()),
            );
        }
    }
}
