//! The one way in which Prova changes a user's files.
//!
//! A file keeps its line ends, byte order mark, encoding and mode, and is replaced atomically. It
//! is refused if it is no longer what the change was worked out from, and no link is followed out
//! of the project. All files are checked before the first is written.

use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, Permissions};
use prova_exec::{Encoding, Entry, SourceFile, with_line_ends};
use prova_messages::{Edit, Message, execution::io_cause, project as text};
use pulso_syntax::line_end;

#[derive(Clone, Debug)]
pub struct FileChange {
    /// Absolute.
    pub path: PathBuf,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    /// Reached through links within the project, and written in the encoding that it has.
    Text { before: Option<String>, after: String },
    /// Taken as it is: a link is an entry of its own.
    Entry { before: Option<Entry>, after: Option<Entry> },
}

/// Why [`write_files`] stopped, and how far it had come.
#[derive(Debug)]
pub struct WriteError {
    pub path: PathBuf,
    pub cause: Message,
    /// These were changed, and no others.
    pub written: Vec<PathBuf>,
}

impl FileChange {
    /// Replaces a source file's text. Its line ends become those of the old text, unless those
    /// were mixed.
    pub fn source(before: &SourceFile, after: &str) -> Self {
        let end = line_end(before.text());
        let is_uniform = with_line_ends(before.text(), end) == **before.text();
        let after = if is_uniform { with_line_ends(after, end) } else { after.to_owned() };
        Self::exact(before, after)
    }

    /// Replaces a source file's text with one that already has the right line ends.
    pub fn exact(before: &SourceFile, after: String) -> Self {
        Self::text(before.path().to_path_buf(), Some(before.text().to_string()), after)
    }

    /// Replaces or creates a file whose line ends are part of its meaning.
    pub fn text(path: PathBuf, before: Option<String>, after: String) -> Self {
        Self { path, content: Content::Text { before, after } }
    }

    /// Creates, replaces or removes one entry of a tree. A folder must be empty to be removed.
    pub fn entry(path: PathBuf, before: Option<Entry>, after: Option<Entry>) -> Self {
        Self { path, content: Content::Entry { before, after } }
    }
}

/// `text` after `edits`, whose own line ends become the text's. Of two that overlap, the later
/// is left out.
pub fn apply_edits(text: &str, edits: impl IntoIterator<Item = Edit>) -> String {
    let mut edits: Vec<Edit> = edits.into_iter().collect();
    edits.sort_by_key(|edit| (edit.range.start(), edit.range.end()));
    let (mut result, mut copied, end) = (String::with_capacity(text.len()), 0, line_end(text));
    for edit in edits {
        if let Some(between) = text.get(copied..edit.range.start().into()) {
            result.push_str(between);
            result.push_str(&with_line_ends(&edit.text, end));
            copied = edit.range.end().into();
        }
    }
    result + &text[copied..]
}

/// Makes `changes`, in order, in the project at `root`.
pub fn write_files(root: &Path, changes: &[FileChange]) -> Result<(), Box<WriteError>> {
    let failure = |at: usize, written: usize, cause| {
        let written = changes[..written].iter().map(|change| change.path.clone()).collect();
        Box::new(WriteError { path: changes[at].path.clone(), cause, written })
    };
    if changes.is_empty() {
        return Ok(());
    }
    let folder = Dir::open_ambient_dir(root, cap_std::ambient_authority())
        .map_err(|error| failure(0, 0, io_cause(&error)))?;
    let project = Project { root, folder };
    for (at, change) in changes.iter().enumerate() {
        project.prepare(change).map_err(|cause| failure(at, 0, cause))?;
    }
    for (at, change) in changes.iter().enumerate() {
        let write = |step| project.write(step).map_err(cause);
        project.prepare(change).and_then(write).map_err(|cause| failure(at, at, cause))?;
    }
    Ok(())
}

struct Project<'a> {
    root: &'a Path,
    folder: Dir,
}

/// A change that was just checked against the disk.
struct Step {
    path: PathBuf,
    before: Option<Entry>,
    after: Option<Entry>,
    mode: Option<Permissions>,
}

impl Project<'_> {
    fn prepare(&self, change: &FileChange) -> Result<Step, Message> {
        let path = change.path.strip_prefix(self.root).map_err(|_| text::outside_project())?;
        let path = match (&change.content, self.folder.canonicalize(path)) {
            (Content::Text { .. }, Ok(target)) => target,
            (Content::Text { .. }, Err(error)) if !is_absent(&error) => return Err(cause(error)),
            _ => path.to_owned(),
        };
        let (found, mode) = self.read(&path).map_err(cause)?;
        let after = match (&change.content, &found) {
            (Content::Entry { before, after }, _) if *before == found => after.clone(),
            (Content::Text { before: None, after }, None) => {
                Some(Entry::File(after.clone().into()))
            }
            (Content::Text { before: Some(before), after }, Some(Entry::File(bytes))) => {
                // It may have been given this very change already, through a link.
                let same =
                    Encoding::decode(bytes).ok().filter(|(it, _)| it == before || it == after);
                let (_, encoding) = same.ok_or_else(text::changed_since_read)?;
                Some(Entry::File(encoding.encode(after)))
            }
            _ => return Err(text::changed_since_read()),
        };
        if mode.as_ref().is_some_and(Permissions::readonly) {
            return Err(text::read_only());
        }
        Ok(Step { path, before: found, after, mode })
    }

    fn read(&self, path: &Path) -> io::Result<(Option<Entry>, Option<Permissions>)> {
        Ok(match self.folder.symlink_metadata(path) {
            Err(error) if is_absent(&error) => (None, None),
            Err(error) => return Err(error),
            Ok(it) if it.is_dir() => (Some(Entry::Folder), None),
            Ok(it) if it.is_symlink() => {
                (Some(Entry::Link(self.folder.read_link_contents(path)?)), None)
            }
            Ok(it) if it.is_file() => {
                (Some(Entry::File(self.folder.read(path)?)), Some(it.permissions()))
            }
            Ok(_) => return Err(io::ErrorKind::Unsupported.into()),
        })
    }

    fn write(&self, Step { path, before, after, mode }: Step) -> io::Result<()> {
        match (&before, &after) {
            (Some(Entry::Folder), _) => self.folder.remove_dir(&path)?,
            (Some(_), Some(Entry::File(_))) | (None, _) => {}
            (Some(_), _) => self.folder.remove_file(&path)?,
        }
        if let (Some(parent), Some(_)) = (path.parent(), &after) {
            self.folder.create_dir_all(parent)?;
        }
        match after {
            None => Ok(()),
            Some(Entry::Folder) => self.folder.create_dir(&path),
            Some(Entry::Link(target)) => prova_exec::link_within(&self.folder, &target, &path),
            Some(Entry::File(bytes)) => self.replace(&path, &bytes, mode),
        }
    }

    fn replace(&self, path: &Path, bytes: &[u8], mode: Option<Permissions>) -> io::Result<()> {
        crate::atomic::replace(&self.folder, path, |file| {
            // A new file has no old content for a power cut to lose, so it need not wait for the disk.
            let Some(mode) = &mode else { return file.write_all(bytes) };
            file.set_permissions(mode.clone().into_std(file)?)?;
            file.write_all(bytes)?;
            file.sync_data()
        })
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

fn cause(error: io::Error) -> Message {
    if prova_exec::is_escape(&error) { text::outside_project() } else { io_cause(&error) }
}
