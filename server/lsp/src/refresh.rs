//! Keeps what the client shows up to date, in the background.
//!
//! A job names what may be stale, never what changed, and works from the newest view. So jobs
//! merge, and one that an edit cancels is simply queued again. A keystroke's own jobs look at its
//! file only; whatever grows with the project waits for a pause in the typing.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use lsp_types::request::{CodeLensRefresh, InlayHintRefreshRequest, WorkspaceDiagnosticRefresh};
use parking_lot::Mutex;
use prova_ide::catalog::Tests;
use prova_ide::sweep::{self, Sweep};
use prova_ide::{Touched, diagnostics, importers};
use prova_project::SETTINGS_FILE;
use salsa::Cancelled;

use crate::project::OpenProject;
use crate::protocol::{RESULTS_OUTDATED, ResultsOutdated};
use crate::queue::Queue;
use crate::server::Server;
use crate::snapshot::Snapshot;
use crate::view::View;

/// How long after a keystroke the work that is not urgent starts.
const PAUSE: Duration = Duration::from_millis(50);

/// Most urgent first. Where a job has a root, that comes before its file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Job {
    Catalog(PathBuf),
    Diagnostics(PathBuf),
    /// Outdated results, stale rows and live mode, in the project at this root.
    Settle(PathBuf),
    /// The projects are others now. From here on, jobs wait for a pause.
    Everything,
    /// Rechecks the files of a project that import a file.
    Dependents(PathBuf, PathBuf),
    RecheckOpen(PathBuf),
    /// And the inlay hints, which show results too.
    RefreshLenses,
    RefreshPulledDiagnostics,
    /// A file came into a project or left it.
    Listed(PathBuf),
    Recheck(PathBuf),
    /// An open file's hints and colours may have changed with another file.
    RefreshDecorations,
    /// Notes what the project at this root reads that nothing watches.
    Survey(PathBuf),
    /// From here on they may wait for the disk or for a VM, so they have a thread of their own.
    Scan(PathBuf),
    Rows(PathBuf),
    /// Indexes the project of this file, ahead of the first completion or search.
    Index(PathBuf),
    /// From here on they may take long and nothing waits for them, so they have a third thread.
    PrepareSearches(PathBuf),
    /// The first check of many files that came into a project together.
    Sweep(PathBuf, Vec<PathBuf>),
}

#[derive(Default)]
pub struct Lanes {
    quick: Queue<Job>,
    slow: Queue<Job>,
    idle: Queue<Job>,
    last_keystroke: Mutex<Option<Instant>>,
}

impl Lanes {
    pub fn add(&self, jobs: impl IntoIterator<Item = Job>) {
        for job in jobs {
            match job {
                Job::Scan(_) | Job::Rows(_) | Job::Index(_) => self.slow.add(job),
                Job::PrepareSearches(_) | Job::Sweep(..) => self.idle.add(job),
                _ => self.quick.add(job),
            }
        }
    }

    pub fn postpone_calm_work(&self) {
        *self.last_keystroke.lock() = Some(Instant::now());
    }

    /// Has the diagnostics of `paths` worked out again, those of open files first.
    pub fn recheck<P: AsRef<Path>>(&self, view: &View, paths: impl IntoIterator<Item = P>) {
        self.add(paths.into_iter().map(|path| match view.documents.contains_key(path.as_ref()) {
            true => Job::RecheckOpen(path.as_ref().into()),
            false => Job::Recheck(path.as_ref().into()),
        }));
    }

    fn not_before(&self, job: &Job) -> Option<Instant> {
        let is_calm_work =
            *job >= Job::Everything && !matches!(job, Job::Scan(_) | Job::Rows(_) | Job::Index(_));
        self.last_keystroke.lock().filter(|_| is_calm_work).map(|time| time + PAUSE)
    }
}

/// A text changed under the job.
pub struct Overtaken;

pub type Attempt<T = ()> = Result<T, Overtaken>;

/// Does `work` on `project` as it is in `view`.
pub fn attempt<T>(
    project: &Arc<OpenProject>,
    view: &View,
    work: impl FnOnce(&Snapshot) -> T,
) -> Attempt<T> {
    let snapshot = Snapshot::take(project, view).ok_or(Overtaken)?;
    Cancelled::catch(AssertUnwindSafe(|| work(&snapshot))).map_err(|_| Overtaken)
}

