//! The language's conformance suite: each `.pulso` file here, and each `pulso` block in the manual,
//! is a test. What must happen is written beside the code, as `expectations.rs` describes.

mod checks;
mod expectations;
mod manual;

use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Trial};

fn main() {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR"));
    let root = repository.join("tests/conformance");
    let mut trials = manual::trials(repository);
    for topic in
        entries(&root).into_iter().filter(|path| path.is_dir() && !path.ends_with("manual"))
    {
        for file in entries(&topic).into_iter().filter(|path| path.is_file()) {
            let name = file.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
            let root = root.clone();
            trials.push(Trial::test(name, move || checks::conforms(&root, &file, true)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths
}
