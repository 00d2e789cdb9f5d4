//! Text files are UTF-8, or UTF-8 or UTF-16 with a byte order mark.

use encoding_rs::{UTF_8, UTF_16BE};

/// The byte order mark that a file had, if any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding(Option<&'static encoding_rs::Encoding>);

/// Bytes that are not text.
#[derive(Debug)]
pub struct NotText {
    /// What could be read before them.
    pub before: String,
    pub encoding: &'static str,
}

impl Encoding {
    pub fn decode(bytes: &[u8]) -> Result<(std::borrow::Cow<'_, str>, Self), NotText> {
        let (text, encoding, has_errors) = UTF_8.decode(bytes);
        if has_errors {
            let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            return Err(NotText { before: before.to_owned(), encoding: encoding.name() });
        }
        Ok((text, Self(encoding_rs::Encoding::for_bom(bytes).map(|_| encoding))))
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let Some(encoding) = self.0 else { return text.into() };
        let marked = format!("\u{FEFF}{text}");
        match encoding {
            _ if encoding == UTF_8 => marked.into(),
            _ if encoding == UTF_16BE => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        }
    }
}
