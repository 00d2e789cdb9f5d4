//! Texts. What needs only a part of one works on its bytes, and so never reads the rest.

use std::fmt::Write;
use std::ops::Range;

use memchr::memmem;
use prova_messages::runtime;

use super::{Call, Outcome, afford_copies};
use crate::Native;
use crate::fault::Fault;
use crate::heap::text::{count_chars, lengths, starts_char};
use crate::heap::word;

/// The characters of UTF-8 bytes.
fn chars(bytes: &[u8]) -> impl DoubleEndedIterator<Item = char> {
    bytes.chunk_by(|_, next| !starts_char(*next)).map(|encoded| match encoded {
        [ascii] => char::from(*ascii),
        _ => std::str::from_utf8(encoded).ok().and_then(|c| c.chars().next()).unwrap_or_default(),
    })
}

fn give_part(call: &mut Call<'_>, part: Range<usize>) -> Outcome {
    let part = call.heap.substring(call.args[0], part, None)?;
    call.give(part)
}

/// What a native gives for a text of one ASCII character, if it is one of those that loops ask
/// about each. The interpreter tries this first, and so need not leave its loop.
#[inline]
pub fn of_ascii(native: Native, text: u64) -> Option<u64> {
    let c = char::from(text as u8);
    if text != word::pack_short(c.into(), 1, 1) {
        return None;
    }
    match native {
        Native::TextCode => Some(c.into()),
        Native::TextIsLetter => Some(c.is_ascii_alphabetic().into()),
        Native::TextIsDigit => Some(c.is_ascii_digit().into()),
        Native::TextIsSpace => Some(c.is_whitespace().into()),
        _ => None,
    }
}

pub fn character(call: &mut Call<'_>) -> Outcome {
    let c = u32::try_from(call.int(0)).ok().and_then(char::from_u32);
    call.give(word::character(
        c.ok_or_else(|| Fault::argument(runtime::not_a_character(call.int(0))))?,
    ))
}

pub fn code(call: &mut Call<'_>) -> Outcome {
    let first = chars(&call.text(0)).next();
    call.give(first.ok_or_else(|| Fault::argument(runtime::code_of_empty_text()))?)
}

#[inline]
pub fn all(call: &mut Call<'_>, test: impl Fn(char) -> bool) -> Outcome {
    call.give(call.args[0] != word::EMPTY_TEXT && chars(&call.text(0)).all(test))
}

pub fn slice(call: &mut Call<'_>) -> Outcome {
    let text = call.args[0];
    let (len, chars) = lengths(&call.heap.words, text);
    let bounds = call.clamped_bounds(chars);
    let start = call.heap.seek(text, bounds.start);
    let end = if bounds.end == chars { len } else { call.heap.seek(text, bounds.end) };
    let slice = call.heap.substring(text, start..end, Some(bounds.len()))?;
    call.give(slice)
}

pub fn change_case(call: &mut Call<'_>, change: fn(&str) -> String) -> Outcome {
    afford_copies(call.text(0).len())?;
    call.give_text(change(call.text(0).as_str()))
}

pub fn trim(call: &mut Call<'_>, start: bool, end: bool) -> Outcome {
    fn blank(chars: impl Iterator<Item = char>) -> usize {
        chars.take_while(|c| c.is_whitespace()).map(char::len_utf8).sum()
    }
    let text = call.text(0);
    let from = if start { blank(chars(&text)) } else { 0 };
    let to = text.len() - if end { blank(chars(&text[from..]).rev()) } else { 0 };
    give_part(call, from..to)
}

/// Where the second argument first occurs in the first, in bytes.
pub fn find(call: &Call<'_>) -> Option<usize> {
    match (&*call.text(0), &*call.text(1)) {
        (text, [byte]) => memchr::memchr(*byte, text),
        (text, wanted) => memmem::find(text, wanted),
    }
}

pub fn index_of(call: &mut Call<'_>) -> Outcome {
    call.give_optional(find(call).map(|offset| count_chars(&call.text(0)[..offset]) as u64))
}

