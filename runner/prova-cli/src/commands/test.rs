//! `prova test`.

mod prepare;
mod watch;

use std::sync::Arc;

use clap::Arg;
use prova_exec::{Cancel, Counts, Event, Plan, Pool, Verdict};
use prova_messages::cli::{self as text, help};
use prova_project::{Format, History, SETTINGS, Settings};

use super::Subcommand;
use crate::arguments::{Options, Words};
use crate::bazel;
use crate::console::Console;
use crate::exit::{Abort, Exit, Outcome};
use crate::report::{self, Reporter};
use crate::search::{Findings, Search};
use crate::signals::Signals;
use prepare::{Prepared, prepare};

pub(super) const COMMAND: Subcommand =
    Subcommand { name: "test", usage: "[ARG]...", about: help::test, arguments, run };

fn arguments(words: Words) -> Vec<Arg> {
    let settings = SETTINGS.iter().filter(|it| it.name != "lang").map(|it| words.setting(it));
    [words.operands("ARG", help::selection()), words.profile()]
        .into_iter()
        .chain(settings)
        .collect()
}

fn run(options: &Options, console: &mut Console) -> Outcome {
    let signals = Signals::listen();
    let search = open(options, console)?;
    if search.settings.watch {
        return signals.deferred(|| watch::run(search, options, &signals, console));
    }
    let settings = &search.settings;
    let mut history = History::load(search.project.root());
    let Prepared { findings, plans, mut coverage, may_be_empty } = prepare(&search, &mut history)?;
    let has_errors = show_problems(&findings, &search, console);

    let pool = Pool::new(settings.threads_for(findings.cases.len()));
    let round =
        Round { search: &search, findings: &findings, pool: &pool, cancel: &signals.cancel };
    let counts = signals.deferred(|| {
        round.run(&plans, &mut history, console, |index, verdict| {
            coverage.iter_mut().for_each(|coverage| coverage.add(index, &verdict.counts));
        })
    })?;
    if signals.was_received() {
        return Ok(Exit::Interrupted);
    }
    if console.is_output_closed() && counts.cancelled > 0 {
        return Ok(Exit::OutputClosed);
    }
    if counts.total() == 0 && !has_errors && !may_be_empty {
        return Err(search.nothing_selected(&findings.found));
    }
    if let (0, Some(revision)) = (counts.total(), &settings.changed) {
        console.err.say(&text::nothing_changed(revision));
    }
    let covered = coverage
        .map(|it| report::coverage::report(&it.files(), &findings.cases, settings, console));
    let exit = match (verdict(counts, has_errors, settings), covered) {
        (Ok(Exit::Success | Exit::Failure), Some(Err(abort))) => Err(abort),
        (exit, _) => exit,
    };
    // The process is about to end, and freeing these takes as long as a tenth of the run.
    std::mem::forget((findings, plans, pool, search));
    exit
}

fn open(options: &Options, console: &mut Console) -> Outcome<Search> {
    let operands: Vec<_> = options.operands().into_iter().chain(bazel::filter()).collect();
    let mut search = Search::of_cases(&operands, options, console)?;
    bazel::apply(&mut search.settings, options)?;
    report::check_destinations(&search.settings)?;
    Ok(search)
}

fn show_problems(findings: &Findings, search: &Search, console: &mut Console) -> bool {
    let has_errors = findings.show_problems(search, console);
    if search.settings.format == Format::Github {
        console.err.text = report::github::without_commands(&console.err.text);
        findings.problems.iter().for_each(|it| report::github::problem(&mut console.out, it));
    }
    console.flush();
    has_errors
}

/// One run of the cases that a search found, with its reports.
struct Round<'a> {
    search: &'a Search,
    findings: &'a Findings,
    pool: &'a Pool,
    cancel: &'a Cancel,
}

impl Round<'_> {
    /// `observe` is given each case's index and verdict.
    fn run(
        &self,
        plans: &[Arc<Plan>],
        history: &mut History,
        console: &mut Console,
        mut observe: impl FnMut(usize, &Verdict),
    ) -> Outcome<Counts> {
        let mut reporter = Reporter::new(self.findings, &self.search.settings);
        let counts = self.pool.run_together(plans, self.cancel, |events| {
            for event in &events {
                if let Event::CaseFinished { id, index, verdict } = event {
                    history.record(id, verdict);
                    observe(*index, verdict);
                }
            }
            reporter.report(events, console);
            if console.is_output_closed() {
                self.cancel.cancel();
            }
        });
        if !bazel::is_running() {
            history.save(self.search.project.root());
        }
        reporter.write_files().map(|()| counts)
    }
}

fn verdict(counts: Counts, has_errors: bool, settings: &Settings) -> Outcome {
    match counts {
        _ if counts.runner_error > 0 => Ok(Exit::RunnerError),
        _ if counts.failures() > 0 => Ok(Exit::Failure),
        _ if has_errors => Err(Abort::new(Exit::Failure, text::files_have_errors())),
        _ if counts.ignored > 0 && settings.deny_ignored => {
            Err(Abort::new(Exit::Failure, text::ignored_are_denied()))
        }
        _ => Ok(Exit::Success),
    }
}
