//! From ids, names, lines and tags to the cases that they mean.

use std::path::PathBuf;
use std::sync::Arc;

use prova_exec::{CaseId, Columns, Failure, Location, Row, one_line, paths};
use prova_messages::fold;
use pulso_semantics::{File, TestKind};
use rustc_hash::{FxHashMap, FxHashSet};
use text_size::TextRange;

use crate::catalog::split_id;
use crate::{Catalog, Expansion, Item, Project, Settings};

/// One case: a test, or one row of a table.
#[derive(Clone, Debug)]
pub struct Selected {
    pub id: CaseId,
    pub catalog: Arc<Catalog>,
    pub item: usize,
    /// For a table: the row, or why it has none.
    pub row: Option<Result<Row, Arc<Failure>>>,
    /// Asked for by its own id in an editor, so it runs even if it is `@ignorar`.
    pub is_named: bool,
}

impl Selected {
    pub fn item(&self) -> &Item {
        &self.catalog.items[self.item]
    }

    /// Its own name, or its row's.
    pub fn name(&self) -> &str {
        match &self.row {
            Some(Ok(row)) => &row.name,
            _ => &self.item().name,
        }
    }

    /// `Conta › saca`, fit for one line of a terminal.
    pub fn title(&self) -> String {
        let mut title = one_line(self.name()).into_owned();
        let items = &self.catalog.items;
        for group in std::iter::successors(self.item().parent, |&group| items[group].parent) {
            title = format!("{} › {title}", one_line(&items[group].name));
        }
        title
    }

    /// Its own id, and those of its table, its groups, its file and its folders.
    pub fn enclosing_ids(&self) -> impl Iterator<Item = &str> {
        let (items, file) = (&self.catalog.items, &**self.catalog.id());
        let above = std::iter::successors(Some(self.item), |&item| items[item].parent);
        let folders = file.match_indices('/').map(|(slash, _)| &file[..slash]);
        [&*self.id, file].into_iter().chain(above.map(|item| &*items[item].id)).chain(folders)
    }

    /// Where its `teste` stands.
    pub fn location(&self) -> Location {
        self.catalog.span(self.item).into()
    }
}

impl Settings {
    /// Whether the tags let `item` run.
    pub fn admits(&self, item: &Item) -> bool {
        let has = |tag: &String| item.attributes.tags.iter().any(|it| nfc_equal(it, tag));
        (self.tags.is_empty() || self.tags.iter().any(has)) && !self.skip_tags.iter().any(has)
    }
}

fn nfc_equal(one: &str, other: &str) -> bool {
    paths::nfc(one) == paths::nfc(other)
}

/// Gives the rows of a catalog's tables: [`Project::expand`], or what a caller has kept of it.
pub type Expand<'a> = &'a dyn Fn(&Arc<Catalog>) -> Arc<Expansion>;

/// A way to choose some of a file's cases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selector {
    /// A case, or all that is below a table or group.
    Id(String),
    /// The innermost test or group on that line, from 1, or the table rows written there.
    Line(PathBuf, u32),
    /// Part of a full name, already [folded](fold).
    Name(String),
}

impl Selector {
    pub fn name(text: &str) -> Self {
        Self::Name(fold(text))
    }
}

/// An id in `include` that nothing has.
#[derive(Debug)]
pub struct UnknownId(pub String);

impl Project {
    /// The cases of `file` that any of `selectors` chooses, or all of them if there is none.
    pub fn select(&self, file: File, selectors: &[Selector], expand: Expand) -> Vec<Selected> {
        self.choose(Chooser::new(self.catalog(file), expand), selectors)
    }

    /// As [`Self::select`], of the `medida`s in place of the tests.
    pub fn select_benchmarks(&self, file: File, selectors: &[Selector]) -> Vec<Selected> {
        let no_rows = |_: &Arc<Catalog>| Arc::new(Expansion::default());
        let chooser = Chooser::new(self.catalog(file), &no_rows);
        self.choose(Chooser { wants_benchmarks: true, ..chooser }, selectors)
    }

