//! Hovers, renames, quick fixes and the other features for writing code.

crate::messages! {
    about_bool() { pt: "`verdadeiro` ou `falso`.", en: "`verdadeiro` or `falso`." }
    about_unit() {
        pt: "O resultado do que não tem resultado. Seu único valor é `()`.",
        en: "The result of what has none. Its only value is `()`.",
    }
    about_never() {
        pt: "O tipo do que não retorna, como `falhar(…)`. Serve em qualquer lugar.",
        en: "The type of what does not return, such as `falhar(…)`. It fits anywhere.",
    }

    attribute_ignore() {
        pt: "Não executa o teste, e mostra o motivo: `@ignorar(\"motivo\")`.",
        en: "Skips the test, and shows the reason: `@ignorar(\"reason\")`.",
    }
    attribute_tags() {
        pt: "Etiquetas para `--tag` e `--skip-tag`: `@tags(\"rede\", \"lento\")`.",
        en: "Labels for `--tag` and `--skip-tag`: `@tags(\"network\", \"slow\")`.",
    }
    attribute_timeout() {
        pt: "O tempo limite de cada caso, em milissegundos: `@tempo_limite(500)`.",
        en: "Each case's time limit, in milliseconds: `@tempo_limite(500)`.",
    }
    attribute_expected_failure() {
        pt: "Uma falha conta como ignorada, e passar é falhar: `@falha_esperada(\"motivo\")`.",
        en: "A failure counts as ignored, and a pass as a failure: `@falha_esperada(\"reason\")`.",
    }
    attribute_cost() {
        pt: "A duração estimada em milissegundos. Os mais lentos começam antes: `@custo(2000)`.",
        en: "The likely duration in milliseconds. Slower cases start first: `@custo(2000)`.",
    }
    attribute_exclusive() {
        pt: "Executa sozinho, depois de todos os outros casos.",
        en: "Runs alone, after all the other cases.",
    }
    attribute_repetitions() {
        pt: "Quantas entradas uma propriedade recebe: `@repeticoes(1000)`.",
        en: "How many inputs a property gets: `@repeticoes(1000)`.",
    }

    run_reaching_tests() { pt: "▷ Testes que chegam aqui", en: "▷ Tests that reach this" }
    run_tests_that_reach(name) {
        pt: "Executar os testes que chegam a `{name}`",
        en: "Run the tests that reach `{name}`",
    }
    no_test_reaches(name) { pt: "Nenhum teste chega a `{name}`.", en: "No test reaches `{name}`." }
    create_test(name) { pt: "Criar um teste para `{name}`", en: "Create a test for `{name}`" }
    value_to_write() { pt: "escreva um valor aqui", en: "write a value here" }
    import_name(name, path) { pt: "Importar `{name}` de \"{path}\"", en: "Import `{name}` from \"{path}\"" }
    import_module(path) { pt: "Importar \"{path}\"", en: "Import \"{path}\"" }
    export_it(name, file) { pt: "Exportar `{name}` em {file}", en: "Export `{name}` in {file}" }
    and_export_it(title) { pt: "{title} e acrescentar o `exporte`", en: "{title}, and add the `exporte`" }

    nothing_to_rename() { pt: "Não há aqui um nome para renomear.", en: "There is no name to rename here." }
    rename_the_file() {
        pt: "Para mudar este caminho, renomeie o arquivo: as importações o acompanham.",
        en: "To change this path, rename the file: its imports follow it.",
    }
    reserved_word(name) { pt: "`{name}` é uma palavra reservada.", en: "`{name}` is a reserved word." }
    not_a_name(text) {
        pt: "`{text}` não é um nome: use letras, dígitos e `_`, começando por uma letra.",
        en: "`{text}` is not a name: use letters, digits and `_`, starting with a letter.",
    }
    needs_capital(name) {
        pt: "Tipos e variantes começam com maiúscula, e `{name}` não começa.",
        en: "Types and variants start with a capital, and `{name}` does not.",
    }
    belongs_to_library(name) {
        pt: "`{name}` é da biblioteca, que não pode ser alterada.",
        en: "`{name}` belongs to the library, which cannot be changed.",
    }
    belongs_to_another_project(name, file) {
        pt: "`{name}` é declarado fora deste projeto, em {file}, onde pode ter outros usos.",
        en: "`{name}` is declared outside this project, in {file}, where it may have other uses.",
    }
    import_is_broken(name) {
        pt: "A importação de `{name}` tem um erro: corrija-o antes de renomear.",
        en: "The import of `{name}` has an error: fix it before renaming.",
    }
    principal_is_the_start() {
        pt: "O programa começa em `principal`, e com outro nome não teria começo.",
        en: "The program starts at `principal`, and under another name it would have no start.",
    }
    hidden_by_an_error(name, place) {
        pt: "Um erro impede saber a que se refere o `{name}` em {place}: corrija-o antes de renomear.",
        en: "An error hides what the `{name}` at {place} refers to: fix it before renaming.",
    }
    name_is_taken(name, place) {
        pt: "`{name}` ficaria declarado duas vezes, em {place}.",
        en: "`{name}` would be declared twice, at {place}.",
    }
    would_change_meaning(name, place) {
        pt: "O `{name}` em {place} passaria a se referir a outra coisa.",
        en: "The `{name}` at {place} would come to mean something else.",
    }
    would_not_compile(place, error) {
        pt: "O novo nome causaria um erro em {place}: {error}",
        en: "The new name would cause an error at {place}: {error}",
    }

    not_formatted(file, line) {
        pt: "{file} não foi formatado: há um erro de sintaxe na linha {line}.",
        en: "{file} was not formatted: it has a syntax error on line {line}.",
    }
    library_not_written(cause) {
        pt: "Não foi possível gravar a cópia da biblioteca na pasta de cache: {cause}",
        en: "The library's copy could not be written to the cache folder: {cause}",
    }
}
