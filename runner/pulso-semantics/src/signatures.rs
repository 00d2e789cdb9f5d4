//! All that other code may know of a declaration. It holds no position, so it stays equal while
//! the declaration's body is edited, and its users are not checked again.

use smol_str::SmolStr;

use crate::header::header;
use crate::{Db, Decl, Literal, Ty};

#[derive(Clone, Debug, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub struct Signature<'db> {
    /// What [`Ty::Param`] counts. A method's start with those of its type.
    pub generics: Box<[SmolStr]>,
    /// The type of `isto`, in a method.
    pub receiver: Option<Ty<'db>>,
    /// The parameters of a function or a property, without `isto`; the fields of a record.
    pub params: Box<[Param<'db>]>,
    pub variants: Box<[Variant<'db>]>,
    /// What a function returns, the type that a record or an enum declares, or what an alias stands
    /// for. For a global, see [`crate::global_type`].
    pub result: Ty<'db>,
    /// Marked `@nativa`: it has no body, and the compiler knows it by its qualified name.
    pub is_native: bool,
    /// The type parameters marked with `@ordena`, whose values it compares.
    pub ordered: Box<[u32]>,
    /// A syntax error may have hidden a part of it, so a use that does not fit is not reported.
    pub is_broken: bool,
    /// The indexes of `variants`, or else of `params`, in the order of their names.
    pub(crate) by_name: Box<[u32]>,
}

/// A parameter or a field.
#[derive(Clone, Debug, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub struct Param<'db> {
    pub name: SmolStr,
    pub ty: Ty<'db>,
    pub default: Option<Decl<'db>>,
    /// The default's value where it is a plain literal, which a call then holds itself.
    pub constant: Option<Literal>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub struct Variant<'db> {
    pub name: SmolStr,
    pub fields: Box<[Param<'db>]>,
}

#[salsa::tracked]
pub fn signature<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Signature<'db> {
    match decl.given_signature(db) {
        Some(given) => Signature::clone(given),
        None => header(db, decl).signature.clone(),
    }
}

impl<'db> Signature<'db> {
    pub(crate) fn returning(result: Ty<'db>) -> Self {
        Self {
            generics: Box::default(),
            receiver: None,
            params: Box::default(),
            variants: Box::default(),
            result,
            is_native: false,
            ordered: Box::default(),
            is_broken: false,
            by_name: Box::default(),
        }
    }

    /// The index of the variant of an enum, or else of the field or parameter, called `name`.
    pub(crate) fn position_of(&self, name: &str) -> Option<u32> {
        let first = self.by_name.partition_point(|&index| self.name_at(index) < name);
        self.by_name.get(first).copied().filter(|&index| self.name_at(index) == name)
    }

    pub(crate) fn index_names(&mut self) {
        let mut indexes: Box<[u32]> =
            (0..self.variants.len().max(self.params.len()) as u32).collect();
        indexes.sort_by_key(|&index| self.name_at(index));
        self.by_name = indexes;
    }

    fn name_at(&self, index: u32) -> &str {
        self.variants
            .get(index as usize)
            .map_or_else(|| &self.params[index as usize].name, |it| &it.name)
    }

    /// The fields of a variant, or of a record for `None`.
    pub fn fields(&self, variant: Option<u32>) -> &[Param<'db>] {
        variant.map_or(&self.params, |index| &self.variants[index as usize].fields)
    }

    /// Its parameters or fields, and the fields of all its variants.
    pub fn all_fields(&self) -> impl Iterator<Item = &Param<'db>> {
        self.params.iter().chain(self.variants.iter().flat_map(|variant| &variant.fields))
    }
}

impl<'db> Param<'db> {
    pub(crate) fn required(name: SmolStr, ty: Ty<'db>) -> Self {
        Self { name, ty, default: None, constant: None }
    }
}
