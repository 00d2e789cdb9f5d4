//! Gathers the units that some roots reach into one image.
//!
//! It works through queues, since chains of functions, globals and types can have any length.

mod blocking;
mod types;

use std::path::Path;
use std::sync::Arc;

use cadencia_vm::{FileId, FunctionId, GlobalId, Image, Linker, Origin, SourceFile, TypeId};
use pulso_semantics::{Db, Decl, DeclKind, File, Instance, Source, Ty};
use rustc_hash::{FxHashMap, FxHashSet};
use text_size::TextRange;

use self::blocking::{Node, Obstacles};
use crate::unit::{Excess, Symbol, Unit, any_instance, plain, unit};
use crate::{Mode, Problem};

/// What a root became.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Function(FunctionId),
    Global(GlobalId),
}

pub struct Program<'db> {
    pub image: Arc<Image>,
    /// One for each root.
    pub entries: Vec<Result<Entry, Arc<Problem>>>,
    mode: Mode,
    ids: Ids<'db>,
}

/// The ids given so far.
#[derive(Clone, Default)]
struct Ids<'db> {
    functions: FxHashMap<Instance<'db>, FunctionId>,
    /// Each closure, with the function that it is written in.
    closures: Vec<(FunctionId, FunctionId)>,
    globals: FxHashMap<Decl<'db>, (GlobalId, FunctionId)>,
    types: FxHashMap<Ty<'db>, TypeId>,
    files: FxHashMap<File, FileId>,
}

/// Compiles and links `roots`: declarations that have a body and reach none with errors. They may
/// repeat, and a generic one is given `Inteiro` for each type parameter.
pub fn link<'db>(db: &'db dyn Db, roots: &[Decl<'db>], mode: Mode) -> Program<'db> {
    let mut problems = vec![None; roots.len()];
    // A second round, without the roots that turned out to be blocked, leaves no gap in the image.
    loop {
        let mut ids = Ids::default();
        ids.functions.reserve(roots.len());
        let mut session = Session::new(db, mode, Linker::default(), ids);
        let entries: Vec<_> = (roots.iter().zip(problems))
            .map(|(&root, problem)| problem.map_or_else(|| Ok(session.root(root)), Err))
            .collect();
        let blocked = session.link_pending();
        if blocked.is_empty() {
            let image = Arc::new(session.linker.finish(mode.optimises()));
            let entries = entries.into_iter().map(|entry| entry.map(|(entry, _)| entry)).collect();
            return Program { image, entries, mode, ids: session.ids };
        }
        let problem_of = |entry: Result<(Entry, Node), Arc<Problem>>| match entry {
            Ok((_, node)) => blocked.get(&node).cloned(),
            Err(problem) => Some(problem),
        };
        problems = entries.into_iter().map(problem_of).collect();
    }
}

/// Compiles `roots`, what they reach in their own files, and the functions that those call. Threads
/// that do this for one file each leave little for [`link`], which is serial.
pub fn precompile<'db>(db: &'db dyn Db, roots: &[Decl<'db>], mode: Mode) {
    let (mut pending, mut seen) = (Vec::new(), FxHashSet::default());
    for &root in roots {
        let file = root.file(db);
        pending.push(unit(db, &any_instance(db, root), mode));
        while let Some(compiled) = pending.pop() {
            for (callee, _) in compiled.iter().flat_map(Unit::callees) {
                if seen.insert(callee) {
                    let compiled = unit(db, callee, mode);
                    let is_followed = callee.type_args.is_empty() && callee.decl.file(db) == file;
                    pending.extend(is_followed.then_some(compiled));
                }
            }
        }
    }
}

impl<'db> Program<'db> {
    /// Adds one more function to a copy of the image, in which all ids stay as they are.
    pub fn extend(&mut self, db: &'db dyn Db, root: Decl<'db>) -> Result<FunctionId, Arc<Problem>> {
        let linker = Linker::extending(&self.image);
        let mut session = Session::new(db, self.mode, linker, self.ids.clone());
        let function = session.function(&plain(root));
        if let Some(problem) = session.link_pending().remove(&Node::Function(function)) {
            return Err(problem);
        }
        self.image = Arc::new(session.linker.finish(false));
        self.ids = session.ids;
        Ok(function)
    }

    /// The declaration that a function or closure is written in.
    pub fn declaration(&self, function: FunctionId) -> Option<Decl<'db>> {
        let closure = self.ids.closures.iter().find(|(closure, _)| *closure == function);
        let function = closure.map_or(function, |(_, owner)| *owner);
        let found = self.ids.functions.iter().find(|(_, id)| **id == function);
        found.map(|(instance, _)| instance.decl)
    }

    /// The type that an id stands for, unless it is a cell or a closure's captures.
    pub fn source_type(&self, id: TypeId) -> Option<&Ty<'db>> {
        self.ids.types.iter().find(|(_, known)| **known == id).map(|(ty, _)| ty)
    }
}

