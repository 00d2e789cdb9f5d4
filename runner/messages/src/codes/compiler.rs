//! Errors that only compiling finds.

crate::codes! {
    ENDLESS_INSTANTIATION = "endless-instantiation" {
        pt: "Uma função ou um tipo genérico é compilado uma vez para cada tipo com que é usado. Se \
             ele usa a si mesmo com um tipo maior do que o que recebeu, como `Lista<T>` no lugar de \
             `T`, seriam necessárias infinitas versões. Para dados que se aninham sem limite, use \
             um `enum` recursivo.",
        en: "A generic function or type is compiled once for each type that it is used with. If it \
             uses itself with a larger type than it was given, such as `Lista<T>` in place of `T`, \
             that would take endlessly many versions. For data that nests without bound, use a \
             recursive `enum`.",
        wrong: "funcao embrulhar<T>(valor: T, vezes: Inteiro) -> Texto {
  se vezes == 0 { repr(valor) } senao { embrulhar([valor], vezes - 1) }
}
",
        right: "funcao embrulhar<T>(valor: T, vezes: Inteiro) -> Texto {
  se vezes == 0 { repr(valor) } senao { \"[${embrulhar(valor, vezes - 1)}]\" }
}
",
    }
    TOO_LARGE = "too-large-to-compile" {
        pt: "Os itens de uma tupla ficam lado a lado, entre as variáveis da função. Por isso há um \
             limite para o tamanho de um tipo, para os valores que uma função guarda ao mesmo tempo \
             e para as versões de um código genérico. Listas, mapas e registros ficam em outro \
             lugar e contam como um só valor.",
        en: "A tuple's items lie side by side, among the function's variables. So there is a limit \
             to the size of a type, to the values that a function holds at once, and to the versions \
             of generic code. Lists, maps and records live elsewhere and count as one value.",
        wrong: "",
        right: "",
    }
}
