//! Runs `principal` for a client that has no terminal to offer: with no input, and with what it
//! printed shown at the end.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use cadencia_vm::{FunctionId, Interrupt};
use lsp_types::MessageType;
use parking_lot::Mutex;
use prova_exec::{Cancel, Program, RealHost, harmless};
use prova_messages::editor as text;
use prova_project::Mode;
use tower_lsp::jsonrpc::{Error, Result};

use crate::progress::Progress;
use crate::project::OpenProject;
use crate::server::Server;

/// How much of the end of the output is shown, in bytes.
const SHOWN: usize = 4096;
const CANCEL_POLL: Duration = Duration::from_millis(10);

pub async fn start(server: &Arc<Server>, project: Arc<OpenProject>, path: PathBuf) -> Result<()> {
    let name = prova_exec::paths::name_from(&project.root, &path);
    let (own, own_name) = (project.clone(), name.clone());
    let linking = server.work(move |worker| {
        worker.read(&own, |snapshot| {
            let (analysis, project) = (&snapshot.analysis, &snapshot.analysis.project);
            match project.link_principal(project.file(&path), Mode::Normal) {
                Some(Ok((linked, principal))) => Ok((project.program(linked.image), principal)),
                Some(Err(problem)) => Err(placed(&problem.as_failure(analysis.lang()))),
                None => Err(analysis.say(text::no_principal(&own_name))),
            }
            .map_err(Error::invalid_params)
        })
    });
    let (program, principal) = linking.await?;
    let ticket = server.runs.register_own("program", Cancel::default());
    let outbox = server.outbox.clone();
    let progress =
        Progress::begin(&outbox, &server.view().client, &ticket.id, &name, project.lang());
    std::thread::spawn(move || {
        let (kind, message) = run(&project, &name, program, principal, &ticket.cancel);
        drop(progress);
        outbox.show(kind, harmless(&message));
        drop(ticket);
    });
    Ok(())
}

fn run(
    project: &OpenProject,
    name: &str,
    program: Arc<Program>,
    principal: FunctionId,
    cancel: &Cancel,
) -> (MessageType, String) {
    let (output, interrupt) = (Tail::default(), Interrupt::default());
    let mut host = RealHost::new(program).owning_processes();
    (host.stdout, host.stderr) = (Box::new(output.clone()), Box::new(output.clone()));
    host.folder.clone_from(&project.root);
    let ending = std::thread::scope(|scope| {
        let (running, ended) = std::sync::mpsc::channel::<()>();
        let watched = interrupt.clone();
        scope.spawn(move || {
            while ended.recv_timeout(CANCEL_POLL) == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
            {
                if cancel.is_cancelled() {
                    watched.raise();
                }
            }
        });
        let _running = running;
        host.run_until(principal, &project.settings.options(), interrupt)
    });
    let (kind, last_line) = match ending {
        _ if cancel.is_cancelled() => {
            (MessageType::INFO, text::program_stopped(name).get(project.lang()).into())
        }
        Ok(code) => (MessageType::INFO, text::program_ended(name, code).get(project.lang()).into()),
        Err(failure) => (MessageType::WARNING, placed(&failure)),
    };
    let output = output.shown();
    (kind, format!("{}\n{last_line}", output.trim_end()).trim_start_matches('\n').to_owned())
}

fn placed(failure: &prova_exec::Failure) -> String {
    failure.location.iter().fold(failure.message.clone(), |message, at| format!("{at}: {message}"))
}

/// Keeps at least the last [`SHOWN`] bytes that were written to any of its clones.
#[derive(Clone, Default)]
struct Tail(Arc<Mutex<Vec<u8>>>);

impl Tail {
    fn shown(&self) -> String {
        let kept = self.0.lock();
        let text = String::from_utf8_lossy(&kept);
        text[text.ceil_char_boundary(text.len().saturating_sub(SHOWN))..].to_owned()
    }
}

impl Write for Tail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut kept = self.0.lock();
        kept.extend_from_slice(bytes);
        if kept.len() > 2 * SHOWN {
            // The character that this may cut in two is before what is shown.
            let excess = kept.len() - SHOWN - char::MAX.len_utf8();
            kept.drain(..excess);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
