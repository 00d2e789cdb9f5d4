//! What is shown over the code: signature help, inlay hints and semantic tokens.

use std::sync::Arc;

use lsp_types::*;
use prova_ide::editing::hints::{self, HintKind};
use prova_ide::editing::references::Role;
use prova_ide::editing::tokens::{self, Class, Colored};
use prova_ide::editing::{SymbolKind as Kind, signature};
use pulso_semantics::File;
use text_size::{TextRange, TextSize};
use tower_lsp::jsonrpc::Result;

use crate::server::Server;
use crate::snapshot::Snapshot;
use crate::view::View;

const TOKEN_TYPES: [(SemanticTokenType, &[Class]); 13] = {
    use Class::Symbol;
    [
        (
            SemanticTokenType::VARIABLE,
            &[Symbol(Kind::Variable), Symbol(Kind::Binding), Symbol(Kind::Constant)],
        ),
        (SemanticTokenType::PARAMETER, &[Symbol(Kind::Parameter)]),
        (SemanticTokenType::FUNCTION, &[Symbol(Kind::Function)]),
        (SemanticTokenType::METHOD, &[Symbol(Kind::Method)]),
        (SemanticTokenType::PROPERTY, &[Symbol(Kind::Field)]),
        (SemanticTokenType::STRUCT, &[Symbol(Kind::Record)]),
        (SemanticTokenType::ENUM, &[Symbol(Kind::Enum)]),
        (SemanticTokenType::ENUM_MEMBER, &[Symbol(Kind::Variant)]),
        (SemanticTokenType::TYPE, &[Symbol(Kind::Type)]),
        (SemanticTokenType::TYPE_PARAMETER, &[Symbol(Kind::TypeParameter)]),
        (SemanticTokenType::NAMESPACE, &[Symbol(Kind::Module)]),
        (SemanticTokenType::KEYWORD, &[Class::Keyword]),
        (SemanticTokenType::DECORATOR, &[Class::Attribute]),
    ]
};

type Applies = fn(&Colored) -> bool;

const TOKEN_MODIFIERS: [(SemanticTokenModifier, Applies); 5] = [
    (SemanticTokenModifier::DECLARATION, |it| it.role == Role::Definition),
    (SemanticTokenModifier::MODIFICATION, |it| it.role == Role::Write),
    (SemanticTokenModifier::READONLY, |it| {
        matches!(it.class, Class::Symbol(Kind::Binding | Kind::Constant))
    }),
    (SemanticTokenModifier::DEFAULT_LIBRARY, |it| it.is_from_library),
    (SemanticTokenModifier::new("mutable"), |it| it.class == Class::Symbol(Kind::Variable)),
];

pub fn token_options() -> SemanticTokensOptions {
    SemanticTokensOptions {
        legend: SemanticTokensLegend {
            token_types: TOKEN_TYPES.map(|(name, _)| name).into(),
            token_modifiers: TOKEN_MODIFIERS.map(|(name, _)| name).into(),
        },
        range: Some(true),
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    }
}

impl Server {
    pub fn refresh_decorations(&self, view: &View) {
        if view.client.has("/workspace/semanticTokens/refreshSupport") {
            self.outbox.request::<request::SemanticTokensRefresh>((), drop);
        }
        if view.client.has("/workspace/inlayHint/refreshSupport") {
            self.outbox.request::<request::InlayHintRefreshRequest>((), drop);
        }
    }
}

pub async fn all_tokens(
    server: &Arc<Server>,
    params: SemanticTokensParams,
) -> Result<Option<SemanticTokensResult>> {
    let answer = server.read(&params.text_document.uri, |snapshot, file| {
        let whole = TextRange::up_to(TextSize::of(file.text(snapshot.analysis.db())));
        Ok(Some(encoded(snapshot, file, whole).into()))
    });
    answer.await
}

pub async fn tokens_in(
    server: &Arc<Server>,
    params: SemanticTokensRangeParams,
) -> Result<Option<SemanticTokensRangeResult>> {
    let answer = server.read(&params.text_document.uri, move |snapshot, file| {
        Ok(Some(encoded(snapshot, file, snapshot.bytes(file, params.range)).into()))
    });
    answer.await
}

fn encoded(snapshot: &Snapshot, file: File, range: TextRange) -> SemanticTokens {
    let (types, modifiers, mut last) = (TOKEN_TYPES, TOKEN_MODIFIERS, Position::default());
    let data = tokens::tokens(&snapshot.analysis, file, range).into_iter().filter_map(|token| {
        let token_type =
            types.iter().position(|(_, classes)| classes.contains(&token.class))? as u32;
        let Range { start, end } = snapshot.range(file, token.range);
        let before = std::mem::replace(&mut last, start);
        let bits =
            modifiers.iter().zip(0..).map(|((_, applies), bit)| u32::from(applies(&token)) << bit);
        Some(SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character
                - if start.line == before.line { before.character } else { 0 },
            length: end.character - start.character,
            token_type,
            token_modifiers_bitset: bits.sum(),
        })
    });
    SemanticTokens { result_id: None, data: data.collect() }
}

pub async fn hints(
    server: &Arc<Server>,
    params: InlayHintParams,
) -> Result<Option<Vec<InlayHint>>> {
    let answer = server.read(&params.text_document.uri, move |snapshot, file| {
        let range = snapshot.bytes(file, params.range);
        let found = hints::hints(&snapshot.analysis, file, range);
        let hints = found.into_iter().map(|hint| InlayHint {
            position: snapshot.range(file, TextRange::empty(hint.offset)).start,
            label: hint.label.into(),
            kind: Some(if hint.kind == HintKind::Type {
                InlayHintKind::TYPE
            } else {
                InlayHintKind::PARAMETER
            }),
            padding_right: (hint.kind == HintKind::Parameter).then_some(true),
            padding_left: None,
            text_edits: None,
            tooltip: None,
            data: None,
        });
        Ok(Some(hints.chain(snapshot.value_hints(file, range)).collect()))
    });
    answer.await
}

pub async fn signature_help(
    server: &Arc<Server>,
    params: SignatureHelpParams,
) -> Result<Option<SignatureHelp>> {
    let answer = server.read_at(params.text_document_position_params, |snapshot, file, offset| {
        Ok(signature::signature_help(&snapshot.analysis, file, offset)
            .map(|help| signature(snapshot, help)))
    });
    answer.await
}

fn signature(snapshot: &Snapshot, help: signature::SignatureHelp) -> SignatureHelp {
    let has_offsets = (snapshot.view.client).has(
        "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
    );
    // Clients disagree on what these offsets count, so past an accent the text itself is given.
    let parameters = help.parameters.iter().map(|range| ParameterInformation {
        label: match has_offsets && help.label[..range.end].is_ascii() {
            true => ParameterLabel::LabelOffsets([range.start as u32, range.end as u32]),
            false => ParameterLabel::Simple(help.label[range.clone()].to_owned()),
        },
        documentation: None,
    });
    let active_parameter = Some(help.active.unwrap_or(help.parameters.len()) as u32);
    let formats = "/textDocument/signatureHelp/signatureInformation/documentationFormat";
    let signature = SignatureInformation {
        parameters: Some(parameters.collect()),
        documentation: help
            .documentation
            .map(|it| super::documented(it, snapshot.view.client.lists(formats, "markdown"))),
        label: help.label,
        active_parameter,
    };
    SignatureHelp { signatures: vec![signature], active_signature: Some(0), active_parameter }
}
