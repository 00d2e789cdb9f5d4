//! Patterns and `escolha`.
//!
//! The value under test is in slots that nothing else changes, so a name is bound to those very
//! slots. Only the names in `p | q` get slots of their own, since both sides must agree on them.

use cadencia_vm::{Native, Op, Slot};
use pulso_semantics::body::{Arm, BinaryOp, ExprId, LocalId, PatternId, PatternKind};
use pulso_semantics::{Literal, Ty, signature};

use super::conditions::Comparison;
use super::{Destination, Lowerer};
use crate::assembler::{Label, after};
use crate::layout::{content_offset, width};
use crate::unit::{Stored, Symbol};
use crate::{Mode, Probe};

/// With fewer arms, testing the variants in turn is as quick as a table.
const MIN_SWITCH_ARMS: usize = 4;

#[derive(Clone, Copy)]
struct Matching {
    /// Where to go on a mismatch. `None` when the pattern is known to match.
    fail: Option<Label>,
    /// Its names already have their slots.
    is_alternative: bool,
}

impl<'db> Lowerer<'db> {
    pub(super) fn choose(&mut self, id: ExprId, value: ExprId, arms: &[Arm], to: Destination) {
        let slot = self.stable(value);
        let end = self.asm.label();
        let known_variant = self.switch(value, slot, arms);
        // A guard can change a list, and so leave a value that the remaining arms do not cover.
        let may_miss = arms.iter().any(|arm| arm.guard.is_some())
            && arms.iter().any(|arm| self.opens_list(arm.pattern));
        for (index, arm) in arms.iter().enumerate() {
            let (next, scope) = (self.asm.label(), self.asm.scope());
            let is_last = index + 1 == arms.len();
            let is_certain = is_last && !may_miss && arm.guard.is_none() && self.mode.optimises();
            let matching = Matching { fail: (!is_certain).then_some(next), is_alternative: false };
            match (&self.body[arm.pattern].kind, known_variant.get(index)) {
                (PatternKind::Variant { index, fields }, Some(&entry)) => {
                    self.variant(*index, slot, matching);
                    self.asm.place(entry);
                    self.variant_fields(fields, slot, matching);
                }
                (_, entry) => {
                    entry.inspect(|&&entry| self.asm.place(entry));
                    self.pattern(arm.pattern, slot, matching);
                }
            }
            if let Some(guard) = arm.guard {
                self.branch(guard, false, next);
            }
            self.count(Probe::Branch(index as u32), self.range(id));
            self.statement(arm.value, to);
            self.asm.close(scope);
            if !is_certain {
                self.asm.jump(end);
            }
            self.asm.place(next);
            if is_last && may_miss {
                let signature = Ty::function([], Ty::Never);
                self.call_native(Native::FailNoArm, signature, slot, slot, self.range(id));
            }
            if is_last && !is_certain {
                self.asm.emit(Op::Unreachable {});
            }
        }
        self.asm.place(end);
    }

    /// Jumps straight to the first arm that can match each variant, if that pays. It then gives a
    /// label for each arm, to be placed where the variant needs no more testing.
    fn switch(&mut self, value: ExprId, slot: Slot, arms: &[Arm]) -> Vec<Label> {
        let variants = match &*self.ty(value) {
            Ty::Enum(instance) if arms.len() >= MIN_SWITCH_ARMS && self.mode.optimises() => {
                signature(self.db, instance.decl).variants.len()
            }
            _ => return Vec::new(),
        };
        let entries: Vec<_> = arms.iter().map(|_| self.asm.label()).collect();
        let mut targets = vec![None; variants];
        let mut fallback = entries[0];
        for (arm, &entry) in arms.iter().zip(&entries) {
            let PatternKind::Variant { index, .. } = self.body[arm.pattern].kind else {
                fallback = entry;
                break;
            };
            targets[index as usize].get_or_insert(entry);
        }
        let targets: Vec<_> = targets.into_iter().map(|it| it.unwrap_or(fallback)).collect();
        self.asm.switch(slot, &targets);
        entries
    }

    /// Binds a pattern that cannot fail.
    pub(super) fn bind(&mut self, pattern: PatternId, slot: Slot) {
        self.test(pattern, slot, None);
    }

