//! The library functions that are written in Rust.
//!
//! A native reads its arguments by slot, and gives its result word by word. It may allocate freely,
//! since nothing moves while it runs. One that notices the interrupt gives up before it has had any
//! effect, and runs again from the start if the VM is resumed.

mod assertions;
mod json;
mod list;
mod numbers;
mod patterns;
mod sort;
mod text;
mod time;
mod world;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use prova_messages::{Message, runtime};

pub use self::text::of_ascii;
pub use self::world::{Capture, World, execution};
use crate::code::layout::LayoutId;
use crate::fault::{Cause, Fault};
use crate::heap::text::{Bytes, bytes};
use crate::heap::{Heap, Space};
use crate::value::repr::Bounded;
use crate::{Host, Image, Interrupt, Native, Request, Site, Stop, Stream, Type, TypeId, View};

type Outcome = Result<(), Fault>;

/// Buffers that natives reuse.
#[derive(Clone, Default)]
pub struct Scratch {
    pub results: Vec<u64>,
    text: String,
}

impl Scratch {
    /// In words.
    pub fn capacity(&self) -> usize {
        self.text.capacity() / 8
    }
}

/// One call of a native.
pub struct Call<'a> {
    pub image: &'a Arc<Image>,
    pub heap: &'a mut Heap,
    /// The arguments' slots, and whatever follows them.
    pub args: &'a [u64],
    /// The function type of this call. For [`show`], the type of its argument.
    pub ty: TypeId,
    pub scratch: &'a mut Scratch,
    pub world: &'a mut World,
    pub host: &'a mut dyn Host,
    pub interrupt: &'a Interrupt,
    pub find_caller: &'a dyn Fn() -> Option<Site>,
}

