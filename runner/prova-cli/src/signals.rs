//! SIGINT and SIGTERM end a run in order: its processes are ended and its summary is shown.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use prova_exec::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::Exit;

pub(crate) struct Signals {
    /// Raised by a signal that comes during [`Self::deferred`].
    pub(crate) cancel: Cancel,
    was_received: Arc<AtomicBool>,
    exits_at_once: Arc<AtomicBool>,
}

impl Signals {
    /// From now on a signal ends the program at once, as interrupted.
    pub(crate) fn listen() -> Self {
        let (cancel, was_received) = Default::default();
        let signals = Self { cancel, was_received, exits_at_once: Arc::new(true.into()) };
        // Children are in groups of their own, so a closed terminal does not reach them.
        #[cfg(unix)]
        let wanted = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
        #[cfg(not(unix))]
        let wanted = [SIGINT, SIGTERM];
        for signal in wanted {
            let code = Exit::Interrupted.code().into();
            _ = flag::register_conditional_shutdown(signal, code, signals.exits_at_once.clone());
            _ = flag::register(signal, signals.was_received.clone());
            _ = flag::register(signal, signals.cancel.flag().clone());
        }
        signals
    }

    pub(crate) fn was_received(&self) -> bool {
        self.was_received.load(Ordering::SeqCst)
    }

    /// While `work` runs, a signal only raises `cancel`.
    pub(crate) fn deferred<T>(&self, work: impl FnOnce() -> T) -> T {
        self.exits_at_once.store(false, Ordering::SeqCst);
        let result = work();
        self.exits_at_once.store(true, Ordering::SeqCst);
        result
    }
}