    pub(super) fn test(&mut self, pattern: PatternId, slot: Slot, fail: Option<Label>) {
        self.pattern(pattern, slot, Matching { fail, is_alternative: false });
    }

    fn pattern(&mut self, id: PatternId, slot: Slot, matching: Matching) {
        match (&self.body[id].kind, matching.fail) {
            (PatternKind::Wildcard, _)
            | (PatternKind::Literal(_) | PatternKind::Range { .. }, None) => {}
            (PatternKind::Bind(local), _) if matching.is_alternative => {
                self.asm.copy(self.locals[local.index()], slot, width(&self.pattern_ty(id)));
            }
            (PatternKind::Bind(local), _) => self.declare(*local, slot),
            (PatternKind::Literal(literal), Some(fail)) => self.equals(id, literal, slot, fail),
            (PatternKind::Range { low, high }, Some(target)) => {
                self.asm.branch(Op::JumpLtImm { a: slot, b: *low, target });
                self.asm.branch(Op::JumpGtImm { a: slot, b: *high, target });
            }
            (PatternKind::Present(content), fail) => {
                fail.inspect(|&fail| self.jump_on_word(slot, false, fail));
                let offset = content_offset(&self.pattern_ty(*content));
                self.pattern(*content, after(slot, offset), matching);
            }
            (PatternKind::Tuple(items), _) => {
                let mut slot = slot;
                for &item in items {
                    self.pattern(item, slot, matching);
                    slot = after(slot, width(&self.pattern_ty(item)));
                }
            }
            (PatternKind::Variant { index, fields }, _) => {
                self.variant(*index, slot, matching);
                self.variant_fields(fields, slot, matching);
            }
            (PatternKind::List { items, rest }, _) => {
                self.items(id, (items, *rest), slot, matching)
            }
            (PatternKind::Alternatives(all), _) => self.alternatives(all, slot, matching),
        }
    }

    /// Makes the value at `slot` that of `local`. A shared one gets a new cell each time.
    fn declare(&mut self, local: LocalId, mut slot: Slot) {
        if self.is_shared(local) {
            let (fields, ty) = (slot, self.symbol(Symbol::Type(self.stored(local))));
            slot = self.asm.allocate(1);
            self.asm.emit_at(self.body[local].range, Op::New { dst: slot, fields, variant: 0, ty });
        }
        self.place_local(local, slot, false);
    }

    pub(super) fn place_local(&mut self, local: LocalId, slot: Slot, is_capture: bool) {
        self.locals[local.index()] = slot;
        let name = &self.body[local].name;
        if self.mode == Mode::Debug && !name.is_empty() && !self.asm.is_dead() {
            let ty = self.symbol(Symbol::Type(self.stored(local)));
            self.asm.name_variable(name.clone(), ty, slot, is_capture);
        }
    }

    fn equals(&mut self, id: PatternId, literal: &Literal, slot: Slot, target: Label) {
        let range = self.body[id].range;
        match *literal {
            Literal::Unit => {}
            Literal::Null => self.jump_on_word(slot, true, target),
            Literal::Bool(value) => self.jump_on_word(slot, !value, target),
            Literal::Int(b) => self.asm.branch(Op::JumpNeImm { a: slot, b, target }),
            Literal::Real(_) | Literal::Text(_) => {
                let (scope, ty) = (self.asm.scope(), self.pattern_ty(id));
                let wanted = self.asm.allocate(1);
                self.literal(literal, &ty, wanted);
                let differs = Comparison { op: BinaryOp::Equal, when: false, target, range };
                self.compare_slots(differs, &ty, slot, wanted);
                self.asm.close(scope);
            }
        }
    }

    fn variant(&mut self, index: u32, a: Slot, matching: Matching) {
        if let Some(target) = matching.fail {
            self.asm.branch(Op::JumpNotVariant { a, variant: index as u16, target });
        }
    }

    fn variant_fields(&mut self, fields: &[PatternId], object: Slot, matching: Matching) {
        let mut offset = 0;
        for &field in fields {
            let ty = self.pattern_ty(field);
            if !self.is_wildcard(field) {
                let slot = self.asm.allocate(width(&ty));
                self.load_fields(object, offset, &ty, slot);
                self.pattern(field, slot, matching);
            }
            offset += width(&ty);
        }
    }

