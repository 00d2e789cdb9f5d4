//! `prova mutate`.

use std::path::PathBuf;
use std::time::Instant;

use clap::Arg;
use prova_exec::Pool;
use prova_exec::paths::name_from;
use prova_messages::mutation as text;
use prova_mutation::{Campaign, Mutant, Score, is_named_as_test, mutants_in};
use prova_project::{Discovery, Problem};
use pulso_semantics::file_diagnostics;
use rustc_hash::FxHashSet;

use super::Subcommand;
use crate::arguments::{Options, Words};
use crate::console::Console;
use crate::exit::{Abort, Exit, Outcome};
use crate::report::mutation::{Reporter, failing_suite};
use crate::search::{Choice, Findings, Scrutiny, Search, problems};
use crate::signals::Signals;

pub(super) const COMMAND: Subcommand =
    Subcommand { name: "mutate", usage: "[PATH]...", about: text::about, arguments, run };

fn arguments(words: Words) -> Vec<Arg> {
    let own = [
        words.operands("PATH", text::paths_help()),
        words.option("fail-under", "PERCENT", text::fail_under_help()),
        words.human_or_json(),
        words.profile(),
    ];
    let shared =
        ["tag", "skip-tag", "exclude", "jobs", "seed", "timeout", "timeout-scale", "max-heap"];
    own.into_iter().chain(words.settings(&shared)).collect()
}

fn run(options: &Options, console: &mut Console) -> Outcome {
    let (signals, start) = (Signals::listen(), Instant::now());
    let search = Search::of_paths(&options.operands(), options, console)?;
    let (project, settings) = (&search.project, &search.settings);
    let mut findings = all_cases(&search);
    let mutants = mutants(&search, &mut findings.problems);
    if findings.show_problems(&search, console) {
        return Err(Abort::new(Exit::Failure, text::files_have_errors()));
    }
    if mutants.is_empty() {
        return Err(nothing_to_mutate());
    }

    let campaign = Campaign::new(project, findings.cases.clone(), settings);
    let pool = Pool::new(settings.threads_for(mutants.len()));
    let suite = signals.deferred(|| campaign.run_suite(&pool, &signals.cancel));
    if signals.was_received() {
        return Ok(Exit::Interrupted);
    }
    if !suite.failing.is_empty() {
        failing_suite(&suite, &findings, settings, console);
        return Err(Abort::new(Exit::Failure, text::failing_suite()));
    }
    if suite.passing.is_empty() {
        return Err(Abort::new(Exit::NoCases, text::no_usable_cases()));
    }

    let mut reporter = Reporter::start(&suite, &findings.cases, mutants.len(), settings, console);
    let score = signals.deferred(|| {
        campaign.run_mutants(&suite, &mutants, (&pool, &signals.cancel), |fates| {
            reporter.report(fates, console);
            if console.is_output_closed() {
                signals.cancel.cancel();
            }
        })
    });
    reporter.finish(score, start.elapsed(), console);
    match score.cancelled {
        _ if signals.was_received() => Ok(Exit::Interrupted),
        1.. => Ok(Exit::OutputClosed),
        // The `fail-under` of prova.toml is of coverage.
        0 => verdict(score, options.value("fail-under").and(settings.fail_under), console),
    }
}

/// The paths say what is mutated. Any case of the project may cover it.
fn all_cases(search: &Search) -> Findings {
    let (project, settings) = (&search.project, &search.settings);
    let found = Discovery::new(project.root(), &settings.exclude).all();
    let threads = settings.threads_for(found.files.len());
    let everything = Choice::all_of(project.root());
    let mut findings = everything.find(project, &found.files, threads, settings, Scrutiny::Syntax);
    findings.cases.retain(|case| settings.admits(case.item()));
    Findings { found, ..findings }
}

/// Adds the compile errors of the files to `found`: code that has one would go unmutated unnoticed.
fn mutants(search: &Search, found: &mut Vec<Problem>) -> Vec<Mutant> {
    let is_test = |path: &PathBuf| is_named_as_test(&name_from(search.project.root(), path));
    let mut files = search.files().files;
    let named: FxHashSet<&PathBuf> = search.choice.places().iter().collect();
    files.retain(|path| named.contains(path) || !is_test(path));
    let searched = search.each_file(&files, |project, file| {
        (mutants_in(project, file), problems(project, file, file_diagnostics(project.db(), file)))
    });
    let (mutants, errors): (Vec<_>, Vec<_>) = searched.into_iter().unzip();
    if found.is_empty() {
        *found = errors.concat();
    }
    mutants.concat()
}

fn nothing_to_mutate() -> Abort {
    Abort::new(Exit::NoCases, text::no_mutants()).with_hint(text::tests_are_not_mutated())
}

fn verdict(score: Score, least: Option<f64>, console: &Console) -> Outcome {
    match (score.percentage().zip(score.shown(console.lang())), least) {
        _ if score.runner_error > 0 => Ok(Exit::RunnerError),
        (None, _) => Err(nothing_to_mutate()),
        (Some((percentage, shown)), Some(least)) if percentage < least => {
            Err(Abort::new(Exit::Failure, text::score_too_low(shown, least)))
        }
        _ => Ok(Exit::Success),
    }
}
