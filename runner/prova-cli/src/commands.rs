//! The commands, one to a file.

mod accept;
mod bench;
mod bytecode;
mod check;
mod completions;
mod explain;
mod fmt;
mod init;
mod list;
mod mutate;
mod run;
mod test;

use std::path::Path;

use clap::Arg;
use prova_exec::paths::name_from;
use prova_messages::{Message, cli as text};
use prova_project::FileChange;

use crate::arguments::{Options, Words};
use crate::console::Console;
use crate::exit::{Abort, Exit, Outcome};
use crate::signals::Signals;

pub(crate) struct Subcommand {
    pub(crate) name: &'static str,
    /// What follows the options in its usage line.
    pub(crate) usage: &'static str,
    pub(crate) about: fn() -> Message,
    pub(crate) arguments: fn(Words) -> Vec<Arg>,
    pub(crate) run: fn(&Options, &mut Console) -> Outcome,
}

pub(crate) const COMMANDS: &[Subcommand] = &[
    test::COMMAND,
    list::COMMAND,
    check::COMMAND,
    fmt::COMMAND,
    run::COMMAND,
    accept::COMMAND,
    bench::COMMAND,
    mutate::COMMAND,
    init::COMMAND,
    explain::COMMAND,
    bytecode::COMMAND,
    completions::COMMAND,
];

/// Changes the user's files, or says exactly which were changed before that failed. A signal
/// does not stop it halfway.
fn write_files(root: &Path, changes: &[FileChange], signals: &Signals) -> Outcome<()> {
    signals.deferred(|| prova_project::write_files(root, changes)).map_err(|error| {
        let written: Vec<String> = error.written.iter().map(|path| name_from(root, path)).collect();
        let account = match written.is_empty() {
            true => text::nothing_was_written(),
            false => text::already_written(written.join(", ")),
        };
        let message = text::cannot_write(name_from(root, &error.path), error.cause);
        Abort::new(Exit::Failure, message).with_hint(account)
    })
}
