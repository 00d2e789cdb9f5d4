//! A temporary project, and the built `prova` run in it as a user would.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Sandbox {
    _top: tempfile::TempDir,
    /// The project's folder. Its parent also holds the `tmp` that scratch folders go to.
    pub root: PathBuf,
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Each file's bytes, each link's target, and `None` for a folder.
pub type Tree = BTreeMap<PathBuf, Option<Vec<u8>>>;

impl Sandbox {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let top = tempfile::tempdir().unwrap();
        let root = top.path().canonicalize().unwrap().join("lição #1 100%");
        fs::create_dir(&root).unwrap();
        fs::create_dir(root.with_file_name("tmp")).unwrap();
        let sandbox = Self { _top: top, root };
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// `prova` with nothing from the surrounding environment that it would act on.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_prova"));
        command
            .args(arguments)
            .current_dir(&self.root)
            .env("TMPDIR", self.root.with_file_name("tmp"));
        let prefixes = ["PROVA_", "TEST", "XML_OUTPUT_FILE", "GITHUB_", "CLICOLOR", "NO_COLOR"];
        for (name, _) in std::env::vars_os() {
            if prefixes.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        command
    }
}

impl Run {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input).unwrap();
        stdin.rewind().unwrap();
        let output = command.stdin(stdin).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { code: output.status.code().expect("prova died of a signal"), stdout, stderr }
    }
}

/// All that is in `top`, but for `.prova/`.
pub fn tree(top: &Path) -> Tree {
    let (mut tree, mut folders) = (Tree::new(), vec![top.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let (path, kind) = (entry.path(), entry.file_type().unwrap());
            if entry.file_name() == ".prova" {
                continue;
            }
            let content = match kind.is_symlink() {
                true => Some(format!("-> {}", path.read_link().unwrap().display()).into()),
                false => kind.is_file().then(|| fs::read(&path).unwrap()),
            };
            tree.insert(path.strip_prefix(top).unwrap().to_owned(), content);
            folders.extend(kind.is_dir().then_some(path));
        }
    }
    tree
}
