//! A local whose value nothing reads. Parameters are left alone, since a caller dictates them.

use prova_messages::syntax::replace_with;
use prova_messages::{Edit, Fix, fold, messages};
use pulso_semantics::body::{Local, LocalId, LocalKind, PatternKind};
use pulso_semantics::{Ty, signature};
use pulso_syntax::{TextSize, ast};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::context::DeclContext;

rule! {
    name: "unused-variable",
    pt: "Um valor que ganha nome e nunca é lido costuma indicar um engano, como usar outra variável \
         no lugar dele. Se for de propósito, escreva `_` ou comece o nome com `_`.",
    en: "A value that is named and never read often points to a slip, such as using another \
         variable in its place. If it is on purpose, write `_` or start the name with `_`.",
    wrong: "funcao principal() {\n  para i em 0..3 { imprimir(\"olá\") }\n}\n",
    right: "funcao principal() {\n  para _i em 0..3 { imprimir(\"olá\") }\n}\n",
    has_safe_fix: true,
    in_declaration: Some(check),
    in_file: None,
}

messages! {
    never_used(name) { pt: "a variável `{name}` nunca é usada", en: "the variable `{name}` is never used" }
    never_read(name) {
        pt: "a variável `{name}` recebe valores, mas nunca é lida",
        en: "the variable `{name}` is given values but never read",
    }
    on_purpose(name) {
        pt: "se for de propósito, chame-a de `_{name}`",
        en: "if this is on purpose, call it `_{name}`",
    }
    takes_any_value(variant) {
        pt: "um nome em minúsculas aceita qualquer valor; a variante é `{variant}`",
        en: "a lower-case name takes any value; the variant is `{variant}`",
    }
    rename(name) { pt: "Renomear para `_{name}`", en: "Rename to `_{name}`" }
}

fn check(cx: &DeclContext<'_>) {
    let is_unused = |&id: &LocalId| {
        let local = cx.local(id);
        matches!(local.kind, LocalKind::Let | LocalKind::Var | LocalKind::Pattern)
            && !local.name.is_empty()
            && !local.name.starts_with('_')
            && !cx.is_read(id)
    };
    let unused: Vec<_> = (0..cx.locals.len() as u32).map(LocalId).filter(is_unused).collect();
    if unused.is_empty() {
        return;
    }
    let mut bindings = bindings(cx);
    let names = cx.decl.syntax(cx.db).descendant_tokens().filter_map(ast::Name::cast);
    let taken: FxHashSet<_> =
        names.map(ast::Name::text).filter(|name| name.starts_with('_')).collect();
    for id in unused {
        let (local, name) = (cx.local(id), &cx.local(id).name);
        if local.is_reassigned {
            cx.report(finding(local.range, never_read(name)));
            continue;
        }
        if let Some(variant) = misspelled_variant(cx, local) {
            let fix = Fix::suggested(replace_with(variant), [Edit::replace(local.range, variant)]);
            cx.report(
                finding(local.range, never_used(name))
                    .with_hint(takes_any_value(variant))
                    .with_fix(fix),
            );
            continue;
        }
        let places = bindings.remove(&id).filter(|_| !taken.contains(&*format!("_{name}")));
        let fix = places.map(|places| {
            Fix::safe(rename(name), places.into_iter().map(|at| Edit::insert(at, "_")))
        });
        cx.report(finding(local.range, never_used(name)).with_hint(on_purpose(name)).with_fix(fix));
    }
}

/// `azul =>` for `Azul =>`, which an underscore would only hide.
fn misspelled_variant<'db>(cx: &DeclContext<'db>, local: &Local<'db>) -> Option<&'db str> {
    let (LocalKind::Pattern, Ty::Enum(instance)) = (local.kind, &local.ty) else { return None };
    let mut variants = signature(cx.db, instance.decl).variants.iter();
    let variant =
        variants.find(|it| it.fields.is_empty() && fold(&it.name) == fold(&local.name))?;
    Some(&variant.name)
}

/// Where each local's name starts. Alternatives bind one in several places.
fn bindings(cx: &DeclContext<'_>) -> FxHashMap<LocalId, Vec<TextSize>> {
    let mut bindings: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for pattern in cx.patterns {
        if let PatternKind::Bind(id) = pattern.kind {
            // The rest of a list starts with its `..`, and maybe a comment.
            let is_before_name = |c: char| c.is_whitespace() || matches!(c, '.' | '/');
            let name = cx.text()[pattern.range].rsplit(is_before_name).next().unwrap_or_default();
            bindings.entry(id).or_default().push(pattern.range.end() - TextSize::of(name));
        }
    }
    bindings
}
