//! The formatter: one style, from the syntax tree alone.
//!
//! `layout` walks the tree, `gaps` keeps each comment between the tokens that it stood between, and
//! `printer` chooses the line breaks.

mod chains;
mod gaps;
mod layout;
mod meaning;
mod printer;
mod sequences;

use prova_messages::{Diagnostic, codes, syntax as say};
use pulso_syntax::{MAX_FILE_SIZE, TextRange};

pub use printer::WIDTH;

/// `text` in the standard style, with its own kind of line end and its byte order mark.
///
/// A text with syntax errors gives those errors. The result is parsed again and compared with the
/// input, so a fault in the formatter is an error too, never a changed program. Deep code needs a
/// stack of [`pulso_syntax::STACK_SIZE`].
pub fn format(text: &str) -> Result<String, Vec<Diagnostic>> {
    let before = pulso_syntax::parse(text);
    if !before.errors.is_empty() {
        return Err(before.errors);
    }
    let mut formatted = String::with_capacity(text.len());
    if text.starts_with('\u{feff}') {
        formatted.push('\u{feff}');
    }
    layout::file(text, before.root()).print(pulso_syntax::line_end(text), &mut formatted);
    if formatted.len() > MAX_FILE_SIZE {
        let message = say::too_large_once_formatted(MAX_FILE_SIZE >> 20);
        let error =
            Diagnostic::error(&codes::syntax::FILE_TOO_LARGE, TextRange::default(), message);
        return Err(vec![error]);
    }
    if formatted != text
        && let Some(range) = meaning::difference(&before, &pulso_syntax::parse(&formatted))
    {
        let code = &codes::syntax::CANNOT_FORMAT;
        return Err(vec![Diagnostic::error(code, range, say::cannot_format())]);
    }
    Ok(formatted)
}

/// The lines of `text`, whichever way they end.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|part| part.split(['\n', '\r']))
}
