//! What the path of an import can name on disk, and what a misspelt one was meant to.

use std::collections::BTreeSet;

use prova_messages::nearest;
use prova_project::is_source;
use pulso_semantics::{File, import_path};
use pulso_syntax::normalize;

use super::imports::SUFFIX;
use crate::Analysis;

/// `written` with the nearest name for each folder or file that is not there. It keeps its style,
/// but for the `./` that a file needs.
pub(crate) fn respelled(analysis: &Analysis, importer: File, written: &str) -> Option<String> {
    let suffix = if written.ends_with(SUFFIX) { SUFFIX } else { "" };
    let written = normalize(written.strip_suffix(SUFFIX).unwrap_or(written));
    let has_start = ["/", "./", "../"].iter().any(|start| written.starts_with(start));
    let mut path = String::from(if has_start { "" } else { "./" });
    for part in written.split_inclusive('/') {
        if matches!(part, "/" | "./" | "../") {
            path += part;
            continue;
        }
        let slash = if part.ends_with('/') { "/" } else { "" };
        let listed = entries(analysis, importer, &path);
        let alike = listed.iter().filter(|it| it.ends_with('/') == part.ends_with('/'));
        let (name, names) = (part.trim_end_matches('/'), alike.map(|it| it.trim_end_matches('/')));
        path += if listed.contains(part) { name } else { nearest(name, names)? };
        path += slash;
    }
    (!path.ends_with('/')).then(|| path + suffix)
}

/// The other source files in `folder`, without their extension, and its folders, with a `/`.
pub(crate) fn entries(analysis: &Analysis, importer: File, folder: &str) -> BTreeSet<String> {
    let importer = analysis.path(importer);
    let inside = import_path(analysis.project.root(), &importer, &format!("{folder}_"));
    let listing = inside.and_then(|it| std::fs::read_dir(it.parent()?).ok());
    let names = listing.into_iter().flatten().flatten().filter_map(|entry| {
        let (path, name) = (entry.path(), entry.file_name().into_string().ok()?);
        let name = Some(normalize(&name)).filter(|name| !name.starts_with('.'))?;
        match is_source(&path) {
            true => name.strip_suffix(SUFFIX).filter(|_| path != *importer).map(str::to_owned),
            false => path.is_dir().then(|| format!("{name}/")),
        }
    });
    names.collect()
}
