//! The call hierarchy.

use std::sync::Arc;

use lsp_types::*;
use prova_ide::editing::calls::{self, Caller};
use tower_lsp::jsonrpc::Result;

use crate::server::Server;
use crate::snapshot::Snapshot;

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
