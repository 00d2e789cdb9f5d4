//! Expressions that choose what runs next. Each passes its destination on to its branches.

use cadencia_vm::Op;
use pulso_semantics::body::{ExprId, ExprKind, PatternId};

use super::{Destination, Lowerer};
use crate::assembler::{Label, after};
use crate::layout::{content_offset, width};
use crate::{Mode, Probe};

impl Lowerer<'_> {
    /// Lowers `id` and says so, unless it is a plain `value`.
    pub(super) fn control_flow(&mut self, id: ExprId, destination: Destination) -> bool {
        match self.body[id].kind {
            ExprKind::Block { ref statements, tail } => {
                statements.iter().for_each(|&it| self.statement(it, Destination::Discard));
                self.maybe_statement(tail, destination);
            }
            ExprKind::If { condition, then, otherwise } => {
                self.conditional(id, condition, (then, otherwise), destination);
            }
            ExprKind::OrElse { optional, fallback } => {
                self.or_else(id, optional, fallback, destination);
            }
            ExprKind::Match { scrutinee, ref arms } => {
                self.choose(id, scrutinee, arms, destination)
            }
            ExprKind::Try { body, error, handler } => {
                self.attempt(body, error, handler, destination)
            }
            ExprKind::While { condition, body } => {
                self.while_loop(id, condition, body);
                self.deliver(0, 0, destination);
            }
            ExprKind::For { pattern, iterable, body } => {
                self.for_loop(id, pattern, iterable, body);
                self.deliver(0, 0, destination);
            }
            ExprKind::Break | ExprKind::Continue => self.leave_turn(id),
            ExprKind::Return(value) => self.lower(value, Destination::Return),
            ExprKind::NeverToAny(operand) => {
                self.lower(operand, Destination::Discard);
                self.asm.emit(Op::Unreachable {});
            }
            _ => return false,
        }
        true
    }

    /// A missing block is `()`.
    fn maybe_statement(&mut self, id: Option<ExprId>, destination: Destination) {
        match id {
            Some(id) => self.statement(id, destination),
            None => self.deliver(0, 0, destination),
        }
    }

    fn conditional(
        &mut self,
        id: ExprId,
        condition: ExprId,
        (then, otherwise): (ExprId, Option<ExprId>),
        destination: Destination,
    ) {
        let (is_false, end) = (self.asm.label(), self.asm.label());
        // A `?.` is spelled as a `se seja`, but its two ways are no statements of the user's.
        let is_written = self.range(then).start() > self.range(id).start();
        let way = |this: &mut Self, number: u32, branch: Option<ExprId>| {
            this.count(Probe::Branch(number), this.range(id));
            match branch {
                Some(branch) if !is_written => this.lower(branch, destination),
                _ => this.maybe_statement(branch, destination),
            }
        };
        let scope = self.asm.scope();
        self.require(condition, is_false);
        way(self, 0, Some(then));
        self.asm.close(scope);
        if otherwise.is_some() || self.mode == Mode::Coverage {
            self.asm.jump(end);
        }
        self.asm.place(is_false);
        way(self, 1, otherwise);
        self.asm.place(end);
    }

    /// Goes on if the condition holds, with what it binds in scope, and otherwise jumps to `fail`.
    pub(super) fn require(&mut self, condition: ExprId, fail: Label) {
        let ExprKind::Matches { pattern, value } = self.body[condition].kind else {
            return self.branch(condition, false, fail);
        };
        let slot = self.stable(value);
        self.test(pattern, slot, Some(fail));
    }

    fn or_else(
        &mut self,
        id: ExprId,
        optional: ExprId,
        fallback: ExprId,
        destination: Destination,
    ) {
        let (is_null, end) = (self.asm.label(), self.asm.label());
        let ty = self.ty(id);
        let offset = if ty == self.ty(optional) { 0 } else { content_offset(&ty) };
        let scope = self.asm.scope();
        let src = self.operand(optional);
        self.jump_on_word(src, false, is_null);
        self.count(Probe::Branch(0), self.range(id));
        self.deliver(after(src, offset), width(&ty), destination);
        self.asm.close(scope);
        self.asm.jump(end);
        self.asm.place(is_null);
        self.count(Probe::Branch(1), self.range(id));
        self.lower(fallback, destination);
        self.asm.place(end);
    }

    fn attempt(
        &mut self,
        body: ExprId,
        error: PatternId,
        handler: ExprId,
        destination: Destination,
    ) {
        let (start, end) = (self.asm.position(), self.asm.label());
        self.statement(body, destination);
        let covers = start..self.asm.position();
        self.asm.jump(end);
        let fields = self.asm.allocate(2);
        self.asm.start_handler(covers, fields);
        let ty = self.type_symbol(self.pattern_ty(error).into_owned());
        self.asm.emit_at(self.body[error].range, Op::New { dst: fields, fields, variant: 0, ty });
        let scope = self.asm.scope();
        self.bind(error, fields);
        self.statement(handler, destination);
        self.asm.close(scope);
        self.asm.place(end);
    }
}
