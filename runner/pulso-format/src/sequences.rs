//! What stands between brackets: lists with commas, and braces with one entry a line.

use pulso_syntax::{Element, Elements, Kind, Node, Token, count_line_ends};

use crate::gaps::Separator;
use crate::layout::{Layout, can_hang, is_multiline_text};

impl<'a> Layout<'a> {
    /// If `open` starts a sequence that may break, writes it with its closing bracket.
    pub fn sequence(&mut self, node: Node<'a>, open: Token<'a>, parts: &mut Elements<'a>) -> bool {
        use Kind::*;
        match (open.kind(), node.kind()) {
            (LBrace, Import) => self.list(node, open, parts),
            (LBrace, Block) => self.entries(node, open, parts),
            (LBrace, _) => {
                let group = self.document.open();
                self.entries(node, open, parts);
                self.document.close(group, None);
            }
            (LParen, CallExpr | TupleExpr | ParamList | Variant | Attribute) => {
                self.list(node, open, parts);
            }
            (LBracket, MapExpr) if node.children().next().is_some() => self.list(node, open, parts),
            (LBracket, ListExpr) => self.list(node, open, parts),
            _ => return false,
        }
        true
    }

    /// On one line if it fits, else one item a line with a trailing comma.
    fn list(&mut self, node: Node<'a>, open: Token<'a>, parts: &mut Elements<'a>) {
        let is_literal = open.kind() == Kind::LBracket;
        let is_packed = node.kind() == Kind::ListExpr && node.children().all(is_simple_value);
        let edge = Separator::Line(if open.kind() == Kind::LBrace { " " } else { "" });
        let group = self.document.open();
        self.document.text(open.text());
        self.document.indent();

        let (mut previous, mut hanging) = (open.kind(), None);
        let mut has_comma = false;
        while let Some(part) = self.next(parts) {
            let separator = match (previous, part.kind()) {
                (_, Kind::RParen | Kind::RBracket | Kind::RBrace) => {
                    let is_empty = previous == open.kind();
                    if !is_empty {
                        self.document.trailing_comma();
                    } else {
                        self.gap.tighten();
                    }
                    hanging = hanging.filter(|_| !self.gap.has_comments());
                    let last = if is_empty { Separator::Nothing } else { edge };
                    self.gap.write_last(last, &mut self.document);
                    self.element(part);
                    break;
                }
                (_, Kind::Comma) => {
                    has_comma = true;
                    continue;
                }
                (_, Kind::Colon) => Separator::Nothing,
                (Kind::Colon, _) => Separator::Space,
                _ if !has_comma => {
                    self.gap.tighten();
                    // The author's choice to open a literal over several lines is kept.
                    if is_literal && self.gap.has_line_end() { Separator::Break } else { edge }
                }
                _ => {
                    self.document.text(",");
                    match (is_packed, self.gap.has_line_end()) {
                        (true, false) => Separator::Fill,
                        (true, true) => Separator::Paragraph,
                        (false, _) => Separator::Line(" "),
                    }
                }
            };
            self.separate(separator);
            let hangs = node.kind() == Kind::CallExpr && part.into_node().is_some_and(can_hang);
            hanging = hangs.then(|| self.document.position());
            self.element(part);
            previous = part.kind();
        }
        self.document.close(group, hanging);
    }

    /// Statements, members or arms. They stay on the line of the braces only if the author put them
    /// there and they fit.
    fn entries(&mut self, node: Node<'a>, open: Token<'a>, parts: &mut Elements<'a>) {
        let is_one_line = may_be_one_line(node, parts.clone());
        let edge = if is_one_line { Separator::Line(" ") } else { Separator::Break };
        self.document.text(open.text());
        self.document.indent();
        let mut is_first = true;
        while let Some(part) = self.next(parts) {
            if is_first {
                self.gap.tighten();
            }
            match part {
                Element::Node(_) if is_first => self.part(edge, part),
                Element::Node(_) if is_one_line => self.part(Separator::Line(", "), part),
                Element::Node(entry) => {
                    // Without its `;`, such a line would continue the one above.
                    if entry.first_token().is_some_and(|token| token.kind() == Kind::PipePipe) {
                        self.document.text(";");
                    }
                    self.part(Separator::Paragraph, part);
                }
                Element::Token(close) if close.kind() == Kind::RBrace => {
                    let is_empty = is_first && !self.gap.has_comments();
                    let last = if is_empty { Separator::Nothing } else { edge };
                    self.gap.write_last(last, &mut self.document);
                    return self.element(part);
                }
                Element::Token(_) => continue,
            }
            is_first = false;
        }
    }
}

fn may_be_one_line(node: Node<'_>, inside: Elements<'_>) -> bool {
    let entries = || inside.clone().filter_map(Element::into_node);
    let has_commas =
        |entry: Node| matches!(entry.kind(), Kind::Field | Kind::Variant | Kind::MatchArm);
    let mut tokens = inside.clone().filter_map(Element::into_token);
    let is_single = || entries().nth(1).is_none();
    let is_plain = |token: Token| {
        count_line_ends(token.text()) == 0 && (token.kind() != Kind::BlockComment || is_single())
    };
    tokens.all(is_plain)
        && if node.kind() == Kind::Block { is_single() } else { entries().all(has_commas) }
}

/// A literal that may share its line with others.
fn is_simple_value(node: Node<'_>) -> bool {
    match node.kind() {
        Kind::Literal => true,
        Kind::TextExpr => !is_multiline_text(node),
        Kind::UnaryExpr => node.children().all(|operand| operand.kind() == Kind::Literal),
        _ => false,
    }
}
