//! Keeps the list of rules in `docs/crivo.md` current. `PROVA_UPDATE=1 cargo test` rewrites it.

use std::fmt::Write;
use std::path::Path;

use crivo::RULES;

const HEADING: &str = "## Rules\n";

fn rules_section() -> String {
    let mut section = format!("{HEADING}\n| Rule | Safe fix | Why |\n|---|---|---|\n");
    for rule in RULES {
        let fix = if rule.has_safe_fix { "yes" } else { "" };
        writeln!(section, "| `{}` | {fix} | {} |", rule.code.name, rule.code.english).unwrap();
    }
    section
}

#[test]
fn the_manual_lists_every_rule() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/crivo.md");
    let manual = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let current = manual.split(HEADING).next().unwrap().to_owned() + &rules_section();
    if std::env::var_os("PROVA_UPDATE").is_some() {
        return std::fs::write(path, current).unwrap();
    }
    assert!(manual == current, "docs/crivo.md is out of date: run `PROVA_UPDATE=1 cargo test`");
}
