//! The compiler, from source text to the bytecode and to what that does when it runs.

mod bytecode;
mod equivalence;
mod generator;
mod incremental;
mod limits;
mod program;
mod running;
