//! The places where a debug image can pause.

use std::path::Path;
use std::sync::Arc;

use cadencia_vm::{FileId, Site};
use prova_exec::{Columns, Program, Span};
use rustc_hash::FxHashMap;
use text_size::TextSize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Line(FileId, u32);

pub(crate) struct Points {
    program: Arc<Program>,
    /// Without the points that follow a call, which are in the middle of a statement.
    lines: FxHashMap<u32, Line>,
    /// Each instance of a generic function has its own.
    addresses: FxHashMap<(Arc<Path>, TextSize), Vec<u32>>,
}

impl Points {
    pub fn of(program: Arc<Program>) -> Self {
        let mut points = Self {
            program: program.clone(),
            lines: FxHashMap::default(),
            addresses: FxHashMap::default(),
        };
        let mut statements: Vec<_> = program.image().statements().collect();
        statements.retain(|(_, site)| !site.range.is_empty());
        for (address, site) in statements {
            if let (Some(span), Some(line)) = (program.span(site), points.line_of(site)) {
                points.lines.insert(address, line);
                points.addresses.entry(key(&span)).or_default().push(address);
            }
        }
        points
    }

    /// The line of the statement that starts at `address`, if one does.
    pub fn statement_at(&self, address: u32) -> Option<Line> {
        self.lines.get(&address).copied()
    }

    pub fn line_of(&self, site: Site) -> Option<Line> {
        let position = self.program.span(site)?.source.position(site.range.start(), Columns::Utf8);
        Some(Line(site.file, position.line))
    }

    pub fn addresses(&self, statement: &Span) -> &[u32] {
        self.addresses.get(&key(statement)).map_or(&[], Vec::as_slice)
    }
}

fn key(span: &Span) -> (Arc<Path>, TextSize) {
    (span.source.path().clone(), span.range.start())
}
