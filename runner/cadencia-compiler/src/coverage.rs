//! What a coverage counter counts.

/// The instances of a generic function each have their own counters: add up those with the same
/// site and probe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Probe {
    /// Calls of a function or a closure. The site is its body.
    Function,
    Statement,
    /// One way out of a `se`, an `escolha` or a `??`, counted from 0. The site is the whole decision.
    Branch(u32),
}

impl Probe {
    /// The probe of a [`cadencia_vm::Counter::number`].
    pub fn of(number: u32) -> Self {
        match number {
            0 => Self::Function,
            1 => Self::Statement,
            _ => Self::Branch(number - 2),
        }
    }

    pub(crate) fn number(self) -> u32 {
        match self {
            Self::Function => 0,
            Self::Statement => 1,
            Self::Branch(way) => way + 2,
        }
    }
}
