//! Records what the outside answered, so that running the same code again does nothing twice.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::time::{Duration, Instant};

use cadencia_vm::{Context, Host, HostError, Reply, Request};
use prova_exec::{CaseHost, World};
use rustc_hash::FxHashMap;

use crate::outside::{Outside, Setting};

type Outcome = Result<Reply, HostError>;

struct Entry {
    /// The hash of the request.
    request: u64,
    /// `None` for [`Reply::Done`], which is what every `imprimir` gets.
    outcome: Option<Box<Outcome>>,
}

#[derive(Default)]
pub(crate) struct Tape {
    entries: VecDeque<Entry>,
    /// How many were dropped from the front.
    forgotten: usize,
    bytes: usize,
    /// What was done in a future that an edit replaced. The same request gets that answer.
    spare: FxHashMap<u64, VecDeque<Entry>>,
    hasher: std::hash::RandomState,
    /// How long the outside took to answer.
    pub waited: Duration,
}

/// Why the tape has no answer.
pub(crate) enum Lack {
    NotYet,
    Lost,
}

impl Tape {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn ends_at(&self, cursor: usize) -> bool {
        cursor == self.forgotten + self.entries.len()
    }

    /// The answer at `cursor`, for a run that must not ask the outside itself.
    pub fn recorded(&self, cursor: usize, request: Request) -> Result<Outcome, Lack> {
        let index = cursor.checked_sub(self.forgotten).ok_or(Lack::Lost)?;
        let entry = self.entries.get(index).ok_or(Lack::NotYet)?;
        (entry.request == self.hasher.hash_one(request)).then(|| entry.outcome()).ok_or(Lack::Lost)
    }

    /// From `cursor` on, the program may ask for other things than it did.
    pub fn fork(&mut self, cursor: usize) {
        for entry in self.entries.drain(cursor - self.forgotten..).rev() {
            self.bytes -= entry.bytes();
            self.spare.entry(entry.request).or_default().push_front(entry);
        }
    }

    pub fn forget_before(&mut self, cursor: usize) {
        let dropped = self.entries.drain(..cursor - self.forgotten);
        self.bytes -= dropped.map(|entry| entry.bytes()).sum::<usize>();
        self.forgotten = cursor;
    }
}

#[cfg(test)]
impl Tape {
    /// One that has outgrown its limit.
    pub fn without_its_start() -> Self {
        Self { forgotten: 1, ..Self::default() }
    }
}

impl Entry {
    fn outcome(&self) -> Outcome {
        self.outcome.as_deref().cloned().unwrap_or(Ok(Reply::Done))
    }

    fn bytes(&self) -> usize {
        let held = self.outcome.as_deref().map(|outcome| match outcome {
            Ok(Reply::Text(text)) => text.len(),
            Ok(Reply::Texts(texts)) => texts.iter().map(|it| size_of::<String>() + it.len()).sum(),
            Ok(Reply::Execution(execution)) => execution.stdout.len() + execution.stderr.len(),
            _ => 0,
        });
        size_of::<Self>() + held.map_or(0, |held| size_of::<Outcome>() + held)
    }
}

/// The host of a debugged VM. It plays the tape from `cursor`, and at its end asks the outside.
pub(crate) struct Player<'a> {
    pub tape: &'a mut Tape,
    pub cursor: &'a mut usize,
    pub outside: &'a mut Outside,
}

impl Host for Player<'_> {
    fn request(&mut self, request: Request, context: &Context) -> Outcome {
        let (tape, index) = (&mut *self.tape, *self.cursor);
        if tape.ends_at(index) {
            let hash = tape.hasher.hash_one(request);
            let entry = match tape.spare.get_mut(&hash).and_then(VecDeque::pop_front) {
                Some(entry) => entry,
                None => match timed(&mut tape.waited, || self.outside.request(request, context)) {
                    Err(HostError::Interrupted) => return Err(HostError::Interrupted),
                    Ok(Reply::Done) => Entry { request: hash, outcome: None },
                    outcome => Entry { request: hash, outcome: Some(Box::new(outcome)) },
                },
            };
            tape.bytes += entry.bytes();
            tape.entries.push_back(entry);
        }
        *self.cursor += 1;
        tape.entries[index - tape.forgotten].outcome()
    }
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *total += start.elapsed();
    result
}

impl CaseHost for Player<'_> {
    fn world(&self) -> &World {
        match &self.outside.setting {
            Setting::Case { world, .. } => world,
            Setting::Program { .. } => unreachable!("only a case asks for its world"),
        }
    }
}
