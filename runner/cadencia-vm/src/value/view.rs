//! Walks a value by its type, wherever it lives.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Slots, Value};
use crate::fault::Fault;
use crate::heap::map::Entries;
use crate::heap::text::{self, Bytes};
use crate::heap::{Heap, Space, compare, copy, list, variant_of};
use crate::{Field, Image, Interrupt, Type, TypeId};

/// A borrowed value, in a [`Value`] or in a stopped VM.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) image: &'a Arc<Image>,
    pub(crate) words: &'a [u64],
    ty: TypeId,
    pub(crate) slots: &'a [u64],
}

/// The top of a value. [`View::children`] has the rest.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape<'a> {
    Unit,
    Integer(i64),
    Real(f64),
    Boolean(bool),
    Text(Cow<'a, str>),
    Range,
    Null,
    /// An optional with one child.
    Present,
    Tuple,
    List,
    Set,
    Map,
    Record,
    Variant(usize),
    Function,
}

/// The way from a value to one of its children.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    /// Of a list or set.
    Index(usize),
    /// Of a tuple.
    Position(usize),
    Field(&'a str),
    Key(View<'a>),
    /// Of an optional.
    Content,
}

impl<'a> View<'a> {
    /// The value at the start of `slots`, or the content of the cell there.
    pub(crate) fn new(
        image: &'a Arc<Image>,
        words: &'a [u64],
        ty: TypeId,
        slots: &'a [u64],
    ) -> Self {
        let (ty, slots) = match image.ty(ty) {
            Type::Cell(content) => (*content, &words[slots[0] as usize + 1..]),
            _ => (ty, slots),
        };
        Self { image, words, ty, slots: &slots[..image.types.width(ty)] }
    }

    pub(crate) fn part(&self, ty: TypeId, slots: &'a [u64]) -> Self {
        Self::new(self.image, self.words, ty, slots)
    }

    pub(crate) fn space(&self) -> Space<'a> {
        Space { words: self.words, layouts: &self.image.types.layouts, interrupt: None }
    }

    /// The image whose table has its type.
    pub fn image(&self) -> &'a Image {
        self.image
    }

    pub fn type_id(&self) -> TypeId {
        self.ty
    }

    pub fn ty(&self) -> &'a Type {
        self.image.ty(self.ty)
    }

    pub fn shape(&self) -> Shape<'a> {
        let word = self.slots.first().copied().unwrap_or_default();
        match self.ty() {
            Type::Unit | Type::Cell(_) => Shape::Unit,
            Type::Integer => Shape::Integer(word as i64),
            Type::Real => Shape::Real(f64::from_bits(word)),
            Type::Boolean => Shape::Boolean(word != 0),
            Type::Text => Shape::Text(match text::bytes(self.words, word) {
                Bytes::Long(bytes) => String::from_utf8_lossy(bytes),
                short => short.as_str().to_owned().into(),
            }),
            Type::Range => Shape::Range,
            Type::Tuple(_) => Shape::Tuple,
            Type::Optional(_) if word == 0 => Shape::Null,
            Type::Optional(_) => Shape::Present,
            Type::List(_) => Shape::List,
            Type::Set(_) => Shape::Set,
            Type::Map(..) => Shape::Map,
            Type::Record { .. } => Shape::Record,
            Type::Enum { .. } => Shape::Variant(self.variant()),
            Type::Function { .. } => Shape::Function,
        }
    }

    pub(crate) fn variant(&self) -> usize {
        variant_of(self.words, self.slots[0]).into()
    }

    /// Of a record, or of an enum's variant.
    fn fields(&self) -> &'a [Field] {
        match self.ty() {
            Type::Record { fields, .. } => fields,
            Type::Enum { variants, .. } => &variants[self.variant()].fields,
            _ => &[],
        }
    }

    pub fn child_count(&self) -> usize {
        match self.ty() {
            Type::Tuple(items) => items.len(),
            Type::Optional(_) => usize::from(self.slots[0] != 0),
            Type::List(_) | Type::Set(_) | Type::Map(..) => list::len(self.words, self.slots[0]),
            _ => self.fields().len(),
        }
    }

    pub fn children(&self) -> Children<'a> {
        let count = self.child_count();
        let rest = match self.ty() {
            _ if count == 0 => &[],
            Type::Optional(inner) if self.image.types.needs_flag(*inner) => &self.slots[1..],
            Type::List(_) => self.space().items(self.slots[0]),
            Type::Set(_) | Type::Map(..) => self.space().entry_words(self.slots[0]),
            Type::Record { .. } | Type::Enum { .. } => self.space().fields(self.slots[0]),
            _ => self.slots,
        };
        Children { parent: *self, index: 0, count, rest }
    }

    /// Whether an assertion would call them equal. Both must have one type in one image.
    pub fn is_same(&self, other: &View<'_>) -> bool {
        let cells = &self.image.types.value(self.ty).cells;
        let same = compare::same(cells, (self.space(), self.slots), (other.space(), other.slots));
        same.expect("there is memory to compare")
    }

    /// The object that this is, if it is one that can be shared or lie on a cycle.
    pub(crate) fn identity(&self) -> Option<u64> {
        use Type::{Enum, List, Map, Record, Set};
        let is_object =
            matches!(self.ty(), List(_) | Set(_) | Map(..) | Record { .. } | Enum { .. });
        (is_object && self.child_count() > 0).then(|| self.slots[0])
    }

    /// A deep copy.
    pub fn to_value(&self) -> Value {
        self.export(None).expect("there is memory for a copy")
    }

    pub(crate) fn export(&self, interrupt: Option<&Interrupt>) -> Result<Value, Fault> {
        let (types, mut slots) = (&self.image.types, Slots::from_slice(self.slots));
        let from = Space { interrupt, ..self.space() };
        let words = copy::export(from, types.value(self.ty), &mut slots)?;
        Ok(Value { image: Arc::clone(self.image), ty: self.ty, slots, words: words.into() })
    }

    /// The slots of a deep copy in a heap of `image`.
    pub(crate) fn copy_into(&self, heap: &mut Heap, image: &Image) -> Result<Slots, Fault> {
        let mut slots = Slots::from_slice(self.slots);
        heap.import(&image.types, self.space(), self.image.types.value(self.ty), &mut slots)?;
        Ok(slots)
    }
}

