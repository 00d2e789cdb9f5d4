//! Writing to the client, in its language and with its way of counting lines.

use std::cell::Cell;
use std::io::Write;

use prova_exec::{Columns, Event, Position, SourceFile, Span};
use prova_messages::{Lang, Message};
use serde_json::{Value, json};
use text_size::TextSize;

use crate::protocol::{Answer, Initialize, Request};

pub(crate) struct Client {
    pub lang: Cell<Lang>,
    /// The number of the first line and column.
    origin: Cell<Position>,
    sent: Cell<u64>,
    is_gone: Cell<bool>,
}

impl Client {
    pub fn new() -> Self {
        let origin = Cell::new(Position { line: 1, column: 1 });
        Self { lang: Cell::default(), origin, sent: Cell::new(0), is_gone: Cell::new(false) }
    }

    pub fn introduce(&self, client: &Initialize) {
        self.lang.set(client.locale.as_deref().map(Lang::of_locale).unwrap_or_default());
        let first = |is_one: Option<bool>| u32::from(is_one.unwrap_or(true));
        let (line, column) = (first(client.lines_start_at1), first(client.columns_start_at1));
        self.origin.set(Position { line, column });
    }

    /// Whether it has stopped reading.
    pub fn is_gone(&self) -> bool {
        self.is_gone.get()
    }

    pub fn text(&self, message: &Message) -> String {
        message.get(self.lang.get()).to_owned()
    }

    pub fn respond(&self, request: &Request, answer: Answer) {
        let mut response = json!({
            "type": "response",
            "request_seq": request.seq,
            "command": request.command,
            "success": answer.is_ok(),
        });
        match answer {
            Ok(Value::Null) => {}
            Ok(body) => response["body"] = body,
            Err(reason) => {
                response["message"] = self.text(&reason).into();
                response["body"] = json!({});
            }
        }
        self.send(response);
    }

    pub fn event(&self, name: &str, body: Value) {
        self.send(json!({ "type": "event", "event": name, "body": body }));
    }

    pub fn output(&self, category: &str, text: &str) {
        self.event("output", json!({ "category": category, "output": text }));
    }

    /// A line from the debugger itself.
    pub fn note(&self, message: &Message) {
        self.output("console", &format!("{}\n", self.text(message)));
    }

    pub fn test_events(&self, events: &[Event]) {
        self.event("provaTestEvents", json!({ "events": events }));
    }

    /// The `source`, `line` and `column` of where `span` starts.
    pub fn place(&self, span: &Span) -> Value {
        let (start, origin) =
            (span.source.position(span.range.start(), Columns::Utf16), self.origin.get());
        let path = span.source.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        json!({
            "source": { "name": name, "path": path.to_string_lossy() },
            "line": start.line + origin.line,
            "column": start.column + origin.column,
        })
    }

    pub fn offset(&self, source: &SourceFile, line: u32, column: Option<u32>) -> TextSize {
        let origin = self.origin.get();
        let column = column.unwrap_or(0).saturating_sub(origin.column);
        source.offset(Position { line: line.saturating_sub(origin.line), column }, Columns::Utf16)
    }

    fn send(&self, mut message: Value) {
        self.sent.update(|sent| sent + 1);
        message["seq"] = self.sent.get().into();
        let mut frame = Vec::new();
        let mut stdout = std::io::stdout().lock();
        let written = prova_framing::write(&mut frame, message.to_string().as_bytes())
            .and_then(|()| stdout.write_all(&frame))
            .and_then(|()| stdout.flush());
        self.is_gone.update(|is_gone| is_gone || written.is_err());
    }
}

/// One JSON object with the fields of both.
pub(crate) fn merged(mut object: Value, more: Value) -> Value {
    if let (Some(fields), Value::Object(more)) = (object.as_object_mut(), more) {
        fields.extend(more);
    }
    object
}
