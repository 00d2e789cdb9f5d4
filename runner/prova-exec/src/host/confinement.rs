//! Where a case's paths may lead: its scratch folder and, for reading, the project.
//!
//! Whatever is decided here from a path's text, the file is opened through cap-std, which follows
//! no link out of the folder that was chosen.

use std::collections::BTreeSet;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use cadencia_vm::{Context, HostError, Reply, Request};
use cap_std::fs::Dir;
use prova_messages::execution as text;

use super::files::{self, Access, Locator};
use super::{Answer, Budget, Kind, Place, is_escape};
use crate::Program;
use crate::paths::{nfc, normalized, with_slashes};

/// The links and missing folders that one path may go through.
const MOST_STEPS: usize = 256;

pub(super) struct Confinement {
    pub(super) program: Arc<Program>,
    /// Without a scratch folder, nothing is written and the working folder is the project's.
    has_scratch: bool,
    scratch: Option<Scratch>,
    /// What was read of the project.
    pub(super) read: BTreeSet<PathBuf>,
}

struct Scratch {
    folder: Arc<Dir>,
    path: PathBuf,
}

impl Confinement {
    pub(super) fn new(program: Arc<Program>, has_scratch: bool) -> Self {
        Self { program, has_scratch, scratch: None, read: BTreeSet::new() }
    }

    /// Answers `request` if it is about files.
    pub(super) fn serve(&mut self, request: Request, context: &Context) -> Option<Answer> {
        Some(match request {
            Request::ProjectRoot => Ok(Reply::Text(with_slashes(self.program.root()))),
            Request::Resource { path } => {
                Ok(Reply::Text(with_slashes(&self.beside_caller(path, context))))
            }
            Request::Glob { pattern } => self.glob(pattern, context).map(Reply::Texts),
            Request::ReadFile { path } => {
                files::serve(self, request, context)?.map_err(|it| self.hinted(it, path, context))
            }
            Request::Exists { path } | Request::IsFolder { path } if self.is_above(path) => {
                Ok(Reply::Flag(true))
            }
            Request::IsFile { path } | Request::IsLink { path } if self.is_above(path) => {
                Ok(Reply::Flag(false))
            }
            _ => return files::serve(self, request, context),
        })
    }

    /// Whether `path` is one of the folders that lead to the scratch folder. A program that walks
    /// down an absolute path asks about each, and the answer tells it nothing new.
    fn is_above(&self, path: &str) -> bool {
        let scratch = self.scratch.as_ref().filter(|_| Path::new(path).is_absolute());
        scratch.is_some_and(|it| it.path.starts_with(path))
    }

    pub(super) fn beside_caller(&self, path: &str, context: &Context) -> PathBuf {
        let caller = context.caller().and_then(|site| self.program.span(site));
        let folder = caller.as_ref().and_then(|span| span.source.path().parent());
        normalized(&folder.unwrap_or(self.program.root()).join(path))
    }

    /// An absolute path in the project, from its root.
    pub(super) fn shorten<'a>(&self, path: &'a str) -> &'a str {
        let relative = Path::new(path).strip_prefix(self.program.root());
        relative.ok().and_then(Path::to_str).filter(|it| !it.is_empty()).unwrap_or(path)
    }

    /// The usual mistake is to read a data file by a path from the source file.
    fn hinted(&mut self, error: HostError, path: &str, context: &Context) -> HostError {
        let meant = self.beside_caller(path, context);
        let is_mistaken = meant.starts_with(self.program.root())
            && meant.is_file()
            && self.absolute(path).is_ok_and(|written| !written.exists());
        match error {
            HostError::Io(error) if is_mistaken => HostError::Io(text::use_resource(error, path)),
            _ => error,
        }
    }

    /// The place of an absolute and normalized path, if it is in a folder that `access` may use.
    fn find(&mut self, path: &Path, access: Access) -> io::Result<Option<Place>> {
        if let Some(Scratch { folder, path: top }) = &self.scratch
            && let Ok(relative) = path.strip_prefix(top)
        {
            return Ok(Some(Place::inside(folder.clone(), top, relative)));
        }
        let root = self.program.root();
        let from_real_root = || path.strip_prefix(root.canonicalize().ok()?).ok();
        let relative = path.strip_prefix(root).ok().or_else(from_real_root);
        let may_use = matches!(access, Access::Read | Access::ReadEntry);
        let Some(relative) = relative.filter(|_| may_use) else { return Ok(None) };
        self.read.insert(root.join(relative));
        Ok(Some(Place::inside(self.program.folder()?, root, relative)))
    }

    pub(super) fn locate(&mut self, path: &Path, access: Access) -> io::Result<Option<Place>> {
        let place = match self.has_scratch && path.is_relative() {
            true => self.scratch().map(|it| Some(Place::inside(it.folder.clone(), &it.path, path))),
            false => self.find(&normalized(&self.program.root().join(path)), access),
        };
        let Some(place) = place? else { return Ok(None) };
        let is_entry = matches!(access, Access::ReadEntry | Access::WriteEntry);
        let kind = if is_entry { place.own_kind() } else { place.kind() };
        if !kind.is_err_and(|error| is_escape(&error)) {
            return Ok(Some(place));
        }
        // cap-std refuses every absolute link, also one that leads where the case may go.
        let target = without_links(&place.absolute, !is_entry, &mut { MOST_STEPS });
        target.map_or(Ok(None), |target| self.find(&target, access))
    }

    fn scratch(&mut self) -> io::Result<&Scratch> {
        match &mut self.scratch {
            Some(scratch) => Ok(scratch),
            none => Ok(none.insert(Scratch::create()?)),
        }
    }

    /// The folders that match `pattern`, as paths from the root.
    fn glob(&mut self, pattern: &str, context: &Context) -> Answer<Vec<String>> {
        let is_literal =
            |part: &Component| !part.as_os_str().to_string_lossy().contains(['*', '?', '[']);
        let parts = Path::new(pattern).components();
        let start: PathBuf = parts.clone().take_while(is_literal).collect();
        let start = self.beside_caller(&start.to_string_lossy(), context);
        let mut found = vec![self.place(&start.to_string_lossy(), Access::Read)?];
        let budget = &mut Budget::of(context);
        for part in parts.skip_while(is_literal) {
            let part = part.as_os_str().to_string_lossy();
            let wanted = glob::Pattern::new(&nfc(&part))
                .map_err(|_| HostError::Argument(text::bad_glob(pattern)))?;
            found.retain(|place| place.kind().ok() == Some(Kind::Folder));
            let inner = found.iter().map(|folder| matches_in(folder, &wanted, budget));
            let inner: io::Result<Vec<_>> = inner.collect();
            found = inner.map_err(files::failed(text::to_list, pattern))?.concat();
        }
        found.retain(|place| place.kind().ok() == Some(Kind::Folder));
        let root = self.program.root();
        let paths: BTreeSet<&Path> =
            found.iter().filter_map(|it| it.absolute.strip_prefix(root).ok()).collect();
        Ok(paths.into_iter().map(with_slashes).collect())
    }
}

