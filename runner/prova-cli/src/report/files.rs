//! The files that reports are written to.

use std::path::Path;

use prova_messages::cli as text;
use prova_messages::execution::io_cause;
use prova_messages::project::wrong_value;
use prova_project::{SETTINGS_FILE, Settings, is_source};

use crate::exit::{Abort, Outcome};

/// Refuses before the run what could only fail after it, or would destroy the user's work, as
/// `prova test --junit conta.pulso` would.
pub(crate) fn check_destinations(settings: &Settings) -> Outcome<()> {
    let wrong = |option, wanted, path: &Path| {
        Err(Abort::usage(text::but_got(wrong_value(option, wanted), path.display())))
    };
    for (option, path) in [("--junit", &settings.junit), ("--lcov", &settings.lcov)] {
        let Some(path) = path else { continue };
        if is_source(path) || path.ends_with(SETTINGS_FILE) {
            return Err(Abort::usage(text::report_over_source(option, path.display())));
        }
        if path.is_dir() || path == "" || path == "-" {
            return wrong(option, text::a_file_name(), path);
        }
    }
    match &settings.html {
        Some(path) if path.is_file() => wrong("--html", text::a_folder_name(), path),
        _ => Ok(()),
    }
}

/// Writes a report that was asked for, with the folders that it needs.
pub(super) fn save(path: &Path, content: &[u8]) -> Outcome<()> {
    let saved = path
        .parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .and_then(|()| std::fs::write(path, content));
    saved.map_err(|error| Abort::usage(text::cannot_write(path.display(), io_cause(&error))))
}
