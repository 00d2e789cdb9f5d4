//! One mutant against the cases that cover it, up to the first that fails.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use prova_exec::{Action, Case, Job, Outcome, Plan, Steps, Verdict, Worker};
use prova_project::{Blocking, Mode, Selected, Settings, Texts};
use pulso_semantics::{Decl, DeclKind};
use pulso_syntax::STACK_SIZE;

use crate::covering::Covering;
use crate::workbench::Workbench;
use crate::{Fate, Mutant};

/// A mutant may take this many times the steps of the normal run, and the spare ones. Steps are
/// counted rather than timed, so a busy machine gives the same score.
const STEP_FACTOR: u64 = 10;
const SPARE_STEPS: u64 = 100_000;
/// A case's memory is found in multiples of this factor, and a mutant gets one more.
const HEAP_FACTOR: usize = 4;
const LEAST_HEAP: usize = 1 << 20;
/// Most mutants die at their first cases, so only a few are linked at first.
const FIRST_BATCH: usize = 3;
/// Optimising takes longer than so few steps do. Without it there are more of them, which only a
/// limit this far below the spare ones leaves room for.
const STEPS_WORTH_OPTIMISING: u64 = 1_000;

/// What all the trials of a campaign share.
pub(crate) struct Laboratory {
    pub(crate) texts: Texts,
    pub(crate) settings: Settings,
    pub(crate) witnesses: Vec<Witness>,
    pub(crate) covering: Covering,
    /// There comes to be one for each worker.
    pub(crate) idle: Mutex<Vec<Workbench>>,
}

/// A case that passes on the code as it is.
pub(crate) struct Witness {
    pub(crate) case: Selected,
    original: Plan,
    steps: u64,
    heap: OnceLock<usize>,
}

pub(crate) struct Trial {
    laboratory: Arc<Laboratory>,
    mutant: Mutant,
    fate: OnceLock<Fate>,
}

impl Job for Trial {
    fn run(&self, worker: &Worker) -> Verdict {
        let Laboratory { texts, witnesses, covering, idle, .. } = &*self.laboratory;
        let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
        let fate = stacker::maybe_grow(STACK_SIZE / 2, STACK_SIZE, || {
            let bench = idle().pop();
            let mut bench = bench.unwrap_or_else(|| Workbench::new(texts));
            bench.mutate(&self.mutant, witnesses, covering.cases(&self.mutant));
            let fate = self.judge(&bench, worker);
            idle().push(bench);
            fate
        });
        _ = self.fate.set(fate);
        Verdict::of(Outcome::Passed)
    }
}

impl Trial {
    pub(crate) fn new(laboratory: Arc<Laboratory>, mutant: Mutant) -> Self {
        Self { laboratory, mutant, fate: OnceLock::new() }
    }

    /// `verdict` is the pool's, which alone knows of a trial that never ran or that panicked.
    pub(crate) fn fate(&self, verdict: &Verdict) -> Fate {
        self.fate.get().cloned().unwrap_or_else(|| match &verdict.failure {
            Some(failure) => Fate::RunnerError { message: failure.message.clone() },
            None => Fate::Cancelled,
        })
    }

    fn judge(&self, bench: &Workbench, worker: &Worker) -> Fate {
        let Some(decl) = bench.compiled() else { return Fate::Unviable };
        let mut witnesses = self.witnesses(bench, decl);
        let (mut size, mut passed) = (FIRST_BATCH, 0);
        loop {
            let batch: Vec<&Witness> = witnesses.by_ref().take(size).collect();
            if batch.is_empty() {
                return if passed == 0 {
                    Fate::Uncovered
                } else {
                    Fate::Survived { cases: passed }
                };
            }
            let cases: Vec<Selected> = batch.iter().map(|it| bench.case(&it.case)).collect();
            let steps = batch.iter().map(|it| it.work()).fold(0, u64::saturating_add);
            let mode =
                if steps < STEPS_WORTH_OPTIMISING { Mode::Unoptimised } else { Mode::Normal };
            let plan = bench.project.plan(&cases, &self.laboratory.settings, mode);
            let judge = |(index, it): (usize, &&Witness)| it.judge(plan.only(index), worker);
            if let Some(fate) = batch.iter().enumerate().find_map(judge) {
                return fate;
            }
            (size, passed) = (size * 8, passed + batch.len());
        }
    }

