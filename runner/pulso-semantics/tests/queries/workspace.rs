//! A database over texts in memory, which logs the queries that it executes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use prova_messages::Lang;
use pulso_semantics::{Database, Db, File, QueryLog, Source, file_diagnostics};

pub struct Workspace {
    pub db: Database,
    pub executed: QueryLog,
}

impl Workspace {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let executed = QueryLog::default();
        let db = Database::observed("/project".into(), Arc::new(Source::Missing), &executed);
        let mut workspace = Self { db, executed };
        files.iter().for_each(|(name, text)| workspace.write(name, text));
        workspace
    }

    pub fn write(&mut self, name: &str, text: &str) {
        self.db.set_source(&path(name), Source::Text(text.into()));
    }

    pub fn file(&self, name: &str) -> File {
        self.db.file(&path(name))
    }

    pub fn errors(&self, file: File) -> Vec<String> {
        let describe = |error: prova_messages::Diagnostic| {
            let (code, message) = (error.code.name, error.message.get(Lang::English));
            format!(
                "{code} at {:?} `{}`: {message}",
                error.range,
                &file.text(&self.db)[error.range]
            )
        };
        file_diagnostics(&self.db, file).into_iter().map(describe).collect()
    }
}

fn path(name: &str) -> PathBuf {
    Path::new("/project").join(format!("{name}.pulso"))
}

/// How often a seeded test repeats: `usual`, or `PROVA_ROUNDS` for a longer search.
pub fn rounds(usual: usize) -> usize {
    std::env::var("PROVA_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())
}
