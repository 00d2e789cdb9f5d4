//! Data flow over a function: which kind each slot holds, and which slots are still needed.
//!
//! The verifier, the collector's maps and the optimiser all rest on these two analyses. Results
//! are kept for each basic block, and replayed from there to reach an instruction.

use std::ops::Range;

use super::bits::Bits;
use super::effects::{Access, Body, is_walk};
use super::instruction::{Op, Slot};
use super::types::Kind;

pub struct Block {
    pub labels: Range<usize>,
    /// Where its last instruction jumps to.
    pub jump: Option<usize>,
    /// Where it goes otherwise: the next block, or those of a switch.
    pub onward: Range<usize>,
    /// Where an error in it goes, and the slot that gets the error.
    pub handler: Option<(usize, Slot)>,
}

pub struct Graph {
    pub blocks: Vec<Block>,
}

impl Graph {
    pub fn new(body: &Body<'_>) -> Self {
        let mut starts = vec![0, body.code.len()];
        for (label, op) in body.code.iter().enumerate() {
            let target = body.target(*op);
            starts.extend(target.map(|target| target as usize));
            if target.is_some() || !op.falls_through() || matches!(op, Op::Switch { .. }) {
                starts.push(label + 1);
            }
        }
        for handler in body.handlers {
            let labels = [handler.covers.start, handler.covers.end, handler.target];
            starts.extend(labels.map(|label| label as usize));
        }
        starts.sort_unstable();
        starts.dedup();

        let block_at = |label: u32| starts.partition_point(|start| *start < label as usize);
        let mut blocks: Vec<Block> = (1..starts.len())
            .map(|next| {
                let last = body.code[starts[next] - 1];
                let ways = match last {
                    Op::Switch { count, .. } => usize::from(count),
                    _ => usize::from(last.falls_through()),
                };
                Block {
                    labels: starts[next - 1]..starts[next],
                    jump: body.target(last).map(block_at),
                    onward: next..(next + ways).min(starts.len() - 1),
                    handler: None,
                }
            })
            .collect();
        for handler in body.handlers.iter().rev() {
            for block in &mut blocks[block_at(handler.covers.start)..block_at(handler.covers.end)] {
                block.handler = Some((block_at(handler.target), handler.dst));
            }
        }
        Self { blocks }
    }

    /// Solves a forward problem, and gives the state at the start of each block that is reached.
    /// `meet` says whether it changed a state. `through` passes a block's state to its successors.
    pub fn solve<S: Clone>(
        &self,
        entry: S,
        meet: impl Fn(&mut S, &S) -> bool,
        through: impl Fn(&Block, S, &mut dyn FnMut(usize, &S)),
    ) -> Vec<Option<S>> {
        let mut states = vec![None; self.blocks.len()];
        let mut stale = vec![false; self.blocks.len()];
        (states[0], stale[0]) = (Some(entry), true);
        while let Some(first) = stale.iter().position(|stale| *stale) {
            for (index, block) in self.blocks.iter().enumerate().skip(first) {
                let is_stale = std::mem::take(&mut stale[index]);
                let Some(state) = states[index].as_ref().filter(|_| is_stale).cloned() else {
                    continue;
                };
                through(block, state, &mut |to, state| match &mut states[to] {
                    Some(known) => stale[to] |= meet(known, state),
                    unknown => (*unknown, stale[to]) = (Some(state.clone()), true),
                });
            }
        }
        states
    }

    pub fn block_of(&self, label: usize) -> usize {
        self.blocks.partition_point(|block| block.labels.end <= label)
    }
}

/// For each slot, the kinds that it can be read as: none if it is not initialised, and all three
/// if it is zero. Where paths meet, what holds is the intersection.
#[derive(Clone)]
pub struct Kinds(Bits);

const ALL_KINDS: [Kind; 3] = [Kind::Int, Kind::Real, Kind::Ref];

impl Kinds {
    fn bit(slot: usize, kind: Kind) -> usize {
        slot * ALL_KINDS.len() + kind as usize
    }

    /// With no kind, whether the slot is initialised.
    pub fn allows(&self, slot: usize, kind: Option<Kind>) -> bool {
        let has = |kind| self.0.contains(Self::bit(slot, kind));
        kind.map_or_else(|| ALL_KINDS.into_iter().any(has), has)
    }

    fn put(&mut self, slot: usize, kind: Option<Kind>) {
        for each in ALL_KINDS {
            self.0.set(Self::bit(slot, each), kind.is_none_or(|kind| kind == each));
        }
    }

    fn at_entry(body: &Body<'_>) -> Self {
        let closure = body.image.function(body.function).has_captures.then_some(&Kind::Ref);
        let size = body.frame_size.max(body.parameters().len() + 1);
        let mut kinds = Self(Bits::new(size * ALL_KINDS.len()));
        for (slot, kind) in body.parameters().iter().chain(closure).enumerate() {
            kinds.put(slot, Some(*kind));
        }
        kinds
    }

