//! Turns a project's live mode on and off, and starts its runs.
//!
//! To tell which tests an edit concerns, it must know what they all reached before that edit. It
//! learns that in the background, and a keystroke that comes first finishes the job.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use prova_exec::Counts;
use prova_ide::Touched;
use prova_ide::live::{self, Live, Rerun};

use crate::project::OpenProject;
use crate::protocol::Selection;
use crate::refresh::{Job, attempt};
use crate::runs::Observer;
use crate::server::Server;
use crate::snapshot::Snapshot;
use crate::view::View;

/// How late a watcher may report what a process wrote.
const WATCHER_DELAY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct LiveMode {
    switch: Mutex<Switch>,
    /// Held while a run is planned.
    live: Mutex<Option<Live>>,
    /// Its runs that start processes, which may change the disk.
    writers: Arc<Mutex<Writers>>,
}

#[derive(Default)]
struct Switch {
    selection: Option<Selection>,
    is_starting: bool,
}

#[derive(Default)]
struct Writers {
    running: usize,
    last_ended: Option<Instant>,
}

impl LiveMode {
    pub fn is_on(&self) -> bool {
        self.switch.lock().selection.is_some()
    }

    /// The next scan of the project, or the next keystroke, completes this.
    pub fn start(&self, selection: Selection) {
        self.stop();
        *self.switch.lock() = Switch { selection: Some(selection), is_starting: true };
    }

    /// Gives what it was watching.
    pub fn stop(&self) -> Option<Selection> {
        let mut live = self.live.lock();
        *live = None;
        std::mem::take(&mut *self.switch.lock()).selection
    }

    pub fn finish_starting(&self, snapshot: &Snapshot, files: &[PathBuf]) {
        if !self.switch.lock().is_starting {
            return;
        }
        live::prepare(&snapshot.analysis, files);
        let (mut live, mut switch) = (self.live.lock(), self.switch.lock());
        if let (true, Some(selection)) =
            (std::mem::take(&mut switch.is_starting), &switch.selection)
        {
            let Selection { include, exclude, .. } = selection.clone();
            *live = Some(Live::new(include, exclude.unwrap_or_default(), snapshot.view.revision));
        }
    }

    pub fn may_have_written(&self) -> bool {
        let writers = self.writers.lock();
        writers.running > 0 || writers.last_ended.is_some_and(|time| time.elapsed() < WATCHER_DELAY)
    }
}

/// Counts a run that starts processes among the writers until it ends.
struct Writing(Option<Arc<Mutex<Writers>>>);

impl Observer for Writing {
    fn ended(self, _: Counts) {
        if let Some(mut writers) = self.0.as_ref().map(|writers| writers.lock()) {
            *writers = Writers { running: writers.running - 1, last_ended: Some(Instant::now()) };
        }
    }
}

impl Server {
    /// With `None`, turns it off.
    pub fn set_live(&self, project: &OpenProject, selection: Option<Selection>) {
        match selection {
            Some(selection) => project.live.start(selection),
            None => _ = project.live.stop(),
        }
        self.lanes.add([Job::Scan(project.root.clone())]);
    }

    /// For every project, and for those that open later.
    pub fn set_live_everywhere(&self, is_on: bool) {
        self.workspace.lock().is_live_by_default = is_on;
        for project in self.view().projects.values() {
            self.set_live(project, is_on.then(Selection::default));
        }
    }

    /// Completes the start of live mode in each project where that is still under way.
    pub fn finish_starting_live(&self) {
        loop {
            let view = self.view();
            let mut projects = view.projects.values();
            let Some(project) = projects.find(|it| it.live.switch.lock().is_starting) else {
                return;
            };
            let files = self.files_of(project, &view);
            let start = || attempt(project, &view, |it| project.live.finish_starting(it, &files));
            // It must not cost the keystroke that waits for it.
            if std::panic::catch_unwind(std::panic::AssertUnwindSafe(start)).is_err() {
                project.live.stop();
            }
        }
    }

    pub fn rerun_live(self: &Arc<Self>, snapshot: &Snapshot, view: &Arc<View>, touched: &Touched) {
        let project = snapshot.project;
        if project.settings_error.is_some() {
            return;
        }
        let Some(live) = &mut *project.live.live.lock() else { return };
        let is_listed = |path: &_| view.lists(project, path);
        let edited = view.last_edited.as_deref();
        let rerun = live.rerun(&snapshot.analysis, touched, edited, view.is_saved, is_listed);
        let Some(Rerun { run, cancel, starts_processes }) = rerun else { return };
        let writers = starts_processes.then(|| project.live.writers.clone());
        writers.iter().for_each(|writers| writers.lock().running += 1);
        let ticket = self.runs.register_own("live", cancel);
        self.execute(run, ticket, (project.clone(), view.clone()), Writing(writers));
    }
}
