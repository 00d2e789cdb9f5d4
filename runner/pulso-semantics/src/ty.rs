//! Pulso's types.

use std::fmt;
use std::sync::Arc;

use smol_str::SmolStr;

use crate::{Db, Decl};

/// Aliases are already expanded. A clone is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub enum Ty<'db> {
    Int,
    Real,
    Bool,
    Text,
    Range,
    Unit,
    Never,
    List(Arc<Ty<'db>>),
    Set(Arc<Ty<'db>>),
    /// The key, then the value.
    Map(Arc<[Ty<'db>; 2]>),
    Optional(Arc<Ty<'db>>),
    Tuple(Arc<[Ty<'db>]>),
    /// The parameters, then the result: see [`Ty::as_function`].
    Function(Arc<[Ty<'db>]>),
    Record(Arc<Instance<'db>>),
    Enum(Arc<Instance<'db>>),
    /// An index into the `generics` of the enclosing signature.
    Param(u32),
    /// Not inferred yet. It never leaves the checker.
    Unknown(u32),
    /// Stands where an error was reported, and fits anywhere, so that one mistake gives one error.
    /// Code that reaches no declaration with errors has none.
    Error,
}

/// A function or a type, with one argument for each of its signature's `generics`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub struct Instance<'db> {
    pub decl: Decl<'db>,
    pub type_args: Box<[Ty<'db>]>,
}

impl<'db> Ty<'db> {
    pub fn list(item: Self) -> Self {
        Self::List(Arc::new(item))
    }

    pub fn map(key: Self, value: Self) -> Self {
        Self::Map(Arc::new([key, value]))
    }

    pub fn optional(inner: Self) -> Self {
        Self::Optional(Arc::new(inner))
    }

    pub fn function(params: impl IntoIterator<Item = Self>, result: Self) -> Self {
        Self::Function(params.into_iter().chain([result]).collect())
    }

    /// The parameters and the result.
    pub fn as_function(&self) -> Option<(&[Self], &Self)> {
        let Self::Function(parts) = self else { return None };
        parts.split_last().map(|(result, params)| (params, result))
    }

    /// The types written inside this one.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::List(part) | Self::Set(part) | Self::Optional(part) => std::slice::from_ref(part),
            Self::Map(parts) => &parts[..],
            Self::Tuple(parts) | Self::Function(parts) => parts,
            Self::Record(instance) | Self::Enum(instance) => &instance.type_args,
            _ => &[],
        }
    }

    /// The same kind of type, with each of its [`Self::parts`] replaced.
    pub fn map_parts(&self, mut map: impl FnMut(&Self) -> Self) -> Self {
        let mut map_instance = |instance: &Instance<'db>| {
            let type_args = instance.type_args.iter().map(&mut map).collect();
            Arc::new(Instance { decl: instance.decl, type_args })
        };
        match self {
            _ if self.parts().is_empty() => self.clone(),
            Self::Record(instance) => Self::Record(map_instance(instance)),
            Self::Enum(instance) => Self::Enum(map_instance(instance)),
            Self::List(item) => Self::list(map(item)),
            Self::Set(item) => Self::Set(Arc::new(map(item))),
            Self::Optional(inner) => Self::optional(map(inner)),
            Self::Map(parts) => Self::map(map(&parts[0]), map(&parts[1])),
            Self::Tuple(parts) => Self::Tuple(parts.iter().map(map).collect()),
            Self::Function(parts) => Self::Function(parts.iter().map(map).collect()),
            _ => self.clone(),
        }
    }

    /// Whether the two differ at most in their [`Self::parts`].
    pub fn has_same_shape(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Record(a), Self::Record(b)) | (Self::Enum(a), Self::Enum(b)) => a.decl == b.decl,
            (Self::Param(a), Self::Param(b)) | (Self::Unknown(a), Self::Unknown(b)) => a == b,
            _ => {
                std::mem::discriminant(self) == std::mem::discriminant(other)
                    && self.parts().len() == other.parts().len()
            }
        }
    }

    /// Whether `test` holds for this type or for one written inside it.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.any(test))
    }

    /// This type with `type_args` in place of its type parameters.
    pub fn substitute(&self, type_args: &[Self]) -> Self {
        match self {
            _ if type_args.is_empty() => self.clone(),
            Self::Param(index) => type_args.get(*index as usize).cloned().unwrap_or(Self::Error),
            _ => self.map_parts(|part| part.substitute(type_args)),
        }
    }

    /// As a user writes it. `generics` names the type parameters.
    pub fn display<'a>(&'a self, db: &'db dyn Db, generics: &'a [SmolStr]) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write(f, db, generics))
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, db: &'db dyn Db, names: &[SmolStr]) -> fmt::Result {
        let list = |f: &mut fmt::Formatter<'_>, open: &str, types: &[Self], close: &str| {
            f.write_str(open)?;
            for (index, ty) in types.iter().enumerate() {
                f.write_str(if index == 0 { "" } else { ", " })?;
                ty.write(f, db, names)?;
            }
            f.write_str(close)
        };
        if let Some((params, result)) = self.as_function() {
            list(f, "funcao(", params, ")")?;
            return match result {
                Self::Unit => Ok(()),
                _ => list(f, " -> ", std::slice::from_ref(result), ""),
            };
        }
        let name = match self {
            Self::Optional(inner) if inner.as_function().is_some() => {
                return list(f, "(", self.parts(), ")?");
            }
            Self::Optional(_) => return list(f, "", self.parts(), "?"),
            Self::Tuple(items) => return list(f, "(", items, ")"),
            Self::Record(instance) | Self::Enum(instance) => instance.decl.name(db),
            Self::Param(index) => names.get(*index as usize).map_or("_", SmolStr::as_str),
            _ => crate::BuiltinType::of(self).map_or("_", crate::BuiltinType::name),
        };
        f.write_str(name)?;
        if self.parts().is_empty() { Ok(()) } else { list(f, "<", self.parts(), ">") }
    }
}
