//! Expressions typed by the user: checked by the real checker as a function of a frame's
//! variables, linked into the image, and called on top of that frame.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use cadencia_vm::{
    Context, FailureKind, Frame, FunctionId, GlobalId, Host, HostError, Reply, Request, Stop,
    TypeId, Value, View, Vm,
};
use prova_messages::{Message, debugger as say};
use prova_project::{Blocking, Project};
use pulso_semantics::body::{Callee, ExprKind};
use pulso_semantics::{Db, Decl, body, decl_diagnostics, global_type, snippet};
use rustc_hash::FxHashMap;

use crate::client::Client;
use crate::inbox::{Alarm, Inbox};
use crate::outside::Outside;
use crate::protocol::Answer;

const MAX_STEPS: u64 = 200_000_000;
const MAX_TIME: Duration = Duration::from_secs(2);

pub(crate) struct Evaluator<'db> {
    project: &'db Project,
    linked: cadencia_compiler::Program<'db>,
    client: Rc<Client>,
    inbox: Arc<Inbox>,
    /// A breakpoint's condition is evaluated at every hit.
    compiled: FxHashMap<(FunctionId, Vec<Local>, Question), Answer<Rc<Snippet>>>,
}

type Local = (String, TypeId);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Question {
    pub text: String,
    pub expects: Expects,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Expects {
    Anything,
    Truth,
    /// A new value for the frame's variable with this index.
    Variable(usize),
    /// Anything, in the file of this global's initialiser rather than in the frame.
    Beside(FunctionId),
}

pub(crate) struct Snippet {
    function: FunctionId,
    /// Which of the frame's variables it takes.
    arguments: Vec<usize>,
    /// The variable that gets its result.
    target: Option<usize>,
    /// It changes nothing and runs no statement, so it cannot upset a replay.
    pub is_harmless: bool,
}

impl<'db> Evaluator<'db> {
    pub fn new(
        project: &'db Project,
        linked: cadencia_compiler::Program<'db>,
        client: Rc<Client>,
        inbox: Arc<Inbox>,
    ) -> Self {
        Self { project, linked, client, inbox, compiled: FxHashMap::default() }
    }

    /// As it is written in source. The image leaves out the type arguments of records and enums.
    pub fn type_name(&self, view: View<'_>) -> String {
        match self.linked.source_type(view.type_id()) {
            Some(ty) => ty.display(self.project.db(), &[]).to_string(),
            None => view.image().type_name(view.type_id()),
        }
    }

    /// Of a global that may have no value yet.
    pub fn global_type_name(&self, global: GlobalId) -> Option<String> {
        let (db, (_, _, initialiser)) =
            (self.project.db(), self.linked.image.globals().find(|it| it.0 == global)?);
        Some(global_type(db, self.linked.declaration(initialiser)?).display(db, &[]).to_string())
    }

    /// The value of an expression, which leaves `vm` as it was.
    pub fn observe(
        &mut self,
        vm: &mut Vm,
        frame: Frame,
        question: Question,
        outside: &mut Outside,
    ) -> Answer<Value> {
        let snippet = self.compile(vm, frame, question)?;
        if snippet.is_harmless {
            return self.run(vm, frame, &snippet, outside);
        }
        self.run(&mut vm.clone(), frame, &snippet, outside)
    }

    pub fn compile(&mut self, vm: &Vm, frame: Frame, question: Question) -> Answer<Rc<Snippet>> {
        let variables = vm.variables(frame.depth).into_iter();
        let locals = variables.map(|(name, _, value)| (name.to_owned(), value.type_id()));
        let key = (frame.function, locals.collect(), question);
        if let Some(known) = self.compiled.get(&key) {
            return known.clone();
        }
        let snippet = self.check(vm, frame, &key.2).map(Rc::new);
        self.compiled.insert(key, snippet.clone());
        snippet
    }

    fn check(&mut self, vm: &Vm, frame: Frame, question: &Question) -> Answer<Snippet> {
        let db: &'db dyn Db = self.project.db();
        let (context, variables) = match question.expects {
            Expects::Beside(initialiser) => (initialiser, Vec::new()),
            _ => (frame.function, vm.variables(frame.depth)),
        };
        let context = self.linked.declaration(context).ok_or_else(say::no_such_frame)?;
        let type_of = |index: usize| self.linked.source_type(variables[index].2.type_id()).cloned();
        let typed = |index: usize| Some((index, (variables[index].0.into(), type_of(index)?)));
        let (arguments, locals) = unshadowed(&variables).into_iter().filter_map(typed).unzip();
        let (expected, target) = match question.expects {
            Expects::Anything | Expects::Beside(_) => (None, None),
            Expects::Truth => (Some(pulso_semantics::Ty::Bool), None),
            Expects::Variable(index) => (type_of(index), Some(index)),
        };
        let decl = snippet(db, context, locals, expected, &question.text);
        if let Some(culprit) = Blocking::new(db).culprit(decl) {
            return Err(first_error(db, culprit, decl));
        }
        let function = self.linked.extend(db, decl).map_err(|it| it.diagnostic.message.clone())?;
        Ok(Snippet { function, arguments, target, is_harmless: is_harmless(db, decl) })
    }

    pub fn run(
        &self,
        vm: &mut Vm,
        frame: Frame,
        snippet: &Snippet,
        outside: &mut Outside,
    ) -> Answer<Value> {
        let host = &mut Onlooker { outside, client: &self.client };
        let (image, arguments) = (self.linked.image.clone(), (frame.depth, &*snippet.arguments));
        let alarm = Alarm { on_request: false, deadline: Some(Instant::now() + MAX_TIME) };
        let target = snippet.target;
        let call = || vm.evaluate(image, snippet.function, arguments, target, MAX_STEPS, host);
        self.inbox.under(alarm, call).map_err(|stop| match stop {
            Stop::Failed(failure) => match failure.kind {
                FailureKind::Error(error) => say::expression_raised(error.code, error.message),
                FailureKind::Assertion { .. } => say::expression_failed_assertion(),
            },
            Stop::Interrupted | Stop::OutOfSteps => say::expression_too_slow(),
            _ => say::expression_ends_run(),
        })
    }
}

/// The indexes of the variables that no later one of the same name hides.
pub(crate) fn unshadowed<V>(variables: &[(&str, bool, V)]) -> Vec<usize> {
    let latest: FxHashMap<&str, usize> = variables.iter().map(|it| it.0).zip(0..).collect();
    (0..variables.len()).filter(|&index| latest[variables[index].0] == index).collect()
}

fn first_error<'db>(db: &'db dyn Db, culprit: Decl<'db>, snippet: Decl<'db>) -> Message {
    let first = decl_diagnostics(db, culprit).into_iter().min_by_key(|it| it.range.start());
    let Some(error) = first else { return say::no_such_frame() };
    match error.hint {
        _ if culprit != snippet => say::uses_broken_code(culprit.name(db), error.message),
        Some(hint) => say::with_hint(error.message, hint),
        None => error.message,
    }
}

