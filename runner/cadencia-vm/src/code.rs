//! A program at rest: instructions, types, functions, and the image that they are linked into.

pub mod function;
pub mod image;
pub mod instruction;
pub mod link;
pub mod native;
pub mod types;
