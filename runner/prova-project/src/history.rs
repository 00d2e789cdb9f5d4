//! What earlier runs left in `.prova/`: which cases did not pass, and which were slow.
//!
//! It only orders and selects cases, so no verdict depends on it. A file that cannot be read, or
//! is of another version, counts as no history, and a project that cannot be written keeps none.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use prova_exec::{CaseId, Outcome, Verdict};
use serde::{Deserialize, Serialize};

pub const STATE_FOLDER: &str = ".prova";
const FILE: &str = "history.json";
const VERSION: u32 = 1;
/// Starting a case that is quicker than this first would gain nothing.
const SLOW_MS: u64 = 20;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct History {
    version: u32,
    not_passed: BTreeSet<CaseId>,
    durations_ms: BTreeMap<CaseId, u64>,
    #[serde(skip)]
    is_changed: bool,
}

impl History {
    pub fn load(root: &Path) -> Self {
        let bytes = std::fs::read(root.join(STATE_FOLDER).join(FILE)).unwrap_or_default();
        let history = serde_json::from_slice::<Self>(&bytes).ok();
        history.filter(|history| history.version == VERSION).unwrap_or_default()
    }

    pub fn did_not_pass(&self, id: &str) -> bool {
        self.not_passed.contains(id)
    }

    pub fn duration(&self, id: &str) -> Option<Duration> {
        self.durations_ms.get(id).copied().map(Duration::from_millis)
    }

    pub fn record(&mut self, id: &CaseId, verdict: &Verdict) {
        self.is_changed |= match verdict.outcome {
            Outcome::Passed | Outcome::Ignored => self.not_passed.remove(id),
            _ => self.not_passed.insert(id.clone()),
        };
        let milliseconds = verdict.duration_us / 1000;
        self.is_changed |= match verdict.outcome {
            Outcome::Cancelled | Outcome::Blocked => false,
            _ if milliseconds < SLOW_MS => self.durations_ms.remove(id).is_some(),
            _ => self.durations_ms.insert(id.clone(), milliseconds) != Some(milliseconds),
        };
    }

    pub fn mentions(&self, id: &str) -> bool {
        self.not_passed.contains(id) || self.durations_ms.contains_key(id)
    }

    /// Forgets the cases that no longer exist.
    pub fn retain(&mut self, exists: impl Fn(&str) -> bool) {
        let before = self.not_passed.len() + self.durations_ms.len();
        self.not_passed.retain(|id| exists(id));
        self.durations_ms.retain(|id, _| exists(id));
        self.is_changed |= self.not_passed.len() + self.durations_ms.len() != before;
    }

    pub fn save(&mut self, root: &Path) {
        if std::mem::take(&mut self.is_changed) {
            self.version = VERSION;
            _ = serde_json::to_vec(&self).map(|json| store_state(root, FILE, &json));
        }
    }
}

/// Replaces the file `name` in the project's `.prova/`.
pub fn store_state(root: &Path, name: &str, content: &[u8]) -> io::Result<()> {
    let folder = root.join(STATE_FOLDER);
    _ = std::fs::create_dir(&folder);
    if !folder.symlink_metadata()?.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    if let Ok(mut ignore) = std::fs::File::create_new(folder.join(".gitignore")) {
        ignore.write_all(b"*\n")?;
    }
    let mut file = tempfile::NamedTempFile::new_in(&folder)?;
    file.write_all(content)?;
    file.persist(folder.join(name)).map(drop).map_err(|error| error.error)
}
