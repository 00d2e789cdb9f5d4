//! One run of a program: its stack, globals and heap.
#![allow(unused_variables)]

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashSet;

use crate::{Frame, FunctionId, GlobalId, Host, Image, Stack, Stop, Value, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Of live data.
    pub heap_bytes: usize,
    /// Calls and jumps. The count is the same in every run of one image with one host.
    pub steps: u64,
    /// Collect at every allocation, to find faults. The default is whether the variable
    /// `CADENCIA_GC_STRESS` is set.
    pub stress: bool,
}

impl Default for Limits {
    fn default() -> Self {
        todo!()
    }
}

/// Stops a VM from another thread. The limit on time is a watchdog that raises this.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// The VM never does this itself.
    pub fn clear(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// At which statements of a debug image the VM pauses. Any one condition is enough.
#[derive(Clone, Debug, Default)]
pub struct Pause {
    /// Addresses from [`Image::statements`].
    pub breakpoints: Arc<FxHashSet<u32>>,
    /// When [`Vm::statements`] reaches this.
    pub at_statement: Option<u64>,
    /// When [`Vm::depth`] is at most this.
    pub within_depth: Option<usize>,
}

/// A clone is a checkpoint: it goes on independently, and costs what the VM has touched.
#[derive(Clone)]
pub struct Vm {
    pub pause: Pause,
}

impl Vm {
    pub fn new(image: Arc<Image>, limits: Limits, interrupt: Interrupt) -> Self {
        todo!()
    }

    pub fn image(&self) -> &Arc<Image> {
        todo!()
    }

    /// Calls a function with copies of the arguments. A call that had stopped is abandoned; the
    /// globals and replaced functions stay.
    pub fn call(
        &mut self,
        function: FunctionId,
        arguments: &[View<'_>],
        host: &mut dyn Host,
    ) -> Result<(), Stop> {
        todo!()
    }

    /// Initialises a global, unless that is done. It counts as a call that returns its value.
    pub fn force(&mut self, global: GlobalId, host: &mut dyn Host) -> Result<(), Stop> {
        todo!()
    }

    /// Goes on after [`Stop::Interrupted`] or [`Stop::Paused`].
    pub fn resume(&mut self, host: &mut dyn Host) -> Result<(), Stop> {
        todo!()
    }

    /// What the last call returned.
    pub fn result(&self) -> View<'_> {
        todo!()
    }

    /// Where the VM stopped.
    pub fn stack(&self) -> Stack {
        todo!()
    }

    /// The steps taken so far.
    pub fn steps(&self) -> u64 {
        todo!()
    }

    /// The bytes of stack, globals and heap in use, garbage included.
    pub fn footprint(&self) -> usize {
        todo!()
    }

    /// The coverage counters that were passed, as indexes into [`Image::counters`], and how often.
    pub fn counts(&self) -> impl Iterator<Item = (usize, u64)> {
        std::iter::empty()
    }

    /// The statements begun so far, the one it is paused at included.
    pub fn statements(&self) -> u64 {
        todo!()
    }

    /// The address of the statement that it is paused at.
    pub fn address(&self) -> u32 {
        todo!()
    }

    /// The [`Frame::depth`] of the innermost frame.
    pub fn depth(&self) -> usize {
        todo!()
    }

    /// All frames outside the library, innermost first.
    pub fn frames(&self) -> impl Iterator<Item = Frame> {
        std::iter::empty()
    }

    /// The variables in scope in a frame: each one's name, whether it is captured, and its value.
    pub fn variables(&self, depth: usize) -> Vec<(&str, bool, View<'_>)> {
        todo!()
    }

    /// A global's value, if it has been initialised.
    pub fn global(&self, global: GlobalId) -> Option<View<'_>> {
        todo!()
    }

    /// For the debugger: calls `function` of `image`, which extends this VM's, on top of the
    /// stopped frames and without pausing, for at most `steps`. Its arguments are the
    /// [`variables`](Self::variables) of the frame at `depth` with these indexes, not copies of
    /// them. If `assign` is the index of one, the result is also stored in it. The VM is then
    /// stopped where it was, with any changes to its data.
    pub fn evaluate(
        &mut self,
        image: Arc<Image>,
        function: FunctionId,
        (depth, arguments): (usize, &[usize]),
        assign: Option<usize>,
        steps: u64,
        host: &mut dyn Host,
    ) -> Result<Value, Stop> {
        todo!()
    }
}
