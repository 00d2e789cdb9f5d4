//! Collects a heap in place, for when a copy of it would take too much memory.
//!
//! Marking sets a bit for each live word. A word's new address is then the number of bits before
//! its own, so references are rewritten with no table of moves, and the words slide down in order.
//! Only marking can fail, and it changes nothing.

use std::ops::Range;

use super::word::{self, Object};
use super::{Space, allow, list, map, text, words_at};
use crate::code::layout::Layout;
use crate::fault::Fault;

/// Finds the live words.
pub struct Marker<'a> {
    space: Space<'a>,
    marks: Marks,
    /// Objects, each with how many of its words have been looked into.
    pending: Vec<(u64, usize)>,
    /// How many more words may be marked slice by slice, since slices can overlap.
    piecemeal: usize,
    work: usize,
}

pub struct Marks {
    live: Bitmap,
    /// The headers of the objects that are live as a whole.
    whole: Bitmap,
    /// The texts and buffers that slices were marked in.
    cut: Vec<usize>,
    /// For each block of `live`, the bits before it.
    ranks: Vec<usize>,
}

impl<'a> Marker<'a> {
    pub fn new(space: Space<'a>) -> Result<Self, Fault> {
        // An empty list's items may start just past the last word.
        let size = space.words.len() + 1;
        let (mut live, whole, mut ranks) = (Bitmap::new(size)?, Bitmap::new(size)?, Vec::new());
        ranks.try_reserve_exact(live.0.len())?;
        live.insert(0..1);
        let marks = Marks { live, whole, cut: Vec::new(), ranks };
        Ok(Self { space, marks, pending: Vec::new(), piecemeal: size, work: 0 })
    }

    /// Marks all that a root reaches.
    pub fn mark(&mut self, root: u64) -> Result<(), Fault> {
        self.visit(root)?;
        while let Some((object, done)) = self.pending.pop() {
            let (runs, layout) = runs(self.space.words, self.space.layouts, object);
            // One run at a time, or a long list would put all its items on the stack.
            if done + layout.width() < runs.len() {
                self.pending.push((object, done + layout.width()));
            }
            for offset in &layout.references {
                self.visit(self.space.words[runs.start + done + *offset as usize])?;
            }
            self.work += layout.width();
            allow(self.work, self.space.interrupt)?;
        }
        Ok(())
    }

    pub fn finish(self) -> Marks {
        let mut marks = self.marks;
        marks.ranks.extend(marks.live.0.iter().scan(0, |before, block| {
            Some(std::mem::replace(before, *before + block.count_ones() as usize))
        }));
        marks
    }

    #[inline]
    fn visit(&mut self, object: u64) -> Result<(), Fault> {
        let (space, at) = (self.space, object as usize);
        if !word::is_object(object) || self.marks.whole.contains(at) {
            return Ok(());
        }
        self.marks.whole.insert(at..at + 1);
        let live = &mut self.marks.live;
        let header = space.words[at];
        let kind = word::object(header);
        if matches!(kind, Object::Text | Object::Buffer) {
            live.insert(at..at + word::layout_or_size(header));
            return Ok(());
        }
        if kind == Object::Slice {
            live.insert(at..at + text::SLICE_SIZE);
            return self.visit_owner(object);
        }
        let (runs, layout) = runs(space.words, space.layouts, object);
        if matches!(kind, Object::List | Object::Map) {
            live.insert(at..at + if kind == Object::List { list::SIZE } else { map::SIZE });
            live.insert(storage(space.words, object, layout));
        } else {
            live.insert(at..runs.end);
        }
        if !runs.is_empty() && !layout.references.is_empty() {
            self.pending.try_reserve(1)?;
            self.pending.push((object, 0));
        }
        Ok(())
    }

    /// A small slice keeps only its own part of a large owner.
    #[inline(never)]
    fn visit_owner(&mut self, slice: u64) -> Result<(), Fault> {
        let words = self.space.words;
        let owner = words[slice as usize + text::OWNER] as usize;
        let bytes = text::span(words, slice);
        let part = bytes.start / 8..bytes.end.div_ceil(8);
        if part.len() > self.piecemeal.min(word::layout_or_size(words[owner]) / 4) {
            return self.visit(owner as u64);
        }
        if !self.marks.live.contains(owner) {
            self.marks.cut.try_reserve(1)?;
            self.marks.cut.push(owner);
        }
        self.piecemeal -= part.len();
        self.marks.live.insert(owner..owner + text::PREFIX);
        self.marks.live.insert(part);
        Ok(())
    }
}

impl Marks {
    /// What a reference becomes.
    #[inline]
    pub fn forward(&self, reference: u64) -> u64 {
        if word::is_object(reference) { self.rank(reference as usize) as u64 } else { reference }
    }

