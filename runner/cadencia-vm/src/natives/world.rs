//! The natives that go through the host, and the part of the world that the VM keeps itself: the
//! streams of each `rodar`, and the random generator.

use std::fmt::Write;

use prova_messages::runtime;

use super::{Call, Outcome, afford_copies, quoted};
use crate::fault::Fault;
use crate::heap::text::bytes;
use crate::heap::{Heap, Space};
use crate::range::Steps;
use crate::{Context, Execution, Host, Image, Reply, Request, Stream, TypeId};

#[derive(Clone, Default)]
pub struct World {
    /// One for each `rodar` in progress.
    pub captures: Vec<Capture>,
    /// The state of the generator, from its first use.
    seed: Option<u64>,
}

#[derive(Clone)]
pub struct Capture {
    input: String,
    /// How much of the input has been read.
    read: usize,
    arguments: Vec<String>,
    output: Execution,
    /// The bytes that it may still print. Each `rodar` inside it has only these.
    room: usize,
}

impl Capture {
    pub fn new(
        space: Space<'_>,
        input: u64,
        arguments: u64,
        mut room: usize,
    ) -> Result<Self, Fault> {
        let input = string(space, input, &mut room)?;
        let arguments = strings(space, arguments, &mut room)?;
        Ok(Self { input, read: 0, arguments, output: Execution::default(), room })
    }

    pub fn room(&self) -> usize {
        self.room
    }

    pub fn output(&self) -> &Execution {
        &self.output
    }

    pub fn finish(self, code: i64) -> Execution {
        Execution { code, ..self.output }
    }

    /// `None` if the request is the host's to answer.
    fn serve(&mut self, request: Request<'_>) -> Option<Result<Reply, Fault>> {
        let unread = &self.input[self.read..];
        let taken = match request {
            Request::Write { stream, text } => return Some(self.write(stream, text)),
            Request::Arguments => return Some(Ok(Reply::Texts(self.arguments.clone()))),
            Request::ReadLine if unread.is_empty() => return Some(Ok(Reply::Nothing)),
            Request::ReadLine => unread.split_inclusive('\n').next()?,
            Request::ReadInput => unread,
            _ => return None,
        };
        self.read += taken.len();
        Some(afford_copies(taken.len()).map(|()| Reply::Text(taken.to_owned())))
    }

    fn write(&mut self, stream: Stream, text: &str) -> Result<Reply, Fault> {
        self.room = self.room.checked_sub(text.len()).ok_or_else(Fault::memory)?;
        let Execution { stdout, stderr, .. } = &mut self.output;
        let output = if stream == Stream::Stdout { stdout } else { stderr };
        output.try_reserve(text.len())?;
        output.push_str(text);
        Ok(Reply::Done)
    }
}

/// A copy of a text, taken out of `room`. The heap can hold one text many times for nothing.
fn string(space: Space<'_>, text: u64, room: &mut usize) -> Result<String, Fault> {
    let text = bytes(space.words, text);
    *room = room.checked_sub(size_of::<String>() + text.len()).ok_or_else(Fault::memory)?;
    text.to_string()
}

fn strings(space: Space<'_>, list: u64, room: &mut usize) -> Result<Vec<String>, Fault> {
    space.items(list).iter().map(|text| string(space, *text, room)).collect()
}

impl World {
    fn ask(
        &mut self,
        host: &mut dyn Host,
        request: Request<'_>,
        context: &Context<'_>,
    ) -> Result<Reply, Fault> {
        let served = self.captures.last_mut().and_then(|capture| capture.serve(request));
        served.unwrap_or_else(|| Ok(host.request(request, context)?))
    }
}

