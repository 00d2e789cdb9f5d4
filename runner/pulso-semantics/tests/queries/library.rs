use pulso_semantics::library_files;

use crate::workspace::Workspace;

#[test]
fn the_library_has_no_errors() {
    let workspace = Workspace::new(&[]);
    for file in library_files(&workspace.db) {
        assert_eq!(workspace.errors(file), [""; 0], "in {:?}", file.path(&workspace.db));
    }
}

#[test]
fn each_explained_example_gets_its_error_alone_and_its_mended_form_none() {
    for code in prova_messages::codes::checker::ALL.iter().filter(|code| !code.wrong.is_empty()) {
        let workspace = Workspace::new(&[("wrong", code.wrong), ("right", code.right)]);
        let errors = workspace.errors(workspace.file("wrong"));
        assert!(
            matches!(&errors[..], [only] if only.starts_with(code.name)),
            "{code:?}: {errors:#?}"
        );
        assert_eq!(workspace.errors(workspace.file("right")), [""; 0], "{code:?}");
    }
}
