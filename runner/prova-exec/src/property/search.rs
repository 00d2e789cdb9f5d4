//! Looks for an input that a property fails on, and gives the verdict of the whole case.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use fastrand::Rng;
use prova_messages::property as text;

use super::form::{Forms, MOST_PARTS};
use super::generate::{LARGEST, generate};
use super::shrink::shrink;
use super::{Argument, Counterexample, Example, Property};
use crate::assertion::LONGEST_VALUE;
use crate::case::{self, Ending};
use crate::{Action, Failure, Footprint, Outcome, Output, Plan, Steps, Tone, Verdict, Worker};

const DISCARDS_FOR_EACH_INPUT: u64 = 10;
const LEAST_DISCARDS: u64 = 1000;
const MOST_SHRINK_ATTEMPTS: usize = 50_000;
/// A smaller input that takes this many steps more than twice the first is taken to be endless.
const SPARE_STEPS: u64 = 1_000_000;

pub(crate) fn run(
    plan: &Plan,
    index: usize,
    (steps, property): (&Steps, &Property),
    seed: u64,
    worker: &Worker,
) -> Verdict {
    let (case, lang) = (&plan.cases[index], plan.options.lang);
    let Some(forms) = Forms::of(plan.program.image(), steps.body) else {
        let failure = case.failure(text::inputs_too_large(MOST_PARTS), lang);
        return Verdict::failing(Outcome::Blocked, failure);
    };
    // The inputs print elsewhere, since only the one that is reported should be heard.
    let (desk, output) = (worker.desk.with_output(Output::default()), &worker.desk.output);
    let worker = &Worker { desk: &desk, ..*worker };
    let mut search = Search {
        plan,
        index,
        steps,
        property,
        forms: &forms,
        worker,
        expected_failure: case.expected_failure.clone(),
        totals: Totals::default(),
    };
    search.totals.output.reset(plan.options.max_output);
    let verdict = search.verdict(seed);
    output.write(&search.totals.output.finish(lang));
    let verdict = case.as_expected(search.expected_failure.as_ref(), verdict, lang);
    search.totals.add_to(verdict)
}

struct Search<'a> {
    plan: &'a Plan,
    index: usize,
    steps: &'a Steps,
    property: &'a Property,
    forms: &'a Forms,
    worker: &'a Worker<'a>,
    /// The reason that the failing input gave, or else any input.
    expected_failure: Option<Arc<str>>,
    totals: Totals,
}

/// What all the inputs did together.
#[derive(Default)]
struct Totals {
    counts: BTreeMap<usize, u64>,
    footprint: Option<Footprint>,
    most_steps: u64,
    output: Output,
}

/// One run of the body.
struct Trial {
    example: Example,
    ending: Ending,
    output: String,
}

