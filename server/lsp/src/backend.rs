//! The table of methods: each goes to its handler, and the capabilities announce them.

use std::sync::Arc;
use std::time::Duration;

use lsp_types::*;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::{LanguageServer, LspService};

use crate::client::Client;
use crate::editing::{self, calls, changes, completion, decorations, navigation, structure};
use crate::handlers::{self, commands, coverage, sync};
use crate::protocol::*;
use crate::server::Server;
use crate::transport::{Endpoint, directly};

pub struct Backend(Arc<Server>);

pub fn service(server: Arc<Server>) -> LspService<Backend> {
    // tower-lsp's own client is not used: all that is sent goes through the outbox, in order.
    let (service, _) = LspService::build(|_| Backend(server))
        .custom_method("prova/listTests", Backend::list_tests)
        .custom_method("prova/runTest", Backend::run_test)
        .custom_method("prova/cancelRun", Backend::cancel_run)
        .custom_method("prova/coverageDetails", Backend::coverage_details)
        .custom_method("prova/reportEvents", Backend::report_events)
        .custom_method("prova/setLive", Backend::set_live)
        .custom_method("window/workDoneProgress/cancel", Backend::cancel_progress)
        .finish();
    service
}

fn capabilities(client: &Client) -> ServerCapabilities {
    let diagnostics = DiagnosticOptions { inter_file_dependencies: true, ..Default::default() };
    ServerCapabilities {
        position_encoding: Some(client.position_encoding()),
        text_document_sync: Some(TextDocumentSyncCapability::Options(TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(true.into()),
            ..Default::default()
        })),
        code_action_provider: Some(true.into()),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: Some(false) }),
        diagnostic_provider: (client.is_offered_pulling())
            .then_some(DiagnosticServerCapabilities::Options(diagnostics)),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: commands::ALL.map(String::from).into(),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        inline_value_provider: Some(OneOf::Left(true)),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                supported: Some(true),
                change_notifications: Some(OneOf::Left(true)),
            }),
            file_operations: None,
        }),
        experimental: Some(json!({ "provaTests": true })),
        ..Default::default()
    }
}

impl Endpoint for Backend {
    fn meet(&self, params: &Value) {
        sync::meet(&self.0, params);
    }

    fn close(&self, patience: Duration) {
        self.0.runs.close(patience);
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, _: InitializeParams) -> Result<InitializeResult> {
        let version = Some(env!("CARGO_PKG_VERSION").into());
        Ok(InitializeResult {
            capabilities: editing::announced(capabilities(&self.0.view().client)),
            server_info: Some(ServerInfo { name: "prova-lsp".into(), version }),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        sync::initialized(&self.0);
    }

    async fn shutdown(&self) -> Result<()> {
        self.0.runs.close(Duration::ZERO);
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.0.workspace.lock().open(params.text_document);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        sync::did_change(&self.0, params);
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.0.workspace.lock().save(&params.text_document.uri);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.0.workspace.lock().close(&params.text_document.uri);
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        sync::did_change_watched_files(&self.0, params);
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        sync::did_change_workspace_folders(&self.0, params.event);
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        sync::did_change_configuration(&self.0, &params.settings);
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        commands::execute(&self.0, params).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        handlers::code_action::handle(&self.0, params).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        directly(handlers::code_lens::handle(&self.0, params).await)
    }

    async fn diagnostic(
        &self,
        params: DocumentDiagnosticParams,
    ) -> Result<DocumentDiagnosticReportResult> {
        handlers::diagnostic::handle(&self.0, params).await
    }

    async fn inline_value(&self, params: InlineValueParams) -> Result<Option<Vec<InlineValue>>> {
        handlers::inline_value::handle(&self.0, params).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        handlers::hover::handle(&self.0, params).await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        navigation::definition(&self.0, params).await
    }

    async fn goto_type_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        navigation::type_definition(&self.0, params).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        directly(navigation::references(&self.0, params).await)
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        directly(navigation::highlights(&self.0, params).await)
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        navigation::links(&self.0, params).await
    }

    async fn prepare_call_hierarchy(
        &self,
        params: CallHierarchyPrepareParams,
    ) -> Result<Option<Vec<CallHierarchyItem>>> {
        calls::prepare(&self.0, params).await
    }

    async fn incoming_calls(
        &self,
        params: CallHierarchyIncomingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
        directly(calls::incoming(&self.0, params).await)
    }

    async fn outgoing_calls(
        &self,
        params: CallHierarchyOutgoingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
        calls::outgoing(&self.0, params).await
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        directly(structure::document_symbols(&self.0, params).await)
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        directly(structure::workspace_symbols(&self.0, params).await)
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        directly(structure::folds(&self.0, params).await)
    }

    async fn selection_range(
        &self,
        params: SelectionRangeParams,
    ) -> Result<Option<Vec<SelectionRange>>> {
        structure::selections(&self.0, params).await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        decorations::signature_help(&self.0, params).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        directly(decorations::hints(&self.0, params).await)
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        directly(decorations::all_tokens(&self.0, params).await)
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        directly(decorations::tokens_in(&self.0, params).await)
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        directly(completion::handle(&self.0, params).await)
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        changes::prepare_rename(&self.0, params).await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        directly(changes::rename(&self.0, params).await)
    }

    async fn will_rename_files(&self, params: RenameFilesParams) -> Result<Option<WorkspaceEdit>> {
        directly(changes::will_rename_files(&self.0, params).await)
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        changes::format(&self.0, params.text_document, None).await
    }

    async fn range_formatting(
        &self,
        params: DocumentRangeFormattingParams,
    ) -> Result<Option<Vec<TextEdit>>> {
        changes::format(&self.0, params.text_document, Some(params.range)).await
    }
}

impl Backend {
    async fn list_tests(&self, params: ListTestsParams) -> Result<ListTestsResult> {
        directly(handlers::list_tests::handle(&self.0, params).await)
    }

    async fn run_test(&self, params: RunTestParams) -> Result<RunTestResult> {
        handlers::run_test::handle(&self.0, params).await
    }

    async fn cancel_run(&self, params: CancelRunParams) -> Result<()> {
        self.0.runs.cancel(&params.run_id);
        Ok(())
    }

    async fn cancel_progress(&self, params: WorkDoneProgressCancelParams) {
        if let NumberOrString::String(run_id) = params.token {
            self.0.runs.cancel(&run_id);
        }
    }

    async fn coverage_details(&self, params: coverage::DetailsParams) -> Result<coverage::Details> {
        coverage::details(&self.0, params).await
    }

    async fn report_events(&self, params: TestEvents) {
        handlers::report_events::handle(&self.0, params);
    }

    async fn set_live(&self, params: SetLiveParams) -> Result<()> {
        handlers::set_live::handle(&self.0, params).await
    }
}
