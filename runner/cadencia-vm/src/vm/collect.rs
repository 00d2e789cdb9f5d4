//! A collection: the roots, the choice of collector, and the limit on what stays alive.

use super::driver::Driver;
use super::machine::positions;
use crate::fault::{Cause, Fault};
use crate::heap::compact::Marker;
use crate::heap::copy::{Copier, Doomed};
use crate::heap::{Space, word};

/// A larger old space is given back, rather than kept for the next collection.
const SPARE_WORDS: usize = 16 << 20;

impl Driver<'_> {
    #[inline(never)]
    pub fn collect(&mut self) -> Result<(), Fault> {
        let second_space = self.second_space();
        let mut words = std::mem::take(&mut self.machine.heap.words);
        let collected = match second_space {
            Some(to) => {
                self.copy_live(&mut words, to);
                Ok(())
            }
            None => self.compact(&mut words),
        };
        let machine = &mut *self.machine;
        machine.heap.words = words;
        match collected.map_err(|fault| *fault.0) {
            Ok(()) => {
                machine.heap.cursors.clear();
                let tables = machine.globals.touched.len() + machine.texts.touched.len();
                machine.heap.schedule(machine.base + 4 * machine.depth + tables);
                if !machine.heap.is_over_limit() {
                    return Ok(());
                }
            }
            Err(Cause::Stop(stop)) => return Err(stop.into()),
            Err(_) => {}
        }
        // The instruction that allocated has finished, and `pc` is after it.
        let (image, pc) = (self.image, machine.pc);
        machine.culprit = image.locate(pc).filter(|(_, label)| *label > 0).map(|_| pc - 1);
        Err(Fault::memory())
    }

    /// Copying cannot be undone, so all the memory that it could need is asked for first.
    fn second_space(&mut self) -> Option<Vec<u64>> {
        let mut to = std::mem::take(&mut self.machine.spare.0);
        if self.machine.heap.is_crowded() {
            return None;
        }
        let len = self.machine.heap.words.len();
        if to.capacity() < len + len / 4 {
            to = Vec::new();
            to.try_reserve_exact(self.machine.heap.capacity_for(len)).ok()?;
        }
        to.clear();
        to.push(word::NULL);
        Some(to)
    }

    fn copy_live(&mut self, words: &mut Vec<u64>, to: Vec<u64>) {
        let spare = words.len() / 4;
        let mut copier = Copier::new(Doomed(words), &self.image.types.layouts, to, 0, spare);
        self.for_each_root(|root| *root = copier.forward(*root));
        let live = copier.finish().expect("there is room for all");
        let old = std::mem::replace(words, live);
        if old.capacity() <= SPARE_WORDS {
            self.machine.spare.0 = old;
        }
    }

    fn compact(&mut self, words: &mut Vec<u64>) -> Result<(), Fault> {
        let layouts = &self.image.types.layouts;
        let mut marker = Marker::new(Space { words, layouts, interrupt: Some(self.interrupt) })?;
        let mut marked = Ok(());
        self.for_each_root(|root| {
            if marked.is_ok() {
                marked = marker.mark(*root);
            }
        });
        marked?;
        let marks = marker.finish();
        self.for_each_root(|root| *root = marks.forward(*root));
        marks.compact(words, layouts);
        Ok(())
    }

    /// Visits each word outside the heap that holds a reference, once.
    fn for_each_root(&mut self, mut visit: impl FnMut(&mut u64)) {
        let (image, slots, machine) = (self.image, &mut *self.slots, &mut *self.machine);
        // A caller's slots end where its callee's begin.
        let mut end = usize::MAX;
        let frames = positions(&machine.callers[..machine.depth], machine.pc, machine.base);
        image.with_roots(frames.map(|frame| (frame.address, frame.base)), |base, references| {
            let references = references.iter().map(|slot| base + usize::from(*slot));
            references.take_while(|slot| *slot < end).for_each(|slot| visit(&mut slots[slot]));
            end = base;
        });
        for global in machine.ready.iter().map(|id| &image.globals[id.0 as usize]) {
            let value = &mut machine.globals.words[global.offset as usize + 1..];
            for offset in &image.types.value(global.ty).references {
                visit(&mut value[*offset as usize]);
            }
        }
        for index in &machine.texts.touched {
            visit(&mut machine.texts.words[*index as usize]);
        }
        machine.replaced.values_mut().for_each(visit);
    }
}
