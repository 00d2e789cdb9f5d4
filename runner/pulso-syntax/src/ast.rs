//! Typed views of [`Node`]s. Any part may be missing, since any text gives a tree.
//!
//! Where the grammar needs an expression, a type or a pattern and the text has none, the tree holds
//! an `Error` one, often empty, and the parser has already reported it.

use std::borrow::Cow;

use rowan::TextRange;

use crate::{Element, Kind, Node, Token};

pub trait AstNode<'a>: Copy {
    fn cast(node: Node<'a>) -> Option<Self>;
}

/// Declares a view for each node kind of the same name.
macro_rules! nodes {
    ($($(#[$documentation:meta])* $name:ident)*) => {$(
        $(#[$documentation])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name<'a>(Node<'a>);

        impl<'a> AstNode<'a> for $name<'a> {
            #[inline]
            fn cast(node: Node<'a>) -> Option<Self> {
                (node.kind() == Kind::$name).then_some(Self(node))
            }
        }

        impl<'a> $name<'a> {
            #[inline]
            pub fn node(self) -> Node<'a> {
                self.0
            }

            #[inline]
            pub fn range(self) -> TextRange {
                self.0.range()
            }
        }
    )*};
}

/// Declares a choice among views.
macro_rules! choice {
    ($(#[$documentation:meta])* $name:ident { $($variant:ident($node:ident),)* }) => {
        $(#[$documentation])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name<'a> { $($variant($node<'a>),)* }

        impl<'a> AstNode<'a> for $name<'a> {
            #[inline]
            fn cast(node: Node<'a>) -> Option<Self> {
                match node.kind() {
                    $(Kind::$node => Some(Self::$variant($node(node))),)*
                    _ => None,
                }
            }
        }

        impl<'a> $name<'a> {
            #[inline]
            pub fn node(self) -> Node<'a> {
                match self { $(Self::$variant(it) => it.0,)* }
            }

            #[inline]
            pub fn range(self) -> TextRange {
                self.node().range()
            }
        }
    };
}

mod expressions;
mod items;
mod operators;
mod patterns;
mod types;

pub use expressions::*;
pub use items::*;
pub use operators::*;
pub use patterns::*;
pub use types::*;

/// An identifier, or the `_` that stands where one is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name<'a>(Token<'a>);

impl<'a> Name<'a> {
    #[inline]
    pub fn cast(token: Token<'a>) -> Option<Self> {
        matches!(token.kind(), Kind::Ident | Kind::Underscore).then_some(Self(token))
    }

    /// In NFC, the form in which names are compared.
    #[inline]
    pub fn text(self) -> Cow<'a, str> {
        crate::normalize(self.0.text())
    }

    pub fn token(self) -> Token<'a> {
        self.0
    }

    pub fn range(self) -> TextRange {
        self.0.range()
    }

    pub fn is_underscore(self) -> bool {
        self.0.kind() == Kind::Underscore
    }

    pub fn is_capitalized(self) -> bool {
        self.0.text().starts_with(char::is_uppercase)
    }
}

#[inline]
fn child<'a, T: AstNode<'a>>(node: Node<'a>) -> Option<T> {
    node.children().find_map(T::cast)
}

#[inline]
fn last_child<'a, T: AstNode<'a>>(node: Node<'a>) -> Option<T> {
    node.children().rev().find_map(T::cast)
}

#[inline]
fn children<'a, T: AstNode<'a>>(node: Node<'a>) -> impl DoubleEndedIterator<Item = T> + Clone {
    node.children().filter_map(T::cast)
}

/// The first `T` after the token `marker`.
fn child_after<'a, T: AstNode<'a>>(node: Node<'a>, marker: Kind) -> Option<T> {
    let rest = node.elements().skip_while(|element| element.kind() != marker);
    rest.filter_map(Element::into_node).find_map(T::cast)
}

/// The `T`s before the token `marker`, or all of them without it.
fn children_before<'a, T: AstNode<'a>>(
    node: Node<'a>,
    marker: Kind,
) -> impl Iterator<Item = T> + Clone {
    let start = node.elements().take_while(move |element| element.kind() != marker);
    start.filter_map(Element::into_node).filter_map(T::cast)
}

#[inline]
fn names<'a>(node: Node<'a>) -> impl DoubleEndedIterator<Item = Name<'a>> + Clone {
    node.elements().filter_map(Element::into_token).filter_map(Name::cast)
}

fn name_after(node: Node<'_>, marker: Kind) -> Option<Name<'_>> {
    node.tokens().skip_while(|token| token.kind() != marker).find_map(Name::cast)
}
