//! Whole programs on the VM, each beside the same algorithm in Lua.
//!
//! Each `NAME.pulso` in `benches/programs/` has a `NAME.lua` that prints the same. The times are of
//! the whole process, so Prova's include checking and compiling.

use std::path::Path;

use crate::measure::{Contender, compare};
use crate::{Bench, Result, tools};

pub fn run(bench: &Bench) -> Result {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/programs");
    let entries = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut programs = entries.collect::<Result<Vec<_>>>()?;
    programs.retain(|path| path.extension().is_some_and(|extension| extension == "pulso"));
    programs.sort();

    let mut speed_ups = Vec::new();
    for program in programs {
        let name = format!("vm/{}", program.file_stem().unwrap_or_default().display());
        if bench.wants(&name) {
            let (mut prova, mut lua) = (tools::prova(), tools::lua()?);
            prova.arg("run").arg(&program);
            lua.arg(program.with_extension("lua"));
            let contenders = [("prova", prova), ("lua 5.4", lua)];
            let contenders =
                contenders.map(|(name, it)| Contender::process(name, it, str::to_owned));
            speed_ups.extend(compare(&name, contenders.into())?);
        }
    }
    if speed_ups.len() > 1 {
        let mean = speed_ups.iter().map(|it| it.ln()).sum::<f64>() / speed_ups.len() as f64;
        println!("vm: prova is {:.2}x as fast as lua 5.4, as a geometric mean", mean.exp());
    }
    Ok(())
}
