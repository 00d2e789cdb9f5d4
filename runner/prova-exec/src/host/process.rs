//! The module `processo`. What differs between systems is in the two modules below.

#[cfg_attr(unix, path = "process/unix.rs")]
#[cfg_attr(windows, path = "process/windows.rs")]
mod system;

use std::io;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use cadencia_vm::{Context, Execution, HostError, Reply, Request};
use prova_messages::execution as text;

use super::files::{failed, refusal};
use super::variables::Variables;
use super::{Answer, Budget};
use crate::paths::normalized;
use system::Child;

/// The longest wait between two looks at the interrupt.
const PATIENCE: Duration = Duration::from_millis(10);

pub(super) struct Invocation<'a> {
    pub(super) command: &'a [&'a str],
    pub(super) folder: &'a str,
    input: &'a str,
    variables: &'a [(&'a str, &'a str)],
}

impl<'a> Invocation<'a> {
    pub(super) fn of(request: Request<'a>) -> Option<Self> {
        let Request::Execute { command, input, variables, folder } = request else { return None };
        Some(Self { command, folder, input, variables })
    }
}

#[derive(Default)]
pub(super) struct Processes {
    is_grouping: bool,
    /// Children that exited and left processes behind. Dropping one ends those.
    leftovers: Vec<Child>,
    /// A child that was interrupted, in case the same request is resumed.
    interrupted: Option<Child>,
}

/// What a child has written so far.
#[derive(Default)]
struct Outputs {
    stdout: Vec<u8>,
    stderr: Vec<u8>,
}

impl Processes {
    /// Each child leads a process group, which ends when this is dropped.
    pub(super) fn in_groups() -> Self {
        Self { is_grouping: true, ..Self::default() }
    }

    pub(super) fn execute(
        &mut self,
        invocation: &Invocation,
        folder: &Path,
        variables: &Variables,
        context: &Context,
    ) -> Answer {
        let program = invocation.command[0];
        let mut child = match self.interrupted.take() {
            Some(child) => child,
            None if !folder.is_dir() => {
                let error = folder.metadata().err().unwrap_or(io::ErrorKind::NotADirectory.into());
                return Err(failed(text::to_use, invocation.folder)(error));
            }
            None => {
                self.start(invocation, folder, variables).map_err(|error| match error.kind() {
                    io::ErrorKind::NotFound => HostError::Io(text::no_such_program(program)),
                    _ => failed(text::to_run, program)(error),
                })?
            }
        };
        let result = child.wait(invocation.input.as_bytes(), &mut Budget::of(context));
        let result = result.map_err(|error| refusal(text::cannot(text::to_run(), program), error));
        if matches!(result, Err(HostError::Interrupted)) {
            self.interrupted = Some(child);
        } else if result.is_ok() && child.has_left_processes() {
            self.leftovers.push(child);
        }
        let (code, Outputs { stdout, stderr }) = result?;
        Ok(Reply::Execution(Execution { code, stdout: lossy(stdout)?, stderr: lossy(stderr)? }))
    }

    fn start(&self, it: &Invocation, folder: &Path, variables: &Variables) -> io::Result<Child> {
        let program = Path::new(it.command[0]);
        let is_bare = program.parent() == Some(Path::new(""));
        let command = || {
            let mut command =
                Command::new(if is_bare { program.into() } else { folder.join(program) });
            command.args(&it.command[1..]).current_dir(folder);
            // Programs such as `make` trust this variable, which would still name Prova's own folder.
            command.env("PWD", normalized(folder));
            command.envs(&variables.set).envs(it.variables.iter().copied());
            command
        };
        // A script that was just copied is busy while another thread's child, between its fork and
        // its exec, still has that file open.
        for _ in 0..100 {
            match Child::start(command(), it.input.as_bytes(), self.is_grouping) {
                Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                    std::thread::sleep(PATIENCE / 10);
                }
                result => return result,
            }
        }
        Err(io::ErrorKind::ExecutableFileBusy.into())
    }
}

/// Like `String::from_utf8_lossy`, which would abort where the system has no memory for the copy.
fn lossy(bytes: Vec<u8>) -> Answer<String> {
    String::from_utf8(bytes).or_else(|error| {
        let mut text = String::new();
        for chunk in error.as_bytes().utf8_chunks() {
            let mark = if chunk.invalid().is_empty() { "" } else { "\u{FFFD}" };
            text.try_reserve(chunk.valid().len() + mark.len()).map_err(|_| HostError::Memory)?;
            text.extend([chunk.valid(), mark]);
        }
        Ok(text)
    })
}
