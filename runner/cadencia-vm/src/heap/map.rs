//! Maps and sets, which keep the order of insertion.
//!
//! The entries lie in that order, each a hash, a key and a value; a removed one is all zeros.
//! After them comes the index: an open-addressed table with twice as many places, each empty or
//! holding the top half of a hash and one more than its entry's offset. A set is a map whose
//! values take no room.

use super::compare::same;
use super::list::LEN;
use super::word::{self, Object};
use super::{Heap, QUICK, Space, copy_run, hash, text, words_at};
use crate::code::layout::{Cell, Layout, LayoutId};
use crate::fault::Fault;

pub const ENTRIES: usize = 2;
/// How many entries there is room for: zero or a power of two.
pub const CAPACITY: usize = 3;
/// The words of entries in use, removed ones included.
pub const USED: usize = 4;
/// No entry lies before this offset, so that a map can serve as a queue.
pub const FIRST: usize = 5;
/// Counts the changes of size, for `para`.
pub const VERSION: usize = 6;
pub const SIZE: usize = 7;

/// The words that the entries and the index take.
pub fn storage(capacity: usize, stride: usize) -> usize {
    capacity * (stride + 2)
}

/// Where the parts of one map are.
#[derive(Clone, Copy)]
struct Table {
    entries: usize,
    index: usize,
    mask: usize,
}

impl Table {
    #[inline(always)]
    fn of(words: &[u64], map: u64, stride: usize) -> Option<Self> {
        let [_, _, entries, capacity] = *words_at(words, map);
        let (entries, capacity) = (entries as usize, capacity as usize);
        let mask = (2 * capacity).checked_sub(1)?;
        Some(Self { entries, index: entries + capacity * stride, mask })
    }

    #[inline(always)]
    fn home(self, hash_or_place: u64) -> usize {
        // The top bits, in which multiplying spreads a run of integers most evenly.
        ((hash_or_place >> 32) as usize * (self.mask + 1)) >> 32
    }

    #[inline(always)]
    fn entry(self, place: u64) -> usize {
        self.entries + place as u32 as usize - 1
    }

    /// The position in the index and the address of the first entry with this hash that matches.
    #[inline(always)]
    fn probe(
        self,
        words: &[u64],
        hash: u64,
        mut matches: impl FnMut(usize) -> bool,
    ) -> Option<(usize, usize)> {
        let mut position = self.home(hash);
        loop {
            let place = words[self.index + position];
            if place == 0 {
                return None;
            }
            if (place ^ hash) >> 32 == 0 && matches(self.entry(place)) {
                return Some((position, self.entry(place)));
            }
            position = (position + 1) & self.mask;
        }
    }

    #[inline]
    fn enter(self, words: &mut [u64], hash: u64, offset: usize) {
        let mut position = self.home(hash);
        while words[self.index + position] != 0 {
            position = (position + 1) & self.mask;
        }
        words[self.index + position] = hash >> 32 << 32 | (offset as u64 + 1);
    }

    /// Empties a place, and moves back the later ones that could no longer be found.
    fn vacate(self, words: &mut [u64], mut hole: usize) {
        let mut position = (hole + 1) & self.mask;
        while words[self.index + position] != 0 {
            let place = words[self.index + position];
            let distance = |from: usize| position.wrapping_sub(from) & self.mask;
            if distance(self.home(place)) >= distance(hole) {
                words[self.index + hole] = place;
                hole = position;
            }
            position = (position + 1) & self.mask;
        }
        words[self.index + hole] = 0;
    }
}

/// The outcome of looking for a key.
#[derive(Clone, Copy)]
pub struct Search {
    hash: u64,
    /// The position in the index, and the address of the entry.
    found: Option<(usize, usize)>,
}

impl Search {
    #[inline]
    pub fn entry(self) -> Option<usize> {
        self.found.map(|(_, entry)| entry)
    }
}

