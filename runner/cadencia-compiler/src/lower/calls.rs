//! Calls of functions, closures, constructors and the library's natives.

use cadencia_vm::{Native, Op, Slot};
use pulso_semantics::body::{Argument, Call, Callee, ExprId};
use pulso_semantics::{Decl, DeclKind, Instance, Ty, signature};
use text_size::TextRange;

use super::{Destination, Lowerer};
use crate::Mode;
use crate::assembler::after;
use crate::intrinsic::{Instruction, Intrinsic, intrinsic};
use crate::layout::width;

impl<'db> Lowerer<'db> {
    pub(super) fn call(&mut self, id: ExprId, call: &Call<'db>, dst: Slot) {
        let range = self.range(id);
        match &call.callee {
            Callee::Function(instance) => match intrinsic(self.db, instance.decl) {
                Some(Intrinsic::Instruction(instruction)) => {
                    self.instruction_call(id, instruction, &call.args, dst);
                }
                Some(Intrinsic::Native(native)) if self.assertion(native, call, range) => {}
                Some(Intrinsic::Native(native)) => self.native_call(id, native, &call.args, dst),
                Some(Intrinsic::Replaceable(_)) | None => {
                    let args = self.arguments(&call.args);
                    let function = self.function_symbol(instance, range);
                    self.asm.emit_at(range, Op::Call { dst, args, function });
                    if self.mode == Mode::Debug && self.may_run_user_code(instance, &call.args) {
                        self.return_point(id);
                    }
                }
            },
            Callee::Value(callee) => {
                let later: Vec<_> = call.args.iter().map(|arg| arg.value).collect();
                let closure = self.operand_before(*callee, &later);
                let (args, signature) = (self.arguments(&call.args), self.type_symbol_of(*callee));
                self.asm.emit_at(range, Op::CallClosure { dst, args, closure, signature });
                self.return_point(id);
            }
            Callee::Variant(variant) if call.args.is_empty() => {
                self.asm.emit(Op::bare_variant(dst, *variant as u16));
            }
            Callee::Variant(variant) => self.construct(id, *variant as u16, &call.args, dst),
            Callee::Record => self.construct(id, 0, &call.args, dst),
        }
    }

    fn may_run_user_code(&self, callee: &Instance<'db>, args: &[Argument]) -> bool {
        let db = self.db;
        let takes_closure = args.iter().any(|arg| self.ty(arg.value).as_function().is_some());
        let is_users = !callee.decl.file(db).is_library(db);
        takes_closure || (is_users && callee.decl.kind(db) != DeclKind::Default)
    }

    /// Where the debugger stops on stepping out of the call `id`.
    fn return_point(&mut self, id: ExprId) {
        self.pause_point(TextRange::empty(self.range(id).start()));
    }

    fn construct(&mut self, id: ExprId, variant: u16, args: &[Argument], dst: Slot) {
        let (fields, ty) = (self.arguments_in_place(args), self.type_symbol_of(id));
        self.asm.emit_at(self.range(id), Op::New { dst, fields, variant, ty });
    }

    /// Evaluates the arguments as written, into a new run in the order of their parameters.
    fn arguments(&mut self, args: &[Argument]) -> Slot {
        let first = self.asm.allocate(0);
        if args.is_sorted_by_key(|arg| arg.position) {
            args.iter().for_each(|arg| _ = self.fresh(arg.value));
            return first;
        }
        let mut slots = vec![0; args.len()];
        for index in parameter_order(args) {
            slots[index] = self.asm.allocate(self.width(args[index].value));
        }
        args.iter().zip(slots).for_each(|(arg, slot)| self.lower_to(arg.value, slot));
        first
    }

    /// For an instruction that destroys no slot, and so can read a lone argument where it is.
    fn arguments_in_place(&mut self, args: &[Argument]) -> Slot {
        match args {
            [only] => self.operand(only.value),
            _ => self.arguments(args),
        }
    }

