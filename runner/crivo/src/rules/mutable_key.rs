//! A map or a set whose keys can change while they are in it.
//!
//! It is reported where such a collection is made or comes in from outside, not at each use.

use prova_messages::messages;
use pulso_semantics::body::{Callee, ExprKind};
use pulso_semantics::{DeclKind, Ty, find_within, signature};
use pulso_syntax::{AstNode, TextRange, ast};

use crate::context::{DeclContext, library_call};

rule! {
    name: "mutable-key",
    pt: "Listas, mapas, conjuntos e registros podem mudar. Se um deles muda enquanto é chave de um \
         mapa ou item de um conjunto, essa entrada não é mais encontrada. Tuplas e enums não mudam.",
    en: "Lists, maps, sets and records can change. If one does while it is a map's key or a set's \
         item, that entry can no longer be found. Tuples and enums do not change.",
    wrong: "exporte seja PAREDES = conjunto([[0, 1], [2, 3]])\n",
    right: "exporte seja PAREDES = conjunto([(0, 1), (2, 3)])\n",
    has_safe_fix: false,
    in_declaration: Some(check),
    in_file: None,
}

messages! {
    can_change(ty) {
        pt: "uma chave do tipo `{ty}` pode mudar, e então sua entrada não é mais encontrada",
        en: "a key of type `{ty}` can change, and then its entry can no longer be found",
    }
    use_a_tuple() {
        pt: "use como chave uma tupla, um enum, um texto ou um número",
        en: "use a tuple, an enum, a text or a number as the key",
    }
}

fn check<'db>(cx: &DeclContext<'db>) {
    for expr in cx.exprs.iter().filter(|expr| matches!(expr.ty, Ty::Map(_) | Ty::Set(_))) {
        let is_made_here = match &expr.kind {
            ExprKind::Map(_) => true,
            ExprKind::Call(call) => {
                library_call(cx.db, expr).is_some_and(|it| matches!(it.name, "conjunto" | "mapa"))
                    || matches!(&call.callee, Callee::Function(it) if it.decl.name(cx.db) == "agrupar_por")
            }
            _ => false,
        };
        if is_made_here {
            check_type(cx, &expr.ty, expr.range);
        }
    }
    check_inputs(cx);
}

/// A record's fields and an exported function's parameters. A default is a body of its own.
fn check_inputs(cx: &DeclContext<'_>) {
    let kind = cx.kind;
    if kind != DeclKind::Record && !(kind == DeclKind::Function && cx.decl.is_exported(cx.db)) {
        return;
    }
    let written: Vec<_> = match ast::Item::cast(cx.decl.syntax(cx.db)) {
        Some(ast::Item::Record(record)) => record.fields().map(ast::Field::ty).collect(),
        Some(ast::Item::Function(function)) => function.params().map(ast::Param::ty).collect(),
        _ => return,
    };
    for (input, written) in signature(cx.db, cx.decl).params.iter().zip(written) {
        if let Some(written) = written.filter(|_| input.default.is_none()) {
            check_type(cx, &input.ty, written.range());
        }
    }
}

fn check_type<'db>(cx: &DeclContext<'db>, collection: &Ty<'db>, range: TextRange) {
    let (Ty::Map(_) | Ty::Set(_), [key, ..]) = (collection, collection.parts()) else { return };
    let is_mutable =
        |ty: &Ty<'_>| matches!(ty, Ty::List(_) | Ty::Map(_) | Ty::Set(_) | Ty::Record(_));
    if find_within(cx.db, key, is_mutable).is_some() {
        let generics = if cx.kind == DeclKind::Function || cx.decl.is_type(cx.db) {
            &signature(cx.db, cx.decl).generics[..]
        } else {
            &[]
        };
        cx.report(
            finding(range, can_change(key.display(cx.db, generics))).with_hint(use_a_tuple()),
        );
    }
}
