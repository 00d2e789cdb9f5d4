//! Which folder is the project.

use std::path::{Path, PathBuf};

pub const SETTINGS_FILE: &str = "prova.toml";

/// The nearest folder, from `path` upward, that has a `prova.toml`.
pub fn configured_root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(SETTINGS_FILE).is_file())
}

/// Two of the paths given belong to different projects.
#[derive(Debug)]
pub struct MixedProjects(pub PathBuf, pub PathBuf);

/// The root for a command that is given `paths` in the folder `current`. All are absolute.
pub fn find_root(current: &Path, paths: &[PathBuf]) -> Result<PathBuf, MixedProjects> {
    let Some((first, others)) = paths.split_first() else {
        return Ok(configured_root(current).unwrap_or(current).to_owned());
    };
    let configured = configured_root(first);
    if let Some(other) = others.iter().find(|other| configured_root(other) != configured) {
        return Err(MixedProjects(first.clone(), other.clone()));
    }
    let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
    let given = || first.ancestors().filter(|it| it.is_dir()).find(holds_all);
    let root = configured.or(Some(current).filter(holds_all)).or_else(given);
    root.map(Path::to_owned).ok_or_else(|| MixedProjects(first.clone(), others[0].clone()))
}
