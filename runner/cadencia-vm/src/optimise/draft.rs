//! A function while it is being rewritten, with the source of each instruction beside it.

use crate::code::effects::Body;
use crate::code::image::{Place, part};
use crate::code::link::append;
use crate::{FunctionId, Handler, Image, Label, Op};

#[derive(Clone)]
pub struct Draft {
    pub function: FunctionId,
    pub code: Vec<Op>,
    pub places: Vec<Place>,
    pub handlers: Vec<Handler>,
    pub frame_size: usize,
}

/// The new code of a function.
#[derive(Default)]
pub struct Output {
    code: Vec<Op>,
    places: Vec<Place>,
    /// The instructions whose target is a label of the old code.
    unmapped: Vec<usize>,
    /// The source of the instructions that are emitted next.
    pub place: Place,
}

impl Output {
    /// Its target, if it has one, is a label of the old code.
    pub fn emit(&mut self, op: Op) {
        if op.target().is_some() {
            self.unmapped.push(self.code.len());
        }
        self.emit_final(op);
    }

    /// Its target is a label of the new code.
    pub fn emit_final(&mut self, op: Op) {
        self.code.push(op);
        self.places.push(self.place);
    }

    pub fn next_label(&self) -> Label {
        self.code.len() as Label
    }
}

impl Draft {
    pub fn load(image: &Image, function: FunctionId) -> Self {
        let (linked, code) = (image.function(function), image.code_of(function));
        let place = |label| image.place(function, label).unwrap_or_default();
        Self {
            function,
            code: code.to_vec(),
            places: (0..code.len() as Label).map(place).collect(),
            handlers: part(&image.handlers, &linked.handlers).to_vec(),
            frame_size: linked.frame_size.into(),
        }
    }

    /// The old code stays in the image, unused.
    pub fn store(self, image: &mut Image) {
        let mut marks: Vec<_> = (0..).zip(self.places).collect();
        marks.dedup_by_key(|(_, place)| *place);
        let linked = &mut image.functions[self.function.0 as usize];
        linked.code = append(&mut image.code, self.code);
        linked.entry = linked.code.start;
        linked.marks = append(&mut image.marks, marks);
        linked.handlers = append(&mut image.handlers, self.handlers);
        linked.frame_size = self.frame_size as u16;
    }

    pub fn body<'a>(&'a self, image: &'a Image) -> Body<'a> {
        let Self { function, ref code, ref handlers, frame_size, .. } = *self;
        Body { image, function, code, start: 0, handlers, frame_size }
    }

    /// Replaces each instruction, in order, by whatever `replace` emits for it.
    pub fn rewrite(&mut self, mut replace: impl FnMut(&Self, usize, &mut Output)) {
        let mut out = Output::default();
        let mut labels = Vec::with_capacity(self.code.len() + 1);
        for label in 0..self.code.len() {
            labels.push(out.next_label());
            out.place = self.places[label];
            replace(self, label, &mut out);
        }
        labels.push(out.next_label());
        // Only dead code can point past the last instruction that is left.
        let last = out.next_label() - 1;
        for index in out.unmapped {
            if let Some(target) = out.code[index].target_mut() {
                *target = labels[*target as usize].min(last);
            }
        }
        for Handler { covers, target, .. } in &mut self.handlers {
            *covers = labels[covers.start as usize]..labels[covers.end as usize];
            *target = labels[*target as usize].min(last);
        }
        self.handlers.retain(|handler| !handler.covers.is_empty());
        (self.code, self.places) = (out.code, out.places);
    }

    /// Keeps the instructions that are left in `code`, which runs parallel to the old.
    pub fn keep(&mut self, code: &[Option<Op>]) {
        self.rewrite(|_, label, out| code[label].into_iter().for_each(|op| out.emit(op)));
    }

    /// For each instruction, whether it is one of a switch's jumps, which must stay as they are.
    pub fn cases(&self) -> Vec<bool> {
        let mut cases = vec![false; self.code.len()];
        for (label, op) in self.code.iter().enumerate() {
            if let Op::Switch { count, .. } = *op {
                cases[label + 1..][..count.into()].fill(true);
            }
        }
        cases
    }
}

/// For each instruction, how many loops it is in.
pub fn loop_depths(code: &[Op]) -> Vec<u32> {
    let mut changes = vec![0_i32; code.len() + 1];
    for (label, op) in code.iter().enumerate() {
        if let Some(target) = op.target().filter(|target| *target as usize <= label) {
            changes[target as usize] += 1;
            changes[label + 1] -= 1;
        }
    }
    let add = |depth: &mut i32, change: &i32| {
        *depth += change;
        Some(*depth as u32)
    };
    changes[..code.len()].iter().scan(0, add).collect()
}
