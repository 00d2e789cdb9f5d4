//! The part of the Debug Adapter Protocol that the adapter reads. What it writes is plain JSON.

use std::collections::BTreeMap;
use std::path::PathBuf;

use prova_messages::{Message, debugger as say};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The body of a response, or why the request failed.
pub(crate) type Answer<T = Value> = Result<T, Message>;

/// A VM has one thread.
pub(crate) const THREAD: u32 = 1;

#[derive(Debug, Deserialize)]
pub(crate) struct Request {
    pub seq: u64,
    #[serde(default)]
    pub command: String,
    #[serde(default)]
    pub arguments: Value,
}

impl Request {
    pub fn parse<T: DeserializeOwned>(&self) -> Answer<T> {
        let none = Value::Object(serde_json::Map::new());
        let arguments = if self.arguments.is_null() { &none } else { &self.arguments };
        T::deserialize(arguments).map_err(|error| say::bad_arguments(&self.command, error))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Initialize {
    pub locale: Option<String>,
    pub lines_start_at1: Option<bool>,
    pub columns_start_at1: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Launch {
    pub root: Option<PathBuf>,
    pub include: Option<Vec<String>>,
    pub exclude: Vec<String>,
    pub profile: Option<String>,
    pub program: Option<PathBuf>,
    pub args: Vec<String>,
    pub cwd: Option<PathBuf>,
    /// All of a program's standard input. Without it, lines are typed in the debug console.
    pub input: Option<String>,
    pub overlays: BTreeMap<PathBuf, String>,
    pub stop_on_entry: bool,
    pub no_debug: bool,
}

#[derive(Deserialize)]
pub(crate) struct SetBreakpoints {
    pub source: Source,
    pub breakpoints: Option<Vec<SourceBreakpoint>>,
    #[serde(default)]
    pub lines: Vec<u32>,
}

#[derive(Deserialize)]
pub(crate) struct Source {
    pub path: PathBuf,
}

#[derive(Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SourceBreakpoint {
    pub line: u32,
    pub column: Option<u32>,
    pub condition: Option<String>,
    pub hit_condition: Option<String>,
    pub log_message: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct SetExceptionBreakpoints {
    pub filters: Vec<String>,
}

#[derive(Deserialize)]
pub(crate) struct Step {
    pub granularity: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct StackTrace {
    pub start_frame: usize,
    pub levels: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Scopes {
    pub frame_id: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Variables {
    pub variables_reference: usize,
    pub filter: Option<String>,
    #[serde(default)]
    pub start: usize,
    #[serde(default)]
    pub count: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SetVariable {
    pub variables_reference: usize,
    pub name: String,
    pub value: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Evaluate {
    pub expression: String,
    pub frame_id: Option<usize>,
    pub context: Option<String>,
}
