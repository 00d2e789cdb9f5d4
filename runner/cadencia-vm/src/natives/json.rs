//! The module `json`. Parsing builds the program's values directly, with no tree in between.

use std::fmt::{self, Write};

use prova_messages::{Message, runtime};
use rustc_hash::FxHashSet;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::{Call, Outcome, afford_copies, quoted};
use crate::code::layout::Types;
use crate::fault::Fault;
use crate::heap::{Heap, word};
use crate::value::repr::Bounded;
use crate::{Children, Shape, Step, Type, TypeId, View};

// The variants of `Json`, as the library declares them.
const NULL: u16 = 0;
const BOOLEAN: u16 = 1;
const INTEGER: u16 = 2;
const REAL: u16 = 3;
const TEXT: u16 = 4;
const LIST: u16 = 5;
const OBJECT: u16 = 6;

/// The parser's own limit.
const MAX_DEPTH: usize = 127;

pub fn parse(call: &mut Call<'_>) -> Outcome {
    afford_copies(call.text(0).len())?;
    let text = call.string(0)?;
    let text = text.strip_prefix('\u{FEFF}').unwrap_or(&text);
    let json = call.result_type();
    let mut builder = Builder { heap: call.heap, types: &call.image.types, json, fault: None };
    let mut parser = serde_json::Deserializer::from_str(text);
    match builder.deserialize(&mut parser).and_then(|value| parser.end().map(|()| value)) {
        Ok(value) => call.give(value),
        Err(error) => Err(builder.fault.unwrap_or_else(|| Fault::argument(explain(text, &error)))),
    }
}

/// The parser speaks English and counts bytes.
fn explain(text: &str, error: &serde_json::Error) -> Message {
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let (before, after) = line.split_at(line.floor_char_boundary(error.column().saturating_sub(1)));
    let cause = if error.is_eof() {
        runtime::json_ends_early()
    } else if error.to_string().starts_with("recursion limit") {
        runtime::json_too_deep(MAX_DEPTH)
    } else if error.to_string().starts_with("number out of range") {
        runtime::json_number_too_large()
    } else {
        let found = after.chars().next().filter(|_| error.column() > 0).unwrap_or('\n');
        runtime::json_unexpected(quoted(&found.to_string()))
    };
    runtime::bad_json(error.line(), before.chars().count() + 1, cause)
}

struct Builder<'a> {
    heap: &'a mut Heap,
    types: &'a Types,
    json: TypeId,
    /// Why it gave up, if not for the text's sake.
    fault: Option<Fault>,
}

impl Builder<'_> {
    fn attempt<T, E: de::Error>(
        &mut self,
        work: impl FnOnce(&mut Heap) -> Result<T, Fault>,
    ) -> Result<T, E> {
        work(self.heap).map_err(|fault| {
            self.fault = Some(fault);
            E::custom("")
        })
    }

    fn wrap<E: de::Error>(&mut self, variant: u16, content: u64) -> Result<u64, E> {
        let layout = self.types.content_id(self.json, variant);
        self.attempt(|heap| heap.new_object(layout, variant, &[content]))
    }

    /// The layout of the items or entries of a variant's collection.
    fn content(&self, variant: u16) -> u32 {
        let Type::Enum { variants, .. } = self.types.get(self.json) else {
            unreachable!("Json is an enum")
        };
        self.types.content_id(variants[usize::from(variant)].fields[0].ty, 0)
    }
}

