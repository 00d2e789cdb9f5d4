//! A child on Unix. One thread serves all its pipes, and stops when the child exits rather than
//! when they close, since a grandchild may hold them for ever.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};
use std::time::Duration;

use process_wrap::std::{ChildWrapper, CommandWrap};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};

use super::{Budget, Outputs, PATIENCE};
use crate::host::place::read_up_to;

/// More than any pipe holds by default, so one read takes all that an exited child left.
const PIPE_BYTES: u64 = 1 << 20;

pub(super) struct Child {
    process: Box<dyn ChildWrapper>,
    /// While it may have members.
    group: Option<Pid>,
    /// Becomes readable when the child exits, on systems that have such a thing.
    exit: Option<OwnedFd>,
    stdin: Option<File>,
    stdout: Option<File>,
    stderr: Option<File>,
    input_sent: usize,
    outputs: Outputs,
}

impl Child {
    pub(super) fn start(mut command: Command, input: &[u8], leads_group: bool) -> io::Result<Self> {
        command.stdin(if input.is_empty() { Stdio::null() } else { Stdio::piped() });
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        if leads_group {
            command.command_mut().process_group(0);
        } else {
            // A signal ends `prova run` at once, with nothing dropped. Cases do without this, since
            // it takes a fork, which makes starting a small process two thirds slower.
            #[cfg(target_os = "linux")]
            command.wrap(process_wrap::std::PropagateThreadDeath::new(Signal::TERM.as_raw())?);
        }
        let mut process = command.spawn()?;
        let id = Pid::from_raw(process.id().cast_signed()).expect("a child has an id");
        #[cfg(target_os = "linux")]
        let exit = rustix::process::pidfd_open(id, rustix::process::PidfdFlags::empty()).ok();
        #[cfg(not(target_os = "linux"))]
        let exit = None;
        let child = Self {
            group: leads_group.then_some(id),
            exit,
            stdin: process.stdin().take().map(|pipe| OwnedFd::from(pipe).into()),
            stdout: process.stdout().take().map(|pipe| OwnedFd::from(pipe).into()),
            stderr: process.stderr().take().map(|pipe| OwnedFd::from(pipe).into()),
            process,
            input_sent: 0,
            outputs: Outputs::default(),
        };
        for pipe in [&child.stdin, &child.stdout, &child.stderr].into_iter().flatten() {
            rustix::io::ioctl_fionbio(pipe, true)?;
        }
        Ok(child)
    }

    /// Its exit code and what it wrote. After the error `TimedOut` it can be called again.
    pub(super) fn wait(&mut self, input: &[u8], budget: &mut Budget) -> io::Result<(i64, Outputs)> {
        let mut pause = Duration::from_micros(100);
        loop {
            self.send(input);
            self.poll(if self.exit.is_some() { PATIENCE } else { pause })?;
            pause = PATIENCE.min(pause * 2);
            let status = self.process.try_wait()?;
            let count = drain(&mut self.stdout, &mut self.outputs.stdout)?
                + drain(&mut self.stderr, &mut self.outputs.stderr)?;
            budget.spend(count)?;
            if let Some(status) = status {
                let code = status.code().or(status.signal().map(|signal| 128 + signal));
                (self.exit, self.stdin) = (None, None);
                return Ok((code.unwrap_or(-1).into(), std::mem::take(&mut self.outputs)));
            }
        }
    }

    pub(super) fn has_left_processes(&mut self) -> bool {
        // The number of an empty group may be given to a stranger, so it is forgotten at once.
        self.group = self.group.filter(|&group| test_kill_process_group(group).is_ok());
        self.group.is_some()
    }

    fn send(&mut self, input: &[u8]) {
        let Some(pipe) = &mut self.stdin else { return };
        match pipe.write(&input[self.input_sent..]) {
            Ok(count) => self.input_sent += count,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            // A child need not read its input.
            Err(_) => self.input_sent = input.len(),
        }
        if self.input_sent == input.len() {
            self.stdin = None;
        }
    }

    fn poll(&self, timeout: Duration) -> io::Result<()> {
        let readable = [&self.stdout, &self.stderr].into_iter().flatten().map(AsFd::as_fd);
        let readable = readable.chain(self.exit.as_ref().map(AsFd::as_fd));
        let mut watched: Vec<_> =
            readable.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
        watched.extend(self.stdin.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::OUT)));
        match poll(&mut watched, Timespec::try_from(timeout).ok().as_ref()) {
            Ok(_) | Err(rustix::io::Errno::INTR) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }
}

/// Reads what `pipe` holds now, and closes it at its end.
fn drain(pipe: &mut Option<File>, bytes: &mut Vec<u8>) -> io::Result<usize> {
    let Some(file) = pipe else { return Ok(0) };
    let before = bytes.len();
    match read_up_to(PIPE_BYTES, file, bytes) {
        Ok(count) if count < PIPE_BYTES as usize => *pipe = None,
        Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
        _ => {}
    }
    Ok(bytes.len() - before)
}

impl Drop for Child {
    fn drop(&mut self) {
        if let Some(group) = self.group {
            _ = kill_process_group(group, Signal::KILL);
        }
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
