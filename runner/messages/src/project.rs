//! What loading a project, selecting cases and writing files can say.

use crate::messages;

crate::codes! {
    INVALID_SETTING = "invalid-setting" {
        pt: "O `prova.toml` tem uma chave desconhecida ou um valor que ela não aceita. As chaves têm \
             os nomes das opções de `prova test`, sem o `--`: `timeout = 5000`, `skip-tag = [\"lento\"]`.",
        en: "`prova.toml` has an unknown key, or a value that its key does not take. The keys have the \
             names of the options of `prova test`, without the `--`: `timeout = 5000`, \
             `skip-tag = [\"slow\"]`.",
        wrong: "",
        right: "",
    }
    INTERNAL_ERROR = "internal-error" {
        pt: "O Prova falhou ao ler este arquivo. O defeito é dele: relate-o, com o arquivo e a última \
             linha da saída. Os outros arquivos são lidos normalmente.",
        en: "Prova failed while it read this file. The fault is its own: please report it, with the \
             file and the last line of the output. The other files are read as usual.",
        wrong: "",
        right: "",
    }
}

// Reading and writing files.
messages! {
    cannot_read(cause) {
        pt: "não foi possível ler o arquivo: {cause}",
        en: "the file cannot be read: {cause}",
    }
    not_a_file() { pt: "isto não é um arquivo comum", en: "this is not a regular file" }
    too_large(mebibytes) {
        pt: "o arquivo passa do limite de {mebibytes} MiB",
        en: "the file is larger than the limit of {mebibytes} MiB",
    }
    not_text(encoding, line, column) {
        pt: "o arquivo tem bytes que não são {encoding} na linha {line}, coluna {column}; salve-o em UTF-8",
        en: "the file has bytes that are not {encoding} at line {line}, column {column}; save it as UTF-8",
    }
    outside_project() { pt: "fica fora do projeto", en: "it is outside the project" }
    changed_since_read() { pt: "mudou depois de ser lido", en: "it changed after it was read" }
    read_only() { pt: "é só de leitura", en: "it is read-only" }
}

// git.
messages! {
    no_git(cause) { pt: "não foi possível executar o git: {cause}", en: "git cannot be run: {cause}" }
    git_failed(output) { pt: "o git falhou: {output}", en: "git failed: {output}" }
    no_repository(output) {
        pt: "o projeto não está em um repositório que o git possa ler ({output})",
        en: "the project is not in a repository that git can read ({output})",
    }
    unknown_revision(name) { pt: "o git não conhece a revisão `{name}`", en: "git knows no revision `{name}`" }
}

// prova.toml.
messages! {
    not_toml(cause) { pt: "isto não é TOML válido ({cause})", en: "this is not valid TOML ({cause})" }
    unknown_version(known) {
        pt: "este Prova só lê a versão {known} do prova.toml",
        en: "this Prova reads only version {known} of prova.toml",
    }
    unknown_setting(name) { pt: "a chave `{name}` não existe", en: "there is no key `{name}`" }
    unknown_profile(name, known) {
        pt: "o perfil `{name}` não existe; os perfis são: {known}",
        en: "there is no profile `{name}`; the profiles are: {known}",
    }
    wrong_value(name, wanted) { pt: "`{name}` pede {wanted}", en: "`{name}` takes {wanted}" }
    did_you_mean(name) { pt: "você quis dizer `{name}`?", en: "did you mean `{name}`?" }
}

