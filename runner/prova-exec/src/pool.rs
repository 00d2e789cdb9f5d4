//! The threads that run cases, shared by all the runs of a process.
//!
//! Workers take cases from the [`Schedule`]. One watchdog interrupts those that are late or
//! cancelled. The thread that asked for a run only hands on its events, so a slow reader delays
//! no case and no timeout. Threads start when they are first needed.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use prova_messages::execution as text;

use crate::plan::Suite;
use crate::schedule::{Assignment, Desk, Schedule};
use crate::{Counts, Event, Failure, Outcome, Plan, Verdict, Worker, microseconds};

/// The longest that an event waits for its batch, and that a late case goes unnoticed.
const TICK: Duration = Duration::from_millis(8);
/// A case that is younger than this holds too little memory to be worth asking the system.
const MEMORY_INTERVAL: Duration = Duration::from_millis(40);

pub struct Pool(Arc<Shared>);

struct Shared {
    capacity: usize,
    schedule: Mutex<Schedule>,
    has_work: Condvar,
    has_runs: Condvar,
    watchdog: std::sync::Once,
    is_closed: AtomicBool,
}

/// Stops the runs that were given it, from any thread. Their cases end as cancelled.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// For a signal handler, which may do no more than set it.
    pub fn flag(&self) -> &Arc<AtomicBool> {
        &self.0
    }
}

impl Pool {
    /// A pool that runs at most `workers` cases at a time.
    pub fn new(workers: usize) -> Self {
        Self(Arc::new(Shared {
            capacity: workers.max(1),
            schedule: Mutex::default(),
            has_work: Condvar::new(),
            has_runs: Condvar::new(),
            watchdog: std::sync::Once::new(),
            is_closed: AtomicBool::new(false),
        }))
    }

    /// Runs `plan` to its end. `report` gets every event, in order, in batches, on this thread.
    pub fn run(&self, plan: &Arc<Plan>, cancel: &Cancel, report: impl FnMut(Vec<Event>)) -> Counts {
        self.run_together(std::slice::from_ref(plan), cancel, report)
    }

