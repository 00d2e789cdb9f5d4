//! Times each `medida`, alone or in turns with its version at a git revision.
//!
//! A benchmark is one exclusive case of the ordinary pool, which takes all its samples. Each sample
//! is a fresh VM and world, in which only the repeated calls of the body are timed. Nothing here
//! prints.

mod baseline;
mod history;
mod sampling;
mod statistics;

use std::sync::Arc;

use prova_exec::{Action, Cancel, Case, Event, Options, Plan, Pool, Verdict};
use prova_project::{Mode, Project, Selected, Settings};

pub use baseline::Baseline;
pub use history::{Past, Records};
use sampling::Sampling;
pub use statistics::{Change, Comparison, Timing};

pub const DEFAULT_SAMPLES: u32 = 15;

/// What became of one benchmark.
pub struct Measurement {
    pub verdict: Verdict,
    /// What it printed, if it did not pass.
    pub output: String,
    /// Present if it passed.
    pub timing: Option<Timing>,
    /// Present if it passed and a baseline was asked for.
    pub before: Option<Before>,
}

/// A benchmark at the baseline.
#[derive(Clone)]
pub enum Before {
    Timed(Timing),
    Absent,
    /// It does not pass there.
    Unusable(Box<Verdict>),
}

impl Measurement {
    pub fn comparison(&self) -> Option<Comparison> {
        let Some(Before::Timed(before)) = &self.before else { return None };
        Some(Comparison::of(self.timing.as_ref()?, before))
    }
}

/// Benchmarks that are ready to run.
pub struct Session {
    plan: Arc<Plan>,
    jobs: Vec<Arc<Sampling>>,
}

impl Session {
    pub fn new(
        project: &Project,
        cases: &[Selected],
        settings: &Settings,
        baseline: Option<&Baseline>,
        samples: u32,
    ) -> Self {
        let run = Options { repeat: 1, shuffle: false, fail_fast: false, ..settings.run.clone() };
        let settings = &Settings { run, ..settings.clone() };
        // One image for each: what another benchmark replaces or calls must not change its code.
        let alone =
            |case| Arc::new(project.plan(std::slice::from_ref(case), settings, Mode::Normal));
        let job = |case| {
            let before = baseline.map(|baseline| baseline.plan(case, settings).map(Arc::new));
            Arc::new(Sampling::new(alone(case), before, samples))
        };
        let jobs: Vec<Arc<Sampling>> = cases.iter().map(job).collect();
        let cases = jobs.iter().map(|job| {
            let case = job.plan().cases[0].clone();
            let action = match case.action {
                Action::Run(_) => Action::Job(job.clone()),
                known => known,
            };
            // A sample calls the body at least twice.
            let timeout = case.timeout.saturating_mul(2);
            Case { action, timeout, is_exclusive: true, cost: Default::default(), ..case }
        });
        let plan = Plan { cases: cases.collect(), ..project.plan(&[], settings, Mode::Normal) };
        Self { plan: Arc::new(plan), jobs }
    }

    /// `report` gets each benchmark's index and measurement as it ends, on this thread.
    pub fn run(&self, cancel: &Cancel, mut report: impl FnMut(usize, Measurement)) {
        let mut outputs = vec![String::new(); self.jobs.len()];
        Pool::new(1).run(&self.plan, cancel, |events| {
            for event in events {
                match event {
                    Event::Stdout { index, text, .. } => outputs[index].push_str(&text),
                    Event::CaseFinished { index, verdict, .. } => {
                        let (timing, before) = self.jobs[index].result().unzip();
                        let output = std::mem::take(&mut outputs[index]);
                        report(
                            index,
                            Measurement { verdict, output, timing, before: before.flatten() },
                        );
                    }
                    _ => {}
                }
            }
        });
    }
}
