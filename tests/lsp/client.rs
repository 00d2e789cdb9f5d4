//! A headless editor: a temporary project, its open buffers, and all that the server has said.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::wire::{PATIENCE, Wire};

pub type Files<'a> = &'a [(&'a str, &'a str)];

pub struct Editor {
    pub wire: Wire,
    pub root: PathBuf,
    /// The result of `initialize`.
    pub server: Value,
    /// Every message from the server so far.
    pub received: Vec<Value>,
    buffers: BTreeMap<String, (i64, String)>,
    next_run: usize,
    _folder: TempDir,
}

impl Editor {
    pub fn start(files: Files) -> Self {
        Self::start_with(files, |_| {})
    }

    /// `adjust` may change the parameters of `initialize`.
    pub fn start_with(files: Files, adjust: impl FnOnce(&mut Value)) -> Self {
        let mut editor = Self::spawn("projeto", files);
        editor.initialize(adjust);
        editor
    }

    /// A server that has not been told anything, and a project in `folder` of a temporary one.
    pub fn spawn(folder: &str, files: Files) -> Self {
        let temporary = TempDir::new().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_prova-lsp"));
        command.env("XDG_CACHE_HOME", temporary.path().join("cache"));
        let editor = Self {
            wire: Wire::spawn(command.arg("--stdio").env_remove("PROVA_LANG")),
            root: temporary.path().join(folder),
            server: Value::Null,
            received: Vec::new(),
            buffers: BTreeMap::new(),
            next_run: 0,
            _folder: temporary,
        };
        std::fs::create_dir_all(&editor.root).unwrap();
        files.iter().for_each(|(name, text)| editor.write(name, text));
        editor
    }

    pub fn initialize(&mut self, adjust: impl FnOnce(&mut Value)) {
        let mut params = json!({
            "workspaceFolders": [{ "uri": self.uri(""), "name": "projeto" }],
            "capabilities": {
                "experimental": { "provaTests": true },
                "window": { "workDoneProgress": true },
                "workspace": {
                    "codeLens": { "refreshSupport": true },
                    "didChangeWatchedFiles": { "dynamicRegistration": true },
                },
                "textDocument": { "hover": { "contentFormat": ["markdown"] } },
            },
        });
        adjust(&mut params);
        self.server = self.request("initialize", params);
        self.wire.notify("initialized", json!({}));
    }

    // Files and buffers. A name is relative to the root.

    pub fn uri(&self, name: &str) -> String {
        uri_of(&prova_exec::paths::normalized(&self.root.join(name)))
    }

