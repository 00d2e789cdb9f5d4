//! An edit costs what it touches, and leaves the same answers as a fresh database.

use pulso_semantics::{all_declarations, declared_tests, dependencies, fingerprint};

use crate::workspace::{Workspace, rounds};

const BANK: &str = r#"
exporte registro Conta {
  funcao dobro() -> Inteiro { isto.saldo * 2 }
  saldo: Inteiro = TAXA + 1
}
exporte seja TAXA = 10
exporte funcao soma(a: Inteiro, b: Inteiro) -> Inteiro { a + b }
"#;

const SUITE: &str = r#"
importe { Conta, soma, TAXA } de "./bank"
teste "soma" { assert_eq(soma(1, 2), 3) }
grupo "conta" {
  seja conta: Conta = Conta()
  teste "dobro" { assert_eq(conta.dobro(), TAXA) }
}
teste "linha ${n}" para n em [1, 2] { assert(n > 0) }
"#;

/// How many bodies are inferred again after `old` becomes `new` in the file `name`.
fn bodies_inferred_after(name: &str, old: &str, new: &str) -> usize {
    let mut workspace = Workspace::new(&[("bank", BANK), ("suite", SUITE)]);
    let check =
        |workspace: &Workspace| ["bank", "suite"].map(|it| workspace.errors(workspace.file(it)));
    assert_eq!(check(&workspace), [[""; 0]; 2]);
    let text = if name == "bank" { BANK } else { SUITE };
    assert!(text.contains(old));
    workspace.executed.take();
    workspace.write(name, &text.replacen(old, new, 1));
    check(&workspace);
    workspace.executed.take().iter().filter(|query| query.starts_with("infer_")).count()
}

#[test]
fn an_edit_inside_a_body_infers_only_that_body() {
    assert_eq!(bodies_inferred_after("bank", "a + b", "a + b + 0"), 1);
    assert_eq!(bodies_inferred_after("bank", "a + b", "a + ("), 0);
    assert_eq!(bodies_inferred_after("bank", "isto.saldo * 2", "isto.saldo + isto.saldo"), 1);
    assert_eq!(bodies_inferred_after("bank", "TAXA = 10", "TAXA = 200"), 1);
    assert_eq!(bodies_inferred_after("bank", "TAXA + 1", "TAXA + 100"), 1);
    assert_eq!(bodies_inferred_after("suite", "soma(1, 2), 3", "soma(10, 2), 12"), 1);
    assert_eq!(bodies_inferred_after("suite", "dobro(), TAXA", "dobro(), 22"), 1);
    assert_eq!(bodies_inferred_after("suite", "n > 0", "n > -10"), 1);
}

#[test]
fn moving_declarations_infers_nothing() {
    assert_eq!(bodies_inferred_after("bank", "\n", "\n// um comentário\n\n"), 0);
    assert_eq!(bodies_inferred_after("suite", "grupo \"conta\" {", "\n\ngrupo \"conta\" {\n\n"), 0);
}

#[test]
fn a_changed_signature_infers_its_body_and_its_users() {
    assert_eq!(bodies_inferred_after("bank", "b: Inteiro", "b: Real"), 2);
}

#[test]
fn listing_the_tests_reads_only_syntax() {
    let workspace = Workspace::new(&[("bank", BANK), ("suite", SUITE)]);
    assert_eq!(declared_tests(&workspace.db, workspace.file("suite")).len(), 4);
    assert_eq!(workspace.executed.take(), ["items", "parse"]);
}

#[test]
fn a_fingerprint_ignores_layout_and_sees_meaning() {
    let of = |body: &str| {
        let workspace = Workspace::new(&[("a", &format!("funcao f() {{ {body} }}"))]);
        fingerprint(&workspace.db, all_declarations(&workspace.db, workspace.file("a"))[0])
    };
    assert_eq!(of("g(1, 2)"), of("\n  g( 1, /* um */ 2, ) // dois\n"));
    assert_ne!(of("g(1, 2)"), of("g(1, 3)"));
    assert_ne!(of("a - b"), of("a\n- b"));
}

