//! The hash of a key, which is the same for all values that compare as the same.
//!
//! An object's hash is made from its parts', on an explicit stack, and is remembered once the key
//! proves large, so sharing costs nothing more. A key that reaches a cycle is hashed by its top
//! levels alone: equal values either both reach one or neither does.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

use super::map::Entries;
use super::word::{self, Object, Word};
use super::{Space, allow, function_of, list, text};
use crate::code::layout::{Cell, RANGE_WIDTH};
use crate::fault::Fault;
use crate::range::Steps;

/// The words to hash before any object is remembered.
const CAREFREE: usize = 256;
/// The levels of objects that count in a key with a cycle.
const CYCLIC_DEPTH: usize = 2;
const SEED: u64 = 0x243F_6A88_85A3_08D3;

#[inline(always)]
fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}

/// Of a key whose words are all integers or bare references. No key's hash is zero.
#[inline(always)]
pub fn of_words(key: &[u64]) -> u64 {
    key.iter().copied().fold(SEED, mix) | 1
}

/// Of a key that is a text object.
#[inline]
pub fn of_text(words: &[u64], text: u64) -> u64 {
    mix(SEED, hash_text(words, text)) | 1
}

impl Space<'_> {
    pub fn hash(self, cells: &[Cell], key: &[u64]) -> Result<u64, Fault> {
        let is_plain = |(cell, word): (&Cell, &u64)| {
            *cell == Cell::Int || *cell == Cell::Ref && !word::is_object(*word)
        };
        if cells.iter().zip(key).all(is_plain) {
            return Ok(of_words(key));
        }
        if cells == [Cell::Ref] && self.kind_of(key[0]).is_text() {
            allow(text::lengths(self.words, key[0]).0 / 8, self.interrupt)?;
            return Ok(of_text(self.words, key[0]));
        }
        let hash = |max_depth| {
            let mut hashing =
                Hashing { space: self, known: FxHashMap::default(), work: 0, max_depth };
            hashing.run(Level::new(word::NULL, SEED, cells, key))
        };
        match hash(usize::MAX)? {
            Some(hash) => Ok(hash | 1),
            None => Ok(hash(CYCLIC_DEPTH)?.unwrap_or(SEED) | 1),
        }
    }
}

fn hash_text(words: &[u64], text: u64) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(&text::bytes(words, text));
    hasher.finish()
}

/// An object that is being hashed.
struct Level<'a> {
    object: u64,
    hash: u64,
    /// Repeats along `rest`, and `cell` is the next.
    cells: &'a [Cell],
    cell: usize,
    rest: &'a [u64],
    /// For a map: the entries to come, and the sum of the hashes of those before.
    entries: Option<(Entries<'a>, u64)>,
}

impl<'a> Level<'a> {
    fn new(object: u64, hash: u64, cells: &'a [Cell], rest: &'a [u64]) -> Self {
        Self { object, hash, cells, cell: 0, rest, entries: None }
    }

    /// Hashes up to the next reference to an object, and gives that.
    fn advance(&mut self) -> Option<u64> {
        while let Some(&word) = self.rest.first() {
            let (cell, here) = (self.cells[self.cell], self.rest);
            let width = if cell == Cell::Range { RANGE_WIDTH } else { 1 };
            self.rest = &self.rest[width..];
            self.cell = if self.cell + width == self.cells.len() { 0 } else { self.cell + width };
            self.hash = match cell {
                Cell::Ref if word::classify(word) == Word::Object => return Some(word),
                Cell::Int | Cell::Ref => mix(self.hash, word),
                Cell::Real if f64::from_bits(word).is_nan() => mix(self.hash, 1),
                // Adding zero turns -0 into 0. A real's information is in its high bits.
                Cell::Real => {
                    mix(self.hash, (f64::from_bits(word) + 0.0).to_bits().rotate_left(32))
                }
                Cell::Range => Steps::slots(Steps::of(here)).into_iter().fold(self.hash, mix),
            };
        }
        None
    }

    /// Moves on to the value of a map's next entry. The order of the entries must not matter.
    fn next_entry(&mut self) -> bool {
        let Some((entries, sum)) = &mut self.entries else { return false };
        *sum = sum.wrapping_add(mix(SEED, self.hash).rotate_left(32));
        let Some(entry) = entries.next() else {
            self.hash = *sum;
            return false;
        };
        (self.hash, self.rest) = (entry[0], &entry[entry.len() - self.cells.len()..]);
        true
    }
}

struct Hashing<'a> {
    space: Space<'a>,
    /// `None` while the object is being hashed.
    known: FxHashMap<u64, Option<u64>>,
    work: usize,
    max_depth: usize,
}

impl<'a> Hashing<'a> {
    /// `None` on meeting a cycle.
    fn run(&mut self, mut level: Level<'a>) -> Result<Option<u64>, Fault> {
        let mut outer = SmallVec::<[Level<'a>; 3]>::new();
        loop {
            if self.work > CAREFREE {
                allow(self.work, self.space.interrupt)?;
                self.known.try_reserve(1)?;
                outer.try_reserve(1).map_err(|_| Fault::memory())?;
            }
            let hash = match level.advance() {
                Some(object) => match self.known.get(&object) {
                    Some(Some(hash)) => *hash,
                    Some(None) => return Ok(None),
                    None => match self.open(object, outer.len()) {
                        Ok(inner) => {
                            self.remember(object, None);
                            outer.push(std::mem::replace(&mut level, inner));
                            continue;
                        }
                        Err(hash) => hash,
                    },
                },
                None if level.next_entry() => continue,
                None => {
                    let Some(parent) = outer.pop() else { return Ok(Some(level.hash)) };
                    let done = std::mem::replace(&mut level, parent);
                    self.remember(done.object, Some(done.hash));
                    done.hash
                }
            };
            level.hash = mix(level.hash.rotate_left(23), hash);
        }
    }

    /// The parts of an object, or its hash if it has none to visit.
    fn open(&mut self, object: u64, depth: usize) -> Result<Level<'a>, u64> {
        let space = self.space;
        let len = || list::len(space.words, object);
        let level = match space.kind_of(object) {
            Object::Text | Object::Slice | Object::Buffer => {
                let hash = hash_text(space.words, object);
                self.work += text::lengths(space.words, object).0 / 8;
                self.remember(object, Some(hash));
                return Err(hash);
            }
            Object::Closure => return Err(function_of(space.words, object)),
            _ if depth >= self.max_depth => return Err(SEED),
            Object::Fields => {
                let variant = super::variant_of(space.words, object);
                let cells = &space.layout_of(object).cells;
                Level::new(object, mix(SEED, variant.into()), cells, space.fields(object))
            }
            Object::List => {
                let cells = &space.layout_of(object).cells;
                Level::new(object, mix(SEED, len() as u64), cells, space.items(object))
            }
            Object::Map => {
                let layout = space.layout_of(object);
                self.work += len();
                let level = Level::new(object, 0, &layout.cells[1 + layout.key_width..], &[]);
                Level { entries: Some((space.entries(object), 0)), ..level }
            }
        };
        self.work += 1 + level.rest.len();
        Ok(level)
    }

    /// With a limit on depth, an object's hash depends on where it is met.
    fn remember(&mut self, object: u64, hash: Option<u64>) {
        if self.work > CAREFREE && self.max_depth == usize::MAX {
            self.known.insert(object, hash);
        }
    }
}
