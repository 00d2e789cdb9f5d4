//! Navigating, understanding and writing code.
//!
//! Three things underlie every feature. [`occurrences`] says what each name in a declaration means,
//! [`typed`] gives the type of a piece of its text, and [`index`] says which files are worth
//! looking at, so that nothing has to check the whole project.

pub mod calls;
pub mod completion;
pub mod folding;
pub mod formatting;
pub mod hints;
pub mod library;
pub mod moves;
pub mod navigation;
pub mod outline;
pub mod reaching;
pub mod references;
pub mod rename;
pub mod signature;
pub mod tokens;

pub(crate) mod explanation;
pub(crate) mod fixes;
pub(crate) mod imports;
pub(crate) mod index;
pub(crate) mod new_test;

mod attributes;
mod description;
mod import_paths;
mod matching;
mod occurrences;
mod symbol;
mod syntax;
mod typed;

use pulso_semantics::File;
use text_size::TextRange;

pub use symbol::SymbolKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileRange {
    pub file: File,
    pub range: TextRange,
}