    /// Writes to the disk without telling the server.
    pub fn write(&self, name: &str, text: &str) {
        let path = prova_exec::paths::normalized(&self.root.join(name));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    /// Does what the editor's file watcher would.
    pub fn tell_changed(&mut self, names: &[&str]) {
        let kind = |name| if self.root.join(name).exists() { 1 } else { 3 };
        let event = |&name: &&str| json!({ "uri": self.uri(name), "type": kind(name.to_owned()) });
        let changes: Vec<_> = names.iter().map(event).collect();
        self.wire.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    }

    pub fn open(&mut self, name: &str) {
        self.open_with(name, &std::fs::read_to_string(self.root.join(name)).unwrap());
    }

    pub fn open_with(&mut self, name: &str, text: &str) {
        self.buffers.insert(name.into(), (1, text.into()));
        let document =
            json!({ "uri": self.uri(name), "languageId": "pulso", "version": 1, "text": text });
        self.wire.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn close(&mut self, name: &str) {
        self.buffers.remove(name);
        self.wire.notify("textDocument/didClose", self.document(name));
    }

    pub fn save(&mut self, name: &str) {
        self.write(name, &self.text(name));
        self.wire.notify("textDocument/didSave", self.document(name));
    }

    pub fn text(&self, name: &str) -> String {
        let saved = || std::fs::read_to_string(self.root.join(name)).unwrap();
        self.buffers.get(name).map_or_else(saved, |(_, text)| text.clone())
    }

    /// Types `new` over the first `old`, without saving.
    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let start = self.text(name).find(old).unwrap_or_else(|| panic!("no {old:?} in {name}"));
        self.splice(name, start..start + old.len(), new);
    }

    pub fn splice(&mut self, name: &str, bytes: std::ops::Range<usize>, new: &str) {
        let change = json!({ "range": self.range(name, bytes.clone()), "text": new });
        let uri = self.uri(name);
        let (version, text) = self.buffers.get_mut(name).expect("an open buffer");
        text.replace_range(bytes, new);
        *version += 1;
        let document = json!({ "uri": uri, "version": version });
        let params = json!({ "textDocument": document, "contentChanges": [change] });
        self.wire.notify("textDocument/didChange", params);
    }

    pub fn document(&self, name: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(name) } })
    }

    /// The parameters of a request about the place where `needle` first stands.
    pub fn at(&self, name: &str, needle: &str) -> Value {
        let position = &self.range_of(name, needle)["start"];
        json!({ "textDocument": { "uri": self.uri(name) }, "position": position })
    }

    pub fn range_of(&self, name: &str, needle: &str) -> Value {
        let start = self.text(name).find(needle).unwrap_or_else(|| panic!("no {needle:?}"));
        self.range(name, start..start + needle.len())
    }

    fn range(&self, name: &str, bytes: std::ops::Range<usize>) -> Value {
        let text = self.text(name);
        let is_utf8 = self.server["capabilities"]["positionEncoding"] == "utf-8";
        let position = |offset: usize| {
            let before = text[..offset].replace("\r\n", "\n");
            let line = before.rsplit(['\n', '\r']).next().unwrap();
            let character = if is_utf8 { line.len() } else { line.encode_utf16().count() };
            json!({ "line": before.matches(['\n', '\r']).count(), "character": character })
        };
        json!({ "start": position(bytes.start), "end": position(bytes.end) })
    }

    // Requests.

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.wire.ask(method, params);
        self.answer(id).unwrap_or_else(|error| panic!("{method} failed: {error}"))
    }

    /// The error that the request must get.
    pub fn refusal(&mut self, method: &str, params: Value) -> Value {
        let id = self.wire.ask(method, params);
        self.answer(id).expect_err("a refusal")
    }

    pub fn answer(&mut self, id: u64) -> Result<Value, Value> {
        let answer = self.wait_for(|message| message["id"] == id && message["method"].is_null());
        answer.get("error").map_or(Ok(answer["result"].clone()), |error| Err(error.clone()))
    }

    pub fn hover(&mut self, name: &str, needle: &str) -> String {
        let hover = self.request("textDocument/hover", self.at(name, needle));
        hover["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    pub fn lenses(&mut self, name: &str) -> Vec<Value> {
        list(&self.request("textDocument/codeLens", self.document(name)))
    }

    /// The title of the Run lens of the test with that id.
    pub fn run_title(&mut self, id: &str) -> String {
        let lenses = self.lenses(id.split("::").next().unwrap());
        let mut commands = lenses.iter().map(|lens| &lens["command"]);
        let is_it = |it: &&Value| {
            it["command"] == "prova.runTest" && it["arguments"][0]["include"] == json!([id])
        };
        text(&commands.find(is_it).unwrap_or_else(|| panic!("no lens for {id}"))["title"])
    }

    pub fn actions(&mut self, name: &str, needle: &str) -> Vec<Value> {
        let mut params = self.document(name);
        params["range"] = self.range_of(name, needle);
        params["context"] = json!({ "diagnostics": [] });
        list(&self.request("textDocument/codeAction", params))
    }

    pub fn pull(&mut self, name: &str) -> Vec<Value> {
        list(&self.request("textDocument/diagnostic", self.document(name))["items"])
    }

    /// The ids of all that `prova/listTests` gives.
    pub fn listed_ids(&mut self) -> Vec<String> {
        list(&self.request("prova/listTests", json!({}))["files"]).iter().flat_map(ids).collect()
    }

    // Runs.

    /// Starts a run, and gives its id. An empty `include` is left out.
    pub fn start_run(&mut self, include: &[&str]) -> String {
        self.next_run += 1;
        let run_id = format!("run {}", self.next_run);
        let include = Some(include).filter(|ids| !ids.is_empty());
        let params = json!({ "runId": run_id, "root": self.uri(""), "include": include });
        self.wire.ask("prova/runTest", params);
        run_id
    }

    pub fn run(&mut self, include: &[&str]) -> Run {
        let run_id = self.start_run(include);
        self.finish(&run_id)
    }

    pub fn finish(&mut self, run_id: &str) -> Run {
        self.wait_for_event(run_id, "SuiteFinished");
        let batches = self.notifications("prova/testEvents");
        let own = batches.iter().filter(|batch| batch["runId"] == run_id);
        Run(own.flat_map(|batch| list(&batch["events"])).collect())
    }

    pub fn wait_for_event(&mut self, run_id: &str, kind: &str) {
        self.wait_for(|message| {
            let events = message["params"]["events"].as_array();
            message["params"]["runId"] == run_id
                && events.is_some_and(|events| events.iter().any(|event| event["type"] == kind))
        });
    }

    /// The ids of the runs that have sent events, oldest first.
    pub fn run_ids(&self) -> Vec<String> {
        let batches = self.notifications("prova/testEvents").into_iter();
        let first = batches.filter(|batch| batch["events"][0]["type"] == "SuiteStarted");
        first.map(|batch| text(&batch["runId"])).collect()
    }

    // What the server says unasked.

    pub fn notifications(&self, method: &str) -> Vec<&Value> {
        let own = self.received.iter().filter(|message| message["method"] == method);
        own.map(|message| &message["params"]).collect()
    }

    /// The last notification of `method` about the file `name`.
    pub fn last(&self, method: &str, name: &str) -> Value {
        let uri = self.uri(name);
        let about_it = self.notifications(method).into_iter().rfind(|params| params["uri"] == uri);
        about_it.cloned().unwrap_or_default()
    }

    /// Waits until the sidebar would show exactly these ids in the file `name`.
    pub fn expect_catalog(&mut self, name: &str, expected: &[&str]) -> Value {
        let shown = |editor: &Self| editor.last("prova/catalogChanged", name);
        self.wait_until(|editor| !shown(editor).is_null() && ids(&shown(editor)) == expected);
        shown(self)
    }

    /// Waits until the diagnostics pushed for `name` satisfy `is_right`.
    pub fn pushed(&mut self, name: &str, is_right: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let shown = |editor: &Self| {
            list(&editor.last("textDocument/publishDiagnostics", name)["diagnostics"])
        };
        self.wait_until(|editor| is_right(&shown(editor)));
        shown(self)
    }

    /// The first message, old or new, that satisfies `is_it`.
    pub fn wait_for(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        let mut next = 0;
        loop {
            if let Some(found) = self.received[next..].iter().find(|message| is_it(message)) {
                return found.clone();
            }
            next = self.received.len();
            self.receive();
        }
    }

    pub fn wait_until(&mut self, holds: impl Fn(&Self) -> bool) {
        while !holds(self) {
            self.receive();
        }
    }

    fn receive(&mut self) {
        let Some(message) = self.wire.receive() else {
            let last = self
                .received
                .iter()
                .rev()
                .take(8)
                .rev()
                .map(|it| format!("{:.600}\n", it.to_string()));
            panic!("what was awaited never came. The last messages:\n{}", String::from_iter(last));
        };
        if let Some(id) = message.get("id")
            && message["method"].is_string()
            && self.wire.stdin.is_some()
        {
            self.wire.send_body(&json!({ "jsonrpc": "2.0", "id": id, "result": null }).to_string());
        }
        self.received.push(message);
    }
}

