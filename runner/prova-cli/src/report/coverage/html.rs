//! One page with no script and nothing to fetch: the summary, and then each file's lines.

use prova_exec::harmless;
use prova_messages::execution::count;
use prova_messages::{Lang, cli as text};
use prova_project::Selected;
use prova_project::coverage::{Count, FileCoverage, Share};
use rustc_hash::FxHashMap;

use super::{cell, headings, totals};
use crate::console::Page;

/// How many of the cases that ran a line are named.
const MOST_CASES: usize = 10;

pub(super) fn render(files: &[FileCoverage], cases: &[Selected], lang: Lang) -> String {
    let mut page = Page::plain(lang);
    let (title, tag) = (text::coverage(), text::language_tag());
    let (title, tag, style) = (title.get(lang), tag.get(lang), include_str!("style.css"));
    page.line(format_args!(
        "<!doctype html>\n<html lang=\"{tag}\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n<h1>{title}</h1>"
    ));
    summary(files, &mut page);
    for (number, file) in files.iter().enumerate() {
        let name = escaped(file.source.name());
        page.line(format_args!(
            "<h2 id=\"f{number}\">{name}</h2>\n<section><table class=\"source\">"
        ));
        lines(file, cases, &mut page);
        page.line("</table></section>");
    }
    page.text + "</html>\n"
}

fn summary(files: &[FileCoverage], page: &mut Page) {
    let lang = page.lang;
    let cells = |shares: [Share; 3]| shares.map(|share| cell(share, lang)).join("<td>");
    page.line(format_args!("<table class=\"summary\">\n<tr><th>{}", headings(lang).join("<th>")));
    for (number, file) in files.iter().enumerate() {
        let name = escaped(file.source.name());
        page.line(format_args!(
            "<tr><td><a href=\"#f{number}\">{name}</a><td>{}</tr>",
            cells(file.shares())
        ));
    }
    page.line(format_args!(
        "<tr><th>{}<td>{}\n</table>",
        text::total().get(lang),
        cells(totals(files))
    ));
}

fn lines(file: &FileCoverage, cases: &[Selected], page: &mut Page) {
    let mut branches: FxHashMap<u32, Vec<&Count>> = FxHashMap::default();
    for decision in &file.decisions {
        branches.entry(file.line_of(decision.range)).or_default().extend(&decision.branches);
    }
    let source = file.source.text();
    let ranges = (0..).map(|line| (line, file.source.line_range(line)));
    for (line, range) in ranges.take_while(|(_, range)| usize::from(range.start()) < source.len()) {
        let count = file.lines.get(&line);
        let taken = Share::of(branches.remove(&line).into_iter().flatten());
        let (class, remark) = match count {
            Some(Count { hits: 0, .. }) => ("missed", Some(text::not_run())),
            _ if taken.covered < taken.total => {
                ("partial", Some(text::branches_taken(taken.covered, taken.total)))
            }
            Some(_) => ("covered", None),
            None => ("", None),
        };
        let hits = count.map(|count| format!("{}×", count.hits)).unwrap_or_default();
        let code = escaped(&source[range]);
        page.write(format_args!(
            "<tr class=\"{class}\"><td>{}<td>{hits}<td class=\"code\">{code}<td>",
            line + 1
        ));
        let lang = page.lang;
        page.write(remark.as_ref().map_or("", |remark| remark.get(lang))).write("<td>");
        page.write(count.map(|it| case_list(&it.cases, cases, lang)).unwrap_or_default());
        page.line("</tr>");
    }
}

fn case_list(indexes: &[u32], cases: &[Selected], lang: Lang) -> String {
    if indexes.is_empty() {
        return String::new();
    }
    let names =
        indexes.iter().take(MOST_CASES).map(|&index| escaped(&cases[index as usize].title()));
    let names: Vec<String> =
        names.chain((indexes.len() > MOST_CASES).then(|| "…".into())).collect();
    let amount = count::cases(indexes.len());
    format!(
        "<details><summary>{}</summary><ul><li>{}</ul></details>",
        amount.get(lang),
        names.join("<li>")
    )
}

/// For the content of an element. No text of a user's goes into an attribute.
fn escaped(text: &str) -> String {
    harmless(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
