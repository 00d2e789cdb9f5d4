//! Compile errors and lints, for a person and as JSON.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use prova_exec::{Columns, Location, SourceFile, Span, harmless, one_line};
use prova_messages::{Message, Severity, cli as text};
use prova_project::Problem;
use serde::Serialize;
use text_size::{TextRange, TextSize};

use crate::console::{Page, YELLOW};

/// The renderer reads all the text that it is given, so it gets no more than this at a time.
const LONGEST_EXCERPT: TextSize = TextSize::new(4096);

/// A range with the words to write under it.
type Mark<'a> = (AnnotationKind, TextRange, Option<&'a Message>);

pub(crate) fn diagnostic(page: &mut Page, Problem { source, diagnostic }: &Problem) {
    let lang = page.lang;
    let words = |message: &Message| harmless(message.get(lang)).into_owned();
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR.with_name(Some(words(&text::error()))),
        Severity::Warning => Level::WARNING.with_name(Some(words(&text::warning()))),
    };
    let title = level.primary_title(words(&diagnostic.message)).id(diagnostic.code.name);
    let mut group = Group::with_title(title);

    let primary = (AnnotationKind::Primary, diagnostic.range, diagnostic.label.as_ref());
    let related = diagnostic
        .related
        .iter()
        .map(|(range, label)| (AnnotationKind::Context, *range, Some(label)));
    let marks: Vec<Mark> = std::iter::once(primary).chain(related).collect();
    let annotate = |annotation: Annotation<'static>, label: Option<&Message>| {
        annotation.label(label.map(words))
    };
    match excerpt(source, &marks, annotate) {
        Some(together) => group = group.element(together),
        None => {
            for &(kind, range, label) in &marks {
                let first_line = lines_around(source, TextRange::empty(range.start()));
                let mark = (kind, range.intersect(first_line).unwrap_or(range), label);
                group = match excerpt(source, &[mark], annotate) {
                    Some(alone) => group.element(alone),
                    None => group.element(origin(source, range)),
                };
            }
        }
    }
    if let Some(hint) = &diagnostic.hint {
        group =
            group.element(Level::HELP.with_name(Some(words(&text::hint()))).message(words(hint)));
    }
    let renderer = if page.is_coloured { Renderer::styled() } else { Renderer::plain() };
    page.write(renderer.render(&[group]).trim_end()).write("\n\n");
}

pub(crate) fn diagnostic_in_a_line(page: &mut Page, Problem { source, diagnostic }: &Problem) {
    let location = Location::from(Span { source: source.clone(), range: diagnostic.range });
    let label = format!("{}[{}]", text::warning().get(page.lang), diagnostic.code.name);
    page.write(one_line(&location.to_string())).write(": ");
    page.labelled(YELLOW, Message::verbatim(label), &diagnostic.message);
}

/// The lines that `marks` are on, unless there are none or they are too long.
fn excerpt(
    source: &SourceFile,
    marks: &[Mark],
    annotate: impl Fn(Annotation<'static>, Option<&Message>) -> Annotation<'static>,
) -> Option<Snippet<'static, Annotation<'static>>> {
    let covered = marks.iter().map(|(_, range, _)| *range).reduce(TextRange::cover)?;
    let lines = lines_around(source, covered);
    if lines.len() > LONGEST_EXCERPT || source.text().is_empty() {
        return None;
    }
    // Both replacements keep every offset. The renderer shows other controls as pictures.
    let text = source.text()[lines].replace("\r\n", " \n").replace('\r', "\n");
    let text = text.replace(|c| ('\u{80}'..='\u{9F}').contains(&c), "¤");
    let offset = |at: TextSize| {
        text.floor_char_boundary(at.checked_sub(lines.start()).unwrap_or_default().into())
    };
    let annotations = marks.iter().map(|&(kind, range, label)| {
        annotate(kind.span(offset(range.start())..offset(range.end())), label)
    });
    let annotations: Vec<_> = annotations.collect();
    let first = source.position(lines.start(), Columns::Utf8).line as usize + 1;
    let snippet =
        Snippet::source(text).line_start(first).path(Some(one_line(source.name()).into_owned()));
    Some(snippet.annotations(annotations))
}

fn lines_around(source: &SourceFile, range: TextRange) -> TextRange {
    let line = |offset| source.line_range(source.position(offset, Columns::Utf8).line);
    line(range.start()).cover(line(range.end()))
}

fn origin(source: &SourceFile, range: TextRange) -> Origin<'static> {
    let origin = Origin::path(one_line(source.name()).into_owned());
    let start = source.position(range.start(), Columns::CodePoints);
    match source.text().is_empty() {
        true => origin,
        false => origin.line(start.line as usize + 1).char_column(start.column as usize + 1),
    }
}

pub(crate) fn diagnostic_as_json(page: &mut Page, Problem { source, diagnostic }: &Problem) {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Json<'a> {
        #[serde(flatten)]
        location: Location,
        end_line: u32,
        end_column: u32,
        severity: &'a str,
        code: &'a str,
        message: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        hint: Option<&'a str>,
        fixable: bool,
    }
    let end = source.position(diagnostic.range.end(), Columns::CodePoints);
    page.json(&Json {
        location: Span { source: source.clone(), range: diagnostic.range }.into(),
        end_line: end.line + 1,
        end_column: end.column + 1,
        severity: severity_name(diagnostic.severity),
        code: diagnostic.code.name,
        message: diagnostic.message.get(page.lang),
        hint: diagnostic.hint.as_ref().map(|hint| hint.get(page.lang)),
        fixable: diagnostic.fixes.iter().any(|fix| fix.is_safe),
    });
}

pub(super) fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}
