//! Each folder here is one test of the built `prova`.
//!
//! | In the folder | |
//! |---|---|
//! | `input/` | the project that the commands start in; without it, an empty folder |
//! | `transcript.txt` | each command after `$ `, then its output, its `[stderr]` and its `[exit N]` |
//! | `expected/` | the project's files at the end; without it, nothing may change |
//!
//! A command may start with `NAME=value` and end with `< file`. Durations are written as `0`.
//! `PROVA_UPDATE=1 cargo test --test scenarios` rewrites the expectations, for you to review.

#[path = "../cli/sandbox.rs"]
mod sandbox;

use std::fs;
use std::path::Path;

use libtest_mimic::{Arguments, Failed, Trial};
use regex::Regex;
use sandbox::{Run, Sandbox, Tree, tree};

fn main() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenarios");
    let folders = fs::read_dir(here).unwrap().map(|entry| entry.unwrap().path());
    let trials = folders.filter(|path| path.is_dir()).map(|folder| {
        let name = folder.file_name().unwrap().to_string_lossy().into_owned();
        // Scenarios start the system's `sh`.
        Trial::test(name, move || check(&folder)).with_ignored_flag(!cfg!(unix))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn check(folder: &Path) -> Result<(), Failed> {
    let read = |name: &str| Some(folder.join(name)).filter(|it| it.is_dir()).map(|it| tree(&it));
    let input = read("input").unwrap_or_default();
    let sandbox = Sandbox::new(&[]);
    write_tree(&input, &sandbox.root)?;

    let expected = fs::read_to_string(folder.join("transcript.txt"))?;
    let commands = expected.lines().filter_map(|line| line.strip_prefix("$ "));
    let actual = commands.map(|line| transcribe(line, &sandbox)).collect::<Vec<_>>().join("\n");
    let actual = without_what_varies(&actual, &sandbox.root);
    let files = tree(&sandbox.root);
    assert!(!actual.is_empty(), "the transcript has no command");
    assert_eq!(tree(&sandbox.root.with_file_name("tmp")), Tree::new(), "a scratch folder is left");

    if std::env::var_os("PROVA_UPDATE").is_some() {
        fs::write(folder.join("transcript.txt"), actual)?;
        _ = fs::remove_dir_all(folder.join("expected"));
        return if files == input { Ok(()) } else { write_tree(&files, &folder.join("expected")) };
    }
    same("transcript", &expected, &actual)?;
    same("files", &listing(&read("expected").unwrap_or(input)), &listing(&files))
}

fn transcribe(line: &str, sandbox: &Sandbox) -> String {
    let words = shlex::split(line).expect("a command's quotes are closed");
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let program = words.iter().position(|word| *word == "prova").expect("a command runs prova");
    let (arguments, input) = match &words[program + 1..] {
        [arguments @ .., "<", file] => (arguments, fs::read(sandbox.root.join(file)).unwrap()),
        arguments => (arguments, Vec::new()),
    };
    let variables = words[..program].iter().filter_map(|word| word.split_once('='));
    let run = Run::of(sandbox.command(arguments).envs(variables), &input);
    let mut text = format!("$ {line}\n{}", run.stdout);
    if !run.stderr.is_empty() {
        text += &format!("[stderr]\n{}", run.stderr);
    }
    if run.code != 0 {
        text += &format!("[exit {}]\n", run.code);
    }
    text
}

fn without_what_varies(text: &str, root: &Path) -> String {
    let replacements = [
        (r"\d+([,.])\d\d m?s\b", "0${1}00 ms"),
        (r#""durationUs":\d+"#, r#""durationUs":0"#),
        (r"\x1b", "␛"),
    ];
    let text = text.replace(root.to_str().unwrap(), "[root]");
    let text = text.replace(root.parent().unwrap().to_str().unwrap(), "[root]/..");
    replacements.into_iter().fold(text, |text, (pattern, replacement)| {
        Regex::new(pattern).unwrap().replace_all(&text, replacement).into_owned()
    })
}

fn write_tree(tree: &Tree, top: &Path) -> Result<(), Failed> {
    fs::create_dir_all(top)?;
    for (path, content) in tree {
        match content {
            Some(bytes) => fs::write(top.join(path), bytes)?,
            None => fs::create_dir(top.join(path))?,
        }
    }
    Ok(())
}

fn listing(tree: &Tree) -> String {
    let entries = tree.iter().map(|(path, content)| {
        let bytes = content.as_deref().unwrap_or(b"(folder)").escape_ascii().to_string();
        format!("== {}\n{}\n", path.display(), bytes.replace(r"\n", "\\n\n"))
    });
    entries.collect()
}

fn same(what: &str, expected: &str, actual: &str) -> Result<(), Failed> {
    if expected == actual {
        return Ok(());
    }
    let diff = similar::TextDiff::from_lines(expected, actual);
    Err(format!("the {what} differ:\n{}", diff.unified_diff().header("expected", "actual")).into())
}
