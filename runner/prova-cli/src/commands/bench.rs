//! `prova bench`.

use clap::Arg;
use prova_bench::{Baseline, DEFAULT_SAMPLES, Records, Session};
use prova_messages::bench as text;
use prova_messages::cli::{self, help};

use super::Subcommand;
use crate::arguments::{Options, Words};
use crate::bazel;
use crate::console::Console;
use crate::exit::{Abort, Exit, Outcome};
use crate::report::bench::Reporter;
use crate::search::{Findings, Scrutiny, Search};
use crate::signals::Signals;

pub(super) const COMMAND: Subcommand =
    Subcommand { name: "bench", usage: "[ARG]...", about: text::about, arguments, run };

fn arguments(words: Words) -> Vec<Arg> {
    let own = [
        words.operands("ARG", help::selection()),
        words.option("repeat", "N", text::repeat_help()),
        words.option("baseline", "REV", text::baseline_help()),
        words.human_or_json(),
        words.profile(),
    ];
    let selection = words.settings(&["tag", "skip-tag", "ignored", "exclude"]);
    let limits = ["seed", "timeout", "timeout-scale", "max-heap", "no-exec"];
    own.into_iter().chain(selection).chain(words.settings(&limits)).collect()
}

fn run(options: &Options, console: &mut Console) -> Outcome {
    let signals = Signals::listen();
    let mut search = Search::of_cases(&options.operands(), options, console)?;
    search.choice.wants_benchmarks = true;
    let mut findings = search.cases(Scrutiny::Syntax);
    findings.cases.retain(|case| search.settings.admits(case.item()));
    let has_errors = findings.show_problems(&search, console);
    if findings.cases.is_empty() && !has_errors {
        return Err(Abort::new(Exit::NoCases, text::no_benchmarks()).with_hint(text::write_one()));
    }
    console.flush();
    // From here on there may be a checkout and processes to clear away.
    match signals.deferred(|| measure(&search, &findings, options, &signals, console))? {
        _ if signals.was_received() => Ok(Exit::Interrupted),
        Exit::Success if has_errors => Err(Abort::new(Exit::Failure, cli::files_have_errors())),
        exit => Ok(exit),
    }
}

fn measure(
    search: &Search,
    Findings { cases, .. }: &Findings,
    options: &Options,
    signals: &Signals,
    console: &mut Console,
) -> Outcome {
    let (project, settings) = (&search.project, &search.settings);
    // The `repeat` of prova.toml is of tests.
    let samples = options.value("repeat").map_or(DEFAULT_SAMPLES, |_| settings.run.repeat);
    let revision = options.value("baseline");
    let baseline =
        revision.map(|it| Baseline::of(project, it)).transpose().map_err(Abort::usage)?;
    let records = Records::open(project.root(), options.value("profile"));
    let session = Session::new(project, cases, settings, baseline.as_ref(), samples);

    let against = revision.zip(baseline.as_ref());
    let mut reporter = Reporter::start(cases.len(), samples, against, settings, console);
    let mut medians = Vec::new();
    session.run(&signals.cancel, |index, measurement| {
        let id = &cases[index].id;
        medians.extend(measurement.timing.as_ref().map(|it| (id.clone(), it.median_ns)));
        reporter.report(&cases[index], &measurement, &records.trend(id), console);
        if console.is_output_closed() {
            signals.cancel.cancel();
        }
    });
    let counts = reporter.finish(console);
    if !medians.is_empty()
        && !bazel::is_running()
        && let Err(reason) = records.save(medians)
    {
        console.flush();
        console.err.say(&text::not_recorded(reason));
    }
    Ok(match counts {
        _ if counts.cancelled > 0 => Exit::OutputClosed,
        _ if counts.runner_error > 0 => Exit::RunnerError,
        _ => Exit::failure_if(counts.failures() > 0),
    })
}
