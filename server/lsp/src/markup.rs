//! Blocks as Markdown or as plain text. A user's text stays text in both.

use lsp_types::{MarkupContent, MarkupKind};
use prova_ide::hover::Block;

pub fn render(blocks: &[Block], is_markdown: bool) -> MarkupContent {
    let (kind, render, separator): (_, fn(&Block) -> String, _) = match is_markdown {
        true => (MarkupKind::Markdown, markdown, "\n\n"),
        false => (MarkupKind::PlainText, plain, "\n"),
    };
    MarkupContent { kind, value: Vec::from_iter(blocks.iter().map(render)).join(separator) }
}

fn plain(block: &Block) -> String {
    match block {
        Block::Title(text)
        | Block::Text(text)
        | Block::Markdown(text)
        | Block::Code { text, .. } => text.clone(),
        Block::Rule => String::new(),
    }
}

fn markdown(block: &Block) -> String {
    match block {
        Block::Title(text) => format!("**{}**", escaped(text)),
        Block::Text(text) => escaped(text),
        Block::Markdown(text) => text.clone(),
        Block::Code { language, text } => {
            let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
            let fence = "`".repeat(longest_run.max(2) + 1);
            format!("{fence}{language}\n{text}\n{fence}")
        }
        Block::Rule => "---".into(),
    }
}

/// Escapes no more than it must, since terminal editors show the backslashes.
fn escaped(line: &str) -> String {
    let line = line.trim();
    let first_mark = line.find(|c: char| !c.is_ascii_digit());
    let mut escaped = String::with_capacity(line.len());
    for (offset, c) in line.char_indices() {
        let starts_block = Some(offset) == first_mark && "#>+-=.)".contains(c);
        if starts_block || r"\`*_[]<&~|$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
