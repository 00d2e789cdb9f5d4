//! A linked program. It never changes, so all the VMs of a run share one.

use std::ops::Range;
use std::sync::Arc;

use smol_str::SmolStr;
use text_size::{TextRange, TextSize};

use super::function::{Handler, Variable};
use super::instruction::{Label, Op};
use super::layout::Types;
use super::roots::RootCache;
use super::types::{Type, TypeId};
use crate::heap::word;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GlobalId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// From the project's root, with `/`.
    pub path: Arc<str>,
    pub text: Arc<str>,
    pub is_library: bool,
}

/// Where the declaration that a function was compiled from starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub file: FileId,
    pub offset: TextSize,
}

/// A piece of source text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub file: FileId,
    pub range: TextRange,
}

/// One [`Op::Count`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Counter {
    pub function: FunctionId,
    /// The number that the compiler gave it.
    pub number: u32,
    pub site: Site,
}

// Every VM changes the count of its `Arc`, which must not share a cache line with what is read.
#[derive(Clone, Default)]
#[repr(align(64))]
pub struct Image {
    /// The code of all functions. Once placed, a jump's target is an index into this: an address.
    pub(crate) code: Vec<Op>,
    pub(crate) functions: Vec<Linked>,
    /// Where each function's code starts, in order.
    pub(crate) by_address: Vec<(u32, FunctionId)>,
    pub(crate) marks: Vec<(Label, Place)>,
    pub(crate) inlined: Vec<Inlined>,
    pub(crate) handlers: Vec<Handler>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) texts: Vec<SmolStr>,
    pub(crate) globals: Vec<Global>,
    pub(crate) counters: Vec<Counter>,
    pub(crate) types: Types,
    pub(crate) files: Vec<SourceFile>,
    pub(crate) roots: RootCache,
}

/// The address of the only [`Op::Leave`].
pub(crate) const LEAVE: u32 = 0;

/// A function in an image. Its ranges index the image's tables, whose labels stay relative.
#[derive(Clone, Debug)]
pub(crate) struct Linked {
    pub name: SmolStr,
    pub signature: TypeId,
    pub origin: Origin,
    pub frame_size: u16,
    pub has_captures: bool,
    /// Where calls go: its code, or its [`Op::Redirect`].
    pub entry: u32,
    pub code: Range<u32>,
    pub marks: Range<u32>,
    pub handlers: Range<u32>,
    pub variables: Range<u32>,
}

/// The source of an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    /// Relative to the origin of the function that it was written in.
    pub range: TextRange,
    /// If it was inlined, one more than an index into [`Image::inlined`].
    pub inlined: u32,
}

/// A call that was replaced by the callee's code.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inlined {
    pub callee: FunctionId,
    pub call: Place,
}

#[derive(Clone, Debug)]
pub(crate) struct Global {
    pub name: SmolStr,
    pub initialiser: FunctionId,
    pub ty: TypeId,
    /// In a VM's table of globals: of its state, which its value follows.
    pub offset: u32,
}

pub(crate) fn part<'a, T>(table: &'a [T], range: &Range<u32>) -> &'a [T] {
    &table[range.start as usize..range.end as usize]
}

impl Image {
    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    pub fn files(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        (0..).map(FileId).zip(&self.files)
    }

    pub fn ty(&self, id: TypeId) -> &Type {
        self.types.get(id)
    }

    /// The type as source text.
    pub fn type_name(&self, id: TypeId) -> String {
        self.types.name(id)
    }

    pub fn functions(&self) -> impl Iterator<Item = FunctionId> {
        let ids = (0..self.functions.len() as u32).map(FunctionId);
        ids.filter(|id| !matches!(self.code_of(*id), [Op::Redirect { .. }]))
    }

    pub fn function_name(&self, id: FunctionId) -> &str {
        &self.function(id).name
    }

    pub fn origin(&self, id: FunctionId) -> Origin {
        self.function(id).origin
    }

    pub fn parameters(&self, id: FunctionId) -> &[TypeId] {
        self.types.signature(self.function(id).signature).0
    }

    pub fn result_type(&self, id: FunctionId) -> TypeId {
        self.types.signature(self.function(id).signature).1
    }

    /// Each global, with its name and its initialiser.
    pub fn globals(&self) -> impl Iterator<Item = (GlobalId, &str, FunctionId)> {
        let ids = (0..).map(GlobalId);
        ids.zip(&self.globals).map(|(id, global)| (id, &*global.name, global.initialiser))
    }

    /// Each statement of a debug image, with the address that a breakpoint on it has.
    pub fn statements(&self) -> impl Iterator<Item = (u32, Site)> {
        let statements = (0..).zip(&self.code).filter(|(_, op)| matches!(op, Op::Statement {}));
        statements.filter_map(|(address, _)| Some((address, self.sites_at(address).next()?.1)))
    }

    /// Each counter of a coverage image. [`Vm::counts`](crate::Vm::counts) gives indexes into this.
    pub fn counters(&self) -> &[Counter] {
        &self.counters
    }

    #[inline]
    pub(crate) fn function(&self, id: FunctionId) -> &Linked {
        &self.functions[id.0 as usize]
    }

    pub(crate) fn code_of(&self, id: FunctionId) -> &[Op] {
        part(&self.code, &self.function(id).code)
    }

    /// A function as a value, given where calls to it should go.
    #[inline]
    pub(crate) fn function_word(&self, id: FunctionId, entry: u32) -> u64 {
        word::function(entry, self.types.content(self.function(id).signature, 0).width() as u16)
    }

    /// The function that holds an address, and the label that the address has there.
    pub(crate) fn locate(&self, address: u32) -> Option<(FunctionId, Label)> {
        let after = self.by_address.partition_point(|(start, _)| *start <= address);
        let (start, id) = self.by_address[after.checked_sub(1)?];
        Some((id, address - start))
    }

    pub(crate) fn place(&self, id: FunctionId, label: Label) -> Option<Place> {
        let marks = part(&self.marks, &self.function(id).marks);
        let after = marks.partition_point(|(at, _)| *at <= label);
        marks.get(after.saturating_sub(1)).map(|(_, place)| *place)
    }

    /// The source of an instruction, and then that of each inlined call that it is in.
    pub(crate) fn sites_at(&self, address: u32) -> impl Iterator<Item = (FunctionId, Site)> {
        let found = self.locate(address);
        let mut next = found.and_then(|(id, label)| self.place(id, label));
        std::iter::from_fn(move || {
            let place = next?;
            let inlined = place.inlined.checked_sub(1).map(|index| self.inlined[index as usize]);
            next = inlined.map(|inlined| inlined.call);
            let function = inlined.map_or(found?.0, |inlined| inlined.callee);
            let Origin { file, offset } = self.origin(function);
            Some((function, Site { file, range: place.range + offset }))
        })
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Image").field("functions", &self.functions.len()).finish_non_exhaustive()
    }
}
