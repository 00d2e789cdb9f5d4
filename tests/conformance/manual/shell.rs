//! Runs the manual's commands, and compares what they print with what it shows.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use libtest_mimic::Failed;
use regex::Regex;

pub struct Ran {
    command: String,
    pub code: Option<i32>,
    /// To both streams.
    pub printed: String,
}

pub fn run(command: &str, folder: &Path) -> Result<Ran, Failed> {
    let programs = Path::new(env!("CARGO_BIN_EXE_prova")).parent().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(folder).stdin(Stdio::null());
    shell.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH")?));
    for name in ["PROVA_LANG", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
        shell.env_remove(name);
    }
    shell.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
    for role in ["AUTHOR", "COMMITTER"] {
        shell.env(format!("GIT_{role}_NAME"), "prova");
        shell.env(format!("GIT_{role}_EMAIL"), "prova@example.invalid");
    }
    let output = shell.output()?;
    let printed = String::from_utf8(output.stdout)?;
    Ok(Ran { command: command.to_owned(), code: output.status.code(), printed })
}

impl Ran {
    pub fn succeeded(self) -> Result<String, Failed> {
        self.holds(self.code == Some(0)).map(|()| self.printed)
    }

    /// A line `...` in `shown` stands for any lines.
    pub fn printed_all_of(&self, shown: &str) -> Result<(), Failed> {
        let line = |line: &str| match line.trim() {
            "..." => r"(?:.*\n)*?".to_owned(),
            _ => regex::escape(line) + r" *\n",
        };
        let pattern = format!(r"\A{}\z", steady(shown).lines().map(line).collect::<String>());
        self.holds(Regex::new(&pattern)?.is_match(&format!("{}\n", steady(self.printed.trim()))))
    }

    pub fn printed_each_line_of(&self, shown: &str) -> Result<(), Failed> {
        let printed = steady(&self.printed);
        self.holds(steady(shown).lines().all(|line| printed.contains(line)))
    }

    pub fn holds(&self, is_right: bool) -> Result<(), Failed> {
        if is_right { Ok(()) } else { Err(format!("$ {}\n{}", self.command, self.printed).into()) }
    }
}

/// `text` without what depends on the machine's speed or on the day.
fn steady(text: &str) -> String {
    static MEASURED: LazyLock<Regex> = LazyLock::new(|| {
        let forms = [
            r"\b[\d.,]+ [mµn]?s\b",
            r#""durationUs":\d+"#,
            r"± [\d,]+%",
            r"\d+ voltas?",
            r"razão [\d,]+ · (dentro do ruído|[\d,]+× mais (rápido|lento))",
            r"desde \d{4}-\d\d-\d\d",
        ];
        Regex::new(&forms.join("|")).unwrap()
    });
    MEASURED.replace_all(text, "#").into_owned()
}
