//! Which slots an instruction reads and writes, and with what kind of word.

use std::iter::repeat_n;

use super::function::Handler;
use super::image::{FunctionId, Image, part};
use super::instruction::{Label, Op, Operand, Slot};
use super::layout::RANGE_WIDTH;
use super::types::{Kind, TypeId};

/// A function's code, with what is needed to understand it.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub image: &'a Image,
    pub function: FunctionId,
    pub code: &'a [Op],
    /// What to take from a jump's target to get a label.
    pub start: u32,
    pub handlers: &'a [Handler],
    pub frame_size: usize,
}

/// The kinds of a run of slots: `head`, and then `tail` so many times.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    head: &'a [Kind],
    tail: &'a [Kind],
    times: usize,
    /// The kinds only give the width, and the words may be of any.
    untyped: bool,
}

impl<'a> Run<'a> {
    const EMPTY: Self = Self::of(&[]);

    const fn of(head: &'a [Kind]) -> Self {
        Self { head, tail: &[], times: 0, untyped: false }
    }

    fn repeated(tail: &'a [Kind], times: impl Into<usize>) -> Self {
        Self { tail, times: times.into(), ..Self::EMPTY }
    }

    fn untyped(width: u16) -> Self {
        Self { untyped: true, ..Self::repeated(&[Kind::Int], width) }
    }

    pub fn width(self) -> usize {
        self.head.len() + self.tail.len() * self.times
    }

    pub fn kinds(self) -> impl Iterator<Item = Option<Kind>> + 'a {
        let kinds = self.head.iter().chain(repeat_n(self.tail, self.times).flatten());
        kinds.map(move |kind| (!self.untyped).then_some(*kind))
    }
}

