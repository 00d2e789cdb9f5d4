//! How a reference and an object's header are packed into a word.
//!
//! | Reference | Top byte | The rest |
//! |---|---|---|
//! | `nulo` | 0 | 0 |
//! | object | 0 | its header's index in the heap |
//! | text of up to 7 bytes | `10cccbbb`: characters and bytes | the bytes, first lowest |
//! | variant without fields | `0xC0` | its number |
//! | function | `0xE0` | its parameters' width, and in the low half its address |
//!
//! A text that can be short always is, so two short ones are equal only if their words are. A
//! bare reference lies beyond any heap, so one bounds check also tells it from an object.

use crate::code::layout::LayoutId;

pub const NULL: u64 = 0;
pub const SHORT_MAX: usize = 7;
pub const EMPTY_TEXT: u64 = 0x80 << 56;
const VARIANT: u64 = 0xC0 << 56;
const FUNCTION: u64 = 0xE0 << 56;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Null,
    Object,
    ShortText,
    Variant,
    Function,
}

#[inline]
pub fn classify(word: u64) -> Word {
    match word {
        NULL => Word::Null,
        1..EMPTY_TEXT => Word::Object,
        EMPTY_TEXT..VARIANT => Word::ShortText,
        VARIANT..FUNCTION => Word::Variant,
        FUNCTION.. => Word::Function,
    }
}

#[inline]
pub fn is_object(word: u64) -> bool {
    word as i64 > 0
}

/// `bytes` holds the text's bytes and zeros.
#[inline]
pub fn pack_short(bytes: u64, len: usize, chars: usize) -> u64 {
    EMPTY_TEXT | ((chars << 3 | len) as u64) << 56 | bytes
}

#[inline]
pub fn short_text(bytes: &[u8]) -> Option<u64> {
    if bytes.len() > SHORT_MAX {
        return None;
    }
    let packed = bytes.iter().rev().fold(0, |packed, byte| packed << 8 | u64::from(*byte));
    Some(short_from_bytes(packed, bytes.len()))
}

/// The text in the first `len` bytes of a word.
#[inline]
pub fn short_from_bytes(bytes: u64, len: usize) -> u64 {
    let bytes = bytes & ((1 << (8 * len)) - 1);
    let continuations = (bytes >> 7) & !(bytes >> 6) & 0x0101_0101_0101_0101;
    let continuations = continuations.wrapping_mul(0x0101_0101_0101_0101) >> 56;
    pack_short(bytes, len, len - continuations as usize)
}

#[inline]
pub fn short_len(word: u64) -> usize {
    (word >> 56) as usize & 7
}

#[inline]
pub fn short_chars(word: u64) -> usize {
    (word >> 59) as usize & 7
}

#[inline]
pub fn short_bytes(word: u64) -> u64 {
    word << 8 >> 8
}

pub fn character(c: char) -> u64 {
    let mut bytes = [0; 8];
    let len = c.encode_utf8(&mut bytes).len();
    pack_short(u64::from_le_bytes(bytes), len, 1)
}

#[inline]
pub fn bare_variant(variant: u16) -> u64 {
    VARIANT | u64::from(variant)
}

#[inline]
pub fn function(entry: u32, parameter_width: u16) -> u64 {
    FUNCTION | u64::from(parameter_width) << 32 | u64::from(entry)
}

#[inline]
pub fn entry(function: u64) -> u32 {
    function as u32
}

#[inline]
pub fn parameter_width(function: u64) -> u16 {
    (function >> 32) as u16
}

/// What follows a header. A header has its variant in the low 16 bits, as a bare variant does,
/// then this, and in the high half a layout or a size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    /// The fields of a record, cell or variant.
    Fields,
    /// A function, then its captures.
    Closure,
    List,
    Map,
    /// The lengths, then the bytes. The header has its size.
    Text,
    /// The lengths, a text or buffer, and an offset into that.
    Slice,
    /// The bytes in use, then bytes with room to grow. The header has its size.
    Buffer,
}

impl Object {
    #[inline]
    pub fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::Slice)
    }
}

#[inline]
pub fn header(object: Object, layout_or_size: LayoutId, variant: u16) -> u64 {
    u64::from(layout_or_size) << 32 | (object as u64) << 16 | u64::from(variant)
}

#[inline]
pub fn object(header: u64) -> Object {
    match (header >> 16) as u8 {
        0 => Object::Fields,
        1 => Object::Closure,
        2 => Object::List,
        3 => Object::Map,
        4 => Object::Text,
        5 => Object::Slice,
        _ => Object::Buffer,
    }
}

#[inline]
pub fn layout_or_size(header: u64) -> usize {
    (header >> 32) as usize
}
