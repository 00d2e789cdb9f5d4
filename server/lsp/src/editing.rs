//! The requests for navigating, understanding and writing code, and what they announce.

pub mod calls;
pub mod changes;
pub mod completion;
pub mod decorations;
pub mod navigation;
pub mod structure;

use std::path::Path;
use std::sync::Arc;

use lsp_types::*;
use prova_ide::editing::{self, FileRange, library};
use prova_messages::{Message, editing as text};
use pulso_semantics::File;
use text_size::TextSize;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};

use crate::project::OpenProject;
use crate::server::Server;
use crate::snapshot::Snapshot;
use crate::view::View;

/// LSP's `RequestFailed`: the request was understood, and its message is for the user.
const REQUEST_FAILED: i64 = -32803;

/// `others` with the editing features added.
pub fn announced(mut others: ServerCapabilities) -> ServerCapabilities {
    let characters = |all: &str| Some(all.chars().map(String::from).collect());
    others.workspace.get_or_insert_default().file_operations = Some(changes::file_operations());
    ServerCapabilities {
        call_hierarchy_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: characters(".@/\""),
            ..Default::default()
        }),
        definition_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        document_link_provider: Some(DocumentLinkOptions {
            resolve_provider: None,
            work_done_progress_options: Default::default(),
        }),
        document_range_formatting_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        folding_range_provider: Some(true.into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        })),
        selection_range_provider: Some(true.into()),
        semantic_tokens_provider: Some(decorations::token_options().into()),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: characters("(,"),
            retrigger_characters: characters("):"),
            ..Default::default()
        }),
        type_definition_provider: Some(true.into()),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        ..others
    }
}

impl Server {
    /// As [`Self::read`], for a request about one position.
    fn read_at<T, W>(
        self: &Arc<Self>,
        place: TextDocumentPositionParams,
        work: W,
    ) -> impl Future<Output = Result<T>> + use<T, W>
    where
        T: Default + Send + 'static,
        W: Fn(&Snapshot, File, TextSize) -> Result<T> + Send + 'static,
    {
        let position = place.position;
        self.read(&place.text_document.uri, move |snapshot, file| {
            work(snapshot, file, snapshot.offset(file, position))
        })
    }
}

impl View {
    /// A copy of the library belongs to no project, and is read through the one last worked on.
    pub fn project_for_library(&self, path: &Path) -> Option<&Arc<OpenProject>> {
        let worked_on = self.last_edited.iter().chain(self.documents.keys());
        let mut projects =
            worked_on.filter_map(|path| self.project_of(path)).chain(self.projects.values());
        library::is_copy(path).then(|| projects.next())?
    }
}

impl Snapshot<'_> {
    /// A URI that the editor can open, also for a file of the library.
    fn openable(&self, file: File) -> Result<Url> {
        if file.is_library(self.analysis.db()) {
            let written = library::materialize(self.analysis.db(), file);
            written.map_err(|cause| self.failure(text::library_not_written(cause)))?;
        }
        Ok(self.uri(file))
    }

    fn location(&self, FileRange { file, range }: FileRange) -> Result<Location> {
        Ok(Location::new(self.openable(file)?, self.range(file, range)))
    }

    fn failure(&self, message: Message) -> Error {
        Error {
            code: ErrorCode::ServerError(REQUEST_FAILED),
            message: self.analysis.say(message).into(),
            data: None,
        }
    }
}

fn documented(value: String, is_markdown: bool) -> Documentation {
    match is_markdown {
        true => Documentation::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value }),
        false => Documentation::String(value),
    }
}

fn symbol_kind(kind: editing::SymbolKind) -> SymbolKind {
    use editing::SymbolKind::*;
    match kind {
        Module => SymbolKind::MODULE,
        Function => SymbolKind::FUNCTION,
        Method => SymbolKind::METHOD,
        Record => SymbolKind::STRUCT,
        Enum => SymbolKind::ENUM,
        Type => SymbolKind::CLASS,
        TypeParameter => SymbolKind::TYPE_PARAMETER,
        Field => SymbolKind::FIELD,
        Variant => SymbolKind::ENUM_MEMBER,
        Parameter | Variable | Binding => SymbolKind::VARIABLE,
        Constant => SymbolKind::CONSTANT,
        Test | Hook => SymbolKind::EVENT,
        Group => SymbolKind::NAMESPACE,
    }
}
