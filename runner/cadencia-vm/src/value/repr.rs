//! `repr`: a value as source text, written on an explicit stack into a bounded buffer.

use std::fmt::{self, Write};

use rustc_hash::FxHashSet;

use super::{Children, Step, View};
use crate::fault::Fault;
use crate::heap::{function_of, text, word};
use crate::{Interrupt, Stop, Type};

/// A text that refuses to grow past a size, or once an interrupt is raised.
pub struct Bounded<'a> {
    pub text: &'a mut String,
    pub max_bytes: usize,
    pub interrupt: Option<&'a Interrupt>,
}

impl Bounded<'_> {
    /// Why a write was refused.
    pub fn fault(&self) -> Fault {
        if self.is_interrupted() { Stop::Interrupted.into() } else { Fault::memory() }
    }

    fn is_interrupted(&self) -> bool {
        self.interrupt.is_some_and(Interrupt::is_raised)
    }
}

impl Write for Bounded<'_> {
    /// Keeps what fits.
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        let kept = &piece[..piece.floor_char_boundary(self.max_bytes - self.text.len())];
        self.text.try_reserve(kept.len()).map_err(|_| fmt::Error)?;
        self.text.push_str(kept);
        // A short text is always finished, so that each attempt to run gets somewhere.
        let gives_up = self.text.len() > 1 << 16 && self.is_interrupted();
        if kept.len() < piece.len() || gives_up { Err(fmt::Error) } else { Ok(()) }
    }
}

impl<'a> View<'a> {
    /// `repr`, cut with `…` after `max_bytes`.
    pub fn repr(&self, max_bytes: usize) -> String {
        let mut text = String::new();
        if self.write_repr(&mut Bounded { text: &mut text, max_bytes, interrupt: None }).is_err() {
            text.push('…');
        }
        text
    }

    /// `texto`: as `repr`, but a text at the top stands unquoted.
    pub(crate) fn write_shown(&self, out: &mut Bounded<'_>) -> fmt::Result {
        let mut top = *self;
        while let Type::Optional(_) = top.ty()
            && let Some((_, content)) = top.children().next()
        {
            top = content;
        }
        match top.ty() {
            Type::Text => out.write_str(text::bytes(top.words, top.slots[0]).as_str()),
            _ => top.write_repr(out),
        }
    }

    pub(crate) fn write_repr(&self, out: &mut Bounded<'_>) -> fmt::Result {
        let mut printer = Printer { out, tasks: Vec::new(), path: FxHashSet::default() };
        printer.begin(*self)?;
        while let Some(task) = printer.tasks.pop() {
            printer.perform(task)?;
        }
        Ok(())
    }
}

enum Task<'a> {
    /// A map's value, whose key has just been written.
    Value(View<'a>),
    Rest {
        children: Children<'a>,
        close: &'static str,
    },
}

struct Printer<'a, 'b, 'c> {
    out: &'b mut Bounded<'c>,
    tasks: Vec<Task<'a>>,
    /// The objects that are open.
    path: FxHashSet<u64>,
}

impl<'a> Printer<'a, '_, '_> {
    fn perform(&mut self, task: Task<'a>) -> fmt::Result {
        let (mut children, close) = match task {
            Task::Value(value) => return self.out.write_str(": ").and_then(|()| self.begin(value)),
            Task::Rest { children, close } => (children, close),
        };
        let Some((step, child)) = children.next() else {
            if let Some(object) = children.parent.identity() {
                self.path.remove(&object);
            }
            return self.out.write_str(close);
        };
        if children.index > 1 {
            self.out.write_str(", ")?;
        }
        self.tasks.push(Task::Rest { children, close });
        match step {
            Step::Field(name) if !name.is_empty() => write!(self.out, "{name}: ")?,
            Step::Key(key) => {
                self.tasks.push(Task::Value(child));
                return self.begin(key);
            }
            _ => {}
        }
        self.begin(child)
    }

    /// Writes a plain value, or the opening of one that has parts.
    fn begin(&mut self, value: View<'a>) -> fmt::Result {
        let out = &mut *self.out;
        if value.identity().is_some_and(|object| !self.path.insert(object)) {
            return out.write_str("<ciclo>");
        }
        let word = value.slots.first().copied().unwrap_or_default();
        let (open, close) = match value.ty() {
            Type::Unit | Type::Cell(_) => return out.write_str("()"),
            Type::Integer => return out.write_str(itoa::Buffer::new().format(word as i64)),
            Type::Real => return write!(out, "{}", RealRepr(f64::from_bits(word))),
            Type::Boolean => return out.write_str(if word == 0 { "falso" } else { "verdadeiro" }),
            Type::Text => return write_quoted(out, text::bytes(value.words, word).as_str()),
            Type::Range => return write_range(out, value.slots),
            Type::Function { .. } => {
                let name = value.image.name_at(word::entry(function_of(value.words, word)));
                return write!(out, "<funcao {name}>");
            }
            Type::Optional(_) if word == 0 => return out.write_str("nulo"),
            Type::Map(..) if value.child_count() == 0 => return out.write_str("[:]"),
            Type::Optional(_) => ("", ""),
            Type::Tuple(_) => ("(", ")"),
            Type::List(_) | Type::Map(..) => ("[", "]"),
            Type::Set(_) => ("conjunto([", "])"),
            Type::Record { name, .. } => out.write_str(name).map(|()| ("(", ")"))?,
            Type::Enum { name, variants } => {
                write!(out, "{name}.{}", variants[value.variant()].name)?;
                if value.child_count() == 0 { ("", "") } else { ("(", ")") }
            }
        };
        self.tasks.try_reserve(3).map_err(|_| fmt::Error)?;
        self.tasks.push(Task::Rest { children: value.children(), close });
        out.write_str(open)
    }
}

/// Displays a real as `repr` does.
pub struct RealRepr(pub f64);

impl fmt::Display for RealRepr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            f64::INFINITY => f.write_str("INFINITO"),
            f64::NEG_INFINITY => f.write_str("-INFINITO"),
            x => fmt::Debug::fmt(&x, f),
        }
    }
}

pub fn write_quoted(out: &mut impl Write, text: &str) -> fmt::Result {
    out.write_char('"')?;
    let mut written = 0;
    for (at, c) in text.char_indices() {
        let escape = match c {
            '\n' => "\\n",
            '\r' => "\\r",
            '\t' => "\\t",
            '\0' => "\\0",
            '\\' => "\\\\",
            '"' => "\\\"",
            '$' if text[at + 1..].starts_with('{') => "\\$",
            _ if c.is_control() => "",
            _ => continue,
        };
        out.write_str(&text[written..at])?;
        written = at + c.len_utf8();
        match escape {
            "" => write!(out, "\\u{{{:X}}}", u32::from(c))?,
            _ => out.write_str(escape)?,
        }
    }
    out.write_str(&text[written..])?;
    out.write_char('"')
}

fn write_range(out: &mut impl Write, slots: &[u64]) -> fmt::Result {
    let [start, end, inclusive, step] = [0, 1, 2, 3].map(|offset| slots[offset] as i64);
    match step {
        1 => write!(out, "{start}..{}{end}", if inclusive == 0 { "" } else { "=" }),
        2.. => write!(out, "({start}..={end}).passo({step})"),
        -1 => write!(out, "({end}..={start}).invertido()"),
        _ => write!(out, "({end}..={start}).invertido().passo({})", -step),
    }
}
