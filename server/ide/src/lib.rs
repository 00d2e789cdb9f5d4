//! Editor features. Each is a function from an [`Analysis`], a snapshot of one project, to plain
//! data with byte ranges. This crate knows nothing of LSP, URIs or the client.
//!
//! A [`Host`] owns the project and takes its changes. What salsa cannot hold, because it comes
//! from running code, is shared by all of the host's snapshots: results, table rows, and the index
//! that tells when either has gone out of date.

pub mod actions;
pub mod catalog;
pub mod coverage;
pub mod diagnostics;
pub mod editing;
pub mod hover;
pub mod importers;
pub mod inline_values;
pub mod lenses;
pub mod live;
pub mod mutation;
pub mod runs;
pub mod sweep;
pub mod values;

mod analysis;
mod counterexample;
mod failures;
mod freshness;
mod lines;
mod moving;
mod results;
mod rows;

pub use analysis::{Analysis, Host, Revision};
pub use freshness::Touched;
pub use results::Recorder;
