//! A `propriedade`: one case that runs its body on many inputs, each in a fresh VM and world.
//!
//! The inputs follow from the run's seed, the case's id and the code, so a run can be repeated.

mod form;
mod generate;
mod input;
mod search;
mod shrink;

use std::sync::Arc;

use cadencia_vm::FunctionId;
use prova_messages::{Lang, property as text};
use serde::{Deserialize, Serialize};

use self::form::Forms;
pub(crate) use self::search::run;
use crate::{Action, Cancel, Event, Line, Plan, Pool, Tone};

#[derive(Clone)]
pub struct Property {
    /// The parameters' names.
    pub names: Vec<String>,
    pub repetitions: u64,
    pub constants: Constants,
    /// Where its last counterexample is kept between runs.
    pub memory: Option<Arc<dyn Memory>>,
    /// Whether a failure is worth making smaller: it is not when nobody will read it.
    pub shrinks: bool,
}

/// Literals of the code under test. Its bugs lie next to them more often than anywhere else.
#[derive(Clone, Default)]
pub struct Constants {
    pub integers: Vec<i64>,
    pub reals: Vec<f64>,
    pub texts: Vec<String>,
}

pub trait Memory: Send + Sync {
    fn recall(&self) -> Option<Example>;
    fn remember(&self, example: &Example);
}

/// All that it takes to run a property's body again in the same way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Example {
    /// Of the run that found it.
    seed: u64,
    world_seed: u64,
    /// See [`Forms::encode`].
    input: Vec<u64>,
}

/// The input that a property failed on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterexample {
    pub arguments: Vec<Argument>,
    /// The `--seed` that finds it again.
    pub seed: u64,
    /// Its place among that seed's inputs, from 1. Absent if it was kept from an earlier run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<u64>,
    /// How many times a smaller input took its place.
    pub shrinks: usize,
    #[serde(skip)]
    example: Example,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Argument {
    pub name: String,
    /// As source text.
    pub value: String,
}

impl std::fmt::Display for Argument {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} = {}", self.name, self.value)
    }
}

impl Counterexample {
    /// `a = 1`, the separator, `b = 2`.
    pub fn joined(&self, separator: &str) -> String {
        Vec::from_iter(self.arguments.iter().map(Argument::to_string)).join(separator)
    }

    fn details(&self, is_timeout: bool, is_cut_short: bool, lang: Lang) -> Vec<Line> {
        let mut origin = match self.attempt {
            Some(number) => text::found(number, self.seed),
            None => text::remembered(self.seed),
        };
        if self.shrinks > 0 {
            origin = text::shrunk(origin, text::steps(self.shrinks));
        }
        if is_cut_short {
            origin = text::not_minimal(origin);
        }
        let heading = if is_timeout { text::running_input() } else { text::counterexample() };
        let heading = (!self.arguments.is_empty()).then(|| Tone::Plain.line(heading.get(lang)));
        let arguments = self
            .arguments
            .iter()
            .map(|it| format!("  {}", crate::visible::revealed(&it.to_string())));
        let lines = heading.into_iter().chain(arguments.map(|it| Tone::Plain.line(it)));
        lines.chain([Tone::Faint.line(origin.get(lang))]).collect()
    }
}

impl Plan {
    /// Turns each property into an ordinary case of one input, for a debugger to step through: the
    /// one that a run fails on, else its last counterexample, else the last that it passes on.
    pub fn pin_properties(&mut self, cancel: &Cancel) {
        for index in 0..self.cases.len() {
            let Action::Run(steps) = &self.cases[index].action else { continue };
            let Some(property) = &steps.property else { continue };
            let action = match self.example_to_debug(index, steps.body, property, cancel) {
                Ok((forms, example)) => Action::Run(forms.pinned(steps, &example)),
                Err(verdict) => Action::Report(verdict),
            };
            self.cases[index].action = action;
        }
    }

    fn example_to_debug(
        &self,
        index: usize,
        body: FunctionId,
        property: &Property,
        cancel: &Cancel,
    ) -> Result<(Forms, Example), Box<crate::Verdict>> {
        let forms = Forms::of(self.program.image(), body);
        let recalled = forms.as_ref().and_then(|forms| property.recall(forms));
        let mut plan = self.only(index);
        plan.cases[0].expected_failure = None;
        let mut last = None;
        Pool::new(1).run(&Arc::new(plan), cancel, |events| {
            last = events.into_iter().fold(last.take(), |last, event| match event {
                Event::CaseFinished { verdict, .. } => Some(verdict),
                _ => last,
            });
        });
        let verdict = last.expect("every case finishes");
        let failed_on = verdict.failure.as_ref().and_then(|it| it.counterexample.as_ref());
        let passed_on = verdict.example.as_deref().map(|last| recalled.unwrap_or(last.clone()));
        let example = failed_on.map(|it| it.example.clone()).or(passed_on).ok_or(verdict)?;
        Ok((forms.expect("there is an example of these forms"), example))
    }
}

impl Property {
    /// The last counterexample, unless the parameters have changed and no longer take it.
    fn recall(&self, forms: &Forms) -> Option<Example> {
        self.memory.as_ref()?.recall().filter(|example| forms.decode(&example.input).is_some())
    }
}
