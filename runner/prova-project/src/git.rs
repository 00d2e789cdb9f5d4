//! A project as it was at a git revision. The checkout is only read.

mod checkout;
mod tracked;

use std::ffi::OsStr;
use std::io::{BufRead, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use prova_exec::paths::{normalized, with_slashes};
use prova_messages::{Message, execution::io_cause, project as text};

pub use self::checkout::Checkout;
use crate::{Project, STATE_FOLDER, decode_text, is_source};

pub struct Revision {
    /// The repository's top, spelled as a way up from the project's root.
    top: PathBuf,
    commit: String,
    /// The files that differ in the working tree, untracked ones included.
    pub changed: Vec<PathBuf>,
}

impl Revision {
    pub fn find(root: &Path, name: &str) -> Result<Self, Message> {
        let up = git(root, &["rev-parse", "--show-cdup"], b"")?.map_err(text::no_repository)?;
        let top = normalized(&root.join(String::from_utf8_lossy(&up).trim()));
        let wanted = format!("{name}^{{commit}}");
        let commit = match git(&top, &["rev-parse", "--verify", "--end-of-options", &wanted], b"")?
        {
            Ok(commit) => commit,
            // Before the first commit, everything is new.
            Err(_) if name == "HEAD" => {
                succeed(&top, &["hash-object", "-t", "tree", "--stdin"], b"")?
            }
            Err(_) => return Err(text::unknown_revision(name)),
        };
        let commit = String::from_utf8_lossy(&commit).trim().to_owned();
        // These override what a user's git configuration could hide or respell.
        let plain = ["--no-renames", "--no-relative", "--ignore-submodules=untracked"];
        let diff = [&["diff", "--name-only", "-z"], &plain[..], &[&commit, "--"]].concat();
        let untracked = ["ls-files", "--others", "--exclude-standard", "-z"];
        let names = [succeed(&top, &diff, b"")?, succeed(&top, &untracked, b"")?].concat();
        let names = String::from_utf8_lossy(&names);
        let changed = names.split_terminator('\0').map(|name| top.join(name));
        let is_state = |path: &PathBuf| path.iter().any(|name| name == OsStr::new(STATE_FOLDER));
        Ok(Self { changed: changed.filter(|path| !is_state(path)).collect(), top, commit })
    }

    /// `project` with its source files as they were. One that did not exist is empty.
    pub fn sources_of(&self, project: &Project) -> Result<Project, Message> {
        let paths = self.changed.iter().filter(|path| is_source(path));
        let names =
            paths.filter_map(|path| Some((path, with_slashes(path.strip_prefix(&self.top).ok()?))));
        // git reads one name a line. A name with a line end is asked for as one that cannot exist.
        let requests = names
            .clone()
            .map(|(_, name)| format!("{}:{}\n", self.commit, name.replace(['\n', '\r'], "//")));
        let answers =
            succeed(&self.top, &["cat-file", "--batch"], requests.collect::<String>().as_bytes())?;
        let (mut old, mut answers) = (Project::new(project.root()), answers.as_slice());
        for (path, _) in names {
            let text = next_object(&mut answers).and_then(|bytes| decode_text(&bytes).ok());
            old.set_overlay(path, text.unwrap_or_default());
        }
        Ok(old)
    }
}

/// Reads `NAME KIND SIZE`, and then that many bytes and a line feed. Or just `NAME missing`.
fn next_object(answers: &mut &[u8]) -> Option<Vec<u8>> {
    let mut header = String::new();
    answers.read_line(&mut header).ok()?;
    let size: usize = header.trim_end().rsplit(' ').next()?.parse().ok()?;
    let mut bytes = vec![0; size + 1];
    answers.read_exact(&mut bytes).ok()?;
    bytes.pop();
    Some(bytes)
}

fn succeed(folder: &Path, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, Message> {
    git(folder, arguments, input)?.map_err(text::git_failed)
}

/// What git printed, or what it complained of.
fn git(
    folder: &Path,
    arguments: &[&str],
    input: &[u8],
) -> Result<Result<Vec<u8>, String>, Message> {
    git_with_index(folder, arguments, input, None)
}

fn git_with_index(
    folder: &Path,
    arguments: &[&str],
    input: &[u8],
    index: Option<&Path>,
) -> Result<Result<Vec<u8>, String>, Message> {
    let run = || {
        let mut command = Command::new("git");
        command.arg("--no-optional-locks").args(arguments).current_dir(folder).stdin(Stdio::null());
        command.envs(index.map(|index| ("GIT_INDEX_FILE", index)));
        if !input.is_empty() {
            // A file rather than a pipe, which git would stop reading once its answers filled theirs.
            let mut file = tempfile::tempfile()?;
            file.write_all(input)?;
            file.rewind()?;
            command.stdin(file);
        }
        command.output()
    };
    let output = run().map_err(|error| text::no_git(io_cause(&error)))?;
    let complaint = || String::from_utf8_lossy(&output.stderr).trim().to_owned();
    Ok(if output.status.success() { Ok(output.stdout.clone()) } else { Err(complaint()) })
}
