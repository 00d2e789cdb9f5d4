//! What the language server shows in an editor.

// Lenses and code actions.
crate::messages! {
    run() { pt: "Executar", en: "Run" }
    debug() { pt: "Depurar", en: "Debug" }
    run_file() { pt: "Executar o arquivo", en: "Run file" }
    debug_file() { pt: "Depurar o arquivo", en: "Debug file" }
    run_named(name) { pt: "Executar “{name}”", en: "Run “{name}”" }
    run_tests_of_file() { pt: "Executar os testes do arquivo", en: "Run the tests of this file" }
    run_all() { pt: "Executar todos os testes", en: "Run all tests" }
    run_with_coverage() {
        pt: "Executar todos os testes com cobertura",
        en: "Run all tests with coverage",
    }
    run_program() { pt: "Executar o programa", en: "Run the program" }
    cancel_runs() { pt: "Parar os testes em execução", en: "Stop the running tests" }
    start_live() { pt: "Ligar o modo ao vivo", en: "Turn live mode on" }
    stop_live() { pt: "Desligar o modo ao vivo", en: "Turn live mode off" }
    accept_received() { pt: "Aceitar o valor recebido", en: "Accept received value" }
}

// Results.
crate::messages! {
    outdated(result) { pt: "{result} (desatualizado)", en: "{result} (outdated)" }
    expected_and_received(expected, actual) {
        pt: "esperado {expected}, recebido {actual}",
        en: "expected {expected}, received {actual}",
    }
    and_more_cases(shown, count) { pt: "{shown} (e mais {count})", en: "{shown} (and {count} more)" }
    output() { pt: "Saída:", en: "Output:" }
    line_not_run() { pt: "Nenhum teste executou esta linha", en: "No test ran this line" }
    line_run_by_one() { pt: "1 teste executou esta linha", en: "1 test ran this line" }
    line_run_by(count) { pt: "{count} testes executaram esta linha", en: "{count} tests ran this line" }
    running_tests() { pt: "Executando os testes", en: "Running tests" }
    live_is_on() {
        pt: "Modo ao vivo ligado: cada edição executa os testes que a alcançam",
        en: "Live mode is on: each edit runs the tests that reach it",
    }
    live_is_off() { pt: "Modo ao vivo desligado", en: "Live mode is off" }
    program_stopped(name) { pt: "{name} foi interrompido", en: "{name} was stopped" }
    program_ended(name, code) {
        pt: "{name} terminou com o código {code}",
        en: "{name} ended with code {code}",
    }
}

// Requests that are refused.
crate::messages! {
    unknown_id(id) { pt: "nenhum teste tem o id `{id}`", en: "no test has the id `{id}`" }
    run_id_in_use(id) {
        pt: "a execução `{id}` ainda não terminou",
        en: "the run `{id}` has not ended",
    }
    unknown_root(root) {
        pt: "nenhum projeto aberto tem a raiz {root}",
        en: "no open project has the root {root}",
    }
    root_is_needed(count) {
        pt: "há {count} projetos abertos: diga qual em `root`",
        en: "there are {count} open projects: say which in `root`",
    }
    unknown_command(name) { pt: "comando desconhecido: `{name}`", en: "unknown command: `{name}`" }
    no_principal(name) {
        pt: "{name} não tem uma `funcao principal()`",
        en: "{name} has no `funcao principal()`",
    }
    cannot_watch(folder, cause) {
        pt: "O Prova não vai notar mudanças feitas fora do editor em {folder}: {cause}",
        en: "Prova will not notice changes made outside the editor in {folder}: {cause}",
    }
    usage() {
        pt: "uso: prova-lsp [--stdio | --dap | --version]

  --stdio  o servidor de linguagem (LSP), que é o padrão
  --dap    o adaptador de depuração (DAP)

Quem o inicia é o editor. PROVA_LOG=debug escreve um registro na saída de erro.",
        en: "usage: prova-lsp [--stdio | --dap | --version]

  --stdio  the language server (LSP), which is the default
  --dap    the debug adapter (DAP)

An editor starts it. PROVA_LOG=debug writes a log to stderr.",
    }
}
