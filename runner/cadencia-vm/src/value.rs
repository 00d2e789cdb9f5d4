//! Values outside the interpreter: owned ones, and views of owned or live ones.
#![allow(unused_variables)]

use std::sync::Arc;

use crate::{Image, Type, TypeId};

/// A value with a small heap of its own. It can be given to any VM, of any image, that expects a
/// type of the same shape; a function only to a VM of its own image.
#[derive(Clone, Debug)]
pub struct Value {}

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
        todo!()
    }

    pub fn view(&self) -> View<'_> {
        todo!()
    }
}

/// A borrowed value, in a [`Value`] or in a stopped VM.
#[derive(Clone, Copy)]
pub struct View<'a> {
    image: &'a Arc<Image>,
}

/// The top of a value. [`View::children`] has the rest.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape<'a> {
    Unit,
    Integer(i64),
    Real(f64),
    Boolean(bool),
    Text(std::borrow::Cow<'a, str>),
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

/// The first place where two values differ.
pub struct Difference<'a> {
    /// Such as `.contas[2].saldo`; empty at the top.
    pub path: String,
    /// What each has there. `None` where an item or key is missing.
    pub left: Option<View<'a>>,
    pub right: Option<View<'a>>,
}

impl<'a> View<'a> {
    pub fn type_id(&self) -> TypeId {
        todo!()
    }

    pub fn ty(&self) -> &'a Type {
        self.image.ty(self.type_id())
    }

    pub fn shape(&self) -> Shape<'a> {
        todo!()
    }

    pub fn child_count(&self) -> usize {
        todo!()
    }

    pub fn children(&self) -> impl Iterator<Item = (Step<'a>, View<'a>)> + use<'a> {
        std::iter::empty()
    }

    /// `repr`, cut with `…` after about `max_bytes`.
    pub fn repr(&self, max_bytes: usize) -> String {
        todo!()
    }

    /// `None` if an assertion would call them equal. Both must have one type in one image.
    pub fn first_difference(&self, other: &View<'a>) -> Option<Difference<'a>> {
        todo!()
    }

    /// A deep copy.
    pub fn to_value(&self) -> Value {
        todo!()
    }
}
