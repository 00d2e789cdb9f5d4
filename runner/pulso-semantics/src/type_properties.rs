//! Questions about a whole type: its size, and what its values can hold.

use prova_messages::{Diagnostic, checker as say, codes::checker as code};
use rustc_hash::FxHashSet;
use text_size::TextRange;

use crate::{Db, Ty, signature};

/// `seja b = (a, a)`, repeated, doubles a type at each line. Past this many parts it is refused.
pub(crate) const MAX_PARTS: u32 = 10_000;

/// `look_through` replaces an unknown type with what it was found to be.
pub(crate) fn is_within_limits<'a, 'db>(
    ty: &'a Ty<'db>,
    look_through: &impl Fn(&'a Ty<'db>) -> &'a Ty<'db>,
) -> bool {
    fn walk<'a, 'db>(
        ty: &'a Ty<'db>,
        depth: u32,
        seen: &mut u32,
        look_through: &impl Fn(&'a Ty<'db>) -> &'a Ty<'db>,
    ) -> bool {
        *seen += 1;
        *seen <= MAX_PARTS
            && depth <= pulso_syntax::MAX_NESTING
            && look_through(ty).parts().iter().all(|part| walk(part, depth + 1, seen, look_through))
    }
    walk(ty, 0, &mut 0, look_through)
}

pub(crate) fn too_large(range: TextRange) -> Diagnostic {
    let message = say::type_too_large(pulso_syntax::MAX_NESTING, MAX_PARTS);
    Diagnostic::error(&code::TOO_COMPLEX, range, message)
}

/// A type for which `test` holds among those that a value of `ty` can contain, through the fields
/// of records and enums too.
pub fn find_within<'db>(
    db: &'db dyn Db,
    ty: &Ty<'db>,
    test: impl Fn(&Ty<'db>) -> bool,
) -> Option<Ty<'db>> {
    let mut opened = FxHashSet::default();
    let mut waiting = vec![ty];
    while let Some(ty) = waiting.pop() {
        if test(ty) {
            return Some(ty.clone());
        }
        waiting.extend(ty.parts());
        if let Ty::Record(instance) | Ty::Enum(instance) = ty
            && opened.insert(instance.decl)
        {
            waiting.extend(signature(db, instance.decl).all_fields().map(|field| &field.ty));
        }
    }
    None
}
