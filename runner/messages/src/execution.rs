//! What a run says about its cases.

use std::io::{Error, ErrorKind};

use crate::{Message, messages};

// Outcomes.
messages! {
    passed() { pt: "PASSOU", en: "PASSED" }
    failed() { pt: "FALHOU", en: "FAILED" }
    runtime_error() { pt: "ERRO", en: "ERROR" }
    timeout() { pt: "TEMPO ESGOTADO", en: "TIMED OUT" }
    ignored() { pt: "IGNORADO", en: "IGNORED" }
    blocked() { pt: "BLOQUEADO", en: "BLOCKED" }
    cancelled() { pt: "CANCELADO", en: "CANCELLED" }
    runner_error() { pt: "ERRO INTERNO", en: "INTERNAL ERROR" }

    because(what, why) { pt: "{what}: {why}", en: "{what}: {why}" }
    out_of_time(milliseconds) {
        pt: "passou do limite de {milliseconds} ms",
        en: "ran past its limit of {milliseconds} ms",
    }
    exited(code) {
        pt: "sistema.sair({code}) foi chamada fora de `rodar`",
        en: "sistema.sair({code}) was called outside `rodar`",
    }
    assumed() { pt: "uma suposição não vale", en: "an assumption does not hold" }
    unexpected_pass() { pt: "passou, mas a falha era esperada", en: "passed, but was expected to fail" }
    in_repetition(number, seed) {
        pt: "na repetição {number}; `--seed {seed}` repete os sorteios dela",
        en: "in repetition {number}; `--seed {seed}` gives its random choices again",
    }
    worker_panicked(cause) {
        pt: "o defeito é do Prova, não do seu código: {cause}",
        en: "this is a fault in Prova, not in your code: {cause}",
    }
    output_cut(bytes) {
        pt: "[… {bytes} bytes de saída cortados …]",
        en: "[… {bytes} bytes of output cut …]",
    }
}

/// Declares a function from an amount to its phrase, for each singular and plural.
#[macro_export]
macro_rules! amounts {
    ($($name:ident { pt: $um:literal | $varios:literal, en: $one:literal | $many:literal $(,)? })*) => {$(
        pub fn $name(amount: usize) -> $crate::Message {
            let (portuguese, english) = match amount {
                1 => ($um, $one),
                _ => ($varios, $many),
            };
            $crate::Message::new(format!("{amount} {portuguese}"), format!("{amount} {english}"))
        }
    )*};
}

/// The parts of a summary.
pub mod count {
    amounts! {
        cases { pt: "caso" | "casos", en: "case" | "cases" }
        runtime_errors { pt: "erro" | "erros", en: "error" | "errors" }
        timeouts { pt: "com tempo esgotado" | "com tempo esgotado", en: "timed out" | "timed out" }
        ignored { pt: "ignorado" | "ignorados", en: "ignored" | "ignored" }
        blocked { pt: "bloqueado" | "bloqueados", en: "blocked" | "blocked" }
        cancelled { pt: "cancelado" | "cancelados", en: "cancelled" | "cancelled" }
        runner_errors { pt: "erro interno" | "erros internos", en: "internal error" | "internal errors" }
    }

    pub fn passed(amount: usize) -> crate::Message {
        let verb = if amount > 1 { "passaram" } else { "passou" };
        crate::Message::new(format!("{amount} {verb}"), format!("{amount} passed"))
    }

    pub fn failed(amount: usize) -> crate::Message {
        let verb = if amount > 1 { "falharam" } else { "falhou" };
        crate::Message::new(format!("{amount} {verb}"), format!("{amount} failed"))
    }
}

