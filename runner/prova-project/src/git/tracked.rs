//! Which source files git's list of changes can be trusted for.

use std::path::{Path, PathBuf};

use prova_exec::paths::name_from;
use prova_messages::Message;
use rustc_hash::FxHashSet;

use super::{Revision, succeed};

/// Files are known by their names from the repository's top.
pub(crate) struct Tracked {
    top: PathBuf,
    /// With no link in it.
    real_top: PathBuf,
    files: FxHashSet<String>,
    changed: FxHashSet<String>,
}

impl Revision {
    pub(crate) fn tracked(&self) -> Result<Tracked, Message> {
        let list = ["ls-files", "--recurse-submodules", "-z", "--", "*.pulso"];
        let names = succeed(&self.top, &list, b"")?;
        let names = names.split(|&byte| byte == 0).filter_map(|name| str::from_utf8(name).ok());
        let name = |path: &Path| name_from(&self.top, path);
        Ok(Tracked {
            top: self.top.clone(),
            real_top: self.top.canonicalize().unwrap_or_else(|_| self.top.clone()),
            files: names.map(|it| name(&self.top.join(it))).collect(),
            changed: self.changed.iter().map(|it| name(it)).collect(),
        })
    }
}

impl Tracked {
    /// Whether the file at `path` may have changed without being listed: it is ignored or outside
    /// the repository, or is in a submodule or behind a link that changed.
    pub(crate) fn may_hide_a_change(&self, path: &Path) -> bool {
        let Ok(real) = path.canonicalize() else { return true };
        let (name, real) = (name_from(&self.top, path), name_from(&self.real_top, &real));
        let is_in_a_changed_folder = |name: &str| {
            name.match_indices('/').any(|(end, _)| self.changed.contains(&name[..end]))
        };
        !self.files.contains(&real)
            || is_in_a_changed_folder(&name)
            || is_in_a_changed_folder(&real)
            || (real != name && (self.changed.contains(&real) || self.changed.contains(&name)))
    }
}
