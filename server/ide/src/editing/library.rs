//! The library as read-only files in the user's cache, which any editor can open.
//!
//! The folder's name holds a hash of the texts, so two versions of Prova never share one.

use std::hash::BuildHasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use prova_project::Project;
use pulso_semantics::{Db, File, library_file, library_files};
use rustc_hash::FxBuildHasher;

const PREFIX: &str = "biblioteca-";

/// Where the copy of `file`, of the library, goes.
pub fn path(db: &dyn Db, file: File) -> PathBuf {
    folder(db).join(file.path(db))
}

/// Writes the copy of `file`, unless it is there as it should be.
pub fn materialize(db: &dyn Db, file: File) -> io::Result<()> {
    let (folder, path) = (folder(db), path(db, file));
    if std::fs::read(&path).is_ok_and(|bytes| bytes == file.text(db).as_bytes()) {
        return Ok(());
    }
    std::fs::create_dir_all(folder)?;
    let mut copy = tempfile::NamedTempFile::new_in(folder)?;
    copy.write_all(file.text(db).as_bytes())?;
    let mut permissions = copy.as_file().metadata()?.permissions();
    permissions.set_readonly(true);
    copy.as_file().set_permissions(permissions)?;
    copy.persist(&path)?;
    Ok(())
}

/// The file at `path`, or the one of the library that `path` is the copy of.
pub fn file_at(project: &Project, path: &Path) -> File {
    let is_of_this_version =
        || path.parent()?.file_name().filter(|&it| folder(project.db()).ends_with(it));
    let original =
        || is_of_this_version().and(library_file(project.db(), path.file_stem()?.to_str()?));
    is_copy(path).then(original).flatten().unwrap_or_else(|| project.file(path))
}

/// Whether `path` is in the copy that this, or any other version, made.
pub fn is_copy(path: &Path) -> bool {
    let mut folders = path.iter().rev().skip(1).map(|name| name.as_encoded_bytes());
    folders.next().is_some_and(|it| it.starts_with(PREFIX.as_bytes()))
        && folders.next() == Some(b"prova")
}

fn folder(db: &dyn Db) -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let texts = Vec::from_iter(library_files(db).into_iter().map(|file| file.text(db)));
        let name = format!("{PREFIX}{:016x}", FxBuildHasher.hash_one(texts));
        dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("prova").join(name)
    })
}
