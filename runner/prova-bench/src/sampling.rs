//! The warm-up and the samples of one benchmark.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use prova_exec::{Job, Outcome, Plan, Verdict, Worker};

use crate::{Before, Timing};

/// Long enough to drown the clock's own cost, and short enough that most samples miss a hiccup.
const SAMPLE: Duration = Duration::from_millis(20);
const WARM_UP: Duration = Duration::from_millis(100);
const MOST_GROWTH: f64 = 10.0;

pub(crate) struct Sampling {
    plan: Arc<Plan>,
    /// `Some(None)` if the baseline lacks this benchmark.
    before: Option<Option<Arc<Plan>>>,
    samples: u32,
    result: OnceLock<(Timing, Option<Before>)>,
}

type Sampled<T> = Result<T, Box<Verdict>>;

impl Sampling {
    pub(crate) fn new(plan: Arc<Plan>, before: Option<Option<Arc<Plan>>>, samples: u32) -> Self {
        Self { plan, before, samples, result: OnceLock::new() }
    }

    pub(crate) fn plan(&self) -> &Plan {
        &self.plan
    }

    pub(crate) fn result(&self) -> Option<(Timing, Option<Before>)> {
        self.result.get().cloned()
    }

    fn measure(&self, worker: &Worker) -> Sampled<(Timing, Option<Before>)> {
        let mut now = Side::warmed_up(&self.plan, worker)?;
        let mut before = self.before.iter().flatten().next().map(|it| Side::warmed_up(it, worker));
        // Where a call's cost depends on how many came before it, only equal counts compare. A side
        // that is many times slower cannot be given the other's, nor does it need them.
        if let Some(Ok(before)) = &mut before
            && now.laps.max(before.laps) <= now.laps.min(before.laps) * MOST_GROWTH as u64
        {
            now.laps = now.laps.min(before.laps);
            before.laps = now.laps;
        }
        for round in 0..self.samples {
            // Going first and second in turns cancels both a drift and the order's own effect.
            let goes_first = round % 2 == 0;
            if goes_first {
                now.sample(worker)?;
            }
            before =
                before.map(|side| side.and_then(|mut side| side.sample(worker).map(|()| side)));
            if !goes_first {
                now.sample(worker)?;
            }
        }
        let before = self.before.as_ref().map(|_| match before {
            Some(Ok(side)) => Before::Timed(side.timing()),
            Some(Err(verdict)) => Before::Unusable(verdict),
            None => Before::Absent,
        });
        Ok((now.timing(), before))
    }
}

impl Job for Sampling {
    fn run(&self, worker: &Worker) -> Verdict {
        match self.measure(worker) {
            _ if worker.is_cancelled() => Verdict::of(Outcome::Cancelled),
            Ok(result) => {
                _ = self.result.set(result);
                Verdict::of(Outcome::Passed)
            }
            Err(verdict) => *verdict,
        }
    }
}

/// The working tree or the baseline.
struct Side<'a> {
    plan: &'a Arc<Plan>,
    /// How many calls of the body make one sample.
    laps: u64,
    nanoseconds: Vec<f64>,
}

impl<'a> Side<'a> {
    /// Runs it ever more often until a sample is long enough, and then until it is warm.
    fn warmed_up(plan: &'a Arc<Plan>, worker: &Worker) -> Sampled<Self> {
        let (mut side, start) = (Self { plan, laps: 1, nanoseconds: Vec::new() }, Instant::now());
        loop {
            let shortfall = SAMPLE.div_duration_f64(side.time(worker)?);
            if shortfall <= 1.5 && start.elapsed() >= WARM_UP {
                return Ok(side);
            }
            side.laps = (side.laps as f64 * shortfall.min(MOST_GROWTH)).ceil() as u64;
        }
    }

    fn time(&self, worker: &Worker) -> Sampled<Duration> {
        let (verdict, elapsed) = worker.time(self.plan, 0, self.laps);
        if verdict.outcome == Outcome::Passed { Ok(elapsed) } else { Err(verdict.into()) }
    }

    fn sample(&mut self, worker: &Worker) -> Sampled<()> {
        self.nanoseconds.push(self.time(worker)?.as_nanos() as f64 / self.laps as f64);
        Ok(())
    }

    fn timing(self) -> Timing {
        Timing::of(self.nanoseconds, self.laps)
    }
}
