//! `prova completions`.

use clap::{Arg, ValueEnum};
use clap_complete::Shell;
use prova_messages::cli::{self as text, help};
use prova_messages::project::{setting::one_of, wrong_value};

use super::{COMMANDS, Subcommand};
use crate::arguments::{Options, Words, grammar};
use crate::console::Console;
use crate::exit::{Abort, Exit, Outcome};

pub(super) const COMMAND: Subcommand =
    Subcommand { name: "completions", usage: "SHELL", about: help::completions, arguments, run };

const SHELLS: &str = "bash, elvish, fish, powershell, zsh";

fn arguments(words: Words) -> Vec<Arg> {
    vec![words.operand("SHELL", one_of(SHELLS)).required(true)]
}

fn run(options: &Options, console: &mut Console) -> Outcome {
    let name = options.operands().pop().unwrap_or_default();
    let name = name.to_string_lossy();
    let unknown = |_| Abort::usage(text::but_got(wrong_value("SHELL", one_of(SHELLS)), &name));
    let shell = <Shell as ValueEnum>::from_str(&name, true).map_err(unknown)?;
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut grammar(COMMANDS, console.lang()), "prova", &mut script);
    console.out.write(String::from_utf8_lossy(&script));
    Ok(Exit::Success)
}
