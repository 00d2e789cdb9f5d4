//! Calls and their arguments.

crate::messages! {
    not_callable(ty) {
        pt: "isto é `{ty}`, e só uma função pode ser chamada",
        en: "this is `{ty}`, and only a function can be called",
    }
    index_with_brackets() {
        pt: "para ler um item, use colchetes: `x[i]`",
        en: "to read an item, use brackets: `x[i]`",
    }
    field_needs_no_call() {
        pt: "isto é um campo: tire os parênteses",
        en: "this is a field: remove the parentheses",
    }
    too_many_arguments(callee, wanted, given) {
        pt: "argumentos demais: `{callee}` recebe {wanted}, e aqui há {given}",
        en: "too many arguments: `{callee}` takes {wanted}, and this call has {given}",
    }
    too_few_arguments(callee, wanted, given) {
        pt: "faltam argumentos: `{callee}` recebe {wanted}, e aqui há {given}",
        en: "too few arguments: `{callee}` takes {wanted}, and this call has {given}",
    }
    missing_arguments(callee, names) {
        pt: "falta passar {names} para `{callee}`",
        en: "this call of `{callee}` lacks {names}",
    }
    unknown_parameter(callee, name) {
        pt: "`{callee}` não tem um parâmetro `{name}`",
        en: "`{callee}` has no parameter `{name}`",
    }
    argument_given_twice(name) {
        pt: "`{name}` já recebeu um valor nesta chamada",
        en: "`{name}` already has a value in this call",
    }
    positional_after_named() {
        pt: "um argumento sem nome não pode vir depois de um com nome",
        en: "an argument without a name cannot follow a named one",
    }
    name_it_or_move_it() {
        pt: "dê um nome a este argumento, ou passe-o antes",
        en: "name this argument, or pass it earlier",
    }
    it_is_declared_as(signature) {
        pt: "a declaração é `{signature}`",
        en: "it is declared as `{signature}`",
    }
    print_with_interpolation() {
        pt: "`imprimir` mostra um só valor; junte vários assim: `imprimir(\"${{a}} ${{b}}\")`",
        en: "`imprimir` shows one value; join several like this: `imprimir(\"${{a}} ${{b}}\")`",
    }
    function_values_take_no_names() {
        pt: "uma função guardada em um valor recebe todos os seus argumentos em ordem, sem nomes",
        en: "a function held in a value takes all its arguments in order, without names",
    }
    variant_needs_fields(name, fields) {
        pt: "a variante `{name}` precisa de {fields}",
        en: "the variant `{name}` needs {fields}",
    }
    closure_parameter_count(wanted, given) {
        pt: "o número de parâmetros desta função precisa ser {wanted}, mas é {given}",
        en: "the number of parameters of this function must be {wanted}, but it is {given}",
    }
    mock_needs_a_name() {
        pt: "o alvo de `simular` precisa ser o nome de uma função",
        en: "the target of `simular` must be the name of a function",
    }
    mock_of_generic(name) {
        pt: "`{name}` é genérica, e por isso não pode ser simulada",
        en: "`{name}` is generic, so it cannot be replaced",
    }
    mock_of_prelude(name) {
        pt: "`{name}` é do prelúdio, e só funções do projeto ou de um módulo podem ser simuladas",
        en: "`{name}` is in the prelude, and only functions of the project or of a module can be replaced",
    }
}
