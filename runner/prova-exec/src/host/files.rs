//! The module `arquivos`, for any host.

use std::io::{self, Read, Write};
use std::path::Path;

use cadencia_vm::{Context, HostError, Reply, Request};
use prova_messages::{Message, execution as text};

use super::{Answer, Budget, Kind, Place};
use crate::paths::{normalized, with_slashes};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
    /// Of the entry itself, even if it is a link.
    ReadEntry,
    WriteEntry,
}

/// Decides where a program's paths lead.
pub(super) trait Locator {
    fn place(&mut self, path: &str, access: Access) -> Answer<Place>;

    /// `path` from the working folder, whether or not it may be used.
    fn absolute(&mut self, path: &str) -> Answer<std::path::PathBuf>;
}

/// Answers `request` if it is about files.
pub(super) fn serve(at: &mut dyn Locator, request: Request, context: &Context) -> Option<Answer> {
    use Access::{Read, ReadEntry, Write, WriteEntry};
    let budget = &mut Budget::of(context);
    Some(match request {
        Request::ReadFile { path } => read_text(at, path, budget).map(Reply::Text),
        Request::WriteFile { path, text } | Request::AppendFile { path, text } => {
            let appends = matches!(request, Request::AppendFile { .. });
            let write = |it: Place| it.create(appends)?.write_all(text.as_bytes());
            change(at, path, Write, text::to_write, write)
                .map_err(|error| missing_folder(at, path).unwrap_or(error))
        }
        Request::Exists { path } => is(at, path, Read, |it| it.kind().is_ok()),
        Request::IsFile { path } => is(at, path, Read, |it| it.kind().ok() == Some(Kind::File)),
        Request::IsFolder { path } => is(at, path, Read, |it| it.kind().ok() == Some(Kind::Folder)),
        Request::IsLink { path } => {
            is(at, path, ReadEntry, |it| it.own_kind().ok() == Some(Kind::Link))
        }
        Request::List { path } => at.place(path, Read).and_then(|place| {
            let entries = place.entries().map_err(failed(text::to_list, path))?.into_iter();
            Ok(Reply::Texts(entries.map(|(name, _)| name.to_string_lossy().into()).collect()))
        }),
        Request::CreateFolder { path } => {
            change(at, path, Write, text::to_create, |it| it.create_folders())
        }
        Request::CreateLink { target, path } => {
            change(at, path, WriteEntry, text::to_create, |it| it.create_link(Path::new(target)))
        }
        Request::RemoveFile { path } => {
            change(at, path, WriteEntry, text::to_remove, |it| it.remove_file())
        }
        Request::RemoveFolder { path } => {
            change(at, path, WriteEntry, text::to_remove, remove_folder)
        }
        Request::Move { from, to } => transfer(at, (from, WriteEntry), (to, WriteEntry), |a, b| {
            rename(a, b, budget).map_err(|error| refusal(text::cannot_move(from, to), error))
        }),
        Request::Copy { from, to } => transfer(at, (from, Read), (to, Write), |a, b| {
            let copied = a.kind().and_then(|kind| copy(a, kind, b, budget));
            copied.map_err(|error| refusal(text::cannot_copy(from, to), error))
        }),
        Request::Absolute { path } => {
            at.absolute(path).map(|path| Reply::Text(with_slashes(&normalized(&path))))
        }
        _ => return None,
    })
}

fn read_text(at: &mut dyn Locator, path: &str, budget: &mut Budget) -> Answer<String> {
    let bytes = at.place(path, Access::Read)?.read(budget).map_err(failed(text::to_read, path))?;
    as_text(bytes, path, 1)
}

/// Replacing what is not UTF-8 would corrupt it silently. `bytes` start on `first_line` of `source`.
pub(super) fn as_text(bytes: Vec<u8>, source: &str, first_line: usize) -> Answer<String> {
    String::from_utf8(bytes).map_err(|error| {
        let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = before.iter().filter(|&&byte| byte == b'\n').count() + first_line;
        HostError::Io(text::because(text::cannot(text::to_read(), source), text::not_utf8(line)))
    })
}

