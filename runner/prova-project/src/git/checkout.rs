//! A revision's files in a temporary folder, with their modes and links.

use std::path::{Path, PathBuf};

use prova_messages::{Message, cli::cannot_write, execution::io_cause, project as text};
use tempfile::TempDir;

use super::{Revision, git_with_index};

/// Dropping it removes the files.
pub struct Checkout {
    _folder: TempDir,
    /// Where the project is in it. The rest of the repository is there too, for the programs and
    /// data that the project may use.
    pub root: PathBuf,
}

impl Revision {
    pub fn commit(&self) -> &str {
        &self.commit
    }

    /// It goes through an index of its own, so the repository is only read.
    pub fn check_out(&self, root: &Path) -> Result<Checkout, Message> {
        let unwritable = |error| cannot_write(std::env::temp_dir().display(), io_cause(&error));
        let folder = tempfile::Builder::new().prefix("prova-").tempdir().map_err(unwritable)?;
        let place = folder.path().canonicalize().map_err(unwritable)?;
        let (index, tree) = (place.join("index"), place.join("tree"));
        let prefix = format!("--prefix={}/", tree.display());
        for command in [&["read-tree", &self.commit][..], &["checkout-index", "--all", &prefix]] {
            // A split index would leave its shared half in the repository.
            let arguments = [&["-c", "core.splitIndex=false"], command].concat();
            git_with_index(&self.top, &arguments, b"", Some(&index))?.map_err(text::git_failed)?;
        }
        let root = tree.join(root.strip_prefix(&self.top).unwrap_or(Path::new("")));
        Ok(Checkout { _folder: folder, root: prova_exec::paths::normalized(&root) })
    }
}
