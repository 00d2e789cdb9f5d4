//! What a client without a test explorer sees of a run: `$/progress`, and a closing message.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lsp_types::request::WorkDoneProgressCreate;
use lsp_types::{
    MessageType, NumberOrString, ProgressParams, ProgressParamsValue, WorkDoneProgress,
    WorkDoneProgressBegin, WorkDoneProgressCreateParams, WorkDoneProgressEnd,
    WorkDoneProgressReport, notification,
};
use prova_exec::{Counts, Event};
use prova_messages::Lang;

use crate::client::Client;
use crate::outbox::Outbox;
use crate::runs::Observer;

const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// Its token is the run's id, so cancelling one cancels the other. It ends when it is dropped.
pub struct Progress {
    outbox: Outbox,
    /// `None` for a client that shows no progress.
    token: Option<NumberOrString>,
    lang: Lang,
    total: usize,
    done: usize,
    reported_at: Instant,
}

impl Progress {
    pub fn begin(
        outbox: &Outbox,
        client: &Arc<Client>,
        run_id: &str,
        title: &str,
        lang: Lang,
    ) -> Self {
        let token =
            client.has("/window/workDoneProgress").then(|| NumberOrString::String(run_id.into()));
        if let Some(token) = token.clone() {
            outbox.request::<WorkDoneProgressCreate>(WorkDoneProgressCreateParams { token }, drop);
        }
        let outbox = outbox.clone();
        let progress = Self { outbox, token, lang, total: 0, done: 0, reported_at: Instant::now() };
        progress.send(WorkDoneProgress::Begin(WorkDoneProgressBegin {
            title: title.to_owned(),
            cancellable: Some(true),
            message: None,
            percentage: Some(0),
        }));
        progress
    }

    pub fn report(&mut self, done: usize, total: usize) {
        if self.reported_at.elapsed() >= REPORT_INTERVAL && done < total {
            self.reported_at = Instant::now();
            self.send(WorkDoneProgress::Report(WorkDoneProgressReport {
                cancellable: Some(true),
                message: Some(format!("{done}/{total}")),
                percentage: Some((done * 100 / total) as u32),
            }));
        }
    }

    fn send(&self, progress: WorkDoneProgress) {
        if let Some(token) = self.token.clone() {
            let value = ProgressParamsValue::WorkDone(progress);
            self.outbox.notify::<notification::Progress>(ProgressParams { token, value });
        }
    }
}

impl Observer for Progress {
    fn advanced(&mut self, events: &[Event]) {
        for event in events {
            match event {
                Event::SuiteStarted { total, .. } => self.total = *total,
                Event::CaseFinished { .. } => self.done += 1,
                _ => {}
            }
        }
        self.report(self.done, self.total);
    }

    fn ended(self, counts: Counts) {
        let (outbox, summary) = (self.outbox.clone(), counts.summary(self.lang));
        drop(self);
        outbox.show(
            if counts.failures() > 0 { MessageType::WARNING } else { MessageType::INFO },
            summary,
        );
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.send(WorkDoneProgress::End(WorkDoneProgressEnd { message: None }));
    }
}
