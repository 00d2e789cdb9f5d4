//! From a `launch` request to a linked program, and the session that runs it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cadencia_compiler::Mode;
use cadencia_vm::FunctionId;
use prova_exec::{Action, Failure, Options, Outcome, Plan, Program, paths};
use prova_messages::{Message, debugger as say};
use prova_project::{
    Catalog, Discovery, Problem, Project, Selected, Settings, UnknownId, configured_root,
};
use pulso_semantics::Source;
use serde_json::Value;

use crate::adapter::Adapter;
use crate::inbox::Inbox;
use crate::protocol::{Answer, Launch, Request};
use crate::session::{Session, report_unstarted};

/// What is debugged.
pub(crate) enum Target {
    Cases(Cases),
    Program { program: Arc<Program>, entry: FunctionId, options: Options },
}

pub(crate) struct Cases {
    pub plan: Arc<Plan>,
    selected: Vec<Selected>,
    settings: Box<Settings>,
}

impl Cases {
    /// The case at `index` alone, compiled as for a normal run.
    pub fn optimised(&self, project: &Project, index: usize) -> Plan {
        let mut plan = project.plan(&self.selected[index..=index], &self.settings, Mode::Normal);
        // A property keeps the one input that it is debugged on.
        if let (Action::Run(steps), Action::Run(debugged)) =
            (&mut plan.cases[0].action, &self.plan.cases[index].action)
        {
            steps.arguments.clone_from(&debugged.arguments);
        }
        plan
    }
}

type Linked<'db> = (Target, cadencia_compiler::Program<'db>);

/// Answers `request` and serves until the program has ended, or gives the reason why it cannot start.
pub(crate) fn launch(adapter: &mut Adapter, request: &Request) -> Answer<()> {
    let arguments: Launch = request.parse()?;
    let project = open(&arguments)?;
    let loaded = Settings::load(project.root(), arguments.profile.as_deref());
    let lang = adapter.client.lang.get();
    let mut settings = loaded.map_err(|error| {
        explain(&Problem { source: error.source, diagnostic: error.diagnostic }.as_failure(lang))
    })?;
    adapter.client.lang.set(*settings.lang.get_or_insert(lang));
    let (target, linked) = match &arguments.program {
        Some(program) => link_program(&project, &absolute(program), &settings)?,
        None => link_cases(&project, &arguments, &settings, &adapter.inbox)?,
    };
    if let Target::Cases(Cases { plan, .. }) = &target
        && let Some(failure) = sole_obstacle(plan)
    {
        report_unstarted(&adapter.client, plan);
        return Err(explain(failure));
    }
    adapter.client.respond(request, Ok(Value::Null));
    adapter.breakpoints.place_all(&project, &adapter.client);
    Session::new(adapter, &project, linked, target, arguments).serve();
    Ok(())
}

fn open(arguments: &Launch) -> Answer<Project> {
    let root = match (&arguments.root, &arguments.program) {
        (Some(root), _) => absolute(root),
        (None, Some(program)) => root_of(absolute(program).parent().unwrap_or(Path::new("/"))),
        (None, None) => return Err(say::nothing_to_launch()),
    };
    if !root.is_dir() {
        return Err(say::no_such_folder(root.display()));
    }
    let mut project = Project::new(&root);
    for (path, text) in &arguments.overlays {
        let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
        project
            .set_overlay(&spelled_from(&root, &paths::normalized(&root.join(path))), text.into());
    }
    Ok(project)
}

fn link_cases<'db>(
    project: &'db Project,
    launch: &Launch,
    settings: &Settings,
    inbox: &Inbox,
) -> Answer<Linked<'db>> {
    let discovery = Discovery::new(project.root(), &settings.exclude);
    let files_under = |folder: &Path| discovery.under(&[folder.to_owned()]).files;
    let expand = |catalog: &Arc<Catalog>| project.expand(catalog, settings);
    let (include, exclude) = (launch.include.as_deref(), &launch.exclude);
    let selected = project.select_ids(include, exclude, settings, &files_under, &expand);
    let selected = selected.map_err(|UnknownId(id)| say::unknown_id(id))?;
    if selected.is_empty() {
        return Err(say::no_cases());
    }
    let (mut plan, linked) = project.plan_and_link(&selected, settings, Mode::Debug);
    plan.pin_properties(&inbox.cancelled_on_leaving());
    let cases = Cases { plan: plan.into(), selected, settings: settings.clone().into() };
    Ok((Target::Cases(cases), linked))
}

fn link_program<'db>(
    project: &'db Project,
    path: &Path,
    settings: &Settings,
) -> Answer<Linked<'db>> {
    let file = project.file(&spelled_from(project.root(), path));
    let failed = |problem: &Problem| explain(&problem.as_failure(settings.language()));
    let Some(linked) = project.link_principal(file, Mode::Debug) else {
        if *file.source(project.db()) == Source::Missing {
            return Err(say::no_such_file(path.display()));
        }
        // What keeps the file from being read or parsed may be what hides its `principal`.
        let error = pulso_semantics::syntax_diagnostics(project.db(), file).into_iter().next();
        let problem =
            error.map(|it| Problem { source: project.source(file).clone(), diagnostic: it });
        return Err(problem.as_ref().map_or_else(|| say::no_principal(path.display()), failed));
    };
    let (linked, entry) = linked.map_err(|problem| failed(&problem))?;
    let program = project.program(linked.image.clone());
    Ok((Target::Program { program, entry, options: settings.options() }, linked))
}

/// The error that blocks a case, if no case can start.
fn sole_obstacle(plan: &Plan) -> Option<&Failure> {
    let mut obstacle = None;
    for case in &plan.cases {
        match &case.action {
            Action::Run(_) | Action::Job(_) => return None,
            Action::Report(verdict) if verdict.outcome == Outcome::Blocked => {
                obstacle = obstacle.or(verdict.failure.as_deref());
            }
            Action::Report(_) => {}
        }
    }
    obstacle
}

fn explain(failure: &Failure) -> Message {
    match &failure.location {
        Some(location) => say::cannot_start_at(location, &failure.message),
        None => Message::verbatim(failure.message.clone()),
    }
}

pub(crate) fn absolute(path: &Path) -> PathBuf {
    paths::normalized(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

/// The root of the project that `folder` is in.
pub(crate) fn root_of(folder: &Path) -> PathBuf {
    configured_root(folder).unwrap_or(folder).to_owned()
}

/// `path` as the project spells it, where the client reached the root through another link.
pub(crate) fn spelled_from(root: &Path, path: &Path) -> PathBuf {
    let through_links = || {
        let (real_root, real_path) = (root.canonicalize().ok()?, path.canonicalize().ok()?);
        Some(root.join(real_path.strip_prefix(real_root).ok()?))
    };
    (!path.starts_with(root)).then(through_links).flatten().unwrap_or_else(|| path.to_owned())
}
