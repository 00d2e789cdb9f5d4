//! The host of `prova run`: the real files, clock and streams.

use std::ffi::OsString;
use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use cadencia_vm::{
    Context, FunctionId, Host, HostError, Interrupt, Reply, Request, Stop, Stream, Vm,
};
use prova_messages::execution as text;

use super::confinement::Confinement;
use super::files::{self, Access, Locator};
use super::process::{Invocation, Processes};
use super::variables::Variables;
use super::{Answer, Budget, Place};
use crate::{DEFAULT_PROFILE, Failure, Options, Program};

/// What a shell reports for a program that wrote to a closed pipe.
const BROKEN_PIPE: i64 = 128 + 13;

pub struct RealHost<'a> {
    pub arguments: Vec<OsString>,
    pub stdin: Box<dyn BufRead + Send + 'a>,
    /// It is flushed before the program waits for anything. [`Self::run`] also does so at the end.
    pub stdout: Box<dyn Write + Send + 'a>,
    pub stderr: Box<dyn Write + Send + 'a>,
    /// What relative paths start from. Empty for the process's current folder.
    pub folder: PathBuf,
    project: Confinement,
    variables: Variables,
    processes: Processes,
    lines_read: usize,
}

impl RealHost<'_> {
    /// With no arguments and no input, and with its output discarded.
    pub fn new(program: Arc<Program>) -> Self {
        Self {
            arguments: Vec::new(),
            stdin: Box::new(io::empty()),
            stdout: Box::new(io::sink()),
            stderr: Box::new(io::sink()),
            folder: PathBuf::new(),
            project: Confinement::new(program, false),
            variables: Variables::default(),
            processes: Processes::default(),
            lines_read: 0,
        }
    }

    /// Ends the processes that the program started, with theirs, when this host is dropped. They
    /// then no longer get the terminal's signals.
    pub fn owning_processes(mut self) -> Self {
        self.processes = Processes::in_groups();
        self
    }

    /// Calls `principal` on a fresh VM. Gives the exit code, or what went uncaught.
    pub fn run(self, principal: FunctionId, options: &Options) -> Result<i64, Box<Failure>> {
        self.run_until(principal, options, Interrupt::default())
    }

    /// As [`Self::run`], but raising `interrupt` ends it with a failure.
    pub fn run_until(
        mut self,
        principal: FunctionId,
        options: &Options,
        interrupt: Interrupt,
    ) -> Result<i64, Box<Failure>> {
        let program = self.project.program.clone();
        let mut vm = Vm::new(program.image().clone(), options.limits(), interrupt);
        let result = vm.call(principal, &[], &mut self);
        let here = |message| program.failure_at(&vm.stack(), &message, options.lang).into();
        match (result, self.flush()) {
            (Err(Stop::Failed(failure)), _) => Err(program.describe(&failure, options.lang).into()),
            (_, Err(HostError::Io(message))) => {
                Err(Failure::saying(message.get(options.lang)).into())
            }
            (Err(Stop::Exited(code)), _) | (_, Err(HostError::Exit(code))) => Ok(code),
            (Err(_), _) => Err(here(text::only_in_a_test())),
            (Ok(()), _) => Ok(0),
        }
    }

    fn write(&mut self, stream: Stream, text: &str) -> Answer {
        let result = match stream {
            Stream::Stdout => self.stdout.write_all(text.as_bytes()),
            Stream::Stderr => {
                self.stdout.flush().and_then(|()| self.stderr.write_all(text.as_bytes()))
            }
        };
        result.map(|()| Reply::Done).map_err(output_failed)
    }

    fn flush(&mut self) -> Answer<()> {
        self.stdout.flush().map_err(output_failed)
    }

    fn read(&mut self, is_line: bool, context: &Context) -> Answer {
        self.flush()?;
        let read = |input: &mut dyn BufRead| {
            let mut budget = Budget::of(context);
            if !is_line {
                return budget.read(input);
            }
            let mut line = Vec::new();
            input.take((context.room as u64).saturating_add(1)).read_until(b'\n', &mut line)?;
            if line.len() > context.room {
                Err(io::ErrorKind::OutOfMemory.into())
            } else {
                Ok(line)
            }
        };
        let bytes = read(&mut self.stdin).map_err(files::failed(text::to_read, "stdin"))?;
        if is_line && bytes.is_empty() {
            return Ok(Reply::Nothing);
        }
        self.lines_read += 1;
        let mut input = files::as_text(bytes, "stdin", self.lines_read)?;
        if self.lines_read == 1 && input.starts_with('\u{FEFF}') {
            input.remove(0);
        }
        Ok(Reply::Text(input))
    }

    fn arguments(&self) -> Answer {
        let texts = self.arguments.iter().zip(1..).map(|(argument, position)| {
            let not_text = || HostError::Io(text::argument_not_utf8(position));
            argument.to_str().map(str::to_owned).ok_or_else(not_text)
        });
        texts.collect::<Answer<_>>().map(Reply::Texts)
    }

    fn sleep(&mut self, duration: Duration, context: &Context) -> Answer {
        self.flush()?;
        let start = Instant::now();
        while let Some(left) = duration.checked_sub(start.elapsed()) {
            if context.interrupt.is_raised() {
                return Err(HostError::Interrupted);
            }
            std::thread::sleep(left.min(Duration::from_millis(50)));
        }
        Ok(Reply::Done)
    }
}

fn output_failed(error: io::Error) -> HostError {
    match error.kind() {
        io::ErrorKind::BrokenPipe => HostError::Exit(BROKEN_PIPE),
        _ => files::failed(text::to_write, "stdout")(error),
    }
}

impl Host for RealHost<'_> {
    fn request(&mut self, request: Request, context: &Context) -> Answer {
        if let Some(invocation) = Invocation::of(request) {
            self.flush()?;
            let folder = self.absolute(invocation.folder)?;
            return self.processes.execute(&invocation, &folder, &self.variables, context);
        }
        match request {
            Request::Write { stream, text } => self.write(stream, text),
            Request::ReadLine => self.read(true, context),
            Request::ReadInput => self.read(false, context),
            Request::Arguments => self.arguments(),
            Request::Now => {
                let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
                Ok(Reply::Integer(since_1970.as_millis() as i64))
            }
            Request::Sleep { milliseconds } => {
                self.sleep(Duration::from_millis(milliseconds), context)
            }
            Request::Seed => Ok(Reply::Integer(fastrand::i64(..))),
            Request::Profile => Ok(Reply::Text(DEFAULT_PROFILE.into())),
            _ => (self.variables.serve(request, context))
                .or_else(|| files::serve(self, request, context))
                .or_else(|| self.project.serve(request, context))
                .unwrap_or_else(|| Err(HostError::Argument(text::only_in_a_test()))),
        }
    }
}

impl Locator for RealHost<'_> {
    fn place(&mut self, path: &str, _: Access) -> Answer<Place> {
        match path.is_empty() {
            true => Err(HostError::Io(text::empty_path())),
            false => Ok(Place::anywhere(self.folder.join(path))),
        }
    }

    fn absolute(&mut self, path: &str) -> Answer<PathBuf> {
        std::path::absolute(Path::new(".").join(&self.folder).join(path))
            .map_err(files::failed(text::to_use, path))
    }
}
