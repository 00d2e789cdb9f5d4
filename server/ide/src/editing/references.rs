//! Every use of a symbol, in one file or in the project.
//!
//! Only declarations whose text holds the name are type-checked, and only in the files that mention
//! it and whose imports lead to it.

use pulso_semantics::{Db, Decl, DeclKind, File, declarations, is_public, parse};
use pulso_syntax::{Kind, Node};
use smol_str::SmolStr;
use text_size::{TextRange, TextSize};

pub use super::occurrences::Role;
use super::occurrences::{Occurrence, occurrence_at, occurrences_spelled};
use super::symbol::Symbol;
use super::{FileRange, SymbolKind};
use crate::Analysis;

/// Starting a thread costs as much as searching about this many files.
const FILES_FOR_A_THREAD: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub place: FileRange,
    pub role: Role,
}

/// By path, and then in source order.
pub fn references(analysis: &Analysis, file: File, offset: TextSize) -> Option<Vec<Use>> {
    let db = analysis.db();
    let search = Search::new(db, occurrence_at(db, file, offset)?.symbol);
    Some(search.in_project(analysis, file, |db, file| search.uses(db, file)))
}

/// The uses in `file` of the name at `offset`. On a keyword, the ways out of its function or loop.
pub fn highlights(analysis: &Analysis, file: File, offset: TextSize) -> Option<Vec<Use>> {
    let db = analysis.db();
    let Some(occurrence) = occurrence_at(db, file, offset) else {
        let keywords = related_keywords(parse(db, file).root(), offset)?.into_iter();
        return Some(
            keywords
                .map(|range| Use { place: FileRange { file, range }, role: Role::Read })
                .collect(),
        );
    };
    Some(Search::new(db, occurrence.symbol).uses(db, file))
}

fn related_keywords(root: Node<'_>, offset: TextSize) -> Option<Vec<TextRange>> {
    const FUNCTIONS: &[Kind] = &[Kind::Function, Kind::ClosureExpr, Kind::Test, Kind::Hook];
    const LOOPS: &[Kind] = &[Kind::ForExpr, Kind::WhileExpr];
    let around = [root.token_at(offset), root.token_before(offset)];
    let token = around.into_iter().flatten().find(|it| it.kind().is_reserved())?;
    let (owners, keywords): (_, &[Kind]) = [
        (FUNCTIONS, &[Kind::FuncaoKw, Kind::RetorneKw][..]),
        (LOOPS, &[Kind::ParaKw, Kind::EnquantoKw, Kind::PareKw, Kind::ContinueKw]),
    ]
    .into_iter()
    .find(|(_, keywords)| keywords.contains(&token.kind()))?;
    let owner =
        root.path_covering(token.range()).filter(|it| owners.contains(&it.kind())).last()?;
    let is_apart = |it: &Node<'_>| {
        owners.contains(&it.kind())
            || FUNCTIONS.contains(&it.kind())
            || it.kind() == Kind::FunctionType
    };
    let (mut pending, mut found) = (vec![owner], Vec::new());
    while let Some(node) = pending.pop() {
        found.extend(node.tokens().filter(|it| keywords.contains(&it.kind())).map(|it| it.range()));
        pending.extend(node.children().filter(|it| !is_apart(it)));
    }
    found.sort_by_key(|range| range.start());
    found.contains(&token.range()).then_some(found)
}

/// A symbol in a form that other threads can look for.
pub(crate) struct Search {
    pub(crate) name: SmolStr,
    /// `None` for a built-in type that has no declaration.
    pub(crate) site: Option<FileRange>,
    pub(crate) reach: Reach,
}

/// Where a symbol can be used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// That part of its own file.
    Within(TextRange),
    /// Its file and those that import it, which may call it something else.
    Importers,
    /// Wherever a value of its type, or a call of its function, can get to.
    IndirectImporters,
    Module,
    Library,
}

