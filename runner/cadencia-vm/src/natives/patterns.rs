//! The module `regex`.

use std::cell::RefCell;
use std::fmt::Write;
use std::rc::Rc;

use prova_messages::{Message, runtime};
use regex::Regex;
use regex_syntax::Error;
use regex_syntax::ast::ErrorKind as Kind;
use rustc_hash::FxHashMap;

use super::{Call, Outcome, quoted};
use crate::fault::Fault;

const CACHED: usize = 128;

/// The pattern in the first argument. Compiling is slow and has no effect that a program can see,
/// so a thread's VMs share the results.
fn compiled(call: &Call<'_>) -> Result<Rc<Regex>, Fault> {
    thread_local!(static CACHE: RefCell<FxHashMap<String, Rc<Regex>>> = RefCell::default());
    let pattern = call.text(0);
    let pattern = pattern.as_str();
    CACHE.with_borrow_mut(|cache| {
        if let Some(regex) = cache.get(pattern) {
            return Ok(Rc::clone(regex));
        }
        let invalid = |_| Fault::argument(runtime::bad_regex(quoted(pattern), cause(pattern)));
        let regex = Rc::new(Regex::new(pattern).map_err(invalid)?);
        if cache.len() == CACHED {
            cache.clear();
        }
        cache.insert(pattern.to_owned(), Rc::clone(&regex));
        Ok(regex)
    })
}

/// Why a pattern was refused. `regex` says so only as English text, and its parser as data.
fn cause(pattern: &str) -> Message {
    let span = match regex_syntax::parse(pattern) {
        Err(Error::Parse(error)) => match error.kind() {
            Kind::GroupUnclosed | Kind::ClassUnclosed | Kind::RepetitionCountUnclosed => {
                return runtime::regex_unclosed();
            }
            Kind::UnsupportedBackreference | Kind::UnsupportedLookAround => {
                return runtime::regex_needs_backtracking();
            }
            Kind::NestLimitExceeded(_) => return runtime::regex_too_large(),
            _ => *error.span(),
        },
        Err(Error::Translate(error)) => *error.span(),
        _ => return runtime::regex_too_large(),
    };
    let rest = &pattern[span.start.offset..];
    let length = rest.ceil_char_boundary((span.end.offset - span.start.offset).max(1));
    runtime::regex_unexpected(quoted(&rest[..length]), span.start.column)
}

pub fn matches(call: &mut Call<'_>) -> Outcome {
    call.give(compiled(call)?.is_match(call.text(1).as_str()))
}

/// A group that took no part in the match is empty.
pub fn capture(call: &mut Call<'_>) -> Outcome {
    let Some(groups) = compiled(call)?.captures(call.text(1).as_str()).map(|groups| {
        groups
            .iter()
            .map(|group| group.map_or("", |group| group.as_str()).to_owned())
            .collect::<Vec<_>>()
    }) else {
        return call.give_null();
    };
    call.give_texts(&groups)
}

pub fn all(call: &mut Call<'_>) -> Outcome {
    let (regex, interrupt) = (compiled(call)?, call.interrupt);
    call.args = &call.args[1..];
    super::text::pieces(call, |text, give| {
        regex.find_iter(text).try_for_each(|found| match interrupt.is_raised() {
            true => Err(crate::Stop::Interrupted.into()),
            false => give(found.as_str()),
        })
    })
}

pub fn replace(call: &mut Call<'_>) -> Outcome {
    let regex = compiled(call)?;
    call.give_written(|call, out| {
        let [text, template] = [1, 2].map(|slot| call.text(slot));
        let (text, template) = (text.as_str(), brace_numbers(template.as_str()));
        let (mut written, mut replacement) = (0, String::new());
        for groups in regex.captures_iter(text) {
            call.check_interrupt().map_err(|_| std::fmt::Error)?;
            replacement.clear();
            groups.expand(&template, &mut replacement);
            out.write_str(&text[written..groups.get_match().start()])?;
            out.write_str(&replacement)?;
            written = groups.get_match().end();
        }
        out.write_str(&text[written..])
    })
}

/// The crate reads `$1x` as the group named `1x`, and nobody means that. `${1}x` is the way out
/// there, but in Pulso it would be an interpolation.
fn brace_numbers(template: &str) -> String {
    let (mut braced, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('$') {
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        let (taken, open, close) = match digits {
            0 => (usize::from(after.starts_with('$')), "$", ""),
            _ => (digits, "${", "}"),
        };
        braced.extend([before, open, &after[..taken], close]);
        rest = &after[taken..];
    }
    braced + rest
}
