//! Structural equality and order, on an explicit stack.
//!
//! Small values need no bookkeeping. Once a comparison has done some work, pairs of objects that it
//! opens are assumed equal from then on, in a union-find: a few at first, and all of them once one
//! is met again. That ends cycles, and keeps the work nearly linear however much is shared.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::map::Entries;
use super::word::{self, Object, Word};
use super::{Space, allow, list, text, variant_of};
use crate::code::layout::{Cell, RANGE_WIDTH};
use crate::fault::Fault;
use crate::range::Steps;

/// The words to compare before any pair is remembered.
const CAREFREE: usize = 4096;
/// The same, after each pair that is remembered, while nothing has proved to be shared.
const STRIDE: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// `==`, for which `NaN` is unequal to itself.
    Strict,
    /// As assertions and keys compare.
    Same,
    Order,
}

/// A run of words, and the heap that its references point into.
pub type Side<'a> = (Space<'a>, &'a [u64]);

type Outcome<T = Ordering> = Result<T, Fault>;

/// For equality, only `Equal` means anything.
pub fn compare<'a>(mode: Mode, cells: &'a [Cell], a: Side<'a>, b: Side<'a>) -> Outcome {
    let task = Task::run(mode, cells, &a.1[..cells.len()], &b.1[..cells.len()]);
    Comparison::new(a.0, b.0, &mut FxHashSet::default()).run(task)
}

#[inline(never)]
pub fn same(cells: &[Cell], a: Side<'_>, b: Side<'_>) -> Outcome<bool> {
    compare(Mode::Same, cells, a, b).map(Ordering::is_eq)
}

