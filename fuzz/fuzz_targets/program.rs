//! The checker, Crivo, the compiler and the VM: the text is checked, and its cases are run in their
//! own worlds, without processes. None may end in a fault of Prova's.

#![no_main]

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use prova_exec::{Cancel, Pool};
use prova_project::{Mode, Project, Settings};

static POOL: LazyLock<Pool> = LazyLock::new(|| Pool::new(1));

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut settings = Settings { jobs: Some(1), ..Settings::default() };
    settings.timeout = Duration::from_secs(1);
    settings.timeout_scale = 0.02;
    settings.run.no_exec = true;
    settings.run.max_heap = 16 << 20;

    let root = std::env::temp_dir().join("prova-fuzz");
    let path = root.join("main.pulso");
    let mut project = Project::new(&root);
    // The extra case makes a file with only a `principal` run too.
    project.set_overlay(&path, format!("{text}\nteste \"principal\" {{ principal() }}\n").into());
    let file = project.file(&path);
    for found in project.diagnostics(file, &settings) {
        let range = std::ops::Range::<usize>::from(found.range);
        assert!(file.text(project.db()).get(range).is_some(), "{found:?}");
    }
    let cases = project.select(file, &[], &|catalog| project.expand(catalog, &settings));
    let plan = Arc::new(project.plan(&cases[..cases.len().min(20)], &settings, Mode::Normal));
    assert_eq!(POOL.run(&plan, &Cancel::default(), |_| {}).runner_error, 0);
});
