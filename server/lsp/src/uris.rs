//! Between the client's URIs and the server's paths.
//!
//! Links are not resolved, so answers under a linked folder keep the client's spelling. Only a
//! path that lies in no workspace folder is checked for being another name of one that does.

use std::path::{Path, PathBuf};

use lsp_types::Url;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

/// What editors leave unescaped in a path.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The workspace's folders.
#[derive(Clone, Default)]
pub struct Folders(Vec<Folder>);

#[derive(Clone)]
struct Folder {
    uri: Url,
    path: PathBuf,
    resolved: PathBuf,
}

impl Folders {
    pub fn add(&mut self, uri: Url) {
        self.remove(&uri);
        if let Some(path) = decoded(&uri) {
            let resolved = path.canonicalize().unwrap_or_else(|_| path.clone());
            self.0.push(Folder { uri, path, resolved });
        }
    }

    pub fn remove(&mut self, uri: &Url) {
        let path = decoded(uri);
        self.0.retain(|folder| Some(&folder.path) != path.as_ref());
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|folder| folder.path.as_path())
    }

    /// The innermost folder that holds `path`.
    pub fn around(&self, path: &Path) -> Option<&Path> {
        self.folder_around(path).map(|folder| folder.path.as_path())
    }

    /// `None` for what is not a file.
    pub fn path(&self, uri: &Url) -> Option<PathBuf> {
        decoded(uri).map(|path| self.spelled(path))
    }

    /// `path` by the name that it has in the workspace.
    pub fn spelled(&self, path: PathBuf) -> PathBuf {
        if self.around(&path).is_some() {
            return path;
        }
        // A file may not exist yet, or any more, and a link to one is a file in its own right.
        let resolved = path.ancestors().filter(|it| it.is_dir()).find_map(|folder| {
            Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?))
        });
        let inside = |folder: &Folder| {
            Some(folder.path.join(resolved.as_ref()?.strip_prefix(&folder.resolved).ok()?))
        };
        self.0.iter().find_map(inside).map_or(path, |it| prova_exec::paths::normalized(&it))
    }

    pub fn uri(&self, path: &Path) -> Url {
        let (mut uri, base) = match self.folder_around(path) {
            Some(folder) => (folder.uri.clone(), folder.path.as_path()),
            None => {
                let top = path.ancestors().last().unwrap_or(path);
                (Url::from_file_path(top).expect("the server's paths are absolute"), top)
            }
        };
        let mut escaped = uri.path().to_owned();
        for name in path.strip_prefix(base).unwrap_or(path) {
            escaped.truncate(escaped.trim_end_matches('/').len());
            escaped.push('/');
            escaped.extend(percent_encode(name.as_encoded_bytes(), ESCAPED));
        }
        uri.set_path(&escaped);
        uri
    }

    fn folder_around(&self, path: &Path) -> Option<&Folder> {
        let around = self.0.iter().filter(|folder| path.starts_with(&folder.path));
        around.max_by_key(|folder| folder.path.as_os_str().len())
    }
}

fn decoded(uri: &Url) -> Option<PathBuf> {
    let path = Some(uri).filter(|uri| uri.scheme() == "file")?.to_file_path().ok()?;
    Some(prova_exec::paths::normalized(&path))
}
