//! What a transcript cannot hold: signals, links, odd bytes, timing, and the library's invariants.
//! See `tests/scenarios` for the rest of the command line.

mod accepting;
mod bench;
mod changed;
mod ci;
#[cfg(unix)]
mod faults;
mod files;
mod invariants;
mod mutation;
mod properties;
mod reports;
mod running;
mod sandbox;
mod scheduling;
#[cfg(unix)]
mod stopping;
mod watch;
mod writing;

use sandbox::{Run, Sandbox};
use serde_json::Value;

impl Sandbox {
    /// A project of one file.
    fn suite(text: &str) -> Self {
        Self::new(&[("suite.pulso", text)])
    }

    fn prova(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments), b"")
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.root.join(name)).unwrap()
    }
}

impl Run {
    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    fn json(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The last part of the id of each event of that type.
    fn names(&self, kind: &str) -> Vec<String> {
        let events = self.json().into_iter().filter(|event| event["type"] == kind);
        events.map(|it| it["id"].as_str().unwrap().rsplit("::").next().unwrap().into()).collect()
    }
}
