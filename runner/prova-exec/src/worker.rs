//! A case that is made of other cases, as a mutant or a benchmark is, and the worker that it runs on.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::schedule::Desk;
use crate::{Outcome, Plan, Verdict, case};

/// It is scheduled, timed, cancelled and reported like any case.
pub trait Job: Send + Sync {
    fn run(&self, worker: &Worker) -> Verdict;
}

/// One of the pool's threads, lent to the case that it was assigned.
pub struct Worker<'a> {
    pub(crate) desk: &'a Desk,
    /// Gives that case its whole time again, or says that it was cancelled.
    pub(crate) restart_clock: &'a dyn Fn() -> bool,
}

impl Worker<'_> {
    /// Runs a case of `plan`, with the whole of the job's time limit. The job's output is that of
    /// the last case that it ran.
    pub fn run(&self, plan: &Arc<Plan>, index: usize) -> Verdict {
        self.afresh(plan, || case::run(plan, index, 0, self))
    }

    /// Runs a case whose body is called `laps` more times, and gives how long those calls took.
    pub fn time(&self, plan: &Arc<Plan>, index: usize, laps: u64) -> (Verdict, Duration) {
        let mut stopwatch = Stopwatch { laps, elapsed: Duration::ZERO };
        let verdict = self.afresh(plan, || {
            let ending = case::run_once(plan, index, 0, self.desk, Some(stopwatch));
            stopwatch = ending.stopwatch.unwrap_or(stopwatch);
            ending.verdict
        });
        (verdict, stopwatch.elapsed)
    }

    /// A case cannot tell that from a timeout.
    pub fn is_cancelled(&self) -> bool {
        !(self.restart_clock)()
    }

    fn afresh(&self, plan: &Plan, run: impl FnOnce() -> Verdict) -> Verdict {
        self.desk.output.reset(plan.options.max_output);
        if (self.restart_clock)() { run() } else { Verdict::of(Outcome::Cancelled) }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Stopwatch {
    laps: u64,
    elapsed: Duration,
}

impl Stopwatch {
    /// The first call is not timed: it initialises the globals that the body uses.
    pub(crate) fn time<E>(&mut self, mut body: impl FnMut() -> Result<(), E>) -> Result<(), E> {
        body()?;
        let start = Instant::now();
        (0..self.laps).try_for_each(|_| body())?;
        self.elapsed = start.elapsed();
        Ok(())
    }
}
