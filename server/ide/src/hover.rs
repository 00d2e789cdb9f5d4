//! What the editor shows for the place under the pointer. Each source adds its own blocks.

use prova_exec::{Failure, harmless};
use prova_messages::{editor as text, execution};
use pulso_semantics::File;
use text_size::{TextRange, TextSize};

use crate::Analysis;
use crate::catalog::{Case, Tests};
use crate::failures::Mover;
use crate::lines::clipped;
use crate::results::Form;

/// How many failed cases one hover describes.
const MOST_CASES: usize = 3;
const MOST_LINES: usize = 60;
/// In characters.
const LONGEST_LINE: usize = 500;

type Source = fn(&Analysis, File, TextSize) -> Option<Hover>;

const SOURCES: &[Source] =
    &[failed_here, last_result, crate::editing::explanation::explain, crate::coverage::hover];

pub struct Hover {
    pub range: TextRange,
    pub blocks: Vec<Block>,
}

pub enum Block {
    /// One line of plain text that stands out.
    Title(String),
    Text(String),
    /// Documentation, which its author wrote as Markdown.
    Markdown(String),
    Code {
        language: &'static str,
        text: String,
    },
    Rule,
}

pub fn hover(analysis: &Analysis, file: File, offset: TextSize) -> Option<Hover> {
    SOURCES.iter().filter_map(|source| source(analysis, file, offset)).reduce(|mut all, next| {
        all.range = all.range.intersect(next.range).unwrap_or(all.range);
        all.blocks.push(Block::Rule);
        all.blocks.extend(next.blocks);
        all
    })
}

/// On a failed assertion, or on a call that led to one.
pub(crate) fn failed_here(analysis: &Analysis, file: File, offset: TextSize) -> Option<Hover> {
    let mover = Mover::new(analysis);
    let here = mover.failures(file).into_iter().filter_map(|failed| {
        let ranges = failed.standing.result.spans().filter_map(|span| mover.range_in(file, span));
        let range = ranges.into_iter().find(|range| range.contains_inclusive(offset))?;
        Some((range, failed))
    });
    let mut here: Vec<_> = here.collect();
    here.sort_by_key(|(range, failed)| (failed.standing.is_outdated, range.len()));
    let mut blocks = Vec::new();
    for (_, failed) in here.iter().take(MOST_CASES) {
        let outcome = analysis.say(failed.standing.result.verdict.outcome.label());
        let title = format!("✗ {outcome} {}", failed.title);
        let is_outdated = failed.standing.is_outdated;
        blocks.push(Block::Title(if is_outdated {
            analysis.say(text::outdated(title))
        } else {
            title
        }));
        describe(analysis, &failed.failure, &mut blocks);
    }
    if here.len() > MOST_CASES {
        blocks.push(Block::Text(analysis.say(text::and_more_cases("…", here.len() - MOST_CASES))));
    }
    Some(Hover { range: here.first()?.0, blocks })
}

/// On the name of a test or a group, or on a row.
fn last_result(analysis: &Analysis, file: File, offset: TextSize) -> Option<Hover> {
    let tests = Tests::known(analysis, file);
    let entries = tests.entries(analysis);
    let entry = entries.iter().find(|entry| entry.name_range.contains_inclusive(offset))?;
    let cases = tests.cases_under(entry);
    let form = Form::of(entry, &cases);
    let summary = analysis.summary(&tests, &cases, form)?;
    let mut blocks = vec![Block::Title(format!("{summary} · {}", entry.label))];
    if form != Form::Counts {
        detail(analysis, cases[0], &mut blocks);
    }
    Some(Hover { range: entry.name_range, blocks })
}

fn detail(analysis: &Analysis, case: Case, blocks: &mut Vec<Block>) {
    let Some(result) = analysis.result(case.id) else { return };
    let reason = result.verdict.reason.iter().filter(|reason| !reason.is_empty());
    blocks.extend(reason.map(|reason| Block::Text(clipped(reason, LONGEST_LINE))));
    if let Some(failure) = &result.verdict.failure {
        describe(analysis, failure, blocks);
    }
    if !result.output.is_empty() {
        blocks.push(Block::Text(analysis.say(text::output())));
        blocks.push(Block::Code {
            language: "text",
            text: harmless(result.output.trim_end()).into(),
        });
    }
}

fn describe(analysis: &Analysis, failure: &Failure, blocks: &mut Vec<Block>) {
    blocks.push(Block::Text(clipped(&failure.message, LONGEST_LINE)));
    let diff = failure.diff.as_deref().unwrap_or_default().trim_end_matches('\n');
    // A diff of two lines is the values again, with what cannot be seen made visible.
    let pair = diff.strip_prefix('-').and_then(|it| it.split_once("\n+"));
    let (expected, actual, diff) = match pair.filter(|_| diff.lines().count() == 2) {
        Some((expected, actual)) => (Some(expected), Some(actual), ""),
        None => (failure.expected.as_deref(), failure.actual.as_deref(), diff),
    };
    let sides =
        [('-', execution::expected_label(), expected), ('+', execution::received_label(), actual)];
    let values = sides.into_iter().filter_map(|(sign, label, value)| {
        Some(format!("{sign} {}: {}", analysis.say(label), clipped(value?, LONGEST_LINE)))
    });
    blocks.extend(diff_block(values));
    let omitted = diff.lines().skip(MOST_LINES).count();
    let note = (omitted > 0).then(|| analysis.say(execution::lines_omitted(omitted)));
    blocks.extend(diff_block(diff.lines().take(MOST_LINES).map(str::to_owned).chain(note)));
    for found in failure.counterexample.iter().filter(|it| !it.arguments.is_empty()) {
        let lines = found.arguments.iter().map(|it| clipped(&it.to_string(), LONGEST_LINE));
        blocks.push(Block::Text(analysis.say(prova_messages::property::counterexample())));
        blocks.push(Block::Code { language: "pulso", text: Vec::from_iter(lines).join("\n") });
    }
}

fn diff_block(lines: impl Iterator<Item = String>) -> Option<Block> {
    let text = Vec::from_iter(lines).join("\n");
    (!text.is_empty()).then_some(Block::Code { language: "diff", text })
}
