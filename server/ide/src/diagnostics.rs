//! What is underlined in a file: compile errors, lints and failed tests.

use std::sync::Arc;

use prova_exec::{Failure, Outcome, SourceFile, Span, one_line};
use prova_messages::{Diagnostic, Lang, editor as text};
use pulso_semantics::File;
use text_size::TextRange;

use crate::Analysis;
use crate::failures::{Failed, Mover};
use crate::lines::clipped;

/// How many cases are shown at one assertion, which all the rows of a table may share.
const MOST_AT_ONE_PLACE: usize = 5;
/// In characters. The hover has the rest.
const LONGEST_VALUE: usize = 80;
const LONGEST_MESSAGE: usize = 400;

pub struct Finding {
    pub range: TextRange,
    pub level: Level,
    /// `pulso`, `crivo` or `prova`.
    pub source: &'static str,
    pub code: Option<String>,
    /// Editors fade it.
    pub is_dead_code: bool,
    pub message: String,
    pub related: Vec<(Span, String)>,
}

#[derive(Clone, Copy)]
pub enum Level {
    Error,
    Warning,
    /// A failure of code that has changed since.
    Outdated,
}

pub fn diagnostics(analysis: &Analysis, file: File) -> Vec<Finding> {
    if file.is_library(analysis.db()) {
        return Vec::new();
    }
    let source = analysis.project.source(file);
    let of_code = analysis.project.diagnostics(file, &analysis.settings);
    let mut findings: Vec<_> =
        of_code.iter().map(|it| finding(source, it, analysis.lang())).collect();
    findings.extend(failures(analysis, file));
    findings.extend(crate::mutation::findings(analysis, file));
    findings
}

/// `diagnostic` has its ranges in `source`.
pub fn finding(source: &Arc<SourceFile>, diagnostic: &Diagnostic, lang: Lang) -> Finding {
    let code = diagnostic.code.name;
    let sentences = std::iter::once(&diagnostic.message).chain(&diagnostic.hint);
    let related = diagnostic.related.iter().map(|(range, message)| {
        (Span { source: source.clone(), range: *range }, message.get(lang).to_owned())
    });
    Finding {
        range: diagnostic.range,
        level: match diagnostic.severity {
            prova_messages::Severity::Error => Level::Error,
            prova_messages::Severity::Warning => Level::Warning,
        },
        source: if crivo::rule(code).is_some() { "crivo" } else { "pulso" },
        code: Some(code.to_owned()),
        is_dead_code: code.starts_with("unused-") || code.starts_with("unreachable-"),
        message: Vec::from_iter(sentences.map(|it| it.get(lang))).join("\n"),
        related: related.collect(),
    }
}

fn failures(analysis: &Analysis, file: File) -> Vec<Finding> {
    let (mover, path) = (Mover::new(analysis), analysis.path(file));
    let mut failures = mover.failures(file);
    failures.retain(|Failed { standing, failure, span, .. }| {
        // The error that blocks a case is underlined already.
        let is_blocked = standing.result.verdict.outcome == Outcome::Blocked;
        let is_shown =
            is_blocked && prova_project::codes().any(|it| failure.code.as_deref() == Some(it.name));
        *span.source.path() == path && !is_shown
    });
    failures.sort_by_key(|failed| (failed.span.range.start(), failed.standing.is_outdated));
    let mut findings = Vec::new();
    for together in failures.chunk_by(|a, b| a.span.range == b.span.range) {
        let (shown, others) = together.split_at(together.len().min(MOST_AT_ONE_PLACE));
        findings.extend(shown.iter().map(|failed| failure(analysis, &mover, failed)));
        if let Some(last) = findings.last_mut().filter(|_| !others.is_empty()) {
            last.message = analysis.say(text::and_more_cases(&last.message, others.len()));
        }
    }
    findings
}

fn failure(analysis: &Analysis, mover: &Mover, failed: &Failed) -> Finding {
    let Failed { title, standing, failure, span } = failed;
    let message = format!("{title}: {}", gist(analysis, failure));
    let message = match failure.counterexample.iter().find(|it| !it.arguments.is_empty()) {
        Some(found) => {
            let input = clipped(&found.joined(", "), LONGEST_MESSAGE);
            format!(
                "{message} · {} {input}",
                analysis.say(prova_messages::property::counterexample())
            )
        }
        None => message,
    };
    let frames = failure.stack.iter().filter_map(|frame| {
        Some((mover.span(frame.location.span.as_ref()?)?, one_line(&frame.function).into_owned()))
    });
    let (level, message) = match standing.is_outdated {
        true => (Level::Outdated, analysis.say(text::outdated(message))),
        false => (Level::Error, message),
    };
    let (code, related) = (failure.code.clone(), frames.collect());
    Finding {
        range: span.range,
        level,
        source: "prova",
        code,
        is_dead_code: false,
        message,
        related,
    }
}

/// One line that says what went wrong.
fn gist(analysis: &Analysis, failure: &Failure) -> String {
    let message = clipped(&failure.message, LONGEST_MESSAGE);
    let (Some(expected), Some(actual)) = (&failure.expected, &failure.actual) else {
        return message;
    };
    let values = text::expected_and_received(
        clipped(expected, LONGEST_VALUE),
        clipped(actual, LONGEST_VALUE),
    );
    match failure.message == analysis.say(prova_messages::execution::values_differ()) {
        true => analysis.say(values),
        false => format!("{message} ({})", analysis.say(values)),
    }
}
