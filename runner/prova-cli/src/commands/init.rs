//! `prova init`.

use clap::Arg;
use prova_exec::paths::{name_from, normalized};
use prova_messages::cli::{self as text, help};
use prova_messages::execution::io_cause;
use prova_messages::{Lang, Message};
use prova_project::{FileChange, SETTINGS_FILE};

use super::{Subcommand, write_files};
use crate::arguments::{Options, Words};
use crate::console::Console;
use crate::exit::{Abort, Exit, Outcome};
use crate::search::current_folder;
use crate::signals::Signals;
use crate::usage::shell_word;

pub(super) const COMMAND: Subcommand =
    Subcommand { name: "init", usage: "[DIR]", about: help::init, arguments, run };

fn arguments(words: Words) -> Vec<Arg> {
    vec![words.operand("DIR", help::new_folder())]
}

fn starter(lang: Lang) -> [(&'static str, String); 2] {
    let settings =
        Message::new(include_str!("../../starter/pt.toml"), include_str!("../../starter/en.toml"));
    let code = Message::new(
        include_str!("../../starter/pt.pulso"),
        include_str!("../../starter/en.pulso"),
    );
    [(SETTINGS_FILE, settings), ("main.pulso", code)]
        .map(|(name, text)| (name, text.get(lang).into()))
}

fn run(options: &Options, console: &mut Console) -> Outcome {
    let current = current_folder()?;
    let root = normalized(&current.join(options.operands().pop().unwrap_or_default()));
    let shown = |name: &str| name_from(&current, &root.join(name));
    let exists = |name: &str| root.join(name).symlink_metadata().is_ok();
    if exists(SETTINGS_FILE) {
        return Err(Abort::usage(text::already_a_project(shown(SETTINGS_FILE))));
    }
    std::fs::create_dir_all(&root).map_err(|error| {
        Abort::usage(text::cannot_write(name_from(&current, &root), io_cause(&error)))
    })?;
    let files =
        Vec::from_iter(starter(console.lang()).into_iter().filter(|(name, _)| !exists(name)));
    let changes =
        files.iter().map(|(name, text)| FileChange::text(root.join(name), None, text.clone()));
    write_files(&root, &Vec::from_iter(changes), &Signals::listen())?;
    files.iter().for_each(|(name, _)| console.out.say(&text::created(shown(name))));
    let command = format!("prova test {}", shell_word(&name_from(&current, &root)));
    console.out.say(&text::now_run(command.trim_end()));
    Ok(Exit::Success)
}
