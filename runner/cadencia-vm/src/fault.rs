//! Why an instruction could not finish. One word wide, so that the interpreter's results stay in
//! registers.

use std::collections::TryReserveError;

use prova_messages::{Message, runtime};

use crate::{Assertion, HostError, RuntimeError, Stop};

#[derive(Debug)]
pub struct Fault(pub Box<Cause>);

#[derive(Debug)]
pub enum Cause {
    /// One that `tente` can catch.
    Error(RuntimeError),
    Memory,
    Assertion(Assertion, String),
    /// `sistema.sair`, which ends the nearest `rodar`.
    Exit(i64),
    Stop(Stop),
}

impl From<Cause> for Fault {
    #[cold]
    fn from(cause: Cause) -> Self {
        Self(Box::new(cause))
    }
}

impl From<Stop> for Fault {
    fn from(stop: Stop) -> Self {
        Cause::Stop(stop).into()
    }
}

impl From<TryReserveError> for Fault {
    fn from(_: TryReserveError) -> Self {
        Self::memory()
    }
}

impl From<HostError> for Fault {
    fn from(error: HostError) -> Self {
        match error {
            HostError::Io(message) => Self::error("io", message),
            HostError::Argument(message) => Self::argument(message),
            HostError::Memory => Self::memory(),
            HostError::Interrupted => Stop::Interrupted.into(),
            HostError::Exit(code) => Stop::Exited(code).into(),
        }
    }
}

impl Fault {
    #[cold]
    pub fn error(code: &str, message: Message) -> Self {
        Cause::Error(RuntimeError { code: code.to_owned(), message, is_fatal: false }).into()
    }

    #[cold]
    pub fn memory() -> Self {
        Cause::Memory.into()
    }

    #[cold]
    pub fn argument(message: Message) -> Self {
        Self::error("argumento", message)
    }

    #[cold]
    pub fn overflow(operation: std::fmt::Arguments<'_>) -> Self {
        Self::error("estouro", runtime::overflow(operation))
    }

    /// An integer operator failed on these operands.
    #[cold]
    #[inline(never)]
    pub fn arithmetic(a: i64, operator: &'static str, b: i64) -> Self {
        match operator {
            "/" | "%" if b == 0 => Self::error("divisao_por_zero", runtime::division_by_zero()),
            "<<" | ">>" => Self::argument(runtime::bad_shift(b)),
            "-" if a == 0 => Self::overflow(format_args!("-({b})")),
            "-" if b != i64::MIN => Self::arithmetic(a, "+", -b),
            // Operands may have been swapped or negated for speed, which the message must not show.
            "+" | "*" if (a.unsigned_abs(), a) < (b.unsigned_abs(), b) => {
                Self::arithmetic(b, operator, a)
            }
            "+" if b < 0 => Self::overflow(format_args!("{a} - {}", b.unsigned_abs())),
            _ => Self::overflow(format_args!("{a} {operator} {b}")),
        }
    }

    #[cold]
    #[inline(never)]
    pub fn list_index(index: u64, len: u64) -> Self {
        let index = index as i64;
        let message = match len {
            0 => runtime::index_in_empty_list(index),
            _ => runtime::index_outside_list(index, len, len - 1),
        };
        Self::error("indice", message)
    }

    #[cold]
    #[inline(never)]
    pub fn text_index(index: u64, len: usize) -> Self {
        let index = index as i64;
        let message = match len {
            0 => runtime::index_in_empty_text(index),
            _ => runtime::index_outside_text(index, len, len - 1),
        };
        Self::error("indice", message)
    }

    #[cold]
    #[inline(never)]
    pub fn null() -> Self {
        Self::error("nulo", runtime::unwrapped_null())
    }

    #[cold]
    #[inline(never)]
    pub fn size_changed() -> Self {
        Self::argument(runtime::size_changed())
    }

    #[cold]
    pub fn unordered() -> Self {
        Self::argument(runtime::unordered())
    }
}
