//! What can be written at the cursor, the likeliest first.
//!
//! The declaration around the cursor is parsed again with a mark in the word being typed, so that an
//! empty place and a word that is so far a keyword look like any other name. That tree says what
//! kind of place it is. Types come from the real declaration, which was checked for its diagnostics
//! anyway, and are asked only for text before the cursor, which the two share.

mod expected;
mod importable;
mod items;
mod keywords;
mod members;
mod names;
mod paths;
mod patterns;

use pulso_semantics::{Db, File, Ty, parse};
use pulso_syntax::{AstNode, Kind, Node, Parse, Token, ast};
use text_size::{TextRange, TextSize};

pub use self::items::{Completion, CompletionKind};
use super::matching::Query;
use super::syntax::token_before;
use super::typed::Typed;
use crate::Analysis;
use crate::lines::{line_after, line_before};

/// It continues any word, and makes it no keyword of any language.
const MARK: &str = "zqzqzq";
/// How many are given. An editor asks again as the word grows.
const MOST_COMPLETIONS: usize = 300;

pub struct Completions {
    /// What is typed of the word, which a completion replaces.
    pub typed: TextRange,
    /// The end of the word, which may go on after the cursor.
    pub word_end: TextSize,
    pub items: Vec<Completion>,
}

pub fn complete(analysis: &Analysis, file: File, offset: TextSize) -> Option<Completions> {
    let db = analysis.db();
    if let Some(paths) = paths::complete(analysis, file, offset) {
        return Some(paths);
    }
    let (marked, start) = parse_marked(db, file, offset);
    let root = Node::new(&marked.green, start);
    let word =
        root.token_at(offset).filter(|it| it.kind() == Kind::Ident || it.kind().is_keyword())?;
    let typed = TextRange::new(word.range().start(), offset);
    let path: Vec<_> = root.path_covering(word.range()).collect();
    let mut completer = Completer {
        analysis,
        db,
        file,
        typed: declaration_of(db, file, &path),
        query: Query::new(&file.text(db)[typed]),
        expected: None,
        root,
        word,
        path,
        items: Vec::new(),
    };
    completer.offer_all();
    let items = items::best_first(completer.items, MOST_COMPLETIONS);
    Some(Completions { typed, word_end: word.range().end() - TextSize::of(MARK), items })
}

/// The text from the last declaration before the cursor's line to the first after it, and its start.
fn parse_marked(db: &dyn Db, file: File, offset: TextSize) -> (Parse, TextSize) {
    let (root, text) = (parse(db, file).root(), file.text(db));
    let line = TextRange::new(
        offset - TextSize::of(line_before(text, offset)),
        offset + TextSize::of(line_after(text, offset)),
    );
    let starts =
        || root.children().filter(|it| it.kind() != Kind::Error).map(|it| it.range().start());
    let start = starts().take_while(|&start| start < line.start()).last().unwrap_or_default();
    let end = starts().find(|&start| start > line.end()).unwrap_or(TextSize::of(text));
    let marked = [&text[TextRange::new(start, offset)], MARK, &text[TextRange::new(offset, end)]];
    (pulso_syntax::parse(&marked.concat()), start)
}

fn declaration_of<'db>(db: &'db dyn Db, file: File, path: &[Node<'_>]) -> Option<Typed<'db>> {
    let declarations = path.iter().skip(1).take_while(|it| ast::Item::cast(**it).is_some());
    Typed::at(db, file, declarations.last()?.range().start())
}

struct Completer<'a, 'db> {
    analysis: &'db Analysis,
    db: &'db dyn Db,
    file: File,
    /// The declaration that the cursor is in.
    typed: Option<Typed<'db>>,
    query: Query,
    expected: Option<Ty<'db>>,
    /// This, the word and the path are of the marked text.
    root: Node<'a>,
    word: Token<'a>,
    /// From the root to the word's parent.
    path: Vec<Node<'a>>,
    items: Vec<items::Ranked>,
}

impl<'a> Completer<'a, '_> {
    fn offer_all(&mut self) -> Option<()> {
        let parent = self.ancestor(0)?;
        let is_qualified = self.previous().is_some_and(|it| it.kind() == Kind::Dot);
        let is_skipped = |it: Node<'_>| {
            it.kind() == Kind::Error && it.range().start() == self.word.range().start()
        };
        match parent.kind() {
            _ if self.word.kind().is_keyword() => self.keyword_that_was_read(),
            _ if self.path.iter().copied().any(is_skipped) => _ = self.other_keywords(),
            Kind::NameExpr => {
                self.expected = self.expected_type();
                self.named_arguments();
                self.values();
                self.expression_keywords();
            }
            Kind::FieldExpr => {
                self.expected = self.expected_type();
                self.members(ast::FieldExpr::cast(parent)?);
            }
            Kind::NamedArg => _ = self.named_arguments(),
            Kind::NamedType if is_qualified => _ = self.types_of_module(parent),
            Kind::NamedType => self.types(),
            Kind::NamePattern | Kind::VariantPattern => _ = self.patterns(),
            Kind::ImportedName => _ = self.imported_names(),
            Kind::Attribute => self.attributes(),
            Kind::Error | Kind::Field | Kind::Variant => _ = self.other_keywords(),
            _ => {}
        }
        Some(())
    }

    /// The word's parent for 0.
    fn ancestor(&self, levels: usize) -> Option<Node<'a>> {
        self.path.iter().rev().nth(levels).copied()
    }

    /// Where a range of the marked text is in the real one.
    fn unmarked(&self, range: TextRange) -> TextRange {
        if range.start() >= self.word.range().end() { range - TextSize::of(MARK) } else { range }
    }

    fn previous(&self) -> Option<Token<'a>> {
        token_before(self.root, self.word.range().start())
    }

    fn is_followed_by(&self, kind: Kind) -> bool {
        self.root.token_at(self.word.range().end()).is_some_and(|it| it.kind() == kind)
    }
}
