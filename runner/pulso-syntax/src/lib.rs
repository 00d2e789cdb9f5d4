//! Pulso's text to a lossless tree. It knows no types, no other file and no I/O.
//!
//! Any text gives a tree whose text is the input, byte for byte, and a mistake in one declaration
//! leaves the others whole.

pub mod ast;
mod boundary;
mod builder;
mod grammar;
mod kind;
mod lexer;
mod literal;
mod node;
mod parser;
mod text;

use std::borrow::Cow;

use prova_messages::Diagnostic;
use unicode_normalization::{UnicodeNormalization, is_nfc};

pub use ast::AstNode;
pub use kind::{DECLARATION_WORDS, Kind, RESERVED_WORDS};
pub use literal::LiteralValue;
pub use node::{Element, Elements, Node, Token};
pub use rowan::{GreenNode, GreenNodeData, TextRange, TextSize};
pub use text::{TextPiece, quote};

/// The longest source file, in bytes.
pub const MAX_FILE_SIZE: usize = 16 << 20;
/// How deep brackets, blocks, closures, types and interpolations nest.
pub const MAX_NESTING: u32 = 256;
/// The longest chain of operators, method calls or `senao se`.
pub const MAX_CHAIN: u32 = 2_000;
/// No tree is higher, however its chains nest. A method call takes two levels.
pub const MAX_HEIGHT: u32 = 5_000;
/// The stack that a thread needs to parse, walk or drop the highest tree by recursion.
pub const STACK_SIZE: usize = if cfg!(debug_assertions) { 256 << 20 } else { 64 << 20 };

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parse {
    /// A [`Kind::File`] node.
    pub green: GreenNode,
    /// Sorted by position. One that a declaration causes starts in its range, end included.
    pub errors: Vec<Diagnostic>,
}

pub fn parse(text: &str) -> Parse {
    parser::run(text, grammar::file)
}

/// Parses a lone expression or assignment, as typed in a debugger. See [`Parse::expression`].
pub fn parse_expression(text: &str) -> Parse {
    parser::run(text, grammar::lone_expression)
}

impl Parse {
    pub fn root(&self) -> Node<'_> {
        Node::new(&self.green, 0.into())
    }

    pub fn items(&self) -> impl DoubleEndedIterator<Item = ast::Item<'_>> + Clone {
        self.root().children().filter_map(ast::Item::cast)
    }

    /// What [`parse_expression`] found.
    pub fn expression(&self) -> Option<ast::Expr<'_>> {
        self.root().children().find_map(ast::Expr::cast)
    }
}

/// Whether `text` can be a name: one identifier, neither reserved nor `_`.
pub fn is_identifier(text: &str) -> bool {
    let mut characters = text.chars();
    characters.next().is_some_and(lexer::starts_name)
        && characters.all(lexer::continues_name)
        && Kind::of_reserved(&normalize(text)).is_none()
}

/// `text` in NFC.
#[inline]
pub fn normalize(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) {
        text.into()
    } else {
        text.nfc().collect::<String>().into()
    }
}

/// How many lines end in `text`, with LF, CRLF or CR.
pub fn count_line_ends(text: &str) -> usize {
    text.bytes().filter(|&byte| lexer::is_line_end(byte)).count() - text.matches("\r\n").count()
}

/// How the first line of `text` ends, which is how a line added to it should.
pub fn line_end(text: &str) -> &'static str {
    match text.find(['\n', '\r']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}
