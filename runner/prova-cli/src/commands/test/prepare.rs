//! All that `prova test` does before the first case starts.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use prova_exec::{Action, Case, CaseId, Failure, Outcome::RunnerError, Plan, Verdict};
use prova_project::coverage::Coverage;
use prova_project::{Discovery, History, Mode, Problem, Project, Selected, Settings};
use rustc_hash::FxHashSet;

use crate::exit::Outcome;
use crate::faults;
use crate::search::{Findings, Search, narrow};

pub(super) struct Prepared {
    /// Its cases may come from projects that are gone, so no declaration can be had from them.
    pub(super) findings: Findings,
    /// Together, one case for each of `findings`.
    pub(super) plans: Vec<Arc<Plan>>,
    pub(super) coverage: Option<Coverage>,
    /// Having no case is no mistake.
    pub(super) may_be_empty: bool,
}

/// Also makes `history` forget the cases that no longer exist.
pub(super) fn prepare(search: &Search, history: &mut History) -> Outcome<Prepared> {
    let Search { project, settings, choice, .. } = search;
    let (found, scrutiny, past) = (search.files(), search.scrutiny(), &*history);
    let part = |project: &Project, files: &[PathBuf], threads: usize| {
        let mut findings = choice.find(project, files, threads, settings, scrutiny);
        let ids = findings.cases.iter().map(|case| &case.id);
        let remembered: Vec<CaseId> = ids.filter(|id| past.mentions(id)).cloned().collect();
        let may_be_empty = narrow(project, settings, &mut findings.cases, past)?;
        let on_these_threads = Settings { jobs: Some(threads), ..settings.clone() };
        let (plans, coverage) = plan(project, &findings.cases, &on_these_threads, past);
        let plans =
            plans.into_iter().map(|it| Arc::new(Plan { options: settings.options(), ..it }));
        Ok((Prepared { findings, plans: plans.collect(), coverage, may_be_empty }, remembered))
    };
    // A shard counts through all the cases, and the other two look at all the code.
    let is_one_piece =
        settings.shard.is_some() || settings.changed.is_some() || settings.measures_coverage();
    let parts = match is_one_piece {
        true => vec![part(project, &found.files, settings.threads_for(found.files.len()))],
        false => project.in_batches(&found.files, settings, part),
    };
    let (parts, remembered): (Vec<_>, Vec<_>) = parts.into_iter().collect::<Outcome<_>>()?;

    let mut all = Prepared::joined(parts);
    all.findings.found = found;
    if choice.wants_all_of(project.root())
        && !all.findings.problems.iter().any(Problem::is_compile_error)
    {
        let remembered: FxHashSet<CaseId> = remembered.into_iter().flatten().collect();
        history.retain(|id| remembered.contains(id));
    }
    Ok(all)
}

impl Prepared {
    fn joined(parts: Vec<Self>) -> Self {
        let (mut findings, mut plans, mut coverage, mut may_be_empty) =
            (vec![], vec![], None, false);
        for part in parts {
            findings.push(part.findings);
            plans.extend(part.plans);
            coverage = coverage.or(part.coverage);
            may_be_empty |= part.may_be_empty;
        }
        Self { findings: Findings::joined(findings), plans, coverage, may_be_empty }
    }
}

/// Together the plans have one case for each of `cases`. One without a `@custo` costs what it last
/// took.
pub(super) fn plan(
    project: &Project,
    cases: &[Selected],
    settings: &Settings,
    history: &History,
) -> (Vec<Plan>, Option<Coverage>) {
    let (mut plans, coverage) = if settings.measures_coverage() {
        let files = Discovery::new(project.root(), &settings.exclude).all().files;
        let (plan, coverage) = project.plan_coverage(cases, &files, settings);
        (vec![plan], Some(coverage))
    } else {
        (plan_around_faults(project, cases, settings), None)
    };
    for (planned, case) in plans.iter_mut().flat_map(|plan| &mut plan.cases).zip(cases) {
        if case.item().attributes.cost_ms.is_none() {
            planned.cost = history.duration(&case.id).unwrap_or_default();
        }
    }
    (plans, coverage)
}

/// One plan, unless the compiler panics. Then halving finds the tests that make it, and only those
/// are runner errors.
fn plan_around_faults(project: &Project, cases: &[Selected], settings: &Settings) -> Vec<Plan> {
    let fault = match faults::caught(|| project.plan(cases, settings, Mode::Normal)) {
        Ok(plan) => return vec![plan],
        Err(fault) => Arc::new(Failure::saying(fault.get(settings.language()))),
    };
    let tests = cases.chunk_by(|a, b| (a.catalog.file, a.item) == (b.catalog.file, b.item));
    let middle = tests.clone().take(tests.count() / 2).map(<[_]>::len).sum();
    if middle > 0 {
        let halves = <[_; 2]>::from(cases.split_at(middle));
        return halves
            .iter()
            .flat_map(|half| plan_around_faults(project, half, settings))
            .collect();
    }
    let unplanned = cases.iter().map(|case| Case {
        id: case.id.clone(),
        span: case.catalog.span(case.item),
        action: Action::Report(Verdict::failing(RunnerError, fault.clone()).into()),
        timeout: settings.timeout,
        expected_failure: None,
        cost: Duration::ZERO,
        is_exclusive: false,
    });
    vec![Plan { cases: unplanned.collect(), ..project.plan(&[], settings, Mode::Normal) }]
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use prova_exec::{Cancel, Event, Outcome::Passed, Pool};
    use pulso_semantics::{Source, SourceLoader};

    use super::*;
    use crate::search::{Choice, Scrutiny};

    /// The checker panics when it follows the import.
    struct Faulty;

    impl SourceLoader for Faulty {
        fn load(&self, path: &Path) -> Source {
            let importing = r#"importe { UM } de "./faulty"
                teste "a" {}
                teste "b" para n em 0..2 { assert(UM >= n) }
                teste "c" {}"#;
            match path.file_stem().and_then(|stem| stem.to_str()) {
                Some("a") => Source::Text(importing.into()),
                Some("b") => Source::Text(r#"teste "d" {}"#.into()),
                _ => panic!("a fault"),
            }
        }
    }

    #[test]
    fn a_panic_of_the_checker_costs_only_the_tests_that_reach_it() {
        let root = std::env::temp_dir();
        let files = [root.join("a.pulso"), root.join("b.pulso")];
        let project = Project::with_loader(&root, Arc::new(Faulty));
        let settings = Settings::default();

        let findings = Choice::all_of(&root).find(&project, &files, 1, &settings, Scrutiny::Errors);
        let problems = findings.problems.iter();
        let problems = problems.map(|it| (&**it.source.name(), it.diagnostic.code.name));
        assert_eq!(Vec::from_iter(problems), [("a.pulso", "internal-error")]);

        let (plans, _) = plan(&project, &findings.cases, &settings, &History::default());
        let plans: Vec<_> = plans.into_iter().map(Arc::new).collect();
        let mut outcomes = [None; 5];
        Pool::new(1).run_together(&plans, &Cancel::default(), |events| {
            for event in events {
                if let Event::CaseFinished { index, verdict, .. } = event {
                    outcomes[index] = Some(verdict.outcome);
                }
            }
        });
        assert_eq!(outcomes, [Passed, RunnerError, RunnerError, Passed, Passed].map(Some));
    }
}
