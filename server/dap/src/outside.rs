//! What a debugged program really touches: a case's world or the real one, and the debug console.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use cadencia_vm::{Context, Host, HostError, Reply, Request, Stream};
use prova_exec::{CaseId, Event, Output, Plan, Program, RealHost, World};
use prova_messages::debugger as say;

use crate::client::Client;
use crate::launch::absolute;
use crate::protocol::Launch;

/// Typed alone in the debug console, it ends a program's input.
pub(crate) const END_OF_INPUT: &str = "^D";

pub(crate) struct Outside {
    client: Rc<Client>,
    pub setting: Setting,
}

pub(crate) enum Setting {
    Case { world: Box<World>, output: Output, id: CaseId, index: usize },
    Program { host: Box<RealHost<'static>>, console: Console },
}

/// A program's standard streams.
#[derive(Default)]
pub(crate) struct Console {
    written: Vec<(Stream, String)>,
    typed: String,
    /// How much of `typed` was read.
    read: usize,
    has_input_ended: bool,
    is_waiting: bool,
    /// What is left of a `tempo.dormir` that was interrupted.
    sleep_left: Option<Duration>,
}

impl Outside {
    pub fn of_case(client: Rc<Client>, plan: &Arc<Plan>, index: usize) -> Self {
        let output = Output::default();
        output.reset(plan.options.max_output);
        let world = Box::new(World::new(plan.clone(), index, output.clone()));
        let id = plan.cases[index].id.clone();
        Self { client, setting: Setting::Case { world, output, id, index } }
    }

    pub fn of_program(client: Rc<Client>, program: &Arc<Program>, launch: &Launch) -> Self {
        let mut host = Box::new(RealHost::new(program.clone()).owning_processes());
        host.arguments = launch.args.iter().map(Into::into).collect();
        host.folder = launch.cwd.as_deref().map_or_else(|| program.root().to_owned(), absolute);
        let (typed, has_input_ended) =
            (launch.input.clone().unwrap_or_default(), launch.input.is_some());
        let console = Console { typed, has_input_ended, ..Console::default() };
        Self { client, setting: Setting::Program { host, console } }
    }

    pub fn is_waiting_for_input(&self) -> bool {
        matches!(&self.setting, Setting::Program { console, .. } if console.is_waiting)
    }

    /// The read that it waits for may no longer happen.
    pub fn stop_waiting(&mut self) {
        if let Setting::Program { console, .. } = &mut self.setting {
            console.is_waiting = false;
        }
    }

    /// Gives the program a line of input, and says whether it takes any.
    pub fn type_line(&mut self, line: &str) -> bool {
        let Setting::Program { console, .. } = &mut self.setting else { return false };
        if console.has_input_ended {
            return false;
        }
        console.is_waiting = false;
        console.has_input_ended = line == END_OF_INPUT;
        if !console.has_input_ended {
            console.typed.extend([line, "\n"]);
        }
        true
    }

    /// Shows what was written so far.
    pub fn flush(&mut self) {
        match &mut self.setting {
            Setting::Case { output, .. } => {
                let text = output.take();
                self.show_case_output(text);
            }
            Setting::Program { console, .. } => {
                for (stream, text) in console.written.drain(..) {
                    let category = if stream == Stream::Stdout { "stdout" } else { "stderr" };
                    self.client.output(category, &text);
                }
            }
        }
    }

    /// Shows the rest of the output, and ends the processes that are left.
    pub fn close(mut self) {
        self.flush();
        if let Setting::Case { output, .. } = &self.setting {
            self.show_case_output(output.finish(self.client.lang.get()));
        }
    }

    fn show_case_output(&self, text: String) {
        if let (Setting::Case { id, index, .. }, false) = (&self.setting, text.is_empty()) {
            self.client.output("stdout", &text);
            self.client.test_events(&[Event::Stdout { id: id.clone(), index: *index, text }]);
        }
    }
}

impl Host for Outside {
    fn request(&mut self, request: Request, context: &Context) -> Result<Reply, HostError> {
        use Request::{Execute, ReadInput, ReadLine, Sleep};
        if matches!(request, Execute { .. } | Sleep { .. } | ReadLine | ReadInput) {
            self.flush();
        }
        let (host, console) = match &mut self.setting {
            Setting::Case { world, .. } => return world.request(request, context),
            Setting::Program { host, console } => (host, console),
        };
        match request {
            Request::Write { stream, text } => Ok(console.write(stream, text)),
            ReadLine | ReadInput => console.read(request == ReadLine).ok_or_else(|| {
                if !std::mem::replace(&mut console.is_waiting, true) && console.typed.is_empty() {
                    self.client.note(&say::waiting_for_input(END_OF_INPUT));
                }
                HostError::Interrupted
            }),
            Sleep { milliseconds } => {
                let left = console.sleep_left.take().unwrap_or(Duration::from_millis(milliseconds));
                let (start, milliseconds) = (Instant::now(), left.as_millis() as u64);
                host.request(Sleep { milliseconds }, context).inspect_err(|_| {
                    console.sleep_left = Some(left.saturating_sub(start.elapsed()))
                })
            }
            _ => host.request(request, context),
        }
    }
}

impl Console {
    fn write(&mut self, stream: Stream, text: &str) -> Reply {
        match self.written.last_mut() {
            Some((last, written)) if *last == stream => written.push_str(text),
            _ => self.written.push((stream, text.to_owned())),
        }
        Reply::Done
    }

    /// `None` while more must be typed.
    fn read(&mut self, is_line: bool) -> Option<Reply> {
        let unread = &self.typed[self.read..];
        let line_end = is_line.then(|| unread.find('\n')).flatten().map(|end| end + 1);
        let text = &unread[..line_end.or(self.has_input_ended.then_some(unread.len()))?];
        self.read += text.len();
        Some(if is_line && text.is_empty() { Reply::Nothing } else { Reply::Text(text.to_owned()) })
    }
}
