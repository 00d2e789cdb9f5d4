//! Who reaches what: the reverse index that tells which tests an edit concerns.
//!
//! The index holds only declarations that are unchanged since they were tracked, together with all
//! that they reach. An update drops what changed and whatever reaches it, so it costs the edited
//! files plus what it drops, and typing on in the same function drops nothing more.

use pulso_semantics::{
    Db, Decl, DeclKind, File, Source, all_declarations, dependencies, fingerprint, has_errors,
};
use rustc_hash::{FxHashMap, FxHashSet};
use salsa::Id;

/// It serves one database, and must be [updated](Self::update) after each change to that. A query
/// that is cancelled leaves it as it was.
#[derive(Default)]
pub struct Reach {
    nodes: FxHashMap<Id, Node>,
    by_file: FxHashMap<File, FxHashSet<Id>>,
    /// A name that does not resolve is no edge, so any edit may be the one that mends these.
    broken: FxHashMap<Id, File>,
    /// Nor is there an edge from an import to its file, which may vanish.
    imports: FxHashMap<Id, File>,
}

struct Node {
    /// `None` for the library's declarations, which never change.
    file: Option<File>,
    state: State,
    users: FxHashSet<Id>,
    tracked: Tracked,
}

#[derive(Default, PartialEq)]
struct State {
    fingerprint: u64,
    has_errors: bool,
    is_import: bool,
    uses: Vec<Id>,
}

/// What is known of a declaration together with all that it reaches.
#[derive(Clone, Copy, Debug)]
pub struct Tracked {
    /// None of it has changed since the call to [`Reach::track`] that was given this revision.
    pub since: u64,
    pub effects: Effects,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub is_blocked: bool,
    pub may_start_process: bool,
    pub may_read_files: bool,
}

impl Reach {
    /// `None` if `decl` was never tracked, or something that it reaches has changed since.
    pub fn get(&self, decl: Decl<'_>) -> Option<Tracked> {
        self.nodes.get(&decl.key()).map(|node| node.tracked)
    }

    /// Adds `roots` and all that they reach. What is there already keeps its revision.
    pub fn track<'db>(
        &mut self,
        db: &'db dyn Db,
        roots: impl IntoIterator<Item = Decl<'db>>,
        revision: u64,
    ) {
        let mut pending: Vec<Decl> = roots.into_iter().collect();
        let mut found: FxHashMap<Id, Node> = FxHashMap::default();
        while let Some(decl) = pending.pop() {
            if !self.nodes.contains_key(&decl.key()) {
                found
                    .entry(decl.key())
                    .or_insert_with(|| Node::of(db, decl, revision, &mut pending));
            }
        }
        let new: Vec<Id> = found.keys().copied().collect();
        self.nodes.extend(found);
        let with_effects: Vec<Id> = new.into_iter().filter(|&id| self.connect(id)).collect();
        self.spread_effects(with_effects);
    }

    /// Takes in that `changed` have new texts. Gives the files whose declarations it dropped.
    pub fn update(&mut self, db: &dyn Db, changed: &[File]) -> FxHashSet<File> {
        let mut suspects: FxHashMap<File, FxHashSet<Id>> = FxHashMap::default();
        let has_vanished = changed.iter().any(|it| !matches!(it.source(db), Source::Text(_)));
        for (&id, &file) in
            self.broken.iter().chain(has_vanished.then_some(&self.imports).into_iter().flatten())
        {
            suspects.entry(file).or_default().insert(id);
        }
        suspects.extend(changed.iter().filter_map(|it| Some((*it, self.by_file.get(it)?.clone()))));
        let mut stale = Vec::new();
        for (file, mut suspects) in suspects {
            for decl in all_declarations(db, file) {
                if suspects.contains(&decl.key())
                    && self.nodes[&decl.key()].state == State::of(db, decl, &mut Vec::new())
                {
                    suspects.remove(&decl.key());
                }
            }
            stale.extend(suspects);
        }
        self.drop_with_users(stale)
    }

    /// Adds the edges that lead to a new node, and says whether it has any effect.
    fn connect(&mut self, id: Id) -> bool {
        let Some(mut node) = self.nodes.remove(&id) else { return false };
        for used in &node.state.uses {
            // Only a recursive function's use of itself is absent.
            let Some(used) = self.nodes.get_mut(used) else { continue };
            node.tracked.effects.absorb(used.tracked.effects);
            used.users.extend(used.file.map(|_| id));
        }
        if let Some(file) = node.file {
            self.by_file.entry(file).or_default().insert(id);
            self.broken.extend(node.state.has_errors.then_some((id, file)));
            self.imports.extend(node.state.is_import.then_some((id, file)));
        }
        let has_effects = node.tracked.effects != Effects::default();
        self.nodes.insert(id, node);
        has_effects
    }

    fn spread_effects(&mut self, mut pending: Vec<Id>) {
        while let Some(id) = pending.pop() {
            let node = &self.nodes[&id];
            let (effects, users) =
                (node.tracked.effects, Vec::from_iter(node.users.iter().copied()));
            let gains = |user: &Id| {
                self.nodes.get_mut(user).is_some_and(|user| user.tracked.effects.absorb(effects))
            };
            pending.extend(users.into_iter().filter(gains));
        }
    }

    fn drop_with_users(&mut self, mut pending: Vec<Id>) -> FxHashSet<File> {
        let mut files = FxHashSet::default();
        while let Some(id) = pending.pop() {
            let Some(Node { file: Some(file), state, users, .. }) = self.nodes.remove(&id) else {
                continue;
            };
            for used in &state.uses {
                self.nodes.entry(*used).and_modify(|used| _ = used.users.remove(&id));
            }
            self.by_file.entry(file).or_default().remove(&id);
            self.broken.remove(&id);
            self.imports.remove(&id);
            files.insert(file);
            pending.extend(users);
        }
        files
    }
}

impl Node {
    fn of<'db>(db: &'db dyn Db, decl: Decl<'db>, since: u64, uses: &mut Vec<Decl<'db>>) -> Self {
        let file = Some(decl.file(db)).filter(|file| !file.is_library(db));
        let state = file.map(|_| State::of(db, decl, uses)).unwrap_or_default();
        let effects = match file {
            Some(_) => Effects { is_blocked: state.has_errors, ..Effects::default() },
            None => Effects::of_library(&decl.qualified_name(db)),
        };
        Self { file, state, users: FxHashSet::default(), tracked: Tracked { since, effects } }
    }
}

impl State {
    fn of<'db>(db: &'db dyn Db, decl: Decl<'db>, uses: &mut Vec<Decl<'db>>) -> Self {
        let used = dependencies(db, decl);
        uses.extend(used.iter().copied());
        Self {
            fingerprint: fingerprint(db, decl),
            has_errors: has_errors(db, decl),
            is_import: decl.kind(db) == DeclKind::Import,
            uses: used.iter().map(|used| used.key()).collect(),
        }
    }
}

impl Effects {
    pub(crate) fn of_library(name: &str) -> Self {
        const READERS: [&str; 5] =
            ["arquivos.", "Cenario.", "assert_arquivo", "assert_pasta", "cenarios"];
        Self {
            is_blocked: false,
            may_start_process: name.starts_with("processo."),
            may_read_files: READERS.iter().any(|reader| name.starts_with(reader)),
        }
    }

    /// Says whether that added any.
    fn absorb(&mut self, other: Self) -> bool {
        let before = *self;
        self.is_blocked |= other.is_blocked;
        self.may_start_process |= other.may_start_process;
        self.may_read_files |= other.may_read_files;
        *self != before
    }
}
