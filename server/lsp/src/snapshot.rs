//! Runs a request on a worker, with the texts that there were when it arrived.
//!
//! It gets the project's own database for as long as no text changes. An edit cancels it there,
//! and it starts over in a database of its own, so it neither delays the edit nor is lost to it.

use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;

use lsp_types::Url;
use parking_lot::Mutex;
use prova_ide::Analysis;
use prova_ide::editing::library;
use pulso_semantics::File;
use salsa::{CancellationToken, Cancelled, Database};
use tower_lsp::jsonrpc::{Error, Result};

use crate::project::OpenProject;
use crate::server::Server;
use crate::view::View;

/// One project at one moment. `convert.rs` has its conversions to and from LSP.
pub struct Snapshot<'a> {
    pub analysis: Analysis,
    pub project: &'a Arc<OpenProject>,
    pub view: &'a View,
}

impl<'a> Snapshot<'a> {
    /// `None` if a text has changed since `view`. A thread holds one snapshot at a time.
    pub fn take(project: &'a Arc<OpenProject>, view: &'a View) -> Option<Self> {
        let analysis = project.host.lock().snapshot(view.revision)?;
        Some(Self { analysis, project, view })
    }
}

/// A request's work on its thread, which the client may cancel.
pub struct Worker {
    pub server: Arc<Server>,
    pub view: Arc<View>,
    /// `Err` once the request is cancelled, and before that the token of the current snapshot.
    token: Arc<Mutex<std::result::Result<Option<CancellationToken>, ()>>>,
}

impl Server {
    /// The answer of `work` about the document `uri`, or the default if that is no file.
    ///
    /// Call it before the handler's first `.await`. `work` may be started twice.
    pub fn read<T, W>(
        self: &Arc<Self>,
        uri: &Url,
        work: W,
    ) -> impl Future<Output = Result<T>> + use<T, W>
    where
        T: Default + Send + 'static,
        W: Fn(&Snapshot, File) -> Result<T> + Send + 'static,
    {
        let place = self.locate(uri);
        self.work(move |worker| {
            let Some((project, path)) = place else { return Ok(T::default()) };
            worker.read(&project, |snapshot| {
                work(snapshot, library::file_at(&snapshot.analysis.project, &path))
            })
        })
    }

    /// As [`Self::read`], for work on several projects or on all of a project's files.
    pub fn work<T, W>(self: &Arc<Self>, work: W) -> impl Future<Output = Result<T>> + use<T, W>
    where
        T: Send + 'static,
        W: FnOnce(&Worker) -> Result<T> + Send + 'static,
    {
        let token = Arc::new(Mutex::new(Ok(None)));
        let worker = Worker { server: self.clone(), view: self.view(), token: token.clone() };
        let task = tokio::task::spawn_blocking(move || work(&worker));
        let stop_on_drop = OnDrop(move || {
            if let Ok(Some(token)) = std::mem::replace(&mut *token.lock(), Err(())) {
                token.cancel();
            }
        });
        async move {
            let _stop_on_drop = stop_on_drop;
            task.await.unwrap_or_else(|error| match error.try_into_panic() {
                Ok(panic) => Err(crate::transport::panicked(&*panic)),
                Err(_) => Err(Error::request_cancelled()),
            })
        }
    }

    /// The project and the path of a document, open or not.
    pub fn locate(&self, uri: &Url) -> Option<(Arc<OpenProject>, PathBuf)> {
        let mut workspace = self.workspace.lock();
        let path = workspace.view.folders.path(uri)?;
        let view = &workspace.view;
        let known = view.project_of(&path).filter(|_| view.documents.contains_key(&*path)).cloned();
        let known = known.or_else(|| view.project_for_library(&path).cloned());
        Some((known.unwrap_or_else(|| workspace.adopt(&path)), path))
    }
}

impl Worker {
    pub fn read<T>(
        &self,
        project: &Arc<OpenProject>,
        work: impl Fn(&Snapshot) -> Result<T>,
    ) -> Result<T> {
        let view = &*self.view;
        let attempt = |snapshot: Snapshot| {
            self.token.lock().as_mut().ok()?.replace(snapshot.analysis.db().cancellation_token());
            Cancelled::catch(AssertUnwindSafe(|| work(&snapshot))).ok()
        };
        let detached = || {
            let analysis = project.host.lock().detached(view.revision, view.buffers());
            attempt(Snapshot { analysis, project, view })
        };
        let answer = Snapshot::take(project, view).and_then(attempt).or_else(detached);
        answer.unwrap_or_else(|| Err(Error::request_cancelled()))
    }
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}
