//! From selected cases to a plan: checks and compiles what they reach, and links it once.

use std::sync::Arc;
use std::time::Duration;

use cadencia_compiler::{Entry, Mode};
use cadencia_vm::Image;
use prova_exec::{
    Action, Case, Failure, Hooks, Outcome, Plan, Program, SourceFile, Span, Step, Steps, Tone,
    Verdict, paths,
};
use prova_messages::{Diagnostic, Lang};
use pulso_semantics::{Decl, File, Setup, decl_diagnostics, setup};
use rustc_hash::FxHashMap;

use crate::{Blocking, Project, Selected, Settings};

/// How many tests a thread takes at a time.
const BATCH: usize = 64;

/// A compile error, with the text that it is in.
#[derive(Clone, Debug)]
pub struct Problem {
    pub source: Arc<SourceFile>,
    pub diagnostic: Diagnostic,
}

impl Problem {
    /// As the failure of a case that it blocks.
    pub fn as_failure(&self, lang: Lang) -> Arc<Failure> {
        let Diagnostic { code, range, message, hint, .. } = &self.diagnostic;
        Arc::new(Failure {
            code: Some(code.name.to_owned()),
            location: Some(Span { source: self.source.clone(), range: *range }.into()),
            details: hint.iter().map(|hint| Tone::Plain.line(hint.get(lang))).collect(),
            ..Failure::saying(message.get(lang))
        })
    }
}

/// The cases of one test: itself, or the rows of its table.
type Test<'a> = &'a [Selected];

/// A group, or the top of a file.
type Scope = (File, Option<usize>);

impl Project {
    /// The plan has one case for each of `cases`, in that order, and needs no database.
    pub fn plan(&self, cases: &[Selected], settings: &Settings, mode: Mode) -> Plan {
        self.plan_and_link(cases, settings, mode).0
    }

    /// [`Self::plan`], and the linker's result, which a debugger extends.
    pub fn plan_and_link(
        &self,
        cases: &[Selected],
        settings: &Settings,
        mode: Mode,
    ) -> (Plan, cadencia_compiler::Program<'_>) {
        self.plan_with(cases, Vec::new(), settings, mode)
    }

    /// `others` are linked too, though no case may reach them. They must not be blocked.
    pub(crate) fn plan_with<'db>(
        &'db self,
        cases: &[Selected],
        others: Vec<Decl<'db>>,
        settings: &Settings,
        mode: Mode,
    ) -> (Plan, cadencia_compiler::Program<'db>) {
        let is_same_test = |a: &Selected, b: &Selected| {
            (a.catalog.file, a.item, a.is_named) == (b.catalog.file, b.item, b.is_named)
        };
        let tests: Vec<Test> = cases.chunk_by(is_same_test).collect();
        let verdicts = self.prepare(&tests, settings, mode);

        let mut roots = Roots { declarations: others, scopes: FxHashMap::default() };
        let mut add = |test: &Test| roots.add(self, &test[0]);
        let bodies: Vec<Result<usize, Box<Verdict>>> = tests
            .iter()
            .zip(verdicts)
            .map(|(test, it)| it.map_or_else(|| Ok(add(test)), |it| Err(it.into())))
            .collect();
        let linked = cadencia_compiler::link(self.db(), &roots.declarations, mode);

        let step = |root: usize| match &linked.entries[root] {
            Ok(Entry::Function(function)) => Ok(Step::Call(*function)),
            Ok(Entry::Global(global)) => Ok(Step::Initialise(*global)),
            Err(problem) => Err(Box::new(blocked(&self.problem_of(problem), settings))),
        };
        let hooks = roots.hooks(step);
        let mut planned = Vec::with_capacity(cases.len());
        for (test, body) in tests.iter().zip(bodies) {
            let code = body.and_then(|body| match step(body)? {
                Step::Call(body) => Ok((hooks[&scope(&test[0])].clone()?, body)),
                Step::Initialise(_) => unreachable!("a test is a function"),
            });
            planned.extend(test.iter().map(|case| {
                let arguments = case.row.iter().flatten().next().map(|row| row.arguments.clone());
                let steps = code.clone().map(|(hooks, body)| {
                    let property = self.property(case, settings);
                    Steps { hooks, body, arguments, world_seed: None, property }
                });
                planned_case(case, steps.map_or_else(Action::Report, Action::Run), settings)
            }));
        }
        let program = self.program(linked.image.clone());
        (Plan { program, cases: planned, options: settings.options() }, linked)
    }

    /// Checks and compiles in parallel. Gives the verdict of each test that is not to be started.
    fn prepare(&self, tests: &[Test], settings: &Settings, mode: Mode) -> Vec<Option<Verdict>> {
        let batches: Vec<&[Test]> = tests.chunks(BATCH).collect();
        let threads = settings.threads_for(batches.len());
        let verdicts = self.in_shares(threads, &batches, |project, share| {
            let db = project.db();
            let mut blocking = Blocking::new(db);
            let mut failures = FxHashMap::default();
            let prepare = |batch: &&[Test]| {
                let mut sound = Vec::new();
                let mut verdict = |case: &Selected| {
                    let test = case.catalog.decl(db, case.item);
                    let Some(culprit) = blocking.culprit(test) else {
                        sound.push(test);
                        return None;
                    };
                    let describe = || blocked(&project.problem_in(culprit), settings);
                    Some(failures.entry(culprit).or_insert_with(describe).clone())
                };
                let verdicts =
                    batch.iter().map(|it| known(&it[0], settings).or_else(|| verdict(&it[0])));
                let verdicts: Vec<_> = verdicts.collect();
                if threads > 1 {
                    cadencia_compiler::precompile(db, &sound, mode);
                }
                verdicts
            };
            share.map(prepare).collect()
        });
        verdicts.into_iter().flatten().collect()
    }

    /// The linked `principal` of `file`, or the error that it reaches. `None` if there is none.
    pub fn link_principal(
        &self,
        file: File,
        mode: Mode,
    ) -> Option<Result<(cadencia_compiler::Program<'_>, cadencia_vm::FunctionId), Box<Problem>>>
    {
        let principal = pulso_semantics::entry_point(self.db(), file)?;
        if let Some(culprit) = Blocking::new(self.db()).culprit(principal) {
            return Some(Err(self.problem_in(culprit).into()));
        }
        let linked = cadencia_compiler::link(self.db(), &[principal], mode);
        match linked.entries[0].clone() {
            Ok(Entry::Function(function)) => Some(Ok((linked, function))),
            Ok(Entry::Global(_)) => None,
            Err(problem) => Some(Err(self.problem_of(&problem).into())),
        }
    }

    /// `image` with the files that it was linked from.
    pub fn program(&self, image: Arc<Image>) -> Arc<Program> {
        let file = |name: &str| self.file(&paths::normalized(&self.root().join(name)));
        Arc::new(Program::new(image, self.root(), |it| self.source(file(&it.path)).clone()))
    }

    /// The first error of a declaration that has errors.
    pub(crate) fn problem_in<'db>(&'db self, culprit: Decl<'db>) -> Problem {
        let errors = decl_diagnostics(self.db(), culprit).into_iter();
        let diagnostic = errors.min_by_key(|it| it.range.start()).expect("a culprit has an error");
        Problem { source: self.source(culprit.file(self.db())).clone(), diagnostic }
    }

    pub(crate) fn problem_of(&self, problem: &cadencia_compiler::Problem) -> Problem {
        Problem {
            source: self.source(problem.file).clone(),
            diagnostic: problem.diagnostic.clone(),
        }
    }
}

