//! A VM's state, and the reuse of its memory.
//!
//! Each thread keeps the buffers of its last VM, emptied. Nothing of one VM can show in the next:
//! slots are never read before they are written, and the tables undo exactly what was touched.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::Limits;
use super::entries::Entry;
use crate::code::image::LEAVE;
use crate::fault::Fault;
use crate::heap::Heap;
use crate::natives::{Scratch, World};
use crate::{GlobalId, Image, Interrupt, TypeId};

/// The slots that are always there from a frame's base, so that no slot number needs checking.
pub const WINDOW: usize = 1 << 16;
/// The steps between two looks at the interrupt.
const SLICE: u64 = 512;
/// Larger buffers go back to the system.
const KEPT_WORDS: usize = 1 << 19;

/// The states of a global, after zero.
pub const INITIALISING: u64 = 1;
pub const READY: u64 = 2;

/// A frame that is waiting for a result.
#[derive(Clone, Copy, Default)]
pub struct Caller {
    /// The address after its call.
    pub resume: u32,
    pub base: u32,
    pub dst: u16,
}

/// Where a frame is.
#[derive(Clone, Copy)]
pub struct Position {
    pub depth: usize,
    pub address: u32,
    pub base: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Resume {
    #[default]
    Never,
    Here,
    Next,
}

/// Words that start as zero, for things that the image numbers. It costs only what is touched.
#[derive(Clone, Default)]
pub struct Table {
    pub words: Vec<u64>,
    pub touched: Vec<u32>,
}

impl Table {
    pub fn get(&self, index: u32) -> u64 {
        self.words.get(index as usize).copied().unwrap_or(0)
    }

    /// Sets a word that is zero, and makes room for `more` after it.
    pub fn touch(&mut self, index: u32, value: u64, more: usize) {
        let end = index as usize + 1 + more;
        self.words.resize(self.words.len().max(end), 0);
        self.words[index as usize] = value;
        self.touched.extend(index..end as u32);
    }

    fn clear(&mut self) {
        for index in self.touched.drain(..) {
            self.words[index as usize] = 0;
        }
    }
}

/// The space that the next collection copies to.
#[derive(Default)]
pub struct Spare(pub Vec<u64>);

impl Clone for Spare {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Clone, Default)]
pub struct Machine {
    /// The address of the next instruction, or of the one that stopped the VM.
    pub pc: u32,
    /// Where the running frame's slots start.
    pub base: usize,
    /// How many of `callers` are in use. Zero when nothing runs.
    pub depth: usize,
    pub callers: Vec<Caller>,
    /// The calls in progress that the VM made itself.
    pub entries: Vec<Entry>,
    /// How many of those are initialisers, which the limit on depth does not count.
    pub initialising: usize,
    pub resume: Resume,
    /// The instruction to blame for a stop, if it is not the one at `pc`.
    pub culprit: Option<u32>,
    pub result: Option<TypeId>,

    /// The steps left in this slice.
    pub fuel: u64,
    /// The count of steps at which this slice ends.
    pub slice_end: u64,
    pub max_steps: u64,
    pub statements: u64,

    pub heap: Heap,
    pub spare: Spare,
    pub globals: Table,
    /// The globals that have a value.
    pub ready: Vec<GlobalId>,
    /// The constant texts that have been copied to the heap.
    pub texts: Table,
    pub counts: Table,
    /// The closure that stands in for each function that `simular` replaced.
    pub replaced: FxHashMap<u32, u64>,
    pub world: World,
    pub scratch: Scratch,
}

thread_local! {
    static RECYCLED: Cell<Option<(Vec<u64>, Machine)>> = const { Cell::new(None) };
}

/// The slots and the machine of a new VM.
pub fn fresh(limits: Limits, interrupt: &Interrupt) -> (Vec<u64>, Machine) {
    let (slots, mut old) = RECYCLED.take().unwrap_or_default();
    old.heap.reset(limits.heap_bytes, limits.stress);
    old.heap.interrupt = Some(interrupt.clone());
    for table in [&mut old.globals, &mut old.texts, &mut old.counts] {
        table.clear();
    }
    old.entries.clear();
    old.ready.clear();
    let Machine { callers, entries, heap, spare, globals, ready, texts, counts, scratch, .. } = old;
    let max_steps = limits.steps;
    let machine = Machine {
        callers,
        entries,
        max_steps,
        heap,
        spare,
        globals,
        ready,
        texts,
        counts,
        scratch,
        ..Machine::default()
    };
    (slots, machine)
}

pub fn recycle(slots: Vec<u64>, machine: Machine) {
    let buffers = [
        slots.len(),
        machine.heap.words.capacity(),
        machine.spare.0.capacity(),
        machine.scratch.capacity(),
    ];
    if buffers.into_iter().all(|words| words <= KEPT_WORDS) {
        // This fails only while the thread ends.
        let _ = RECYCLED.try_with(|recycled| recycled.set(Some((slots, machine))));
    }
}

/// Makes sure that a frame at `base` has its whole window.
#[inline]
pub fn ensure_window(slots: &mut Vec<u64>, base: usize) -> Result<(), Fault> {
    if slots.len() >= base + WINDOW {
        return Ok(());
    }
    let len = base + base / 2 + WINDOW + 4096;
    if base < WINDOW {
        // Zeroed pages cost nothing until they are touched.
        let old = std::mem::replace(slots, vec![0; len]);
        slots[..old.len()].copy_from_slice(&old);
    } else {
        slots.try_reserve_exact(len - slots.len())?;
        slots.resize(len, 0);
    }
    Ok(())
}

impl Machine {
    pub fn steps(&self) -> u64 {
        self.slice_end - self.fuel
    }

    /// Starts another slice, unless the steps have run out.
    pub fn refuel(&mut self) -> bool {
        let steps = self.steps();
        self.fuel = SLICE.min(self.max_steps.saturating_sub(steps));
        self.slice_end = steps + self.fuel;
        self.fuel > 0
    }

    /// The value of a global that has one.
    pub fn global(&self, image: &Image, id: GlobalId) -> Option<&[u64]> {
        let global = &image.globals[id.0 as usize];
        let value =
            || &self.globals.words[global.offset as usize + 1..][..image.types.width(global.ty)];
        (self.globals.get(global.offset) == READY).then(value)
    }

    /// The first slot that no frame uses.
    pub fn top(&self, image: &Image) -> usize {
        let running = if self.depth > 0 { image.locate(self.pc) } else { None };
        running.map_or(0, |(id, _)| self.base + usize::from(image.function(id).frame_size))
    }

    /// The frames, innermost first.
    pub fn positions(&self) -> impl Iterator<Item = Position> + Clone {
        positions(&self.callers[..self.depth], self.pc, self.base)
    }

    pub fn words_in_use(&self) -> usize {
        let tables = [&self.globals, &self.texts, &self.counts];
        self.heap.words.len() + tables.iter().map(|table| table.touched.len()).sum::<usize>()
    }
}

pub fn positions(
    callers: &[Caller],
    pc: u32,
    base: usize,
) -> impl Iterator<Item = Position> + Clone {
    let running = Position { depth: callers.len(), address: pc, base };
    let waiting = callers.iter().enumerate().rev().filter(|(_, caller)| caller.resume != LEAVE);
    let waiting = waiting.map(|(depth, caller)| Position {
        depth,
        address: caller.resume - 1,
        base: caller.base as usize,
    });
    (!callers.is_empty()).then_some(running).into_iter().chain(waiting)
}