/// The events of one run.
pub struct Run(pub Vec<Value>);

impl Run {
    /// `id outcome` for each case, sorted.
    pub fn outcomes(&self) -> Vec<String> {
        let finished = self.0.iter().filter(|event| event["type"] == "CaseFinished");
        let mut outcomes: Vec<_> =
            finished.map(|it| format!("{} {}", text(&it["id"]), text(&it["outcome"]))).collect();
        outcomes.sort();
        outcomes
    }

    pub fn failure(&self) -> &Value {
        self.0.iter().find_map(|event| event.get("failure")).expect("a failure")
    }
}

/// Asks again and again, for what no message announces.
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "it never came to hold");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// As VS Code spells it.
pub fn uri_of(path: &Path) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte);
    let escape = |byte: u8| match is_plain(byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    let path = prova_exec::paths::with_slashes(path);
    format!("file:///{}", path.trim_start_matches('/').bytes().map(escape).collect::<String>())
}

pub fn list(value: &Value) -> Vec<Value> {
    value.as_array().cloned().unwrap_or_default()
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text")).to_owned()
}

/// The ids in a `TestFile`.
pub fn ids(file: &Value) -> Vec<String> {
    list(&file["tests"]).iter().map(|test| text(&test["id"])).collect()
}

pub const SOMA: &str = "exporte funcao soma(a: Inteiro, b: Inteiro) -> Inteiro {\n  a + b\n}\n";

/// Beside [`SOMA`], in `soma.pulso`.
pub const SUITE: &str = r#"importe { soma } de "./soma"

teste "passa" {
  assert_eq(soma(2, 2), 4)
}

teste "falha" {
  imprimir("olá")
  assert_eq(soma(2, 3), 4)
}

teste "à parte" {
  assert_eq("a".tamanho(), 1)
}
"#;

pub const PROJECT: Files = &[("soma.pulso", SOMA), ("suite.pulso", SUITE)];

/// It outlasts every test's patience unless it is cancelled.
pub const ENDLESS: &str =
    "@tempo_limite(600000)\nteste \"sem fim\" {\n  enquanto verdadeiro {}\n}\n";
