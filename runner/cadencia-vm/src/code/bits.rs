//! A fixed-size set of small numbers, for data flow.

use smallvec::{SmallVec, smallvec};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bits(SmallVec<[u64; 2]>);

impl Bits {
    pub fn new(size: usize) -> Self {
        Self(smallvec![0; size.div_ceil(64)])
    }

    pub fn contains(&self, bit: usize) -> bool {
        self.0.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
    }

    pub fn set(&mut self, bit: usize, value: bool) {
        let word = &mut self.0[bit / 64];
        *word = *word & !(1 << (bit % 64)) | u64::from(value) << (bit % 64);
    }

    pub fn clear_from(&mut self, bit: usize) {
        if let Some((first, rest)) = self.0.get_mut(bit / 64..).and_then(<[u64]>::split_first_mut) {
            *first &= (1 << (bit % 64)) - 1;
            rest.fill(0);
        }
    }

    /// Says whether anything changed.
    pub fn intersect(&mut self, other: &Self) -> bool {
        self.combine(other, |a, b| a & b)
    }

    /// Says whether anything changed.
    pub fn unite(&mut self, other: &Self) -> bool {
        self.combine(other, |a, b| a | b)
    }

    pub fn subtract(&mut self, other: &Self) {
        self.combine(other, |a, b| a & !b);
    }

    fn combine(&mut self, other: &Self, operator: impl Fn(u64, u64) -> u64) -> bool {
        let mut changed = false;
        for (word, other) in self.0.iter_mut().zip(&other.0) {
            let combined = operator(*word, *other);
            changed |= combined != *word;
            *word = combined;
        }
        changed
    }
}
