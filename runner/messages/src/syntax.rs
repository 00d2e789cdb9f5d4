//! What the lexer and the parser say.

// What the grammar wanted.
crate::messages! {
    symbol(text) { pt: "`{text}`", en: "`{text}`" }
    comma_or(closer) { pt: "`,` ou `{closer}`", en: "`,` or `{closer}`" }
    a_line_end() { pt: "o fim da linha", en: "the end of the line" }
    a_comma_or_line_end() { pt: "`,` ou o fim da linha", en: "`,` or the end of the line" }
    a_declaration() { pt: "uma declaração", en: "a declaration" }
    a_statement() { pt: "um comando", en: "a statement" }
    an_expression() { pt: "uma expressão", en: "an expression" }
    an_index() { pt: "um índice", en: "an index" }
    a_pattern() { pt: "um padrão", en: "a pattern" }
    a_number() { pt: "um número", en: "a number" }
    a_type() { pt: "um tipo", en: "a type" }
    a_name() { pt: "um nome", en: "a name" }
    a_type_name() { pt: "o nome do tipo", en: "the type's name" }
    a_type_parameter() { pt: "um parâmetro de tipo", en: "a type parameter" }
    a_function_name() { pt: "o nome da função", en: "the function's name" }
    a_parameter_name() { pt: "o nome de um parâmetro", en: "a parameter's name" }
    a_field_name() { pt: "o nome de um campo", en: "a field's name" }
    a_variant_name() { pt: "o nome de uma variante", en: "a variant's name" }
    a_member_name() { pt: "o nome de um campo ou método", en: "the name of a field or method" }
    an_attribute_name() { pt: "o nome do atributo", en: "the attribute's name" }
    a_field_or_method() { pt: "um campo ou um método", en: "a field or a method" }
    a_variant_or_method() { pt: "uma variante ou um método", en: "a variant or a method" }
    a_module_path() { pt: "o caminho do módulo, entre aspas", en: "the module's path, in quotes" }
    a_title() { pt: "um nome entre aspas", en: "a name in quotes" }
}

