//! The command of the lens that runs the tests that reach a function.

use std::sync::Arc;

use lsp_types::MessageType;
use prova_ide::editing::reaching::tests_reaching;
use prova_messages::editing as text;
use tower_lsp::jsonrpc::Result;

use super::commands::Function;
use super::run_test;
use crate::protocol::{RunRequest, RunTestResult, Selection};
use crate::server::Server;

pub async fn start(
    server: &Arc<Server>,
    Function { uri, name }: Function,
) -> Result<RunTestResult> {
    let outbox = server.outbox.clone();
    let search = server.read(&uri, move |snapshot, file| {
        let ids = tests_reaching(&snapshot.analysis, file, &name);
        if ids.is_empty() {
            outbox.show(MessageType::INFO, snapshot.analysis.say(text::no_test_reaches(&name)));
            return Ok(None);
        }
        let include = Some(ids.iter().map(|id| id.to_string()).collect());
        Ok(Some(Selection { root: Some(snapshot.root_uri()), include, exclude: None }))
    });
    match search.await? {
        Some(selection) => {
            run_test::with_progress(server, RunRequest { selection, coverage: None, profile: None })
                .await
        }
        None => Ok(RunTestResult { total: 0 }),
    }
}
