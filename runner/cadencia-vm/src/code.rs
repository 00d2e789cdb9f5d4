//! A program at rest: instructions, types, functions, and the image that they are linked into.

pub mod bits;
mod disassemble;
pub mod effects;
pub mod flow;
pub mod function;
pub mod image;
pub mod instruction;
pub mod layout;
pub mod link;
pub mod native;
mod roots;
mod specialise;
pub mod types;
mod verify;