    fn is_wildcard(&self, id: PatternId) -> bool {
        self.body[id].kind == PatternKind::Wildcard
    }

    fn items(
        &mut self,
        id: PatternId,
        (items, rest): (&[PatternId], Option<PatternId>),
        list: Slot,
        matching: Matching,
    ) {
        let (index, count) = (self.asm.allocate(1), items.len() as i64);
        let range = self.body[id].range;
        if let Some(target) = matching.fail {
            let op = if rest.is_some() { BinaryOp::GreaterOrEqual } else { BinaryOp::Equal };
            self.asm.emit(Op::Length { dst: index, of: list });
            self.compare_immediate(Comparison { op, when: false, target, range }, index, count);
        }
        for (position, &pattern) in (0..).zip(items) {
            if !self.is_wildcard(pattern) {
                let ty = self.pattern_ty(pattern).into_owned();
                let (dst, item) = (self.asm.allocate(width(&ty)), self.type_symbol(ty));
                self.asm.emit(Op::LoadInt { dst: index, value: position });
                self.asm.emit_at(range, Op::GetItem { dst, list, index, item });
                self.pattern(pattern, dst, matching);
            }
        }
        if let Some(rest) = rest.filter(|&rest| !self.is_wildcard(rest)) {
            let (ty, args) = (self.pattern_ty(id).into_owned(), self.asm.allocate(3));
            self.asm.copy(args, list, 1);
            self.asm.emit(Op::LoadInt { dst: after(args, 1), value: count });
            self.asm.emit(Op::LoadInt { dst: after(args, 2), value: i64::MAX });
            let signature = Ty::function([ty.clone(), Ty::Int, Ty::Int], ty);
            self.call_native(Native::ListSlice, signature, args, args, range);
            self.pattern(rest, args, matching);
        }
    }

    fn alternatives(&mut self, all: &[PatternId], slot: Slot, matching: Matching) {
        let Some((&last, others)) = all.split_last() else { return };
        let mut names = Vec::new();
        if !matching.is_alternative {
            self.collect_names(last, &mut names);
        }
        for &local in &names {
            let (Stored::Value(ty) | Stored::Cell(ty)) = self.stored(local);
            self.locals[local.index()] = self.asm.allocate(width(&ty));
        }
        let (matched, scope) = (self.asm.label(), self.asm.scope());
        for &alternative in others {
            let next = self.asm.label();
            self.pattern(alternative, slot, Matching { fail: Some(next), is_alternative: true });
            self.asm.close(scope);
            self.asm.jump(matched);
            self.asm.place(next);
        }
        self.pattern(last, slot, Matching { is_alternative: true, ..matching });
        self.asm.close(scope);
        self.asm.place(matched);
        names.into_iter().for_each(|local| self.declare(local, self.locals[local.index()]));
    }

    fn collect_names(&self, id: PatternId, names: &mut Vec<LocalId>) {
        match &self.body[id].kind {
            PatternKind::Bind(local) => names.push(*local),
            PatternKind::Alternatives(all) => {
                all.iter().take(1).for_each(|&it| self.collect_names(it, names));
            }
            other => parts(other).for_each(|it| self.collect_names(it, names)),
        }
    }

    fn opens_list(&self, id: PatternId) -> bool {
        let kind = &self.body[id].kind;
        matches!(kind, PatternKind::List { .. }) || parts(kind).any(|it| self.opens_list(it))
    }
}

/// The patterns directly inside one.
fn parts(kind: &PatternKind) -> impl Iterator<Item = PatternId> {
    let (several, one): (&[PatternId], _) = match kind {
        PatternKind::Present(content) => (&[], Some(*content)),
        PatternKind::Tuple(all)
        | PatternKind::Variant { fields: all, .. }
        | PatternKind::Alternatives(all) => (all, None),
        PatternKind::List { items, rest } => (items, *rest),
        PatternKind::Wildcard
        | PatternKind::Bind(_)
        | PatternKind::Literal(_)
        | PatternKind::Range { .. } => (&[], None),
    };
    several.iter().copied().chain(one)
}
