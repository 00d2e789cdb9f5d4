//! Holds one file to its expectations: through the built `prova`, and then again unoptimised and
//! with a collection at every allocation, which no command line asks for.

use std::path::Path;
use std::process::{Command, Output};

use libtest_mimic::Failed;
use prova_exec::{Options, RealHost};
use prova_project::{Mode, Project};
use serde_json::Value;

use crate::expectations::{Expectations, ExpectedError};

pub fn conforms(root: &Path, file: &Path, must_expect: bool) -> Result<(), Failed> {
    let expected = Expectations::of(&std::fs::read_to_string(file)?);
    if must_expect && expected.errors.is_empty() && !expected.has_program() {
        return Err("the file expects nothing".into());
    }
    has_errors(root, file, &expected.errors)?;
    if !expected.has_program() {
        return Ok(());
    }
    runs(root, file, &expected)?;
    runs_in_process(root, file, &expected, Mode::Unoptimised, false)?;
    if !expected.skips_stress {
        runs_in_process(root, file, &expected, Mode::Normal, true)?;
        runs_in_process(root, file, &expected, Mode::Unoptimised, true)?;
    }
    Ok(())
}

fn prova(root: &Path, arguments: &[&str], file: &Path) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_prova"));
    command.current_dir(root).env("PROVA_LANG", "en").args(arguments).arg(file).output().unwrap()
}

fn has_errors(root: &Path, file: &Path, expected: &[ExpectedError]) -> Result<(), Failed> {
    let output = prova(root, &["check", "--format", "json"], file);
    let stdout = String::from_utf8(output.stdout)?;
    let reported = stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut unexpected: Vec<_> = reported.filter(|it| it["severity"] == "error").collect();
    let mut complaints = String::new();
    for error in expected {
        let holds = |text: &Value, part: &str| text.as_str().unwrap_or("").contains(part);
        let found = unexpected.iter().position(|it| {
            (it["line"] == error.line && it["code"] == *error.code)
                && (holds(&it["hint"], &error.hint) && holds(&it["message"], &error.message))
        });
        match found {
            Some(index) => drop(unexpected.remove(index)),
            None => complaints += &format!("missing on line {}: {}\n", error.line, error.code),
        }
    }
    complaints.extend(unexpected.iter().map(|error| format!("unexpected: {error}\n")));
    if output.status.code() != Some(i32::from(!expected.is_empty())) {
        complaints += &format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    }
    if complaints.is_empty() { Ok(()) } else { Err(complaints.into()) }
}

fn runs(root: &Path, file: &Path, expected: &Expectations) -> Result<(), Failed> {
    let output = prova(root, &["run"], file);
    let stderr = String::from_utf8_lossy(&output.stderr);
    let ended_right = match &expected.failure {
        Some((line, text)) => {
            output.status.code() == Some(1)
                && stderr.contains(&format!(".pulso:{line}:"))
                && stderr.contains(text)
        }
        None => output.status.success() && stderr.is_empty(),
    };
    if !ended_right {
        return Err(format!("prova run: {}\n{stderr}", output.status).into());
    }
    printed("prova run", &output.stdout, expected)
}

fn runs_in_process(
    root: &Path,
    file: &Path,
    expected: &Expectations,
    mode: Mode,
    stress: bool,
) -> Result<(), Failed> {
    let how = format!("{mode:?}, stress: {stress}");
    let project = Project::new(root);
    let linked = project.link_principal(project.file(file), mode).ok_or("no principal")?;
    let (linked, principal) = linked.map_err(|_| format!("{how}: it does not link"))?;
    let mut stdout = Vec::new();
    let mut host = RealHost::new(project.program(linked.image.clone()));
    host.stdout = Box::new(&mut stdout);
    let result = host.run(principal, &Options { stress, ..Options::default() });
    if result.is_err() != expected.failure.is_some() {
        return Err(format!("{how}: {result:?}").into());
    }
    printed(&how, &stdout, expected)
}

fn printed(how: &str, stdout: &[u8], expected: &Expectations) -> Result<(), Failed> {
    let stdout = String::from_utf8_lossy(stdout);
    if stdout == expected.output {
        return Ok(());
    }
    let diff = similar::TextDiff::from_lines(&*expected.output, &*stdout);
    Err(format!("{how}:\n{}", diff.unified_diff().context_radius(0)).into())
}
