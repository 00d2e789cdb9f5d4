//! The compiled form of one instance, and the queries that keep it.

use cadencia_vm::Function;
use prova_messages::Diagnostic;
use pulso_semantics::{Db, Decl, Instance, Ty, signature};
use text_size::TextRange;

use crate::lower::lower;
use crate::{Mode, limits};

#[derive(Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) struct Unit<'db> {
    pub function: Function,
    pub closures: Box<[Function]>,
    /// Shared by the function and its closures.
    pub symbols: Box<[Symbol<'db>]>,
}

pub(crate) type Compiled<'db> = Result<Unit<'db>, Excess>;

/// A limit that is exceeded, with a range relative to the declaration.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) struct Excess(pub Box<Diagnostic>);

/// Something that has an id once it is linked. Its types have no parameters left.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) enum Symbol<'db> {
    /// With the range of a use, to blame if the instance cannot be compiled.
    Function(Instance<'db>, TextRange),
    /// An index into [`Unit::closures`].
    Closure(u32),
    Global(Decl<'db>),
    Type(Stored<'db>),
    /// `funcao(T, T, Texto)` for this `T`. Nearly every test has one, so it is not built each time.
    Assertion(Ty<'db>),
    /// The tuple of what a closure captures.
    Captures(Box<[Stored<'db>]>),
}

/// How a variable is kept.
#[derive(Clone, Debug, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub(crate) enum Stored<'db> {
    Value(Ty<'db>),
    /// On the heap, so that closures can share it.
    Cell(Ty<'db>),
}

pub(crate) fn unit<'db>(
    db: &'db dyn Db,
    instance: &Instance<'db>,
    mode: Mode,
) -> &'db Compiled<'db> {
    // The library is neither stepped through nor measured.
    let mode = match mode {
        Mode::Debug if instance.decl.file(db).is_library(db) => Mode::Unoptimised,
        Mode::Coverage if instance.decl.file(db).is_library(db) => Mode::Normal,
        _ => mode,
    };
    if mode == Mode::Normal && instance.type_args.is_empty() {
        return compile_plain(db, instance.decl);
    }
    compile_instance(db, InstanceKey::new(db, instance.clone(), mode))
}

/// Nearly every test is compiled here, where the key needs no interning.
#[salsa::tracked(no_eq)]
fn compile_plain<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Compiled<'db> {
    lower(db, decl, &[], Mode::Normal)
}

#[salsa::interned]
struct InstanceKey<'db> {
    instance: Instance<'db>,
    #[returns(copy)]
    mode: Mode,
}

#[salsa::tracked(no_eq)]
fn compile_instance<'db>(db: &'db dyn Db, key: InstanceKey<'db>) -> Compiled<'db> {
    let instance = key.instance(db);
    lower(db, instance.decl, &instance.type_args, key.mode(db))
}

impl<'db> Unit<'db> {
    /// The functions that it calls or takes as values, each with the range of a use.
    pub fn callees(&self) -> impl Iterator<Item = (&Instance<'db>, TextRange)> {
        self.symbols.iter().filter_map(|symbol| match symbol {
            Symbol::Function(instance, range) => Some((instance, *range)),
            _ => None,
        })
    }
}

pub(crate) fn plain(decl: Decl<'_>) -> Instance<'_> {
    Instance { decl, type_args: Box::default() }
}

/// With `Inteiro` for each type parameter, which fits wherever one is used.
pub(crate) fn any_instance<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Instance<'db> {
    if !limits::is_generic(db, decl) {
        return plain(decl);
    }
    Instance { decl, type_args: signature(db, decl).generics.iter().map(|_| Ty::Int).collect() }
}
