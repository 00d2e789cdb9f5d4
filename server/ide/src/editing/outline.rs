//! What a file declares, tests included, and the search for it across the project.

use std::sync::Arc;

use prova_exec::SourceFile;
use pulso_semantics::{File, parse};
use pulso_syntax::{AstNode, Kind, Node, ast, normalize};
use smol_str::SmolStr;
use text_size::TextRange;

use super::SymbolKind;
use super::description::{callable_detail, compact};
use super::matching::Query;
use super::syntax::{bound_names, name_in};
use crate::Analysis;

/// How many symbols a search gives. An editor asks again as the query grows.
const MOST_FOUND: usize = 256;

#[derive(Clone, Debug)]
pub struct Entry {
    /// Never blank.
    pub name: SmolStr,
    pub kind: SymbolKind,
    pub range: TextRange,
    pub name_range: TextRange,
    /// The index of the type or group that it is in, which comes earlier.
    pub parent: Option<usize>,
    pub is_exported: bool,
}

pub struct Found {
    pub source: Arc<SourceFile>,
    pub entry: Entry,
    pub container: Option<SmolStr>,
}

/// In source order, each with its parameters or its written type.
pub fn outline(analysis: &Analysis, file: File) -> Vec<(Entry, Option<String>)> {
    let mut all = Vec::new();
    visit(parse(analysis.db(), file).root(), None, &mut all);
    let detail = |node: Node<'_>| match node.kind() {
        Kind::Function | Kind::Variant => callable_detail(node),
        Kind::Test | Kind::Group => Some(ast::Item::cast(node)?.keyword()?.text().to_owned()),
        _ => node.children().find_map(ast::Type::cast).map(|ty| compact(ty.node())),
    };
    all.into_iter().map(|(entry, node)| (entry, detail(node).filter(|it| !it.is_empty()))).collect()
}

/// The best matches first. `Conta.sacar` looks for `sacar` inside a `Conta`.
pub fn search(analysis: &Analysis, query: &str) -> Vec<Found> {
    let (index, query) = (analysis.index(), query.trim());
    let whole = Query::new(query);
    let qualified =
        query.rsplit_once('.').map(|(outer, inner)| (Query::new(outer), Query::new(inner)));
    let mut found = Vec::new();
    for file in index.files() {
        for (entry, folded) in file.entries().iter().filter(|(it, _)| it.kind != SymbolKind::Hook) {
            let container = entry.parent.map(|parent| &file.entries()[parent].0.name);
            let as_member = || {
                let (outer, inner) = qualified.as_ref()?;
                inner
                    .matches_folded(&entry.name, folded)
                    .filter(|_| container.is_some_and(|it| outer.matches(it).is_some()))
            };
            if let Some(quality) = whole.matches_folded(&entry.name, folded).or_else(as_member) {
                let is_test = matches!(entry.kind, SymbolKind::Test | SymbolKind::Group);
                let order = (
                    quality,
                    is_test,
                    entry.name.len(),
                    file.path.as_os_str(),
                    entry.name_range.start(),
                );
                found.push((order, file, entry, container));
            }
        }
    }
    if found.len() > MOST_FOUND {
        found.select_nth_unstable_by_key(MOST_FOUND, |(order, ..)| *order);
        found.truncate(MOST_FOUND);
    }
    found.sort_unstable_by_key(|(order, ..)| *order);
    (found.into_iter())
        .map(|(_, file, entry, container)| Found {
            source: file.source.clone(),
            entry: entry.clone(),
            container: container.cloned(),
        })
        .collect()
}

pub(crate) fn entries(root: Node<'_>) -> Vec<Entry> {
    let mut all = Vec::new();
    visit(root, None, &mut all);
    all.into_iter().map(|(entry, _)| entry).collect()
}

fn visit<'a>(container: Node<'a>, parent: Option<usize>, all: &mut Vec<(Entry, Node<'a>)>) {
    for node in container.children() {
        let Some(kind) = kind_of(node, container.kind()) else { continue };
        let is_exported =
            parent.is_none() && ast::Item::cast(node).is_some_and(ast::Item::is_exported);
        let first = all.len();
        for (name, name_range) in names(node) {
            all.push((
                Entry { name, kind, range: node.range(), name_range, parent, is_exported },
                node,
            ));
        }
        if matches!(kind, SymbolKind::Record | SymbolKind::Enum | SymbolKind::Group)
            && all.len() > first
        {
            visit(node, Some(first), all);
        }
    }
}

fn kind_of(node: Node<'_>, container: Kind) -> Option<SymbolKind> {
    Some(match node.kind() {
        Kind::Function if container == Kind::File => SymbolKind::Function,
        Kind::Function => SymbolKind::Method,
        Kind::Record => SymbolKind::Record,
        Kind::Enum => SymbolKind::Enum,
        Kind::Alias => SymbolKind::Type,
        Kind::Field => SymbolKind::Field,
        Kind::Variant => SymbolKind::Variant,
        Kind::Let if ast::Let::cast(node)?.is_mutable() => SymbolKind::Variable,
        Kind::Let if container == Kind::File => SymbolKind::Constant,
        Kind::Let => SymbolKind::Binding,
        Kind::Test => SymbolKind::Test,
        Kind::Group => SymbolKind::Group,
        Kind::Hook => SymbolKind::Hook,
        _ => return None,
    })
}

/// More than one for `seja (a, b) = …`.
pub(crate) fn names(node: Node<'_>) -> Vec<(SmolStr, TextRange)> {
    let named = |name: ast::Name<'_>| (name.text().into(), name.range());
    match ast::Item::cast(node) {
        Some(ast::Item::Let(it)) => {
            it.pattern().into_iter().flat_map(|it| bound_names(it.node())).map(named).collect()
        }
        Some(ast::Item::Test(it)) => Vec::from_iter(it.name().map(title)),
        Some(ast::Item::Group(it)) => Vec::from_iter(it.name().map(title)),
        Some(ast::Item::Hook(it)) => {
            Vec::from_iter(it.keyword().map(|it| (it.text().into(), it.range())))
        }
        _ => Vec::from_iter(name_in(node).map(named)),
    }
}

fn title(name: ast::TextExpr<'_>) -> (SmolStr, TextRange) {
    let text =
        name.constant().unwrap_or_else(|| name.node().text().trim_matches('"').to_owned().into());
    (crate::catalog::label(&normalize(&text)).into(), name.range())
}
