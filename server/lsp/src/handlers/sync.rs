//! What the client tells of itself, its folders, its files and its settings.

use std::sync::Arc;

use lsp_types::request::WorkspaceConfiguration;
use lsp_types::{
    ConfigurationItem, ConfigurationParams, DidChangeTextDocumentParams,
    DidChangeWatchedFilesParams, FileChangeType, Url, WorkspaceFoldersChangeEvent,
};
use serde_json::Value;

use crate::client::Client;
use crate::disk::Change;
use crate::server::Server;

/// `params` are those of `initialize`.
pub fn meet(server: &Server, params: &Value) {
    let mut workspace = server.workspace.lock();
    if workspace.view.revision > 0 {
        return;
    }
    workspace.is_live_by_default = live_setting(&params["initializationOptions"]).unwrap_or(false);
    let view = workspace.advance();
    view.client = Arc::new(Client::new(params));
    let uri = |value: &Value| Url::parse(value.as_str()?).ok();
    let folders = params["workspaceFolders"].as_array().into_iter().flatten();
    let mut folders: Vec<Url> = folders.filter_map(|folder| uri(&folder["uri"])).collect();
    if folders.is_empty() {
        folders.extend(uri(&params["rootUri"]));
    }
    folders.into_iter().for_each(|folder| Arc::make_mut(&mut view.folders).add(folder));
}

/// Nothing may be sent before this, so the projects open only now.
pub fn initialized(server: &Arc<Server>) {
    server.start_watching();
    server.workspace.lock().reconcile(&[]);
    ask_for_settings(server);
}

pub fn did_change(server: &Server, params: DidChangeTextDocumentParams) {
    server.finish_starting_live();
    let document = params.text_document;
    server.workspace.lock().edit(&document.uri, document.version, params.content_changes);
}

pub fn did_change_watched_files(server: &Server, params: DidChangeWatchedFilesParams) {
    let folders = server.view().folders.clone();
    let changes = params.changes.into_iter().filter_map(|event| {
        let is_rewrite = event.typ == FileChangeType::CHANGED;
        Some(Change { path: folders.path(&event.uri)?, is_rewrite })
    });
    server.disk_changed(changes.collect());
}

pub fn did_change_workspace_folders(server: &Server, event: WorkspaceFoldersChangeEvent) {
    let mut workspace = server.workspace.lock();
    let folders = Arc::make_mut(&mut workspace.advance().folders);
    event.removed.iter().for_each(|folder| folders.remove(&folder.uri));
    event.added.into_iter().for_each(|folder| folders.add(folder.uri));
    workspace.reconcile(&[]);
}

/// Some clients send their settings, and others only say that it is time to ask.
pub fn did_change_configuration(server: &Arc<Server>, settings: &Value) {
    if !apply_settings(server, settings) {
        ask_for_settings(server);
    }
}

fn ask_for_settings(server: &Arc<Server>) {
    if server.view().client.has("/workspace/configuration") {
        let items = vec![ConfigurationItem { scope_uri: None, section: Some("prova".into()) }];
        let own = server.clone();
        server.outbox.request::<WorkspaceConfiguration>(
            ConfigurationParams { items },
            move |reply| {
                apply_settings(&own, &reply.unwrap_or_default()[0]);
            },
        );
    }
}

/// Says whether `settings` had any of the server's.
fn apply_settings(server: &Server, settings: &Value) -> bool {
    let Some(is_live) = live_setting(settings) else { return false };
    let has_changed = server.workspace.lock().is_live_by_default != is_live;
    if has_changed {
        server.set_live_everywhere(is_live);
    }
    true
}

fn live_setting(settings: &Value) -> Option<bool> {
    settings["prova"]["live"].as_bool().or(settings["live"].as_bool())
}
