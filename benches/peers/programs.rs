//! Whole programs on the VM, each beside the same algorithm in Lua and JavaScript.
//!
//! Each `NAME.pulso` in `benches/programs/` has a `NAME.lua` and a `NAME.mjs` that print the same.
//! The times are of the whole process, so Prova's include checking and compiling.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use crate::measure::{Contender, compare};
use crate::{Bench, Result, tools};

pub fn run(bench: &Bench) -> Result {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/programs");
    let entries = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut programs = entries.collect::<Result<Vec<_>>>()?;
    programs.retain(|path| path.extension().is_some_and(|extension| extension == "pulso"));
    programs.sort();

    let mut speed_ups = BTreeMap::<&str, Vec<f64>>::new();
    for program in programs {
        let name = format!("vm/{}", program.file_stem().unwrap_or_default().display());
        if bench.wants(&name) {
            let commands = commands(&program)?;
            let peers: Vec<_> = commands.iter().skip(1).map(|(peer, _)| *peer).collect();
            let contenders =
                commands.into_iter().map(|(name, it)| Contender::process(name, it, str::to_owned));
            for (peer, speed_up) in peers.into_iter().zip(compare(&name, contenders.collect())?) {
                speed_ups.entry(peer).or_default().push(speed_up);
            }
        }
    }
    for (peer, all) in speed_ups {
        let mean = (all.iter().map(|it| it.ln()).sum::<f64>() / all.len() as f64).exp();
        println!("vm: prova is {mean:.2}x as fast as {peer} (geometric mean of {})", all.len());
    }
    Ok(())
}

/// Prova's comes first.
fn commands(program: &Path) -> Result<Vec<(&'static str, Command)>> {
    let mut commands = vec![("prova", tools::prova(), "pulso")];
    commands.extend(tools::baseline().map(|baseline| ("baseline", baseline, "pulso")));
    commands.iter_mut().for_each(|(_, prova, _)| _ = prova.arg("run"));
    commands.extend([("lua 5.4", tools::lua()?, "lua"), ("node", tools::node()?, "mjs")]);
    // LuaJIT speaks Lua 5.1, which has neither integer division nor this library.
    let lua = std::fs::read_to_string(program.with_extension("lua"))?;
    if !lua.contains(" // ") && !lua.contains("utf8.") {
        commands.push(("luajit", tools::luajit()?, "lua"));
    }
    for (_, command, extension) in &mut commands {
        command.arg(program.with_extension(extension));
    }
    Ok(commands.into_iter().map(|(name, command, _)| (name, command)).collect())
}
