//! The heap: one array of words, filled in order. It is collected by copying while it is small,
//! and in place once it is a good part of its limit.
//!
//! A collection happens only between two instructions. So while one runs, no address changes and
//! nothing needs to be rooted, however much it allocates.

pub mod compact;
pub mod compare;
pub mod copy;
pub mod hash;
pub mod list;
pub mod map;
pub mod seek;
pub mod text;
pub mod word;

use std::hint::cold_path;

use self::seek::Cursors;
use self::word::Object;
use crate::code::layout::{Layout, LayoutId};
use crate::fault::Fault;
use crate::{Interrupt, Stop};

/// How many words may be allocated before the first collection, and at least between two.
const NURSERY: usize = 48 << 10;
/// The words that one instruction may go through without looking at the interrupt.
pub const QUICK: usize = 8 << 10;

#[derive(Clone, Default)]
pub struct Heap {
    /// Word 0 is never an object, so that zero can be `nulo`.
    pub words: Vec<u64>,
    /// A collection is due when there are more words than this.
    pub threshold: usize,
    /// The most live words.
    limit: usize,
    stress: bool,
    pub cursors: Cursors,
    /// That of the VM whose heap this is.
    pub interrupt: Option<Interrupt>,
}

impl Heap {
    pub fn new(limit_bytes: usize) -> Self {
        let mut heap = Self::default();
        heap.reset(limit_bytes, false);
        heap
    }

    /// Empties the heap and keeps its memory.
    pub fn reset(&mut self, limit_bytes: usize, stress: bool) {
        self.words.clear();
        self.words.push(0);
        (self.limit, self.stress) = (limit_bytes / 8, stress);
        self.cursors.clear();
        self.schedule(0);
    }

    /// Sets when to collect next, given that all is live now and how much the roots add to the
    /// cost of a collection.
    pub fn schedule(&mut self, root_words: usize) {
        let live = self.words.len();
        let work = live + root_words;
        let generous = (3 * work).clamp(NURSERY, 8 * NURSERY).max(work);
        // Near the limit, look more often, but not so often that collecting is all that happens.
        let allowed = self.limit.saturating_sub(live).max(work / 8);
        // Under stress a large heap is spared a little, or deep data would take quadratic time.
        self.threshold = live + if self.stress { work >> 12 << 9 } else { generous.min(allowed) };
    }

    #[inline]
    pub fn is_due(&self) -> bool {
        self.words.len() > self.threshold
    }

    pub fn is_over_limit(&self) -> bool {
        self.words.len() > self.limit
    }

    /// Whether the next collection should do without a second space.
    pub fn is_crowded(&self) -> bool {
        // Under stress, chance lets both collectors meet every kind of object.
        let is_its_turn = self.stress && self.words.len().count_ones().is_multiple_of(2);
        self.words.len() > self.limit / 3 || is_its_turn
    }

    /// What to reserve for a heap of so many words. Growing holds a heap twice for a moment, whereas
    /// room that is never touched costs nothing, so near the limit it is all that could be needed.
    pub fn capacity_for(&self, words: usize) -> usize {
        if words > self.limit / 8 { self.limit / 2 * 5 } else { (3 * words).max(256) }
    }

    /// The most bytes that one instruction may allocate or hold on the side.
    pub fn room(&self) -> usize {
        self.limit * 8
    }

    /// Makes room for more words, and gives the address that the first will have.
    #[inline(always)]
    pub fn reserve(&mut self, count: usize) -> Result<usize, Fault> {
        if self.words.capacity() - self.words.len() < count {
            self.grow(count)?;
        }
        Ok(self.words.len())
    }

    /// What was there before this instruction may all be garbage, so only the instruction's own
    /// allocations count here. The collection that follows it holds the real limit.
    #[cold]
    fn grow(&mut self, count: usize) -> Result<(), Fault> {
        let ceiling = self.threshold.saturating_add(self.limit);
        let needed = self.words.len().saturating_add(count);
        if count > self.limit || needed > ceiling {
            return Err(Fault::memory());
        }
        let wanted = self.capacity_for(needed + needed / 3).max(needed);
        let mut sizes = [wanted, needed.saturating_mul(2), needed + needed / 8].into_iter();
        let is_grown =
            sizes.any(|size| self.words.try_reserve_exact(size - self.words.len()).is_ok());
        if is_grown { Ok(()) } else { Err(Fault::memory()) }
    }

