//! A debugged case's time limit, which is judged by what a normal run would have spent.
//!
//! Debug code is slower by a factor that depends on the program, so its own time is only an upper
//! bound. When that bound reaches the limit, the case's optimised code is run against the tape, and
//! its time counts instead, with the time that the outside took. Most sessions never get that far.

use std::sync::Arc;
use std::time::{Duration, Instant};

use cadencia_vm::{Context, Host, HostError, Reply, Request};
use prova_exec::{CaseHost, CaseRun, Output, Plan, Progress, World};

use crate::inbox::{Alarm, Inbox};
use crate::tape::{Lack, Tape};

pub(crate) struct Clock {
    /// How long the debug code has run, without pauses and replays.
    pub elapsed: Duration,
    limit: Duration,
    /// How much longer it can run before the limit is in doubt.
    left: Duration,
    stand_in: Option<StandIn>,
}

/// The optimised run. It goes only as far as the tape has answers.
struct StandIn {
    run: CaseRun,
    /// Never asked for anything.
    world: World,
    cursor: usize,
    elapsed: Duration,
}

impl Clock {
    pub fn new(limit: Duration) -> Self {
        Self { elapsed: Duration::ZERO, limit, left: limit, stand_in: None }
    }

    pub fn deadline(&self) -> Option<Instant> {
        Instant::now().checked_add(self.left)
    }

    pub fn charge(&mut self, time: Duration) {
        self.elapsed += time;
        self.left = self.left.saturating_sub(time);
    }

    /// Whether a normal run would time out. `optimised` plans that run, as its only case. A request
    /// cuts the measuring short, and the next call goes on with it.
    pub fn has_run_out(
        &mut self,
        tape: &Tape,
        inbox: &Inbox,
        optimised: impl FnOnce() -> Plan,
    ) -> bool {
        if !self.left.is_zero() {
            return false;
        }
        let allowed = self.limit.saturating_sub(tape.waited);
        let StandIn { run, world, cursor, elapsed } =
            self.stand_in.get_or_insert_with(|| StandIn::new(optimised().into(), inbox));
        let host = &mut Listener { tape, cursor, world, lack: None };
        let start = Instant::now();
        let deadline = start.checked_add(allowed.saturating_sub(*elapsed));
        let has_finished = inbox.under(Alarm { on_request: true, deadline }, || {
            loop {
                match run.resume(host) {
                    Progress::Paused | Progress::Failed(_) => {}
                    Progress::Interrupted => break false,
                    Progress::Finished(_) => break true,
                }
            }
        });
        *elapsed += start.elapsed();
        match host.lack {
            _ if *elapsed >= allowed => return true,
            // With nothing to measure by, the upper bound decides.
            Some(Lack::Lost) => return true,
            Some(Lack::NotYet) => self.left = allowed - *elapsed,
            None if has_finished => self.left = Duration::MAX,
            None => {}
        }
        false
    }
}

impl StandIn {
    fn new(plan: Arc<Plan>, inbox: &Inbox) -> Self {
        let output = Output::default();
        output.reset(plan.options.max_output);
        Self {
            run: CaseRun::new(plan.clone(), 0, inbox.interrupt()),
            world: World::new(plan, 0, output),
            cursor: 0,
            elapsed: Duration::ZERO,
        }
    }
}

/// The stand-in's host.
struct Listener<'a> {
    tape: &'a Tape,
    cursor: &'a mut usize,
    world: &'a World,
    lack: Option<Lack>,
}

impl Host for Listener<'_> {
    fn request(&mut self, request: Request, _: &Context) -> Result<Reply, HostError> {
        let recorded = self.tape.recorded(*self.cursor, request);
        *self.cursor += usize::from(recorded.is_ok());
        recorded.unwrap_or_else(|lack| {
            self.lack = Some(lack);
            Err(HostError::Interrupted)
        })
    }
}

impl CaseHost for Listener<'_> {
    fn world(&self) -> &World {
        self.world
    }
}

#[cfg(test)]
mod tests {
    use cadencia_compiler::Mode;
    use prova_project::{Project, Settings};

    use super::*;

    const LIMIT: Duration = Duration::from_secs(3600);

    /// What is left to a case whose debug code has used the whole limit, if anything is.
    fn reprieve(body: &str, tape: &Tape) -> Option<Duration> {
        let root = std::path::absolute("no-such-project").unwrap();
        let (mut project, settings) = (Project::new(&root), Settings::default());
        project.set_overlay(&root.join("a.pulso"), format!("teste \"t\" {{ {body} }}").into());
        let ids = ["a.pulso::t".to_owned()];
        let cases = project.select_ids(Some(&ids), &[], &settings, &|_| Vec::new(), &|catalog| {
            project.expand(catalog, &settings)
        });
        let plan = || project.plan(&cases.ok().unwrap(), &settings, Mode::Normal);
        let mut clock = Clock::new(LIMIT);
        clock.charge(LIMIT);
        (!clock.has_run_out(tape, &Inbox::default(), plan)).then_some(clock.left)
    }

    #[test]
    fn slow_debug_code_does_not_time_out_a_case_that_ends_in_time() {
        assert_eq!(reprieve("assert_eq(1, 2)", &Tape::default()), Some(Duration::MAX));
    }

    #[test]
    fn debug_code_decides_once_the_start_of_the_tape_is_lost() {
        assert!(reprieve("imprimir(1)", &Tape::default()).is_some());
        assert_eq!(reprieve("imprimir(1)", &Tape::without_its_start()), None);
    }

    #[test]
    fn the_time_that_the_outside_took_counts_in_full() {
        let mut tape = Tape::default();
        tape.waited = LIMIT / 2;
        assert!(reprieve("imprimir(1)", &tape).is_some_and(|left| left <= LIMIT / 2));
        tape.waited = LIMIT;
        assert_eq!(reprieve("imprimir(1)", &tape), None);
    }
}
