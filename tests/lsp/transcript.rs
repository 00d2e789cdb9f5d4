//! Keeps what the server said in each test, for `.ci/editors protocol` to check against the types
//! of another implementation of LSP.

use serde_json::{Value, json};

use crate::client::Editor;

impl Drop for Editor {
    fn drop(&mut self) {
        let Some(folder) = std::env::var_os("PROVA_TRANSCRIPTS") else { return };
        let described = |message: &Value| match message.get("method") {
            Some(method) => Some(json!({ "method": method, "params": message["params"] })),
            None => {
                let method = self
                    .wire
                    .asked
                    .get(usize::try_from(message["id"].as_u64()?).ok()?.checked_sub(1)?)?;
                Some(json!({ "method": method, "result": message.get("result")? }))
            }
        };
        let messages: Vec<_> = self.received.iter().filter_map(described).collect();
        let (file, _) = tempfile::NamedTempFile::new_in(folder).unwrap().keep().unwrap();
        serde_json::to_writer(std::io::BufWriter::new(file), &messages).unwrap();
    }
}
