//! The instruction set.
//!
//! **Slots.** A frame has up to 65,535 slots of one untagged word each, so no function needs a
//! second encoding. A value takes a run of consecutive slots, laid out as [`Type`](crate::Type)
//! says. An instruction reads all of its operands before it writes any, so they may overlap.
//!
//! **Calls.** The caller puts the arguments (the receiver first) in a run that starts at `args`,
//! and that slot becomes the callee's slot 0. A call therefore destroys every slot from `args` up,
//! and then writes the result at `dst`, which may be anywhere. A function may overwrite its
//! parameters. A closure finds itself in the slot after them.
//!
//! **References.** A function carries no maps for the collector. Each instruction says what kind
//! of word it writes, and the live references at any point follow from that by data flow. The one
//! rule, which the verifier holds, is that a slot is only read where every path has written the
//! same [`Kind`] to it.
//!
//! **Symbols.** Operands that name a function, global or type are indexes into a table of the
//! compiler's own, which [`Linker::define`](crate::Linker::define) replaces by ids.

use super::native::Native;
use super::types::Kind;
use crate::heap::word;

pub type Slot = u16;
/// The index of an instruction in its function.
pub type Label = u32;
/// An index into a function's table of symbols; after linking, the id itself.
pub type Symbol = u32;

/// Declares the role that an operand can have, as a type to use in the table below and as a
/// variant of [`Operand`].
macro_rules! roles {
    ($($(#[$doc:meta])* $role:ident: $type:ty,)*) => {
        mod role {
            use super::*;
            $(pub type $role = $type;)*
        }

        /// One field of an instruction. Linking, data flow and the disassembler work on these.
        pub(crate) enum Operand<'a> {
            $($(#[$doc])* $role(&'a mut $type),)*
        }
    };
}

roles! {
    /// A slot that is read as an integer.
    Int: Slot,
    Real: Slot,
    Ref: Slot,
    /// A slot that is read, whatever it holds.
    Any: Slot,
    /// A slot that is written with an integer.
    ToInt: Slot,
    ToReal: Slot,
    ToRef: Slot,
    /// An integer that is read and then written.
    Counter: Slot,
    /// The start of a run that is read. Its layout depends on the other operands.
    From: Slot,
    /// The start of a run that is written.
    To: Slot,
    Target: Label,
    Function: Symbol,
    Global: Symbol,
    Type: Symbol,
    /// An index into the function's texts.
    Text: u32,
    /// The number of a coverage counter in its function.
    Tally: u32,
    /// A number that the linker worked out.
    #[expect(dead_code, reason = "only the interpreter reads it")]
    Index: u32,
    Small: u16,
    Short: i16,
    Long: i64,
    /// The bits of a real.
    Float: u64,
    Word: u64,
    Holds: Kind,
    Builtin: Native,
}

macro_rules! instructions {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $role:ident),* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($(#[$doc])* $name { $($field: role::$role),* },)*
        }

        impl Op {
            pub(crate) fn name(&self) -> &'static str {
                match self {
                    $(Self::$name { .. } => stringify!($name),)*
                }
            }

            #[inline]
            pub(crate) fn operands<'a>(&'a mut self, mut visit: impl FnMut(Operand<'a>)) {
                match self {
                    $(Self::$name { $($field),* } => { $(visit(Operand::$role($field));)* })*
                }
            }
        }
    };
}

// In each instruction, the operands that are written come first.
instructions! {
    // Constants and moves.

    /// Also a `Logico`, which is 0 or 1.
    LoadInt { dst: ToInt, value: Long }
    LoadReal { dst: ToReal, bits: Float }
    /// A text too long for [`Op::short_text`].
    LoadText { dst: ToRef, text: Text }
    /// A reference that needs no heap. Made by [`Op::short_text`] and [`Op::bare_variant`].
    LoadBare { dst: ToRef, word: Word }
    /// A function that captures nothing, as a value.
    LoadFunction { dst: ToRef, function: Function }
    /// Zeroes `count` slots. Zero fits every kind, and is `nulo` in every optional layout.
    Clear { dst: To, count: Small }
    Move { dst: To, src: From }

    // Integers. Overflow, division by zero and a shift outside 0..64 are runtime errors.

    Add { dst: ToInt, a: Int, b: Int }
    Sub { dst: ToInt, a: Int, b: Int }
    Mul { dst: ToInt, a: Int, b: Int }
    Div { dst: ToInt, a: Int, b: Int }
    Rem { dst: ToInt, a: Int, b: Int }
    AddImm { dst: ToInt, a: Int, b: Long }
    MulImm { dst: ToInt, a: Int, b: Long }
    DivImm { dst: ToInt, a: Int, b: Long }
    RemImm { dst: ToInt, a: Int, b: Long }
    Neg { dst: ToInt, a: Int }
    And { dst: ToInt, a: Int, b: Int }
    Or { dst: ToInt, a: Int, b: Int }
    Xor { dst: ToInt, a: Int, b: Int }
    Shl { dst: ToInt, a: Int, b: Int }
    Shr { dst: ToInt, a: Int, b: Int }
    AndImm { dst: ToInt, a: Int, b: Long }
    /// With 1 this is `!`, and with -1 it is `~`.
    XorImm { dst: ToInt, a: Int, b: Long }

    // Reals.

    AddReal { dst: ToReal, a: Real, b: Real }
    SubReal { dst: ToReal, a: Real, b: Real }
    MulReal { dst: ToReal, a: Real, b: Real }
    DivReal { dst: ToReal, a: Real, b: Real }
    RemReal { dst: ToReal, a: Real, b: Real }
    NegReal { dst: ToReal, a: Real }
    AbsReal { dst: ToReal, a: Real }
    Sqrt { dst: ToReal, a: Real }
    IntToReal { dst: ToReal, a: Int }

    // Branches. For `>` and `>=`, swap the operands. A comparison's value is made by branching.

    Jump { target: Target }
    /// Taken for `falso`, and for the first slot of any `nulo`.
    JumpZero { a: Any, target: Target }
    JumpNotZero { a: Any, target: Target }
    /// Compares words: integers, booleans, or enums where one side has no fields.
    JumpEq { a: Any, b: Any, target: Target }
    JumpNe { a: Any, b: Any, target: Target }
    JumpLt { a: Int, b: Int, target: Target }
    JumpLe { a: Int, b: Int, target: Target }
    JumpEqImm { a: Int, b: Long, target: Target }
    JumpNeImm { a: Int, b: Long, target: Target }
    JumpLtImm { a: Int, b: Long, target: Target }
    JumpLeImm { a: Int, b: Long, target: Target }
    JumpGtImm { a: Int, b: Long, target: Target }
    JumpGeImm { a: Int, b: Long, target: Target }
    JumpEqReal { a: Real, b: Real, target: Target }
    JumpNeReal { a: Real, b: Real, target: Target }
    JumpLtReal { a: Real, b: Real, target: Target }
    JumpLeReal { a: Real, b: Real, target: Target }
    /// Not the same as `b <= a`, since either may be `NaN`.
    JumpNotLtReal { a: Real, b: Real, target: Target }
    JumpNotLeReal { a: Real, b: Real, target: Target }
    JumpEqText { a: Ref, b: Ref, target: Target }
    JumpNeText { a: Ref, b: Ref, target: Target }
    JumpLtText { a: Ref, b: Ref, target: Target }
    JumpLeText { a: Ref, b: Ref, target: Target }
    JumpVariant { a: Ref, variant: Small, target: Target }
    JumpNotVariant { a: Ref, variant: Small, target: Target }
    /// Followed by `count` jumps, one for each variant of the enum. Takes that of `a`.
    Switch { a: Ref, count: Small }

    // Loops. Each stands at the bottom of its loop and jumps back for another turn.

    /// Adds one to `counter`, and jumps if it is below `end`.
    LoopBelow { counter: Counter, end: Int, target: Target }
    /// Unless `counter` is `last`, adds `step` to it and jumps.
    LoopUntil { counter: Counter, last: Int, step: Int, target: Target }
    /// Writes four integers: whether the `Intervalo` has items, its first, its last and its step.
    RangeSteps { dst: To, range: From }
    /// Prepares two integer slots for a walk over a list, map, set or text. Then jump to `Next…`.
    Iterate { state: To, over: Ref }
    /// If the list has another item, writes it and jumps. Fails if the size has changed.
    NextItem { dst: To, list: Ref, state: From, item: Type, target: Target }
    /// The same for a map (the key, then the value) or a set. `ty` is the collection's type.
    NextEntry { dst: To, map: Ref, state: From, ty: Type, target: Target }
    NextChar { dst: To, text: Ref, state: From, target: Target }

    // Calls and errors.

    Call { dst: To, args: From, function: Function }
    /// `closure` may be any slot. `signature` is its function type.
    CallClosure { dst: To, args: From, closure: Ref, signature: Type }
    /// `signature` is the function type of this use of the native. Destroys no slot.
    CallNative { dst: To, args: From, native: Builtin, signature: Type }
    /// Returns the run of `count` slots, which may be none.
    Return { src: From, count: Small }
    /// `x!`: fails if this, the first slot of an optional, is zero.
    Unwrap { a: Any }
    /// Ends a path that the checker proved is never taken, such as after a call that gives `Nunca`.
    Unreachable {}

    // Globals. Both instructions run the initialiser first, if it has not run.

    GetGlobal { dst: To, global: Global }
    SetGlobal { src: From, global: Global }
    /// `simular`: from now on `function` is the closure `with`. Gives the original.
    Replace { dst: ToRef, with: Ref, function: Function }

    // Records, enums, cells and closures.

    /// A record, a cell (both with `variant` 0) or a variant with fields.
    New { dst: ToRef, fields: From, variant: Small, ty: Type }
    /// `ty` is the type of the captured run: a tuple, or that of the only capture.
    NewClosure { dst: ToRef, captures: From, function: Function, ty: Type }
    /// One word of an object. `offset` counts slots; a closure's captures start at 1.
    GetField { dst: To, object: Ref, offset: Small, kind: Holds }
    SetField { object: Ref, offset: Small, src: Any }

    // Lists, maps and sets.

    /// A list of the `count` items in a run, which may be none.
    NewList { dst: ToRef, items: From, count: Small, item: Type }
    /// The size of a list, map or set.
    Length { dst: ToInt, of: Ref }
    GetItem { dst: To, list: Ref, index: Int, item: Type }
    SetItem { list: Ref, index: Int, src: From, item: Type }
    Push { list: Ref, src: From, item: Type }
    /// `+` on lists.
    JoinLists { dst: ToRef, a: Ref, b: Ref }
    /// An empty map or set. Here and below, `ty` is the collection's type.
    NewMap { dst: ToRef, ty: Type }
    /// `m[k]`, which fails without the key.
    GetEntry { dst: To, map: Ref, key: From, ty: Type }
    /// `m.obter(k)`, which writes a `V?`.
    FindEntry { dst: To, map: Ref, key: From, ty: Type }
    SetEntry { map: Ref, key: From, value: From, ty: Type }
    /// `contem` of a map or set.
    HasKey { dst: ToInt, map: Ref, key: From, ty: Type }
    /// `adicionar` of a set, which says whether the key was new.
    AddKey { dst: ToInt, set: Ref, key: From, ty: Type }

    // Texts.

    TextLength { dst: ToInt, text: Ref }
    GetChar { dst: ToRef, text: Ref, index: Int }
    /// `+` on texts.
    Concat { dst: ToRef, a: Ref, b: Ref }
    /// Joins a run of `count` texts.
    ConcatAll { dst: ToRef, texts: From, count: Small }
    /// `texto(v)`.
    Show { dst: ToRef, src: From, ty: Type }

    // Any type.

    /// Structural `==`.
    Equal { dst: ToInt, a: From, b: From, ty: Type }
    /// Structural order, as -1, 0 or 1.
    Compare { dst: ToInt, a: From, b: From, ty: Type }

    // Only in the compile modes that need them.

    /// The start of a statement, where the debugger may pause.
    Statement {}
    /// Counts one pass, for coverage.
    Count { counter: Tally }

    // The rest are made by the linker. First, forms of the above with a look-up done in advance
    // or a width that is known.

    Enter { dst: To, args: From, function: Function, entry: Index }
    ReturnNothing {}
    ReturnWord { src: From }
    ReturnPair { src: From }
    GetGlobalWord { dst: To, global: Global, offset: Index }
    SetGlobalWord { src: From, global: Global, offset: Index }
    Allocate { dst: ToRef, fields: From, variant: Small, width: Small, layout: Index }
    GetWord { dst: To, list: Ref, index: Int, item: Type }
    SetWord { list: Ref, index: Int, src: From, item: Type }
    PushWord { list: Ref, src: From, item: Type }
    GetPair { dst: To, list: Ref, index: Int, item: Type }
    SetPair { list: Ref, index: Int, src: From, item: Type }
    /// `remover_ultimo`, or with `front`, `remover_primeiro`. `flag` is 1 if the result needs one.
    Pop { dst: To, list: Ref, front: Small, flag: Small, width: Small, signature: Type }
    NextWord { dst: To, list: Ref, state: From, item: Type, target: Target }
    /// What calls to a function that `simular` names go through.
    Redirect { function: Function }
    /// Where a call that the VM itself made returns to.
    Leave {}

    // Then those that the optimiser makes, each of which does what two or three others would.

    MoveTwo { dst: To, dst2: To, src: Any, src2: Any }
    Min { dst: ToInt, a: Int, b: Int }
    Max { dst: ToInt, a: Int, b: Int }
    Abs { dst: ToInt, a: Int }
    ShlImm { dst: ToInt, a: Int, count: Small }
    ShrImm { dst: ToInt, a: Int, count: Small }
    /// Division by two to the power of `count`.
    DivPower { dst: ToInt, a: Int, count: Small }
    RemPower { dst: ToInt, a: Int, count: Small }
    AddRealImm { dst: ToReal, a: Real, b: Float }
    MulRealImm { dst: ToReal, a: Real, b: Float }
    /// `a + b * c`, rounded after each operation.
    AddProduct { dst: ToReal, a: Real, b: Real, c: Real }
    SubProduct { dst: ToReal, a: Real, b: Real, c: Real }
    AddRealField { dst: ToReal, a: Real, object: Ref, offset: Small }
    SubRealField { dst: ToReal, a: Real, object: Ref, offset: Small }
    MulRealField { dst: ToReal, a: Real, object: Ref, offset: Small }
    AddToField { object: Ref, offset: Small, src: Int }
    AddImmToField { object: Ref, offset: Small, b: Long }
    AddRealToField { object: Ref, offset: Small, src: Real }
    SubRealFromField { object: Ref, offset: Small, src: Real }
    GetTwoFields { dst: To, dst2: To, object: Ref, offset: Small, offset2: Small, kind: Holds, kind2: Holds }
    /// The size of the collection in a field.
    FieldLength { dst: ToInt, object: Ref, offset: Small }
    /// An item of the list in a field.
    GetFieldWord { dst: To, object: Ref, offset: Small, index: Int, item: Type }
    /// `list[index + by]`.
    GetWordNear { dst: To, list: Ref, index: Int, by: Short, item: Type }
    SetWordImm { list: Ref, index: Int, value: Long }
    PushImm { list: Ref, value: Long }
    /// Adds `step` to `counter`, and jumps if it is at most `last`.
    LoopBy { counter: Counter, step: Int, last: Int, target: Target }
    JumpEqBare { a: Ref, word: Word, target: Target }
    JumpNeBare { a: Ref, word: Word, target: Target }
    /// Taken if `index` is less than the collection's size.
    JumpWithin { index: Int, of: Ref, target: Target }
    JumpBeyond { index: Int, of: Ref, target: Target }
}

const _: () = assert!(size_of::<Op>() == 16);

impl Op {
    /// Loads a text that fits in the reference itself, if this one does.
    pub fn short_text(dst: Slot, text: &str) -> Option<Self> {
        word::short_text(text.as_bytes()).map(|word| Self::LoadBare { dst, word })
    }

    /// Loads a variant that has no fields.
    pub fn bare_variant(dst: Slot, variant: u16) -> Self {
        Self::LoadBare { dst, word: word::bare_variant(variant) }
    }

    /// Where this instruction may jump, for patching.
    pub fn target_mut(&mut self) -> Option<&mut Label> {
        let mut found = None;
        self.operands(|operand| {
            if let Operand::Target(target) = operand {
                found = Some(target);
            }
        });
        found
    }

    pub(crate) fn target(mut self) -> Option<Label> {
        self.target_mut().copied()
    }

    /// Whether the next instruction can follow this one.
    pub(crate) fn falls_through(self) -> bool {
        !matches!(
            self,
            Self::Jump { .. }
                | Self::Return { .. }
                | Self::ReturnNothing {}
                | Self::ReturnWord { .. }
                | Self::ReturnPair { .. }
                | Self::Redirect { .. }
                | Self::Unreachable {}
        )
    }

    /// For a call, the first of the slots that it destroys.
    pub(crate) fn destroys_from(self) -> Option<Slot> {
        match self {
            Self::Call { args, .. } | Self::Enter { args, .. } | Self::CallClosure { args, .. } => {
                Some(args)
            }
            _ => None,
        }
    }
}
