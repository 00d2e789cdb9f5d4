//! `prova-lsp --dap`: a debugger for test cases and programs that can also go backwards.
//!
//! ```text
//! inbox ─► adapter ─► session ─► timeline ─► machine ─► tape ─► outside
//!          before a   requests   checkpoints  the executor's    a case's world,
//!          launch     and stops  and replay   `CaseRun`         or the real one
//! ```
//!
//! One thread runs the program in short slices and answers requests between them. A moment of a
//! run is the number of statements begun. Since a VM is deterministic once its host's replies are
//! recorded, going back is running forward from an earlier copy.

mod adapter;
mod breakpoints;
mod client;
mod clock;
mod evaluate;
mod inbox;
mod launch;
mod machine;
mod outside;
mod points;
mod protocol;
mod session;
mod tape;
mod timeline;

use std::io;
use std::process::{Command, ExitCode, Stdio};

/// The argument with which [`supervise`] starts this executable again, to have it call [`serve`].
pub const WORKER_ARGUMENT: &str = "--dap-worker";

/// Serves standard input and output through a second process. However this one is ended, even by
/// SIGKILL, the other sees its input close, and ends the debugged program's processes and files.
pub fn supervise() -> io::Result<ExitCode> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(WORKER_ARGUMENT).stdin(Stdio::piped());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut worker = command.spawn()?;
    if let Some(mut requests) = worker.stdin.take() {
        // The `dyn` keeps `io::copy` from using splice(2). With a socket for input, as Node gives,
        // that holds the pipe's lock while it waits, and the worker cannot read what is there.
        std::thread::spawn(move || io::copy(&mut io::stdin() as &mut dyn io::Read, &mut requests));
    }
    Ok(if worker.wait()?.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Serves standard input and output until the client disconnects or the input ends.
pub fn serve() -> io::Result<ExitCode> {
    let thread = std::thread::Builder::new().stack_size(pulso_syntax::STACK_SIZE);
    let engine = thread.spawn(|| adapter::Adapter::new(inbox::Inbox::of_stdin()).serve())?;
    Ok(if engine.join().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