impl Server {
    pub fn start_refreshing(self: &Arc<Self>) -> std::io::Result<()> {
        let queues: [fn(&Lanes) -> &Queue<Job>; 3] = [|it| &it.quick, |it| &it.slow, |it| &it.idle];
        for queue in queues {
            let server = self.clone();
            let thread = std::thread::Builder::new().name("prova-refresh".into());
            thread.stack_size(pulso_syntax::STACK_SIZE).spawn(move || {
                loop {
                    let job = queue(&server.lanes).take(|job| server.lanes.not_before(job));
                    match catch_unwind(AssertUnwindSafe(|| server.perform(&job, &server.view()))) {
                        Ok(Ok(())) => {}
                        Ok(Err(Overtaken)) => server.lanes.add([job]),
                        Err(_) => tracing::error!(?job, "a job panicked"),
                    }
                }
            })?;
        }
        Ok(())
    }

    fn perform(self: &Arc<Self>, job: &Job, view: &Arc<View>) -> Attempt {
        let in_project = |root: &Path, work: &dyn Fn(&Snapshot)| {
            view.projects.get(root).map_or(Ok(()), |project| attempt(project, view, work))
        };
        match job {
            Job::Catalog(path) => self.refresh_catalog(view, path, false)?,
            Job::Listed(path) => self.refresh_catalog(view, path, true)?,
            Job::Diagnostics(path) => self.refresh_diagnostics(view, path)?,
            Job::RecheckOpen(path) | Job::Recheck(path) => {
                self.refresh_diagnostics(view, path)?;
                let is_pulled = is_pulled(view, path);
                self.lanes.add(is_pulled.then_some(Job::RefreshPulledDiagnostics));
                self.lanes
                    .add(matches!(job, Job::RecheckOpen(_)).then_some(Job::RefreshDecorations));
                self.lanes.add(view.project_of(path).map(|it| Job::Survey(it.root.clone())));
            }
            Job::Settle(root) => in_project(root, &|snapshot| {
                snapshot.analysis.take_touched(|touched| self.settle(snapshot, view, touched));
            })?,
            Job::Everything => self.refresh_everything(view),
            Job::Dependents(root, path) => in_project(root, &|Snapshot { analysis, .. }| {
                let files = importers::dependents(analysis, analysis.project.file(path));
                self.lanes.recheck(view, files.into_iter().map(|file| analysis.path(file)));
                self.lanes.add([Job::Survey(root.clone())]);
            })?,
            Job::RefreshLenses => {
                if view.client.has("/workspace/codeLens/refreshSupport") {
                    self.outbox.request::<CodeLensRefresh>((), drop);
                }
                if view.client.has("/workspace/inlayHint/refreshSupport") {
                    self.outbox.request::<InlayHintRefreshRequest>((), drop);
                }
            }
            Job::RefreshPulledDiagnostics => {
                self.outbox.request::<WorkspaceDiagnosticRefresh>((), drop)
            }
            Job::Survey(root) => {
                view.projects.get(root).iter().for_each(|it| it.note_unwatched(view))
            }
            Job::Scan(root) => {
                self.watch_folders(view);
                let Some(project) = view.projects.get(root) else { return Ok(()) };
                let files = self.files_of(project, view);
                attempt(project, view, |snapshot| project.live.finish_starting(snapshot, &files))?;
            }
            Job::Index(path) => {
                let Some(project) = view.project_of(path) else { return Ok(()) };
                attempt(project, view, |snapshot| snapshot.analysis.prepare_index())?;
                self.lanes.add([Job::PrepareSearches(path.clone())]);
            }
            Job::PrepareSearches(path) => {
                let Some(project) = view.project_of(path) else { return Ok(()) };
                attempt(project, view, |Snapshot { analysis, .. }| {
                    sweep::prepare_searches(analysis, analysis.project.file(path));
                })?;
            }
            Job::Sweep(root, paths) => {
                let Some(project) = view.projects.get(root) else { return Ok(()) };
                let sweep = attempt(project, view, |it| Sweep::new(&it.analysis, paths))?;
                self.lanes.add([Job::Survey(root.clone())]);
                sweep.run(|path| self.lanes.recheck(view, [path]));
            }
            Job::RefreshDecorations => self.refresh_decorations(view),
            Job::Rows(path) => self.refresh_rows(view, path)?,
        }
        Ok(())
    }

