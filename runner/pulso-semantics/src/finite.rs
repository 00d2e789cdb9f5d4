//! Whether a type has a value that ends, which is what a property's generator must build.

use crate::{Db, Ty, signature};

/// Past this many types it assumes so, and leaves the refusal to the generator.
const MOST_VISITS: u32 = 2_000;
const DEEPEST: usize = 24;

/// `registro No { proximo: No }` has none. A list or an optional of it does: the empty one.
pub(crate) fn has_finite_value<'db>(db: &'db dyn Db, ty: &Ty<'db>) -> bool {
    Search { db, open: Vec::new(), visits: 0 }.has_value(ty)
}

struct Search<'db> {
    db: &'db dyn Db,
    /// The records and enums whose value is being looked for. The smallest holds no other.
    open: Vec<Ty<'db>>,
    visits: u32,
}

impl<'db> Search<'db> {
    fn has_value(&mut self, ty: &Ty<'db>) -> bool {
        self.visits += 1;
        let instance = match ty {
            _ if self.visits > MOST_VISITS || self.open.len() > DEEPEST => return true,
            Ty::Tuple(items) => return items.iter().all(|item| self.has_value(item)),
            Ty::Record(instance) | Ty::Enum(instance) => instance,
            _ => return true,
        };
        if self.open.contains(ty) {
            return false;
        }
        self.open.push(ty.clone());
        let declared = signature(self.db, instance.decl);
        let mut can_build = |fields: &[crate::Param<'db>]| {
            fields.iter().all(|field| self.has_value(&field.ty.substitute(&instance.type_args)))
        };
        let has_value = match ty {
            Ty::Record(_) => can_build(&declared.params),
            _ => declared.variants.iter().any(|variant| can_build(&variant.fields)),
        };
        self.open.pop();
        has_value || declared.is_broken
    }
}
