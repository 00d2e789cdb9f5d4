//! The messages of the test protocol, which `docs/protocol.md` describes.

use std::sync::Arc;

use lsp_types::{Range, Url};
use prova_exec::Event;
use serde::{Deserialize, Serialize};

pub const CATALOG_CHANGED: &str = "prova/catalogChanged";
pub const TEST_EVENTS: &str = "prova/testEvents";
pub const RESULTS_OUTDATED: &str = "prova/resultsOutdated";

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TestItem {
    pub id: Arc<str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<Arc<str>>,
    pub kind: &'static str,
    pub label: String,
    pub range: Range,
    pub selection_range: Range,
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignored: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<usize>,
}

#[derive(Clone, Serialize)]
pub struct TestFile {
    pub root: Url,
    pub uri: Url,
    pub id: Arc<str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<i32>,
    pub tests: Arc<[TestItem]>,
}

#[derive(Deserialize)]
pub struct ListTestsParams {
    pub uri: Option<Url>,
    pub parent: Option<String>,
    pub profile: Option<String>,
}

#[derive(Default, Serialize)]
pub struct ListTestsResult {
    pub files: Vec<TestFile>,
}

/// The argument of a lens, and a part of the requests that run tests.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Selection {
    pub root: Option<Url>,
    /// `None` is the whole project.
    pub include: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exclude: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunTestParams {
    pub run_id: String,
    #[serde(flatten)]
    pub request: RunRequest,
}

/// Also the argument of the command `prova.runTest`.
#[derive(Deserialize)]
pub struct RunRequest {
    #[serde(flatten)]
    pub selection: Selection,
    pub coverage: Option<bool>,
    pub profile: Option<String>,
}

#[derive(Serialize)]
pub struct RunTestResult {
    pub total: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CancelRunParams {
    pub run_id: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TestEvents<E = Event> {
    pub run_id: String,
    pub root: Url,
    pub events: Vec<E>,
}

#[derive(Serialize)]
pub struct ResultsOutdated {
    pub root: Url,
    pub ids: Vec<Arc<str>>,
}

#[derive(Deserialize)]
pub struct SetLiveParams {
    pub enabled: bool,
    #[serde(flatten)]
    pub selection: Selection,
}