    /// Rewrites the references in the heap, and closes its gaps.
    pub fn compact(&self, words: &mut Vec<u64>, layouts: &[Layout]) {
        for (index, block) in self.whole.0.iter().enumerate() {
            ones(*block).for_each(|bit| self.rewrite(words, layouts, 64 * index + bit));
        }
        for &owner in self.cut.iter().filter(|owner| !self.whole.contains(**owner)) {
            let size = self.rank(owner + word::layout_or_size(words[owner])) - self.rank(owner);
            // No slice ends at zero bytes in use, so none will grow into the next one.
            (words[owner], words[owner + 1]) = (word::header(Object::Buffer, size as u32, 0), 0);
        }
        for (index, (&block, &to)) in self.live.0.iter().zip(&self.ranks).enumerate() {
            let from = 64 * index;
            match block {
                u64::MAX if from == to => {}
                u64::MAX => words.copy_within(from..from + 64, to),
                _ => (to..).zip(ones(block)).for_each(|(to, bit)| words[to] = words[from + bit]),
            }
        }
        words.truncate(self.rank(words.len()));
    }

    #[inline]
    fn rewrite(&self, words: &mut [u64], layouts: &[Layout], at: usize) {
        let (object, kind) = (at as u64, word::object(words[at]));
        match kind {
            Object::Text | Object::Buffer => return,
            Object::Slice => {
                let start = text::span(words, object).start;
                let owner = self.rank(words[at + text::OWNER] as usize);
                let offset = 8 * (self.rank(start / 8) - owner - text::PREFIX) + start % 8;
                (words[at + text::OWNER], words[at + text::OFFSET]) = (owner as u64, offset as u64);
                return;
            }
            _ => {}
        }
        let (runs, layout) = runs(words, layouts, object);
        if !layout.references.is_empty() {
            for run in words[runs].chunks_exact_mut(layout.width()) {
                for offset in &layout.references {
                    run[*offset as usize] = self.forward(run[*offset as usize]);
                }
            }
        }
        if matches!(kind, Object::List | Object::Map) {
            let storage = storage(words, object, layout);
            let start = self.rank(storage.start);
            if kind == Object::Map {
                words[at + map::ENTRIES] = start as u64;
            } else {
                words[at + list::START] = start as u64;
                words[at + list::END] = (start + storage.len()) as u64;
            }
        }
    }

    /// The live words before an address.
    #[inline]
    fn rank(&self, address: usize) -> usize {
        let below = self.live.0[address / 64] & ((1 << (address % 64)) - 1);
        self.ranks[address / 64] + below.count_ones() as usize
    }
}

/// Where an object's fields, captures, items or entries are, and the layout that repeats along them.
#[inline]
fn runs<'a>(words: &[u64], layouts: &'a [Layout], object: u64) -> (Range<usize>, &'a Layout) {
    let (at, header) = (object as usize, words[object as usize]);
    let layout = &layouts[word::layout_or_size(header)];
    let runs = match word::object(header) {
        Object::List => list::span(words, object, layout.width()),
        Object::Map => {
            let entries = words[at + map::ENTRIES] as usize;
            entries..entries + words[at + map::USED] as usize
        }
        Object::Closure => at + 2..at + 2 + layout.width(),
        _ => at + 1..at + 1 + layout.width(),
    };
    (runs, layout)
}

/// The words that a list or map keeps apart from its header.
fn storage(words: &[u64], object: u64, layout: &Layout) -> Range<usize> {
    let [header, _, start, capacity] = *words_at(words, object);
    let size = match word::object(header) {
        Object::List => list::kept_room(words, object, layout.width()),
        _ => map::storage(capacity as usize, layout.width()),
    };
    start as usize..start as usize + size
}

/// A bit for each word of the heap.
struct Bitmap(Vec<u64>);

impl Bitmap {
    fn new(size: usize) -> Result<Self, Fault> {
        let mut blocks = Vec::new();
        blocks.try_reserve_exact(size.div_ceil(64))?;
        blocks.resize(size.div_ceil(64), 0);
        Ok(Self(blocks))
    }

    #[inline]
    fn contains(&self, bit: usize) -> bool {
        self.0[bit / 64] >> (bit % 64) & 1 == 1
    }

    #[inline]
    fn insert(&mut self, Range { mut start, end }: Range<usize>) {
        while start < end {
            let count = (end - start).min(64 - start % 64);
            self.0[start / 64] |= u64::MAX >> (64 - count) << (start % 64);
            start += count;
        }
    }
}

/// The positions of the bits that are set, from the lowest.
fn ones(mut block: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (block != 0).then(|| block.trailing_zeros() as usize)?;
        block &= block - 1;
        Some(bit)
    })
}
