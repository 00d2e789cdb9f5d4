//! Remembers what the client was last told about each file, and tells it only what differs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use lsp_types::notification::{Notification, PublishDiagnostics};
use lsp_types::{Diagnostic, PublishDiagnosticsParams, Url};
use parking_lot::Mutex;
use prova_ide::Revision;
use prova_ide::catalog::{Entry, Tests};
use pulso_semantics::{File, TestKind};

use crate::protocol::{CATALOG_CHANGED, TestFile, TestItem};
use crate::server::Server;
use crate::snapshot::Snapshot;
use crate::view::View;

#[derive(Default)]
pub struct Published {
    /// Requests publish these too, so each has the revision that an older one must not undo.
    catalogs: Mutex<HashMap<PathBuf, (Revision, Option<TestFile>)>>,
    diagnostics: Mutex<HashMap<PathBuf, PublishDiagnosticsParams>>,
}

impl Published {
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut paths: Vec<_> = self.diagnostics.lock().keys().cloned().collect();
        paths.extend(self.catalogs.lock().keys().cloned());
        paths
    }
}

impl Server {
    /// Does nothing for a file that the project does not list, or a client without an explorer.
    pub fn publish_catalog(&self, snapshot: &Snapshot, file: File) {
        let (analysis, path) = (&snapshot.analysis, snapshot.analysis.path(file));
        if !snapshot.view.client.has_test_explorer()
            || !snapshot.view.lists(snapshot.project, &path)
        {
            return;
        }
        // The rows are read under the lock, so that older ones cannot follow newer ones.
        let mut catalogs = self.published.catalogs.lock();
        let tests = Tests::known(analysis, file);
        let new = Some(snapshot.test_file(&tests, tests.entries(analysis)))
            .filter(|it| !it.tests.is_empty());
        self.replace_catalog(
            catalogs.entry(path.to_path_buf()).or_default(),
            snapshot.view,
            &path,
            new,
        );
    }

    pub fn withdraw_catalog(&self, view: &View, path: &Path) {
        if let Some(shown) = self.published.catalogs.lock().get_mut(path) {
            self.replace_catalog(shown, view, path, None);
        }
    }

    fn replace_catalog(
        &self,
        (revision, shown): &mut (Revision, Option<TestFile>),
        view: &View,
        path: &Path,
        new: Option<TestFile>,
    ) {
        if view.revision < *revision {
            return;
        }
        *revision = view.revision;
        let old = std::mem::replace(shown, new);
        let same_file = shown.as_ref().zip(old.as_ref()).filter(|(new, old)| new.root == old.root);
        if let (Some(old), None) = (&old, same_file) {
            let gone = TestFile { tests: [].into(), version: view.version(path), ..old.clone() };
            self.outbox.notify_raw(CATALOG_CHANGED, gone);
        }
        if let Some(new) = shown.as_ref()
            && same_file.is_none_or(|(new, old)| new.tests != old.tests)
        {
            self.outbox.notify_raw(CATALOG_CHANGED, new);
        }
    }

    /// Each version of an open file gets its own answer, even if that is the same again.
    pub fn publish_diagnostics(&self, view: &View, path: &Path, diagnostics: Vec<Diagnostic>) {
        let version = view.version(path).filter(|_| !view.client.pulls_diagnostics());
        let new = PublishDiagnosticsParams::new(view.uri(path), diagnostics, version);
        let nothing = |uri: &Url| PublishDiagnosticsParams::new(uri.clone(), Vec::new(), None);
        let mut published = self.published.diagnostics.lock();
        let old = published.remove(path).unwrap_or_else(|| nothing(&new.uri));
        if old.uri != new.uri && !old.diagnostics.is_empty() {
            self.outbox.notify::<PublishDiagnostics>(nothing(&old.uri));
        }
        if old != new {
            self.outbox.notify_raw(PublishDiagnostics::METHOD, &new);
        }
        if new != nothing(&new.uri) {
            published.insert(path.to_owned(), new);
        }
    }
}

impl Snapshot<'_> {
    pub fn test_file(&self, tests: &Tests, entries: Vec<Entry>) -> TestFile {
        let source = &tests.catalog.source;
        let item = |entry: Entry| TestItem {
            id: entry.id.clone(),
            parent: entry.parent.cloned(),
            kind: match entry.item.kind {
                _ if entry.is_row => "row",
                TestKind::Group => "group",
                TestKind::Table => "table",
                TestKind::Property => "property",
                TestKind::Test | TestKind::Benchmark => "test",
            },
            label: entry.label,
            range: self.view.range(source, entry.range),
            selection_range: self.view.range(source, entry.name_range),
            tags: entry.item.attributes.tags.clone(),
            ignored: entry.item.attributes.ignored.clone(),
            rows: entry.unlisted_rows,
        };
        TestFile {
            root: self.root_uri(),
            uri: self.view.uri(source.path()),
            id: tests.catalog.id().clone(),
            version: self.view.version(source.path()),
            tests: entries.into_iter().map(item).collect(),
        }
    }
}
