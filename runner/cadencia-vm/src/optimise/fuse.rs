//! Joins instructions that often come together, since dispatch costs more than most of them do.
//!
//! This is the last pass: the others do not know the instructions that it makes.

use super::draft::Draft;
use super::prune::{REACH, is_pure, touches};
use crate::code::bits::Bits;
use crate::code::effects::Body;
use crate::code::flow::{Graph, Liveness};
use crate::code::image::Place;
use crate::{Image, Op, Slot, TypeId};

pub fn fuse(image: &Image, draft: &mut Draft) {
    let body = draft.body(image);
    let graph = Graph::new(&body);
    let liveness = Liveness::new(&body, &graph);
    let mut code: Vec<Option<Op>> = draft.code.iter().copied().map(Some).collect();
    let mut places = draft.places.clone();
    for block in &graph.blocks {
        let mut live = liveness.at_end(&body, block);
        for label in block.labels.clone().rev() {
            let Some(op) = code[label] else { continue };
            let start = block.labels.start.max(label.saturating_sub(REACH));
            // A handler could read a slot that is no longer written.
            if block.handler.is_none() {
                let mut site = Site {
                    body: &body,
                    earlier: &mut code[start..label],
                    places: &draft.places[start..=label],
                    live: &live,
                    op,
                    blamed: None,
                };
                let (fused, blamed) = (site.fuse(), site.blamed);
                code[label] = fused.or(Some(op));
                places[label] = places[blamed.map_or(label, |index| start + index)];
            }
            liveness.step_back(&body, block, code[label].unwrap_or(op), &mut live);
        }
        pair_up(&mut code[block.labels.clone()]);
    }
    draft.places = places;
    draft.keep(&code);
}

/// An instruction that may take over the work of earlier ones.
struct Site<'a> {
    body: &'a Body<'a>,
    earlier: &'a mut [Option<Op>],
    /// Those of `earlier`, and then its own.
    places: &'a [Place],
    /// After the instruction.
    live: &'a Bits,
    op: Op,
    /// The earlier instruction whose source the fused one takes, because that one can fail.
    blamed: Option<usize>,
}

