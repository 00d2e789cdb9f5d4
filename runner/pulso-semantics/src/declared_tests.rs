//! The tests of a file, found without resolving a name or checking a type, so a half-typed body
//! keeps its run button.

use std::sync::Arc;

use text_size::{TextRange, TextSize};

use crate::items::{file_hooks, items};
use crate::{Db, Decl, DeclKind, File, TestAttributes, members};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestKind {
    Group,
    Test,
    /// A test with `para` clauses: see [`crate::table`].
    Table,
    Property,
    Benchmark,
}

/// Positions count from the start of the file. Its name is its declaration's: decoded and in NFC,
/// with a table's `${…}` as written.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct DeclaredTest<'db> {
    pub decl: Decl<'db>,
    pub kind: TestKind,
    /// The index of its group in the same list.
    pub group: Option<u32>,
    pub range: TextRange,
    /// Where its `teste` or `grupo` stands.
    pub keyword: TextSize,
    /// With the quotes.
    pub name_range: TextRange,
    /// Its own, over those of its groups.
    pub attributes: Arc<TestAttributes>,
}

/// In source order, so a group comes before its members. One with no name yet is left out.
pub fn declared_tests(db: &dyn Db, file: File) -> &[DeclaredTest<'_>] {
    &items(db, file).tests
}

/// What runs around the body of each case of a group.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setup<'db> {
    /// In order: globals to initialise, and `antes` hooks to call.
    pub before: Vec<Decl<'db>>,
    /// The `depois` hooks, in order.
    pub after: Vec<Decl<'db>>,
}

/// `group` is a test's parent: `None` for one at the top of `file`.
pub fn setup<'db>(db: &'db dyn Db, file: File, group: Option<Decl<'db>>) -> Setup<'db> {
    let groups = group.into_iter().flat_map(|group| group.ancestors(db));
    let innermost_first: Vec<&[Decl<'db>]> =
        groups.map(|group| members(db, group)).chain([file_hooks(db, file)]).collect();
    let is_after = |decl: &Decl<'db>| decl.kind(db) == DeclKind::After;
    let outermost_first = innermost_first.iter().rev().copied().flatten().copied();
    Setup {
        before: outermost_first.filter(|decl| !is_after(decl)).collect(),
        after: innermost_first.iter().copied().flatten().copied().filter(is_after).collect(),
    }
}
