//! Computes a table's rows, in a sealed VM and within limits.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use cadencia_vm::{FunctionId, Interrupt, Limits, Shape, Stop, Value, View, Vm};
use prova_messages::{Message, execution as text};

use crate::host::Sealed;
use crate::{Failure, Options, Program, Span};

const MOST_ROWS: usize = 100_000;
const MOST_BYTES: usize = 256 << 20;
/// How much of a row's `repr` goes into its name.
const LONGEST_NAME: usize = 1024;

/// The linked code of a table's `para` clauses and name.
pub struct TableProgram {
    pub program: Arc<Program>,
    pub name: Arc<str>,
    /// Its `teste` and name.
    pub span: Span,
    /// Each returns a list. The rows are their product.
    pub clauses: Vec<FunctionId>,
    /// From a row's values to its name, if the name interpolates.
    pub row_name: Option<FunctionId>,
    pub options: Options,
    pub timeout: Duration,
}

#[derive(Debug)]
pub struct Rows {
    /// Never an empty list.
    pub rows: Result<Vec<Row>, Arc<Failure>>,
    /// The files and folders that the rows depend on.
    pub read: BTreeSet<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// In NFC.
    pub name: Arc<str>,
    /// One for each clause.
    pub arguments: Arc<[Value]>,
}

impl TableProgram {
    pub const TIMEOUT: Duration = Duration::from_secs(2);

    pub fn evaluate(&self) -> Rows {
        let interrupt = Interrupt::default();
        let limits = Limits { heap_bytes: MOST_BYTES, ..self.options.limits() };
        let mut evaluation = Evaluation {
            table: self,
            vm: Vm::new(self.program.image().clone(), limits, interrupt.clone()),
            host: Sealed::new(self.program.clone(), self.options.profile.clone()),
            interrupt: &interrupt,
        };
        let rows = std::thread::scope(|scope| {
            let (_is_running, ended) = mpsc::channel::<()>();
            let interrupt = &interrupt;
            scope.spawn(move || {
                _ = ended.recv_timeout(self.timeout);
                interrupt.raise();
            });
            evaluation.rows()
        });
        Rows { rows, read: evaluation.host.into_read() }
    }
}

struct Evaluation<'a> {
    table: &'a TableProgram,
    vm: Vm,
    host: Sealed,
    interrupt: &'a Interrupt,
}

impl Evaluation<'_> {
    fn rows(&mut self) -> Result<Vec<Row>, Arc<Failure>> {
        let mut product: Vec<Arc<[Value]>> = vec![Arc::new([])];
        let mut bytes = 0usize;
        for &clause in &self.table.clauses {
            self.call(clause, &[])?;
            let count = product.len().saturating_mul(self.vm.result().child_count());
            if count == 0 {
                return Err(self.refusal(text::no_rows()));
            }
            if count > MOST_ROWS {
                return Err(self.refusal(text::too_many_rows(count, MOST_ROWS)));
            }
            // Rows may share a value in the VM, but each gets its own copy.
            let mut items: Vec<Arc<[Value]>> = Vec::with_capacity(count / product.len());
            bytes = bytes.saturating_mul(self.vm.result().child_count());
            for (_, item) in self.vm.result().children() {
                self.check_time()?;
                let item = item.to_value();
                bytes = bytes.saturating_add(item.footprint().saturating_mul(product.len()));
                if bytes > MOST_BYTES {
                    return Err(self.refusal(text::rows_too_large(MOST_BYTES >> 20)));
                }
                items.push(Arc::new([item]));
            }
            product = match product.as_slice() {
                [only] if only.is_empty() => items,
                _ => (product.iter())
                    .flat_map(|row| {
                        items.iter().map(|item| row.iter().chain(&**item).cloned().collect())
                    })
                    .collect(),
            };
        }
        let mut rows = Vec::with_capacity(product.len());
        for arguments in product {
            rows.push(Row { name: self.name(&arguments)?, arguments });
        }
        Ok(rows)
    }

    fn name(&mut self, arguments: &[Value]) -> Result<Arc<str>, Arc<Failure>> {
        self.check_time()?;
        let views: Vec<View> = arguments.iter().map(Value::view).collect();
        let Some(function) = self.table.row_name else {
            let reprs: Vec<String> = views.iter().map(|view| view.repr(LONGEST_NAME)).collect();
            let name = format!("{} [{}]", self.table.name, reprs.join(", "));
            return Ok(crate::paths::nfc(&name).into());
        };
        self.call(function, &views)?;
        let Shape::Text(name) = self.vm.result().shape() else { unreachable!("a name is a text") };
        Ok(crate::paths::nfc(&crate::visible::shortened(&name, 16 * LONGEST_NAME)).into())
    }

    fn check_time(&self) -> Result<(), Arc<Failure>> {
        if self.interrupt.is_raised() { Err(self.stopped(Stop::Interrupted)) } else { Ok(()) }
    }

    fn call(&mut self, function: FunctionId, arguments: &[View]) -> Result<(), Arc<Failure>> {
        self.vm.call(function, arguments, &mut self.host).map_err(|stop| self.stopped(stop))
    }

    fn stopped(&self, stop: Stop) -> Arc<Failure> {
        let (program, lang) = (&self.table.program, self.table.options.lang);
        let here = |message| program.failure_at(&self.vm.stack(), &message, lang);
        let mut failure = match stop {
            Stop::Failed(failure) => program.describe(&failure, lang),
            Stop::Ignored(_) | Stop::Discarded | Stop::Exited(_) => here(text::sealed()),
            _ => here(text::out_of_time(self.table.timeout.as_millis())),
        };
        failure.message = text::rows_failed(&failure.message).get(lang).to_owned();
        failure.expression = None;
        failure.location.get_or_insert_with(|| self.table.span.clone().into());
        Arc::new(failure)
    }

    fn refusal(&self, message: Message) -> Arc<Failure> {
        let location = Some(self.table.span.clone().into());
        Arc::new(Failure { location, ..Failure::saying(message.get(self.table.options.lang)) })
    }
}
