//! Environment variables that a program sets. The process's own are never changed.

use std::collections::BTreeMap;

use cadencia_vm::{Reply, Request};

#[derive(Default)]
pub(super) struct Variables(pub(super) BTreeMap<String, String>);

impl Variables {
    /// Answers `request` if it is about variables.
    pub(super) fn serve(&mut self, request: Request) -> Option<Reply> {
        Some(match request {
            Request::Variable { name } => {
                let inherited = || Some(std::env::var_os(name)?.to_string_lossy().into_owned());
                self.0.get(name).cloned().or_else(inherited).map_or(Reply::Nothing, Reply::Text)
            }
            Request::SetVariable { name, value } => {
                self.0.insert(name.to_owned(), value.to_owned());
                Reply::Done
            }
            _ => return None,
        })
    }
}
