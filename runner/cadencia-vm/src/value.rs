//! Values outside the interpreter: owned ones, and views of owned or live ones.

mod difference;
pub(crate) mod repr;
mod view;

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

pub use self::difference::Difference;
pub use self::repr::RealRepr;
pub use self::view::{Children, Shape, Step, View};
use crate::fault::Fault;
use crate::heap::{Heap, word};
use crate::{Image, Type, TypeId};

pub(crate) type Slots = SmallVec<[u64; 4]>;

/// A value with a small heap of its own. It can be given to any VM, of any image, that expects a
/// type of the same shape; a function only to a VM of its own image.
#[derive(Clone)]
pub struct Value {
    image: Arc<Image>,
    ty: TypeId,
    slots: Slots,
    words: Box<[u64]>,
}

/// What to build a value from.
#[derive(Clone, Copy, Debug)]
pub enum Parts<'a> {
    Integer(i64),
    Real(f64),
    Boolean(bool),
    Text(&'a str),
    /// `start..end`.
    Range(i64, i64),
    /// The items of a tuple, list or set; a record's fields; a map's keys and values in turn; an
    /// optional's content; or none, for `nulo` and `()`.
    Items(&'a [Value]),
    Variant(usize, &'a [Value]),
}

impl Value {
    /// Panics if the parts are not those of `ty`.
    pub fn new(image: &Arc<Image>, ty: TypeId, parts: Parts<'_>) -> Self {
        let mut heap = Heap::new(usize::MAX);
        let slots = build(&mut heap, image, ty, parts).expect("there is memory for a value");
        assert_eq!(slots.len(), image.types.width(ty), "the parts are those of the type");
        Self { image: Arc::clone(image), ty, slots, words: heap.words.into() }
    }

    /// The bytes of its own heap.
    pub fn footprint(&self) -> usize {
        size_of_val(&*self.words)
    }

    pub fn view(&self) -> View<'_> {
        View::new(&self.image, &self.words, self.ty, &self.slots)
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.view().repr(1024))
    }
}

fn build(heap: &mut Heap, image: &Image, ty: TypeId, parts: Parts<'_>) -> Result<Slots, Fault> {
    let (variant, items) = match parts {
        Parts::Integer(n) => return Ok(smallvec![n as u64]),
        Parts::Real(x) => return Ok(smallvec![x.to_bits()]),
        Parts::Boolean(flag) => return Ok(smallvec![flag.into()]),
        Parts::Text(text) => return Ok(smallvec![heap.new_text(text)?]),
        Parts::Range(start, end) => return Ok(smallvec![start as u64, end as u64, 0, 1]),
        Parts::Items(items) => (0, items),
        Parts::Variant(variant, fields) => (variant as u16, fields),
    };
    let types = &image.types;
    let mut run = Slots::new();
    for item in items {
        run.extend(item.view().copy_into(heap, image)?);
    }
    let reference = match image.ty(ty) {
        Type::Optional(_) if items.is_empty() => return Ok(smallvec![0; types.width(ty)]),
        Type::Optional(inner) if types.needs_flag(*inner) => {
            return Ok([1].into_iter().chain(run).collect());
        }
        Type::Enum { .. } if items.is_empty() => word::bare_variant(variant),
        Type::Record { .. } | Type::Enum { .. } => {
            assert_eq!(run.len(), types.content(ty, variant).width(), "all fields are given");
            heap.new_object(types.content_id(ty, variant), variant, &run)?
        }
        Type::List(_) => heap.new_list(types.content_id(ty, 0), items.len(), &run)?,
        collection @ (Type::Set(_) | Type::Map(..)) => {
            let (map, entry) = (heap.new_map(types.content_id(ty, 0))?, types.content(ty, 0));
            let count = items.len() / if matches!(collection, Type::Set(_)) { 1 } else { 2 };
            for index in 0..count {
                let pair = &run[index * (entry.width() - 1)..];
                heap.insert(&types.layouts, map, pair, &pair[entry.key_width..])?;
            }
            map
        }
        _ => return Ok(run),
    };
    Ok(smallvec![reference])
}
