//! Lists: a header, the length, and where the items start and their room ends.
//!
//! The items lie elsewhere in the heap, with no header of their own. Removing the first one only
//! moves the start.

use std::ops::Range;

use super::word::{self, Object};
use super::{Heap, Space, copy_run, words_at};
use crate::code::layout::LayoutId;
use crate::fault::Fault;

/// A map's length is at the same offset.
pub const LEN: usize = 1;
pub const START: usize = 2;
pub const END: usize = 3;
pub const SIZE: usize = 4;

/// The room, in words, that a list of this many gets when it grows.
pub fn roomy(words: usize) -> usize {
    words.saturating_add(if words < 1 << 20 { words } else { words / 2 })
}

/// The room that a collection leaves a list: no more than growing would give it.
#[inline]
pub fn kept_room(words: &[u64], list: u64, width: usize) -> usize {
    let [_, len, start, end] = words_at(words, list).map(|word| word as usize);
    (end - start).min(roomy(len * width))
}

#[inline]
pub fn len(words: &[u64], collection: u64) -> usize {
    words[collection as usize + LEN] as usize
}

/// Items without slots take no memory, so only this keeps their number an `Inteiro`.
pub fn joined_len(words: &[u64], a: u64, b: u64) -> Result<usize, Fault> {
    let joined = len(words, a).checked_add(len(words, b));
    joined.filter(|len| *len <= isize::MAX as usize / 2).ok_or_else(Fault::memory)
}

/// Where an item is.
#[inline(always)]
pub fn item(words: &[u64], list: u64, index: u64, width: usize) -> Result<usize, Fault> {
    let [_, len, start] = *words_at(words, list);
    if index >= len {
        return Err(Fault::list_index(index, len));
    }
    Ok(start as usize + index as usize * width)
}

/// Where all the items are.
#[inline]
pub fn span(words: &[u64], list: u64, width: usize) -> Range<usize> {
    let [_, len, start] = *words_at(words, list);
    start as usize..start as usize + len as usize * width
}

impl<'a> Space<'a> {
    pub fn items(self, list: u64) -> &'a [u64] {
        &self.words[span(self.words, list, self.layout_of(list).width())]
    }
}

impl Heap {
    /// Starts a list with room for `words`, which the caller must append at once.
    #[inline]
    pub fn start_list(&mut self, item: LayoutId, len: usize, words: usize) -> Result<u64, Fault> {
        let start = (self.reserve(SIZE.saturating_add(words))? + SIZE) as u64;
        self.allocate([
            word::header(Object::List, item, 0),
            len as u64,
            start,
            start + words as u64,
        ])
    }

    pub fn new_list(&mut self, item: LayoutId, len: usize, items: &[u64]) -> Result<u64, Fault> {
        let list = self.start_list(item, len, items.len())?;
        self.words.extend_from_slice(items);
        Ok(list)
    }

    /// A list of the same type as `model`, with the items in these parts of the heap.
    pub fn list_like(
        &mut self,
        model: u64,
        len: usize,
        parts: &[Range<usize>],
    ) -> Result<u64, Fault> {
        let item = word::layout_or_size(self.words[model as usize]) as LayoutId;
        let list = self.start_list(item, len, parts.iter().map(Range::len).sum())?;
        for part in parts {
            self.words.extend_from_within(part.clone());
        }
        Ok(list)
    }

    #[inline(always)]
    pub fn push(&mut self, list: u64, item: &[u64]) -> Result<(), Fault> {
        let at = self.lengthen(list, 1, item.len())?;
        copy_run(&mut self.words[at..], item);
        Ok(())
    }

    /// Adds `count` items, which the caller must write at the address that this gives.
    #[inline(always)]
    pub fn lengthen(&mut self, list: u64, count: usize, width: usize) -> Result<usize, Fault> {
        let [_, len, start, end] = *words_at(&self.words, list);
        let (used, added) = (len as usize * width, count * width);
        let mut start = start as usize;
        if start + used + added > end as usize {
            start =
                self.relocate(list as usize, used, roomy(used).max(used + added).max(4 * width))?;
        }
        self.words[list as usize + LEN] = len + count as u64;
        Ok(start + used)
    }

    #[cold]
    #[inline(never)]
    fn relocate(&mut self, list: usize, used: usize, room: usize) -> Result<usize, Fault> {
        let mut start = self.words[list + START] as usize;
        if self.words[list + END] as usize == self.words.len() {
            // Nothing lies after the items, so they can grow where they are.
            self.reserve(start + room - self.words.len())?;
        } else {
            let old = std::mem::replace(&mut start, self.reserve(room)?);
            self.words.extend_from_within(old..old + used);
        }
        self.words.resize(start + room, 0);
        self.words[list + START] = start as u64;
        self.words[list + END] = (start + room) as u64;
        Ok(start)
    }

    /// Removes the first or last item, and gives where it was.
    #[inline(always)]
    pub fn pop(&mut self, list: u64, front: bool, width: usize) -> Option<usize> {
        let fields = &mut self.words[list as usize..list as usize + SIZE];
        let start = fields[START] as usize;
        fields[LEN] = fields[LEN].checked_sub(1)?;
        if front {
            fields[START] += width as u64;
            return Some(start);
        }
        Some(start + fields[LEN] as usize * width)
    }

    /// Removes an item that exists, by moving those on its shorter side.
    pub fn remove_item(&mut self, list: u64, index: usize, width: usize) {
        let items = span(&self.words, list, width);
        let at = items.start + index * width;
        if at - items.start < items.end - at - width {
            self.words.copy_within(items.start..at, items.start + width);
            self.words[list as usize + START] += width as u64;
        } else {
            self.words.copy_within(at + width..items.end, at);
        }
        self.words[list as usize + LEN] -= 1;
    }
}
