//! Texts: UTF-8 with both lengths stored, in the reference itself, in an object, or as a slice of
//! another object.
//!
//! Slices make two loops linear. `t += x` appends to a buffer that has room, and gives a longer
//! slice of it; older slices never see the new bytes. `t.fatia(i)` copies nothing, until a
//! collection finds that it is a small part of what it keeps alive.

use std::cmp::Ordering;
use std::ops::{Deref, Range};

use bytemuck::{cast_slice, cast_slice_mut};

use super::word::{self, Object, SHORT_MAX};
use super::{Heap, allow, words_at};
use crate::fault::Fault;

/// The words before the bytes of a text or buffer.
pub const PREFIX: usize = 2;
pub const OWNER: usize = 2;
pub const OFFSET: usize = 3;
pub const SLICE_SIZE: usize = 4;
/// Shorter texts are simply copied.
const SHARED_MIN: usize = 96;

/// The bytes of a text.
#[derive(Clone, Copy)]
pub enum Bytes<'a> {
    Short([u8; 8]),
    Long(&'a [u8]),
}

impl Deref for Bytes<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Short(bytes) => &bytes[..usize::from(bytes[7] & 7)],
            Self::Long(bytes) => bytes,
        }
    }
}

impl Bytes<'_> {
    /// Takes linear time.
    pub fn as_str(&self) -> &str {
        std::str::from_utf8(self).expect("texts are UTF-8")
    }

    pub fn to_string(self) -> Result<String, Fault> {
        let mut string = String::new();
        string.try_reserve_exact(self.len())?;
        string.push_str(self.as_str());
        Ok(string)
    }
}

#[inline(always)]
pub fn bytes(words: &[u64], text: u64) -> Bytes<'_> {
    if word::is_object(text) {
        Bytes::Long(&cast_slice(words)[span(words, text)])
    } else {
        Bytes::Short(text.to_le_bytes())
    }
}

/// Where the bytes of a text object are, counted in bytes from the start of the heap.
#[inline(always)]
pub fn span(words: &[u64], text: u64) -> Range<usize> {
    let [header, lengths, owner] = *words_at(words, text);
    let start = match word::object(header) {
        Object::Slice => (owner as usize + PREFIX) * 8 + words[text as usize + OFFSET] as usize,
        _ => (text as usize + PREFIX) * 8,
    };
    start..start + lengths as u32 as usize
}

/// In bytes and in characters.
#[inline]
pub fn lengths(words: &[u64], text: u64) -> (usize, usize) {
    match words.get((text as usize).wrapping_add(1)) {
        Some(lengths) => (*lengths as u32 as usize, (lengths >> 32) as usize),
        None => (word::short_len(text), word::short_chars(text)),
    }
}

fn pack_lengths(len: usize, chars: usize) -> Result<u64, Fault> {
    let len = u32::try_from(len).map_err(|_| Fault::memory())?;
    Ok((chars as u64) << 32 | u64::from(len))
}

#[inline]
pub fn equal(words: &[u64], a: u64, b: u64) -> bool {
    a == b || word::is_object(a) && word::is_object(b) && equal_objects(words, a, b)
}

#[inline(never)]
fn equal_objects(words: &[u64], a: u64, b: u64) -> bool {
    *bytes(words, a) == *bytes(words, b)
}

#[inline]
pub fn order(left: &[u64], a: u64, right: &[u64], b: u64) -> Ordering {
    if word::is_object(a) || word::is_object(b) {
        return order_bytes(left, a, right, b);
    }
    // The bytes come first, and then the lengths, which tell NUL from padding.
    a.swap_bytes().cmp(&b.swap_bytes())
}

#[inline(never)]
fn order_bytes(left: &[u64], a: u64, right: &[u64], b: u64) -> Ordering {
    (*bytes(left, a)).cmp(&bytes(right, b))
}

#[inline]
pub fn starts_char(byte: u8) -> bool {
    byte as i8 >= -0x40
}

pub fn count_chars(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| starts_char(**byte)).count()
}

