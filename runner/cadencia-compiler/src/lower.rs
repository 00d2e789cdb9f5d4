//! From a typed body to a [`Unit`], in one pass that is told where each value should go.
//!
//! Three entry points call each other. [`Lowerer::lower`] sends a value to a [`Destination`],
//! `operand` gives the slots where it can be read, and `branch` jumps on a condition. A destination
//! may be used as scratch space, so a variable is one only for what `writes_last`.

mod assertions;
mod calls;
mod closures;
mod conditions;
mod control;
mod loops;
mod operators;
mod patterns;
mod places;
mod values;

use std::borrow::Cow;

use cadencia_vm::{Op, Slot};
use pulso_semantics::body::{ExprId, ExprKind, LocalId, PatternId};
use pulso_semantics::{Body, Db, Decl, DeclKind, Instance, Literal, Ty, body};
use smol_str::SmolStr;
use text_size::TextRange;

use crate::assembler::{Assembler, Label, after};
use crate::constant::Folder;
use crate::intrinsic::intrinsic;
use crate::layout::{MAX_TYPE_SIZE, has_size_within, width};
use crate::unit::{Compiled, Excess, Stored, Symbol, Unit};
use crate::{Mode, Probe, limits};

pub(crate) fn lower<'db>(
    db: &'db dyn Db,
    decl: Decl<'db>,
    type_args: &'db [Ty<'db>],
    mode: Mode,
) -> Compiled<'db> {
    let body = body(db, decl);
    limits::check_type_sizes(body, type_args).map_err(Excess)?;
    let mut lowerer = Lowerer {
        db,
        body,
        type_args,
        mode,
        can_pause: mode == Mode::Debug && is_stepped_through(decl.kind(db)),
        asm: Assembler::sized_for(body.exprs.len()),
        locals: vec![0; body.locals.len()],
        innermost_loop: None,
        symbols: Vec::new(),
        closures: Vec::new(),
        excess: None,
    };
    let signature = match intrinsic(db, decl) {
        Some(intrinsic) => lowerer.native_wrapper(decl, intrinsic),
        None => lowerer.function(&body.params, body.root, None),
    };
    if let Some(excess) = lowerer.excess {
        return Err(Excess(excess));
    }
    Ok(Unit {
        function: lowerer.asm.finish(function_name(db, decl), signature, false),
        closures: lowerer.closures.into(),
        symbols: lowerer.symbols.into(),
    })
}

fn is_stepped_through(kind: DeclKind) -> bool {
    !matches!(kind, DeclKind::Snippet | DeclKind::Default | DeclKind::Rows | DeclKind::RowName)
}

fn function_name<'db>(db: &'db dyn Db, decl: Decl<'db>) -> SmolStr {
    match (decl.kind(db), decl.parent(db)) {
        (DeclKind::Function, _) => decl.qualified_name(db).into(),
        (DeclKind::Before, _) => SmolStr::new_static("antes"),
        (DeclKind::After, _) => SmolStr::new_static("depois"),
        (DeclKind::Default | DeclKind::Rows | DeclKind::RowName, Some(parent)) => {
            function_name(db, parent)
        }
        _ => decl.name(db).clone(),
    }
}

struct Lowerer<'db> {
    db: &'db dyn Db,
    body: &'db Body<'db>,
    type_args: &'db [Ty<'db>],
    mode: Mode,
    can_pause: bool,
    /// Of the function or closure that is being compiled.
    asm: Assembler,
    /// Where each local in scope is, in that function: its value, or its cell.
    locals: Vec<Slot>,
    innermost_loop: Option<Loop>,
    symbols: Vec<Symbol<'db>>,
    closures: Vec<cadencia_vm::Function>,
    /// The first limit that was exceeded. The code is then thrown away.
    excess: Option<Box<prova_messages::Diagnostic>>,
}

#[derive(Clone, Copy)]
struct Loop {
    next: Label,
    exit: Label,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Destination {
    Slots(Slot),
    Discard,
    Return,
}

impl<'db> Lowerer<'db> {
    /// Compiles the declaration's body or a closure's, and gives its signature.
    fn function(
        &mut self,
        params: &[PatternId],
        root: ExprId,
        closure: Option<&closures::Environment<'db>>,
    ) -> cadencia_vm::Symbol {
        let range = self.range(root);
        self.asm.mark(range);
        let types: Vec<_> = params.iter().map(|&it| self.pattern_ty(it).into_owned()).collect();
        let mut slot = self.asm.allocate(types.iter().map(width).sum());
        if let Some(closure) = closure {
            self.open_environment(closure);
        }
        for (&param, ty) in params.iter().zip(&types) {
            self.bind(param, slot);
            slot = after(slot, width(ty));
        }
        self.count(Probe::Function, range);
        self.statement(root, Destination::Return);
        let result = self.ty(root).into_owned();
        self.type_symbol(Ty::function(types, result))
    }

