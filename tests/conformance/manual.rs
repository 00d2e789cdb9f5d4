//! Runs the examples of the README and of `docs/`. Each page has a folder, and its blocks act on it
//! in order.
//!
//! | Block | |
//! |---|---|
//! | `pulso` | a whole file, which must conform. A first line `// path.pulso` says where it is written. Its tests must pass, unless the next block shows what they do |
//! | `console` | each `$ ` line runs in a shell, and must print the lines after it, or else succeed |
//! | `json` | each line is part of what the command before it prints with `--format json` |
//! | `toml` | a `prova.toml`, which must be accepted |
//! | `sh`, `yaml` | each `prova` command must succeed in a new project |
//!
//! A page that mentions `fixtures/NAME` gets a copy of it. The commands and options that a sentence
//! mentions must exist, and the manual must mention every one that does.

mod page;
mod shell;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use libtest_mimic::{Failed, Trial};
use regex::Regex;

use crate::{checks, entries};
use page::{Block, Page};

/// The blocks that are not run, besides diagrams: an editor's settings, and sketches of messages.
const NOT_RUN: [(&str, &str); 4] = [
    ("editors.md", "lua"),
    ("editors.md", "elisp"),
    ("protocol.md", "ts"),
    ("protocol.md", "json"),
];
/// Options of other programs.
const FOREIGN_OPTIONS: [&str; 2] = ["--test_filter", "--runs_per_test"];

/// The help of every command.
static HELP: LazyLock<String> = LazyLock::new(|| {
    let script =
        "prova --help; for command in $(prova --help | sed -n 's/^  \\([a-z]*\\) .*/\\1/p');
                  do prova $command --help; done; prova-lsp --help";
    shell::run(script, Path::new(".")).and_then(shell::Ran::succeeded).unwrap()
});
static OPTION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"--[a-z][\w-]*").unwrap());

pub fn trials(repository: &'static Path) -> Vec<Trial> {
    let pages = [repository.to_owned(), repository.join("docs")].map(|folder| entries(&folder));
    let mut pages = pages.concat();
    pages.retain(|path| path.extension().is_some_and(|it| it == "md"));
    let trial = |page: PathBuf| {
        let name = format!("manual/{}", page.file_name().unwrap().display());
        Trial::test(name, move || follow(repository, &page))
    };
    let mut trials: Vec<Trial> = pages.iter().cloned().map(trial).collect();
    trials.push(Trial::test("manual/every-option", move || mention_every_option(&pages)));
    trials.into_iter().map(|trial| trial.with_ignored_flag(!cfg!(unix))).collect()
}

fn mention_every_option(pages: &[PathBuf]) -> Result<(), Failed> {
    let manual = pages.iter().map(fs::read_to_string).collect::<Result<String, _>>()?;
    let is_missing = |option: &&str| {
        !manual.contains(option) && !manual.contains(&format!("`{}`", &option["--".len()..]))
    };
    let missing: Vec<_> =
        OPTION.find_iter(&HELP).map(|it| it.as_str()).filter(is_missing).collect();
    if missing.is_empty() { Ok(()) } else { Err(format!("not in the manual: {missing:?}").into()) }
}

fn follow(repository: &Path, path: &Path) -> Result<(), Failed> {
    let text = fs::read_to_string(path)?;
    let page = Page::of(&text);
    page.links_lead_somewhere(path)?;
    page.mentions.iter().try_for_each(|mention| exists(mention))?;

    let folder = tempfile::tempdir()?;
    let root = folder.path().canonicalize()?;
    for fixture in entries(&repository.join("fixtures")) {
        if text.contains(fixture.strip_prefix(repository)?.to_str().unwrap()) {
            fs::create_dir_all(root.join("fixtures"))?;
            std::process::Command::new("cp")
                .arg("-R")
                .args([fixture, root.join("fixtures")])
                .status()?;
        }
    }
    let mut reader = Reader { current: root.clone(), root, examples: vec![], last_command: None };
    let is_run = |block: &&Block| {
        !NOT_RUN.iter().any(|(name, language)| path.ends_with(name) && block.language == *language)
    };
    for block in page.blocks.iter().filter(is_run) {
        at_line(block.line, reader.act_on(block))?;
    }
    reader.check_examples()
}

