//! The last coverage run of a project, and the hover that names the tests that ran a line.

use std::path::Path;
use std::sync::Arc;

use prova_exec::{CaseId, Columns, Span};
use prova_messages::editor as text;
use prova_project::Selected;
use prova_project::coverage::{Coverage, FileCoverage};
use pulso_semantics::File;
use text_size::{TextRange, TextSize};

use crate::Analysis;
use crate::failures::Mover;
use crate::hover::{Block, Hover};

const MOST_TESTS_NAMED: usize = 10;

pub struct Covered {
    pub files: Vec<FileCoverage>,
    /// The id and the title of each case that a count names by its index.
    pub cases: Vec<(CaseId, String)>,
}

/// The coverage of a run that is still going.
pub(crate) struct Gathering {
    pub(crate) coverage: Coverage,
    cases: Vec<(CaseId, String)>,
}

impl Gathering {
    pub(crate) fn new(coverage: Coverage, cases: &[Selected]) -> Self {
        Self { coverage, cases: cases.iter().map(|case| (case.id.clone(), case.title())).collect() }
    }

    pub(crate) fn finish(self) -> Arc<Covered> {
        Arc::new(Covered { files: self.coverage.files(), cases: self.cases })
    }
}

impl Covered {
    pub fn file(&self, path: &Path) -> Option<&FileCoverage> {
        self.files.iter().find(|file| **file.source.path() == *path)
    }
}

pub(crate) fn hover(analysis: &Analysis, file: File, offset: TextSize) -> Option<Hover> {
    let covered = analysis.memory.results.lock().covered.clone()?;
    let now = analysis.project.source(file);
    let FileCoverage { source: then, lines, .. } = covered.file(now.path())?;
    let here = now.line_range(now.position(offset, Columns::Utf8).line);
    let mover = Mover::new(analysis);
    let (_, count) = lines.iter().find(|&(&line, _)| {
        let span =
            Span { source: then.clone(), range: unindented(then.text(), then.line_range(line)) };
        mover.span(&span).is_some_and(|span| here.contains(span.range.start()))
    })?;
    let title = match count.cases.len() {
        0 => text::line_not_run(),
        1 => text::line_run_by_one(),
        cases => text::line_run_by(cases),
    };
    let title = if then.text() == now.text() { title } else { text::outdated(title) };
    let mut blocks = vec![Block::Title(analysis.say(title))];
    let named = count.cases.iter().take(MOST_TESTS_NAMED);
    let mut names = Vec::from_iter(named.map(|&case| &*covered.cases[case as usize].1)).join("\n");
    if count.cases.len() > MOST_TESTS_NAMED {
        names += "\n…";
    }
    blocks.extend((!names.is_empty()).then_some(Block::Code { language: "text", text: names }));
    Some(Hover { range: here, blocks })
}

/// `line` of `text` without the space before it.
pub fn unindented(text: &str, line: TextRange) -> TextRange {
    TextRange::new(line.end() - TextSize::of(text[line].trim_start()), line.end())
}