    /// The cases that can notice the mutant, quickest first.
    fn witnesses<'a>(
        &'a self,
        bench: &'a Workbench,
        decl: Decl<'a>,
    ) -> Box<dyn Iterator<Item = &'a Witness> + 'a> {
        let (db, Laboratory { witnesses, covering, .. }) = (bench.project.db(), &*self.laboratory);
        // A default may be copied into each call, where nothing counts it.
        let Some(owner) = decl.parent(db).filter(|_| decl.kind(db) == DeclKind::Default) else {
            return Box::new(covering.cases(&self.mutant).iter().map(|&index| &witnesses[index]));
        };
        let mut reaching = Blocking::by(db, move |it| it == owner);
        Box::new(witnesses.iter().filter(move |witness| {
            let case = bench.case(&witness.case);
            reaching.culprit(case.catalog.decl(db, case.item)).is_some()
        }))
    }
}

impl Witness {
    /// `original` is the plan of `case` alone, which took that many steps.
    pub(crate) fn new(case: Selected, mut original: Plan, steps: u64) -> Self {
        if let Action::Run(Steps { property: Some(property), .. }) = &mut original.cases[0].action {
            Arc::make_mut(property).shrinks = false;
        }
        Self { case, original, steps, heap: OnceLock::new() }
    }

    fn work(&self) -> u64 {
        work(&self.original.cases[0], self.steps)
    }

    /// `None` if it does not notice the mutant that `plan` holds.
    fn judge(&self, mut plan: Plan, worker: &Worker) -> Option<Fate> {
        plan.options.max_steps = self.steps.saturating_mul(STEP_FACTOR).saturating_add(SPARE_STEPS);
        plan.options.max_heap = *self.heap.get_or_init(|| self.heap_budget(worker));
        plan.options.max_output = 0;
        if let (Action::Run(steps), Action::Run(original)) =
            (&mut plan.cases[0].action, &self.original.cases[0].action)
        {
            // A property gets the inputs that it passed on, not ones drawn from the mutant's code.
            steps.property = original.property.clone();
        }
        let verdict = worker.run(&Arc::new(plan), 0);
        let by = self.case.id.clone();
        match verdict.outcome {
            Outcome::Passed | Outcome::Ignored => None,
            Outcome::Timeout if worker.is_cancelled() => Some(Fate::Cancelled),
            Outcome::Timeout => Some(Fate::Stopped { by }),
            _ if is_out_of_memory(&verdict) => Some(Fate::Stopped { by }),
            Outcome::Failed | Outcome::RuntimeError => Some(Fate::Killed { by }),
            Outcome::Blocked => Some(Fate::Unviable),
            Outcome::Cancelled => Some(Fate::Cancelled),
            Outcome::RunnerError => {
                Some(Fate::RunnerError { message: verdict.failure?.message.clone() })
            }
        }
    }

    /// A VM does not know the most that it ever held, so the case is run within ever larger limits.
    fn heap_budget(&self, worker: &Worker) -> usize {
        let most = self.original.options.max_heap;
        let mut limits = std::iter::successors(Some(LEAST_HEAP), |it| it.checked_mul(HEAP_FACTOR));
        let is_enough = |&limit: &usize| {
            let mut plan = self.original.only(0);
            plan.options.max_heap = limit;
            limit >= most || !worker.run(&Arc::new(plan), 0).outcome.is_failure()
        };
        limits.find(is_enough).map_or(most, |enough| enough.saturating_mul(HEAP_FACTOR).min(most))
    }
}

/// About how many steps `case` takes in all, if one run of its body takes `steps`.
pub(crate) fn work(case: &Case, steps: u64) -> u64 {
    let Action::Run(Steps { property: Some(property), .. }) = &case.action else { return steps };
    property.repetitions.saturating_mul(steps + 1)
}

fn is_out_of_memory(verdict: &Verdict) -> bool {
    verdict.failure.as_ref().is_some_and(|failure| failure.code.as_deref() == Some("memoria"))
}
