//! `prova bench`. The differences that these tests time are of a hundred times or more, so that
//! they hold on a busy machine.

use std::process::Command;

use serde_json::{Value, json};

use crate::Sandbox;
use crate::sandbox::tree;

const QUICK: &str = "medida \"m\" { \"a\".repetir(3) }";

fn git(sandbox: &Sandbox, arguments: &[&str]) {
    let identity =
        ["-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"];
    let mut command = Command::new("git");
    let output =
        command.args(identity).args(arguments).current_dir(&sandbox.root).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

fn commit(sandbox: &Sandbox) {
    [&["init"][..], &["add", "."], &["commit", "-m", "a"]].iter().for_each(|it| git(sandbox, it));
}

fn bench(sandbox: &Sandbox, arguments: &[&str]) -> Vec<Value> {
    sandbox.prova(&[&["bench", "--format", "json"], arguments].concat()).exits(0).json()
}

fn history(sandbox: &Sandbox) -> Value {
    serde_json::from_slice(&sandbox.read(".prova/bench.json")).unwrap()
}

#[test]
fn each_sample_is_fresh_and_its_set_up_is_not_timed() {
    let sandbox = Sandbox::suite(
        r#"importe "arquivos"
        funcao demorar() -> Inteiro { (0..100_000).lista().somar() }
        seja global = demorar()
        var preparos = 0
        grupo "g" {
          antes {
            preparos += 1
            assert(demorar() > 0 && !arquivos.existe("marca"))
            arquivos.escrever("marca", "")
          }
          depois { demorar() }
          medida "leve" { assert(preparos == 1 && global > 0) }
          medida "pesada" { demorar() }
        }"#,
    );
    let events = bench(&sandbox, &["--repeat", "3"]);
    let [light, heavy] = [&events[1], &events[2]];
    let number = |event: &Value, key: &str| event[key].as_f64().unwrap();
    assert!(number(light, "medianNs") * 100.0 < number(heavy, "medianNs"), "{events:?}");
    assert!(number(light, "iterations") > number(heavy, "iterations"));
    assert_eq!(light["samplesNs"].as_array().unwrap().len(), 3);
}

#[cfg(unix)]
#[test]
fn a_baseline_runs_its_own_programs_in_turns_and_leaves_the_checkout_alone() {
    use std::os::unix::fs::PermissionsExt;
    let medida = r#"importe "processo"
        medida "externo" { assert_eq(processo.executar([recurso("../programa")]).codigo, 0) }"#;
    let sandbox = Sandbox::new(&[("projeto/prova.toml", ""), ("projeto/m.pulso", medida)]);
    let log = sandbox.root.with_file_name("log");
    let program = |name| {
        sandbox.write("programa", format!("#!/bin/sh\necho {name} >> '{}'\n", log.display()))
    };
    program("velho");
    std::fs::set_permissions(sandbox.root.join("programa"), PermissionsExt::from_mode(0o755))
        .unwrap();
    commit(&sandbox);
    program("novo");

    let before = tree(&sandbox.root);
    bench(&sandbox, &["projeto", "--baseline", "HEAD", "--repeat", "4"]);
    assert!(tree(&sandbox.root) == before, "the checkout or the repository changed");
    assert_eq!(tree(&sandbox.root.with_file_name("tmp")).len(), 0);
    let log = std::fs::read_to_string(log).unwrap();
    let mut turns: Vec<&str> = log.lines().collect();
    turns.dedup();
    assert_eq!(turns, ["novo", "velho", "novo", "velho", "novo", "velho", "novo"]);
}

#[test]
fn a_baseline_gives_each_ratio_and_their_mean() {
    let suite = |n: u32, broken: &str, new: &str| {
        format!(
            "medida \"soma\" {{ (0..{n}).lista().somar() }}\nmedida \"consertada\" {{ {broken} }}\n{new}"
        )
    };
    let sandbox = Sandbox::suite(&suite(100_000, "falhar(\"quebrada\")", ""));
    commit(&sandbox);
    sandbox.write("suite.pulso", suite(10, "texto(1)", QUICK));
    let run =
        sandbox.prova(&["bench", "--baseline", "HEAD", "--repeat", "7", "--lang", "en"]).exits(0);
    let shape = regex::Regex::new(r"[\d.]+( [nµm]?s\b)?").unwrap().replace_all(&run.stdout, "N");
    let expected = "\
TIMED soma N ± N% · N samples of N iterations
  at HEAD: N ± N% · ratio N · N× faster
TIMED consertada N ± N% · N samples of N iterations
  at HEAD: ERROR: quebrada
TIMED m N ± N% · N samples of N iterations
  at HEAD: there is no such benchmark
N benchmarks
geometric mean against HEAD: ratio N · N× faster
";
    assert_eq!(shape, expected);

    // Two samples can show nothing, however far apart they are.
    let events = bench(&sandbox, &["soma", "--baseline", "HEAD", "--repeat", "2"]);
    assert!(events[1]["ratio"].as_f64().unwrap() < 0.1);
    assert_eq!([&events[1]["change"], &events[2]["geometricMean"]["change"]], ["withinNoise"; 2]);
    assert!(sandbox.prova(&["bench", "--baseline", "nada"]).exits(2).stderr.contains("nada"));
}

#[test]
fn one_record_is_kept_for_each_day_and_host_and_only_of_committed_code() {
    let sandbox = Sandbox::suite(QUICK);
    commit(&sandbox);
    bench(&sandbox, &["--repeat", "1"]);
    let mut stored = history(&sandbox);
    let record = |day: &str, host: &Value, median: f64| {
        let entry = json!({ "suite.pulso::m": { "commit": "abc", "medianNs": median } });
        json!({ "day": day, "host": host, "profiles": { "padrao": entry } })
    };
    let host = &stored["records"][0]["host"];
    let earlier = [
        record("2001-01-01", host, 1500.0),
        record("2001-01-02", &json!("outro"), 1.0),
        record("2001-01-03", host, 25e6),
    ];
    stored["records"] = json!(earlier);
    sandbox.write(".prova/bench.json", stored.to_string());

    let run = sandbox.prova(&["bench", "--repeat", "1"]).exits(0);
    assert!(run.stdout.contains("desde 2001-01-01: 1,50 µs → 25,0 ms → "), "{}", run.stdout);
    let median = bench(&sandbox, &["--repeat", "1"])[1]["medianNs"].clone();
    let records = history(&sandbox)["records"].as_array().unwrap().clone();
    assert_eq!(records[..3], earlier);
    let days: Vec<&Value> = records.iter().map(|it| &it["day"]).collect();
    assert!(days.windows(2).all(|pair| pair[0] != pair[1]), "{days:?}");
    assert_eq!(records.last().unwrap()["profiles"]["padrao"]["suite.pulso::m"]["medianNs"], median);

    sandbox.write("suite.pulso", format!("{QUICK}\n"));
    assert!(sandbox.prova(&["bench", "--repeat", "1"]).exits(0).stderr.contains("sem commit"));
    assert_eq!(history(&sandbox)["records"], json!(records));
}

#[test]
fn a_history_that_is_not_understood_is_not_replaced() {
    let sandbox = Sandbox::suite(QUICK);
    commit(&sandbox);
    sandbox.write(".prova/bench.json", r#"{"version":2,"records":[]}"#);
    assert!(sandbox.prova(&["bench", "--repeat", "1"]).exits(0).stderr.contains("bench.json"));
    assert_eq!(history(&sandbox)["version"], 2);
}
