//! What only the queries themselves can show: which of them run, and what they keep.

mod incremental;
mod library;
mod reference;
mod robustness;
mod workspace;
