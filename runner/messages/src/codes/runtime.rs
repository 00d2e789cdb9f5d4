//! The codes of runtime errors. Programs see them, so they are in Portuguese. Each example is a
//! test that ends with its error.

crate::codes! {
    DIVISION_BY_ZERO = "divisao_por_zero" {
        pt: "Um Inteiro foi dividido por zero, com `/`, `%` ou `modulo`. Trate antes o caso em \
             que o divisor é zero, como o de uma lista vazia. Entre reais não há erro: o \
             resultado é `INFINITO` ou `NaN`.",
        en: "An Inteiro was divided by zero, with `/`, `%` or `modulo`. Deal first with the case \
             where the divisor is zero, such as that of an empty list. Between reals there is no \
             error: the result is `INFINITO` or `NaN`.",
        wrong: "funcao media(xs: Lista<Inteiro>) -> Inteiro {
  xs.somar() / xs.tamanho()
}

teste \"sem notas\" {
  assert_eq(media([]), 0)
}
",
        right: "funcao media(xs: Lista<Inteiro>) -> Inteiro {
  se xs.vazio() { 0 } senao { xs.somar() / xs.tamanho() }
}

teste \"sem notas\" {
  assert_eq(media([]), 0)
}
",
    }
    OVERFLOW = "estouro" {
        pt: "O resultado de uma conta ficou fora do que cabe em um Inteiro, de `INTEIRO_MIN` a \
             `INTEIRO_MAX`. Refaça a conta para que os valores intermediários sejam menores, ou \
             use Real se uma aproximação basta.",
        en: "The result of a calculation fell outside what an Inteiro holds, from `INTEIRO_MIN` \
             to `INTEIRO_MAX`. Rearrange it so that the values on the way are smaller, or use \
             Real if an approximation will do.",
        wrong: "teste \"meio\" {
  seja (a, b) = (INTEIRO_MAX - 2, INTEIRO_MAX)
  assert_eq((a + b) / 2, INTEIRO_MAX - 1)
}
",
        right: "teste \"meio\" {
  seja (a, b) = (INTEIRO_MAX - 2, INTEIRO_MAX)
  assert_eq(a + (b - a) / 2, INTEIRO_MAX - 1)
}
",
    }
    INDEX = "indice" {
        pt: "Os índices de uma lista ou de um texto vão de 0 até `tamanho() - 1`, e não há \
             índices negativos. Em uma lista, `obter(i)`, `primeiro()` e `ultimo()` dão `nulo` em \
             vez deste erro.",
        en: "The indexes of a list or text go from 0 to `tamanho() - 1`, and there are no \
             negative ones. On a list, `obter(i)`, `primeiro()` and `ultimo()` give `nulo` in \
             place of this error.",
        wrong: "teste \"último\" {
  seja xs = [10, 20]
  assert_eq(xs[xs.tamanho()], 20)
}
",
        right: "teste \"último\" {
  seja xs = [10, 20]
  assert_eq(xs[xs.tamanho() - 1], 20)
}
",
    }
    KEY = "chave" {
        pt: "`mapa[k]` exige que a chave exista, e `mapa[k] += 1` também, pois lê antes de \
             escrever. Use `obter(k)` ou `obter_ou(k, padrao)` quando ela pode faltar.",
        en: "`mapa[k]` needs the key to exist, and so does `mapa[k] += 1`, which reads before it \
             writes. Use `obter(k)` or `obter_ou(k, padrao)` where it may be missing.",
        wrong: "teste \"conta\" {
  seja vezes = [\"a\": 1]
  vezes[\"b\"] += 1
  assert_eq(vezes[\"b\"], 1)
}
",
        right: "teste \"conta\" {
  seja vezes = [\"a\": 1]
  vezes[\"b\"] = vezes.obter_ou(\"b\", 0) + 1
  assert_eq(vezes[\"b\"], 1)
}
",
    }
    NULL = "nulo" {
        pt: "`x!` afirma que `x` não é `nulo`, e ele era. Dê um valor para esse caso com `??`, ou \
             separe os dois casos com `se seja v = x`.",
        en: "`x!` claims that `x` is not `nulo`, and it was. Give a value for that case with \
             `??`, or tell the two cases apart with `se seja v = x`.",
        wrong: "teste \"idade\" {
  assert_eq(\"dez\".inteiro()!, 0)
}
",
        right: "teste \"idade\" {
  assert_eq(\"dez\".inteiro() ?? 0, 0)
}
",
    }
    ARGUMENT = "argumento" {
        pt: "Uma operação recebeu um valor que não aceita, como um separador vazio, um tamanho \
             negativo ou um JSON inválido; a mensagem diz qual. Também é o erro de mudar o \
             tamanho de uma coleção enquanto um `para` a percorre.",
        en: "An operation got a value that it does not take, such as an empty separator, a \
             negative size or invalid JSON; the message says which. It is also the error of \
             changing the size of a collection while a `para` goes through it.",
        wrong: "teste \"letras\" {
  assert_eq(\"oi\".dividir(\"\"), [\"o\", \"i\"])
}
",
        right: "teste \"letras\" {
  assert_eq(\"oi\".caracteres(), [\"o\", \"i\"])
}
",
    }
    IO = "io" {
        pt: "Uma operação com arquivos ou processos falhou. Um caso começa em uma pasta vazia, só \
             escreve nela, e só lê nela e no projeto. Para um arquivo que fica ao lado do código, \
             use `recurso(\"nome\")`.",
        en: "An operation on files or processes failed. A case starts in an empty folder, writes \
             only there, and reads only there and in the project. For a file that lies beside the \
             code, use `recurso(\"nome\")`.",
        wrong: "importe \"arquivos\"

teste \"guarda\" {
  arquivos.escrever(\"notas/ana.txt\", \"10\")
  assert(arquivos.existe(\"notas/ana.txt\"))
}
",
        right: "importe \"arquivos\"

teste \"guarda\" {
  arquivos.criar_pasta(\"notas\")
  arquivos.escrever(\"notas/ana.txt\", \"10\")
  assert(arquivos.existe(\"notas/ana.txt\"))
}
",
    }
    STACK = "pilha" {
        pt: "Há chamadas aninhadas demais. Cabem mais de 100.000, então quase sempre falta o caso \
             que encerra uma recursão, ou ele nunca é alcançado.",
        en: "Calls are nested too deep. There is room for over 100,000, so nearly always the case \
             that ends a recursion is missing, or is never reached.",
        wrong: "funcao soma_ate(n: Inteiro) -> Inteiro {
  n + soma_ate(n - 1)
}

teste \"soma\" {
  assert_eq(soma_ate(3), 6)
}
",
        right: "funcao soma_ate(n: Inteiro) -> Inteiro {
  se n == 0 { 0 } senao { n + soma_ate(n - 1) }
}

teste \"soma\" {
  assert_eq(soma_ate(3), 6)
}
",
    }
    MEMORY = "memoria" {
        pt: "Os dados em uso passaram do limite de memória, ou o sistema não tinha mais para dar. \
             `tente` não captura este erro. Procure um laço que acumula sem parar; se os dados \
             são grandes mesmo, aumente `--max-heap`.",
        en: "The data in use went past the limit on memory, or the system had no more to give. \
             `tente` does not catch this error. Look for a loop that gathers without end; if the \
             data really is large, raise `--max-heap`.",
        wrong: "teste \"dígitos\" {
  seja digitos = []
  var n = 42
  enquanto n > 0 {
    digitos.adicionar(n % 10)
  }
  assert_eq(digitos, [2, 4])
}
",
        right: "teste \"dígitos\" {
  seja digitos = []
  var n = 42
  enquanto n > 0 {
    digitos.adicionar(n % 10)
    n /= 10
  }
  assert_eq(digitos, [2, 4])
}
",
    }
    EXIT = "saida" {
        pt: "Um teste chegou a `sistema.sair`, que encerraria o programa. Chame esse código por \
             meio de `rodar`, que devolve o código de saída e o que foi impresso.",
        en: "A test reached `sistema.sair`, which would end the program. Call that code through \
             `rodar`, which gives back the exit code and what was printed.",
        wrong: "importe \"sistema\"

funcao principal() {
  sistema.sair(2)
}

teste \"recusa\" {
  principal()
}
",
        right: "importe \"sistema\"

funcao principal() {
  sistema.sair(2)
}

teste \"recusa\" {
  assert_eq(rodar(principal).codigo, 2)
}
",
    }
    FAILURE = "falha" {
        pt: "O próprio programa chamou `falhar` sem dar um código, e nenhum `tente` capturou o \
             erro. Se é isso que o teste espera, diga-o com `assert_erro`.",
        en: "The program itself called `falhar` without giving a code, and no `tente` caught the \
             error. If that is what the test expects, say so with `assert_erro`.",
        wrong: "funcao sacar(valor: Inteiro) {
  se valor > 10 { falhar(\"saldo insuficiente\") }
}

teste \"saque alto\" {
  sacar(50)
}
",
        right: "funcao sacar(valor: Inteiro) {
  se valor > 10 { falhar(\"saldo insuficiente\") }
}

teste \"saque alto\" {
  assert_erro(|| sacar(50), contem: \"saldo\")
}
",
    }
}