    fn refresh_catalog(&self, view: &View, path: &Path, is_new: bool) -> Attempt {
        let Some(project) = view.project_of(path) else {
            self.withdraw_catalog(view, path);
            return Ok(());
        };
        attempt(project, view, |snapshot| {
            let file = snapshot.analysis.project.file(path);
            if is_new && project.live.is_on() {
                snapshot.analysis.touch(file);
                self.lanes.add([Job::Settle(project.root.clone())]);
            }
            if !view.lists(project, path) {
                self.withdraw_catalog(view, path);
            } else if view.client.has_test_explorer() {
                self.show_tests(snapshot, file);
            }
        })
    }

    /// Publishes the tests of `file` with the rows that are known, and has better ones computed.
    fn show_tests(&self, snapshot: &Snapshot, file: pulso_semantics::File) {
        let tests = Tests::known(&snapshot.analysis, file);
        self.publish_catalog(snapshot, file);
        if tests.lacks_rows(&snapshot.analysis) {
            self.lanes.add([Job::Rows(snapshot.analysis.path(file).to_path_buf())]);
        }
    }

    fn refresh_rows(&self, view: &View, path: &Path) -> Attempt {
        let Some(project) = view.project_of(path) else { return Ok(()) };
        attempt(project, view, |Snapshot { analysis, .. }| {
            let file = analysis.project.file(path);
            if Tests::known(analysis, file).lacks_rows(analysis) {
                Tests::fresh(analysis, file, &analysis.settings);
            }
            analysis.touch(file);
            self.lanes.add([Job::Settle(project.root.clone())]);
            self.lanes.add(view.documents.contains_key(path).then_some(Job::RefreshLenses));
        })
    }

    fn refresh_diagnostics(&self, view: &View, path: &Path) -> Attempt {
        let is_open = view.documents.contains_key(path);
        let shown = match view.project_of(path) {
            Some(project) if path == project.root.join(SETTINGS_FILE) => {
                let shown = project.settings_error.iter().map(|error| {
                    let mut finding =
                        diagnostics::finding(&error.source, &error.diagnostic, project.lang());
                    finding.source = "prova";
                    view.diagnostic(&error.source, finding)
                });
                shown.collect()
            }
            Some(project) if is_open || view.lists(project, path) => {
                attempt(project, view, |snapshot| {
                    let file = snapshot.analysis.project.file(path);
                    importers::note_imports(&snapshot.analysis, file);
                    if is_pulled(view, path) { Vec::new() } else { snapshot.diagnostics(file) }
                })?
            }
            _ => Vec::new(),
        };
        self.publish_diagnostics(view, path, shown);
        Ok(())
    }

    fn settle(self: &Arc<Self>, snapshot: &Snapshot, view: &Arc<View>, touched: &Touched) {
        let analysis = &snapshot.analysis;
        self.rerun_live(snapshot, view, touched);
        self.lanes.recheck(view, analysis.mutated_files());
        for &file in &touched.files {
            self.lanes.recheck(view, analysis.files_sharing_failures(file));
            if Tests::known(analysis, file).has_tables() {
                self.show_tests(snapshot, file);
            }
            let ids = analysis.newly_outdated(file);
            if ids.is_empty() {
                continue;
            }
            self.lanes.add([Job::RefreshLenses]);
            if view.client.has_test_explorer() {
                let root = snapshot.root_uri();
                self.outbox.notify_raw(RESULTS_OUTDATED, ResultsOutdated { root, ids });
            }
        }
    }

    fn refresh_everything(&self, view: &View) {
        let mut paths = self.published.paths();
        paths.extend(view.documents.keys().map(|path| path.to_path_buf()));
        self.lanes.recheck(view, &paths);
        self.lanes.add(paths.into_iter().map(Job::Listed));
        self.lanes.add((!view.documents.is_empty()).then_some(Job::RefreshLenses));
    }
}

fn is_pulled(view: &View, path: &Path) -> bool {
    view.client.pulls_diagnostics() && view.documents.contains_key(path)
}
