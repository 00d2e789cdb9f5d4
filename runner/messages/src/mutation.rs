//! What mutation testing says.

use crate::messages;

messages! {
    about() {
        pt: "Altera o código, um ponto por vez, e mostra o que os testes deixam passar",
        en: "Change the code, one place at a time, and show what the tests let through",
    }
    paths_help() {
        pt: "Os arquivos ou pastas a alterar [padrão: o projeto todo]",
        en: "The files or folders to change [default: the whole project]",
    }
    fail_under_help() { pt: "Falha se a pontuação ficar abaixo disto", en: "Fail if the score is below this" }

    operator() { pt: "operador trocado", en: "operator changed" }
    boundary() { pt: "limite deslocado", en: "boundary moved" }
    constant() { pt: "constante trocada", en: "constant changed" }
    condition() { pt: "condição fixada", en: "condition fixed" }
    result() { pt: "resultado trocado", en: "result replaced" }
    statement() { pt: "comando removido", en: "statement removed" }
    within(change, function) { pt: "{change} em {function}", en: "{change} in {function}" }

    survived() { pt: "SOBREVIVEU", en: "SURVIVED" }
    uncovered_heading() { pt: "Nenhum caso executa:", en: "No case runs:" }
    left_out_heading() {
        pt: "Casos deixados de fora, porque iniciam processos:",
        en: "Cases left out, because they start processes:",
    }
    score(percentage) { pt: "pontuação {percentage}", en: "score {percentage}" }
    score_too_low(actual, least) {
        pt: "a pontuação é {actual}, abaixo do mínimo de {least}%",
        en: "the score is {actual}, below the minimum of {least}%",
    }
    failing_suite() {
        pt: "os testes precisam passar antes de o código ser alterado",
        en: "the tests must pass before the code is changed",
    }
    files_have_errors() {
        pt: "o código precisa compilar antes de ser alterado",
        en: "the code must compile before it is changed",
    }
    no_mutants() { pt: "não há código para alterar aqui", en: "there is no code to change here" }
    tests_are_not_mutated() {
        pt: "testes, funções com asserções e arquivos com nome de teste não são alterados",
        en: "tests, functions with assertions and files that are named as tests are not changed",
    }
    no_usable_cases() {
        pt: "não há nenhum caso que passe sem iniciar processos",
        en: "there is no case that passes without starting a process",
    }
}

// In the editor.
messages! {
    lens() { pt: "Mutar", en: "Mutate" }
    mutate(function) { pt: "Mutar {function}", en: "Mutate {function}" }
    does_not_compile(function) { pt: "`{function}` não compila", en: "`{function}` does not compile" }
    mutating(function) { pt: "Mutando {function}", en: "Mutating {function}" }
    survives_as(replacement) {
        pt: "os testes ainda passam com `{replacement}` no lugar disto",
        en: "the tests still pass with `{replacement}` in place of this",
    }
    survives_removal() { pt: "os testes ainda passam sem este comando", en: "the tests still pass without this statement" }
    never_run() { pt: "nenhum caso executa isto", en: "no case runs this" }
    does_not_pass(case) {
        pt: "os testes precisam passar antes de o código ser alterado, e `{case}` não passa",
        en: "the tests must pass before the code is changed, and `{case}` does not",
    }
}

pub mod count {
    crate::amounts! {
        mutants { pt: "mutante" | "mutantes", en: "mutant" | "mutants" }
        killed { pt: "morto" | "mortos", en: "killed" | "killed" }
        stopped { pt: "interrompido" | "interrompidos", en: "stopped" | "stopped" }
        survived { pt: "sobreviveu" | "sobreviveram", en: "survived" | "survived" }
        uncovered { pt: "sem cobertura" | "sem cobertura", en: "not covered" | "not covered" }
        left_out {
            pt: "caso ficou de fora por iniciar processos" | "casos ficaram de fora por iniciarem processos",
            en: "case was left out for starting processes" | "cases were left out for starting processes",
        }
    }
}
