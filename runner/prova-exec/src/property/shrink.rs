//! Makes a failing input as simple as it can be while it still fails.
//!
//! Each pass proposes changes, and a proposal is tried only if it is simpler in the order of
//! [`Forms::encode`], so passes need not take care to end. Changing one part at a time gets stuck
//! where parts depend on each other (two equal numbers, a sum, an index into a list), which is what
//! the later passes are for.

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::form::{Form, Forms, MOST_PARTS};
use super::input::{Input, real_atom};

/// The passes over pairs of parts cost the square of this.
const MOST_PAIRED: usize = 24;
const SIMPLE_CHARACTERS: &str = "abc0A \né";

/// Whether a candidate fails in the same way, or that there is no time to find out.
pub(super) type Oracle<'a> = &'a mut dyn FnMut(&[u64]) -> ControlFlow<(), bool>;

/// Leaves the simplest failing input as the last one that `oracle` agreed to.
pub(super) fn shrink(forms: &Forms, input: Input, oracle: Oracle) -> ControlFlow<()> {
    let rank = forms.encode(&input);
    let mut shrinker = Shrinker { forms, best: input, rank, tried: HashSet::new(), oracle };
    loop {
        let before = shrinker.rank.clone();
        shrinker.each_part(|it, path| it.simplify(std::slice::from_ref(path)))?;
        shrinker.each_part(Shrinker::sort)?;
        shrinker.equal_parts()?;
        shrinker.item_and_integers()?;
        shrinker.pairs_of_integers()?;
        if shrinker.rank == before {
            return ControlFlow::Continue(());
        }
    }
}

/// The indexes that lead from the root to a part.
type Path = Vec<usize>;

struct Shrinker<'a> {
    forms: &'a Forms,
    best: Input,
    rank: Vec<u64>,
    /// Hashes of candidates.
    tried: HashSet<u64>,
    oracle: Oracle<'a>,
}

