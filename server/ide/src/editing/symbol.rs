//! Anything that a name can stand for, and where it is declared.

use pulso_semantics::body::{Local, LocalId, LocalKind};
use pulso_semantics::{
    BuiltinType, Db, Decl, DeclKind, File, Target, Ty, body, global_type, imported_decl,
    imported_module, signature,
};
use pulso_syntax::{AstNode, Node, ast};
use smol_str::SmolStr;
use text_size::TextRange;

use super::FileRange;
use super::syntax::{name_in, slots, type_params, variants};

/// A [`Target`] that means the same from anywhere in the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symbol<'db> {
    Local {
        owner: Decl<'db>,
        id: LocalId,
    },
    Decl(Decl<'db>),
    /// Also a parameter of a function, which calls in other files can name.
    Field {
        owner: Decl<'db>,
        variant: Option<u32>,
        index: u32,
    },
    Variant {
        owner: Decl<'db>,
        index: u32,
    },
    /// `index` counts the owner's own, without those of its type.
    TypeParam {
        owner: Decl<'db>,
        index: u32,
    },
    Module(File),
    Builtin(BuiltinType),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Module,
    Function,
    Method,
    Record,
    Enum,
    /// An alias, or a built-in type.
    Type,
    TypeParameter,
    Field,
    Variant,
    Parameter,
    /// Declared with `var`.
    Variable,
    /// A local that cannot be reassigned.
    Binding,
    /// A global that cannot be reassigned.
    Constant,
    Test,
    Group,
    Hook,
}

impl<'db> Symbol<'db> {
    /// What `target` is, as found in the header or the body of `user`.
    pub(crate) fn of(db: &'db dyn Db, user: Decl<'db>, target: Target<'db>) -> Option<Self> {
        Some(match target {
            Target::Local(id) => Self::local(db, user, id),
            Target::Decl(decl) => Self::declared(db, decl),
            Target::Field { owner, variant, index } => Self::Field { owner, variant, index },
            Target::Variant { owner, index } => Self::Variant { owner, index },
            Target::TypeParam(index) => Self::type_param(db, user, index)?,
            Target::Module(file) => Self::Module(file),
            Target::Builtin(builtin) => Self::Builtin(builtin),
        })
    }

    /// Looks through an import, unless it is broken.
    pub(crate) fn declared(db: &'db dyn Db, decl: Decl<'db>) -> Self {
        let meant = match decl.kind(db) {
            DeclKind::Import => imported_module(db, decl).map(Self::Module),
            DeclKind::ImportedName => imported_decl(db, decl).map(Self::Decl),
            DeclKind::Record => BuiltinType::declared_by(db, decl).map(Self::Builtin),
            _ => None,
        };
        meant.unwrap_or(Self::Decl(decl))
    }

    pub(crate) fn local(db: &'db dyn Db, owner: Decl<'db>, id: LocalId) -> Self {
        let local = &body(db, owner)[id];
        let function = (local.kind == LocalKind::Parameter)
            .then(|| ast::Function::cast(owner.syntax(db)))
            .flatten();
        let mut params = function.into_iter().flat_map(ast::Function::params);
        match params.position(|param| param.name().is_some_and(|it| it.range() == local.range)) {
            Some(index) => Self::Field { owner, variant: None, index: index as u32 },
            None => Self::Local { owner, id },
        }
    }

    /// `index` is into the generics of `user`, which start with those of the type around it.
    pub(crate) fn type_param(db: &'db dyn Db, user: Decl<'db>, index: u32) -> Option<Self> {
        let outermost_first = Vec::from_iter(user.ancestors(db)).into_iter().rev();
        let mut all = outermost_first.flat_map(|owner| {
            let own = type_params(owner.syntax(db)).zip(0..);
            own.map(move |(_, index)| Self::TypeParam { owner, index })
        });
        all.nth(index as usize)
    }

    pub(crate) fn as_local(self, db: &'db dyn Db) -> Option<&'db Local<'db>> {
        let Self::Local { owner, id } = self else { return None };
        Some(&body(db, owner)[id])
    }

