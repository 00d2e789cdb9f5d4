//! What went wrong in a case, and where.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use text_size::{TextRange, TextSize};

use crate::{Columns, SourceFile};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Failure {
    /// One sentence, in the run's language. An assertion's `mensagem` takes its place.
    pub message: String,
    /// A runtime error's code, or that of the diagnostic that blocks the case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    #[serde(flatten)]
    pub location: Option<Location>,
    /// The source text of a failed assertion.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expression: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    /// Lines that start with `-` (expected), `+` (received) or a space, fit for a `diff` block.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// Innermost first, without the library's own frames.
    #[serde(default)]
    pub stack: Vec<Frame>,
    /// How many frames were left out of the middle of `stack`.
    #[serde(default, rename = "omittedFrames", skip_serializing_if = "Option::is_none")]
    pub omitted_frames: Option<usize>,
    /// The input that a property failed on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<crate::Counterexample>,
    /// What a plain-text report shows under an assertion: the message, values and differences.
    #[serde(skip)]
    pub details: Vec<Line>,
}

impl Failure {
    pub fn saying(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Frame {
    pub function: String,
    #[serde(flatten)]
    pub location: Location,
}

/// A place in a file, as reports show it: from 1, with the column in code points.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Location {
    /// Relative to the project's root.
    pub file: Arc<str>,
    pub line: u32,
    pub column: u32,
    #[serde(skip)]
    pub span: Option<Span>,
}

/// A range of bytes in the text that was run, which the file may no longer have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub range: TextRange,
    pub source: Arc<SourceFile>,
}

impl Span {
    pub fn text(&self) -> &str {
        self.source.text().get(std::ops::Range::from(self.range)).unwrap_or_default()
    }
}

impl From<Span> for Location {
    fn from(span: Span) -> Self {
        let start = span.source.position(span.range.start(), Columns::CodePoints);
        Self {
            file: span.source.name().clone(),
            line: start.line + 1,
            column: start.column + 1,
            span: Some(span),
        }
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// A line of a report. The tone only adds colour: the text says everything.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub tone: Tone,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Expected,
    Received,
    Faint,
}

impl Tone {
    pub fn line(self, text: impl Into<String>) -> Line {
        Line { tone: self, text: text.into() }
    }
}

/// What an assertion's expectation must be for it to hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Update {
    /// The assertion's call.
    pub assertion: Span,
    pub change: Change,
    /// Its case is a `falha_esperada`, so what it received is known to be wrong.
    pub is_expected_to_fail: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// The `esperado` of an `assert_eq` becomes this source text, unless that would read back as
    /// another value.
    Literal {
        repr: Option<String>,
    },
    File {
        path: PathBuf,
        text: String,
    },
    Folder {
        path: PathBuf,
        tree: crate::Tree,
    },
}

impl Update {
    pub(crate) fn new(assertion: Span, change: Change) -> Self {
        Self { assertion, change, is_expected_to_fail: false }
    }

    /// Adds it unless that says nothing new. Two values for one expectation already rule it out,
    /// so an assertion in a long loop leaves no more than those.
    pub(crate) fn add_to(self, updates: &mut Vec<Update>) {
        let start = updates.partition_point(|other| other.expectation() < self.expectation());
        let rivals =
            updates[start..].iter().take_while(|it| it.expectation() == self.expectation());
        let rivals: Vec<&Update> = rivals.collect();
        if rivals.len() < 2 && rivals.iter().all(|rival| rival.change != self.change) {
            updates.insert(start + rivals.len(), self);
        }
    }

    /// The golden, or the file and the end of the call. A case's updates are sorted by this.
    fn expectation(&self) -> (&OsStr, Option<TextSize>) {
        match self.change.path() {
            Some(path) => (path.as_os_str(), None),
            None => (self.assertion.source.path().as_os_str(), Some(self.assertion.range.end())),
        }
    }
}

impl Change {
    /// The golden file or folder.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Literal { .. } => None,
            Self::File { path, .. } | Self::Folder { path, .. } => Some(path),
        }
    }
}
