//! The call hierarchy, and running the tests that reach a function.

use std::sync::Arc;

use lsp_types::*;
use prova_ide::editing::calls::{self, Caller};
use prova_ide::editing::reaching::tests_reaching;
use prova_messages::editing as text;
use serde::Deserialize;
use tower_lsp::jsonrpc::Result;

use crate::handlers::run_test;
use crate::protocol::{RunRequest, RunTestResult, Selection};
use crate::server::Server;
use crate::snapshot::Snapshot;

pub const RUN_REACHING: &str = "prova.runReachingTests";

/// The argument of [`RUN_REACHING`]. It holds no position, which an edit would spoil.
#[derive(Deserialize)]
pub struct Function {
    pub uri: Url,
    pub name: String,
}

pub async fn prepare(
    server: &Arc<Server>,
    params: CallHierarchyPrepareParams,
) -> Result<Option<Vec<CallHierarchyItem>>> {
    let answer = server.read_at(params.text_document_position_params, |snapshot, file, offset| {
        let caller = calls::caller_at(&snapshot.analysis, file, offset);
        caller.map(|caller| Ok(vec![item(snapshot, caller)?])).transpose()
    });
    answer.await
}

pub async fn incoming(
    server: &Arc<Server>,
    params: CallHierarchyIncomingCallsParams,
) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
    let answer = server.read_at(place_of(params.item), |snapshot, file, offset| {
        let all = calls::incoming(&snapshot.analysis, file, offset).into_iter().map(|calls| {
            let from_ranges =
                calls.ranges.iter().map(|it| snapshot.range(calls.other.place.file, *it)).collect();
            Ok(CallHierarchyIncomingCall { from: item(snapshot, calls.other)?, from_ranges })
        });
        all.collect::<Result<_>>().map(Some)
    });
    answer.await
}

pub async fn outgoing(
    server: &Arc<Server>,
    params: CallHierarchyOutgoingCallsParams,
) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
    let answer = server.read_at(place_of(params.item), |snapshot, file, offset| {
        let all = calls::outgoing(&snapshot.analysis, file, offset).into_iter().map(|calls| {
            let from_ranges = calls.ranges.iter().map(|it| snapshot.range(file, *it)).collect();
            Ok(CallHierarchyOutgoingCall { to: item(snapshot, calls.other)?, from_ranges })
        });
        all.collect::<Result<_>>().map(Some)
    });
    answer.await
}

fn place_of(item: CallHierarchyItem) -> TextDocumentPositionParams {
    TextDocumentPositionParams::new(
        TextDocumentIdentifier::new(item.uri),
        item.selection_range.start,
    )
}

fn item(snapshot: &Snapshot, caller: Caller) -> Result<CallHierarchyItem> {
    let Location { uri, range: selection_range } = snapshot.location(caller.place)?;
    Ok(CallHierarchyItem {
        name: caller.name,
        kind: super::symbol_kind(caller.kind),
        detail: caller.detail,
        uri,
        range: snapshot.range(caller.place.file, caller.whole),
        selection_range,
        tags: None,
        data: None,
    })
}

pub async fn run_reaching(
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
