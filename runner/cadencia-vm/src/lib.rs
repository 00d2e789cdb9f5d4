//! Cadência: a register machine with typed instructions on untagged words.
//!
//! A compiler makes one [`Function`] at a time, a [`Linker`] joins them into an immutable
//! [`Image`], and any number of [`Vm`]s run that image, each with its own stack, globals and heap.
//! A VM reaches the outside only through a [`Host`]. This crate knows no syntax, and failures are
//! data.

mod code;
mod failure;
mod fault;
mod heap;
mod host;
mod natives;
mod optimise;
mod range;
mod value;
mod vm;

pub use code::function::{Function, Handler, Mark, Variable};
pub use code::image::{Counter, FileId, FunctionId, GlobalId, Image, Origin, Site, SourceFile};
pub use code::instruction::{Label, Op, Slot, Symbol};
pub use code::link::Linker;
pub use code::native::Native;
pub use code::types::{Field, Kind, Type, TypeId, Variant};
pub use failure::{Assertion, Failure, FailureKind, Frame, RuntimeError, Stack, Stop};
pub use host::{Context, Execution, Host, HostError, Reply, Request, Stream};
pub use value::{Children, Difference, Parts, RealRepr, Shape, Step, Value, View};
pub use vm::{Interrupt, Limits, Pause, Vm};
