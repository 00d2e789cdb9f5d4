//! From a [`Plan`] to [`Event`]s: the worker pool, a case's world, outcomes and diffs.
//!
//! This crate knows no syntax and no salsa, so a run holds on to nothing that an edit must wait
//! for. It never prints: every reader renders the same events.

pub mod diff;
pub mod paths;

mod assertion;
mod capture;
mod case;
mod encoding;
mod event;
mod failure;
mod host;
mod plan;
mod pool;
mod prints;
mod program;
mod property;
mod rows;
mod schedule;
mod source_file;
mod tree;
mod visible;
mod worker;

pub use capture::Output;
pub use case::{CaseHost, CaseRun, Progress};
pub use encoding::{Encoding, NotText};
pub use event::{CaseId, Counts, Event, Footprint, Outcome, Verdict, microseconds};
pub use failure::{Change, Failure, Frame, Line, Location, Span, Tone, Update};
pub use host::{RealHost, World, is_escape, link_within};
pub use plan::{Action, Case, DEFAULT_PROFILE, Hooks, Options, Plan, Step, Steps};
pub use pool::{Cancel, Pool, panic_text};
pub use prints::Print;
pub use program::Program;
pub use property::{Argument, Constants, Counterexample, Example, Memory, Property};
pub use rows::{Row, Rows, TableProgram};
pub use source_file::{Columns, Position, SourceFile, with_line_ends};
pub use tree::{Entry, KEEP_FILE, Tree};
pub use visible::{harmless, one_line};
pub use worker::{Job, Worker};
