//! The project's `.prova/`, which several runs may use at once and any of them may have left
//! half-made.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;

pub const STATE_FOLDER: &str = ".prova";

/// Reads the file `name`, unless it is a link, a pipe or the like, which could have no end.
pub fn load_state(root: &Path, name: &str) -> io::Result<Vec<u8>> {
    let path = root.join(STATE_FOLDER).join(name);
    regular(&path)?;
    fs::read(path)
}

/// Replaces the file `name` atomically, so that a reader needs no lock.
pub fn store_state(root: &Path, name: &str, content: &[u8]) -> io::Result<()> {
    let folder = Dir::open_ambient_dir(folder(root)?, cap_std::ambient_authority())?;
    crate::atomic::replace(&folder, Path::new(name), |file| file.write_all(content))
}

/// Hold this from loading a file to storing its new version, and no other run's change is lost.
/// Where nothing can be locked, the worst that happens is such a loss.
pub fn lock_state(root: &Path) -> Option<File> {
    let path = folder(root).ok()?.join("lock");
    let file = File::create_new(&path).or_else(|_| regular(&path).and_then(|_| File::open(&path)));
    file.ok().filter(|file| file.lock().is_ok())
}

fn folder(root: &Path) -> io::Result<PathBuf> {
    let folder = root.join(STATE_FOLDER);
    _ = fs::create_dir(&folder);
    if !folder.symlink_metadata()?.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    let ignore = folder.join(".gitignore");
    // A kill or a full disk can leave it empty.
    match regular(&ignore) {
        Ok(found) if found.len() > 0 => {}
        Err(error) if error.kind() != io::ErrorKind::NotFound => {}
        _ => fs::write(ignore, "*\n")?,
    }
    Ok(folder)
}

fn regular(path: &Path) -> io::Result<fs::Metadata> {
    Some(path.symlink_metadata()?)
        .filter(|it| it.is_file())
        .ok_or(io::ErrorKind::Unsupported.into())
}
