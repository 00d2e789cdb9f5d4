//! The invariants of `docs/architecture.md` that concern planning and running.

use std::sync::{Arc, mpsc};

use prova_exec::{Action, Cancel, Event, Outcome, Plan, Pool};
use prova_project::{Mode, Project, Selected, Settings};

use crate::sandbox::Sandbox;

fn select(project: &Project, id: &str) -> Vec<Selected> {
    let settings = Settings::default();
    let expand = |catalog: &Arc<_>| project.expand(catalog, &settings);
    project
        .select_ids(Some(&[id.to_owned()]), &[], &settings, &|_| unreachable!(), &expand)
        .unwrap()
}

fn plan(project: &Project, id: &str) -> Plan {
    let settings = Settings { timeout: std::time::Duration::MAX, ..Settings::default() };
    project.plan(&select(project, id), &settings, Mode::Normal)
}

fn outcomes(pool: &Pool, plan: Plan, cancel: &Cancel, mut on_start: impl FnMut()) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    pool.run(&Arc::new(plan), cancel, |events| {
        for event in events {
            match event {
                Event::CaseStarted { .. } => on_start(),
                Event::CaseFinished { verdict, .. } => outcomes.push(verdict.outcome),
                _ => {}
            }
        }
    });
    outcomes
}

/// The queries that listing a file, and then planning one of its cases, execute in a project that
/// also has `others` functions, tests and files.
fn queries_with(others: usize) -> [Vec<String>; 2] {
    let mut suite =
        String::from("funcao um() -> Inteiro { 1 }\nteste \"alvo\" { assert_eq(um(), 1) }\n");
    let sandbox = Sandbox::new(&[]);
    for n in 0..others {
        suite += &format!(
            "funcao f{n}() -> Inteiro {{ {n} }}\nteste \"{n}\" {{ assert_eq(f{n}(), 0) }}\n"
        );
        sandbox.write(format!("{n}.pulso"), "teste \"a\" {}\n");
    }
    sandbox.write("suite.pulso", suite);
    let (project, log) = Project::observed(&sandbox.root);
    assert_eq!(select(&project, "suite.pulso").len(), others + 1);
    let listing = log.take();
    let plan = plan(&project, "suite.pulso::alvo");
    assert_eq!(outcomes(&Pool::new(1), plan, &Cancel::default(), || {}), [Outcome::Passed]);
    assert_eq!(project.db().loaded_files().len(), 1);
    [listing, log.take()]
}

#[test]
fn the_catalog_needs_only_syntax_and_a_case_only_what_it_reaches() {
    let [listing, planning] = queries_with(1);
    let checks_a_body = |queries: &[String]| queries.iter().any(|name| name.contains("body"));
    assert!(!checks_a_body(&listing) && checks_a_body(&planning), "{listing:?} {planning:?}");
    assert_eq!(queries_with(200), [listing, planning]);
}

#[test]
fn an_endless_run_delays_no_edit_and_no_other_run() {
    let sandbox = Sandbox::suite("teste \"a\" { enquanto verdadeiro {} }\n");
    let (mut project, pool, cancel) =
        (Project::new(&sandbox.root), Pool::new(2), Cancel::default());
    let endless = plan(&project.clone(), "suite.pulso");
    let (started, has_started) = mpsc::channel();
    std::thread::scope(|scope| {
        let run = scope.spawn(|| outcomes(&pool, endless, &cancel, || started.send(()).unwrap()));
        has_started.recv().unwrap();
        // This waits for every snapshot of the project to be dropped.
        project.set_overlay(&sandbox.root.join("suite.pulso"), "teste \"a\" {}\n".into());
        let mended = outcomes(&pool, plan(&project, "suite.pulso"), &Cancel::default(), || {});
        cancel.cancel();
        assert_eq!(
            (mended, run.join().unwrap()),
            (vec![Outcome::Passed], vec![Outcome::Cancelled])
        );
    });
}

