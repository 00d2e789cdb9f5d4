//! Reading and assigning variables, fields and items.

use cadencia_vm::{Op, Slot};
use pulso_semantics::body::{BinaryOp, ExprId, ExprKind};
use pulso_semantics::{Ty, signature};

use super::Lowerer;
use crate::assembler::after;
use crate::layout::{for_each_slot, width};
use crate::unit::Symbol;

/// Where a value is kept, with the operands that lead there already evaluated.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Slots(Slot),
    Global(cadencia_vm::Symbol),
    /// Of a record, or the content of a cell.
    Field {
        object: Slot,
        offset: u32,
    },
    Item {
        list: Slot,
        index: Slot,
    },
    Entry {
        map: Slot,
        key: Slot,
        ty: cadencia_vm::Symbol,
    },
    Character {
        text: Slot,
        index: Slot,
    },
    /// The target `_`.
    Nowhere,
}

impl<'db> Lowerer<'db> {
    /// The place stays the same while `later` is evaluated.
    pub(super) fn place(&mut self, id: ExprId, later: Option<ExprId>) -> Place {
        let later = later.as_slice();
        match self.body[id].kind {
            ExprKind::Local(local) if self.is_shared(local) => {
                Place::Field { object: self.locals[local.index()], offset: 0 }
            }
            ExprKind::Local(local) => Place::Slots(self.locals[local.index()]),
            ExprKind::Global(decl) => Place::Global(self.symbol(Symbol::Global(decl))),
            ExprKind::Field { base, index } => {
                let (object, offset) =
                    (self.operand_before(base, later), self.field_offset(base, index));
                match *self.ty(base) {
                    Ty::Tuple(_) => Place::Slots(after(object, offset)),
                    _ => Place::Field { object, offset },
                }
            }
            ExprKind::Index { base, index } => {
                let over = self.operand_before(base, &[index, *later.first().unwrap_or(&index)]);
                let index = self.operand_before(index, later);
                match *self.ty(base) {
                    Ty::Text => Place::Character { text: over, index },
                    Ty::List(_) => Place::Item { list: over, index },
                    _ => Place::Entry { map: over, key: index, ty: self.type_symbol_of(base) },
                }
            }
            _ => Place::Nowhere,
        }
    }

    pub(super) fn field_offset(&self, base: ExprId, index: u32) -> u32 {
        let index = index as usize;
        match &*self.ty(base) {
            Ty::Record(record) => {
                let earlier = signature(self.db, record.decl).params.iter().take(index);
                earlier.map(|field| width(&field.ty.substitute(&record.type_args))).sum()
            }
            tuple => tuple.parts().iter().take(index).map(width).sum(),
        }
    }

    /// Reads `place`, which is that of the expression `id`.
    pub(super) fn load(&mut self, place: Place, id: ExprId, dst: Slot) {
        let op = match place {
            Place::Slots(src) => return self.asm.copy(dst, src, self.width(id)),
            Place::Field { object, offset } => {
                return self.load_fields(object, offset, &self.ty(id), dst);
            }
            Place::Nowhere => return,
            Place::Global(global) => Op::GetGlobal { dst, global },
            Place::Item { list, index } => {
                Op::GetItem { dst, list, index, item: self.type_symbol_of(id) }
            }
            Place::Entry { map, key, ty } => Op::GetEntry { dst, map, key, ty },
            Place::Character { text, index } => Op::GetChar { dst, text, index },
        };
        self.asm.emit_at(self.range(id), op);
    }

    /// `object` must not be among the slots written, unless there is only one.
    pub(super) fn load_fields(&mut self, object: Slot, offset: u32, ty: &Ty<'db>, dst: Slot) {
        let mut done = 0;
        for_each_slot(ty, &mut |kind| {
            let (dst, offset) = (after(dst, done), (offset + done) as u16);
            self.asm.emit(Op::GetField { dst, object, offset, kind });
            done += 1;
        });
    }

    fn store(&mut self, place: Place, id: ExprId, src: Slot) {
        let op = match place {
            Place::Slots(dst) => return self.asm.copy(dst, src, self.width(id)),
            Place::Field { object, offset } => {
                for done in 0..self.width(id) {
                    let (offset, src) = ((offset + done) as u16, after(src, done));
                    self.asm.emit(Op::SetField { object, offset, src });
                }
                return;
            }
            Place::Nowhere | Place::Character { .. } => return,
            Place::Global(global) => Op::SetGlobal { src, global },
            Place::Item { list, index } => {
                Op::SetItem { list, index, src, item: self.type_symbol_of(id) }
            }
            Place::Entry { map, key, ty } => Op::SetEntry { map, key, value: src, ty },
        };
        self.asm.emit_at(self.range(id), op);
    }

    pub(super) fn assign(
        &mut self,
        id: ExprId,
        target: ExprId,
        op: Option<BinaryOp>,
        value: ExprId,
    ) {
        if matches!(self.body[target].kind, ExprKind::Tuple(_)) {
            let src = self.fresh(value);
            return self.scatter(target, src);
        }
        let place = self.place(target, Some(value));
        match (op, place) {
            (None, Place::Slots(dst)) if self.mode.optimises() && self.writes_last(value) => {
                self.lower_to(value, dst);
            }
            (None, _) => {
                let src = self.operand(value);
                self.store(place, target, src);
            }
            (Some(op), Place::Slots(dst)) if !self.may_assign(value) => {
                self.apply(op, dst, value, dst, self.range(id));
            }
            (Some(op), _) => {
                let current = self.asm.allocate(1);
                self.load(place, target, current);
                self.apply(op, current, value, current, self.range(id));
                self.store(place, target, current);
            }
        }
    }

    /// Assigns the value at `src` to a target or a tuple of targets.
    fn scatter(&mut self, target: ExprId, mut src: Slot) {
        let ExprKind::Tuple(targets) = &self.body[target].kind else {
            let scope = self.asm.scope();
            let place = self.place(target, None);
            self.store(place, target, src);
            return self.asm.close(scope);
        };
        for &target in targets {
            self.scatter(target, src);
            src = after(src, self.width(target));
        }
    }

    /// Whether its destination is written only once nothing more is read and nothing can fail.
    fn writes_last(&self, id: ExprId) -> bool {
        match self.body[id].kind {
            ExprKind::Field { .. } => self.width(id) == 1,
            ExprKind::If { then, otherwise: Some(otherwise), .. } => {
                self.writes_last(then) && self.writes_last(otherwise)
            }
            ExprKind::Block { tail: Some(tail), .. } => self.writes_last(tail),
            ExprKind::Literal(_)
            | ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::Index { .. }
            | ExprKind::Call(_)
            | ExprKind::Unary { .. }
            | ExprKind::Binary { .. }
            | ExprKind::Unwrap(_) => true,
            _ => false,
        }
    }
}
