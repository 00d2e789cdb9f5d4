//! Joins functions into an image. Ids are handed out before their definitions are known, so that
//! functions and types can refer to each other in any order.
#![allow(unused_variables)]

use smol_str::SmolStr;

use super::function::Function;
use super::image::{FileId, FunctionId, GlobalId, Image, Origin, SourceFile};
use super::types::{Type, TypeId};

#[derive(Default)]
pub struct Linker {}

impl Linker {
    /// Goes on from a debug image, keeping its ids, to add an expression for the debugger.
    pub fn extending(image: &Image) -> Self {
        todo!()
    }

    pub fn add_file(&mut self, file: SourceFile) -> FileId {
        todo!()
    }

    pub fn declare_type(&mut self) -> TypeId {
        todo!()
    }

    pub fn define_type(&mut self, id: TypeId, ty: Type) {
        todo!()
    }

    pub fn declare_function(&mut self) -> FunctionId {
        todo!()
    }

    /// `initialiser` takes nothing, and its result type is the global's.
    pub fn add_global(&mut self, name: SmolStr, initialiser: FunctionId) -> GlobalId {
        todo!()
    }

    /// `symbols[s]` is the number inside the function, global or type id that symbol `s` means.
    pub fn define(&mut self, id: FunctionId, function: &Function, origin: Origin, symbols: &[u32]) {
        todo!()
    }

    /// All that was declared must be defined by now. `optimise` allows inlining and the like,
    /// which a debug image cannot have.
    pub fn finish(self, optimise: bool) -> Image {
        todo!()
    }
}