#[test]
fn a_run_can_finish_on_the_texts_that_it_was_asked_for() {
    let sandbox = Sandbox::suite("importe { N } de \"./n\"\nteste \"a\" { assert_eq(N, 1) }\n");
    let (mut project, imported) = (Project::new(&sandbox.root), sandbox.root.join("n.pulso"));
    project.set_overlay(&imported, "exporte seja N = 1".into());
    let asked = project.texts();
    project.set_overlay(&imported, "exporte seja N = 2".into());
    let run =
        |it: &Project| outcomes(&Pool::new(1), plan(it, "suite.pulso"), &Cancel::default(), || {});
    assert_eq!((run(&asked.open()), run(&project)), (vec![Outcome::Passed], vec![Outcome::Failed]));
}

#[test]
fn an_exclusive_case_waits_for_the_cases_of_other_runs() {
    let sandbox =
        Sandbox::suite("teste \"a\" { enquanto verdadeiro {} }\n@exclusivo teste \"b\" {}\n");
    let (project, pool, cancel) = (Project::new(&sandbox.root), Pool::new(2), Cancel::default());
    let [endless, exclusive] =
        ["a", "b"].map(|name| plan(&project, &format!("suite.pulso::{name}")));
    let (started, has_started) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(|| outcomes(&pool, endless, &cancel, || started.send(()).unwrap()));
        has_started.recv().unwrap();
        let mut was_alone = true;
        pool.run(&Arc::new(exclusive), &Cancel::default(), |events| {
            let has_begun = events.iter().any(|event| matches!(event, Event::CaseStarted { .. }));
            was_alone &= !has_begun || cancel.is_cancelled();
            cancel.cancel();
        });
        assert!(was_alone);
    });
}

#[test]
fn a_workers_panic_is_that_cases_runner_error_and_the_run_goes_on() {
    let sandbox = Sandbox::suite("teste \"a\" {}\nteste \"b\" {}\n");
    let mut plan = plan(&Project::new(&sandbox.root), "suite.pulso");
    let Action::Run(steps) = &mut plan.cases[0].action else { panic!("the case is not to run") };
    steps.body.0 = u32::MAX;
    let outcomes = outcomes(&Pool::new(1), plan, &Cancel::default(), || {});
    assert_eq!(outcomes, [Outcome::RunnerError, Outcome::Passed]);
}

#[test]
fn reporters_agree_on_every_outcome() {
    let project = Sandbox::suite(
        r#"teste "passed" {}
teste "failed" { assert_eq(1 + 1, 3) }
teste "runtimeError" { falhar("x") }
@tempo_limite(20) teste "timeout" { enquanto verdadeiro {} }
@ignorar("x") teste "ignored" {}
teste "blocked" { sumida() }
"#,
    );
    let events = project.prova(&["test", "--format", "json"]).exits(1).json();
    for event in events.iter().filter(|event| event["type"] == "CaseFinished") {
        assert_eq!(event["id"], format!("suite.pulso::{}", event["outcome"].as_str().unwrap()));
    }
    let report = project.prova(&["test", "--lang", "en", "--junit", "junit.xml"]).exits(1).stdout;
    let xml = String::from_utf8(project.read("junit.xml")).unwrap();
    let xml = roxmltree::Document::parse(&xml).unwrap();
    for (name, label, element) in [
        ("passed", "PASSED", None),
        ("failed", "FAILED", Some("failure")),
        ("runtimeError", "ERROR", Some("error")),
        ("timeout", "TIMED OUT", Some("error")),
        ("ignored", "IGNORED", Some("skipped")),
        ("blocked", "BLOCKED", Some("error")),
    ] {
        assert_eq!(events.last().unwrap()["counts"][name], 1);
        assert!(report.contains(&format!("{label} {name}")), "{report}");
        let case = xml.descendants().find(|node| node.attribute("name") == Some(name)).unwrap();
        assert_eq!(case.first_element_child().map(|child| child.tag_name().name()), element);
    }
}
