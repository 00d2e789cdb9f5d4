//! Replaces a file in one step, so that a reader or a crash finds it old or new and never half.

use std::fs::File;
use std::io;
use std::path::Path;

use cap_std::fs::{Dir, OpenOptions};

/// Makes `path`, within `folder`, a new file that `fill` has written.
pub(crate) fn replace(
    folder: &Dir,
    path: &Path,
    fill: impl Fn(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let temporary = path.with_file_name(format!(".prova-{:016x}.tmp", fastrand::u64(..)));
    // Not every system and disk has nameless files.
    fill_then_name(folder, &temporary, &fill)
        .or_else(|_| name_then_fill(folder, &temporary, &fill))
        .and_then(|()| folder.rename(&temporary, folder, path))
        .inspect_err(|_| _ = folder.remove_file(&temporary))
}

/// The file has no name until it is whole, so a kill while it is written leaves nothing behind.
#[cfg(target_os = "linux")]
fn fill_then_name(
    folder: &Dir,
    path: &Path,
    fill: impl Fn(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, openat};
    use std::os::fd::AsRawFd;

    let parent = folder.open_dir(Path::new(".").join(path.parent().unwrap_or(path)))?;
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let mut file = File::from(openat(&parent, ".", flags, Mode::from_raw_mode(0o666))?);
    fill(&mut file)?;
    let nameless = format!("/proc/self/fd/{}", file.as_raw_fd());
    let name = path.file_name().unwrap_or_default();
    Ok(linkat(CWD, nameless, &parent, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn fill_then_name(_: &Dir, _: &Path, _: impl Fn(&mut File) -> io::Result<()>) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

fn name_then_fill(
    folder: &Dir,
    path: &Path,
    fill: impl Fn(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    fill(&mut folder.open_with(path, OpenOptions::new().write(true).create_new(true))?.into_std())
}
