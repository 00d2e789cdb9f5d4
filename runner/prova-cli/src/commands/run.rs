//! `prova run`.

use std::io::{self, BufReader, BufWriter, IsTerminal};

use clap::Arg;
use prova_exec::{Outcome as CaseOutcome, RealHost};
use prova_messages::cli::{self as text, help};
use prova_project::coverage::is_test_code;
use prova_project::{Mode, Problem, Project};
use pulso_semantics::{File, all_declarations, decl_diagnostics, syntax_diagnostics};

use super::Subcommand;
use crate::arguments::{Options, Words};
use crate::console::{Console, RED};
use crate::exit::{Abort, Exit, Outcome};
use crate::report;
use crate::search::{Search, problems};

pub(super) const COMMAND: Subcommand =
    Subcommand { name: "run", usage: "FILE [ARG]...", about: help::run, arguments, run };

fn arguments(words: Words) -> Vec<Arg> {
    // One operand, so that whatever follows the file is the program's and not Prova's.
    let operands = words.operands("FILE", help::program()).required(true).trailing_var_arg(true);
    vec![operands, words.option("max-heap", "MIB", help::program_heap())]
}

fn run(options: &Options, console: &mut Console) -> Outcome {
    let mut operands = options.operands();
    let mut arguments = operands.split_off(1);
    if arguments.first().is_some_and(|first| first == "--") {
        arguments.remove(0);
    }
    let search = Search::of_paths(&operands, options, console)?;
    let (project, file) = (&search.project, search.only_file()?);

    let mut errors = errors_outside_tests(project, file);
    let linked = errors.is_empty().then(|| project.link_principal(file, Mode::Normal));
    let (linked, principal) = match linked {
        Some(None) => {
            let name = project.source(file).name();
            return Err(Abort::usage(text::no_principal(name)).with_hint(text::write_principal()));
        }
        Some(Some(Ok(linked))) => linked,
        blocked => {
            errors.extend(blocked.flatten().and_then(Result::err).map(|problem| *problem));
            errors.iter().for_each(|error| report::diagnostic(&mut console.err, error));
            return Ok(Exit::Failure);
        }
    };

    let mut host = RealHost::new(project.program(linked.image.clone()));
    host.arguments = arguments;
    host.stdin = Box::new(BufReader::new(io::stdin()));
    host.stderr = Box::new(io::stderr());
    host.stdout = match io::stdout().is_terminal() {
        true => Box::new(io::stdout()),
        false => Box::new(BufWriter::with_capacity(32 << 10, io::stdout())),
    };
    let mut run_options = search.settings.options();
    if options.value("max-heap").is_none() {
        run_options.max_heap = prova_exec::Options::PROGRAM_HEAP;
    }
    let result = host.run(principal, &run_options);
    std::mem::forget(linked);
    std::mem::forget(search);
    Ok(result.map_or_else(
        |failure| {
            let label = CaseOutcome::RuntimeError.label();
            console.err.paint(RED.bold(), label.get(console.out.lang)).end_line();
            report::failure(&mut console.err, &failure);
            Exit::Failure
        },
        // A code that does not fit must not wrap around to success.
        |code| Exit::Program(if code == 0 { 0 } else { (code as u8).max(1) }),
    ))
}

/// A program does not start while its own file has an error, unless that is in a test.
fn errors_outside_tests(project: &Project, file: File) -> Vec<Problem> {
    let db = project.db();
    let (tests, code): (Vec<_>, Vec<_>) =
        all_declarations(db, file).into_iter().partition(|&decl| is_test_code(db, decl));
    let mut errors = syntax_diagnostics(db, file);
    errors
        .retain(|it| !tests.iter().any(|test| test.range(db).contains_inclusive(it.range.start())));
    errors.extend(code.into_iter().flat_map(|decl| decl_diagnostics(db, decl)));
    errors.sort_by_key(|error| (error.range.start(), error.range.end(), error.code.name));
    errors.dedup();
    problems(project, file, errors)
}
