//! What can be said of an expression's value without running it.

use pulso_semantics::body::{Callee, ExprId, ExprKind};
use pulso_semantics::{Db, Ty, find_within};

use crate::context::DeclContext;

/// Whether both name the same variable, field or item.
pub(crate) fn is_same_place(cx: &DeclContext<'_>, left: ExprId, right: ExprId) -> bool {
    use ExprKind::{Field, Global, Index, Literal, Local};
    match (&cx.expr(left).kind, &cx.expr(right).kind) {
        (Local(left), Local(right)) => left == right,
        (Global(left), Global(right)) => left == right,
        (Field { base: left, index: i }, Field { base: right, index: j }) => {
            i == j && is_same_place(cx, *left, *right)
        }
        (Index { base: left, index: i }, Index { base: right, index: j }) => {
            let is_same_index = match (&cx.expr(*i).kind, &cx.expr(*j).kind) {
                (Literal(i), Literal(j)) => i == j,
                _ => is_same_place(cx, *i, *j),
            };
            is_same_index && is_same_place(cx, *left, *right)
        }
        _ => false,
    }
}

/// Whether the value is written out in full: a literal, or a collection, record or variant of them.
pub(crate) fn is_written_out(cx: &DeclContext<'_>, id: ExprId) -> bool {
    match &cx.expr(id).kind {
        ExprKind::Literal(_) => true,
        ExprKind::List(items) | ExprKind::Map(items) | ExprKind::Tuple(items) => {
            items.iter().all(|&item| is_written_out(cx, item))
        }
        ExprKind::Call(call) => {
            matches!(call.callee, Callee::Record | Callee::Variant(_))
                && call.args.iter().all(|arg| is_written_out(cx, arg.value))
        }
        _ => false,
    }
}

/// Whether a value of `ty` can be unequal to itself under `==`.
pub(crate) fn may_hold_nan<'db>(db: &'db dyn Db, ty: &Ty<'db>) -> bool {
    find_within(db, ty, |part| matches!(part, Ty::Real | Ty::Param(_))).is_some()
}
