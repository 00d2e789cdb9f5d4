//! Which functions reach something that exceeds a limit, so that only they are left out.

use std::sync::Arc;

use cadencia_vm::{FunctionId, TypeId};
use prova_messages::Diagnostic;
use pulso_semantics::{Db, Decl, Instance};
use rustc_hash::FxHashMap;
use text_size::TextRange;

use crate::{Problem, limits};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Node {
    Function(FunctionId),
    Type(TypeId),
}

struct Use<'db> {
    user: Node,
    used: Node,
    site: Option<(Decl<'db>, TextRange)>,
}

#[derive(Default)]
pub(super) struct Obstacles<'db> {
    uses: Vec<Use<'db>>,
    found: Vec<(Node, Arc<Problem>)>,
    instance_counts: FxHashMap<Decl<'db>, usize>,
}

impl<'db> Obstacles<'db> {
    pub fn record_use(&mut self, user: Node, used: Node, site: (Decl<'db>, TextRange)) {
        self.uses.push(Use { user, used, site: Some(site) });
    }

    pub fn record_part(&mut self, whole: TypeId, part: TypeId) {
        self.uses.push(Use { user: Node::Type(whole), used: Node::Type(part), site: None });
    }

    pub fn block(&mut self, node: Node, problem: Arc<Problem>) {
        self.found.push((node, problem));
    }

    /// Blocks an instance of a function or type that has too many, and otherwise says yes.
    pub fn admit(&mut self, db: &'db dyn Db, node: Node, instance: &Instance<'db>) -> bool {
        if instance.type_args.is_empty() {
            return true;
        }
        let decl = instance.decl;
        let count = self.instance_counts.entry(decl).or_default();
        *count += 1;
        let problem = match limits::endless(db, decl) {
            Some(endless) => Problem::inside(db, decl, endless),
            None if *count > limits::MAX_INSTANCES => {
                Problem::inside(db, decl, &limits::too_many_instances(TextRange::default()))
            }
            None => return true,
        };
        self.block(node, problem);
        false
    }

    /// Everything that is blocked or uses something that is.
    pub fn spread(mut self, db: &'db dyn Db) -> FxHashMap<Node, Arc<Problem>> {
        let mut blocked = FxHashMap::default();
        if !self.found.is_empty() {
            self.uses.sort_by_key(|it| it.used);
        }
        while let Some((node, problem)) = self.found.pop() {
            if blocked.contains_key(&node) {
                continue;
            }
            let first = self.uses.partition_point(|it| it.used < node);
            for it in self.uses[first..].iter().take_while(|it| it.used == node) {
                self.found.push((it.user, it.blame(db, &problem)));
            }
            blocked.insert(node, problem);
        }
        blocked
    }
}

impl<'db> Use<'db> {
    /// Nobody can mend the library, so a problem inside it moves to the use that led there.
    fn blame(&self, db: &'db dyn Db, problem: &Arc<Problem>) -> Arc<Problem> {
        match self.site {
            Some((decl, range)) if problem.file.is_library(db) => {
                Problem::inside(db, decl, &Diagnostic { range, ..problem.diagnostic.clone() })
            }
            _ => problem.clone(),
        }
    }
}
