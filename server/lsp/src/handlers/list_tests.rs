//! `prova/listTests`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use prova_ide::catalog::Tests;
use prova_messages::editor as text;
use tower_lsp::jsonrpc::Result;

use crate::project::OpenProject;
use crate::protocol::{ListTestsParams, ListTestsResult, TestFile};
use crate::server::Server;
use crate::snapshot::Worker;

type Files = (Arc<OpenProject>, Vec<PathBuf>);

pub async fn handle(server: &Arc<Server>, params: ListTestsParams) -> Result<ListTestsResult> {
    let given = params.uri.as_ref().map(|uri| server.locate(uri));
    let answer = server.work(move |worker| {
        let is_one_file = given.iter().flatten().any(|(_, path)| !path.is_dir());
        let wanted = match (given, &params.parent) {
            (Some(None), _) => Vec::new(),
            (Some(Some((project, path))), _) if is_one_file => vec![(project, vec![path])],
            (Some(Some((_, folder))), _) => all_files(worker, &folder),
            (None, Some(parent)) => files_with(worker, parent),
            (None, None) => all_files(worker, Path::new("")),
        };
        let mut files = Vec::new();
        for (project, paths) in wanted {
            files.extend(list(worker, &project, &paths, &params, is_one_file)?);
        }
        match &params.parent {
            Some(parent) if files.is_empty() => Err(worker.view.refusal(text::unknown_id(parent))),
            _ => Ok(ListTestsResult { files }),
        }
    });
    answer.await
}

/// Scanning a project may find others inside it.
fn all_files(worker: &Worker, folder: &Path) -> Vec<Files> {
    let mut scanned: BTreeMap<PathBuf, Files> = BTreeMap::new();
    let is_new = |scanned: &BTreeMap<_, _>, it: &Arc<OpenProject>| !scanned.contains_key(&it.root);
    while let Some(project) = worker.server.view().projects.values().find(|it| is_new(&scanned, it))
    {
        let mut files = worker.server.files_of(project, &worker.view);
        files.retain(|path| path.starts_with(folder));
        scanned.insert(project.root.clone(), (project.clone(), files));
    }
    scanned.into_values().collect()
}

fn files_with(worker: &Worker, id: &str) -> Vec<Files> {
    let name = prova_project::split_id(id).0;
    let path = |project: &OpenProject| prova_exec::paths::normalized(&project.root.join(name));
    worker.view.projects.values().map(|project| (project.clone(), vec![path(project)])).collect()
}

fn list(
    worker: &Worker,
    project: &Arc<OpenProject>,
    paths: &[PathBuf],
    ListTestsParams { parent, profile, .. }: &ListTestsParams,
    is_one_file: bool,
) -> Result<Vec<TestFile>> {
    let settings = match profile {
        Some(profile) => project.settings_for(Some(profile))?,
        None => project.settings.clone(),
    };
    let keeps_empty = parent.is_some() || is_one_file;
    worker.read(project, |snapshot| {
        let analysis = &snapshot.analysis;
        prova_ide::catalog::parse_all(analysis, paths);
        let listed = paths.iter().filter_map(|path| {
            let file = analysis.project.file(path);
            let tests = Tests::fresh(analysis, file, &settings);
            // What the answer says is then never announced as a change afterwards.
            worker.server.publish_catalog(snapshot, file);
            let entries = match parent {
                Some(parent) => tests.children(analysis, parent)?,
                None => tests.entries(analysis),
            };
            (keeps_empty || !entries.is_empty()).then(|| snapshot.test_file(&tests, entries))
        });
        Ok(listed.collect())
    })
}
