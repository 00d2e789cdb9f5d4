//! Finds a project's source files.
//!
//! The walk honours the project's own `.gitignore` files and its `exclude`, and nothing from
//! outside it, so that it finds the same files on every machine. It follows no link to a folder
//! and stays out of a folder with its own `prova.toml`, which is another project.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use prova_exec::paths::{name_from, nfc};
use rustc_hash::FxHashSet;

use crate::disk::key;
use crate::{SETTINGS_FILE, STATE_FOLDER};

pub const EXTENSION: &str = "pulso";

#[derive(Clone)]
pub struct Discovery {
    root: PathBuf,
    exclude: Option<Gitignore>,
}

#[derive(Debug, Default)]
pub struct Found {
    /// Sorted.
    pub files: Vec<PathBuf>,
    pub nested_projects: Vec<PathBuf>,
    /// Folders that could not be listed.
    pub unreadable: Vec<(PathBuf, io::Error)>,
    /// Files left out because their cases' ids would be another file's: the names differ only in
    /// how an accent is encoded, or in bytes that are no text.
    pub namesakes: Vec<PathBuf>,
}

impl Discovery {
    /// `exclude` holds patterns as in a `.gitignore` at `root`.
    pub fn new(root: &Path, exclude: &[String]) -> Self {
        let exclude = (!exclude.is_empty()).then(|| rules(root, exclude.iter().map(|it| &**it)));
        Self { root: root.to_owned(), exclude }
    }

    /// The source files of the whole project.
    pub fn all(&self) -> Found {
        self.under(std::slice::from_ref(&self.root))
    }

    /// The source files in or at `paths`. A path that is named is searched even if it is ignored.
    pub fn under(&self, paths: &[PathBuf]) -> Found {
        let mut found = Found::default();
        for path in paths {
            if *path == self.root || path.is_dir() {
                self.walk(path, &mut self.rules_above(path), &mut found);
            } else {
                found.files.push(path.clone());
            }
        }
        found.files.sort();
        found.files.dedup();
        found.nested_projects.sort();
        found.namesakes = self.take_namesakes(&mut found.files);
        found
    }

    fn take_namesakes(&self, files: &mut Vec<PathBuf>) -> Vec<PathBuf> {
        let is_ascii =
            |path: &Path| path.strip_prefix(&self.root).unwrap_or(path).as_os_str().is_ascii();
        let mut accented: Vec<&PathBuf> = files.iter().filter(|path| !is_ascii(path)).collect();
        // The composed name is the one that gets read, so it is the one to keep.
        accented.sort_by_key(|path| key(&self.root, path) != ***path);
        let mut names = FxHashSet::default();
        accented.retain(|path| !names.insert(name_from(&self.root, path)));
        let namesakes: BTreeSet<PathBuf> = accented.into_iter().cloned().collect();
        files.retain(|path| !namesakes.contains(path));
        namesakes.into_iter().collect()
    }

    /// Whether [`Self::all`] would find a file at `path`, if there were one.
    pub fn includes(&self, path: &Path) -> bool {
        is_source(path) && self.enters(path, false)
    }

    /// Whether the walk would come to `path`, whatever kind of file it is.
    pub fn enters(&self, path: &Path, is_folder: bool) -> bool {
        let Ok(relative) = path.strip_prefix(&self.root) else { return false };
        let (mut stack, mut current) = (Vec::new(), self.root.clone());
        for name in relative {
            stack.extend(self.gitignore_in(&current));
            current.push(name);
            let is_folder = is_folder || current != path;
            let is_apart = || current.is_symlink() || current.join(SETTINGS_FILE).is_file();
            if self.is_ignored(&current, is_folder, &stack) || (is_folder && is_apart()) {
                return false;
            }
        }
        true
    }

    fn rules_above(&self, folder: &Path) -> Vec<Gitignore> {
        let above = folder.ancestors().skip(1).take_while(|it| it.starts_with(&self.root));
        let mut stack: Vec<_> = above.filter_map(|it| self.gitignore_in(it)).collect();
        stack.reverse();
        stack
    }

    fn walk(&self, folder: &Path, stack: &mut Vec<Gitignore>, found: &mut Found) {
        let entries = match list(folder) {
            Ok(entries) => entries,
            Err(error) => return found.unreadable.push((folder.to_owned(), error)),
        };
        let has = |name: &str| entries.iter().any(|(path, _)| path.ends_with(name));
        if folder != self.root && has(SETTINGS_FILE) {
            return found.nested_projects.push(folder.to_owned());
        }
        let depth = stack.len();
        if has(".gitignore") {
            stack.extend(self.gitignore_in(folder));
        }
        for (path, kind) in entries {
            let is_file = || is_source(&path) && (kind.is_file() || path.is_file());
            if !(kind.is_dir() || is_file()) || self.is_ignored(&path, kind.is_dir(), stack) {
                continue;
            }
            if kind.is_dir() { self.walk(&path, stack, found) } else { found.files.push(path) }
        }
        stack.truncate(depth);
    }

    fn gitignore_in(&self, folder: &Path) -> Option<Gitignore> {
        // A pipe of that name would never end.
        let path = Some(folder.join(".gitignore")).filter(|path| path.is_file())?;
        let bytes = std::fs::read(path).ok()?;
        Some(rules(&key(&self.root, folder), encoding_rs::UTF_8.decode(&bytes).0.lines()))
    }

    /// Patterns and paths are compared in NFC, as macOS's git does.
    fn is_ignored(&self, path: &Path, is_folder: bool, stack: &[Gitignore]) -> bool {
        let name = path.file_name().unwrap_or_default();
        // macOS keeps the attributes of `a.pulso` in a binary `._a.pulso` on foreign disks.
        if name == ".git" || name == STATE_FOLDER || name.as_encoded_bytes().starts_with(b"._") {
            return true;
        }
        let path = key(&self.root, path);
        let nearest_first = self.exclude.iter().chain(stack.iter().rev());
        let mut verdicts = nearest_first.map(|rules| rules.matched(&path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

pub fn is_source(path: &Path) -> bool {
    path.extension() == Some(OsStr::new(EXTENSION))
}

fn list(folder: &Path) -> io::Result<Vec<(PathBuf, std::fs::FileType)>> {
    let entries = std::fs::read_dir(folder)?;
    entries.map(|entry| entry.and_then(|entry| Ok((entry.path(), entry.file_type()?)))).collect()
}

/// Whether `pattern` can stand in a `.gitignore`.
pub fn is_valid_pattern(pattern: &str) -> bool {
    GitignoreBuilder::new("").add_line(None, pattern).is_ok()
}

/// Like git, this skips a pattern that it cannot read.
fn rules<'a>(folder: &Path, patterns: impl Iterator<Item = &'a str>) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    for pattern in patterns {
        _ = builder.add_line(None, &nfc(pattern));
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}
