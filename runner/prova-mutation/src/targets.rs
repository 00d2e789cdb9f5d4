//! Which code is mutated: all that is not there for the tests' sake.

use std::sync::Arc;

use prova_exec::Span;
use prova_project::Project;
use prova_project::coverage::is_test_code;
use pulso_semantics::{
    Db, Decl, DeclKind, File, all_declarations, declarations, dependencies, has_errors, signature,
};
use rustc_hash::FxHashSet;

use crate::Mutant;
use crate::changes::changes;
use crate::mutant::Address;

const TEST_WORDS: [&str; 4] = ["teste", "testes", "test", "tests"];

/// Whether a path from the root says that its file is for tests: `conta_teste.pulso`,
/// `test_conta.pulso`, `conta.test.pulso`, or anything in `testes/`.
pub fn is_named_as_test(name: &str) -> bool {
    let is_test_word = |word: &str| TEST_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word));
    let mut names = name.trim_end_matches(".pulso").rsplit('/');
    names.next().is_some_and(|stem| stem.split(['_', '-', '.']).any(is_test_word))
        || names.any(is_test_word)
}

/// The mutants of `file`, in source order.
pub fn mutants_in(project: &Project, file: File) -> Vec<Mutant> {
    let db = project.db();
    let all = all_declarations(db, file);
    let users = all.iter().filter(|&&decl| !is_for_tests(db, decl));
    let used: FxHashSet<Decl> = users.flat_map(|&decl| dependencies(db, decl)).collect();
    // A global that only tests can reach is their data, such as a table's rows.
    let is_test_data = |decl: Decl| {
        matches!(decl.kind(db), DeclKind::Global { .. })
            && !decl.is_exported(db)
            && !used.contains(&decl)
    };
    collect(project, file, |decl| !is_test_data(decl))
}

/// The mutants of one function, and of its parameters' defaults.
pub fn mutants_of<'db>(project: &'db Project, function: Decl<'db>) -> Vec<Mutant> {
    let db = project.db();
    collect(project, function.file(db), |decl| decl.ancestors(db).any(|it| it == function))
}

/// Whether `decl` is a test, a part of one, or a helper of theirs.
pub fn is_for_tests<'db>(db: &'db dyn Db, decl: Decl<'db>) -> bool {
    is_test_code(db, decl) || asserts(db, decl)
}

/// A function that asserts or replaces another is a helper of the tests.
fn asserts<'db>(db: &'db dyn Db, decl: Decl<'db>) -> bool {
    dependencies(db, decl).into_iter().any(|used| {
        let name = used.name(db);
        used.file(db).is_library(db) && (name.starts_with("assert") || name == "simular")
    })
}

/// It asks nothing of the file's other declarations, each of which an edit has salsa look at again.
pub(crate) fn declaration_at(db: &dyn Db, file: File, (index, part): Address) -> Option<Decl<'_>> {
    with_defaults(db, *declarations(db, file).get(index)?).nth(part)
}

fn with_defaults<'db>(db: &'db dyn Db, decl: Decl<'db>) -> impl Iterator<Item = Decl<'db>> {
    let has_fields =
        matches!(decl.kind(db), DeclKind::Function | DeclKind::Record | DeclKind::Enum);
    let fields = has_fields.then(|| signature(db, decl).all_fields()).into_iter().flatten();
    std::iter::once(decl).chain(fields.filter_map(|field| field.default))
}

fn collect<'db>(
    project: &'db Project,
    file: File,
    wants: impl Fn(Decl<'db>) -> bool,
) -> Vec<Mutant> {
    let (db, source) = (project.db(), project.source(file));
    let mut mutants = Vec::new();
    let all = declarations(db, file).iter().enumerate().flat_map(|(index, &decl)| {
        with_defaults(db, decl).enumerate().map(move |(part, decl)| ((index, part), decl))
    });
    for (address, decl) in all {
        if !wants(decl) || !decl.has_body(db) || is_for_tests(db, decl) || has_errors(db, decl) {
            continue;
        }
        let named = decl.parent(db).filter(|_| decl.kind(db) == DeclKind::Default).unwrap_or(decl);
        let (function, whole) = (Arc::<str>::from(named.qualified_name(db)), decl.range(db));
        mutants.extend(changes(db, decl).into_iter().map(|change| Mutant {
            span: Span { source: source.clone(), range: change.range + whole.start() },
            replacement: change.replacement,
            kind: change.kind,
            function: function.clone(),
            declaration: (whole, address),
        }));
    }
    mutants.retain(|mutant| mutant.span.text() != mutant.replacement);
    // Two rules can give one change, and the globals of `seja (a, b)` share their text.
    let mut seen = FxHashSet::default();
    mutants.retain(|mutant| seen.insert((mutant.span.range, mutant.replacement.clone())));
    mutants.sort_by_key(|mutant| mutant.span.range.start());
    mutants
}
