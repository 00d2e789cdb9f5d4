//! Joins functions into an image. Ids are handed out before their definitions are known, so that
//! functions and types can refer to each other in any order.

use std::ops::Range;

use smol_str::SmolStr;

use super::function::{Function, Variable};
use super::image::{
    Counter, FileId, FunctionId, Global, GlobalId, Image, Linked, Origin, Place, Site, SourceFile,
};
use super::instruction::{Label, Op, Operand};
use super::specialise::specialise;
use super::types::{Type, TypeId};

pub struct Linker {
    image: Image,
    /// The functions whose code is not placed yet, and so has relative labels.
    pending: Vec<FunctionId>,
    /// How many globals have their offset.
    placed_globals: usize,
    /// The functions that `simular` names.
    replaceable: Vec<FunctionId>,
}

impl Default for Linker {
    fn default() -> Self {
        Self::extending(&Image { code: vec![Op::Leave {}], ..Image::default() })
    }
}

impl Linker {
    /// Goes on from a debug image, keeping its ids, to add an expression for the debugger.
    pub fn extending(image: &Image) -> Self {
        Self {
            image: image.clone(),
            pending: Vec::new(),
            placed_globals: image.globals.len(),
            replaceable: Vec::new(),
        }
    }

    pub fn add_file(&mut self, file: SourceFile) -> FileId {
        self.image.files.push(file);
        FileId(self.image.files.len() as u32 - 1)
    }

    pub fn declare_type(&mut self) -> TypeId {
        self.image.types.declare()
    }

    pub fn define_type(&mut self, id: TypeId, ty: Type) {
        self.image.types.define(id, ty);
    }

    pub fn declare_function(&mut self) -> FunctionId {
        self.image.functions.push(Linked {
            name: SmolStr::default(),
            signature: TypeId(0),
            origin: Origin { file: FileId(0), offset: 0.into() },
            frame_size: 0,
            has_captures: false,
            entry: 0,
            code: 0..0,
            marks: 0..0,
            handlers: 0..0,
            variables: 0..0,
        });
        FunctionId(self.image.functions.len() as u32 - 1)
    }

    /// `initialiser` takes nothing, and its result type is the global's.
    pub fn add_global(&mut self, name: SmolStr, initialiser: FunctionId) -> GlobalId {
        self.image.globals.push(Global { name, initialiser, ty: TypeId(0), offset: 0 });
        GlobalId(self.image.globals.len() as u32 - 1)
    }

    /// `symbols[s]` is the number inside the function, global or type id that symbol `s` means.
    pub fn define(&mut self, id: FunctionId, function: &Function, origin: Origin, symbols: &[u32]) {
        let image = &mut self.image;
        let marks = function.marks.iter().map(|m| (m.at, Place { range: m.range, inlined: 0 }));
        let resolved = |v: &Variable| Variable { ty: symbols[v.ty as usize], ..v.clone() };
        let code = append(&mut image.code, function.code.iter().copied());
        image.functions[id.0 as usize] = Linked {
            name: function.name.clone(),
            signature: TypeId(symbols[function.signature as usize]),
            origin,
            frame_size: function.frame_size,
            has_captures: function.has_captures,
            entry: code.start,
            code: code.clone(),
            marks: append(&mut image.marks, marks),
            handlers: append(&mut image.handlers, function.handlers.iter().cloned()),
            variables: append(&mut image.variables, function.variables.iter().map(resolved)),
        };
        let first_text = append(&mut image.texts, function.texts.iter().cloned()).start;
        for (label, address) in (0..).zip(code.start as usize..code.end as usize) {
            let op = &mut self.image.code[address];
            op.operands(|operand| match operand {
                Operand::Function(symbol) | Operand::Global(symbol) | Operand::Type(symbol) => {
                    *symbol = symbols[*symbol as usize];
                }
                Operand::Text(text) => *text += first_text,
                _ => {}
            });
            match *op {
                Op::Replace { function, .. } => self.replaceable.push(FunctionId(function)),
                Op::Count { counter } => {
                    let counter = self.add_counter(id, label, counter);
                    self.image.code[address] = Op::Count { counter };
                }
                _ => {}
            }
        }
        self.pending.push(id);
    }

    fn add_counter(&mut self, function: FunctionId, label: Label, number: u32) -> u32 {
        let Origin { file, offset } = self.image.origin(function);
        let range = self.image.place(function, label).unwrap_or_default().range + offset;
        self.image.counters.push(Counter { function, number, site: Site { file, range } });
        self.image.counters.len() as u32 - 1
    }

    /// All that was declared must be defined by now. `optimise` allows inlining and the like,
    /// which a debug image cannot have.
    pub fn finish(mut self, optimise: bool) -> Image {
        self.image.types.lay_out();
        self.place_globals();
        self.replaceable.sort_unstable();
        self.replaceable.dedup();
        if optimise {
            crate::optimise::optimise(&mut self.image, &self.replaceable);
        }
        for function in std::mem::take(&mut self.replaceable) {
            self.add_redirect(function);
        }
        for id in std::mem::take(&mut self.pending) {
            self.place(id);
        }
        self.image.by_address.sort();
        if cfg!(debug_assertions)
            && let Err(fault) = self.image.verify()
        {
            panic!("{fault}");
        }
        self.image
    }

    fn place_globals(&mut self) {
        let end = |image: &Image, global: &Global| {
            global.offset + 1 + image.types.width(global.ty) as u32
        };
        for index in self.placed_globals..self.image.globals.len() {
            let image = &mut self.image;
            let offset = image.globals[..index].last().map_or(0, |previous| end(image, previous));
            let ty = image.result_type(image.globals[index].initialiser);
            let global = &mut image.globals[index];
            (global.offset, global.ty) = (offset, ty);
        }
    }

    fn add_redirect(&mut self, target: FunctionId) {
        let id = self.declare_function();
        let code = append(&mut self.image.code, [Op::Redirect { function: target.0 }]);
        let original = &mut self.image.functions[target.0 as usize];
        original.entry = code.start;
        let empty = 0..0;
        self.image.functions[id.0 as usize] = Linked {
            code,
            marks: empty.clone(),
            handlers: empty.clone(),
            variables: empty,
            ..original.clone()
        };
        self.pending.push(id);
    }

    fn place(&mut self, id: FunctionId) {
        let code = self.image.function(id).code.clone();
        self.image.by_address.push((code.start, id));
        for address in code.start as usize..code.end as usize {
            let mut op = specialise(self.image.code[address], &self.image);
            if let Some(target) = op.target_mut() {
                *target += code.start;
            }
            self.image.code[address] = op;
        }
    }
}

/// Adds to a table, and says where.
pub(crate) fn append<T>(table: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Range<u32> {
    let start = table.len() as u32;
    table.extend(items);
    start..table.len() as u32
}
