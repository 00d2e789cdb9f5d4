//! Lines of text, whatever ends them: the one around an offset, and one made for showing.

use prova_exec::one_line;
use text_size::TextSize;

pub(crate) fn line_before(text: &str, offset: TextSize) -> &str {
    text[..offset.into()].rsplit(['\n', '\r']).next().unwrap_or_default()
}

pub(crate) fn line_after(text: &str, offset: TextSize) -> &str {
    text[offset.into()..].split(['\n', '\r']).next().unwrap_or_default()
}

/// Where to add lines after a declaration that ends at `end`, so that it keeps its comment.
pub(crate) fn past_comment(text: &str, end: TextSize) -> TextSize {
    let rest = line_after(text, end);
    if rest.trim_start().starts_with("//") { end + TextSize::of(rest) } else { end }
}

/// On one line, and of at most `most` characters and an ellipsis.
pub(crate) fn clipped(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", one_line(&text[..end])),
        None => one_line(text).into_owned(),
    }
}
