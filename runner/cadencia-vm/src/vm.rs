//! One run of a program: its stack, globals and heap.

mod collect;
mod driver;
mod entries;
mod inspect;
mod interpreter;
mod machine;
mod slow;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashSet;

use self::driver::Driver;
use self::entries::Purpose;
use self::machine::{Machine, Resume};
use crate::value::Slots;
use crate::{Execution, FunctionId, GlobalId, Host, Image, Stop, View};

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
        static STRESS: LazyLock<bool> =
            LazyLock::new(|| std::env::var_os("CADENCIA_GC_STRESS").is_some());
        Self { heap_bytes: 1 << 30, steps: u64::MAX, stress: *STRESS }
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
#[derive(Clone, Debug)]
pub struct Pause {
    /// Addresses from [`Image::statements`].
    pub breakpoints: Arc<FxHashSet<u32>>,
    /// When [`Vm::statements`] reaches this.
    pub at_statement: Option<u64>,
    /// When [`Vm::depth`] is at most this.
    pub within_depth: Option<usize>,
}

impl Default for Pause {
    /// Nowhere.
    fn default() -> Self {
        thread_local!(static NONE: Arc<FxHashSet<u32>> = Arc::default());
        Self { breakpoints: NONE.with(Arc::clone), at_statement: None, within_depth: None }
    }
}

/// A clone is a checkpoint: it goes on independently, and costs what the VM has touched.
pub struct Vm {
    pub pause: Pause,
    image: Arc<Image>,
    interrupt: Interrupt,
    /// The slots of all frames. Apart from the machine, so that the interpreter can borrow both.
    slots: Vec<u64>,
    machine: Machine,
}

impl Vm {
    pub fn new(image: Arc<Image>, limits: Limits, interrupt: Interrupt) -> Self {
        let (slots, machine) = machine::fresh(limits, &interrupt);
        Self { pause: Pause::default(), image, interrupt, slots, machine }
    }

    pub fn image(&self) -> &Arc<Image> {
        &self.image
    }

    /// Calls a function with copies of the arguments. A call that had stopped is abandoned; the
    /// globals and replaced functions stay.
    pub fn call(
        &mut self,
        function: FunctionId,
        arguments: &[View<'_>],
        host: &mut dyn Host,
    ) -> Result<(), Stop> {
        let mut driver = self.driver(host);
        driver.abandon(driver.image.result_type(function));
        let mut start = || {
            let mut slots = Slots::new();
            for argument in arguments {
                slots.extend(argument.copy_into(&mut driver.machine.heap, driver.image)?);
            }
            driver.enter_function(Purpose::Call, function, &slots)
        };
        let started = start();
        driver.run(started)
    }

    /// Initialises a global, unless that is done. It counts as a call that returns its value.
    pub fn force(&mut self, global: GlobalId, host: &mut dyn Host) -> Result<(), Stop> {
        let mut driver = self.driver(host);
        let ty = driver.image.globals[global.0 as usize].ty;
        driver.abandon(ty);
        if let Some(value) = driver.machine.global(driver.image, global) {
            driver.slots.resize(driver.slots.len().max(value.len()), 0);
            driver.slots[..value.len()].copy_from_slice(value);
            return Ok(());
        }
        let started = driver.initialise(global);
        driver.run(started)
    }

    /// Whether the VM stopped for an interrupt, a pause, or an assertion that has code after it.
    pub fn can_resume(&self) -> bool {
        self.machine.resume != Resume::Never
    }

    /// Goes on from where it stopped; after a failed assertion, as if that had held. Unless
    /// [`can_resume`](Self::can_resume), it does nothing.
    pub fn resume(&mut self, host: &mut dyn Host) -> Result<(), Stop> {
        match self.machine.resume {
            Resume::Never => return Ok(()),
            Resume::Here => {}
            Resume::Next => self.machine.pc += 1,
        }
        let ready = machine::ensure_window(&mut self.slots, self.machine.base);
        self.driver(host).run(ready)
    }

    fn driver<'a>(&'a mut self, host: &'a mut dyn Host) -> Driver<'a> {
        Driver {
            image: &self.image,
            slots: &mut self.slots,
            machine: &mut self.machine,
            interrupt: &self.interrupt,
            pause: Some(&self.pause),
            host,
        }
    }

    /// What the last call returned.
    pub fn result(&self) -> View<'_> {
        let ty = self.machine.result.filter(|_| self.machine.depth == 0).expect("a call returned");
        View::new(&self.image, &self.machine.heap.words, ty, &self.slots)
    }

    /// What was printed inside each `rodar` that has not returned, outermost first.
    pub fn unfinished_runs(&self) -> impl Iterator<Item = &Execution> {
        self.machine.world.captures.iter().map(|capture| capture.output())
    }

    /// The steps taken so far.
    pub fn steps(&self) -> u64 {
        self.machine.steps()
    }

    /// The bytes of stack, globals and heap in use, garbage included.
    pub fn footprint(&self) -> usize {
        8 * (self.slots_in_use() + self.machine.words_in_use())
    }

    /// The coverage counters that were passed, as indexes into [`Image::counters`], and how often.
    pub fn counts(&self) -> impl Iterator<Item = (usize, u64)> {
        let counts = &self.machine.counts;
        counts.touched.iter().map(|index| (*index as usize, counts.words[*index as usize]))
    }

    fn slots_in_use(&self) -> usize {
        let result = self.machine.result.map_or(0, |ty| self.image.types.width(ty));
        self.machine.top(&self.image).max(result).min(self.slots.len())
    }
}

impl Clone for Vm {
    fn clone(&self) -> Self {
        Self {
            pause: self.pause.clone(),
            image: Arc::clone(&self.image),
            interrupt: self.interrupt.clone(),
            slots: self.slots[..self.slots_in_use()].to_vec(),
            machine: self.machine.clone(),
        }
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        machine::recycle(std::mem::take(&mut self.slots), std::mem::take(&mut self.machine));
    }
}
