//! The tests of one file, with their ids. It needs the file's syntax and nothing else.
//!
//! An id is a path and names, never a position: editors attach past results to it, and `--failed`
//! finds it again after an edit.

use std::sync::{Arc, OnceLock};

use prova_exec::{CaseId, SourceFile, Span, one_line};
use pulso_semantics::{Db, Decl, File, TestAttributes, TestKind, declared_tests};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use text_size::{TextRange, TextSize};

use crate::Project;
use crate::project::source_file;

pub const ID_SEPARATOR: &str = "::";

#[derive(Debug)]
pub struct Catalog {
    pub file: File,
    /// Its name is the file's id.
    pub source: Arc<SourceFile>,
    /// One for each of [`declared_tests`], in that order. A table's rows are in its [`Expansion`].
    ///
    /// [`Expansion`]: crate::Expansion
    pub items: Vec<Item>,
    by_id: OnceLock<FxHashMap<CaseId, usize>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    pub id: CaseId,
    /// The index of its group.
    pub parent: Option<usize>,
    pub kind: TestKind,
    /// As written, so it may hold control characters.
    pub name: SmolStr,
    pub range: TextRange,
    /// Where its `teste` or `grupo` stands.
    pub keyword: TextSize,
    pub name_range: TextRange,
    /// Its own, over those of its groups.
    pub attributes: Arc<TestAttributes>,
}

impl Project {
    pub fn catalog(&self, file: File) -> &Arc<Catalog> {
        catalog(self.db(), file)
    }
}

#[salsa::tracked(no_eq)]
fn catalog(db: &dyn Db, file: File) -> Arc<Catalog> {
    let source = source_file(db, file).clone();
    let tests = declared_tests(db, file);
    let names = tests.iter().map(|test| (test.group, test.decl.name(db).as_str()));
    let mut naming = Naming::new(names);
    let mut items: Vec<Item> = Vec::with_capacity(tests.len());
    for test in tests {
        let name = test.decl.name(db);
        let parent = test.group.map(|group| group as usize);
        let parent_id = parent.map_or(source.name(), |parent| &items[parent].id);
        items.push(Item {
            id: naming.id(test.group, parent_id, name),
            parent,
            kind: test.kind,
            name: name.clone(),
            range: test.range,
            keyword: test.keyword,
            name_range: test.name_range,
            attributes: test.attributes.clone(),
        });
    }
    Arc::new(Catalog { file, source, items, by_id: OnceLock::new() })
}

impl Catalog {
    pub fn id(&self) -> &CaseId {
        self.source.name()
    }

    /// The index of the item with that id.
    pub fn find(&self, id: &str) -> Option<usize> {
        let index = || self.items.iter().enumerate().map(|(at, it)| (it.id.clone(), at)).collect();
        self.by_id.get_or_init(index).get(id).copied()
    }

    /// The declaration of `item`. `db` must still hold the text that this catalog is of.
    pub fn decl<'db>(&self, db: &'db dyn Db, item: usize) -> Decl<'db> {
        declared_tests(db, self.file)[item].decl
    }

    /// The `teste` and the name of `item`.
    pub fn span(&self, item: usize) -> Span {
        let item = &self.items[item];
        let range = TextRange::new(item.keyword, item.name_range.end().max(item.keyword));
        Span { source: self.source.clone(), range }
    }

    /// `item` and all that is inside it.
    pub fn subtree(&self, item: usize) -> std::ops::Range<usize> {
        let is_inside = |other: &&Item| other.parent.is_some_and(|parent| parent >= item);
        item..item + 1 + self.items[item + 1..].iter().take_while(is_inside).count()
    }

    /// The id that the ids of `item` and its neighbours start with.
    pub fn parent_id(&self, item: usize) -> &CaseId {
        self.items[item].parent.map_or(self.id(), |parent| &self.items[parent].id)
    }

    pub fn tables(&self) -> impl Iterator<Item = usize> {
        (0..self.items.len()).filter(|&item| self.items[item].kind == TestKind::Table)
    }
}

/// The path in an id, and the names after it.
pub fn split_id(id: &str) -> (&str, Option<&str>) {
    const ENDING: &str = ".pulso";
    let end = id.find(".pulso::").map(|at| at + ENDING.len()).or_else(|| id.find(ID_SEPARATOR));
    end.map_or((id, None), |end| (&id[..end], Some(&id[end + ID_SEPARATOR.len()..])))
}

/// Gives unique ids to the children of several parents, which `Parent` tells apart.
pub(crate) struct Naming<'a, Parent> {
    /// Each name that is written, with the last number given to it. A written `a #2` is so kept
    /// from a repeated `a`, whichever comes first.
    written: FxHashMap<(Parent, &'a str), u32>,
    /// Ids with a number or an escape, the only ones that different names could share.
    unusual: FxHashSet<CaseId>,
    buffer: String,
}

impl<'a, Parent: Copy + Eq + std::hash::Hash> Naming<'a, Parent> {
    pub(crate) fn new(names: impl Iterator<Item = (Parent, &'a str)> + Clone) -> Self {
        let mut written = FxHashMap::default();
        written.reserve(names.clone().count());
        written.extend(names.filter(|(_, name)| name.contains('#')).map(|name| (name, 0)));
        Self { written, unusual: FxHashSet::default(), buffer: String::new() }
    }

    /// Keeps an id that was given out earlier from being given again.
    pub(crate) fn reserve(&mut self, parent: Parent, name: &'a str, id: &CaseId) {
        self.written.insert((parent, name), 1);
        self.unusual.insert(id.clone());
    }

    pub(crate) fn id(&mut self, parent: Parent, parent_id: &str, name: &'a str) -> CaseId {
        let is_plain = !name.contains(|c: char| matches!(c, ':' | '\\' | '#') || c.is_control());
        loop {
            let number = self.written.entry((parent, name)).or_default();
            *number += 1;
            let number = *number;
            self.buffer.clear();
            self.buffer.extend([parent_id, ID_SEPARATOR]);
            if is_plain && number == 1 {
                self.buffer.push_str(name);
                return self.buffer.as_str().into();
            }
            let suffix = if number > 1 { format!(" #{number}") } else { String::new() };
            let numbered = format!("{name}{suffix}");
            // The map's keys are borrowed for longer than `numbered` lives.
            let written: &FxHashMap<(Parent, &str), u32> = &self.written;
            if number > 1 && written.contains_key(&(parent, numbered.as_str())) {
                continue;
            }
            let id = CaseId::from(format!("{}{}", self.buffer, escaped(&numbered)));
            if self.unusual.insert(id.clone()) {
                return id;
            }
        }
    }
}

/// A name with no control character, and no colon that could be taken for part of a separator.
fn escaped(name: &str) -> String {
    let name = one_line(name).replace(ID_SEPARATOR, r"\:\:");
    if name.starts_with(':') { format!(r"\{name}") } else { name }
}
