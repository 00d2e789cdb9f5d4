//! `textDocument/inlineValue`.

use std::sync::Arc;

use lsp_types::{InlineValue, InlineValueParams, InlineValueVariableLookup};
use prova_ide::inline_values::inline_values;
use tower_lsp::jsonrpc::Result;

use crate::server::Server;

pub async fn handle(
    server: &Arc<Server>,
    params: InlineValueParams,
) -> Result<Option<Vec<InlineValue>>> {
    let paused = params.context.stopped_location.start;
    let answer = server.read(&params.text_document.uri, move |snapshot, file| {
        let lookup = |(range, name)| {
            InlineValue::VariableLookup(InlineValueVariableLookup {
                range: snapshot.range(file, range),
                variable_name: Some(name),
                case_sensitive_lookup: true,
            })
        };
        let mentions = inline_values(&snapshot.analysis, file, snapshot.offset(file, paused));
        Ok(Some(mentions.into_iter().map(lookup).collect()))
    });
    answer.await
}
