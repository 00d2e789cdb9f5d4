//! Where a broken declaration ends: at the next one that is indented no deeper.
//!
//! This looks at lines, never at tokens, because an open quote or comment is just what makes the
//! tokens wrong. Only declarations with errors are ever measured, so valid code may be indented
//! in any way.

use crate::Kind;
use crate::lexer::{continues_name, is_space, starts_name};

/// How far a keyword is looked for, so that a file of broken attributes takes linear time.
const MAX_ATTRIBUTE_LINES: usize = 32;

/// What can follow the broken declaration.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Members {
    Declarations,
    /// Fields, variants and methods, so any name may start one.
    OfType,
}

struct Line<'t> {
    start: usize,
    indent: u32,
    /// From the first character that is no space to the end of the text.
    rest: &'t str,
}

/// The columns that `spaces` takes.
#[inline]
pub(crate) fn width(spaces: &str) -> u32 {
    if spaces.bytes().all(|byte| byte == b' ') {
        return spaces.len() as u32;
    }
    let of = |c| match c {
        '\t' => 4,
        '\u{feff}' => 0,
        _ => 1,
    };
    spaces.chars().map(of).sum()
}

/// The lines that are not blank, after the one that holds `from`.
fn lines_after(text: &str, mut from: usize) -> impl Iterator<Item = Line<'_>> {
    std::iter::from_fn(move || {
        let line_end = from + text[from..].find(['\n', '\r'])?;
        let rest = text[line_end..].trim_start_matches(is_space);
        from = text.len() - rest.len();
        let start = line_end + text[line_end..from].rfind(['\n', '\r'])? + 1;
        Some(Line { start, indent: width(&text[start..from]), rest })
    })
}

/// The limit of the declaration whose first token is at `start`. The keyword that follows its own
/// attributes is not the next declaration.
pub(crate) fn of_declaration(text: &str, start: usize, indent: u32, members: Members) -> usize {
    let mut keyword = start;
    if is_lone_attribute(&text[start..]) {
        let is_head = |line: &Line| {
            line.indent <= indent && !is_lone_attribute(line.rest) && !line.rest.starts_with('/')
        };
        match lines_after(text, start).take(MAX_ATTRIBUTE_LINES).find(is_head) {
            Some(line) if starts_member(line.rest, members) => keyword = line.start,
            _ => {}
        }
    }
    after(text, keyword, indent, members)
}

/// Whether the line holds attributes and not yet their declaration.
fn is_lone_attribute(line: &str) -> bool {
    if !line.starts_with('@') {
        return false;
    }
    let line = line.split(['\n', '\r']).next().unwrap_or_default();
    let mut outside_texts = line.split('"').step_by(2);
    !outside_texts.any(|code| code.contains('{'))
}

/// The start of the first line after `from` that begins a member, with its comments, or that closes
/// what holds the members.
pub(crate) fn after(text: &str, from: usize, indent: u32, members: Members) -> usize {
    let mut comments = None;
    for line in lines_after(text, from) {
        if line.indent <= indent && line.rest.starts_with("//") {
            comments.get_or_insert(line.start);
            continue;
        }
        let closes = line.indent < indent && line.rest.starts_with('}');
        if closes || (line.indent <= indent && starts_member(line.rest, members)) {
            return comments.unwrap_or(line.start);
        }
        comments = None;
    }
    text.len()
}

/// The start of the line whose `}` lines up with a container opened at `from`.
pub(crate) fn closing_brace(text: &str, from: usize, indent: u32) -> Option<usize> {
    let closes = |line: &Line| line.indent <= indent && line.rest.starts_with('}');
    lines_after(text, from).filter(closes).last().map(|line| line.start)
}

fn starts_member(line: &str, members: Members) -> bool {
    let (word, rest) = split_word(line);
    match Kind::of_reserved(word) {
        Some(Kind::SejaKw | Kind::VarKw | Kind::FuncaoKw) => true,
        Some(_) => false,
        None if word.is_empty() => line.starts_with('@'),
        None if matches!(word, "antes" | "depois") && rest.starts_with('{') => true,
        None => members == Members::OfType || is_unmistakable_declaration(line),
    }
}

/// Whether `line` starts a declaration that no expression could be taken for.
pub(crate) fn is_unmistakable_declaration(line: &str) -> bool {
    let (word, rest) = split_word(line);
    let is_text = rest.starts_with('"') || rest.starts_with("r\"");
    let next = split_word(rest).0;
    // An import list may hold `tipo como t`.
    let is_name =
        next.starts_with(starts_name) && Kind::of_reserved(next).is_none() && next != "como";
    match word {
        "teste" | "grupo" | "propriedade" | "medida" => is_text,
        "importe" => is_text || rest.starts_with('{'),
        "registro" | "enum" | "tipo" => is_name,
        "exporte" => {
            matches!(next, "registro" | "enum" | "tipo")
                || matches!(
                    Kind::of_reserved(next),
                    Some(Kind::SejaKw | Kind::VarKw | Kind::FuncaoKw)
                )
        }
        _ => false,
    }
}

/// The first word, and what follows it on its line.
fn split_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.split_at(line.find(|c| !continues_name(c)).unwrap_or(line.len()));
    (word, rest.trim_start_matches(|c| is_space(c) && c != '\n' && c != '\r'))
}
