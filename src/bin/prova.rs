//! The test runner.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    prova_cli::main(&Vec::from_iter(std::env::args_os())).into()
}
