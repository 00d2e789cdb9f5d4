//! Builds images by hand. Every symbol is the id itself.

use std::sync::Arc;

use cadencia_vm::{
    Context, Function, FunctionId, Host, HostError, Image, Interrupt, Limits, Linker, Op, Origin,
    Reply, Request, SourceFile, Type, TypeId, Vm,
};

pub struct Assembly {
    pub linker: Linker,
    origin: Origin,
    symbols: Vec<u32>,
}

impl Assembly {
    pub fn new() -> Self {
        let mut linker = Linker::default();
        let file = linker.add_file(SourceFile {
            path: "a.pulso".into(),
            text: "".into(),
            is_library: false,
        });
        Self { linker, origin: Origin { file, offset: 0.into() }, symbols: (0..1 << 16).collect() }
    }

    pub fn ty(&mut self, ty: Type) -> TypeId {
        let id = self.linker.declare_type();
        self.linker.define_type(id, ty);
        id
    }

    pub fn function(&mut self, parameters: &[TypeId], result: TypeId, code: &[Op]) -> FunctionId {
        let signature = self.ty(Type::Function { parameters: parameters.into(), result }).0;
        let function = Function {
            name: "f".into(),
            signature,
            frame_size: 8,
            code: code.into(),
            ..Function::default()
        };
        let id = self.linker.declare_function();
        self.linker.define(id, &function, self.origin, &self.symbols);
        id
    }

    pub fn finish(self) -> Arc<Image> {
        Arc::new(self.linker.finish(false))
    }
}

pub fn vm(image: &Arc<Image>) -> Vm {
    Vm::new(Arc::clone(image), Limits::default(), Interrupt::default())
}

pub struct NoHost;

impl Host for NoHost {
    fn request(&mut self, request: Request<'_>, _: &Context<'_>) -> Result<Reply, HostError> {
        panic!("unexpected {request:?}")
    }
}
