//! The one queue that everything for the client goes through.
//!
//! Sending never blocks, from any thread, and what is sent first arrives first, so a response
//! cannot overtake the notifications of its request.

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use lsp_types::notification::{Notification, ShowMessage};
use lsp_types::request::Request;
use lsp_types::{MessageType, ShowMessageParams};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::Value;

type OnReply = Box<dyn FnOnce(Option<Value>) + Send>;

#[derive(Clone)]
pub struct Outbox {
    queue: Sender<Item>,
    awaited: Arc<Awaited>,
}

#[derive(Default)]
struct Awaited {
    next_id: AtomicU64,
    replies: Mutex<HashMap<u64, OnReply>>,
}

enum Item {
    Message(Vec<u8>),
    Flush(Sender<()>),
}

#[derive(Serialize)]
struct Call<'a, P> {
    jsonrpc: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<u64>,
    method: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    params: Option<P>,
}

impl Outbox {
    pub fn new(output: impl Write + Send + 'static) -> Self {
        let (queue, items) = mpsc::channel();
        std::thread::spawn(move || {
            if let Err(error) = write_all(&items, output) {
                tracing::info!("the client stopped reading: {error}");
            }
        });
        Self { queue, awaited: Arc::default() }
    }

    pub fn send(&self, message: &impl Serialize) {
        match serde_json::to_vec(message) {
            Ok(body) => _ = self.queue.send(Item::Message(body)),
            Err(error) => tracing::error!("a message was lost: {error}"),
        }
    }

    pub fn notify<N: Notification>(&self, params: N::Params) {
        self.notify_raw(N::METHOD, params);
    }

    /// For parameters that borrow, or that LSP does not define.
    pub fn notify_raw(&self, method: &str, params: impl Serialize) {
        self.send(&Call { jsonrpc: "2.0", id: None, method, params: Some(params) });
    }

    pub fn show(&self, typ: MessageType, message: impl Into<String>) {
        self.notify::<ShowMessage>(ShowMessageParams { typ, message: message.into() });
    }

    /// `on_reply` runs on the thread that reads the client's messages, with `None` for an error.
    pub fn request<R: Request>(
        &self,
        params: R::Params,
        on_reply: impl FnOnce(Option<Value>) + Send + 'static,
    ) {
        let id = self.awaited.next_id.fetch_add(1, Ordering::Relaxed);
        self.awaited.replies.lock().insert(id, Box::new(on_reply));
        let params = serde_json::to_value(params).ok().filter(|params| !params.is_null());
        self.send(&Call { jsonrpc: "2.0", id: Some(id), method: R::METHOD, params });
    }

    /// Takes the client's response to a request. One that nobody awaits is dropped.
    pub fn receive_reply(&self, mut reply: Value) {
        let on_reply = reply["id"].as_u64().and_then(|id| self.awaited.replies.lock().remove(&id));
        if let Some(on_reply) = on_reply {
            on_reply(reply.get_mut("result").map(Value::take));
        }
    }

    /// Waits until all that was sent is written, or for `patience` if the client does not read.
    pub fn flush(&self, patience: Duration) {
        let (done, is_done) = mpsc::channel();
        _ = self.queue.send(Item::Flush(done));
        _ = is_done.recv_timeout(patience);
    }
}

fn write_all(items: &Receiver<Item>, output: impl Write) -> io::Result<()> {
    let mut output = BufWriter::with_capacity(1 << 16, output);
    for first in items {
        for item in std::iter::once(first).chain(items.try_iter()) {
            match item {
                Item::Message(body) => prova_framing::write(&mut output, &body)?,
                Item::Flush(done) => _ = output.flush().map(|()| done.send(()))?,
            }
        }
        output.flush()?;
    }
    Ok(())
}