/// The character that starts at this offset, as a text, and its length in bytes.
#[inline(always)]
pub fn char_at(bytes: &[u8], offset: usize) -> (u64, usize) {
    let first = bytes[offset];
    if first.is_ascii() {
        return (word::pack_short(first.into(), 1, 1), 1);
    }
    let len = first.leading_ones() as usize;
    let packed =
        bytes[offset..offset + len].iter().rev().fold(0, |all, b| all << 8 | u64::from(*b));
    (word::pack_short(packed, len, 1), len)
}

impl Heap {
    /// [`equal`] as an instruction, which a loop may repeat many times between two interrupts.
    #[inline(always)]
    pub fn texts_equal(&self, a: u64, b: u64) -> Result<bool, Fault> {
        if a == b || !(word::is_object(a) && word::is_object(b)) {
            return Ok(a == b);
        }
        self.objects_equal(a, b)
    }

    #[inline(never)]
    fn objects_equal(&self, a: u64, b: u64) -> Result<bool, Fault> {
        let (a, b) = (bytes(&self.words, a), bytes(&self.words, b));
        allow(a.len() / 8, self.interrupt.as_ref())?;
        Ok(*a == *b)
    }

    /// [`order`], likewise.
    #[inline(always)]
    pub fn texts_order(&self, a: u64, b: u64) -> Result<Ordering, Fault> {
        if word::is_object(a) || word::is_object(b) {
            return self.objects_order(a, b);
        }
        Ok(order(&[], a, &[], b))
    }

    #[inline(never)]
    fn objects_order(&self, a: u64, b: u64) -> Result<Ordering, Fault> {
        let (a, b) = (bytes(&self.words, a), bytes(&self.words, b));
        allow(a.len() / 8, self.interrupt.as_ref())?;
        Ok((*a).cmp(&b))
    }

    /// `bytes` must be UTF-8.
    pub fn new_text(&mut self, bytes: impl AsRef<[u8]>) -> Result<u64, Fault> {
        let bytes = bytes.as_ref();
        if let Some(short) = word::short_text(bytes) {
            return Ok(short);
        }
        let lengths = pack_lengths(bytes.len(), count_chars(bytes))?;
        let (text, start) = self.allocate_bytes(Object::Text, lengths, bytes.len())?;
        cast_slice_mut(&mut self.words)[start..start + bytes.len()].copy_from_slice(bytes);
        Ok(text)
    }

    /// Gives the object, and where its bytes start.
    #[inline]
    fn allocate_bytes(
        &mut self,
        object: Object,
        second: u64,
        len: usize,
    ) -> Result<(u64, usize), Fault> {
        let size = PREFIX + len.div_ceil(8);
        let address = self.allocate_zeroed(size)?;
        self.words[address] = word::header(object, size as u32, 0);
        self.words[address + 1] = second;
        Ok((address as u64, (address + PREFIX) * 8))
    }

    /// The part of a text between two character boundaries, given in bytes.
    #[inline]
    pub fn substring(
        &mut self,
        text: u64,
        part: Range<usize>,
        chars: Option<usize>,
    ) -> Result<u64, Fault> {
        if !word::is_object(text) {
            return Ok(word::short_from_bytes(text >> (8 * part.start), part.len()));
        }
        let all = span(&self.words, text);
        let start = all.start + part.start;
        let bytes: &[u8] = cast_slice(&self.words);
        if part.len() <= SHORT_MAX {
            // Any eight bytes will do, since those past the part are masked off.
            let from = start.min(bytes.len() - 8);
            let word = u64::from_le_bytes(bytes[from..from + 8].try_into().expect("eight bytes"));
            return Ok(word::short_from_bytes(
                word.wrapping_shr(8 * (start - from) as u32),
                part.len(),
            ));
        }
        let (whole, (len, all_chars)) = (&bytes[all], lengths(&self.words, text));
        let chars = chars.unwrap_or_else(|| match part.len() {
            part_len if len == all_chars => part_len,
            part_len if part_len <= len / 2 => count_chars(&whole[part.clone()]),
            _ => all_chars - count_chars(&whole[..part.start]) - count_chars(&whole[part.end..]),
        });
        let lengths = pack_lengths(part.len(), chars)?;
        if part.len() >= SHARED_MIN {
            return self.new_slice(lengths, self.owner(text), start);
        }
        let (copy, to) = self.allocate_bytes(Object::Text, lengths, part.len())?;
        cast_slice_mut::<u64, u8>(&mut self.words).copy_within(start..start + part.len(), to);
        Ok(copy)
    }

