//! The commands of lenses and code actions, and `workspace/executeCommand`.

use std::collections::BTreeMap;
use std::sync::Arc;

use lsp_types::{ExecuteCommandParams, MessageType, Url};
use prova_ide::lenses::Command;
use prova_messages::editor as text;
use pulso_semantics::File;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};

use super::{mutate, run_program, run_reaching, run_test};
use crate::protocol::Selection;
use crate::server::Server;
use crate::snapshot::Snapshot;
use crate::view::View;

const RUN_TEST: &str = "prova.runTest";
const DEBUG_TEST: &str = "prova.debugTest";
const RUN_PROGRAM: &str = "prova.runProgram";
const DEBUG_PROGRAM: &str = "prova.debugProgram";
const RUN_REACHING: &str = "prova.runReachingTests";
const MUTATE: &str = "prova.mutate";
const CANCEL_RUNS: &str = "prova.cancelRuns";
const TOGGLE_LIVE: &str = "prova.toggleLive";

pub const ALL: [&str; 8] = [
    MUTATE,
    RUN_REACHING,
    RUN_TEST,
    DEBUG_TEST,
    RUN_PROGRAM,
    DEBUG_PROGRAM,
    CANCEL_RUNS,
    TOGGLE_LIVE,
];

/// Writes the commands of one file.
pub struct Commands {
    root: Url,
    uri: Url,
}

impl Commands {
    pub fn of(snapshot: &Snapshot, file: File) -> Self {
        Self { root: snapshot.root_uri(), uri: snapshot.uri(file) }
    }

    pub fn titled(&self, title: String, command: Command) -> lsp_types::Command {
        let Self { root, uri } = self;
        let (name, argument) = match command {
            Command::Run(None) => (RUN_TEST, json!({ "root": root })),
            Command::Run(Some(ids)) => (RUN_TEST, json!({ "root": root, "include": ids })),
            Command::RunWithCoverage => (RUN_TEST, json!({ "root": root, "coverage": true })),
            Command::Debug(id) => (DEBUG_TEST, json!({ "root": root, "include": [id] })),
            Command::RunProgram => (RUN_PROGRAM, json!({ "uri": uri })),
            Command::DebugProgram => (DEBUG_PROGRAM, json!({ "uri": uri })),
            Command::RunReaching(name) => (RUN_REACHING, json!({ "uri": uri, "name": name })),
            Command::Mutate(name) => (MUTATE, json!({ "uri": uri, "name": name })),
            Command::CancelRuns => (CANCEL_RUNS, json!({})),
            Command::ToggleLive => (TOGGLE_LIVE, json!({ "root": root })),
        };
        lsp_types::Command::new(title, name.into(), Some(vec![argument]))
    }
}

#[derive(Deserialize)]
struct Program {
    uri: Url,
}

/// It holds no position, which an edit would spoil.
#[derive(Deserialize)]
pub struct Function {
    pub uri: Url,
    pub name: String,
}

pub async fn execute(server: &Arc<Server>, params: ExecuteCommandParams) -> Result<Option<Value>> {
    let view = server.view();
    let program = || {
        let Program { uri } = argument(&params)?;
        server.locate(&uri).ok_or_else(|| view.refusal(text::no_principal(&uri)))
    };
    match params.command.as_str() {
        RUN_TEST => {
            return Ok(Some(json!(run_test::with_progress(server, argument(&params)?).await?)));
        }
        DEBUG_TEST => {
            let Selection { root, include, exclude } = argument(&params)?;
            let root = &view.project_at(root.as_ref())?.root;
            let fields =
                [("root", json!(root)), ("include", json!(include)), ("exclude", json!(exclude))];
            return Ok(Some(launch(&view, fields)));
        }
        DEBUG_PROGRAM => {
            let (project, path) = program()?;
            return Ok(Some(launch(
                &view,
                [("root", json!(project.root)), ("program", json!(path))],
            )));
        }
        RUN_PROGRAM => {
            let (project, path) = program()?;
            run_program::start(server, project, path).await?;
        }
        RUN_REACHING => {
            return Ok(Some(json!(run_reaching::start(server, argument(&params)?).await?)));
        }
        MUTATE => mutate::start(server, argument(&params)?).await?,
        CANCEL_RUNS => server.runs.cancel_all(),
        TOGGLE_LIVE => toggle_live(server, &view, argument(&params)?)?,
        unknown => return Err(view.refusal(text::unknown_command(unknown))),
    }
    Ok(None)
}

fn argument<T: DeserializeOwned>(params: &ExecuteCommandParams) -> Result<T> {
    let argument = params.arguments.first().filter(|it| !it.is_null()).cloned();
    serde_json::from_value(argument.unwrap_or(json!({})))
        .map_err(|error| Error::invalid_params(error.to_string()))
}

/// The debug adapter's launch arguments.
fn launch(view: &View, fields: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    let overlays: BTreeMap<_, _> =
        view.buffers().map(|(path, text)| (path.to_string_lossy(), text)).collect();
    let fields = fields.into_iter().filter(|(_, value)| !value.is_null());
    fields.chain([("overlays", json!(overlays))]).collect()
}

/// Without a root, for every project.
fn toggle_live(server: &Server, view: &View, selection: Selection) -> Result<()> {
    let (is_on, lang) = if selection.root.is_some() {
        let project = view.project_at(selection.root.as_ref())?;
        let is_on = !project.live.is_on();
        server.set_live(project, is_on.then_some(selection));
        (is_on, project.lang())
    } else {
        let is_on = !view.projects.values().any(|project| project.live.is_on());
        server.set_live_everywhere(is_on);
        (is_on, view.project_at(None).map_or(view.client.lang, |only| only.lang()))
    };
    let message = if is_on { text::live_is_on() } else { text::live_is_off() };
    server.outbox.show(MessageType::INFO, message.get(lang));
    Ok(())
}