impl<'de> DeserializeSeed<'de> for &mut Builder<'_> {
    type Value = u64;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<u64, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Builder<'_> {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E: de::Error>(self) -> Result<u64, E> {
        Ok(word::bare_variant(NULL))
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<u64, E> {
        self.wrap(BOOLEAN, flag.into())
    }

    fn visit_i64<E: de::Error>(self, n: i64) -> Result<u64, E> {
        self.wrap(INTEGER, n as u64)
    }

    fn visit_u64<E: de::Error>(self, n: u64) -> Result<u64, E> {
        if i64::try_from(n).is_ok() { self.wrap(INTEGER, n) } else { self.visit_f64(n as f64) }
    }

    fn visit_f64<E: de::Error>(self, x: f64) -> Result<u64, E> {
        self.wrap(REAL, x.to_bits())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<u64, E> {
        let text = self.attempt(|heap| heap.new_text(text))?;
        self.wrap(TEXT, text)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<u64, A::Error> {
        let layout = self.content(LIST);
        let list = self.attempt(|heap| heap.new_list(layout, 0, &[]))?;
        while let Some(item) = items.next_element_seed(&mut *self)? {
            self.attempt(|heap| heap.push(list, &[item]))?;
        }
        self.wrap(LIST, list)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<u64, A::Error> {
        let (layout, layouts) = (self.content(OBJECT), &self.types.layouts);
        let map = self.attempt(|heap| heap.new_map(layout))?;
        while let Some((name, value)) = next_entry(&mut entries, self)? {
            let name = self.heap.words[name as usize + 1];
            self.attempt(|heap| heap.insert(layouts, map, &[name], &[value]))?;
        }
        self.wrap(OBJECT, map)
    }
}

/// The name comes wrapped, as a `Json.Texto`.
fn next_entry<'de, A: MapAccess<'de>>(
    entries: &mut A,
    builder: &mut Builder<'_>,
) -> Result<Option<(u64, u64)>, A::Error> {
    let Some(name) = entries.next_key_seed(&mut *builder)? else { return Ok(None) };
    Ok(Some((name, entries.next_value_seed(builder)?)))
}

pub fn generate(call: &mut Call<'_>) -> Outcome {
    let indent = call.int_within(1, "recuo", 0..=100)?;
    let mut problem = None;
    let outcome = call.give_written(|call, out| {
        let mut writer = Writer {
            out,
            indent,
            open: Vec::new(),
            path: FxHashSet::default(),
            problem: &mut problem,
        };
        writer.write(call.view(0))
    });
    problem.map_or(outcome, |message| Err(Fault::argument(message)))
}

struct Writer<'a, 'b, 'c> {
    out: &'b mut Bounded<'c>,
    indent: usize,
    /// The rest of each list or object that is open, and its closing bracket.
    open: Vec<(Children<'a>, char)>,
    path: FxHashSet<u64>,
    problem: &'b mut Option<Message>,
}

impl<'a> Writer<'a, '_, '_> {
    fn write(&mut self, json: View<'a>) -> fmt::Result {
        self.begin(json)?;
        while let Some((mut children, close)) = self.open.pop() {
            let Some((step, child)) = children.next() else {
                self.path.remove(&children.parent.slots[0]);
                if children.index > 0 {
                    self.break_line()?;
                }
                self.out.write_char(close)?;
                continue;
            };
            self.out.write_str(if children.index > 1 { "," } else { "" })?;
            self.open.push((children, close));
            self.break_line()?;
            if let Step::Key(name) = step {
                self.plain(name)?;
                self.out.write_str(if self.indent > 0 { ": " } else { ":" })?;
            }
            self.begin(child)?;
        }
        Ok(())
    }

    fn begin(&mut self, json: View<'a>) -> fmt::Result {
        let Some((_, content)) = json.children().next() else { return self.out.write_str("null") };
        let (open, close) = match content.ty() {
            Type::List(_) => ('[', ']'),
            Type::Map(..) => ('{', '}'),
            _ => return self.plain(content),
        };
        if !self.path.insert(content.slots[0]) {
            return self.refuse(runtime::json_cycle());
        }
        self.open.push((content.children(), close));
        self.out.write_char(open)
    }

    fn plain(&mut self, value: View<'a>) -> fmt::Result {
        match value.shape() {
            Shape::Boolean(flag) => write!(self.out, "{flag}"),
            Shape::Text(text) => {
                afford_copies(text.len()).map_err(|_| fmt::Error)?;
                self.out.write_str(&serde_json::to_string(&text).map_err(|_| fmt::Error)?)
            }
            Shape::Real(x) if !x.is_finite() => {
                self.refuse(runtime::json_cannot_hold(value.repr(20)))
            }
            _ => value.write_repr(self.out),
        }
    }

    fn break_line(&mut self) -> fmt::Result {
        if self.indent > 0 {
            self.out.write_char('\n')?;
            for _ in 0..self.open.len() {
                write!(self.out, "{:1$}", "", self.indent)?;
            }
        }
        Ok(())
    }

    fn refuse(&mut self, problem: Message) -> fmt::Result {
        *self.problem = Some(problem);
        Err(fmt::Error)
    }
}
