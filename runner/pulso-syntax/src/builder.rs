//! Assembles the green tree, bottom up.
//!
//! rowan's own builder cannot go back, and hashes every small node. This one shares only tokens and
//! one-token nodes, through small caches that forget on a collision.

use std::hash::Hasher;

use rowan::{GreenNode, GreenToken, NodeOrToken};
use rustc_hash::FxHasher;

use crate::{Kind, MAX_HEIGHT};

/// Where a node starts. It can be used again, to wrap the finished node in another.
#[derive(Clone, Copy)]
pub(crate) struct Mark(usize);

pub(crate) struct Builder {
    elements: Vec<NodeOrToken<GreenNode, GreenToken>>,
    /// The position in `elements` and the height of each node there that holds other nodes or
    /// several tokens.
    heights: Vec<(usize, u32)>,
    tokens: Vec<Option<GreenToken>>,
    leaves: Vec<Option<GreenNode>>,
}

impl Builder {
    pub fn new(text_len: usize) -> Self {
        let slots = (text_len / 8).clamp(64, 2048).next_power_of_two();
        Self {
            elements: Vec::with_capacity(64),
            heights: Vec::with_capacity(32),
            tokens: vec![None; slots],
            leaves: vec![None; slots],
        }
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.elements.len())
    }

    #[inline]
    fn slot(&self, kind: Kind, text: &str) -> usize {
        let hash = match *text.as_bytes() {
            [byte] => usize::from(byte),
            _ => {
                let mut hasher = FxHasher::default();
                hasher.write(text.as_bytes());
                hasher.finish() as usize
            }
        };
        hash.wrapping_add(kind as usize * 37) & (self.tokens.len() - 1)
    }

    #[inline]
    pub fn token(&mut self, kind: Kind, text: &str) {
        let slot = self.slot(kind, text);
        let token = match &mut self.tokens[slot] {
            Some(token) if is_token(token, kind, text) => token.clone(),
            other => other.insert(GreenToken::new(kind.into(), text)).clone(),
        };
        self.elements.push(token.into());
    }

    /// A node that holds one token.
    #[inline]
    pub fn leaf(&mut self, node: Kind, kind: Kind, text: &str) {
        let slot = self.slot(node, text);
        let is_wanted = |leaf: &GreenNode| {
            let token = leaf.children().next().and_then(NodeOrToken::into_token);
            leaf.kind() == node.into() && token.is_some_and(|token| is_token(token, kind, text))
        };
        let leaf = match &mut self.leaves[slot] {
            Some(leaf) if is_wanted(leaf) => leaf.clone(),
            other => {
                let token = GreenToken::new(kind.into(), text);
                other.insert(GreenNode::new(node.into(), [token.into()])).clone()
            }
        };
        self.elements.push(leaf.into());
    }

    /// Wraps all since `mark` in a node, and says whether that is within [`MAX_HEIGHT`].
    #[inline]
    pub fn finish(&mut self, mark: Mark, kind: Kind) -> bool {
        let height = self.take_height(mark) + 1;
        let node = GreenNode::new(kind.into(), self.elements.drain(mark.0..));
        self.elements.push(node.into());
        self.heights.push((mark.0, height));
        height <= MAX_HEIGHT
    }

    #[inline]
    fn take_height(&mut self, mark: Mark) -> u32 {
        let mut highest = 1;
        while let Some((_, height)) = self.heights.pop_if(|(position, _)| *position >= mark.0) {
            highest = highest.max(height);
        }
        highest
    }

    /// Forgets all since `mark`.
    pub fn rewind(&mut self, mark: Mark) {
        self.take_height(mark);
        self.elements.truncate(mark.0);
    }

    pub fn last_node(&self) -> Option<&GreenNode> {
        self.elements.last()?.as_node()
    }

    pub fn into_file(self) -> GreenNode {
        GreenNode::new(Kind::File.into(), self.elements)
    }
}

#[inline]
fn is_token(token: &rowan::GreenTokenData, kind: Kind, text: &str) -> bool {
    token.kind() == kind.into()
        && match (token.text().as_bytes(), text.as_bytes()) {
            // Most tokens are one byte long, and a call to `memcmp` would cost more than the rest.
            ([cached], [wanted]) => cached == wanted,
            (cached, wanted) => cached == wanted,
        }
}
