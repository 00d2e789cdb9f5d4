//! From a command's arguments to its project, its files and its cases.

mod operand;

use std::cell::OnceCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use prova_exec::paths::{name_from, nfc, normalized};
use prova_messages::execution::io_cause;
use prova_messages::{Diagnostic, Severity, cli as text};
use prova_project::{
    Discovery, Expansion, Format, Found, History, MixedProjects, Problem, Project, Revision,
    Selected, Selector, Settings, find_root,
};
use pulso_semantics::{File, syntax_diagnostics};

use crate::arguments::Options;
use crate::console::{Console, RED};
use crate::exit::{Abort, Exit, Outcome};
use crate::report;
use operand::Operand;

/// A project, and what a command is to look at in it.
pub(crate) struct Search {
    pub(crate) project: Project,
    pub(crate) settings: Settings,
    pub(crate) choice: Choice,
    /// Whether the command line chose among the cases of its paths.
    is_filtered: bool,
}

/// The cases that a command's operands ask for.
pub(crate) struct Choice {
    /// Each file or folder to search, and whether all its cases are wanted.
    places: Vec<(PathBuf, bool)>,
    selectors: Vec<Selector>,
    /// Each `medida`, in place of the tests.
    pub(crate) wants_benchmarks: bool,
}

/// What a search found.
#[derive(Default)]
pub(crate) struct Findings {
    /// In the catalog's order.
    pub(crate) cases: Vec<Selected>,
    pub(crate) problems: Vec<Problem>,
    pub(crate) found: Found,
    /// The rows that were computed on the way.
    pub(crate) expansions: Vec<(File, Arc<Expansion>)>,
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

impl Search {
    /// For a command whose operands are paths, lines, ids or parts of names.
    pub(crate) fn of_cases(
        operands: &[OsString],
        options: &Options,
        console: &mut Console,
    ) -> Outcome<Self> {
        let current = current_folder()?;
        let arguments = operands.iter().map(|operand| Operand::read(operand, &current));
        Self::open(&current, arguments.collect(), options, console)
    }

    pub(crate) fn of_paths(
        operands: &[OsString],
        options: &Options,
        console: &mut Console,
    ) -> Outcome<Self> {
        let current = current_folder()?;
        let paths = operands.iter().map(|it| Operand::Path(normalized(&current.join(it))));
        Self::open(&current, paths.collect(), options, console)
    }

    fn open(
        current: &Path,
        arguments: Vec<Operand>,
        options: &Options,
        console: &mut Console,
    ) -> Outcome<Self> {
        let paths: Vec<PathBuf> = arguments.iter().filter_map(Operand::path).cloned().collect();
        let root = find_root(current, &paths).map_err(|MixedProjects(one, other)| {
            Abort::usage(text::mixed_projects(name_from(current, &one), name_from(current, &other)))
        })?;
        let settings = load_settings(&root, options, console)?;
        if let Some(missing) = paths.iter().find(|path| path.symlink_metadata().is_err()) {
            return Err(Abort::usage(text::no_such_path(name_from(current, missing))));
        }
        let (mut places, mut selectors, mut has_names) = (Vec::new(), Vec::new(), false);
        let mut selected_files = Vec::new();
        for argument in arguments {
            match argument {
                Operand::Path(path) => places.push((path, true)),
                Operand::Name(part) => {
                    has_names = true;
                    selectors.push(Selector::name(&part));
                }
                Operand::Line(path, line) => {
                    selectors.push(Selector::Line(path.clone(), line));
                    selected_files.push(path);
                }
                Operand::Id(path, names) => {
                    selectors.push(Selector::Id(format!(
                        "{}::{}",
                        name_from(&root, &path),
                        nfc(&names)
                    )));
                    selected_files.push(path);
                }
            }
        }
        if places.is_empty() && (has_names || selected_files.is_empty()) {
            places.push((root.clone(), true));
        }
        for (place, is_whole) in &mut places {
            *is_whole = !has_names && !selected_files.iter().any(|file| file.starts_with(&place));
        }
        places.extend(selected_files.into_iter().map(|file| (file, false)));
        let has_option = |name: &&str| options.flag(name) || options.value(name).is_some();
        let is_filtered = !selectors.is_empty()
            || ["tag", "skip-tag", "failed", "changed"].iter().any(has_option);
        Ok(Self {
            project: Project::new(&root),
            settings,
            choice: Choice { places, selectors, wants_benchmarks: false },
            is_filtered,
        })
    }

