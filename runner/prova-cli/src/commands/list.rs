//! `prova list`.

use clap::Arg;
use prova_exec::{Location, one_line};
use prova_messages::cli::{self as text, help};
use prova_project::{Format, History, Selected};
use serde::Serialize;

use super::Subcommand;
use crate::arguments::{Options, Words};
use crate::console::{Console, FAINT, Page};
use crate::exit::{Exit, Outcome};
use crate::search::{Scrutiny, Search};

pub(super) const COMMAND: Subcommand =
    Subcommand { name: "list", usage: "[ARG]...", about: help::list, arguments, run };

fn arguments(words: Words) -> Vec<Arg> {
    let settings =
        words.settings(&["tag", "skip-tag", "ignored", "failed", "changed", "shard", "exclude"]);
    let format = words.human_or_json();
    [words.operands("ARG", help::selection()), words.profile(), format]
        .into_iter()
        .chain(settings)
        .collect()
}

fn run(options: &Options, console: &mut Console) -> Outcome {
    let search = Search::of_cases(&options.operands(), options, console)?;
    let mut findings = search.cases(Scrutiny::Syntax);
    let has_errors = findings.show_problems(&search, console);
    let may_be_empty = search.narrow(&mut findings.cases, &History::load(search.project.root()))?;
    if findings.cases.is_empty() && !has_errors && !may_be_empty {
        return Err(search.nothing_selected(&findings.found));
    }
    for batch in findings.cases.chunks(1024) {
        for case in batch {
            match search.settings.format {
                Format::Json => json(case, &mut console.out),
                Format::Human | Format::Github => line(case, &mut console.out).end_line(),
            }
        }
        console.flush();
    }
    std::mem::forget((findings, search));
    Ok(Exit::failure_if(has_errors))
}

/// `suite.pulso:8 consulta perfil · ignorado`.
pub(super) fn line<'a>(case: &Selected, page: &'a mut Page) -> &'a mut Page {
    let Location { file, line, .. } = case.location();
    page.paint(FAINT, format_args!("{}:{line}", one_line(&file))).write(' ').write(case.title());
    let remark = match &case.row {
        _ if case.item().attributes.ignored.is_some() => text::listed_as_ignored(),
        Some(Err(failure)) => text::listed_as_blocked(one_line(&failure.message)),
        _ => return page,
    };
    page.paint(FAINT, format_args!(" · {}", remark.get(page.lang)))
}

fn json(case: &Selected, page: &mut Page) {
    #[derive(Serialize)]
    struct Listed<'a> {
        id: &'a str,
        name: String,
        #[serde(flatten)]
        location: Location,
        tags: &'a [String],
        ignored: bool,
    }
    let attributes = &case.item().attributes;
    page.json(&Listed {
        id: &case.id,
        name: case.title(),
        location: case.location(),
        tags: &attributes.tags,
        ignored: attributes.ignored.is_some(),
    });
}
