//! The rows of a file's tables, and their ids.
//!
//! Rows read files and run code, so they are no salsa query. A server keeps the [`Rows`] of each
//! table for as long as the code that they reach and the files that they read are unchanged.

use std::sync::{Arc, OnceLock};

use cadencia_compiler::{Entry, Mode};
use prova_exec::{CaseId, Failure, Rows, TableProgram};
use pulso_semantics::{Decl, table};
use pulso_syntax::ast::{AstNode, Expr, ListExpr};
use rustc_hash::FxHashMap;
use text_size::TextRange;

use crate::catalog::Naming;
use crate::{Blocking, Catalog, Project, Settings};

/// The code of a table's rows, which needs no database to run. Or why it does not compile.
pub struct LinkedTable(Result<TableProgram, Arc<Failure>>);

impl LinkedTable {
    /// It may take two seconds, so drop any snapshot first.
    pub fn evaluate(&self) -> Rows {
        match &self.0 {
            Ok(program) => program.evaluate(),
            Err(failure) => Rows { rows: Err(failure.clone()), read: Default::default() },
        }
    }
}

/// The rows of all the tables of one file. It holds no position, so it stays right for as long as
/// the rows do and the catalog has the same ids.
#[derive(Debug, Default)]
pub struct Expansion {
    /// In the catalog's order.
    pub tables: Vec<ExpandedTable>,
    tables_by_id: FxHashMap<CaseId, usize>,
    rows_by_id: OnceLock<FxHashMap<CaseId, (usize, usize)>>,
}

#[derive(Debug)]
pub struct ExpandedTable {
    pub id: CaseId,
    pub rows: Arc<Rows>,
    /// One for each row. With none, the table is one blocked case under its own id.
    pub ids: Vec<CaseId>,
}

impl Expansion {
    /// `rows_of` is given the index of each table in `catalog`.
    pub fn new(catalog: &Catalog, mut rows_of: impl FnMut(usize) -> Arc<Rows>) -> Self {
        let tables: Vec<(usize, Arc<Rows>)> =
            catalog.tables().map(|it| (it, rows_of(it))).collect();
        let rows = tables.iter().flat_map(|(item, rows)| {
            rows.rows.iter().flatten().map(|row| (catalog.items[*item].parent, &*row.name))
        });
        // Declared tests are named first, so that no row can take the id of one.
        let mut naming = Naming::new(rows);
        for item in &catalog.items {
            naming.reserve(item.parent, &item.name, &item.id);
        }
        let expanded = tables.iter().map(|(item, rows)| {
            let (parent, parent_id) = (catalog.items[*item].parent, catalog.parent_id(*item));
            let ids = rows.rows.iter().flatten().map(|row| naming.id(parent, parent_id, &row.name));
            let id = catalog.items[*item].id.clone();
            ExpandedTable { id, ids: ids.collect(), rows: rows.clone() }
        });
        let tables: Vec<ExpandedTable> = expanded.collect();
        let tables_by_id = tables.iter().enumerate().map(|(at, it)| (it.id.clone(), at)).collect();
        Self { tables, tables_by_id, rows_by_id: OnceLock::new() }
    }

    pub fn table(&self, id: &str) -> Option<&ExpandedTable> {
        Some(&self.tables[*self.tables_by_id.get(id)?])
    }

    /// The table of the row with that id, and the row's index.
    pub fn find(&self, id: &str) -> Option<(&ExpandedTable, usize)> {
        let index = || {
            let rows = self.tables.iter().enumerate().flat_map(|(table, it)| {
                it.ids.iter().enumerate().map(move |(row, id)| (id.clone(), (table, row)))
            });
            rows.collect()
        };
        let &(table, row) = self.rows_by_id.get_or_init(index).get(id)?;
        Some((&self.tables[table], row))
    }
}

impl Project {
    /// Computes the rows of every table of `catalog`.
    pub fn expand(&self, catalog: &Catalog, settings: &Settings) -> Arc<Expansion> {
        let rows_of = |item| Arc::new(self.link_table(catalog, item, settings).evaluate());
        Arc::new(Expansion::new(catalog, rows_of))
    }

    /// The declarations that the rows of the table `item` are computed from. Not its body.
    pub fn table_roots(&self, catalog: &Catalog, item: usize) -> Vec<Decl<'_>> {
        let parts = table(self.db(), catalog.decl(self.db(), item)).into_iter();
        parts.flat_map(|table| table.clauses.iter().copied().chain(table.row_name)).collect()
    }

    pub fn link_table(&self, catalog: &Catalog, item: usize, settings: &Settings) -> LinkedTable {
        LinkedTable(self.table_program(catalog, item, settings))
    }

    fn table_program(
        &self,
        catalog: &Catalog,
        item: usize,
        settings: &Settings,
    ) -> Result<TableProgram, Arc<Failure>> {
        let (db, lang) = (self.db(), settings.language());
        let roots = self.table_roots(catalog, item);
        let mut blocking = Blocking::new(db);
        if let Some(culprit) = roots.iter().find_map(|&root| blocking.culprit(root)) {
            return Err(self.problem_in(culprit).as_failure(lang));
        }
        let linked = cadencia_compiler::link(db, &roots, Mode::Normal);
        let mut clauses = Vec::new();
        for entry in &linked.entries {
            match entry {
                Ok(Entry::Function(function)) => clauses.push(*function),
                Ok(Entry::Global(_)) => unreachable!("a table's parts are functions"),
                Err(problem) => return Err(self.problem_of(problem).as_failure(lang)),
            }
        }
        let is_named = table(db, catalog.decl(db, item)).is_some_and(|it| it.row_name.is_some());
        Ok(TableProgram {
            program: self.program(linked.image.clone()),
            name: catalog.items[item].name.as_str().into(),
            span: catalog.span(item),
            row_name: clauses.pop_if(|_| is_named),
            clauses,
            options: settings.options(),
            timeout: settings.timeout_for(Some(TableProgram::TIMEOUT)),
        })
    }

    /// Where each row of `item` is written, if it is a table over one list literal.
    pub fn row_ranges(&self, catalog: &Catalog, item: usize) -> Vec<TextRange> {
        let db = self.db();
        let Some([clause]) = table(db, catalog.decl(db, item)).map(|it| &*it.clauses) else {
            return Vec::new();
        };
        let source = clause.syntax(db).descendants().find_map(Expr::cast);
        let list = source.and_then(|it| ListExpr::cast(it.without_parentheses().node()));
        let offset = clause.offset(db);
        list.into_iter().flat_map(ListExpr::items).map(|row| row.range() + offset).collect()
    }
}