pub fn run(native: Native, call: &mut Call<'_>) -> Outcome {
    use Native as N;
    match native {
        N::Print => world::print(call, Stream::Stdout),
        N::PrintError => world::print(call, Stream::Stderr),
        N::ReadLine => world::read_line(call),
        N::ReadInput => call.forward(|[]| Request::ReadInput),
        N::Repr => call.give_written(|call, out| call.view(0).write_repr(out)),
        N::Copy => copy(call),
        N::Fail => fail(call),
        N::FailNoArm => Err(Fault::argument(runtime::no_arm_left())),
        N::Character => text::character(call),

        N::IntPower => numbers::power(call),
        N::IntInBase => numbers::in_base(call),
        N::RealPower => call.give_real(call.real(0).powf(call.real(1))),
        N::RealExp => call.give_real(call.real(0).exp()),
        N::RealLn => call.give_real(call.real(0).ln()),
        N::RealSin => call.give_real(call.real(0).sin()),
        N::RealCos => call.give_real(call.real(0).cos()),
        N::RealTan => call.give_real(call.real(0).tan()),
        N::RealAtan2 => call.give_real(call.real(0).atan2(call.real(1))),
        N::RealTruncate => numbers::to_integer(call, "truncar", |x| x),
        N::RealFloor => numbers::to_integer(call, "piso", f64::floor),
        N::RealCeiling => numbers::to_integer(call, "teto", f64::ceil),
        N::RealRound => numbers::to_integer(call, "arredondar", f64::round),
        N::RealFormat => numbers::format(call),
        N::RangeContains => numbers::range_contains(call),
        N::RangeReversed => numbers::range_reversed(call),
        N::RangeStep => numbers::range_step(call),

        N::TextSlice => text::slice(call),
        N::TextLines => text::pieces(call, |text, give| text.lines().try_for_each(give)),
        N::TextWords => text::pieces(call, |text, give| text.split_whitespace().try_for_each(give)),
        N::TextSplit => text::split(call),
        N::TextContains => call.give(text::find(call).is_some()),
        N::TextStartsWith => call.give(call.text(0).starts_with(&call.text(1))),
        N::TextEndsWith => call.give(call.text(0).ends_with(&call.text(1))),
        N::TextIndexOf => text::index_of(call),
        N::TextLastIndexOf => text::last_index_of(call),
        N::TextCount => text::count(call),
        N::TextReplace => text::replace(call),
        N::TextUpper => text::change_case(call, str::to_uppercase),
        N::TextLower => text::change_case(call, str::to_lowercase),
        N::TextTrim => text::trim(call, true, true),
        N::TextTrimStart => text::trim(call, true, false),
        N::TextTrimEnd => text::trim(call, false, true),
        N::TextRepeat => text::repeat(call),
        N::TextReversed => text::reversed(call),
        N::TextToInt => numbers::parse_integer(call),
        N::TextToReal => numbers::parse_real(call),
        N::TextCode => text::code(call),
        N::TextIsLetter => text::all(call, char::is_alphabetic),
        N::TextIsDigit => text::all(call, |c| c.is_ascii_digit()),
        N::TextIsSpace => text::all(call, char::is_whitespace),

        N::ListExtend => list::extend(call),
        N::ListInsert => list::insert(call),
        N::ListRemoveAt => list::remove_at(call),
        N::ListClear => list::clear(call),
        N::ListSlice => list::slice(call),
        N::ListReversed => list::reversed(call),
        N::ListSorted => sort::sorted(call, call.args[0], call.args[1] != 0),
        N::ListSortedByKeys => sort::sorted(call, call.args[1], call.args[2] != 0),
        N::ListSum => list::sum(call),
        N::ListJoin => list::join(call),
        N::MapRemove | N::SetRemove => list::remove_key(call),
        N::MapClear | N::SetClear => list::clear_keys(call),

        N::Assert => assertions::holds(call),
        N::AssertEq => assertions::equal(call),
        N::AssertNe => assertions::unequal(call),
        N::AssertNear => assertions::near(call),
        N::AssertFile => {
            assertions::golden(call, |[actual, golden]| Request::CompareFile { actual, golden })
        }
        N::AssertFolder => {
            assertions::golden(call, |[actual, golden]| Request::CompareFolder { actual, golden })
        }
        N::FailComparison => assertions::comparison(call),
        N::FailHole => assertions::hole(call),
        N::FailOtherError => assertions::other_error(call),
        N::FailNoError => assertions::no_error(call),
        N::Ignore => Err(Stop::Ignored(call.string(0)?).into()),
        N::Assume if call.args[0] == 0 => Err(Stop::Discarded.into()),
        N::Assume => Ok(()),
        N::ExpectFailure => call.forward(|[reason]| Request::ExpectFailure { reason }),
        N::Run | N::ListRemoveFirst | N::ListRemoveLast => {
            unreachable!("the VM does {native:?} itself")
        }
        N::Resource => call.forward(|[path]| Request::Resource { path }),
        N::Profile => call.forward(|[]| Request::Profile),
        N::Glob => call.forward(|[pattern]| Request::Glob { pattern }),
        N::ProjectRoot => call.forward(|[]| Request::ProjectRoot),

        N::FileRead => call.forward(|[path]| Request::ReadFile { path }),
        N::FileWrite => call.forward(|[path, text]| Request::WriteFile { path, text }),
        N::FileAppend => call.forward(|[path, text]| Request::AppendFile { path, text }),
        N::FileExists => call.forward(|[path]| Request::Exists { path }),
        N::FileIsRegular => call.forward(|[path]| Request::IsFile { path }),
        N::FileIsFolder => call.forward(|[path]| Request::IsFolder { path }),
        N::FileIsLink => call.forward(|[path]| Request::IsLink { path }),
        N::FileList => call.forward(|[path]| Request::List { path }),
        N::FileCreateFolder => call.forward(|[path]| Request::CreateFolder { path }),
        N::FileRemove => call.forward(|[path]| Request::RemoveFile { path }),
        N::FileRemoveFolder => call.forward(|[path]| Request::RemoveFolder { path }),
        N::FileMove => call.forward(|[from, to]| Request::Move { from, to }),
        N::FileCopy => call.forward(|[from, to]| Request::Copy { from, to }),
        N::FileCreateLink => call.forward(|[target, path]| Request::CreateLink { target, path }),
        N::FileParent => call.give_text(world::split_path(&call.string(0)?).0),
        N::FileName => call.give_text(world::split_path(&call.string(0)?).1),
        N::FileAbsolute => call.forward(|[path]| Request::Absolute { path }),

        N::Arguments => call.forward(|[]| Request::Arguments),
        N::Variable => call.forward(|[name]| Request::Variable { name }),
        N::SetVariable => world::set_variable(call),
        N::Exit => Err(Cause::Exit(call.int(0)).into()),
        N::Execute => world::execute(call),

        N::Now => call.forward(|[]| Request::Now),
        N::Sleep => time::sleep(call),
        N::TimeFormat => time::format(call),
        N::TimeParse => time::parse(call),
        N::RandomInt => world::random_integer(call),
        N::RandomReal => world::random_real(call),

        N::RegexMatches => patterns::matches(call),
        N::RegexCapture => patterns::capture(call),
        N::RegexAll => patterns::all(call),
        N::RegexReplace => patterns::replace(call),
        N::JsonParse => json::parse(call),
        N::JsonGenerate => json::generate(call),
    }
}

