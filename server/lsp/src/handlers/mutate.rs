//! The command of the lens that mutates a function.

use std::sync::Arc;

use lsp_types::MessageType;
use prova_exec::Cancel;
use prova_ide::mutation::{MutationRun, plan};
use prova_messages::{Lang, mutation as text};
use tower_lsp::jsonrpc::{Error, Result};

use super::commands::Function;
use crate::progress::Progress;
use crate::refresh::Job;
use crate::runs::Ticket;
use crate::server::Server;
use crate::transport::after_answering;

/// It answers once the run is planned.
pub async fn start(server: &Arc<Server>, Function { uri, name }: Function) -> Result<()> {
    server.workspace.lock().reload_unwatched();
    let (client, title) = (server.view().client.clone(), text::mutating(&name));
    let planning = server.read(&uri, move |snapshot, file| {
        let (analysis, settings) = (&snapshot.analysis, snapshot.project.settings_for(None)?);
        let run = plan(analysis, file, &name, &settings);
        Ok(Some((run.map_err(|it| Error::invalid_params(analysis.say(it)))?, analysis.lang())))
    });
    let (run, lang) = planning.await?.ok_or_else(|| server.view().refusal(text::no_mutants()))?;
    let ticket = server.runs.register_own("mutation", Cancel::default());
    let progress = Progress::begin(&server.outbox, &client, &ticket.id, title.get(lang), lang);
    let server = server.clone();
    after_answering(move || {
        _ = std::thread::spawn(move || finish(&server, &run, ticket, progress, lang))
    });
    Ok(())
}

fn finish(server: &Server, run: &MutationRun, ticket: Ticket, mut progress: Progress, lang: Lang) {
    let result =
        run.run(&server.runs.pool, &ticket.cancel, |done, total| progress.report(done, total));
    drop((progress, ticket));
    server.lanes.recheck(&server.view(), [run.path()]);
    server.lanes.add([Job::RefreshLenses]);
    let (is_perfect, message) = match result {
        Err(refusal) => (false, refusal.get(lang).to_owned()),
        Ok((score, 0)) => (score.percentage() == Some(100.0), score.summary(lang)),
        Ok((score, left_out)) => (
            false,
            format!("{} · {}", score.summary(lang), text::count::left_out(left_out).get(lang)),
        ),
    };
    server.outbox.show(if is_perfect { MessageType::INFO } else { MessageType::WARNING }, message);
}
