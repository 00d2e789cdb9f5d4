//! Why a VM stopped before its call returned.

use prova_messages::Message;

use crate::{FunctionId, Site, Value};

/// The frames stay alive after any stop, for [`Vm::stack`](crate::Vm::stack) and the debugger.
#[derive(Clone, Debug)]
pub enum Stop {
    Failed(Box<Failure>),
    /// `ignorar`, with its reason.
    Ignored(String),
    /// `suponha` of something false.
    Discarded,
    /// `sistema.sair` outside any `rodar`.
    Exited(i64),
    /// The [`Interrupt`](crate::Interrupt) was raised. The VM can be resumed.
    Interrupted,
    /// [`Limits::steps`](crate::Limits::steps) were taken.
    OutOfSteps,
    /// A statement met the VM's [`Pause`](crate::Pause). The VM can be resumed.
    Paused,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: FailureKind,
    pub stack: Stack,
}

#[derive(Clone, Debug)]
pub enum FailureKind {
    /// `message` is the user's, and is often empty.
    Assertion { assertion: Assertion, message: String },
    /// An error that nothing caught.
    Error(RuntimeError),
}

#[derive(Clone, Debug)]
pub enum Assertion {
    /// `assert`.
    False,
    /// `assert` of a comparison.
    Comparison { left: Value, right: Value },
    /// `assert_eq`.
    NotEqual { actual: Value, expected: Value },
    /// `assert_eq` against `_`.
    Hole { actual: Value },
    /// `assert_ne`.
    Equal { value: Value },
    /// `assert_perto`.
    NotNear { actual: f64, expected: f64, tolerance: f64 },
    /// `assert_erro`, whose closure returned.
    NoError { result: Value },
    /// `assert_erro`, whose closure failed with a message that lacks `wanted`.
    OtherError { actual: String, wanted: String },
    /// `assert_arquivo` or `assert_pasta`.
    Golden,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuntimeError {
    pub code: String,
    /// A program sees only the Portuguese.
    pub message: Message,
    /// The VM ran out of memory. A program can raise the code `memoria`, but cannot set this.
    pub is_fatal: bool,
}

/// The calls in progress, innermost first, without the library's own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stack {
    /// At most [`Stack::KEPT`] from each end.
    pub frames: Vec<Frame>,
    /// How many were left out after the first [`Stack::KEPT`].
    pub omitted: usize,
}

impl Stack {
    pub const KEPT: usize = 50;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub function: FunctionId,
    pub site: Site,
    /// Its place on the VM's stack, from the outermost, with library frames counted.
    pub depth: usize,
}
