//! Builds one function: its instructions, labels, slots and source marks.
//!
//! Slots are a stack, and a call's arguments go on top of it. What cannot be reached is dropped as
//! it is emitted, so code after a `retorne` needs no care from its caller.

use cadencia_vm::{Function, Handler, Mark, Op, Slot, Symbol, Variable};
use smol_str::SmolStr;
use text_size::TextRange;

/// A place to jump to. Until [`Assembler::finish`], instructions hold its number as their target.
pub(crate) type Label = u32;

#[derive(Default)]
pub(crate) struct Assembler {
    code: Vec<Op>,
    marks: Vec<Mark>,
    texts: Vec<SmolStr>,
    handlers: Vec<Handler>,
    variables: Vec<Variable>,
    /// The indexes of the variables that are still in scope.
    open_variables: Vec<usize>,
    labels: Vec<LabelState>,
    is_dead: bool,
    top: u32,
    frame_size: u32,
}

#[derive(Clone, Copy, Default)]
struct LabelState {
    position: u32,
    is_used: bool,
}

/// The slots and variables in use at some point, to go back to.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    top: u32,
    open_variables: usize,
}

/// The slot `by` places after `slot`. It wraps only in a frame that is refused as too large.
pub(crate) fn after(slot: Slot, by: u32) -> Slot {
    slot.wrapping_add(by as Slot)
}

impl Assembler {
    /// With room for what a body of that many expressions usually needs.
    pub fn sized_for(expressions: usize) -> Self {
        let (code, marks) = (Vec::with_capacity(expressions), Vec::with_capacity(expressions / 2));
        Self { code, marks, ..Self::default() }
    }

    pub fn allocate(&mut self, count: u32) -> Slot {
        let first = self.top;
        self.top = first.saturating_add(count);
        self.frame_size = self.frame_size.max(self.top);
        first as Slot
    }

    pub fn is_oversized(&self) -> bool {
        self.frame_size >= u32::from(Slot::MAX)
    }

    pub fn scope(&self) -> Scope {
        Scope { top: self.top, open_variables: self.open_variables.len() }
    }

    pub fn close(&mut self, scope: Scope) {
        self.top = scope.top;
        let end = self.position();
        for index in self.open_variables.drain(scope.open_variables..) {
            self.variables[index].scope.end = end;
        }
    }

    pub fn name_variable(&mut self, name: SmolStr, ty: Symbol, slot: Slot, captured: bool) {
        let start = self.position();
        self.open_variables.push(self.variables.len());
        self.variables.push(Variable { name, ty, slot, scope: start..start, captured });
    }

    pub fn position(&self) -> u32 {
        self.code.len() as u32
    }

    pub fn is_dead(&self) -> bool {
        self.is_dead
    }

    pub fn emit(&mut self, op: Op) {
        if !self.is_dead {
            self.code.push(op);
            self.is_dead = matches!(op, Op::Return { .. } | Op::Unreachable {});
        }
    }

    /// For an instruction that can fail, call, allocate or be interrupted.
    pub fn emit_at(&mut self, range: TextRange, op: Op) {
        self.mark(range);
        self.emit(op);
    }

    /// Gives the next instructions their source.
    pub fn mark(&mut self, range: TextRange) {
        let at = self.position();
        match self.marks.last_mut() {
            _ if self.is_dead => {}
            Some(last) if last.at == at || last.range == range => last.range = range,
            _ => self.marks.push(Mark { at, range }),
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(LabelState::default());
        self.labels.len() as Label - 1
    }

    /// Emits an instruction that may jump.
    pub fn branch(&mut self, mut op: Op) {
        if let (false, Some(label)) = (self.is_dead, op.target_mut()) {
            self.labels[*label as usize].is_used = true;
            self.code.push(op);
        }
    }

    pub fn jump(&mut self, target: Label) {
        self.branch(Op::Jump { target });
        self.is_dead = true;
    }

    pub fn switch(&mut self, value: Slot, targets: &[Label]) {
        self.emit(Op::Switch { a: value, count: targets.len() as u16 });
        targets.iter().for_each(|&target| self.branch(Op::Jump { target }));
        self.is_dead = true;
    }

    pub fn place(&mut self, label: Label) {
        let position = self.position();
        let state = &mut self.labels[label as usize];
        state.position = position;
        self.is_dead &= !state.is_used;
    }

    /// Jumps to the test at the bottom of a loop, and gives the label of the body that follows.
    pub fn enter_loop(&mut self, test: Label) -> Label {
        let was_dead = self.is_dead;
        self.jump(test);
        self.is_dead = was_dead;
        self.here()
    }

    /// A label for jumping back to this point.
    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.place(label);
        label
    }

    /// Starts the handler of the instructions in `covers`, which gets the error at `dst`.
    pub fn start_handler(&mut self, covers: std::ops::Range<u32>, dst: Slot) {
        if !covers.is_empty() {
            self.handlers.push(Handler { covers, target: self.position(), dst });
            self.is_dead = false;
        }
    }

    pub fn copy(&mut self, dst: Slot, src: Slot, count: u32) {
        let offsets = (0..count).map(|index| if dst < src { index } else { count - 1 - index });
        for offset in offsets.filter(|_| dst != src) {
            self.emit(Op::Move { dst: after(dst, offset), src: after(src, offset) });
        }
    }

    pub fn load_text(&mut self, dst: Slot, text: &SmolStr) {
        let op = Op::short_text(dst, text).unwrap_or_else(|| {
            self.texts.push(text.clone());
            Op::LoadText { dst, text: self.texts.len() as u32 - 1 }
        });
        self.emit(op);
    }

    pub fn finish(mut self, name: SmolStr, signature: Symbol, has_captures: bool) -> Function {
        self.emit(Op::Unreachable {});
        self.close(Scope { top: 0, open_variables: 0 });
        if !self.labels.is_empty() {
            for target in self.code.iter_mut().filter_map(Op::target_mut) {
                *target = self.labels[*target as usize].position;
            }
        }
        self.variables.retain(|variable| !variable.scope.is_empty());
        Function {
            name,
            signature,
            has_captures,
            frame_size: self.frame_size as u16,
            code: self.code.into(),
            texts: self.texts.into(),
            marks: self.marks.into(),
            handlers: self.handlers.into(),
            variables: self.variables.into(),
        }
    }
}
