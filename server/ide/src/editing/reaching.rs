//! The tests that can reach a function.
//!
//! They are looked for when the lens is pressed. Counting them for its title would check the
//! function's importers after every keystroke.

use prova_exec::CaseId;
use prova_messages::editing as text;
use pulso_semantics::{
    Db, Decl, DeclKind, File, TestKind, all_declarations, declarations, dependencies, entry_point,
};
use rustc_hash::{FxHashMap, FxHashSet};
use text_size::TextRange;

use super::references::in_files;
use super::typed::declarations_at;
use crate::Analysis;
use crate::actions::{Action, Effect};
use crate::lenses::{Command, Lens};

/// `principal` has lenses of its own.
pub(crate) fn lenses(analysis: &Analysis, file: File) -> Vec<Lens> {
    let db = analysis.db();
    let (title, principal) = (analysis.say(text::run_reaching_tests()), entry_point(db, file));
    let functions =
        declarations(db, file).iter().filter(|&&it| is_function(db, it) && Some(it) != principal);
    let lens = |&function: &Decl<'_>| {
        let range = function.name_range(db)? + function.offset(db);
        Some(Lens {
            range,
            title: title.clone(),
            command: Command::RunReaching(function.qualified_name(db)),
        })
    };
    functions.filter_map(lens).collect()
}

/// For editors that show no lenses.
pub(crate) fn action(analysis: &Analysis, file: File, range: TextRange) -> Vec<Action> {
    let db = analysis.db();
    let action = function_headed_at(db, file, range).map(|function| {
        let name = function.qualified_name(db);
        let title = analysis.say(text::run_tests_that_reach(&name));
        Action { title, effect: Effect::Command(Command::RunReaching(name)) }
    });
    Vec::from_iter(action)
}

/// The function that `range` starts in, before its body.
pub(crate) fn function_headed_at(db: &dyn Db, file: File, range: TextRange) -> Option<Decl<'_>> {
    let function =
        declarations_at(db, file, range.start()).next().filter(|&it| is_function(db, it))?;
    let body = function.syntax(db).children().find(|it| it.kind() == pulso_syntax::Kind::Block);
    body.is_none_or(|body| range.start() <= body.range().start() + function.offset(db))
        .then_some(function)
}

pub(crate) fn is_function<'db>(db: &'db dyn Db, decl: Decl<'db>) -> bool {
    decl.kind(db) == DeclKind::Function
        && !decl.name(db).is_empty()
        && !decl.file(db).is_library(db)
}

/// `name` is that of a function of `file`, or `Type.method`. Ignored tests are left out, since
/// naming one would run it.
pub fn tests_reaching(analysis: &Analysis, file: File, name: &str) -> Vec<CaseId> {
    let db = analysis.db();
    let named = declarations(db, file)
        .iter()
        .rfind(|&&it| is_function(db, it) && it.qualified_name(db) == name);
    let Some(function) = named else { return Vec::new() };
    let index = analysis.index();
    let importers = index.indirect_importers(file.path(db)).into_iter().map(|it| db.file(&it.path));
    let mut files: Vec<_> = importers.chain([file]).collect();
    files.sort_by_key(|file| file.path(db));
    files.dedup();
    let reaching = users(analysis, &files, function.key());
    let of_file = |&file: &File| {
        let catalog = analysis.project.catalog(file);
        let tests = catalog.items.iter().enumerate().filter(|(at, item)| {
            let runs = !matches!(item.kind, TestKind::Group | TestKind::Benchmark)
                && item.attributes.ignored.is_none();
            runs && reaching.contains(&catalog.decl(db, *at).key())
        });
        Vec::from_iter(tests.map(|(_, item)| item.id.clone()))
    };
    files.iter().flat_map(of_file).collect()
}

/// The declarations of `files` that depend on `used`, however indirectly.
fn users(analysis: &Analysis, files: &[File], used: salsa::Id) -> FxHashSet<salsa::Id> {
    let edges = in_files(analysis, files, |db, file| {
        let of = |user: Decl<'_>| {
            dependencies(db, user).into_iter().map(|it| (it.key(), user.key())).collect::<Vec<_>>()
        };
        all_declarations(db, file).into_iter().flat_map(of).collect()
    });
    let mut direct = FxHashMap::<_, Vec<_>>::default();
    edges.into_iter().for_each(|(used, user)| direct.entry(used).or_default().push(user));
    let (mut found, mut pending) = (FxHashSet::default(), vec![used]);
    while let Some(used) = pending.pop() {
        pending
            .extend(direct.remove(&used).into_iter().flatten().filter(|&user| found.insert(user)));
    }
    found
}
