//! What starts a run under `--watch`: a save, or a key.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use notify::event::{AccessKind, ModifyKind, RenameMode};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use prova_messages::cli as text;
use prova_project::{Discovery, STATE_FOLDER, is_source};
use same_file::Handle;

use super::keys::Keys;
use crate::exit::{Abort, Exit, Outcome};
use crate::search::Search;
use crate::signals::Signals;

/// How long nothing more must happen after a file was closed or renamed into place.
const AFTER_A_SAVE: Duration = Duration::from_millis(2);
/// Likewise after any other change, which is often the first half of a save.
const AFTER_A_STEP: Duration = Duration::from_millis(50);

pub(super) enum Trigger {
    Start,
    All,
    Failed,
    Changes(BTreeSet<PathBuf>),
}

enum Notice {
    Key(u8),
    Change { paths: Vec<PathBuf>, kind: EventKind },
}

pub(super) struct Triggers<'a> {
    notices: Receiver<Notice>,
    watcher: RecommendedWatcher,
    root: PathBuf,
    /// The watched folders outside the root.
    others: BTreeSet<PathBuf>,
    signals: &'a Signals,
    /// What came while the last run went on.
    backlog: Vec<Notice>,
    /// The last run was started by data that changed during the one before it.
    is_echo: bool,
    _keys: Keys,
}

impl<'a> Triggers<'a> {
    pub(super) fn new(search: &Search, signals: &'a Signals) -> Outcome<Self> {
        let root = search.project.root().to_owned();
        let (sender, notices) = mpsc::channel();
        let (cancel, keys_sender) = (signals.cancel.clone(), sender.clone());
        let keys = Keys::listen(move |key| {
            if matches!(key, b'a' | b'f' | b'q') {
                cancel.cancel();
                _ = keys_sender.send(Notice::Key(key));
            }
        });
        let (cancel, own) = (signals.cancel.clone(), OwnFiles::of(search));
        let discovery = Discovery::new(&root, &search.settings.exclude);
        let on_event = move |event: notify::Result<Event>| {
            let Ok(mut event) = event else { return };
            if event.need_rescan() {
                event.paths = vec![own.root.clone()];
            } else {
                event.paths.retain(|path| !own.holds(path));
            }
            // A newer edit overtakes the run, which may be an endless one that it mends.
            if event.paths.iter().any(|path| discovery.includes(path)) {
                cancel.cancel();
            }
            if !event.paths.is_empty() {
                _ = sender.send(Notice::Change { paths: event.paths, kind: event.kind });
            }
        };
        let kinds =
            (EventKindMask::CORE - EventKindMask::MODIFY_META) | EventKindMask::ACCESS_CLOSE;
        let config = Config::default().with_event_kinds(kinds).with_follow_symlinks(false);
        let watcher = RecommendedWatcher::new(on_event, config)
            .and_then(|mut it| it.watch(&root, RecursiveMode::Recursive).map(|()| it))
            .map_err(|error| Abort::new(Exit::RunnerError, text::cannot_watch(error)))?;
        let (others, backlog) = (BTreeSet::new(), Vec::new());
        Ok(Self { notices, watcher, root, others, signals, backlog, is_echo: false, _keys: keys })
    }

    /// Also watches those of `files` that are imported from outside the project.
    pub(super) fn follow<'p>(&mut self, files: impl Iterator<Item = &'p Path>) {
        for folder in files.filter(|file| !file.starts_with(&self.root)).filter_map(Path::parent) {
            if !self.others.contains(folder)
                && self.watcher.watch(folder, RecursiveMode::NonRecursive).is_ok()
            {
                self.others.insert(folder.to_owned());
            }
        }
    }

    /// A case's process may write in the project each time that it runs. What changes during such a
    /// run starts one more, in case it was the user's doing, but not a third.
    pub(super) fn after_a_run(&mut self, has_started_a_process: bool) {
        let may_be_echo = |notice: &Notice| match notice {
            Notice::Change { paths, .. } => {
                has_started_a_process && !paths.iter().any(|it| is_source(it))
            }
            Notice::Key(_) => false,
        };
        self.backlog
            .extend(self.notices.try_iter().filter(|it| !(self.is_echo && may_be_echo(it))));
        self.is_echo = !self.backlog.is_empty() && self.backlog.iter().all(may_be_echo);
    }

    /// Waits for the next trigger. `None` when it is time to stop.
    pub(super) fn next(&mut self) -> Option<Trigger> {
        let (mut changed, mut created) = (BTreeSet::new(), BTreeSet::new());
        let mut backlog = std::mem::take(&mut self.backlog).into_iter();
        let mut key = None;
        let mut patience = AFTER_A_STEP;
        // A run that was overtaken goes on even if the save turns out to change nothing.
        let mut is_wanted = self.signals.cancel.is_cancelled();
        while !self.signals.was_received() {
            self.signals.cancel.flag().store(false, Ordering::SeqCst);
            match backlog.next().or_else(|| self.notices.recv_timeout(patience).ok()) {
                Some(Notice::Key(b'q')) => return None,
                Some(Notice::Key(pressed)) => (key, patience) = (Some(pressed), Duration::ZERO),
                Some(Notice::Change { paths, kind }) => {
                    patience = if ends_a_save(kind) { AFTER_A_SAVE } else { AFTER_A_STEP };
                    created.extend(
                        paths
                            .iter()
                            .filter(|it| kind.is_create() && !changed.contains(*it))
                            .cloned(),
                    );
                    changed.extend(paths);
                    is_wanted = true;
                }
                None if is_wanted => {
                    // An editor's temporary file has come and gone.
                    changed.retain(|path| !created.contains(path) || path.exists());
                    self.backlog.extend(key.map(Notice::Key));
                    return Some(Trigger::Changes(changed));
                }
                None => match key {
                    Some(b'f') => return Some(Trigger::Failed),
                    Some(_) => return Some(Trigger::All),
                    None => {}
                },
            }
        }
        None
    }
}

fn ends_a_save(kind: EventKind) -> bool {
    use RenameMode::{Both, To};
    matches!(
        kind,
        EventKind::Access(AccessKind::Close(_)) | EventKind::Modify(ModifyKind::Name(To | Both))
    )
}

/// What changes because of Prova, git or an editor, rather than because of the user.
struct OwnFiles {
    root: PathBuf,
    junit: Option<PathBuf>,
    /// Output may be redirected to a file in the project.
    streams: Vec<Handle>,
}

impl OwnFiles {
    fn of(search: &Search) -> Self {
        let junit = search.settings.junit.as_ref().and_then(|path| std::path::absolute(path).ok());
        let streams = [Handle::stdout(), Handle::stderr()].into_iter().flatten();
        let streams = streams.filter(|it| it.as_file().metadata().is_ok_and(|it| it.is_file()));
        Self {
            root: search.project.root().to_owned(),
            junit: junit.as_deref().map(prova_exec::paths::normalized),
            streams: streams.collect(),
        }
    }

    fn holds(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_backup =
            name.starts_with(".#") || ["~", ".swp", ".swx"].iter().any(|it| name.ends_with(it));
        let mut folders = path.strip_prefix(&self.root).into_iter().flatten();
        let is_stream =
            || path.is_file() && Handle::from_path(path).is_ok_and(|it| self.streams.contains(&it));
        is_backup
            || folders.any(|name| name == ".git" || name == STATE_FOLDER)
            || self.junit.as_ref().is_some_and(|junit| junit.starts_with(path))
            || (!self.streams.is_empty() && is_stream())
    }
}