// Errors.
crate::messages! {
    expected_but_found(what, found) {
        pt: "esperava {what}, mas encontrei `{found}`",
        en: "expected {what}, but found `{found}`",
    }
    missing(what) { pt: "falta {what}", en: "expected {what}" }
    missing_after(what, previous) {
        pt: "falta {what} depois de `{previous}`",
        en: "expected {what} after `{previous}`",
    }
    unclosed(opener, closer) {
        pt: "falta o `{closer}` que fecha este `{opener}`",
        en: "this `{opener}` is never closed by a `{closer}`",
    }
    opened_here() { pt: "aberto aqui", en: "opened here" }
    probably_closes_here(closer) {
        pt: "talvez o `{closer}` venha aqui",
        en: "the `{closer}` may belong here",
    }
    unopened(closer) { pt: "este `{closer}` não fecha nada", en: "this `{closer}` closes nothing" }
    unclosed_text(quotes) {
        pt: "faltam as aspas `{quotes}` que fecham este texto",
        en: "this text has no closing `{quotes}`",
    }
    wrong_quotes(quote) {
        pt: "um texto fica entre aspas duplas, não entre {quote}…{quote}",
        en: "a text goes in double quotes, not in {quote}…{quote}",
    }
    curly_quotes() {
        pt: "estas são aspas curvas, e um texto precisa de aspas retas",
        en: "these are curly quotes, and a text needs straight ones",
    }
    invalid_character(shown) {
        pt: "o caractere {shown} só pode aparecer em textos e comentários",
        en: "the character {shown} can only appear in texts and comments",
    }
    invalid_escape(escape) {
        pt: "`{escape}` não é um escape válido",
        en: "`{escape}` is not a valid escape",
    }
    text_on_opening_line() {
        pt: "um texto com `\"\"\"` começa na linha seguinte à das aspas",
        en: "a `\"\"\"` text starts on the line after its quotes",
    }
    text_on_closing_line() {
        pt: "o `\"\"\"` que fecha o texto precisa começar a sua linha",
        en: "the closing `\"\"\"` must start its line",
    }
    line_left_of_quotes() {
        pt: "esta linha não começa com o mesmo recuo do `\"\"\"` que fecha o texto",
        en: "this line does not start with the indentation of the closing `\"\"\"`",
    }
    malformed_number(text) {
        pt: "`{text}` não é um número válido",
        en: "`{text}` is not a valid number",
    }
    number_too_large(text) {
        pt: "o número `{text}` é grande demais",
        en: "the number `{text}` is too large",
    }
    reserved_word(word) {
        pt: "`{word}` é uma palavra reservada e não pode ser usada como nome",
        en: "`{word}` is a reserved word and cannot be used as a name",
    }
    written_differently(written, right) {
        pt: "em Pulso se escreve `{right}`, não `{written}`",
        en: "in Pulso this is written `{right}`, not `{written}`",
    }
    no_operator(operator) {
        pt: "Pulso não tem o operador `{operator}`",
        en: "Pulso has no `{operator}` operator",
    }
    hash_comment() {
        pt: "um comentário começa com `//`, não com `#`",
        en: "a comment starts with `//`, not with `#`",
    }
    counting_loop() {
        pt: "o `para` de Pulso percorre um intervalo ou uma coleção, e não tem três partes",
        en: "Pulso's `para` runs over a range or a collection, and does not have three parts",
    }
    result_type_arrow() {
        pt: "o tipo do resultado vem depois de `->`",
        en: "the result type comes after `->`",
    }
    named_argument_colon() {
        pt: "um argumento nomeado usa `:`, não `=`",
        en: "a named argument uses `:`, not `=`",
    }
    assignment_in_condition() {
        pt: "`=` atribui um valor, mas uma condição precisa de uma comparação",
        en: "`=` assigns a value, but a condition needs a comparison",
    }
    statement_in_file() {
        pt: "um arquivo só contém declarações, e este comando está fora de qualquer função",
        en: "a file holds only declarations, and this statement is outside any function",
    }
    statement_in_group() {
        pt: "um grupo só contém declarações, e este comando está fora de qualquer teste",
        en: "a group holds only declarations, and this statement is outside any test",
    }
    not_in_group(keyword) {
        pt: "`{keyword}` não pode ficar em um grupo; mova a declaração para o nível do arquivo",
        en: "`{keyword}` cannot stand in a group; move the declaration to the top of the file",
    }
    not_in_type(keyword) {
        pt: "`{keyword}` não pode ficar em um tipo; mova a declaração para o nível do arquivo",
        en: "`{keyword}` cannot stand in a type; move the declaration to the top of the file",
    }
    not_in_block(keyword) {
        pt: "`{keyword}` não pode ficar em um bloco; mova a declaração para o nível do arquivo",
        en: "`{keyword}` cannot stand in a block; move the declaration to the top of the file",
    }
    field_without_keyword(keyword) {
        pt: "um campo é declarado sem `{keyword}`, como em `saldo: Inteiro`",
        en: "a field is declared without `{keyword}`, as in `saldo: Inteiro`",
    }
    cannot_export() {
        pt: "`exporte` só vale para as funções, os tipos e as globais do nível do arquivo",
        en: "`exporte` applies only to the functions, types and globals at the top of a file",
    }
    only_tests_have_rows() {
        pt: "só um `teste` pode ter linhas com `para … em …`",
        en: "only a `teste` can have rows with `para … em …`",
    }
    interpolated_name() {
        pt: "só o nome de um teste com `para … em …` pode ter interpolação",
        en: "only the name of a test with `para … em …` can interpolate",
    }
    interpolated_path() {
        pt: "o caminho de um módulo não pode ter interpolação",
        en: "a module's path cannot interpolate",
    }
    interpolated_pattern() {
        pt: "o texto de um padrão não pode ter interpolação",
        en: "the text of a pattern cannot interpolate",
    }
    missing_type(name) { pt: "falta o tipo de `{name}`", en: "`{name}` needs a type" }
    refutable_pattern() {
        pt: "aqui só cabe um nome, `_` ou uma tupla de nomes",
        en: "only a name, `_` or a tuple of names fits here",
    }
    rest_comes_last() {
        pt: "`..` só pode ser o último item de um padrão de lista",
        en: "`..` can only be the last item of a list pattern",
    }
    chained_comparison() {
        pt: "comparações não podem ser encadeadas",
        en: "comparisons cannot be chained",
    }
    bitwise_between_comparisons() {
        pt: "`&` e `|` operam sobre bits, e não juntam comparações",
        en: "`&` and `|` work on bits, and do not join comparisons",
    }
    else_with_condition() {
        pt: "um `senao` com condição é escrito `senao se`",
        en: "a `senao` with a condition is written `senao se`",
    }
    names_go_in_braces() {
        pt: "os nomes importados ficam entre chaves",
        en: "imported names go in braces",
    }
    chained_range() { pt: "um intervalo tem só dois extremos", en: "a range has only two ends" }
    type_arguments_in_call() {
        pt: "argumentos de tipo não são escritos em uma chamada",
        en: "type arguments are not written at a call",
    }
    ambiguous_default() {
        pt: "uma conta ao lado de `??` precisa de parênteses",
        en: "arithmetic beside `??` needs parentheses",
    }
    cannot_format() {
        pt: "formatar este trecho mudaria o programa, então o arquivo ficou como estava",
        en: "formatting this would change the program, so the file was left as it is",
    }
    file_too_large(limit) {
        pt: "o arquivo passa do limite de {limit} MiB",
        en: "the file is larger than the limit of {limit} MiB",
    }
    too_large_once_formatted(limit) {
        pt: "formatado, o arquivo passaria do limite de {limit} MiB, então ficou como estava",
        en: "formatted, the file would be over the limit of {limit} MiB, so it was left as it is",
    }
    nesting_too_deep(limit) {
        pt: "o código passa do limite de {limit} níveis de aninhamento",
        en: "the code nests deeper than the limit of {limit} levels",
    }
    chain_too_long(limit) {
        pt: "a cadeia passa do limite de {limit} operadores, chamadas ou `senao se`",
        en: "the chain is longer than the limit of {limit} operators, calls or `senao se`",
    }
    tree_too_high(limit) {
        pt: "juntas, as cadeias desta expressão passam do limite de {limit} níveis",
        en: "together, the chains in this expression pass the limit of {limit} levels",
    }
}