/// "It does not exist" would be a puzzling reason not to create a file.
fn missing_folder(at: &mut dyn Locator, path: &str) -> Option<HostError> {
    let folder = Path::new(path).parent()?.to_str()?;
    let error = at.place(folder, Access::Write).ok()?.kind().err()?;
    (error.kind() == io::ErrorKind::NotFound).then(|| {
        HostError::Io(text::because(text::cannot(text::to_write(), path), text::no_folder(folder)))
    })
}

fn is(at: &mut dyn Locator, path: &str, access: Access, test: fn(Place) -> bool) -> Answer {
    Ok(Reply::Flag(!path.is_empty() && test(at.place(path, access)?)))
}

fn change(
    at: &mut dyn Locator,
    path: &str,
    access: Access,
    verb: fn() -> Message,
    operation: impl FnOnce(Place) -> io::Result<()>,
) -> Answer {
    operation(at.place(path, access)?).map(|()| Reply::Done).map_err(failed(verb, path))
}

fn transfer(
    at: &mut dyn Locator,
    from: (&str, Access),
    to: (&str, Access),
    operation: impl FnOnce(&Place, &Place) -> Answer<()>,
) -> Answer {
    operation(&at.place(from.0, from.1)?, &at.place(to.0, to.1)?).map(|()| Reply::Done)
}

fn remove_folder(place: Place) -> io::Result<()> {
    match place.own_kind()? {
        Kind::Folder => place.remove_tree(),
        _ => Err(io::ErrorKind::NotADirectory.into()),
    }
}

fn rename(from: &Place, to: &Place, budget: &mut Budget) -> io::Result<()> {
    match from.rename(to) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            let kind = from.own_kind()?;
            copy(from, kind, to, budget)?;
            if kind == Kind::Folder { from.remove_tree() } else { from.remove_file() }
        }
        result => result,
    }
}

/// A folder is merged into the one at `to`, and the links in it stay links.
fn copy(from: &Place, kind: Kind, to: &Place, budget: &mut Budget) -> io::Result<()> {
    // Opening the copy for writing would empty the original.
    if to.absolute.canonicalize().is_ok_and(|it| from.absolute.canonicalize().ok() == Some(it)) {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    // Listed first, so that a folder can be copied into itself.
    let inside = if kind == Kind::Folder { from.walk(budget)? } else { Vec::new() };
    copy_entry(from, kind, to, budget)?;
    let mut inside = inside.into_iter();
    inside.try_for_each(|(path, kind)| copy_entry(&from.join(&path), kind, &to.join(&path), budget))
}

fn copy_entry(from: &Place, kind: Kind, to: &Place, budget: &mut Budget) -> io::Result<()> {
    budget.spend(0)?;
    match kind {
        Kind::Folder => to.create_folders(),
        Kind::Link => {
            let target = from.link_target()?;
            _ = to.remove_file();
            to.create_link(&target)
        }
        Kind::File | Kind::Special => {
            let original = from.open()?;
            let mut copy = to.create(false)?;
            while io::copy(&mut (&original).take(Budget::CHUNK), &mut copy)? == Budget::CHUNK {
                budget.spend(0)?;
            }
            // A script stays executable, and a copy from a read-only project can be changed.
            #[cfg(unix)]
            {
                use std::os::unix::fs::PermissionsExt;
                let mode = original.metadata()?.permissions().mode() & 0o777 | 0o200;
                copy.set_permissions(PermissionsExt::from_mode(mode))?;
            }
            Ok(())
        }
    }
}

pub(super) fn failed(verb: fn() -> Message, path: &str) -> impl Fn(io::Error) -> HostError {
    move |error| refusal(text::cannot(verb(), path), error)
}

pub(super) fn refusal(what: Message, error: io::Error) -> HostError {
    match error.kind() {
        io::ErrorKind::OutOfMemory => HostError::Memory,
        io::ErrorKind::TimedOut if error.raw_os_error().is_none() => HostError::Interrupted,
        _ if super::is_escape(&error) => HostError::Io(text::because(what, text::leads_outside())),
        _ => HostError::Io(text::because(what, text::io_cause(&error))),
    }
}
