//! The parts of a table test that run at discovery, each a declaration of its own, so that editing
//! the test's body does not compute its rows again.

use pulso_syntax::{AstNode, ast};
use smol_str::SmolStr;

use crate::{Db, Decl, DeclKind};

#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Table<'db> {
    /// One [`DeclKind::Rows`] for each `para` clause. The test takes one item of each. Where the
    /// rows are written as a literal, the body's root is a `List` whose items have their ranges.
    pub clauses: Box<[Decl<'db>]>,
    /// The [`DeclKind::RowName`], if the name interpolates.
    pub row_name: Option<Decl<'db>>,
}

/// `None` for a test without `para`.
pub fn table<'db>(db: &'db dyn Db, test: Decl<'db>) -> Option<&'db Table<'db>> {
    (test.kind(db) == DeclKind::Test && header(db, test)?.clauses().next().is_some())
        .then(|| table_parts(db, test))
}

fn header<'db>(db: &'db dyn Db, test: Decl<'db>) -> Option<ast::TestHeader<'db>> {
    ast::Test::cast(test.syntax(db))?.header()
}

#[salsa::tracked]
pub(crate) fn table_parts<'db>(db: &'db dyn Db, test: Decl<'db>) -> Table<'db> {
    let header = header(db, test);
    let part = |kind, syntax| test.part(db, kind, SmolStr::default(), syntax, None);
    let clauses = header.into_iter().flat_map(ast::TestHeader::clauses);
    Table {
        clauses: clauses.map(|clause| part(DeclKind::Rows, clause.node())).collect(),
        row_name: header
            .filter(|header| header.name().is_some_and(ast::TextExpr::is_interpolated))
            .map(|header| part(DeclKind::RowName, header.node())),
    }
}
