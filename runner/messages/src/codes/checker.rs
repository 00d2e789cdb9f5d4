//! Errors in names, types and declarations.

crate::codes! {
    UNREADABLE_FILE = "unreadable-file" {
        pt: "Um arquivo Pulso é texto em UTF-8, ou em UTF-16 com marca de ordem de bytes. Este \
             não existe, não pode ser lido ou está em outra codificação. Salve-o de novo como \
             UTF-8.",
        en: "A Pulso file is text in UTF-8, or in UTF-16 with a byte order mark. This one does \
             not exist, cannot be read or is in another encoding. Save it again as UTF-8.",
        wrong: "",
        right: "",
    }

    UNKNOWN_NAME = "unknown-name" {
        pt: "Todo nome precisa ser declarado ou importado. Maiúsculas e acentos contam, e uma \
             variável só existe da sua declaração até o fim do bloco.",
        en: "Every name must be declared or imported. Capitals and accents count, and a variable \
             exists only from its declaration to the end of its block.",
        wrong: "funcao principal() {
  seja média = 7.5
  imprimir(media)
}
",
        right: "funcao principal() {
  seja média = 7.5
  imprimir(média)
}
",
    }

    UNKNOWN_TYPE = "unknown-type" {
        pt: "Os tipos prontos são Inteiro, Real, Logico, Texto, Lista, Mapa, Conjunto, Intervalo, \
             Vazio e Nunca. Qualquer outro precisa ser declarado ou importado.",
        en: "The built-in types are Inteiro, Real, Logico, Texto, Lista, Mapa, Conjunto, \
             Intervalo, Vazio and Nunca. Any other must be declared or imported.",
        wrong: "funcao dobro(n: int) -> Inteiro { n * 2 }
",
        right: "funcao dobro(n: Inteiro) -> Inteiro { n * 2 }
",
    }

    UNKNOWN_MEMBER = "unknown-member" {
        pt: "Depois do ponto vem um campo ou um método do valor, ou uma variante do enum. Este \
             tipo não tem nenhum com esse nome.",
        en: "After the dot comes a field or a method of the value, or a variant of the enum. This \
             type has none with that name.",
        wrong: "funcao principal() {
  imprimir([1, 2].length())
}
",
        right: "funcao principal() {
  imprimir([1, 2].tamanho())
}
",
    }

    UNKNOWN_MODULE = "unknown-module" {
        pt: "Um caminho que começa com ./ ou ../ parte do arquivo atual, e um que começa com / \
             parte da raiz do projeto. Qualquer outro é o nome de um módulo da biblioteca.",
        en: "A path that starts with ./ or ../ starts at the current file, and one that starts \
             with / at the project's root. Any other is the name of a library module.",
        wrong: r#"importe "arquivo"
"#,
        right: r#"importe "arquivos"
"#,
    }

    NOT_EXPORTED = "not-exported" {
        pt: "Outro arquivo só pode usar o que foi declarado com `exporte`. Escreva `exporte \
             funcao soma(…)` no arquivo que declara o nome.",
        en: "Another file can use only what is declared with `exporte`. Write `exporte funcao \
             soma(…)` in the file that declares the name.",
        wrong: "",
        right: "",
    }

    DUPLICATE_NAME = "duplicate-name" {
        pt: "Um nome só pode ser declarado uma vez em um arquivo, em um tipo ou em uma lista de \
             parâmetros, mesmo que os parâmetros das duas funções sejam diferentes.",
        en: "A name can be declared only once in a file, a type or a parameter list, even if the \
             two functions have different parameters.",
        wrong: "funcao area(lado: Real) -> Real { lado * lado }
funcao area(a: Real, b: Real) -> Real { a * b }
",
        right: "funcao area_do_quadrado(lado: Real) -> Real { lado * lado }
funcao area(a: Real, b: Real) -> Real { a * b }
",
    }

    LOWERCASE_TYPE = "lowercase-type" {
        pt: "Tipos e variantes começam com maiúscula. É assim que um padrão distingue uma \
             variante de uma variável nova.",
        en: "Types and variants start with a capital. That is how a pattern tells a variant from \
             a new variable.",
        wrong: "registro conta { saldo: Inteiro }
",
        right: "registro Conta { saldo: Inteiro }
",
    }

    TYPE_ARGUMENTS = "type-arguments" {
        pt: "Um tipo genérico é escrito com um tipo para cada um dos seus parâmetros, entre < e \
             >.",
        en: "A generic type is written with one type for each of its parameters, between < and >.",
        wrong: "funcao total(notas: Lista) -> Real { notas.somar() }
",
        right: "funcao total(notas: Lista<Real>) -> Real { notas.somar() }
",
    }

    TYPE_MISMATCH = "type-mismatch" {
        pt: "Cada lugar aceita um tipo, e um valor de outro tipo não é convertido sozinho. \
             Converta o valor, ou mude o tipo declarado.",
        en: "Each place accepts one type, and a value of another type does not convert by itself. \
             Convert the value, or change the declared type.",
        wrong: r#"funcao principal() {
  imprimir("-".repetir("40"))
}
"#,
        right: r#"funcao principal() {
  imprimir("-".repetir(40))
}
"#,
    }

    MIXED_NUMBERS = "mixed-numbers" {
        pt: "Inteiro e Real não se misturam, para que uma divisão nunca perca as casas decimais \
             sem aviso. Só um número literal vira Real sozinho.",
        en: "Inteiro and Real do not mix, so that a division never loses its decimals unnoticed. \
             Only a literal number becomes a Real by itself.",
        wrong: "funcao media(notas: Lista<Real>) -> Real {
  notas.somar() / notas.tamanho()
}
",
        right: "funcao media(notas: Lista<Real>) -> Real {
  notas.somar() / notas.tamanho().real()
}
",
    }

    UNCHECKED_OPTIONAL = "unchecked-optional" {
        pt: "Um valor de tipo T? pode ser nulo. Antes de usá-lo como T, diga o que fazer nesse \
             caso, com `se seja`, `??`, `?.` ou `!`. Comparar com nulo não muda o tipo.",
        en: "A value of type T? may be nulo. Before using it as a T, say what happens then, with \
             `se seja`, `??`, `?.` or `!`. Comparing it with nulo does not change its type.",
        wrong: "funcao principal() {
  seja nome = ler_linha()
  se nome != nulo { imprimir(nome.maiusculas()) }
}
",
        right: "funcao principal() {
  se seja nome = ler_linha() { imprimir(nome.maiusculas()) }
}
",
    }

    NOT_OPTIONAL = "not-optional" {
        pt: "`??`, `?.`, `!` e `se seja` tratam o nulo de um valor opcional. Este valor nunca é \
             nulo.",
        en: "`??`, `?.`, `!` and `se seja` handle the nulo of an optional value. This value is \
             never nulo.",
        wrong: r#"funcao principal() {
  seja idades = ["Ana": 30]
  imprimir(idades["Bia"] ?? 0)
}
"#,
        right: r#"funcao principal() {
  seja idades = ["Ana": 30]
  imprimir(idades.obter("Bia") ?? 0)
}
"#,
    }

    ANNOTATION_NEEDED = "annotation-needed" {
        pt: "`[]`, `[:]`, `nulo` e os parâmetros de uma função anônima tiram o tipo do contexto. \
             Aqui o tipo é necessário antes que algo o revele, então precisa ser escrito.",
        en: "`[]`, `[:]`, `nulo` and the parameters of a closure take their type from the \
             context. Here the type is needed before anything reveals it, so it must be written.",
        wrong: r#"funcao principal() {
  seja gritar = |t| t.maiusculas()
  imprimir(gritar("oi"))
}
"#,
        right: r#"funcao principal() {
  seja gritar = |t: Texto| t.maiusculas()
  imprimir(gritar("oi"))
}
"#,
    }

    INTEGER_OUT_OF_RANGE = "integer-out-of-range" {
        pt: "Um Inteiro tem 64 bits. Para um número maior, use um Real.",
        en: "An Inteiro has 64 bits. For a larger number, use a Real.",
        wrong: "seja ENORME = 10_000_000_000_000_000_000
",
        right: "seja ENORME = 1e19
",
    }

    INVALID_OPERATOR = "invalid-operator" {
        pt: "Os dois lados de um operador têm o mesmo tipo, e cada operador só se aplica a alguns \
             tipos.",
        en: "Both sides of an operator have the same type, and each operator applies only to some \
             types.",
        wrong: r#"funcao principal() {
  imprimir("total: " + 3)
}
"#,
        right: r#"funcao principal() {
  imprimir("total: ${3}")
}
"#,
    }

    NO_ORDER = "no-order" {
        pt: "Mapas, conjuntos e funções não têm ordem, nem os valores que os contêm. Ordene por \
             uma chave.",
        en: "Maps, sets and functions have no order, nor do values that hold them. Sort by a key.",
        wrong: "funcao principal() {
  imprimir([conjunto([1, 2]), conjunto([3])].ordenada())
}
",
        right: "funcao principal() {
  imprimir([conjunto([1, 2]), conjunto([3])].ordenada_por(|c| c.tamanho()))
}
",
    }

    NOT_A_VALUE = "not-a-value" {
        pt: "Tipos, módulos, métodos e asserções não são valores: um método ou uma asserção é \
             chamado, e um tipo é construído.",
        en: "Types, modules, methods and assertions are not values: a method or an assertion is \
             called, and a type is built.",
        wrong: r#"funcao principal() {
  imprimir("oi".tamanho)
}
"#,
        right: r#"funcao principal() {
  imprimir("oi".tamanho())
}
"#,
    }

    NOT_CALLABLE = "not-callable" {
        pt: "Só uma função pode ser chamada com parênteses.",
        en: "Only a function can be called with parentheses.",
        wrong: "funcao principal() {
  seja notas = [7, 9]
  imprimir(notas(0))
}
",
        right: "funcao principal() {
  seja notas = [7, 9]
  imprimir(notas[0])
}
",
    }

    WRONG_ARGUMENTS = "wrong-arguments" {
        pt: "Uma chamada dá um valor a cada parâmetro sem padrão, uma só vez: primeiro os \
             argumentos em ordem, depois os que têm nome.",
        en: "A call gives a value to each parameter without a default, once: first the arguments \
             in order, then the named ones.",
        wrong: "funcao principal() {
  imprimir(max(3))
}
",
        right: "funcao principal() {
  imprimir(max(3, 5))
}
",
    }

    INVALID_MOCK = "invalid-mock" {
        pt: "`simular` troca uma função do projeto ou de um módulo da biblioteca, dada pelo nome. \
             Ela não pode ser genérica.",
        en: "`simular` replaces a function of the project or of a library module, given by its \
             name. It cannot be generic.",
        wrong: r#"importe "tempo"

teste "relógio" {
  simular(|| tempo.agora(), || 42)
  assert_eq(tempo.agora(), 42)
}
"#,
        right: r#"importe "tempo"

teste "relógio" {
  simular(tempo.agora, || 42)
  assert_eq(tempo.agora(), 42)
}
"#,
    }

    IMMUTABLE = "immutable" {
        pt: "Só o que foi declarado com `var` pode receber outro valor. `seja`, parâmetros e \
             variáveis de laço ficam com o primeiro.",
        en: "Only what is declared with `var` can be given another value. `seja`, parameters and \
             loop variables keep their first one.",
        wrong: "funcao principal() {
  seja total = 0
  total += 1
  imprimir(total)
}
",
        right: "funcao principal() {
  var total = 0
  total += 1
  imprimir(total)
}
",
    }

    INVALID_ASSIGNMENT = "invalid-assignment" {
        pt: "À esquerda de `=` fica uma variável, um campo de registro, `lista[i]` ou \
             `mapa[chave]`. Textos e tuplas não mudam: monte um novo.",
        en: "The left of `=` is a variable, a record's field, `lista[i]` or `mapa[chave]`. Texts \
             and tuples do not change: build a new one.",
        wrong: "funcao principal() {
  var ponto = (1, 2)
  ponto.0 = 5
  imprimir(ponto)
}
",
        right: "funcao principal() {
  var ponto = (1, 2)
  ponto = (5, ponto.1)
  imprimir(ponto)
}
",
    }

    MISSING_VALUE = "missing-value" {
        pt: "O valor de um bloco é a sua última expressão, e todo caminho precisa chegar a um. Um \
             `se` sem `senao`, um laço e uma atribuição não têm valor.",
        en: "A block's value is its last expression, and every path must arrive at one. A `se` \
             without `senao`, a loop and an assignment have no value.",
        wrong: r#"funcao sinal(n: Inteiro) -> Texto {
  se n < 0 { "-" }
}
"#,
        right: r#"funcao sinal(n: Inteiro) -> Texto {
  se n < 0 { "-" } senao { "+" }
}
"#,
    }

    MISPLACED_KEYWORD = "misplaced-keyword" {
        pt: "`pare` e `continue` ficam no corpo de um laço da mesma função, `retorne` dentro de \
             uma função, e `isto` dentro de um método.",
        en: "`pare` and `continue` stand in the body of a loop of the same function, `retorne` \
             inside a function, and `isto` inside a method.",
        wrong: r#"funcao principal() {
  se ler_linha() == nulo { pare }
  imprimir("oi")
}
"#,
        right: r#"funcao principal() {
  se ler_linha() == nulo { retorne }
  imprimir("oi")
}
"#,
    }

    NOT_ITERABLE = "not-iterable" {
        pt: "`para` percorre um intervalo, uma lista, um conjunto, um mapa ou um texto.",
        en: "`para` runs over a range, a list, a set, a map or a text.",
        wrong: "funcao principal() {
  para i em 3 { imprimir(i) }
}
",
        right: "funcao principal() {
  para i em 0..3 { imprimir(i) }
}
",
    }

    INVALID_PATTERN = "invalid-pattern" {
        pt: "Um padrão tem a forma do valor: o mesmo tipo, um item para cada campo, e os mesmos \
             nomes em todas as alternativas. Um nome com maiúscula é uma variante.",
        en: "A pattern has the shape of the value: the same type, one item for each field, and \
             the same names in every alternative. A capitalised name is a variant.",
        wrong: "funcao principal() {
  seja (x, y) = (1, 2, 3)
  imprimir(x + y)
}
",
        right: "funcao principal() {
  seja (x, y, _) = (1, 2, 3)
  imprimir(x + y)
}
",
    }

    NON_EXHAUSTIVE = "non-exhaustive" {
        pt: "Um `escolha` precisa ter um ramo para todo valor possível. Um ramo com `se` não \
             conta, porque a condição pode ser falsa.",
        en: "An `escolha` must have an arm for every possible value. An arm with `se` does not \
             count, since its condition may be false.",
        wrong: "enum Luz { Verde, Amarela, Vermelha }

funcao pode_passar(luz: Luz) -> Logico {
  escolha luz {
    Verde => verdadeiro
    Vermelha => falso
  }
}
",
        right: "enum Luz { Verde, Amarela, Vermelha }

funcao pode_passar(luz: Luz) -> Logico {
  escolha luz {
    Verde => verdadeiro
    Amarela | Vermelha => falso
  }
}
",
    }

    CIRCULAR_DEFINITION = "circular-definition" {
        pt: "O valor de uma global não pode precisar dela mesma, e um `tipo` não pode se conter. \
             Funções, registros e enums podem ser recursivos.",
        en: "A global's value cannot need that global, and a `tipo` cannot contain itself. \
             Functions, records and enums can be recursive.",
        wrong: "tipo Arvore = Lista<Arvore>
",
        right: "registro Arvore { filhas: Lista<Arvore> }
",
    }

    NESTED_FUNCTION = "nested-function" {
        pt: "Uma função declarada dentro de outra é um só valor, de um só tipo. Por isso, ela \
             não pode ser genérica.",
        en: "A function declared inside another is one value, of one type, so it cannot be generic.",
        wrong: "funcao principal() {
  funcao par<T>(x: T) -> (T, T) { (x, x) }
  imprimir(par(1))
}
",
        right: "funcao par<T>(x: T) -> (T, T) { (x, x) }

