//! The ranges that an editor folds, and those that it grows a selection through.

use pulso_semantics::{File, parse};
use pulso_syntax::{Element, Kind, Node, count_line_ends};
use text_size::{TextRange, TextSize};

use crate::Analysis;

pub struct Fold {
    pub range: TextRange,
    pub kind: FoldKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    /// From an opening bracket or quote to the last thing before the closing one.
    Content,
    Comments,
    Imports,
}

/// Each spans lines, and no two start on the same one.
pub fn folds(analysis: &Analysis, file: File) -> Vec<Fold> {
    let mut folds = Vec::new();
    for node in parse(analysis.db(), file).root().descendants() {
        folds.extend(content(node).map(|range| Fold { range, kind: FoldKind::Content }));
        folds.extend(
            runs(node, |it| it.is_comment(), 1)
                .map(|range| Fold { range, kind: FoldKind::Comments }),
        );
        if node.kind() == Kind::File {
            folds.extend(
                runs(node, |it| it == Kind::Import, usize::MAX)
                    .map(|range| Fold { range, kind: FoldKind::Imports }),
            );
        }
    }
    let source = analysis.project.source(file);
    let line = |offset| source.position(offset, prova_exec::Columns::Utf8).line;
    folds.retain(|fold| line(fold.range.start()) < line(fold.range.end()));
    folds
        .sort_by_cached_key(|fold| (line(fold.range.start()), std::cmp::Reverse(fold.range.end())));
    folds.dedup_by_key(|fold| line(fold.range.start()));
    folds
}

/// The closing bracket stays in view, since its line may go on with a `senao {`.
fn content(node: Node<'_>) -> Option<TextRange> {
    if node.kind() == Kind::TextExpr {
        return Some(node.range());
    }
    let is_opener =
        |it: &Element<'_>| matches!(it.kind(), Kind::LBrace | Kind::LParen | Kind::LBracket);
    let is_closer =
        |it: &Element<'_>| matches!(it.kind(), Kind::RBrace | Kind::RParen | Kind::RBracket);
    let mut rest = node.elements();
    let open = rest.find(is_opener)?;
    let last =
        rest.take_while(|it| !is_closer(it)).filter(|it| it.kind() != Kind::Whitespace).last()?;
    Some(open.range().cover(last.range()))
}

/// Neighbours of one kind, with up to `most_line_ends` between each two.
fn runs(
    node: Node<'_>,
    belongs: fn(Kind) -> bool,
    most_line_ends: usize,
) -> impl Iterator<Item = TextRange> {
    let mut elements = node.elements();
    std::iter::from_fn(move || {
        let first = elements.find(|it| belongs(it.kind()))?.range();
        let goes_on = |it: &Element<'_>| match it.into_token() {
            _ if belongs(it.kind()) => true,
            Some(token) => {
                token.kind().is_trivia() && count_line_ends(token.text()) <= most_line_ends
            }
            None => false,
        };
        let last = elements.by_ref().take_while(goes_on).filter(|it| belongs(it.kind())).last();
        Some(last.map_or(first, |last| first.cover(last.range())))
    })
}

/// From the word at `offset` out to the whole file, each range holding the one before.
pub fn selections(analysis: &Analysis, file: File, offset: TextSize) -> Vec<TextRange> {
    let root = parse(analysis.db(), file).root();
    let around = [root.token_before(offset), root.token_at(offset)].into_iter().flatten();
    let token = around
        .filter(|it| it.kind() != Kind::Whitespace)
        .max_by_key(|it| it.kind().spelling().is_none() || it.kind().is_keyword());
    let smallest = token.map_or(TextRange::empty(offset), |token| token.range());
    let mut ranges = Vec::new();
    for node in root.path_covering(smallest) {
        ranges.push(node.range());
        let inside = content(node).filter(|_| node.kind() != Kind::TextExpr).and_then(|content| {
            let first = node
                .elements()
                .find(|it| it.range().start() > content.start() && it.kind() != Kind::Whitespace)?;
            Some(TextRange::new(first.range().start(), content.end()))
        });
        ranges.extend(inside.filter(|it| it.contains_range(smallest)));
    }
    ranges.push(smallest);
    let in_quotes = token.filter(|it| it.kind() == Kind::Text).map(super::imports::inside_quotes);
    ranges.extend(in_quotes.filter(|it| it.contains_inclusive(offset)));
    ranges.dedup();
    ranges.reverse();
    ranges
}