impl Search {
    pub(crate) fn new<'db>(db: &'db dyn Db, symbol: Symbol<'db>) -> Self {
        let whole_file =
            |decl: Decl<'db>| Reach::Within(TextRange::up_to(TextSize::of(decl.file(db).text(db))));
        let reach = match symbol {
            Symbol::Module(_) => Reach::Module,
            Symbol::Local { owner, .. } => {
                let is_part = matches!(
                    owner.kind(db),
                    DeclKind::Default | DeclKind::Rows | DeclKind::RowName
                );
                Reach::Within(owner.parent(db).filter(|_| is_part).unwrap_or(owner).range(db))
            }
            Symbol::TypeParam { owner, .. } => Reach::Within(owner.range(db)),
            _ if symbol.is_from_library(db) => Reach::Library,
            Symbol::Decl(decl) if SymbolKind::of(db, decl) != SymbolKind::Method => {
                if is_public(db, decl) { Reach::Importers } else { whole_file(decl) }
            }
            _ => Reach::IndirectImporters,
        };
        Self { name: symbol.name(db), site: symbol.site(db), reach }
    }

    /// What `look` gives for each file that may use the symbol, `here` among them.
    pub(crate) fn in_project<R: Send>(
        &self,
        analysis: &Analysis,
        here: File,
        look: impl Fn(&dyn Db, File) -> Vec<R> + Sync,
    ) -> Vec<R> {
        in_files(analysis, &self.files(analysis, here, &self.name), look)
    }

    /// The files that can see the symbol and that mention `name`, by path.
    pub(crate) fn files(&self, analysis: &Analysis, here: File, name: &str) -> Vec<File> {
        let db = analysis.db();
        let home = self.site.map_or(here, |site| site.file);
        if matches!(self.reach, Reach::Within(_)) {
            return vec![home];
        }
        let index = analysis.index();
        let others = match self.reach {
            Reach::Module if !home.is_library(db) => index.importers(home.path(db)).collect(),
            Reach::Importers => index.importers(home.path(db)).collect(),
            Reach::IndirectImporters => index.indirect_importers(home.path(db)),
            _ => index.files().collect::<Vec<_>>(),
        };
        let others =
            others.into_iter().filter(|it| self.reach == Reach::Module || it.mentions(name));
        let mut files: Vec<_> = others.map(|it| db.file(&it.path)).chain([home, here]).collect();
        files.sort_by_cached_key(|file| file.path(db).as_os_str());
        files.dedup();
        files
    }

    fn uses(&self, db: &dyn Db, file: File) -> Vec<Use> {
        let found = self.occurrences(db, file).into_iter();
        found.map(|it| Use { place: FileRange { file, range: it.range }, role: it.role }).collect()
    }

    pub(crate) fn occurrences<'db>(&self, db: &'db dyn Db, file: File) -> Vec<Occurrence<'db>> {
        let mut found = self.candidates(db, file);
        found.retain(|it| self.is(db, it.symbol));
        found
    }

    /// The names in `file` that are spelled like the symbol.
    pub(crate) fn candidates<'db>(&self, db: &'db dyn Db, file: File) -> Vec<Occurrence<'db>> {
        let all = declarations(db, file).iter().copied();
        let is_import =
            |decl: Decl<'db>| matches!(decl.kind(db), DeclKind::Import | DeclKind::ImportedName);
        let imports =
            all.clone().filter(|&it| is_import(it) && self.is(db, Symbol::declared(db, it)));
        let mut spellings: Vec<&str> = imports.map(|it| it.name(db).as_str()).collect();
        spellings.retain(|it| !it.is_empty() && *it != self.name);
        spellings.push(&self.name);
        let is_in_reach = |decl: &Decl<'db>| match self.reach {
            Reach::Within(reach) => reach.intersect(decl.range(db)).is_some(),
            _ => true,
        };
        occurrences_spelled(db, file, all.filter(is_in_reach), &spellings)
    }

    pub(crate) fn is<'db>(&self, db: &'db dyn Db, symbol: Symbol<'db>) -> bool {
        symbol.name(db) == self.name && symbol.site(db) == self.site
    }
}

/// What `look` gives for each of `files`, in their order.
pub(crate) fn in_files<R: Send>(
    analysis: &Analysis,
    files: &[File],
    look: impl Fn(&dyn Db, File) -> Vec<R> + Sync,
) -> Vec<R> {
    let threads = threads_for(analysis, files.len());
    let found =
        analysis.project.in_parallel(threads, files, |project, &file| look(project.db(), file));
    found.into_iter().flatten().collect()
}

pub(crate) fn threads_for(analysis: &Analysis, files: usize) -> usize {
    if files < 2 * FILES_FOR_A_THREAD {
        1
    } else {
        analysis.settings.threads_for(files / FILES_FOR_A_THREAD)
    }
}
