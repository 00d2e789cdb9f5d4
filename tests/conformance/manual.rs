//! Every `pulso` block of the README and of `docs/` is a whole file that compiles. The blocks of one
//! page share a folder, and one whose first line is `// path.pulso` can be imported by that path.

use std::fs;
use std::path::Path;

use libtest_mimic::{Failed, Trial};

use crate::{checks, entries};

pub fn trials(repository: &Path) -> Vec<Trial> {
    let pages = [repository.to_owned(), repository.join("docs")].map(|folder| entries(&folder));
    let pages =
        pages.into_iter().flatten().filter(|it| it.extension().is_some_and(|it| it == "md"));
    let trial = |page: std::path::PathBuf| {
        let name = format!("manual/{}", page.file_name()?.display());
        let blocks = blocks(&fs::read_to_string(&page).unwrap());
        (!blocks.is_empty()).then(|| Trial::test(name, move || conforms(&blocks)))
    };
    pages.filter_map(trial).collect()
}

/// Each block with the line of the page that it starts on.
fn blocks(page: &str) -> Vec<(usize, String)> {
    let mut lines = page.lines().zip(1..);
    let mut blocks = Vec::new();
    while let Some((_, start)) = lines.find(|(line, _)| line.trim() == "```pulso") {
        let block = lines.by_ref().take_while(|(line, _)| line.trim() != "```");
        blocks.push((start, block.map(|(line, _)| format!("{line}\n")).collect()));
    }
    blocks
}

fn conforms(blocks: &[(usize, String)]) -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let root = folder.path().canonicalize()?;
    let mut files = Vec::new();
    for (line, text) in blocks {
        let named = text.lines().next().and_then(|first| first.strip_prefix("// "));
        let named = named.filter(|name| name.ends_with(".pulso"));
        let path = root.join(named.map_or_else(|| format!("linha_{line}.pulso"), str::to_owned));
        fs::create_dir_all(path.parent().unwrap())?;
        fs::write(&path, text)?;
        files.push((line, path));
    }
    files.into_iter().try_for_each(|(line, file)| {
        checks::conforms(&root, &file, false).map_err(|failure| {
            format!("the block at line {line}:\n{}", failure.message().unwrap_or("")).into()
        })
    })
}
