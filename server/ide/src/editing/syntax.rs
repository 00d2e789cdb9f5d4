//! Readings of the tree that hold for several kinds of node, where the typed views know one each.

use pulso_syntax::{Kind, Node, Token, ast};
use text_size::TextSize;

/// The parameters of a function, or the fields of a record or a variant.
pub(crate) fn slots(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let list = node.children().find(|it| it.kind() == Kind::ParamList).unwrap_or(node);
    list.children().filter(|it| matches!(it.kind(), Kind::Param | Kind::Field))
}

pub(crate) fn variants(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.children().filter(|it| it.kind() == Kind::Variant)
}

pub(crate) fn type_params(node: Node<'_>) -> impl Iterator<Item = ast::Name<'_>> {
    let list = node.children().find(|it| it.kind() == Kind::TypeParams);
    list.into_iter().flat_map(Node::tokens).filter_map(ast::Name::cast)
}

/// The first name that is directly in `node`.
pub(crate) fn name_in(node: Node<'_>) -> Option<ast::Name<'_>> {
    node.tokens().find_map(ast::Name::cast)
}

/// The names that a pattern binds.
pub(crate) fn bound_names(pattern: Node<'_>) -> impl Iterator<Item = ast::Name<'_>> {
    let binders = pattern.descendants();
    binders
        .filter(|it| matches!(it.kind(), Kind::NamePattern | Kind::RestPattern))
        .filter_map(name_in)
}

/// The last token that starts before `offset` and is no space or comment.
pub(crate) fn token_before(root: Node<'_>, offset: TextSize) -> Option<Token<'_>> {
    let earlier = |token: &Token<'_>| root.token_before(token.range().start());
    std::iter::successors(root.token_before(offset), earlier).find(|it| !it.kind().is_trivia())
}