    fn owner(&self, text: u64) -> u64 {
        match word::object(self.words[text as usize]) {
            Object::Slice => self.words[text as usize + OWNER],
            _ => text,
        }
    }

    fn new_slice(&mut self, lengths: u64, owner: u64, start: usize) -> Result<u64, Fault> {
        let offset = start - (owner as usize + PREFIX) * 8;
        self.allocate([word::header(Object::Slice, 0, 0), lengths, owner, offset as u64])
    }

    #[inline(never)]
    pub fn concat(&mut self, texts: &[u64]) -> Result<u64, Fault> {
        let (mut len, mut chars) = (0, 0);
        for text in texts {
            let more = lengths(&self.words, *text);
            (len, chars) = (len + more.0, chars + more.1);
        }
        if len <= SHORT_MAX {
            let join = |all: u64, text: &u64| {
                all << (8 * word::short_len(*text)) | word::short_bytes(*text)
            };
            return Ok(word::pack_short(texts.iter().rev().fold(0, join), len, chars));
        }
        let packed = pack_lengths(len, chars)?;
        if len < SHARED_MIN {
            let (text, start) = self.allocate_bytes(Object::Text, packed, len)?;
            self.write_texts(start, texts);
            return Ok(text);
        }
        let mut room = len;
        if let Some((buffer, first)) = self.growing_buffer(texts[0]) {
            let [header, _] = *words_at(&self.words, buffer);
            if first.start + len <= (buffer as usize + word::layout_or_size(header)) * 8 {
                self.write_texts(first.end, &texts[1..]);
                self.words[buffer as usize + 1] += (len - first.len()) as u64;
                return self.new_slice(packed, buffer, first.start);
            }
            room += len / 2;
        }
        let (buffer, start) = self.allocate_bytes(Object::Buffer, len as u64, room)?;
        self.write_texts(start, texts);
        self.new_slice(packed, buffer, start)
    }

    pub fn repeat(&mut self, text: u64, times: usize) -> Result<u64, Fault> {
        let (once, chars) = lengths(&self.words, text);
        let len = once.saturating_mul(times);
        if len <= SHORT_MAX {
            return self.concat(&[text; SHORT_MAX][..times.min(len)]);
        }
        let lengths = pack_lengths(len, chars.saturating_mul(times))?;
        let (repeated, start) = self.allocate_bytes(Object::Text, lengths, len)?;
        self.write_texts(start, &[text]);
        let bytes = &mut cast_slice_mut::<u64, u8>(&mut self.words)[start..start + len];
        let mut done = once;
        while done < len {
            bytes.copy_within(..done.min(len - done), done);
            done *= 2;
        }
        Ok(repeated)
    }

    /// The buffer whose bytes in use end where this text does, and the text's span.
    fn growing_buffer(&self, text: u64) -> Option<(u64, Range<usize>)> {
        let owner = word::is_object(text).then(|| self.owner(text))?;
        let [header, used] = *words_at(&self.words, owner);
        let span = span(&self.words, text);
        let is_at_end = span.end == (owner as usize + PREFIX) * 8 + used as usize;
        (word::object(header) == Object::Buffer && is_at_end).then_some((owner, span))
    }

    fn write_texts(&mut self, mut to: usize, texts: &[u64]) {
        for &text in texts {
            if word::is_object(text) {
                let from = span(&self.words, text);
                cast_slice_mut::<u64, u8>(&mut self.words).copy_within(from.clone(), to);
                to += from.len();
            } else {
                let len = word::short_len(text);
                let target = &mut cast_slice_mut::<u64, u8>(&mut self.words)[to..to + len];
                target.iter_mut().zip(text.to_le_bytes()).for_each(|(to, byte)| *to = byte);
                to += len;
            }
        }
    }
}
