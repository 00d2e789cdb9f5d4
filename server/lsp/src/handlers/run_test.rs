//! `prova/runTest`, and the command that does the same for any client.

use std::sync::Arc;

use prova_exec::Cancel;
use prova_ide::runs;
use prova_messages::editor as text;
use prova_project::{UnknownId, is_source, split_id};
use tower_lsp::jsonrpc::{Error, Result};

use crate::progress::Progress;
use crate::protocol::{RunRequest, RunTestParams, RunTestResult, Selection};
use crate::runs::{Observer, Ticket};
use crate::server::Server;
use crate::transport::after_answering;

pub async fn handle(server: &Arc<Server>, params: RunTestParams) -> Result<RunTestResult> {
    let RunTestParams { run_id, request } = params;
    let ticket = server.runs.register(&run_id, Cancel::default());
    let ticket = ticket.ok_or_else(|| server.view().refusal(text::run_id_in_use(&run_id)))?;
    start(server, request, ticket, ()).await
}

pub async fn with_progress(server: &Arc<Server>, request: RunRequest) -> Result<RunTestResult> {
    let view = server.view();
    let lang = view.project_at(request.selection.root.as_ref())?.lang();
    let ticket = server.runs.register_own("command", Cancel::default());
    let title = text::running_tests();
    let progress = Progress::begin(&server.outbox, &view.client, &ticket.id, title.get(lang), lang);
    start(server, request, ticket, progress).await
}

async fn start(
    server: &Arc<Server>,
    RunRequest { selection: Selection { root, include, exclude }, coverage, profile }: RunRequest,
    ticket: Ticket,
    observer: impl Observer,
) -> Result<RunTestResult> {
    server.workspace.lock().reload_unwatched();
    let project = server.view().project_at(root.as_ref())?.clone();
    let planning = server.work(move |worker| {
        let settings = project.settings_for(profile.as_deref())?;
        // Running what is in a file does not wait for the scan.
        let is_in_file = |id: &String| is_source(split_id(id).0.as_ref());
        let covers = coverage.unwrap_or(false);
        let files = match !covers && include.as_ref().is_some_and(|ids| ids.iter().all(is_in_file))
        {
            true => Vec::new(),
            false => worker.server.files_of(&project, &worker.view),
        };
        let run = worker.read(&project, |snapshot| {
            let (analysis, exclude) = (&snapshot.analysis, exclude.as_deref().unwrap_or_default());
            let cases = runs::select(analysis, include.as_deref(), exclude, &files, &settings)
                .map_err(|UnknownId(id)| {
                    Error::invalid_params(analysis.say(text::unknown_id(id)))
                })?;
            Ok(match covers {
                true => runs::plan_coverage(analysis, &cases, &files, &settings),
                false => runs::plan(analysis, &cases, &settings),
            })
        })?;
        Ok((run, (project, worker.view.clone())))
    });
    let (run, origin) = planning.await?;
    let (total, server) = (run.plan.cases.len(), server.clone());
    after_answering(move || server.execute(run, ticket, origin, observer));
    Ok(RunTestResult { total })
}
