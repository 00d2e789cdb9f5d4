//! `textDocument/diagnostic`.

use std::sync::Arc;

use lsp_types::{
    DocumentDiagnosticParams, DocumentDiagnosticReport, DocumentDiagnosticReportResult,
    FullDocumentDiagnosticReport, RelatedFullDocumentDiagnosticReport,
};
use tower_lsp::jsonrpc::Result;

use crate::server::Server;

pub async fn handle(
    server: &Arc<Server>,
    params: DocumentDiagnosticParams,
) -> Result<DocumentDiagnosticReportResult> {
    let uri = &params.text_document.uri;
    let items = server.read(uri, |snapshot, file| Ok(snapshot.diagnostics(file))).await?;
    let report = RelatedFullDocumentDiagnosticReport {
        related_documents: None,
        full_document_diagnostic_report: FullDocumentDiagnosticReport { result_id: None, items },
    };
    Ok(DocumentDiagnosticReport::Full(report).into())
}
