//! `textDocument/codeAction`.

use std::sync::Arc;

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, CodeActionTriggerKind,
};
use prova_ide::actions::{Action, Effect, actions};
use prova_ide::lenses::Command;
use prova_messages::editor as text;
use tower_lsp::jsonrpc::Result;

use super::commands::Commands;
use crate::server::Server;
use crate::snapshot::Snapshot;

pub async fn handle(
    server: &Arc<Server>,
    params: CodeActionParams,
) -> Result<Option<CodeActionResponse>> {
    let is_running = !server.runs.is_idle();
    let answer = server.read(&params.text_document.uri, move |snapshot, file| {
        let mut found = actions(&snapshot.analysis, file, snapshot.bytes(file, params.range));
        let is_unasked = params.context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC);
        if is_unasked && snapshot.view.client.has_test_explorer() {
            // Its lenses and gutter run tests, and these would light a bulb on every line of one.
            found.retain(|action| !matches!(action.effect, Effect::Command(_)));
        } else if found.iter().any(|it| matches!(it.effect, Effect::Command(_))) || is_running {
            found.extend(controls(snapshot, is_running));
        }
        let commands = Commands::of(snapshot, file);
        let converted = found.into_iter().map(|action| convert(snapshot, &commands, action));
        let wanted = converted.filter(|action| is_wanted(action, params.context.only.as_deref()));
        Ok(Some(wanted.map(Into::into).collect()))
    });
    answer.await
}

/// What other editors have buttons for.
fn controls(snapshot: &Snapshot, is_running: bool) -> impl Iterator<Item = Action> {
    let live = if snapshot.project.live.is_on() { text::stop_live() } else { text::start_live() };
    let cancel = is_running.then(|| (text::cancel_runs(), Command::CancelRuns));
    cancel.into_iter().chain([(live, Command::ToggleLive)]).map(|(title, command)| Action {
        title: snapshot.analysis.say(title),
        effect: Effect::Command(command),
    })
}

fn convert(
    snapshot: &Snapshot,
    commands: &Commands,
    Action { title, effect }: Action,
) -> CodeAction {
    let mut action = CodeAction { title: title.clone(), ..CodeAction::default() };
    match effect {
        Effect::Fix { edits, is_preferred } => {
            action.kind = Some(CodeActionKind::QUICKFIX);
            action.is_preferred = is_preferred.then_some(true);
            action.edit = Some(snapshot.workspace_edit(edits));
        }
        Effect::Refactor { edits } => {
            action.kind = Some(CodeActionKind::REFACTOR);
            action.edit = Some(snapshot.workspace_edit(edits));
        }
        Effect::Command(command) => action.command = Some(commands.titled(title, command)),
    }
    action
}

fn is_wanted(action: &CodeAction, only: Option<&[CodeActionKind]>) -> bool {
    let kind = action.kind.as_ref().map_or("", CodeActionKind::as_str);
    only.is_none_or(|only| only.is_empty() || only.iter().any(|it| kind.starts_with(it.as_str())))
}
