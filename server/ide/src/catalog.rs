//! The tests of a file as a tree of items, with each table's rows below it.

use std::path::PathBuf;
use std::sync::Arc;

use prova_exec::{CaseId, Row, one_line};
use prova_project::{Catalog, Expansion, Item, Settings};
use pulso_semantics::{File, TestKind};
use text_size::TextRange;

use crate::Analysis;

/// A table with more rows than this lists them only on request.
const MOST_ROWS_LISTED: usize = 1000;

/// A file's catalog together with its rows.
pub struct Tests {
    pub catalog: Arc<Catalog>,
    pub(crate) expansion: Arc<Expansion>,
}

/// A group, a test, or a row.
pub struct Entry<'a> {
    pub id: &'a CaseId,
    pub parent: Option<&'a CaseId>,
    /// For a row, its table.
    pub item: &'a Item,
    pub is_row: bool,
    pub label: String,
    /// From its keyword on. For a row that is not written out, its table's.
    pub range: TextRange,
    pub name_range: TextRange,
    /// How many rows it has, if they are left out.
    pub unlisted_rows: Option<usize>,
    pub(crate) index: usize,
}

/// What runs and has a result: a test, a row, or a table that has no rows.
#[derive(Clone, Copy)]
pub(crate) struct Case<'a> {
    pub(crate) id: &'a CaseId,
    pub(crate) item: usize,
    /// 0 for what is no row.
    pub(crate) row: usize,
    pub(crate) name: &'a str,
}

impl Tests {
    /// With the rows that were last computed, so it never waits.
    pub fn known(analysis: &Analysis, file: File) -> Self {
        let catalog = analysis.project.catalog(file).clone();
        Self { expansion: analysis.known_rows(&catalog), catalog }
    }

    /// With the rows that the text of now gives.
    pub fn fresh(analysis: &Analysis, file: File, settings: &Settings) -> Self {
        let catalog = analysis.project.catalog(file).clone();
        Self { expansion: analysis.fresh_rows(&catalog, settings), catalog }
    }

    pub fn has_tables(&self) -> bool {
        !self.expansion.tables.is_empty()
    }

    /// Whether some table's rows were never computed, or may be others by now.
    pub fn lacks_rows(&self, analysis: &Analysis) -> bool {
        !analysis.is_detached
            && self.catalog.tables().any(|table| !analysis.has_fresh_rows(&self.catalog, table))
    }

    /// Parents first. Benchmarks are no tests, and are left out.
    pub fn entries(&self, analysis: &Analysis) -> Vec<Entry<'_>> {
        let mut entries = Vec::with_capacity(self.catalog.items.len());
        for (index, item) in self.catalog.items.iter().enumerate() {
            if item.kind == TestKind::Benchmark {
                continue;
            }
            let rows = self.rows(index).len();
            entries.push(Entry {
                id: &item.id,
                parent: item.parent.map(|parent| &self.catalog.items[parent].id),
                item,
                is_row: false,
                label: label(&item.name),
                range: TextRange::new(item.keyword, item.range.end()),
                name_range: item.name_range,
                unlisted_rows: (rows > MOST_ROWS_LISTED).then_some(rows),
                index,
            });
            if (1..=MOST_ROWS_LISTED).contains(&rows) {
                entries.extend(self.row_entries(analysis, index));
            }
        }
        entries
    }

    /// The children of the item with that id, however many. `None` if there is no such item.
    pub fn children(&self, analysis: &Analysis, parent: &str) -> Option<Vec<Entry<'_>>> {
        let index = self.catalog.find(parent)?;
        if self.catalog.items[index].kind == TestKind::Table {
            return Some(self.row_entries(analysis, index));
        }
        let mut entries = self.entries(analysis);
        entries.retain(|entry| entry.parent.is_some_and(|id| **id == *parent));
        Some(entries)
    }

    fn row_entries(&self, analysis: &Analysis, index: usize) -> Vec<Entry<'_>> {
        let item = &self.catalog.items[index];
        let mut written = analysis.project.row_ranges(&self.catalog, index);
        // While a row is being added, the old rows do not match the text.
        if written.len() != self.rows(index).len() {
            written.clear();
        }
        let whole = TextRange::new(item.keyword, item.range.end());
        let entry = |(row, (id, Row { name, .. })): (usize, (_, &Row))| Entry {
            id,
            parent: Some(&item.id),
            item,
            is_row: true,
            label: label(name),
            range: written.get(row).copied().unwrap_or(whole),
            name_range: written.get(row).copied().unwrap_or(item.name_range),
            unlisted_rows: None,
            index,
        };
        self.rows(index).enumerate().map(entry).collect()
    }

    fn rows(&self, item: usize) -> impl ExactSizeIterator<Item = (&CaseId, &Row)> {
        let table = self.expansion.table(&self.catalog.items[item].id);
        let rows = table.and_then(|table| Some((&table.ids[..], table.rows.rows.as_deref().ok()?)));
        let (ids, rows) = rows.unwrap_or_default();
        ids.iter().zip(rows)
    }

    /// The cases of `item` itself: none for a group.
    pub(crate) fn cases(&self, item: usize) -> impl Iterator<Item = Case<'_>> {
        let Item { id, name, kind, .. } = &self.catalog.items[item];
        let rows = self.rows(item);
        let is_case = rows.len() == 0 && !matches!(kind, TestKind::Group | TestKind::Benchmark);
        let rows =
            rows.enumerate().map(move |(row, (id, it))| Case { id, item, row, name: &it.name });
        is_case.then_some(Case { id, item, row: 0, name }).into_iter().chain(rows)
    }

    pub(crate) fn case(&self, id: &str) -> Option<Case<'_>> {
        if let Some(item) = self.catalog.find(id) {
            return self.cases(item).next().filter(|case| **case.id == *id);
        }
        let (table, row) = self.expansion.find(id)?;
        let name = &table.rows.rows.as_ref().ok()?[row].name;
        Some(Case { id: &table.ids[row], item: self.catalog.find(&table.id)?, row, name })
    }

    /// The cases at or below `entry`.
    pub(crate) fn cases_under(&self, entry: &Entry) -> Vec<Case<'_>> {
        match entry.is_row {
            true => Vec::from_iter(self.case(entry.id)),
            false => self.catalog.subtree(entry.index).flat_map(|item| self.cases(item)).collect(),
        }
    }

    /// `Conta › saca`.
    pub(crate) fn title(&self, case: Case) -> String {
        let items = &self.catalog.items;
        let groups = std::iter::successors(items[case.item].parent, |&group| items[group].parent);
        let prefix = |title, group: usize| format!("{} › {title}", label(&items[group].name));
        groups.fold(label(case.name), prefix)
    }
}

impl Entry<'_> {
    /// Whether it stands somewhere of its own, as all but computed rows do.
    pub(crate) fn is_written(&self) -> bool {
        !self.is_row || self.name_range != self.item.name_range
    }
}

/// Reads and parses `paths` on all processors, ahead of a walk through their catalogs.
pub fn parse_all(analysis: &Analysis, paths: &[PathBuf]) {
    let threads = analysis.settings.threads_for(paths.len());
    analysis
        .project
        .in_parallel(threads, paths, |project, path| _ = project.catalog(project.file(path)));
}

/// Editors refuse a label that shows nothing.
pub(crate) fn label(name: &str) -> String {
    if name.trim().is_empty() { format!("\"{}\"", one_line(name)) } else { one_line(name).into() }
}
