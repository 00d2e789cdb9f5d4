//! Values and operators whose types do not fit.

crate::messages! {
    this_is(ty) { pt: "isto é `{ty}`", en: "this is `{ty}`" }
    result_declared_here() { pt: "o resultado é declarado aqui", en: "the result is declared here" }
    mismatch(wanted, found) {
        pt: "aqui é preciso `{wanted}`, mas isto é `{found}`",
        en: "`{wanted}` is needed here, but this is `{found}`",
    }
    condition_mismatch(found) {
        pt: "uma condição precisa ser `Logico`, mas isto é `{found}`",
        en: "a condition must be `Logico`, but this is `{found}`",
    }
    argument_mismatch(callee, param, wanted, found) {
        pt: "`{callee}` espera `{wanted}` em `{param}`, mas isto é `{found}`",
        en: "`{callee}` expects `{wanted}` for `{param}`, but this is `{found}`",
    }
    result_mismatch(wanted, found) {
        pt: "a função devolve `{wanted}`, mas isto é `{found}`",
        en: "the function returns `{wanted}`, but this is `{found}`",
    }
    branch_mismatch(wanted, found) {
        pt: "os ramos precisam ter um só tipo, `{wanted}`, mas este é `{found}`",
        en: "the branches must have one type, `{wanted}`, but this one is `{found}`",
    }
    item_mismatch(wanted, found) {
        pt: "os itens precisam ter um só tipo, `{wanted}`, mas este é `{found}`",
        en: "the items must have one type, `{wanted}`, but this one is `{found}`",
    }
    type_would_contain_itself() {
        pt: "o tipo teria de conter a si mesmo, o que só um `registro` ou um `enum` pode",
        en: "the type would have to contain itself, which only a `registro` or an `enum` can",
    }
    line_continues_with_or() {
        pt: "uma linha que começa com `||` continua a anterior; se é uma função anônima, escreva `(|| …)`",
        en: "a line that starts with `||` continues the one above; if it is a closure, write `(|| …)`",
    }
    namesake_types() {
        pt: "são dois tipos diferentes com o mesmo nome",
        en: "these are two different types with the same name",
    }
    make_it_optional(ty) {
        pt: "para aceitar `nulo`, o tipo precisa ser `{ty}`",
        en: "to accept `nulo`, the type must be `{ty}`",
    }
    integer_to_real() {
        pt: "converta o inteiro com `.real()`; só um número literal é convertido sozinho",
        en: "convert the integer with `.real()`; only a literal number converts by itself",
    }
    real_to_integer() {
        pt: "converta o real com `.arredondar()` ou `.truncar()`, ou use reais desde o início, como `0.0`",
        en: "convert the real with `.arredondar()` or `.truncar()`, or use reals from the start, such as `0.0`",
    }
    remove_the_quotes(number) {
        pt: "tire as aspas: `{number}`",
        en: "remove the quotes: `{number}`",
    }
    parse_the_text(method) {
        pt: "converta o texto com `.{method}()`, que dá `nulo` se ele não for um número",
        en: "convert the text with `.{method}()`, which gives `nulo` if it is not a number",
    }
    convert_to_text() {
        pt: "`texto(x)` transforma qualquer valor em texto",
        en: "`texto(x)` turns any value into text",
    }
    compare_it(example) {
        pt: "escreva o teste por extenso, como `{example}`",
        en: "spell the test out, such as `{example}`",
    }
    range_to_list() {
        pt: "transforme o intervalo em lista com `.lista()`",
        en: "turn the range into a list with `.lista()`",
    }
    call_gives_nothing() {
        pt: "uma função só devolve um valor se declarar o tipo dele, com `-> Tipo`",
        en: "a function returns a value only if it declares its type, with `-> Tipo`",
    }
    type_argument_count(name, wanted, given) {
        pt: "o número de argumentos de tipo de `{name}` é {wanted}, mas aqui há {given}",
        en: "the number of type arguments of `{name}` is {wanted}, but here there are {given}",
    }
    type_is_unknown() {
        pt: "o tipo disto ainda não é conhecido neste ponto",
        en: "the type of this is not known yet at this point",
    }
    global_type_is_unknown(name) {
        pt: "o valor de `{name}` não basta para saber o seu tipo",
        en: "the value of `{name}` is not enough to tell its type",
    }
    annotate_it() {
        pt: "escreva o tipo onde o nome é declarado, como em `seja xs: Lista<Inteiro> = []` ou `|x: Texto| …`",
        en: "write the type where the name is declared, as in `seja xs: Lista<Inteiro> = []` or `|x: Texto| …`",
    }
    integer_out_of_range(least, greatest) {
        pt: "este número não cabe em um `Inteiro`, que vai de {least} a {greatest}",
        en: "this number does not fit in an `Inteiro`, which goes from {least} to {greatest}",
    }
    may_be_null(ty) {
        pt: "isto é `{ty}`, e pode ser `nulo`",
        en: "this is `{ty}`, and may be `nulo`",
    }
    unwrap_it() {
        pt: "trate o `nulo` com `se seja v = x {{ … }}`, `x ?? padrao` ou `x?.campo`, ou afirme com `x!` que há um valor",
        en: "handle `nulo` with `se seja v = x {{ … }}`, `x ?? padrao` or `x?.campo`, or insist with `x!` that there is a value",
    }
    null_test_does_not_narrow(binding) {
        pt: "comparar com `nulo` não muda o tipo; use `se {binding} {{ … }}`",
        en: "comparing with `nulo` does not change the type; use `se {binding} {{ … }}`",
    }
    not_optional(operator, ty) {
        pt: "`{operator}` é para valores opcionais, mas isto é `{ty}`, que nunca é `nulo`",
        en: "`{operator}` is for optional values, but this is `{ty}`, which is never `nulo`",
    }
    remove_operator(operator) {
        pt: "use o valor diretamente, sem `{operator}`",
        en: "use the value directly, without `{operator}`",
    }
    index_is_not_optional() {
        pt: "`x[i]` dá erro quando falta o item; `x.obter(i)` dá `nulo`",
        en: "`x[i]` raises an error when the item is absent; `x.obter(i)` gives `nulo`",
    }
    operator_not_for(operator, ty) {
        pt: "`{operator}` não se aplica a `{ty}`",
        en: "`{operator}` does not apply to `{ty}`",
    }
    operator_cannot_mix(operator, left, right) {
        pt: "`{operator}` não se aplica a `{left}` e `{right}`",
        en: "`{operator}` does not apply to `{left}` and `{right}`",
    }
    use_power() { pt: "para potências, use `x.potencia(n)`", en: "for powers, use `x.potencia(n)`" }
    add_to_a_list() {
        pt: "para pôr um item na lista, use `lista.adicionar(x)`",
        en: "to put an item in the list, use `lista.adicionar(x)`",
    }
    interpolate() {
        pt: "ponha o valor dentro do texto: `\"total: ${{x}}\"`",
        en: "put the value inside the text: `\"total: ${{x}}\"`",
    }
    not_indexable(ty) {
        pt: "`[…]` se aplica a listas, textos e mapas, mas isto é `{ty}`",
        en: "`[…]` applies to lists, texts and maps, but this is `{ty}`",
    }
    use_a_slice() {
        pt: "para um trecho, use `x.fatia(inicio, fim)`",
        en: "for a stretch, use `x.fatia(inicio, fim)`",
    }
    has_no_order(ty) {
        pt: "os valores de `{ty}` não têm ordem",
        en: "values of `{ty}` have no order",
    }
    order_by_a_key() {
        pt: "compare algo tirado deles, como o `tamanho()`",
        en: "compare something taken from them, such as their `tamanho()`",
    }
    holds_unordered(ty) {
        pt: "eles contêm `{ty}`, e mapas, conjuntos e funções não têm ordem",
        en: "they hold `{ty}`, and maps, sets and functions have no order",
    }
    cannot_sum(ty) {
        pt: "`somar` é para listas de `Inteiro` ou de `Real`, mas os itens desta são `{ty}`",
        en: "`somar` is for lists of `Inteiro` or `Real`, but this one's items are `{ty}`",
    }
    join_texts() { pt: "para emendar textos, use `juntar()`", en: "to join texts, use `juntar()`" }
    compare_the_output() {
        pt: "compare um dos campos da execução: `.saida`, `.erro` ou `.codigo`",
        en: "compare one of the run's fields: `.saida`, `.erro` or `.codigo`",
    }
    pass_it_uncalled() {
        pt: "passe a função, e não o resultado dela: `nome`, ou `|| nome(…)`",
        en: "pass the function, not its result: `nome`, or `|| nome(…)`",
    }
    take_the_pair_apart() {
        pt: "separe os itens da tupla, como em `para (chave, valor) em mapa`",
        en: "take the tuple apart, as in `para (chave, valor) em mapa`",
    }
    rebind_without_null(name) {
        pt: "comparar com `nulo` não muda o tipo; use `seja {name} = {name} ?? retorne …`",
        en: "comparing with `nulo` does not change the type; use `seja {name} = {name} ?? retorne …`",
    }
}
