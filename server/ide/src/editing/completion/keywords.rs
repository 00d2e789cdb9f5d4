//! Keywords and attributes, each only where it can stand.

use pulso_semantics::Ty;
use pulso_syntax::{Kind, Node};
use text_size::TextSize;

use super::items::{Fit, Nearness};
use super::{Completer, Completion, CompletionKind};
use crate::editing::attributes::ATTRIBUTES;
use crate::lines::{line_after, line_before};

/// A word, and what is written before and after the cursor that it leaves.
type Keyword = (&'static str, Option<(&'static str, &'static str)>);

const SPACE: Option<(&str, &str)> = Some((" ", ""));
const BLOCK: Option<(&str, &str)> = Some((" {\n\t", "\n}"));
const HEAD_AND_BLOCK: Option<(&str, &str)> = Some((" ", " {\n\t\n}"));
const TITLE_AND_BLOCK: Option<(&str, &str)> = Some((" \"", "\" {\n\t\n}"));

const FUNCTION: Keyword = ("funcao", Some((" ", "() {\n\t\n}")));
const ELSE: Keyword = ("senao", BLOCK);
const CATCH: Keyword = ("capture", Some((" erro {\n\t", "\n}")));
const BINDINGS: &[Keyword] = &[("seja", SPACE), ("var", SPACE)];
const TYPES: &[Keyword] =
    &[("registro", HEAD_AND_BLOCK), ("enum", HEAD_AND_BLOCK), ("tipo", SPACE)];
const MODULES: &[Keyword] = &[("importe", SPACE), ("exporte", SPACE)];
const HOOKS: &[Keyword] = &[("antes", BLOCK), ("depois", BLOCK)];
const TESTS: &[Keyword] = &[
    ("teste", TITLE_AND_BLOCK),
    ("grupo", TITLE_AND_BLOCK),
    ("propriedade", Some((" \"", "\" () {\n\t\n}"))),
    ("medida", TITLE_AND_BLOCK),
];
const EXPRESSIONS: &[Keyword] = &[
    ("se", HEAD_AND_BLOCK),
    ("escolha", HEAD_AND_BLOCK),
    ("tente", Some((" {\n\t", "\n} capture erro {\n\t\n}"))),
];
const LOOPS: &[Keyword] = &[("para", HEAD_AND_BLOCK), ("enquanto", HEAD_AND_BLOCK)];

impl Completer<'_, '_> {
    pub(super) fn keywords(&mut self, all: &[Keyword], nearness: Nearness) {
        all.iter().for_each(|&keyword| self.keyword(keyword, nearness, Fit::Unknown));
    }

    fn keyword(&mut self, (word, around_cursor): Keyword, nearness: Nearness, fit: Fit) {
        self.offer(word, nearness, fit, |this| {
            let around_cursor = around_cursor.filter(|&it| it.0 == "(" || this.ends_its_line());
            Completion { around_cursor, ..Completion::new(word, CompletionKind::Keyword) }
        });
    }

    pub(super) fn expression_keywords(&mut self) {
        let (boolean, null) = (self.fit(&Ty::Bool), self.fit(&Ty::optional(Ty::Error)));
        for (word, fit) in [("verdadeiro", boolean), ("falso", boolean), ("nulo", null)] {
            self.keyword((word, None), Nearness::Keyword, fit);
        }
        self.keywords(EXPRESSIONS, Nearness::Keyword);
        let is_function = |it: &Node<'_>| {
            matches!(it.kind(), Kind::Function | Kind::ClosureExpr | Kind::Test | Kind::Hook)
        };
        let function = self.path.iter().rposition(is_function);
        let is_in_loop = self.path[function.unwrap_or(0)..]
            .iter()
            .any(|it| matches!(it.kind(), Kind::ForExpr | Kind::WhileExpr));
        let place = self.ancestor(1).map(Node::kind);
        let may_jump = matches!(place, Some(Kind::Block | Kind::MatchArm))
            || self.previous().is_some_and(|it| it.kind() == Kind::QuestionQuestion);
        if may_jump && function.is_some() {
            self.keywords(&[("retorne", None)], Nearness::Keyword);
        }
        if may_jump && is_in_loop {
            self.keywords(&[("pare", None), ("continue", None)], Nearness::Keyword);
        }
        match place {
            Some(Kind::Block) => {
                [BINDINGS, LOOPS, &[FUNCTION]]
                    .iter()
                    .for_each(|all| self.keywords(all, Nearness::Keyword));
                self.continuations();
            }
            Some(Kind::IfExpr | Kind::WhileExpr) => {
                self.keywords(&[("seja", SPACE)], Nearness::Keyword)
            }
            _ => {}
        }
    }

    /// Where only one keyword can stand, the parser takes any word for it.
    pub(super) fn keyword_that_was_read(&mut self) {
        let word = self.word.kind().spelling().unwrap_or_default();
        let known = [ELSE, CATCH].into_iter().find(|it| it.0 == word);
        self.keyword(known.unwrap_or((word, SPACE)), Nearness::Local, Fit::Exact);
    }

    /// The word that goes on with what ends just before.
    fn continuations(&mut self) -> Option<()> {
        let previous = self.previous()?;
        let around = Vec::from_iter(self.root.path_covering(previous.range()));
        let mut ending = around.iter().rev().take_while(|it| {
            it.range().end() == previous.range().end()
                || it.range().contains_range(self.word.range())
        });
        let is_on_its_line = !self.starts_its_line();
        let keyword = ending.find_map(|node| {
            let lacks = |kind| node.token(kind).is_none();
            let is_after_block = previous.kind() == Kind::RBrace;
            match node.kind() {
                Kind::IfExpr
                    if is_after_block
                        && lacks(Kind::SenaoKw)
                        && !node.range().contains_range(self.word.range()) =>
                {
                    Some(ELSE)
                }
                Kind::IfExpr if previous.kind() == Kind::SenaoKw => Some(("se", HEAD_AND_BLOCK)),
                Kind::TryExpr if is_after_block && lacks(Kind::CaptureKw) => Some(CATCH),
                Kind::ForExpr | Kind::ForClause if is_on_its_line && lacks(Kind::EmKw) => {
                    Some(("em", SPACE))
                }
                Kind::TestHeader if is_on_its_line && previous.kind().is_text() => {
                    Some(("para", SPACE))
                }
                Kind::Import if is_on_its_line && is_after_block => {
                    Some(("de", Some((" \"", "\""))))
                }
                Kind::Import
                    if is_on_its_line && previous.kind().is_text() && lacks(Kind::LBrace) =>
                {
                    Some(("como", SPACE))
                }
                _ => None,
            }
        })?;
        self.keyword(keyword, Nearness::Local, Fit::Exact);
        Some(())
    }

    /// Where the word is no expression, type or pattern.
    pub(super) fn other_keywords(&mut self) -> Option<()> {
        let previous = self.previous().map(|it| it.kind());
        if previous == Some(Kind::ExporteKw) && !self.starts_its_line() {
            [BINDINGS, TYPES, &[FUNCTION]]
                .iter()
                .for_each(|all| self.keywords(all, Nearness::Keyword));
            return Some(());
        }
        if !self.starts_its_line() && previous != Some(Kind::LBrace) {
            return self.continuations();
        }
        let container = self.path.iter().rev().skip(1).find(|it| it.kind() != Kind::Error)?;
        let offered: &[&[Keyword]] = match container.kind() {
            Kind::File => &[BINDINGS, TYPES, &[FUNCTION], MODULES, HOOKS, TESTS],
            Kind::Group => &[BINDINGS, HOOKS, TESTS],
            Kind::Record | Kind::Enum => &[&[FUNCTION]],
            _ => &[],
        };
        offered.iter().for_each(|all| self.keywords(all, Nearness::Keyword));
        Some(())
    }

    pub(super) fn attributes(&mut self) {
        for attribute in ATTRIBUTES {
            self.offer(attribute.name, Nearness::Keyword, Fit::Unknown, |this| Completion {
                documentation: Some(this.analysis.say((attribute.meaning)())),
                around_cursor: Some(attribute.brackets)
                    .filter(|it| !it.0.is_empty() && !this.is_followed_by(Kind::LParen)),
                ..Completion::new(attribute.name, CompletionKind::Attribute)
            });
        }
    }

    fn starts_its_line(&self) -> bool {
        line_before(self.file.text(self.db), self.word.range().start()).trim().is_empty()
    }

    fn ends_its_line(&self) -> bool {
        let end = self.word.range().end() - TextSize::of(super::MARK);
        line_after(self.file.text(self.db), end).trim().is_empty()
    }
}
