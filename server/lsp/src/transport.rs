//! The loop that feeds the client's messages to tower-lsp's service.
//!
//! tower-lsp's own loop quits on one malformed message, dies with a handler's panic, and starts
//! handlers in any order. Here each handler runs up to its first `.await` before the next message
//! is read, which is where it must apply its edit or take its snapshot.

use std::cell::Cell;
use std::io::BufRead;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::time::Duration;

use futures::FutureExt;
use prova_framing::Frame;
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::runtime::Handle;
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_lsp::{LanguageServer, LspService};
use tower_service::Service;

use crate::outbox::Outbox;

pub trait Endpoint: LanguageServer {
    /// Gets `initialize`'s parameters in place of the handler. lsp-types misspells some
    /// capabilities, and refuses all of them for one that it cannot read.
    fn meet(&self, params: &Value);

    /// The client has left. Requests that wait for work of the server's own should now end.
    fn close(&self, patience: Duration);
}

/// How long each step of leaving may take.
pub const PATIENCE: Duration = Duration::from_secs(3);

tokio::task_local! {
    static SEQUEL: Cell<Option<Box<dyn FnOnce() + Send>>>;
    static WRITTEN: Cell<Option<Box<RawValue>>>;
}

/// Sends `answer` in place of the empty one that it returns. tower-lsp would first copy it into a
/// tree of JSON values, which for a long list takes longer than finding its items.
pub fn directly<T: Serialize + Default>(answer: Result<T, Error>) -> Result<T, Error> {
    let written = serde_json::value::to_raw_value(&answer?).map_err(|_| Error::internal_error())?;
    WRITTEN.with(|slot| slot.set(Some(written)));
    Ok(T::default())
}

#[derive(Serialize)]
struct WrittenResponse<'a> {
    jsonrpc: &'a str,
    id: Id,
    result: Box<RawValue>,
}

/// Calls `sequel` as soon as the answer to the request that is being handled has been sent.
pub fn after_answering(sequel: impl FnOnce() + Send + 'static) {
    SEQUEL.with(|slot| slot.set(Some(Box::new(sequel))));
}

/// Serves until `exit` or the end of `input`, and says whether `shutdown` came first.
pub fn serve<S: Endpoint>(
    mut service: LspService<S>,
    mut input: impl BufRead,
    outbox: &Outbox,
    runtime: &Handle,
) -> bool {
    let _context = runtime.enter();
    // Each unanswered request holds a sender, so the channel closes with the last answer.
    let (unanswered, all_answered) = mpsc::channel::<()>();
    let mut was_shut_down = false;
    while let Ok(Some(frame)) = prova_framing::read(&mut input) {
        let request = match classify(frame) {
            Incoming::Call(request) => request,
            Incoming::Reply(reply) => {
                _ = catch_unwind(AssertUnwindSafe(|| outbox.receive_reply(reply)));
                continue;
            }
            Incoming::Invalid(id, error) => {
                outbox.send(&Response::from_error(id, error));
                continue;
            }
        };
        tracing::debug!(method = request.method(), "received");
        match request.method() {
            "exit" => break,
            "shutdown" => was_shut_down = true,
            _ => {}
        }
        dispatch(&mut service, request, outbox, &unanswered);
    }
    service.inner().close(PATIENCE);
    drop(unanswered);
    _ = all_answered.recv_timeout(PATIENCE);
    outbox.flush(PATIENCE);
    was_shut_down
}

enum Incoming {
    Call(Request),
    Reply(Value),
    Invalid(Id, Error),
}

fn classify(frame: Frame) -> Incoming {
    let message = match frame {
        Frame::Body(body) => serde_json::from_slice::<Value>(&body).ok(),
        Frame::Malformed => None,
    };
    let Some(mut message) = message else {
        return Incoming::Invalid(Id::Null, Error::parse_error());
    };
    let has = |field| message.get(field).is_some();
    if !has("method") && (has("result") || has("error")) {
        return Incoming::Reply(message);
    }
    let id = message.get("id").map(|id| serde_json::from_value::<Id>(id.clone()));
    let (Some(method), None | Some(Ok(_))) = (message["method"].as_str(), &id) else {
        let id = id.and_then(Result::ok).unwrap_or(Id::Null);
        return Incoming::Invalid(id, Error::invalid_request());
    };
    // Clients differ on how to say "no parameters", and tower-lsp takes one way for each method.
    let takes_none = method == "shutdown";
    let mut request = Request::build(method.to_owned());
    if !takes_none {
        request = request.params(match message["params"].take() {
            Value::Null => Value::Object(serde_json::Map::new()),
            params => params,
        });
    }
    if let Some(Ok(id)) = id {
        request = request.id(id);
    }
    Incoming::Call(request.finish())
}

