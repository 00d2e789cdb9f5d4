//! The language server. This is the only crate that knows LSP; the features are in `prova-ide`.
//!
//! ```text
//! stdin ─► transport ─► workspace (edits, in order) ─► refresh (what is pushed) ─┐
//!              └─► handlers, each on a worker with a snapshot ─► runs ───────────┴─► outbox
//! ```
//!
//! To add a request: write a file in `handlers/` on [`server::Server::read`], then name it in
//! `backend.rs`, with its capability.

mod backend;
mod client;
mod convert;
mod disk;
mod editing;
mod handlers;
mod live;
mod markup;
mod outbox;
mod progress;
mod project;
mod protocol;
mod publish;
mod queue;
mod refresh;
mod runs;
mod server;
mod snapshot;
mod transport;
mod uris;
mod view;
mod workspace;

use std::io;
use std::process::ExitCode;

use pulso_syntax::STACK_SIZE;

use crate::outbox::Outbox;
use crate::server::Server;

/// Each costs megabytes of the allocator's pages. A request that waits for one holds no snapshot.
const REQUEST_WORKERS: usize = 6;

/// Serves one client on stdin and stdout, until it leaves.
pub fn serve_stdio() -> io::Result<ExitCode> {
    // With many threads that each hold little, huge pages would be a third of the server's memory.
    #[cfg(target_os = "linux")]
    rustix::thread::disable_transparent_huge_pages(true).ok();
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .max_blocking_threads(REQUEST_WORKERS)
        .thread_stack_size(STACK_SIZE)
        .build()?;
    let server = Server::start(Outbox::new(io::stdout()))?;
    #[cfg(unix)]
    end_runs_on_signal(server.clone())?;
    let handle = runtime.handle().clone();
    let reader = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
        let service = backend::service(server.clone());
        transport::serve(service, io::stdin().lock(), &server.outbox, &handle)
    })?;
    let was_shut_down = reader.join().unwrap_or(false);
    runtime.shutdown_background();
    Ok(if was_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A test's processes are in groups of their own, which the signal does not reach.
#[cfg(unix)]
fn end_runs_on_signal(server: std::sync::Arc<Server>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM])?;
    std::thread::spawn(move || {
        signals.forever().next();
        server.runs.close(transport::PATIENCE);
        std::process::exit(130);
    });
    Ok(())
}
