//! JSON-RPC with a child process.

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use prova_framing::Frame;
use serde_json::{Value, json};

/// Only a broken server takes this long, even on a loaded machine.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Wire {
    pub child: Child,
    pub stdin: Option<ChildStdin>,
    incoming: Receiver<Value>,
    /// The method of each request so far. Their ids count from 1.
    pub asked: Vec<String>,
}

impl Wire {
    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, incoming) = mpsc::channel();
        std::thread::spawn(move || {
            while let Ok(Some(frame)) = prova_framing::read(&mut stdout) {
                let Frame::Body(body) = frame else { panic!("the server wrote a broken frame") };
                _ = sender.send(serde_json::from_slice(&body).unwrap());
            }
        });
        Self { stdin: child.stdin.take(), child, incoming, asked: Vec::new() }
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send_body(&mut self, body: &str) {
        let mut frame = Vec::new();
        prova_framing::write(&mut frame, body.as_bytes()).unwrap();
        self.send_bytes(&frame);
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_body(
            &json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string(),
        );
    }

    /// Sends a request without waiting for its answer, and gives its id.
    pub fn ask(&mut self, method: &str, params: Value) -> u64 {
        self.asked.push(method.to_owned());
        let id = self.asked.len() as u64;
        let call = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        self.send_body(&call.to_string());
        id
    }

    /// The next message, or `None` if the server has ended or is stuck.
    pub fn receive(&mut self) -> Option<Value> {
        self.incoming.recv_timeout(PATIENCE).ok()
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
