//! The workspace at one moment. Keeping a view is cheap, and delays no edit.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::Url;
use prova_exec::SourceFile;
use prova_ide::Revision;
use prova_messages::{Message, editor as text};
use tower_lsp::jsonrpc::{Error, Result};

use crate::client::Client;
use crate::project::OpenProject;
use crate::uris::Folders;

#[derive(Clone)]
pub struct View {
    pub revision: Revision,
    pub client: Arc<Client>,
    pub folders: Arc<Folders>,
    pub documents: HashMap<Arc<Path>, Arc<Document>>,
    /// By root.
    pub projects: Arc<BTreeMap<PathBuf, Arc<OpenProject>>>,
    /// No buffer has changed a text since the last save, so live mode may start processes.
    pub is_saved: bool,
    pub last_edited: Option<Arc<Path>>,
}

/// An open buffer.
#[derive(Clone)]
pub struct Document {
    pub uri: Url,
    pub version: i32,
    /// As the client has it, which is what its edits count in.
    pub source: Arc<SourceFile>,
    /// Whether its project's scan would find it if it were saved.
    pub is_listed: bool,
}

impl View {
    /// In the client's own spelling, as far as it has shown one.
    pub fn uri(&self, path: &Path) -> Url {
        self.documents.get(path).map_or_else(|| self.folders.uri(path), |open| open.uri.clone())
    }

    pub fn version(&self, path: &Path) -> Option<i32> {
        self.documents.get(path).map(|open| open.version)
    }

    pub fn buffers(&self) -> impl Iterator<Item = (&Path, Arc<str>)> {
        self.documents.iter().map(|(path, open)| (&**path, open.source.text().clone()))
    }

    /// The nearest project around `path`.
    pub fn project_of(&self, path: &Path) -> Option<&Arc<OpenProject>> {
        path.ancestors().find_map(|folder| self.projects.get(folder))
    }

    /// Whether `path` is in the catalog of `project`, as far as its scan has come.
    pub fn lists(&self, project: &OpenProject, path: &Path) -> bool {
        let is_found = || project.listing.contains(path);
        self.project_of(path).is_some_and(|owner| owner.root == project.root)
            && self.documents.get(path).map_or_else(is_found, |open| open.is_listed)
    }

    /// The project that a request names, which it need not do while there is only one.
    pub fn project_at(&self, root: Option<&Url>) -> Result<&Arc<OpenProject>> {
        let Some(root) = root else {
            let only = self.projects.values().next().filter(|_| self.projects.len() == 1);
            return only.ok_or_else(|| self.refusal(text::root_is_needed(self.projects.len())));
        };
        let project = self.folders.path(root).and_then(|path| self.projects.get(&path));
        project.ok_or_else(|| self.refusal(text::unknown_root(root)))
    }

    pub fn refusal(&self, message: Message) -> Error {
        Error::invalid_params(message.get(self.client.lang).to_owned())
    }
}
