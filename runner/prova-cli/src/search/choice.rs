//! The cases that a command's operands ask for.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use prova_exec::paths::{name_from, nfc};
use prova_project::{ID_SEPARATOR, Project, Selector, Settings};
use pulso_semantics::{File, syntax_diagnostics};
use rustc_hash::{FxHashMap, FxHashSet};

use super::operand::Operand;
use super::{Findings, problems};
use crate::faults;

#[derive(Default)]
pub(crate) struct Choice {
    /// Each file or folder to search.
    places: Vec<PathBuf>,
    /// Those of `places` whose cases are all wanted.
    whole: FxHashSet<PathBuf>,
    /// Parts of names, which choose in every searched file.
    names: Vec<Selector>,
    /// Lines and ids, by the name of their file.
    by_file: FxHashMap<String, Vec<Selector>>,
    /// Each `medida`, in place of the tests.
    pub(crate) wants_benchmarks: bool,
}

/// How much of the searched files is checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scrutiny {
    /// Only what could hide a case.
    Syntax,
    /// All but the lints.
    Errors,
    Everything,
}

impl Choice {
    pub(crate) fn all_of(root: &Path) -> Self {
        Self::of(root, Vec::new())
    }

    pub(super) fn of(root: &Path, operands: Vec<Operand>) -> Self {
        let (mut choice, mut selected_files) = (Self::default(), Vec::new());
        let mut select = |path: PathBuf, selector| {
            choice.by_file.entry(name_from(root, &path)).or_default().push(selector);
            selected_files.push(path);
        };
        for operand in operands {
            match operand {
                Operand::Path(path) => choice.places.push(path),
                Operand::Name(part) => choice.names.push(Selector::name(&part)),
                Operand::Line(path, line) => select(path.clone(), Selector::Line(path, line)),
                Operand::Id(path, names) => {
                    let id = [&name_from(root, &path), ID_SEPARATOR, &nfc(&names)].concat();
                    select(path, Selector::Id(id));
                }
            }
        }
        if choice.places.is_empty() && (!choice.names.is_empty() || selected_files.is_empty()) {
            choice.places.push(root.to_owned());
        }
        if choice.names.is_empty() {
            choice.whole = choice.places.iter().cloned().collect();
            for narrowed in selected_files.iter().flat_map(|file| file.ancestors()) {
                choice.whole.remove(narrowed);
            }
        }
        choice.places.extend(selected_files);
        choice
    }

    pub(crate) fn places(&self) -> &[PathBuf] {
        &self.places
    }

    pub(super) fn has_selectors(&self) -> bool {
        !self.names.is_empty() || !self.by_file.is_empty()
    }

    /// Whether every case at `path` is wanted, whatever the settings then leave out.
    pub(crate) fn wants_all_of(&self, path: &Path) -> bool {
        path.ancestors().any(|place| self.whole.contains(place))
    }

    pub(crate) fn find(
        &self,
        project: &Project,
        files: &[PathBuf],
        threads: usize,
        settings: &Settings,
        scrutiny: Scrutiny,
    ) -> Findings {
        Findings::joined(project.in_parallel(threads, files, |project, path| {
            let file = project.file(path);
            let selection = faults::caught(|| self.select(project, path, file, settings));
            let diagnostics = match &selection {
                Err(fault) => faults::as_diagnostics(fault.clone()),
                Ok(_) => faults::diagnosing(|| match scrutiny {
                    Scrutiny::Syntax => syntax_diagnostics(project.db(), file),
                    Scrutiny::Errors => project.errors(file),
                    Scrutiny::Everything => project.diagnostics(file, settings),
                }),
            };
            let problems = problems(project, file, diagnostics);
            Findings { problems, ..selection.unwrap_or_default() }
        }))
    }

    fn select(&self, project: &Project, path: &Path, file: File, settings: &Settings) -> Findings {
        let mut selectors = Vec::new();
        if !self.wants_all_of(path) {
            let own = self.by_file.get(&**project.source(file).name());
            selectors.extend(self.names.iter().chain(own.into_iter().flatten()).cloned());
            if selectors.is_empty() {
                return Findings::default();
            }
        }
        let expansion = OnceCell::new();
        let expand =
            |catalog: &Arc<_>| expansion.get_or_init(|| project.expand(catalog, settings)).clone();
        let cases = match self.wants_benchmarks {
            true => project.select_benchmarks(file, &selectors),
            false => project.select(file, &selectors, &expand),
        };
        let expansions = Vec::from_iter(expansion.into_inner().map(|rows| (file, rows)));
        Findings { cases, expansions, ..Findings::default() }
    }
}
