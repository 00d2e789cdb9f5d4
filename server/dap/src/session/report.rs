//! Verdicts and failures, as test events and as text for the debug console.

use prova_exec::{Action, Counts, Event, Failure, Outcome, Plan, Verdict, one_line};
use prova_messages::{debugger as say, execution};
use serde_json::json;

use super::{Session, State};
use crate::client::{Client, merged};
use crate::launch::{Cases, Target};
use crate::protocol::Answer;

/// The events of a plan in which no case can start.
pub(crate) fn report_unstarted(client: &Client, plan: &Plan) {
    let mut counts = Counts::default();
    let mut events = vec![Event::SuiteStarted { total: plan.cases.len(), seed: plan.options.seed }];
    for (index, case) in plan.cases.iter().enumerate() {
        if let Action::Report(verdict) = &case.action {
            counts.add(verdict.outcome);
            events.push(Event::CaseFinished {
                id: case.id.clone(),
                index,
                verdict: *verdict.clone(),
            });
        }
    }
    events.push(Event::SuiteFinished { duration_us: 0, counts });
    client.test_events(&events);
}

impl Session<'_, '_> {
    /// Reports the current case, and makes the next one current.
    pub(super) fn report_case(&mut self, verdict: Verdict) {
        let Target::Cases(Cases { plan, .. }) = &self.target else { return };
        let (client, id, index) =
            (&self.adapter.client, plan.cases[self.case].id.clone(), self.case);
        client.output(
            "console",
            &format!("{} {}\n", client.text(&verdict.outcome.label()), one_line(&id)),
        );
        // The other failures were shown as they happened.
        if matches!(verdict.outcome, Outcome::Blocked | Outcome::Timeout | Outcome::RunnerError) {
            verdict.failure.iter().for_each(|failure| self.show_failure(failure));
        }
        self.counts.add(verdict.outcome);
        client.test_events(&[Event::CaseFinished { id, index, verdict }]);
        self.case += 1;
    }

    pub(super) fn show_failure(&self, failure: &Failure) {
        let location = failure.location.as_ref();
        let heading = location.map(|location| format!("{location}: ")).unwrap_or_default();
        let output = format!("{heading}{}\n", self.failure_text(failure));
        let place =
            location.and_then(|it| it.span.as_ref()).map(|span| self.adapter.client.place(span));
        let line = json!({ "category": "stderr", "output": output });
        self.adapter.client.event("output", merged(line, place.unwrap_or_default()));
    }

    pub(super) fn failure_kind(&self, failure: &Failure) -> String {
        let kind = failure.code.as_ref().map_or_else(say::failed_assertion, say::uncaught_error);
        self.adapter.client.text(&kind)
    }

    /// The message, and under it the values and their differences.
    pub(super) fn failure_text(&self, failure: &Failure) -> String {
        let details =
            failure.details.iter().map(|line| &*line.text).filter(|it| *it != failure.message);
        std::iter::once(&*failure.message).chain(details).collect::<Vec<_>>().join("\n")
    }

    /// The expected and the received value of the failure that it stopped at, with their labels.
    pub(super) fn compared_values(&self) -> Vec<(String, &str)> {
        let State::Stopped(Some(failure)) = &self.state else { return Vec::new() };
        let both = [
            (execution::expected_label(), &failure.expected),
            (execution::received_label(), &failure.actual),
        ];
        let labelled = both.iter().filter_map(|(label, value)| {
            Some((self.adapter.client.text(label), Option::as_deref(value)?))
        });
        labelled.collect()
    }

    pub(super) fn exception_info(&self) -> Answer {
        let State::Stopped(Some(failure)) = &self.state else { return Err(say::no_failure()) };
        let frames = failure.stack.iter().map(|it| format!("{} ({})", it.function, it.location));
        Ok(json!({
            "exceptionId": failure.code.clone().unwrap_or_else(|| self.failure_kind(failure)),
            "description": self.failure_text(failure),
            "breakMode": "unhandled",
            "details": { "message": failure.message, "stackTrace": frames.collect::<Vec<_>>().join("\n") },
        }))
    }
}