    /// The declaration that this is, or is written in.
    pub(crate) fn home(self, db: &'db dyn Db) -> Option<Decl<'db>> {
        match self {
            Self::Decl(owner)
            | Self::Local { owner, .. }
            | Self::Field { owner, .. }
            | Self::Variant { owner, .. }
            | Self::TypeParam { owner, .. } => Some(owner),
            Self::Builtin(builtin) => builtin.declaration(db),
            Self::Module(_) => None,
        }
    }

    pub(crate) fn is_from_library(self, db: &'db dyn Db) -> bool {
        match self {
            Self::Module(file) => file.is_library(db),
            _ => self.home(db).is_none_or(|home| home.file(db).is_library(db)),
        }
    }

    /// Where its name is declared, which is also its identity: a table's name and its body each
    /// have a local of their own for one binding.
    pub(crate) fn site(self, db: &'db dyn Db) -> Option<FileRange> {
        if let Self::Module(file) = self {
            return Some(FileRange { file, range: TextRange::default() });
        }
        let home = self.home(db)?;
        let range = match self {
            Self::Local { .. } => self.as_local(db)?.range,
            Self::TypeParam { index, .. } => {
                type_params(home.syntax(db)).nth(index as usize)?.range()
            }
            Self::Field { .. } | Self::Variant { .. } => name_in(self.syntax(db)?)?.range(),
            _ => home.name_range(db)?,
        };
        Some(FileRange { file: home.file(db), range: range + home.offset(db) })
    }

    /// The node that declares it, with ranges relative to [`Self::home`].
    pub(crate) fn syntax(self, db: &'db dyn Db) -> Option<Node<'db>> {
        let home = self.home(db)?.syntax(db);
        match self {
            Self::Field { variant: None, index, .. } => slots(home).nth(index as usize),
            Self::Field { variant: Some(variant), index, .. } => {
                slots(variants(home).nth(variant as usize)?).nth(index as usize)
            }
            Self::Variant { index, .. } => variants(home).nth(index as usize),
            Self::Local { .. } => home.path_covering(self.as_local(db)?.range).last(),
            Self::TypeParam { .. } | Self::Module(_) => None,
            Self::Decl(_) | Self::Builtin(_) => Some(home),
        }
    }

    pub(crate) fn name(self, db: &'db dyn Db) -> SmolStr {
        match self {
            Self::Local { owner, id } => body(db, owner)[id].name.clone(),
            Self::Decl(decl) => decl.name(db).clone(),
            Self::Field { owner, variant, index } => {
                signature(db, owner).fields(variant)[index as usize].name.clone()
            }
            Self::Variant { owner, index } => {
                signature(db, owner).variants[index as usize].name.clone()
            }
            Self::TypeParam { owner, index } => {
                let name = type_params(owner.syntax(db)).nth(index as usize);
                name.map(|name| name.text().into()).unwrap_or_default()
            }
            Self::Module(file) => {
                file.path(db).file_stem().unwrap_or_default().to_string_lossy().into()
            }
            Self::Builtin(builtin) => builtin.name().into(),
        }
    }

    pub(crate) fn kind(self, db: &'db dyn Db) -> SymbolKind {
        match self {
            Self::Local { owner, id } => match body(db, owner)[id].kind {
                LocalKind::Receiver | LocalKind::Parameter => SymbolKind::Parameter,
                LocalKind::Let | LocalKind::Pattern => SymbolKind::Binding,
                LocalKind::Var => SymbolKind::Variable,
                LocalKind::Function => SymbolKind::Function,
            },
            Self::Decl(decl) => SymbolKind::of(db, decl),
            Self::Field { owner, .. } if owner.is_type(db) => SymbolKind::Field,
            Self::Field { .. } => SymbolKind::Parameter,
            Self::Variant { .. } => SymbolKind::Variant,
            Self::TypeParam { .. } => SymbolKind::TypeParameter,
            Self::Module(_) => SymbolKind::Module,
            Self::Builtin(_) => SymbolKind::Type,
        }
    }

    /// The type of its value, of what calling it gives, or that it names.
    pub(crate) fn ty(self, db: &'db dyn Db) -> Option<Ty<'db>> {
        Some(match self {
            Self::Local { owner, id } => {
                let local = &body(db, owner)[id];
                let function = local.ty.as_function().filter(|_| local.kind == LocalKind::Function);
                function.map_or(&local.ty, |(_, result)| result).clone()
            }
            Self::Decl(decl) => match decl.kind(db) {
                DeclKind::Global { .. } => global_type(db, decl).clone(),
                kind if kind == DeclKind::Function || decl.is_type(db) => {
                    signature(db, decl).result.clone()
                }
                _ => return None,
            },
            Self::Field { owner, variant, index } => {
                signature(db, owner).fields(variant)[index as usize].ty.clone()
            }
            Self::Variant { owner, .. } => signature(db, owner).result.clone(),
            Self::Builtin(builtin) => builtin.generic_type(),
            Self::TypeParam { .. } | Self::Module(_) => return None,
        })
    }
}

impl SymbolKind {
    pub(crate) fn of<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Self {
        match decl.kind(db) {
            DeclKind::Import => Self::Module,
            DeclKind::Function if decl.owner(db).is_some() => Self::Method,
            DeclKind::Function => Self::Function,
            DeclKind::Record => Self::Record,
            DeclKind::Enum => Self::Enum,
            DeclKind::Alias => Self::Type,
            DeclKind::Global { is_mutable: true } => Self::Variable,
            DeclKind::Global { is_mutable: false } if decl.parent(db).is_none() => Self::Constant,
            DeclKind::Group => Self::Group,
            DeclKind::Before | DeclKind::After => Self::Hook,
            DeclKind::Test | DeclKind::Property | DeclKind::Benchmark => Self::Test,
            _ => Self::Binding,
        }
    }

    pub(crate) fn is_type(self) -> bool {
        matches!(self, Self::Record | Self::Enum | Self::Type | Self::TypeParameter)
    }
}
