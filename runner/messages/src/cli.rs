//! What the command line says.

use crate::messages;

// Mistakes in a command.
messages! {
    error() { pt: "erro", en: "error" }
    warning() { pt: "aviso", en: "warning" }
    hint() { pt: "dica", en: "hint" }
    unknown_command(name) { pt: "o comando `{name}` não existe", en: "there is no command `{name}`" }
    unknown_option(name) { pt: "este comando não tem a opção `{name}`", en: "this command has no option `{name}`" }
    extra_argument(value) { pt: "o argumento `{value}` está sobrando", en: "the argument `{value}` is one too many" }
    missing_argument(name) { pt: "falta o argumento {name}", en: "the argument {name} is missing" }
    missing_value(option) { pt: "falta o valor de `{option}`", en: "`{option}` needs a value" }
    invalid_value(option, value) { pt: "`{option}` não aceita `{value}`", en: "`{option}` does not take `{value}`" }
    but_got(rule, value) { pt: "{rule}, mas recebeu `{value}`", en: "{rule}, but got `{value}`" }
    argument_is_not_text() { pt: "um dos argumentos não está em UTF-8", en: "one of the arguments is not UTF-8" }
    see_help(command) { pt: "`{command} --help` mostra como usar", en: "`{command} --help` shows how to use it" }
    no_such_path(path) { pt: "o arquivo ou a pasta `{path}` não existe", en: "there is no file or folder `{path}`" }
    needs_a_file() { pt: "este comando pede um arquivo, não uma pasta", en: "this command takes a file, not a folder" }
    mixed_projects(one, other) {
        pt: "`{one}` e `{other}` são de projetos diferentes; use um comando para cada um",
        en: "`{one}` and `{other}` are in different projects; use one command for each",
    }
    bad_bazel_shard(index, total) {
        pt: "TEST_SHARD_INDEX é `{index}` e TEST_TOTAL_SHARDS é `{total}`; o índice vai de 0 até o total menos 1",
        en: "TEST_SHARD_INDEX is `{index}` and TEST_TOTAL_SHARDS is `{total}`; the index goes from 0 to the total less 1",
    }
    cannot_list(folder, cause) {
        pt: "não foi possível ler a pasta `{folder}`: {cause}",
        en: "the folder `{folder}` cannot be read: {cause}",
    }
    cannot_write(path, cause) { pt: "não foi possível gravar `{path}`: {cause}", en: "cannot write `{path}`: {cause}" }
    namesake(path) {
        pt: "dois arquivos se chamam `{path}`, com os acentos codificados de formas diferentes; renomeie um deles",
        en: "two files are called `{path}`, with their accents encoded in different ways; rename one of them",
    }
    bad_pattern(pattern) {
        pt: "`exclude` pede padrões como os de um .gitignore, e `{pattern}` não é um",
        en: "`exclude` takes patterns like those of a .gitignore, and `{pattern}` is not one",
    }
    report_over_source(option, path) {
        pt: "`{option}` gravaria o relatório em `{path}`; dê a ele um arquivo só seu",
        en: "`{option}` would write its report to `{path}`; give it a file of its own",
    }
    a_file_name() { pt: "o nome de um arquivo", en: "the name of a file" }
    a_folder_name() { pt: "o nome de uma pasta", en: "the name of a folder" }
    report_fault(version, places) {
        pt: "ao relatar este defeito, cite: prova {version}, {places}",
        en: "when you report this fault, quote: prova {version}, {places}",
    }
    nothing_was_written() { pt: "nenhum arquivo foi alterado", en: "no file was changed" }
    already_written(paths) { pt: "só estes foram alterados: {paths}", en: "only these were changed: {paths}" }
}

