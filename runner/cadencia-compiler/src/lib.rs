//! Compiles Pulso's typed bodies to Cadência bytecode, and links them into an image.
//!
//! ```text
//! body ─► unit ─► image
//!         a salsa query for each instance and mode; `link` is a plain function
//! ```
//!
//! An instance is a declaration with its type arguments. Its unit names other code by symbol and
//! holds only positions relative to its declaration, so an edit recompiles the instances of the
//! edited function and nothing else. Optimisation across functions is the VM linker's job.

mod assembler;
mod constant;
mod coverage;
mod intrinsic;
mod layout;
mod limits;
mod link;
mod lower;
mod statements;
mod unit;

pub use coverage::Probe;
pub use limits::{Problem, limit_diagnostics};
pub use link::{Entry, Program, link, precompile};
pub use statements::statements;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    #[default]
    Normal,
    /// The plainest translation, which tests compare with the normal one.
    Unoptimised,
    /// Unoptimised, with variables' names and a place to pause at each statement. There is also
    /// one after each call, which is told apart by its empty range.
    Debug,
    /// With a counter for each [`Probe`].
    Coverage,
}

impl Mode {
    fn optimises(self) -> bool {
        matches!(self, Self::Normal | Self::Coverage)
    }
}
