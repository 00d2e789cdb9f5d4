//! The VM's only way to the outside.
//!
//! Every effect is one [`Request`] with one owned [`Reply`], so that a host can refuse a whole
//! class of them in one arm, and a debugger can record the replies and play them back.

use prova_messages::Message;

use crate::{Image, Interrupt, Site};

pub trait Host {
    fn request(&mut self, request: Request<'_>, context: &Context<'_>) -> Result<Reply, HostError>;
}

/// Each is answered with [`Reply::Done`], unless it names another reply. Inside `rodar`, the VM
/// itself serves output, input and arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Request<'a> {
    /// The host applies the limit on output.
    Write {
        stream: Stream,
        text: &'a str,
    },
    /// `Text`, with or without its line end; `Nothing` at the end of the input.
    ReadLine,
    /// `Text`: the rest of the input.
    ReadInput,
    /// `Texts`.
    Arguments,
    /// `Text` or `Nothing`.
    Variable {
        name: &'a str,
    },
    /// The name is not empty and has no `=`, and neither has a NUL.
    SetVariable {
        name: &'a str,
        value: &'a str,
    },
    /// `Integer`: milliseconds since 1970.
    Now,
    Sleep {
        milliseconds: u64,
    },
    /// `Integer`: 64 random bits, which seed the VM's generator at its first use.
    Seed,

    /// `Text`.
    ReadFile {
        path: &'a str,
    },
    WriteFile {
        path: &'a str,
        text: &'a str,
    },
    AppendFile {
        path: &'a str,
        text: &'a str,
    },
    /// `Flag`.
    Exists {
        path: &'a str,
    },
    /// `Flag`.
    IsFile {
        path: &'a str,
    },
    /// `Flag`.
    IsFolder {
        path: &'a str,
    },
    /// `Flag`.
    IsLink {
        path: &'a str,
    },
    /// `Texts`: names, sorted.
    List {
        path: &'a str,
    },
    CreateFolder {
        path: &'a str,
    },
    RemoveFile {
        path: &'a str,
    },
    RemoveFolder {
        path: &'a str,
    },
    Move {
        from: &'a str,
        to: &'a str,
    },
    Copy {
        from: &'a str,
        to: &'a str,
    },
    CreateLink {
        target: &'a str,
        path: &'a str,
    },
    /// `Text`.
    Absolute {
        path: &'a str,
    },
    /// `Execution`. The command is not empty.
    Execute {
        command: &'a [&'a str],
        input: &'a str,
        variables: &'a [(&'a str, &'a str)],
        folder: &'a str,
    },

    /// `Flag`: whether the text equals the golden file. If not, the VM stops with
    /// [`Assertion::Golden`](crate::Assertion::Golden), and the host knows the details.
    CompareFile {
        actual: &'a str,
        golden: &'a str,
    },
    /// `Flag`, likewise.
    CompareFolder {
        actual: &'a str,
        golden: &'a str,
    },
    /// `Text`: the absolute form of a path given relative to the calling file.
    Resource {
        path: &'a str,
    },
    /// `Texts`: the matching folders, sorted, as paths from the project's root.
    Glob {
        pattern: &'a str,
    },
    /// `Text`: an absolute path.
    ProjectRoot,
    /// `Text`.
    Profile,
    ExpectFailure {
        reason: &'a str,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stream {
    Stdout,
    Stderr,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Done,
    Nothing,
    Flag(bool),
    Integer(i64),
    Text(String),
    Texts(Vec<String>),
    Execution(Execution),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Execution {
    pub code: i64,
    pub stdout: String,
    pub stderr: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HostError {
    /// The runtime error `io`.
    Io(Message),
    /// The runtime error `argumento`.
    Argument(Message),
    /// The reply would not fit in [`Context::room`].
    Memory,
    /// The host gave up waiting because of [`Context::interrupt`]. Resuming asks again.
    Interrupted,
    /// Ends the program at once with this exit code, as when its output is closed.
    Exit(i64),
}

/// What a host may want to know about a request.
pub struct Context<'a> {
    pub image: &'a Image,
    /// To be polled while waiting.
    pub interrupt: &'a Interrupt,
    /// The most bytes that a reply may hold.
    pub room: usize,
    pub(crate) find_caller: &'a dyn Fn() -> Option<Site>,
}

impl Context<'_> {
    /// The innermost call outside the library.
    pub fn caller(&self) -> Option<Site> {
        (self.find_caller)()
    }
}
