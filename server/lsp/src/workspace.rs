//! Applies changes, one at a time, and queues what each makes stale.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Url};
use prova_exec::SourceFile;
use prova_project::{SETTINGS_FILE, configured_root};
use serde_json::Value;

use crate::client::Client;
use crate::project::OpenProject;
use crate::protocol::Selection;
use crate::refresh::{Job, Lanes};
use crate::view::{Document, View};

pub struct Workspace {
    pub view: Arc<View>,
    /// The setting `prova.live`, which projects that open later follow too.
    pub is_live_by_default: bool,
    lanes: Arc<Lanes>,
}

impl Workspace {
    pub fn new(lanes: Arc<Lanes>) -> Self {
        let view = View {
            revision: 0,
            client: Arc::new(Client::new(&Value::Null)),
            folders: Arc::default(),
            documents: Default::default(),
            projects: Arc::default(),
            is_saved: true,
            last_edited: None,
        };
        Self { view: Arc::new(view), is_live_by_default: false, lanes }
    }

    /// Starts a change, which the views that were taken before do not see.
    pub fn advance(&mut self) -> &mut View {
        let view = Arc::make_mut(&mut self.view);
        view.revision += 1;
        view
    }

    // Buffers.

    pub fn open(&mut self, TextDocumentItem { uri, version, text, .. }: TextDocumentItem) {
        let Some(path) = self.view.folders.path(&uri) else { return };
        // Some editors tell a server of every file, whatever its language.
        if path.extension().is_some() && !prova_project::is_source(&path) {
            return;
        }
        if prova_ide::editing::library::is_copy(&path) {
            return;
        }
        self.reload_unwatched();
        let is_listed = self.is_listed(&path);
        let source = Arc::new(SourceFile::new(path.as_path().into(), "".into(), text.into()));
        self.set_document(&path, Some(Document { uri, version, source, is_listed }));
        self.lanes.add([Job::Index(path)]);
    }

    pub fn edit(&mut self, uri: &Url, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        let Some(open) = self.document(uri) else { return };
        let columns = self.view.client.columns;
        let source = changes.into_iter().fold(open.source.clone(), |source, change| {
            let text = match change.range.map(|it| crate::convert::bytes(&source, it, columns)) {
                Some(bytes) => {
                    let old = source.text();
                    [&old[..bytes.start().into()], &change.text, &old[bytes.end().into()..]]
                        .concat()
                }
                None => change.text,
            };
            Arc::new(SourceFile::new(source.path().clone(), source.name().clone(), text.into()))
        });
        self.lanes.postpone_calm_work();
        self.set_document(
            open.source.path(),
            Some(Document { version, source, ..(*open).clone() }),
        );
    }

    pub fn save(&mut self, uri: &Url) {
        let Some(open) = self.document(uri) else { return };
        self.advance().is_saved = true;
        self.reload_unwatched();
        self.disk_changed(&[open.source.path().to_path_buf()]);
    }

    pub fn close(&mut self, uri: &Url) {
        let Some(open) = self.document(uri) else { return };
        let path = open.source.path();
        self.set_document(path, None);
        match self.view.project_of(path) {
            Some(project) if !project.is_loose => self.look_again(project, path),
            _ => self.reconcile(&[]),
        }
    }

    fn document(&self, uri: &Url) -> Option<Arc<Document>> {
        self.view.documents.get(&*self.view.folders.path(uri)?).cloned()
    }

    fn set_document(&mut self, path: &Path, document: Option<Document>) {
        let text = document.as_ref().map(|open| open.source.text().clone());
        let documents = &mut self.advance().documents;
        match document {
            Some(document) => documents.insert(path.into(), Arc::new(document)),
            None => documents.remove(path),
        };
        // Any project may import the file.
        for project in self.view.projects.clone().values() {
            if project.host.lock().set_buffer(path, text.clone(), self.view.revision) {
                let view = Arc::make_mut(&mut self.view);
                (view.is_saved, view.last_edited) = (false, Some(path.into()));
                self.text_changed(project, path);
            }
        }
        self.lanes.add([Job::Catalog(path.into()), Job::Diagnostics(path.into())]);
    }

    fn text_changed(&self, project: &OpenProject, path: &Path) {
        let root = &project.root;
        self.lanes.add([Job::Settle(root.clone()), Job::Dependents(root.clone(), path.into())]);
    }

    // The disk.

