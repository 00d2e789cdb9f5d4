//! From a save to the verdict under `--watch`, when ten of many cases reach the saved function.

use std::io::{BufRead, BufReader, PipeReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::measure::{Contender, Sample, compare};
use crate::suites::{write, write_suite};
use crate::{Bench, Result, tools};

pub fn run(bench: &Bench) -> Result {
    for cases in [10_000, 100_000] {
        let name = format!("watch/{cases} cases");
        if !bench.wants(&name) {
            continue;
        }
        let folder = bench.folder(&name)?;
        write_suite(&folder, cases)?;
        let pulso = "importe { raro } de \"./raro\"\n\
                     teste \"${n}\" para n em 0..10 { assert_eq(raro(n), n) }\n";
        let script = "import { expect, test } from \"bun:test\"\nimport { raro } from \"./raro\"\n\
                      for (let n = 0; n < 10; n++) test(`${n}`, () => { expect(raro(n)).toBe(n) })\n";
        write(&folder, "pulso/dez.pulso", pulso)?;
        write(&folder, "bun/dez.test.ts", script)?;

        let (mut prova, mut bun) = (tools::prova(), tools::bun()?);
        prova.args(["test", "--watch", "-q", "--lang", "en"]);
        bun.args(["test", "--watch", "--only-failures"]);
        let mut prova = Watcher::start(prova, folder.join("pulso/raro.pulso"), |n| {
            format!("exporte funcao raro(n: Inteiro) -> Inteiro {{ n + {n} - {n} }}\n")
        })?;
        let mut bun = Watcher::start(bun, folder.join("bun/raro.ts"), |n| {
            format!("export function raro(n: number): number {{ return n + {n} - {n} }}\n")
        })?;
        compare(
            &name,
            vec![Contender::new("prova", || prova.save()), Contender::new("bun", || bun.save())],
        )?;
    }
    Ok(())
}

struct Watcher {
    process: Child,
    output: BufReader<PipeReader>,
    file: PathBuf,
    /// The file's text at each save.
    text: fn(usize) -> String,
    saves: usize,
}

impl Watcher {
    fn start(mut command: Command, file: PathBuf, text: fn(usize) -> String) -> Result<Self> {
        std::fs::write(&file, text(0))?;
        let (reader, writer) = std::io::pipe()?;
        command.current_dir(file.parent().ok_or("the file is in no folder")?);
        let process =
            command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
        drop(command);
        let mut watcher = Self { process, output: BufReader::new(reader), file, text, saves: 0 };
        watcher.failures()?;
        Ok(watcher)
    }

    fn save(&mut self) -> Result<Sample> {
        // Each goes on for a moment after its verdict, and may miss a save that comes then.
        std::thread::sleep(Duration::from_millis(300));
        self.saves += 1;
        let start = Instant::now();
        std::fs::write(&self.file, (self.text)(self.saves))?;
        let answer = self.failures()?;
        Ok(Sample { time: start.elapsed(), answer, ..Sample::default() })
    }

    /// Waits for the next summary, and gives its number of failures.
    fn failures(&mut self) -> Result<String> {
        for line in (&mut self.output).lines() {
            if let [.., count, "fail" | "failed"] = *Vec::from_iter(line?.split_whitespace()) {
                return Ok(count.to_owned());
            }
        }
        Err("the watcher ended".into())
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