fn is_harmless<'db>(db: &'db dyn Db, snippet: Decl<'db>) -> bool {
    const READERS: [&str; 8] =
        ["tamanho", "vazio", "contem", "obter", "comeca_com", "termina_com", "abs", "real"];
    let is_reader = |decl: Decl<'db>| {
        decl.file(db).is_library(db)
            && decl.owner(db).is_some()
            && READERS.contains(&&**decl.name(db))
    };
    body(db, snippet).exprs.iter().all(|expr| match &expr.kind {
        ExprKind::Call(call) => match &call.callee {
            Callee::Function(instance) => is_reader(instance.decl),
            Callee::Value(_) => false,
            Callee::Record | Callee::Variant(_) => true,
        },
        // Reading a global may run its initialiser.
        ExprKind::Global(_) | ExprKind::Assign { .. } | ExprKind::Mock { .. } => false,
        _ => true,
    })
}

/// The host of an expression. It may look at the program's world, and print to the console.
struct Onlooker<'a> {
    outside: &'a mut Outside,
    client: &'a Client,
}

impl Host for Onlooker<'_> {
    fn request(&mut self, request: Request, context: &Context) -> Result<Reply, HostError> {
        use Request::{
            Absolute, Exists, Glob, IsFile, IsFolder, IsLink, List, ReadFile, Resource, Variable,
        };
        match request {
            Request::Write { text, .. } => {
                self.client.output("console", text);
                Ok(Reply::Done)
            }
            Request::Arguments
            | Request::Now
            | Request::Seed
            | Request::Profile
            | Request::ProjectRoot
            | Absolute { .. }
            | Exists { .. }
            | Glob { .. }
            | IsFile { .. }
            | IsFolder { .. }
            | IsLink { .. }
            | List { .. }
            | ReadFile { .. }
            | Resource { .. }
            | Variable { .. } => self.outside.request(request, context),
            _ => Err(HostError::Io(say::expression_has_effect())),
        }
    }
}