impl Shrinker<'_> {
    /// Says whether the input with that change took the place of the best.
    fn attempt(&mut self, change: impl FnOnce(&mut Input)) -> ControlFlow<(), bool> {
        let mut candidate = self.best.clone();
        change(&mut candidate);
        let rank = self.forms.encode(&candidate);
        let is_better = (rank.len(), &rank) < (self.rank.len(), &self.rank)
            && self.tried.insert(std::hash::BuildHasher::hash_one(self.tried.hasher(), &rank))
            && (self.oracle)(&rank)?;
        if is_better {
            (self.best, self.rank) = (candidate, rank);
        }
        ControlFlow::Continue(is_better)
    }

    /// Puts ever simpler values in all of `paths`, which hold equal ones.
    fn simplify(&mut self, paths: &[Path]) -> ControlFlow<()> {
        'again: loop {
            let part = self.best.at(&paths[0]).clone();
            for simpler in simpler(self.forms, &part) {
                let put = |root: &mut Input| {
                    paths.iter().for_each(|path| *root.at_mut(path) = simpler.clone());
                };
                if self.attempt(put)? {
                    continue 'again;
                }
            }
            return ControlFlow::Continue(());
        }
    }

    /// From the root down, so `pass` may change what is below the part that it is given.
    fn each_part(&mut self, pass: fn(&mut Self, &Path) -> ControlFlow<()>) -> ControlFlow<()> {
        let mut pending = vec![Path::new()];
        while let Some(path) = pending.pop() {
            pass(self, &path)?;
            let parts = (0..self.best.at(&path).parts.len()).rev();
            pending.extend(parts.map(|index| [&path[..], &[index]].concat()));
        }
        ControlFlow::Continue(())
    }

    /// Moves the simpler of the parts at `path` to the front.
    fn sort(&mut self, path: &Path) -> ControlFlow<()> {
        for end in 1..self.best.at(path).parts.len() {
            for index in (1..=end).rev() {
                let parts = &self.best.at(path).parts;
                if parts[index - 1].form != parts[index].form
                    || !self.attempt(|root| root.at_mut(path).parts.swap(index - 1, index))?
                {
                    break;
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn equal_parts(&mut self) -> ControlFlow<()> {
        let mut index = 0;
        loop {
            let paths = self.best.paths();
            let Some(part) = paths.get(index).map(|path| self.best.at(path)) else {
                return ControlFlow::Continue(());
            };
            let equal: Vec<Path> =
                paths.iter().filter(|path| self.best.at(path) == part).cloned().collect();
            if equal.len() > 1 && equal[0] == paths[index] {
                self.simplify(&equal)?;
            }
            index += 1;
        }
    }

    fn integers(&self) -> Vec<Path> {
        let is_integer =
            |it: &Path| matches!(self.forms.form(self.best.at(it).form), Form::Integer);
        self.best.paths().into_iter().filter(is_integer).take(MOST_PAIRED).collect()
    }

    /// Removes an item and lowers one integer or all, which may be indexes or a length.
    fn item_and_integers(&mut self) -> ControlFlow<()> {
        let is_item = |path: &Path| {
            let parent = path.split_last().map(|(_, parent)| self.best.at(parent).form);
            parent.is_some_and(|form| matches!(self.forms.form(form), Form::Sequence(_)))
        };
        let items: Vec<Path> = self.best.paths().into_iter().filter(is_item).collect();
        let integers = self.integers();
        for item in items.iter().take(MOST_PAIRED) {
            for lowered in integers.chunks(1).chain([&integers[..]]) {
                let change = |root: &mut Input| {
                    for path in lowered {
                        let atom = &mut root.at_mut(path).atom;
                        *atom -= atom.signum();
                    }
                    let (index, parent) = item.split_last().expect("an item has a parent");
                    root.at_mut(parent).parts.remove(*index);
                };
                if self.attempt(change)? {
                    return ControlFlow::Continue(());
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Lowers one integer and moves a later one as much, keeping their difference or their sum.
    fn pairs_of_integers(&mut self) -> ControlFlow<()> {
        let integers = self.integers();
        for (index, first) in integers.iter().enumerate() {
            for second in &integers[index + 1..] {
                while self.shift(first, second, i64::checked_sub)? {}
                while self.shift(first, second, i64::checked_add)? {}
            }
        }
        ControlFlow::Continue(())
    }

    fn shift(
        &mut self,
        first: &Path,
        second: &Path,
        follow: fn(i64, i64) -> Option<i64>,
    ) -> ControlFlow<(), bool> {
        let (one, other) = (self.best.at(first).atom, self.best.at(second).atom);
        for step in halves(one) {
            let Some(followed) = follow(other, step) else { continue };
            let change = |root: &mut Input| {
                (root.at_mut(first).atom, root.at_mut(second).atom) = (one - step, followed);
            };
            if self.attempt(change)? {
                return ControlFlow::Continue(true);
            }
        }
        ControlFlow::Continue(false)
    }
}

/// What might stand in for `input`, boldest first.
fn simpler<'a>(forms: &'a Forms, input: &'a Input) -> Box<dyn Iterator<Item = Input> + 'a> {
    let leaf = |atom| Input::leaf(input.form, atom);
    match forms.form(input.form) {
        Form::Integer => Box::new(simpler_integers(input.atom).map(leaf)),
        Form::Real => Box::new(simpler_reals(input.real()).map(real_atom).map(leaf)),
        Form::Character => Box::new(SIMPLE_CHARACTERS.chars().map(|it| it as i64).map(leaf)),
        Form::Choice(all) => {
            let small = (0..all.len()).filter(|&it| forms.least_with(&all[it]) <= MOST_PARTS);
            let others = small.flat_map(move |index| {
                [false, true].map(|keeps| as_alternative(forms, input, index, &all[index], keeps))
            });
            Box::new(others.chain(within(input)))
        }
        Form::Sequence(_) => {
            Box::new(removals(input).chain(within(input)).chain(joins(forms, input)))
        }
    }
}

/// `n`, `n / 2`, `n / 4` and so on.
fn halves(n: i64) -> impl Iterator<Item = i64> {
    std::iter::successors(Some(n), |step| Some(step / 2)).take_while(|&step| step != 0)
}

fn simpler_integers(n: i64) -> impl Iterator<Item = i64> {
    // Halving finds a threshold, but not the first of some scattered values, such as multiples.
    let small = (0..=16).flat_map(|it| [it, -it]);
    let remainders = (1..19).map(move |digits| n % 10_i64.pow(digits));
    let lower = halves(n).map(move |step| n - step);
    let strides = (2..=10).map(move |step| n - step * n.signum());
    small.chain(n.checked_neg()).chain(remainders).chain(lower).chain(strides)
}

fn simpler_reals(x: f64) -> impl Iterator<Item = f64> {
    let whole = simpler_integers(x as i64).map(|it| it as f64);
    let rounded = (0..17).filter_map(move |digits| format!("{x:.digits$e}").parse().ok());
    let scaled = [1e100, 1e10, 10.0, 2.0].map(|divisor| x / divisor);
    let plain = [-x, x.trunc(), x.ceil(), x.floor(), x.fract(), f64::MAX, f64::INFINITY];
    let tenths = (1..100).map(|tenths| f64::from(tenths) / 10.0);
    whole.chain(plain).chain(tenths).chain(rounded).chain(scaled)
}

/// That alternative with the smallest parts, or with those of `input` that fit it.
fn as_alternative(
    forms: &Forms,
    input: &Input,
    index: usize,
    parts: &[usize],
    keeps: bool,
) -> Input {
    let mut own: Vec<&Input> = input.parts.iter().filter(|_| keeps).collect();
    let mut part = |form: usize| match own.iter().position(|it| it.form == form) {
        Some(position) => own.remove(position).clone(),
        None => forms.smallest(form),
    };
    Input {
        form: input.form,
        atom: index as i64,
        parts: parts.iter().map(|&it| part(it)).collect(),
    }
}

/// The values of its own type inside it: the subtrees of a tree.
fn within(input: &Input) -> impl Iterator<Item = Input> {
    let inner = input.paths().into_iter().skip(1).map(|path| input.at(&path));
    inner.filter(|part| part.form == input.form).cloned()
}

fn changed(input: &Input, change: impl FnOnce(&mut Vec<Input>)) -> Input {
    let mut input = input.clone();
    change(&mut input.parts);
    input
}

/// Without all its items, without each half, and so on down to each item and each two neighbours.
fn removals(input: &Input) -> impl Iterator<Item = Input> {
    let count = input.parts.len();
    let lengths = halves(count as i64).map(|length| length as usize);
    let runs = lengths.flat_map(move |length| {
        (0..count).step_by(length).map(move |start| start..count.min(start + length))
    });
    let neighbours = (2..=count).map(|end| end - 2..end);
    runs.chain(neighbours).map(|run| changed(input, |items| drop(items.drain(run))))
}

/// With two neighbours made one: sequences are joined, and integers added.
fn joins<'a>(forms: &'a Forms, input: &'a Input) -> impl Iterator<Item = Input> {
    (1..input.parts.len()).filter_map(|index| {
        let [first, second] = [&input.parts[index - 1], &input.parts[index]];
        let joined = match forms.form(first.form) {
            Form::Sequence(_) => changed(first, |items| items.extend_from_slice(&second.parts)),
            Form::Integer => Input::leaf(first.form, first.atom.checked_add(second.atom)?),
            _ => return None,
        };
        Some(changed(input, |items| drop(items.splice(index - 1..=index, [joined]))))
    })
}

impl Input {
    fn at(&self, path: &[usize]) -> &Self {
        path.iter().fold(self, |input, &index| &input.parts[index])
    }

    fn at_mut(&mut self, path: &[usize]) -> &mut Self {
        path.iter().fold(self, |input, &index| &mut input.parts[index])
    }

    /// Its own, and then those of its parts, in order.
    fn paths(&self) -> Vec<Path> {
        let (mut paths, mut pending) = (Vec::new(), vec![(self, Path::new())]);
        while let Some((input, path)) = pending.pop() {
            let parts = input.parts.iter().enumerate().rev();
            pending.extend(parts.map(|(index, part)| (part, [&path[..], &[index]].concat())));
            paths.push(path);
        }
        paths
    }
}
