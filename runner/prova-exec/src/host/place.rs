//! A path together with the folder that it cannot lead out of, if there is one.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cadencia_vm::{Context, Interrupt};
use cap_std::fs::{Dir, OpenOptions};

#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) absolute: PathBuf,
    /// The confining folder, and the path from it.
    within: Option<(Arc<Dir>, PathBuf)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    File,
    Folder,
    Link,
    /// A pipe, a socket or a device.
    Special,
}

/// The same expression for a confined place and for any other, whose types only look alike.
macro_rules! kind_of {
    ($it:expr) => {
        match $it {
            it if it.is_file() => Kind::File,
            it if it.is_dir() => Kind::Folder,
            it if it.is_symlink() => Kind::Link,
            _ => Kind::Special,
        }
    };
}

macro_rules! named_kinds {
    ($entries:expr) => {
        $entries
            .map(|entry| entry.and_then(|it| Ok((it.file_name(), kind_of!(it.file_type()?)))))
            .collect()
    };
}

impl Place {
    pub(crate) fn anywhere(absolute: PathBuf) -> Self {
        Self { absolute, within: None }
    }

    pub(crate) fn inside(folder: Arc<Dir>, folder_path: &Path, relative: &Path) -> Self {
        let absolute = folder_path.join(relative);
        Self { absolute, within: Some((folder, Path::new(".").join(relative))) }
    }

    pub(crate) fn join(&self, path: &Path) -> Self {
        let within = self.within.as_ref().map(|(folder, own)| (folder.clone(), own.join(path)));
        Self { absolute: self.absolute.join(path), within }
    }

    fn either<T>(
        &self,
        confined: impl FnOnce(&Dir, &Path) -> io::Result<T>,
        free: impl FnOnce(&Path) -> io::Result<T>,
    ) -> io::Result<T> {
        match &self.within {
            Some((folder, path)) => confined(folder, path),
            None => free(&self.absolute),
        }
    }

    /// Of what it leads to, if it is a link.
    pub(crate) fn kind(&self) -> io::Result<Kind> {
        self.either(|dir, it| Ok(kind_of!(dir.metadata(it)?)), |it| Ok(kind_of!(it.metadata()?)))
    }

    pub(crate) fn own_kind(&self) -> io::Result<Kind> {
        self.either(
            |dir, it| Ok(kind_of!(dir.symlink_metadata(it)?)),
            |it| Ok(kind_of!(it.symlink_metadata()?)),
        )
    }

    /// Opening a pipe can wait for ever, and no timeout could end that.
    fn refuse_special(&self) -> io::Result<()> {
        match self.within.is_some() && self.kind().is_ok_and(|kind| kind == Kind::Special) {
            true => Err(io::ErrorKind::Unsupported.into()),
            false => Ok(()),
        }
    }

    pub(crate) fn open(&self) -> io::Result<File> {
        self.refuse_special()?;
        self.either(|dir, it| Ok(dir.open(it)?.into_std()), |it| File::open(it))
    }

    pub(crate) fn create(&self, appends: bool) -> io::Result<File> {
        self.refuse_special()?;
        let mut confined = OpenOptions::new();
        confined.create(true).write(true).append(appends).truncate(!appends);
        self.either(
            |dir, it| Ok(dir.open_with(it, &confined)?.into_std()),
            |it| {
                File::options().create(true).write(true).append(appends).truncate(!appends).open(it)
            },
        )
    }

