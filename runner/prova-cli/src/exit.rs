//! How the program ends.

use prova_messages::Message;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Success,
    /// A case did not pass, or a file has an error.
    Failure,
    /// Wrong usage or configuration.
    Usage,
    RunnerError,
    NoCases,
    Interrupted,
    /// A run was cut short because nobody reads its report. A shell shows the same for SIGPIPE.
    OutputClosed,
    /// What a program gave to `sistema.sair`.
    Program(u8),
}

impl Exit {
    pub(crate) fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Failure => 1,
            Self::Usage => 2,
            Self::RunnerError => 3,
            Self::NoCases => 4,
            Self::Interrupted => 130,
            Self::OutputClosed => 141,
            Self::Program(code) => code,
        }
    }

    pub(crate) fn failure_if(has_failed: bool) -> Self {
        if has_failed { Self::Failure } else { Self::Success }
    }
}

/// Why a command cannot go on.
#[derive(Debug)]
pub(crate) struct Abort {
    pub(crate) exit: Exit,
    /// The error, and then its hints. Empty if it has been shown already.
    pub(crate) lines: Vec<Message>,
}

pub(crate) type Outcome<T = Exit> = Result<T, Abort>;

impl Abort {
    pub(crate) fn new(exit: Exit, message: Message) -> Self {
        Self { exit, lines: vec![message] }
    }

    pub(crate) fn usage(message: Message) -> Self {
        Self::new(Exit::Usage, message)
    }

    pub(crate) fn shown(exit: Exit) -> Self {
        Self { exit, lines: Vec::new() }
    }

    pub(crate) fn with_hint(mut self, hint: impl Into<Option<Message>>) -> Self {
        self.lines.extend(hint.into());
        self
    }
}