pub fn last_index_of(call: &mut Call<'_>) -> Outcome {
    let (text, chars) = (call.text(0), lengths(&call.heap.words, call.args[0]).1);
    let found = memmem::rfind(&text, &call.text(1));
    call.give_optional(found.map(|offset| (chars - count_chars(&text[offset..])) as u64))
}

pub fn count(call: &mut Call<'_>) -> Outcome {
    let count = match (&*call.text(0), &*call.text(1)) {
        (_, []) => return Err(Fault::argument(runtime::empty_argument("t"))),
        (text, [byte]) => memchr::memchr_iter(*byte, text).count(),
        (text, wanted) => memmem::find_iter(text, wanted).count(),
    };
    call.give(count as u64)
}

/// The bounds of parts of a text, a word for each, within the limit on memory.
pub struct Pieces {
    bounds: Vec<u64>,
    max_count: usize,
}

impl Pieces {
    pub fn new(call: &Call<'_>) -> Self {
        Self { bounds: Vec::new(), max_count: call.heap.room() / 8 }
    }

    #[inline]
    pub fn add(&mut self, part: Range<usize>) -> Outcome {
        if self.bounds.len() >= self.max_count {
            return Err(Fault::memory());
        }
        self.bounds.try_reserve(if self.bounds.is_empty() { 16 } else { 1 })?;
        self.bounds.push((part.start as u64) << 32 | part.end as u64);
        Ok(())
    }
}

pub fn give_pieces(call: &mut Call<'_>, text: u64, pieces: Pieces) -> Outcome {
    let mut words = pieces.bounds;
    for word in &mut words {
        *word = call.heap.substring(text, (*word >> 32) as usize..*word as u32 as usize, None)?;
    }
    let list = call.heap.new_list(call.result_items(), words.len(), &words)?;
    call.give(list)
}

/// Gives the parts of the first argument that `cut` finds.
pub fn pieces(
    call: &mut Call<'_>,
    cut: impl for<'a> FnOnce(&'a str, &mut dyn FnMut(&'a str) -> Outcome) -> Outcome,
) -> Outcome {
    let (text, mut pieces) = (call.text(0), Pieces::new(call));
    let text = text.as_str();
    cut(text, &mut |piece| {
        let start = piece.as_ptr().addr() - text.as_ptr().addr();
        pieces.add(start..start + piece.len())
    })?;
    give_pieces(call, call.args[0], pieces)
}

pub fn split(call: &mut Call<'_>) -> Outcome {
    let separator = call.string(1)?;
    match separator.as_bytes() {
        [] => Err(Fault::argument(runtime::empty_argument("sep"))),
        [ascii] => pieces(call, |text, give| text.split(char::from(*ascii)).try_for_each(give)),
        _ => pieces(call, |text, give| text.split(&separator).try_for_each(give)),
    }
}

pub fn replace(call: &mut Call<'_>) -> Outcome {
    if call.args[1] == word::EMPTY_TEXT {
        return Err(Fault::argument(runtime::empty_argument("antigo")));
    }
    call.give_written(|call, out| {
        let [text, old, new] = [0, 1, 2].map(|slot| call.text(slot));
        let (mut kept, new) = (text.as_str().split(old.as_str()), new.as_str());
        out.write_str(kept.next().unwrap_or_default())?;
        kept.try_for_each(|piece| out.write_str(new).and_then(|()| out.write_str(piece)))
    })
}

pub fn repeat(call: &mut Call<'_>) -> Outcome {
    let repeated = call.heap.repeat(call.args[0], call.int_within(1, "n", 0..=i64::MAX)?)?;
    call.give(repeated)
}

pub fn reversed(call: &mut Call<'_>) -> Outcome {
    let text = call.text(0);
    let mut bytes: Vec<u8> = call.vector(text.len())?;
    bytes.extend(text.chunk_by(|_, next| !starts_char(*next)).rev().flatten());
    call.give_text(bytes)
}
