//! Errors found in the text alone.

crate::codes! {
    UNEXPECTED_TOKEN = "unexpected-token" {
        pt: "Falta alguma coisa neste ponto, ou há algo que não cabe nele. A mensagem diz o que \
             era esperado. Um comando termina no fim da linha, a menos que ela acabe em um \
             operador ou esteja entre parênteses ou colchetes.",
        en: "Something is missing at this point, or something does not fit it. The message says \
             what was expected. A statement ends with its line, unless the line ends in an \
             operator or lies inside parentheses or square brackets.",
        wrong: "exporte seja PRIMOS = [2, 3 5]\n",
        right: "exporte seja PRIMOS = [2, 3, 5]\n",
    }
    UNCLOSED_DELIMITER = "unclosed-delimiter" {
        pt: "Cada `(`, `[`, `{` e `${` precisa do sinal que o fecha. O erro aponta o que ficou \
             aberto, julgando pelo recuo das linhas; as declarações seguintes não são afetadas.",
        en: "Each `(`, `[`, `{` and `${` needs the mark that closes it. The error points at the \
             one left open, judging by indentation; the declarations after it are not affected.",
        wrong: "funcao principal() {\n  imprimir(max(1, 2)\n}\n",
        right: "funcao principal() {\n  imprimir(max(1, 2))\n}\n",
    }
    UNCLOSED_TEXT = "unclosed-text" {
        pt: "Um texto entre `\"` termina na linha em que começa. Para ter aspas dentro dele, \
             escreva `\\\"`; para várias linhas, use `\"\"\"`.",
        en: "A text in `\"` ends on the line where it starts. For a quote inside it, write \
             `\\\"`; for several lines, use `\"\"\"`.",
        wrong: "funcao principal() {\n  imprimir(\"olá)\n}\n",
        right: "funcao principal() {\n  imprimir(\"olá\")\n}\n",
    }
    UNCLOSED_COMMENT = "unclosed-comment" {
        pt: "Um comentário aberto com `/*` vai até o seu `*/`. Eles se aninham, então um `/*` \
             dentro do comentário também precisa ser fechado.",
        en: "A comment opened with `/*` runs to its `*/`. They nest, so a `/*` inside the comment \
             must be closed too.",
        wrong: "/* O ponto de partida.\nfuncao principal() {}\n",
        right: "/* O ponto de partida. */\nfuncao principal() {}\n",
    }
    WRONG_QUOTES = "wrong-quotes" {
        pt: "Todo texto, mesmo de um só caractere, fica entre aspas duplas retas. Aspas curvas \
             costumam vir de código copiado de um documento ou de uma apresentação.",
        en: "Every text, even a single character, goes in straight double quotes. Curly quotes \
             usually come from code copied out of a document or a slide.",
        wrong: "exporte seja SAUDACAO = “olá”\n",
        right: "exporte seja SAUDACAO = \"olá\"\n",
    }
    INVALID_CHARACTER = "invalid-character" {
        pt: "Fora de textos e comentários, só cabem nomes, números e os operadores da linguagem. \
             Um caractere invisível é mostrado pelo seu código.",
        en: "Outside texts and comments there are only names, numbers and the language's \
             operators. An invisible character is shown by its code.",
        wrong: "exporte seja AREA = 3 × 4\n",
        right: "exporte seja AREA = 3 * 4\n",
    }
    INVALID_ESCAPE = "invalid-escape" {
        pt: "Em um texto, a barra invertida inicia um escape: \\n \\r \\t \\0 \\\\ \\\" \\$ ou \
             \\u{1F600}. Em um texto cru, `r\"…\"`, ela é um caractere comum, o que convém a \
             expressões regulares.",
        en: "In a text, a backslash starts an escape: \\n \\r \\t \\0 \\\\ \\\" \\$ or \
             \\u{1F600}. In a raw text, `r\"…\"`, it is an ordinary character, which suits \
             regular expressions.",
        wrong: "exporte seja DIGITOS = \"\\d+\"\n",
        right: "exporte seja DIGITOS = r\"\\d+\"\n",
    }
    MULTILINE_TEXT_LAYOUT = "multiline-text-layout" {
        pt: "Um texto com `\"\"\"` ocupa as linhas entre as aspas de abertura e as de fechamento. \
             O recuo das aspas de fechamento é tirado de cada linha, então toda linha que não \
             esteja em branco precisa começar com ele.",
        en: "A `\"\"\"` text takes the lines between its opening and its closing quotes. The \
             indentation of the closing quotes is removed from each line, so every line that is \
             not blank must start with it.",
        wrong: "exporte seja VERSO = \"\"\"Minha terra\n  tem palmeiras\n  \"\"\"\n",
        right: "exporte seja VERSO = \"\"\"\n  Minha terra\n  tem palmeiras\n  \"\"\"\n",
    }
    MISPLACED_INTERPOLATION = "misplaced-interpolation" {
        pt: "Caminhos de módulos, padrões e nomes de testes e grupos são lidos sem executar nada, \
             por isso não têm `${…}`. A exceção é o nome de um teste com `para … em …`.",
        en: "Module paths, patterns and the names of tests and groups are read without running \
             anything, so they have no `${…}`. The exception is the name of a test with \
             `para … em …`.",
        wrong: "teste \"${2} é par\" {\n  assert_eq(2 % 2, 0)\n}\n",
        right: "teste \"${n} é par\" para n em [2] {\n  assert_eq(n % 2, 0)\n}\n",
    }
    INVALID_NUMBER = "invalid-number" {
        pt: "Um `Inteiro` é escrito como `42`, `1_000`, `0xFF` ou `0b101` e tem 64 bits. Um `Real` \
             é escrito como `1.5` ou `2e-3`. Nenhuma letra pode vir colada ao número.",
        en: "An `Inteiro` is written like `42`, `1_000`, `0xFF` or `0b101` and has 64 bits. A \
             `Real` is written like `1.5` or `2e-3`. No letter may touch the number.",
        wrong: "exporte seja VOLTA = 2PI\n",
        right: "exporte seja VOLTA = 2 * PI\n",
    }
    RESERVED_WORD = "reserved-word" {
        pt: "Estas palavras não podem ser nomes: seja, var, funcao, retorne, se, senao, enquanto, \
             para, em, pare, continue, escolha, tente, capture, verdadeiro, falso, nulo e isto. \
             Outras, como `teste`, `tipo` e `de`, podem.",
        en: "These words cannot be names: seja, var, funcao, retorne, se, senao, enquanto, para, \
             em, pare, continue, escolha, tente, capture, verdadeiro, falso, nulo and isto. \
             Others, such as `teste`, `tipo` and `de`, can.",
        wrong: "exporte registro Carta { de: Texto, para: Texto }\n",
        right: "exporte registro Carta { de: Texto, destino: Texto }\n",
    }
    FOREIGN_SYNTAX = "foreign-syntax" {
        pt: "Isto é escrito de outro jeito em Pulso. As trocas mais comuns: `se` e `senao` por if \
             e else, `seja` por let e const, `funcao` por fn e def, `retorne` por return, \
             `enquanto` por while, `para … em` por for, `&&`, `||` e `!` por and, or e not.",
        en: "Pulso writes this another way. The usual ones: `se` and `senao` for if and else, \
             `seja` for let and const, `funcao` for fn and def, `retorne` for return, `enquanto` \
             for while, `para … em` for for, and `&&`, `||` and `!` for and, or and not.",
        wrong: "funcao principal() {\n  let nome = \"Ana\"\n  imprimir(nome)\n}\n",
        right: "funcao principal() {\n  seja nome = \"Ana\"\n  imprimir(nome)\n}\n",
    }
    ASSIGNMENT_IN_CONDITION = "assignment-in-condition" {
        pt: "Um `=` muda o valor de uma variável; dois, `==`, perguntam se dois valores são \
             iguais. Uma condição precisa da pergunta.",
        en: "One `=` changes a variable's value; two, `==`, ask whether two values are equal. A \
             condition needs the question.",
        wrong: "exporte funcao avisar(n: Inteiro) {\n  se n = 0 { imprimir(\"zero\") }\n}\n",
        right: "exporte funcao avisar(n: Inteiro) {\n  se n == 0 { imprimir(\"zero\") }\n}\n",
    }
    TOP_LEVEL_STATEMENT = "top-level-statement" {
        pt: "Um arquivo contém só declarações, e nada roda quando ele é importado. Um programa \
             começa em `funcao principal()`. Em um grupo, os comandos ficam em um `teste`, em \
             `antes` ou em `depois`.",
        en: "A file holds only declarations, and nothing runs when it is imported. A program \
             starts at `funcao principal()`. In a group, statements go in a `teste`, in `antes` \
             or in `depois`.",
        wrong: "imprimir(\"olá\")\n",
        right: "funcao principal() {\n  imprimir(\"olá\")\n}\n",
    }
    MISPLACED_DECLARATION = "misplaced-declaration" {
        pt: "Importações, tipos e `exporte` ficam no nível do arquivo. Um grupo contém `seja`, \
             `var`, `antes`, `depois`, testes e outros grupos. Um bloco pode declarar variáveis e \
             funções.",
        en: "Imports, types and `exporte` stand at the top of a file. A group holds `seja`, `var`, \
             `antes`, `depois`, tests and other groups. A block can declare variables and \
             functions.",
        wrong: "funcao principal() {\n  importe \"tempo\"\n  imprimir(1)\n}\n",
        right: "importe \"tempo\"\n\nfuncao principal() {\n  imprimir(tempo.agora())\n}\n",
    }
    MISSING_TYPE = "missing-type" {
        pt: "Os parâmetros de uma função e os campos de um registro ou de uma variante têm sempre \
             nome e tipo, como em `n: Inteiro`. Só dentro de um corpo os tipos são inferidos.",
        en: "A function's parameters and the fields of a record or a variant always have a name \
             and a type, as in `n: Inteiro`. Types are inferred only inside a body.",
        wrong: "exporte funcao dobro(n) -> Inteiro { n * 2 }\n",
        right: "exporte funcao dobro(n: Inteiro) -> Inteiro { n * 2 }\n",
    }
    REFUTABLE_PATTERN = "refutable-pattern" {
        pt: "`seja`, `var`, `para` e os parâmetros de uma função sem nome precisam aceitar qualquer \
             valor, então só levam nomes, `_` e tuplas. Listas, variantes e literais são \
             examinados com `escolha`.",
        en: "`seja`, `var`, `para` and a closure's parameters must accept any value, so they take \
             only names, `_` and tuples. Lists, variants and literals are examined with `escolha`.",
        wrong: "funcao principal() {\n  seja [a, b] = [1, 2]\n  imprimir(a + b)\n}\n",
        right: "funcao principal() {\n  seja (a, b) = (1, 2)\n  imprimir(a + b)\n}\n",
    }
    CHAINED_COMPARISON = "chained-comparison" {
        pt: "Uma comparação e um intervalo têm exatamente dois lados. Para dizer que um valor está \
             entre outros dois, junte duas comparações com `&&`.",
        en: "A comparison and a range have exactly two sides. To say that a value lies between \
             two others, join two comparisons with `&&`.",
        wrong: "exporte funcao digito(n: Inteiro) -> Logico { 0 <= n <= 9 }\n",
        right: "exporte funcao digito(n: Inteiro) -> Logico { 0 <= n && n <= 9 }\n",
    }
    AMBIGUOUS_DEFAULT = "ambiguous-default" {
        pt: "`a ?? 0 + 1` parece somar 1 sempre, mas só somaria quando `a` fosse `nulo`. Os \
             parênteses dizem qual das duas leituras vale.",
        en: "`a ?? 0 + 1` seems to always add 1, but would add only when `a` is `nulo`. \
             Parentheses say which of the two readings holds.",
        wrong: "exporte funcao proximo(n: Inteiro?) -> Inteiro { n ?? 0 + 1 }\n",
        right: "exporte funcao proximo(n: Inteiro?) -> Inteiro { (n ?? 0) + 1 }\n",
    }
    NESTING_TOO_DEEP = "nesting-too-deep" {
        pt: "Parênteses, colchetes, blocos, funções sem nome, tipos e interpolações se aninham até \
             256 níveis. Guarde as partes de dentro em variáveis ou funções.",
        en: "Brackets, blocks, closures, types and interpolations nest up to 256 deep. Keep the \
             inner parts in variables or functions.",
        wrong: "",
        right: "",
    }
    CHAIN_TOO_LONG = "chain-too-long" {
        pt: "Uma cadeia tem até 2.000 operadores, chamadas de método ou `senao se`, e cadeias umas \
             dentro das outras somam até 5.000 níveis. Uma lista ou um mapa não têm esse limite.",
        en: "A chain has up to 2,000 operators, method calls or `senao se`, and chains inside one \
             another add up to 5,000 levels. A list or a map has no such limit.",
        wrong: "",
        right: "",
    }
    CANNOT_FORMAT = "cannot-format" {
        pt: "O formatador confere se o seu resultado é o mesmo programa, com os mesmos \
             comentários. Quando não é, o defeito é do Prova, e o arquivo fica como estava.",
        en: "The formatter checks that its result is the same program, with the same comments. \
             When it is not, the fault is Prova's, and the file is left as it was.",
        wrong: "",
        right: "",
    }
    FILE_TOO_LARGE = "file-too-large" {
        pt: "Um arquivo de código tem até 16 MiB. Divida-o em módulos, ou leia os dados com \
             `arquivos.ler`.",
        en: "A source file has up to 16 MiB. Split it into modules, or read the data with \
             `arquivos.ler`.",
        wrong: "",
        right: "",
    }
}
