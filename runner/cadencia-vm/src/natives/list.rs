//! Lists, and removal from maps and sets.

use std::fmt::Write;
use std::ops::Range;

use prova_messages::runtime;

use super::{Call, Outcome};
use crate::Type;
use crate::fault::Fault;
use crate::heap::{copy_run, list};

/// A list as it is now.
struct Items {
    list: u64,
    len: usize,
    width: usize,
    span: Range<usize>,
}

#[inline]
fn items(call: &Call<'_>, slot: usize) -> Items {
    let (list, words) = (call.args[slot], &call.heap.words);
    let width = call.space().layout_of(list).width();
    Items { list, len: list::len(words, list), width, span: list::span(words, list, width) }
}

pub fn extend(call: &mut Call<'_>) -> Outcome {
    let Items { len, width, span, .. } = items(call, 1);
    list::joined_len(&call.heap.words, call.args[0], call.args[1])?;
    let to = call.heap.lengthen(call.args[0], len, width)?;
    call.heap.words.copy_within(span, to);
    Ok(())
}

pub fn insert(call: &mut Call<'_>) -> Outcome {
    let Items { list, len, width, .. } = items(call, 0);
    if call.args[1] > len as u64 {
        return Err(Fault::error("indice", runtime::bad_insertion(call.int(1), len)));
    }
    let end = call.heap.lengthen(list, 1, width)?;
    let at = end - (len - call.args[1] as usize) * width;
    call.heap.words.copy_within(at..end, at + width);
    copy_run(&mut call.heap.words[at..], &call.args[2..2 + width]);
    Ok(())
}

pub fn remove_at(call: &mut Call<'_>) -> Outcome {
    let index = call.args[1];
    let Items { list, width, .. } = items(call, 0);
    let at = list::item(&call.heap.words, list, index, width)?;
    call.scratch.results.extend_from_slice(&call.heap.words[at..at + width]);
    call.heap.remove_item(list, index as usize, width);
    Ok(())
}

pub fn clear(call: &mut Call<'_>) -> Outcome {
    call.heap.words[call.args[0] as usize + list::LEN] = 0;
    Ok(())
}

pub fn slice(call: &mut Call<'_>) -> Outcome {
    let Items { list, len, width, span } = items(call, 0);
    let bounds = call.clamped_bounds(len);
    let part = span.start + bounds.start * width..span.start + bounds.end * width;
    let slice = call.heap.list_like(list, bounds.len(), &[part])?;
    call.give(slice)
}

pub fn reversed(call: &mut Call<'_>) -> Outcome {
    let Items { list, len, width, span } = items(call, 0);
    let reversed = call.heap.list_like(list, len, &[span])?;
    let span = list::span(&call.heap.words, reversed, width);
    let words = &mut call.heap.words[span];
    words.reverse();
    if width > 1 {
        words.chunks_exact_mut(width).for_each(<[u64]>::reverse);
    }
    call.give(reversed)
}

pub fn sum(call: &mut Call<'_>) -> Outcome {
    let mut items = call.space().items(call.args[0]).iter();
    match call.image.ty(call.result_type()) {
        Type::Real => call.give_real(items.fold(0.0, |sum, x| sum + f64::from_bits(*x))),
        Type::Integer => {
            let add =
                |sum: i64, n: i64| sum.checked_add(n).ok_or_else(|| Fault::arithmetic(sum, "+", n));
            call.give(items.try_fold(0, |sum, n| add(sum, *n as i64))? as u64)
        }
        _ => Err(Fault::argument(runtime::not_summable(call.image.type_name(call.result_type())))),
    }
}

pub fn join(call: &mut Call<'_>) -> Outcome {
    call.give_written(|call, out| {
        let separator = call.text(1);
        let (mut before, separator) = ("", separator.as_str());
        call.view(0).children().try_for_each(|(_, item)| {
            out.write_str(std::mem::replace(&mut before, separator))?;
            item.write_shown(out)
        })
    })
}

/// For a set, whose values take no room, the optional value is just the flag.
pub fn remove_key(call: &mut Call<'_>) -> Outcome {
    let (map, space) = (call.args[0], call.heap.space(&call.image.types.layouts));
    let layout = space.layout_of(map);
    let (search, stride) = (space.search(map, layout, &call.args[1..])?, layout.width());
    let Some(entry) = search.entry() else { return call.give_null() };
    let value = &space.words[entry + 1 + layout.key_width..entry + stride];
    call.scratch.results.extend(layout.needs_flag.then_some(&1).into_iter().chain(value));
    call.heap.remove_entry(map, stride, search)
}

pub fn clear_keys(call: &mut Call<'_>) -> Outcome {
    call.heap.clear_map(call.args[0]);
    Ok(())
}
