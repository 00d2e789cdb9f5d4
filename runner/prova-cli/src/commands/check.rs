//! `prova check`.

use std::path::PathBuf;

use clap::Arg;
use prova_exec::one_line;
use prova_messages::cli::{self as text, count, help};
use prova_messages::{Diagnostic, Edit, Severity};
use prova_project::{FileChange, Format, Problem, apply_edits};

use super::{Subcommand, write_files};
use crate::arguments::{Options, Words};
use crate::console::Console;
use crate::exit::{Exit, Outcome};
use crate::search::{Search, problems, show_unsearched};
use crate::signals::Signals;
use crate::{faults, report};

/// One fix can call for another, as a removed use leaves an import unused.
const FIX_ROUNDS: usize = 20;

pub(super) const COMMAND: Subcommand =
    Subcommand { name: "check", usage: "[PATH]...", about: help::check, arguments, run };

fn arguments(words: Words) -> Vec<Arg> {
    let own = [
        words.operands("PATH", help::paths()),
        words.flag("fix", help::fix()),
        words.flag("deny-warnings", help::deny_warnings()),
        words.profile(),
    ];
    own.into_iter().chain(words.settings(&["format", "exclude"])).collect()
}

fn run(options: &Options, console: &mut Console) -> Outcome {
    let mut search = Search::of_paths(&options.operands(), options, console)?;
    let found = search.files();
    if options.flag("fix") {
        fix(&mut search, &found.files, console)?;
    }
    let problems = check(&search, &found.files).concat();
    let show = match search.settings.format {
        Format::Human => report::diagnostic,
        Format::Json => report::diagnostic_as_json,
        Format::Github => report::github::problem,
    };
    problems.iter().for_each(|problem| show(&mut console.out, problem));
    let is_incomplete = show_unsearched(&found, search.project.root(), console);

    let errors = problems.iter().filter(|it| it.diagnostic.severity == Severity::Error).count();
    let warnings = problems.len() - errors;
    if search.settings.format != Format::Json {
        let files = count::files(found.files.len());
        console.out.say(&text::checked(files, count::errors(errors), count::warnings(warnings)));
    }
    std::mem::forget(search);
    Ok(Exit::failure_if(
        is_incomplete || errors > 0 || (warnings > 0 && options.flag("deny-warnings")),
    ))
}

/// The problems of each of `files`.
fn check(Search { project, settings, .. }: &Search, files: &[PathBuf]) -> Vec<Vec<Problem>> {
    let batches = project.in_batches(files, settings, |project, files, threads| {
        project.in_parallel(threads, files, |project, path| {
            let file = project.file(path);
            problems(project, file, faults::diagnosing(|| project.diagnostics(file, settings)))
        })
    });
    batches.into_iter().flatten().collect()
}

/// Applies the safe fixes to unsaved copies until none is left, and then writes those.
fn fix(search: &mut Search, files: &[PathBuf], console: &mut Console) -> Outcome<()> {
    let originals = search.each_file(files, |project, file| project.source(file).clone());
    for _ in 0..FIX_ROUNDS {
        let mut is_changed = false;
        for problems in check(search, files) {
            let edits = safe_edits(problems.iter().map(|problem| &problem.diagnostic));
            if let Some(Problem { source, .. }) = problems.first().filter(|_| !edits.is_empty()) {
                is_changed |= search
                    .project
                    .set_overlay(source.path(), apply_edits(source.text(), edits).into());
            }
        }
        if !is_changed {
            break;
        }
    }
    let project = &search.project;
    let fixed = originals.iter().map(|it| (it, project.source(project.file(it.path())).text()));
    let fixed: Vec<_> = fixed.filter(|(original, text)| original.text() != *text).collect();
    let changes =
        fixed.iter().map(|(original, text)| FileChange::exact(original, text.to_string()));
    write_files(project.root(), &Vec::from_iter(changes), &Signals::listen())?;
    fixed.iter().for_each(|(original, _)| console.err.say(&text::fixed(one_line(original.name()))));
    Ok(())
}

/// The edits of each safe fix that touches nothing of an earlier one's.
fn safe_edits<'a>(diagnostics: impl Iterator<Item = &'a Diagnostic>) -> Vec<Edit> {
    let fixes =
        diagnostics.filter_map(|diagnostic| diagnostic.fixes.iter().find(|fix| fix.is_safe));
    let mut taken = std::collections::BTreeMap::new();
    for fix in fixes {
        let touches = |edit: &Edit| {
            let nearest = taken.range(..=edit.range.end()).next_back();
            nearest.is_some_and(|(_, other): (_, &&Edit)| {
                other.range.end() > edit.range.start() || other.range.start() == edit.range.start()
            })
        };
        if !fix.edits.iter().any(touches) {
            taken.extend(fix.edits.iter().map(|edit| (edit.range.start(), edit)));
        }
    }
    taken.into_values().cloned().collect()
}