    /// Lowers what the debugger steps to and coverage counts. A block is only its statements.
    fn statement(&mut self, id: ExprId, destination: Destination) {
        if matches!(self.mode, Mode::Debug | Mode::Coverage) && self.is_step(id) {
            self.pause_point(self.range(id));
            self.count(Probe::Statement, self.range(id));
        }
        self.lower(id, destination);
    }

    fn is_step(&self, id: ExprId) -> bool {
        match self.body[id].kind {
            ExprKind::Wrap(inner) | ExprKind::NeverToAny(inner) => self.is_step(inner),
            ExprKind::Block { .. } => false,
            _ => true,
        }
    }

    fn pause_point(&mut self, range: TextRange) {
        if self.can_pause {
            self.asm.emit_at(range, Op::Statement {});
        }
    }

    fn count(&mut self, probe: Probe, range: TextRange) {
        if self.mode == Mode::Coverage {
            self.asm.emit_at(range, Op::Count { counter: probe.number() });
        }
    }

    /// Frees the slots that it needed on the way, except those of a `seja`.
    fn lower(&mut self, id: ExprId, destination: Destination) {
        if self.asm.is_dead() || self.excess.is_some() {
            return;
        }
        if let ExprKind::Let { pattern, value } = self.body[id].kind {
            let slot = self.fresh(value);
            self.bind(pattern, slot);
            self.check_frame(id);
            return self.deliver(0, 0, destination);
        }
        let scope = self.asm.scope();
        if !self.control_flow(id, destination) {
            match destination {
                Destination::Slots(dst) => self.value(id, dst),
                Destination::Discard | Destination::Return => {
                    let width = self.width(id);
                    let src = self.local_slots(id).unwrap_or_else(|| {
                        let dst = self.asm.allocate(width);
                        self.value(id, dst);
                        dst
                    });
                    self.deliver(src, width, destination);
                }
            }
        }
        self.check_frame(id);
        self.asm.close(scope);
    }

    fn check_frame(&mut self, id: ExprId) {
        if self.asm.is_oversized() && self.excess.is_none() {
            self.excess = Some(limits::oversized_frame(self.range(id)));
        }
    }

    /// Sends on a value that is already in slots.
    fn deliver(&mut self, src: Slot, width: u32, destination: Destination) {
        match destination {
            Destination::Slots(dst) => self.asm.copy(dst, src, width),
            Destination::Discard => {}
            Destination::Return => self.asm.emit(Op::Return { src, count: width as u16 }),
        }
    }

    fn lower_to(&mut self, id: ExprId, dst: Slot) {
        self.lower(id, Destination::Slots(dst));
    }

    /// Evaluates into new slots on top of the stack.
    fn fresh(&mut self, id: ExprId) -> Slot {
        let dst = self.asm.allocate(self.width(id));
        self.lower_to(id, dst);
        dst
    }

    /// Slots that hold the value until the next expression is evaluated. They must not be written.
    fn operand(&mut self, id: ExprId) -> Slot {
        self.local_slots(id).unwrap_or_else(|| self.fresh(id))
    }

    /// An operand that is still right after `later` are evaluated.
    fn operand_before(&mut self, id: ExprId, later: &[ExprId]) -> Slot {
        if self.is_variable(id) && later.iter().any(|&it| self.may_assign(it)) {
            return self.fresh(id);
        }
        self.operand(id)
    }

    /// An operand that nothing can change while it is in scope.
    fn stable(&mut self, id: ExprId) -> Slot {
        if self.is_variable(id) || !self.mode.optimises() {
            self.fresh(id)
        } else {
            self.operand(id)
        }
    }

    /// The slots of a local, or of a part of a local tuple.
    fn local_slots(&self, id: ExprId) -> Option<Slot> {
        match self.body[id].kind {
            ExprKind::Local(local) if !self.is_shared(local) => Some(self.locals[local.index()]),
            ExprKind::Field { base, index } if matches!(self.body[base].ty, Ty::Tuple(_)) => {
                Some(after(self.local_slots(base)?, self.field_offset(base, index)))
            }
            _ => None,
        }
    }

