//! What a Pulso program means: its files, names, types and declared tests, as salsa queries.
//!
//! ```text
//! parse ─► items ─► header ─► signature ─► body
//! a file    Decls    one Decl each, with ranges relative to it
//! ```
//!
//! The cuts are placed so that an edit inside a body re-infers that body alone. `items` runs on
//! every edit, but gives each declaration its own green node, which compares equal when only its
//! neighbours changed. `signature` is `header` without positions, so it stays equal while a body is
//! typed. Nothing here does I/O: texts come from a [`SourceLoader`].

pub mod body;

mod attributes;
mod check;
mod cycles;
mod db;
mod decl;
mod declared_tests;
mod diagnostics;
mod finite;
mod groups;
mod header;
mod imports;
mod items;
mod library;
mod names;
mod reach;
mod resolver;
mod signatures;
mod snippet;
mod suggestions;
mod table;
mod ty;
mod type_names;
mod type_properties;

pub use attributes::{ATTRIBUTE_NAMES, TestAttributes};
pub use body::{Body, Literal};
pub use check::{body, global_type};
pub use db::{Database, Db, File, QueryLog, Source, SourceLoader, parse};
pub use decl::{Decl, DeclKind};
pub use declared_tests::{DeclaredTest, Setup, TestKind, declared_tests, setup};
pub use diagnostics::{
    decl_diagnostics, file_diagnostics, has_errors, syntax_diagnostics, withheld_diagnostics,
};
pub use groups::visible_group_bindings;
pub use header::header_references;
pub use imports::{import_path, imported_decl, imported_module};
pub use items::{declarations, members};
pub use library::{BuiltinType, LIBRARY_MODULES, library_file, library_files, prelude};
pub use names::{Reference, Scope, Target, entry_point, is_public, methods, scope};
pub use reach::{all_declarations, dependencies, fingerprint};
pub use signatures::{Param, Signature, Variant, signature};
pub use snippet::snippet;
pub use table::{Table, table};
pub use ty::{Instance, Ty};
pub use type_properties::find_within;
