//! Everything that a run needs. It is made once, and then shared and never changed.

use std::cmp::Reverse;
use std::mem::replace;
use std::sync::Arc;
use std::time::Duration;

use cadencia_vm::{FunctionId, GlobalId, Limits, Value};
use prova_messages::Lang;

use crate::{CaseId, Job, Program, Property, Span, Verdict};

pub const DEFAULT_PROFILE: &str = "padrao";

// Every case changes the count of its `Arc`, which must not share a cache line with what is read.
#[repr(align(64))]
pub struct Plan {
    pub program: Arc<Program>,
    /// In the catalog's order.
    pub cases: Vec<Case>,
    pub options: Options,
}

#[derive(Clone)]
pub struct Case {
    pub id: CaseId,
    /// Its `teste` and name.
    pub span: Span,
    pub action: Action,
    pub timeout: Duration,
    /// The reason of its `@falha_esperada`.
    pub expected_failure: Option<Arc<str>>,
    /// Costlier cases start first.
    pub cost: Duration,
    pub is_exclusive: bool,
}

#[derive(Clone)]
pub enum Action {
    Run(Steps),
    /// It is ignored or blocked, and is not started.
    Report(Box<Verdict>),
    Job(Arc<dyn Job>),
}

/// What one fresh VM does for a case.
#[derive(Clone)]
pub struct Steps {
    pub hooks: Arc<Hooks>,
    pub body: FunctionId,
    /// A row's values.
    pub arguments: Option<Arc<[Value]>>,
    /// It takes the place of the run's seed, for one input of a property.
    pub world_seed: Option<u64>,
    /// The steps are then taken once for each input.
    pub property: Option<Arc<Property>>,
}

#[derive(Default)]
pub struct Hooks {
    pub before: Vec<Step>,
    pub after: Vec<Step>,
}

#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// A group's binding.
    Initialise(GlobalId),
    Call(FunctionId),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub lang: Lang,
    pub profile: Arc<str>,
    pub seed: u64,
    /// The most cases of this run that go at a time, if the pool has that many workers.
    pub jobs: usize,
    pub repeat: u32,
    pub shuffle: bool,
    pub fail_fast: bool,
    pub max_heap: usize,
    pub max_output: usize,
    /// A VM that takes more calls and jumps is stopped as if it were out of time.
    pub max_steps: u64,
    pub no_exec: bool,
    /// Whether properties keep their counterexamples in the project, and try them first.
    pub remembers: bool,
    /// Cases go on past the assertions that accepting can mend, as if those held, and report each.
    pub is_accepting: bool,
    /// Verdicts say what each `imprimir` printed.
    pub notes_prints: bool,
    /// Collects garbage at every allocation, to find faults in the VM and the compiler.
    pub stress: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            lang: Lang::default(),
            profile: DEFAULT_PROFILE.into(),
            seed: 0,
            jobs: usize::MAX,
            repeat: 1,
            shuffle: false,
            fail_fast: false,
            max_heap: 1 << 30,
            max_output: 1 << 20,
            max_steps: u64::MAX,
            no_exec: false,
            remembers: true,
            is_accepting: false,
            notes_prints: false,
            stress: Limits::default().stress,
        }
    }
}

impl Options {
    /// The limit on a program's heap, where none is asked for.
    pub const PROGRAM_HEAP: usize = (1usize << 30).saturating_mul(4);

    pub fn limits(&self) -> Limits {
        Limits { heap_bytes: self.max_heap, steps: self.max_steps, stress: self.stress }
    }
}

impl Plan {
    /// A plan of the case at `index` alone.
    pub fn only(&self, index: usize) -> Self {
        let cases = vec![self.cases[index].clone()];
        Self { program: self.program.clone(), cases, options: self.options.clone() }
    }
}

/// Plans that run as one, with the options of the first. Their cases are numbered across them.
pub(crate) struct Suite {
    plans: Vec<Arc<Plan>>,
    /// The number of each plan's first case.
    starts: Vec<usize>,
}

impl Suite {
    pub(crate) fn new(plans: &[Arc<Plan>]) -> Self {
        let starts = plans.iter().scan(0, |next, it| Some(replace(next, *next + it.cases.len())));
        Self { starts: starts.collect(), plans: plans.to_vec() }
    }

    pub(crate) fn options(&self) -> &Options {
        &self.plans[0].options
    }

    /// The plan of the case with that number, and its index there.
    pub(crate) fn locate(&self, number: usize) -> (&Arc<Plan>, usize) {
        let plan = self.starts.partition_point(|&start| start <= number) - 1;
        (&self.plans[plan], number - self.starts[plan])
    }

    pub(crate) fn case(&self, number: usize) -> &Case {
        let (plan, index) = self.locate(number);
        &plan.cases[index]
    }

    /// The numbers of the cases, in the order in which they start.
    pub(crate) fn starting_order(&self) -> Vec<usize> {
        let Options { shuffle, seed, .. } = *self.options();
        let cases = self.plans.iter().flat_map(|plan| &plan.cases);
        let cases: Vec<&Case> = cases.collect();
        let mut order = Vec::from_iter(0..cases.len());
        if shuffle {
            fastrand::Rng::with_seed(seed).shuffle(&mut order);
        }
        let cost = |case: &Case| if shuffle { Duration::ZERO } else { case.cost };
        order.sort_by_key(|&number| (cases[number].is_exclusive, Reverse(cost(cases[number]))));
        order
    }
}
