//! Environment variables that a program sets. The process's own are never changed.

use std::collections::BTreeMap;

use cadencia_vm::{Context, HostError, Reply, Request};

use super::Answer;

#[derive(Default)]
pub(super) struct Variables {
    pub(super) set: BTreeMap<String, String>,
    /// They lie outside the heap, so they are held to its limit here.
    bytes: usize,
}

impl Variables {
    /// Answers `request` if it is about variables.
    pub(super) fn serve(&mut self, request: Request, context: &Context) -> Option<Answer> {
        Some(match request {
            Request::Variable { name } => {
                let inherited = || Some(std::env::var_os(name)?.to_string_lossy().into_owned());
                Ok(self
                    .set
                    .get(name)
                    .cloned()
                    .or_else(inherited)
                    .map_or(Reply::Nothing, Reply::Text))
            }
            Request::SetVariable { name, value } => self.define(name, value, context.room),
            _ => return None,
        })
    }

    fn define(&mut self, name: &str, value: &str, room: usize) -> Answer {
        let size = |value: &str| size_of::<[String; 2]>() + name.len() + value.len();
        let bytes = self.bytes + size(value) - self.set.get(name).map_or(0, |old| size(old));
        if bytes > room {
            return Err(HostError::Memory);
        }
        self.bytes = bytes;
        self.set.insert(name.to_owned(), value.to_owned());
        Ok(Reply::Done)
    }
}
