//! The language server and the debug adapter, which editors start.

use std::process::ExitCode;

use prova_messages::{Lang, editor};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::io::Result<ExitCode> {
    start_logging();
    // Editors add options of their own, such as `--clientProcessId`, after the first.
    match std::env::args_os().nth(1).unwrap_or("--stdio".into()).to_str() {
        Some("--stdio") => return prova_server::serve_stdio(),
        Some("--dap") => return prova_dap::supervise(),
        Some(prova_dap::WORKER_ARGUMENT) => return prova_dap::serve(),
        Some("--version" | "-V") => println!("prova-lsp {}", env!("CARGO_PKG_VERSION")),
        Some("--help" | "-h") => println!("{}", editor::usage().get(lang())),
        _ => {
            eprintln!("{}", editor::usage().get(lang()));
            return Ok(ExitCode::from(2));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn lang() -> Lang {
    let named = std::env::var("PROVA_LANG").ok();
    named.as_deref().and_then(prova_project::parse_lang).unwrap_or_default()
}

/// To stderr, since stdout is the protocol's.
fn start_logging() {
    let chosen = std::env::var("PROVA_LOG").ok().and_then(|filter| filter.parse().ok());
    let filter = chosen.unwrap_or(Targets::new().with_default(LevelFilter::ERROR));
    let layer = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    tracing_subscriber::registry().with(layer).with(filter).init();
}
