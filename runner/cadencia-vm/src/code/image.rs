//! A linked program. It never changes, so all the VMs of a run share one.
#![allow(unused_variables)]

use std::sync::Arc;

use text_size::{TextRange, TextSize};

use super::types::{Type, TypeId};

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

/// One [`Op::Count`](crate::Op::Count).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Counter {
    pub function: FunctionId,
    /// The number that the compiler gave it.
    pub number: u32,
    pub site: Site,
}

#[derive(Debug)]
pub struct Image {}

impl Image {
    pub fn file(&self, id: FileId) -> &SourceFile {
        todo!()
    }

    pub fn files(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        std::iter::empty()
    }

    pub fn ty(&self, id: TypeId) -> &Type {
        todo!()
    }

    /// The type as source text.
    pub fn type_name(&self, id: TypeId) -> String {
        todo!()
    }

    pub fn functions(&self) -> impl Iterator<Item = FunctionId> {
        std::iter::empty()
    }

    pub fn function_name(&self, id: FunctionId) -> &str {
        todo!()
    }

    pub fn origin(&self, id: FunctionId) -> Origin {
        todo!()
    }

    pub fn parameters(&self, id: FunctionId) -> &[TypeId] {
        todo!()
    }

    /// Each global, with its name and its initialiser.
    pub fn globals(&self) -> impl Iterator<Item = (GlobalId, &str, FunctionId)> {
        std::iter::empty()
    }

    /// Each statement of a debug image, with the address that a breakpoint on it has.
    pub fn statements(&self) -> impl Iterator<Item = (u32, Site)> {
        std::iter::empty()
    }

    /// Each counter of a coverage image. [`Vm::counts`](crate::Vm::counts) gives indexes into this.
    pub fn counters(&self) -> &[Counter] {
        todo!()
    }

    pub fn disassemble(&self, id: FunctionId) -> String {
        todo!()
    }

    /// Checks every function, and describes the first fault. Debug builds do so when linking.
    pub fn verify(&self) -> Result<(), String> {
        todo!()
    }
}
