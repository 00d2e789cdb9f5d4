//! What all of the server's threads share.

use std::io;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::disk::Watcher;
use crate::outbox::Outbox;
use crate::publish::Published;
use crate::refresh::Lanes;
use crate::runs::Runs;
use crate::view::View;
use crate::workspace::Workspace;

pub struct Server {
    pub outbox: Outbox,
    /// Held during an edit, which waits for every snapshot to be dropped. So whoever holds a
    /// snapshot must not ask for it, nor for [`Self::view`].
    pub workspace: Mutex<Workspace>,
    pub lanes: Arc<Lanes>,
    pub published: Published,
    pub runs: Runs,
    pub watcher: Watcher,
}

impl Server {
    pub fn start(outbox: Outbox) -> io::Result<Arc<Self>> {
        let lanes = Arc::new(Lanes::default());
        let server = Arc::new(Self {
            outbox,
            workspace: Mutex::new(Workspace::new(lanes.clone())),
            lanes,
            published: Published::default(),
            runs: Runs::new(),
            watcher: Watcher::default(),
        });
        server.start_refreshing()?;
        Ok(server)
    }

    /// The workspace as it is now.
    pub fn view(&self) -> Arc<View> {
        self.workspace.lock().view.clone()
    }
}
