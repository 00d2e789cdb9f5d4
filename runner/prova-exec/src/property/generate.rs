//! Random inputs, which start small, grow, and lean to the values where bugs are.

use std::collections::HashMap;

use cadencia_vm::Type;
use fastrand::Rng;

use super::Constants;
use super::form::{Form, FormId, Forms};
use super::input::{Input, PLAIN, real_atom};

/// Sizes go from 1 to this, and then start again.
pub(super) const LARGEST: usize = 100;
const PARTS_FOR_EACH_SIZE: usize = 4;

const EDGE_INTEGERS: [i64; 6] = [0, 1, -1, i64::MAX, i64::MIN, i64::MAX - 1];
const EDGE_REALS: [f64; 12] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.1,
    f64::EPSILON,
    f64::MIN_POSITIVE,
    f64::MAX,
    f64::MIN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::NAN,
];
const PUNCTUATION: &str = " \n\t\r\"\\'$,.;:-_/{}()[]<>&%#*+=";
/// Accents, letters whose case changes their length, a combining mark, odd spaces, and the ends of
/// each width of UTF-8.
const UNUSUAL: &str =
    "éçãÁßİ\u{301}\u{a0}\u{200b}\u{feff}\0\u{7f}\u{80}\u{7ff}\u{800}日😀\u{10ffff}";

/// Each input has one. Were every value free to be extreme, nearly every long list would hold one
/// that overflows or that `suponha` refuses, and no ordinary list would be tested.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Temper {
    /// Small numbers that are not negative, and plain characters.
    Tame,
    /// Numbers of either sign, and punctuation.
    Ordinary,
    Wild,
}

/// `number` is its place among the property's inputs.
pub(super) fn generate(
    forms: &Forms,
    constants: &Constants,
    rng: &mut Rng,
    size: usize,
    number: u64,
) -> Input {
    let turn = (number % 3 == 2).then_some((number / 3) as usize);
    let temper = [Temper::Tame, Temper::Ordinary, Temper::Wild, Temper::Wild][rng.usize(..4)];
    let mut generator =
        Generator { forms, constants, rng, size, temper, turn, made: HashMap::new() };
    generator.input(forms.root, size * PARTS_FOR_EACH_SIZE)
}

struct Generator<'a> {
    forms: &'a Forms,
    constants: &'a Constants,
    rng: &'a mut Rng,
    size: usize,
    temper: Temper,
    /// Every third input takes the next of the edges in turn. By chance alone, a hundred inputs
    /// would often miss the one that matters.
    turn: Option<usize>,
    /// Some earlier parts of this input. Chance alone would hardly ever give two that are equal.
    made: HashMap<FormId, Vec<Input>>,
}

