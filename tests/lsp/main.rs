//! prova-lsp, driven over stdio as an editor drives it.

mod catalog;
mod client;
mod coverage;
mod diagnostics;
mod editing;
mod finding;
mod incremental;
mod inline_values;
mod large;
mod lenses;
mod lifecycle;
mod live;
mod results;
mod runs;
mod soak;
mod transcript;
mod wire;
mod workspace;
