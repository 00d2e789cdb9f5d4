//! The client's requests, and the two things that interrupt a running VM: one of those arriving,
//! and a deadline.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use cadencia_vm::Interrupt;
use prova_exec::Cancel;
use prova_framing::Frame;

use crate::protocol::Request;

const TICK: Duration = Duration::from_millis(10);

pub(crate) enum Incoming {
    Request(Request),
    /// With what is wrong with it.
    Malformed(String),
    Closed,
}

impl Incoming {
    fn ends_the_run(&self) -> bool {
        match self {
            Self::Request(request) => matches!(&*request.command, "disconnect" | "terminate"),
            Self::Malformed(_) => false,
            Self::Closed => true,
        }
    }

    fn is_pause(&self) -> bool {
        matches!(self, Self::Request(request) if request.command == "pause")
    }
}

#[derive(Default)]
pub(crate) struct Inbox {
    state: Mutex<State>,
    arrived: Condvar,
    interrupt: Interrupt,
}

#[derive(Default)]
struct State {
    queue: VecDeque<Incoming>,
    alarm: Alarm,
    leaving: Cancel,
}

/// What interrupts the VM that is running.
#[derive(Clone, Copy, Default)]
pub(crate) struct Alarm {
    pub on_request: bool,
    pub deadline: Option<Instant>,
}

impl Inbox {
    pub fn of_stdin() -> Arc<Self> {
        let inbox = Arc::new(Self::default());
        let (reader, clock) = (inbox.clone(), inbox.clone());
        std::thread::spawn(move || {
            while let Ok(Some(frame)) = prova_framing::read(&mut std::io::stdin().lock()) {
                reader.push(parse(&frame));
            }
            reader.push(Incoming::Closed);
        });
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(TICK);
                clock.ring_if_due(&clock.lock());
            }
        });
        inbox
    }

    pub fn interrupt(&self) -> Interrupt {
        self.interrupt.clone()
    }

    pub fn poll(&self) -> Option<Incoming> {
        self.lock().queue.pop_front()
    }

    pub fn wait(&self) -> Incoming {
        let waiting = self.arrived.wait_while(self.lock(), |state| state.queue.is_empty());
        let mut state = waiting.unwrap_or_else(PoisonError::into_inner);
        state.queue.pop_front().unwrap_or(Incoming::Closed)
    }

    /// Whether a long search through the past should be cut short.
    pub fn has_urgent_request(&self) -> bool {
        self.lock().queue.iter().any(|it| it.is_pause() || it.ends_the_run())
    }

    /// For work on the executor's pool, which must end when the client gives the run up.
    pub fn cancelled_on_leaving(&self) -> Cancel {
        let mut state = self.lock();
        state.leaving = Cancel::default();
        if state.queue.iter().any(Incoming::ends_the_run) {
            state.leaving.cancel();
        }
        state.leaving.clone()
    }

    /// Runs `work` with `alarm` set. At no other time is the interrupt raised.
    pub fn under<T>(&self, alarm: Alarm, work: impl FnOnce() -> T) -> T {
        self.set(alarm);
        let result = work();
        self.set(Alarm::default());
        result
    }

    fn set(&self, alarm: Alarm) {
        let mut state = self.lock();
        state.alarm = alarm;
        self.interrupt.clear();
        if alarm.on_request && !state.queue.is_empty() {
            self.interrupt.raise();
        }
    }

    fn push(&self, incoming: Incoming) {
        let mut state = self.lock();
        if incoming.ends_the_run() {
            state.leaving.cancel();
        }
        state.queue.push_back(incoming);
        self.ring_if_due(&state);
        self.arrived.notify_one();
    }

    fn ring_if_due(&self, State { queue, alarm, .. }: &State) {
        let is_late = alarm.deadline.is_some_and(|deadline| deadline <= Instant::now());
        if is_late || (alarm.on_request && !queue.is_empty()) {
            self.interrupt.raise();
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn parse(frame: &Frame) -> Incoming {
    let Frame::Body(body) = frame else { return Incoming::Malformed("Content-Length".into()) };
    serde_json::from_slice(body)
        .map_or_else(|it| Incoming::Malformed(it.to_string()), Incoming::Request)
}
