//! Hover, completion, references, rename and symbols beside `ty server`, each timed from the
//! keystroke before it to its answer.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use crate::lsp::Server;
use crate::measure::{Contender, compare};
use crate::server::{SIDES, Side, write_importing, write_project};
use crate::{Bench, Result};

struct Row {
    name: &'static str,
    method: &'static str,
    /// The texts that are typed in turns where `base` returns its `x`.
    typed: &'static [&'static str],
    /// The request is about the end of its first occurrence, or else about the end of what is typed.
    about: Option<&'static str>,
    /// What an answer holds, in Pulso and in Python, and at least how many times.
    holds: ([&'static str; 2], usize),
}

const ROWS: &[Row] = &[
    Row {
        name: "hover",
        method: "textDocument/hover",
        typed: &[],
        about: Some("= [x, 0, f250"),
        holds: (["f250_0"; 2], 1),
    },
    Row {
        name: "hover after an edit",
        method: "textDocument/hover",
        typed: &["1", "x"],
        about: Some("= [x, 0, f250"),
        holds: (["f250_0"; 2], 1),
    },
    Row {
        name: "completion of a name",
        method: "textDocument/completion",
        typed: &["bas", "base"],
        about: None,
        holds: (["\"base500\""; 2], 1),
    },
    Row {
        name: "completion with no letter typed",
        method: "textDocument/completion",
        typed: &["1 + ", "2 + "],
        about: None,
        holds: (["\"f500_11\""; 2], 1),
    },
    Row {
        name: "completion of a method",
        method: "textDocument/completion",
        typed: &["[x].", "[1]."],
        about: None,
        holds: (["\"adicionar\"", "\"append\""], 1),
    },
    Row {
        name: "completion with an import",
        method: "textDocument/completion",
        typed: &["f77", "f777"],
        about: None,
        holds: (["\"additionalTextEdits\""; 2], 1),
    },
    Row {
        name: "references",
        method: "textDocument/references",
        typed: &["1", "x"],
        about: Some("= [x, 0, f250"),
        holds: (["\"range\""; 2], 28),
    },
    Row {
        name: "rename",
        method: "textDocument/rename",
        typed: &["1", "x"],
        about: Some("= [x, 0, f250"),
        holds: (["\"newText\""; 2], 28),
    },
    Row {
        name: "workspace symbols",
        method: "workspace/symbol",
        typed: &["1", "x"],
        about: None,
        holds: (["\"f777_11\""; 2], 1),
    },
];

/// In a project whose files all call one function, twelve times each.
const CROWDED_ROWS: &[Row] = &[
    Row {
        name: "references, 13,000 uses",
        method: "textDocument/references",
        typed: &["1", "x"],
        about: Some("= [x, 0, f0"),
        holds: (["\"range\""; 2], 12_000),
    },
    Row {
        name: "rename, 13,000 uses",
        method: "textDocument/rename",
        typed: &["1", "x"],
        about: Some("= [x, 0, f0"),
        holds: (["\"newText\""; 2], 12_000),
    },
];

pub fn run(bench: &Bench) -> Result {
    run_rows(bench, ROWS, write_project)?;
    run_rows(bench, CROWDED_ROWS, |bench| write_importing(bench, |_| 0))
}

fn run_rows(bench: &Bench, rows: &[Row], write: fn(&Bench) -> Result<PathBuf>) -> Result {
    let wanted: Vec<_> =
        rows.iter().filter(|row| bench.wants(&format!("editing/{}", row.name))).collect();
    if wanted.is_empty() {
        return Ok(());
    }
    let project = write(bench)?;
    for row in wanted {
        let contenders =
            SIDES.iter().zip(row.holds.0).map(|(side, part)| row.contender(side, part, &project));
        compare(&format!("editing/{}", row.name), contenders.collect::<Result<_>>()?)?;
    }
    Ok(())
}

impl Row {
    fn contender<'a>(
        &'a self,
        side: &'a Side,
        part: &'a str,
        project: &Path,
    ) -> Result<Contender<'a>> {
        let text = std::fs::read_to_string(project.join(side.folder).join(side.file))?;
        let about = self.about.and_then(|needle| {
            text.lines()
                .enumerate()
                .find_map(|(at, line)| Some((at, line.find(needle)? + needle.len())))
        });
        let mut server = side.open(project)?;
        server.settle()?;
        let ((line, column), mut last, mut turns) = (side.returned, "x", self.typed.iter().cycle());
        Ok(Contender::new(side.name, move || {
            std::thread::sleep(Duration::from_millis(3));
            server.timed(|server| {
                if let Some(&next) = turns.next() {
                    let old = std::mem::replace(&mut last, next);
                    server.edit(side.file, line, [column, column + old.len()], next)?;
                }
                let params = params(server, side, about.unwrap_or((line, column + last.len())));
                let answer = server.request(self.method, params)?;
                match answer.matches(part).count() >= self.holds.1 {
                    true => Ok(String::new()),
                    false => Err(format!("{} lacks {part}: {answer:.500}", side.name).into()),
                }
            })
        }))
    }
}

/// What any of the requests needs. A server ignores the rest.
fn params(server: &Server, side: &Side, (line, character): (usize, usize)) -> Value {
    json!({
        "textDocument": { "uri": server.uri(side.file) },
        "position": { "line": line, "character": character },
        "context": { "includeDeclaration": true, "triggerKind": 1 },
        "newName": "renamed",
        "query": "f777_1",
    })
}
