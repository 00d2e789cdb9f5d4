//! The names of other files and the library's modules, each with the import that it needs.

use prova_messages::Edit;
use pulso_semantics::{File, LIBRARY_MODULES, library_file, scope};
use pulso_syntax::{Kind, ast, quote};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::Completer;
use super::items::Nearness;
use crate::editing::imports::{Access, access, new_import, path_between};
use crate::editing::symbol::Symbol;

/// How many names of other files are offered at once, and how many are looked at to find them.
const MOST_OFFERED: usize = 20;
const MOST_TRIED: usize = 200;

impl Completer<'_, '_> {
    /// `taken` are the names that already mean something here.
    pub(super) fn importable(&mut self, taken: &FxHashSet<SmolStr>, only_types: bool) {
        let db = self.db;
        if self.query.folded.is_empty() || self.file.is_library(db) {
            return;
        }
        for &name in LIBRARY_MODULES.iter().filter(|&&name| !only_types && !taken.contains(name)) {
            let Some(module) = self.query.matches(name).and_then(|_| library_file(db, name)) else {
                continue;
            };
            let first = self.items.len();
            self.offer_name(name, Symbol::Module(module), Nearness::NotImported);
            self.importing_from(first, module);
        }
        let is_wanted = |name: &str| {
            !taken.contains(name) && (!only_types || name.starts_with(char::is_uppercase))
        };
        for (name, module) in self.exports(is_wanted) {
            self.foreign_name(&name, module, only_types);
        }
    }

    /// Some of the names that other files export and that match the word.
    fn exports(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<(SmolStr, File)> {
        let (db, index, mut seen) = (self.db, self.analysis.index(), FxHashSet::default());
        let own = index.exports_starting(&self.query.folded).filter(|it| is_wanted(&it.name));
        let own = own.map(|it| (it.name.clone(), db.file(it.path())));
        // The library's functions read better after their module's name, and this is its one type.
        let json =
            library_file(db, "json").filter(|_| is_wanted("Json")).map(|it| ("Json".into(), it));
        let all = json.into_iter().chain(own).take(MOST_TRIED);
        let fitting =
            all.filter(|(name, module)| *module != self.file && self.query.matches(name).is_some());
        fitting.filter(|it| seen.insert(it.clone())).take(MOST_OFFERED).collect()
    }

    /// In an `importe { … }` that has no path yet, each name brings its own.
    pub(super) fn names_with_their_path(&mut self, import: ast::Import<'_>) -> Option<()> {
        let db = self.db;
        let last = import.node().tokens().next_back()?;
        let brace = (last.kind() == Kind::RBrace).then(|| self.unmarked(last.range()));
        for (name, module) in self.exports(|_| last.kind() != Kind::DeKw) {
            let (decl, path) = (scope(db, module).get(&name)?, path_between(db, self.file, module));
            let item =
                &mut self.offer_name(&name, Symbol::Decl(decl), Nearness::NotImported)?.completion;
            let from = format!(" de {}", quote(&path));
            match brace {
                Some(brace) => item.also = Some(Edit::insert(brace.end(), from)),
                None => item.text += &format!(" }}{from}"),
            }
            item.origin = Some(path);
        }
        Some(())
    }

    fn foreign_name(&mut self, name: &str, module: File, only_types: bool) -> Option<()> {
        let (db, file) = (self.db, self.file);
        let decl = scope(db, module).get(name)?;
        let item = match only_types {
            true if decl.is_type(db) => {
                self.offer_type(name, Symbol::Decl(decl), Nearness::NotImported)?
            }
            true => return None,
            false => self.offer_value(name, Symbol::Decl(decl), Nearness::NotImported, &[])?,
        };
        match access(db, file, module, name) {
            Access::Written(written) => {
                (item.completion.label, item.completion.text) = (written.clone(), written)
            }
            Access::Import(edit) => {
                item.completion.also = Some(edit);
                item.completion.origin = Some(path_between(db, file, module));
            }
        }
        Some(())
    }

    /// The module of the library that `json.` would mean, were it imported.
    pub(super) fn module_to_import(&self, base: ast::Expr<'_>) -> Option<File> {
        let ast::Expr::Name(name) = base else { return None };
        let name = name.name()?.text();
        LIBRARY_MODULES.contains(&&*name).then(|| library_file(self.db, &name))?
    }

    pub(super) fn values_of_new_module(&mut self, module: File) {
        let first = self.items.len();
        self.values_of_module(module);
        self.importing_from(first, module);
    }

    /// Has the items from `first` on import `module` whole.
    fn importing_from(&mut self, first: usize, module: File) {
        let path = path_between(self.db, self.file, module);
        let edit = new_import(self.db, self.file, &format!("importe {}", quote(&path)));
        for item in &mut self.items[first..] {
            (item.completion.also, item.completion.origin) =
                (Some(edit.clone()), Some(path.clone()));
        }
    }
}
