//! How much is compiled, counted in executed queries.

use cadencia_compiler::{Mode, link};

use crate::program::Program;

const TEXT: &str = "
seja BASE = 10
funcao par<T>(x: T) -> (T, T) { (x, x) }
funcao dobro(n: Inteiro) -> Inteiro { n * 2 }
funcao sozinha() -> Inteiro { 1 }
funcao principal() {
  imprimir((par(dobro(BASE)), par(\"a\")))
}";

/// How many instances running `principal` compiles, and what it prints.
fn run(program: &Program) -> (usize, String) {
    let output = program.output(Mode::Normal, false);
    (program.executed.take().iter().filter(|query| query.starts_with("compile_")).count(), output)
}

fn run_after(old: &str, new: &str) -> (usize, String) {
    let mut program = Program::new(TEXT);
    run(&program);
    program.edit(&TEXT.replace(old, new));
    run(&program)
}

#[test]
fn an_edit_recompiles_only_the_instances_of_its_function() {
    assert_eq!(run_after("n * 2", "n * 3 + 1"), (1, "((31, 31), (\"a\", \"a\"))\n".into()));
    assert_eq!(run_after("(x, x)", "seja y = x; (x, y)").0, 2);
    assert_eq!(run_after("{ 1 }", "{ 1 + 1 }").0, 0);
}

#[test]
fn moving_code_recompiles_nothing() {
    assert_eq!(run_after("seja BASE", "// Um comentário.\n\nfuncao nova() {}\nseja BASE").0, 0);
}

#[test]
fn a_folded_constant_follows_its_value() {
    assert_eq!(run_after("= 10", "= 7"), (1, "((14, 14), (\"a\", \"a\"))\n".into()));
    assert_eq!(run_after("= 10", "= 5 + 5").0, 0);
}

#[test]
fn only_what_a_root_reaches_is_checked_and_compiled() {
    let program = Program::new(TEXT);
    link(&program.db, &[program.decl("dobro")], Mode::Normal);
    let executed = program.executed.take();
    let count = |name: &str| executed.iter().filter(|query| query.starts_with(name)).count();
    assert_eq!((count("compile_"), count("infer_body")), (1, 1), "{executed:?}");
}

#[test]
fn another_mode_leaves_the_normal_code_in_place() {
    let program = Program::new(TEXT);
    run(&program);
    program.output(Mode::Debug, false);
    program.executed.take();
    assert_eq!(run(&program).0, 0);
}
