//! Finds the unannotated globals and the aliases whose type needs itself, before any is inferred.
//!
//! No query here runs into its own cycle. salsa's recovery would make the result depend on where the
//! cycle was entered, and takes more than linear time in a large one.
//!
//! The same search keeps long chains off the stack. salsa recurses along a chain, both to infer it and
//! to validate it after an edit, but always comes to `is_circular` first. That asks for the types from
//! the far end backwards, so each link finds the next one done.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pulso_syntax::{AstNode, ast};
use rustc_hash::FxHashMap;

use crate::resolver::Resolver;
use crate::{Db, Decl, DeclKind, Target, global_type, signature};

#[salsa::tracked(returns(copy))]
pub(crate) fn is_circular<'db>(db: &'db dyn Db, decl: Decl<'db>) -> bool {
    // Most are settled here, and so need not be asked again after each edit.
    if needs(db, decl).iter().all(|&needed| needs(db, needed).is_empty()) {
        return false;
    }
    let verdicts = verdicts(db);
    search(db, decl, verdicts);
    verdicts.lock()[&decl.key()]
}

/// Whether each declaration searched so far is in a cycle. With it, all the searches together read
/// each declaration once.
#[derive(Default)]
struct Verdicts(Mutex<FxHashMap<salsa::Id, bool>>);

impl Verdicts {
    /// Gives the verdict that stands. If another thread got there meanwhile, that is its own: it saw
    /// the whole component, and this one then skipped a part.
    fn record<'db>(&self, component: impl Iterator<Item = Decl<'db>>, is_cycle: bool) -> bool {
        let mut known = self.lock();
        component.fold(is_cycle, |_, decl| *known.entry(decl.key()).or_insert(is_cycle))
    }

    fn lock(&self) -> MutexGuard<'_, FxHashMap<salsa::Id, bool>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Empty again after any edit, which also makes every query that read it run again.
#[salsa::tracked(no_eq)]
fn verdicts(db: &dyn Db) -> Verdicts {
    db.report_untracked_read();
    Verdicts::default()
}

/// Gives a verdict to all that `start` reaches, by the path-based search for strongly connected
/// components, and infers what is in no cycle.
fn search<'db>(db: &'db dyn Db, start: Decl<'db>, verdicts: &Verdicts) {
    enum Step<'db> {
        Enter(Decl<'db>),
        Leave { place: usize },
    }
    // What has been entered and has no verdict yet, and the places in it where a component starts.
    let (mut open, mut starts) = (Vec::new(), Vec::new());
    let mut places = FxHashMap::default();
    let mut steps = vec![Step::Enter(start)];
    while let Some(step) = steps.pop() {
        match step {
            Step::Enter(decl) if verdicts.lock().contains_key(&decl.key()) => {}
            Step::Enter(decl) if let Some(&place) = places.get(&decl) => {
                starts.truncate(starts.partition_point(|&start| start <= place));
            }
            Step::Enter(decl) => {
                let place = open.len();
                open.push(decl);
                starts.push(place);
                places.insert(decl, place);
                steps.push(Step::Leave { place });
                steps.extend(needs(db, decl).iter().copied().map(Step::Enter));
            }
            Step::Leave { place } if starts.last() == Some(&place) => {
                starts.pop();
                let first = open[place];
                let is_cycle = open.len() > place + 1 || needs(db, first).contains(&first);
                let is_cycle = verdicts.record(open.drain(place..), is_cycle);
                if !is_cycle && first != start {
                    infer(db, first);
                }
            }
            Step::Leave { .. } => {}
        }
    }
}

fn infer<'db>(db: &'db dyn Db, decl: Decl<'db>) {
    match decl.kind(db) {
        DeclKind::Alias => _ = signature(db, decl),
        _ => _ = global_type(db, decl),
    }
}

/// The declarations whose inferred type goes into that of `decl`.
#[salsa::tracked(returns(deref))]
fn needs<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Vec<Decl<'db>> {
    if decl.kind(db) != DeclKind::Alias {
        return crate::check::globals_needed_by(db, decl);
    }
    let mut resolver = Resolver::new(db, decl, decl.type_params(db).into());
    let written = decl.syntax(db).descendants().filter_map(ast::NamedType::cast);
    let targets = written.filter_map(|it| resolver.type_target(it.module(), it.name()?));
    targets.filter_map(Target::decl).filter(|it| it.kind(db) == DeclKind::Alias).collect()
}
