//! Picks the quickest form of an instruction, once all layouts and addresses are known.

use super::image::{FunctionId, Image};
use super::instruction::Op;
use super::native::Native;
use super::types::TypeId;

#[inline]
pub fn specialise(op: Op, image: &Image) -> Op {
    let width = |ty: u32| image.types.width(TypeId(ty));
    let is_word = |ty: u32| width(ty) == 1;
    let word_offset = |global: u32| {
        let global = &image.globals[global as usize];
        is_word(global.ty.0).then_some(global.offset)
    };
    match op {
        Op::Call { dst, args, function } => {
            Op::Enter { dst, args, function, entry: image.function(FunctionId(function)).entry }
        }
        Op::LoadFunction { dst, function } => {
            let id = FunctionId(function);
            Op::LoadBare { dst, word: image.function_word(id, image.function(id).entry) }
        }
        Op::Return { count: 0, .. } => Op::ReturnNothing {},
        Op::Return { src, count: 1 } => Op::ReturnWord { src },
        Op::Return { src, count: 2 } => Op::ReturnPair { src },
        Op::GetGlobal { dst, global } => {
            word_offset(global).map_or(op, |offset| Op::GetGlobalWord { dst, global, offset })
        }
        Op::SetGlobal { src, global } => {
            word_offset(global).map_or(op, |offset| Op::SetGlobalWord { src, global, offset })
        }
        Op::New { dst, fields, variant, ty } => {
            let layout = image.types.content_id(TypeId(ty), variant);
            let width = image.types.layouts[layout as usize].width() as u16;
            Op::Allocate { dst, fields, variant, width, layout }
        }
        Op::GetItem { dst, list, index, item } if is_word(item) => {
            Op::GetWord { dst, list, index, item }
        }
        Op::SetItem { list, index, src, item } if is_word(item) => {
            Op::SetWord { list, index, src, item }
        }
        Op::GetItem { dst, list, index, item } if width(item) == 2 => {
            Op::GetPair { dst, list, index, item }
        }
        Op::SetItem { list, index, src, item } if width(item) == 2 => {
            Op::SetPair { list, index, src, item }
        }
        Op::CallNative {
            dst,
            args,
            native: native @ (Native::ListRemoveFirst | Native::ListRemoveLast),
            signature,
        } => {
            let (parameters, result) = image.types.signature(TypeId(signature));
            let item = image.types.content(parameters[0], 0).width() as u16;
            let (front, flag) =
                ((native == Native::ListRemoveFirst).into(), width(result.0) as u16 - item);
            Op::Pop { dst, list: args, front, flag, width: item, signature }
        }
        Op::Push { list, src, item } if is_word(item) => Op::PushWord { list, src, item },
        Op::NextItem { dst, list, state, item, target } if is_word(item) => {
            Op::NextWord { dst, list, state, item, target }
        }
        _ => op,
    }
}