// test and list.
messages! {
    no_cases() { pt: "nenhum caso foi selecionado", en: "no case was selected" }
    see_list() { pt: "`prova list` mostra todos os casos", en: "`prova list` shows every case" }
    nothing_failed() {
        pt: "nenhum destes casos falhou da última vez",
        en: "none of these cases failed last time",
    }
    no_source_files() { pt: "não há arquivos .pulso aqui", en: "there are no .pulso files here" }
    folder_without_sources(folder, name) {
        pt: "não há arquivos .pulso em `{folder}`; se for um cenário, escolha-o pelo nome: {name}",
        en: "there are no .pulso files in `{folder}`; if it is a scenario, choose it by name: {name}",
    }
    write_a_test() {
        pt: "escreva um assim: teste \"nome\" {{ … }}",
        en: "write one like this: teste \"name\" {{ … }}",
    }
    tags_may_leave_out() {
        pt: "confira `tag` e `skip-tag` no prova.toml",
        en: "check `tag` and `skip-tag` in prova.toml",
    }
    path_before_changed(path) {
        pt: "um caminho vem antes da opção: `{path} --changed`",
        en: "a path goes before the option: `{path} --changed`",
    }
    no_project() {
        pt: "não há arquivos .pulso aqui; `prova init` cria um projeto",
        en: "there are no .pulso files here; `prova init` makes a project",
    }
    nested_project(folder) {
        pt: "`{folder}` é outro projeto, pois tem o seu prova.toml; use `prova test {folder}`",
        en: "`{folder}` is another project, since it has its own prova.toml; use `prova test {folder}`",
    }
    files_have_errors() {
        pt: "nenhum caso falhou, mas há erros nos arquivos",
        en: "no case failed, but the files have errors",
    }
    ignored_are_denied() {
        pt: "há casos ignorados, e `deny-ignored` não os permite",
        en: "some cases were ignored, and `deny-ignored` allows none",
    }
    listed_as_ignored() { pt: "ignorado", en: "ignored" }
    listed_as_blocked(reason) { pt: "bloqueado: {reason}", en: "blocked: {reason}" }
    decimal_point() { pt: ",", en: "." }
    same_error() { pt: "pelo mesmo erro", en: "by the same error" }
    output_heading() { pt: "saída:", en: "output:" }
    frame(function, place) { pt: "em {function} ({place})", en: "in {function} ({place})" }
    frames_omitted(count) { pt: "… mais {count} chamadas", en: "… {count} more calls" }
}

// --changed, --watch and coverage.
messages! {
    nothing_changed(revision) {
        pt: "nenhum caso é afetado pelo que mudou desde {revision}",
        en: "no case is affected by what changed since {revision}",
    }
    watching() {
        pt: "esperando mudanças · a: todos · f: os que falharam · q: sair",
        en: "waiting for changes · a: all · f: the failed · q: quit",
    }
    others_still_fail(cases) { pt: "ainda sem passar: {cases}", en: "still not passing: {cases}" }
    no_case_is_affected() { pt: "a mudança não afeta nenhum caso", en: "the change affects no case" }
    cannot_watch(cause) {
        pt: "não foi possível observar os arquivos: {cause}",
        en: "the files cannot be watched: {cause}",
    }
    watch_with_coverage() {
        pt: "`--watch` executa só parte dos casos, e por isso não mede a cobertura",
        en: "`--watch` runs only some of the cases, and so measures no coverage",
    }
    coverage() { pt: "Cobertura", en: "Coverage" }
    file_column() { pt: "arquivo", en: "file" }
    lines_column() { pt: "linhas", en: "lines" }
    branches_column() { pt: "ramos", en: "branches" }
    functions_column() { pt: "funções", en: "functions" }
    missing_column() { pt: "linhas não executadas", en: "lines not run" }
    total() { pt: "total", en: "total" }
    language_tag() { pt: "pt-BR", en: "en" }
    not_run() { pt: "não executada", en: "not run" }
    branches_taken(taken, all) { pt: "{taken} de {all} ramos", en: "{taken} of {all} branches" }
    coverage_too_low(actual, least) {
        pt: "a cobertura de linhas é {actual}, abaixo do mínimo de {least}%",
        en: "the coverage of lines is {actual}, below the minimum of {least}%",
    }
}

// The other commands.
messages! {
    both(one, other) { pt: "{one} · {other}", en: "{one} · {other}" }
    checked(files, errors, warnings) { pt: "{files} · {errors} · {warnings}", en: "{files} · {errors} · {warnings}" }
    fixed(path) { pt: "corrigido: {path}", en: "fixed: {path}" }
    formatted(path) { pt: "formatado: {path}", en: "formatted: {path}" }
    not_formatted(path) { pt: "fora do formato: {path}", en: "not formatted: {path}" }
    no_principal(path) {
        pt: "`{path}` não tem uma `funcao principal()`",
        en: "`{path}` has no `funcao principal()`",
    }
    write_principal() {
        pt: "um programa começa em `funcao principal() {{ … }}`; para os testes, use `prova test`",
        en: "a program starts in `funcao principal() {{ … }}`; for the tests, use `prova test`",
    }
    accepted_literal(place) { pt: "aceito: {place}", en: "accepted: {place}" }
    created(path) { pt: "criado: {path}", en: "created: {path}" }
    updated(path) { pt: "atualizado: {path}", en: "updated: {path}" }
    left(place, reason) { pt: "mantido: {place}: {reason}", en: "left: {place}: {reason}" }
    still_fails(place, name) {
        pt: "falha por outro motivo: {place}: {name}",
        en: "fails for another reason: {place}: {name}",
    }
    already_a_project(path) {
        pt: "`{path}` já existe, e nada foi alterado",
        en: "`{path}` already exists, and nothing was changed",
    }
    now_run(command) { pt: "agora execute: {command}", en: "now run: {command}" }
    unknown_code(name) { pt: "o código `{name}` não existe", en: "there is no code `{name}`" }
    see_codes() { pt: "`prova explain` lista todos os códigos", en: "`prova explain` lists every code" }
    wrong() { pt: "Errado", en: "Wrong" }
    right() { pt: "Certo", en: "Right" }
    function_number(number) { pt: "função {number}", en: "function {number}" }
    not_compiled() { pt: "não compila", en: "does not compile" }
}

