//! What is wrong with a declaration as a whole.

crate::messages! {
    declared_twice(name) {
        pt: "o nome `{name}` foi declarado duas vezes",
        en: "the name `{name}` is declared twice",
    }
    rename_one() { pt: "dê outro nome a um dos dois", en: "give one of the two another name" }
    rename_the_import() {
        pt: "importe com outro nome, usando `como`",
        en: "import it under another name, with `como`",
    }
    needs_capital(name) {
        pt: "`{name}` precisa começar com maiúscula, como todo tipo e toda variante",
        en: "`{name}` must start with a capital, like every type and variant",
    }
    circular_alias(name) {
        pt: "o tipo `{name}` é definido em termos de si mesmo",
        en: "the type `{name}` is defined in terms of itself",
    }
    use_a_record_for_recursion() {
        pt: "um tipo recursivo precisa ser um `registro` ou um `enum`",
        en: "a recursive type must be a `registro` or an `enum`",
    }
    circular_global(name) {
        pt: "o valor de `{name}` precisa dele mesmo",
        en: "the value of `{name}` needs itself",
    }
    break_the_cycle() {
        pt: "dê a uma das globais um valor que não use as outras; se ela é uma função recursiva, declare-a com `funcao`",
        en: "give one of the globals a value that does not use the others; if it is a recursive function, declare it with `funcao`",
    }
    principal_has_params() {
        pt: "`principal` não pode ter parâmetros",
        en: "`principal` cannot have parameters",
    }
    read_the_arguments() {
        pt: "leia os argumentos do programa com `sistema.argumentos()`",
        en: "read the program's arguments with `sistema.argumentos()`",
    }
    nested_generic() {
        pt: "uma função dentro de outra não pode ter parâmetros de tipo próprios",
        en: "a function inside another cannot have type parameters of its own",
    }
    move_it_to_the_top() {
        pt: "declare esta função fora da outra",
        en: "declare this function outside the other",
    }
    misplaced_attribute() {
        pt: "só um teste ou um grupo pode ter atributos",
        en: "only a test or a group can have attributes",
    }
    unknown_attribute(name) {
        pt: "não existe o atributo `@{name}`",
        en: "there is no attribute `@{name}`",
    }
    the_attributes_are(names) { pt: "os atributos são {names}", en: "the attributes are {names}" }
    attribute_arguments(name) {
        pt: "estes argumentos não servem para `@{name}`",
        en: "these arguments do not suit `@{name}`",
    }
    only_properties_repeat() {
        pt: "`@repeticoes` diz quantas entradas uma `propriedade` recebe, e aqui não teria efeito",
        en: "`@repeticoes` says how many inputs a `propriedade` gets, and would do nothing here",
    }
    repeat_from_the_command_line() {
        pt: "para rodar um teste várias vezes, use `prova test --repeat N`",
        en: "to run a test many times, use `prova test --repeat N`",
    }
    rows_must_be_a_list(ty) {
        pt: "as linhas de uma tabela são uma lista ou um intervalo, mas isto é `{ty}`",
        en: "a table's rows are a list or a range, but this is `{ty}`",
    }
    rows_hold(ty) {
        pt: "as linhas de uma tabela só podem ter dados, mas estas têm `{ty}`",
        en: "a table's rows can only hold data, but these hold `{ty}`",
    }
    cannot_generate(ty) {
        pt: "não é possível gerar valores de `{ty}` para esta propriedade",
        en: "values of `{ty}` cannot be generated for this property",
    }
    too_many_locals(limit) {
        pt: "esta função passa do limite de {limit} variáveis locais",
        en: "this function is over the limit of {limit} local variables",
    }
    too_many_variants(limit) {
        pt: "este enum tem mais de {limit} variantes, que é o limite",
        en: "this enum has more than {limit} variants, which is the limit",
    }
    too_many_names_at_once(limit) {
        pt: "esta declaração passa do limite de {limit} nomes",
        en: "this declaration is over the limit of {limit} names",
    }
    type_too_large(depth, parts) {
        pt: "este tipo passa do limite de {depth} níveis ou de {parts} partes",
        en: "this type is over the limit of {depth} levels or {parts} parts",
    }
}
