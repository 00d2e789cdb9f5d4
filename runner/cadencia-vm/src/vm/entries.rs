//! The calls that the VM makes itself: for its user, for a global's initialiser, and for `rodar`.
//!
//! They run on the same stack as any call, so they nest to any depth and can be paused. The frame
//! that was running waits as if it had made the call, and above it stands a caller whose address
//! is [`LEAVE`], which brings the result back to the driver.

use prova_messages::runtime;

use super::driver::{Driver, Flow};
use super::machine::{Caller, INITIALISING, READY};
use crate::code::image::LEAVE;
use crate::fault::Fault;
use crate::heap::copy_run;
use crate::{FunctionId, GlobalId, Op, Slot, TypeId, natives};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Call,
    Initialiser(GlobalId),
    Run,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub purpose: Purpose,
    /// The index of its [`LEAVE`] among the callers.
    pub depth: usize,
}

/// A global's state after its initialiser failed: as at the start, but already in the table.
const FAILED: u64 = 3;

impl Driver<'_> {
    /// Drops all frames, before a new call with this result.
    pub fn abandon(&mut self, result: TypeId) {
        self.unwind(0);
        (self.machine.pc, self.machine.base, self.machine.result) = (LEAVE, 0, Some(result));
    }

    pub fn enter_function(
        &mut self,
        purpose: Purpose,
        function: FunctionId,
        arguments: &[u64],
    ) -> Result<(), Fault> {
        self.enter(purpose, self.image.function(function).entry, arguments)
    }

    pub fn enter(
        &mut self,
        purpose: Purpose,
        address: u32,
        arguments: &[u64],
    ) -> Result<(), Fault> {
        let base = self.machine.top(self.image);
        self.make_room(base, 2)?;
        let machine = &mut *self.machine;
        if machine.depth > 0 {
            machine.callers[machine.depth] =
                Caller { resume: machine.pc + 1, base: machine.base as u32, dst: 0 };
            machine.depth += 1;
        }
        machine.entries.push(Entry { purpose, depth: machine.depth });
        machine.callers[machine.depth] = Caller { resume: LEAVE, base: base as u32, dst: 0 };
        (machine.depth, machine.base, machine.pc) = (machine.depth + 1, base, address);
        self.write(0, arguments);
        Ok(())
    }

    /// Starts a global's initialiser. The instruction that needs it runs again afterwards.
    pub fn initialise(&mut self, id: GlobalId) -> Result<(), Fault> {
        let global = &self.image.globals[id.0 as usize];
        let state = self.machine.globals.get(global.offset);
        if state == INITIALISING {
            return Err(Fault::argument(runtime::global_needs_itself(&global.name)));
        }
        self.enter_function(Purpose::Initialiser(id), global.initialiser, &[])?;
        self.machine.initialising += 1;
        match state {
            FAILED => self.machine.globals.words[global.offset as usize] = INITIALISING,
            _ => self.machine.globals.touch(
                global.offset,
                INITIALISING,
                self.image.types.width(global.ty),
            ),
        }
        Ok(())
    }

    pub fn store_global(&mut self, id: GlobalId, src: Slot) {
        let global = &self.image.globals[id.0 as usize];
        let value = &self.slots[self.machine.base + usize::from(src)..]
            [..self.image.types.width(global.ty)];
        let words = &mut self.machine.globals.words[global.offset as usize..];
        words[0] = READY;
        copy_run(&mut words[1..], value);
    }

    /// The innermost entry has returned, and its result is at the base.
    pub fn leave(&mut self) -> Result<Flow, Fault> {
        match self.machine.entries.pop().expect("only an entry returns here").purpose {
            Purpose::Call => Ok(Flow::Done),
            Purpose::Run => self.finish_run(0),
            Purpose::Initialiser(id) => {
                self.store_global(id, 0);
                self.machine.ready.push(id);
                self.machine.initialising -= 1;
                Ok(if self.wake() { Flow::Jumped } else { Flow::Done })
            }
        }
    }

    /// Makes the frame that waited for an entry the running one, if there is one.
    pub fn wake(&mut self) -> bool {
        let machine = &mut *self.machine;
        let Some(depth) = machine.depth.checked_sub(1) else { return false };
        let waiting = machine.callers[depth];
        (machine.depth, machine.pc, machine.base) =
            (depth, waiting.resume - 1, waiting.base as usize);
        true
    }

    /// Gives `rodar` its result.
    pub fn finish_run(&mut self, code: i64) -> Result<Flow, Fault> {
        self.wake();
        let Op::CallNative { dst, signature, .. } = self.image.code[self.machine.pc as usize]
        else {
            unreachable!("a native started the run")
        };
        let capture = self.machine.world.captures.pop().expect("a run has its capture");
        let ty = self.image.types.signature(TypeId(signature)).1;
        let record =
            natives::execution(&mut self.machine.heap, self.image, ty, &capture.finish(code))?;
        self.write(dst, &[record]);
        self.machine.pc += 1;
        Ok(Flow::Jumped)
    }

    /// Drops the frames above a depth, and undoes what their entries had begun.
    pub fn unwind(&mut self, depth: usize) {
        let machine = &mut *self.machine;
        while let Some(entry) = machine.entries.pop_if(|entry| entry.depth >= depth) {
            match entry.purpose {
                Purpose::Call => {}
                Purpose::Run => drop(machine.world.captures.pop()),
                Purpose::Initialiser(id) => {
                    machine.globals.words[self.image.globals[id.0 as usize].offset as usize] =
                        FAILED;
                    machine.initialising -= 1;
                }
            }
        }
        machine.depth = depth;
    }
}
