//! Compares what a case made with a golden file or folder. Nothing here writes one.

use std::io;
use std::path::PathBuf;

use cadencia_vm::Context;
use prova_messages::{Lang, execution as text};

use super::confinement::Confinement;
use super::files::{Access, Locator, failed};
use super::{Answer, Budget, Place};
use crate::assertion::{Description, with_legend};
use crate::{Change, Encoding, Tree, diff};

/// An expectation, and what it was compared with.
pub(super) struct Comparison {
    /// `None` if the two are equal.
    pub(super) mismatch: Option<Description>,
    pub(super) change: Change,
}

pub(super) struct Golden<'a> {
    /// As the test wrote it.
    name: &'a str,
    path: PathBuf,
    place: Place,
    budget: Budget<'a>,
    lang: Lang,
}

impl<'a> Golden<'a> {
    pub(super) fn find(
        name: &'a str,
        files: &mut Confinement,
        context: &Context<'a>,
        lang: Lang,
    ) -> Answer<Self> {
        let path = files.beside_caller(name, context);
        let place = files.place(&path.to_string_lossy(), Access::Read)?;
        Ok(Self { name: files.shorten(name), path, place, budget: Budget::of(context), lang })
    }

    pub(super) fn compare_text(mut self, actual: &str) -> Answer<Comparison> {
        let bytes = if_present(self.place.read(&mut self.budget));
        let bytes = bytes.map_err(failed(text::to_read, self.name))?;
        let expected = bytes.as_deref().map(|bytes| match Encoding::decode(bytes) {
            Ok((text, _)) => (text == actual || bytes == actual.as_bytes(), text),
            Err(_) => (false, String::from_utf8_lossy(bytes)),
        });
        let mismatch = match &expected {
            Some((true, _)) => None,
            _ => {
                let expected = expected.as_ref().map(|(_, text)| &**text);
                let diff = diff::texts(expected.unwrap_or_default(), actual, self.lang);
                Some(self.mismatch(expected.is_some(), diff).comparing(expected, actual))
            }
        };
        Ok(Comparison { mismatch, change: Change::File { path: self.path, text: actual.into() } })
    }

    pub(super) fn compare_tree(
        mut self,
        actual: &str,
        files: &mut Confinement,
    ) -> Answer<Comparison> {
        let tree = Tree::at(&files.place(actual, Access::Read)?, &mut self.budget);
        let tree = tree.map_err(failed(text::to_read, actual))?.without_keep_files();
        let expected = if_present(Tree::at(&self.place, &mut self.budget));
        let expected = expected.map_err(failed(text::to_read, self.name))?;
        let expected = expected.map(Tree::without_keep_files);
        let mismatch = (expected.as_ref() != Some(&tree)).then(|| {
            let exists = expected.is_some();
            self.mismatch(exists, diff::trees(&expected.unwrap_or_default(), &tree, self.lang))
        });
        Ok(Comparison { mismatch, change: Change::Folder { path: self.path, tree } })
    }

    fn mismatch(&self, exists: bool, diff: Vec<crate::Line>) -> Description {
        let message = match exists {
            true => text::golden_differs(self.name),
            false => text::golden_is_missing(self.name),
        };
        let details = with_legend(&diff, self.lang);
        Description { diff, ..Description::explained(message, details, self.lang) }
    }
}

fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