/// Where `path` leads, though its end may not exist yet. Running out of `steps` ends a loop of links.
fn without_links(path: &Path, follows_last: bool, steps: &mut usize) -> Option<PathBuf> {
    *steps = steps.checked_sub(1)?;
    let Some(name) = path.file_name() else { return path.canonicalize().ok() };
    let folder = path.parent()?;
    let folder = folder.canonicalize().ok().or_else(|| without_links(folder, true, steps))?;
    match folder.join(name).read_link() {
        Ok(target) if follows_last => without_links(&folder.join(target), true, steps),
        _ => Some(folder.join(name)),
    }
}

/// What one part of a glob matches in `folder`. A wildcard passes over names that start with a dot.
fn matches_in(folder: &Place, part: &glob::Pattern, budget: &mut Budget) -> io::Result<Vec<Place>> {
    if part.as_str() == "**" {
        let is_hidden = |path: &Path| path.iter().any(|it| it.as_encoded_bytes().starts_with(b"."));
        let below = folder.walk(budget)?.into_iter().filter(|(path, _)| !is_hidden(path));
        return Ok(below.map(|(path, _)| folder.join(&path)).chain([folder.clone()]).collect());
    }
    budget.spend(0)?;
    let options =
        glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let names = folder.entries()?.into_iter().map(|(name, _)| name);
    let names = names.filter(|name| part.matches_with(&nfc(&name.to_string_lossy()), options));
    Ok(names.map(|name| folder.join(Path::new(&name))).collect())
}

impl Locator for Confinement {
    fn place(&mut self, path: &str, access: Access) -> Answer<Place> {
        if path.is_empty() {
            return Err(HostError::Io(text::empty_path()));
        }
        let place =
            self.locate(Path::new(path), access).map_err(files::failed(text::to_use, path))?;
        place.ok_or_else(|| {
            HostError::Io(match access {
                Access::Read | Access::ReadEntry => text::reads_outside(path),
                _ if self.has_scratch => text::writes_outside(path),
                _ => text::sealed(),
            })
        })
    }

    fn absolute(&mut self, path: &str) -> Answer<PathBuf> {
        if !self.has_scratch || Path::new(path).is_absolute() {
            return Ok(self.program.root().join(path));
        }
        Ok(self.scratch().map_err(files::failed(text::to_use, path))?.path.join(path))
    }
}

impl Scratch {
    fn create() -> io::Result<Self> {
        // Bazel gives each test a folder of its own.
        let parent = std::env::var_os("TEST_TMPDIR").map_or_else(std::env::temp_dir, PathBuf::from);
        // Without links, so that it is the path that a child process sees.
        let parent = if cfg!(windows) { parent } else { parent.canonicalize()? };
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let made = builder.prefix("prova-").tempdir_in(parent)?;
        let folder = Dir::open_ambient_dir(made.path(), cap_std::ambient_authority())?;
        Ok(Self { folder: Arc::new(folder), path: made.keep() })
    }
}

impl Drop for Confinement {
    fn drop(&mut self) {
        let Some(Scratch { folder, path }) = self.scratch.take() else { return };
        drop(folder);
        if std::fs::remove_dir_all(&path).is_err() {
            make_removable(&path);
            _ = std::fs::remove_dir_all(&path);
        }
    }
}

/// A child process may have left folders that cannot be written to.
fn make_removable(top: &Path) {
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        #[cfg(unix)]
        let _ =
            std::fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let inner = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        folders.extend(inner.map(|entry| entry.path()));
    }
}
