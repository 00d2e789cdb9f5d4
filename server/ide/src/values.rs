//! Values in place: what a line printed, and what a failed assertion on it received, in the last
//! run. They go as soon as the code that gave them changes.

use std::collections::BTreeMap;

use prova_exec::Columns;
use prova_messages::execution;
use pulso_semantics::File;
use text_size::{TextRange, TextSize};

use crate::Analysis;
use crate::failures::Mover;
use crate::lines::clipped;

const MOST_VALUES: usize = 5;
/// In characters.
const LONGEST_VALUE: usize = 60;

#[derive(Default)]
struct Values {
    shown: Vec<String>,
    count: u64,
}

/// A label for the end of each line in `range` that has values, in order.
pub fn values(analysis: &Analysis, file: File, range: TextRange) -> Vec<(TextSize, String)> {
    let (mover, source) = (Mover::new(analysis), analysis.project.source(file));
    // By the line's end, with what was printed before what was received.
    let mut lines: BTreeMap<(TextSize, bool), Values> = BTreeMap::new();
    let mut add = |at: TextRange, is_received, texts: &[String], count| {
        let line = source.line_range(source.position(at.end(), Columns::Utf8).line);
        if line.intersect(range).is_some() {
            let values = lines.entry((line.end(), is_received)).or_default();
            let texts = texts.iter().take(MOST_VALUES - values.shown.len());
            values.shown.extend(texts.map(|it| clipped(it.trim_end_matches('\n'), LONGEST_VALUE)));
            values.count += count;
        }
    };
    let printers = analysis.memory.results.lock().printed_in.cases(source.path());
    for placed in mover.existing(printers).iter().filter(|it| !it.standing.is_outdated) {
        for print in &placed.standing.result.verdict.prints {
            let at = mover.range_in(file, &print.span);
            at.into_iter().for_each(|at| add(at, false, &print.texts, print.count));
        }
    }
    for failed in mover.failures(file).iter().filter(|it| !it.standing.is_outdated) {
        if failed.failure.actual.is_some() && failed.span.source.path() == source.path() {
            add(failed.span.range, true, failed.failure.actual.as_slice(), 1);
        }
    }
    let label = |((end, is_received), Values { shown, count }): (_, Values)| {
        let more =
            if count > shown.len() as u64 { format!(" … {count}×") } else { String::new() };
        let lead = match is_received {
            true => format!("✗ {}:", analysis.say(execution::received_label())),
            false => "→".to_owned(),
        };
        (end, format!("{lead} {}{more}", shown.join(" · ")))
    };
    lines.into_iter().map(label).collect()
}
