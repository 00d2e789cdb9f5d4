//! The host of a table's rows. Discovery runs whenever a file is opened or edited, so it may read
//! the project and the profile's name, and do nothing else.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use cadencia_vm::{Context, Host, HostError, Reply, Request};

use super::Answer;
use super::confinement::Confinement;
use crate::Program;

pub(crate) struct Sealed {
    files: Confinement,
    profile: Arc<str>,
}

impl Sealed {
    pub(crate) fn new(program: Arc<Program>, profile: Arc<str>) -> Self {
        Self { files: Confinement::new(program, false), profile }
    }

    pub(crate) fn into_read(mut self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut self.files.read)
    }
}

impl Host for Sealed {
    fn request(&mut self, request: Request, context: &Context) -> Answer {
        match request {
            Request::Profile => Ok(Reply::Text(self.profile.to_string())),
            // A stray `imprimir` in a helper is no reason to lose the rows.
            Request::Write { .. } => Ok(Reply::Done),
            _ => (self.files.serve(request, context))
                .unwrap_or_else(|| Err(HostError::Io(prova_messages::execution::sealed()))),
        }
    }
}
