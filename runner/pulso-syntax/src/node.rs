//! Cursors over the green tree: a reference and an offset, copied freely.
//!
//! They know no parent, which is what lets them allocate nothing. To go up, come down first with
//! [`Node::path_to`].

use std::fmt;

use rowan::{GreenNodeData, GreenTokenData, NodeOrToken, TextRange, TextSize};

use crate::Kind;

#[derive(Clone, Copy)]
pub struct Node<'a> {
    green: &'a GreenNodeData,
    offset: TextSize,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    green: &'a GreenTokenData,
    offset: TextSize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element<'a> {
    Node(Node<'a>),
    Token(Token<'a>),
}

impl<'a> Node<'a> {
    /// A cursor whose ranges, and those of all below it, count from `offset`.
    #[inline]
    pub fn new(green: &'a GreenNodeData, offset: TextSize) -> Self {
        Self { green, offset }
    }

    #[inline]
    pub fn green(self) -> &'a GreenNodeData {
        self.green
    }

    #[inline]
    pub fn kind(self) -> Kind {
        self.green.kind().into()
    }

    /// From the first token to the last. Only a file starts or ends with trivia, and a declaration
    /// with its documentation.
    #[inline]
    pub fn range(self) -> TextRange {
        TextRange::at(self.offset, self.green.text_len())
    }

    /// The child nodes and tokens, with trivia.
    #[inline]
    pub fn elements(self) -> Elements<'a> {
        Elements { green: self.green.children(), start: self.offset, end: self.range().end() }
    }

    #[inline]
    pub fn children(self) -> impl DoubleEndedIterator<Item = Node<'a>> + Clone {
        self.elements().filter_map(Element::into_node)
    }

    /// The tokens that are direct children, without trivia.
    #[inline]
    pub fn tokens(self) -> impl DoubleEndedIterator<Item = Token<'a>> + Clone {
        self.elements().filter_map(Element::into_token).filter(|token| !token.kind().is_trivia())
    }

    /// The first direct token of that kind.
    #[inline]
    pub fn token(self, kind: Kind) -> Option<Token<'a>> {
        self.elements().filter_map(Element::into_token).find(|token| token.kind() == kind)
    }

    /// This node and everything below it, in source order, without recursion.
    pub fn descendant_elements(self) -> impl Iterator<Item = Element<'a>> {
        let mut stack = vec![self.elements()];
        let below = std::iter::from_fn(move || {
            loop {
                let Some(element) = stack.last_mut()?.next() else {
                    stack.pop();
                    continue;
                };
                stack.extend(element.into_node().map(Node::elements));
                return Some(element);
            }
        });
        std::iter::once(Element::Node(self)).chain(below)
    }

    /// This node and every node below it, in source order.
    pub fn descendants(self) -> impl Iterator<Item = Node<'a>> {
        self.descendant_elements().filter_map(Element::into_node)
    }

    /// Every token below this node, with trivia.
    pub fn descendant_tokens(self) -> impl Iterator<Item = Token<'a>> {
        self.descendant_elements().filter_map(Element::into_token)
    }

    /// The nodes that hold `range`, ends included, from this one to the innermost. Of two siblings
    /// that touch an empty range, the first is taken.
    pub fn path_covering(self, range: TextRange) -> impl Iterator<Item = Node<'a>> {
        let covers = move |node: &Node<'a>| node.range().contains_range(range);
        std::iter::successors(Some(self).filter(covers), move |node| {
            node.children().take_while(|child| child.offset <= range.start()).find(covers)
        })
    }

    /// The nodes that hold or touch `offset`, from this one to the innermost.
    pub fn path_to(self, offset: TextSize) -> impl Iterator<Item = Node<'a>> {
        self.path_covering(TextRange::empty(offset))
    }

    /// The token, trivia too, that holds the byte at `offset`.
    pub fn token_at(self, offset: TextSize) -> Option<Token<'a>> {
        let mut node = self;
        loop {
            match node.elements().find(|element| element.range().contains(offset))? {
                Element::Node(child) => node = child,
                Element::Token(token) => return Some(token),
            }
        }
    }

    /// The token, trivia too, that holds the byte just before `offset`.
    pub fn token_before(self, offset: TextSize) -> Option<Token<'a>> {
        self.token_at(offset.checked_sub(1.into())?)
    }

    pub fn first_token(self) -> Option<Token<'a>> {
        self.token_at(self.offset)
    }

    pub fn last_token(self) -> Option<Token<'a>> {
        self.token_before(self.range().end())
    }

    /// A copy of the source text.
    pub fn text(self) -> String {
        self.descendant_tokens().map(Token::text).collect()
    }
}

impl<'a> Token<'a> {
    #[inline]
    pub fn kind(self) -> Kind {
        self.green.kind().into()
    }

    #[inline]
    pub fn text(self) -> &'a str {
        self.green.text()
    }

    #[inline]
    pub fn range(self) -> TextRange {
        TextRange::at(self.offset, self.green.text_len())
    }
}

impl<'a> Element<'a> {
    #[inline]
    fn new(green: NodeOrToken<&'a GreenNodeData, &'a GreenTokenData>, offset: TextSize) -> Self {
        match green {
            NodeOrToken::Node(green) => Self::Node(Node { green, offset }),
            NodeOrToken::Token(green) => Self::Token(Token { green, offset }),
        }
    }

    #[inline]
    pub fn kind(self) -> Kind {
        match self {
            Self::Node(node) => node.kind(),
            Self::Token(token) => token.kind(),
        }
    }

    #[inline]
    pub fn range(self) -> TextRange {
        match self {
            Self::Node(node) => node.range(),
            Self::Token(token) => token.range(),
        }
    }

    #[inline]
    pub fn into_node(self) -> Option<Node<'a>> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }

    #[inline]
    pub fn into_token(self) -> Option<Token<'a>> {
        if let Self::Token(token) = self { Some(token) } else { None }
    }
}

#[derive(Clone)]
pub struct Elements<'a> {
    green: rowan::Children<'a>,
    start: TextSize,
    end: TextSize,
}

impl<'a> Iterator for Elements<'a> {
    type Item = Element<'a>;

    #[inline]
    fn next(&mut self) -> Option<Element<'a>> {
        let green = self.green.next()?;
        let offset = self.start;
        self.start += green.text_len();
        Some(Element::new(green, offset))
    }
}

impl DoubleEndedIterator for Elements<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        let green = self.green.next_back()?;
        self.end -= green.text_len();
        Some(Element::new(green, self.end))
    }
}

/// The same node at the same place.
impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.green, other.green) && self.offset == other.offset
    }
}

impl Eq for Node<'_> {}

impl PartialEq for Token<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.green, other.green) && self.offset == other.offset
    }
}

impl Eq for Token<'_> {}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}@{:?}", self.kind(), self.range())
    }
}

impl fmt::Debug for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}@{:?} {:?}", self.kind(), self.range(), self.text())
    }
}
