//! A whole mutation run: the suite as it is, and then each mutant.

use std::sync::Arc;
use std::time::Duration;

use prova_exec::{Action, Cancel, Case, Event, Options, Outcome, Plan, Pool, Verdict};
use prova_project::{Mode, Project, Selected, Settings, Texts};

use crate::covering::Covering;
use crate::trial::{Laboratory, Trial, Witness, work};
use crate::{Fate, Mutant, Score};

/// It holds no snapshot, so an editor's user can go on typing while it runs.
pub struct Campaign {
    texts: Texts,
    settings: Settings,
    cases: Vec<Selected>,
    plan: Arc<Plan>,
}

/// How the cases did on the code as it is. Each is known by its index.
pub struct Suite {
    /// Those that fail. No mutant is worth running while there is one.
    pub failing: Vec<usize>,
    /// Those that start processes, which a mutant must never do: it could run anything.
    pub left_out: Vec<usize>,
    /// Those that will judge the mutants, quickest first.
    pub passing: Vec<usize>,
    pub verdicts: Vec<Verdict>,
    pub outputs: Vec<String>,
}

impl Campaign {
    /// Call it after finding the mutants, so that it keeps the texts that they were found in.
    pub fn new(project: &Project, cases: Vec<Selected>, settings: &Settings) -> Self {
        let run = Options {
            no_exec: true,
            remembers: false,
            repeat: 1,
            fail_fast: false,
            shuffle: false,
            ..settings.run.clone()
        };
        let settings = Settings { run, ..settings.clone() };
        let plan = Arc::new(project.plan(&cases, &settings, Mode::Coverage));
        Self { texts: project.texts_as_read(), settings, cases, plan }
    }

    pub fn cases(&self) -> &[Selected] {
        &self.cases
    }

    pub fn run_suite(&self, pool: &Pool, cancel: &Cancel) -> Suite {
        let mut verdicts = vec![Verdict::of(Outcome::Cancelled); self.cases.len()];
        let mut outputs = vec![String::new(); self.cases.len()];
        pool.run(&self.plan, cancel, |events| {
            for event in events {
                match event {
                    Event::Stdout { index, text, .. } => outputs[index].push_str(&text),
                    Event::CaseFinished { index, verdict, .. } => {
                        if !verdict.outcome.is_failure() {
                            outputs[index] = String::new();
                        }
                        verdicts[index] = verdict;
                    }
                    _ => {}
                }
            }
        });
        let (mut failing, mut left_out, mut passing) = (Vec::new(), Vec::new(), Vec::new());
        for (index, verdict) in verdicts.iter().enumerate() {
            match verdict.outcome {
                _ if verdict.footprint.as_ref().is_some_and(|it| it.started_process) => {
                    left_out.push(index)
                }
                Outcome::Passed => passing.push(index),
                outcome if outcome.is_failure() => failing.push(index),
                _ => {}
            }
        }
        passing.sort_by_key(|&index| work(&self.plan.cases[index], verdicts[index].steps));
        Suite { failing, left_out, passing, verdicts, outputs }
    }

    /// `report` gets every mutant with its fate, in order, in batches, on this thread.
    pub fn run_mutants(
        &self,
        suite: &Suite,
        mutants: &[Mutant],
        (pool, cancel): (&Pool, &Cancel),
        mut report: impl FnMut(Vec<(&Mutant, Fate)>),
    ) -> Score {
        let laboratory = Arc::new(self.laboratory(suite));
        let trial = |mutant: &Mutant| Arc::new(Trial::new(laboratory.clone(), mutant.clone()));
        let trials: Vec<Arc<Trial>> = mutants.iter().map(trial).collect();
        let timeout = suite.passing.iter().map(|&index| self.plan.cases[index].timeout).max();
        let cases = mutants.iter().zip(&trials).map(|(mutant, trial)| Case {
            id: mutant.function.clone(),
            span: mutant.span.clone(),
            action: Action::Job(trial.clone()),
            timeout: timeout.unwrap_or(Duration::MAX),
            expected_failure: None,
            cost: Duration::ZERO,
            is_exclusive: false,
        });
        // What a mutant prints is of no interest.
        let options = Options { max_output: 0, ..self.plan.options.clone() };
        let plan = Plan { program: self.plan.program.clone(), cases: cases.collect(), options };

        let (mut fates, mut next) = (vec![None; mutants.len()], 0);
        let mut score = Score::default();
        pool.run(&Arc::new(plan), cancel, |events| {
            for event in events {
                if let Event::CaseFinished { index, verdict, .. } = event {
                    fates[index] = Some(trials[index].fate(&verdict));
                }
            }
            let mut batch = Vec::new();
            while let Some(fate) = fates.get_mut(next).and_then(Option::take) {
                score.add(&fate);
                batch.push((&mutants[next], fate));
                next += 1;
            }
            report(batch);
        });
        score
    }

    fn laboratory(&self, suite: &Suite) -> Laboratory {
        let witnesses = suite.passing.iter().map(|&index| {
            Witness::new(
                self.cases[index].clone(),
                self.plan.only(index),
                suite.verdicts[index].steps,
            )
        });
        let verdicts = suite.passing.iter().map(|&index| &suite.verdicts[index]);
        Laboratory {
            texts: self.texts.clone(),
            settings: Settings { jobs: Some(1), ..self.settings.clone() },
            witnesses: witnesses.collect(),
            covering: Covering::new(&self.plan.program, verdicts),
            idle: Default::default(),
        }
    }
}
