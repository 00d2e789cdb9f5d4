//! The report of `prova mutate`, for a person or as JSON lines.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::ProgressBar;
use prova_exec::{CaseId, Event, Location, Outcome, diff, microseconds, one_line};
use prova_messages::mutation::{self as text, count};
use prova_mutation::{Fate, Kind, Mutant, Score, Suite};
use prova_project::{Format, Selected, Settings};
use serde::Serialize;

use super::{human, progress_bar};
use crate::console::{BOLD, Console, FAINT, Page, RED, YELLOW};
use crate::search::Findings;

#[derive(Serialize)]
#[serde(tag = "type", rename_all_fields = "camelCase")]
enum Record<'a> {
    MutationStarted {
        total: usize,
        cases: usize,
        left_out: Vec<&'a CaseId>,
    },
    MutantFinished {
        #[serde(flatten)]
        location: Location,
        function: &'a str,
        kind: Kind,
        original: &'a str,
        replacement: &'a str,
        diff: String,
        #[serde(flatten)]
        fate: &'a Fate,
    },
    MutationFinished {
        duration_us: u64,
        counts: Score,
        score: Option<f64>,
    },
}

pub(crate) fn failing_suite(
    suite: &Suite,
    findings: &Findings,
    settings: &Settings,
    console: &mut Console,
) {
    for &index in &suite.failing {
        let (case, verdict) = (&findings.cases[index], &suite.verdicts[index]);
        if settings.format == Format::Json {
            console.out.json(&Event::CaseFinished {
                id: case.id.clone(),
                index,
                verdict: verdict.clone(),
            });
        } else {
            human::case(&mut console.out, case, verdict, &suite.outputs[index]);
        }
    }
}

pub(crate) struct Reporter<'a> {
    is_json: bool,
    left_out: Vec<&'a Selected>,
    uncovered: Vec<Mutant>,
    progress: ProgressBar,
}

impl<'a> Reporter<'a> {
    pub(crate) fn start(
        suite: &Suite,
        cases: &'a [Selected],
        total: usize,
        settings: &Settings,
        console: &mut Console,
    ) -> Self {
        let is_json = settings.format == Format::Json;
        let left_out: Vec<&Selected> = suite.left_out.iter().map(|&index| &cases[index]).collect();
        if is_json {
            let left_out = left_out.iter().map(|case| &case.id).collect();
            console.out.json(&Record::MutationStarted {
                total,
                cases: suite.passing.len(),
                left_out,
            });
        }
        let has_bar = !is_json && std::io::stderr().is_terminal();
        let progress = if has_bar { progress_bar(total) } else { ProgressBar::hidden() };
        Self { is_json, left_out, uncovered: Vec::new(), progress }
    }

    pub(crate) fn report(&mut self, fates: Vec<(&Mutant, Fate)>, console: &mut Console) {
        self.progress.inc(fates.len() as u64);
        let page = &mut console.out;
        for (mutant, fate) in fates {
            match &fate {
                _ if self.is_json => page.json(&record(mutant, &fate)),
                Fate::Survived { .. } => {
                    change(page, text::survived().get(page.lang), mutant, None)
                }
                Fate::RunnerError { message } => {
                    change(
                        page,
                        Outcome::RunnerError.label().get(page.lang),
                        mutant,
                        Some(message),
                    );
                }
                Fate::Uncovered => self.uncovered.push(mutant.clone()),
                _ => {}
            }
        }
        if !page.text.is_empty() {
            self.progress.suspend(|| console.flush());
        }
    }

    pub(crate) fn finish(self, score: Score, duration: Duration, console: &mut Console) {
        self.progress.finish_and_clear();
        let (lang, page) = (console.lang(), &mut console.out);
        if self.is_json {
            let duration_us = microseconds(duration);
            return page.json(&Record::MutationFinished {
                duration_us,
                counts: score,
                score: score.percentage(),
            });
        }
        let places =
            self.uncovered.iter().map(|it| (Location::from(it.span.clone()), &it.function));
        let places: Vec<_> = places.collect();
        let lines =
            places.chunk_by(|(a, _), (b, _)| (&a.file, a.line) == (&b.file, b.line)).map(|same| {
                let (Location { file, line, .. }, function) = &same[0];
                format!("{file}:{line} {function} · {}", count::mutants(same.len()).get(lang))
            });
        section(page, text::uncovered_heading().get(lang), lines);
        let left_out = self.left_out.iter().map(|case| {
            let Location { file, line, .. } = case.location();
            format!("{file}:{line} {}", case.title())
        });
        section(page, text::left_out_heading().get(lang), left_out);
        let style = if score.survived + score.uncovered > 0 { YELLOW.bold() } else { BOLD };
        page.paint(style, score.summary(lang)).end_line();
    }
}

fn record<'a>(mutant: &'a Mutant, fate: &'a Fate) -> Record<'a> {
    Record::MutantFinished {
        location: mutant.span.clone().into(),
        function: &mutant.function,
        kind: mutant.kind,
        original: mutant.span.text(),
        replacement: &mutant.replacement,
        diff: diff::joined(&mutant.diff()),
        fate,
    }
}

fn change(page: &mut Page, label: &str, mutant: &Mutant, note: Option<&str>) {
    let (location, description) = (Location::from(mutant.span.clone()), mutant.description());
    let description = format!(" · {}", one_line(description.get(page.lang)));
    page.paint(RED.bold(), label).write(' ').paint(BOLD, one_line(&location.to_string()));
    page.paint(FAINT, description).end_line();
    page.toned("  ", &mutant.diff());
    note.into_iter().for_each(|note| page.write("  ").line(one_line(note)));
    page.end_line();
}

fn section(page: &mut Page, heading: &str, lines: impl Iterator<Item = String>) {
    let mut lines = lines.peekable();
    if lines.peek().is_some() {
        page.paint(BOLD, heading).end_line();
        lines.for_each(|line| page.write("  ").line(one_line(&line)));
        page.end_line();
    }
}
