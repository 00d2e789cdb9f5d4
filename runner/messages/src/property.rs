//! What a `propriedade` says about its inputs.

use crate::messages;

messages! {
    counterexample() { pt: "contraexemplo:", en: "counterexample:" }
    running_input() { pt: "entrada em execução:", en: "input that was running:" }
    found(number, seed) {
        pt: "na entrada {number} de `--seed {seed}`",
        en: "at input {number} of `--seed {seed}`",
    }
    remembered(seed) {
        pt: "guardado de uma execução anterior, com `--seed {seed}`",
        en: "kept from an earlier run, with `--seed {seed}`",
    }
    shrunk(origin, steps) { pt: "{origin}; reduzido em {steps}", en: "{origin}; shrunk in {steps}" }
    not_minimal(origin) {
        pt: "{origin}; a redução parou antes do fim, e pode haver um menor",
        en: "{origin}; shrinking stopped early, so there may be a smaller one",
    }
    too_many_discards(discarded, passed, wanted) {
        pt: "`suponha` descartou entradas demais: {discarded}, e só {passed} de {wanted} foram testadas",
        en: "`suponha` discarded too many inputs: {discarded}, and only {passed} of {wanted} were tested",
    }
    build_instead() {
        pt: "construa uma entrada válida a partir da gerada, como `n.modulo(100)`, em vez de descartá-la",
        en: "build a valid input from the generated one, as in `n.modulo(100)`, rather than discard it",
    }
    inputs_too_large(limit) {
        pt: "a menor entrada desta propriedade teria mais de {limit} partes",
        en: "the smallest input of this property would have more than {limit} parts",
    }
    keep_as_test() { pt: "Guardar o contraexemplo como um teste", en: "Keep the counterexample as a test" }
    test_name(property, input) { pt: "{property}, com {input}", en: "{property}, with {input}" }
    no_finite_value(ty) {
        pt: "nenhum valor de `{ty}` é finito: o tipo precisa de um `?`, de uma lista ou de uma variante que encerre a recursão",
        en: "no value of `{ty}` is finite: the type needs a `?`, a list or a variant that ends the recursion",
    }
}

crate::amounts! {
    steps { pt: "passo" | "passos", en: "step" | "steps" }
}
