//! `textDocument/hover`.

use std::sync::Arc;

use lsp_types::{Hover, HoverContents, HoverParams, TextDocumentPositionParams};
use tower_lsp::jsonrpc::Result;

use crate::markup;
use crate::server::Server;

pub async fn handle(server: &Arc<Server>, params: HoverParams) -> Result<Option<Hover>> {
    let TextDocumentPositionParams { text_document, position } =
        params.text_document_position_params;
    let answer = server.read(&text_document.uri, move |snapshot, file| {
        let hover =
            prova_ide::hover::hover(&snapshot.analysis, file, snapshot.offset(file, position));
        let is_markdown =
            snapshot.view.client.lists("/textDocument/hover/contentFormat", "markdown");
        Ok(hover.map(|hover| Hover {
            contents: HoverContents::Markup(markup::render(&hover.blocks, is_markdown)),
            range: Some(snapshot.range(file, hover.range)),
        }))
    });
    answer.await
}
