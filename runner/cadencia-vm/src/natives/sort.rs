//! Stable sorting of a list by a list of keys, which may be the same list.
//!
//! Keys that fit in a word are sorted as integers by the standard library. Any others need a
//! comparison that can fail or be interrupted, which its sorts do not allow.

use std::cmp::Ordering;

use super::{Call, Outcome};
use crate::Interrupt;
use crate::code::layout::{Cell, LayoutId};
use crate::fault::Fault;
use crate::heap::compare::{Mode, compare};
use crate::heap::word::{self, Word};
use crate::heap::{allow, list, text};

const SIGN: u64 = 1 << 63;
/// The most items that are sorted between two looks at the interrupt.
const AT_ONCE: usize = 8 << 20;

pub fn sorted(call: &mut Call<'_>, keys: u64, descending: bool) -> Outcome {
    let (list, space) = (call.args[0], call.space());
    let (len, layout) = (list::len(space.words, list), space.layout_of(list));
    let (width, items) = (layout.width(), list::span(space.words, list, layout.width()));
    if keys == list && *layout.cells == [Cell::Int] {
        let sorted = call.heap.list_like(list, len, &[items])?;
        let span = list::span(&call.heap.words, sorted, 1);
        let flip = if descending { !SIGN } else { SIGN };
        sort_in_parts(&mut call.heap.words[span], AT_ONCE, |n| n ^ flip, call.interrupt)?;
        return call.give(sorted);
    }
    // The function that made the keys may have changed the list.
    if list::len(space.words, keys) != len {
        return Err(Fault::size_changed());
    }
    let order = order(call, keys, descending)?;
    let item = word::layout_or_size(call.heap.words[list as usize]) as LayoutId;
    let sorted = call.heap.start_list(item, len, items.len())?;
    for index in order {
        for offset in 0..width {
            let word = call.heap.words[items.start + index as usize * width + offset];
            call.heap.words.push(word);
        }
    }
    call.give(sorted)
}

/// The indexes of the keys, in their order.
fn order(call: &Call<'_>, keys: u64, descending: bool) -> Result<Vec<u32>, Fault> {
    let space = call.space();
    let (cells, words) = (&*space.layout_of(keys).cells, space.items(keys));
    let len = u32::try_from(list::len(space.words, keys)).map_err(|_| Fault::memory())?;
    let mut order = call.vector(len as usize)?;
    if let [cell] = cells
        && words.iter().all(|key| rank(*cell, *key, descending).is_some())
    {
        let mut ranked: Vec<(u64, u32)> = call.vector(words.len())?;
        ranked.extend(words.iter().filter_map(|key| rank(*cell, *key, descending)).zip(0..));
        sort_in_parts(&mut ranked, AT_ONCE, |pair| *pair, call.interrupt)?;
        order.extend(ranked.iter().map(|(_, index)| index));
        return Ok(order);
    }

    order.extend(0..len);
    let is_text = |key: &u64| match word::classify(*key) {
        Word::Object => space.kind_of(*key).is_text(),
        other => other == Word::ShortText,
    };
    let are_texts = cells == [Cell::Ref] && words.iter().all(is_text);
    merge_sort(order, call.vector(len as usize)?, |a, b| {
        call.check_interrupt()?;
        let [a, b] =
            if descending { [b, a] } else { [a, b] }.map(|i| &words[i as usize * cells.len()..]);
        if are_texts {
            return Ok(text::order(space.words, a[0], space.words, b[0]));
        }
        compare(Mode::Order, cells, (space, a), (space, b))
    })
}

/// Splits the items around their median until each part is quick to sort.
fn sort_in_parts<T, K: Ord>(
    items: &mut [T],
    at_once: usize,
    key: impl Fn(&T) -> K + Copy,
    interrupt: &Interrupt,
) -> Outcome {
    allow(items.len(), Some(interrupt))?;
    if items.len() <= at_once {
        items.sort_unstable_by_key(key);
    } else if !items.is_sorted_by_key(key) {
        let (below, _, above) = items.select_nth_unstable_by_key(items.len() / 2, key);
        sort_in_parts(below, at_once, key, interrupt)?;
        sort_in_parts(above, at_once, key, interrupt)?;
    }
    Ok(())
}

/// A number that sorts as this key does, if there is one.
#[inline]
fn rank(cell: Cell, key: u64, descending: bool) -> Option<u64> {
    let rank = match cell {
        Cell::Real if f64::from_bits(key).is_nan() => return Some(u64::MAX),
        Cell::Real if f64::from_bits(key) < 0.0 => !key,
        Cell::Real => key | SIGN,
        Cell::Int => key ^ SIGN,
        Cell::Ref if word::classify(key) == Word::ShortText => key.swap_bytes(),
        Cell::Ref | Cell::Range => return None,
    };
    Some(if descending { !rank } else { rank })
}

fn merge_sort(
    mut from: Vec<u32>,
    mut to: Vec<u32>,
    compare: impl Fn(u32, u32) -> Result<Ordering, Fault>,
) -> Result<Vec<u32>, Fault> {
    let mut run = 1;
    while run < from.len() {
        to.clear();
        for pair in from.chunks(2 * run) {
            let (mut left, mut right) = pair.split_at(run.min(pair.len()));
            while let (Some(&a), Some(&b)) = (left.first(), right.first()) {
                let taken = if compare(a, b)?.is_gt() { &mut right } else { &mut left };
                to.extend(taken.split_off_first());
            }
            to.extend(left.iter().chain(right));
        }
        (from, to, run) = (to, from, 2 * run);
    }
    Ok(from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorting_in_parts_sorts_the_whole() {
        let mut rng = fastrand::Rng::with_seed(1);
        for distinct in [1, 3, 1000] {
            let mut items: Vec<u32> = (0..1000).map(|_| rng.u32(..distinct)).collect();
            let mut expected = items.clone();
            expected.sort_unstable();
            sort_in_parts(&mut items, 7, |n| *n, &Interrupt::default()).unwrap();
            assert_eq!(items, expected);
        }
    }
}
