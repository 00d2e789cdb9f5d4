//! A generated input as a plain tree, and the ways from it to the VM's values and to a file.

use cadencia_vm::{Parts, Type, Value};

use super::Example;
use super::form::{Form, FormId, Forms, MOST_PARTS};
use crate::Steps;

/// The characters that read best in a counterexample, simplest first.
pub(super) const PLAIN: &str = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ ";
/// No generated input is deeper, so a stored one that is has been damaged.
const DEEPEST: usize = 2 * MOST_PARTS;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Input {
    pub(super) form: FormId,
    /// An integer, a real's bits, a character's code, or which alternative of a choice it is.
    pub(super) atom: i64,
    pub(super) parts: Vec<Input>,
}

impl Input {
    pub(super) fn leaf(form: FormId, atom: i64) -> Self {
        Self { form, atom, parts: Vec::new() }
    }

    pub(super) fn real(&self) -> f64 {
        f64::from_bits(self.atom.cast_unsigned())
    }

    fn character(&self) -> char {
        char::from_u32(self.atom as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
    }

    pub(super) fn size(&self) -> usize {
        1 + self.parts.iter().map(Self::size).sum::<usize>()
    }
}

pub(super) fn real_atom(real: f64) -> i64 {
    real.to_bits().cast_signed()
}

impl Forms {
    pub(super) fn smallest(&self, form: FormId) -> Input {
        match self.form(form) {
            Form::Character => Input::leaf(form, 'a' as i64),
            Form::Choice(all) => {
                let index = (0..all.len()).min_by_key(|&index| self.least_with(&all[index]));
                let index = index.expect("a form with inputs has an alternative");
                let parts = all[index].iter().map(|&part| self.smallest(part)).collect();
                Input { form, atom: index as i64, parts }
            }
            _ => Input::leaf(form, 0),
        }
    }

    /// `steps` as an ordinary case, whose arguments are those of `example`.
    pub(super) fn pinned(&self, steps: &Steps, example: &Example) -> Steps {
        let input = self.decode(&example.input).expect("the example is of these forms");
        Steps {
            arguments: Some(self.values(&input.parts).into()),
            world_seed: Some(example.world_seed),
            property: None,
            ..steps.clone()
        }
    }

    pub(super) fn values<'a>(&self, inputs: impl IntoIterator<Item = &'a Input>) -> Vec<Value> {
        inputs.into_iter().map(|input| self.value(input)).collect()
    }

    fn value(&self, input: &Input) -> Value {
        let ty = self.ty(input.form).expect("only a whole value is asked for");
        let make = |parts: Parts| Value::new(&self.image, ty, parts);
        let parts = input.parts.iter();
        match self.image.ty(ty) {
            Type::Integer => make(Parts::Integer(input.atom)),
            Type::Real => make(Parts::Real(input.real())),
            Type::Boolean => make(Parts::Boolean(input.atom != 0)),
            Type::Text => make(Parts::Text(&parts.map(Input::character).collect::<String>())),
            Type::Range => make(Parts::Range(input.parts[0].atom, input.parts[1].atom)),
            Type::Map(..) => make(Parts::Items(&self.values(parts.flat_map(|it| &it.parts)))),
            Type::Enum { .. } => make(Parts::Variant(input.atom as usize, &self.values(parts))),
            _ => make(Parts::Items(&self.values(parts))),
        }
    }

    /// The input as numbers. Of two inputs, the simpler is the one with fewer numbers, or else
    /// with the first smaller one. It is also what is stored, so it must not change.
    pub(super) fn encode(&self, input: &Input) -> Vec<u64> {
        let mut words = Vec::new();
        self.write(input, &mut words);
        words
    }

    fn write(&self, input: &Input, words: &mut Vec<u64>) {
        match self.form(input.form) {
            // 0, 1, -1, 2, -2 and so on.
            Form::Integer => {
                let negated = input.atom.wrapping_neg();
                words.push(((negated << 1) ^ (negated >> 63)).cast_unsigned());
            }
            // How hard it is to read, and then its magnitude with the sign last.
            Form::Real => {
                words.extend([oddness(input.real()), input.real().to_bits().rotate_left(1)])
            }
            Form::Character => {
                let rank = PLAIN.find(input.character());
                words.push(rank.unwrap_or(PLAIN.len() + input.atom as usize) as u64);
            }
            Form::Choice(_) => words.push(input.atom as u64),
            Form::Sequence(_) => words.push(input.parts.len() as u64),
        }
        input.parts.iter().for_each(|part| self.write(part, words));
    }

    pub(super) fn decode(&self, mut words: &[u64]) -> Option<Input> {
        self.read(self.root, &mut words, 0).filter(|_| words.is_empty())
    }

    fn read(&self, form: FormId, words: &mut &[u64], depth: usize) -> Option<Input> {
        let word = *words.split_off_first().filter(|_| depth < DEEPEST)?;
        let mut read = |part| self.read(part, words, depth + 1);
        let (atom, parts) = match self.form(form) {
            Form::Integer => {
                let negated = (word >> 1).cast_signed() ^ -(word & 1).cast_signed();
                (negated.wrapping_neg(), Vec::new())
            }
            Form::Real => (words.split_off_first()?.rotate_right(1).cast_signed(), Vec::new()),
            Form::Character => {
                let character = match word.checked_sub(PLAIN.len() as u64) {
                    Some(code) => char::from_u32(code.try_into().ok()?)?,
                    None => PLAIN.as_bytes()[word as usize].into(),
                };
                (character as i64, Vec::new())
            }
            Form::Choice(all) => {
                let parts = all.get(usize::try_from(word).ok()?)?.iter();
                (word as i64, parts.map(|&part| read(part)).collect::<Option<_>>()?)
            }
            Form::Sequence(item) => (0, (0..word).map(|_| read(*item)).collect::<Option<_>>()?),
        };
        Some(Input { form, atom, parts })
    }
}

/// Whole numbers first, then those that are short to write, and last what is no number.
fn oddness(real: f64) -> u64 {
    match real {
        _ if real.is_nan() => u64::MAX,
        _ if real.is_infinite() => u64::MAX - 1,
        _ if real.fract() == 0.0 => 0,
        _ => real.abs().to_string().len() as u64,
    }
}