/// `texto(v)`.
pub fn show(call: &mut Call<'_>) -> Outcome {
    match call.image.ty(call.ty) {
        Type::Text => call.give(call.args[0]),
        Type::Integer => call.give_text(itoa::Buffer::new().format(call.int(0))),
        _ => call.give_written(|call, out| call.view_of(call.ty, call.args).write_shown(out)),
    }
}

fn fail(call: &Call<'_>) -> Outcome {
    afford_copies(call.text(0).len() + call.text(1).len())?;
    Err(Fault::error(call.text(1).as_str(), Message::verbatim(call.string(0)?)))
}

fn copy(call: &mut Call<'_>) -> Outcome {
    let types = &call.image.types;
    let layout = types.value(call.result_type());
    call.scratch.results.extend_from_slice(&call.args[..layout.width()]);
    call.heap.deep_copy(&types.layouts, layout, &mut call.scratch.results)
}

impl<'a> Call<'a> {
    fn int(&self, slot: usize) -> i64 {
        self.args[slot] as i64
    }

    fn int_within(
        &self,
        slot: usize,
        name: &str,
        allowed: RangeInclusive<i64>,
    ) -> Result<usize, Fault> {
        match (self.int(slot), allowed.into_inner()) {
            (n, (low, high)) if (low..=high).contains(&n) => Ok(n as usize),
            (n, (0, i64::MAX)) => Err(Fault::argument(runtime::negative_argument(name, n))),
            (n, (low, high)) => {
                Err(Fault::argument(runtime::argument_out_of_range(name, n, low, high)))
            }
        }
    }

    /// The arguments `inicio` and `fim` of a `fatia`, within a length.
    fn clamped_bounds(&self, len: usize) -> std::ops::Range<usize> {
        let [start, end] = [1, 2].map(|slot| (self.int(slot).max(0) as usize).min(len));
        start..end.max(start)
    }

    fn real(&self, slot: usize) -> f64 {
        f64::from_bits(self.args[slot])
    }

