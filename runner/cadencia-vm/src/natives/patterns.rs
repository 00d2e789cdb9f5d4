//! The module `regex`.
//!
//! The engine is given bytes. Making a `str` of a text would read all of it, and a tokenizer asks
//! about the start of a long text once for each token.

use std::cell::{OnceCell, RefCell};
use std::fmt::Write;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use prova_messages::{Message, runtime};
use regex_automata::Input;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::meta::{BuildError, Regex};
use regex_syntax::Error;
use regex_syntax::ast::ErrorKind as Kind;
use rustc_hash::FxHashMap;

use super::text::{Pieces, give_pieces};
use super::{Call, Outcome, afford_copies, quoted};
use crate::fault::Fault;
use crate::value::repr::Bounded;
use crate::{Interrupt, Stop};

const CACHED: usize = 128;
/// The steps, of a few nanoseconds each, that a search may take without a way to interrupt it.
const QUICK: usize = 1 << 26;

struct Pattern {
    source: String,
    regex: Arc<Regex>,
    /// The longest text that is sure to be quick to search.
    quick_len: usize,
    /// Made when a longer text is first met.
    scout: OnceCell<Option<(DFA, RefCell<Cache>)>>,
}

/// Which matches a search is after.
#[derive(PartialEq, Eq)]
enum Wanted {
    First,
    All,
}

impl Pattern {
    /// That of the first argument. Compiling is slow and has no effect that a program can see, so
    /// a thread's VMs share the results.
    fn of(call: &Call<'_>) -> Result<Rc<Self>, Fault> {
        thread_local!(static CACHE: RefCell<FxHashMap<String, Rc<Pattern>>> = RefCell::default());
        let source = call.text(0);
        let source = source.as_str();
        CACHE.with_borrow_mut(|cache| {
            if let Some(pattern) = cache.get(source) {
                return Ok(Rc::clone(pattern));
            }
            afford_copies(source.len())?;
            let invalid = |error| runtime::bad_regex(quoted(source), cause(source, &error));
            let pattern = Rc::new(Self {
                regex: Arc::new(
                    Regex::new(source).map_err(|error| Fault::argument(invalid(error)))?,
                ),
                source: source.to_owned(),
                quick_len: QUICK / states(source).max(1),
                scout: OnceCell::new(),
            });
            if cache.len() == CACHED {
                cache.clear();
            }
            cache.insert(source.to_owned(), Rc::clone(&pattern));
            Ok(pattern)
        })
    }

    /// The start of a long text that settles its first match, if a quick look finds one.
    fn decisive_part<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        let scout = self.scout.get_or_init(|| {
            let config = DFA::config().unicode_word_boundary(true);
            let dfa = DFA::builder().configure(config).build(&self.source).ok()?;
            // It would stop at an empty match inside a character, which a search passes over.
            let is_exact = !dfa.get_nfa().has_empty() || dfa.get_nfa().is_always_start_anchored();
            is_exact.then(|| (dfa.clone(), RefCell::new(dfa.create_cache())))
        });
        let (dfa, cache) = scout.as_ref()?;
        let cache = &mut *cache.borrow_mut();
        let mut state = dfa.start_state_forward(cache, &Input::new(text)).ok()?;
        for (read, byte) in (1..).zip(&text[..self.quick_len]) {
            state = dfa.next_state(cache, state, *byte).ok().filter(|state| !state.is_quit())?;
            if state.is_dead() {
                return Some(&text[..read]);
            }
        }
        None
    }
}

/// Why a pattern was refused. The engine's own words are in English.
fn cause(pattern: &str, error: &BuildError) -> Message {
    let span = match error.syntax_error() {
        Some(Error::Parse(error)) => match error.kind() {
            Kind::GroupUnclosed | Kind::ClassUnclosed | Kind::RepetitionCountUnclosed => {
                return runtime::regex_unclosed();
            }
            Kind::UnsupportedBackreference | Kind::UnsupportedLookAround => {
                return runtime::regex_needs_backtracking();
            }
            Kind::NestLimitExceeded(_) => return runtime::regex_too_large(),
            _ => *error.span(),
        },
        Some(Error::Translate(error)) => *error.span(),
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
    wanted: Wanted,
    work: impl FnOnce(&Regex, &[u8], &Interrupt) -> Result<T, Fault> + Send + 'static,
) -> Result<T, Fault> {
    let (pattern, text) = (Pattern::of(call)?, call.text(1));
    if text.len() <= pattern.quick_len {
        return work(&pattern.regex, &text, call.interrupt);
    }
    if wanted == Wanted::First
        && let Some(part) = pattern.decisive_part(&text)
    {
        return work(&pattern.regex, part, call.interrupt);
    }
    let (regex, text) = (Arc::clone(&pattern.regex), call.string(1)?);
    let (abandoned, (sender, receiver)) = (Interrupt::default(), mpsc::channel());
    let seen = abandoned.clone();
    let thread = std::thread::Builder::new()
        .spawn(move || _ = sender.send(work(&regex, text.as_bytes(), &seen)));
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
    call.give(search(call, Wanted::First, |regex, text, _| Ok(regex.is_match(text)))?)
}

/// A group that took no part in the match is empty.
pub fn capture(call: &mut Call<'_>) -> Outcome {
    let mut pieces = Pieces::new(call);
    let found = search(call, Wanted::First, |regex, text, _| {
        let mut groups = regex.create_captures();
        regex.captures(text, &mut groups);
        if !groups.is_match() {
            return Ok(None);
        }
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
    let pieces = search(call, Wanted::All, |regex, text, interrupt| {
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
    afford_copies(call.text(2).len())?;
    let (template, max_bytes) = (brace_numbers(call.text(2).as_str()), call.heap.room());
    let references = template.matches('$').count();
    let replaced = search(call, Wanted::All, move |regex, text, interrupt| {
        let text = std::str::from_utf8(text).expect("texts are UTF-8");
        let (mut replaced, mut replacement, mut written) = (String::new(), String::new(), 0);
        let mut out = Bounded { text: &mut replaced, max_bytes, interrupt: Some(interrupt) };
        for groups in regex.captures_iter(text) {
            let found = groups.get_match().expect("these are the matches");
            if interrupt.is_raised() || found.len().saturating_mul(references) / 4 > max_bytes {
                return Err(out.fault());
            }
            replacement.clear();
            replacement.try_reserve(template.len() + found.len() * references)?;
            groups.interpolate_string_into(text, &template, &mut replacement);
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
