//! Runs of operators, alternatives and method calls, which break as one.

use pulso_syntax::ast::{AstNode, BinaryExpr, BinaryOp};
use pulso_syntax::{Element, Elements, Kind, Node, count_line_ends};

use crate::gaps::Separator;
use crate::layout::{Layout, can_hang};

impl<'a> Layout<'a> {
    /// A line breaks after its operator, which is right for every operator.
    pub fn operators(&mut self, node: Node<'a>) {
        let Some(op) = operator(node) else { return };
        if matches!(op, BinaryOp::Range | BinaryOp::RangeInclusive) {
            return self.rest(node, &mut node.elements(), None);
        }
        let continues =
            |it: &Node<'a>| operator(*it).is_some_and(|it| it.precedence() == op.precedence());
        let mut open = vec![node.elements()];
        let (mut group, mut hanging) = (None, None);
        while let Some(parts) = open.last_mut() {
            match self.next(parts) {
                None => _ = open.pop(),
                Some(Element::Node(inner)) if continues(&inner) => open.push(inner.elements()),
                Some(Element::Node(first)) if group.is_none() => {
                    self.node(first);
                    group = Some(self.document.open());
                    self.document.indent();
                }
                Some(Element::Node(operand)) => {
                    self.separate(Separator::Line(" "));
                    hanging = ends_hanging(operand).then(|| self.document.position());
                    self.node(operand);
                }
                Some(token) => self.part(Separator::AlignedSpace, token),
            }
        }
        if let Some(group) = group {
            self.document.dedent();
            self.document.close(group, hanging);
        }
    }

    /// `p | q | r`, with as many on each line as fit.
    pub fn alternatives(&mut self, node: Node<'a>) {
        let mut parts = node.elements();
        let Some(first) = self.next(&mut parts) else { return };
        self.element(first);
        let group = self.document.open();
        self.document.indent();
        while let Some(part) = self.next(&mut parts) {
            let is_bar = part.kind() == Kind::Pipe;
            self.part(if is_bar { Separator::AlignedSpace } else { Separator::Fill }, part);
        }
        self.document.dedent();
        self.document.close(group, None);
    }

    /// Two or more method calls that do not fit, or that the author broke, get a line each.
    pub fn postfix_chain(&mut self, node: Node<'a>) {
        let mut links = vec![node];
        while let Some(base) = links.last().and_then(|link| link.children().next()) {
            if !is_postfix(base.kind()) {
                self.node(base);
                break;
            }
            links.push(base);
        }
        links.reverse();
        let is_method = |index: usize| {
            links[index].kind() == Kind::FieldExpr
                && links.get(index + 1).is_some_and(|next| next.kind() == Kind::CallExpr)
        };
        let methods = || (0..links.len()).filter(|&index| is_method(index));
        let may_break = methods().nth(1).is_some();
        let is_broken = methods().any(|index| starts_line(links[index]));

        let (mut group, mut hanging) = (None, None);
        for (index, &link) in links.iter().enumerate() {
            let mut parts = after_base(link);
            hanging = (ends_hanging(link) && !is_broken).then(|| self.document.position());
            if !(may_break && is_method(index)) {
                self.rest(link, &mut parts, Some(Kind::NameExpr));
                continue;
            }
            if group.is_none() {
                group = Some(self.document.open());
                self.document.indent();
            }
            if let Some(dot) = self.next(&mut parts) {
                self.part(if is_broken { Separator::Break } else { Separator::Line("") }, dot);
                self.rest(link, &mut parts, Some(Kind::Dot));
            }
        }
        if let Some(group) = group {
            self.document.dedent();
            self.document.close(group, hanging);
        }
    }
}

fn operator(node: Node<'_>) -> Option<BinaryOp> {
    BinaryExpr::cast(node)?.op()
}

fn is_postfix(kind: Kind) -> bool {
    matches!(kind, Kind::CallExpr | Kind::FieldExpr | Kind::IndexExpr | Kind::UnwrapExpr)
}

fn after_base(link: Node<'_>) -> Elements<'_> {
    let mut parts = link.elements();
    parts.next();
    parts
}

fn starts_line(link: Node<'_>) -> bool {
    let tokens = after_base(link).map_while(Element::into_token);
    tokens.take_while(|it| it.kind().is_trivia()).any(|it| count_line_ends(it.text()) > 0)
}

/// Whether the node, or the last argument of a call, can hang.
fn ends_hanging(node: Node<'_>) -> bool {
    match node.kind() {
        Kind::CallExpr => after_base(node).rev().find_map(Element::into_node).is_some_and(can_hang),
        _ => can_hang(node),
    }
}