// Assertions. The labels of a pair have the same width, so that the values line up.
messages! {
    expected_label() { pt: "esperado", en: "expected" }
    received_label() { pt: "recebido", en: "received" }
    left_label() { pt: "esquerda", en: " left" }
    right_label() { pt: " direita", en: "right" }
    absent() { pt: "(nada)", en: "(nothing)" }
    stored_null() {
        pt: "nulo (presente: um valor guardado que é nulo, e não a falta de um)",
        en: "nulo (present: a stored value that is nulo, and not the lack of one)",
    }
    functions_differ() {
        pt: "uma função só é igual a si mesma, ainda que outra tenha o mesmo código",
        en: "a function equals only itself, even if another has the same code",
    }
    own_message(message) { pt: "mensagem: {message}", en: "message: {message}" }
    condition_is_false() { pt: "a condição é falsa", en: "the condition is false" }
    comparison_is_false(left, right) {
        pt: "a comparação é falsa, com {left} à esquerda e {right} à direita",
        en: "the comparison is false, with {left} on the left and {right} on the right",
    }
    values_differ() {
        pt: "o valor recebido difere do esperado",
        en: "the received value differs from the expected one",
    }
    values_differ_at(place) {
        pt: "o valor recebido difere do esperado; {place}",
        en: "the received value differs from the expected one; {place}",
    }
    differs_at(path) { pt: "primeira diferença em {path}", en: "first difference at {path}" }
    differs_at_index(index) {
        pt: "primeira diferença no índice {index}",
        en: "first difference at index {index}",
    }
    values_are_equal() {
        pt: "os dois valores são iguais, e deviam ser diferentes",
        en: "the two values are equal, and should differ",
    }
    hole() {
        pt: "falta o valor esperado; `prova accept` escreve o recebido no lugar de `_`",
        en: "there is no expected value yet; `prova accept` writes the received one in place of `_`",
    }
    not_near(distance, tolerance) {
        pt: "a diferença de {distance} passa da tolerância de {tolerance}",
        en: "the difference of {distance} is beyond the tolerance of {tolerance}",
    }
    no_error() { pt: "esperava um erro, mas não houve nenhum", en: "expected an error, but there was none" }
    other_error() {
        pt: "houve um erro, mas a mensagem dele não contém o trecho esperado",
        en: "there was an error, but its message does not contain the expected text",
    }
    golden_differs(path) {
        pt: "o recebido difere de {path}; se ele estiver certo, `prova accept` o grava",
        en: "what was received differs from {path}; if it is right, `prova accept` writes it",
    }
    golden_is_missing(path) {
        pt: "{path} não existe; `prova accept` o cria com o recebido",
        en: "{path} does not exist; `prova accept` creates it from what was received",
    }
}

// Diffs.
messages! {
    no_final_line_end() { pt: "sem quebra de linha no fim", en: "no line end at the end" }
    lines_omitted(count) { pt: "… mais {count} linhas", en: "… {count} more lines" }
    file_differs(path) { pt: "{path}: o conteúdo difere", en: "{path}: the content differs" }
    entry_missing(path, what) { pt: "{path}: falta ({what})", en: "{path}: missing ({what})" }
    entry_extra(path, what) { pt: "{path}: sobra ({what})", en: "{path}: not expected ({what})" }
    a_folder() { pt: "pasta", en: "folder" }
    a_file(bytes) { pt: "arquivo de {bytes} B", en: "file of {bytes} B" }
    a_link(target) { pt: "link para {target}", en: "link to {target}" }
    bytes_differ(offset, expected, actual) {
        pt: "não é texto; difere a partir do byte {offset} (esperado: {expected} B, recebido: {actual} B)",
        en: "not text; differs from byte {offset} (expected: {expected} B, received: {actual} B)",
    }
}

// Tables.
messages! {
    no_rows() { pt: "a tabela não tem nenhuma linha", en: "the table has no rows" }
    too_many_rows(count, limit) {
        pt: "a tabela teria {count} linhas, e o limite é {limit}",
        en: "the table would have {count} rows, and the limit is {limit}",
    }
    rows_too_large(mebibytes) {
        pt: "as linhas da tabela, cada uma com a sua cópia dos valores, passam de {mebibytes} MiB",
        en: "the table's rows, each with its own copy of the values, take more than {mebibytes} MiB",
    }
    rows_failed(cause) {
        pt: "não foi possível calcular as linhas da tabela: {cause}",
        en: "the table's rows could not be computed: {cause}",
    }
    sealed() {
        pt: "o cálculo das linhas só pode ler os arquivos do projeto e `perfil()`",
        en: "computing rows may only read the project's files and `perfil()`",
    }
}

