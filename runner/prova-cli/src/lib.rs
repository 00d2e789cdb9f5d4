//! The `prova` program: its arguments, commands and reports.

mod arguments;
mod bazel;
mod commands;
mod console;
mod exit;
mod faults;
mod report;
mod search;
mod signals;
mod usage;

use std::ffi::OsString;

use prova_messages::cli as text;

use console::{BOLD, Console};
use exit::{Abort, Exit};

/// Runs the command line `arguments`, whose first is the program's name, and gives its exit code.
pub fn main(arguments: &[OsString]) -> u8 {
    let mut console = Console::new();
    faults::listen();
    let command = || arguments::run(arguments, &mut console);
    // Trees are walked by recursion. A new stack is cheaper than a new thread.
    let result = stacker::grow(pulso_syntax::STACK_SIZE, || faults::caught(command));
    let result = result.unwrap_or_else(|fault| Err(Abort::new(Exit::RunnerError, fault)));
    let mut exit = result.unwrap_or_else(|abort| console.abort(&abort));
    if let Some(account) = faults::account() {
        console.flush();
        console.err.labelled(BOLD, text::hint(), &account);
        exit = Exit::RunnerError;
    }
    console.finish(exit).code()
}
