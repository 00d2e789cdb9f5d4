//! A case's own files, time, randomness, variables and processes. Each costs nothing until used.

use std::sync::Arc;

use cadencia_vm::{Context, Host, HostError, Reply, Request};
use prova_messages::execution as text;

use super::Answer;
use super::confinement::Confinement;
use super::files::Locator;
use super::golden::{Comparison, Golden};
use super::process::{Invocation, Processes};
use super::variables::Variables;
use crate::assertion::Description;
use crate::prints::Prints;
use crate::{CaseHost, Footprint, Output, Plan, Update};

/// 2000-01-01T00:00:00Z.
const START_OF_TIME: i64 = 946_684_800_000;

/// Dropping it ends the case's processes, and then removes its scratch folder.
pub struct World {
    processes: Processes,
    files: Confinement,
    plan: Arc<Plan>,
    index: usize,
    seed: u64,
    output: Output,
    now: i64,
    variables: Variables,
    started_process: bool,
    mismatches: Vec<Description>,
    updates: Vec<Update>,
    pub(crate) prints: Prints,
}

impl World {
    /// The world of the case at `index`. `output` must have been [reset](Output::reset).
    pub fn new(plan: Arc<Plan>, index: usize, output: Output) -> Self {
        Self {
            processes: Processes::in_groups(),
            files: Confinement::new(plan.program.clone(), true),
            seed: match &plan.cases[index].action {
                crate::Action::Run(crate::Steps { world_seed: Some(seed), .. }) => *seed,
                _ => plan.options.seed,
            },
            plan,
            index,
            output,
            now: START_OF_TIME,
            variables: Variables::default(),
            started_process: false,
            mismatches: Vec::new(),
            updates: Vec::new(),
            prints: Prints::default(),
        }
    }

    /// Each repetition gets the randomness that the next `--seed` would give.
    pub(crate) fn repeated(mut self, repetition: u32) -> Self {
        self.seed = self.seed.wrapping_add(repetition.into());
        self
    }

    /// The golden comparison that was the `index`th to fail.
    pub(crate) fn mismatch(&self, index: usize) -> Description {
        self.mismatches.get(index).cloned().unwrap_or_default()
    }

    pub(crate) fn output(&self) -> &Output {
        &self.output
    }

    pub(crate) fn updates(&self) -> &[Update] {
        &self.updates
    }

    pub(crate) fn footprint(&self) -> Option<Arc<Footprint>> {
        (self.started_process || !self.files.read.is_empty()).then(|| {
            Arc::new(Footprint {
                read: self.files.read.clone(),
                started_process: self.started_process,
            })
        })
    }

    fn execute(&mut self, invocation: Invocation, context: &Context) -> Answer {
        self.started_process = true;
        if self.plan.options.no_exec {
            return Err(HostError::Io(text::no_exec(invocation.command[0])));
        }
        let folder = self.files.absolute(invocation.folder)?;
        self.processes.execute(&invocation, &folder, &self.variables, context)
    }

    fn compare(&mut self, Comparison { mismatch, change }: Comparison, context: &Context) -> Reply {
        let is_equal = mismatch.is_none();
        let is_accepting = self.plan.options.is_accepting;
        self.mismatches.extend(mismatch.filter(|_| !is_accepting));
        // A golden that matches is noted too: another case must not change it.
        let caller = context.caller().filter(|_| is_accepting);
        if let Some(assertion) = caller.and_then(|site| self.plan.program.span(site)) {
            Update::new(assertion, change).add_to(&mut self.updates);
        }
        Reply::Flag(is_equal)
    }
}

impl Host for World {
    fn request(&mut self, request: Request, context: &Context) -> Answer {
        let lang = self.plan.options.lang;
        if let Some(invocation) = Invocation::of(request) {
            return self.execute(invocation, context);
        }
        Ok(match request {
            Request::Write { text, .. } => {
                self.output.write(text);
                if let Some(Some(site)) = self.plan.options.notes_prints.then(|| context.caller()) {
                    self.prints.note(site, text);
                }
                Reply::Done
            }
            Request::ReadLine => Reply::Nothing,
            Request::ReadInput => Reply::Text(String::new()),
            Request::Arguments => Reply::Texts(Vec::new()),
            Request::Now => Reply::Integer(self.now),
            Request::Sleep { milliseconds } => {
                self.now = self.now.saturating_add_unsigned(milliseconds);
                Reply::Done
            }
            Request::Seed => {
                let id = self.plan.cases[self.index].id.as_bytes();
                Reply::Integer(xxhash_rust::xxh64::xxh64(id, self.seed).cast_signed())
            }
            Request::Profile => Reply::Text(self.plan.options.profile.to_string()),
            Request::CompareFile { actual, golden } => {
                let golden = Golden::find(golden, &mut self.files, context, lang)?;
                self.compare(golden.compare_text(actual)?, context)
            }
            Request::CompareFolder { actual, golden } => {
                let golden = Golden::find(golden, &mut self.files, context, lang)?;
                let comparison = golden.compare_tree(actual, &mut self.files)?;
                self.compare(comparison, context)
            }
            _ => (self.variables.serve(request, context))
                .or_else(|| self.files.serve(request, context))
                .unwrap_or(Ok(Reply::Done))?,
        })
    }
}

impl CaseHost for World {
    fn world(&self) -> &World {
        self
    }
}