    #[inline(always)]
    pub fn allocate<const N: usize>(&mut self, words: [u64; N]) -> Result<u64, Fault> {
        let address = self.reserve(N)?;
        self.words.extend_from_slice(&words);
        Ok(address as u64)
    }

    pub fn allocate_zeroed(&mut self, count: usize) -> Result<usize, Fault> {
        let address = self.reserve(count)?;
        self.words.resize(address + count, 0);
        Ok(address)
    }

    /// A record, a cell or a variant.
    #[inline(always)]
    pub fn new_object(
        &mut self,
        layout: LayoutId,
        variant: u16,
        fields: &[u64],
    ) -> Result<u64, Fault> {
        let header = word::header(Object::Fields, layout, variant);
        match *fields {
            [a] => self.allocate([header, a]),
            [a, b] => self.allocate([header, a, b]),
            [a, b, c] => self.allocate([header, a, b, c]),
            [a, b, c, d] => self.allocate([header, a, b, c, d]),
            _ => {
                cold_path();
                self.allocate_joined(&[header], fields)
            }
        }
    }

    pub fn new_closure(
        &mut self,
        function: u64,
        layout: LayoutId,
        captures: &[u64],
    ) -> Result<u64, Fault> {
        self.allocate_joined(&[word::header(Object::Closure, layout, 0), function], captures)
    }

    fn allocate_joined(&mut self, head: &[u64], tail: &[u64]) -> Result<u64, Fault> {
        let address = self.reserve(head.len() + tail.len())?;
        self.words.extend(head.iter().chain(tail).copied());
        Ok(address as u64)
    }

    #[inline]
    pub fn space<'a>(&'a self, layouts: &'a [Layout]) -> Space<'a> {
        Space { words: &self.words, layouts, interrupt: self.interrupt.as_ref() }
    }
}

/// A heap to read, with the layouts that its headers name.
#[derive(Clone, Copy)]
pub struct Space<'a> {
    pub words: &'a [u64],
    pub layouts: &'a [Layout],
    pub interrupt: Option<&'a Interrupt>,
}

/// Ends long work once the interrupt is raised, given the words gone through so far. Short work
/// always finishes, so that a VM that is resumed gets somewhere.
#[inline]
pub fn allow(work: usize, interrupt: Option<&Interrupt>) -> Result<(), Fault> {
    match work > QUICK && interrupt.is_some_and(Interrupt::is_raised) {
        true => Err(Stop::Interrupted.into()),
        false => Ok(()),
    }
}

impl<'a> Space<'a> {
    #[inline]
    pub fn layout_of(self, object: u64) -> &'a Layout {
        &self.layouts[word::layout_or_size(self.words[object as usize])]
    }

    #[inline]
    pub fn kind_of(self, object: u64) -> Object {
        word::object(self.words[object as usize])
    }

    pub fn fields(self, object: u64) -> &'a [u64] {
        &self.words[object as usize + 1..][..self.layout_of(object).width()]
    }
}

#[inline]
pub fn variant_of(words: &[u64], value: u64) -> u16 {
    words.get(value as usize).copied().unwrap_or(value) as u16
}

/// The function word of a closure, or of a function that captures nothing.
#[inline]
pub fn function_of(words: &[u64], value: u64) -> u64 {
    words.get((value as usize).wrapping_add(1)).copied().unwrap_or(value)
}

/// Copies a run of words. Most are so short that a call to `memcpy` would be the larger cost.
#[inline(always)]
pub fn copy_run(to: &mut [u64], from: &[u64]) {
    match *from {
        [] => {}
        [a] => to[0] = a,
        [a, b] => to[..2].copy_from_slice(&[a, b]),
        [a, b, c] => to[..3].copy_from_slice(&[a, b, c]),
        [a, b, c, d] => to[..4].copy_from_slice(&[a, b, c, d]),
        _ => {
            cold_path();
            to[..from.len()].copy_from_slice(from);
        }
    }
}

/// The `N` words at an address, for one bounds check.
#[inline(always)]
pub fn words_at<const N: usize>(words: &[u64], address: u64) -> &[u64; N] {
    let start = address as usize;
    words[start..start.wrapping_add(N)].try_into().expect("the range has that length")
}
