//! The variables in scope, the functions and closures around them, and who captures what.

use std::rc::Rc;

use prova_messages::{checker as say, codes::checker as code};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use text_size::TextRange;

use super::Checker;
use super::nested_functions::NestedFunction;
use crate::body::{ExprId, ExprKind, Local, LocalId, LocalKind};
use crate::{Target, Ty};

pub(super) const MAX_LOCALS: u32 = 10_000;

#[derive(Default)]
pub(super) struct Locals<'db> {
    all: Vec<Local<'db>>,
    /// For each name, the locals in scope that have it, the newest last.
    by_name: FxHashMap<SmolStr, Vec<LocalId>>,
    /// The locals in scope, in the order that they entered it.
    in_scope: Vec<LocalId>,
    /// The declaration's own, then each closure around the place being checked.
    declaration: Frame<'db>,
    closures: Vec<Frame<'db>>,
    pub(super) nested_functions: FxHashMap<LocalId, Rc<NestedFunction<'db>>>,
}

#[derive(Default)]
pub(super) struct Frame<'db> {
    pub(super) returns: Returns<'db>,
    /// For each loop around the place being checked, whether a `pare` leaves it.
    pub(super) loops: Vec<bool>,
    pub(super) captures: Vec<LocalId>,
    pub(super) itself: Option<LocalId>,
    first_local: u32,
    named_locals: u32,
}

/// What a `retorne` may carry.
#[derive(Clone, Default)]
pub(super) enum Returns<'db> {
    /// This is an initialiser, a default or a row, and no function.
    #[default]
    Nowhere,
    /// The range is that of the written type, or empty.
    Declared(Ty<'db>, TextRange),
    /// A closure whose result nobody wants.
    Discarded,
    /// A closure whose result is what these `retorne`s and its last expression agree on.
    Inferred(Vec<ExprId>),
}

#[derive(Clone, Copy)]
pub(super) struct ScopeStart(usize);

impl<'db> Locals<'db> {
    pub(super) fn into_all(self) -> Vec<Local<'db>> {
        self.all
    }

    pub(super) fn get(&self, id: LocalId) -> &Local<'db> {
        &self.all[id.index()]
    }

    pub(super) fn count(&self) -> usize {
        self.all.len()
    }

    /// Forgets all but the first `count`. The others must be out of scope.
    pub(super) fn truncate(&mut self, count: usize) {
        for index in count..self.all.len() {
            self.nested_functions.remove(&LocalId(index as u32));
        }
        self.all.truncate(count);
    }

    pub(super) fn mark_reassigned(&mut self, id: LocalId) {
        self.all[id.index()].is_reassigned = true;
    }

    /// Those in scope with that name, the nearest first.
    pub(super) fn named(&self, name: &str) -> impl Iterator<Item = LocalId> + use<'_, 'db> {
        self.by_name.get(name).into_iter().flatten().rev().copied()
    }

    /// The nearest first.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.in_scope.iter().rev().map(|&id| self.get(id).name.as_str())
    }

    pub(super) fn open_scope(&self) -> ScopeStart {
        ScopeStart(self.in_scope.len())
    }

    pub(super) fn bring_into_scope(&mut self, id: LocalId) {
        self.by_name.entry(self.all[id.index()].name.clone()).or_default().push(id);
        self.in_scope.push(id);
    }

    pub(super) fn close_scope(&mut self, start: ScopeStart) {
        for id in self.in_scope.drain(start.0..) {
            self.by_name.get_mut(&self.all[id.index()].name).and_then(Vec::pop);
        }
    }

    pub(super) fn frame(&mut self) -> &mut Frame<'db> {
        self.closures.last_mut().unwrap_or(&mut self.declaration)
    }

    pub(super) fn enter_closure(&mut self, returns: Returns<'db>, itself: Option<LocalId>) {
        let first_local = self.all.len() as u32;
        self.closures.push(Frame { returns, itself, first_local, ..Frame::default() });
    }

    pub(super) fn leave_closure(&mut self) -> Frame<'db> {
        let mut frame = self.closures.pop().unwrap_or_default();
        frame.captures.sort_unstable();
        frame.captures.dedup();
        frame
    }

    pub(super) fn capture(&mut self, id: LocalId) {
        let closures = self.closures.iter_mut().rev();
        for closure in closures.take_while(|it| id.0 < it.first_local && it.itself != Some(id)) {
            closure.captures.push(id);
            self.all[id.index()].is_captured = true;
        }
    }
}

impl<'db> Checker<'db> {
    /// A new local, not yet in scope.
    pub(super) fn new_local(
        &mut self,
        name: SmolStr,
        ty: Ty<'db>,
        range: TextRange,
        kind: LocalKind,
    ) -> LocalId {
        if !name.is_empty() {
            self.locals.frame().named_locals += 1;
            if self.locals.frame().named_locals == MAX_LOCALS + 1 {
                self.names.error(&code::TOO_COMPLEX, range, say::too_many_locals(MAX_LOCALS));
            }
        }
        self.locals.all.push(Local {
            name,
            ty,
            range,
            kind,
            is_reassigned: false,
            is_captured: false,
        });
        LocalId(self.locals.all.len() as u32 - 1)
    }

    pub(super) fn use_local(&mut self, id: LocalId, range: TextRange) -> ExprId {
        self.names.refer(range, Target::Local(id));
        self.read_local(id, range)
    }

    /// A use that is not written, and so is no reference.
    pub(super) fn read_local(&mut self, id: LocalId, range: TextRange) -> ExprId {
        self.locals.capture(id);
        self.push(ExprKind::Local(id), self.locals.get(id).ty.clone(), range)
    }

    pub(super) fn as_local(&self, id: ExprId) -> Option<LocalId> {
        if let ExprKind::Local(local) = self.expr(id).kind { Some(local) } else { None }
    }
}