    pub(crate) fn read(&self, budget: &mut Budget) -> io::Result<Vec<u8>> {
        let file = self.open()?;
        if file.metadata()?.len() > budget.room as u64 {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        budget.read(file)
    }

    pub(crate) fn link_target(&self) -> io::Result<PathBuf> {
        self.either(|dir, it| dir.read_link_contents(it), |it| it.read_link())
    }

    pub(crate) fn create_link(&self, target: &Path) -> io::Result<()> {
        #[cfg(unix)]
        use std::os::unix::fs::symlink;
        #[cfg(windows)]
        use std::os::windows::fs::symlink_file as symlink;
        self.either(|dir, it| link_within(dir, target, it), |it| symlink(target, it))
    }

    pub(crate) fn create_folders(&self) -> io::Result<()> {
        self.either(|dir, it| dir.create_dir_all(it), |it| fs::create_dir_all(it))
    }

    pub(crate) fn remove_file(&self) -> io::Result<()> {
        self.either(|dir, it| dir.remove_file(it), |it| fs::remove_file(it))
    }

    pub(crate) fn remove_tree(&self) -> io::Result<()> {
        self.either(|dir, it| dir.remove_dir_all(it), |it| fs::remove_dir_all(it))
    }

    pub(crate) fn rename(&self, to: &Place) -> io::Result<()> {
        match (&self.within, &to.within) {
            (Some((dir, from)), Some((to_dir, to))) => dir.rename(from, to_dir, to),
            _ => fs::rename(&self.absolute, &to.absolute),
        }
    }

    /// Sorted by name.
    pub(crate) fn entries(&self) -> io::Result<Vec<(OsString, Kind)>> {
        let mut entries: Vec<(OsString, Kind)> = self
            .either(|dir, it| named_kinds!(dir.read_dir(it)?), |it| named_kinds!(it.read_dir()?))?;
        entries.sort_by(|one, other| one.0.cmp(&other.0));
        Ok(entries)
    }

    /// All that is below it, each folder before its content. No link is followed.
    pub(crate) fn walk(&self, budget: &mut Budget) -> io::Result<Vec<(PathBuf, Kind)>> {
        let (mut found, mut folders) = (Vec::new(), vec![PathBuf::new()]);
        while let Some(folder) = folders.pop() {
            for (name, kind) in self.join(&folder).entries()? {
                let path = folder.join(name);
                budget.spend(path.capacity() + size_of::<PathBuf>())?;
                folders.extend((kind == Kind::Folder).then(|| path.clone()));
                found.push((path, kind));
            }
        }
        Ok(found)
    }
}

/// Makes a symbolic link at `path` in `folder`.
pub fn link_within(folder: &Dir, target: &Path, path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return folder.symlink_contents(target, path);
    #[cfg(windows)]
    return folder.symlink_file(target, path);
}

/// Whether cap-std refused a path for leading out of its folder.
pub fn is_escape(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::PermissionDenied && error.raw_os_error().is_none()
}

/// Holds a long operation to a case's limits. Running out is the error `OutOfMemory` or `TimedOut`.
pub(crate) struct Budget<'a> {
    room: usize,
    interrupt: Option<&'a Interrupt>,
}

impl<'a> Budget<'a> {
    /// How much is read or copied between two looks at the interrupt.
    pub(crate) const CHUNK: u64 = 8 << 20;

    pub(crate) fn of(context: &Context<'a>) -> Self {
        Self { room: context.room, interrupt: Some(context.interrupt) }
    }

    pub(crate) fn unlimited() -> Self {
        Self { room: usize::MAX, interrupt: None }
    }

    pub(crate) fn spend(&mut self, bytes: usize) -> io::Result<()> {
        if self.interrupt.is_some_and(Interrupt::is_raised) {
            return Err(io::ErrorKind::TimedOut.into());
        }
        self.room = self.room.checked_sub(bytes).ok_or(io::ErrorKind::OutOfMemory)?;
        Ok(())
    }

    pub(crate) fn read(&mut self, mut reader: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        loop {
            let count = read_up_to(Self::CHUNK, &mut reader, &mut bytes)?;
            self.spend(count)?;
            if count < Self::CHUNK as usize {
                return Ok(bytes);
            }
        }
    }
}

/// Appends at most `limit` bytes. Memory that the system refuses is the error `OutOfMemory`.
pub(super) fn read_up_to(limit: u64, reader: impl Read, bytes: &mut Vec<u8>) -> io::Result<usize> {
    // On a buffer that starts full or just fills, `read_to_end` aborts if it cannot double it.
    if !bytes.is_empty() {
        bytes.try_reserve(limit as usize + 1)?;
    }
    reader.take(limit).read_to_end(bytes)
}
