//! Improves the code that is likely to run often, once all functions are known.
//!
//! Most functions of a test run are straight lines that run once, and looking at them twice would
//! cost more than running them. So only the hottest are picked, within a budget that keeps linking
//! quick however large the program is.
//!
//! Nothing here may change what a program does: its output, its errors, or their call stacks.

mod branches;
mod draft;
mod facts;
mod fuse;
mod heat;
mod inline;
mod propagate;
mod prune;
mod select;

use rustc_hash::{FxHashMap, FxHashSet};

use self::draft::Draft;
use self::facts::Known;
use crate::{FunctionId, Image, Op};

/// The instructions that are looked at, before inlining adds as many again.
const BUDGET: usize = 4000;
/// Each round can find out which closure is called, for the next to inline.
const ROUNDS: usize = 4;

/// What the passes know of the whole program.
pub struct Program<'a> {
    image: &'a mut Image,
    /// The functions that have been improved so far.
    drafts: FxHashMap<FunctionId, Draft>,
    /// The functions that must stay calls: those on a cycle, and those that `simular` names.
    opaque: FxHashSet<FunctionId>,
    /// The globals that something assigns.
    assigned: FxHashSet<u32>,
    /// The instructions that inlining may still add.
    growth: usize,
}

/// No function of the image may be placed yet.
pub fn optimise(image: &mut Image, replaceable: &[FunctionId]) {
    let heat::Survey { hottest, recursive, assigned } = heat::survey(image, BUDGET);
    let opaque = recursive.into_iter().chain(replaceable.iter().copied()).collect();
    let mut program =
        Program { image, drafts: FxHashMap::default(), opaque, assigned, growth: BUDGET };
    for &(id, is_repeated) in &hottest {
        let mut draft = Draft::load(program.image, id);
        for round in 0..ROUNDS {
            let has_inlined = inline::inline(&mut program, &mut draft, is_repeated);
            if round > 0 && !has_inlined {
                break;
            }
            simplify(&program, &mut draft);
            // A jump that was threaded can leave more to do.
            if has_inlined {
                simplify(&program, &mut draft);
            }
        }
        program.drafts.insert(id, draft);
    }
    for (id, _) in hottest {
        if let Some(mut draft) = program.drafts.remove(&id) {
            fuse::fuse(program.image, &mut draft);
            branches::copy_loop_ends(&mut draft);
            draft.store(program.image);
        }
    }
}

fn simplify(program: &Program<'_>, draft: &mut Draft) {
    prune::prune(program.image, draft);
    propagate::propagate(program, draft);
    prune::prune(program.image, draft);
    branches::straighten(draft);
    select::select(draft);
}

impl Program<'_> {
    /// A global's value, if that is always the same constant.
    fn constant(&self, global: u32) -> Option<Known> {
        let initialiser = self.image.globals[global as usize].initialiser;
        match *self.image.code_of(initialiser) {
            [
                load @ (Op::LoadInt { dst, .. }
                | Op::LoadReal { dst, .. }
                | Op::LoadBare { dst, .. }),
                Op::Return { src, count: 1 },
            ] if src == dst && !self.assigned.contains(&global) => Known::loaded_by(load),
            _ => None,
        }
    }
}
