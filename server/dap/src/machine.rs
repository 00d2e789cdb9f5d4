//! A case or a program at one moment of its run. A clone is a checkpoint.

use std::sync::Arc;

use cadencia_vm::{FunctionId, Interrupt, Pause, Stop, Vm};
use prova_exec::{CaseHost, CaseRun, Failure, Options, Plan, Program, Progress, Verdict};
use prova_messages::Lang;

use crate::outside::Outside;
use crate::tape::{Player, Tape};

/// Moments are ordered as they happen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment {
    /// How many statements have begun.
    pub statement: u64,
    /// The last of them has run in part, as at a failure.
    pub is_midway: bool,
}

impl Moment {
    pub fn at(statement: u64) -> Self {
        Self { statement, is_midway: false }
    }
}

#[derive(Clone)]
pub(crate) struct Machine {
    subject: Subject,
    /// How much of the tape it has played.
    pub cursor: usize,
    is_midway: bool,
}

#[derive(Clone)]
enum Subject {
    Case(Box<CaseRun>),
    Program(Box<ProgramRun>),
}

#[derive(Clone)]
struct ProgramRun {
    vm: Vm,
    program: Arc<Program>,
    lang: Lang,
    /// `principal`, until it is called.
    entry: Option<FunctionId>,
    has_failed: bool,
}

/// Why [`Machine::resume`] returned.
pub(crate) enum Halt {
    Paused,
    Interrupted,
    /// Its frames are still alive.
    Failed(Arc<Failure>),
    Ended(Ending),
}

pub(crate) enum Ending {
    Verdict(Verdict),
    ExitCode(i64),
}

impl Machine {
    pub fn of_case(plan: &Arc<Plan>, index: usize, interrupt: Interrupt) -> Self {
        Self::new(Subject::Case(Box::new(CaseRun::new(plan.clone(), index, interrupt))))
    }

    pub fn of_program(
        program: &Arc<Program>,
        entry: FunctionId,
        options: &Options,
        interrupt: Interrupt,
    ) -> Self {
        Self::new(Subject::Program(Box::new(ProgramRun {
            vm: Vm::new(program.image().clone(), options.limits(), interrupt),
            program: program.clone(),
            lang: options.lang,
            entry: Some(entry),
            has_failed: false,
        })))
    }

    fn new(subject: Subject) -> Self {
        Self { subject, cursor: 0, is_midway: false }
    }

    pub fn vm(&self) -> &Vm {
        match &self.subject {
            Subject::Case(case) => case.vm(),
            Subject::Program(program) => &program.vm,
        }
    }

    pub fn vm_mut(&mut self) -> &mut Vm {
        match &mut self.subject {
            Subject::Case(case) => case.vm_mut(),
            Subject::Program(program) => &mut program.vm,
        }
    }

    pub fn moment(&self) -> Moment {
        Moment { statement: self.vm().statements(), is_midway: self.is_midway }
    }

    pub fn resume(&mut self, pause: Pause, tape: &mut Tape, outside: &mut Outside) -> Halt {
        self.vm_mut().pause = pause;
        let host = &mut Player { tape, cursor: &mut self.cursor, outside };
        let halt = match &mut self.subject {
            Subject::Program(program) => program.resume(host),
            Subject::Case(case) => match case.resume(host) {
                Progress::Paused => Halt::Paused,
                Progress::Interrupted => Halt::Interrupted,
                Progress::Failed(failure) => Halt::Failed(failure),
                Progress::Finished(verdict) => Halt::Ended(Ending::Verdict(verdict)),
            },
        };
        self.is_midway = !matches!(halt, Halt::Paused);
        halt
    }

    /// The verdict of a case that is given up here.
    pub fn timed_out(&mut self, tape: &mut Tape, outside: &mut Outside) -> Option<Verdict> {
        let Subject::Case(case) = &mut self.subject else { return None };
        Some(case.timed_out(Player { tape, cursor: &mut self.cursor, outside }.world()))
    }
}

impl ProgramRun {
    fn resume(&mut self, host: &mut Player) -> Halt {
        let result = match self.entry.take() {
            Some(entry) => self.vm.call(entry, &[], host),
            None if self.has_failed => return Halt::Ended(Ending::ExitCode(1)),
            None => self.vm.resume(host),
        };
        match result {
            Err(Stop::Paused) => Halt::Paused,
            Err(Stop::Interrupted) => Halt::Interrupted,
            Err(Stop::Failed(failure)) => {
                self.has_failed = true;
                Halt::Failed(Arc::new(self.program.describe(&failure, self.lang)))
            }
            Err(Stop::Exited(code)) => Halt::Ended(Ending::ExitCode(code)),
            Err(Stop::OutOfSteps) => Halt::Ended(Ending::ExitCode(1)),
            Ok(()) | Err(Stop::Ignored(_) | Stop::Discarded) => Halt::Ended(Ending::ExitCode(0)),
        }
    }
}