/// The parts of a value, in order. Skipping the items of a list takes constant time.
#[derive(Clone)]
pub struct Children<'a> {
    pub(crate) parent: View<'a>,
    /// Of the next child.
    pub(crate) index: usize,
    count: usize,
    rest: &'a [u64],
}

impl<'a> Children<'a> {
    fn cut(&mut self, ty: TypeId) -> View<'a> {
        let child = self.parent.part(ty, self.rest);
        self.rest = &self.rest[child.slots.len()..];
        child
    }

    /// Moves to the key of the next entry.
    fn find_entry(&mut self) -> Option<()> {
        let stride = self.parent.image.types.content(self.parent.ty, 0).width();
        let mut entries = Entries { words: self.rest, stride };
        entries.next()?;
        self.rest = &self.rest[self.rest.len() - entries.words.len() - stride + 1..];
        Some(())
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = (Step<'a>, View<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let index = Some(self.index).filter(|index| *index < self.count)?;
        self.index += 1;
        let (step, ty) = match self.parent.ty() {
            Type::Tuple(items) => (Step::Position(index), items[index]),
            Type::Optional(inner) => (Step::Content, *inner),
            Type::List(item) => (Step::Index(index), *item),
            Type::Set(item) => self.find_entry().map(|()| (Step::Index(index), *item))?,
            Type::Map(key, value) => {
                self.find_entry()?;
                (Step::Key(self.cut(*key)), *value)
            }
            _ => {
                let field = &self.parent.fields()[index];
                (Step::Field(&field.name), field.ty)
            }
        };
        Some((step, self.cut(ty)))
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        let skipped = skipped.min(self.count - self.index);
        if let Type::List(item) = self.parent.ty() {
            self.rest = &self.rest[skipped * self.parent.image.types.width(*item)..];
            self.index += skipped;
        } else {
            (0..skipped).try_for_each(|_| self.next().map(drop))?;
        }
        self.next()
    }
}
