//! All that `prova test` does before the first case starts.

use std::path::PathBuf;
use std::sync::Arc;

use prova_exec::{CaseId, Plan};
use prova_project::coverage::Coverage;
use prova_project::{Discovery, History, Mode, Problem, Project, Selected, Settings};
use rustc_hash::FxHashSet;

use crate::exit::Outcome;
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
        let (mut plan, coverage) = plan(project, &findings.cases, &on_these_threads, past);
        plan.options = settings.options();
        Ok((Prepared { findings, plans: vec![Arc::new(plan)], coverage, may_be_empty }, remembered))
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
    if search.is_whole_project() && !all.findings.problems.iter().any(Problem::is_compile_error) {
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

/// A case without a `@custo` costs what it last took.
pub(super) fn plan(
    project: &Project,
    cases: &[Selected],
    settings: &Settings,
    history: &History,
) -> (Plan, Option<Coverage>) {
    let (mut plan, coverage) = if settings.measures_coverage() {
        let files = Discovery::new(project.root(), &settings.exclude).all().files;
        let (plan, coverage) = project.plan_coverage(cases, &files, settings);
        (plan, Some(coverage))
    } else {
        (project.plan(cases, settings, Mode::Normal), None)
    };
    for (planned, case) in plan.cases.iter_mut().zip(cases) {
        if case.item().attributes.cost_ms.is_none() {
            planned.cost = history.duration(&case.id).unwrap_or_default();
        }
    }
    (plan, coverage)
}