fn single(kind: Kind) -> Run<'static> {
    Run::of(match kind {
        Kind::Int => &[Kind::Int],
        Kind::Real => &[Kind::Real],
        Kind::Ref => &[Kind::Ref],
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    /// Read, and then written with the same kind.
    Update,
}

impl<'a> Body<'a> {
    /// A function whose code has been placed.
    pub fn placed(image: &'a Image, function: FunctionId) -> Self {
        let linked = image.function(function);
        Self {
            image,
            function,
            code: image.code_of(function),
            start: linked.code.start,
            handlers: part(&image.handlers, &linked.handlers),
            frame_size: linked.frame_size.into(),
        }
    }

    pub fn target(&self, op: Op) -> Option<Label> {
        op.target().map(|target| target.wrapping_sub(self.start))
    }

    pub fn parameters(&self) -> &'a [Kind] {
        &self.image.types.content(self.image.function(self.function).signature, 0).kinds
    }

    pub fn result(&self) -> &'a [Kind] {
        &self.image.types.value(self.image.result_type(self.function)).kinds
    }

    /// Visits each operand that is a slot, which the visitor may change.
    #[inline]
    pub fn slots(&self, op: &mut Op, mut visit: impl FnMut(&mut Slot, Access, Run<'a>)) {
        let is_walk = is_walk(*op);
        let (original, mut runs) = (*op, None);
        let mut run = || {
            runs.get_or_insert_with(|| self.runs(original).into_iter()).next().unwrap_or(Run::EMPTY)
        };
        op.operands(|operand| match operand {
            Operand::Int(slot) => visit(slot, Access::Read, single(Kind::Int)),
            Operand::Real(slot) => visit(slot, Access::Read, single(Kind::Real)),
            Operand::Ref(slot) => visit(slot, Access::Read, single(Kind::Ref)),
            Operand::Any(slot) => visit(slot, Access::Read, Run::untyped(1)),
            Operand::ToInt(slot) => visit(slot, Access::Write, single(Kind::Int)),
            Operand::ToReal(slot) => visit(slot, Access::Write, single(Kind::Real)),
            Operand::ToRef(slot) => visit(slot, Access::Write, single(Kind::Ref)),
            Operand::Counter(slot) => visit(slot, Access::Update, single(Kind::Int)),
            Operand::From(slot) if is_walk => visit(slot, Access::Update, run()),
            Operand::From(slot) => visit(slot, Access::Read, run()),
            Operand::To(slot) => visit(slot, Access::Write, run()),
            _ => {}
        });
    }

    /// Visits each slot that is read, with the kind that it must have.
    pub fn reads(&self, op: Op, visit: impl FnMut(usize, Option<Kind>)) {
        self.each_slot(op, |access| access != Access::Write, visit);
    }

    /// Visits each slot that is overwritten. Only a move and a clear give no kind.
    pub fn writes(&self, op: Op, visit: impl FnMut(usize, Option<Kind>)) {
        self.each_slot(op, |access| access == Access::Write, visit);
    }

    fn each_slot(
        &self,
        mut op: Op,
        wanted: impl Fn(Access) -> bool,
        mut visit: impl FnMut(usize, Option<Kind>),
    ) {
        self.slots(&mut op, |first, access, run| {
            if wanted(access) {
                (usize::from(*first)..).zip(run.kinds()).for_each(|(slot, kind)| visit(slot, kind));
            }
        });
    }

    /// The runs of an instruction's `From` and `To` operands, in order.
    fn runs(&self, op: Op) -> [Run<'a>; 2] {
        let types = &self.image.types;
        let kinds = |ty: u32| &*types.value(TypeId(ty)).kinds;
        let value = |ty: u32| Run::of(kinds(ty));
        let one = |run| [run, Run::EMPTY];
        let call =
            |ty: TypeId| [value(types.signature(ty).1.0), Run::of(&types.content(ty, 0).kinds)];
        let entry = |ty: u32| types.content(TypeId(ty), 0);
        let key = |ty: u32| Run::of(&entry(ty).kinds[1..=entry(ty).key_width]);
        let mapped = |ty: u32| &entry(ty).kinds[1 + entry(ty).key_width..];
        let state = Run::of(&[Kind::Int; 2]);
        match op {
            Op::Clear { count, .. } => one(Run::untyped(count)),
            Op::Move { .. } | Op::MoveTwo { .. } => [Run::untyped(1); 2],
            Op::RangeSteps { .. } => [Run::of(&[Kind::Int; RANGE_WIDTH]); 2],
            Op::Iterate { .. } => one(state),
            Op::NextItem { item, .. } | Op::NextWord { item, .. } => [value(item), state],
            Op::NextEntry { ty, .. } => [Run::of(&entry(ty).kinds[1..]), state],
            Op::NextChar { .. } => [single(Kind::Ref), state],
            Op::Call { function, .. } | Op::Enter { function, .. } => {
                let callee = self.image.function(FunctionId(function));
                let [result, args] = call(callee.signature);
                [result, Run { tail: &[Kind::Ref], times: callee.has_captures.into(), ..args }]
            }
            Op::Pop { signature, .. }
            | Op::CallClosure { signature, .. }
            | Op::CallNative { signature, .. } => call(TypeId(signature)),
            Op::Return { .. } | Op::ReturnWord { .. } | Op::ReturnPair { .. } => {
                one(Run::of(self.result()))
            }
            Op::GetGlobal { global, .. }
            | Op::SetGlobal { global, .. }
            | Op::GetGlobalWord { global, .. }
            | Op::SetGlobalWord { global, .. } => {
                one(value(self.image.globals[global as usize].ty.0))
            }
            Op::New { variant, ty, .. } => one(Run::of(&types.content(TypeId(ty), variant).kinds)),
            Op::Allocate { layout, .. } => one(Run::of(&types.layouts[layout as usize].kinds)),
            Op::GetField { kind, .. } => one(single(kind)),
            Op::GetTwoFields { kind, kind2, .. } => [single(kind), single(kind2)],
            Op::NewList { count, item, .. } => one(Run::repeated(kinds(item), count)),
            Op::GetItem { item, .. }
            | Op::SetItem { item, .. }
            | Op::Push { item, .. }
            | Op::GetWord { item, .. }
            | Op::GetPair { item, .. }
            | Op::SetPair { item, .. }
            | Op::GetFieldWord { item, .. }
            | Op::GetWordNear { item, .. }
            | Op::SetWord { item, .. }
            | Op::PushWord { item, .. } => one(value(item)),
            Op::GetEntry { ty, .. } => [Run::of(mapped(ty)), key(ty)],
            Op::FindEntry { ty, .. } => {
                let flag: &[Kind] = if entry(ty).needs_flag { &[Kind::Int] } else { &[] };
                [Run { head: flag, ..Run::repeated(mapped(ty), 1_usize) }, key(ty)]
            }
            Op::SetEntry { ty, .. } => [key(ty), Run::of(mapped(ty))],
            Op::HasKey { ty, .. } | Op::AddKey { ty, .. } => one(key(ty)),
            Op::ConcatAll { count, .. } => one(Run::repeated(&[Kind::Ref], count)),
            Op::NewClosure { ty, .. } | Op::Show { ty, .. } => one(value(ty)),
            Op::Equal { ty, .. } | Op::Compare { ty, .. } => [value(ty); 2],
            _ => [Run::EMPTY; 2],
        }
    }
}

/// Whether this is a `Next…`, which updates its state, and writes only when it jumps.
pub fn is_walk(op: Op) -> bool {
    matches!(
        op,
        Op::NextItem { .. } | Op::NextWord { .. } | Op::NextEntry { .. } | Op::NextChar { .. }
    )
}
