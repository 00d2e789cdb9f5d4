//! The adapter's life outside a launch, and what it keeps from one to the next.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use prova_exec::panic_text;
use prova_messages::{Message, debugger as say};
use prova_project::Project;
use serde_json::{Value, json};

use crate::breakpoints::Breakpoints;
use crate::client::Client;
use crate::inbox::{Inbox, Incoming};
use crate::launch;
use crate::protocol::{Answer, Request, SetBreakpoints, SetExceptionBreakpoints};

const ASSERTIONS: &str = "assertion";
const ERRORS: &str = "error";

pub(crate) struct Adapter {
    pub client: Rc<Client>,
    pub inbox: Arc<Inbox>,
    pub breakpoints: Breakpoints,
    pub stops_at_assertions: bool,
    pub stops_at_errors: bool,
    /// The client has set its breakpoints, so a launched program may start.
    pub is_configured: bool,
    is_closing: bool,
}

impl Adapter {
    pub fn new(inbox: Arc<Inbox>) -> Self {
        Self {
            client: Rc::new(Client::new()),
            inbox,
            breakpoints: Breakpoints::default(),
            stops_at_assertions: true,
            stops_at_errors: true,
            is_configured: false,
            is_closing: false,
        }
    }

    pub fn serve(mut self) {
        while !self.is_closing() {
            let Some(request) = self.accept(self.inbox.wait()) else { continue };
            if request.command == "launch" {
                if let Err(reason) = guarded(|| launch::launch(&mut self, &request)) {
                    self.client.respond(&request, Err(reason));
                }
                continue;
            }
            let answer = guarded(|| self.answer(&request, None));
            self.client.respond(&request, answer);
            if request.command == "initialize" {
                self.client.event("initialized", json!({}));
            }
        }
    }

    pub fn is_closing(&self) -> bool {
        self.is_closing || self.client.is_gone()
    }

    /// Deals with whatever is not a request.
    pub fn accept(&mut self, incoming: Incoming) -> Option<Request> {
        match incoming {
            Incoming::Request(request) => return Some(request),
            Incoming::Malformed(reason) => self.client.note(&say::malformed_message(reason)),
            Incoming::Closed => self.is_closing = true,
        }
        None
    }

    /// The requests that need no running program. `project` is the launched one.
    pub fn answer(&mut self, request: &Request, project: Option<&Project>) -> Answer {
        match &*request.command {
            "initialize" => {
                self.client.introduce(&request.parse()?);
                return Ok(self.capabilities());
            }
            "setBreakpoints" => return self.set_breakpoints(request.parse()?, project),
            "setExceptionBreakpoints" => {
                let SetExceptionBreakpoints { filters } = request.parse()?;
                self.stops_at_assertions = filters.iter().any(|filter| filter == ASSERTIONS);
                self.stops_at_errors = filters.iter().any(|filter| filter == ERRORS);
            }
            "configurationDone" => self.is_configured = true,
            "threads" => return Ok(json!({ "threads": [] })),
            "disconnect" => self.is_closing = true,
            "terminate" => {}
            "launch" => return Err(say::already_launched()),
            "continue" | "next" | "stepIn" | "stepOut" | "stepBack" | "reverseContinue"
            | "pause" | "stackTrace" | "scopes" | "variables" | "setVariable" | "evaluate"
            | "exceptionInfo" => return Err(say::not_stopped()),
            other => return Err(say::unknown_command(other)),
        }
        Ok(Value::Null)
    }

    fn set_breakpoints(&mut self, wanted: SetBreakpoints, project: Option<&Project>) -> Answer {
        let path = launch::absolute(&wanted.source.path);
        // Until a launch brings its unsaved texts, the file on disk says where the code is.
        let on_disk = || Project::new(&launch::root_of(path.parent().unwrap_or(Path::new("/"))));
        let project = project.cloned().unwrap_or_else(on_disk);
        Ok(json!({ "breakpoints": self.breakpoints.set(&path, wanted, &project, &self.client) }))
    }

    fn capabilities(&self) -> Value {
        let filter = |filter: &str, label: Message| json!({ "filter": filter, "label": self.client.text(&label), "default": true });
        json!({
            "supportsConfigurationDoneRequest": true,
            "supportsConditionalBreakpoints": true,
            "supportsHitConditionalBreakpoints": true,
            "supportsLogPoints": true,
            "supportsEvaluateForHovers": true,
            "supportsClipboardContext": true,
            "supportsStepBack": true,
            "supportsSteppingGranularity": true,
            "supportsSetVariable": true,
            "supportsExceptionInfoRequest": true,
            "supportsDelayedStackTraceLoading": true,
            "supportsTerminateRequest": true,
            "exceptionBreakpointFilters": [
                filter(ASSERTIONS, say::failed_assertions()),
                filter(ERRORS, say::uncaught_errors()),
            ],
        })
    }
}

/// Turns a panic into an answer, so that the adapter goes on.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Answer<T>) -> Answer<T> {
    let result = catch_unwind(AssertUnwindSafe(work));
    result.unwrap_or_else(|panic| Err(say::internal_error(panic_text(&*panic))))
}
