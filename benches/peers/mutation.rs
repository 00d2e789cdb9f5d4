//! `prova mutate` on the bank example, and on one function beside cargo-mutants.
//!
//! The tools make different mutants, so each time is that of the whole command over its mutants.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use regex::Regex;

use crate::measure::{Contender, Sample, compare};
use crate::{Bench, Result, tools};

const MANIFEST: &str = "[package]\nname = \"dinheiro\"\nedition = \"2021\"\n\n[workspace]\n";

/// `fixtures/banco/dinheiro.pulso`, with its table as one test.
const RUST: &str = r#"
pub fn formatar(valor: i64) -> String {
    let sinal = if valor < 0 { "-" } else { "" };
    let reais = (valor / 100).abs();
    let centavos = (valor % 100).abs();
    format!("{sinal}R$ {},{}", com_pontos(reais), com_zeros(centavos, 2))
}

fn com_pontos(n: i64) -> String {
    if n < 1000 {
        return n.to_string();
    }
    format!("{}.{}", com_pontos(n / 1000), com_zeros(n % 1000, 3))
}

fn com_zeros(n: i64, largura: usize) -> String {
    format!("{n:0largura$}")
}

#[test]
fn formata() {
    let linhas = [
        (0, "R$ 0,00"),
        (5, "R$ 0,05"),
        (-1, "-R$ 0,01"),
        (999_99, "R$ 999,99"),
        (1_000_00, "R$ 1.000,00"),
        (1_002_003_04, "R$ 1.002.003,04"),
    ];
    for (valor, esperado) in linhas {
        assert_eq!(formatar(valor), esperado);
    }
}
"#;

pub fn run(bench: &Bench) -> Result {
    let bank = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/banco");
    let prova = |arguments: &[&str]| {
        let mut command = tools::prova();
        command.args(["mutate", "--lang", "en"]).args(arguments).current_dir(&bank);
        for_each_mutant("prova", command)
    };
    if bench.wants("mutation/bank") {
        compare("mutation/bank, for each mutant", vec![prova(&[])])?;
    }
    if bench.wants("mutation/function") {
        let folder = bench.folder("mutation")?;
        fs::create_dir(folder.join("src"))?;
        fs::write(folder.join("Cargo.toml"), MANIFEST)?;
        fs::write(folder.join("src/lib.rs"), RUST)?;
        let mut peer = cargo_mutants()?;
        let jobs = std::thread::available_parallelism()?.to_string();
        peer.args(["mutants", "--jobs", &jobs, "--", "--lib"]).current_dir(folder);
        let contenders = vec![prova(&["dinheiro.pulso"]), for_each_mutant("mutants", peer)];
        compare("mutation/function, for each mutant", contenders)?;
    }
    Ok(())
}

/// cargo-mutants exits with an error when a mutant survives, so only the summary is looked at.
fn for_each_mutant(name: &'static str, mut command: Command) -> Contender<'static> {
    Contender::new(name, move || {
        let start = Instant::now();
        let output = command.output()?;
        let (time, report) = (start.elapsed(), String::from_utf8_lossy(&output.stdout));
        let summary = Regex::new(r"(?m)^(\d+) mutants (tested|·)")?.captures(&report);
        let mutants: u32 = summary.ok_or_else(|| format!("{name} gave {output:?}"))?[1].parse()?;
        Ok(Sample { time: time / mutants, ..Sample::default() })
    })
}

fn cargo_mutants() -> Result<Command> {
    tools::find_or_install("cargo-mutants", "bin/cargo-mutants", |folder| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["install", "--locked", "cargo-mutants@27.1.0", "--root"]).arg(folder);
        cargo
    })
}
