//! Keeps each table's rows for as long as the code and the files that they come from are unchanged.
//!
//! Rows are computed on a thread that holds no snapshot. Whoever waits for them gives way to an
//! edit at once, and finds the same computation still going when it asks again.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use prova_exec::{CaseId, Failure, Rows};
use prova_project::{Catalog, Expansion, LinkedTable, Settings};
use rustc_hash::{FxHashMap, FxHashSet};
use salsa::Database;

use crate::{Analysis, Revision};

/// How long an edit may wait for a snapshot that waits for rows.
const POLL: Duration = Duration::from_millis(1);

/// The rows of a table that was never computed.
static UNKNOWN: LazyLock<Arc<Rows>> =
    LazyLock::new(|| Arc::new(Rows { rows: Err(Arc::default()), read: Default::default() }));

/// By profile and file id.
#[derive(Default)]
pub(crate) struct RowCache(Mutex<FxHashMap<(Arc<str>, CaseId), FileRows>>);

#[derive(Default)]
struct FileRows {
    tables: FxHashMap<CaseId, Arc<Computation>>,
    /// The last expansion, and the catalog that it was last found right for.
    expansion: Option<(Arc<Expansion>, Arc<Catalog>)>,
}

struct Computation {
    revision: Revision,
    roots: Vec<salsa::Id>,
    /// What is shown until it ends.
    earlier: Arc<Rows>,
    rows: Mutex<Option<Arc<Rows>>>,
    has_ended: Condvar,
}

impl Analysis {
    /// The rows as they were last computed, at once.
    pub(crate) fn known_rows(&self, catalog: &Arc<Catalog>) -> Arc<Expansion> {
        self.expansion(catalog, &self.settings, |_| None)
    }

    /// The rows of this snapshot's text, computing those that are out of date.
    pub(crate) fn fresh_rows(&self, catalog: &Arc<Catalog>, settings: &Settings) -> Arc<Expansion> {
        if self.is_detached {
            return self.project.expand(catalog, settings);
        }
        let rows = |table| (table, self.table_rows(catalog, table, settings));
        let rows: FxHashMap<usize, Arc<Rows>> = catalog.tables().map(rows).collect();
        self.expansion(catalog, settings, |table| rows.get(&table).cloned())
    }

    pub(crate) fn has_fresh_rows(&self, catalog: &Catalog, table: usize) -> bool {
        self.computation(catalog, table, &self.settings).is_some_and(|computation| {
            let rows = computation.rows.lock().clone();
            rows.is_some_and(|rows| self.is_fresh(catalog, table, &computation, &rows))
        })
    }

    fn table_rows(&self, catalog: &Catalog, table: usize, settings: &Settings) -> Arc<Rows> {
        let mut earlier = UNKNOWN.clone();
        // Waiting even for a stale one keeps fast typing from starting many at once.
        if let Some(computation) = self.computation(catalog, table, settings) {
            earlier = self.wait_for(&computation);
            // A failure holds positions, which any edit may have moved.
            let is_placed = earlier.rows.is_ok() || computation.revision >= self.text_revision;
            if is_placed && self.is_fresh(catalog, table, &computation, &earlier) {
                return earlier;
            }
        }
        let roots = self.project.table_roots(catalog, table);
        self.track(catalog.file, &roots);
        let linked = self.project.link_table(catalog, table, settings);
        let roots = roots.iter().map(|root| root.key()).collect();
        let computation = Computation::start(linked, self.revision, roots, earlier);
        self.with_file_rows(catalog, settings, |file| {
            file.tables.insert(catalog.items[table].id.clone(), computation.clone());
        });
        self.wait_for(&computation)
    }

    fn is_fresh(&self, catalog: &Catalog, table: usize, of: &Computation, rows: &Rows) -> bool {
        let roots = self.project.table_roots(catalog, table);
        roots.iter().map(|root| root.key()).eq(of.roots.iter().copied())
            && roots.iter().all(|&root| self.code_changed_at(root) <= of.revision)
            && self.memory.freshness.last_change_to(&rows.read) <= of.revision
    }

