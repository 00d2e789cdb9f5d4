//! A folder's content, held in memory to be compared or accepted.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use crate::host::{Budget, Kind, Place};

/// Lets git hold an empty folder. It does not count in a comparison.
pub const KEEP_FILE: &str = ".gitkeep";

/// Each entry by its path from the top. A folder comes before what it holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree(pub BTreeMap<PathBuf, Entry>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    Folder,
    File(Vec<u8>),
    Link(PathBuf),
}

impl Tree {
    /// All that is in `folder`, a [`KEEP_FILE`] too. No link in it is followed.
    pub fn read(folder: &Path) -> io::Result<Self> {
        Self::at(&Place::anywhere(folder.to_owned()), &mut Budget::unlimited())
    }

    pub(crate) fn at(place: &Place, budget: &mut Budget) -> io::Result<Self> {
        let entries = place.walk(budget)?.into_iter().map(|(path, kind)| {
            let inner = place.join(&path);
            let entry = match kind {
                Kind::Folder => Entry::Folder,
                Kind::Link => Entry::Link(inner.link_target()?),
                Kind::File | Kind::Special => Entry::File(inner.read(budget)?),
            };
            Ok((path, entry))
        });
        entries.collect::<io::Result<_>>().map(Self)
    }

    pub fn without_keep_files(mut self) -> Self {
        self.0
            .retain(|path, entry| !(path.ends_with(KEEP_FILE) && matches!(entry, Entry::File(_))));
        self
    }

    /// Each path where the two differ, in order, with what each has there.
    pub fn differences<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl DoubleEndedIterator<Item = (&'a Path, Option<&'a Entry>, Option<&'a Entry>)> {
        let paths: BTreeSet<&PathBuf> = self.0.keys().chain(other.0.keys()).collect();
        let sides = paths.into_iter().map(|path| (&**path, self.0.get(path), other.0.get(path)));
        sides.filter(|(_, own, other)| own != other)
    }
}