// Hints.
crate::messages! {
    write_instead(right) { pt: "escreva `{right}`", en: "write `{right}`" }
    double_the_operator() {
        pt: "para \"e\" e \"ou\", escreva `&&` e `||`",
        en: "for \"and\" and \"or\", write `&&` and `||`",
    }
    alternatives_hint() {
        pt: "separe as alternativas com `|`: `1 | 2 => …`",
        en: "separate alternatives with `|`: `1 | 2 => …`",
    }
    tuple_hint() {
        pt: "vários valores juntos ficam entre parênteses: `(a, b)`",
        en: "several values together go in parentheses: `(a, b)`",
    }
    list_hint() {
        pt: "uma lista fica entre colchetes: `[1, 2]`",
        en: "a list goes in square brackets: `[1, 2]`",
    }
    name_is_one_word() {
        pt: "um nome não tem espaços nem hífens: escreva-o como `nota_final`",
        en: "a name has no spaces or hyphens: write it like `nota_final`",
    }
    function_hint() {
        pt: "escreva `funcao nome() {{ … }}` ou `funcao nome(n: Inteiro) -> Inteiro {{ … }}`",
        en: "write `funcao name() {{ … }}` or `funcao name(n: Inteiro) -> Inteiro {{ … }}`",
    }
    property_hint() {
        pt: "escreva `propriedade \"nome\" (n: Inteiro) {{ … }}`",
        en: "write `propriedade \"name\" (n: Inteiro) {{ … }}`",
    }
    only_properties_have_parameters() {
        pt: "só uma `propriedade` tem parâmetros depois do nome",
        en: "only a `propriedade` has parameters after its name",
    }
    principal_is_called() {
        pt: "apague esta linha: `prova run` já chama `funcao principal()`",
        en: "delete this line: `prova run` already calls `funcao principal()`",
    }
    range_hint() {
        pt: "`0..3` deixa o 3 de fora, e `0..=3` o inclui",
        en: "`0..3` leaves 3 out, and `0..=3` includes it",
    }
    membership_hint() {
        pt: "para saber se um valor está em uma coleção, escreva `lista.contem(x)`",
        en: "to ask whether a value is in a collection, write `list.contem(x)`",
    }
    drop_the_word(word) {
        pt: "tire o `{word}`: o bloco vem logo depois da condição, entre `{{` e `}}`",
        en: "drop the `{word}`: the block comes right after the condition, in `{{` and `}}`",
    }
    endless_loop_hint() {
        pt: "escreva `enquanto verdadeiro {{ … }}` e saia do laço com `pare`",
        en: "write `enquanto verdadeiro {{ … }}` and leave the loop with `pare`",
    }
    split_it_up() {
        pt: "guarde as partes em variáveis ou funções",
        en: "keep the parts in variables or functions",
    }
    comments_nest() {
        pt: "comentários se aninham: cada `/*` precisa do seu `*/`",
        en: "comments nest: each `/*` needs its own `*/`",
    }
    one_line_text() {
        pt: "um texto termina na linha em que começa; para várias linhas, use `\"\"\"`",
        en: "a text ends on the line where it starts; for several lines, use `\"\"\"`",
    }
    multiline_text_hint() {
        pt: "ponha o texto em linhas só dele, recuadas ao menos tanto quanto o `\"\"\"` final",
        en: "give the text lines of its own, indented at least as far as the closing `\"\"\"`",
    }
    straight_quotes_hint() {
        pt: "escreva `\"assim\"`, mesmo para um só caractere",
        en: "write it `\"like this\"`, even for a single character",
    }
    escape_hint() {
        pt: r#"os escapes são \n \r \t \0 \\ \" \$ \u{{…}}; em `r"…"` a barra não é especial"#,
        en: r#"the escapes are \n \r \t \0 \\ \" \$ \u{{…}}; in `r"…"` a backslash is plain"#,
    }
    unicode_escape_hint() {
        pt: r"escreva o código de um caractere, em hexadecimal e entre chaves: `\u{{1F600}}`",
        en: r"write a character's code, in hexadecimal and in braces: `\u{{1F600}}`",
    }
    escape_the_dollar() {
        pt: r"para os próprios caracteres `${{`, escreva `\${{`",
        en: r"for the characters `${{` themselves, write `\${{`",
    }
    texts_interpolate() {
        pt: "todo texto interpola, sem prefixo: `\"olá, ${{nome}}\"`",
        en: "every text interpolates, with no prefix: `\"olá, ${{nome}}\"`",
    }
    number_hint() {
        pt: "números são como `42`, `1_000`, `0xFF`, `0b101`, `1.5` e `2e-3`; um nome não começa \
             com dígito",
        en: "numbers look like `42`, `1_000`, `0xFF`, `0b101`, `1.5` and `2e-3`; a name cannot \
             start with a digit",
    }
    number_limits() {
        pt: "um `Inteiro` vai até 9223372036854775807, e um `Real`, escrito como `1e40`, até cerca de 1.8e308",
        en: "an `Inteiro` goes up to 9223372036854775807, and a `Real`, written like `1e40`, to about 1.8e308",
    }
    decimal_point() {
        pt: "um `Real` é escrito com ponto: `1.5`",
        en: "a `Real` is written with a point: `1.5`",
    }
    choose_another_name(word) {
        pt: "escolha outro nome, como `{word}_`",
        en: "choose another name, such as `{word}_`",
    }
    compare_with_two() { pt: "para comparar, use `==`", en: "to compare, use `==`" }
    assignment_is_statement() {
        pt: "uma atribuição é um comando à parte; para comparar, use `==`",
        en: "an assignment is a statement of its own; to compare, use `==`",
    }
    write_principal() {
        pt: "ponha-o em `funcao principal() {{ … }}`, que é o que `prova run` chama",
        en: "put it in `funcao principal() {{ … }}`, which is what `prova run` calls",
    }
    write_hook() {
        pt: "ponha-o em `teste \"nome\" {{ … }}` ou em `antes {{ … }}`",
        en: "put it in `teste \"name\" {{ … }}` or in `antes {{ … }}`",
    }
    closed_too_early() {
        pt: "veja se um `}}` a mais fechou a declaração de cima antes da hora",
        en: "see whether an extra `}}` closed the declaration above too early",
    }
    blocks_need_braces() {
        pt: "um bloco fica sempre entre `{{` e `}}`, mesmo que tenha uma só linha",
        en: "a block always goes between `{{` and `}}`, even a single line",
    }
    binding_needs_value() {
        pt: "toda variável começa com um valor: `var total = 0`",
        en: "every variable starts with a value: `var total = 0`",
    }
    declare_with_seja() {
        pt: "declare uma variável com `seja nome = valor`, ou com `var` se ela for mudar",
        en: "declare a variable with `seja name = value`, or with `var` if it will change",
    }
    type_example(name) {
        pt: "escreva o tipo depois do nome, como em `{name}: Inteiro`",
        en: "write the type after the name, as in `{name}: Inteiro`",
    }
    receiver_is_implicit() {
        pt: "um método não declara o seu receptor: use `isto` no corpo",
        en: "a method does not declare its receiver: use `isto` in its body",
    }
    no_bounds() {
        pt: "parâmetros de tipo não têm restrições: escreva só o nome",
        en: "type parameters have no bounds: write the name alone",
    }
    collection_types() {
        pt: "os tipos de coleção são escritos `Lista<Inteiro>` e `Mapa<Texto, Inteiro>`",
        en: "collection types are written `Lista<Inteiro>` and `Mapa<Texto, Inteiro>`",
    }
    annotate_instead() {
        pt: "anote o resultado: `seja p: Pilha<Texto> = Pilha()`",
        en: "annotate the result: `seja p: Pilha<Texto> = Pilha()`",
    }
    import_hint() {
        pt: "escreva `importe \"json\"` ou `importe {{ Conta }} de \"./conta\"`",
        en: "write `importe \"json\"` or `importe {{ Conta }} de \"./conta\"`",
    }
    title_hint(keyword) {
        pt: "escreva `{keyword} \"nome\" {{ … }}`",
        en: "write `{keyword} \"name\" {{ … }}`",
    }
    loop_hint() {
        pt: "escreva `para i em 0..10 {{ … }}` ou `para (chave, valor) em mapa {{ … }}`",
        en: "write `para i em 0..10 {{ … }}` or `para (key, value) em map {{ … }}`",
    }
    arm_hint() {
        pt: "cada braço é `padrão => expressão`, e `_ => …` vale para todos os outros valores",
        en: "each arm is `pattern => expression`, and `_ => …` takes every other value",
    }
    capture_hint() {
        pt: "escreva `tente {{ … }} capture erro {{ … }}`, com `_` se não for usar o erro",
        en: "write `tente {{ … }} capture erro {{ … }}`, with `_` if the error is not needed",
    }
    use_escolha() {
        pt: "para um padrão que pode falhar, use `escolha`",
        en: "for a pattern that can fail, use `escolha`",
    }
    fields_by_position() {
        pt: "em um padrão, os campos vêm por posição: `Circulo(r)`",
        en: "in a pattern, fields go by position: `Circulo(r)`",
    }
    join_comparisons() {
        pt: "junte-as com `&&`: `a < b && b < c`",
        en: "join them with `&&`: `a < b && b < c`",
    }
    range_step() {
        pt: "para andar de dois em dois, escreva `(0..10).passo(2)`",
        en: "to go two at a time, write `(0..10).passo(2)`",
    }
    ambiguous_default_hint() {
        pt: "escreva `(a ?? 0) + 1` ou `a ?? (0 + 1)`",
        en: "write `(a ?? 0) + 1` or `a ?? (0 + 1)`",
    }
    one_index() {
        pt: "cada `[ ]` leva um índice: `grade[i][j]`; para um trecho, use `.fatia(inicio, fim)`",
        en: "each `[ ]` takes one index: `grid[i][j]`; for a slice, use `.fatia(start, end)`",
    }
    use_power() { pt: "escreva `x.potencia(n)`", en: "write `x.potencia(n)`" }
    no_ternary() {
        pt: "no lugar de `c ? a : b`, escreva `se c {{ a }} senao {{ b }}`",
        en: "instead of `c ? a : b`, write `se c {{ a }} senao {{ b }}`",
    }
    closure_hint() {
        pt: "uma função sem nome é escrita `|x| x + 1`",
        en: "a function without a name is written `|x| x + 1`",
    }
    map_hint() {
        pt: "um mapa fica entre colchetes, e cada item tem chave e valor: `[\"a\": 1]`",
        en: "a map goes in square brackets, and each item has a key and a value: `[\"a\": 1]`",
    }
    record_call(name) {
        pt: "um registro é construído como uma chamada: `{name}(campo: valor)`",
        en: "a record is built like a call: `{name}(field: value)`",
    }
    call_hint(name) {
        pt: "uma chamada leva parênteses: `{name}(…)`",
        en: "a call takes parentheses: `{name}(…)`",
    }
    else_without_if() {
        pt: "`senao` vem logo depois do `}}` de um `se`",
        en: "`senao` comes right after the `}}` of a `se`",
    }
    operator_ends_line() {
        pt: "para continuar a linha de cima, ponha o operador no fim dela",
        en: "to continue the line above, put the operator at its end",
    }
}

// The titles of fixes.
crate::messages! {
    insert(text) { pt: "Inserir `{text}`", en: "Insert `{text}`" }
    remove(text) { pt: "Remover `{text}`", en: "Remove `{text}`" }
    replace_with(text) { pt: "Trocar por `{text}`", en: "Replace with `{text}`" }
    use_straight_quotes() { pt: "Usar aspas duplas retas", en: "Use straight double quotes" }
    double_the_backslash() { pt: r"Escrever a barra como `\\`", en: r"Write the backslash as `\\`" }
    parenthesize_arithmetic() {
        pt: "Pôr a conta entre parênteses",
        en: "Put the arithmetic in parentheses",
    }
}