impl<'a> Space<'a> {
    /// The value of the key at the start of `key`.
    #[inline(never)]
    pub fn value(self, map: u64, key: &[u64]) -> Result<Option<&'a [u64]>, Fault> {
        let layout = self.layout_of(map);
        let entry = self.search(map, layout, key)?.entry();
        Ok(entry.map(|entry| &self.words[entry + 1 + layout.key_width..entry + layout.width()]))
    }

    /// Looks for the key at the start of `key`. The usual kinds of key have a loop each.
    #[inline(always)]
    pub fn search(self, map: u64, layout: &Layout, key: &[u64]) -> Result<Search, Fault> {
        let words = self.words;
        let is_plain = |at: usize| match layout.cells[at + 1] {
            Cell::Int => true,
            cell => cell == Cell::Ref && !word::is_object(key[at]),
        };
        let is_quick_text =
            |key: u64| self.kind_of(key).is_text() && text::lengths(words, key).0 / 8 <= QUICK;
        Ok(match layout.key_width {
            1 if is_plain(0) => {
                let key = key[0];
                self.find(map, layout, hash::of_words(&[key]), |entry| words[entry + 1] == key)
            }
            2 if is_plain(0) && is_plain(1) => {
                let key = [key[0], key[1]];
                self.find(map, layout, hash::of_words(&key), |entry| {
                    words[entry + 1..entry + 3] == key
                })
            }
            1 if layout.cells[1] == Cell::Ref && is_quick_text(key[0]) => {
                let hash = hash::of_text(words, key[0]);
                self.find(map, layout, hash, |entry| text::equal(words, words[entry + 1], key[0]))
            }
            _ => self.search_from(map, layout, self, key)?,
        })
    }

    /// Looks for any key, which may belong to another heap.
    #[inline(never)]
    pub fn search_from(
        self,
        map: u64,
        layout: &Layout,
        key_space: Space<'_>,
        key: &[u64],
    ) -> Result<Search, Fault> {
        let (key, cells) = (&key[..layout.key_width], &layout.cells[1..=layout.key_width]);
        let is_local = std::ptr::eq(self.words, key_space.words);
        let mut last = Ok(false);
        let search = self.find(map, layout, key_space.hash(cells, key)?, |entry| {
            let stored = &self.words[entry + 1..][..key.len()];
            if is_local && stored.iter().eq(key) {
                return true;
            }
            last = same(cells, (self, stored), (key_space, key));
            !matches!(last, Ok(false))
        });
        last.map(|_| search)
    }

    #[inline(always)]
    fn find(
        self,
        map: u64,
        layout: &Layout,
        hash: u64,
        matches: impl FnMut(usize) -> bool,
    ) -> Search {
        let Some(table) = Table::of(self.words, map, layout.width()) else {
            return Search { hash, found: None };
        };
        Search { hash, found: table.probe(self.words, hash, matches) }
    }

    /// Offers each entry that has exactly this hash, until one is accepted.
    pub fn with_hash(self, map: u64, hash: u64, mut accept: impl FnMut(&'a [u64]) -> bool) -> bool {
        let stride = self.layout_of(map).width();
        let matches = |at: usize| self.words[at] == hash && accept(&self.words[at..at + stride]);
        Table::of(self.words, map, stride)
            .and_then(|t| t.probe(self.words, hash, matches))
            .is_some()
    }

    /// The words of all entries, removed ones included.
    #[inline(always)]
    pub fn entry_words(self, map: u64) -> &'a [u64] {
        let header: [u64; SIZE] = *words_at(self.words, map);
        let at = |field: usize| (header[ENTRIES] + header[field]) as usize;
        &self.words[at(FIRST)..at(USED)]
    }

    #[inline(always)]
    pub fn entries(self, map: u64) -> Entries<'a> {
        Entries { words: self.entry_words(map), stride: self.layout_of(map).width() }
    }
}

/// The entries of a map, in order.
#[derive(Clone)]
pub struct Entries<'a> {
    pub words: &'a [u64],
    pub stride: usize,
}

impl<'a> Iterator for Entries<'a> {
    type Item = &'a [u64];

    #[inline]
    fn next(&mut self) -> Option<&'a [u64]> {
        loop {
            let entry;
            (entry, self.words) = self.words.split_at_checked(self.stride)?;
            if entry[0] != 0 {
                return Some(entry);
            }
        }
    }
}

impl Heap {
    pub fn new_map(&mut self, entry: LayoutId) -> Result<u64, Fault> {
        let mut map = [0; SIZE];
        map[0] = word::header(Object::Map, entry, 0);
        self.allocate(map)
    }

