//! Looking at a stopped VM: its stack, and for the debugger its variables and expressions.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Vm;
use super::entries::Purpose;
use super::machine::{Machine, Position, ensure_window};
use crate::code::image::part;
use crate::value::Slots;
use crate::{
    Frame, FunctionId, GlobalId, Host, Image, Stack, Stop, Type, TypeId, Value, Variable, View,
};

/// The frames outside the library, with those that were inlined.
pub fn frames(
    image: &Image,
    positions: impl Iterator<Item = Position>,
) -> impl Iterator<Item = Frame> {
    let frames = positions.flat_map(|Position { depth, address, .. }| {
        image.sites_at(address).map(move |(function, site)| Frame { function, site, depth })
    });
    frames.filter(|frame| !image.file(frame.site.file).is_library)
}

fn blamed(machine: &Machine) -> impl Iterator<Item = Position> {
    machine.positions().map(|position| match machine.culprit {
        Some(address) if position.depth == machine.depth => Position { address, ..position },
        _ => position,
    })
}

pub fn stack(image: &Image, machine: &Machine) -> Stack {
    let mut all = frames(image, blamed(machine));
    let mut frames: Vec<Frame> = all.by_ref().take(Stack::KEPT).collect();
    let (mut outermost, mut omitted) = (VecDeque::new(), 0);
    for frame in all {
        outermost.push_back(frame);
        if outermost.len() > Stack::KEPT {
            outermost.pop_front();
            omitted += 1;
        }
    }
    frames.extend(outermost);
    Stack { frames, omitted }
}

impl Vm {
    /// Where the VM stopped.
    pub fn stack(&self) -> Stack {
        stack(&self.image, &self.machine)
    }

    /// The statements begun so far, the one it is paused at included.
    pub fn statements(&self) -> u64 {
        self.machine.statements
    }

    /// The address of the statement that it is paused at.
    pub fn address(&self) -> u32 {
        self.machine.pc
    }

    /// The [`Frame::depth`] of the innermost frame.
    pub fn depth(&self) -> usize {
        self.machine.depth
    }

    /// All frames outside the library, innermost first.
    pub fn frames(&self) -> impl Iterator<Item = Frame> {
        frames(&self.image, blamed(&self.machine))
    }

    /// The variables in scope in a frame: each one's name, whether it is captured, and its value.
    pub fn variables(&self, depth: usize) -> Vec<(&str, bool, View<'_>)> {
        let view = |variable: &Variable, slot: usize| {
            View::new(
                &self.image,
                &self.machine.heap.words,
                TypeId(variable.ty),
                &self.slots[slot..],
            )
        };
        self.in_scope(depth).map(|(v, slot)| (&*v.name, v.captured, view(v, slot))).collect()
    }

    /// Each with the index of its first slot.
    fn in_scope(&self, depth: usize) -> impl Iterator<Item = (&Variable, usize)> {
        let position = self.machine.positions().find(|position| position.depth == depth);
        let found = position.and_then(|at| Some((at.base, self.image.locate(at.address)?)));
        found.into_iter().flat_map(|(base, (function, label))| {
            let variables = part(&self.image.variables, &self.image.function(function).variables);
            let variables =
                variables.iter().filter(move |variable| variable.scope.contains(&label));
            variables.map(move |variable| (variable, base + usize::from(variable.slot)))
        })
    }

    /// A global's value, if it has been initialised.
    pub fn global(&self, global: GlobalId) -> Option<View<'_>> {
        let slots = self.machine.global(&self.image, global)?;
        let ty = self.image.globals[global.0 as usize].ty;
        Some(View::new(&self.image, &self.machine.heap.words, ty, slots))
    }

    /// For the debugger: calls `function` of `image`, which extends this VM's, on top of the
    /// stopped frames and without pausing, for at most `steps`. Its arguments are the
    /// [`variables`](Self::variables) of the frame at `depth` with these indexes, not copies of
    /// them. If `assign` is the index of one, the result is also stored in it. The VM is then
    /// stopped where it was, with any changes to its data, and `image` is its image.
    pub fn evaluate(
        &mut self,
        image: Arc<Image>,
        function: FunctionId,
        (depth, arguments): (usize, &[usize]),
        assign: Option<usize>,
        steps: u64,
        host: &mut dyn Host,
    ) -> Result<Value, Stop> {
        self.image = image;
        let variables = self.variables(depth);
        let arguments: Slots =
            arguments.iter().flat_map(|i| variables[*i].2.slots).copied().collect();
        let m = &mut self.machine;
        let stopped =
            (m.pc, m.base, m.depth, m.resume, m.culprit, m.fuel, m.slice_end, m.max_steps);
        (m.fuel, m.slice_end, m.max_steps) = (0, 0, steps);

        let mut driver = self.driver(host);
        driver.pause = None;
        let started = ensure_window(driver.slots, stopped.1)
            .and_then(|()| driver.enter_function(Purpose::Call, function, &arguments));
        let outcome = driver.run(started);
        let (base, ty) = (driver.machine.base, driver.image.result_type(function));
        driver.unwind(stopped.2);

        let m = &mut self.machine;
        (m.pc, m.base, m.depth, m.resume, m.culprit, m.fuel, m.slice_end, m.max_steps) = stopped;
        outcome?;
        let result = View::new(&self.image, &m.heap.words, ty, &self.slots[base..]);
        let (value, slots) = (result.to_value(), Slots::from_slice(result.slots));
        if let Some(index) = assign {
            self.assign(depth, index, &slots);
        }
        Ok(value)
    }

    fn assign(&mut self, depth: usize, index: usize, value: &[u64]) {
        let Some((variable, slot)) = self.in_scope(depth).nth(index) else { return };
        let target = match self.image.ty(TypeId(variable.ty)) {
            Type::Cell(_) => &mut self.machine.heap.words[self.slots[slot] as usize + 1..],
            _ => &mut self.slots[slot..],
        };
        target[..value.len()].copy_from_slice(value);
    }
}
