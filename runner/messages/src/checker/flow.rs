//! Assignments, results, loops and patterns.

crate::messages! {
    declared_with_let(name) {
        pt: "`{name}` foi declarado com `seja`, e não pode receber outro valor",
        en: "`{name}` is declared with `seja`, and cannot be given another value",
    }
    use_var() { pt: "declare-o com `var`", en: "declare it with `var`" }
    cannot_be_reassigned(name) {
        pt: "`{name}` não pode receber outro valor",
        en: "`{name}` cannot be given another value",
    }
    copy_to_var(name) {
        pt: "faça antes uma cópia que possa mudar: `var {name} = {name}`",
        en: "first make a copy that can change: `var {name} = {name}`",
    }
    tuples_are_immutable() {
        pt: "os itens de uma tupla não podem mudar",
        en: "a tuple's items cannot change",
    }
    texts_are_immutable() {
        pt: "os caracteres de um texto não podem mudar",
        en: "a text's characters cannot change",
    }
    build_a_new_one() {
        pt: "monte um novo valor e guarde-o na variável",
        en: "build a new value and store it in the variable",
    }
    not_assignable() { pt: "isto não pode receber um valor", en: "this cannot be given a value" }
    what_is_assignable() {
        pt: "à esquerda de `=` fica uma variável, um campo, `lista[i]` ou `mapa[chave]`",
        en: "the left of `=` is a variable, a field, `lista[i]` or `mapa[chave]`",
    }
    missing_value(ty) {
        pt: "falta aqui um valor do tipo `{ty}`",
        en: "a value of type `{ty}` is missing here",
    }
    if_without_else() {
        pt: "um `se` sem `senao` não tem valor",
        en: "a `se` without `senao` has no value",
    }
    add_else() {
        pt: "acrescente um `senao` com o valor para quando a condição é falsa",
        en: "add a `senao` with the value for when the condition is false",
    }
    end_with_a_value() {
        pt: "o valor de um bloco é a sua última expressão",
        en: "a block's value is its last expression",
    }
    value_after_loop() {
        pt: "um laço não tem valor; escreva o resultado depois dele",
        en: "a loop has no value; write the result after it",
    }
    return_a_value() {
        pt: "escreva o resultado depois de `retorne`, na mesma linha",
        en: "write the result after `retorne`, on the same line",
    }
    function_has_no_result(ty) {
        pt: "esta função não declara um resultado, mas aqui devolve `{ty}`",
        en: "this function declares no result, but here it returns `{ty}`",
    }
    declare_the_result(ty) {
        pt: "escreva `-> {ty}` depois dos parâmetros",
        en: "write `-> {ty}` after the parameters",
    }
    return_outside_function() {
        pt: "`retorne` só pode ficar dentro de uma função ou de um teste",
        en: "`retorne` can only stand inside a function or a test",
    }
    jump_outside_loop(keyword) {
        pt: "`{keyword}` só pode ficar no corpo de um `para` ou de um `enquanto`",
        en: "`{keyword}` can only stand in the body of a `para` or an `enquanto`",
    }
    leave_with_return() {
        pt: "para sair de uma função, mesmo anônima, use `retorne`",
        en: "to leave a function or a closure, use `retorne`",
    }
    not_iterable(ty) { pt: "`para` não percorre `{ty}`", en: "`para` cannot run over `{ty}`" }
    count_with_a_range() {
        pt: "para repetir n vezes, use um intervalo: `para i em 0..n`",
        en: "to repeat n times, use a range: `para i em 0..n`",
    }
    what_is_iterable() {
        pt: "`para` percorre intervalos, listas, conjuntos, mapas e textos",
        en: "`para` runs over ranges, lists, sets, maps and texts",
    }
    joined_binding() {
        pt: "uma condição com `seja` não pode continuar com `&&`",
        en: "a condition with `seja` cannot go on with `&&`",
    }
    nest_the_condition() {
        pt: "teste o resto em outro `se`, dentro do bloco",
        en: "test the rest in another `se`, inside the block",
    }
    pattern_mismatch(pattern, ty) {
        pt: "este padrão é para `{pattern}`, mas o valor é `{ty}`",
        en: "this pattern is for `{pattern}`, but the value is `{ty}`",
    }
    range_pattern_needs_integer(ty) {
        pt: "um intervalo é um padrão para `Inteiro`, mas o valor é `{ty}`",
        en: "a range is a pattern for `Inteiro`, but the value is `{ty}`",
    }
    not_a_variant(name, ty) {
        pt: "com maiúscula, `{name}` seria uma variante, mas `{ty}` não é um `enum`",
        en: "with a capital, `{name}` would be a variant, but `{ty}` is not an `enum`",
    }
    compare_in_a_guard(name) {
        pt: "para comparar com uma constante, use uma condição: `x se x == {name} => …`",
        en: "to compare with a constant, use a condition: `x se x == {name} => …`",
    }
    records_have_no_patterns(fields) {
        pt: "dê um nome ao registro e leia os campos dele: {fields}",
        en: "give the record a name and read its fields: {fields}",
    }
    variant_field_count(name, wanted, given) {
        pt: "o número de campos de `{name}` é {wanted}, mas este padrão tem {given}",
        en: "the number of fields of `{name}` is {wanted}, but this pattern has {given}",
    }
    not_in_every_alternative(name) {
        pt: "`{name}` precisa aparecer em todas as alternativas",
        en: "`{name}` must appear in every alternative",
    }
    alternative_types(name, first, other) {
        pt: "`{name}` é `{first}` na primeira alternativa, mas `{other}` nesta",
        en: "`{name}` is `{first}` in the first alternative, but `{other}` in this one",
    }
    not_exhaustive(missing) {
        pt: "este `escolha` não trata {missing}",
        en: "this `escolha` does not handle {missing}",
    }
    add_the_arms() {
        pt: "acrescente um ramo para cada padrão que falta, ou `_ => …` para todos",
        en: "add an arm for each missing pattern, or `_ => …` for all of them",
    }
    guards_do_not_count() {
        pt: "um ramo com `se` pode não valer; acrescente um sem condição",
        en: "an arm with `se` may not apply; add one without a condition",
    }
    add_missing_arms() { pt: "Acrescentar os ramos que faltam", en: "Add the missing arms" }
    too_many_combinations() {
        pt: "este `escolha` tem combinações demais para conferir se trata todas",
        en: "this `escolha` has too many combinations to check that it handles them all",
    }
    add_a_catch_all() { pt: "termine-o com `_ => …`", en: "end it with `_ => …`" }
    enumerate_for_indexes() {
        pt: "para percorrer uma lista com os índices, use `lista.enumerar()`",
        en: "to run over a list with its indexes, use `lista.enumerar()`",
    }
    names_do_not_match_null() {
        pt: "um nome em um padrão não casa com `nulo`; acrescente um ramo para ele",
        en: "a name in a pattern does not match `nulo`; add an arm for that",
    }
}