    fn choose(&self, mut chooser: Chooser, selectors: &[Selector]) -> Vec<Selected> {
        let file = chooser.catalog.file;
        if selectors.is_empty() {
            chooser.choose_all();
        }
        for selector in selectors {
            match selector {
                Selector::Id(id) => _ = chooser.choose_id(id, false),
                Selector::Name(part) => chooser.choose_name(part),
                Selector::Line(path, line) if self.file(path) == file => {
                    chooser.choose_line(self, line.saturating_sub(1));
                }
                Selector::Line(..) => {}
            }
        }
        chooser.finish()
    }

    /// The cases at or below the ids of `include`, or all the project's, less those at or below
    /// `exclude`. The tags of `settings` leave out those that are not named by their own ids.
    ///
    /// Only the files that the ids name are read. `files_under` gives the source files in a folder,
    /// and is called only for a folder's id or the whole project.
    pub fn select_ids(
        &self,
        include: Option<&[String]>,
        exclude: &[String],
        settings: &Settings,
        files_under: &dyn Fn(&std::path::Path) -> Vec<PathBuf>,
        expand: Expand,
    ) -> Result<Vec<Selected>, UnknownId> {
        let mut choosers: FxHashMap<File, Chooser> = FxHashMap::default();
        let start = |file| Chooser::new(self.catalog(file), expand);
        for id in include.unwrap_or(&[String::new()]) {
            let id = paths::nfc(id);
            let path = paths::normalized(&self.root().join(split_id(&id).0));
            let on_disk = crate::disk::spelled_on_disk(self.root(), &path);
            if split_id(&id).1.is_none() && on_disk.is_dir() {
                for file in files_under(&on_disk).iter().map(|path| self.file(path)) {
                    choosers.entry(file).or_insert_with(|| start(file)).choose_all();
                }
                continue;
            }
            let file = self.file(&path);
            let exists = *file.source(self.db()) != pulso_semantics::Source::Missing;
            if !exists || !choosers.entry(file).or_insert_with(|| start(file)).choose_id(&id, true)
            {
                return Err(UnknownId(id.into_owned()));
            }
        }
        let mut choosers: Vec<Chooser> = choosers.into_values().collect();
        choosers.sort_by(|one, other| one.catalog.source.path().cmp(other.catalog.source.path()));
        let mut cases: Vec<Selected> = choosers.into_iter().flat_map(Chooser::finish).collect();
        cases.retain(|case| case.is_named || settings.admits(case.item()));
        if !exclude.is_empty() {
            let excluded: FxHashSet<_> = exclude.iter().map(|id| paths::nfc(id)).collect();
            cases.retain(|case| !case.enclosing_ids().any(|id| excluded.contains(id)));
        }
        Ok(cases)
    }
}

/// Gathers the chosen cases of one file. Its tables are expanded only if a row may be among them.
struct Chooser<'a> {
    catalog: &'a Arc<Catalog>,
    expand: Expand<'a>,
    expansion: Option<Arc<Expansion>>,
    /// Item, row, and whether it was chosen as part of something larger.
    chosen: Vec<(usize, usize, bool)>,
    wants_benchmarks: bool,
}

impl<'a> Chooser<'a> {
    fn new(catalog: &'a Arc<Catalog>, expand: Expand<'a>) -> Self {
        Self { catalog, expand, expansion: None, chosen: Vec::new(), wants_benchmarks: false }
    }

    fn expansion(&mut self) -> &Expansion {
        self.expansion.get_or_insert_with(|| (self.expand)(self.catalog))
    }

    fn choose_all(&mut self) {
        self.choose_items(0..self.catalog.items.len(), false);
    }