    fn destroy(&mut self, op: Op) {
        if let Some(first) = op.destroys_from() {
            self.0.clear_from(Self::bit(first.into(), Kind::Int));
        }
    }

    pub fn step(&mut self, body: &Body<'_>, op: Op) {
        self.destroy(op);
        match op {
            Op::Move { dst, src } => self.copy(dst, src),
            Op::MoveTwo { dst, src, dst2, src2 } => {
                self.copy(dst, src);
                self.copy(dst2, src2);
            }
            _ => body.writes(op, |slot, kind| self.put(slot, kind)),
        }
    }

    fn copy(&mut self, dst: Slot, src: Slot) {
        for kind in ALL_KINDS {
            self.0.set(Self::bit(dst.into(), kind), self.allows(src.into(), Some(kind)));
        }
    }

    /// The kinds at the start of each block that can be reached.
    pub fn of_blocks(body: &Body<'_>, graph: &Graph) -> Vec<Option<Self>> {
        let meet = |known: &mut Self, other: &Self| known.0.intersect(&other.0);
        graph.solve(Self::at_entry(body), meet, |block, kinds, reach| {
            kinds.flow_through(body, block, reach)
        })
    }

    fn flow_through(mut self, body: &Body<'_>, block: &Block, mut reach: impl FnMut(usize, &Self)) {
        let mut without_jump = None;
        for op in &body.code[block.labels.clone()] {
            if let Some((handler, dst)) = block.handler {
                let mut caught = self.clone();
                caught.destroy(*op);
                caught.put(dst.into(), Some(Kind::Ref));
                caught.put(usize::from(dst) + 1, Some(Kind::Ref));
                reach(handler, &caught);
            }
            without_jump = is_walk(*op).then(|| self.clone());
            self.step(body, *op);
        }
        block.jump.into_iter().for_each(|to| reach(to, &self));
        block.onward.clone().for_each(|to| reach(to, without_jump.as_ref().unwrap_or(&self)));
    }
}

/// The slots that some path reads before it writes them, at the start of each block.
pub struct Liveness {
    pub at_start: Vec<Bits>,
}

impl Liveness {
    pub fn new(body: &Body<'_>, graph: &Graph) -> Self {
        let nothing = Bits::new(body.frame_size);
        let mut liveness = Self { at_start: vec![nothing.clone(); graph.blocks.len()] };
        // What is live at a block's start depends on the rest only through the slots that it leaves alone.
        let mut written = vec![nothing; graph.blocks.len()];
        for ((block, read), written) in
            graph.blocks.iter().zip(&mut liveness.at_start).zip(&mut written)
        {
            for op in body.code[block.labels.clone()].iter().rev() {
                pass_back(body, *op, read, |slot| written.set(slot, true));
            }
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (index, block) in graph.blocks.iter().enumerate().rev() {
                let mut live = liveness.at_end(body, block);
                live.subtract(&written[index]);
                liveness.add_handlers(block, &mut live);
                changed |= liveness.at_start[index].unite(&live);
            }
        }
        liveness
    }

    /// The slots that are live just before an instruction of this block.
    pub fn before(&self, body: &Body<'_>, block: &Block, label: usize) -> Bits {
        let mut live = self.at_end(body, block);
        for op in body.code[label..block.labels.end].iter().rev() {
            self.step_back(body, block, *op, &mut live);
        }
        live
    }

    /// What is live after the last instruction, apart from an item that a walk writes.
    pub fn at_end(&self, body: &Body<'_>, block: &Block) -> Bits {
        let mut live = match block.jump {
            Some(to) => self.at_start[to].clone(),
            None => Bits::new(body.frame_size),
        };
        let last = body.code[block.labels.end - 1];
        if is_walk(last) {
            body.writes(last, |slot, _| live.set(slot, false));
        }
        for to in block.onward.clone() {
            live.unite(&self.at_start[to]);
        }
        live
    }

    pub fn step_back(&self, body: &Body<'_>, block: &Block, op: Op, live: &mut Bits) {
        pass_back(body, op, live, |_| {});
        self.add_handlers(block, live);
    }

    /// Adds what the block's handler needs, apart from the error that it is given.
    fn add_handlers(&self, block: &Block, live: &mut Bits) {
        if let Some((handler, dst)) = block.handler {
            let error = [usize::from(dst), usize::from(dst) + 1];
            let before = error.map(|slot| live.contains(slot));
            live.unite(&self.at_start[handler]);
            error.into_iter().zip(before).for_each(|(slot, was)| live.set(slot, was));
        }
    }
}

/// Takes the live slots from after an instruction to before it, and reports those that it writes.
fn pass_back(body: &Body<'_>, mut op: Op, live: &mut Bits, mut written: impl FnMut(usize)) {
    let always_writes = !is_walk(op);
    // An instruction's results come before its other operands.
    body.slots(&mut op, |first, access, run| {
        for slot in usize::from(*first)..usize::from(*first) + run.width() {
            if access != Access::Write {
                live.set(slot, true);
            } else if always_writes {
                live.set(slot, false);
                written(slot);
            }
        }
    });
}
