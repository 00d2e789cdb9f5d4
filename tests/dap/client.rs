//! A debug client, and a project in a temporary folder for it to debug.

use std::collections::VecDeque;
use std::io::{BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use prova_framing::Frame;
use serde_json::{Value, json};
use tempfile::TempDir;

/// Only there so that a fault fails a test instead of hanging it.
pub const PATIENCE: Duration = Duration::from_secs(90);

pub struct Client {
    pub adapter: Child,
    folder: TempDir,
    text: String,
    incoming: Receiver<Value>,
    /// Every event so far.
    log: Vec<Value>,
    /// Those that no call has waited for yet.
    unread: VecDeque<Value>,
    sent: u64,
    answered: u64,
}

impl Client {
    /// An initialised adapter, beside a project whose `a.pulso` holds `text`.
    pub fn new(text: &str) -> Self {
        let folder = tempfile::Builder::new().prefix("depuração ").tempdir().unwrap();
        std::fs::write(folder.path().join("a.pulso"), text).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_prova-lsp"));
        let mut adapter =
            command.arg("--dap").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, incoming)) =
            (BufReader::new(adapter.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            while let Ok(Some(Frame::Body(body))) = prova_framing::read(&mut output) {
                _ = sender.send(serde_json::from_slice(&body).unwrap());
            }
        });
        let (text, log, unread) = (text.to_owned(), Vec::new(), VecDeque::new());
        let mut client =
            Self { adapter, folder, text, incoming, log, unread, sent: 0, answered: 0 };
        client.ask("initialize", json!({ "adapterID": "prova" }));
        client.event("initialized");
        client
    }

    /// Debugs all the cases of `text`, or else its `principal`, up to a breakpoint on each line
    /// that has one of `needles`.
    pub fn debugging(text: &str, needles: &[&str]) -> Self {
        let mut client = Self::new(text);
        client
            .break_at(&Vec::from_iter(needles.iter().map(|it| json!({ "line": client.line(it) }))));
        client.start(json!({}));
        client
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The number of the first line that has `needle`.
    pub fn line(&self, needle: &str) -> usize {
        self.text.lines().position(|line| line.contains(needle)).expect(needle) + 1
    }

    pub fn start(&mut self, arguments: Value) {
        self.launch(arguments).unwrap();
        self.ask("configurationDone", Value::Null);
    }

    pub fn launch(&mut self, mut arguments: Value) -> Result<Value, String> {
        match self.text.contains("funcao principal") {
            true => arguments["program"] = json!(self.path("a.pulso")),
            false => arguments["root"] = json!(self.folder.path()),
        }
        self.request("launch", arguments)
    }

    pub fn break_at(&mut self, breakpoints: &[Value]) -> Value {
        let arguments =
            json!({ "source": { "path": self.path("a.pulso") }, "breakpoints": breakpoints });
        self.ask("setBreakpoints", arguments)["breakpoints"].take()
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.adapter.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    /// The body of the response, or its error.
    pub fn request(&mut self, command: &str, arguments: Value) -> Result<Value, String> {
        self.send(command, arguments);
        self.response()
    }

    pub fn send(&mut self, command: &str, arguments: Value) {
        self.sent += 1;
        let request = json!({ "seq": self.sent, "type": "request", "command": command, "arguments": arguments });
        let mut frame = Vec::new();
        prova_framing::write(&mut frame, request.to_string().as_bytes()).unwrap();
        self.write(&frame);
    }

    /// To the oldest request that has had none.
    pub fn response(&mut self) -> Result<Value, String> {
        self.answered += 1;
        let mut response = std::iter::repeat_with(|| self.receive()).flatten().next().unwrap();
        assert_eq!(response["request_seq"], self.answered);
        match response["success"] == true {
            true => Ok(response["body"].take()),
            false => Err(response["message"].as_str().unwrap().to_owned()),
        }
    }

    pub fn ask(&mut self, command: &str, arguments: Value) -> Value {
        self.request(command, arguments).unwrap_or_else(|error| panic!("{command}: {error}"))
    }

    /// The next message if it is a response. An event is kept.
    fn receive(&mut self) -> Option<Value> {
        let message = self.incoming.recv_timeout(PATIENCE);
        let message = message.unwrap_or_else(|error| panic!("{error} after {:#?}", self.log));
        if message["type"] == "response" {
            return Some(message);
        }
        self.log.push(message.clone());
        self.unread.push_back(message);
        None
    }

    /// The body of the next event of that name. No stop or end may come before it.
    pub fn event(&mut self, name: &str) -> Value {
        loop {
            match self.unread.pop_front() {
                Some(mut event) if event["event"] == name => return event["body"].take(),
                Some(event) if event["event"] == "stopped" || event["event"] == "terminated" => {
                    panic!("wanted `{name}`, got {event} after {:#?}", self.log)
                }
                Some(_) => {}
                None => assert_eq!(self.receive(), None),
            }
        }
    }

    /// Waits until some output has `needle`.
    pub fn await_output(&mut self, needle: &str) {
        while !self.event("output")["output"].as_str().unwrap().contains(needle) {}
    }

    /// Waits for a stop with that reason, and gives the trimmed line that it is on.
    pub fn stop(&mut self, reason: &str) -> String {
        assert_eq!(self.event("stopped")["reason"], reason);
        let line = self.frames()[0]["line"].as_u64().unwrap() as usize;
        self.text.lines().nth(line - 1).unwrap().trim().to_owned()
    }

    pub fn go(&mut self, command: &str) -> &mut Self {
        self.ask(command, json!({ "threadId": 1 }));
        self
    }

    pub fn step(&mut self, command: &str) -> String {
        self.go(command).stop("step")
    }

    pub fn frames(&mut self) -> Vec<Value> {
        list(self.ask("stackTrace", json!({ "threadId": 1 })), "stackFrames")
    }

    /// The reference of a scope of the innermost frame.
    pub fn scope(&mut self, name: &str) -> Value {
        let frame = self.frames()[0]["id"].take();
        let scopes = list(self.ask("scopes", json!({ "frameId": frame })), "scopes");
        scopes.into_iter().find(|it| it["name"] == name).expect(name)["variablesReference"].take()
    }

    pub fn children(&mut self, reference: &Value) -> Vec<Value> {
        list(self.ask("variables", json!({ "variablesReference": reference })), "variables")
    }

    /// Each variable of a scope as `name: Type = value`.
    pub fn variables(&mut self, scope: &str) -> Vec<String> {
        let reference = self.scope(scope);
        self.children(&reference).iter().map(declaration).collect()
    }

    pub fn evaluate(&mut self, context: &str, expression: &str) -> Result<String, String> {
        let answer =
            self.request("evaluate", json!({ "expression": expression, "context": context }));
        Ok(answer?["result"].as_str().unwrap().to_owned())
    }

    pub fn watch(&mut self, expression: &str) -> String {
        self.evaluate("watch", expression).unwrap()
    }

    pub fn events(&self, name: &str) -> impl Iterator<Item = &Value> {
        self.log.iter().filter(move |event| event["event"] == name).map(|event| &event["body"])
    }

    pub fn output(&self, category: &str) -> String {
        let events = self.events("output").filter(|event| event["category"] == category);
        events.map(|event| event["output"].as_str().unwrap()).collect()
    }

    pub fn test_events(&self) -> Vec<Value> {
        self.events("provaTestEvents").flat_map(|it| list(it.clone(), "events")).collect()
    }

    /// Waits for the end, and gives each case's outcome.
    pub fn outcomes(&mut self) -> Vec<String> {
        self.event("terminated");
        let events = self.test_events();
        events.iter().filter_map(|event| Some(event.get("outcome")?.as_str()?.to_owned())).collect()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.adapter.stdin.take());
        _ = self.adapter.wait();
    }
}

pub fn list(mut body: Value, field: &str) -> Vec<Value> {
    serde_json::from_value(body[field].take()).unwrap()
}

pub fn declaration(variable: &Value) -> String {
    let field = |name: &str| variable[name].as_str().unwrap_or("?");
    format!("{}: {} = {}", field("name"), field("type"), field("value"))
}
