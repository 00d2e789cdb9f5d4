//! Expressions that compute a value in slots: literals, collections, tuples and optionals.

use cadencia_vm::{Native, Op, Slot};
use pulso_semantics::body::{ExprId, ExprKind};
use pulso_semantics::{Literal, Ty};
use text_size::TextRange;

use super::Lowerer;
use crate::assembler::after;
use crate::layout::{content_offset, width};
use crate::unit::plain;

/// The most items of a literal that are gathered in slots at once.
const CHUNK: usize = 64;

impl<'db> Lowerer<'db> {
    /// Any expression that is not `control_flow`.
    pub(super) fn value(&mut self, id: ExprId, dst: Slot) {
        let range = self.range(id);
        if let Some(constant) = self.constant(id) {
            return self.literal(&constant, &self.ty(id), dst);
        }
        match &self.body[id].kind {
            ExprKind::Literal(literal) => self.literal(literal, &self.ty(id), dst),
            ExprKind::Interpolation(parts) => self.interpolation(parts, dst, range),
            ExprKind::List(items) => self.list(id, items, dst),
            ExprKind::Map(entries) => self.map(id, entries, dst),
            ExprKind::Tuple(items) => self.fill(items, dst),
            ExprKind::Range { start, end, is_inclusive } => {
                self.fill(&[*start, *end], dst);
                self.asm.emit(Op::LoadInt { dst: after(dst, 2), value: (*is_inclusive).into() });
                self.asm.emit(Op::LoadInt { dst: after(dst, 3), value: 1 });
            }
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::Field { .. }
            | ExprKind::Index { .. } => {
                let place = self.place(id, None);
                self.load(place, id, dst);
            }
            ExprKind::Function(instance) => {
                let function = self.function_symbol(instance, range);
                self.asm.emit(Op::LoadFunction { dst, function });
            }
            ExprKind::Closure(closure) => self.closure(closure, dst, range),
            ExprKind::Call(call) => self.call(id, call, dst),
            ExprKind::Mock { target, replacement } => {
                let with = self.operand(*replacement);
                let function = self.function_symbol(&plain(*target), range);
                self.asm.emit_at(range, Op::Replace { dst, with, function });
            }
            ExprKind::Unary { op, operand } => self.unary(id, *op, *operand, dst),
            ExprKind::Binary { op, left, right } => self.binary(id, *op, (*left, *right), dst),
            ExprKind::Unwrap(optional) => {
                let (src, ty) = (self.operand(*optional), self.ty(id));
                self.asm.emit_at(range, Op::Unwrap { a: src });
                self.asm.copy(dst, after(src, content_offset(&ty)), width(&ty));
            }
            ExprKind::Wrap(content) => {
                let offset = content_offset(&self.ty(*content));
                self.lower_to(*content, after(dst, offset));
                if offset > 0 {
                    self.asm.emit(Op::LoadInt { dst, value: 1 });
                }
            }
            ExprKind::Assign { target, op, value } => self.assign(id, *target, *op, *value),
            _ => self.asm.emit_at(range, Op::Unreachable {}),
        }
        if *self.ty(id) == Ty::Never {
            self.asm.emit(Op::Unreachable {});
        }
    }

    pub(super) fn literal(&mut self, literal: &Literal, ty: &Ty<'db>, dst: Slot) {
        match literal {
            Literal::Unit => {}
            Literal::Null => self.asm.emit(Op::Clear { dst, count: width(ty) as u16 }),
            Literal::Bool(value) => self.asm.emit(Op::LoadInt { dst, value: (*value).into() }),
            Literal::Int(value) => self.asm.emit(Op::LoadInt { dst, value: *value }),
            Literal::Real(bits) => self.asm.emit(Op::LoadReal { dst, bits: *bits }),
            Literal::Text(text) => self.asm.load_text(dst, text),
        }
    }

    /// Evaluates `items` into consecutive slots.
    fn fill(&mut self, items: &[ExprId], mut dst: Slot) {
        for &item in items {
            self.lower_to(item, dst);
            dst = after(dst, self.width(item));
        }
    }

    fn list(&mut self, id: ExprId, items: &[ExprId], dst: Slot) {
        let (ty, range) = (self.ty(id), self.range(id));
        let item_ty = ty.parts().first().unwrap_or(&Ty::Error);
        let item_width = width(item_ty);
        let chunk_size = (CHUNK / item_width.max(1) as usize).max(1);
        let item = self.type_symbol(item_ty.clone());
        let gather = |this: &mut Self, chunk: &[ExprId], dst: Slot| {
            let scope = this.asm.scope();
            let items = this.asm.allocate(item_width * chunk.len() as u32);
            this.fill(chunk, items);
            this.asm.emit_at(range, Op::NewList { dst, items, count: chunk.len() as u16, item });
            this.asm.close(scope);
        };
        let mut chunks = items.chunks(chunk_size);
        gather(self, chunks.next().unwrap_or_default(), dst);
        if chunks.len() == 0 {
            return;
        }
        let both = [ty.clone().into_owned(), ty.clone().into_owned()];
        let signature = self.type_symbol(Ty::function(both, Ty::Unit));
        let args = self.asm.allocate(2);
        self.asm.copy(args, dst, 1);
        for chunk in chunks {
            gather(self, chunk, after(args, 1));
            self.asm.emit(Op::CallNative { dst, args, native: Native::ListExtend, signature });
        }
    }

    fn map(&mut self, id: ExprId, entries: &[ExprId], dst: Slot) {
        let (ty, range) = (self.type_symbol_of(id), self.range(id));
        self.asm.emit_at(range, Op::NewMap { dst, ty });
        for &[key, value] in entries.as_chunks().0 {
            let scope = self.asm.scope();
            let (key, value) = (self.operand_before(key, &[value]), self.operand(value));
            self.asm.emit_at(range, Op::SetEntry { map: dst, key, value, ty });
            self.asm.close(scope);
        }
    }

    fn interpolation(&mut self, parts: &[ExprId], dst: Slot, range: TextRange) {
        if parts.len() > CHUNK {
            let (first, second) = parts.split_at(parts.len() / 2);
            let (a, b) = (self.asm.allocate(1), self.asm.allocate(1));
            for (half, dst) in [(first, a), (second, b)] {
                let scope = self.asm.scope();
                self.interpolation(half, dst, range);
                self.asm.close(scope);
            }
            return self.asm.emit_at(range, Op::Concat { dst, a, b });
        }
        if let [only] = *parts {
            return self.show(only, dst);
        }
        let texts = self.asm.allocate(parts.len() as u32);
        for (offset, &part) in (0..).zip(parts) {
            self.show(part, after(texts, offset));
        }
        self.asm.emit_at(range, Op::ConcatAll { dst, texts, count: parts.len() as u16 });
    }

    fn show(&mut self, id: ExprId, dst: Slot) {
        if *self.ty(id) == Ty::Text {
            return self.lower_to(id, dst);
        }
        let scope = self.asm.scope();
        let (src, ty) = (self.operand(id), self.type_symbol_of(id));
        self.asm.emit_at(self.range(id), Op::Show { dst, src, ty });
        self.asm.close(scope);
    }
}