impl Site<'_> {
    fn fuse(&mut self) -> Option<Op> {
        let types = &self.body.image.types;
        match self.op {
            Op::Length { dst, of } => self.absorb(of, |source| match source {
                Op::GetField { object, offset, .. } => {
                    Some(Op::FieldLength { dst, object, offset })
                }
                _ => None,
            }),
            Op::GetItem { dst, list, index, item } if types.width(TypeId(item)) == 1 => {
                self.item(dst, list, index, item)
            }
            Op::JumpLt { a, b, target } => self.loop_end(a, b, target).or_else(|| {
                self.absorb(b, |source| match source {
                    Op::Length { of, .. } => Some(Op::JumpWithin { index: a, of, target }),
                    _ => None,
                })
            }),
            Op::JumpLe { a, b, target } => self.stepped_loop_end(a, b, target).or_else(|| {
                self.absorb(a, |source| match source {
                    Op::Length { of, .. } => Some(Op::JumpBeyond { index: b, of, target }),
                    _ => None,
                })
            }),
            Op::SetItem { list, index, src, item } if types.width(TypeId(item)) == 1 => self
                .absorb(src, |source| match source {
                    Op::LoadInt { value, .. } => Some(Op::SetWordImm { list, index, value }),
                    _ => None,
                }),
            Op::Push { list, src, item } if types.width(TypeId(item)) == 1 => {
                self.absorb(src, |source| match source {
                    Op::LoadInt { value, .. } => Some(Op::PushImm { list, value }),
                    _ => None,
                })
            }
            Op::DivImm { dst, a, b } | Op::RemImm { dst, a, b } if b > 0 && b.count_ones() == 1 => {
                let count = b.trailing_zeros() as u16;
                Some(match self.op {
                    Op::DivImm { .. } => Op::DivPower { dst, a, count },
                    _ => Op::RemPower { dst, a, count },
                })
            }
            Op::AddReal { dst, a, b } => {
                self.add_real(dst, a, b).or_else(|| self.add_real(dst, b, a))
            }
            Op::MulReal { dst, a, b } => {
                self.mul_real(dst, a, b).or_else(|| self.mul_real(dst, b, a))
            }
            Op::SubReal { dst, a, b } => self.absorb(b, |source| match source {
                Op::GetField { object, offset, .. } => {
                    Some(Op::SubRealField { dst, a, object, offset })
                }
                Op::MulReal { a: b, b: c, .. } => Some(Op::SubProduct { dst, a, b, c }),
                _ => None,
            }),
            Op::SetField { object, offset, src } => self.update_field(object, offset, src),
            _ => None,
        }
    }

    fn item(&mut self, dst: Slot, list: Slot, index: Slot, item: u32) -> Option<Op> {
        // Both parts can fail and only one place is kept, so the sum must be written in the index.
        let is_in_index = self.source_of(index).is_some_and(|at| {
            let (sum, whole) = (self.places[at], self.places[self.earlier.len()]);
            sum.inlined == whole.inlined && whole.range.contains_range(sum.range)
        });
        let near = self.absorb(index, |source| match source {
            Op::AddImm { a, b, .. } if is_in_index => {
                Some(Op::GetWordNear { dst, list, index: a, by: b.try_into().ok()?, item })
            }
            _ => None,
        });
        near.or_else(|| {
            self.absorb(list, |source| match source {
                Op::GetField { object, offset, .. } => {
                    Some(Op::GetFieldWord { dst, object, offset, index, item })
                }
                _ => None,
            })
        })
    }

    fn add_real(&mut self, dst: Slot, a: Slot, b: Slot) -> Option<Op> {
        self.absorb(b, |source| match source {
            Op::GetField { object, offset, .. } => {
                Some(Op::AddRealField { dst, a, object, offset })
            }
            Op::MulReal { a: b, b: c, .. } => Some(Op::AddProduct { dst, a, b, c }),
            _ => None,
        })
    }

    fn mul_real(&mut self, dst: Slot, a: Slot, b: Slot) -> Option<Op> {
        self.absorb(b, |source| match source {
            Op::GetField { object, offset, .. } => {
                Some(Op::MulRealField { dst, a, object, offset })
            }
            _ => None,
        })
    }

    /// `i += 1`, and then the test of an `enquanto i < n`.
    fn loop_end(&mut self, counter: Slot, end: Slot, target: u32) -> Option<Op> {
        let last = self.earlier.len().checked_sub(1)?;
        self.earlier[last].take_if(|op| *op == Op::AddImm { dst: counter, a: counter, b: 1 })?;
        self.blamed = Some(last);
        Some(Op::LoopBelow { counter, end, target })
    }

    /// `i += step`, and then the test of an `enquanto i <= n`.
    fn stepped_loop_end(&mut self, counter: Slot, last: Slot, target: u32) -> Option<Op> {
        let at = self.earlier.len().checked_sub(1)?;
        let Op::Add { dst, a, b: step } = self.earlier[at]? else { return None };
        self.earlier[at].take_if(|_| (dst, a) == (counter, counter))?;
        self.blamed = Some(at);
        Some(Op::LoopBy { counter, step, last, target })
    }

    /// `object.field += x`, which is a read, an operator and this write.
    fn update_field(&mut self, object: Slot, offset: u16, src: Slot) -> Option<Op> {
        let last = self.earlier.len().checked_sub(1)?;
        let operator = self.earlier[last]?;
        let (dst, old, fused) = match operator {
            Op::Add { dst, a, b } => (dst, a, Op::AddToField { object, offset, src: b }),
            Op::AddImm { dst, a, b } => (dst, a, Op::AddImmToField { object, offset, b }),
            Op::AddReal { dst, a, b } => (dst, a, Op::AddRealToField { object, offset, src: b }),
            Op::SubReal { dst, a, b } => (dst, a, Op::SubRealFromField { object, offset, src: b }),
            _ => return None,
        };
        if dst != src || self.live.contains(src.into()) {
            return None;
        }
        let mut operator = Site { earlier: &mut self.earlier[..last], op: operator, ..*self };
        operator.absorb(old, |source| match source {
            Op::GetField { object: read, offset: at, .. } if (read, at) == (object, offset) => {
                Some(fused)
            }
            _ => None,
        })?;
        (self.earlier[last], self.blamed) = (None, Some(last));
        Some(fused)
    }

    /// Which of the earlier instructions wrote a slot, if none has read it since.
    fn source_of(&self, slot: Slot) -> Option<usize> {
        let effect = |op: &Option<Op>| op.map_or((false, false), |op| touches(self.body, op, slot));
        let at = self.earlier.iter().rposition(|op| effect(op) != (false, false))?;
        effect(&self.earlier[at]).1.then_some(at)
    }

    /// Offers `join` the instruction that wrote a slot, if that can be done here instead. It is
    /// dropped if `join` gives an instruction that does both.
    fn absorb(&mut self, slot: Slot, join: impl FnOnce(Op) -> Option<Op>) -> Option<Op> {
        let body = self.body;
        if self.live.contains(slot.into()) && !touches(body, self.op, slot).1 {
            return None;
        }
        let at = self.source_of(slot)?;
        let source = self.earlier[at]?;
        let fused = join(source)?;

        // What lies between must not change the heap or the source's operands, and two
        // instructions that can fail must stay in their order.
        let mut inputs = Vec::new();
        body.reads(source, |input, _| inputs.push(input as Slot));
        let can_be_passed = |op: &Op| {
            (is_pure(*op) || is_pure(source) && only_computes(*op))
                && !inputs.iter().any(|input| touches(body, *op, *input).1)
        };
        let mut uses = 0;
        body.reads(self.op, |read, _| uses += usize::from(read == usize::from(slot)));
        if uses != 1 || !self.earlier[at + 1..].iter().flatten().all(can_be_passed) {
            return None;
        }
        self.earlier[at] = None;
        Some(fused)
    }
}