    /// Whether every case of the project is selected, whatever the settings then leave out.
    pub(crate) fn is_whole_project(&self) -> bool {
        self.choice.places.iter().any(|(path, is_whole)| *is_whole && path == self.project.root())
    }

    /// Choosing some cases says that errors which they do not reach are of no interest now.
    pub(crate) fn scrutiny(&self) -> Scrutiny {
        let settings = &self.settings;
        let shows_lints =
            !settings.quiet || settings.format == Format::Github || settings.denies_a_lint();
        match (self.is_filtered, shows_lints) {
            (true, _) => Scrutiny::Syntax,
            (false, false) => Scrutiny::Errors,
            (false, true) => Scrutiny::Everything,
        }
    }

    pub(crate) fn files(&self) -> Found {
        let paths: Vec<PathBuf> = self.choice.places.iter().map(|(path, _)| path.clone()).collect();
        Discovery::new(self.project.root(), &self.settings.exclude).under(&paths)
    }

    /// The file of a command that takes one.
    pub(crate) fn only_file(&self) -> Outcome<File> {
        match &self.choice.places[0].0 {
            folder if folder.is_dir() => Err(Abort::usage(text::needs_a_file())),
            path => Ok(self.project.file(path)),
        }
    }

    /// The results of `work` for each of `files`, in parallel.
    pub(crate) fn each_file<T: Send>(
        &self,
        files: &[PathBuf],
        work: impl Fn(&Project, File) -> T + Sync,
    ) -> Vec<T> {
        let threads = self.settings.threads_for(files.len());
        self.project.in_parallel(threads, files, |project, path| work(project, project.file(path)))
    }

    /// The cases that the arguments select. See also [`Self::narrow`].
    pub(crate) fn cases(&self, scrutiny: Scrutiny) -> Findings {
        let found = self.files();
        let threads = self.settings.threads_for(found.files.len());
        let findings =
            self.choice.find(&self.project, &found.files, threads, &self.settings, scrutiny);
        Findings { found, ..findings }
    }

    /// Applies the tags, the shard, `--changed` and `--failed`. Says whether it is no mistake if
    /// that leaves no case.
    pub(crate) fn narrow(&self, cases: &mut Vec<Selected>, history: &History) -> Outcome<bool> {
        narrow(&self.project, &self.settings, cases, history)
    }

    /// Says why there is no case to run or list.
    pub(crate) fn nothing_selected(&self, found: &Found) -> Abort {
        let hint = match found.nested_projects.first() {
            _ if self.settings.only_failed => Some(text::nothing_failed()),
            Some(nested) => Some(text::nested_project(name_from(self.project.root(), nested))),
            None if found.files.is_empty() => Some(text::no_source_files()),
            None if self.is_filtered => Some(text::see_list()),
            None => None,
        };
        Abort::new(Exit::NoCases, text::no_cases()).with_hint(hint)
    }
}

impl Choice {
    pub(crate) fn all_of(root: &Path) -> Self {
        Self {
            places: vec![(root.to_owned(), true)],
            selectors: Vec::new(),
            wants_benchmarks: false,
        }
    }

    /// Whether an operand is `path` itself, rather than a folder around it.
    pub(crate) fn names(&self, path: &Path) -> bool {
        self.places.iter().any(|(place, _)| place == path)
    }

