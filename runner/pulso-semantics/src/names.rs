//! The names that a file or a type declares, and what a use of a name points at.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use text_size::TextRange;

use crate::body::LocalId;
use crate::items::items;
use crate::{BuiltinType, Db, Decl, DeclKind, File, Ty, members};

/// One use of a name.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Reference<'db> {
    /// Relative to the declaration that it is written in.
    pub range: TextRange,
    pub target: Target<'db>,
    /// The import that gave the name its meaning.
    pub import: Option<Decl<'db>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub enum Target<'db> {
    Local(LocalId),
    /// Never an import, unless that import is broken.
    Decl(Decl<'db>),
    /// A function's parameter, a record's field, or a field of one of an enum's variants.
    Field {
        owner: Decl<'db>,
        variant: Option<u32>,
        index: u32,
    },
    Variant {
        owner: Decl<'db>,
        index: u32,
    },
    /// An index into the `generics` of the enclosing signature.
    TypeParam(u32),
    Module(File),
    Builtin(BuiltinType),
}

impl<'db> Target<'db> {
    /// The declaration that this is, or is a part of.
    pub fn decl(self) -> Option<Decl<'db>> {
        match self {
            Self::Decl(owner) | Self::Field { owner, .. } | Self::Variant { owner, .. } => {
                Some(owner)
            }
            Self::Local(_) | Self::TypeParam(_) | Self::Module(_) | Self::Builtin(_) => None,
        }
    }
}

/// Declarations by name. Of two namesakes, the later one counts.
#[derive(Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Scope<'db> {
    declarations: Vec<Decl<'db>>,
    by_name: FxHashMap<SmolStr, usize>,
}

impl<'db> Scope<'db> {
    pub(crate) fn of(db: &'db dyn Db, declarations: impl IntoIterator<Item = Decl<'db>>) -> Self {
        let declarations: Vec<_> =
            declarations.into_iter().filter(|decl| !decl.name(db).is_empty()).collect();
        let by_name = declarations.iter().map(|decl| decl.name(db).clone()).zip(0..).collect();
        Self { declarations, by_name }
    }

    pub fn get(&self, name: &str) -> Option<Decl<'db>> {
        self.by_name.get(name).map(|&index| self.declarations[index])
    }

    /// In no particular order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, Decl<'db>)> {
        self.by_name.iter().map(|(name, &index)| (name.as_str(), self.declarations[index]))
    }
}

/// The functions, types, globals and imports at the top of `file`.
#[salsa::tracked]
pub fn scope(db: &dyn Db, file: File) -> Scope<'_> {
    Scope::of(db, items(db, file).named.iter().copied())
}

/// The methods of a type, if it can have any.
pub fn methods<'db>(db: &'db dyn Db, ty: &Ty<'db>) -> Option<&'db Scope<'db>> {
    let owner = match ty {
        Ty::Record(instance) | Ty::Enum(instance) => instance.decl,
        _ => BuiltinType::of(ty)?.declaration(db)?,
    };
    Some(method_scope(db, owner))
}

#[salsa::tracked]
fn method_scope<'db>(db: &'db dyn Db, owner: Decl<'db>) -> Scope<'db> {
    Scope::of(db, members(db, owner).iter().copied())
}

/// The `principal` of `file`.
pub fn entry_point(db: &dyn Db, file: File) -> Option<Decl<'_>> {
    scope(db, file).get("principal").filter(|decl| decl.kind(db) == DeclKind::Function)
}

/// Whether other files can use `decl`, a declaration at the top of its file.
pub fn is_public<'db>(db: &'db dyn Db, decl: Decl<'db>) -> bool {
    match decl.kind(db) {
        DeclKind::Import | DeclKind::ImportedName => false,
        kind => {
            decl.is_exported(db) || (kind == DeclKind::Function && decl.name(db) == "principal")
        }
    }
}
