//! The client's breakpoints, and where in the source each one lands.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use prova_exec::Span;
use prova_messages::{Message, debugger as say};
use prova_project::Project;
use serde_json::{Value, json};

use crate::client::{Client, merged};
use crate::launch::spelled_from;
use crate::protocol::{Answer, SetBreakpoints, SourceBreakpoint};

#[derive(Default)]
pub(crate) struct Breakpoints {
    by_file: BTreeMap<PathBuf, Vec<Breakpoint>>,
    last_id: u32,
}

pub(crate) struct Breakpoint {
    pub id: u32,
    pub wanted: SourceBreakpoint,
    /// The statement that it stops at, or why it never stops.
    pub place: Answer<Span>,
    /// The statements at which it was reached with its condition true, in order. Going back and
    /// forth therefore counts no hit twice.
    pub hits: Vec<u64>,
}

impl Breakpoints {
    /// Replaces those of one file, and describes them. One that is unchanged keeps its hits.
    pub fn set(
        &mut self,
        path: &Path,
        request: SetBreakpoints,
        project: &Project,
        client: &Client,
    ) -> Vec<Value> {
        let by_line =
            request.lines.iter().map(|&line| SourceBreakpoint { line, ..Default::default() });
        let mut old = self.by_file.remove(path).unwrap_or_default();
        let mut new = Vec::new();
        for wanted in request.breakpoints.unwrap_or_else(|| by_line.collect()) {
            let same = old.iter().position(|it| it.wanted == wanted).map(|it| old.remove(it));
            new.push(same.unwrap_or_else(|| {
                self.last_id += 1;
                Breakpoint {
                    id: self.last_id,
                    wanted,
                    place: Err(say::no_code()),
                    hits: Vec::new(),
                }
            }));
        }
        place(&mut new, path, project, client);
        let described = new.iter().map(|breakpoint| breakpoint.describe(client)).collect();
        self.by_file.insert(path.to_owned(), new);
        described
    }

    /// Places them again in the texts of a launch, and tells the client of those that moved.
    pub fn place_all(&mut self, project: &Project, client: &Client) {
        for (path, breakpoints) in &mut self.by_file {
            let before: Vec<_> = breakpoints.iter().map(|it| it.describe(client)).collect();
            place(breakpoints, path, project, client);
            for (breakpoint, before) in breakpoints.iter().zip(before) {
                let after = breakpoint.describe(client);
                if after != before {
                    client.event("breakpoint", json!({ "reason": "changed", "breakpoint": after }));
                }
            }
        }
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Breakpoint> {
        self.by_file.values_mut().flatten()
    }

    /// Forgets the hits after `statement`, which belong to a run that no longer happens.
    pub fn forget_hits_after(&mut self, statement: u64) {
        self.iter_mut().for_each(|it| it.hits.retain(|&hit| hit <= statement));
    }
}

/// Moves each breakpoint to the first statement that starts at or after it. That depends on the
/// file alone, so one in a function that this run does not reach stays there.
fn place(breakpoints: &mut [Breakpoint], path: &Path, project: &Project, client: &Client) {
    let file = project.file(&spelled_from(project.root(), path));
    let source = project.source(file);
    let statements = cadencia_compiler::statements(project.db(), file);
    for breakpoint in breakpoints {
        let SourceBreakpoint { line, column, .. } = breakpoint.wanted;
        let offset = client.offset(source, line, column);
        let next = statements.get(statements.partition_point(|it| it.start() < offset));
        let span = next.map(|&range| Span { range, source: source.clone() });
        breakpoint.place = breakpoint.hit_rule().and(span.ok_or_else(say::no_code));
    }
}

impl Breakpoint {
    fn describe(&self, client: &Client) -> Value {
        let details = match &self.place {
            Ok(span) => client.place(span),
            Err(reason) => json!({ "message": client.text(reason), "line": self.wanted.line }),
        };
        merged(json!({ "id": self.id, "verified": self.place.is_ok() }), details)
    }

    /// Whether its hit count lets it act on the hit with this number, counted from 1.
    pub fn acts_on(&self, hit: usize) -> bool {
        self.hit_rule().is_ok_and(|rule| rule.is_none_or(|(holds, bound)| holds(hit, bound)))
    }

    fn hit_rule(&self) -> Result<Option<(HitTest, usize)>, Message> {
        const TESTS: [(&str, HitTest); 8] = [
            (">=", |hit, bound| hit >= bound),
            ("<=", |hit, bound| hit <= bound),
            ("==", |hit, bound| hit == bound),
            (">", |hit, bound| hit > bound),
            ("<", |hit, bound| hit < bound),
            ("=", |hit, bound| hit == bound),
            ("%", usize::is_multiple_of),
            ("", |hit, bound| hit == bound),
        ];
        let Some(written) = filled(&self.wanted.hit_condition) else { return Ok(None) };
        let rule = |(sign, test): (&str, HitTest)| {
            let bound = written.strip_prefix(sign)?.trim().parse().ok()?;
            (sign != "%" || bound != 0).then_some((test, bound))
        };
        TESTS.into_iter().find_map(rule).map(Some).ok_or_else(|| say::bad_hit_count(written))
    }
}

type HitTest = fn(usize, usize) -> bool;

/// A field of a breakpoint, unless it is blank.
pub(crate) fn filled(field: &Option<String>) -> Option<&str> {
    field.as_deref().map(str::trim).filter(|text| !text.is_empty())
}
