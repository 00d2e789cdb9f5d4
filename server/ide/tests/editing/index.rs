//! The project's index follows buffers and the disk, and keeps a request from reading every file.

use prova_ide::Analysis;
use prova_ide::editing::completion::complete;
use prova_ide::editing::outline::search;
use prova_ide::editing::references::references;

use crate::fixture::Fixture;

fn names(analysis: &Analysis) -> String {
    let mut names: Vec<_> = search(analysis, "").into_iter().map(|it| it.entry.name).collect();
    names.sort();
    names.join(" ")
}

#[test]
fn it_follows_buffers_files_and_folders() {
    let mut fixture = Fixture::new("seja A = 1\n//- pasta/b\nseja B = 1\n");
    assert_eq!(names(&fixture.cursor().analysis), "A B");
    fixture.edit("main", "seja C = 1");
    fixture.edit("unsaved", "seja D = 1");
    fixture.write("nova/e.pulso", "seja E = 1");
    fixture.tell_changed("nova");
    assert_eq!(names(&fixture.cursor().analysis), "B C D E");
    fixture.write(".gitignore", "pasta/");
    fixture.tell_changed(".gitignore");
    std::fs::remove_dir_all(fixture.path("nova")).unwrap();
    fixture.tell_changed("nova");
    assert_eq!(names(&fixture.cursor().analysis), "C D");
    fixture.edit("main", "importe \"./pasta/b\"");
    assert_eq!(names(&fixture.cursor().analysis), "B D");
}

#[test]
fn another_project_s_buffer_stays_out() {
    let mut fixture = Fixture::new("seja A = 1\n");
    fixture.write("outro/prova.toml", "");
    fixture.edit("outro/b", "seja B = 1");
    assert_eq!(names(&fixture.cursor().analysis), "A");
}

#[test]
fn a_request_that_an_edit_overtook_sees_its_own_buffers() {
    let mut fixture = Fixture::new("seja A = 1\n//- b\nseja B = 1\n//- c\nseja C = 1\n");
    fixture.edit("b", "seja Depois = 1");
    assert_eq!(names(&fixture.cursor().analysis), "A C Depois");
    let path = fixture.path("main.pulso");
    let earlier = fixture.host.detached(0, [(path.as_path(), "seja Antes = 1".into())].into_iter());
    assert_eq!(names(&earlier), "Antes B C");
}

#[test]
fn completion_and_references_check_only_what_can_matter() {
    let others = (0..50)
        .map(|n| format!("//- m{n}\nexporte funcao outra{n}(alvo: Real) -> Real {{ alvo }}\n"));
    let user = "//- usa\nimporte { alvo } de \"./main\"\nfuncao a() { alvo() }\nfuncao b() {}\n";
    let fixture = Fixture::new(&format!(
        "exporte funcao alvo() {{ outra4 }}\n{user}{}",
        String::from_iter(others)
    ));
    let mut analysis = fixture.cursor().analysis;
    let (project, executed) = prova_project::Project::observed(&fixture.path(""));
    analysis.project = project;
    let file = analysis.project.file(&fixture.path("main.pulso"));
    let count = |name: &str| executed.take().iter().filter(|it| it.contains(name)).count();
    assert_eq!(references(&analysis, file, 15.into()).unwrap().len(), 3);
    assert_eq!(count("infer_body"), 2);
    assert!(
        complete(&analysis, file, 30.into()).unwrap().items.iter().any(|it| it.label == "outra49")
    );
    assert_eq!(count("infer_body"), 0);
}