impl Generator<'_> {
    /// `spare` is how many parts it may have beyond those of the smallest, so recursion ends.
    fn input(&mut self, form: FormId, spare: usize) -> Input {
        if let Some(earlier) = self.repeated(form, spare) {
            return earlier;
        }
        let input = match self.forms.form(form) {
            // A huge range would only be a long wait.
            Form::Integer if self.forms.ty(form).is_none() => Input::leaf(form, self.small()),
            _ if let Some(edge) = self.edge(form) => Input::leaf(form, edge),
            Form::Integer => Input::leaf(form, self.integer()),
            Form::Real => Input::leaf(form, real_atom(self.real())),
            Form::Character => Input::leaf(form, self.character() as i64),
            Form::Choice(all) => self.choice(form, all, spare),
            Form::Sequence(item) => Input { form, atom: 0, parts: self.items(form, *item, spare) },
        };
        let made = self.made.entry(form).or_default();
        if made.len() < 8 {
            made.push(input.clone());
        }
        input
    }

    /// The first number or character of an input whose turn it is, and half of the others.
    fn edge(&mut self, form: FormId) -> Option<i64> {
        let turn = self.turn.filter(|_| !self.made.contains_key(&form) || self.rng.bool())?;
        let Constants { integers, reals, .. } = self.constants;
        let edges: Vec<i64> = match self.forms.form(form) {
            Form::Integer => EDGE_INTEGERS.iter().chain(integers).copied().collect(),
            Form::Real => EDGE_REALS.iter().chain(reals).copied().map(real_atom).collect(),
            Form::Character => {
                UNUSUAL.chars().chain(PUNCTUATION.chars()).map(|it| it as i64).collect()
            }
            _ => return None,
        };
        Some(edges[turn % edges.len()])
    }

    fn repeated(&mut self, form: FormId, spare: usize) -> Option<Input> {
        let made = self.made.get(&form).filter(|_| self.rng.u8(..6) == 0)?;
        let mut earlier = self.rng.choice(made)?.clone();
        if matches!(self.forms.form(form), Form::Integer) {
            earlier.atom = self.near(earlier.atom);
        }
        Some(earlier).filter(|it| it.size() <= self.forms.least(form) + spare)
    }

    fn choice(&mut self, form: FormId, all: &[Vec<FormId>], spare: usize) -> Input {
        let (forms, room) = (self.forms, self.forms.least(form) + spare);
        // A little beyond the room, or a variant with many fields would never be in a long list.
        let fits = |parts: &[FormId]| {
            let least = forms.least_with(parts);
            least <= room || (least <= room + 8 && parts.iter().all(|&it| self.is_scalar(it)))
        };
        let fitting: Vec<usize> = (0..all.len()).filter(|&index| fits(&all[index])).collect();
        let mut index = fitting[self.rng.usize(..fitting.len())];
        // Or half of all trees would be a lone leaf.
        if all[index].is_empty() {
            index = fitting[self.rng.usize(..fitting.len())];
        }
        let last = all[index].iter().rposition(|&part| !self.is_scalar(part));
        let mut spare = room.saturating_sub(forms.least_with(&all[index]));
        let mut parts = Vec::new();
        // Uneven shares, and what one part leaves going to the next, give deep trees as well as full ones.
        for (position, &part) in all[index].iter().enumerate() {
            let share = if Some(position) == last { spare } else { self.rng.usize(..=spare) };
            let input = self.input(part, share);
            spare = spare.saturating_sub(input.size() - forms.least(part));
            parts.push(input);
        }
        Input { form, atom: index as i64, parts }
    }

    fn is_scalar(&self, form: FormId) -> bool {
        match self.forms.form(form) {
            Form::Choice(all) => all.iter().all(Vec::is_empty),
            Form::Sequence(_) => false,
            _ => true,
        }
    }

    fn items(&mut self, form: FormId, item: FormId, spare: usize) -> Vec<Input> {
        let least = self.forms.least(item);
        if least > super::form::MOST_PARTS {
            return Vec::new();
        }
        let is_text = self.forms.is(form, &Type::Text);
        // A text has nothing inside that could grow, so it can always have a few characters.
        let most = if is_text { spare.max(4) } else { spare / least }.min(self.size);
        let count = match self.rng.u8(..8) {
            0 => self.rng.usize(..=most.min(1)),
            1..=4 => self.rng.usize(..=most.min(8)),
            _ => self.rng.usize(..=most),
        };
        let share = spare.saturating_sub(count * least) / count.max(1);
        let mut items: Vec<Input> = (0..count).map(|_| self.input(item, share)).collect();
        if is_text && self.rng.u8(..4) == 0 {
            self.splice_constant(item, &mut items);
        } else if matches!(self.forms.form(item), Form::Integer) && self.rng.u8(..8) == 0 {
            items.sort_by_key(|item| item.atom);
        }
        items
    }

    fn splice_constant(&mut self, character: FormId, items: &mut Vec<Input>) {
        let Some(text) = self.rng.choice(&self.constants.texts) else { return };
        let at = self.rng.usize(..=items.len());
        let replaced = if self.rng.bool() { 0..items.len() } else { at..at };
        items.splice(replaced, text.chars().map(|it| Input::leaf(character, it as i64)));
    }

    fn small(&mut self) -> i64 {
        let most = if self.rng.bool() { self.size.min(5) } else { self.size } as i64;
        self.rng.i64(if self.temper == Temper::Tame { 0 } else { -most }..=most)
    }

    fn near(&mut self, integer: i64) -> i64 {
        integer.saturating_add([0, 0, 1, -1][self.rng.usize(..4)])
    }

    fn integer(&mut self) -> i64 {
        match (self.rng.u8(..10), self.temper) {
            (0..=2, _) if let Some(&constant) = self.rng.choice(&self.constants.integers) => {
                self.near(constant)
            }
            (3, Temper::Tame) => self.rng.i64(0..=100 * self.size as i64),
            (3, _) => self.rng.i64(-1_000_000..=1_000_000),
            (4..=6, Temper::Wild) => EDGE_INTEGERS[self.rng.usize(..EDGE_INTEGERS.len())],
            (7, Temper::Wild) => {
                let power = if self.rng.bool() { 1 } else { -1 } << self.rng.u32(2..63);
                self.near(power)
            }
            (8, Temper::Wild) => self.rng.i64(..) >> self.rng.u32(..48),
            _ => self.small(),
        }
    }

    fn real(&mut self) -> f64 {
        match (self.rng.u8(..10), self.temper) {
            (0 | 1, _) if let Some(&constant) = self.rng.choice(&self.constants.reals) => {
                [constant, constant, constant.next_up(), constant.next_down()][self.rng.usize(..4)]
            }
            (2, _) => self.integer() as f64,
            (3 | 4, _) => self.small() as f64 + f64::from(self.rng.u8(..100)) / 100.0,
            (5..=7, Temper::Wild) => EDGE_REALS[self.rng.usize(..EDGE_REALS.len())],
            (8, Temper::Wild) => f64::from_bits(self.rng.u64(..)),
            _ => self.small() as f64 + self.rng.f64(),
        }
    }

    fn character(&mut self) -> char {
        let alphabet = match (self.rng.u8(..10), self.temper) {
            (0..=2, Temper::Ordinary | Temper::Wild) => PUNCTUATION,
            (3..=5, Temper::Wild) => UNUSUAL,
            (6, Temper::Wild) => return self.rng.char(..),
            (7 | 8, _) => "ab 0",
            _ => PLAIN,
        };
        alphabet.chars().nth(self.rng.usize(..alphabet.chars().count())).unwrap_or('a')
    }
}
