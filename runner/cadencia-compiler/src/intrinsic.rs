//! What each `@nativa` function of the library turns into.

use cadencia_vm::Native;
use pulso_semantics::{Db, Decl, signature};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intrinsic {
    Native(Native),
    /// Of a library module. It is called through a function of its own, which `simular` can replace.
    Replaceable(Native),
    Instruction(Instruction),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Instruction {
    Length,
    TextLength,
    Push,
    FindEntry,
    HasKey,
    AddKey,
    NewSet,
    IntToReal,
    AbsReal,
    Sqrt,
    Show,
}

pub(crate) fn intrinsic<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Option<Intrinsic> {
    if decl.file(db).is_library(db) { library_intrinsic(db, decl) } else { None }
}

#[salsa::tracked(returns(copy))]
fn library_intrinsic<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Option<Intrinsic> {
    if !signature(db, decl).is_native {
        return None;
    }
    let name = decl.qualified_name(db);
    let instruction = match name.as_str() {
        "Lista.tamanho" | "Mapa.tamanho" | "Conjunto.tamanho" => Instruction::Length,
        "Texto.tamanho" => Instruction::TextLength,
        "Lista.adicionar" => Instruction::Push,
        "Mapa.obter" => Instruction::FindEntry,
        "Mapa.contem" | "Conjunto.contem" => Instruction::HasKey,
        "Conjunto.adicionar" => Instruction::AddKey,
        "conjunto_vazio" => Instruction::NewSet,
        "Inteiro.real" => Instruction::IntToReal,
        "Real.abs" => Instruction::AbsReal,
        "Real.raiz" => Instruction::Sqrt,
        "texto" => Instruction::Show,
        _ => {
            let native = Native::from_name(&name)?;
            let is_of_module = decl.owner(db).is_none() && name.contains('.');
            return Some(match is_of_module {
                true => Intrinsic::Replaceable(native),
                false => Intrinsic::Native(native),
            });
        }
    };
    Some(Intrinsic::Instruction(instruction))
}
