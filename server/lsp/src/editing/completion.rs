//! `textDocument/completion`.

use std::sync::Arc;

use lsp_types::*;
use prova_ide::editing::SymbolKind as Kind;
use prova_ide::editing::completion::{Completion, CompletionKind, complete};
use prova_messages::fold;
use pulso_semantics::File;
use text_size::TextRange;
use tower_lsp::jsonrpc::Result;

use crate::server::Server;
use crate::snapshot::Snapshot;

pub async fn handle(
    server: &Arc<Server>,
    params: CompletionParams,
) -> Result<Option<CompletionResponse>> {
    let trigger = params.context.and_then(|context| context.trigger_character);
    let answer = server.read_at(params.text_document_position, move |snapshot, file, offset| {
        let Some(found) = complete(&snapshot.analysis, file, offset) else { return Ok(None) };
        // A `/` also divides, a `"` also ends a text, and a `.` is also half of `..`.
        let is_path =
            |it: &Completion| matches!(it.kind, CompletionKind::File | CompletionKind::Folder);
        let text = file.text(snapshot.analysis.db());
        let is_unwanted = match trigger.as_deref() {
            Some("/" | "\"") => !found.items.iter().any(is_path),
            Some(".") => text[..offset.into()].ends_with("..") && !found.items.iter().any(is_path),
            _ => false,
        };
        if is_unwanted {
            return Ok(None);
        }
        let items = Items::new(
            snapshot,
            file,
            found.typed,
            TextRange::new(found.typed.start(), found.word_end),
        );
        let items =
            found.items.into_iter().enumerate().map(|(rank, it)| items.item(rank, it)).collect();
        // The editor's own filter knows no accents and no other files, so it is to ask again.
        Ok(Some(CompletionList { is_incomplete: true, items }.into()))
    });
    answer.await
}

/// What the items of one answer share.
struct Items<'a> {
    snapshot: &'a Snapshot<'a>,
    file: File,
    typed: &'a str,
    insert: Range,
    /// The whole word, if it goes on after the cursor and the editor can choose to replace it.
    replace: Option<Range>,
    has_markdown: bool,
    has_snippets: bool,
    has_label_details: bool,
}

impl<'a> Items<'a> {
    fn new(snapshot: &'a Snapshot<'a>, file: File, typed: TextRange, word: TextRange) -> Self {
        let has = |name| {
            snapshot.view.client.has(&format!("/textDocument/completion/completionItem/{name}"))
        };
        let formats = "/textDocument/completion/completionItem/documentationFormat";
        Self {
            snapshot,
            file,
            typed: &file.text(snapshot.analysis.db())[typed],
            insert: snapshot.range(file, typed),
            replace: (word != typed && has("insertReplaceSupport"))
                .then(|| snapshot.range(file, word)),
            has_markdown: snapshot.view.client.lists(formats, "markdown"),
            has_snippets: has("snippetSupport"),
            has_label_details: has("labelDetailsSupport"),
        }
    }

    fn item(&self, rank: usize, completion: Completion) -> CompletionItem {
        let Completion { label, kind, detail, origin, documentation, text, around_cursor, also } =
            completion;
        let around_cursor = around_cursor.filter(|_| self.has_snippets);
        let new_text = match around_cursor {
            Some((before, "")) => format!("{text}{before}"),
            Some((before, after)) => {
                format!("{text}{before}$1{}", after.replacen("\n\t\n", "\n\t$0\n", 1))
            }
            None => text,
        };
        let also = also
            .map(|edit| vec![TextEdit::new(self.snapshot.range(self.file, edit.range), edit.text)]);
        let is_callable =
            matches!(kind, CompletionKind::Symbol(Kind::Function | Kind::Method | Kind::Variant));
        let label_details = (self.has_label_details && (detail.is_some() || origin.is_some()))
            .then(|| CompletionItemLabelDetails {
                detail: detail
                    .as_ref()
                    .map(|it| if is_callable { it.clone() } else { format!(" {it}") }),
                description: origin.clone(),
            });
        CompletionItem {
            kind: Some(item_kind(kind)),
            sort_text: Some(format!("{rank:03}")),
            filter_text: self.filter_text(&label),
            preselect: (rank == 0).then_some(true),
            insert_text_format: around_cursor.map(|_| InsertTextFormat::SNIPPET),
            text_edit: Some(match self.replace {
                Some(replace) => {
                    InsertReplaceEdit { new_text, insert: self.insert, replace }.into()
                }
                None => TextEdit::new(self.insert, new_text).into(),
            }),
            additional_text_edits: also,
            documentation: documentation.map(|it| super::documented(it, self.has_markdown)),
            detail: detail
                .into_iter()
                .chain(origin.map(|it| format!("\"{it}\"")))
                .reduce(|a, b| format!("{a} · {b}")),
            label_details,
            label,
            ..Default::default()
        }
    }

    /// A label that the editor would not match with what was typed is filtered by a text that it will.
    fn filter_text(&self, label: &str) -> Option<String> {
        if label.starts_with(self.typed) && label.is_ascii() {
            return None;
        }
        let name = label.rsplit('.').next().filter(|_| !label.contains('/')).unwrap_or(label);
        let (folded, typed) = (fold(name), fold(self.typed));
        Some(format!("{}{}", self.typed, folded.strip_prefix(&typed).unwrap_or(&folded)))
    }
}

fn item_kind(kind: CompletionKind) -> CompletionItemKind {
    let symbol = match kind {
        CompletionKind::Symbol(symbol) => symbol,
        CompletionKind::Keyword => return CompletionItemKind::KEYWORD,
        CompletionKind::Attribute => return CompletionItemKind::PROPERTY,
        CompletionKind::File => return CompletionItemKind::FILE,
        CompletionKind::Folder => return CompletionItemKind::FOLDER,
    };
    match symbol {
        Kind::Module => CompletionItemKind::MODULE,
        Kind::Function | Kind::Test | Kind::Group | Kind::Hook => CompletionItemKind::FUNCTION,
        Kind::Method => CompletionItemKind::METHOD,
        Kind::Record => CompletionItemKind::STRUCT,
        Kind::Enum => CompletionItemKind::ENUM,
        Kind::Type => CompletionItemKind::CLASS,
        Kind::TypeParameter => CompletionItemKind::TYPE_PARAMETER,
        Kind::Field => CompletionItemKind::FIELD,
        Kind::Variant => CompletionItemKind::ENUM_MEMBER,
        Kind::Parameter | Kind::Variable | Kind::Binding => CompletionItemKind::VARIABLE,
        Kind::Constant => CompletionItemKind::CONSTANT,
    }
}
