//! The JUnit report: a suite for each file.

use std::path::Path;
use std::time::Duration;

use prova_exec::{Outcome, Verdict, harmless};
use prova_messages::Lang;
use prova_project::{ID_SEPARATOR, Selected, split_id};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::CaseResult;
use crate::console::Page;
use crate::exit;
use crate::search::Findings;

pub(super) fn write(
    path: &Path,
    findings: &Findings,
    results: &[CaseResult],
    duration: Duration,
    lang: Lang,
) -> exit::Outcome<()> {
    let mut report = Report::new("prova");
    report.set_time(duration);
    let cases: Vec<(&Selected, &CaseResult)> = findings.cases.iter().zip(results).collect();
    for file in cases.chunk_by(|(one, _), (other, _)| one.catalog.id() == other.catalog.id()) {
        let mut suite = TestSuite::new(xml(file[0].0.catalog.id()));
        suite
            .add_test_cases(file.iter().filter_map(|(case, result)| test_case(case, result, lang)));
        suite.set_time(suite.test_cases.iter().filter_map(|case| case.time).sum());
        report.add_test_suite(suite);
    }
    // An error that blocks no case still fails the run, and the report should say why.
    let errors = findings.problems.iter().filter(|problem| problem.is_compile_error());
    let mut page = Page::plain(lang);
    errors.for_each(|error| super::diagnostic(&mut page, error));
    if !page.text.is_empty() {
        let mut suite = TestSuite::new("prova check");
        suite.set_system_err(xml(&page.text));
        report.add_test_suite(suite);
    }
    let mut bytes = Vec::new();
    report.serialize(&mut bytes).expect("memory can be written to");
    super::files::save(path, &bytes)
}

fn test_case(case: &Selected, result: &CaseResult, lang: Lang) -> Option<TestCase> {
    let verdict = result.verdict.as_ref()?;
    // Only the id keeps apart two cases, or two groups, of one name.
    let name = match split_id(&case.id).1.filter(|names| names.contains(" #")) {
        Some(names) => names.replace(ID_SEPARATOR, " › "),
        None => case.title(),
    };
    let mut test = TestCase::new(xml(&name), status(verdict, lang));
    test.set_classname(xml(case.catalog.id())).set_time(Duration::from_micros(verdict.duration_us));
    let location = case.location();
    test.extra.insert("file".into(), xml(&location.file).into());
    test.extra.insert("line".into(), location.line.to_string().into());
    if !result.output.is_empty() {
        test.set_system_out(xml(&result.output));
    }
    Some(test)
}

fn status(verdict: &Verdict, lang: Lang) -> TestCaseStatus {
    let mut status = match verdict.outcome {
        Outcome::Passed => return TestCaseStatus::success(),
        Outcome::Ignored | Outcome::Cancelled => TestCaseStatus::skipped(),
        Outcome::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        _ => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let label = verdict.outcome.label();
    let message = verdict.failure.as_ref().map(|it| &*it.message).or(verdict.reason.as_deref());
    status.set_message(xml(message.unwrap_or(label.get(lang))));
    if let Some(failure) = &verdict.failure {
        let mut page = Page::plain(lang);
        super::failure(&mut page, failure);
        status.set_description(xml(&page.text));
        status.set_type(serde_json::json!(verdict.outcome).as_str().unwrap_or_default());
    }
    status
}

/// `text` in the characters that XML 1.0 allows. quick-junit would drop a tab with the controls.
fn xml(text: &str) -> String {
    harmless(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}").replace('\t', "    ")
}