pub mod count {
    crate::amounts! {
        files { pt: "arquivo" | "arquivos", en: "file" | "files" }
        errors { pt: "erro" | "erros", en: "error" | "errors" }
        warnings { pt: "aviso" | "avisos", en: "warning" | "warnings" }
        accepted { pt: "aceito" | "aceitos", en: "accepted" | "accepted" }
        to_accept { pt: "a aceitar" | "a aceitar", en: "to accept" | "to accept" }
        left { pt: "mantido" | "mantidos", en: "left" | "left" }
    }
}

/// What `--help` shows. The settings have theirs in [`crate::project::setting`].
pub mod help {
    crate::messages! {
        prova() { pt: "Executa testes e programas escritos em Pulso", en: "Runs tests and programs written in Pulso" }
        prova_usage() { pt: "prova COMANDO [OPÇÕES]", en: "prova COMMAND [OPTIONS]" }
        usage() { pt: "Uso", en: "Usage" }
        commands() { pt: "Comandos", en: "Commands" }
        options() { pt: "Opções", en: "Options" }
        options_placeholder() { pt: "[OPÇÕES]", en: "[OPTIONS]" }
        arguments() { pt: "Argumentos", en: "Arguments" }
        help() { pt: "Mostra esta ajuda", en: "Show this help" }
        version() { pt: "Mostra a versão", en: "Show the version" }

        test() { pt: "Executa os testes", en: "Run the tests" }
        list() { pt: "Lista os casos, sem executá-los", en: "List the cases without running them" }
        check() { pt: "Mostra os erros de compilação e os avisos do Crivo", en: "Show compile errors and Crivo's lints" }
        fmt() { pt: "Formata os arquivos", en: "Format the files" }
        run() { pt: "Executa a função `principal` de um arquivo", en: "Run a file's `principal`" }
        accept() {
            pt: "Grava como esperado o que as asserções que falham receberam",
            en: "Write what failing assertions received as what they expect",
        }
        init() { pt: "Cria um projeto de exemplo", en: "Make a starter project" }
        explain() { pt: "Explica o código de um erro ou aviso", en: "Explain the code of an error or lint" }
        bytecode() { pt: "Mostra os casos e o bytecode de um arquivo", en: "Show a file's cases and bytecode" }
        completions() {
            pt: "Imprime o script que completa os comandos em um shell",
            en: "Print the script that completes commands in a shell",
        }

        selection() { pt: "Um caminho, arquivo:linha, um id ou parte de um nome", en: "A path, file:line, an id or part of a name" }
        paths() { pt: "Arquivos ou pastas [padrão: o projeto todo]", en: "Files or folders [default: the whole project]" }
        paths_or_stdin() {
            pt: "Arquivos ou pastas, ou - para a entrada padrão [padrão: o projeto todo]",
            en: "Files or folders, or - for standard input [default: the whole project]",
        }
        program() { pt: "O arquivo, seguido dos argumentos do programa", en: "The file, followed by the program's arguments" }
        program_heap() { pt: "O limite de memória do programa [padrão: 4096]", en: "The program's memory limit [default: 4096]" }
        source_file() { pt: "Um arquivo .pulso", en: "A .pulso file" }
        new_folder() { pt: "A pasta do projeto [padrão: a atual]", en: "The project's folder [default: the current one]" }
        code() { pt: "Como em erro[CODE]; sem ele, lista todos", en: "As in error[CODE]; without it, lists them all" }
        profile() { pt: "Usa a tabela [profile.NAME] do prova.toml", en: "Use the table [profile.NAME] of prova.toml" }
        fix() { pt: "Aplica as correções seguras", en: "Apply the safe fixes" }
        deny_warnings() { pt: "Falha também se houver avisos", en: "Also fail if there are warnings" }
        fmt_check() {
            pt: "Só mostra o que mudaria, e falha se algo mudaria",
            en: "Only show what would change, and fail if anything would",
        }
        accept_check() { pt: "Só mostra a diferença, e falha se houver alguma", en: "Only show the diff, and fail if there is one" }
        optimised() { pt: "Mostra o código depois das otimizações", en: "Show the code after optimisation" }
    }
}
