//! Works out the changes to golden files and folders.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use prova_exec::{Change, Encoding, Entry, KEEP_FILE, Line, Tree, Update, diff};
use prova_messages::execution::io_cause;
use prova_messages::project::{accept as text, outside_project};
use prova_messages::{Lang, Message};

use super::{Acceptance, Accepted, Expectation, Left};
use crate::{FileChange, SETTINGS_FILE};

/// How a golden must change.
struct Revision {
    files: Vec<FileChange>,
    diff: Vec<Line>,
    is_new: bool,
}

pub(super) fn accept(
    goldens: BTreeMap<PathBuf, Expectation>,
    root: &Path,
    lang: Lang,
    acceptance: &mut Acceptance,
) {
    let mut revised = BTreeMap::new();
    for (path, expectation) in goldens {
        let update = &expectation.update;
        let revision = match &update.change {
            _ if !path.starts_with(root) => Err(outside_project()),
            Change::File { text, .. } => file(&path, text, update, lang),
            Change::Folder { tree, .. } => folder(&path, tree, update, lang),
            Change::Literal { .. } => continue,
        };
        match revision {
            Ok(revision) => _ = revised.insert(path, (expectation, revision)),
            Err(reason) => {
                acceptance.left.push(Left { assertion: expectation.update.assertion, reason })
            }
        }
    }
    settle_nesting(&mut revised);
    for (path, (Expectation { update: Update { assertion, .. }, objection }, revision)) in revised {
        match (revision, objection) {
            // One that needs no change matters only if another case wants it changed.
            (None, Some(reason)) if reason != text::two_values() => {}
            (None, None) => {}
            (_, Some(reason)) => acceptance.left.push(Left { assertion, reason }),
            (Some(Revision { files, diff, is_new }), None) => {
                acceptance.files.extend(files);
                acceptance.diffs.push((path.clone(), diff));
                acceptance.accepted.push(Accepted { assertion, golden: Some((path, is_new)) });
            }
        }
    }
}

/// A golden inside a golden folder is written with that folder if the two agree. If they do not,
/// both are left.
fn settle_nesting(goldens: &mut BTreeMap<PathBuf, (Expectation, Option<Revision>)>) {
    let paths: Vec<PathBuf> = goldens.keys().rev().cloned().collect();
    for path in &paths {
        let Some(outer_path) = path.ancestors().skip(1).find(|it| goldens.contains_key(*it)) else {
            continue;
        };
        let ((inner, _), (outer, _)) = (&goldens[path], &goldens[outer_path]);
        let relative = path.strip_prefix(outer_path).unwrap_or(path);
        let agrees = holds(&outer.update.change, relative, &inner.update.change);
        let Some(objection) = inner.objection.clone().or_else(|| (!agrees).then(text::two_values))
        else {
            goldens.remove(path);
            continue;
        };
        for path in [path, outer_path] {
            goldens.entry(path.into()).and_modify(|(it, _)| it.objection = Some(objection.clone()));
        }
    }
}

fn holds(outer: &Change, path: &Path, inner: &Change) -> bool {
    let Change::Folder { tree: Tree(entries), .. } = outer else { return false };
    match (entries.get(path), inner) {
        (Some(Entry::File(bytes)), Change::File { text, .. }) => bytes == text.as_bytes(),
        (Some(Entry::Folder), Change::Folder { tree, .. }) => {
            let below =
                entries.iter().filter_map(|(it, entry)| Some((it.strip_prefix(path).ok()?, entry)));
            below.skip(1).eq(tree.0.iter().map(|(it, entry)| (&**it, entry)))
        }
        _ => false,
    }
}

fn file(path: &Path, new: &str, update: &Update, lang: Lang) -> Result<Option<Revision>, Message> {
    let bytes = if_present(std::fs::read(path))?;
    let old = bytes.as_deref().and_then(|bytes| Some(Encoding::decode(bytes).ok()?.0.into_owned()));
    if old.as_deref() == Some(new) || bytes.as_deref() == Some(new.as_bytes()) {
        return Ok(None);
    }
    if is_same(path, update.assertion.source.path()) {
        return Err(text::holds_the_caller());
    }
    let diff = diff::texts(old.as_deref().unwrap_or_default(), new, lang);
    let is_new = bytes.is_none();
    let change = match (bytes, old) {
        (Some(bytes), None) => {
            FileChange::entry(path.into(), Some(Entry::File(bytes)), Some(Entry::File(new.into())))
        }
        (_, old) => FileChange::text(path.into(), old, new.into()),
    };
    Ok(Some(Revision { files: vec![change], diff, is_new }))
}

fn folder(
    path: &Path,
    new: &Tree,
    update: &Update,
    lang: Lang,
) -> Result<Option<Revision>, Message> {
    let old = if_present(Tree::read(path))?;
    let is_new = old.is_none();
    let old = old.unwrap_or_default();
    let compared = old.clone().without_keep_files();
    if !is_new && compared == *new {
        return Ok(None);
    }
    if update.assertion.source.path().ancestors().any(|folder| is_same(folder, path)) {
        return Err(text::holds_the_caller());
    }
    let holds = |name: &&str| old.0.keys().any(|entry| entry.ends_with(name));
    if let Some(name) = [SETTINGS_FILE, ".git"].into_iter().find(holds) {
        return Err(text::holds_a_project(name));
    }
    let diff = diff::trees(&compared, new, lang);
    let new = with_keep_files(new, &old);
    let change = |(entry, old, new): (&Path, Option<&Entry>, Option<&Entry>)| {
        FileChange::entry(path.join(entry), old.cloned(), new.cloned())
    };
    // A folder is emptied before it goes, and made before it is filled.
    let removals = old.differences(&new).rev().filter(|(_, _, new)| new.is_none());
    let additions = old.differences(&new).filter(|(_, _, new)| new.is_some());
    Ok(Some(Revision { files: removals.chain(additions).map(change).collect(), diff, is_new }))
}

/// `tree` with a `.gitkeep` in each folder that had one or is empty.
fn with_keep_files(tree: &Tree, old: &Tree) -> Tree {
    let parents: std::collections::BTreeSet<&Path> =
        tree.0.keys().filter_map(|it| it.parent()).collect();
    let folders = tree.0.iter().filter(|(_, entry)| **entry == Entry::Folder).map(|(it, _)| &**it);
    let keep_files = folders.chain([Path::new("")]).filter_map(|folder| {
        let path = folder.join(KEEP_FILE);
        let kept = old.0.get(&path).filter(|entry| matches!(entry, Entry::File(_))).cloned();
        Some((path, kept.or((!parents.contains(folder)).then_some(Entry::File(Vec::new())))?))
    });
    Tree(keep_files.chain(tree.0.clone()).collect())
}

fn is_same(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().ok() == Some(one))
}

fn if_present<T>(result: io::Result<T>) -> Result<Option<T>, Message> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some).map_err(|error| io_cause(&error)),
    }
}
