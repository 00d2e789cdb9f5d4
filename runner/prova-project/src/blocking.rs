//! Which declarations reach one that does not compile, or one that is marked in another way.

use pulso_semantics::{Db, Decl, dependencies, has_errors};
use rustc_hash::FxHashMap;

/// Remembers its answers, so that asking about every case visits each declaration once.
pub struct Blocking<'db> {
    db: &'db dyn Db,
    is_culprit: Box<dyn FnMut(Decl<'db>) -> bool + 'db>,
    culprits: FxHashMap<Decl<'db>, Option<Decl<'db>>>,
    pending: Vec<Decl<'db>>,
    /// From what is used to its user, for the declarations of one question.
    edges: Vec<(Decl<'db>, Decl<'db>)>,
}

impl<'db> Blocking<'db> {
    pub fn new(db: &'db dyn Db) -> Self {
        Self::by(db, move |decl| has_errors(db, decl))
    }

    /// For culprits other than errors.
    pub fn by(db: &'db dyn Db, is_culprit: impl FnMut(Decl<'db>) -> bool + 'db) -> Self {
        let (is_culprit, culprits) = (Box::new(is_culprit), FxHashMap::default());
        Self { db, is_culprit, culprits, pending: Vec::new(), edges: Vec::new() }
    }

    /// A declaration with errors that `root` reaches, which may be `root` itself.
    pub fn culprit(&mut self, root: Decl<'db>) -> Option<Decl<'db>> {
        if let Some(&known) = self.culprits.get(&root) {
            return known;
        }
        let blocked = self.explore(root);
        if blocked.is_empty() {
            return None;
        }
        self.spread(blocked);
        self.culprits[&root]
    }

    /// Visits what `root` reaches and is not known yet. Gives the blocked declarations that it met.
    fn explore(&mut self, root: Decl<'db>) -> Vec<Decl<'db>> {
        let mut blocked = Vec::new();
        self.edges.clear();
        self.culprits.insert(root, None);
        self.pending.push(root);
        while let Some(user) = self.pending.pop() {
            if (self.is_culprit)(user) {
                self.culprits.insert(user, Some(user));
                blocked.push(user);
                continue;
            }
            for used in dependencies(self.db, user) {
                self.edges.push((used, user));
                let culprit = self.culprits.entry(used).or_insert_with(|| {
                    self.pending.push(used);
                    None
                });
                blocked.extend(culprit.map(|_| used));
            }
        }
        blocked
    }

    /// Hands the culprits of `blocked` on to their users, nearest first.
    fn spread(&mut self, blocked: Vec<Decl<'db>>) {
        let mut users: FxHashMap<Decl<'db>, Vec<Decl<'db>>> = FxHashMap::default();
        for &(used, user) in &self.edges {
            users.entry(used).or_default().push(user);
        }
        let mut queue = std::collections::VecDeque::from(blocked);
        while let Some(used) = queue.pop_front() {
            let culprit = self.culprits[&used];
            for user in users.remove(&used).unwrap_or_default() {
                if let Some(slot @ None) = self.culprits.get_mut(&user) {
                    *slot = culprit;
                    queue.push_back(user);
                }
            }
        }
    }
}
