//! A collection: the roots, and the limit on what stays alive.

use super::driver::Driver;
use super::machine::positions;
use crate::fault::Fault;
use crate::heap::copy::{Copier, Doomed};

/// A larger old space is given back, rather than kept for the next collection.
const SPARE_WORDS: usize = 16 << 20;

impl Driver<'_> {
    #[inline(never)]
    pub fn collect(&mut self) -> Result<(), Fault> {
        let collected = self.copy_live();
        if collected.is_ok() && !self.machine.heap.is_over_limit() {
            return Ok(());
        }
        // The instruction that allocated has finished, and `pc` is after it.
        let (image, pc) = (self.image, self.machine.pc);
        self.machine.culprit = image.locate(pc).filter(|(_, label)| *label > 0).map(|_| pc - 1);
        Err(Fault::memory())
    }

    fn copy_live(&mut self) -> Result<(), Fault> {
        let (image, slots, machine) = (self.image, &mut *self.slots, &mut *self.machine);
        let mut to = std::mem::take(&mut machine.spare.0);
        to.clear();
        let len = machine.heap.words.len();
        // Copying cannot be undone, so all the memory that it could need is asked for first.
        if to.capacity() < len + len / 4 {
            to = Vec::new();
            to.try_reserve_exact(3 * len).or_else(|_| to.try_reserve_exact(len))?;
        }
        to.push(0);
        let spare = (to.capacity() - len).min(len / 4);
        let mut copier =
            Copier::new(Doomed(&mut machine.heap.words), &image.types.layouts, to, 0, spare);

        // A caller's slots end where its callee's begin.
        let mut end = usize::MAX;
        let frames = positions(&machine.callers[..machine.depth], machine.pc, machine.base);
        image.with_roots(frames.map(|frame| (frame.address, frame.base)), |base, references| {
            let references = references.iter().map(|slot| base + usize::from(*slot));
            for slot in references.take_while(|slot| *slot < end) {
                slots[slot] = copier.forward(slots[slot]);
            }
            end = base;
        });
        for global in machine.ready.iter().map(|id| &image.globals[id.0 as usize]) {
            let value = &mut machine.globals.words[global.offset as usize + 1..];
            copier.forward_run(image.types.value(global.ty), value);
        }
        for text in machine.texts.touched.iter().map(|index| *index as usize) {
            machine.texts.words[text] = copier.forward(machine.texts.words[text]);
        }
        for closure in machine.replaced.values_mut() {
            *closure = copier.forward(*closure);
        }

        let live = copier.finish().expect("there is room for all");
        let old = std::mem::replace(&mut machine.heap.words, live);
        if old.capacity() <= SPARE_WORDS {
            machine.spare.0 = old;
        }
        machine.heap.cursors.clear();
        let tables = machine.globals.touched.len() + machine.texts.touched.len();
        machine.heap.schedule(machine.base + 4 * machine.depth + tables);
        Ok(())
    }
}