fn dispatch<S: Endpoint>(
    service: &mut LspService<S>,
    mut request: Request,
    outbox: &Outbox,
    unanswered: &mpsc::Sender<()>,
) {
    let id = request.id().cloned();
    if let ("initialize", Some(params), Some(id)) = (request.method(), request.params(), &id) {
        service.inner().meet(params);
        let params = serde_json::json!({ "capabilities": {} });
        request = Request::build("initialize").id(id.clone()).params(params).finish();
    }
    let handling = AssertUnwindSafe(service.call(request)).catch_unwind();
    let (outbox, unanswered) = (outbox.clone(), unanswered.clone());
    let answering = async move {
        let outcome = handling.await;
        let Some(id) = id else { return };
        match (outcome, WRITTEN.with(Cell::take)) {
            (_, Some(result)) => outbox.send(&WrittenResponse { jsonrpc: "2.0", id, result }),
            (Ok(Ok(Some(response))), _) => outbox.send(&response),
            // tower-lsp leaves an unknown request that starts with `$/` unanswered.
            (Ok(_), _) => outbox.send(&Response::from_error(id, Error::method_not_found())),
            (Err(panic), _) => outbox.send(&Response::from_error(id, panicked(&*panic))),
        }
        if let Some(sequel) = SEQUEL.with(Cell::take) {
            sequel();
        }
        drop(unanswered);
    };
    let answering = WRITTEN.scope(Cell::new(None), answering);
    let mut answering = Box::pin(SEQUEL.scope(Cell::new(None), answering));
    if answering.as_mut().now_or_never().is_none() {
        tokio::spawn(answering);
    }
}

pub fn panicked(panic: &(dyn std::any::Any + Send)) -> Error {
    Error { message: prova_exec::panic_text(panic).to_owned().into(), ..Error::internal_error() }
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use lsp_types::{InitializeParams, InitializeResult};
    use serde_json::json;
    use tower_lsp::jsonrpc::Result;

    use super::*;

    struct Fragile;

    #[tower_lsp::async_trait]
    impl LanguageServer for Fragile {
        async fn initialize(&self, _: InitializeParams) -> Result<InitializeResult> {
            Ok(InitializeResult::default())
        }

        async fn shutdown(&self) -> Result<()> {
            Ok(())
        }
    }

    impl Endpoint for Fragile {
        fn meet(&self, _: &Value) {}
        fn close(&self, _: Duration) {}
    }

    impl Fragile {
        async fn explode(&self, params: Value) -> Result<()> {
            if params["late"] == true {
                tokio::task::yield_now().await;
            }
            panic!("boom")
        }
    }

    #[test]
    fn a_panic_is_the_answer_to_its_own_request_only() {
        let mut input = Vec::new();
        let calls = [
            ("initialize", json!({ "capabilities": {} })),
            ("explode", json!({ "late": false })),
            ("explode", json!({ "late": true })),
            ("shutdown", Value::Null),
        ];
        for (id, (method, params)) in calls.into_iter().enumerate() {
            let call = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
            prova_framing::write(&mut input, call.to_string().as_bytes()).unwrap();
        }
        let (output, written) = std::io::pipe().unwrap();
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let service = LspService::build(|_| Fragile).custom_method("explode", Fragile::explode);
        assert!(serve(service.finish().0, &input[..], &Outbox::new(written), runtime.handle()));

        let mut output = BufReader::new(output);
        let mut answers = Vec::new();
        while let Some(Frame::Body(body)) = prova_framing::read(&mut output).unwrap() {
            let answer: Value = serde_json::from_slice(&body).unwrap();
            answers.push(format!("{} {}", answer["id"], answer["error"]["message"]));
        }
        answers.sort();
        assert_eq!(answers, ["0 null", "1 \"boom\"", "2 \"boom\"", "3 null"]);
    }
}
