//! Names, imports and members that cannot be found, and the hints that all errors share.

crate::messages! {
    did_you_mean(meant) { pt: "você quis dizer `{meant}`?", en: "did you mean `{meant}`?" }
    in_pulso_it_is(written, meant) {
        pt: "em Pulso, `{written}` se escreve `{meant}`",
        en: "in Pulso, `{written}` is written `{meant}`",
    }
    write_it_like(example) {
        pt: "escreva assim: `{example}`",
        en: "write it like this: `{example}`",
    }
    add(text) { pt: "Acrescentar `{text}`", en: "Add `{text}`" }
    declared_here() { pt: "declarado aqui", en: "declared here" }
    unknown_name(name) {
        pt: "não existe nada chamado `{name}` aqui",
        en: "nothing here is called `{name}`",
    }
    declare_it_first(name) {
        pt: "para criar uma variável, escreva `var {name} = …`",
        en: "to create a variable, write `var {name} = …`",
    }
    reach_through_this(meant) {
        pt: "campos e métodos são usados por meio de `isto`: `{meant}`",
        en: "fields and methods are reached through `isto`: `{meant}`",
    }
    this_outside_method() {
        pt: "`isto` só existe dentro de um método",
        en: "`isto` exists only inside a method",
    }
    unknown_type(name) {
        pt: "não existe um tipo chamado `{name}`",
        en: "no type is called `{name}`",
    }
    not_a_type(name) { pt: "`{name}` não é um tipo", en: "`{name}` is not a type" }
    declare_type_param(name) {
        pt: "se é um parâmetro de tipo, declare-o depois do nome: `funcao nome<{name}>(…)`",
        en: "if it is a type parameter, declare it after the name: `funcao nome<{name}>(…)`",
    }
    not_a_module(name) {
        pt: "`{name}` não é um módulo importado",
        en: "`{name}` is not an imported module",
    }
    import_the_module(name) {
        pt: "escreva `importe \"{name}\"` no começo do arquivo",
        en: "write `importe \"{name}\"` at the top of the file",
    }
    file_is_missing() { pt: "este arquivo não existe", en: "this file does not exist" }
    unknown_library_module(name) {
        pt: "a biblioteca não tem um módulo `{name}`",
        en: "the library has no module `{name}`",
    }
    the_modules_are(names) {
        pt: "os módulos são {names}; o caminho de um arquivo seu começa com `./`",
        en: "the modules are {names}; the path of a file of yours starts with `./`",
    }
    imported_file_is_missing(path) {
        pt: "o arquivo `{path}` não existe",
        en: "the file `{path}` does not exist",
    }
    imported_file_unreadable(path, reason) {
        pt: "não foi possível importar `{path}`: {reason}",
        en: "`{path}` cannot be imported: {reason}",
    }
    how_paths_work() {
        pt: "`./` parte da pasta deste arquivo e `/`, da raiz do projeto; maiúsculas e minúsculas contam",
        en: "`./` starts at this file's folder and `/` at the project's root; letter case counts",
    }
    module_needs_a_name(name) {
        pt: "`{name}` não serve como nome para o módulo",
        en: "`{name}` cannot be the module's name",
    }
    not_exported(name, module) {
        pt: "`{name}` existe em `{module}`, mas não é exportado",
        en: "`{name}` exists in `{module}`, but is not exported",
    }
    add_export(name) {
        pt: "escreva `exporte` antes da declaração de `{name}`",
        en: "write `exporte` before the declaration of `{name}`",
    }
    not_in_module(name, module) {
        pt: "o módulo `{module}` não declara `{name}`",
        en: "the module `{module}` does not declare `{name}`",
    }
    unknown_field(ty, name) {
        pt: "`{ty}` não tem um campo `{name}`",
        en: "`{ty}` has no field `{name}`",
    }
    unknown_method(ty, name) {
        pt: "`{ty}` não tem um método `{name}`",
        en: "`{ty}` has no method `{name}`",
    }
    unknown_variant(ty, name) {
        pt: "`{ty}` não tem uma variante `{name}`",
        en: "`{ty}` has no variant `{name}`",
    }
    the_variants_are(names) { pt: "as variantes são {names}", en: "the variants are {names}" }
    type_has_no_members(ty, name) {
        pt: "`{ty}` é um tipo, e `{name}` só pode ser procurado em um valor",
        en: "`{ty}` is a type, and `{name}` can only be looked for in a value",
    }
    methods_need_a_value(name) {
        pt: "um método é chamado sobre um valor: `valor.{name}(…)`",
        en: "a method is called on a value: `valor.{name}(…)`",
    }
    match_to_read_fields() {
        pt: "os campos de uma variante são lidos com `escolha`",
        en: "a variant's fields are read with `escolha`",
    }
    tuple_fields_are_numbers() {
        pt: "os itens de uma tupla são `t.0`, `t.1` e assim por diante",
        en: "a tuple's items are `t.0`, `t.1` and so on",
    }
    tuple_fields_go_up_to(last) {
        pt: "os itens desta tupla vão de `.0` a `.{last}`",
        en: "this tuple's items go from `.0` to `.{last}`",
    }
    type_param_has_no_members(name) {
        pt: "`{name}` pode ser qualquer tipo; receba como parâmetro uma função que faça isso",
        en: "`{name}` can be any type; take a function that does this as a parameter",
    }
    misplaced_hole() { pt: "`_` não tem valor", en: "`_` has no value" }
    where_holes_go() {
        pt: "`_` só pode ser o valor esperado de `assert_eq`, ou ficar no lugar de um nome que não será usado",
        en: "`_` can only be the expected value of `assert_eq`, or stand for a name that is not needed",
    }
    only_callable(name) {
        pt: "`{name}` só pode ser chamada diretamente",
        en: "`{name}` can only be called directly",
    }
    wrap_in_closure() {
        pt: "passe uma função anônima que a chame: `|x| …`",
        en: "pass a closure that calls it: `|x| …`",
    }
    method_is_no_value(name) {
        pt: "`{name}` é um método, e precisa ser chamado",
        en: "`{name}` is a method, and must be called",
    }
    call_it() {
        pt: "para chamar, escreva os parênteses: `nome()`",
        en: "to call it, write the parentheses: `nome()`",
    }
    type_is_no_value(name) {
        pt: "`{name}` é um tipo, e aqui é preciso um valor",
        en: "`{name}` is a type, and a value is needed here",
    }
    build_it_like(example) {
        pt: "um valor desse tipo se escreve `{example}`",
        en: "a value of that type is written `{example}`",
    }
    how_to_get_an_integer() {
        pt: "converta um texto com `t.inteiro()`, e um real com `x.truncar()`",
        en: "convert a text with `t.inteiro()`, and a real with `x.truncar()`",
    }
    module_is_no_value(name) {
        pt: "`{name}` é um módulo, e aqui é preciso um valor",
        en: "`{name}` is a module, and a value is needed here",
    }
    use_a_member(name) {
        pt: "use algo que ele exporta: `{name}.nome`",
        en: "use something that it exports: `{name}.nome`",
    }
    it_is_a_method(name) {
        pt: "é um método, chamado sobre o valor: `x.{name}(…)`",
        en: "it is a method, called on the value: `x.{name}(…)`",
    }
    its_block_ended() {
        pt: "uma variável só existe até o fim do seu bloco; declare-a antes dele",
        en: "a variable exists only to the end of its block; declare it before that block",
    }
    declare_it_earlier() {
        pt: "declare antes de usar",
        en: "declare it before using it",
    }
    bind_it_in_the_group() {
        pt: "uma variável de `antes` só existe nele; declare-a no grupo, fora do bloco",
        en: "a variable of `antes` exists only there; declare it in the group, outside the block",
    }
    maps_use_brackets() {
        pt: "um mapa é lido com `m[chave]` e alterado com `m[chave] = valor`",
        en: "a map is read with `m[chave]` and changed with `m[chave] = valor`",
    }
}
