//! Finds the unannotated globals and the aliases whose type needs itself, before any is inferred.
//!
//! Letting the type queries run into their own cycle would make the result depend on where it was
//! entered, and on what an earlier revision left. Here the only cyclic query is a yes-or-no one
//! with a single least answer.

use pulso_syntax::{AstNode, ast};
use rustc_hash::FxHashSet;

use crate::resolver::Resolver;
use crate::{Db, Decl, DeclKind, Target};

/// Near a cycle, how many declarations are searched for the way back. Past that it is assumed.
const MAX_SEARCHED: usize = 200;

#[salsa::tracked(returns(copy))]
pub(crate) fn is_circular<'db>(db: &'db dyn Db, decl: Decl<'db>) -> bool {
    if is_grounded(db, decl) {
        return false;
    }
    let mut searched = FxHashSet::default();
    let mut waiting = needs(db, decl).to_vec();
    while let Some(next) = waiting.pop() {
        if next == decl || searched.len() > MAX_SEARCHED {
            return true;
        }
        if !is_grounded(db, next) && searched.insert(next) {
            waiting.extend(needs(db, next));
        }
    }
    false
}

/// Whether following what it needs always comes to an end.
#[salsa::tracked(returns(copy), cycle_initial = |_, _, _, _| false)]
fn is_grounded<'db>(db: &'db dyn Db, decl: Decl<'db>) -> bool {
    let is_grounded = |&needed| crate::with_room_on_stack(|| is_grounded(db, needed));
    let all_are = needs(db, decl).iter().all(is_grounded);
    // salsa dates what is in a cycle by the whole cycle, and panics if the same answer later has an
    // earlier date. Asking again at each revision, while the error lasts, keeps the dates in order.
    if !all_are {
        db.report_untracked_read();
    }
    all_are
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