    /// As [`Self::run`], for one or more plans with the same options. The events are those of one
    /// plan with all their cases.
    pub fn run_together(
        &self,
        plans: &[Arc<Plan>],
        cancel: &Cancel,
        mut report: impl FnMut(Vec<Event>),
    ) -> Counts {
        let shared = &self.0;
        let start = Instant::now();
        let is_over = Arc::new(Condvar::new());
        let suite = Suite::new(plans);
        let order = suite.starting_order();
        let mut schedule = shared.lock();
        let run = schedule.add(suite, order, cancel.clone(), is_over.clone());
        schedule.interrupt_overdue(start);
        shared.hire(&mut schedule);
        loop {
            (schedule, _) = is_over
                .wait_timeout_while(schedule, TICK, |schedule| !schedule.is_over(run))
                .unwrap_or_else(PoisonError::into_inner);
            let mut events = schedule.take_events(run);
            if schedule.is_over(run) {
                let counts = schedule.remove(run);
                drop(schedule);
                let duration_us = microseconds(start.elapsed());
                events.push(Event::SuiteFinished { duration_us, counts });
                report(events);
                return counts;
            }
            drop(schedule);
            shared.wake_watchdog();
            if !events.is_empty() {
                report(events);
            }
            schedule = shared.lock();
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let _schedule = self.0.lock();
        self.0.is_closed.store(true, Ordering::Relaxed);
        self.0.has_work.notify_all();
        self.0.has_runs.notify_all();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Schedule> {
        self.schedule.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Wakes or starts as many workers as the runs can keep busy.
    fn hire(self: &Arc<Self>, schedule: &mut Schedule) {
        let wanted = schedule.demand();
        (0..wanted.min(schedule.idle_desks())).for_each(|_| self.has_work.notify_one());
        while schedule.idle_desks() < wanted && schedule.desks() < self.capacity {
            let (shared, desk) = (self.clone(), Desk::new(schedule.desks()));
            let own = desk.clone();
            let thread = std::thread::Builder::new().name("prova-worker".into());
            match thread.spawn(move || shared.work(&own)) {
                Ok(_) => schedule.add_desk(desk),
                Err(_) if schedule.desks() > 0 => break,
                Err(error) => panic!("no thread to run cases on: {error}"),
            }
        }
    }

    fn work(&self, desk: &Desk) {
        let mut schedule = self.lock();
        while !self.is_closed.load(Ordering::Relaxed) {
            let Some(assignment) = schedule.assign(desk) else {
                schedule = self.has_work.wait(schedule).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            drop(schedule);
            let verdict = self.attempts(&assignment, desk);
            schedule = self.lock();
            if schedule.finish(desk, verdict) {
                self.has_work.notify_all();
            }
        }
    }

    /// Runs a case as often as the plan asks, up to the first time that it does not pass.
    fn attempts(&self, Assignment { plan, index, start }: &Assignment, desk: &Desk) -> Verdict {
        let mut repetition = 0;
        let worker = &Worker { desk, restart_clock: &|| self.lock().restart_clock(desk) };
        loop {
            desk.output.reset(plan.options.max_output);
            let attempt = AssertUnwindSafe(|| crate::case::run(plan, *index, repetition, worker));
            let verdict = catch_unwind(attempt).unwrap_or_else(|panic| {
                let message = text::worker_panicked(panic_text(&*panic));
                let failure = Failure::saying(message.get(plan.options.lang));
                Verdict::failing(Outcome::RunnerError, failure)
            });
            repetition += 1;
            if verdict.outcome != Outcome::Passed || repetition >= plan.options.repeat {
                return verdict.lasting(start.elapsed());
            }
            if !self.lock().restart_clock(desk) {
                return Verdict::of(Outcome::Cancelled).lasting(start.elapsed());
            }
        }
    }

    fn wake_watchdog(self: &Arc<Self>) {
        self.watchdog.call_once(|| {
            let shared = self.clone();
            let thread = std::thread::Builder::new().name("prova-watchdog".into());
            thread.spawn(move || shared.watch()).expect("no thread to time cases on");
        });
        self.has_runs.notify_one();
    }

    fn watch(&self) {
        let mut gauge = None;
        let mut last_reading = Instant::now();
        loop {
            let is_idle = |schedule: &mut Schedule| {
                schedule.is_empty() && !self.is_closed.load(Ordering::Relaxed)
            };
            let mut schedule = (self.has_runs.wait_while(self.lock(), is_idle))
                .unwrap_or_else(PoisonError::into_inner);
            if self.is_closed.load(Ordering::Relaxed) {
                return;
            }
            let now = Instant::now();
            schedule.interrupt_overdue(now);
            let has_old_case = schedule.has_case_older_than(now - MEMORY_INTERVAL);
            drop(schedule);
            if now - last_reading >= MEMORY_INTERVAL {
                last_reading = now;
                let is_short = has_old_case
                    && gauge
                        .get_or_insert_with(MemoryGauge::new)
                        .as_mut()
                        .is_some_and(MemoryGauge::is_short);
                if self.lock().set_short_of_memory(is_short) {
                    self.has_work.notify_all();
                }
            }
            std::thread::sleep(TICK);
        }
    }
}

/// The message of a caught panic.
pub fn panic_text(panic: &(dyn std::any::Any + Send)) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("panic")
}

/// Tells when this process holds half of the machine's memory, or of its container's.
struct MemoryGauge {
    system: sysinfo::System,
    half: u64,
}

impl MemoryGauge {
    fn new() -> Option<Self> {
        let mut system = sysinfo::System::new().ok()?;
        system.refresh_memory();
        let total = system.cgroup_limits().map_or(system.total_memory(), |it| it.total_memory);
        Some(Self { system, half: total / 2 })
    }

    fn is_short(&mut self) -> bool {
        let Ok(id) = sysinfo::get_current_pid() else { return false };
        let memory = sysinfo::ProcessRefreshKind::nothing().without_tasks().with_memory();
        let own = sysinfo::ProcessesToUpdate::Some(&[id]);
        self.system.refresh_processes_specifics(own, false, memory);
        self.system.process(id).is_some_and(|it| self.half > 0 && it.memory() >= self.half)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gauge_compares_what_this_process_holds_with_its_mark() {
        let mut gauge = MemoryGauge::new().unwrap();
        assert!(gauge.half <= gauge.system.total_memory() / 2 && !gauge.is_short());
        let held = std::hint::black_box(vec![1_u8; 32 << 20]);
        gauge.half = held.len() as u64;
        assert!(gauge.is_short());
    }
}
