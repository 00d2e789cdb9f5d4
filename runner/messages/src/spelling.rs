//! Comparing names as people misspell them.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// `text` in lower case and without accents.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect()
}

/// The candidate that `written` most likely misspells. Case and accents cost nothing.
pub fn nearest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody misspells a name longer than this.
    const LONGEST: usize = 200;
    if written.len() > LONGEST {
        return None;
    }
    let folded = fold(written);
    let length = folded.chars().count();
    let allowed = length / 3;
    let own_letters = letters(&folded);
    // The filters on length and letters only spare the edit distance, which is the costly part.
    candidates
        .into_iter()
        .filter(|&candidate| candidate != written && candidate.len() <= LONGEST)
        .filter(|it| !it.is_ascii() || it.len().abs_diff(length) <= allowed)
        .filter(|it| {
            !it.is_ascii() || (letters(it) & !own_letters).count_ones() as usize <= allowed
        })
        .map(|candidate| (strsim::osa_distance(&folded, &fold(candidate)), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, it)| (distance, strsim::osa_distance(written, it), it))
        .map(|(_, candidate)| candidate)
}

/// The characters in `text`, as a set of bits. Several share a bit.
fn letters(text: &str) -> u64 {
    text.bytes().fold(0, |set, byte| set | 1 << (byte.to_ascii_lowercase() % 64))
}
