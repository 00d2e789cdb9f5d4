//! The medians of earlier days, in `.prova/bench.json`: one record for each day and host.
//!
//! Unlike the rest of `.prova/`, it cannot be made again, so a file that is not understood is
//! never replaced.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use prova_exec::{CaseId, DEFAULT_PROFILE};
use prova_messages::{Message, bench as text, cli::cannot_write, execution::io_cause};
use prova_project::{Revision, STATE_FOLDER, load_state, lock_state, store_state};
use serde::{Deserialize, Serialize};

const FILE: &str = "bench.json";
const VERSION: u32 = 1;
const TREND_DAYS: usize = 6;

/// The history as one run sees it: that of its host and profile.
pub struct Records {
    root: PathBuf,
    day: String,
    host: String,
    profile: String,
    /// What is being measured, or why that cannot be recorded.
    commit: Result<String, Message>,
    earlier: Vec<Record>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    records: Vec<Record>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    /// In UTC.
    day: String,
    host: String,
    /// By profile, and then by id.
    profiles: BTreeMap<String, BTreeMap<CaseId, Entry>>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    commit: String,
    median_ns: f64,
}

/// A benchmark on an earlier day.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Past<'a> {
    pub day: &'a str,
    pub commit: &'a str,
    pub median_ns: f64,
}

impl Records {
    /// Call it before measuring, while the files are still those that will be measured.
    pub fn open(root: &Path, profile: Option<&str>) -> Self {
        let commit = Revision::find(root, "HEAD").and_then(|head| match head.changed.is_empty() {
            true => Ok(head.commit().to_owned()),
            false => Err(text::uncommitted()),
        });
        Self {
            root: root.to_owned(),
            day: jiff::Timestamp::now().strftime("%F").to_string(),
            host: sysinfo::System::host_name().unwrap_or_default(),
            profile: profile.unwrap_or(DEFAULT_PROFILE).to_owned(),
            commit,
            earlier: load(root).unwrap_or_default(),
        }
    }

    /// Its last few days on this host before this run, oldest first.
    pub fn trend(&self, id: &str) -> Vec<Past<'_>> {
        let here = self.earlier.iter().rev().filter(|record| record.host == self.host);
        let past = here.filter_map(|Record { day, profiles, .. }| {
            let Entry { commit, median_ns } = profiles.get(&self.profile)?.get(id)?;
            Some(Past { day, commit, median_ns: *median_ns })
        });
        let mut trend: Vec<Past> = past.take(TREND_DAYS).collect();
        trend.reverse();
        trend
    }

    /// Puts these medians in today's record, over any that it has of the same benchmarks.
    pub fn save(&self, medians: Vec<(CaseId, f64)>) -> Result<(), Message> {
        let commit = self.commit.clone()?;
        // Another run may have ended meanwhile.
        let _lock = lock_state(&self.root);
        let mut records = load(&self.root)?;
        let key = (&self.day, &self.host);
        let index = records.iter().position(|it| (&it.day, &it.host) == key).unwrap_or_else(|| {
            let (day, host) = (self.day.clone(), self.host.clone());
            records.push(Record { day, host, profiles: BTreeMap::new() });
            records.len() - 1
        });
        let entry = |(id, median_ns)| (id, Entry { commit: commit.clone(), median_ns });
        let today = records[index].profiles.entry(self.profile.clone()).or_default();
        today.extend(medians.into_iter().map(entry));
        let json = serde_json::to_vec_pretty(&Stored { version: VERSION, records });
        store_state(&self.root, FILE, &json.expect("a record has only text keys"))
            .map_err(|error| cannot_write(shown_path(), io_cause(&error)))
    }
}

fn shown_path() -> String {
    format!("{STATE_FOLDER}/{FILE}")
}

/// In order of their days.
fn load(root: &Path) -> Result<Vec<Record>, Message> {
    let stored = match load_state(root, FILE) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        bytes => bytes.ok().and_then(|bytes| serde_json::from_slice::<Stored>(&bytes).ok()),
    };
    let stored = stored.filter(|stored| stored.version == VERSION);
    let mut records = stored.ok_or_else(|| text::unreadable_history(shown_path()))?.records;
    records.sort_by(|one, other| one.day.cmp(&other.day));
    Ok(records)
}
