//! What the debugger says.

crate::messages! {
    malformed_message(reason) {
        pt: "uma mensagem malformada do editor foi ignorada: {reason}",
        en: "a malformed message from the editor was ignored: {reason}",
    }
    bad_arguments(command, reason) {
        pt: "os argumentos de `{command}` são inválidos: {reason}",
        en: "the arguments of `{command}` are not valid: {reason}",
    }
    unknown_command(command) {
        pt: "o depurador não conhece o pedido `{command}`",
        en: "the debugger does not know the request `{command}`",
    }
    internal_error(reason) {
        pt: "erro interno do depurador: {reason}",
        en: "internal error in the debugger: {reason}",
    }
    already_launched() { pt: "já há um programa em depuração", en: "a program is already being debugged" }
    not_stopped() { pt: "o programa não está pausado", en: "the program is not paused" }

    nothing_to_launch() {
        pt: "diga o que depurar: `program` para um programa, ou `root` e `include` para testes",
        en: "say what to debug: `program` for a program, or `root` and `include` for tests",
    }
    no_such_folder(path) { pt: "a pasta `{path}` não existe", en: "the folder `{path}` does not exist" }
    no_such_file(path) { pt: "o arquivo `{path}` não existe", en: "the file `{path}` does not exist" }
    no_principal(path) {
        pt: "`{path}` não tem uma `funcao principal()` por onde começar",
        en: "`{path}` has no `funcao principal()` to start from",
    }
    unknown_id(id) { pt: "nenhum teste tem o id `{id}`", en: "no test has the id `{id}`" }
    no_cases() { pt: "nenhum caso foi selecionado", en: "no case was selected" }
    cannot_start_at(location, reason) {
        pt: "há um erro em {location}: {reason}",
        en: "there is an error at {location}: {reason}",
    }

    failed_assertions() { pt: "Asserções que falham", en: "Failed assertions" }
    uncaught_errors() { pt: "Erros não capturados", en: "Uncaught errors" }
    failed_assertion() { pt: "A asserção falhou", en: "The assertion failed" }
    uncaught_error(code) { pt: "Erro não capturado: {code}", en: "Uncaught error: {code}" }
    no_failure() { pt: "o programa não parou em uma falha", en: "the program did not stop at a failure" }

    no_code() {
        pt: "não há código que possa ser executado daqui em diante",
        en: "there is no code that can run from here on",
    }
    bad_hit_count(written) {
        pt: "`{written}` não é uma contagem; escreva, por exemplo, `3`, `>= 3` ou `% 3`",
        en: "`{written}` is no hit count; write, for example, `3`, `>= 3` or `% 3`",
    }
    bad_condition(reason) {
        pt: "a condição do ponto de parada não pôde ser avaliada: {reason}",
        en: "the breakpoint's condition could not be evaluated: {reason}",
    }
    edits_undone() {
        pt: "O que foi alterado no depurador depois deste ponto foi desfeito.",
        en: "What was changed in the debugger after this point has been undone.",
    }
    waiting_for_input(end) {
        pt: "O programa espera uma entrada. Digite cada linha neste console, e {end} para encerrá-la.",
        en: "The program is waiting for input. Type each line in this console, and {end} to end it.",
    }

    locals() { pt: "Locais", en: "Locals" }
    globals() { pt: "Globais", en: "Globals" }
    failure() { pt: "Falha", en: "Failure" }
    not_initialised() { pt: "<ainda não usada>", en: "<not used yet>" }
    more_items(shown) {
        pt: "<só os primeiros {shown} itens são mostrados>",
        en: "<only the first {shown} items are shown>",
    }
    no_such_frame() { pt: "essa chamada não está na pilha", en: "that call is not on the stack" }
    no_such_variable() { pt: "essa variável não existe aqui", en: "that variable does not exist here" }
    cannot_be_set() {
        pt: "esta parte não pode ser alterada; dê um novo valor à variável inteira",
        en: "this part cannot be changed; give the whole variable a new value",
    }

    with_hint(problem, hint) { pt: "{problem} (dica: {hint})", en: "{problem} (hint: {hint})" }
    uses_broken_code(name, reason) {
        pt: "a expressão depende de `{name}`, que tem um erro: {reason}",
        en: "the expression depends on `{name}`, which has an error: {reason}",
    }
    expression_raised(code, reason) { pt: "erro `{code}`: {reason}", en: "error `{code}`: {reason}" }
    expression_failed_assertion() {
        pt: "uma asserção falhou ao avaliar a expressão",
        en: "an assertion failed while evaluating the expression",
    }
    expression_too_slow() {
        pt: "a expressão demorou demais e foi interrompida",
        en: "the expression took too long and was stopped",
    }
    expression_ends_run() {
        pt: "uma expressão do depurador não pode encerrar o programa",
        en: "an expression in the debugger cannot end the program",
    }
    expression_has_effect() {
        pt: "uma expressão do depurador não pode ler a entrada nem alterar nada fora do programa",
        en: "an expression in the debugger can neither read input nor change anything outside the program",
    }
}
