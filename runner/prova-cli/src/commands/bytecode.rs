//! `prova bytecode`.

use cadencia_compiler::Entry;
use cadencia_vm::Site;
use clap::Arg;
use prova_exec::{Location, harmless, one_line};
use prova_messages::cli::{self as text, help};
use prova_project::{Blocking, Mode};
use pulso_semantics::{DeclKind, all_declarations};
use rustc_hash::FxHashMap;
use text_size::TextRange;

use super::{Subcommand, list};
use crate::arguments::{Options, Words};
use crate::console::{BOLD, Console};
use crate::exit::{Exit, Outcome};
use crate::report;
use crate::search::{Scrutiny, Search};

pub(super) const COMMAND: Subcommand =
    Subcommand { name: "bytecode", usage: "FILE", about: help::bytecode, arguments, run };

fn arguments(words: Words) -> Vec<Arg> {
    vec![
        words.operand("FILE", help::source_file()).required(true),
        words.flag("optimised", help::optimised()),
    ]
}

fn run(options: &Options, console: &mut Console) -> Outcome {
    let search = Search::of_paths(&options.operands(), options, console)?;
    let (db, file) = (search.project.db(), search.only_file()?);
    let findings = search.cases(Scrutiny::Errors);
    findings.problems.iter().for_each(|problem| report::diagnostic(&mut console.err, problem));

    let mut blocking = Blocking::new(db);
    let mut roots = all_declarations(db, file);
    roots.retain(|&it| {
        it.has_body(db) && it.kind(db) != DeclKind::Default && blocking.culprit(it).is_none()
    });
    let mode = if options.flag("optimised") { Mode::Normal } else { Mode::Unoptimised };
    let linked = cadencia_compiler::link(db, &roots, mode);
    let entries: FxHashMap<_, _> = roots.iter().zip(&linked.entries).collect();

    let (page, image) = (&mut console.out, &linked.image);
    let program = search.project.program(image.clone());
    for case in &findings.cases {
        let target = match entries.get(&case.catalog.decl(db, case.item)) {
            Some(Ok(Entry::Function(function))) => text::function_number(function.0),
            _ => text::not_compiled(),
        };
        list::line(case, page).write(" → ").say(&target);
    }
    for function in image.functions().filter(|&it| !image.file(image.origin(it).file).is_library) {
        if !page.text.is_empty() {
            page.end_line();
        }
        let origin = image.origin(function);
        let site = Site { file: origin.file, range: TextRange::empty(origin.offset) };
        let Some(Location { file, line, .. }) = program.span(site).map(Location::from) else {
            continue;
        };
        let number = text::function_number(function.0);
        let heading =
            format!("{}: {} ({file}:{line})", number.get(page.lang), image.function_name(function));
        page.paint(BOLD, one_line(&heading)).end_line();
        page.line(harmless(image.disassemble(function).trim_end()));
    }
    Ok(Exit::failure_if(!findings.problems.is_empty()))
}
