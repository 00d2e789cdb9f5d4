//! A project of one file, to link and to run.

use std::path::Path;
use std::sync::Arc;

use cadencia_compiler::{Entry, Mode, link};
use cadencia_vm::{Context, Host, HostError, Interrupt, Limits, Reply, Request, Vm};
use pulso_semantics::{Database, Db, Decl, File, QueryLog, Source, declarations, file_diagnostics};

const PATH: &str = "/projeto/a.pulso";

pub struct Program {
    pub db: Database,
    pub executed: QueryLog,
}

impl Program {
    pub fn new(text: &str) -> Self {
        let executed = QueryLog::default();
        let db = Database::observed("/projeto".into(), Arc::new(Source::Missing), &executed);
        let mut program = Self { db, executed };
        program.edit(text);
        program
    }

    /// One that the checker must accept.
    pub fn checked(text: &str) -> Self {
        let program = Self::new(text);
        if let Some(error) = file_diagnostics(&program.db, program.file()).first() {
            panic!("{:?} at `{}` in\n{text}", error.message, &text[error.range]);
        }
        program
    }

    pub fn edit(&mut self, text: &str) {
        self.db.set_source(Path::new(PATH), Source::Text(text.into()));
    }

    pub fn file(&self) -> File {
        self.db.file(Path::new(PATH))
    }

    pub fn decl(&self, name: &str) -> Decl<'_> {
        *declarations(&self.db, self.file()).iter().find(|it| it.name(&self.db) == name).unwrap()
    }

    /// What `principal` prints. It must return.
    pub fn output(&self, mode: Mode, stress: bool) -> String {
        let linked = link(&self.db, &[self.decl("principal")], mode);
        linked.image.verify().unwrap();
        let Ok(Entry::Function(principal)) = linked.entries[0] else {
            panic!("{:?}", linked.entries)
        };
        let mut vm =
            Vm::new(linked.image, Limits { stress, ..Limits::default() }, Interrupt::default());
        let mut output = Printer::default();
        vm.call(principal, &[], &mut output).unwrap();
        output.0
    }
}

#[derive(Default)]
pub struct Printer(pub String);

impl Host for Printer {
    fn request(&mut self, request: Request, _: &Context) -> Result<Reply, HostError> {
        let Request::Write { text, .. } = request else { panic!("unexpected {request:?}") };
        self.0.push_str(text);
        Ok(Reply::Done)
    }
}

/// Runs `test` on as much stack as the product gives to analysis.
pub fn with_large_stack(test: impl FnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new().stack_size(pulso_syntax::STACK_SIZE);
    thread.spawn(test).unwrap().join().unwrap();
}
