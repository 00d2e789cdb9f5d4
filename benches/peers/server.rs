//! `prova-lsp` beside `ty server`, on the same 100,000 lines in Pulso and in Python.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::lsp::Server;
use crate::measure::{Contender, Sample, compare};
use crate::{Bench, Result};

const FILES: usize = 1000;
/// With its import and its first function, a file has 100 lines.
const FUNCTIONS: usize = 12;

/// One of the two servers, and where things are in its file that is edited.
pub struct Side {
    pub name: &'static str,
    pub start: fn(&Path, serde_json::Value) -> Result<Server>,
    pub folder: &'static str,
    pub file: &'static str,
    /// The line, and the column of the `x` that `base` returns.
    pub returned: (usize, usize),
}

pub const SIDES: [Side; 2] = [
    Side {
        name: "prova-lsp",
        start: Server::prova,
        folder: "pulso",
        file: "m500.pulso",
        returned: (2, 2),
    },
    Side { name: "ty", start: Server::ty, folder: "python", file: "m500.py", returned: (2, 11) },
];

pub fn run(bench: &Bench) -> Result {
    let name = "server/start to first diagnostics";
    if bench.wants(name) {
        let folder = write_project(bench)?;
        let contender = |side: &'static Side| {
            let folder = folder.clone();
            Contender::new(side.name, move || {
                let start = Instant::now();
                let _server = side.open(&folder)?;
                Ok(Sample { time: start.elapsed(), ..Sample::default() })
            })
        };
        compare(name, SIDES.iter().map(contender).collect())?;
    }
    let name = "server/keystroke to diagnostic";
    if bench.wants(name) {
        let folder = write_project(bench)?;
        let mut times = [Vec::new(), Vec::new()];
        let sides = SIDES.iter().zip(&mut times);
        compare(
            name,
            sides.map(|(side, times)| side.typing(&folder, times)).collect::<Result<_>>()?,
        )?;
        for (side, mut times) in SIDES.iter().zip(times) {
            times.sort();
            println!(
                "  {:<10} {:>10.2?} at the 95th percentile",
                side.name,
                times[times.len() * 95 / 100]
            );
        }
    }
    Ok(())
}

impl Side {
    /// A server that has given the first diagnostics of the edited file.
    pub fn open(&self, project: &Path) -> Result<Server> {
        let mut server = (self.start)(&project.join(self.folder), json!({}))?;
        server.open(self.file)?;
        server.wait_for(&["publishDiagnostics", self.file])?;
        Ok(server)
    }

    /// Misspells a name and mends it, in turns.
    fn typing<'a>(&'a self, project: &Path, times: &'a mut Vec<Duration>) -> Result<Contender<'a>> {
        let mut server = self.open(project)?;
        server.settle()?;
        Ok(Contender::new(self.name, move || {
            let ((line, column), is_wrong) = (self.returned, times.len().is_multiple_of(2));
            std::thread::sleep(Duration::from_millis(3));
            let sample = server.timed(|server| {
                let letter = if is_wrong { "q" } else { "x" };
                let version = server.edit(self.file, line, [column, column + 1], letter)?;
                let shown =
                    server.wait_for(&["publishDiagnostics", &format!("\"version\":{version}")])?;
                Ok((shown.contains("\"severity\":1") == is_wrong).to_string())
            })?;
            times.push(sample.time);
            Ok(sample)
        }))
    }
}

/// Each file imports from the one at half its number, and its functions call each other.
pub fn write_project(bench: &Bench) -> Result<PathBuf> {
    write_importing(bench, |file| file / 2)
}

/// `imported` gives the number of the file that each one imports from.
pub fn write_importing(bench: &Bench, imported: fn(usize) -> usize) -> Result<PathBuf> {
    let [pulso, python] = ["server/pulso", "server/python"].map(|name| bench.folder(name));
    let (pulso, python) = (pulso?, python?);
    for file in 0..FILES {
        let other = imported(file);
        let used = if file == 0 { "base0".into() } else { format!("f{other}_0") };
        let (mut ours, mut theirs) = match file {
            0 => ("// A raiz.\n".to_owned(), "# The root.\n".to_owned()),
            _ => (
                format!("importe {{ {used} }} de \"./m{other}\"\n"),
                format!("from m{other} import {used}\n"),
            ),
        };
        writeln!(ours, "funcao base{file}(x: Inteiro) -> Inteiro {{\n  x\n}}")?;
        writeln!(theirs, "def base{file}(x: int) -> int:\n    return x\n")?;
        for n in 0..FUNCTIONS {
            let callee = if n == 0 { format!("base{file}") } else { format!("f{file}_{}", n - 1) };
            writeln!(
                ours,
                "exporte funcao f{file}_{n}(x: Inteiro) -> Inteiro {{\n  seja itens = [x, {n}, {used}(x)]\n  \
                 var total = {callee}(x)\n  para item em itens {{\n    se item > {n} {{ total += item }}\n  }}\n  \
                 total + \"n${{x}}\".tamanho()\n}}"
            )?;
            writeln!(
                theirs,
                "def f{file}_{n}(x: int) -> int:\n    itens = [x, {n}, {used}(x)]\n    total = {callee}(x)\n    \
                 for item in itens:\n        if item > {n}:\n            total += item\n    \
                 return total + len(f\"n{{x}}\")\n"
            )?;
        }
        std::fs::write(pulso.join(format!("m{file}.pulso")), ours)?;
        std::fs::write(python.join(format!("m{file}.py")), theirs)?;
    }
    bench.folder("server")
}