funcao principal() {
  imprimir(par(1))
}
",
    }

    INVALID_PRINCIPAL = "invalid-principal" {
        pt: "`prova run` chama `principal` sem argumentos. Os da linha de comando vêm de \
             `sistema.argumentos()`.",
        en: "`prova run` calls `principal` without arguments. Those of the command line come from \
             `sistema.argumentos()`.",
        wrong: "funcao principal(argumentos: Lista<Texto>) {
  imprimir(argumentos)
}
",
        right: r#"importe "sistema"

funcao principal() {
  imprimir(sistema.argumentos())
}
"#,
    }

    INVALID_ATTRIBUTE = "invalid-attribute" {
        pt: "Os atributos ficam antes de um teste ou de um grupo, e os seus argumentos são \
             literais.",
        en: "Attributes stand before a test or a group, and their arguments are literals.",
        wrong: r#"@tempo_limite("1s")
teste "rápido" { assert_eq(1 + 1, 2) }
"#,
        right: r#"@tempo_limite(1000)
teste "rápido" { assert_eq(1 + 1, 2) }
"#,
    }

    INVALID_TEST_DATA = "invalid-test-data" {
        pt: "As linhas de uma tabela são uma lista ou um intervalo. Elas, e as entradas de uma \
             propriedade, são copiadas para cada caso, e por isso não podem conter funções.",
        en: "A table's rows are a list or a range. They, and a property's inputs, are copied to \
             each case, so they cannot hold functions.",
        wrong: r#"teste "positivo" para n em conjunto([1, 2]) { assert(n > 0) }
"#,
        right: r#"teste "positivo" para n em [1, 2] { assert(n > 0) }
"#,
    }

    TOO_COMPLEX = "too-complex" {
        pt: "Uma função tem até 10.000 variáveis locais, e um tipo até 256 níveis e 10.000 \
             partes. Um `escolha` com combinações demais precisa terminar em `_`. Divida o código \
             em partes menores.",
        en: "A function has up to 10,000 local variables, and a type up to 256 levels and 10,000 \
             parts. An `escolha` with too many combinations must end in `_`. Split the code into \
             smaller parts.",
        wrong: "",
        right: "",
    }
}
