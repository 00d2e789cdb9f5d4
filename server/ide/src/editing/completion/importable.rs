//! The names of other files and the library's modules, each with the import that it needs.

use pulso_semantics::{File, LIBRARY_MODULES, library_file, scope};
use pulso_syntax::{ast, quote};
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
        let (index, folded, first) =
            (self.analysis.index(), self.query.folded.clone(), self.items.len());
        let own = index
            .exports_starting(&folded)
            .filter(|it| !only_types || it.name.starts_with(char::is_uppercase));
        let own = own.take(MOST_TRIED).map(|it| (it.name.as_str(), db.file(it.path())));
        let json = library_file(db, "json").map(|module| ("Json", module));
        let mut seen = FxHashSet::default();
        for (name, module) in json.into_iter().chain(own) {
            if self.items.len() - first == MOST_OFFERED {
                break;
            }
            if module != self.file && !taken.contains(name) && seen.insert((name, module)) {
                self.foreign_name(name, module, only_types);
            }
        }
    }

    fn foreign_name(&mut self, name: &str, module: File, only_types: bool) -> Option<()> {
        let (db, file) = (self.db, self.file);
        let decl = self.query.matches(name).and_then(|_| scope(db, module).get(name))?;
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
