//! `prova explain`.

use clap::Arg;
use prova_messages::cli::{self as text, help};
use prova_messages::project::did_you_mean;
use prova_messages::{Code, codes, nearest};

use super::Subcommand;
use crate::arguments::{Options, Words};
use crate::console::{BOLD, Console, GREEN, Page, RED};
use crate::exit::{Abort, Exit, Outcome};
use crate::usage::surrounding_lang;

pub(super) const COMMAND: Subcommand =
    Subcommand { name: "explain", usage: "[CODE]", about: help::explain, arguments, run };

fn arguments(words: Words) -> Vec<Arg> {
    vec![words.operand("CODE", help::code())]
}

fn run(options: &Options, console: &mut Console) -> Outcome {
    console.set_lang(options.lang().or_else(surrounding_lang).unwrap_or_default());
    let mut codes: Vec<&Code> =
        prova_project::codes().chain(codes::runtime::ALL.iter().copied()).collect();
    codes.sort_by_key(|code| code.name);
    let Some(name) = options.operands().pop() else {
        codes.iter().for_each(|code| console.out.line(code.name));
        return Ok(Exit::Success);
    };
    let name = name.to_string_lossy();
    let Some(code) = codes.iter().find(|code| code.name == name) else {
        let hint = nearest(&name, codes.iter().map(|code| code.name)).map(did_you_mean);
        return Err(
            Abort::usage(text::unknown_code(&name)).with_hint(hint.or(Some(text::see_codes())))
        );
    };
    page(code, &mut console.out);
    Ok(Exit::Success)
}

fn page(code: &Code, page: &mut Page) {
    let lang = page.lang;
    page.paint(BOLD, code.name).write("\n\n").line(code.explanation(lang).trim());
    for (style, title, example) in
        [(RED, text::wrong(), code.wrong), (GREEN, text::right(), code.right)]
    {
        if example.is_empty() {
            continue;
        }
        page.write('\n').paint(style.bold(), title.get(lang)).line(":\n");
        for line in example.trim_matches('\n').lines() {
            page.line(format!("    {line}").trim_end());
        }
    }
}