    fn text(&self, slot: usize) -> Bytes<'_> {
        bytes(&self.heap.words, self.args[slot])
    }

    fn string(&self, slot: usize) -> Result<String, Fault> {
        self.text(slot).to_string()
    }

    fn space(&self) -> Space<'_> {
        self.heap.space(&self.image.types.layouts)
    }

    fn result_type(&self) -> TypeId {
        self.image.types.signature(self.ty).1
    }

    /// The item layout of the list, or optional list, that this call gives.
    fn result_items(&self) -> LayoutId {
        let list = match self.image.ty(self.result_type()) {
            Type::Optional(list) => *list,
            _ => self.result_type(),
        };
        self.image.types.content_id(list, 0)
    }

    /// The first slot of the parameter with this index.
    fn slot_of(&self, parameter: usize) -> usize {
        let types = &self.image.types;
        types.signature(self.ty).0[..parameter].iter().map(|ty| types.width(*ty)).sum()
    }

    /// The argument for the parameter with this index.
    fn view(&self, parameter: usize) -> View<'_> {
        let ty = self.image.types.signature(self.ty).0[parameter];
        self.view_of(ty, &self.args[self.slot_of(parameter)..])
    }

    fn view_of<'b>(&'b self, ty: TypeId, slots: &'b [u64]) -> View<'b> {
        View::new(self.image, &self.heap.words, ty, slots)
    }

    fn give(&mut self, word: impl Into<u64>) -> Outcome {
        self.scratch.results.push(word.into());
        Ok(())
    }

    fn give_real(&mut self, x: f64) -> Outcome {
        self.give(x.to_bits())
    }

    /// An `Inteiro?` or a `Real?`.
    fn give_optional(&mut self, word: Option<u64>) -> Outcome {
        self.give(word.is_some())?;
        self.give(word.unwrap_or(0))
    }

    fn give_null(&mut self) -> Outcome {
        self.scratch.results.resize(self.image.types.width(self.result_type()), 0);
        Ok(())
    }

    fn give_text(&mut self, text: impl AsRef<[u8]>) -> Outcome {
        let text = self.heap.new_text(text)?;
        self.give(text)
    }

    fn give_texts(&mut self, texts: &[impl AsRef<[u8]>]) -> Outcome {
        let texts =
            texts.iter().map(|text| self.heap.new_text(text)).collect::<Result<Vec<_>, _>>()?;
        let list = self.heap.new_list(self.result_items(), texts.len(), &texts)?;
        self.give(list)
    }

    fn give_written(
        &mut self,
        write: impl FnOnce(&Self, &mut Bounded<'_>) -> fmt::Result,
    ) -> Outcome {
        self.with_written(write, |call, text| call.give_text(text))
    }

    /// Writes a text within the limits, and then uses it.
    fn with_written(
        &mut self,
        write: impl FnOnce(&Self, &mut Bounded<'_>) -> fmt::Result,
        then: impl FnOnce(&mut Self, &str) -> Outcome,
    ) -> Outcome {
        let mut text = std::mem::take(&mut self.scratch.text);
        let mut out = Bounded {
            text: &mut text,
            max_bytes: self.heap.room(),
            interrupt: Some(self.interrupt),
        };
        write(self, &mut out).map_err(|_| out.fault())?;
        let outcome = then(self, &text);
        if text.capacity() <= 1 << 20 {
            text.clear();
            self.scratch.text = text;
        }
        outcome
    }

    fn check_interrupt(&self) -> Outcome {
        if self.interrupt.is_raised() { Err(Stop::Interrupted.into()) } else { Ok(()) }
    }

    /// An empty vector for work on the side, within the limit on memory.
    fn vector<T>(&self, capacity: usize) -> Result<Vec<T>, Fault> {
        if capacity.saturating_mul(size_of::<T>()) / 2 > self.heap.room() {
            return Err(Fault::memory());
        }
        let mut vector = Vec::new();
        vector.try_reserve_exact(capacity)?;
        Ok(vector)
    }
}

/// Asks the system for room for a few copies of a long text, and gives it back. This goes before
/// code that is not ours, which would abort the process if it were refused.
#[inline]
fn afford_copies(len: usize) -> Outcome {
    if len > 1 << 20 {
        let mut room = Vec::<u8>::new();
        room.try_reserve_exact(len.saturating_mul(4))?;
        std::hint::black_box(room);
    }
    Ok(())
}

/// A short `repr` of a text, for a message.
fn quoted(text: &str) -> String {
    let mut quoted = String::new();
    let mut out = Bounded { text: &mut quoted, max_bytes: 200, interrupt: None };
    if crate::value::repr::write_quoted(&mut out, text).is_err() {
        quoted.push('…');
    }
    quoted
}
