//! What the client said that it can do.

use lsp_types::PositionEncodingKind;
use prova_exec::Columns;
use prova_messages::Lang;
use serde_json::Value;

pub struct Client {
    capabilities: Value,
    pub columns: Columns,
    /// The language for projects that name none.
    pub lang: Lang,
}

impl Client {
    /// `params` are those of `initialize`.
    pub fn new(params: &Value) -> Self {
        let lang = params["locale"].as_str().map(Lang::of_locale).unwrap_or_default();
        let capabilities = params["capabilities"].clone();
        let mut client = Self { capabilities, columns: Columns::Utf16, lang };
        if client.lists("/general/positionEncodings", "utf-8") {
            client.columns = Columns::Utf8;
        }
        client
    }

    /// Whether the capability at this JSON pointer is announced.
    pub fn has(&self, pointer: &str) -> bool {
        !matches!(self.capabilities.pointer(pointer), None | Some(Value::Null | Value::Bool(false)))
    }

    /// Whether the capability at this JSON pointer is a list that holds `item`.
    pub fn lists(&self, pointer: &str, item: &str) -> bool {
        let list = self.capabilities.pointer(pointer).and_then(Value::as_array);
        list.is_some_and(|list| list.iter().any(|listed| listed == item))
    }

    pub fn position_encoding(&self) -> PositionEncodingKind {
        match self.columns {
            Columns::Utf8 => PositionEncodingKind::UTF8,
            Columns::Utf16 => PositionEncodingKind::UTF16,
            Columns::CodePoints => PositionEncodingKind::UTF32,
        }
    }

    pub fn has_test_explorer(&self) -> bool {
        self.has("/experimental/provaTests")
    }

    /// Whether it asks for the diagnostics of open files, which are then not pushed as well.
    pub fn pulls_diagnostics(&self) -> bool {
        self.has("/textDocument/diagnostic") && self.has("/workspace/diagnostics/refreshSupport")
    }

    /// A client that would pull, but cannot be told that a test has just failed, is better served
    /// by pushing alone.
    pub fn is_offered_pulling(&self) -> bool {
        self.pulls_diagnostics() || !self.has("/textDocument/diagnostic")
    }
}
