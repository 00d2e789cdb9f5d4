//! Finds the byte at which a character of a text starts, in constant amortised time.
//!
//! In ASCII the two are the same. Otherwise a walk starts from the nearest known point: an end, the
//! last position asked for in that text, or one of its milestones, which are laid only when a
//! program jumps about. Texts that start at the same byte share these, as the stages of a `t += x` do.
//! All of this is forgotten at a collection, which costs about as much as redoing it.

use rustc_hash::FxHashMap;

use super::Heap;
use super::text::{self, starts_char};
use super::word;
use crate::fault::Fault;

/// The characters between two milestones.
const STRIDE: usize = 32;

#[derive(Clone, Copy, Default)]
struct Point {
    index: usize,
    offset: usize,
}

#[derive(Clone, Default)]
pub struct Cursors {
    recent: [(u64, Point); 4],
    milestones: FxHashMap<u64, Vec<u32>>,
}

impl Cursors {
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    fn milestone(&mut self, start: u64, bytes: &[u8], index: usize) -> Point {
        let offsets = self.milestones.entry(start).or_insert_with(|| vec![0]);
        while offsets.len() <= index / STRIDE {
            let last = Point { index: 0, offset: offsets[offsets.len() - 1] as usize };
            offsets.push(walk(bytes, last, STRIDE) as u32);
        }
        Point { index: index / STRIDE * STRIDE, offset: offsets[index / STRIDE] as usize }
    }
}

impl Heap {
    /// `t[i]`.
    #[inline]
    pub fn character(&mut self, text: u64, index: u64) -> Result<u64, Fault> {
        let chars = text::lengths(&self.words, text).1;
        if index >= chars as u64 {
            return Err(Fault::text_index(index, chars));
        }
        let offset = self.seek(text, index as usize);
        Ok(text::char_at(&text::bytes(&self.words, text), offset).0)
    }

    /// `index` is at most the text's length.
    #[inline]
    pub fn seek(&mut self, text: u64, index: usize) -> usize {
        let (len, chars) = text::lengths(&self.words, text);
        if len == chars {
            return index;
        }
        self.seek_slowly(text, Point { index: chars, offset: len }, index)
    }

    fn seek_slowly(&mut self, text: u64, end: Point, index: usize) -> usize {
        let bytes = text::bytes(&self.words, text);
        if !word::is_object(text) {
            return walk(&bytes, Point::default(), index);
        }
        let start = text::span(&self.words, text).start as u64;
        let way = (start.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 62) as usize;
        let is_near = |point: Point| point.index.abs_diff(index) <= STRIDE;
        let from = match self.cursors.recent[way] {
            (known, point)
                if known == start
                    && point.index <= end.index
                    && point.index.abs_diff(index) <= index.min(STRIDE) =>
            {
                point
            }
            _ if is_near(Point::default()) => Point::default(),
            _ if is_near(end) => end,
            _ => self.cursors.milestone(start, &bytes, index),
        };
        let offset = walk(&bytes, from, index);
        self.cursors.recent[way] = (start, Point { index, offset });
        offset
    }
}

#[inline]
fn walk(bytes: &[u8], from: Point, index: usize) -> usize {
    let mut offset = from.offset;
    for _ in from.index..index {
        offset += (bytes[offset].leading_ones() as usize).max(1);
    }
    for _ in index..from.index {
        offset -= 1;
        while !starts_char(bytes[offset]) {
            offset -= 1;
        }
    }
    offset
}