fn scope(case: &Selected) -> Scope {
    (case.catalog.file, case.item().parent)
}

fn blocked(problem: &Problem, settings: &Settings) -> Verdict {
    Verdict::failing(Outcome::Blocked, problem.as_failure(settings.language()))
}

/// The verdict of a case whose code need not be looked at.
fn known(case: &Selected, settings: &Settings) -> Option<Verdict> {
    match (&case.item().attributes.ignored, &case.row) {
        (Some(reason), _) if !settings.run_ignored && !case.is_named => {
            Some(Verdict::ignored(reason.as_str()))
        }
        (_, Some(Err(failure))) => Some(Verdict::failing(Outcome::Blocked, failure.clone())),
        _ => None,
    }
}

fn planned_case(case: &Selected, action: Action, settings: &Settings) -> Case {
    let attributes = &case.item().attributes;
    Case {
        id: case.id.clone(),
        span: case.catalog.span(case.item),
        action,
        timeout: settings.timeout_for(attributes.timeout_ms.map(Duration::from_millis)),
        expected_failure: attributes.expected_failure.as_deref().map(Arc::from),
        cost: Duration::from_millis(attributes.cost_ms.unwrap_or_default()),
        is_exclusive: attributes.is_exclusive,
    }
}

/// What the linker is asked for: each test, and once for each scope its bindings and hooks.
struct Roots<'db> {
    declarations: Vec<Decl<'db>>,
    /// Where a scope's steps before a body start, where those after it do, and where they end.
    scopes: FxHashMap<Scope, [usize; 3]>,
}

impl<'db> Roots<'db> {
    /// Gives the index of the test's own root.
    fn add(&mut self, project: &'db Project, case: &Selected) -> usize {
        let (db, roots) = (project.db(), &mut self.declarations);
        self.scopes.entry(scope(case)).or_insert_with(|| {
            let group = case.item().parent.map(|group| case.catalog.decl(db, group));
            let Setup { before, after } = setup(db, case.catalog.file, group);
            let (start, middle) = (roots.len(), roots.len() + before.len());
            roots.extend(before.into_iter().chain(after));
            [start, middle, roots.len()]
        });
        roots.push(case.catalog.decl(db, case.item));
        roots.len() - 1
    }

    fn hooks(
        &self,
        step: impl Fn(usize) -> Result<Step, Box<Verdict>>,
    ) -> FxHashMap<Scope, Result<Arc<Hooks>, Box<Verdict>>> {
        let steps = |roots: std::ops::Range<usize>| roots.map(&step).collect::<Result<_, _>>();
        let hooks = |&[start, middle, end]: &[usize; 3]| {
            Ok(Arc::new(Hooks { before: steps(start..middle)?, after: steps(middle..end)? }))
        };
        self.scopes.iter().map(|(scope, bounds)| (*scope, hooks(bounds))).collect()
    }
}