impl Search<'_> {
    fn verdict(&mut self, seed: u64) -> Verdict {
        if let Some(example) = self.property.recall(self.forms) {
            let trial = self.attempt(example, self.plan.options.max_steps);
            if trial.ending.verdict.outcome.is_failure() {
                return self.failed(trial, None);
            }
        }
        let id = self.plan.cases[self.index].id.as_bytes();
        let mut rng = Rng::with_seed(xxhash_rust::xxh64::xxh64(id, seed));
        let wanted = self.property.repetitions;
        let most_discards = wanted.saturating_mul(DISCARDS_FOR_EACH_INPUT).max(LEAST_DISCARDS);
        let (mut passed, mut discarded) = (0, 0);
        loop {
            let number = passed + discarded;
            let example = self.example(number, seed, &mut rng);
            let trial = self.attempt(example, self.plan.options.max_steps);
            let outcome = trial.ending.verdict.outcome;
            if trial.ending.was_discarded {
                discarded += 1;
            } else if outcome.is_failure() {
                return self.failed(trial, Some(number + 1));
            } else {
                passed += 1;
                self.expected_failure =
                    trial.ending.expected_failure.or(self.expected_failure.take());
                self.totals.output.write(&trial.output);
            }
            if discarded >= most_discards {
                return self.gave_up(discarded, passed);
            }
            // `ignorar` ends the whole case.
            if !trial.ending.was_discarded && (passed == wanted || outcome != Outcome::Passed) {
                return Verdict { example: Some(trial.example.into()), ..trial.ending.verdict };
            }
        }
    }

    /// The first input is the smallest. However few are wanted, the last are of the largest size.
    fn example(&self, number: u64, seed: u64, rng: &mut Rng) -> Example {
        let cycle = self.property.repetitions.min(LARGEST as u64);
        let size = ((number % cycle + 1) * LARGEST as u64 / cycle) as usize;
        let input = match number {
            0 => self.forms.smallest(self.forms.root),
            _ => generate(self.forms, &self.property.constants, rng, size, number),
        };
        Example { seed, world_seed: rng.u64(..), input: self.forms.encode(&input) }
    }

    fn attempt(&mut self, example: Example, max_steps: u64) -> Trial {
        let mut plan = self.plan.only(self.index);
        // What one input received is no expectation for the others.
        (plan.options.is_accepting, plan.options.max_steps) = (false, max_steps);
        plan.cases[0].action = Action::Run(self.forms.pinned(self.steps, &example));
        let desk = self.worker.desk;
        desk.output.reset(plan.options.max_output);
        let mut ending = case::run_trial(Arc::new(plan), desk);
        // A body without a loop or a call never looks at the clock.
        if desk.interrupt.is_raised() && !ending.verdict.outcome.is_failure() {
            let case = &self.plan.cases[self.index];
            let failure = case.failure(case.out_of_time(), self.plan.options.lang);
            (ending.verdict.outcome, ending.verdict.failure) =
                (Outcome::Timeout, Some(failure.into()));
            (ending.verdict.reason, ending.was_discarded) = (None, false);
        }
        self.totals.add(&ending.verdict);
        Trial { example, ending, output: desk.output.finish(self.plan.options.lang) }
    }

    fn gave_up(&self, discarded: u64, passed: u64) -> Verdict {
        let lang = self.plan.options.lang;
        let message = text::too_many_discards(discarded, passed, self.property.repetitions);
        let mut failure = self.plan.cases[self.index].failure(message, lang);
        failure.details.push(Tone::Plain.line(text::build_instead().get(lang)));
        Verdict::failing(Outcome::Failed, failure)
    }

    fn failed(&mut self, mut trial: Trial, attempt: Option<u64>) -> Verdict {
        let is_timeout = trial.ending.verdict.outcome == Outcome::Timeout;
        // To restart the clock is also the only way to tell a timeout from a cancellation.
        let is_wanted = (self.worker.restart_clock)();
        // Each smaller input that also ran out of time would take the whole limit to show it.
        let (shrinks, is_cut_short) = match is_wanted && self.property.shrinks && !is_timeout {
            true => self.shrink(&mut trial),
            false => (0, false),
        };
        let Trial { example, ending: Ending { mut verdict, expected_failure, .. }, output } = trial;
        self.expected_failure = expected_failure;
        if let Some(memory) = self.property.memory.as_ref().filter(|_| is_wanted) {
            memory.remember(&example);
        }
        self.totals.output.reset(self.plan.options.max_output);
        self.totals.output.write(&output);
        let (arguments, seed) = (self.arguments(&example), example.seed);
        let found = Counterexample { arguments, seed, attempt, shrinks, example };
        if let Some(failure) = verdict.failure.as_mut().map(Arc::make_mut) {
            failure.details.extend(found.details(is_timeout, is_cut_short, self.plan.options.lang));
            failure.counterexample = Some(found);
        }
        verdict
    }

    /// Says how often `trial` was replaced, and whether that had to stop before the end.
    fn shrink(&mut self, trial: &mut Trial) -> (usize, bool) {
        let forms = self.forms;
        let input = forms.decode(&trial.example.input).expect("it was run");
        let max_steps = trial.ending.verdict.steps.saturating_mul(2).saturating_add(SPARE_STEPS);
        let (mut attempts, mut shrinks) = (0, 0);
        let end = shrink(forms, input, &mut |input| {
            attempts += 1;
            if attempts > MOST_SHRINK_ATTEMPTS || self.worker.desk.interrupt.is_raised() {
                return ControlFlow::Break(());
            }
            let example = Example { input: input.to_vec(), ..trial.example };
            let smaller = self.attempt(example, max_steps);
            let is_same = is_same_failure(&smaller.ending.verdict, &trial.ending.verdict)
                && smaller.ending.expected_failure == trial.ending.expected_failure;
            if is_same {
                (*trial, shrinks) = (smaller, shrinks + 1);
            }
            ControlFlow::Continue(is_same)
        });
        (shrinks, end.is_break())
    }

    fn arguments(&self, example: &Example) -> Vec<Argument> {
        let values = self.forms.pinned(self.steps, example).arguments.unwrap_or_default();
        let argument = |(name, value): (&String, &cadencia_vm::Value)| Argument {
            name: name.clone(),
            value: value.view().repr(LONGEST_VALUE),
        };
        self.property.names.iter().zip(values.iter()).map(argument).collect()
    }
}

/// Shrinking must not slip from the bug that was found to a shallower one.
fn is_same_failure(one: &Verdict, other: &Verdict) -> bool {
    fn cause(failure: &Failure) -> impl PartialEq {
        (&failure.code, failure.location.as_ref().map(|it| (&it.file, it.line, it.column)))
    }
    one.outcome == other.outcome
        && one.failure.as_deref().map(cause) == other.failure.as_deref().map(cause)
}

impl Totals {
    fn add(&mut self, verdict: &Verdict) {
        for &(counter, hits) in &verdict.counts {
            *self.counts.entry(counter).or_default() += hits;
        }
        if let Some(footprint) = &verdict.footprint {
            let total = self.footprint.get_or_insert_default();
            total.read.extend(footprint.read.iter().cloned());
            total.started_process |= footprint.started_process;
        }
        self.most_steps = self.most_steps.max(verdict.steps);
    }

    fn add_to(self, verdict: Verdict) -> Verdict {
        Verdict {
            counts: self.counts.into_iter().collect(),
            footprint: self.footprint.map(Arc::new),
            steps: self.most_steps,
            updates: Vec::new(),
            ..verdict
        }
    }
}
