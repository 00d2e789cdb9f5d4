//! What the VM says about a runtime error.

crate::messages! {
    division_by_zero() { pt: "divisão por zero", en: "division by zero" }
    overflow(operation) {
        pt: "o resultado de {operation} não cabe em um Inteiro",
        en: "the result of {operation} does not fit in an Inteiro",
    }
    bad_shift(count) {
        pt: "um deslocamento vai de 0 a 63 bits, mas este é de {count}",
        en: "a shift is of 0 to 63 bits, but this one is of {count}",
    }
    index_outside_list(index, size, last) {
        pt: "o índice {index} está fora da lista de tamanho {size}, que vai de 0 a {last}",
        en: "index {index} is outside the list of size {size}, which goes from 0 to {last}",
    }
    index_in_empty_list(index) {
        pt: "o índice {index} está fora da lista, que está vazia",
        en: "index {index} is outside the list, which is empty",
    }
    index_outside_text(index, size, last) {
        pt: "o índice {index} está fora do texto de tamanho {size}, que vai de 0 a {last}",
        en: "index {index} is outside the text of size {size}, which goes from 0 to {last}",
    }
    index_in_empty_text(index) {
        pt: "o índice {index} está fora do texto, que está vazio",
        en: "index {index} is outside the text, which is empty",
    }
    bad_insertion(index, size) {
        pt: "não é possível inserir no índice {index}: ele deve ir de 0 a {size}",
        en: "cannot insert at index {index}: it must be from 0 to {size}",
    }
    missing_key(key) {
        pt: "o mapa não tem a chave {key}",
        en: "the map does not have the key {key}",
    }
    unwrapped_null() {
        pt: "o valor antes de `!` é nulo",
        en: "the value before `!` is nulo",
    }
    size_changed() {
        pt: "a coleção mudou de tamanho enquanto um `para` a percorria",
        en: "the collection changed size while a `para` was going through it",
    }
    no_arm_left() {
        pt: "a condição de um braço mudou a lista deste `escolha`, e nenhum dos seguintes a aceita",
        en: "an arm's condition changed the list in this `escolha`, and no later arm matches it",
    }
    unordered() {
        pt: "mapas, conjuntos e funções não têm ordem",
        en: "maps, sets and functions have no order",
    }
    stack_overflow(depth) {
        pt: "a pilha estourou com mais de {depth} chamadas aninhadas; falta um caso que encerre a recursão?",
        en: "the stack overflowed with over {depth} nested calls; is a case that ends the recursion missing?",
    }
    global_needs_itself(name) {
        pt: "o valor inicial de `{name}` depende de si mesmo",
        en: "the initial value of `{name}` depends on itself",
    }
    out_of_memory(mebibytes) {
        pt: "a memória acabou (o limite é de {mebibytes} MiB)",
        en: "out of memory (the limit is {mebibytes} MiB)",
    }
    out_of_system_memory() {
        pt: "a memória acabou",
        en: "out of memory",
    }

    negative_argument(name, value) {
        pt: "o argumento `{name}` não pode ser negativo, mas é {value}",
        en: "the argument `{name}` cannot be negative, but it is {value}",
    }
    argument_out_of_range(name, value, low, high) {
        pt: "o argumento `{name}` deve ir de {low} a {high}, mas é {value}",
        en: "the argument `{name}` must be from {low} to {high}, but it is {value}",
    }
    empty_argument(name) {
        pt: "o argumento `{name}` não pode ser vazio",
        en: "the argument `{name}` cannot be empty",
    }
    bad_step(value) {
        pt: "o passo deve ser positivo, mas é {value}; para descer, use `invertido()`",
        en: "the step must be positive, but it is {value}; to go down, use `invertido()`",
    }
    not_a_character(code) {
        pt: "{code} não é o código de um caractere Unicode",
        en: "{code} is not the code of a Unicode character",
    }
    code_of_empty_text() {
        pt: "um texto vazio não tem código",
        en: "an empty text has no code",
    }
    not_a_number() {
        pt: "NaN não pode virar um Inteiro",
        en: "NaN cannot become an Inteiro",
    }
    not_summable(name) {
        pt: "`somar` precisa de uma lista de Inteiro ou de Real, mas esta é de {name}",
        en: "`somar` needs a list of Inteiro or of Real, but this one is of {name}",
    }
    bad_variable(name) {
        pt: "{name} não serve como variável de ambiente: o nome não pode ser vazio nem ter `=`, e o caractere nulo não é aceito",
        en: "{name} cannot be an environment variable: the name cannot be empty or hold `=`, and the NUL character is not allowed",
    }
    instant_out_of_range(milliseconds) {
        pt: "o instante {milliseconds} fica fora dos anos de -9999 a 9999",
        en: "the instant {milliseconds} lies outside the years -9999 to 9999",
    }
    bad_regex(pattern, cause) {
        pt: "a expressão regular {pattern} não é válida: {cause}",
        en: "the regular expression {pattern} is not valid: {cause}",
    }
    regex_unclosed() {
        pt: "falta fechar um parêntese, um colchete ou uma chave",
        en: "a parenthesis, bracket or brace is not closed",
    }
    regex_needs_backtracking() {
        pt: "não há referências a grupos nem buscas à frente ou atrás, pois o tempo é sempre linear",
        en: "there are no back-references and no look-around, since the time is always linear",
    }
    regex_unexpected(part, column) {
        pt: "não se esperava {part} na coluna {column}",
        en: "{part} was not expected in column {column}",
    }
    regex_too_large() { pt: "ela é grande demais", en: "it is too large" }
    bad_json(line, column, cause) {
        pt: "JSON inválido na linha {line}, coluna {column}: {cause}",
        en: "invalid JSON at line {line}, column {column}: {cause}",
    }
    json_ends_early() { pt: "o texto acaba antes do valor", en: "the text ends before the value does" }
    json_unexpected(found) { pt: "não se esperava {found}", en: "{found} was not expected" }
    json_number_too_large() {
        pt: "o número não cabe em um Real",
        en: "the number does not fit in a Real",
    }
    json_too_deep(limit) {
        pt: "há mais de {limit} níveis de aninhamento",
        en: "it nests more than {limit} levels deep",
    }
    json_cannot_hold(value) {
        pt: "JSON não tem como representar {value}",
        en: "JSON has no way to write {value}",
    }
    json_cycle() {
        pt: "este JSON contém a si mesmo",
        en: "this JSON contains itself",
    }
}
