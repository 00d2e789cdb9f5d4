//! Hears of changes on disk, from the client's watcher or else from one of the server's own, and
//! scans for a project's files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use lsp_types::request::RegisterCapability;
use lsp_types::{MessageType, Registration, RegistrationParams};
use notify::event::{EventKind, ModifyKind};
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};
use parking_lot::Mutex;
use prova_messages::editor as text;

use crate::project::OpenProject;
use crate::refresh::Job;
use crate::server::Server;
use crate::view::View;

/// A file is often written in several steps, which are better taken as one change.
const SETTLING: Duration = Duration::from_millis(10);

/// The server's own watcher, for a client that has none, and the folders that it watches.
#[derive(Default)]
pub struct Watcher(Mutex<Option<(RecommendedWatcher, Vec<PathBuf>)>>);

/// `is_rewrite` says that `path` was there before and still is.
pub struct Change {
    pub path: PathBuf,
    pub is_rewrite: bool,
}

impl Server {
    pub fn start_watching(self: &Arc<Self>) {
        if !self.view().client.has("/workspace/didChangeWatchedFiles/dynamicRegistration") {
            return self.start_own_watcher();
        }
        // Tests read files of any kind, and a folder that is moved is reported by its own name.
        let registration = Registration {
            id: "files".into(),
            method: "workspace/didChangeWatchedFiles".into(),
            register_options: Some(serde_json::json!({ "watchers": [{ "globPattern": "**/*" }] })),
        };
        let (params, server) =
            (RegistrationParams { registrations: vec![registration] }, self.clone());
        self.outbox.request::<RegisterCapability>(params, move |reply| {
            if reply.is_none() {
                server.start_own_watcher();
            }
        });
    }

    fn start_own_watcher(self: &Arc<Self>) {
        let (sender, events) = mpsc::channel();
        let config = notify::Config::default()
            .with_follow_symlinks(false)
            .with_event_kinds(notify::EventKindMask::CORE);
        match RecommendedWatcher::new(sender, config) {
            Ok(watcher) => *self.watcher.0.lock() = Some((watcher, Vec::new())),
            Err(error) => return self.cannot_watch(Path::new("."), &error),
        }
        let server = self.clone();
        std::thread::spawn(move || {
            for first in &events {
                std::thread::sleep(SETTLING);
                let batch = std::iter::once(first).chain(events.try_iter()).flatten();
                server.disk_changed(batch.flat_map(|event| server.changes_in(event)).collect());
            }
        });
        self.lanes.add(self.view().projects.keys().cloned().map(Job::Scan));
    }

    fn changes_in(&self, event: notify::Event) -> Vec<Change> {
        let folders = self.view().folders.clone();
        let is_rewrite = match event.kind {
            EventKind::Access(_) => return Vec::new(),
            EventKind::Modify(kind) => !matches!(kind, ModifyKind::Name(_)),
            _ => false,
        };
        let paths = match event.need_rescan() {
            true => folders.paths().map(Path::to_owned).collect(),
            false => event.paths,
        };
        paths.into_iter().map(|path| Change { path: folders.spelled(path), is_rewrite }).collect()
    }

    /// Makes the server's own watcher, if it has one, follow the workspace's folders.
    pub fn watch_folders(&self, view: &View) {
        let Some((watcher, watched)) = &mut *self.watcher.0.lock() else { return };
        let is_outermost =
            |it: &&Path| it.parent().is_none_or(|up| view.folders.around(up).is_none());
        let wanted: Vec<PathBuf> =
            view.folders.paths().filter(is_outermost).map(Into::into).collect();
        watched.iter().filter(|it| !wanted.contains(it)).for_each(|it| _ = watcher.unwatch(it));
        for folder in wanted.iter().filter(|folder| !watched.contains(folder)) {
            if let Err(error) = watcher.watch(folder, RecursiveMode::Recursive) {
                self.cannot_watch(folder, &error);
            }
        }
        *watched = wanted;
    }

    fn cannot_watch(&self, folder: &Path, error: &notify::Error) {
        let message = text::cannot_watch(folder.display(), error);
        self.outbox.show(MessageType::WARNING, message.get(self.view().client.lang));
    }

    pub fn disk_changed(&self, changes: Vec<Change>) {
        let view = self.view();
        let is_private = |path: &Path| {
            let inside = view.folders.around(path).and_then(|it| path.strip_prefix(it).ok());
            inside.is_some_and(|it| {
                it.iter().any(|it| it == ".git" || it == prova_project::STATE_FOLDER)
            })
        };
        // What changes in a folder is reported by itself.
        let matters = |it: &Change| !(is_private(&it.path) || (it.is_rewrite && it.path.is_dir()));
        let mut paths: Vec<_> = changes.into_iter().filter(matters).map(|it| it.path).collect();
        paths.sort();
        paths.dedup();
        if paths.is_empty() {
            return;
        }
        let mut workspace = self.workspace.lock();
        // A process that writes to what it reads would otherwise start itself for ever.
        if view.projects.values().any(|project| project.live.may_have_written()) {
            workspace.advance().is_saved = false;
        }
        workspace.disk_changed(&paths);
    }

    /// The files of `project` in `view`, in order. It waits for the scan, and opens the projects
    /// that it finds, so the caller must hold no snapshot.
    pub fn files_of(&self, project: &OpenProject, view: &View) -> Vec<PathBuf> {
        let (found, changed) = project.listing.update();
        self.lanes.add(changed.iter().cloned().map(Job::Listed));
        let (came, went): (Vec<_>, _) =
            changed.into_iter().partition(|it| found.files.contains(it));
        self.lanes.add(went.into_iter().map(Job::Recheck));
        match came.len() < prova_ide::sweep::FEWEST_FILES {
            true => self.lanes.add(came.into_iter().map(Job::Recheck)),
            false => self.lanes.add([Job::Sweep(project.root.clone(), came)]),
        }
        for root in &found.nested_projects {
            let mut workspace = self.workspace.lock();
            let is_there = root.join(prova_project::SETTINGS_FILE).is_file();
            if is_there && workspace.view.folders.around(root).is_some() {
                workspace.project(root);
            }
        }
        let open = view.documents.keys().filter(|path| view.lists(project, path));
        let mut files: Vec<_> = open.map(|path| path.to_path_buf()).collect();
        files.extend(found.files.iter().cloned());
        files.sort();
        files.dedup();
        files
    }
}
