//! Walks the tree and writes each token once, with the spacing of its construct.

use pulso_syntax::ast::{self, AstNode};
use pulso_syntax::{Element, Elements, Kind, Node, Token};

use crate::gaps::{Gap, Separator};
use crate::printer::Document;

pub(crate) struct Layout<'a> {
    source: &'a str,
    pub document: Document<'a>,
    pub gap: Gap<'a>,
}

pub(crate) fn file<'a>(source: &'a str, root: Node<'a>) -> Document<'a> {
    let mut layout = Layout { source, document: Document::default(), gap: Gap::default() };
    let mut parts = root.elements();
    while let Some(part) = layout.next(&mut parts) {
        if let Element::Node(_) = part {
            layout.part(Separator::Paragraph, part);
        }
    }
    layout.gap.write_comments(Separator::Paragraph, &mut layout.document);
    layout.document
}

/// A node's elements after its documentation.
pub(crate) fn parts(node: Node<'_>) -> Elements<'_> {
    let mut parts = node.elements();
    while parts.clone().next().is_some_and(|part| part.kind().is_trivia()) {
        parts.next();
    }
    parts
}

impl<'a> Layout<'a> {
    /// The next element that is no trivia. The trivia before it, and its documentation, join the gap.
    pub fn next(&mut self, parts: &mut Elements<'a>) -> Option<Element<'a>> {
        loop {
            match parts.next()? {
                Element::Token(token) if token.kind().is_trivia() => self.gap.add(token),
                Element::Node(node) => {
                    let tokens = node.elements().map_while(Element::into_token);
                    tokens.take_while(|it| it.kind().is_trivia()).for_each(|it| self.gap.add(it));
                    return Some(Element::Node(node));
                }
                token => return Some(token),
            }
        }
    }

    pub fn separate(&mut self, separator: Separator) {
        self.gap.write(separator, &mut self.document);
    }

    pub fn part(&mut self, separator: Separator, part: Element<'a>) {
        self.separate(separator);
        self.element(part);
    }

    pub fn element(&mut self, element: Element<'a>) {
        match element {
            Element::Token(token) => self.document.text(token.text()),
            Element::Node(node) => self.node(node),
        }
    }

    pub fn node(&mut self, node: Node<'a>) {
        match node.kind() {
            Kind::TextExpr => self.text(node),
            Kind::BinaryExpr => self.operators(node),
            Kind::OrPattern => self.alternatives(node),
            Kind::CallExpr | Kind::FieldExpr | Kind::IndexExpr | Kind::UnwrapExpr => {
                self.postfix_chain(node);
            }
            // All the blocks of one `se` or `tente` break together.
            Kind::Block | Kind::IfExpr | Kind::TryExpr => {
                let group = self.document.open();
                self.rest(node, &mut parts(node), None);
                self.document.close(group, None);
            }
            _ => self.rest(node, &mut parts(node), None),
        }
    }

    /// Writes what is left of `node`, after the part of kind `previous`.
    pub fn rest(&mut self, node: Node<'a>, parts: &mut Elements<'a>, mut previous: Option<Kind>) {
        let parent = node.kind();
        while let Some(part) = self.next(parts) {
            let kind = part.kind();
            if let Some(previous) = previous {
                let separator = self.separator(node, previous, kind);
                self.separate(separator);
            }
            previous = Some(kind);
            match part {
                Element::Token(open) if self.sequence(node, open, parts) => {
                    previous = Some(Kind::RParen);
                }
                Element::Node(branch) if is_branch(parent, kind) => {
                    self.rest(branch, &mut self::parts(branch), None);
                }
                _ => self.element(part),
            }
        }
    }

    fn separator(&self, node: Node<'a>, previous: Kind, next: Kind) -> Separator {
        use Kind::*;
        let parent = node.kind();
        let is_tight = match (previous, next) {
            (Attribute, _) => return Separator::Break,
            (_, SenaoKw | CaptureKw) => return Separator::AlignedSpace,
            (_, ForClause) if self.gap.has_line_end() => return Separator::Continuation,
            (LParen | LBracket | At | Dot | QuestionDot | DotDot | DotDotEq, _) => true,
            (_, RParen | RBracket | Comma | Colon | Dot | QuestionDot | Question) => true,
            (_, LParen | LBracket | Bang | DotDot | DotDotEq) => previous != Comma,
            (Lt, _) | (_, Lt | Gt | TypeParams) => true,
            (_, ParamList) => parent != TestHeader,
            (Pipe, ClosureParam) => true,
            (_, Pipe) => parent == ClosureExpr && previous != Pipe,
            _ => parent == UnaryExpr,
        };
        if is_tight { Separator::Nothing } else { Separator::Space }
    }

    /// Interpolations are kept as written. A multi-line text moves as a whole, with its margin.
    fn text(&mut self, node: Node<'a>) {
        let source = &self.source[node.range()];
        if !is_multiline_text(node) {
            return self.document.text(source);
        }
        let margin = crate::lines(source).last().unwrap_or_default().trim_end_matches('"');
        let group = self.document.open();
        self.document.indent();
        for element in node.elements() {
            match element {
                Element::Token(token) if token.kind().is_text() => self.text_lines(token, margin),
                _ => self.document.text(&self.source[element.range()]),
            }
        }
        self.document.dedent();
        self.document.close(group, None);
    }

    fn text_lines(&mut self, token: Token<'a>, margin: &str) {
        let mut lines = crate::lines(token.text());
        let first = lines.next().unwrap_or_default();
        let opens = matches!(token.kind(), Kind::Text | Kind::TextStart);
        self.document.text(if opens { first.trim_end() } else { first });
        for line in lines {
            self.document.line_ends(1);
            self.document.text(line.strip_prefix(margin).unwrap_or_default());
        }
    }
}

fn is_branch(parent: Kind, child: Kind) -> bool {
    matches!((parent, child), (Kind::IfExpr | Kind::TryExpr, Kind::Block | Kind::IfExpr))
}

pub(crate) fn is_multiline_text(node: Node<'_>) -> bool {
    let first = node.tokens().next().filter(|token| token.kind().is_text());
    first.is_some_and(|token| token.text().trim_start_matches('r').starts_with("\"\"\""))
}

/// Whether the expression reads well when it starts at the end of a line and goes on below.
pub(crate) fn can_hang(node: Node<'_>) -> bool {
    match node.kind() {
        Kind::Block | Kind::MatchExpr | Kind::TryExpr => true,
        Kind::ListExpr | Kind::MapExpr => node.children().next().is_some(),
        Kind::TextExpr => is_multiline_text(node),
        Kind::NamedArg | Kind::ClosureExpr | Kind::ReturnExpr => node
            .children()
            .next_back()
            .filter(|&it| ast::Expr::cast(it).is_some())
            .is_some_and(can_hang),
        _ => false,
    }
}
