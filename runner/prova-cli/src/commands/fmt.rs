//! `prova fmt`.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use clap::Arg;
use prova_exec::{SourceFile, diff, one_line};
use prova_messages::cli::{self as text, help};
use prova_project::{FileChange, Problem, ReadError, decode_text};
use pulso_semantics::syntax_diagnostics;

use super::{Subcommand, write_files};
use crate::arguments::{Options, Words};
use crate::console::Console;
use crate::exit::{Abort, Exit, Outcome};
use crate::search::{Search, problems, show_unsearched};
use crate::signals::Signals;
use crate::usage::surrounding_lang;
use crate::{faults, report};

pub(super) const COMMAND: Subcommand =
    Subcommand { name: "fmt", usage: "[PATH]...", about: help::fmt, arguments, run };

/// A file and its formatted text, or the errors that keep it as it is.
type Formatted = Result<(Arc<SourceFile>, String), Vec<Problem>>;

fn arguments(words: Words) -> Vec<Arg> {
    let own =
        [words.operands("PATH", help::paths_or_stdin()), words.flag("check", help::fmt_check())];
    own.into_iter().chain(words.settings(&["exclude"])).collect()
}

fn run(options: &Options, console: &mut Console) -> Outcome {
    let (operands, is_check) = (options.operands(), options.flag("check"));
    if operands == ["-"] {
        console.set_lang(options.lang().or_else(surrounding_lang).unwrap_or_default());
        return standard_input(is_check, console);
    }
    let search = Search::of_paths(&operands, options, console)?;
    let (root, found) = (search.project.root(), search.files());
    let results = search.each_file(&found.files, |project, file| match project.source(file) {
        // A file that cannot be read has no text.
        source if source.text().is_empty() => {
            Err(problems(project, file, syntax_diagnostics(project.db(), file)))
        }
        source => format(source.clone()),
    });
    let (changed, has_errors) = changed_files(results, is_check, console);
    let has_errors = show_unsearched(&found, root, console) || has_errors;
    if !is_check {
        let changes = changed.iter().map(|(source, text)| FileChange::source(source, text));
        write_files(root, &Vec::from_iter(changes), &Signals::listen())?;
        changed
            .iter()
            .for_each(|(source, _)| console.out.say(&text::formatted(one_line(source.name()))));
    }
    Ok(Exit::failure_if(has_errors || (is_check && !changed.is_empty())))
}

fn standard_input(is_check: bool, console: &mut Console) -> Outcome {
    let mut bytes = Vec::new();
    let read = std::io::stdin().read_to_end(&mut bytes).map_err(ReadError::Io);
    let input = read
        .and_then(|_| decode_text(&bytes))
        .map_err(|it| Abort::new(Exit::Failure, it.message()))?;
    let result = format(Arc::new(SourceFile::new(Path::new("-").into(), "<stdin>".into(), input)));
    if let (Ok((_, formatted)), false) = (&result, is_check) {
        let mark = if bytes.starts_with("\u{FEFF}".as_bytes()) { "\u{FEFF}" } else { "" };
        console.out.write(format!("{mark}{formatted}"));
    }
    let (changed, has_errors) = changed_files(vec![result], is_check, console);
    Ok(Exit::failure_if(has_errors || (is_check && !changed.is_empty())))
}

fn format(source: Arc<SourceFile>) -> Formatted {
    let formatted = faults::caught(|| pulso_format::format(source.text()));
    match formatted.unwrap_or_else(|fault| Err(faults::as_diagnostics(fault))) {
        Ok(text) => Ok((source, text)),
        Err(errors) => Err(errors
            .into_iter()
            .map(|diagnostic| Problem { source: source.clone(), diagnostic })
            .collect()),
    }
}

/// Shows the errors, and says whether there were any. With `is_check`, also shows each change.
fn changed_files(
    results: Vec<Formatted>,
    is_check: bool,
    console: &mut Console,
) -> (Vec<(Arc<SourceFile>, String)>, bool) {
    let (mut changed, mut errors) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok((source, text)) => {
                changed.extend((**source.text() != text).then_some((source, text)))
            }
            Err(problems) => errors.extend(problems),
        }
    }
    errors.iter().for_each(|error| report::diagnostic(&mut console.err, error));
    for (source, text) in changed.iter().filter(|_| is_check) {
        console.out.say(&text::not_formatted(one_line(source.name())));
        console.out.toned("", &diff::sources(source.text(), text, console.lang()));
    }
    (changed, !errors.is_empty())
}