/// Lines that define, break and redefine the same few names, cycles included.
const LINES: &[&str] = &[
    "exporte seja A = 1",
    "exporte seja A = B",
    "exporte seja A = outro.A",
    "exporte seja A = [B, C]",
    "seja B = A",
    "seja B = \"b\"",
    "seja B: Inteiro = A",
    "seja C = (B, outro.A)",
    "seja (C, D) = (A, f())",
    "exporte tipo T = Inteiro",
    "exporte tipo T = Lista<U>",
    "tipo U = outro.T",
    "tipo U = (T, R)",
    "exporte registro R { x: T = A }",
    "exporte enum R { X(t: T), Y }",
    "exporte funcao f() -> T { A }",
    "exporte funcao f(x: U = B) -> R { R(x) }",
    "exporte funcao f( {",
    "importe { f, T } de \"./a\"",
    "teste \"t\" { assert_eq(f(), A) }",
    "teste \"${n}\" para n em C { assert(n > outro.f()) }",
    "grupo \"g\" { seja A = A; teste \"t\" { assert_eq(A, B) } }",
];

#[test]
fn any_edits_leave_the_answers_of_a_fresh_database() {
    let names = ["a", "b"];
    for seed in 0..rounds(40) as u64 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut files = [vec!["importe \"./b\" como outro"], vec!["importe \"./a\" como outro"]];
        let mut edited = Workspace::new(&[]);
        for _ in 0..25 {
            let lines = &mut files[random.usize(..2)];
            if lines.len() > 1 && random.usize(..10) < lines.len() {
                lines.remove(random.usize(1..lines.len()));
            }
            lines.insert(random.usize(1..=lines.len()), LINES[random.usize(..LINES.len())]);
            let texts = files.each_ref().map(|lines| lines.join("\n"));
            names.iter().zip(&texts).for_each(|(name, text)| edited.write(name, text));
            let fresh = Workspace::new(&[("a", &texts[0]), ("b", &texts[1])]);
            // The two are asked in opposite orders, so that they enter a cycle at different places.
            let answers = [answers(&edited, "a"), answers(&edited, "b")];
            let [b, a] = [self::answers(&fresh, "b"), self::answers(&fresh, "a")];
            assert_eq!(answers, [a, b], "seed {seed}\n{}\n----\n{}", texts[0], texts[1]);
        }
    }
}

/// The file's errors, and what each of its declarations reaches directly.
fn answers(workspace: &Workspace, name: &str) -> Vec<String> {
    let (db, file) = (&workspace.db, workspace.file(name));
    let mut answers = workspace.errors(file);
    for decl in all_declarations(db, file) {
        let mut reached: Vec<_> = dependencies(db, decl).iter().map(|it| it.range(db)).collect();
        reached.sort_by_key(|range| (range.start(), range.end()));
        answers.push(format!("{} reaches {reached:?}", decl.name(db)));
    }
    answers
}

#[test]
fn a_long_chain_is_checked_again_on_a_small_stack() {
    let chain = |link: fn(usize) -> String| String::from_iter((1..=2000).rev().map(link));
    let texts = [
        chain(|n| format!("seja g{n} = g{}\n", n - 1)) + "seja g0 = 1",
        chain(|n| format!("tipo T{n} = T{}\n", n - 1)) + "tipo T0 = Real",
    ];
    let check = move || {
        for text in texts {
            let mut workspace = Workspace::new(&[]);
            for edit in ["", " // a comment", "?"] {
                workspace.write("a", &format!("{text}{edit}"));
                let is_wrong = edit == "?" && text.starts_with("seja");
                assert_eq!(workspace.errors(workspace.file("a")).len(), usize::from(is_wrong));
            }
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}
