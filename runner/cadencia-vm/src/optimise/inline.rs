//! Replaces calls of small functions by their code.
//!
//! A callee's frame already starts at the call's arguments, so its slots only need that added.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::Program;
use super::draft::{Draft, Output, loop_depths};
use super::heat::{MAX_FRAME, MAX_SIZE};
use crate::code::image::{Inlined, Place};
use crate::{FunctionId, Image, Label, Op, Slot};

const MAX_CALLEE: usize = 48;

/// Says whether it inlined anything. Unless the function `is_repeated`, only its loops matter.
pub fn inline(program: &mut Program<'_>, draft: &mut Draft, is_repeated: bool) -> bool {
    if !draft.code.iter().any(|op| matches!(op, Op::Call { .. })) {
        return false;
    }
    let depths = loop_depths(&draft.code);
    let (mut size, mut frame_size) = (draft.code.len(), draft.frame_size);
    draft.rewrite(|draft, label, out| {
        let op = draft.code[label];
        let Op::Call { dst, args, function } = op else { return out.emit(op) };
        let Program { image, drafts, opaque, growth, .. } = program;
        let id = FunctionId(function);
        let is_wanted =
            (is_repeated || depths[label] > 0) && !opaque.contains(&id) && id != draft.function;
        let callee = match drafts.get(&id) {
            Some(callee) if is_wanted => Cow::Borrowed(callee),
            None if is_wanted && image.code_of(id).len() <= MAX_CALLEE => {
                Cow::Owned(Draft::load(image, id))
            }
            _ => return out.emit(op),
        };
        let (len, end) = (callee.code.len(), usize::from(args) + callee.frame_size);
        if len > MAX_CALLEE.min(*growth)
            || size + len > MAX_SIZE
            || end > MAX_FRAME
            || !callee.handlers.is_empty()
        {
            return out.emit(op);
        }
        (size, frame_size, *growth) = (size + len, frame_size.max(end), *growth - len);
        splice(image, &callee, (dst, args), label as Label + 1, out);
    });
    let has_inlined = size != depths.len();
    draft.frame_size = frame_size;
    has_inlined
}

/// `after` is the label that follows the call in the old code.
fn splice(
    image: &mut Image,
    callee: &Draft,
    (dst, args): (Slot, Slot),
    after: Label,
    out: &mut Output,
) {
    let length = |op: &Op| match op {
        Op::Return { count, .. } => Label::from(*count) + 1,
        _ => 1,
    };
    let next_label = |next: &mut Label, op| Some(std::mem::replace(next, *next + length(op)));
    let labels: Vec<Label> = callee.code.iter().scan(out.next_label(), next_label).collect();
    let mut nesting = Nesting::new(image, Inlined { callee: callee.function, call: out.place });

    for (mut op, place) in callee.code.iter().copied().zip(&callee.places) {
        out.place = nesting.adopt(image, *place);
        callee.body(image).slots(&mut op, |slot, _, _| *slot += args);
        if let Op::Return { src, count } = op {
            // The two runs may overlap.
            for done in 0..count {
                let offset = if dst > src { count - 1 - done } else { done };
                out.emit(Op::Move { dst: dst + offset, src: src + offset });
            }
            out.emit(Op::Jump { target: after });
            continue;
        }
        if let Some(target) = op.target_mut() {
            *target = labels[*target as usize];
        }
        out.emit_final(op);
    }
}

/// Moves a callee's places under one call, so that call stacks stay as they were.
struct Nesting {
    /// What each of the callee's own marks of inlining becomes.
    adopted: FxHashMap<u32, u32>,
}

impl Nesting {
    fn new(image: &mut Image, call: Inlined) -> Self {
        image.inlined.push(call);
        Self { adopted: [(0, image.inlined.len() as u32)].into_iter().collect() }
    }

    fn adopt(&mut self, image: &mut Image, place: Place) -> Place {
        let mut chain = vec![place.inlined];
        while let Some(&last) = chain.last().filter(|last| !self.adopted.contains_key(last)) {
            chain.push(image.inlined[last as usize - 1].call.inlined);
        }
        for pair in chain.windows(2).rev() {
            let mut copy = image.inlined[pair[0] as usize - 1];
            copy.call.inlined = self.adopted[&pair[1]];
            image.inlined.push(copy);
            self.adopted.insert(pair[0], image.inlined.len() as u32);
        }
        Place { inlined: self.adopted[&place.inlined], ..place }
    }
}