/// Whether it changes nothing but slots, though it may fail.
fn only_computes(op: Op) -> bool {
    matches!(
        op,
        Op::Add { .. }
            | Op::Sub { .. }
            | Op::Mul { .. }
            | Op::AddImm { .. }
            | Op::MulImm { .. }
            | Op::DivImm { .. }
            | Op::RemImm { .. }
            | Op::GetItem { .. }
            | Op::Sqrt { .. }
    )
}

/// Joins neighbouring moves, and neighbouring reads of one object.
fn pair_up(block: &mut [Option<Op>]) {
    let mut previous: Option<&mut Option<Op>> = None;
    for current in block.iter_mut().filter(|op| op.is_some()) {
        let paired = previous.as_deref().and_then(|first| pair((*first)?, (*current)?));
        match (paired, previous.take()) {
            (Some(both), Some(first)) => (*first, *current) = (Some(both), None),
            _ => previous = Some(current),
        }
    }
}

fn pair(first: Op, second: Op) -> Option<Op> {
    match (first, second) {
        (Op::Move { dst, src }, Op::Move { dst: dst2, src: src2 }) if src2 != dst => {
            Some(Op::MoveTwo { dst, dst2, src, src2 })
        }
        (
            Op::GetField { dst, object, offset, kind },
            Op::GetField { dst: dst2, object: same, offset: offset2, kind: kind2 },
        ) if same == object && dst != object => {
            Some(Op::GetTwoFields { dst, dst2, object, offset, offset2, kind, kind2 })
        }
        _ => None,
    }
}
