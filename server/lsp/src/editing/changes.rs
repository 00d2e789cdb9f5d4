//! The requests that answer with edits: renaming, moving files and formatting.

use std::sync::Arc;

use lsp_types::*;
use prova_ide::editing::moves::{Move, move_files};
use prova_ide::editing::{formatting, rename};
use tower_lsp::jsonrpc::Result;

use crate::server::Server;

pub fn file_operations() -> WorkspaceFileOperationsServerCapabilities {
    let filter = |glob: &str, kind| FileOperationFilter {
        scheme: Some("file".into()),
        pattern: FileOperationPattern { glob: glob.into(), matches: Some(kind), options: None },
    };
    let filters = vec![
        filter("**/*.pulso", FileOperationPatternKind::File),
        filter("**", FileOperationPatternKind::Folder),
    ];
    WorkspaceFileOperationsServerCapabilities {
        will_rename: Some(FileOperationRegistrationOptions { filters }),
        ..Default::default()
    }
}

pub async fn prepare_rename(
    server: &Arc<Server>,
    place: TextDocumentPositionParams,
) -> Result<Option<PrepareRenameResponse>> {
    let answer = server.read_at(place, |snapshot, file, offset| {
        let range = rename::renamable(&snapshot.analysis, file, offset)
            .map_err(|it| snapshot.failure(it))?;
        Ok(Some(PrepareRenameResponse::Range(snapshot.range(file, range))))
    });
    answer.await
}

pub async fn rename(server: &Arc<Server>, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
    server.workspace.lock().reload_unwatched();
    let answer = server.read_at(params.text_document_position, move |snapshot, file, offset| {
        let edits = rename::rename(&snapshot.analysis, file, offset, &params.new_name);
        Ok(Some(snapshot.workspace_edit(edits.map_err(|it| snapshot.failure(it))?)))
    });
    answer.await
}

pub async fn will_rename_files(
    server: &Arc<Server>,
    params: RenameFilesParams,
) -> Result<Option<WorkspaceEdit>> {
    server.workspace.lock().reload_unwatched();
    let answer = server.work(move |worker| {
        let path = |uri: &str| worker.view.folders.path(&Url::parse(uri).ok()?);
        let moves = params
            .files
            .iter()
            .filter_map(|it| Some(Move { from: path(&it.old_uri)?, to: path(&it.new_uri)? }));
        let moves: Vec<_> = moves.collect();
        let mut changes = std::collections::HashMap::new();
        for project in worker.view.projects.values() {
            let edit = worker.read(project, |snapshot| {
                let mut edits = move_files(&snapshot.analysis, &moves);
                // A path from the root is right only in the file's own project.
                let owner = |file| worker.view.project_of(&snapshot.analysis.path(file));
                edits.retain(|(file, _)| owner(*file).is_none_or(|it| it.root == project.root));
                Ok(snapshot.workspace_edit(edits))
            })?;
            changes.extend(edit.changes.into_iter().flatten());
        }
        Ok((!changes.is_empty()).then(|| WorkspaceEdit::new(changes)))
    });
    answer.await
}

/// A refusal is a message and no error, since editors format on every save.
pub async fn format(
    server: &Arc<Server>,
    document: TextDocumentIdentifier,
    range: Option<Range>,
) -> Result<Option<Vec<TextEdit>>> {
    let outbox = server.outbox.clone();
    let answer = server.read(&document.uri, move |snapshot, file| {
        let edits =
            formatting::format(&snapshot.analysis, file, range.map(|it| snapshot.bytes(file, it)));
        let edits = edits
            .map_err(|reason| outbox.show(MessageType::WARNING, snapshot.analysis.say(reason)));
        let convert =
            |edit: prova_messages::Edit| TextEdit::new(snapshot.range(file, edit.range), edit.text);
        Ok(edits.ok().map(|edits| edits.into_iter().map(convert).collect()))
    });
    answer.await
}
