//! Pulso's library: source files embedded in the binary, each parsed at its first use.

use std::path::Path;
use std::sync::Arc;

use crate::{Db, Decl, File, Scope, Ty, scope};

macro_rules! embedded {
    ($($name:literal)*) => {
        &[$((concat!($name, ".pulso"), include_str!(concat!("../library/", $name, ".pulso")))),*]
    };
}

const FILES: &[(&str, &str)] = embedded!(
    "prelude" "teste"
    "inteiro" "real" "texto" "lista" "mapa" "conjunto" "intervalo"
    "arquivos" "sistema" "tempo" "aleatorio" "processo" "regex" "json"
);

/// What `importe "name"` can name.
pub const LIBRARY_MODULES: &[&str] =
    &["arquivos", "sistema", "tempo", "aleatorio", "processo", "regex", "json"];

/// A library file's path is only its name, which no project file's absolute path can equal.
pub(crate) fn text_at(path: &Path) -> Option<&'static str> {
    FILES.iter().find(|(name, _)| path.as_os_str() == *name).map(|(_, text)| *text)
}

/// `name` is without the `.pulso`.
pub fn library_file(db: &dyn Db, name: &str) -> Option<File> {
    let (path, _) = FILES.iter().find(|(path, _)| path.strip_suffix(".pulso") == Some(name))?;
    Some(db.file(Path::new(path)))
}

/// The prelude's files, then the built-in types', then the modules.
pub fn library_files(db: &dyn Db) -> Vec<File> {
    FILES.iter().map(|(path, _)| db.file(Path::new(path))).collect()
}

/// The name under which `file` is imported, if it is a module of the library.
pub(crate) fn module_name(db: &dyn Db, file: File) -> Option<&str> {
    library_name(db, file).filter(|name| LIBRARY_MODULES.contains(name))
}

pub(crate) fn library_name(db: &dyn Db, file: File) -> Option<&str> {
    file.is_library(db).then(|| file.path(db).file_stem()?.to_str())?
}

/// The names that every file has without an import, apart from the [`BuiltinType`]s.
#[salsa::tracked]
pub fn prelude(db: &dyn Db) -> Scope<'_> {
    let files = ["prelude", "teste"].into_iter().filter_map(|name| library_file(db, name));
    let declarations = files.flat_map(|file| scope(db, file).iter().map(|(_, decl)| decl));
    Scope::of(db, declarations.filter(|decl| decl.is_exported(db)))
}

/// A type that has a name but no declaration of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltinType {
    Int,
    Real,
    Bool,
    Text,
    Range,
    Unit,
    Never,
    List,
    Set,
    Map,
}

impl BuiltinType {
    pub const ALL: [Self; 10] = {
        use BuiltinType::*;
        [Int, Real, Bool, Text, Range, Unit, Never, List, Set, Map]
    };

    pub fn name(self) -> &'static str {
        match self {
            Self::Int => "Inteiro",
            Self::Real => "Real",
            Self::Bool => "Logico",
            Self::Text => "Texto",
            Self::Range => "Intervalo",
            Self::Unit => "Vazio",
            Self::Never => "Nunca",
            Self::List => "Lista",
            Self::Set => "Conjunto",
            Self::Map => "Mapa",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|builtin| builtin.name() == name)
    }

    pub fn of(ty: &Ty<'_>) -> Option<Self> {
        Some(match ty {
            Ty::Int => Self::Int,
            Ty::Real => Self::Real,
            Ty::Bool => Self::Bool,
            Ty::Text => Self::Text,
            Ty::Range => Self::Range,
            Ty::Unit => Self::Unit,
            Ty::Never => Self::Never,
            Ty::List(_) => Self::List,
            Ty::Set(_) => Self::Set,
            Ty::Map(_) => Self::Map,
            _ => return None,
        })
    }

    /// The type, with [`Ty::Param`]s for its arguments.
    pub fn generic_type<'db>(self) -> Ty<'db> {
        match self {
            Self::Int => Ty::Int,
            Self::Real => Ty::Real,
            Self::Bool => Ty::Bool,
            Self::Text => Ty::Text,
            Self::Range => Ty::Range,
            Self::Unit => Ty::Unit,
            Self::Never => Ty::Never,
            Self::List => Ty::list(Ty::Param(0)),
            Self::Set => Ty::Set(Arc::new(Ty::Param(0))),
            Self::Map => Ty::map(Ty::Param(0), Ty::Param(1)),
        }
    }

    /// The `registro` in the library that holds this type's methods and documentation.
    pub fn declaration(self, db: &dyn Db) -> Option<Decl<'_>> {
        let file = match self {
            Self::Int => "inteiro",
            Self::Real => "real",
            Self::Text => "texto",
            Self::Range => "intervalo",
            Self::List => "lista",
            Self::Set => "conjunto",
            Self::Map => "mapa",
            Self::Bool | Self::Unit | Self::Never => return None,
        };
        scope(db, library_file(db, file)?).get(self.name())
    }

    /// The inverse of [`Self::declaration`].
    pub fn declared_by<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Option<Self> {
        Self::named(decl.name(db)).filter(|_| decl.file(db).is_library(db))
    }
}
