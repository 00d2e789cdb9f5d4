//! What each name is, for colouring. An editor's own grammar has the rest.

use pulso_semantics::{File, parse};
use pulso_syntax::{AstNode, Kind, ast};
use text_size::TextRange;

use super::SymbolKind;
use super::occurrences::{Role, occurrences_in};
use super::typed::declarations_in;
use crate::Analysis;

/// It lies on one line.
pub struct Colored {
    pub range: TextRange,
    pub class: Class,
    pub role: Role,
    pub is_from_library: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Symbol(SymbolKind),
    /// A word such as `teste`, which is a keyword only in some places.
    Keyword,
    Attribute,
}

/// Those that touch `range`, in source order.
pub fn tokens(analysis: &Analysis, file: File, range: TextRange) -> Vec<Colored> {
    let (db, text) = (analysis.db(), file.text(analysis.db()));
    let names = occurrences_in(db, declarations_in(db, file, range)).into_iter();
    let names = names.filter(|it| !text[it.range].contains('"') && text[it.range] != *"isto");
    let mut found: Vec<_> = names
        .map(|it| Colored {
            range: it.range,
            class: Class::Symbol(it.symbol.kind(db)),
            role: it.role,
            is_from_library: it.symbol.is_from_library(db),
        })
        .collect();
    let plain = |range, class| Colored { range, class, role: Role::Read, is_from_library: false };
    let items =
        parse(db, file).root().children().filter(|it| it.range().intersect(range).is_some());
    for element in items.flat_map(|item| item.descendant_elements()) {
        let kind = element.kind();
        if kind.is_keyword() && !kind.is_reserved() {
            found.push(plain(element.range(), Class::Keyword));
        } else if kind == Kind::Attribute {
            let name =
                element.into_node().and_then(ast::Attribute::cast).and_then(ast::Attribute::name);
            found.extend(name.map(|name| plain(name.range(), Class::Attribute)));
        }
    }
    found.retain(|it| it.range.intersect(range).is_some());
    found.sort_by_key(|it| it.range.start());
    found
}