    /// Sets the value of the key at the start of `key`, and says whether the key is new.
    #[inline(never)]
    pub fn insert(
        &mut self,
        layouts: &[Layout],
        map: u64,
        key: &[u64],
        value: &[u64],
    ) -> Result<bool, Fault> {
        let space = self.space(layouts);
        let layout = &layouts[word::layout_or_size(self.words[map as usize])];
        let search = space.search(map, layout, key)?;
        let entry = match search.entry() {
            Some(entry) => entry,
            None => self.add_entry(map, layout, search.hash, &key[..layout.key_width])?,
        };
        let value_offset = 1 + layout.key_width;
        copy_run(&mut self.words[entry + value_offset..], &value[..layout.width() - value_offset]);
        Ok(search.found.is_none())
    }

    fn add_entry(
        &mut self,
        map: u64,
        layout: &Layout,
        hash: u64,
        key: &[u64],
    ) -> Result<usize, Fault> {
        let (at, stride) = (map as usize, layout.width());
        if self.words[at + USED] == self.words[at + CAPACITY] * stride as u64 {
            self.rebuild(map, stride)?;
        }
        let table = Table::of(&self.words, map, stride).expect("there is room");
        let offset = self.words[at + USED] as usize;
        table.enter(&mut self.words, hash, offset);
        let entry = table.entries + offset;
        self.words[entry] = hash;
        copy_run(&mut self.words[entry + 1..], key);
        self.words[at + USED] += stride as u64;
        self.words[at + LEN] += 1;
        self.words[at + VERSION] += 1;
        Ok(entry)
    }

    /// Removes the entry that a search found, if it found one.
    pub fn remove_entry(&mut self, map: u64, stride: usize, search: Search) -> Result<(), Fault> {
        let (Some((position, entry)), Some(table)) =
            (search.found, Table::of(&self.words, map, stride))
        else {
            return Ok(());
        };
        let (at, words) = (map as usize, &mut self.words);
        table.vacate(words, position);
        words[entry..entry + stride].fill(0);
        words[at + LEN] -= 1;
        words[at + VERSION] += 1;
        while words[at + FIRST] < words[at + USED]
            && words[table.entries + words[at + FIRST] as usize] == 0
        {
            words[at + FIRST] += stride as u64;
        }
        // Or else walking a map that was once large would stay slow.
        if words[at + LEN] * 8 + 32 < words[at + CAPACITY] {
            self.rebuild(map, stride)?;
        }
        Ok(())
    }

    pub fn clear_map(&mut self, map: u64) {
        let fields = &mut self.words[map as usize..][..SIZE];
        fields[VERSION] += fields[LEN];
        fields[LEN..=FIRST].fill(0);
    }

    /// Moves the entries to new storage that suits their number, closing the gaps.
    #[inline(never)]
    fn rebuild(&mut self, map: u64, stride: usize) -> Result<(), Fault> {
        let old: [usize; SIZE] = words_at(&self.words, map).map(|word| word as usize);
        let capacity = (old[LEN] + old[LEN] / 2).max(4).next_power_of_two();
        u32::try_from(storage(capacity, stride)).map_err(|_| Fault::memory())?;
        let entries = self.allocate_zeroed(storage(capacity, stride))?;
        let table = Table { entries, index: entries + capacity * stride, mask: 2 * capacity - 1 };
        let mut used = 0;
        for entry in (old[ENTRIES] + old[FIRST]..old[ENTRIES] + old[USED]).step_by(stride) {
            let hash = self.words[entry];
            if hash != 0 {
                let (before, after) = self.words.split_at_mut(entries);
                copy_run(&mut after[used..], &before[entry..entry + stride]);
                table.enter(&mut self.words, hash, used);
                used += stride;
            }
        }
        for (field, value) in [(ENTRIES, entries), (CAPACITY, capacity), (USED, used), (FIRST, 0)] {
            self.words[map as usize + field] = value as u64;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_over_a_queue_passes_no_removed_entry() {
        let layouts = [Layout { cells: [Cell::Int; 2].into(), key_width: 1, ..Layout::default() }];
        let mut heap = Heap::new(1 << 20);
        let set = heap.new_map(0).unwrap();
        for key in 0..100 {
            heap.insert(&layouts, set, &[key], &[]).unwrap();
        }
        for key in 0..1000 {
            let space = heap.space(&layouts);
            assert_eq!(space.entry_words(set)[1], key);
            let search = space.search(set, &layouts[0], &[key]).unwrap();
            heap.remove_entry(set, 2, search).unwrap();
            heap.insert(&layouts, set, &[key + 100], &[]).unwrap();
        }
    }
}
