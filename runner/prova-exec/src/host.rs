//! The three ways in which a VM reaches the outside: [`RealHost`], a case's [`World`], and the
//! [`Sealed`] host of a table's rows. They share the file operations, and differ in where a path
//! may lead.

mod confinement;
mod files;
mod golden;
mod place;
mod process;
mod real;
mod sealed;
mod variables;
mod world;

pub(crate) use place::{Budget, Kind, Place};
pub use place::{is_escape, link_within};
pub use real::RealHost;
pub(crate) use sealed::Sealed;
pub use world::World;

type Answer<T = cadencia_vm::Reply> = Result<T, cadencia_vm::HostError>;
