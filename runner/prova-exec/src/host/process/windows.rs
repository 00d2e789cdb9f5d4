//! A child on Windows, in a job object. Its streams are temporary files, because a pipe that a
//! grandchild holds cannot be read without waiting for it.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::process::Command;

use process_wrap::std::{ChildWrapper, CommandWrap, JobObject};

use super::{Budget, Outputs, PATIENCE};

pub(super) struct Child {
    process: Box<dyn ChildWrapper>,
    is_in_job: bool,
    stdout: File,
    stderr: File,
}

impl Child {
    pub(super) fn start(mut command: Command, input: &[u8], is_in_job: bool) -> io::Result<Self> {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input)?;
        stdin.rewind()?;
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let mut command = CommandWrap::from(command);
        if is_in_job {
            command.wrap(JobObject);
        }
        Ok(Self { process: command.spawn()?, is_in_job, stdout, stderr })
    }

    /// Its exit code and what it wrote. After the error `TimedOut` it can be called again.
    pub(super) fn wait(&mut self, _: &[u8], budget: &mut Budget) -> io::Result<(i64, Outputs)> {
        let mut written = 0;
        let status = loop {
            // The job's own `try_wait` is about all its processes.
            let child = if self.is_in_job { self.process.inner_mut() } else { &mut *self.process };
            let status = child.try_wait()?;
            let total = self.stdout.metadata()?.len() + self.stderr.metadata()?.len();
            budget.spend(total.saturating_sub(std::mem::replace(&mut written, total)) as usize)?;
            match status {
                Some(status) => break status,
                None => std::thread::sleep(PATIENCE / 10),
            }
        };
        let read = |mut file: &File| file.rewind().and_then(|()| Budget::unlimited().read(file));
        let outputs = Outputs { stdout: read(&self.stdout)?, stderr: read(&self.stderr)? };
        Ok((status.code().unwrap_or(-1).into(), outputs))
    }

    pub(super) fn has_left_processes(&mut self) -> bool {
        self.is_in_job
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        _ = self.process.kill();
    }
}
