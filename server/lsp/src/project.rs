//! One project of the workspace: its settings, its analysis, and the files that its scan found.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use prova_ide::Host;
use prova_messages::Lang;
use prova_project::{Discovery, SETTINGS_FILE, Settings, SettingsError};
use tower_lsp::jsonrpc::{Error, Result};

use crate::live::LiveMode;
use crate::view::View;

/// It is replaced as a whole when its `prova.toml` changes.
pub struct OpenProject {
    pub root: PathBuf,
    /// It lies in no workspace folder: only its open files count, and nothing watches the others.
    pub is_loose: bool,
    pub settings: Settings,
    /// While there is one, the defaults serve for all but running.
    pub settings_error: Option<Box<SettingsError>>,
    pub host: Mutex<Host>,
    pub listing: Listing,
    pub live: LiveMode,
    /// The last coverage run, with its id.
    pub coverage: Mutex<Option<(String, Arc<prova_ide::coverage::Covered>)>>,
    /// The files that it has read from outside the workspace's folders.
    pub unwatched: Mutex<Vec<Arc<Path>>>,
}

impl OpenProject {
    pub fn open(root: &Path, view: &View, predecessor: Option<&Self>) -> Self {
        let (mut settings, settings_error) = match Settings::load(root, None) {
            Ok(settings) => (settings, None),
            Err(error) => (Settings { lang: error.lang, ..Settings::default() }, Some(error)),
        };
        settings.lang.get_or_insert(view.client.lang);
        let old_host = predecessor.map(|old| old.host.lock());
        let mut host = Host::new(root, settings.clone(), view.revision, old_host.as_deref());
        view.buffers()
            .for_each(|(path, text)| _ = host.set_buffer(path, Some(text), view.revision));
        let is_loose = view.folders.around(root).is_none();
        if is_loose && !root.join(SETTINGS_FILE).is_file() {
            host.index_no_folders();
        }
        let listing = Listing::new(root, &settings.exclude);
        if !is_loose {
            listing.invalidate(root);
        }
        Self {
            root: root.to_owned(),
            is_loose,
            settings,
            settings_error,
            host: Mutex::new(host),
            listing,
            live: LiveMode::default(),
            coverage: Mutex::default(),
            unwatched: Mutex::default(),
        }
    }

    pub fn lang(&self) -> Lang {
        self.settings.language()
    }

    /// The settings to run with.
    pub fn settings_for(&self, profile: Option<&str>) -> Result<Settings> {
        let refusal = |error: &SettingsError| {
            let message = error.diagnostic.message.get(self.lang());
            Error::invalid_params(format!("{SETTINGS_FILE}: {message}"))
        };
        match (&self.settings_error, profile) {
            (Some(error), _) => Err(refusal(error)),
            (None, None) => Ok(self.settings.clone()),
            (None, Some(_)) => {
                let mut settings =
                    Settings::load(&self.root, profile).map_err(|it| refusal(&it))?;
                settings.lang.get_or_insert(self.lang());
                Ok(settings)
            }
        }
    }

    pub fn note_unwatched(&self, view: &View) {
        let mut paths = self.host.lock().loaded_paths();
        paths.retain(|path| view.folders.around(path).is_none());
        *self.unwatched.lock() = paths;
    }
}

/// The source files on disk. Changes only mark where to look again, and whoever needs the files
/// looks, so nothing waits for the disk that does not have to.
pub struct Listing {
    root: PathBuf,
    pub discovery: Discovery,
    found: Mutex<Found>,
    stale: Mutex<BTreeSet<PathBuf>>,
    is_walking: Mutex<()>,
}

#[derive(Clone, Default)]
pub struct Found {
    pub files: Arc<BTreeSet<PathBuf>>,
    pub nested_projects: BTreeSet<PathBuf>,
}

impl Listing {
    fn new(root: &Path, exclude: &[String]) -> Self {
        let (found, stale, is_walking) = Default::default();
        let discovery = Discovery::new(root, exclude);
        Self { root: root.to_owned(), discovery, found, stale, is_walking }
    }

    pub fn invalidate(&self, path: &Path) {
        self.stale.lock().insert(path.to_owned());
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.found.lock().files.contains(path)
    }

    /// Looks where it must. Gives all that is found, and the files that came or went.
    pub fn update(&self) -> (Found, Vec<PathBuf>) {
        let _walking = self.is_walking.lock();
        let stale = std::mem::take(&mut *self.stale.lock());
        let is_covered = |path: &PathBuf| path.ancestors().skip(1).any(|it| stale.contains(it));
        let mut changed = Vec::new();
        for path in stale.iter().filter(|path| !is_covered(path)) {
            let (files, nested_projects) = self.look_at(path);
            let mut found = self.found.lock();
            found.nested_projects.retain(|root| !root.starts_with(path));
            found.nested_projects.extend(nested_projects);
            let before = found.files.range(path.clone()..).take_while(|it| it.starts_with(path));
            let before: BTreeSet<PathBuf> = before.cloned().collect();
            for file in before.symmetric_difference(&files) {
                let all = Arc::make_mut(&mut found.files);
                _ = all.remove(file) || all.insert(file.clone());
                changed.push(file.clone());
            }
        }
        (self.found.lock().clone(), changed)
    }

    fn look_at(&self, path: &Path) -> (BTreeSet<PathBuf>, Vec<PathBuf>) {
        let is_folder = path.is_dir();
        let found = if path == self.root {
            self.discovery.all()
        } else if is_folder && path.join(SETTINGS_FILE).is_file() {
            let is_reached = self.discovery.enters(path, false);
            return (BTreeSet::new(), Vec::from_iter(is_reached.then(|| path.to_owned())));
        } else if (is_folder && self.discovery.enters(path, true))
            || (path.is_file() && self.discovery.includes(path))
        {
            self.discovery.under(&[path.to_owned()])
        } else {
            Default::default()
        };
        (found.files.into_iter().collect(), found.nested_projects)
    }
}
