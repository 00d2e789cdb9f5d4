//! The numbers that an `Intervalo` stands for.

use crate::code::layout::RANGE_WIDTH;

/// A range that is not empty, in the one form that all equal ranges share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Steps {
    pub first: i64,
    pub last: i64,
    pub step: i64,
}

impl Steps {
    /// Reads the start of `slots`. A step other than 1 comes from the library, which always gives
    /// it an end that is included and is one of the numbers.
    pub fn of(slots: &[u64]) -> Option<Self> {
        let [first, end, inclusive, step] = [0, 1, 2, 3].map(|offset| slots[offset] as i64);
        let last = if inclusive == 0 { end.checked_sub(1)? } else { end };
        let step = if first == last { 1 } else { step };
        (step < 0 || first <= last).then_some(Self { first, last, step })
    }

    pub fn slots(steps: Option<Self>) -> [u64; RANGE_WIDTH] {
        let slots = steps.map_or([0, 0, 0, 1], |steps| [steps.first, steps.last, 1, steps.step]);
        slots.map(|slot| slot as u64)
    }

    /// One less than how many numbers there are, which always fits.
    pub fn last_index(self) -> u64 {
        self.first.abs_diff(self.last) / self.step.unsigned_abs()
    }

    pub fn nth(self, index: u64) -> i64 {
        self.first.wrapping_add((index as i64).wrapping_mul(self.step))
    }

    pub fn contains(self, n: i64) -> bool {
        (self.first.min(self.last)..=self.first.max(self.last)).contains(&n)
            && n.abs_diff(self.first).is_multiple_of(self.step.unsigned_abs())
    }

    pub fn reversed(self) -> Self {
        Self { first: self.last, last: self.first, step: -self.step }
    }

    /// Every `n`-th number, unless the distance between them is too large for an integer.
    pub fn every(self, n: i64) -> Option<Self> {
        let last = self.nth(self.last_index() / n as u64 * n as u64);
        let step = if last == self.first { 1 } else { self.step.checked_mul(n)? };
        (step != i64::MIN).then_some(Self { last, step, ..self })
    }
}
