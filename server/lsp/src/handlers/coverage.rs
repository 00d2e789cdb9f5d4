//! `prova/coverage`, which sums up a coverage run, and `prova/coverageDetails`.

use std::collections::BTreeSet;
use std::sync::Arc;

use lsp_types::{Range, Url};
use prova_ide::coverage::{Covered, unindented};
use prova_project::coverage::{Count, FileCoverage};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use text_size::TextRange;
use tower_lsp::jsonrpc::Result;

use crate::runs::Channel;
use crate::server::Server;

/// A file that more cases ran is not offered test by test.
const MOST_TESTS_LISTED: usize = 1000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DetailsParams {
    run_id: String,
    uri: Url,
    /// Only what this case ran, with counts of 0 or 1.
    id: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Details {
    lines: Vec<Line>,
    functions: Vec<Function>,
}

#[derive(Serialize)]
struct Line {
    range: Range,
    hits: u64,
    /// The ways out of the decisions that start on it.
    branches: Vec<u64>,
}

#[derive(Serialize)]
struct Function {
    name: String,
    range: Range,
    hits: u64,
}

/// Keeps `covered` as the project's last, and tells a test explorer of it.
pub fn announce(
    server: &Server,
    Channel { run_id, project, view }: &Channel,
    covered: Arc<Covered>,
) {
    *project.coverage.lock() = Some((run_id.clone(), covered.clone()));
    let summary = |file: &FileCoverage| {
        let [lines, branches, functions] =
            file.shares().map(|share| json!({ "covered": share.covered, "total": share.total }));
        let cases: BTreeSet<u32> =
            file.lines.values().flat_map(|it| it.cases.iter().copied()).collect();
        let listed = cases.iter().filter(|_| cases.len() <= MOST_TESTS_LISTED);
        let tests: Vec<_> = listed.map(|&case| &covered.cases[case as usize].0).collect();
        let uri = view.uri(file.source.path());
        json!({ "uri": uri, "lines": lines, "branches": branches, "functions": functions, "tests": tests })
    };
    let files: Vec<Value> = covered.files.iter().map(summary).collect();
    let root = view.folders.uri(&project.root);
    server
        .outbox
        .notify_raw("prova/coverage", json!({ "runId": run_id, "root": root, "files": files }));
}

/// Empty for a run that a later one has replaced.
pub async fn details(server: &Arc<Server>, params: DetailsParams) -> Result<Details> {
    let Some((project, path)) = server.locate(&params.uri) else { return Ok(Details::default()) };
    let covered = project.coverage.lock().clone().filter(|(run_id, _)| *run_id == params.run_id);
    let answer = server.work(move |worker| {
        let Some((_, covered)) = covered else { return Ok(Details::default()) };
        let Some(file) = covered.file(&path) else { return Ok(Details::default()) };
        let case = params.id.map(|id| covered.cases.iter().position(|(own, _)| **own == *id));
        let hits = |count: &Count| match case {
            None => count.hits,
            Some(case) => {
                case.is_some_and(|it| count.cases.binary_search(&(it as u32)).is_ok()).into()
            }
        };
        Ok(details_of(file, hits, |bytes| worker.view.range(&file.source, bytes)))
    });
    answer.await
}

fn details_of(
    file: &FileCoverage,
    hits: impl Fn(&Count) -> u64,
    range: impl Fn(TextRange) -> Range,
) -> Details {
    let line = |(&line, count): (&u32, &Count)| {
        let bytes = unindented(file.source.text(), file.source.line_range(line));
        Line { range: range(bytes), hits: hits(count), branches: Vec::new() }
    };
    let mut lines: Vec<Line> = file.lines.iter().map(line).collect();
    for decision in &file.decisions {
        let after = lines.partition_point(|it| it.range.start.line <= file.line_of(decision.range));
        if let Some(line) = lines[..after].last_mut() {
            line.branches.extend(decision.branches.iter().map(&hits));
        }
    }
    let functions = file.functions.iter().map(|function| Function {
        name: function.name.clone(),
        range: range(function.body),
        hits: hits(&function.count),
    });
    Details { lines, functions: functions.collect() }
}
