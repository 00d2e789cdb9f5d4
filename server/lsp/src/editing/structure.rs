//! Document and workspace symbols, folding and selection ranges.

use std::sync::Arc;

use lsp_types::*;
use prova_ide::editing::folding::{self, FoldKind};
use prova_ide::editing::outline::{self, Entry};
use pulso_semantics::File;
use tower_lsp::jsonrpc::Result;

use super::symbol_kind;
use crate::server::Server;
use crate::snapshot::Snapshot;

pub async fn document_symbols(
    server: &Arc<Server>,
    params: DocumentSymbolParams,
) -> Result<Option<DocumentSymbolResponse>> {
    let answer = server.read(&params.text_document.uri, |snapshot, file| {
        let entries = outline::outline(&snapshot.analysis, file);
        if snapshot
            .view
            .client
            .has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport")
        {
            return Ok(Some(nested(snapshot, file, entries).into()));
        }
        let uri = snapshot.uri(file);
        let flat = entries.iter().map(|(entry, _)| {
            let location = Location::new(uri.clone(), snapshot.range(file, entry.range));
            information(entry, entry.parent.map(|parent| &*entries[parent].0.name), location)
        });
        Ok(Some(Vec::from_iter(flat).into()))
    });
    answer.await
}

#[expect(deprecated, reason = "lsp-types has no other way to leave the field out")]
fn nested(
    snapshot: &Snapshot,
    file: File,
    entries: Vec<(Entry, Option<String>)>,
) -> Vec<DocumentSymbol> {
    // The last list is the file's. Going backwards, a symbol's children are complete before it.
    let mut children = vec![Vec::new(); entries.len() + 1];
    let top = entries.len();
    for (index, (entry, detail)) in entries.into_iter().enumerate().rev() {
        let own: Vec<_> = std::mem::take(&mut children[index]).into_iter().rev().collect();
        children[entry.parent.unwrap_or(top)].push(DocumentSymbol {
            name: entry.name.into(),
            detail,
            kind: symbol_kind(entry.kind),
            range: snapshot.range(file, entry.range),
            selection_range: snapshot.range(file, entry.name_range),
            children: (!own.is_empty()).then_some(own),
            tags: None,
            deprecated: None,
        });
    }
    children.swap_remove(top).into_iter().rev().collect()
}

#[expect(deprecated, reason = "lsp-types has no other way to leave the field out")]
fn information(entry: &Entry, container: Option<&str>, location: Location) -> SymbolInformation {
    SymbolInformation {
        name: entry.name.to_string(),
        kind: symbol_kind(entry.kind),
        location,
        container_name: container.map(str::to_owned),
        tags: None,
        deprecated: None,
    }
}

pub async fn workspace_symbols(
    server: &Arc<Server>,
    params: WorkspaceSymbolParams,
) -> Result<Option<Vec<SymbolInformation>>> {
    let answer = server.work(move |worker| {
        let (view, mut symbols) = (&worker.view, Vec::new());
        for project in view.projects.values() {
            for found in
                worker.read(project, |it| Ok(outline::search(&it.analysis, &params.query)))?
            {
                // A project also knows the files of others that it imports.
                if view.project_of(found.source.path()).is_none_or(|it| it.root == project.root) {
                    let location = Location::new(
                        view.uri(found.source.path()),
                        view.range(&found.source, found.entry.name_range),
                    );
                    symbols.push(information(&found.entry, found.container.as_deref(), location));
                }
            }
        }
        Ok(Some(symbols))
    });
    answer.await
}

pub async fn folds(
    server: &Arc<Server>,
    params: FoldingRangeParams,
) -> Result<Option<Vec<FoldingRange>>> {
    let answer = server.read(&params.text_document.uri, |snapshot, file| {
        let folds = folding::folds(&snapshot.analysis, file).into_iter().map(|fold| {
            let Range { start, end } = snapshot.range(file, fold.range);
            let kind = match fold.kind {
                FoldKind::Content => None,
                FoldKind::Comments => Some(FoldingRangeKind::Comment),
                FoldKind::Imports => Some(FoldingRangeKind::Imports),
            };
            FoldingRange { start_line: start.line, end_line: end.line, kind, ..Default::default() }
        });
        Ok(Some(folds.collect()))
    });
    answer.await
}

pub async fn selections(
    server: &Arc<Server>,
    params: SelectionRangeParams,
) -> Result<Option<Vec<SelectionRange>>> {
    /// They nest in JSON, which readers refuse past some depth.
    const MOST_LEVELS: usize = 64;
    let answer = server.read(&params.text_document.uri, move |snapshot, file| {
        let at = |position: &Position| {
            let ranges =
                folding::selections(&snapshot.analysis, file, snapshot.offset(file, *position));
            let inside = |parent: Option<_>, range| {
                Some(SelectionRange {
                    range: snapshot.range(file, range),
                    parent: parent.map(Box::new),
                })
            };
            ranges.into_iter().take(MOST_LEVELS).rev().fold(None, inside)
        };
        Ok(params.positions.iter().map(at).collect())
    });
    answer.await
}
