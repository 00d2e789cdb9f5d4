//! What is known of each slot on all paths: its constant value, and the slot that it is a copy of.

use super::Program;
use crate::code::effects::{Access, Body};
use crate::code::flow::Graph;
use crate::{Op, Slot};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Known {
    /// Zero of every kind.
    Cleared,
    Int(i64),
    Real(u64),
    Bare(u64),
    Function(u32),
    /// Some closure of this function.
    Closure(u32),
}

impl Known {
    pub fn loaded_by(op: Op) -> Option<Self> {
        match op {
            Op::Clear { .. } => Some(Self::Cleared),
            Op::LoadInt { value, .. } => Some(Self::Int(value)),
            Op::LoadReal { bits, .. } => Some(Self::Real(bits)),
            Op::LoadBare { word, .. } => Some(Self::Bare(word)),
            Op::LoadFunction { function, .. } => Some(Self::Function(function)),
            Op::NewClosure { function, .. } => Some(Self::Closure(function)),
            _ => None,
        }
    }

    pub fn load(self, dst: Slot) -> Option<Op> {
        match self {
            Self::Cleared => Some(Op::Clear { dst, count: 1 }),
            Self::Int(value) => Some(Op::LoadInt { dst, value }),
            Self::Real(bits) => Some(Op::LoadReal { dst, bits }),
            Self::Bare(word) => Some(Op::LoadBare { dst, word }),
            Self::Function(function) => Some(Op::LoadFunction { dst, function }),
            Self::Closure(_) => None,
        }
    }
}

#[derive(Clone, Default)]
pub struct Facts {
    values: Vec<(Slot, Known)>,
    /// A slot, and the one that it was copied from.
    copies: Vec<(Slot, Slot)>,
}

impl Facts {
    pub fn value(&self, slot: Slot) -> Option<Known> {
        self.values.iter().find(|(known, _)| *known == slot).map(|(_, value)| *value)
    }

    pub fn int(&self, slot: Slot) -> Option<i64> {
        match self.value(slot)? {
            Known::Int(n) => Some(n),
            _ => None,
        }
    }

    pub fn original(&self, slot: Slot) -> Slot {
        self.copies.iter().find(|(copy, _)| *copy == slot).map_or(slot, |(_, original)| *original)
    }

    fn forget(&mut self, slots: std::ops::Range<usize>) {
        let is_kept = |slot: &Slot| !slots.contains(&usize::from(*slot));
        self.values.retain(|(slot, _)| is_kept(slot));
        self.copies.retain(|(copy, original)| is_kept(copy) && is_kept(original));
    }

    pub fn step(&mut self, program: &Program<'_>, body: &Body<'_>, mut op: Op) {
        let (value, original) = match op {
            Op::Move { dst, src } if self.original(src) == self.original(dst) => return,
            Op::Move { src, .. } => (self.value(src), Some(self.original(src))),
            Op::GetGlobal { global, .. } => (program.constant(global), None),
            _ => (Known::loaded_by(op), None),
        };
        if let Some(first) = op.destroys_from() {
            self.forget(first.into()..usize::MAX);
        }
        body.slots(&mut op, |&mut first, access, run| {
            if access != Access::Read {
                let slots = first..first + run.width() as Slot;
                self.forget(slots.start.into()..slots.end.into());
                self.values.extend(slots.filter_map(|slot| Some((slot, value?))));
                self.copies.extend(original.map(|original| (first, original)));
            }
        });
    }

    /// Keeps what both know, and says whether that is less.
    fn meet(&mut self, other: &Self) -> bool {
        let before = self.values.len() + self.copies.len();
        self.values.retain(|fact| other.values.contains(fact));
        self.copies.retain(|fact| other.copies.contains(fact));
        self.values.len() + self.copies.len() < before
    }

    /// The facts at the start of each block that can be reached.
    pub fn of_blocks(program: &Program<'_>, body: &Body<'_>, graph: &Graph) -> Vec<Option<Self>> {
        graph.solve(Self::default(), Self::meet, |block, mut facts, reach| {
            block.handler.into_iter().for_each(|(to, _)| reach(to, &Self::default()));
            body.code[block.labels.clone()].iter().for_each(|op| facts.step(program, body, *op));
            block.jump.into_iter().chain(block.onward.clone()).for_each(|to| reach(to, &facts));
        })
    }
}