    fn native_call(&mut self, id: ExprId, native: Native, args: &[Argument], dst: Slot) {
        let first = self.arguments_in_place(args);
        let types =
            parameter_order(args).into_iter().map(|at| self.ty(args[at].value).into_owned());
        let signature = Ty::function(types, self.ty(id).into_owned());
        self.call_native(native, signature, first, dst, self.range(id));
        if native == Native::Run {
            self.return_point(id);
        }
    }

    pub(super) fn call_native(
        &mut self,
        native: Native,
        signature: Ty<'db>,
        args: Slot,
        dst: Slot,
        range: TextRange,
    ) {
        let signature = self.type_symbol(signature);
        self.asm.emit_at(range, Op::CallNative { dst, args, native, signature });
    }

    /// None of these has more than a receiver and one parameter, so the order is as written.
    fn instruction_call(&mut self, id: ExprId, which: Instruction, args: &[Argument], dst: Slot) {
        let (first, second) = (args.first().map(|it| it.value), args.get(1).map(|it| it.value));
        let a = first.map_or(0, |first| self.operand_before(first, second.as_slice()));
        let b = second.map_or(0, |second| self.operand(second));
        let op = self.instruction(which, &self.ty(first.unwrap_or(id)), (a, b), dst);
        self.asm.emit_at(self.range(id), op);
    }

    /// `subject` is the type of the first argument, or of the result if there is none.
    fn instruction(
        &mut self,
        which: Instruction,
        subject: &Ty<'db>,
        (a, b): (Slot, Slot),
        dst: Slot,
    ) -> Op {
        let mut ty = || self.type_symbol(subject.clone());
        match which {
            Instruction::Length => Op::Length { dst, of: a },
            Instruction::TextLength => Op::TextLength { dst, text: a },
            Instruction::FindEntry => Op::FindEntry { dst, map: a, key: b, ty: ty() },
            Instruction::HasKey => Op::HasKey { dst, map: a, key: b, ty: ty() },
            Instruction::AddKey => Op::AddKey { dst, set: a, key: b, ty: ty() },
            Instruction::NewSet => Op::NewMap { dst, ty: ty() },
            Instruction::IntToReal => Op::IntToReal { dst, a },
            Instruction::AbsReal => Op::AbsReal { dst, a },
            Instruction::Sqrt => Op::Sqrt { dst, a },
            Instruction::Show => Op::Show { dst, src: a, ty: ty() },
            Instruction::Push => {
                let item = subject.parts().first().cloned().unwrap_or(Ty::Error);
                Op::Push { list: a, src: b, item: self.type_symbol(item) }
            }
        }
    }

    /// The body of a native that is a value or can be replaced. Gives its signature.
    pub(super) fn native_wrapper(
        &mut self,
        decl: Decl<'db>,
        does: Intrinsic,
    ) -> cadencia_vm::Symbol {
        let declared = signature(self.db, decl);
        let params = declared.receiver.iter().chain(declared.params.iter().map(|param| &param.ty));
        let params: Vec<_> = params.map(|ty| ty.substitute(self.type_args)).collect();
        let result = declared.result.substitute(self.type_args);
        let args = self.asm.allocate(params.iter().map(width).sum());
        let dst = self.asm.allocate(width(&result));
        let signature = self.type_symbol(Ty::function(params.clone(), result.clone()));
        let op = match does {
            Intrinsic::Native(native) | Intrinsic::Replaceable(native) => {
                Op::CallNative { dst, args, native, signature }
            }
            Intrinsic::Instruction(which) => {
                let subject = params.first().unwrap_or(&result);
                self.instruction(which, subject, (args, after(args, width(subject))), dst)
            }
        };
        self.asm.emit_at(TextRange::default(), op);
        if result != Ty::Never {
            self.deliver(dst, width(&result), Destination::Return);
        }
        signature
    }
}

/// The indexes of `args`, in the order of their parameters.
fn parameter_order(args: &[Argument]) -> Vec<usize> {
    let mut order: Vec<_> = (0..args.len()).collect();
    order.sort_by_key(|&index| args[index].position);
    order
}
