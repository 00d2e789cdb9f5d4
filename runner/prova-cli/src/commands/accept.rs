//! `prova accept`.

use std::path::Path;

use clap::Arg;
use prova_exec::paths::name_from;
use prova_exec::{Location, Pool, one_line};
use prova_messages::cli::{self as text, count, help};
use prova_project::accept::{Acceptance, Accepting};
use prova_project::{History, Selected};

use super::{Subcommand, write_files};
use crate::arguments::{Options, Words};
use crate::console::{BOLD, Console, Page};
use crate::exit::{Exit, Outcome};
use crate::search::{Scrutiny, Search};
use crate::signals::Signals;

pub(super) const COMMAND: Subcommand =
    Subcommand { name: "accept", usage: "[ARG]...", about: help::accept, arguments, run };

fn arguments(words: Words) -> Vec<Arg> {
    let own = [
        words.operands("ARG", help::selection()),
        words.flag("check", help::accept_check()),
        words.profile(),
    ];
    let selection =
        words.settings(&["tag", "skip-tag", "ignored", "failed", "changed", "shard", "exclude"]);
    let limits = ["jobs", "seed", "timeout", "timeout-scale", "max-heap", "no-exec"];
    own.into_iter().chain(selection).chain(words.settings(&limits)).collect()
}

fn run(options: &Options, console: &mut Console) -> Outcome {
    let signals = Signals::listen();
    let search = Search::of_cases(&options.operands(), options, console)?;
    let (project, settings) = (&search.project, &search.settings);
    let mut findings = search.cases(Scrutiny::Syntax);
    let has_errors = findings.show_problems(&search, console);
    let may_be_empty = search.narrow(&mut findings.cases, &History::load(project.root()))?;
    if findings.cases.is_empty() && !has_errors && !may_be_empty {
        return Err(search.nothing_selected(&findings.found));
    }
    console.flush();

    let pool = &Pool::new(settings.threads_for(findings.cases.len()));
    let accepting = Accepting { project, settings, pool, cancel: &signals.cancel };
    let acceptance = signals.deferred(|| accepting.work_out(&findings.cases));
    if signals.was_received() {
        console.err.say(&text::nothing_was_written());
        return Ok(Exit::Interrupted);
    }
    let is_check = options.flag("check");
    if is_check {
        show_diffs(&acceptance, project.root(), &mut console.out);
    } else {
        write_files(project.root(), &acceptance.files, &signals)?;
        show_accepted(&acceptance, project.root(), &mut console.out);
    }
    show_rest(&acceptance, &findings.cases, is_check, &mut console.out);
    let is_unsettled = match is_check {
        true => !acceptance.files.is_empty(),
        false => !acceptance.left.is_empty() || !acceptance.still_failing.is_empty(),
    };
    Ok(Exit::failure_if(has_errors || is_unsettled))
}

fn show_diffs(acceptance: &Acceptance, root: &Path, page: &mut Page) {
    for (path, diff) in &acceptance.diffs {
        page.paint(BOLD, one_line(&name_from(root, path))).end_line();
        page.toned("", diff);
        page.end_line();
    }
}

fn show_accepted(acceptance: &Acceptance, root: &Path, page: &mut Page) {
    for accepted in &acceptance.accepted {
        page.say(&match &accepted.golden {
            None => text::accepted_literal(Location::from(accepted.assertion.clone())),
            Some((path, true)) => text::created(name_from(root, path)),
            Some((path, false)) => text::updated(name_from(root, path)),
        });
    }
}

fn show_rest(acceptance: &Acceptance, cases: &[Selected], is_check: bool, page: &mut Page) {
    for left in &acceptance.left {
        page.say(&text::left(Location::from(left.assertion.clone()), &left.reason));
    }
    for case in acceptance.still_failing.iter().map(|&index| &cases[index]) {
        page.say(&text::still_fails(case.location(), case.title()));
    }
    let (accepted, left) = (acceptance.accepted.len(), count::left(acceptance.left.len()));
    let accepted = if is_check { count::to_accept(accepted) } else { count::accepted(accepted) };
    page.say(&text::both(accepted, left));
}
