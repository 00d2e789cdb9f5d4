//! The report for a person at a terminal.

use prova_exec::{Counts, Outcome, Verdict, harmless, one_line};
use prova_messages::{Lang, cli as text};
use prova_project::Selected;

use crate::console::{BOLD, FAINT, GREEN, Page, RED, YELLOW};

pub(super) fn case(page: &mut Page, case: &Selected, verdict: &Verdict, output: &str) {
    let style = match verdict.outcome {
        Outcome::Passed => GREEN,
        Outcome::Ignored | Outcome::Cancelled => YELLOW,
        _ => RED.bold(),
    };
    let lang = page.lang;
    page.paint(style, verdict.outcome.label().get(lang)).write(' ').write(case.title());
    if verdict.outcome == Outcome::Passed {
        page.write(' ').paint(FAINT, duration(verdict.duration_us, lang));
    }
    if let Some(reason) = verdict.reason.as_deref().filter(|reason| !reason.is_empty()) {
        page.paint(FAINT, format_args!(" · {}", one_line(reason)));
    }
    page.end_line();
    if let Some(failure) = &verdict.failure {
        super::failure(page, failure);
    }
    if !output.is_empty() {
        page.write("  ").paint(FAINT, text::output_heading().get(lang)).end_line();
        for line in output.lines() {
            page.write("  ")
                .paint(FAINT, '│')
                .write(if line.is_empty() { "" } else { " " })
                .line(harmless(line));
        }
    }
    if verdict.failure.is_some() {
        page.end_line();
    }
}

/// One error can block a whole table, and is worth reading only once.
pub(super) fn blocked_again(page: &mut Page, case: &Selected) {
    let lang = page.lang;
    page.paint(RED.bold(), Outcome::Blocked.label().get(lang)).write(' ').write(case.title());
    page.paint(FAINT, format_args!(" · {}", text::same_error().get(lang))).end_line();
}

pub(super) fn summary(page: &mut Page, counts: Counts) {
    let style = if counts.failures() > 0 { RED.bold() } else { BOLD };
    page.paint(style, counts.summary(page.lang)).end_line();
}

/// `0,31 ms`, in hundredths of a millisecond or of a second.
fn duration(microseconds: u64, lang: Lang) -> String {
    let (hundredths, unit) = match microseconds {
        ..1_000_000 => (microseconds.div_ceil(10), "ms"),
        _ => (microseconds / 10_000, "s"),
    };
    let point = text::decimal_point();
    format!("{}{}{:02} {unit}", hundredths / 100, point.get(lang), hundredths % 100)
}
