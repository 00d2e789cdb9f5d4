//! A function's code as text, for `prova bytecode` and for the verifier's reports.

use std::fmt::Write;

use super::effects::Body;
use super::image::{FunctionId, Image};
use super::instruction::{Op, Operand};
use super::types::TypeId;
use crate::heap::word::{self, Word};

impl Image {
    /// One line for each instruction and handler.
    pub fn disassemble(&self, id: FunctionId) -> String {
        let body = Body::placed(self, id);
        let mut text = String::new();
        for (label, op) in body.code.iter().enumerate() {
            let line = format!("{label:>4}  {:<16}{}", op.name(), self.operands(*op, body.start));
            let _ = writeln!(text, "{}", line.trim_end());
        }
        for handler in body.handlers {
            let (covers, target, dst) = (&handler.covers, handler.target, handler.dst);
            let _ = writeln!(text, "      {:<16}{covers:?}, r{dst}, -> {target}", "Handler");
        }
        text
    }

    fn operands(&self, mut op: Op, start: u32) -> String {
        use Operand::{Any, Counter, From, Int, Real, Ref, To, ToInt, ToReal, ToRef};
        let mut shown = Vec::new();
        op.operands(|operand| {
            shown.push(match operand {
                Int(slot) | Real(slot) | Ref(slot) | Any(slot) | Counter(slot) | From(slot)
                | To(slot) | ToInt(slot) | ToReal(slot) | ToRef(slot) => format!("r{slot}"),
                Operand::Target(target) => format!("-> {}", target.wrapping_sub(start)),
                Operand::Function(id) => self.function_name(FunctionId(*id)).to_owned(),
                Operand::Global(id) => self.globals[*id as usize].name.to_string(),
                Operand::Type(id) => self.type_name(TypeId(*id)),
                Operand::Text(index) => format!("{:?}", self.texts[*index as usize]),
                Operand::Tally(number) => number.to_string(),
                Operand::Small(number) => number.to_string(),
                Operand::Short(number) => number.to_string(),
                Operand::Long(number) => number.to_string(),
                Operand::Float(bits) => format!("{:?}", f64::from_bits(*bits)),
                Operand::Word(word) => self.bare(*word),
                Operand::Holds(kind) => format!("{kind:?}"),
                Operand::Builtin(native) => native.name().to_owned(),
                Operand::Index(_) => return,
            });
        });
        shown.join(", ")
    }

    fn bare(&self, bare: u64) -> String {
        match word::classify(bare) {
            Word::ShortText => {
                format!(
                    "{:?}",
                    String::from_utf8_lossy(&bare.to_le_bytes()[..word::short_len(bare)])
                )
            }
            Word::Function => self.name_at(word::entry(bare)).to_owned(),
            Word::Variant => format!("#{}", bare as u16),
            Word::Null | Word::Object => bare.to_string(),
        }
    }

    /// The name of the function that holds an address.
    pub(crate) fn name_at(&self, address: u32) -> &str {
        self.locate(address).map_or("", |(id, _)| self.function_name(id))
    }
}
