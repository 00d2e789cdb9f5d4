//! The reports of a run. Each renders the same events.

pub(crate) mod bench;
pub(crate) mod coverage;
pub(crate) mod github;
pub(crate) mod mutation;

mod diagnostics;
mod failure;
mod files;
mod human;
mod junit;

use std::collections::VecDeque;
use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use prova_exec::{Event, Outcome, Span, Verdict};
use prova_project::{Format, Selected, Settings};

pub(crate) use diagnostics::{diagnostic, diagnostic_as_json, diagnostic_in_a_line};
pub(crate) use failure::failure;
pub(crate) use files::check_destinations;

use crate::console::Console;
use crate::exit;
use crate::search::Findings;

/// How many cancelled cases are named. The summary counts them all.
const CANCELLED_SHOWN: usize = 20;

pub(crate) struct Reporter<'a> {
    findings: &'a Findings,
    settings: &'a Settings,
    /// Of the cases from `forgotten` on. Those before `shown` are kept only for JUnit.
    results: VecDeque<CaseResult>,
    forgotten: usize,
    shown: usize,
    cancelled: usize,
    /// Where the error stands that blocked the last case shown, if one did.
    last_blocker: Option<Span>,
    duration: Duration,
    progress: Option<ProgressBar>,
}

#[derive(Default)]
struct CaseResult {
    verdict: Option<Verdict>,
    output: String,
}

impl<'a> Reporter<'a> {
    pub(crate) fn new(findings: &'a Findings, settings: &'a Settings) -> Self {
        let duration = Duration::ZERO;
        Self {
            findings,
            settings,
            results: VecDeque::new(),
            forgotten: 0,
            shown: 0,
            cancelled: 0,
            last_blocker: None,
            duration,
            progress: None,
        }
    }

    pub(crate) fn report(&mut self, events: Vec<Event>, console: &mut Console) {
        let is_json = self.settings.format == Format::Json;
        let (mut finished, mut summary) = (0, None);
        for event in events {
            if is_json {
                console.out.json(&event);
            }
            match event {
                Event::Stdout { index, text, .. } => self.result(index).output.push_str(&text),
                Event::CaseFinished { index, verdict, .. } => {
                    self.finish(index, verdict);
                    finished += 1;
                }
                Event::SuiteFinished { counts, duration_us } => {
                    self.duration = Duration::from_micros(duration_us);
                    summary = Some(counts);
                }
                Event::SuiteStarted { .. } | Event::CaseStarted { .. } => {}
            }
        }
        if is_json {
            return console.flush();
        }
        self.show_next(console);
        if let Some(counts) = summary {
            human::summary(&mut console.out, counts);
            self.progress.take().inspect(|bar| bar.finish_and_clear());
        } else if self.progress.is_none() && std::io::stderr().is_terminal() {
            self.progress = Some(progress_bar(self.findings.cases.len()));
        }
        match &self.progress {
            Some(bar) => {
                bar.inc(finished);
                if !console.out.text.is_empty() {
                    bar.suspend(|| console.flush());
                }
            }
            None => console.flush(),
        }
    }

    pub(crate) fn write_files(self) -> exit::Outcome<()> {
        let Some(path) = &self.settings.junit else { return Ok(()) };
        let results = Vec::from(self.results);
        junit::write(path, self.findings, &results, self.duration, self.settings.language())
    }

    fn result(&mut self, case: usize) -> &mut CaseResult {
        let index = case - self.forgotten;
        self.results.resize_with(self.results.len().max(index + 1), CaseResult::default);
        &mut self.results[index]
    }

    fn finish(&mut self, index: usize, verdict: Verdict) {
        let is_shown = verdict.outcome != Outcome::Passed || self.settings.show_output;
        let settings = self.settings;
        let result = self.result(index);
        if settings.junit.is_none() && (!is_shown || settings.format == Format::Json) {
            result.output = String::new();
        }
        result.verdict = Some(verdict);
    }

    /// Shows the results that no earlier case in the catalog still holds back.
    fn show_next(&mut self, console: &mut Console) {
        while let Some(CaseResult { verdict: Some(verdict), output }) =
            self.results.get_mut(self.shown - self.forgotten)
        {
            let case: &Selected = &self.findings.cases[self.shown];
            self.shown += 1;
            let shows_output = verdict.outcome != Outcome::Passed || self.settings.show_output;
            let shown_output = if shows_output { output.as_str() } else { "" };
            self.cancelled += usize::from(verdict.outcome == Outcome::Cancelled);
            let is_shown = match verdict.outcome {
                Outcome::Passed => !self.settings.quiet || !shown_output.is_empty(),
                Outcome::Ignored => !self.settings.quiet || self.settings.deny_ignored,
                Outcome::Cancelled => self.cancelled <= CANCELLED_SHOWN || !output.is_empty(),
                _ => true,
            };
            if is_shown {
                let start = console.out.text.len();
                let previous = std::mem::replace(&mut self.last_blocker, blocker(verdict));
                match previous.is_some() && previous == self.last_blocker {
                    true => human::blocked_again(&mut console.out, case),
                    false => human::case(&mut console.out, case, verdict, shown_output),
                }
                if self.settings.format == Format::Github {
                    github::case(&mut console.out, start, case, verdict);
                }
            }
            if self.settings.junit.is_none() {
                self.results.pop_front();
                self.forgotten += 1;
            }
        }
    }
}

fn blocker(verdict: &Verdict) -> Option<Span> {
    let failure = verdict.failure.as_ref().filter(|_| verdict.outcome == Outcome::Blocked)?;
    failure.location.as_ref()?.span.clone()
}

fn progress_bar(total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{elapsed:>4} [{bar:32}] {pos}/{len}");
    let style = style.expect("the template is valid").progress_chars("=> ");
    let bar = ProgressBar::new(total as u64).with_style(style);
    bar.enable_steady_tick(Duration::from_millis(250));
    bar
}
