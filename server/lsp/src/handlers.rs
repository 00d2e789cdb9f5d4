//! One file for each request: from LSP's parameters to a function of `prova-ide`, and back.

pub mod code_action;
pub mod code_lens;
pub mod commands;
pub mod coverage;
pub mod diagnostic;
pub mod hover;
pub mod inline_value;
pub mod list_tests;
pub mod mutate;
pub mod report_events;
pub mod run_program;
pub mod run_reaching;
pub mod run_test;
pub mod set_live;
pub mod sync;
