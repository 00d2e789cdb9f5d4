//! Times Prova beside its fastest peers, on the same work and in the same run.
//!
//! ```text
//! cargo bench --bench peers                    everything
//! cargo bench --bench peers -- suite/10000     the rows whose name holds one of these words
//! ```
//!
//! The peers are looked for in `PATH` and in `.tools/`, and installed there if they are missing.
//! `PROVA_BASELINE` may name another build of `prova`, which then runs the suites and programs too.

mod debugger;
mod editing;
mod explorer;
mod growth;
mod lsp;
mod measure;
mod mutation;
mod programs;
mod server;
mod suites;
mod tools;
mod watching;

use std::path::PathBuf;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let filters = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let bench = Bench { filters, work: tempfile::tempdir()? };
    suites::run(&bench)?;
    watching::run(&bench)?;
    programs::run(&bench)?;
    mutation::run(&bench)?;
    explorer::run(&bench)?;
    server::run(&bench)?;
    debugger::run(&bench)?;
    editing::run(&bench)?;
    growth::run(&bench)?;
    Ok(())
}

pub struct Bench {
    filters: Vec<String>,
    work: tempfile::TempDir,
}

impl Bench {
    /// Whether the row with that name was asked for.
    pub fn wants(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter))
    }

    /// A new folder for generated files, which is removed at the end.
    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.work.path().join(name);
        std::fs::create_dir_all(&folder)?;
        Ok(folder)
    }
}
