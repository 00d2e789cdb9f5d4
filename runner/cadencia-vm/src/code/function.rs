//! One compiled function, before linking. It holds no id and no absolute position, so it stays
//! valid while the rest of the program changes.

use std::ops::Range;

use smol_str::SmolStr;
use text_size::TextRange;

use super::instruction::{Label, Op, Slot, Symbol};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Function {
    /// As a call stack shows it.
    pub name: SmolStr,
    /// Its function type. A method's receiver is the first parameter.
    pub signature: Symbol,
    /// Whether it reads its closure from the slot after the parameters.
    pub has_captures: bool,
    /// One more than the highest slot that it uses.
    pub frame_size: u16,
    pub code: Box<[Op]>,
    /// What [`Op::LoadText`] loads.
    pub texts: Box<[SmolStr]>,
    /// In the order of their instructions.
    pub marks: Box<[Mark]>,
    /// Inner ones first.
    pub handlers: Box<[Handler]>,
    /// Only in debug mode, in the order of their declarations.
    pub variables: Box<[Variable]>,
}

/// The source of the instructions from `at` to the next mark. Calls, loops, statements, counters
/// and whatever can fail or allocate need the right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mark {
    pub at: Label,
    /// Relative to the function's [`Origin`](crate::Origin).
    pub range: TextRange,
}

/// A `tente`. Entering and leaving it takes no instruction.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Handler {
    pub covers: Range<Label>,
    pub target: Label,
    /// Gets two texts: the error's code and its message.
    pub dst: Slot,
}

/// A name for the debugger. The collector keeps its value for as long as it is in scope.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub name: SmolStr,
    /// A [`Type::Cell`](crate::Type::Cell) is shown as its content.
    pub ty: Symbol,
    pub slot: Slot,
    /// From just after it is initialised.
    pub scope: Range<Label>,
    /// Whether it belongs to an enclosing function, and was copied here from the closure.
    pub captured: bool,
}
