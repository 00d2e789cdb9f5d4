//! Every sentence that a user reads, in Portuguese and English, and the diagnostic that carries
//! them.
//!
//! A [`Message`] holds both languages, so the code that finds a problem never knows who will read
//! about it, and changing the language invalidates no query.

mod diagnostic;
mod message;
mod spelling;

pub mod codes;

// The catalogue, one module for each part of the product.
pub mod bench;
pub mod checker;
pub mod cli;
pub mod compiler;
pub mod debugger;
pub mod editing;
pub mod editor;
pub mod execution;
pub mod mutation;
pub mod project;
pub mod property;
pub mod runtime;
pub mod syntax;

pub use codes::Code;
pub use diagnostic::{Diagnostic, Edit, Fix, Severity};
pub use message::{Argument, Lang, Message};
pub use spelling::{fold, nearest};
