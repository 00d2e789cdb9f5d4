//! Runs the examples of the README and of `docs/`. Each page has a folder, and its blocks act on it
//! in order.
//!
//! | Block | |
//! |---|---|
//! | `pulso` | a whole file, which must conform. A first line `// path.pulso` says where it is written |
//! | `toml` | with a first line `# prova.toml`, it is written there |
//! | `console` | each `$ ` line runs in a shell, and must print the lines after it, or else succeed |
//! | `sh` | each line that starts with `prova` must be a command line that `prova` accepts |
//!
//! In a command's output, durations may differ, and a line `...` stands for any lines. A page that
//! mentions `fixtures/NAME` gets a copy of it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use libtest_mimic::{Failed, Trial};
use regex::Regex;

use crate::{checks, entries};

struct Block {
    language: String,
    line: usize,
    text: String,
}

pub fn trials(repository: &'static Path) -> Vec<Trial> {
    let pages = [repository.to_owned(), repository.join("docs")].map(|folder| entries(&folder));
    let pages =
        pages.into_iter().flatten().filter(|it| it.extension().is_some_and(|it| it == "md"));
    let trial = |page: PathBuf| {
        let name = format!("manual/{}", page.file_name().unwrap().display());
        Trial::test(name, move || follow(repository, &page)).with_ignored_flag(!cfg!(unix))
    };
    pages.map(trial).collect()
}

fn follow(repository: &Path, page: &Path) -> Result<(), Failed> {
    let text = fs::read_to_string(page)?;
    links_lead_somewhere(page, &text)?;
    let folder = tempfile::tempdir()?;
    let root = folder.path().canonicalize()?;
    for fixture in entries(&repository.join("fixtures")) {
        if text.contains(fixture.strip_prefix(repository)?.to_str().unwrap()) {
            fs::create_dir_all(root.join("fixtures"))?;
            Command::new("cp").arg("-R").arg(fixture).arg(root.join("fixtures")).status()?;
        }
    }
    // Files are checked as late as possible, since one may import another that is shown after it.
    let mut unchecked: Vec<(usize, PathBuf)> = Vec::new();
    let mut current = root.clone();
    for block in blocks(&text) {
        match block.language.as_str() {
            "pulso" => {
                let unnamed = || root.join(format!("linha_{}.pulso", block.line));
                let path = named_path(&block, "// ", ".pulso", &current).unwrap_or_else(unnamed);
                if unchecked.iter().any(|(_, earlier)| *earlier == path) {
                    conform(&root, &mut unchecked)?;
                }
                write(&path, &block.text)?;
                unchecked.push((block.line, path));
            }
            "toml" if let Some(path) = named_path(&block, "# ", ".toml", &current) => {
                write(&path, &block.text)?
            }
            "console" => {
                conform(&root, &mut unchecked)?;
                at_line(block.line, transcript_holds(&block.text, &mut current))?;
            }
            "sh" => at_line(block.line, commands_are_accepted(&block.text, &root))?,
            _ => {}
        }
    }
    conform(&root, &mut unchecked)
}

fn blocks(page: &str) -> Vec<Block> {
    let mut lines = page.lines().zip(1..);
    let mut blocks = Vec::new();
    while let Some((opening, line)) = lines.find(|(text, _)| text.trim().starts_with("```")) {
        let (indentation, language) = opening.split_once("```").unwrap();
        let inside = lines.by_ref().map(|(text, _)| text).take_while(|text| text.trim() != "```");
        let text =
            inside.map(|text| format!("{}\n", text.strip_prefix(indentation).unwrap_or(text)));
        blocks.push(Block { language: language.to_owned(), line, text: text.collect() });
    }
    blocks
}

fn named_path(block: &Block, comment: &str, ending: &str, folder: &Path) -> Option<PathBuf> {
    let name = block.text.lines().next()?.strip_prefix(comment)?;
    name.ends_with(ending).then(|| folder.join(name))
}

fn write(path: &Path, text: &str) -> Result<(), Failed> {
    fs::create_dir_all(path.parent().unwrap())?;
    Ok(fs::write(path, text)?)
}

/// An unnamed file is removed once it is checked, so that the page's commands do not find it.
fn conform(root: &Path, files: &mut Vec<(usize, PathBuf)>) -> Result<(), Failed> {
    for (line, file) in files.drain(..) {
        at_line(line, checks::conforms(root, &file, false))?;
        if file.ends_with(format!("linha_{line}.pulso")) {
            fs::remove_file(file)?;
        }
    }
    Ok(())
}

fn at_line(line: usize, result: Result<(), Failed>) -> Result<(), Failed> {
    result.map_err(|it| format!("the block at line {line}:\n{}", it.message().unwrap_or("")).into())
}

fn transcript_holds(transcript: &str, folder: &mut PathBuf) -> Result<(), Failed> {
    for step in format!("\n{transcript}").split("\n$ ").skip(1) {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        if let Some(inner) = command.strip_prefix("cd ") {
            *folder = folder.join(inner).canonicalize()?;
            continue;
        }
        let (succeeded, printed) = shell(command, folder)?;
        let holds = match shown.trim() {
            "" => succeeded,
            shown => pattern(shown).is_match(&format!("{}\n", printed.trim())),
        };
        if !holds {
            return Err(format!("$ {command}\n{printed}").into());
        }
    }
    Ok(())
}

fn pattern(shown: &str) -> Regex {
    let duration = Regex::new(r#"\d+(,|\\\.)\d+ ([mµn]?s)\b|("durationUs":)\d+"#).unwrap();
    let line = |line: &str| match line.trim() {
        "..." => r"(?:.*\n)*?".to_owned(),
        _ => {
            duration.replace_all(&regex::escape(line), r"${3}[\d.,]+(?: [mµn]?s)?").into_owned()
                + r" *\n"
        }
    };
    Regex::new(&format!(r"\A{}\z", shown.lines().map(line).collect::<String>())).unwrap()
}

/// Asking for help after the other arguments has them parsed and nothing run.
fn commands_are_accepted(script: &str, folder: &Path) -> Result<(), Failed> {
    for line in
        script.lines().filter(|line| line.starts_with("prova ") && !line.starts_with("prova run "))
    {
        let command = line.split(['#', '|', '>', '<', ';', '&']).next().unwrap_or(line);
        let (succeeded, printed) = shell(&format!("{command} --help"), folder)?;
        if !succeeded {
            return Err(format!("$ {line}\n{printed}").into());
        }
    }
    Ok(())
}

fn shell(command: &str, folder: &Path) -> Result<(bool, String), Failed> {
    let programs = Path::new(env!("CARGO_BIN_EXE_prova")).parent().unwrap();
    let output = Command::new("sh")
        .args(["-c", &format!("exec 2>&1; {command}")])
        .env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH")?))
        .env_remove("PROVA_LANG")
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()?;
    Ok((output.status.success(), String::from_utf8(output.stdout)?))
}

fn links_lead_somewhere(page: &Path, text: &str) -> Result<(), Failed> {
    let link = Regex::new(r"\]\(([\w./-]+\.\w+|\.\./[\w/-]+)(#[^)]*)?\)").unwrap();
    let targets = link.captures_iter(text).map(|found| found[1].to_owned());
    let broken: Vec<_> = targets.filter(|target| !page.with_file_name(target).exists()).collect();
    if broken.is_empty() { Ok(()) } else { Err(format!("broken links: {broken:?}").into()) }
}
