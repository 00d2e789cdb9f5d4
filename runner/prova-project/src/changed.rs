//! The cases that changes since a git revision can affect. When in doubt, a case is one of them.

use std::path::Path;

use prova_messages::Message;
use pulso_semantics::{
    Db, Decl, DeclKind, File, all_declarations, dependencies, fingerprint, has_errors,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::{Blocking, Effects, Project, Revision, SETTINGS_FILE, Selected, is_source};

/// The library functions that are handed a path in the project, or give one.
const WAYS_INTO_THE_PROJECT: [&str; 5] =
    ["recurso", "pastas_do_glob", "raiz_do_projeto", "assert_arquivo", "assert_pasta"];

impl Project {
    /// Keeps those of `cases` that reach a declaration which changed since `revision` or does not
    /// compile, that may read a file which changed, or that may start a process.
    pub fn retain_changed(
        &self,
        cases: &mut Vec<Selected>,
        revision: &Revision,
    ) -> Result<(), Message> {
        if revision.changed.contains(&self.root().join(SETTINGS_FILE)) {
            return Ok(());
        }
        let (db, old) = (self.db(), revision.sources_of(self)?);
        let mut changed = FxHashSet::default();
        for path in revision.changed.iter().filter(|path| is_source(path)) {
            let before: FxHashSet<Summary> =
                summaries(old.db(), old.file(path)).map(|(_, it)| it).collect();
            let now = summaries(db, self.file(path));
            changed.extend(now.filter(|(_, it)| !before.contains(it)).map(|(decl, _)| decl));
        }
        let inside = || revision.changed.iter().filter(|path| path.starts_with(self.root()));
        let (has_changed_file, has_changed_data) =
            (inside().count() > 0, inside().any(|it| !is_source(it)));
        let (tracked, mut doubts) = (revision.tracked()?, FxHashMap::default());
        let mut reaching = Blocking::by(db, move |decl| {
            let file = decl.file(db);
            if !file.is_library(db) {
                let doubt = || tracked.may_hide_a_change(self.source(file).path());
                return changed.contains(&decl)
                    || *doubts.entry(file).or_insert_with(doubt)
                    || has_errors(db, decl);
            }
            let name = decl.qualified_name(db);
            let effects = Effects::of_library(&name);
            effects.may_start_process
                || (has_changed_file && WAYS_INTO_THE_PROJECT.contains(&&*name))
                || (has_changed_data && effects.may_read_files)
        });
        cases.retain(|case| reaching.culprit(case.catalog.decl(db, case.item)).is_some());
        Ok(())
    }
}

/// A declaration in terms that hold across databases.
#[derive(PartialEq, Eq, Hash)]
struct Summary {
    name: Name,
    /// Which of those with its name it is. Hooks have no other.
    number: usize,
    fingerprint: u64,
    has_errors: bool,
    /// The same text can come to mean something else, or lose a hook.
    uses: Vec<Name>,
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Name(Box<Path>, Vec<(u8, SmolStr)>);

fn name<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Name {
    let role = |decl: Decl<'db>| match decl.kind(db) {
        DeclKind::Before => 1,
        DeclKind::After => 2,
        DeclKind::Test => 3,
        DeclKind::Group => 4,
        _ => 0,
    };
    let path = decl.ancestors(db).map(|it| (role(it), it.name(db).clone()));
    Name(decl.file(db).path(db).into(), path.collect())
}

fn summaries(db: &dyn Db, file: File) -> impl Iterator<Item = (Decl<'_>, Summary)> {
    let mut counts: FxHashMap<Name, usize> = FxHashMap::default();
    all_declarations(db, file).into_iter().map(move |decl| {
        let mut uses: Vec<Name> =
            dependencies(db, decl).into_iter().map(|it| name(db, it)).collect();
        uses.sort();
        let name = name(db, decl);
        let number = *counts.entry(name.clone()).and_modify(|count| *count += 1).or_default();
        let (fingerprint, has_errors) = (fingerprint(db, decl), has_errors(db, decl));
        (decl, Summary { name, number, fingerprint, has_errors, uses })
    })
}
