//! Text as it is safe, and useful, to show.

use std::borrow::Cow;

use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{IsNormalized, is_nfc, is_nfc_quick};

/// `text` with its control characters escaped, so that it cannot steer a terminal. Line feeds and
/// tabs stay.
pub fn harmless(text: &str) -> Cow<'_, str> {
    escape(text, |c| is_steering(c) && !matches!(c, '\n' | '\t'))
}

/// As [`harmless`], for what must stay on one line.
pub fn one_line(text: &str) -> Cow<'_, str> {
    escape(text, is_steering)
}

/// `text` with all that cannot be seen escaped, the accents of decomposed letters included.
pub(crate) fn revealed(text: &str) -> Cow<'_, str> {
    let is_decomposed = !is_nfc(text);
    escape(text, |c| {
        is_steering(c)
            || (c.is_whitespace() && c != ' ')
            || is_ignorable(c)
            || (is_decomposed
                && (is_combining_mark(c) || is_nfc_quick([c].into_iter()) != IsNormalized::Yes))
    })
}

/// What fonts draw as nothing: joiners, fillers, variation selectors and tags.
fn is_ignorable(c: char) -> bool {
    matches!(
        u32::from(c),
        0xAD | 0x34F | 0x61C | 0x115F | 0x1160 | 0x17B4 | 0x17B5 | 0x180B..=0x180F | 0x200B..=0x200F
            | 0x2060..=0x206F | 0x3164 | 0xFE00..=0xFE0F | 0xFEFF | 0xFFA0 | 0xE0000..=0xE0FFF
    )
}

/// A changed line of a diff, without its line feed. Spaces at its end become `·`.
pub(crate) fn revealed_line(line: &str) -> String {
    let content = line.trim_end_matches([' ', '\t', '\r']);
    format!("{}{}", revealed(content), revealed(&line[content.len()..]).replace(' ', "·"))
}

/// Controls, and the marks that reorder the text around them.
fn is_steering(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Writes the chosen characters as Pulso's escapes.
fn escape(text: &str, is_chosen: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&is_chosen) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        match c {
            _ if !is_chosen(c) => escaped.push(c),
            '\n' | '\r' | '\t' => escaped.extend(c.escape_default()),
            _ => escaped.push_str(&format!("\\u{{{:X}}}", u32::from(c))),
        }
    }
    Cow::Owned(escaped)
}

/// The start of `text`, in at most `bytes` bytes, ending in `…` if that is not all of it.
pub(crate) fn shortened(text: &str, bytes: usize) -> Cow<'_, str> {
    match text.len() <= bytes {
        true => Cow::Borrowed(text),
        false => format!("{}…", &text[..text.floor_char_boundary(bytes - '…'.len_utf8())]).into(),
    }
}
