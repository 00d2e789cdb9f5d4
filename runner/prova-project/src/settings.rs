//! What `prova.toml` and the options of `prova test` can set.
//!
//! Each setting is declared once, in [`SETTINGS`], which both the file's reader and the command
//! line are built from. Later layers win: defaults, the file, its profile, variables, options.

mod file;
mod table;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use prova_messages::Lang;

pub use file::SettingsError;
pub use table::{Kind, SETTINGS, Setting, parse_lang};

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// `None` leaves the choice to the editor, or to the default.
    pub lang: Option<Lang>,
    /// Patterns of files that are not searched, as in a `.gitignore` at the root.
    pub exclude: Vec<String>,
    /// The `[crivo]` table.
    pub lints: BTreeMap<String, crivo::Level>,

    pub tags: Vec<String>,
    pub skip_tags: Vec<String>,
    pub run_ignored: bool,
    pub deny_ignored: bool,
    pub only_failed: bool,
    /// The git revision whose changes select the cases.
    pub changed: Option<String>,
    pub watch: bool,
    pub shard: Option<Shard>,
    /// `None` is one for each processor.
    pub jobs: Option<usize>,
    pub timeout: Duration,
    pub timeout_scale: f64,
    /// The rest of [`Self::options`].
    pub run: prova_exec::Options,

    pub quiet: bool,
    pub show_output: bool,
    pub format: Format,
    pub junit: Option<PathBuf>,
    pub coverage: bool,
    pub lcov: Option<PathBuf>,
    pub html: Option<PathBuf>,
    /// The least percentage that passes.
    pub fail_under: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Human,
    Json,
    Github,
}

/// Part `index` of `count`, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            lang: None,
            exclude: Vec::new(),
            lints: BTreeMap::new(),
            tags: Vec::new(),
            skip_tags: Vec::new(),
            run_ignored: false,
            deny_ignored: false,
            only_failed: false,
            changed: None,
            watch: false,
            shard: None,
            jobs: None,
            timeout: Duration::from_secs(10),
            timeout_scale: 1.0,
            run: prova_exec::Options::default(),
            quiet: false,
            show_output: false,
            format: Format::Human,
            junit: None,
            coverage: false,
            lcov: None,
            html: None,
            fail_under: None,
        }
    }
}

impl Settings {
    /// The language of messages. A server whose client prefers another sets `lang` first.
    pub fn language(&self) -> Lang {
        self.lang.unwrap_or_default()
    }

    pub fn denies_a_lint(&self) -> bool {
        self.lints.values().any(|level| *level == crivo::Level::Deny)
    }

    pub fn measures_coverage(&self) -> bool {
        self.coverage || self.lcov.is_some() || self.html.is_some() || self.fail_under.is_some()
    }

    /// What the executor needs of these settings.
    pub fn options(&self) -> prova_exec::Options {
        let jobs = self.jobs.unwrap_or(usize::MAX);
        prova_exec::Options { lang: self.language(), jobs, ..self.run.clone() }
    }

    /// How many threads `tasks` independent tasks get.
    pub fn threads_for(&self, tasks: usize) -> usize {
        // Counting the processors reads several files, which a run of one case can do without.
        static PROCESSORS: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        if tasks > 1 { self.jobs.unwrap_or_else(|| *PROCESSORS).min(tasks) } else { 1 }
    }

    /// The time limit of a case, given its `@tempo_limite` if it has one.
    pub fn timeout_for(&self, own: Option<Duration>) -> Duration {
        let seconds = own.unwrap_or(self.timeout).as_secs_f64() * self.timeout_scale;
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
    }
}
