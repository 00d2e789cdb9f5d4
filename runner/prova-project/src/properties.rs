//! What the executor needs to know of a `propriedade`, and where its last counterexample is kept.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use prova_exec::{CaseId, Constants, Example, Memory, Property};
use pulso_semantics::body::{ExprKind, PatternKind};
use pulso_semantics::{Db, Decl, Literal, TestKind, body, dependencies, signature};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::{Project, Selected, Settings, load_state, store_state};

const DEFAULT_REPETITIONS: u64 = 100;
const VERSION: u32 = 1;
/// Only the code nearest to a property gives it constants, so planning one costs little.
const MOST_DECLARATIONS: usize = 32;
const MOST_CONSTANTS: usize = 64;
const LONGEST_TEXT: usize = 24;

impl Project {
    pub(crate) fn property(&self, case: &Selected, settings: &Settings) -> Option<Arc<Property>> {
        let item = Some(case.item()).filter(|item| item.kind == TestKind::Property)?;
        let (db, decl) = (self.db(), case.catalog.decl(self.db(), case.item));
        let memory = Stored { root: self.root().to_owned(), id: case.id.clone() };
        Some(Arc::new(Property {
            names: signature(db, decl).params.iter().map(|it| it.name.to_string()).collect(),
            repetitions: item.attributes.repetitions.unwrap_or(DEFAULT_REPETITIONS),
            constants: constants(db, decl),
            memory: settings.run.remembers.then(|| Arc::new(memory) as _),
            shrinks: true,
        }))
    }
}

fn constants<'db>(db: &'db dyn Db, property: Decl<'db>) -> Constants {
    let (mut pending, mut seen) = (VecDeque::from([property]), FxHashSet::default());
    let (mut literals, mut known) = (Vec::new(), FxHashSet::default());
    while let Some(decl) = pending.pop_front().filter(|_| seen.len() < MOST_DECLARATIONS) {
        if !seen.insert(decl) {
            continue;
        }
        let new = literals_of(db, decl).into_iter().filter(|it| known.insert(it.clone()));
        literals.extend(new.take(MOST_CONSTANTS));
        let mut used = dependencies(db, decl);
        used.retain(|it| !it.file(db).is_library(db) && it.has_body(db));
        // They come in the order of their ids, which differs from run to run.
        used.sort_by_key(|it| (it.file(db).path(db), it.offset(db), it.name(db)));
        pending.extend(used);
    }
    let mut constants = Constants::default();
    for literal in literals {
        match literal {
            Literal::Int(integer) => constants.integers.push(integer),
            Literal::Real(bits) => constants.reals.push(f64::from_bits(bits)),
            Literal::Text(text) if text.len() <= LONGEST_TEXT => constants.texts.push(text.into()),
            _ => {}
        }
    }
    constants
}

fn literals_of<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Vec<Literal> {
    let body = body(db, decl);
    let mut literals = Vec::new();
    for expr in &body.exprs {
        if let ExprKind::Literal(literal) = &expr.kind {
            literals.push(literal.clone());
        }
    }
    for pattern in &body.patterns {
        match &pattern.kind {
            PatternKind::Literal(literal) => literals.push(literal.clone()),
            PatternKind::Range { low, high } => literals.extend([*low, *high].map(Literal::Int)),
            _ => {}
        }
    }
    literals
}

/// One file for each property, so that runs at the same time lose nothing of each other's. A file
/// that cannot be read counts as none, and a project that cannot be written keeps none.
struct Stored {
    root: PathBuf,
    id: CaseId,
}

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    id: CaseId,
    example: Example,
}

impl Stored {
    fn file_name(&self) -> String {
        format!("counterexample-{:016x}.json", xxhash_rust::xxh64::xxh64(self.id.as_bytes(), 0))
    }
}

impl Memory for Stored {
    fn recall(&self) -> Option<Example> {
        let bytes = load_state(&self.root, &self.file_name()).ok()?;
        let record: Record = serde_json::from_slice(&bytes).ok()?;
        (record.version == VERSION && record.id == self.id).then_some(record.example)
    }

    fn remember(&self, example: &Example) {
        if self.recall().as_ref() != Some(example) {
            let record = Record { version: VERSION, id: self.id.clone(), example: example.clone() };
            _ = serde_json::to_vec(&record)
                .map(|it| store_state(&self.root, &self.file_name(), &it));
        }
    }
}
