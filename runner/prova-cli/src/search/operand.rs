//! Tells a path from a line, an id and a part of a name.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use prova_exec::paths::normalized;
use prova_project::{configured_root, is_source, split_id};

pub(super) enum Operand {
    Path(PathBuf),
    Line(PathBuf, u32),
    /// A file, and the names after it.
    Id(PathBuf, String),
    Name(String),
}

impl Operand {
    pub(super) fn read(operand: &OsString, current: &Path) -> Self {
        // An id starts at the root, wherever the command is run.
        let existing = |path: &Path| {
            let at = |folder: &Path| {
                let path = prova_project::spelled_on_disk(folder, &normalized(&folder.join(path)))
                    .into_owned();
                path.symlink_metadata().is_ok().then_some(path)
            };
            at(current).or_else(|| at(configured_root(current)?))
        };
        let file = |path: &str| {
            existing(Path::new(path)).unwrap_or_else(|| normalized(&current.join(path)))
        };
        let text = operand.to_string_lossy();
        // A program named `soma` beside the tests does not stop `soma` from being part of a name.
        let is_searchable = |path: &PathBuf| {
            !text.is_empty() && (is_source(path) || text.contains('/') || path.is_dir())
        };
        if let Some(path) = existing(Path::new(operand)).filter(is_searchable) {
            return Self::Path(path);
        }
        match (split_id(&text), split_line(&text)) {
            ((path, Some(names)), _) if is_source(Path::new(path)) => {
                Self::Id(file(path), names.into())
            }
            (_, Some((path, line))) => Self::Line(file(path), line),
            _ if is_source(Path::new(operand))
                || text.starts_with("./")
                || text.starts_with("../") =>
            {
                Self::Path(file(&text))
            }
            _ => Self::Name(text.into_owned()),
        }
    }

    pub(super) fn path(&self) -> Option<&PathBuf> {
        match self {
            Self::Path(path) | Self::Line(path, _) | Self::Id(path, _) => Some(path),
            Self::Name(_) => None,
        }
    }
}

/// `file:line`, or `file:line:column` as a report prints it, with or without a colon after it.
fn split_line(text: &str) -> Option<(&str, u32)> {
    let (before, number) = text.strip_suffix(':').unwrap_or(text).rsplit_once(':')?;
    let number = number.parse().ok()?;
    if is_source(Path::new(before)) { Some((before, number)) } else { split_line(before) }
}
