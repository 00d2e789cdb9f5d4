//! Paths as Pulso programs and reports spell them.

use std::borrow::Cow;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// `path` without `.`, and with each `..` cancelling the name before it. The disk is not read.
pub fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match (component, result.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = result.pop(),
            _ => result.push(component),
        }
    }
    result
}

pub fn with_slashes(path: &Path) -> String {
    let text = path.to_string_lossy();
    if MAIN_SEPARATOR == '/' { text.into_owned() } else { text.replace(MAIN_SEPARATOR, "/") }
}

/// How ids and reports name `path`: from `root`, with `/`, in NFC. Both must be normalized.
pub fn name_from(root: &Path, path: &Path) -> String {
    let common = root.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = root.components().skip(common).map(|_| Component::ParentDir);
    let relative: PathBuf = match common {
        0 => path.to_owned(),
        _ => up.chain(path.components().skip(common)).collect(),
    };
    nfc(&with_slashes(&relative)).into_owned()
}

pub fn nfc(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect() }
}
