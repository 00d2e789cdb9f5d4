//! Coverage as a table, and the choice of its other forms.

mod html;
mod lcov;

use prova_exec::one_line;
use prova_messages::{Lang, cli as text};
use prova_project::coverage::{FileCoverage, Share};
use prova_project::{Format, Selected, Settings};
use unicode_width::UnicodeWidthStr;

use super::files::save;
use crate::console::{BOLD, Console, Page};
use crate::exit::{Abort, Exit, Outcome};

/// How many runs of missed lines the table names for a file.
const MOST_RUNS: usize = 12;

pub(crate) fn report(
    files: &[FileCoverage],
    cases: &[Selected],
    settings: &Settings,
    console: &mut Console,
) -> Outcome<()> {
    table(files, if settings.format == Format::Json { &mut console.err } else { &mut console.out });
    if let Some(path) = &settings.lcov {
        save(path, lcov::render(files).as_bytes())?;
    }
    if let Some(folder) = &settings.html {
        save(
            &folder.join("index.html"),
            html::render(files, cases, settings.language()).as_bytes(),
        )?;
    }
    let [lines, ..] = totals(files);
    match settings.fail_under.filter(|&least| lines.percentage() < least) {
        Some(least) => {
            let actual = percentage(lines, settings.language());
            Err(Abort::new(Exit::Failure, text::coverage_too_low(actual, least)))
        }
        None => Ok(()),
    }
}

fn totals(files: &[FileCoverage]) -> [Share; 3] {
    let shares: Vec<[Share; 3]> = files.iter().map(FileCoverage::shares).collect();
    [0, 1, 2].map(|column| shares.iter().map(|it| it[column]).sum())
}

fn headings(lang: Lang) -> [String; 4] {
    let headings = [
        text::file_column(),
        text::lines_column(),
        text::branches_column(),
        text::functions_column(),
    ];
    headings.map(|heading| heading.get(lang).to_owned())
}

/// Rounded down, so that only everything shows as 100%.
fn percentage(share: Share, lang: Lang) -> String {
    let tenths = (1000 * share.covered).checked_div(share.total).unwrap_or(1000);
    format!("{}{}{}%", tenths / 10, text::decimal_point().get(lang), tenths % 10)
}

fn cell(share: Share, lang: Lang) -> String {
    match share.total {
        0 => "-".into(),
        total => format!("{}/{total} {:>6}", share.covered, percentage(share, lang)),
    }
}

fn table(files: &[FileCoverage], page: &mut Page) {
    let lang = page.lang;
    let row = |name: &str, [lines, branches, functions]: [Share; 3]| {
        [
            one_line(name).into_owned(),
            cell(lines, lang),
            cell(branches, lang),
            cell(functions, lang),
        ]
    };
    let mut rows = vec![(headings(lang), text::missing_column().get(lang).to_owned())];
    rows.extend(
        files.iter().map(|file| (row(file.source.name(), file.shares()), missed_lines(file))),
    );
    rows.push((row(text::total().get(lang), totals(files)), String::new()));
    let widths =
        [0, 1, 2, 3].map(|column| rows.iter().map(|(cells, _)| cells[column].width()).max());
    page.end_line();
    for (number, (cells, missed)) in rows.iter().enumerate() {
        let mut line = String::new();
        for (column, cell) in cells.iter().enumerate() {
            let padding = " ".repeat(widths[column].unwrap_or_default() - cell.width());
            line.extend(if column == 0 {
                [cell, &padding, "  "]
            } else {
                [&padding, &**cell, "  "]
            });
        }
        let style = if number == 0 || number == rows.len() - 1 { BOLD } else { Default::default() };
        page.paint(style, (line + missed).trim_end()).end_line();
    }
}

/// `3, 7-12`. A run goes on across lines that have no code.
fn missed_lines(file: &FileCoverage) -> String {
    let lines: Vec<(u32, bool)> =
        file.lines.iter().map(|(line, count)| (line + 1, count.hits == 0)).collect();
    let runs = lines.chunk_by(|one, other| one.1 == other.1).filter(|run| run[0].1);
    let shown = runs.take(MOST_RUNS + 1).enumerate().map(|(number, run)| match run {
        _ if number == MOST_RUNS => "…".into(),
        [(first, _), .., (last, _)] => format!("{first}-{last}"),
        _ => run[0].0.to_string(),
    });
    shown.collect::<Vec<String>>().join(", ")
}
