//! `--changed`, in a real repository.

use std::process::Command;

use crate::sandbox::Sandbox;

const CODE: &str = r#"exporte registro Conta { saldo: Inteiro = 0 }
exporte seja TAXA = 2
funcao base() -> Inteiro { 1 }
exporte funcao juros() -> Inteiro { base() * TAXA }
"#;

const SUITE: &str = r#"importe "arquivos"
importe { Conta, juros } de "./codigo"
teste "tipo" { assert_eq(Conta().saldo, 0) }
teste "função" { assert_eq(juros(), 2) }
grupo "g" {
  antes { imprimir("oi") }
  teste "gancho" {}
}
teste "arquivo" { arquivos.escrever("a", "") }
"#;

fn git(project: &Sandbox, arguments: &[&str]) {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=prova", "-c", "user.email=prova@example.invalid"]).args(arguments);
    git.env("GIT_CONFIG_GLOBAL", project.root.join("none")).env("GIT_CONFIG_NOSYSTEM", "1");
    // A hook that runs the tests points these at the repository that it is in.
    git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
    assert!(git.current_dir(project.root.parent().unwrap()).output().unwrap().status.success());
}

/// A project in a folder of its repository.
fn committed() -> Sandbox {
    let project =
        Sandbox::new(&[("codigo.pulso", CODE), ("suite.pulso", SUITE), ("prova.toml", "")]);
    git(&project, &["init"]);
    git(&project, &["add", "."]);
    git(&project, &["commit", "-m", "first"]);
    project
}

fn selected(project: &Sandbox, revision: &[&str]) -> Vec<String> {
    let run =
        project.prova(&[&["test", "--format", "json", "-j", "1", "--changed"], revision].concat());
    assert!(run.code <= 1, "{}", run.stderr);
    let mut names = run.names("CaseFinished");
    names.sort();
    names
}

#[test]
fn a_change_selects_the_cases_that_can_reach_it() {
    let project = committed();
    let changes: [(&str, &str, &[&str]); 9] = [
        ("funcao base", "\n// Um comentário.\nfuncao   base", &[]),
        ("{ 1 }", "{ 3 }", &["função"]),
        ("TAXA = 2", "TAXA = 3", &["função"]),
        ("= 0 }", "= 1 }", &["tipo"]),
        ("funcao base() -> Inteiro { 1 }", "", &["função"]),
        ("exporte funcao", "funcao", &["função"]),
        ("\"oi\"", "\"olá\"", &["gancho"]),
        ("  antes { imprimir(\"oi\") }\n", "", &["gancho"]),
        ("teste \"tipo\"", "teste \"outro nome\"", &["outro nome"]),
    ];
    for (old, new, expected) in changes {
        project.write("codigo.pulso", CODE.replace(old, new));
        project.write("suite.pulso", SUITE.replace(old, new));
        assert_eq!(selected(&project, &[]), expected, "after {old:?} became {new:?}");
    }
}

#[test]
fn in_doubt_it_selects_more() {
    let project = committed();
    project.write(
        "processo.pulso",
        "importe \"processo\"\nteste \"processo\" { processo.executar([\"git\"]) }\n",
    );
    git(&project, &["add", "."]);
    git(&project, &["commit", "-m", "second"]);
    assert_eq!(selected(&project, &[]), ["processo"]);
    project.write("novo.pulso", "teste \"novo\" {}\n");
    project.write("dados.txt", "");
    assert_eq!(selected(&project, &["HEAD~1"]), ["arquivo", "novo", "processo"]);
    project.write("prova.toml", "seed = 1\n");
    assert_eq!(selected(&project, &[]).len(), 6);
}

#[test]
fn an_unknown_revision_is_a_mistake_and_no_change_is_not() {
    let project = committed();
    project.prova(&["test", "--changed"]).exits(0);
    for revision in ["--changed=nenhuma", "--changed=--output=x"] {
        assert!(
            project.prova(&["test", revision]).exits(2).stderr.contains("não conhece a revisão")
        );
    }
}

#[test]
fn a_path_taken_for_the_revision_gets_a_hint() {
    let run = committed().prova(&["test", "--changed", "suite.pulso"]).exits(2);
    assert!(run.stderr.ends_with("`suite.pulso --changed`\n"), "{}", run.stderr);
}

#[test]
fn accept_selects_by_what_changed_too() {
    let project = committed();
    project.prova(&["accept", "--changed"]).exits(0);
    project.write("codigo.pulso", CODE.replace("TAXA = 2", "TAXA = 3"));
    let run = project.prova(&["accept", "--changed"]).exits(0);
    assert!(run.stdout.starts_with("aceito: suite.pulso:4:"), "{}", run.stdout);
}

#[cfg(unix)]
#[test]
fn a_change_that_git_does_not_list_under_the_files_name_selects_too() {
    let project = Sandbox::new(&[(".gitignore", "gerado.pulso\n")]);
    let mut suite = String::new();
    for (name, path) in [("link", "link"), ("modulo", "modulo/x"), ("gerado", "gerado")] {
        suite += &format!("importe \"./{path}\" como {name}\nteste \"{name}\" {{ {name}.X }}\n");
    }
    project.write("suite.pulso", suite);
    for path in ["alvo.pulso", "modulo/x.pulso", "gerado.pulso"] {
        project.write(path, "exporte seja X = 1\n");
    }
    std::os::unix::fs::symlink("alvo.pulso", project.root.join("link.pulso")).unwrap();
    let module = project.root.join("modulo").display().to_string();
    for folder in [&module, "."] {
        git(&project, &["-C", folder, "init"]);
        if folder == "." {
            let inner = format!("./{}/modulo", project.root.file_name().unwrap().display());
            git(&project, &["submodule", "add", "./nowhere", &inner]);
        }
        git(&project, &["-C", folder, "add", "."]);
        git(&project, &["-C", folder, "commit", "-m", "first"]);
    }
    let selected = || {
        let listed = project.prova(&["list", "--changed", "--format", "json"]).exits(0).json();
        Vec::from_iter(listed.iter().map(|case| case["name"].as_str().unwrap().to_owned()))
    };
    assert_eq!(selected(), ["gerado"]);
    project.write("alvo.pulso", "exporte seja X = 2\n");
    assert_eq!(selected(), ["link", "gerado"]);
    project.write("modulo/x.pulso", "exporte seja X = 2\n");
    assert_eq!(selected(), ["link", "modulo", "gerado"]);
}
