//! `textDocument/codeLens`.

use std::sync::Arc;

use lsp_types::{CodeLens, CodeLensParams};
use prova_ide::lenses::{Lens, lenses};
use tower_lsp::jsonrpc::Result;

use super::commands::Commands;
use crate::server::Server;

pub async fn handle(server: &Arc<Server>, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
    let answer = server.read(&params.text_document.uri, |snapshot, file| {
        let commands = Commands::of(snapshot, file);
        let lens = |Lens { range, title, command }| CodeLens {
            range: snapshot.range(file, range),
            command: Some(commands.titled(title, command)),
            data: None,
        };
        Ok(Some(lenses(&snapshot.analysis, file).into_iter().map(lens).collect()))
    });
    answer.await
}
