//! What earlier runs left in `.prova/`: which cases did not pass, and which were slow.
//!
//! It only orders and selects cases, so no verdict depends on it. A file that cannot be read, or
//! is of another version, counts as no history, and a project that cannot be written keeps none.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use prova_exec::{CaseId, Outcome, Verdict};
use serde::{Deserialize, Serialize};

use crate::{load_state, lock_state, store_state};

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
    changed: BTreeSet<CaseId>,
}

impl History {
    pub fn load(root: &Path) -> Self {
        let bytes = load_state(root, FILE).unwrap_or_default();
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
        let has_new_outcome = match verdict.outcome {
            Outcome::Passed | Outcome::Ignored => self.not_passed.remove(id),
            _ => self.not_passed.insert(id.clone()),
        };
        let milliseconds = verdict.duration_us / 1000;
        let has_new_duration = match verdict.outcome {
            Outcome::Cancelled | Outcome::Blocked => false,
            _ if milliseconds < SLOW_MS => self.durations_ms.remove(id).is_some(),
            _ => self.durations_ms.insert(id.clone(), milliseconds) != Some(milliseconds),
        };
        if has_new_outcome || has_new_duration {
            self.changed.insert(id.clone());
        }
    }

    pub fn mentions(&self, id: &str) -> bool {
        self.not_passed.contains(id) || self.durations_ms.contains_key(id)
    }

    /// Forgets the cases that no longer exist.
    pub fn retain(&mut self, exists: impl Fn(&str) -> bool) {
        self.changed.extend(self.not_passed.extract_if(.., |id| !exists(id)));
        self.changed.extend(self.durations_ms.extract_if(.., |id, _| !exists(id)).map(|it| it.0));
    }

    /// Stores what changed here on top of what other runs have stored meanwhile.
    pub fn save(&mut self, root: &Path) {
        if self.changed.is_empty() {
            return;
        }
        let _lock = lock_state(root);
        let mut merged = Self { version: VERSION, ..Self::load(root) };
        for id in std::mem::take(&mut self.changed) {
            merged.not_passed.remove(&id);
            merged.not_passed.extend(self.not_passed.get(&id).cloned());
            merged.durations_ms.remove(&id);
            merged.durations_ms.extend(self.durations_ms.get(&id).map(|&it| (id, it)));
        }
        _ = serde_json::to_vec(&merged).map(|json| store_state(root, FILE, &json));
        *self = merged;
    }
}
