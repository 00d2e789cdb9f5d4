//! Prova's own panics. Each costs only the file or the test that caused it, and is reported in
//! the user's language as Prova's fault.

use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, PoisonError};

use prova_messages::execution::worker_panicked;
use prova_messages::project::INTERNAL_ERROR;
use prova_messages::{Diagnostic, Message, cli as text};
use text_size::TextRange;

/// Where in Prova's source it panicked, on any thread.
static PLACES: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// From now on a panic is noted for [`account`]. Rust prints it only if `RUST_BACKTRACE` asks.
pub(crate) fn listen() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let place = panic.location().map(ToString::to_string);
        PLACES.lock().unwrap_or_else(PoisonError::into_inner).extend(place);
        if std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0") {
            print(panic);
        }
    }));
}

/// What a bug report needs to say, if there was a panic.
pub(crate) fn account() -> Option<Message> {
    let places = Vec::from_iter(PLACES.lock().unwrap_or_else(PoisonError::into_inner).clone());
    (!places.is_empty()).then(|| text::report_fault(env!("CARGO_PKG_VERSION"), places.join(", ")))
}

pub(crate) fn caught<T>(work: impl FnOnce() -> T) -> Result<T, Message> {
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    result.map_err(|panic| worker_panicked(prova_exec::panic_text(&*panic)))
}

/// What `check` finds in a file, or else its own fault.
pub(crate) fn diagnosing(check: impl FnOnce() -> Vec<Diagnostic>) -> Vec<Diagnostic> {
    caught(check).unwrap_or_else(as_diagnostics)
}

pub(crate) fn as_diagnostics(fault: Message) -> Vec<Diagnostic> {
    vec![Diagnostic::error(&INTERNAL_ERROR, TextRange::default(), fault)]
}
