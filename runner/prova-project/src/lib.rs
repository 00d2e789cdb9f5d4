//! A project on disk, from its files and settings to a [`prova_exec::Plan`], and back to its files.
//!
//! ```text
//! Discovery ─► Project::catalog ─► Project::select ─► Project::plan ─► prova_exec::Pool::run
//!                    └─► Project::expand (a table's rows) ─┘
//! ```
//!
//! Every step but the first works on one file or one case, so its cost does not grow with the
//! project. Nothing here prints.

pub mod accept;
pub mod coverage;

mod atomic;
mod batches;
mod blocking;
mod catalog;
mod changed;
mod diagnostics;
mod discovery;
mod disk;
mod git;
mod history;
mod planning;
mod project;
mod properties;
mod reach;
mod root;
mod selection;
mod settings;
mod state;
mod tables;
mod writer;

pub use blocking::Blocking;
pub use cadencia_compiler::Mode;
pub use catalog::{Catalog, ID_SEPARATOR, Item, split_id};
pub use diagnostics::codes;
pub use discovery::{Discovery, EXTENSION, Found, is_source, is_valid_pattern};
pub use disk::{ReadError, decode_text, read_text, spelled_on_disk};
pub use git::{Checkout, Revision};
pub use history::History;
pub use planning::Problem;
pub use project::{Project, Texts};
pub use reach::{Effects, Reach, Tracked};
pub use root::{MixedProjects, SETTINGS_FILE, configured_root, find_root};
pub use selection::{Expand, Selected, Selector, UnknownId};
pub use settings::{Format, Kind, SETTINGS, Setting, Settings, SettingsError, Shard, parse_lang};
pub use state::{STATE_FOLDER, load_state, lock_state, store_state};
pub use tables::{ExpandedTable, Expansion, LinkedTable};
pub use writer::{FileChange, WriteError, apply_edits, write_files};