/// Asking for help after the other arguments has them parsed and nothing run.
fn exists(mention: &str) -> Result<(), Failed> {
    if mention.starts_with("prova ") && !mention.contains("COMMAND") {
        let command = if mention.starts_with("prova run") { "prova run" } else { mention };
        let command = command.split(" [").next().unwrap_or(command);
        shell::run(&format!("{command} --help"), Path::new("."))?.succeeded()?;
    }
    let option = OPTION.find(mention).filter(|it| it.start() == 0).map(|it| it.as_str());
    let is_known = |option: &str| {
        FOREIGN_OPTIONS.contains(&option) || OPTION.find_iter(&HELP).any(|it| it.as_str() == option)
    };
    if option.is_none_or(is_known) { Ok(()) } else { Err(format!("no option {mention}").into()) }
}

/// Does what a page says.
struct Reader {
    root: PathBuf,
    current: PathBuf,
    /// These are checked as late as possible, since one may import another that is shown after it.
    examples: Vec<Example>,
    last_command: Option<String>,
}

struct Example {
    line: usize,
    path: PathBuf,
    is_named: bool,
    must_pass: bool,
}

impl Reader {
    fn act_on(&mut self, block: &Block) -> Result<(), Failed> {
        match block.language.as_str() {
            "pulso" => self.write_example(block),
            "console" => {
                self.examples.last_mut().into_iter().for_each(|it| it.must_pass &= !it.is_named);
                self.check_examples()?;
                self.follow_transcript(&block.text)
            }
            "json" => {
                let command = self.last_command.as_ref().ok_or("no command comes before it")?;
                let afresh = format!("rm -rf .prova; {command} --format json");
                shell::run(&afresh, &self.current)?.printed_each_line_of(&block.text)
            }
            "toml" => {
                let folder = tempfile::tempdir()?;
                fs::write(folder.path().join("prova.toml"), &block.text)?;
                shell::run("prova check", folder.path())?.succeeded().map(drop)
            }
            "sh" | "yaml" => self.run_script(&block.text),
            "text" | "" if !block.text.contains("$ ") => Ok(()),
            other => Err(format!("nothing runs a block of `{other}`").into()),
        }
    }

    fn write_example(&mut self, block: &Block) -> Result<(), Failed> {
        let first_line = block.text.lines().next().unwrap_or_default();
        let name = first_line.strip_prefix("// ").filter(|name| name.ends_with(".pulso"));
        let unnamed = format!("linha_{}.pulso", block.line);
        let path = self.current.join(name.unwrap_or(&unnamed));
        if self.examples.iter().any(|earlier| earlier.path == path) {
            self.check_examples()?;
        }
        fs::create_dir_all(path.parent().unwrap())?;
        fs::write(&path, &block.text)?;
        let must_pass = !block.text.contains("// error:");
        self.examples.push(Example { line: block.line, path, is_named: name.is_some(), must_pass });
        Ok(())
    }

    /// An unnamed file is removed once it is checked, so that the page's commands do not find it.
    fn check_examples(&mut self) -> Result<(), Failed> {
        for Example { line, path, is_named, must_pass } in self.examples.drain(..) {
            at_line(line, checks::conforms(&self.root, &path, false))?;
            if must_pass {
                let name = path.strip_prefix(&self.root)?.display();
                let ran = shell::run(&format!("prova test --timeout-scale 10 {name}"), &self.root)?;
                at_line(line, ran.holds(matches!(ran.code, Some(0 | 4))))?;
            }
            if !is_named {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }

    fn follow_transcript(&mut self, transcript: &str) -> Result<(), Failed> {
        for step in format!("\n{transcript}").split("\n$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            if let Some(inner) = command.strip_prefix("cd ") {
                self.current = self.current.join(inner).canonicalize()?;
                continue;
            }
            let ran = shell::run(command, &self.current)?;
            match shown.trim() {
                "" => _ = ran.succeeded()?,
                shown => ran.printed_all_of(shown)?,
            }
            self.last_command = Some(command.to_owned());
        }
        Ok(())
    }

    /// Lines that build or install something are passed over.
    fn run_script(&self, script: &str) -> Result<(), Failed> {
        let project = tempfile::tempdir()?;
        shell::run("prova init", project.path())?.succeeded()?;
        for line in script.lines() {
            let line =
                line.trim().trim_start_matches("- run: ").replace("${{ matrix.shard }}", "1");
            if let Some(arguments) = line.strip_prefix("cargo run -- ") {
                shell::run(&format!("prova {arguments}"), &self.root)?.succeeded()?;
            } else if line.starts_with("prova ") {
                shell::run(&line, project.path())?.succeeded()?;
            }
        }
        Ok(())
    }
}

fn at_line(line: usize, result: Result<(), Failed>) -> Result<(), Failed> {
    result.map_err(|it| format!("the block at line {line}:\n{}", it.message().unwrap_or("")).into())
}
