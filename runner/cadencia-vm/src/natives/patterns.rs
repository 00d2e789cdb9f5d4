//! The module `regex`.

use std::cell::RefCell;
use std::fmt::Write;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use prova_messages::{Message, runtime};
use regex::Regex;
use regex_syntax::Error;
use regex_syntax::ast::ErrorKind as Kind;
use rustc_hash::FxHashMap;

use super::text::{Pieces, give_pieces};
use super::{Call, Outcome, quoted};
use crate::fault::Fault;
use crate::value::repr::Bounded;
use crate::{Interrupt, Stop};

const CACHED: usize = 128;
/// The steps, of a few nanoseconds each, that a search may take without a way to interrupt it.
const QUICK: usize = 1 << 26;

/// The pattern in the first argument. Compiling is slow and has no effect that a program can see,
/// so a thread's VMs share the results.
fn compiled(call: &Call<'_>) -> Result<Arc<Regex>, Fault> {
    thread_local!(static CACHE: RefCell<FxHashMap<String, Arc<Regex>>> = RefCell::default());
    let pattern = call.text(0);
    let pattern = pattern.as_str();
    CACHE.with_borrow_mut(|cache| {
        if let Some(regex) = cache.get(pattern) {
            return Ok(Arc::clone(regex));
        }
        let invalid = |_| Fault::argument(runtime::bad_regex(quoted(pattern), cause(pattern)));
        let regex = Arc::new(Regex::new(pattern).map_err(invalid)?);
        if cache.len() == CACHED {
            cache.clear();
        }
        cache.insert(pattern.to_owned(), Arc::clone(&regex));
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

/// Runs `work` on the pattern and the text, which are the first two arguments.
///
/// One match cannot be interrupted, and can take the text's size times the pattern's. Where that is
/// long, it runs on a thread of its own, which an interrupt leaves to finish that match alone.
fn search<T: Send + 'static>(
    call: &Call<'_>,
    work: impl FnOnce(&Regex, &str, &Interrupt) -> Result<T, Fault> + Send + 'static,
) -> Result<T, Fault> {
    let (regex, text) = (compiled(call)?, call.text(1));
    if states(regex.as_str()).saturating_mul(text.len()) < QUICK {
        return work(&regex, text.as_str(), call.interrupt);
    }
    let (text, abandoned, (sender, receiver)) =
        (call.string(1), Interrupt::default(), mpsc::channel());
    let seen = abandoned.clone();
    let thread =
        std::thread::Builder::new().spawn(move || _ = sender.send(work(&regex, &text, &seen)));
    thread.map_err(|_| Fault::memory())?;
    loop {
        match receiver.recv_timeout(Duration::from_millis(5)) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => {
                call.check_interrupt().inspect_err(|_| abandoned.raise())?
            }
            Err(RecvTimeoutError::Disconnected) => panic!("a search for a pattern panicked"),
        }
    }
}

/// A generous guess at how many states a pattern has. Only a counted repetition multiplies them.
fn states(pattern: &str) -> usize {
    let counts = pattern.split('{').skip(1).filter_map(|rest| {
        rest.split('}')
            .next()?
            .split(',')
            .filter_map(|count| count.trim().parse::<usize>().ok())
            .max()
    });
    counts.fold(pattern.len(), |states, count| states.saturating_mul(count.max(1))).min(1 << 16)
}

pub fn matches(call: &mut Call<'_>) -> Outcome {
    call.give(search(call, |regex, text, _| Ok(regex.is_match(text)))?)
}

/// A group that took no part in the match is empty.
pub fn capture(call: &mut Call<'_>) -> Outcome {
    let mut pieces = Pieces::new(call);
    let found = search(call, |regex, text, _| {
        let Some(groups) = regex.captures(text) else { return Ok(None) };
        groups
            .iter()
            .try_for_each(|group| pieces.add(group.map_or(0..0, |group| group.range())))?;
        Ok(Some(pieces))
    })?;
    match found {
        Some(pieces) => give_pieces(call, call.args[1], pieces),
        None => call.give_null(),
    }
}

pub fn all(call: &mut Call<'_>) -> Outcome {
    let mut pieces = Pieces::new(call);
    let pieces = search(call, |regex, text, interrupt| {
        for found in regex.find_iter(text) {
            if interrupt.is_raised() {
                return Err(Stop::Interrupted.into());
            }
            pieces.add(found.range())?;
        }
        Ok(pieces)
    })?;
    give_pieces(call, call.args[1], pieces)
}

pub fn replace(call: &mut Call<'_>) -> Outcome {
    let (template, max_bytes) = (brace_numbers(call.text(2).as_str()), call.heap.room());
    let references = template.matches('$').count();
    let replaced = search(call, move |regex, text, interrupt| {
        let (mut replaced, mut replacement, mut written) = (String::new(), String::new(), 0);
        let mut out = Bounded { text: &mut replaced, max_bytes, interrupt: Some(interrupt) };
        for groups in regex.captures_iter(text) {
            let found = groups.get_match();
            if interrupt.is_raised() || found.len().saturating_mul(references) / 4 > max_bytes {
                return Err(out.fault());
            }
            replacement.clear();
            groups.expand(&template, &mut replacement);
            write!(out, "{}{replacement}", &text[written..found.start()])
                .map_err(|_| out.fault())?;
            written = found.end();
        }
        out.write_str(&text[written..]).map_err(|_| out.fault())?;
        Ok(replaced)
    })?;
    call.give_text(replaced)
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
