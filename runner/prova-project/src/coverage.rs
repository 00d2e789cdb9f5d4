//! Which lines, branches and functions ran, and in which cases.
//!
//! Tests, hooks and group bindings are not measured. All other code of the project is, whether or
//! not any case reaches it, unless it does not compile.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use cadencia_compiler::{Mode, Probe};
use cadencia_vm::{Counter, FileId};
use prova_exec::{Columns, Plan, Program, SourceFile};
use pulso_semantics::{Db, Decl, DeclKind, declarations};
use rustc_hash::FxHashMap;
use text_size::TextRange;

use crate::{Blocking, Project, Selected, Settings};

/// The counts of a run so far. It needs no database.
pub struct Coverage {
    program: Arc<Program>,
    /// The measured files, with the ranges of their test code in order.
    measured: FxHashMap<FileId, Vec<TextRange>>,
    /// One for each of the image's counters.
    counts: Vec<Count>,
}

#[derive(Clone, Debug, Default)]
pub struct Count {
    pub hits: u64,
    /// The cases that contributed, by their index in the plan.
    pub cases: Vec<u32>,
}

pub struct FileCoverage {
    pub source: Arc<SourceFile>,
    /// Each line where a statement starts, from 0, with the count of its busiest statement.
    pub lines: BTreeMap<u32, Count>,
    pub decisions: Vec<Decision>,
    pub functions: Vec<Function>,
}

/// A `se`, an `escolha` or a `??`.
pub struct Decision {
    pub range: TextRange,
    /// One for each way out.
    pub branches: Vec<Count>,
}

pub struct Function {
    pub name: String,
    pub body: TextRange,
    pub count: Count,
}

/// How much of something ran.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    pub covered: usize,
    pub total: usize,
}

impl Project {
    /// A plan whose verdicts have counts, and what gathers them for the code in `files`.
    pub fn plan_coverage(
        &self,
        cases: &[Selected],
        files: &[PathBuf],
        settings: &Settings,
    ) -> (Plan, Coverage) {
        let db = self.db();
        let mut blocking = Blocking::new(db);
        let (mut code, mut tests_by_name) = (Vec::new(), FxHashMap::default());
        for file in files.iter().map(|path| self.file(path)) {
            let mut tests = Vec::new();
            for &decl in declarations(db, file) {
                if is_test_code(db, decl) {
                    tests.extend(decl.parent(db).is_none().then(|| decl.range(db)));
                } else if decl.has_body(db) && blocking.culprit(decl).is_none() {
                    code.push(decl);
                }
            }
            tests.sort_by_key(|range| range.start());
            tests_by_name.insert(self.source(file).name().clone(), tests);
        }
        let (plan, _) = self.plan_with(cases, code, settings, Mode::Coverage);
        let image = plan.program.image();
        let own_files = image.files().filter(|(_, file)| !file.is_library);
        let measured =
            own_files.filter_map(|(id, file)| Some((id, tests_by_name.remove(&file.path)?)));
        let counts = vec![Count::default(); image.counters().len()];
        let coverage =
            Coverage { program: plan.program.clone(), measured: measured.collect(), counts };
        (plan, coverage)
    }
}

/// Whether `decl` is or is part of a test, a group or a hook.
pub fn is_test_code<'db>(db: &'db dyn Db, decl: Decl<'db>) -> bool {
    use DeclKind::{After, Before, Benchmark, Group, Property, Test};
    let mut kinds = decl.ancestors(db).map(|it| it.kind(db));
    kinds.any(|kind| matches!(kind, Test | Group | Property | Benchmark | Before | After))
}

impl Coverage {
    /// Adds the [counts](prova_exec::Verdict::counts) of the case at `index`.
    pub fn add(&mut self, index: usize, counts: &[(usize, u64)]) {
        for &(counter, hits) in counts {
            self.counts[counter].hits += hits;
            self.counts[counter].cases.push(index as u32);
        }
    }

    /// The files that have code, by name.
    pub fn files(&self) -> Vec<FileCoverage> {
        let image = self.program.image();
        // The instances of a generic function each have their own counters.
        let mut merged: BTreeMap<_, (&Counter, Count)> = BTreeMap::new();
        for (counter, count) in
            image.counters().iter().zip(&self.counts).filter(|(it, _)| self.measures(it))
        {
            let site = counter.site;
            let key = (site.file, site.range.start(), site.range.end(), counter.number);
            let (_, sum) = merged.entry(key).or_insert((counter, Count::default()));
            sum.hits += count.hits;
            sum.cases.extend(&count.cases);
        }
        let mut files: BTreeMap<Arc<str>, FileCoverage> = BTreeMap::new();
        for (counter, mut count) in merged.into_values() {
            let Some(span) = self.program.span(counter.site) else { continue };
            let file = files.entry(span.source.name().clone()).or_insert_with(|| FileCoverage {
                source: span.source,
                lines: BTreeMap::new(),
                decisions: Vec::new(),
                functions: Vec::new(),
            });
            count.tidy();
            file.add(counter, count, || image.function_name(counter.function).to_owned());
        }
        files.values_mut().flat_map(|file| file.lines.values_mut()).for_each(Count::tidy);
        files.into_values().collect()
    }

    fn measures(&self, counter: &Counter) -> bool {
        let start = counter.site.range.start();
        self.measured.get(&counter.site.file).is_some_and(|tests| {
            let next = tests.get(tests.partition_point(|test| test.end() <= start));
            !next.is_some_and(|test| test.contains(start))
        })
    }
}

impl Count {
    fn tidy(&mut self) {
        self.cases.sort_unstable();
        self.cases.dedup();
    }
}

impl FileCoverage {
    /// The line, from 0, where `range` starts.
    pub fn line_of(&self, range: TextRange) -> u32 {
        self.source.position(range.start(), Columns::Utf8).line
    }

    /// Of its lines, its branches and its functions.
    pub fn shares(&self) -> [Share; 3] {
        [
            Share::of(self.lines.values()),
            Share::of(self.decisions.iter().flat_map(|decision| &decision.branches)),
            Share::of(self.functions.iter().map(|function| &function.count)),
        ]
    }

    fn add(&mut self, counter: &Counter, count: Count, name: impl FnOnce() -> String) {
        let range = counter.site.range;
        match Probe::of(counter.number) {
            Probe::Function => self.functions.push(Function { name: name(), body: range, count }),
            Probe::Statement => {
                let line = self.lines.entry(self.line_of(range)).or_default();
                line.hits = line.hits.max(count.hits);
                line.cases.extend(count.cases);
            }
            Probe::Branch(_) => match self.decisions.last_mut().filter(|it| it.range == range) {
                Some(decision) => decision.branches.push(count),
                None => self.decisions.push(Decision { range, branches: vec![count] }),
            },
        }
    }
}

impl Share {
    pub fn of<'a>(counts: impl Iterator<Item = &'a Count>) -> Self {
        counts.map(|count| Self { covered: (count.hits > 0).into(), total: 1 }).sum()
    }

    /// Of nothing, all is covered.
    pub fn percentage(self) -> f64 {
        if self.total == 0 { 100.0 } else { (100 * self.covered) as f64 / self.total as f64 }
    }
}

impl std::iter::Sum for Share {
    fn sum<I: Iterator<Item = Self>>(shares: I) -> Self {
        shares.fold(Self::default(), |sum, it| Self {
            covered: sum.covered + it.covered,
            total: sum.total + it.total,
        })
    }
}
