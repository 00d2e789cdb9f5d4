//! What became of each mutant, and of all of them.

use prova_exec::CaseId;
use prova_messages::mutation::{self as text, count};
use prova_messages::{Lang, cli, execution};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "outcome", rename_all = "camelCase")]
pub enum Fate {
    /// That case failed.
    Killed {
        by: CaseId,
    },
    /// That case took far more steps or memory than it needs without the change.
    Stopped {
        by: CaseId,
    },
    /// All of that many cases passed.
    Survived {
        cases: usize,
    },
    Uncovered,
    /// It does not compile, and counts for nothing.
    Unviable,
    Cancelled,
    RunnerError {
        message: String,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Score {
    pub killed: usize,
    pub stopped: usize,
    pub survived: usize,
    pub uncovered: usize,
    pub unviable: usize,
    pub cancelled: usize,
    pub runner_error: usize,
}

impl Score {
    pub(crate) fn add(&mut self, fate: &Fate) {
        *match fate {
            Fate::Killed { .. } => &mut self.killed,
            Fate::Stopped { .. } => &mut self.stopped,
            Fate::Survived { .. } => &mut self.survived,
            Fate::Uncovered => &mut self.uncovered,
            Fate::Unviable => &mut self.unviable,
            Fate::Cancelled => &mut self.cancelled,
            Fate::RunnerError { .. } => &mut self.runner_error,
        } += 1;
    }

    fn noticed(self) -> usize {
        self.killed + self.stopped
    }

    /// The mutants that the score is of. One that no case runs counts against the tests.
    pub fn judged(self) -> usize {
        self.noticed() + self.survived + self.uncovered
    }

    pub fn percentage(self) -> Option<f64> {
        (self.judged() > 0).then(|| (100 * self.noticed()) as f64 / self.judged() as f64)
    }

    /// Rounded down, so that only a perfect score shows as 100%.
    pub fn shown(self, lang: Lang) -> Option<String> {
        let tenths = (1000 * self.noticed()).checked_div(self.judged())?;
        Some(format!("{}{}{}%", tenths / 10, cli::decimal_point().get(lang), tenths % 10))
    }

    /// `12 mutantes · 11 mortos · 1 sobreviveu · pontuação 91,6%`, with each other count that is
    /// not zero.
    pub fn summary(self, lang: Lang) -> String {
        let unless_zero = |amount, phrase: fn(usize) -> _| (amount > 0).then(|| phrase(amount));
        let parts = [
            Some(count::mutants(self.judged() + self.cancelled + self.runner_error)),
            Some(count::killed(self.killed)),
            unless_zero(self.stopped, count::stopped),
            Some(count::survived(self.survived)),
            unless_zero(self.uncovered, count::uncovered),
            unless_zero(self.cancelled, execution::count::cancelled),
            unless_zero(self.runner_error, execution::count::runner_errors),
            self.shown(lang).map(text::score),
        ];
        parts.iter().flatten().map(|part| part.get(lang)).collect::<Vec<_>>().join(" · ")
    }
}
