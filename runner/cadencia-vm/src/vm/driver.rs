//! The loop around the interpreter: steps, interrupts, collections, the stack's growth and faults.

use std::sync::Arc;

use prova_messages::runtime;

use super::entries::Purpose;
use super::inspect;
use super::interpreter::{Exit, interpret};
use super::machine::{Caller, Machine, Resume, ensure_window};
use crate::code::image::part;
use crate::fault::{Cause, Fault};
use crate::{Failure, FailureKind, Host, Image, Interrupt, Op, Pause, RuntimeError, Stop};

/// How deep calls may nest.
const MAX_DEPTH: usize = 200_000;
/// The bytes that the stack may take, if the limit on the heap is lower.
const STACK_BYTES: usize = 256 << 20;

/// A VM while it runs.
pub struct Driver<'a> {
    pub image: &'a Arc<Image>,
    pub slots: &'a mut Vec<u64>,
    pub machine: &'a mut Machine,
    pub interrupt: &'a Interrupt,
    /// None while the debugger evaluates, when statements neither pause nor count.
    pub pause: Option<&'a Pause>,
    pub host: &'a mut dyn Host,
}

/// Where to go after a step.
pub enum Flow {
    Next,
    /// `pc` has been set.
    Jumped,
    /// The call that the VM was asked for has returned.
    Done,
}

impl Driver<'_> {
    /// Runs until the call returns or stops. `started` says whether it could be set up.
    pub fn run(&mut self, started: Result<(), Fault>) -> Result<(), Stop> {
        (self.machine.resume, self.machine.culprit) = (Resume::Never, None);
        let mut outcome = started.map(|()| Flow::Jumped);
        loop {
            outcome = match outcome {
                Ok(Flow::Done) => return Ok(()),
                Ok(_) => self.advance(),
                Err(fault) => self.recover(*fault.0)?,
            };
        }
    }

    /// Runs until the call returns, or there is a fault.
    fn advance(&mut self) -> Result<Flow, Fault> {
        loop {
            if self.machine.heap.is_due() {
                self.collect()?;
            }
            if self.machine.fuel == 0 && !self.machine.refuel() {
                return Err(Stop::OutOfSteps.into());
            }
            let max_depth = self.machine.callers.len().min(self.depth_limit());
            match interpret(self.image, self.slots, self.machine, max_depth) {
                Exit::Refuel | Exit::Collect => {}
                Exit::Grow(base) => self.make_room(base, 1)?,
                Exit::Fault(fault) => return Err(fault),
                Exit::Slow => match self.step()? {
                    Flow::Next => self.machine.pc += 1,
                    Flow::Jumped => {}
                    Flow::Done => return Ok(Flow::Done),
                },
            }
            // Each exit is a chance to look, so that a loop of long instructions stops soon too.
            if self.interrupt.is_raised() {
                return Err(Stop::Interrupted.into());
            }
        }
    }

    fn depth_limit(&self) -> usize {
        // The debugger must be able to evaluate on top of a stack that has overflowed.
        let headroom = if self.pause.is_none() { 10_000 } else { 0 };
        MAX_DEPTH + headroom + 2 * self.machine.initialising
    }

    /// Makes room for more callers, and for a frame at `base`.
    pub fn make_room(&mut self, base: usize, callers: usize) -> Result<(), Fault> {
        let depth = self.machine.depth + callers;
        let is_too_large = 8 * base > self.machine.heap.room().clamp(STACK_BYTES, 16 << 30);
        if depth > self.depth_limit() || is_too_large {
            return Err(Fault::error("pilha", runtime::stack_overflow(depth / 1000 * 1000)));
        }
        let callers = &mut self.machine.callers;
        if callers.len() < depth {
            callers.try_reserve(depth + 64)?;
            callers.resize(callers.len() + depth + 64, Caller::default());
        }
        ensure_window(self.slots, base)
    }

    /// Finds what takes a fault, if anything in the program does.
    fn recover(&mut self, cause: Cause) -> Result<Result<Flow, Fault>, Stop> {
        let kind = match cause {
            Cause::Error(error) => match self.catch(&error) {
                Some(caught) => return Ok(caught),
                None => FailureKind::Error(error),
            },
            Cause::Exit(code) => return self.exit(code).ok_or(Stop::Exited(code)),
            Cause::Memory => {
                let message = match self.machine.heap.room() >> 20 {
                    mebibytes @ ..0x1_0000_0000 => runtime::out_of_memory(mebibytes),
                    _ => runtime::out_of_system_memory(),
                };
                FailureKind::Error(RuntimeError { code: "memoria".into(), message, is_fatal: true })
            }
            Cause::Assertion(assertion, message) => {
                let next = self.image.code.get(self.machine.pc as usize + 1);
                if next.is_some_and(|op| !matches!(op, Op::Unreachable {})) {
                    self.machine.resume = Resume::Next;
                }
                FailureKind::Assertion { assertion, message }
            }
            Cause::Stop(stop) => {
                if let Stop::Interrupted = stop {
                    self.machine.resume = Resume::Here;
                }
                return Err(stop);
            }
        };
        let stack = inspect::stack(self.image, self.machine);
        Err(Stop::Failed(Box::new(Failure { kind, stack })))
    }

    /// Goes to the innermost handler, if there is one.
    fn catch(&mut self, error: &RuntimeError) -> Option<Result<Flow, Fault>> {
        let (image, floor) = (self.image, self.floor());
        let positions = self.machine.positions().take_while(|position| position.depth > floor);
        let (position, target, dst) = positions.into_iter().find_map(|position| {
            let (id, label) = image.locate(position.address)?;
            let function = image.function(id);
            let mut handlers = part(&image.handlers, &function.handlers).iter();
            let handler = handlers.find(|handler| handler.covers.contains(&label))?;
            Some((position, function.code.start + handler.target, handler.dst))
        })?;
        let mut deliver = || {
            let message = error.message.get(prova_messages::Lang::Portuguese);
            let texts =
                [self.machine.heap.new_text(&error.code)?, self.machine.heap.new_text(message)?];
            self.unwind(position.depth);
            (self.machine.pc, self.machine.base) = (target, position.base);
            self.write(dst, &texts);
            Ok(Flow::Jumped)
        };
        Some(deliver())
    }

    /// Ends the nearest `rodar`, if there is one.
    fn exit(&mut self, code: i64) -> Option<Result<Flow, Fault>> {
        let mut entries = self.machine.entries.iter().rev();
        let entry = *entries.find(|entry| !matches!(entry.purpose, Purpose::Initialiser(_)))?;
        matches!(entry.purpose, Purpose::Run).then(|| {
            self.unwind(entry.depth + 1);
            self.machine.depth = entry.depth;
            self.machine.entries.pop();
            self.finish_run(code)
        })
    }

    /// The depth at and below which frames belong to another call than the running one.
    fn floor(&self) -> usize {
        if self.pause.is_some() {
            return 0;
        }
        let mut entries = self.machine.entries.iter().rev();
        entries.find(|entry| entry.purpose == Purpose::Call).map_or(0, |entry| entry.depth)
    }
}