    fn wait_for(&self, computation: &Computation) -> Arc<Rows> {
        let mut rows = computation.rows.lock();
        loop {
            if let Some(rows) = &*rows {
                return rows.clone();
            }
            self.db().unwind_if_revision_cancelled();
            computation.has_ended.wait_for(&mut rows, POLL);
        }
    }

    fn computation(
        &self,
        catalog: &Catalog,
        table: usize,
        settings: &Settings,
    ) -> Option<Arc<Computation>> {
        let id = &catalog.items[table].id;
        self.with_file_rows(catalog, settings, |file| file.tables.get(id).cloned())
    }

    /// Names the rows that `given` has for a table, or else its last ones.
    fn expansion(
        &self,
        catalog: &Arc<Catalog>,
        settings: &Settings,
        given: impl Fn(usize) -> Option<Arc<Rows>>,
    ) -> Arc<Expansion> {
        if catalog.tables().next().is_none() {
            return Arc::default();
        }
        self.with_file_rows(catalog, settings, |FileRows { tables, expansion }| {
            tables.retain(|id, _| self.is_detached || catalog.find(id).is_some());
            let last = |table: usize| tables.get(&catalog.items[table].id).map(|it| it.latest());
            let rows_of = |table| given(table).or_else(|| last(table)).unwrap_or(UNKNOWN.clone());
            let kept = expansion.take().filter(|(old, of)| still_fits(old, of, catalog, rows_of));
            let new = kept.map_or_else(|| Arc::new(Expansion::new(catalog, rows_of)), |it| it.0);
            *expansion = Some((new.clone(), catalog.clone()));
            new
        })
    }

    fn with_file_rows<R>(
        &self,
        catalog: &Catalog,
        settings: &Settings,
        work: impl FnOnce(&mut FileRows) -> R,
    ) -> R {
        let key = (settings.run.profile.clone(), catalog.id().clone());
        work(self.memory.rows.0.lock().entry(key).or_default())
    }
}

/// Whether naming the rows again would give the same ids. That takes time for each row, which
/// typing the name of a test beside a large table must not.
fn still_fits(
    expansion: &Expansion,
    old: &Catalog,
    new: &Catalog,
    rows_of: impl Fn(usize) -> Arc<Rows>,
) -> bool {
    let ids =
        |catalog: &Catalog| FxHashSet::from_iter(catalog.items.iter().map(|it| it.id.clone()));
    let is_taken =
        |id: &CaseId| expansion.find(id).or(expansion.find(&format!("{id} #2"))).is_some();
    new.tables().count() == expansion.tables.len()
        && (new.tables().zip(&expansion.tables))
            .all(|(at, kept)| kept.id == new.items[at].id && Arc::ptr_eq(&kept.rows, &rows_of(at)))
        && (std::ptr::eq(old, new) || !ids(old).symmetric_difference(&ids(new)).any(is_taken))
}

impl Computation {
    fn start(
        table: LinkedTable,
        revision: Revision,
        roots: Vec<salsa::Id>,
        earlier: Arc<Rows>,
    ) -> Arc<Self> {
        let (rows, has_ended) = Default::default();
        let computation = Arc::new(Self { revision, roots, earlier, rows, has_ended });
        let own = computation.clone();
        std::thread::spawn(move || {
            let evaluate = std::panic::AssertUnwindSafe(|| table.evaluate());
            let rows = std::panic::catch_unwind(evaluate).unwrap_or_else(|panic| {
                let failure = Failure::saying(prova_exec::panic_text(&*panic));
                Rows { rows: Err(failure.into()), read: Default::default() }
            });
            *own.rows.lock() = Some(Arc::new(rows));
            own.has_ended.notify_all();
        });
        computation
    }

    fn latest(&self) -> Arc<Rows> {
        self.rows.lock().as_ref().unwrap_or(&self.earlier).clone()
    }
}
