//! A failure as text: where, the source, what went wrong, and the calls that led there.

use prova_exec::{Columns, Failure, Frame, Span, harmless, one_line};
use prova_messages::cli as text;
use text_size::TextRange;
use unicode_width::UnicodeWidthStr;

use crate::console::{BOLD, FAINT, Page, RED};

/// How many bytes of a long line are shown on each side of where a failure starts.
const MARGIN: usize = 160;
const EXPRESSION_LINES: usize = 12;

pub(crate) fn failure(page: &mut Page, failure: &Failure) {
    if let Some(location) = &failure.location {
        page.paint(BOLD, one_line(&location.to_string())).end_line();
    }
    let span = failure.location.as_ref().and_then(|location| location.span.as_ref());
    match (&failure.expression, span) {
        (Some(expression), Some(span)) => assertion(page, expression, span),
        (_, Some(span)) => source_line(page, span),
        (_, None) => {}
    }
    if failure.expression.is_none() {
        let code = failure.code.as_ref().map(|code| format!("{code}: ")).unwrap_or_default();
        for line in format!("{code}{}", failure.message).lines() {
            page.write("  ").line(harmless(line));
        }
    }
    page.toned("  ", &failure.details);
    if failure.stack.len() > 1 {
        stack(page, &failure.stack, failure.omitted_frames);
    }
}

/// The call's text, moved to the margin.
fn assertion(page: &mut Page, expression: &str, span: &Span) {
    let first_line = &span.source.text()[line_of(span)];
    let indent = &first_line[..first_line.len() - first_line.trim_start().len()];
    for (number, line) in expression.lines().enumerate() {
        if number == EXPRESSION_LINES {
            return page.line('…');
        }
        let line = line.strip_prefix(indent).unwrap_or(line);
        let shown = &line[..line.floor_char_boundary(2 * MARGIN)];
        page.write(harmless(shown)).line(if shown.len() < line.len() { "…" } else { "" });
    }
}

fn line_of(span: &Span) -> TextRange {
    span.source.line_range(span.source.position(span.range.start(), Columns::Utf8).line)
}

/// The line where `span` starts, with carets under it unless it is the whole line.
fn source_line(page: &mut Page, span: &Span) {
    let (text, line) = (span.source.text(), line_of(span));
    let start = span.range.start().min(line.end());
    let (before, rest) =
        (&text[TextRange::new(line.start(), start)], &text[TextRange::new(start, line.end())]);
    let before =
        before[before.ceil_char_boundary(before.len().saturating_sub(MARGIN))..].trim_start();
    let rest = rest[..rest.floor_char_boundary(MARGIN)].trim_end();
    let (marked, after) = rest.split_at(rest.floor_char_boundary(span.range.len().into()));
    let [before, marked, after] = [before, marked, after].map(|it| harmless(it).replace('\t', " "));
    if before.is_empty() && rest.is_empty() {
        return;
    }
    page.line(format_args!("{before}{marked}{after}"));
    if !before.is_empty() || !after.is_empty() {
        page.write(" ".repeat(before.width()))
            .paint(RED, "^".repeat(marked.width().max(1)))
            .end_line();
    }
}

/// A recursion's equal frames take one line.
fn stack(page: &mut Page, frames: &[Frame], omitted: Option<usize>) {
    let kept = cadencia_vm::Stack::KEPT.min(frames.len());
    let (inner, outer) = frames.split_at(if omitted.is_some() { kept } else { 0 });
    let show = |page: &mut Page, frames: &[Frame]| {
        let place = |frame: &Frame| text::frame(&frame.function, &frame.location);
        for same in frames.chunk_by(|one, other| place(one) == place(other)) {
            let times = if same.len() > 1 { format!(" × {}", same.len()) } else { String::new() };
            let line = format!("{}{times}", one_line(place(&same[0]).get(page.lang)));
            page.write("  ").paint(FAINT, line).end_line();
        }
    };
    show(page, inner);
    if let Some(count) = omitted {
        let lang = page.lang;
        page.write("  ").paint(FAINT, text::frames_omitted(count).get(lang)).end_line();
    }
    show(page, outer);
}
