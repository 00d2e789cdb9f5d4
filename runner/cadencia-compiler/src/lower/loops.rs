//! `enquanto` and `para`. The test stands at the bottom, so that a turn takes one jump.

use cadencia_vm::{Op, Slot};
use pulso_semantics::body::{ExprId, ExprKind, PatternId};
use pulso_semantics::{Literal, Ty};
use text_size::TextRange;

use super::{Destination, Loop, Lowerer};
use crate::assembler::after;
use crate::layout::width;

/// One `para`.
#[derive(Clone, Copy)]
struct Walk {
    labels: Loop,
    pattern: PatternId,
    body: ExprId,
    range: TextRange,
}

impl Lowerer<'_> {
    pub(super) fn while_loop(&mut self, id: ExprId, condition: ExprId, body: ExprId) {
        let labels = Loop { next: self.asm.label(), exit: self.asm.label() };
        let is_inverted = self.mode.optimises()
            && !matches!(
                self.body[condition].kind,
                ExprKind::Matches { .. } | ExprKind::Literal(Literal::Bool(true))
            );
        if is_inverted {
            let top = self.asm.enter_loop(labels.next);
            self.turn(labels, body);
            self.asm.place(labels.next);
            self.asm.mark(self.range(condition));
            self.branch(condition, true, top);
        } else {
            let (top, scope) = (self.asm.here(), self.asm.scope());
            self.require(condition, labels.exit);
            self.turn(labels, body);
            self.asm.close(scope);
            self.end_turn(labels, self.range(id));
            self.asm.jump(top);
        }
        self.asm.place(labels.exit);
    }

    pub(super) fn for_loop(&mut self, id: ExprId, pattern: PatternId, over: ExprId, body: ExprId) {
        let labels = Loop { next: self.asm.label(), exit: self.asm.label() };
        let walk = Walk { labels, pattern, body, range: self.range(id) };
        match self.body[over].kind {
            ExprKind::Range { start, end, is_inclusive } if self.mode.optimises() => {
                let counter = self.fresh(start);
                let bound = self.stable(end);
                if is_inclusive {
                    let step = self.asm.allocate(1);
                    self.asm.emit(Op::LoadInt { dst: step, value: 1 });
                    self.asm.branch(Op::JumpLt { a: bound, b: counter, target: labels.exit });
                    self.count_up(walk, counter, bound, Some(step));
                } else {
                    self.asm.branch(Op::JumpLe { a: bound, b: counter, target: labels.exit });
                    self.count_up(walk, counter, bound, None);
                }
            }
            _ if *self.ty(over) == Ty::Range => {
                let (range, dst) = (self.operand(over), self.asm.allocate(4));
                self.asm.emit_at(walk.range, Op::RangeSteps { dst, range });
                self.jump_on_word(dst, false, labels.exit);
                self.count_up(walk, after(dst, 1), after(dst, 2), Some(after(dst, 3)));
            }
            _ => self.walk_collection(walk, over),
        }
        self.asm.place(labels.exit);
    }

    /// Over a range that is not empty. With a `step`, `bound` is its last number.
    fn count_up(&mut self, walk: Walk, counter: Slot, bound: Slot, step: Option<Slot>) {
        let target = self.asm.here();
        let mut item = counter;
        // The debugger may set the variable, which must not derail the count.
        if !self.mode.optimises() {
            item = self.asm.allocate(1);
            self.asm.copy(item, counter, 1);
        }
        self.turn_with(walk, item);
        self.asm.branch(match step {
            Some(step) => Op::LoopUntil { counter, last: bound, step, target },
            None => Op::LoopBelow { counter, end: bound, target },
        });
    }

    fn walk_collection(&mut self, walk: Walk, collection: ExprId) {
        let (over, state) = (self.stable(collection), self.asm.allocate(2));
        let item_ty = self.pattern_ty(walk.pattern);
        let dst = self.asm.allocate(width(&item_ty));
        self.asm.emit_at(walk.range, Op::Iterate { state, over });
        let advance = self.asm.label();
        let target = self.asm.enter_loop(advance);
        self.turn_with(walk, dst);
        let op = match *self.ty(collection) {
            Ty::Text => Op::NextChar { dst, text: over, state, target },
            Ty::List(_) => {
                let item = self.type_symbol(item_ty.into_owned());
                Op::NextItem { dst, list: over, state, item, target }
            }
            _ => {
                Op::NextEntry { dst, map: over, state, ty: self.type_symbol_of(collection), target }
            }
        };
        self.asm.place(advance);
        self.asm.mark(walk.range);
        self.asm.branch(op);
    }

    fn turn_with(&mut self, walk: Walk, item: Slot) {
        let scope = self.asm.scope();
        self.bind(walk.pattern, item);
        self.turn(walk.labels, walk.body);
        self.asm.close(scope);
        self.end_turn(walk.labels, walk.range);
    }

    fn turn(&mut self, labels: Loop, body: ExprId) {
        let outer = self.innermost_loop.replace(labels);
        self.statement(body, Destination::Discard);
        self.innermost_loop = outer;
    }

    /// The debugger comes back to the loop's first line after each turn.
    fn end_turn(&mut self, labels: Loop, range: TextRange) {
        self.asm.place(labels.next);
        self.pause_point(range);
        self.asm.mark(range);
    }

    /// `pare` or `continue`.
    pub(super) fn leave_turn(&mut self, id: ExprId) {
        match self.innermost_loop {
            Some(labels) if self.body[id].kind == ExprKind::Break => self.asm.jump(labels.exit),
            Some(labels) => self.asm.jump(labels.next),
            None => self.asm.emit(Op::Unreachable {}),
        }
    }
}
