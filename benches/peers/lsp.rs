//! A language server over stdio. Messages are searched as text, not parsed, so that the client's
//! own time stays out of the figures.

use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use prova_framing::Frame;
use serde_json::{Value, json};

use crate::Result;
use crate::measure::Sample;

pub struct Server {
    child: Child,
    stdin: ChildStdin,
    stdout: BufReader<ChildStdout>,
    root: PathBuf,
    count: u64,
}

impl Server {
    pub fn prova(root: &Path, capabilities: Value) -> Result<Self> {
        Self::start(Command::new(env!("CARGO_BIN_EXE_prova-lsp")), root, capabilities)
    }

    pub fn ty(root: &Path, capabilities: Value) -> Result<Self> {
        let mut ty = crate::tools::find_or_install("ty", "bin/ty", |folder| {
            let mut pip = Command::new("python3");
            pip.args(["-m", "pip", "install", "--quiet", "ty==0.0.104", "--target"]).arg(folder);
            pip
        })?;
        ty.arg("server");
        Self::start(ty, root, capabilities)
    }

    /// A process that has not been spoken to yet.
    pub fn spawn(mut command: Command, root: &Path) -> Result<Self> {
        command
            .current_dir(root)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn()?;
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).ok_or("no pipes")?;
        let stdout = BufReader::with_capacity(1 << 16, stdout);
        Ok(Self { child, stdin, stdout, root: root.to_owned(), count: 0 })
    }

    fn start(command: Command, root: &Path, mut capabilities: Value) -> Result<Self> {
        let mut server = Self::spawn(command, root)?;
        capabilities["workspace"]["didChangeWatchedFiles"] = json!({ "dynamicRegistration": true });
        capabilities["textDocument"]["publishDiagnostics"] = json!({ "versionSupport": true });
        let folders = json!([{ "uri": server.uri(""), "name": "bench" }]);
        server.request(
            "initialize",
            json!({ "workspaceFolders": folders, "capabilities": capabilities }),
        )?;
        server.notify("initialized", json!({}))?;
        Ok(server)
    }

    pub fn uri(&self, name: &str) -> String {
        let path = prova_exec::paths::with_slashes(&self.root.join(name));
        format!("file:///{}", path.trim_matches('/').replace(' ', "%20"))
    }

    pub fn open(&mut self, name: &str) -> Result {
        let text = std::fs::read_to_string(self.root.join(name))?;
        let language = if name.ends_with(".py") { "python" } else { "pulso" };
        let document =
            json!({ "uri": self.uri(name), "languageId": language, "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }))
    }

    /// Types `text` over these columns of `line`, and gives the document's new version.
    pub fn edit(
        &mut self,
        name: &str,
        line: usize,
        columns: [usize; 2],
        text: &str,
    ) -> Result<u64> {
        self.count += 1;
        let [start, end] = columns.map(|column| json!({ "line": line, "character": column }));
        let changes = json!([{ "range": { "start": start, "end": end }, "text": text }]);
        let document = json!({ "uri": self.uri(name), "version": self.count });
        let params = json!({ "textDocument": document, "contentChanges": changes });
        self.notify("textDocument/didChange", params)?;
        Ok(self.count)
    }

    pub fn notify(&mut self, method: &str, params: Value) -> Result {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }))
    }

    /// Sends a request without waiting, and gives what its answer will hold.
    pub fn ask(&mut self, method: &str, params: Value) -> Result<String> {
        self.count += 1;
        let id = format!("request {}", self.count);
        self.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }))?;
        Ok(format!("\"{id}\""))
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<String> {
        let id = self.ask(method, params)?;
        self.wait_for(&[&id])
    }

    /// The next message that holds all of `parts`.
    pub fn wait_for(&mut self, parts: &[&str]) -> Result<String> {
        loop {
            let Some(Frame::Body(body)) = prova_framing::read(&mut self.stdout)? else {
                return Err(format!("the server ended before it said {parts:?}").into());
            };
            let message = String::from_utf8(body)?;
            if parts.iter().all(|part| message.contains(part)) {
                return Ok(message);
            }
            if message.len() < 1000 && message.contains("\"id\"") {
                let message: Value = serde_json::from_str(&message)?;
                match (&message["id"], &message["error"]) {
                    (_, Value::Object(error)) => return Err(format!("refused: {error:?}").into()),
                    (id, _) if !id.is_null() && message["method"].is_string() => {
                        self.send(json!({ "jsonrpc": "2.0", "id": id, "result": null }))?;
                    }
                    _ => {}
                }
            }
        }
    }

    /// Waits until the server has finished what it does in the background.
    pub fn settle(&mut self) -> Result {
        let stat = format!("/proc/{}/stat", self.child.id());
        let ticks = || {
            let fields = std::fs::read_to_string(&stat).unwrap_or_default();
            String::from_iter(fields.split(' ').skip(13).take(2))
        };
        loop {
            let before = ticks();
            std::thread::sleep(Duration::from_millis(300));
            // Any answer will do: it comes after all that the server had to say.
            let id = self.ask("bench/settle", json!({}))?;
            self.wait_for(&[&id])?;
            if ticks() == before {
                return Ok(());
            }
        }
    }

    /// Times `work`, which gives the sample's answer.
    pub fn timed(&mut self, work: impl FnOnce(&mut Self) -> Result<String>) -> Result<Sample> {
        let start = Instant::now();
        let answer = work(self)?;
        Ok(Sample {
            time: start.elapsed(),
            peak_bytes: self.peak_bytes(),
            answer,
            ..Sample::default()
        })
    }

    pub fn peak_bytes(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).ok()?;
        let kibibytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
        Some(kibibytes.parse::<u64>().ok()? * 1024)
    }

    pub fn send(&mut self, message: Value) -> Result {
        let mut frame = Vec::new();
        prova_framing::write(&mut frame, message.to_string().as_bytes())?;
        Ok(self.stdin.write_all(&frame)?)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
