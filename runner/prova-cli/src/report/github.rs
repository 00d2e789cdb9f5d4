//! Annotations for GitHub Actions, whose runner takes commands from a job's output.

use std::path::PathBuf;
use std::sync::LazyLock;

use prova_exec::paths::name_from;
use prova_exec::{Location, Span, Verdict, harmless};
use prova_project::{Problem, Selected};

use super::diagnostics::severity_name;
use crate::arguments::non_empty_variable;
use crate::console::Page;

/// GitHub looks for a file from the top of the repository, which need not be the project's root.
static REPOSITORY: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    non_empty_variable("GITHUB_WORKSPACE").map(PathBuf::from).or(std::env::current_dir().ok())
});

/// Adds the annotation of a case, whose plain report is in `page` from `start` on.
pub(super) fn case(page: &mut Page, start: usize, case: &Selected, verdict: &Verdict) {
    let report = page.text.split_off(start);
    page.write(without_commands(&report));
    let Some(failure) = &verdict.failure else { return };
    let mut message = Page::plain(page.lang);
    super::failure(&mut message, failure);
    let title = format!("{} {}", verdict.outcome.label().get(page.lang), case.title());
    let location = failure.location.clone().unwrap_or_else(|| case.location());
    annotate(page, "error", &location, &title, message.text.trim_end());
}

pub(crate) fn problem(page: &mut Page, Problem { source, diagnostic }: &Problem) {
    let location = Span { source: source.clone(), range: diagnostic.range }.into();
    let lines = std::iter::once(&diagnostic.message).chain(&diagnostic.hint);
    let message = Vec::from_iter(lines.map(|line| line.get(page.lang))).join("\n");
    annotate(page, severity_name(diagnostic.severity), &location, diagnostic.code.name, &message);
}

fn annotate(page: &mut Page, level: &str, location: &Location, title: &str, message: &str) {
    let path = location.span.as_ref().map(|span| span.source.path());
    let file = match (path, &*REPOSITORY) {
        (Some(path), Some(top)) if path.starts_with(top) => name_from(top, path),
        _ => location.file.to_string(),
    };
    let (file, title, Location { line, column, .. }) = (property(&file), property(title), location);
    page.line(format_args!(
        "::{level} file={file},line={line},col={column},title={title}::{}",
        data(message)
    ));
}

fn data(text: &str) -> String {
    harmless(text).replace('%', "%25").replace('\n', "%0A").replace("##[", r"##\[")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

/// The runner obeys a line that starts with `::` after any spaces, and `##[` anywhere in a line.
pub(crate) fn without_commands(report: &str) -> String {
    let lines =
        report.split_inclusive('\n').map(|line| match line.trim_start().starts_with("::") {
            true => line.replacen("::", r"\::", 1),
            false => line.to_owned(),
        });
    lines.collect::<String>().replace("##[", r"##\[")
}