/// Numbers by value, and `NaN` last.
#[inline]
pub fn order_reals(a: f64, b: f64) -> Ordering {
    a.partial_cmp(&b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
}

enum Task<'a> {
    /// Two runs of the same length. `cells` repeats along them, and `cell` is the next.
    Run { mode: Mode, cells: &'a [Cell], cell: usize, a: &'a [u64], b: &'a [u64] },
    /// The entries of a map on the left that are still to be found in `other`.
    Entries { mode: Mode, entries: Entries<'a>, other: u64 },
    /// The outcome, if all before it was equal.
    Verdict(Ordering),
}

impl<'a> Task<'a> {
    fn run(mode: Mode, cells: &'a [Cell], a: &'a [u64], b: &'a [u64]) -> Self {
        Self::Run { mode, cells, cell: 0, a, b }
    }
}

struct Comparison<'a, 'b> {
    left: Space<'a>,
    right: Space<'a>,
    tasks: SmallVec<[Task<'a>; 4]>,
    work: usize,
    /// No pair is remembered until the work passes this.
    carefree_until: usize,
    has_met_again: bool,
    /// A union-find over addresses, doubled, plus one on the right.
    parents: FxHashMap<u64, u64>,
    /// The keys that enclosing comparisons are trying against each other.
    trying: &'b mut FxHashSet<(usize, usize)>,
}

impl<'a, 'b> Comparison<'a, 'b> {
    fn new(left: Space<'a>, right: Space<'a>, trying: &'b mut FxHashSet<(usize, usize)>) -> Self {
        Self {
            left,
            right,
            tasks: SmallVec::new(),
            work: 0,
            carefree_until: CAREFREE,
            has_met_again: false,
            parents: FxHashMap::default(),
            trying,
        }
    }

    fn run(&mut self, mut task: Task<'a>) -> Outcome {
        loop {
            let ordering = match task {
                Task::Run { mode, cells, cell, a, b } => self.runs(mode, cells, cell, a, b)?,
                Task::Entries { mode, entries, other } => self.entries(mode, entries, other)?,
                Task::Verdict(ordering) => ordering,
            };
            match self.tasks.pop() {
                Some(next) if ordering == Equal => task = next,
                _ => return Ok(ordering),
            }
        }
    }

    /// Goes along two runs until they differ or an object must be opened.
    fn runs(
        &mut self,
        mode: Mode,
        cells: &'a [Cell],
        mut cell: usize,
        mut a: &'a [u64],
        mut b: &'a [u64],
    ) -> Outcome {
        while let (Some(&x), Some(&y)) = (a.first(), b.first()) {
            let (this, here) = (cells[cell], (a, b));
            let width = if this == Cell::Range { RANGE_WIDTH } else { 1 };
            (a, b) = (&a[width..], &b[width..]);
            cell = if cell + width == cells.len() { 0 } else { cell + width };
            let ordering = match this {
                Cell::Int => (x as i64).cmp(&(y as i64)),
                Cell::Real if mode == Mode::Strict && f64::from_bits(x).is_nan() => Less,
                Cell::Real => order_reals(f64::from_bits(x), f64::from_bits(y)),
                Cell::Range => Steps::of(here.0).cmp(&Steps::of(here.1)),
                Cell::Ref => match self.shallow(mode, x, y)? {
                    Some(ordering) => ordering,
                    None => {
                        if !a.is_empty() {
                            self.tasks.push(Task::Run { mode, cells, cell, a, b });
                        }
                        return self.open(mode, x, y);
                    }
                },
            };
            if ordering != Equal {
                return Ok(ordering);
            }
        }
        Ok(Equal)
    }

    /// Compares two references, or gives `None` if their contents must decide.
    fn shallow(&mut self, mode: Mode, a: u64, b: u64) -> Outcome<Option<Ordering>> {
        let (left, right) = (self.left, self.right);
        let is_one_heap = std::ptr::eq(left.words, right.words);
        let kind = match (word::classify(a), word::classify(b)) {
            (Word::Null, _) | (_, Word::Null) => return Ok(Some((a != 0).cmp(&(b != 0)))),
            (Word::ShortText, _) => Object::Text,
            (Word::Variant, _) => Object::Fields,
            (Word::Function, _) => Object::Closure,
            (Word::Object, _) => left.kind_of(a),
        };
        Ok(match kind {
            Object::Closure | Object::Map if mode == Mode::Order => return Err(Fault::unordered()),
            Object::Closure if is_one_heap => Some(a.cmp(&b)),
            // A copy has lost its identity, and only its code is left to tell it by.
            Object::Closure => {
                Some(super::function_of(left.words, a).cmp(&super::function_of(right.words, b)))
            }
            Object::Text | Object::Slice | Object::Buffer => Some(self.texts(a, b)?),
            _ if a == b && is_one_heap && mode == Mode::Same => Some(Equal),
            Object::Fields => {
                let ordering = variant_of(left.words, a).cmp(&variant_of(right.words, b));
                (ordering != Equal || !word::is_object(a)).then_some(ordering)
            }
            Object::List | Object::Map => None,
        })
    }

    fn texts(&mut self, a: u64, b: u64) -> Outcome {
        let len = text::lengths(self.left.words, a).0;
        if len > 256 && word::is_object(b) && self.is_assumed(a, b, len / 8)? {
            return Ok(Equal);
        }
        Ok(text::order(self.left.words, a, self.right.words, b))
    }

    /// Schedules the contents of two objects, unless their sizes settle it.
    fn open(&mut self, mode: Mode, a: u64, b: u64) -> Outcome {
        let (left, right) = (self.left, self.right);
        let (kind, cells) = (left.kind_of(a), &*left.layout_of(a).cells);
        if kind == Object::Fields {
            if !self.is_assumed(a, b, cells.len())? {
                self.tasks.push(Task::run(mode, cells, left.fields(a), right.fields(b)));
            }
            return Ok(Equal);
        }
        let len = list::len(left.words, a);
        let by_length = len.cmp(&list::len(right.words, b));
        if by_length != Equal && mode != Mode::Order {
            return Ok(by_length);
        }
        if self.is_assumed(a, b, len * cells.len())? {
            return Ok(Equal);
        }
        if kind == Object::Map {
            self.tasks.push(Task::Entries { mode, entries: left.entries(a), other: b });
            return Ok(Equal);
        }
        if by_length != Equal {
            self.tasks.push(Task::Verdict(by_length));
        }
        let (a, b) = (left.items(a), right.items(b));
        let common = a.len().min(b.len());
        self.tasks.push(Task::run(mode, cells, &a[..common], &b[..common]));
        Ok(Equal)
    }

    /// Schedules the next entry against the one with its key in the other map.
    fn entries(&mut self, mode: Mode, mut entries: Entries<'a>, other: u64) -> Outcome {
        let Some(entry) = entries.next() else { return Ok(Equal) };
        allow(self.work, self.left.interrupt)?;
        let (right, layout) = (self.right, self.right.layout_of(other));
        let (key, value) = (1..1 + layout.key_width, 1 + layout.key_width..layout.width());
        let task = |mode, part: &std::ops::Range<usize>, other: &'a [u64]| {
            Task::run(mode, &layout.cells[part.clone()], &entry[part.clone()], &other[part.clone()])
        };
        let mut candidates = SmallVec::<[&[u64]; 2]>::new();
        right.with_hash(other, entry[0], |candidate| {
            candidates.push(candidate);
            false
        });
        // Nearly always there is one, and its key can wait its turn like any other value.
        let Some(last) = candidates.pop() else { return Ok(Greater) };
        let mut found = None;
        for other in candidates {
            if self.try_keys(entry, other, task(Mode::Same, &key, other))? {
                found = Some(other);
                break;
            }
        }
        self.tasks.push(Task::Entries { mode, entries, other });
        self.tasks.push(task(mode, &value, found.unwrap_or(last)));
        if found.is_none() {
            self.tasks.push(task(Mode::Same, &key, last));
        }
        Ok(Equal)
    }

    /// Compares two keys apart from the rest, since these may differ without harm.
    fn try_keys(&mut self, a: &[u64], b: &[u64], keys: Task<'a>) -> Outcome<bool> {
        let pair = (a.as_ptr().addr(), b.as_ptr().addr());
        if !self.trying.insert(pair) {
            return Ok(true);
        }
        let ordering = stacker::maybe_grow(64 << 10, 1 << 20, || {
            Comparison::new(self.left, self.right, self.trying).run(keys)
        });
        self.trying.remove(&pair);
        ordering.map(Ordering::is_eq)
    }

    /// Whether two objects are already taken to be equal.
    #[inline]
    fn is_assumed(&mut self, a: u64, b: u64, size: usize) -> Outcome<bool> {
        self.work += size + 1;
        if self.work < self.carefree_until { Ok(false) } else { self.assume(a, b) }
    }

    /// Takes two objects to be equal from now on, and says whether they already were.
    fn assume(&mut self, a: u64, b: u64) -> Outcome<bool> {
        allow(self.work, self.left.interrupt)?;
        // Each object that is opened before the next time adds at most three tasks.
        self.tasks.try_reserve(3 * STRIDE).map_err(|_| Fault::memory())?;
        self.parents.try_reserve(1)?;
        let (a, b) = (self.root(2 * a), self.root(2 * b + 1));
        self.has_met_again |= a == b;
        if !self.has_met_again {
            self.carefree_until = self.work + STRIDE;
        }
        if a != b {
            self.parents.insert(a, b);
        }
        Ok(a == b)
    }

    fn root(&mut self, mut node: u64) -> u64 {
        while let Some(&parent) = self.parents.get(&node) {
            let Some(&grandparent) = self.parents.get(&parent) else { return parent };
            self.parents.insert(node, grandparent);
            node = grandparent;
        }
        node
    }
}