impl<'a> Call<'a> {
    fn context(&self) -> Context<'a> {
        let Self { image, interrupt, find_caller, .. } = *self;
        Context { image, interrupt, room: self.heap.room(), find_caller }
    }

    fn ask(&mut self, request: Request<'_>) -> Result<Reply, Fault> {
        let context = self.context();
        self.world.ask(self.host, request, &context)
    }

    /// Makes a request from the first `N` arguments, which are texts.
    pub(super) fn ask_about<const N: usize>(
        &mut self,
        request: impl for<'b> FnOnce([&'b str; N]) -> Request<'b>,
    ) -> Result<Reply, Fault> {
        let context = self.context();
        let texts: [_; N] = std::array::from_fn(|slot| bytes(&self.heap.words, self.args[slot]));
        let texts = texts.each_ref().map(|text| text.as_str());
        let request = request(texts);
        afford_copies(match request {
            Request::WriteFile { path, .. } | Request::AppendFile { path, .. } => path.len(),
            _ => texts.iter().map(|text| text.len()).sum(),
        })?;
        self.world.ask(self.host, request, &context)
    }

    /// The same, with the reply as the result.
    pub(super) fn forward<const N: usize>(
        &mut self,
        request: impl for<'b> FnOnce([&'b str; N]) -> Request<'b>,
    ) -> Outcome {
        let reply = self.ask_about(request)?;
        self.give_reply(reply)
    }

    fn give_reply(&mut self, reply: Reply) -> Outcome {
        match reply {
            Reply::Done => Ok(()),
            Reply::Nothing => self.give_null(),
            Reply::Flag(flag) => self.give(flag),
            Reply::Integer(n) => self.give(n as u64),
            Reply::Text(text) => self.give_text(text),
            Reply::Texts(texts) => self.give_texts(&texts),
            Reply::Execution(done) => {
                let ty = self.result_type();
                let record = execution(self.heap, self.image, ty, &done)?;
                self.give(record)
            }
        }
    }

    fn random<T>(&mut self, draw: impl FnOnce(&mut fastrand::Rng) -> T) -> Result<T, Fault> {
        let seed = match self.world.seed {
            Some(seed) => seed,
            None => match self.ask(Request::Seed)? {
                Reply::Integer(seed) => seed as u64,
                other => unreachable!("{other:?} is no seed"),
            },
        };
        let mut generator = fastrand::Rng::with_seed(seed);
        let drawn = draw(&mut generator);
        self.world.seed = Some(generator.get_seed());
        Ok(drawn)
    }
}

/// A record of the type `Execucao`.
pub fn execution(
    heap: &mut Heap,
    image: &Image,
    ty: TypeId,
    done: &Execution,
) -> Result<u64, Fault> {
    let fields = [done.code as u64, heap.new_text(&done.stdout)?, heap.new_text(&done.stderr)?];
    heap.new_object(image.types.content_id(ty, 0), 0, &fields)
}

pub fn print(call: &mut Call<'_>, stream: Stream) -> Outcome {
    call.with_written(
        |call, out| {
            call.view(0).write_shown(out)?;
            out.write_str(call.text(call.slot_of(1)).as_str())
        },
        |call, text| call.ask(Request::Write { stream, text }).map(drop),
    )
}

pub fn read_line(call: &mut Call<'_>) -> Outcome {
    match call.ask(Request::ReadLine)? {
        Reply::Text(line) => call.give_text(line.lines().next().unwrap_or_default()),
        other => call.give_reply(other),
    }
}

fn check_variable(name: &str, value: &str) -> Outcome {
    if name.is_empty() || name.contains(['=', '\0']) || value.contains('\0') {
        return Err(Fault::argument(runtime::bad_variable(quoted(name))));
    }
    Ok(())
}

pub fn set_variable(call: &mut Call<'_>) -> Outcome {
    check_variable(call.text(0).as_str(), call.text(1).as_str())?;
    call.forward(|[name, value]| Request::SetVariable { name, value })
}

pub fn execute(call: &mut Call<'_>) -> Outcome {
    let (space, room) = (call.space(), &mut call.heap.room());
    let command = strings(space, call.args[0], room)?;
    let (input, folder) = (call.string(1)?, call.string(3)?);
    if command.first().is_none_or(String::is_empty) {
        return Err(Fault::argument(runtime::empty_argument("comando")));
    }
    let mut variables = Vec::new();
    for entry in space.entries(call.args[2]) {
        let (name, value) = (string(space, entry[1], room)?, string(space, entry[2], room)?);
        check_variable(&name, &value)?;
        variables.push((name, value));
    }
    let reply = call.ask(Request::Execute {
        command: &command.iter().map(String::as_str).collect::<Vec<_>>(),
        input: &input,
        variables: &variables.iter().map(|(name, value)| (&**name, &**value)).collect::<Vec<_>>(),
        folder: &folder,
    })?;
    call.give_reply(reply)
}

pub fn random_integer(call: &mut Call<'_>) -> Outcome {
    let steps = Steps::of(call.args)
        .ok_or_else(|| Fault::argument(runtime::empty_argument("intervalo")))?;
    let index = call.random(|generator| generator.u64(..=steps.last_index()))?;
    call.give(steps.nth(index) as u64)
}

pub fn random_real(call: &mut Call<'_>) -> Outcome {
    let x = call.random(fastrand::Rng::f64)?;
    call.give_real(x)
}

/// The folder and the name, as `dirname` and `basename` give them. The text alone decides, so the
/// answer is the same on every system.
pub fn split_path(path: &str) -> (&str, &str) {
    fn or_root(path: &str) -> &str {
        if path.is_empty() { "/" } else { path }
    }
    match path.trim_end_matches('/') {
        "" if path.starts_with('/') => ("/", "/"),
        path => match path.rsplit_once('/') {
            Some((folder, name)) => (or_root(folder.trim_end_matches('/')), name),
            None => (".", path),
        },
    }
}
