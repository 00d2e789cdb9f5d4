//! `prova test` from source: generated suites beside `bun test`, and scenarios beside a shell loop.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::measure::{Contender, compare};
use crate::{Bench, Result, tools};

const CASES_IN_A_FILE: usize = 100;
const SCENARIOS: usize = 200;

pub fn run(bench: &Bench) -> Result {
    for cases in [1, 10_000, 100_000] {
        let name = format!("suite/{cases} cases");
        if bench.wants(&name) {
            let folder = bench.folder(&name)?;
            write_suite(&folder, cases)?;
            compare(&name, quietly(&folder)?)?;
        }
    }
    let name = "suite/10000 cases, with lints and a line for each";
    if bench.wants(name) {
        let folder = bench.folder(name)?;
        write_suite(&folder, 10_000)?;
        compare(name, vec![prova(&folder, &[]), bun(&folder, &[])?])?;
    }
    let name = "coverage/10000 cases";
    if bench.wants(name) {
        let folder = bench.folder(name)?;
        write_suite(&folder, 10_000)?;
        compare(
            name,
            vec![prova(&folder, &["-q"]), prova(&folder, &["-q", "--coverage"]).named("coverage")],
        )?;
    }
    for rows in [10_000, 100_000] {
        let name = format!("table/{rows} rows");
        if bench.wants(&name) {
            let folder = bench.folder(&name)?;
            write_table(&folder, rows)?;
            compare(&name, quietly(&folder)?)?;
        }
    }
    for jobs in ["1", "2"] {
        let name = format!("scenarios/{SCENARIOS} processes, -j {jobs}");
        if bench.wants(&name) {
            let folder = bench.folder(&name)?;
            compare(&name, vec![prova(&folder, &["-q", "-j", jobs]), write_scenarios(&folder)?])?;
        }
    }
    Ok(())
}

fn quietly(folder: &Path) -> Result<Vec<Contender<'static>>> {
    let mut contenders = vec![prova(folder, &["-q"]), bun(folder, &["--only-failures"])?];
    contenders.extend(tools::baseline().map(|it| test(it, folder, &["-q"]).named("baseline")));
    Ok(contenders)
}

pub fn prova(folder: &Path, options: &[&str]) -> Contender<'static> {
    test(tools::prova(), folder, options)
}

fn test(mut command: Command, folder: &Path, options: &[&str]) -> Contender<'static> {
    command.args(["test", "--lang", "en"]).args(options).current_dir(folder.join("pulso"));
    Contender::process("prova", command, |report| number_before("passed", report))
}

fn bun(folder: &Path, options: &[&str]) -> Result<Contender<'static>> {
    let mut command = tools::bun()?;
    command.arg("test").args(options).current_dir(folder.join("bun"));
    Ok(Contender::process("bun", command, |report| number_before("pass", report)))
}

fn number_before(word: &str, report: &str) -> String {
    let words: Vec<&str> = report.split_whitespace().collect();
    let pair = words.windows(2).rfind(|pair| pair[1] == word);
    pair.map_or(report, |pair| pair[0]).to_owned()
}

pub fn write(folder: &Path, name: &str, text: &str) -> Result {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    Ok(fs::write(path, text)?)
}

/// Each case makes two assertions on imported functions.
pub fn write_suite(folder: &Path, cases: usize) -> Result {
    let pulso = "exporte funcao soma(a: Inteiro, b: Inteiro) -> Inteiro { a + b }\n\
                 exporte funcao saudar(nome: Texto) -> Texto { \"olá, ${nome}\" }\n";
    let script = "export function soma(a: number, b: number): number { return a + b }\n\
                  export function saudar(nome: string): string { return `olá, ${nome}` }\n";
    write(folder, "pulso/util.pulso", pulso)?;
    write(folder, "bun/util.ts", script)?;
    for (file, numbers) in Vec::from_iter(0..cases).chunks(CASES_IN_A_FILE).enumerate() {
        let mut pulso = String::from("importe { saudar, soma } de \"./util\"\n");
        let mut script = String::from(
            "import { expect, test } from \"bun:test\"\nimport { saudar, soma } from \"./util\"\n",
        );
        for n in numbers {
            let (sum, total) = (format!("soma({n}, {file})"), n + file);
            let (greeting, text) = (format!("saudar(\"p{n}\")"), format!("\"olá, p{n}\""));
            writeln!(pulso, "\nteste \"caso {n}\" {{")?;
            writeln!(pulso, "  assert_eq({sum}, {total})\n  assert_eq({greeting}, {text})\n}}")?;
            writeln!(script, "\ntest(\"caso {n}\", () => {{")?;
            writeln!(
                script,
                "  expect({sum}).toBe({total})\n  expect({greeting}).toBe({text})\n}})"
            )?;
        }
        write(folder, &format!("pulso/s{file}.pulso"), &pulso)?;
        write(folder, &format!("bun/s{file}.test.ts"), &script)?;
    }
    Ok(())
}

fn write_table(folder: &Path, rows: usize) -> Result {
    let pulso =
        format!("teste \"dobro de ${{n}}\" para n em 0..{rows} {{ assert_eq(n + n, 2 * n) }}\n");
    let script = format!(
        "import {{ expect, test }} from \"bun:test\"\n\
         test.each([...Array({rows}).keys()])(\"dobro de %i\", (n) => {{ expect(n + n).toBe(2 * n) }})\n"
    );
    write(folder, "pulso/tabela.pulso", &pulso)?;
    write(folder, "bun/tabela.test.ts", &script)
}

/// Each scenario copies a folder, sorts a file in it with a process, and compares the trees. Gives
/// the shell loop that does the same.
fn write_scenarios(folder: &Path) -> Result<Contender<'static>> {
    const SUITE: &str = r#"importe "processo"

teste "${c.nome}" para c em cenarios("cenarios/*") {
  c.preparar()
  processo.executar(["sort", "-o", "nomes.txt", "nomes.txt"])
  assert_pasta(".", c.caminho("expected"))
}
"#;
    const LOOP: &str = r#"set -e; passed=0; top=$PWD; scratch=$(mktemp -d)
for scenario in "$top"/cenarios/*; do
  cp -R "$scenario/input" "$scratch/w"; cd "$scratch/w"
  sort -o nomes.txt nomes.txt
  diff -r . "$scenario/expected"
  cd "$top"; rm -r "$scratch/w"; passed=$((passed + 1))
done
rmdir "$scratch"; echo "$passed passed""#;
    write(folder, "pulso/suite.pulso", SUITE)?;
    for n in 0..SCENARIOS {
        write(folder, &format!("pulso/cenarios/{n}/input/nomes.txt"), &format!("b{n}\na{n}\n"))?;
        write(folder, &format!("pulso/cenarios/{n}/expected/nomes.txt"), &format!("a{n}\nb{n}\n"))?;
    }
    let mut shell = Command::new("sh");
    shell.args(["-c", LOOP]).current_dir(folder.join("pulso"));
    Ok(Contender::process("sh", shell, |report| number_before("passed", report)))
}