/// The help of each setting, and what it takes.
pub mod setting {
    crate::messages! {
        a_boolean() { pt: "true ou false", en: "true or false" }
        a_text() { pt: "um texto entre aspas", en: "a text in quotes" }
        a_list() { pt: "uma lista de textos", en: "a list of texts" }
        a_table() { pt: "uma tabela", en: "a table" }
        a_whole_number(least, most) {
            pt: "um número inteiro de {least} a {most}",
            en: "a whole number from {least} to {most}",
        }
        a_positive_number() {
            pt: "um número maior que zero, como 2.5",
            en: "a number above zero, such as 2.5",
        }
        a_shard() { pt: "I/N, com I de 1 a N, como 2/4", en: "I/N, with I from 1 to N, such as 2/4" }
        one_of(choices) { pt: "um destes: {choices}", en: "one of these: {choices}" }

        tag() { pt: "Só os casos com alguma destas tags", en: "Only the cases with any of these tags" }
        skip_tag() { pt: "Deixa de fora os casos com esta tag", en: "Leave out the cases with this tag" }
        ignored() { pt: "Executa também os casos com @ignorar", en: "Also run the cases marked @ignorar" }
        deny_ignored() { pt: "Falha se algum caso for ignorado", en: "Fail if any case is ignored" }
        failed() {
            pt: "Só os casos que não passaram da última vez",
            en: "Only the cases that did not pass last time",
        }
        changed() {
            pt: "Só os casos que as mudanças desde uma revisão do git afetam [padrão: HEAD]",
            en: "Only the cases that changes since a git revision affect [default: HEAD]",
        }
        watch() {
            pt: "Fica esperando, e executa de novo os casos que cada mudança afeta",
            en: "Keep waiting, and run again the cases that each change affects",
        }
        coverage() { pt: "Mostra a cobertura de linhas, ramos e funções", en: "Show the coverage of lines, branches and functions" }
        lcov() { pt: "Grava a cobertura no formato LCOV", en: "Write the coverage as LCOV" }
        html() { pt: "Grava a cobertura em DIR/index.html", en: "Write the coverage to DIR/index.html" }
        fail_under() {
            pt: "Falha se a cobertura de linhas ficar abaixo disto",
            en: "Fail if the coverage of lines is below this",
        }
        a_percentage() { pt: "um número de 0 a 100", en: "a number from 0 to 100" }
        shard() { pt: "Só a parte I de N dos casos", en: "Only part I of N of the cases" }
        fail_fast() { pt: "Para na primeira falha", en: "Stop at the first failure" }
        jobs() {
            pt: "Quantos casos de cada vez [padrão: um por processador]",
            en: "How many cases at a time [default: one for each processor]",
        }
        shuffle() {
            pt: "Começa os casos em uma ordem sorteada com a semente",
            en: "Start the cases in an order drawn from the seed",
        }
        repeat() {
            pt: "Executa cada caso N vezes, até ele falhar",
            en: "Run each case N times, until it fails",
        }
        seed() { pt: "A semente dos sorteios [padrão: 0]", en: "The seed of all randomness [default: 0]" }
        timeout() {
            pt: "O tempo limite de cada caso [padrão: 10000]",
            en: "The time limit of each case [default: 10000]",
        }
        timeout_scale() {
            pt: "Multiplica todos os tempos limite [variável: PROVA_TIMEOUT_SCALE]",
            en: "Multiply every time limit [variable: PROVA_TIMEOUT_SCALE]",
        }
        max_heap() {
            pt: "O limite de memória de cada caso [padrão: 1024]",
            en: "The memory limit of each case [default: 1024]",
        }
        max_output() {
            pt: "Quanto se guarda da saída de cada caso [padrão: 1024]",
            en: "How much of each case's output is kept [default: 1024]",
        }
        no_exec() { pt: "Não deixa os casos iniciarem processos", en: "Let no case start a process" }
        quiet() {
            pt: "Mostra só o que não passa, e o resumo",
            en: "Show only what does not pass, and the summary",
        }
        show_output() {
            pt: "Mostra também a saída dos casos que passam",
            en: "Also show the output of the cases that pass",
        }
        format() { pt: "A forma do relatório [padrão: human]", en: "The form of the report [default: human]" }
        junit() { pt: "Grava também um relatório JUnit", en: "Also write a JUnit report" }
        lang() {
            pt: "A língua das mensagens [variável: PROVA_LANG]",
            en: "The language of messages [variable: PROVA_LANG]",
        }
        exclude() {
            pt: "Não procura nestes arquivos (como em um .gitignore)",
            en: "Do not search these files (as in a .gitignore)",
        }
    }
}

/// Why an expectation is left as it is.
pub mod accept {
    crate::messages! {
        not_a_literal() { pt: "o valor esperado não é um literal", en: "the expected value is not a literal" }
        not_writable() {
            pt: "o valor recebido não pode ser escrito como literal",
            en: "the received value cannot be written as a literal",
        }
        not_writable_here() {
            pt: "o valor recebido não compila neste arquivo; importe os tipos dele pelo nome",
            en: "the received value does not compile in this file; import its types by name",
        }
        file_would_be_too_large(mebibytes) {
            pt: "o arquivo passaria do limite de {mebibytes} MiB; use `assert_arquivo`",
            en: "the file would pass the limit of {mebibytes} MiB; use `assert_arquivo`",
        }
        two_values() { pt: "recebeu dois valores diferentes", en: "it received two different values" }
        expected_to_fail() {
            pt: "está em um caso com falha esperada",
            en: "it is in a case that is expected to fail",
        }
        holds_the_caller() {
            pt: "isso substituiria o arquivo do próprio teste",
            en: "that would replace the test's own file",
        }
        holds_a_project(name) {
            pt: "a pasta esperada contém um `{name}`",
            en: "the expected folder holds a `{name}`",
        }
    }
}
