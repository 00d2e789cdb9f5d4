//! The `prova` program: its arguments, commands and reports.

mod arguments;
mod bazel;
mod commands;
mod console;
mod exit;
mod report;
mod search;
mod signals;
mod usage;

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};

use prova_messages::execution::worker_panicked;

use console::Console;
use exit::{Abort, Exit};

/// Runs the command line `arguments`, whose first is the program's name, and gives its exit code.
pub fn main(arguments: &[OsString]) -> u8 {
    let mut console = Console::new();
    let command = AssertUnwindSafe(|| arguments::run(arguments, &mut console));
    // Trees are walked by recursion. A new stack is cheaper than a new thread.
    let result = stacker::grow(pulso_syntax::STACK_SIZE, || catch_unwind(command));
    let result = result.unwrap_or_else(|panic| {
        Err(Abort::new(Exit::RunnerError, worker_panicked(prova_exec::panic_text(&*panic))))
    });
    let exit = result.unwrap_or_else(|abort| console.abort(&abort));
    console.finish(exit).code()
}