    fn is_variable(&self, id: ExprId) -> bool {
        match self.body[id].kind {
            ExprKind::Local(local) => self.body[local].is_reassigned,
            ExprKind::Field { base, .. } => self.is_variable(base),
            _ => false,
        }
    }

    /// Whether evaluating it may assign to a local. For a large expression it assumes so.
    fn may_assign(&self, id: ExprId) -> bool {
        fn spend(body: &Body<'_>, id: ExprId, budget: &mut u32) {
            let kind = &body[id].kind;
            let is_hopeless = matches!(kind, ExprKind::Assign { .. });
            *budget = if is_hopeless { 0 } else { budget.saturating_sub(1) };
            if *budget > 0 {
                kind.for_each_child(|child| spend(body, child, budget));
            }
        }
        let mut budget = 48;
        spend(self.body, id, &mut budget);
        budget == 0
    }

    /// Whether a local lives in a cell. One that never changes is copied into its closures instead.
    fn is_shared(&self, local: LocalId) -> bool {
        self.body[local].is_captured && self.body[local].is_reassigned
    }

    fn stored(&self, local: LocalId) -> Stored<'db> {
        let ty = self.concrete(&self.body[local].ty).into_owned();
        if self.is_shared(local) { Stored::Cell(ty) } else { Stored::Value(ty) }
    }

    fn constant(&self, id: ExprId) -> Option<Literal> {
        // A constant's own line counts as covered only if its initialiser runs.
        let follows_project = self.mode == Mode::Normal;
        let folder = Folder { db: self.db, body: self.body, follows_project };
        self.mode.optimises().then(|| folder.fold(id))?
    }

    fn constant_integer(&self, id: ExprId) -> Option<i64> {
        match self.constant(id)? {
            Literal::Int(value) => Some(value),
            Literal::Bool(value) => Some(value.into()),
            _ => None,
        }
    }

    fn range(&self, id: ExprId) -> TextRange {
        self.body[id].range
    }

    fn ty(&self, id: ExprId) -> Cow<'db, Ty<'db>> {
        self.concrete(&self.body[id].ty)
    }

    fn pattern_ty(&self, id: PatternId) -> Cow<'db, Ty<'db>> {
        self.concrete(&self.body[id].ty)
    }

    fn width(&self, id: ExprId) -> u32 {
        width(&self.ty(id))
    }

    fn concrete(&self, ty: &'db Ty<'db>) -> Cow<'db, Ty<'db>> {
        if self.type_args.is_empty() {
            return Cow::Borrowed(ty);
        }
        Cow::Owned(ty.substitute(self.type_args))
    }

    fn type_symbol(&mut self, ty: Ty<'db>) -> cadencia_vm::Symbol {
        self.symbol(Symbol::Type(Stored::Value(ty)))
    }

    fn type_symbol_of(&mut self, id: ExprId) -> cadencia_vm::Symbol {
        self.type_symbol(self.ty(id).into_owned())
    }

    fn function_symbol(
        &mut self,
        generic: &Instance<'db>,
        range: TextRange,
    ) -> cadencia_vm::Symbol {
        let type_args = generic.type_args.iter().map(|ty| ty.substitute(self.type_args)).collect();
        let instance = Instance { decl: generic.decl, type_args };
        if !instance.type_args.iter().all(|ty| has_size_within(ty, MAX_TYPE_SIZE)) {
            self.excess.get_or_insert_with(|| limits::oversized_type(range));
            return 0;
        }
        self.symbol(Symbol::Function(instance, range))
    }

    /// Repeats are nearly always close together, and one that is missed only costs a lookup.
    fn symbol(&mut self, symbol: Symbol<'db>) -> cadencia_vm::Symbol {
        let mut recent = self.symbols.iter().enumerate().rev().take(8);
        let found = recent.find(|(_, known)| match (known, &symbol) {
            (Symbol::Function(known, _), Symbol::Function(wanted, _)) => known == wanted,
            _ => **known == symbol,
        });
        let index = found.map_or(self.symbols.len(), |(index, _)| index);
        if index == self.symbols.len() {
            self.symbols.push(symbol);
        }
        index as cadencia_vm::Symbol
    }
}
