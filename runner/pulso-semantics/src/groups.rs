//! The bindings of the groups around a declaration.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::{Db, Decl, DeclKind, members};

/// What one declaration can see: each group around it, the nearest first, with how many of that
/// group's bindings.
pub(crate) struct GroupBindings<'db>(Vec<(&'db Bindings<'db>, usize)>);

#[derive(PartialEq, Eq, salsa::SalsaValue)]
struct Bindings<'db> {
    in_order: Vec<Decl<'db>>,
    /// A name may be bound again, so it has several places.
    places: FxHashMap<SmolStr, Vec<usize>>,
}

/// The bindings of the groups around `decl` that it can see, the nearest first.
pub fn visible_group_bindings<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Vec<Decl<'db>> {
    GroupBindings::seen_by(db, decl).all().collect()
}

impl<'db> GroupBindings<'db> {
    pub(crate) fn seen_by(db: &'db dyn Db, decl: Decl<'db>) -> Self {
        // Rows are computed at discovery, when no case's bindings exist.
        if matches!(decl.kind(db), DeclKind::Rows | DeclKind::RowName) {
            return Self(Vec::new());
        }
        let groups = decl.ancestors(db).filter(|decl| decl.kind(db) == DeclKind::Group);
        let visible = groups.map(|group| {
            let bindings = bindings(db, group);
            // Like a local, a binding sees only those before it.
            let namesakes = bindings.places(decl.name(db));
            let own_place = namesakes.iter().rfind(|&&place| bindings.in_order[place] == decl);
            (bindings, own_place.copied().unwrap_or(bindings.in_order.len()))
        });
        Self(visible.collect())
    }

    /// The nearest first.
    pub(crate) fn all(&self) -> impl Iterator<Item = Decl<'db>> {
        self.0.iter().flat_map(|&(group, count)| group.in_order[..count].iter().rev().copied())
    }

    /// The nearest first.
    pub(crate) fn named(&self, name: &str) -> impl Iterator<Item = Decl<'db>> {
        self.0.iter().flat_map(move |&(group, count)| {
            let places = group.places(name);
            let visible = &places[..places.partition_point(|&place| place < count)];
            visible.iter().rev().map(|&place| group.in_order[place])
        })
    }
}

impl Bindings<'_> {
    fn places(&self, name: &str) -> &[usize] {
        self.places.get(name).map_or(&[], Vec::as_slice)
    }
}

#[salsa::tracked]
fn bindings<'db>(db: &'db dyn Db, group: Decl<'db>) -> Bindings<'db> {
    let is_binding = |decl: &Decl<'db>| matches!(decl.kind(db), DeclKind::Global { .. });
    let in_order: Vec<_> = members(db, group).iter().copied().filter(is_binding).collect();
    let mut places: FxHashMap<SmolStr, Vec<usize>> = FxHashMap::default();
    for (place, binding) in in_order.iter().enumerate() {
        places.entry(binding.name(db).clone()).or_default().push(place);
    }
    Bindings { in_order, places }
}
