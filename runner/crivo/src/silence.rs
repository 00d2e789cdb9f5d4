//! The comment `// crivo: allow rule-name`, which silences that rule on one line.

use prova_messages::{Diagnostic, Edit, Fix, messages};
use pulso_syntax::{Kind, TextRange, TextSize, Token};

use crate::context::FileContext;
use crate::rules::unused_allow;

const MARKER: &str = "crivo:";
const LINE_ENDS: [char; 2] = ['\n', '\r'];

messages! {
    silence_here(rule) { pt: "Silenciar `{rule}` nesta linha", en: "Silence `{rule}` on this line" }
}

/// Drops the findings that a comment allows, and reports the comments that allow none.
pub(crate) fn apply(cx: &mut FileContext<'_>, is_on: impl Fn(&str) -> bool) {
    if !cx.text().contains(MARKER) {
        return;
    }
    let mut findings = std::mem::take(&mut cx.findings);
    findings.sort_by_key(|finding| finding.range.start());
    let mut is_silenced = vec![false; findings.len()];
    for (comment, lines) in directives(cx) {
        let rule = allowed_rule(comment.text());
        let first = findings.partition_point(|finding| finding.range.start() < lines.start());
        let mut is_used = false;
        for (finding, is_silenced) in findings[first..].iter().zip(&mut is_silenced[first..]) {
            if finding.range.start() > lines.end() {
                break;
            }
            if Some(finding.code.name) == rule {
                (*is_silenced, is_used) = (true, true);
            }
        }
        if !is_used && rule.is_none_or(&is_on) {
            unused_allow::report(cx, comment.range(), rule);
        }
    }
    let kept = findings.into_iter().zip(is_silenced).filter(|&(_, is_silenced)| !is_silenced);
    cx.findings.extend(kept.map(|(finding, _)| finding));
}

fn directive(comment: &str) -> Option<&str> {
    comment.strip_prefix("//")?.trim_start().strip_prefix(MARKER)
}

/// Any words after the rule's name are the author's reason.
fn allowed_rule(comment: &str) -> Option<&str> {
    let mut words = directive(comment)?.split_whitespace();
    words.next().filter(|&verb| verb == "allow")?;
    Some(words.next()?.trim_end_matches([':', ',']))
}

/// Each directive with the lines that it is about: its own if code comes before it, else the next
/// line of code together with the attributes on the way.
fn directives<'db>(cx: &FileContext<'db>) -> Vec<(Token<'db>, TextRange)> {
    let text = cx.text();
    let mut found = Vec::new();
    let mut waiting: Vec<Token<'db>> = Vec::new();
    let mut attribute_end = TextSize::default();
    for element in cx.root().descendant_elements() {
        let start = element.range().start();
        match element.into_token() {
            None if element.kind() == Kind::Attribute => attribute_end = element.range().end(),
            Some(comment)
                if comment.kind() == Kind::LineComment && directive(comment.text()).is_some() =>
            {
                let line = line_at(text, start);
                match text[TextRange::new(line.start(), start)].trim().is_empty() {
                    true => waiting.push(comment),
                    false => found.push((comment, line)),
                }
            }
            Some(token)
                if !waiting.is_empty() && !token.kind().is_trivia() && start >= attribute_end =>
            {
                let line = line_at(text, start);
                found.extend(
                    waiting.drain(..).map(|comment| (comment, comment.range().cover(line))),
                );
            }
            _ => {}
        }
    }
    found.extend(waiting.into_iter().map(|comment| (comment, comment.range())));
    found
}

/// The line that holds `offset`, without its line end.
fn line_at(text: &str, offset: TextSize) -> TextRange {
    let (before, after) = text.split_at(offset.into());
    let start = before.rfind(LINE_ENDS).map_or(0, |at| at + 1);
    let rest = after.split(LINE_ENDS).next().unwrap_or_default();
    TextRange::new(TextSize::of(&before[..start]), offset + TextSize::of(rest))
}

/// For an editor to offer beside a finding's own fixes: writes the comment that silences it.
pub fn silencing_fix(
    root: pulso_syntax::Node<'_>,
    text: &str,
    finding: &Diagnostic,
) -> Option<Fix> {
    let rule =
        crate::rule(finding.code.name).filter(|rule| rule.code != unused_allow::RULE.code)?;
    let line = line_at(text, finding.range.start());
    // A line that starts inside a text or a comment cannot have a comment above it.
    let first = root.token_at(line.start())?;
    if first.kind() != Kind::Whitespace && first.range().start() < line.start() {
        return None;
    }
    let indentation = &text[line][..text[line].len() - text[line].trim_start().len()];
    let line_end = pulso_syntax::line_end(text);
    let comment = format!("{indentation}// {MARKER} allow {}{line_end}", rule.code.name);
    Some(Fix::suggested(silence_here(rule.code.name), [Edit::insert(line.start(), comment)]))
}
