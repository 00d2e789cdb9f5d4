//! Mutation testing: changes the code one place at a time, and sees whether any case notices.
//!
//! ```text
//! mutants ─► Campaign::run_suite ─► Campaign::run_mutants ─► a Fate for each ─► Score
//!            once, with coverage    each a case of the same pool
//! ```
//!
//! A mutant is an edit to an unsaved copy of a file, so what is shown is exactly what ran, and the
//! checker throws out what makes no sense. salsa then checks and compiles only the edited
//! declaration. Nothing here writes a file or prints.

mod campaign;
mod changes;
mod covering;
mod excerpt;
mod mutant;
mod score;
mod targets;
mod trial;
mod workbench;

pub use campaign::{Campaign, Suite};
pub use mutant::{Kind, Mutant};
pub use score::{Fate, Score};
pub use targets::{is_for_tests, is_named_as_test, mutants_in, mutants_of};
