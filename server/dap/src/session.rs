//! One launch: its cases or its program, run one after another, and the requests about them.

mod backward;
mod editing;
mod forward;
mod hits;
mod inspect;
mod report;
mod values;

use std::sync::Arc;
use std::time::Duration;

use prova_exec::{Action, Counts, Event, Failure, Outcome, Program, Verdict, microseconds};
use prova_messages::debugger as say;
use prova_project::Project;
use serde_json::{Value, json};

use self::forward::{Direction, Motion};
use self::hits::Traps;
pub(crate) use self::report::report_unstarted;
use self::values::Handle;
use crate::adapter::{Adapter, guarded};
use crate::evaluate::Evaluator;
use crate::launch::{Cases, Target};
use crate::machine::{Ending, Machine};
use crate::outside::Outside;
use crate::points::Points;
use crate::protocol::{self, Answer, Launch, Request, THREAD};
use crate::timeline::Timeline;

pub(crate) struct Session<'a, 'db> {
    adapter: &'a mut Adapter,
    project: &'db Project,
    launch: Launch,
    target: Target,
    program: Arc<Program>,
    points: Points,
    traps: Traps,
    evaluator: Evaluator<'db>,
    /// Of the case or program that has started and not ended.
    timeline: Option<Timeline>,
    state: State,
    /// The index of that case, or of the next.
    case: usize,
    counts: Counts,
    total_time: Duration,
    /// What each `variablesReference` stands for, from 1, until the program moves.
    handles: Vec<Handle>,
}

enum State {
    Configuring,
    Moving(Motion),
    /// A step back or a reverse continue, which is answered before it is done.
    Returning(backward::Goal),
    Stopped(Option<Arc<Failure>>),
    Ended,
}

impl<'a, 'db> Session<'a, 'db> {
    pub fn new(
        adapter: &'a mut Adapter,
        project: &'db Project,
        linked: cadencia_compiler::Program<'db>,
        target: Target,
        launch: Launch,
    ) -> Self {
        let program = match &target {
            Target::Cases(Cases { plan, .. }) => plan.program.clone(),
            Target::Program { program, .. } => program.clone(),
        };
        Self {
            evaluator: Evaluator::new(
                project,
                linked,
                adapter.client.clone(),
                adapter.inbox.clone(),
            ),
            adapter,
            project,
            launch,
            target,
            points: Points::of(program.clone()),
            program,
            traps: Traps::default(),
            timeline: None,
            state: State::Configuring,
            case: 0,
            counts: Counts::default(),
            total_time: Duration::ZERO,
            handles: Vec::new(),
        }
    }

    pub fn serve(mut self) {
        if let Target::Cases(Cases { plan, .. }) = &self.target {
            let (total, seed) = (plan.cases.len(), plan.options.seed);
            self.adapter.client.test_events(&[Event::SuiteStarted { total, seed }]);
        }
        self.set_traps();
        while !matches!(self.state, State::Ended) {
            if self.adapter.is_closing() {
                return self.cancel();
            }
            let incoming = match self.state {
                // What the client asks next is about where these lead.
                State::Configuring if self.adapter.is_configured => None,
                State::Returning(_) => None,
                _ if self.can_run() => self.adapter.inbox.poll(),
                _ => Some(self.adapter.inbox.wait()),
            };
            match incoming.map(|incoming| self.adapter.accept(incoming)) {
                Some(Some(request)) => self.handle(&request),
                Some(None) => {}
                None => self.work(),
            }
        }
    }

    fn can_run(&self) -> bool {
        let is_waiting = |it: &Timeline| it.outside.is_waiting_for_input() && it.is_at_frontier();
        matches!(self.state, State::Moving(_)) && !self.timeline.as_ref().is_some_and(is_waiting)
    }

    fn work(&mut self) {
        let result = guarded(|| {
            match self.state {
                State::Configuring => self.start_next(),
                State::Moving(motion) => self.advance(motion),
                State::Returning(goal) => self.go_back(goal),
                State::Stopped(_) | State::Ended => {}
            }
            Ok(())
        });
        if let Err(reason) = result {
            let failure = Failure::saying(self.adapter.client.text(&reason));
            self.finish(Ending::Verdict(Verdict::failing(Outcome::RunnerError, failure)));
        }
    }

    fn handle(&mut self, request: &Request) {
        // The client hears how the run ended before the answer that lets it stop listening.
        if request.command == "disconnect" {
            self.cancel();
        }
        let answer = guarded(|| self.answer(request));
        self.adapter.client.respond(request, answer);
        match (&*request.command, &self.state) {
            ("pause", State::Moving(_)) => self.pause(),
            ("terminate", _) => self.cancel(),
            ("setBreakpoints", _) => self.set_traps(),
            _ => {}
        }
    }

