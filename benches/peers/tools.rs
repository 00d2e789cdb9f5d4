//! The programs that are compared.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;

pub fn prova() -> Command {
    Command::new(env!("CARGO_BIN_EXE_prova"))
}

/// Another build of `prova`, to see what a change costs.
pub fn baseline() -> Option<Command> {
    std::env::var_os("PROVA_BASELINE").map(Command::new)
}

pub fn bun() -> Result<Command> {
    find_or_install("bun", "node_modules/.bin/bun", |folder| {
        let mut npm = Command::new("npm");
        npm.args(["install", "--silent", "--no-save", "bun@1.5.0", "--prefix"]).arg(folder);
        npm
    })
}

pub fn lua() -> Result<Command> {
    from_conda_forge("lua5.4", "bin/lua", "lua=5.4")
}

pub fn luajit() -> Result<Command> {
    from_conda_forge("luajit", "bin/luajit", "luajit-openresty")
}

pub fn node() -> Result<Command> {
    from_conda_forge("node", "bin/node", "nodejs")
}

fn from_conda_forge(name: &str, program: &str, package: &str) -> Result<Command> {
    find_or_install(name, program, |folder| {
        let mut micromamba = Command::new("micromamba");
        micromamba.args(["create", "-qy", "-c", "conda-forge", package, "-p"]).arg(folder);
        micromamba
    })
}

/// The program `name` from `PATH`, or else the one at `program` in `.tools/NAME`, which `install`
/// is asked to fill.
pub fn find_or_install(
    name: &str,
    program: &str,
    install: impl FnOnce(&Path) -> Command,
) -> Result<Command> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(".tools").join(name);
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let in_path = std::env::split_paths(&search_path).map(|folder| folder.join(name));
    let mut candidates = in_path.chain([folder.join(program)]);
    if let Some(found) = candidates.find(|candidate| candidate.is_file()) {
        return Ok(Command::new(found));
    }
    eprintln!("installing {name} into {}", folder.display());
    let mut install = install(&folder);
    match install.status() {
        Ok(status) if status.success() => Ok(Command::new(folder.join(program))),
        result => Err(format!("{name} is not in PATH, and {install:?} gave {result:?}").into()),
    }
}
