//! Between the byte ranges and plain data of `prova-ide`, and LSP's types.

use std::collections::HashMap;

use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, InlayHint, Location,
    NumberOrString, Position, Range, TextEdit, Url, WorkspaceEdit,
};
use prova_exec::{Columns, SourceFile, Span};
use prova_ide::diagnostics::{Finding, Level};
use prova_messages::Edit;
use pulso_semantics::File;
use text_size::{TextRange, TextSize};

use crate::snapshot::Snapshot;
use crate::view::View;

/// What is out of range is clamped, and a range that runs backwards is turned round.
pub fn bytes(source: &SourceFile, range: Range, columns: Columns) -> TextRange {
    let [start, end] = [range.start, range.end].map(|Position { line, character }| {
        source.offset(prova_exec::Position { line, column: character }, columns)
    });
    TextRange::new(start.min(end), start.max(end))
}

impl Snapshot<'_> {
    pub fn offset(&self, file: File, position: Position) -> TextSize {
        self.bytes(file, Range::new(position, position)).start()
    }

    pub fn bytes(&self, file: File, range: Range) -> TextRange {
        bytes(self.analysis.project.source(file), range, self.view.client.columns)
    }

    pub fn range(&self, file: File, bytes: TextRange) -> Range {
        self.view.range(self.analysis.project.source(file), bytes)
    }

    /// For a file of the library, where its copy is once `Self::openable` has written it.
    pub fn uri(&self, file: File) -> Url {
        if file.is_library(self.analysis.db()) {
            return self.view.uri(&prova_ide::editing::library::path(self.analysis.db(), file));
        }
        self.view.uri(&self.analysis.path(file))
    }

    pub fn root_uri(&self) -> Url {
        self.view.folders.uri(&self.project.root)
    }

    pub fn workspace_edit(&self, edits: Vec<(File, Edit)>) -> WorkspaceEdit {
        let mut changes: HashMap<Url, Vec<TextEdit>> = HashMap::new();
        for of_file in edits.chunk_by(|a, b| a.0 == b.0) {
            let source = self.analysis.project.source(of_file[0].0);
            let convert = |(_, Edit { range, text }): &(File, Edit)| {
                TextEdit::new(self.view.range(source, *range), text.clone())
            };
            changes.entry(self.uri(of_file[0].0)).or_default().extend(of_file.iter().map(convert));
        }
        WorkspaceEdit::new(changes)
    }

    /// What the last run left at the ends of the lines in `range`.
    pub fn value_hints(&self, file: File, range: TextRange) -> impl Iterator<Item = InlayHint> {
        let values = prova_ide::values::values(&self.analysis, file, range);
        values.into_iter().map(move |(offset, label)| InlayHint {
            position: self.range(file, TextRange::empty(offset)).start,
            label: label.into(),
            kind: None,
            padding_left: Some(true),
            padding_right: None,
            text_edits: None,
            tooltip: None,
            data: None,
        })
    }

    /// All that is underlined in `file`.
    pub fn diagnostics(&self, file: File) -> Vec<Diagnostic> {
        let source = self.analysis.project.source(file);
        let findings = prova_ide::diagnostics::diagnostics(&self.analysis, file);
        findings.into_iter().map(|finding| self.view.diagnostic(source, finding)).collect()
    }
}

impl View {
    pub fn range(&self, source: &SourceFile, bytes: TextRange) -> Range {
        let [start, end] = [bytes.start(), bytes.end()].map(|offset| {
            let position = source.position(offset, self.client.columns);
            Position::new(position.line, position.column)
        });
        Range::new(start, end)
    }

    pub fn location(&self, Span { source, range }: &Span) -> Location {
        Location::new(self.uri(source.path()), self.range(source, *range))
    }

    pub fn diagnostic(&self, source: &SourceFile, finding: Finding) -> Diagnostic {
        let related = finding.related.into_iter().map(|(span, message)| {
            DiagnosticRelatedInformation { location: self.location(&span), message }
        });
        Diagnostic {
            range: self.range(source, finding.range),
            severity: Some(match finding.level {
                Level::Error => DiagnosticSeverity::ERROR,
                Level::Warning => DiagnosticSeverity::WARNING,
                Level::Outdated => DiagnosticSeverity::INFORMATION,
            }),
            code: finding.code.map(NumberOrString::String),
            source: Some(finding.source.to_owned()),
            tags: finding.is_dead_code.then(|| vec![lsp_types::DiagnosticTag::UNNECESSARY]),
            message: finding.message,
            related_information: Some(related.collect()).filter(|it: &Vec<_>| !it.is_empty()),
            ..Diagnostic::default()
        }
    }
}