    pub(crate) fn find(
        &self,
        project: &Project,
        files: &[PathBuf],
        threads: usize,
        settings: &Settings,
        scrutiny: Scrutiny,
    ) -> Findings {
        let searched = project.in_parallel(threads, files, |project, path| {
            let file = project.file(path);
            let is_whole =
                self.places.iter().any(|(place, is_whole)| *is_whole && path.starts_with(place));
            let expansion = OnceCell::new();
            let expand = |catalog: &Arc<_>| {
                expansion.get_or_init(|| project.expand(catalog, settings)).clone()
            };
            let selectors = if is_whole { &[] } else { &self.selectors[..] };
            let cases = match self.wants_benchmarks {
                true => project.select_benchmarks(file, selectors),
                false => project.select(file, selectors, &expand),
            };
            let diagnostics = match scrutiny {
                Scrutiny::Syntax => syntax_diagnostics(project.db(), file),
                Scrutiny::Errors => project.errors(file),
                Scrutiny::Everything => project.diagnostics(file, settings),
            };
            Findings {
                cases,
                problems: problems(project, file, diagnostics),
                found: Found::default(),
                expansions: Vec::from_iter(expansion.into_inner().map(|rows| (file, rows))),
            }
        });
        Findings::joined(searched)
    }
}

/// See [`Search::narrow`].
pub(crate) fn narrow(
    project: &Project,
    settings: &Settings,
    cases: &mut Vec<Selected>,
    history: &History,
) -> Outcome<bool> {
    cases.retain(|case| settings.admits(case.item()));
    let before = cases.len();
    if let Some(shard) = settings.shard {
        let mut turns = (0..shard.count).cycle();
        cases.retain(|_| turns.next() == Some(shard.index));
    }
    let may_be_empty = (before > 0 && cases.is_empty()) || settings.changed.is_some();
    if let Some(name) = &settings.changed {
        let revision = Revision::find(project.root(), name).map_err(Abort::usage)?;
        project.retain_changed(cases, &revision).map_err(Abort::usage)?;
    }
    cases.retain(|case| !settings.only_failed || history.did_not_pass(&case.id));
    Ok(may_be_empty)
}

impl Findings {
    pub(crate) fn joined(parts: Vec<Self>) -> Self {
        let cases = Vec::with_capacity(parts.iter().map(|part| part.cases.len()).sum());
        parts.into_iter().fold(Self { cases, ..Self::default() }, |mut all, part| {
            all.cases.extend(part.cases);
            all.problems.extend(part.problems);
            all.expansions.extend(part.expansions);
            all
        })
    }

    /// Shows the problems on standard error, and says whether any of them fails a run.
    pub(crate) fn show_problems(&self, search: &Search, console: &mut Console) -> bool {
        let is_error = |problem: &Problem| problem.diagnostic.severity == Severity::Error;
        // Warnings come back at each run, so each takes one line. `prova check` has the rest.
        for warning in self.problems.iter().filter(|it| !is_error(it) && !search.settings.quiet) {
            report::diagnostic_in_a_line(&mut console.err, warning);
        }
        for error in self.problems.iter().filter(|it| is_error(it)) {
            report::diagnostic(&mut console.err, error);
        }
        let is_unreadable = show_unreadable(&self.found, search.project.root(), console);
        is_unreadable || self.problems.iter().any(Problem::is_compile_error)
    }
}

/// Says whether there was a folder that could not be listed.
pub(crate) fn show_unreadable(found: &Found, root: &Path, console: &mut Console) -> bool {
    for (folder, error) in &found.unreadable {
        let message = text::cannot_list(name_from(root, folder), io_cause(error));
        console.err.labelled(RED.bold(), text::error(), &message);
    }
    !found.unreadable.is_empty()
}

pub(crate) fn problems(project: &Project, file: File, found: Vec<Diagnostic>) -> Vec<Problem> {
    let problem = |diagnostic| Problem { source: Arc::clone(project.source(file)), diagnostic };
    found.into_iter().map(problem).collect()
}

pub(crate) fn current_folder() -> Outcome<PathBuf> {
    std::env::current_dir().map_err(|error| Abort::usage(text::cannot_list(".", io_cause(&error))))
}

/// The settings of the project at `root` under `options`, whose language `console` takes on.
pub(crate) fn load_settings(
    root: &Path,
    options: &Options,
    console: &mut Console,
) -> Outcome<Settings> {
    let mut settings = Settings::load(root, options.value("profile")).map_err(|error| {
        console.set_lang(options.lang().or(error.lang).unwrap_or_default());
        let problem = Problem { source: error.source, diagnostic: error.diagnostic };
        report::diagnostic(&mut console.err, &problem);
        Abort::shown(Exit::Usage)
    })?;
    console.set_lang(options.lang().or(settings.lang).unwrap_or_default());
    options.apply(&mut settings)?;
    Ok(settings)
}
