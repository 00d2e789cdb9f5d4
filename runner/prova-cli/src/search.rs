//! From a command's arguments to its project, its files and its cases.

mod choice;
mod findings;
mod operand;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use prova_exec::paths::{name_from, normalized};
use prova_messages::execution::io_cause;
use prova_messages::{Message, cli as text};
use prova_project::{
    Discovery, Format, Found, History, MixedProjects, Problem, Project, Revision, Selected,
    Settings, configured_root, find_root, is_valid_pattern,
};
use pulso_semantics::File;

use crate::arguments::Options;
use crate::console::Console;
use crate::exit::{Abort, Exit, Outcome};
use crate::report;
use crate::usage::shell_word;
pub(crate) use choice::{Choice, Scrutiny};
pub(crate) use findings::{Findings, problems, show_unsearched};
use operand::Operand;

/// A project, and what a command is to look at in it.
pub(crate) struct Search {
    pub(crate) project: Project,
    pub(crate) settings: Settings,
    pub(crate) choice: Choice,
    /// Whether the command line chose among the cases of its paths.
    is_filtered: bool,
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
        let choice = Choice::of(&root, arguments);
        let has_option = |name: &&str| options.flag(name) || options.value(name).is_some();
        let is_filtered = choice.has_selectors()
            || ["tag", "skip-tag", "failed", "changed"].iter().any(has_option);
        Ok(Self { project: Project::new(&root), settings, choice, is_filtered })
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
        Discovery::new(self.project.root(), &self.settings.exclude).under(self.choice.places())
    }

    /// The file of a command that takes one.
    pub(crate) fn only_file(&self) -> Outcome<File> {
        match &self.choice.places()[0] {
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
        Abort::new(Exit::NoCases, text::no_cases()).with_hint(self.why_nothing(found))
    }

    fn why_nothing(&self, found: &Found) -> Option<Message> {
        let (root, settings) = (self.project.root(), &self.settings);
        let current = current_folder().ok()?;
        let folder = self.choice.places().iter().find(|&place| place != root && *place != current);
        let has_tags = !settings.tags.is_empty() || !settings.skip_tags.is_empty();
        Some(match (found.nested_projects.first(), folder) {
            _ if settings.only_failed => text::nothing_failed(),
            (Some(nested), _) => text::nested_project(shell_word(&name_from(&current, nested))),
            // A scenario's folder, which a shell completes more readily than its case's name.
            (_, Some(folder)) if found.files.is_empty() => text::folder_without_sources(
                name_from(&current, folder),
                shell_word(&folder.file_name()?.to_string_lossy()),
            ),
            _ if found.files.is_empty() && configured_root(root).is_none() => text::no_project(),
            _ if found.files.is_empty() => text::no_source_files(),
            _ if self.is_filtered => text::see_list(),
            _ if has_tags => text::tags_may_leave_out(),
            _ => text::write_a_test(),
        })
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
        let hint = || Path::new(name).exists().then(|| text::path_before_changed(shell_word(name)));
        let revision = Revision::find(project.root(), name)
            .map_err(|error| Abort::usage(error).with_hint(hint()))?;
        project.retain_changed(cases, &revision).map_err(Abort::usage)?;
    }
    cases.retain(|case| !settings.only_failed || history.did_not_pass(&case.id));
    Ok(may_be_empty)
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
    match settings.exclude.iter().find(|pattern| !is_valid_pattern(pattern)) {
        Some(pattern) => Err(Abort::usage(text::bad_pattern(pattern))),
        None => Ok(settings),
    }
}
