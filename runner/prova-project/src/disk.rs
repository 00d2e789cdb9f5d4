//! Reads source files from the disk, the same way on every system.
//!
//! The database knows a file by its path in NFC, which is how an import spells it, while the disk
//! may hold its name decomposed. Letter case must match even where the disk would not mind.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use prova_exec::paths::nfc;
use prova_exec::{Encoding, NotText};
use prova_messages::{Message, execution::io_cause, project as text};
use pulso_semantics::{Source, SourceLoader};
use pulso_syntax::MAX_FILE_SIZE;

pub(crate) struct Disk {
    pub(crate) root: PathBuf,
}

impl SourceLoader for Disk {
    fn load(&self, path: &Path) -> Source {
        let path = spelled_on_disk(&self.root, path);
        match read_text(&path) {
            Ok(_) if has_other_case(&self.root, &path) => Source::Missing,
            Ok(text) => Source::Text(text),
            Err(error) if error.is_missing() => Source::Missing,
            Err(error) => Source::Unreadable(error.message()),
        }
    }
}

/// The path by which the database knows the file at `path`.
pub(crate) fn key<'a>(root: &Path, path: &'a Path) -> Cow<'a, Path> {
    let relative = path.strip_prefix(root).ok().and_then(Path::to_str);
    match relative.map(nfc) {
        Some(Cow::Owned(composed)) => root.join(composed).into(),
        _ => path.into(),
    }
}

/// `path`, with each name below `root` composed or decomposed as the disk has it.
pub fn spelled_on_disk<'a>(root: &Path, path: &'a Path) -> Cow<'a, Path> {
    let Ok(relative) = path.strip_prefix(root) else { return path.into() };
    if relative.as_os_str().is_ascii() || path.exists() {
        return path.into();
    }
    let found = relative.iter().try_fold(root.to_owned(), |folder, name| {
        let wanted = nfc(name.to_str()?);
        let mut entries = std::fs::read_dir(folder).ok()?.flatten();
        Some(entries.find(|entry| nfc(&entry.file_name().to_string_lossy()) == wanted)?.path())
    });
    found.map_or(path.into(), Cow::Owned)
}

fn has_other_case(root: &Path, path: &Path) -> bool {
    if !cfg!(any(target_os = "macos", windows)) {
        return false;
    }
    let (Ok(relative), Ok(real)) = (path.strip_prefix(root), path.canonicalize()) else {
        return false;
    };
    relative.iter().rev().zip(real.iter().rev()).any(|(written, real)| {
        let [written, real] = [written, real].map(|it| nfc(&it.to_string_lossy()).into_owned());
        written != real && written.to_lowercase() == real.to_lowercase()
    })
}

#[derive(Debug)]
pub enum ReadError {
    Io(io::Error),
    NotAFile,
    TooLarge,
    NotText(NotText),
}

/// The text of a source or settings file, without its byte order mark.
pub fn read_text(path: &Path) -> Result<Arc<str>, ReadError> {
    let metadata = std::fs::metadata(path).map_err(ReadError::Io)?;
    if !metadata.is_file() {
        return Err(ReadError::NotAFile);
    }
    // In UTF-16 a text takes up to twice its size. The parser applies the limit exactly.
    if metadata.len() > 2 * MAX_FILE_SIZE as u64 + 2 {
        return Err(ReadError::TooLarge);
    }
    decode_text(&std::fs::read(path).map_err(ReadError::Io)?)
}

pub fn decode_text(bytes: &[u8]) -> Result<Arc<str>, ReadError> {
    Ok(Encoding::decode(bytes).map_err(ReadError::NotText)?.0.into())
}

impl ReadError {
    pub fn is_missing(&self) -> bool {
        use io::ErrorKind::{NotADirectory, NotFound};
        matches!(self, Self::Io(error) if matches!(error.kind(), NotFound | NotADirectory))
    }

    pub fn message(&self) -> Message {
        match self {
            Self::Io(error) => text::cannot_read(io_cause(error)),
            Self::NotAFile => text::not_a_file(),
            Self::TooLarge => text::too_large(MAX_FILE_SIZE >> 20),
            Self::NotText(NotText { before, encoding }) => {
                let before = prova_exec::with_line_ends(before, "\n");
                let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
                text::not_text(encoding, before.matches('\n').count() + 1, column)
            }
        }
    }
}
