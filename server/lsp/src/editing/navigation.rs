//! Definitions, references, highlights and the links on imports.

use std::sync::Arc;

use lsp_types::*;
use prova_ide::Analysis;
use prova_ide::editing::navigation::{self, Jump};
use prova_ide::editing::references::{self, Role, Use};
use pulso_semantics::File;
use text_size::TextSize;
use tower_lsp::jsonrpc::Result;

use crate::server::Server;

type Jumped = Result<Option<GotoDefinitionResponse>>;

pub async fn definition(server: &Arc<Server>, params: GotoDefinitionParams) -> Jumped {
    jump(server, params, navigation::definition, "/textDocument/definition/linkSupport").await
}

pub async fn type_definition(server: &Arc<Server>, params: GotoDefinitionParams) -> Jumped {
    jump(server, params, navigation::type_definition, "/textDocument/typeDefinition/linkSupport")
        .await
}

async fn jump(
    server: &Arc<Server>,
    params: GotoDefinitionParams,
    find: fn(&Analysis, File, TextSize) -> Option<Jump>,
    link_support: &'static str,
) -> Jumped {
    let answer =
        server.read_at(params.text_document_position_params, move |snapshot, file, offset| {
            let Some(Jump { origin, targets }) = find(&snapshot.analysis, file, offset) else {
                return Ok(None);
            };
            let locations =
                targets.iter().map(|it| snapshot.location(it.name)).collect::<Result<Vec<_>>>()?;
            if !snapshot.view.client.has(link_support) {
                return Ok(Some(locations.into()));
            }
            let links = locations.into_iter().zip(targets).map(|(name, target)| LocationLink {
                origin_selection_range: Some(snapshot.range(file, origin)),
                target_uri: name.uri,
                target_range: snapshot.range(target.name.file, target.whole),
                target_selection_range: name.range,
            });
            Ok(Some(Vec::from_iter(links).into()))
        });
    answer.await
}

pub async fn references(
    server: &Arc<Server>,
    params: ReferenceParams,
) -> Result<Option<Vec<Location>>> {
    let wants_declaration = params.context.include_declaration;
    let answer = server.read_at(params.text_document_position, move |snapshot, file, offset| {
        let Some(mut uses) = references::references(&snapshot.analysis, file, offset) else {
            return Ok(None);
        };
        uses.retain(|it| wants_declaration || it.role != Role::Definition);
        let mut locations = Vec::with_capacity(uses.len());
        for of_file in uses.chunk_by(|a, b| a.place.file == b.place.file) {
            let uri = snapshot.openable(of_file[0].place.file)?;
            let ranges = of_file.iter().map(|it| snapshot.range(it.place.file, it.place.range));
            locations.extend(ranges.map(|range| Location::new(uri.clone(), range)));
        }
        Ok(Some(locations))
    });
    answer.await
}

pub async fn highlights(
    server: &Arc<Server>,
    params: DocumentHighlightParams,
) -> Result<Option<Vec<DocumentHighlight>>> {
    let answer = server.read_at(params.text_document_position_params, |snapshot, file, offset| {
        let highlight = |Use { place, role }| DocumentHighlight {
            range: snapshot.range(file, place.range),
            kind: Some(match role {
                Role::Definition | Role::Write => DocumentHighlightKind::WRITE,
                Role::Import | Role::Read => DocumentHighlightKind::READ,
            }),
        };
        let uses = references::highlights(&snapshot.analysis, file, offset);
        Ok(uses.map(|uses| uses.into_iter().map(highlight).collect()))
    });
    answer.await
}

pub async fn links(
    server: &Arc<Server>,
    params: DocumentLinkParams,
) -> Result<Option<Vec<DocumentLink>>> {
    let answer = server.read(&params.text_document.uri, |snapshot, file| {
        // Nobody asked for these, so a library that cannot be written is no error here.
        let links = navigation::links(&snapshot.analysis, file).into_iter().filter_map(|link| {
            let target = Some(snapshot.openable(link.target).ok()?);
            Some(DocumentLink {
                range: snapshot.range(file, link.range),
                target,
                tooltip: None,
                data: None,
            })
        });
        Ok(Some(links.collect()))
    });
    answer.await
}
