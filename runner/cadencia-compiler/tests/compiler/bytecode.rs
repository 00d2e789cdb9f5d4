//! The code that common constructs compile to, for a person to judge.

use cadencia_compiler::{Mode, link};
use insta::assert_snapshot;

use crate::program::Program;

/// The disassembly of `f`, and of the functions of its file that it reaches.
fn compile(mode: Mode, text: &str) -> String {
    let program = Program::checked(text);
    let image = link(&program.db, &[program.decl("f")], mode).image;
    let own = image.functions().filter(|&it| !image.file(image.origin(it).file).is_library);
    let listings: Vec<_> = own.map(|function| image.disassemble(function)).collect();
    format!("{}\n\n{}", text.trim(), listings.join("\n"))
}

#[test]
fn constants_are_folded_into_immediates_and_branches() {
    assert_snapshot!(compile(
        Mode::Normal,
        "
seja LIMITE = 4 * 25
funcao f(n: Inteiro, x: Real) -> Inteiro {
  se n < LIMITE && !(x >= 2 * PI) { 3 * n - 1 } senao { n % 7 }
}"
    ));
}

#[test]
fn a_turn_of_a_loop_takes_one_jump() {
    assert_snapshot!(compile(
        Mode::Normal,
        "
funcao f(xs: Lista<Inteiro>, n: Inteiro) -> Inteiro {
  var total = 0
  para i em 0..n { total += i }
  para x em xs { total += x }
  enquanto total > n { total /= 2 }
  total
}"
    ));
}

#[test]
fn tuples_and_optionals_stay_in_slots() {
    assert_snapshot!(compile(
        Mode::Normal,
        "
funcao f(par: (Inteiro, Real)?, nome: Texto?) -> (Texto, Real?) {
  se seja (_, x) = par { retorne (nome ?? \"?\", x) }
  (nome!, nulo)
}"
    ));
}

#[test]
fn many_variants_are_chosen_by_a_table() {
    assert_snapshot!(compile(
        Mode::Normal,
        "
enum E { A(n: Inteiro), B(a: Real, b: Inteiro), C, D }
funcao f(e: E) -> Inteiro {
  escolha e {
    A(0) => 1
    A(n) => n
    B(_, n) => n
    _ => 0
  }
}"
    ));
}

#[test]
fn only_a_variable_that_changes_gets_a_cell() {
    assert_snapshot!(compile(
        Mode::Normal,
        "
funcao f(passo: Inteiro) -> funcao() {
  var total = 0
  retorne || total += passo
}"
    ));
}

#[test]
fn an_assertion_that_holds_is_one_branch() {
    assert_snapshot!(compile(
        Mode::Normal,
        "
funcao f(n: Inteiro) {
  assert_eq(n, 4)
  assert(n < 9, \"pequeno\")
}"
    ));
}

#[test]
fn only_their_modes_pay_for_debugging_and_coverage() {
    let text = "
funcao f(n: Inteiro) -> Inteiro {
  se n > 0 { retorne f(n - 1) }
  n
}";
    assert_snapshot!("debug", compile(Mode::Debug, text));
    assert_snapshot!("coverage", compile(Mode::Coverage, text));
    let normal = compile(Mode::Normal, text).to_lowercase();
    assert!(!normal.contains("statement") && !normal.contains("count"), "{normal}");
}