    fn answer(&mut self, request: &Request) -> Answer {
        let is_stopped = matches!(self.state, State::Stopped(_));
        match &*request.command {
            "threads" => Ok(json!({ "threads": [{ "id": THREAD, "name": self.title() }] })),
            "pause" => Ok(Value::Null),
            "evaluate" if !is_stopped => self.type_input(request.parse()?),
            _ if !is_stopped => self.adapter.answer(request, Some(self.project)),
            "continue" => {
                self.leave_for(State::Moving(Motion::Continue));
                Ok(json!({ "allThreadsContinued": true }))
            }
            "next" => self.step(Direction::Over, request.parse()?),
            "stepIn" => self.step(Direction::In, request.parse()?),
            "stepOut" => self.step(Direction::Out, request.parse()?),
            "stepBack" => {
                let goal = match is_fine(&request.parse()?) {
                    true => backward::Goal::Statement,
                    false => backward::Goal::Line,
                };
                self.leave_for(State::Returning(goal));
                Ok(Value::Null)
            }
            "reverseContinue" => {
                self.leave_for(State::Returning(backward::Goal::Breakpoint));
                Ok(Value::Null)
            }
            "stackTrace" => self.stack_trace(request.parse()?),
            "scopes" => self.scopes(request.parse()?),
            "variables" => self.variables(request.parse()?),
            "exceptionInfo" => self.exception_info(),
            "evaluate" => self.evaluate(request.parse()?),
            "setVariable" => self.set_variable(request.parse()?),
            _ => self.adapter.answer(request, Some(self.project)),
        }
    }

    fn leave_for(&mut self, state: State) {
        self.handles.clear();
        self.state = state;
    }

    fn timeline(&self) -> Answer<&Timeline> {
        self.timeline.as_ref().ok_or_else(say::not_stopped)
    }

    fn title(&self) -> &str {
        match &self.target {
            Target::Cases(Cases { plan, .. }) => {
                &plan.cases[self.case.min(plan.cases.len() - 1)].id
            }
            Target::Program { .. } => "principal",
        }
    }

    /// Starts the program or the next case that can run, or ends the session if there is none.
    fn start_next(&mut self) {
        let (client, interrupt) = (self.adapter.client.clone(), self.adapter.inbox.interrupt());
        let timeline = match &self.target {
            Target::Program { program, entry, options } => Timeline::new(
                Machine::of_program(program, *entry, options, interrupt),
                Outside::of_program(client, program, &self.launch),
                Duration::MAX,
            ),
            Target::Cases(Cases { plan, .. }) => {
                let plan = plan.clone();
                while let Some(Action::Report(verdict)) =
                    plan.cases.get(self.case).map(|it| &it.action)
                {
                    self.report_case(*verdict.clone());
                }
                let Some(case) = plan.cases.get(self.case) else { return self.end_suite() };
                client.test_events(&[Event::CaseStarted { id: case.id.clone(), index: self.case }]);
                Timeline::new(
                    Machine::of_case(&plan, self.case, interrupt),
                    Outside::of_case(client, &plan, self.case),
                    case.timeout,
                )
            }
        };
        self.timeline = Some(timeline);
        self.adapter.breakpoints.forget_hits_after(0);
        let stops_at_once = std::mem::take(&mut self.launch.stop_on_entry) && !self.launch.no_debug;
        self.state =
            State::Moving(if stops_at_once { Motion::Enter("entry") } else { Motion::Continue });
    }

    fn finish(&mut self, ending: Ending) {
        let time = self.timeline.as_ref().map_or(Duration::ZERO, |it| it.clock.elapsed);
        self.timeline.take().into_iter().for_each(|timeline| timeline.outside.close());
        match (ending, &self.target) {
            (Ending::Verdict(verdict), Target::Cases(_)) => {
                self.total_time += time;
                self.report_case(verdict.lasting(time));
                self.start_next();
            }
            (Ending::Verdict(verdict), Target::Program { .. }) => {
                verdict.failure.inspect(|failure| self.show_failure(failure));
                self.end(Some(1));
            }
            (Ending::ExitCode(code), _) => self.end(Some(code)),
        }
    }

    /// Ends the run before its time.
    fn cancel(&mut self) {
        self.timeline.take().into_iter().for_each(|timeline| timeline.outside.close());
        let Target::Cases(Cases { plan, .. }) = &self.target else { return self.end(None) };
        for _ in self.case..plan.cases.len() {
            self.report_case(Verdict::of(Outcome::Cancelled));
        }
        self.end_suite();
    }

    fn end_suite(&mut self) {
        let (duration_us, counts) = (microseconds(self.total_time), self.counts);
        self.adapter.client.test_events(&[Event::SuiteFinished { duration_us, counts }]);
        self.end((counts.cancelled == 0).then_some(i64::from(counts.failures() > 0)));
    }

    fn end(&mut self, exit_code: Option<i64>) {
        if let Some(code) = exit_code {
            self.adapter.client.event("exited", json!({ "exitCode": code as i32 }));
        }
        self.adapter.client.event("terminated", json!({}));
        self.state = State::Ended;
    }
}

/// Whether a step should stop at every statement, and not only on another line.
fn is_fine(step: &protocol::Step) -> bool {
    step.granularity.as_deref() == Some("instruction")
}