    fn choose_items(&mut self, items: std::ops::Range<usize>, is_named: bool) {
        for item in items {
            let Item { kind, id, .. } = &self.catalog.items[item];
            let cases = match kind {
                _ if self.wants_benchmarks => usize::from(*kind == TestKind::Benchmark),
                TestKind::Group | TestKind::Benchmark => 0,
                TestKind::Test | TestKind::Property => 1,
                TestKind::Table => self.expansion().table(id).map_or(0, |it| it.ids.len().max(1)),
            };
            self.chosen.extend((0..cases).map(|row| (item, row, !is_named)));
        }
    }

    /// Says whether anything has that id.
    fn choose_id(&mut self, id: &str, is_named: bool) -> bool {
        let catalog = self.catalog;
        if id == &**catalog.id() {
            self.choose_all();
        } else if let Some(item) = catalog.find(id) {
            let is_group = catalog.items[item].kind == TestKind::Group;
            self.choose_items(catalog.subtree(item), is_named && !is_group);
        } else if id.starts_with(&**catalog.id())
            && let Some((table, row)) = self.expansion().find(id)
            && let Some(item) = catalog.find(&table.id)
        {
            self.chosen.push((item, row, !is_named));
        } else {
            return false;
        }
        true
    }

    fn choose_name(&mut self, part: &str) {
        let earlier = std::mem::take(&mut self.chosen);
        self.choose_all();
        let mut all = std::mem::replace(&mut self.chosen, earlier);
        all.retain(|&choice| {
            let case = self.case(choice);
            let names = &case.id[self.catalog.id().len()..];
            fold(&case.title()).contains(part)
                || (part.contains([':', '#']) && fold(&names[2..]).contains(part))
        });
        self.chosen.append(&mut all);
    }

    fn choose_line(&mut self, project: &Project, line: u32) {
        let catalog = self.catalog;
        let line_of = |offset| catalog.source.position(offset, Columns::Utf8).line;
        let is_on_line = |at: TextRange| (line_of(at.start())..=line_of(at.end())).contains(&line);
        let before = |line| catalog.items.partition_point(|it| line_of(it.range.start()) < line);
        // Of the items that start above the line, only the last and its groups can reach it.
        let above =
            std::iter::successors(before(line).checked_sub(1), |&it| catalog.items[it].parent);
        let mut around: Vec<usize> = above.chain(before(line)..before(line + 1)).collect();
        around.retain(|&item| is_on_line(catalog.items[item].range));
        let outer: FxHashSet<usize> =
            around.iter().filter_map(|&item| catalog.items[item].parent).collect();
        for &item in around.iter().filter(|item| !outer.contains(item)) {
            let rows = project.row_ranges(catalog, item).into_iter().enumerate();
            let rows: Vec<_> = rows.filter(|(_, range)| is_on_line(*range)).collect();
            let id = &catalog.items[item].id;
            let has_rows = !rows.is_empty()
                && line != line_of(catalog.items[item].keyword)
                && self.expansion().table(id).is_some_and(|table| !table.ids.is_empty());
            match has_rows {
                true => self.chosen.extend(rows.into_iter().map(|(row, _)| (item, row, true))),
                false => self.choose_items(catalog.subtree(item), false),
            }
        }
    }

    fn case(&self, (item, row, is_part): (usize, usize, bool)) -> Selected {
        let own_id = &self.catalog.items[item].id;
        let table = self.expansion.as_ref().and_then(|expansion| expansion.table(own_id));
        Selected {
            id: table.and_then(|table| table.ids.get(row)).unwrap_or(own_id).clone(),
            catalog: self.catalog.clone(),
            item,
            row: table.map(|table| match &table.rows.rows {
                Ok(rows) => Ok(rows[row].clone()),
                Err(failure) => Err(failure.clone()),
            }),
            is_named: !is_part,
        }
    }

    fn finish(mut self) -> Vec<Selected> {
        self.chosen.sort_unstable();
        self.chosen.dedup_by_key(|(item, row, _)| (*item, *row));
        self.chosen.iter().map(|&choice| self.case(choice)).collect()
    }
}