// Files and processes.
messages! {
    cannot(verb, path) { pt: "não foi possível {verb} `{path}`", en: "cannot {verb} `{path}`" }
    to_read() { pt: "ler", en: "read" }
    to_write() { pt: "escrever em", en: "write to" }
    to_list() { pt: "listar", en: "list" }
    to_create() { pt: "criar", en: "create" }
    to_remove() { pt: "remover", en: "remove" }
    to_use() { pt: "acessar", en: "reach" }
    to_run() { pt: "executar", en: "run" }
    cannot_move(from, to) {
        pt: "não foi possível mover `{from}` para `{to}`",
        en: "cannot move `{from}` to `{to}`",
    }
    cannot_copy(from, to) {
        pt: "não foi possível copiar `{from}` para `{to}`",
        en: "cannot copy `{from}` to `{to}`",
    }
    not_utf8(line) { pt: "a linha {line} não está em UTF-8", en: "line {line} is not UTF-8" }
    argument_not_utf8(position) {
        pt: "o argumento {position} não está em UTF-8",
        en: "argument {position} is not UTF-8",
    }
    no_folder(folder) {
        pt: "a pasta `{folder}` não existe; crie-a com `arquivos.criar_pasta`",
        en: "the folder `{folder}` does not exist; create it with `arquivos.criar_pasta`",
    }
    empty_path() { pt: "o caminho está vazio", en: "the path is empty" }
    leads_outside() {
        pt: "o caminho leva para fora das pastas que um caso pode usar",
        en: "the path leads out of the folders that a case may use",
    }
    reads_outside(path) {
        pt: "`{path}` fica fora do projeto e da pasta de trabalho, e um caso só lê dentro deles",
        en: "`{path}` is outside the project and the scratch folder, and a case reads only inside them",
    }
    writes_outside(path) {
        pt: "`{path}` fica fora da pasta de trabalho, e um caso só escreve dentro dela",
        en: "`{path}` is outside the scratch folder, and a case writes only inside it",
    }
    use_resource(error, path) {
        pt: "{error}; para o arquivo ao lado do código, use recurso(\"{path}\")",
        en: "{error}; for the file beside the code, use recurso(\"{path}\")",
    }
    bad_glob(pattern) { pt: "`{pattern}` não é um glob válido", en: "`{pattern}` is not a valid glob" }
    no_such_program(program) {
        pt: "o programa `{program}` não foi encontrado",
        en: "the program `{program}` was not found",
    }
    no_exec(program) {
        pt: "`{program}` não foi executado: esta execução não permite processos (--no-exec)",
        en: "`{program}` was not started: this run allows no processes (--no-exec)",
    }
    only_in_a_test() {
        pt: "esta função só pode ser usada em um teste",
        en: "this function can only be used in a test",
    }
}

/// Why an operation on a file failed. The system's own words are in English, and vary.
pub fn io_cause(error: &Error) -> Message {
    let (portuguese, english) = match error.kind() {
        ErrorKind::NotFound => ("não existe", "it does not exist"),
        ErrorKind::PermissionDenied => ("permissão negada", "permission denied"),
        ErrorKind::AlreadyExists => ("já existe", "it already exists"),
        ErrorKind::IsADirectory => ("é uma pasta", "it is a folder"),
        ErrorKind::NotADirectory => ("não é uma pasta", "it is not a folder"),
        ErrorKind::DirectoryNotEmpty => ("a pasta não está vazia", "the folder is not empty"),
        ErrorKind::ReadOnlyFilesystem => ("o disco é só de leitura", "the disk is read-only"),
        ErrorKind::FileTooLarge => ("o arquivo é grande demais", "the file is too large"),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
            ("o disco está cheio", "the disk is full")
        }
        ErrorKind::InvalidFilename => {
            ("o nome é inválido ou longo demais", "the name is invalid or too long")
        }
        ErrorKind::InvalidInput => {
            ("o caminho ou o argumento é inválido", "the path or argument is invalid")
        }
        ErrorKind::ArgumentListTooLong => {
            ("os argumentos são longos demais", "the arguments are too long")
        }
        ErrorKind::Unsupported => ("não é um arquivo comum", "it is not a regular file"),
        _ => return Message::verbatim(error.to_string()),
    };
    Message::new(portuguese, english)
}
