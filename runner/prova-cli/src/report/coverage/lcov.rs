//! The tracefile that `genhtml` and coverage services read.

use prova_exec::one_line;
use prova_project::coverage::{FileCoverage, Share};
use rustc_hash::FxHashMap;

use crate::console::Page;

pub(super) fn render(files: &[FileCoverage]) -> String {
    let mut page = Page::default();
    files.iter().for_each(|file| record(file, &mut page));
    page.text
}

fn record(file: &FileCoverage, page: &mut Page) {
    let [lines, branches, functions] = file.shares();
    let sums = |page: &mut Page, kind: &str, Share { covered, total }| {
        page.line(format_args!("{kind}F:{total}\n{kind}H:{covered}"));
    };
    page.line(format_args!("TN:\nSF:{}", one_line(&file.source.path().to_string_lossy())));

    // A name is a function's key, and a comma would end it.
    let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
    let names = file.functions.iter().map(|function| {
        let name = one_line(&function.name).replace(',', ";");
        match *uses.entry(&function.name).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            number => format!("{name} #{number}"),
        }
    });
    let named: Vec<_> = names.zip(&file.functions).collect();
    for (name, function) in &named {
        page.line(format_args!("FN:{},{name}", file.line_of(function.body) + 1));
    }
    for (name, function) in &named {
        page.line(format_args!("FNDA:{},{name}", function.count.hits));
    }
    sums(page, "FN", functions);

    for (block, decision) in file.decisions.iter().enumerate() {
        // Each branch must be on a line that has a count, which is that of its statement.
        let line = file.lines.range(..=file.line_of(decision.range)).next_back();
        let line = line.map_or(file.line_of(decision.range), |(line, _)| *line) + 1;
        let is_reached = decision.branches.iter().any(|branch| branch.hits > 0);
        for (number, branch) in decision.branches.iter().enumerate() {
            let hits = if is_reached { branch.hits.to_string() } else { "-".into() };
            page.line(format_args!("BRDA:{line},{block},{number},{hits}"));
        }
    }
    sums(page, "BR", branches);

    for (line, count) in &file.lines {
        page.line(format_args!("DA:{},{}", line + 1, count.hits));
    }
    sums(page, "L", lines);
    page.line("end_of_record");
}
