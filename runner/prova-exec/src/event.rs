//! The one stream that the terminal, the JSON and JUnit reports, the editor and the debugger read.
//!
//! Serialising an [`Event`] gives a line of `prova test --format json`. Fields that are skipped
//! are for readers in the same process, and are empty after deserialising.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Failure, Update};

/// `path::group::…::name`.
pub type CaseId = Arc<str>;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all_fields = "camelCase")]
pub enum Event {
    SuiteStarted {
        total: usize,
        seed: u64,
    },
    CaseStarted {
        id: CaseId,
        /// The case's place in the plan.
        #[serde(skip)]
        index: usize,
    },
    Stdout {
        id: CaseId,
        #[serde(skip)]
        index: usize,
        text: String,
    },
    CaseFinished {
        id: CaseId,
        #[serde(skip)]
        index: usize,
        #[serde(flatten)]
        verdict: Verdict,
    },
    SuiteFinished {
        duration_us: u64,
        counts: Counts,
    },
}

/// How a case ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    pub outcome: Outcome,
    pub duration_us: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Arc<Failure>>,
    /// Why the case is ignored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Arc<str>>,
    /// `None` if the case touched nothing outside its own world.
    #[serde(skip)]
    pub footprint: Option<Arc<Footprint>>,
    /// What accepting would write. Unless the plan [is accepting](crate::Options::is_accepting),
    /// this is at most the literal of the assertion that failed, and only if that is small.
    #[serde(skip)]
    pub updates: Vec<Update>,
    /// Under coverage: each counter of the image that the case passed, and how often.
    #[serde(skip)]
    pub counts: Vec<(usize, u64)>,
    /// The calls and jumps that its VM took; for a property, the most that any input did.
    #[serde(skip)]
    pub steps: u64,
    /// The last input that a property passed on.
    #[serde(skip)]
    pub example: Option<Arc<crate::Example>>,
    /// Only if the plan [notes prints](crate::Options::notes_prints).
    #[serde(skip)]
    pub prints: Vec<crate::Print>,
}

/// What a verdict depends on besides code.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// The project's files and folders that were read or looked for. A folder stands for all that
    /// is below it.
    pub read: BTreeSet<PathBuf>,
    /// It started a process, or tried to.
    pub started_process: bool,
}

impl Verdict {
    pub fn of(outcome: Outcome) -> Self {
        let (failure, reason, footprint) = (None, None, None);
        Self {
            outcome,
            duration_us: 0,
            failure,
            reason,
            footprint,
            updates: Vec::new(),
            counts: Vec::new(),
            steps: 0,
            example: None,
            prints: Vec::new(),
        }
    }

    pub fn ignored(reason: impl Into<Arc<str>>) -> Self {
        Self { reason: Some(reason.into()), ..Self::of(Outcome::Ignored) }
    }

    pub fn failing(outcome: Outcome, failure: impl Into<Arc<Failure>>) -> Self {
        Self { failure: Some(failure.into()), ..Self::of(outcome) }
    }

    pub fn lasting(self, duration: Duration) -> Self {
        Self { duration_us: microseconds(duration), ..self }
    }
}

pub fn microseconds(duration: Duration) -> u64 {
    duration.as_micros().try_into().unwrap_or(u64::MAX)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Passed,
    /// An assertion failed.
    Failed,
    /// An error of the program's went uncaught.
    RuntimeError,
    Timeout,
    Ignored,
    /// It reaches code that does not compile, and was not started.
    Blocked,
    Cancelled,
    /// Prova's own fault.
    RunnerError,
}

impl Outcome {
    /// In the order of the summary.
    pub const ALL: [Self; 8] = [
        Self::Passed,
        Self::Failed,
        Self::RuntimeError,
        Self::Timeout,
        Self::Ignored,
        Self::Blocked,
        Self::Cancelled,
        Self::RunnerError,
    ];

    /// Whether something is wrong. An ignored or cancelled case says nothing either way.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Passed | Self::Ignored | Self::Cancelled)
    }

    /// `2 passaram`.
    pub fn counted(self, amount: usize) -> prova_messages::Message {
        use prova_messages::execution::count;
        match self {
            Self::Passed => count::passed(amount),
            Self::Failed => count::failed(amount),
            Self::RuntimeError => count::runtime_errors(amount),
            Self::Timeout => count::timeouts(amount),
            Self::Ignored => count::ignored(amount),
            Self::Blocked => count::blocked(amount),
            Self::Cancelled => count::cancelled(amount),
            Self::RunnerError => count::runner_errors(amount),
        }
    }

    /// The word in capitals that reports show.
    pub fn label(self) -> prova_messages::Message {
        use prova_messages::execution as text;
        match self {
            Self::Passed => text::passed(),
            Self::Failed => text::failed(),
            Self::RuntimeError => text::runtime_error(),
            Self::Timeout => text::timeout(),
            Self::Ignored => text::ignored(),
            Self::Blocked => text::blocked(),
            Self::Cancelled => text::cancelled(),
            Self::RunnerError => text::runner_error(),
        }
    }
}

/// How many cases had each outcome. The rarer ones are written only when they are not zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Counts {
    pub passed: usize,
    pub failed: usize,
    pub ignored: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub runtime_error: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub timeout: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub blocked: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub cancelled: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub runner_error: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Counts {
    pub fn add(&mut self, outcome: Outcome) {
        *self.slot(outcome) += 1;
    }

    pub fn get(mut self, outcome: Outcome) -> usize {
        *self.slot(outcome)
    }

    pub fn total(self) -> usize {
        Outcome::ALL.into_iter().map(|outcome| self.get(outcome)).sum()
    }

    /// The cases whose outcome [is a failure](Outcome::is_failure).
    pub fn failures(self) -> usize {
        Outcome::ALL.into_iter().filter(|it| it.is_failure()).map(|it| self.get(it)).sum()
    }

    /// `3 casos · 2 passaram · 1 falhou`, then each other count that is not zero.
    pub fn summary(self, lang: prova_messages::Lang) -> String {
        let is_shown =
            |it: &Outcome| self.get(*it) > 0 || matches!(it, Outcome::Passed | Outcome::Failed);
        let mut parts = vec![prova_messages::execution::count::cases(self.total())];
        parts.extend(Outcome::ALL.into_iter().filter(is_shown).map(|it| it.counted(self.get(it))));
        parts.iter().map(|part| part.get(lang)).collect::<Vec<_>>().join(" · ")
    }

    fn slot(&mut self, outcome: Outcome) -> &mut usize {
        match outcome {
            Outcome::Passed => &mut self.passed,
            Outcome::Failed => &mut self.failed,
            Outcome::RuntimeError => &mut self.runtime_error,
            Outcome::Timeout => &mut self.timeout,
            Outcome::Ignored => &mut self.ignored,
            Outcome::Blocked => &mut self.blocked,
            Outcome::Cancelled => &mut self.cancelled,
            Outcome::RunnerError => &mut self.runner_error,
        }
    }
}
