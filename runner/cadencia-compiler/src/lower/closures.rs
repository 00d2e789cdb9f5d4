//! Closures. One holds a copy of each variable that it captures, or of the variable's cell, and
//! copies them to its own slots when it is called.

use cadencia_vm::{Kind, Op, Slot};
use pulso_semantics::body::{Closure, LocalId};
use smol_str::SmolStr;
use text_size::TextRange;

use super::Lowerer;
use crate::assembler::after;
use crate::layout::width;
use crate::unit::{Stored, Symbol};

/// What a closure's function finds in the closure.
pub(super) struct Environment<'db> {
    closure: &'db Closure<'db>,
    /// How each of the closure's captures is kept.
    stored: Box<[Stored<'db>]>,
    function: cadencia_vm::Symbol,
}

impl<'db> Lowerer<'db> {
    pub(super) fn closure(&mut self, closure: &'db Closure<'db>, dst: Slot, range: TextRange) {
        let index = self.closures.len();
        self.closures.push(cadencia_vm::Function::default());
        let function = self.symbol(Symbol::Closure(index as u32));
        let stored = closure.captures.iter().map(|&local| self.stored(local)).collect();
        let environment = Environment { closure, stored, function };
        self.closures[index] = self.closure_function(&environment);
        if environment.width() == 0 {
            return self.asm.emit(Op::LoadFunction { dst, function });
        }
        let captures = self.asm.allocate(0);
        for (local, stored) in environment.captures() {
            let slot = self.asm.allocate(slots_of(stored));
            self.asm.copy(slot, self.locals[local.index()], slots_of(stored));
        }
        let ty = self.symbol(Symbol::Captures(environment.stored));
        self.asm.emit_at(range, Op::NewClosure { dst, captures, function, ty });
    }

    fn closure_function(&mut self, environment: &Environment<'db>) -> cadencia_vm::Function {
        let closure = environment.closure;
        let outer_code = std::mem::take(&mut self.asm);
        let outer_loop = self.innermost_loop.take();
        let outer_slots: Vec<_> =
            closure.captures.iter().map(|it| self.locals[it.index()]).collect();
        let signature = self.function(&closure.params, closure.body, Some(environment));
        for (local, slot) in closure.captures.iter().zip(outer_slots) {
            self.locals[local.index()] = slot;
        }
        self.innermost_loop = outer_loop;
        let name = match closure.itself {
            Some(local) => self.body[local].name.clone(),
            None => SmolStr::new_static("anônima"),
        };
        std::mem::replace(&mut self.asm, outer_code).finish(
            name,
            signature,
            environment.width() > 0,
        )
    }

    /// Starts a closure's function, whose parameters already have their slots.
    pub(super) fn open_environment(&mut self, environment: &Environment<'db>) {
        let object = self.asm.allocate(1);
        if let Some(itself) = environment.closure.itself {
            self.locals[itself.index()] = object;
            if environment.width() == 0 {
                self.asm.emit(Op::LoadFunction { dst: object, function: environment.function });
            }
        }
        let mut offset = 1;
        for (local, stored) in environment.captures() {
            let dst = self.asm.allocate(slots_of(stored));
            match stored {
                Stored::Value(ty) => self.load_fields(object, offset, ty, dst),
                Stored::Cell(_) => {
                    let offset = after(0, offset);
                    self.asm.emit(Op::GetField { dst, object, offset, kind: Kind::Ref });
                }
            }
            self.place_local(local, dst, true);
            offset += slots_of(stored);
        }
    }
}

impl<'db> Environment<'db> {
    fn captures(&self) -> impl Iterator<Item = (LocalId, &Stored<'db>)> {
        self.closure.captures.iter().copied().zip(&self.stored)
    }

    fn width(&self) -> u32 {
        self.stored.iter().map(slots_of).sum()
    }
}

fn slots_of(stored: &Stored<'_>) -> u32 {
    match stored {
        Stored::Value(ty) => width(ty),
        Stored::Cell(_) => 1,
    }
}
