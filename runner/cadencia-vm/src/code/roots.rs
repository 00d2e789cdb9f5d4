//! The collector's maps: which slots of a frame hold references that are still needed.
//!
//! Most runs never collect, so a map is worked out when a collection first meets its instruction.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::effects::Body;
use super::flow::{Graph, Kinds, Liveness};
use super::image::{FunctionId, Image};
use super::instruction::Slot;
use super::types::Kind;

#[derive(Default)]
pub(crate) struct RootCache(Mutex<Maps>);

impl Clone for RootCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Default)]
struct Maps {
    analyses: FxHashMap<FunctionId, Analysis>,
    by_address: FxHashMap<u32, Box<[Slot]>>,
}

struct Analysis {
    graph: Graph,
    kinds: Vec<Option<Kinds>>,
    /// None in debug code, where a variable must last for as long as it can be looked at.
    liveness: Option<Liveness>,
}

impl Image {
    /// Gives `visit` each frame, with the slots that hold references just before the instruction
    /// at its address.
    pub(crate) fn with_roots<F>(
        &self,
        frames: impl Iterator<Item = (u32, F)>,
        mut visit: impl FnMut(F, &[Slot]),
    ) {
        let mut maps = self.roots.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Maps { analyses, by_address } = &mut *maps;
        for (address, frame) in frames {
            let map = by_address.entry(address).or_insert_with(|| {
                let Some((function, label)) = self.locate(address) else { return Box::default() };
                let body = Body::placed(self, function);
                let analysis = analyses.entry(function).or_insert_with(|| Analysis::new(&body));
                analysis.references(&body, label as usize)
            });
            visit(frame, map);
        }
    }
}

impl Analysis {
    fn new(body: &Body<'_>) -> Self {
        let graph = Graph::new(body);
        let keeps_all = !body.image.function(body.function).variables.is_empty()
            || matches!(body.code, [crate::Op::Redirect { .. }]);
        Self {
            kinds: Kinds::of_blocks(body, &graph),
            liveness: (!keeps_all).then(|| Liveness::new(body, &graph)),
            graph,
        }
    }

    fn references(&self, body: &Body<'_>, label: usize) -> Box<[Slot]> {
        let index = self.graph.block_of(label);
        let block = &self.graph.blocks[index];
        let mut kinds = self.kinds[index].clone().expect("running code can be reached");
        for op in &body.code[block.labels.start..label] {
            kinds.step(body, *op);
        }
        let live = self.liveness.as_ref().map(|liveness| liveness.before(body, block, label));
        (0..body.frame_size)
            .filter(|slot| kinds.allows(*slot, Some(Kind::Ref)))
            .filter(|slot| live.as_ref().is_none_or(|live| live.contains(*slot)))
            .map(|slot| slot as Slot)
            .collect()
    }
}
