//! The runs that are going, and their events on the way to the client.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use lsp_types::Url;
use parking_lot::{Condvar, Mutex};
use prova_exec::{Cancel, Counts, Event, Location, Pool};
use prova_ide::Recorder;
use prova_ide::runs::{ForeignRun, Run};
use serde::Serialize;
use serde_json::{Value, json};

use crate::project::OpenProject;
use crate::protocol::{TEST_EVENTS, TestEvents};
use crate::refresh::Job;
use crate::server::Server;
use crate::view::View;

/// How often a long run has the client ask for its lenses again.
const LENS_INTERVAL: Duration = Duration::from_millis(500);

pub struct Runs {
    pub pool: Pool,
    active: Arc<Active>,
    next_id: AtomicU64,
    is_closed: AtomicBool,
    /// The debugger's, by id.
    pub foreign: Mutex<HashMap<String, ForeignRun>>,
}

#[derive(Default)]
struct Active {
    by_id: Mutex<HashMap<String, Cancel>>,
    /// A run frees its id just before its last event, and keeps its ticket until that is sent.
    tickets: Mutex<usize>,
    has_shrunk: Condvar,
}

/// Stands for a run from its request to its end.
pub struct Ticket {
    pub id: String,
    pub cancel: Cancel,
    active: Arc<Active>,
}

impl Ticket {
    fn free_id(&self) {
        let mut by_id = self.active.by_id.lock();
        if by_id.get(&self.id).is_some_and(|own| Arc::ptr_eq(own.flag(), self.cancel.flag())) {
            by_id.remove(&self.id);
        }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.free_id();
        *self.active.tickets.lock() -= 1;
        self.active.has_shrunk.notify_all();
    }
}

impl Runs {
    pub fn new() -> Self {
        // With a worker to spare, one endless test does not hold up all the others.
        let workers = std::thread::available_parallelism().map_or(1, usize::from).max(2);
        let (active, next_id, is_closed, foreign) = Default::default();
        Self { pool: Pool::new(workers), active, next_id, is_closed, foreign }
    }

    /// `None` if a run with that id has not ended.
    pub fn register(&self, id: &str, cancel: Cancel) -> Option<Ticket> {
        let mut by_id = self.active.by_id.lock();
        if by_id.contains_key(id) {
            return None;
        }
        if self.is_closed.load(Ordering::Relaxed) {
            cancel.cancel();
        }
        by_id.insert(id.to_owned(), cancel.clone());
        *self.active.tickets.lock() += 1;
        Some(Ticket { id: id.to_owned(), cancel, active: self.active.clone() })
    }

    /// For a run that the server starts.
    pub fn register_own(&self, prefix: &str, cancel: Cancel) -> Ticket {
        loop {
            let id = format!("{prefix}-{}", self.next_id.fetch_add(1, Ordering::Relaxed));
            if let Some(ticket) = self.register(&id, cancel.clone()) {
                return ticket;
            }
        }
    }

    pub fn cancel(&self, id: &str) {
        self.active.by_id.lock().get(id).into_iter().for_each(Cancel::cancel);
    }

    pub fn cancel_all(&self) {
        self.active.by_id.lock().values().for_each(Cancel::cancel);
    }

    pub fn is_idle(&self) -> bool {
        self.active.by_id.lock().is_empty()
    }

    /// Cancels every run, later ones too, and waits for their processes to be ended.
    pub fn close(&self, patience: Duration) {
        self.is_closed.store(true, Ordering::Relaxed);
        self.cancel_all();
        let mut tickets = self.active.tickets.lock();
        self.active.has_shrunk.wait_while_for(&mut tickets, |tickets| *tickets > 0, patience);
    }
}

/// Follows a run on its thread.
pub trait Observer: Send + 'static {
    fn advanced(&mut self, _events: &[Event]) {}
    fn ended(self, counts: Counts);
}

impl Observer for () {
    fn ended(self, _: Counts) {}
}

/// Where a run's events go.
pub struct Channel {
    pub run_id: String,
    pub project: Arc<OpenProject>,
    pub view: Arc<View>,
}

impl Server {
    pub fn execute(
        self: &Arc<Self>,
        Run { plan, mut recorder }: Run,
        ticket: Ticket,
        (project, view): (Arc<OpenProject>, Arc<View>),
        mut observer: impl Observer,
    ) {
        let server = self.clone();
        let channel = Channel { run_id: ticket.id.clone(), project, view };
        std::thread::spawn(move || {
            let mut lenses_at = Instant::now();
            let counts = server.runs.pool.run(&plan, &ticket.cancel, |events| {
                if lenses_at.elapsed() > LENS_INTERVAL {
                    lenses_at = Instant::now();
                    server.lanes.add([Job::RefreshLenses]);
                }
                observer.advanced(&events);
                if is_last(&events) {
                    ticket.free_id();
                }
                server.report(&channel, &mut recorder, &events);
            });
            drop(ticket);
            observer.ended(counts);
        });
    }

    /// Records `events`, and sends them.
    pub fn report(&self, channel: &Channel, recorder: &mut Recorder, events: &[Event]) {
        let Channel { run_id, project, view } = channel;
        let changed = recorder.record(events);
        if let Some(Some(covered)) = is_last(events).then(|| recorder.finish_coverage()) {
            crate::handlers::coverage::announce(self, channel, covered);
        }
        let root: Url = view.folders.uri(&project.root);
        let placed = events.iter().map(|event| placed(view, event)).collect();
        self.outbox
            .notify_raw(TEST_EVENTS, TestEvents { run_id: run_id.clone(), root, events: placed });
        self.lanes.recheck(view, changed);
        if is_last(events) {
            self.lanes.add([Job::RefreshLenses]);
            // What was edited during the run is outdated already.
            if project.host.lock().touch_if_changed_since(view.revision, recorder.files()) {
                self.lanes.add([Job::Settle(project.root.clone())]);
            }
        }
    }
}

pub fn is_last(events: &[Event]) -> bool {
    matches!(events.last(), Some(Event::SuiteFinished { .. }))
}

#[derive(Serialize)]
#[serde(untagged)]
enum Placed<'a> {
    Plain(&'a Event),
    WithFailure(Value),
}

/// `event` with a `uri` and a `range` in its failure and in each frame.
fn placed<'a>(view: &View, event: &'a Event) -> Placed<'a> {
    let Event::CaseFinished { verdict, .. } = event else { return Placed::Plain(event) };
    let Some(failure) = &verdict.failure else { return Placed::Plain(event) };
    let place = |json: &mut Value, location: &Location| {
        if let Some(span) = &location.span {
            let location = view.location(span);
            (json["uri"], json["range"]) = (json!(location.uri), json!(location.range));
        }
    };
    let mut json = json!(event);
    failure.location.iter().for_each(|location| place(&mut json["failure"], location));
    for (index, frame) in failure.stack.iter().enumerate() {
        place(&mut json["failure"]["stack"][index], &frame.location);
    }
    Placed::WithFailure(json)
}
