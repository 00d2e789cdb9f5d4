//! The table of a program's types, and how each is laid out in slots.

use smol_str::SmolStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(pub u32);

/// What one word holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Int,
    Real,
    Ref,
}

/// A type without parameters. Each takes one [`Kind::Ref`] slot, unless it says otherwise.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// `Vazio` and `Nunca`: no slot.
    Unit,
    /// One integer.
    Integer,
    /// One real.
    Real,
    /// One integer, 0 or 1.
    Boolean,
    Text,
    /// Four integers: the start, the end, whether the end is included (`..=`), and the step, which
    /// is 1 in a literal.
    Range,
    /// Its items' slots, one after another.
    Tuple(Box<[TypeId]>),
    /// If the inner type is one of those that take a reference slot by default (so no tuple or
    /// optional), that same slot. Otherwise an integer that is 1 when there is a value, and then
    /// the value. Either way, `nulo` is all zeros.
    Optional(TypeId),
    List(TypeId),
    Set(TypeId),
    Map(TypeId, TypeId),
    /// The object holds its fields' slots, one after another. `name` has no type arguments.
    Record {
        name: SmolStr,
        fields: Box<[Field]>,
    },
    Enum {
        name: SmolStr,
        variants: Box<[Variant]>,
    },
    Function {
        parameters: Box<[TypeId]>,
        result: TypeId,
    },
    /// A variable that closures share: an object with that value as its only field.
    Cell(TypeId),
}

impl Type {
    /// The types of the values that one of this type holds.
    pub(crate) fn parts(&self) -> Box<dyn Iterator<Item = TypeId> + '_> {
        match self {
            Self::Tuple(items) => Box::new(items.iter().copied()),
            Self::Optional(item) | Self::List(item) | Self::Set(item) | Self::Cell(item) => {
                Box::new([*item].into_iter())
            }
            Self::Map(key, value) => Box::new([*key, *value].into_iter()),
            Self::Record { fields, .. } => Box::new(fields.iter().map(|field| field.ty)),
            Self::Enum { variants, .. } => {
                Box::new(variants.iter().flat_map(|variant| &variant.fields).map(|field| field.ty))
            }
            _ => Box::new(std::iter::empty()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: SmolStr,
    pub ty: TypeId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub name: SmolStr,
    pub fields: Box<[Field]>,
}
