//! How a value of each type lies in slots, as [`cadencia_vm::Type`] prescribes.

use cadencia_vm::Kind;
use pulso_semantics::Ty;

/// The most types that may be written inside one. A tuple that doubles at each step shares its
/// parts, so it can be far too large to walk.
pub(crate) const MAX_TYPE_SIZE: usize = 10_000;

pub(crate) fn width(ty: &Ty<'_>) -> u32 {
    match ty {
        Ty::Int | Ty::Text => 1,
        _ => {
            let mut total = 0;
            for_each_slot(ty, &mut |_| total += 1);
            total
        }
    }
}

pub(crate) fn for_each_slot(ty: &Ty<'_>, visit: &mut impl FnMut(Kind)) {
    match ty {
        Ty::Unit | Ty::Never | Ty::Error | Ty::Param(_) | Ty::Unknown(_) => {}
        Ty::Int | Ty::Bool => visit(Kind::Int),
        Ty::Real => visit(Kind::Real),
        Ty::Range => [Kind::Int; 4].into_iter().for_each(visit),
        Ty::Tuple(items) => items.iter().for_each(|item| for_each_slot(item, visit)),
        Ty::Optional(inner) if !is_reference(inner) => {
            visit(Kind::Int);
            for_each_slot(inner, visit);
        }
        _ => visit(Kind::Ref),
    }
}

/// Where the content of an optional of `inner` starts: after a flag, unless it is a reference.
pub(crate) fn content_offset(inner: &Ty<'_>) -> u32 {
    u32::from(!is_reference(inner))
}

fn is_reference(ty: &Ty<'_>) -> bool {
    use Ty::{Enum, Function, List, Map, Record, Set, Text};
    matches!(ty, Text | List(_) | Set(_) | Map(_) | Function(_) | Record(_) | Enum(_))
}

/// Whether two values are equal exactly when their slots are.
pub(crate) fn is_plain(ty: &Ty<'_>) -> bool {
    match ty {
        Ty::Int | Ty::Bool | Ty::Unit => true,
        Ty::Tuple(_) | Ty::Optional(_) => ty.parts().iter().all(is_plain),
        _ => false,
    }
}

/// Whether at most `limit` types are written in `ty`, itself included. It stops counting there.
pub(crate) fn has_size_within(ty: &Ty<'_>, limit: usize) -> bool {
    fn spend(ty: &Ty<'_>, budget: usize) -> Option<usize> {
        ty.parts().iter().try_fold(budget.checked_sub(1)?, |left, part| spend(part, left))
    }
    spend(ty, limit).is_some()
}
