//! Jobs that wait for a thread, least first, each at most once.

use std::collections::BTreeSet;
use std::time::Instant;

use parking_lot::{Condvar, Mutex};

pub struct Queue<J> {
    waiting: Mutex<BTreeSet<J>>,
    has_new_first: Condvar,
}

impl<J> Default for Queue<J> {
    fn default() -> Self {
        Self { waiting: Mutex::default(), has_new_first: Condvar::new() }
    }
}

impl<J: Ord> Queue<J> {
    pub fn add(&self, job: J) {
        let mut waiting = self.waiting.lock();
        if waiting.first().is_none_or(|first| job < *first) {
            self.has_new_first.notify_one();
        }
        waiting.insert(job);
    }

    /// Waits for the least job, and for the time that `not_before` gives it.
    pub fn take(&self, not_before: impl Fn(&J) -> Option<Instant>) -> J {
        let mut waiting = self.waiting.lock();
        loop {
            match waiting.first().and_then(&not_before).filter(|&time| time > Instant::now()) {
                Some(time) => _ = self.has_new_first.wait_until(&mut waiting, time),
                None => match waiting.pop_first() {
                    Some(job) => return job,
                    None => self.has_new_first.wait(&mut waiting),
                },
            }
        }
    }
}