struct Session<'db> {
    db: &'db dyn Db,
    mode: Mode,
    linker: Linker,
    ids: Ids<'db>,
    pending_functions: Vec<(FunctionId, Instance<'db>)>,
    pending_types: Vec<(TypeId, Ty<'db>)>,
    /// The signature of an assertion, by the type of its operands.
    assertions: FxHashMap<Ty<'db>, TypeId>,
    obstacles: Obstacles<'db>,
    /// The ids of the symbols of the unit that is being linked.
    resolved: Vec<u32>,
}

impl<'db> Session<'db> {
    fn new(db: &'db dyn Db, mode: Mode, linker: Linker, ids: Ids<'db>) -> Self {
        Self {
            db,
            mode,
            linker,
            ids,
            pending_functions: Vec::new(),
            pending_types: Vec::new(),
            assertions: FxHashMap::default(),
            obstacles: Obstacles::default(),
            resolved: Vec::new(),
        }
    }

    fn root(&mut self, decl: Decl<'db>) -> (Entry, Node) {
        if matches!(decl.kind(self.db), DeclKind::Global { .. }) {
            let (global, initialiser) = self.global(decl);
            return (Entry::Global(global), Node::Function(initialiser));
        }
        let function = self.function(&any_instance(self.db, decl));
        (Entry::Function(function), Node::Function(function))
    }

    fn function(&mut self, instance: &Instance<'db>) -> FunctionId {
        *self.ids.functions.entry(instance.clone()).or_insert_with(|| {
            let id = self.linker.declare_function();
            self.pending_functions.push((id, instance.clone()));
            id
        })
    }

    fn global(&mut self, decl: Decl<'db>) -> (GlobalId, FunctionId) {
        if let Some(&known) = self.ids.globals.get(&decl) {
            return known;
        }
        let initialiser = self.function(&plain(decl));
        let global = self.linker.add_global(decl.name(self.db).clone(), initialiser);
        self.ids.globals.insert(decl, (global, initialiser));
        (global, initialiser)
    }

    /// Defines all that is declared, and gives what cannot run.
    fn link_pending(&mut self) -> FxHashMap<Node, Arc<Problem>> {
        while !self.pending_functions.is_empty() {
            for (id, instance) in std::mem::take(&mut self.pending_functions) {
                self.define_function(id, &instance);
            }
        }
        while let Some((id, ty)) = self.pending_types.pop() {
            self.define_type(id, &ty);
        }
        std::mem::take(&mut self.obstacles).spread(self.db)
    }

    fn define_function(&mut self, id: FunctionId, instance: &Instance<'db>) {
        let (db, decl, node) = (self.db, instance.decl, Node::Function(id));
        if !self.obstacles.admit(db, node, instance) {
            return;
        }
        let unit = match unit(db, instance, self.mode) {
            Ok(unit) => unit,
            Err(Excess(excess)) => {
                return self.obstacles.block(node, Problem::inside(db, decl, excess));
            }
        };
        let closures: Vec<_> =
            unit.closures.iter().map(|_| self.linker.declare_function()).collect();
        self.resolved.clear();
        for symbol in &unit.symbols {
            let (number, used, range) = self.resolve(symbol, &closures);
            self.obstacles.record_use(node, used, (decl, range));
            self.resolved.push(number);
        }
        let origin = Origin { file: self.file(decl.file(db)), offset: decl.offset(db) };
        self.linker.define(id, &unit.function, origin, &self.resolved);
        for (&closure, function) in closures.iter().zip(&unit.closures) {
            self.linker.define(closure, function, origin, &self.resolved);
            self.ids.closures.push((closure, id));
        }
    }

    fn resolve(&mut self, symbol: &Symbol<'db>, closures: &[FunctionId]) -> (u32, Node, TextRange) {
        let of_function = |id: FunctionId, range: TextRange| (id.0, Node::Function(id), range);
        let of_type = |id: TypeId| (id.0, Node::Type(id), TextRange::default());
        match symbol {
            Symbol::Function(instance, range) => of_function(self.function(instance), *range),
            Symbol::Closure(index) => of_function(closures[*index as usize], TextRange::default()),
            Symbol::Global(decl) => {
                let (global, initialiser) = self.global(*decl);
                (global.0, Node::Function(initialiser), TextRange::default())
            }
            Symbol::Type(stored) => of_type(self.stored_type(stored)),
            Symbol::Assertion(operand) => of_type(self.assertion_type(operand)),
            Symbol::Captures(all) => of_type(self.captures_type(all)),
        }
    }

    fn file(&mut self, file: File) -> FileId {
        let db = self.db;
        *self.ids.files.entry(file).or_insert_with(|| {
            let text = match file.source(db) {
                Source::Text(text) => text.clone(),
                Source::Missing | Source::Unreadable(_) => Arc::default(),
            };
            let path = path_from(db.root(), file.path(db)).into();
            self.linker.add_file(SourceFile { path, text, is_library: file.is_library(db) })
        })
    }
}

/// `path` as seen from `root`, with `/`. One that lies elsewhere stays as it is.
fn path_from(root: &Path, path: &Path) -> String {
    let relative = path.strip_prefix(root).unwrap_or(path);
    relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
