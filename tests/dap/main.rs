//! `prova-lsp --dap`, driven over its standard streams as an editor drives it.

mod backwards;
mod breakpoints;
mod client;
mod launching;
mod lifetime;
mod properties;
mod stepping;
mod variables;