    /// Each of `paths` is a file or a folder that came, went or changed.
    pub fn disk_changed(&mut self, paths: &[PathBuf]) {
        let is_named = |path: &&PathBuf, name: &str| path.file_name().is_some_and(|it| it == name);
        let now = self.advance().revision;
        let mut reopened = Vec::new();
        for path in paths {
            if is_named(&path, SETTINGS_FILE) {
                reopened.extend(path.parent());
            }
            let roots = self.view.projects.keys().filter(|root| root.starts_with(path));
            let moved = roots.filter(|root| self.view.folders.paths().all(|it| it != *root));
            reopened.extend(moved.take(1).map(|_| path.as_path()));
            for project in self.view.projects.values() {
                project.host.lock().disk_changed(path, now);
                self.reload(project, path);
            }
            if let Some(project) = self.view.project_of(path).filter(|it| !it.is_loose) {
                self.look_again(project, path);
            }
        }
        self.lanes.add(self.view.projects.keys().cloned().map(Job::Settle));
        if !reopened.is_empty() || paths.iter().any(|path| is_named(&path, ".gitignore")) {
            self.reconcile(&reopened);
        }
    }

    /// Reads again the files that no watcher reports on.
    pub fn reload_unwatched(&mut self) {
        let view = self.view.clone();
        for project in view.projects.values() {
            if project.is_loose {
                project.note_unwatched(&view);
            }
            let unwatched = project.unwatched.lock().clone();
            if !unwatched.is_empty() {
                self.advance();
            }
            unwatched.iter().for_each(|path| self.reload(project, path));
        }
    }

    fn reload(&self, project: &OpenProject, path: &Path) {
        let changed = project.host.lock().reload(path, self.view.revision);
        for path in changed {
            self.text_changed(project, &path);
            self.lanes.add([Job::Catalog(path.to_path_buf()), Job::Recheck(path.to_path_buf())]);
        }
    }

    fn look_again(&self, project: &OpenProject, path: &Path) {
        project.listing.invalidate(path);
        self.lanes.add([Job::Scan(project.root.clone())]);
    }

    // Projects.

    /// Opens the project that the file at `path` belongs to.
    pub fn adopt(&mut self, path: &Path) -> Arc<OpenProject> {
        let root = self.root_for(path);
        self.project(&root)
    }

    /// The project at `root`, which is opened if it was not.
    pub fn project(&mut self, root: &Path) -> Arc<OpenProject> {
        self.view.projects.get(root).cloned().unwrap_or_else(|| self.open_project(root, None))
    }

    /// Brings the projects in line with the folders, the buffers and the disk. Those at or below
    /// `reopened` read their settings again.
    pub fn reconcile(&mut self, reopened: &[&Path]) {
        let old = std::mem::take(&mut self.advance().projects);
        let view = self.view.clone();
        let is_nested = |root: &&PathBuf| {
            view.folders.around(root).is_some() && root.join(SETTINGS_FILE).is_file()
        };
        let mut roots: BTreeSet<PathBuf> = view.folders.paths().map(Path::to_owned).collect();
        roots.extend(old.keys().filter(is_nested).cloned());
        roots.extend(view.documents.keys().map(|path| self.root_for(path)));
        for root in &roots {
            let is_unchanged = |project: &&Arc<OpenProject>| {
                project.is_loose == view.folders.around(root).is_none()
                    && !reopened.iter().any(|folder| root.starts_with(folder))
            };
            let Some(project) = old.get(root).filter(is_unchanged) else {
                self.open_project(root, old.get(root));
                continue;
            };
            self.insert(project.clone());
            if !project.is_loose {
                self.look_again(project, root);
            }
        }
        old.values().filter(|it| !roots.contains(&it.root)).for_each(|it| _ = it.live.stop());
        for (path, open) in &view.documents {
            let document = Document { is_listed: self.is_listed(path), ..(**open).clone() };
            Arc::make_mut(&mut self.view).documents.insert(path.clone(), Arc::new(document));
        }
        self.lanes.add([Job::Everything]);
    }

    fn open_project(&mut self, root: &Path, old: Option<&Arc<OpenProject>>) -> Arc<OpenProject> {
        let project = Arc::new(OpenProject::open(root, &self.view, old.map(|old| &**old)));
        let by_default = || self.is_live_by_default.then(Selection::default);
        if let Some(selection) = old.map_or_else(by_default, |old| old.live.stop()) {
            project.live.start(selection);
        }
        self.insert(project.clone());
        self.lanes.add([Job::Scan(root.to_owned()), Job::Diagnostics(root.join(SETTINGS_FILE))]);
        project
    }

    fn insert(&mut self, project: Arc<OpenProject>) {
        let projects = Arc::make_mut(&mut Arc::make_mut(&mut self.view).projects);
        projects.insert(project.root.clone(), project);
    }

    fn root_for(&self, file: &Path) -> PathBuf {
        let parent = file.parent().unwrap_or(file);
        let root = match (configured_root(parent), self.view.folders.around(parent)) {
            (Some(configured), Some(folder)) if !configured.starts_with(folder) => folder,
            (configured, folder) => configured.or(folder).unwrap_or(parent),
        };
        root.to_owned()
    }

    fn is_listed(&mut self, path: &Path) -> bool {
        let project = self.adopt(path);
        project.is_loose || project.listing.discovery.includes(path)
    }
}
