//! The one writer of users' files.

use prova_project::{FileChange, write_files};

use crate::files::saved_forms;
use crate::sandbox::{Sandbox, tree};

#[test]
fn accepting_keeps_line_ends_mark_and_encoding() {
    let before = "teste \"é\" {\n  assert_eq(\"a\\nb\", _)\n}\n";
    let after = "teste \"é\" {\n  assert_eq(\"a\\nb\", \"\"\"\n    a\n    b\n    \"\"\")\n}\n";
    let project = Sandbox::new(&[]);
    for (before, after) in saved_forms(before).into_iter().zip(saved_forms(after)) {
        project.write("suite.pulso", before);
        project.prova(&["accept"]).exits(0);
        assert_eq!(project.read("suite.pulso"), after);
    }
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_mode_and_a_link_to_it_stays_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Sandbox::suite("teste \"a\" { assert_arquivo(\"novo\", \"link.txt\") }\n");
    project.write("real.txt", "\u{FEFF}velho");
    let real = project.root.join("real.txt");
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o750)).unwrap();
    symlink("real.txt", project.root.join("link.txt")).unwrap();
    project.prova(&["accept"]).exits(0);
    assert_eq!(project.read("real.txt"), "\u{FEFF}novo".as_bytes());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o750);
    assert!(project.root.join("link.txt").is_symlink());
    project.prova(&["test"]).exits(0);
}

#[cfg(unix)]
#[test]
fn a_file_that_is_also_found_through_a_link_can_be_changed() {
    let project = Sandbox::suite("teste  \"a\" { assert_eq(-1.0 / 0.0, _) }\n");
    std::os::unix::fs::symlink("suite.pulso", project.root.join("link.pulso")).unwrap();
    project.prova(&["fmt"]).exits(0);
    project.prova(&["accept"]).exits(0);
    assert_eq!(project.read("link.pulso"), b"teste \"a\" { assert_eq(-1.0 / 0.0, -INFINITO) }\n");
}

#[cfg(unix)]
#[test]
fn no_link_is_followed_out_of_the_project() {
    use std::os::unix::fs::symlink;
    let project = Sandbox::new(&[("../fora/x.pulso", "teste \"a\" { assert_eq(1 + 1, _) }\n")]);
    project.write("suite.pulso", "teste \"b\" { assert_arquivo(\"x\", \"pasta/novo.txt\") }\n");
    symlink("../fora/x.pulso", project.root.join("x.pulso")).unwrap();
    symlink("../fora", project.root.join("pasta")).unwrap();
    let outside = project.root.with_file_name("fora");
    let before = tree(&outside);
    let run = project.prova(&["accept"]).exits(1);
    assert!(run.stderr.contains("fica fora do projeto"), "{}", run.stderr);
    let through_folder = FileChange::text(project.root.join("pasta/novo.txt"), None, "x".into());
    assert!(write_files(&project.root, &[through_folder]).is_err());
    assert_eq!(tree(&outside), before);
}

#[test]
fn nothing_is_written_if_a_file_changed_since_it_was_read() {
    let project = Sandbox::new(&[("a", "1"), ("b", "edited")]);
    let change = |name| FileChange::text(project.root.join(name), Some("1".into()), "2".into());
    let before = tree(&project.root);
    let error = write_files(&project.root, &[change("a"), change("b")]).unwrap_err();
    assert_eq!((error.path, error.written), (project.root.join("b"), Vec::new()));
    assert_eq!(tree(&project.root), before);
}

#[test]
fn a_failure_halfway_says_what_was_written() {
    let project = Sandbox::new(&[]);
    let create = |name| FileChange::text(project.root.join(name), None, "new".into());
    let error = write_files(&project.root, &[create("a"), create("a/b"), create("c")]).unwrap_err();
    assert_eq!(error.written, [project.root.join("a")]);
    assert_eq!(Vec::from_iter(tree(&project.root).into_keys()), [std::path::Path::new("a")]);
}
