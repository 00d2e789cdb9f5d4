//! A symbol's declaration as a reader wants it: on few lines, without bodies or comments.
//!
//! Types are shown as they were written, so an alias keeps its name.

use std::fmt::Write;
use std::ops::Range;

use pulso_semantics::body::LocalKind;
use pulso_semantics::{Db, DeclKind, File, parse};
use pulso_syntax::{AstNode, Kind, Node, ast};

use super::SymbolKind;
use super::symbol::Symbol;
use super::syntax::{name_in, slots, type_params, variants};
use super::typed::show;
use crate::lines::clipped;

/// How many fields or variants of a type are listed.
const MOST_MEMBERS: usize = 12;
/// In characters, for a default or a constant's value.
const LONGEST_VALUE: usize = 60;

/// `(a: A, b: B = 1) -> R` after some text, and where each parameter is in it.
#[derive(Default)]
pub(crate) struct Parameters {
    pub(crate) text: String,
    pub(crate) ranges: Vec<Range<usize>>,
}

impl Parameters {
    /// `node` is a function, a record or a variant.
    pub(crate) fn written(prefix: String, node: Node<'_>) -> Self {
        let result = ast::Function::cast(node).and_then(ast::Function::return_type);
        Self::new(prefix, slots(node).map(slot), result.map(|it| compact(it.node())))
    }

    pub(crate) fn new(
        prefix: String,
        each: impl Iterator<Item = String>,
        result: Option<String>,
    ) -> Self {
        let (mut text, mut ranges) = (prefix + "(", Vec::new());
        for parameter in each {
            text.push_str(if ranges.is_empty() { "" } else { ", " });
            ranges.push(text.len()..text.len() + parameter.len());
            text.push_str(&parameter);
        }
        text.push(')');
        text.extend(result.iter().flat_map(|result| [" -> ", result]));
        Self { text, ranges }
    }
}

impl<'db> Symbol<'db> {
    /// Pulso that declares it.
    pub(crate) fn declaration(self, db: &'db dyn Db) -> String {
        let name = self.name(db);
        let Some(node) = self.syntax(db) else { return name.into() };
        match self.kind(db) {
            SymbolKind::Function | SymbolKind::Method => {
                Parameters::written(format!("funcao {}", generic_name(&name, node)), node).text
            }
            SymbolKind::Record => listed("registro", &name, node, slots(node).map(slot)),
            SymbolKind::Enum => listed("enum", &name, node, variants(node).map(variant)),
            SymbolKind::Type => match ast::Alias::cast(node).and_then(ast::Alias::ty) {
                Some(ty) => format!("tipo {} = {}", generic_name(&name, node), compact(ty.node())),
                None => generic_name(&name, node),
            },
            SymbolKind::Variant => variant(node),
            _ if matches!(self, Self::Field { .. }) => slot(node),
            _ => self.variable(db, &name, node),
        }
    }

    fn variable(self, db: &'db dyn Db, name: &str, node: Node<'db>) -> String {
        let keyword = match (self, self.as_local(db).map(|local| local.kind)) {
            _ if self.kind(db) == SymbolKind::Variable => "var ",
            (_, Some(LocalKind::Let)) => "seja ",
            (Self::Decl(decl), _) if matches!(decl.kind(db), DeclKind::Global { .. }) => "seja ",
            _ => "",
        };
        let mut text = format!("{keyword}{name}");
        if let Some(ty) = self.shown_type(db) {
            _ = write!(text, ": {ty}");
        }
        let global =
            ast::Let::cast(node).filter(|it| matches!(it.pattern(), Some(ast::Pattern::Name(_))));
        if let Some(value) =
            global.and_then(ast::Let::value).filter(|_| self.kind(db) == SymbolKind::Constant)
        {
            _ = write!(text, " = {}", compact(value.node()));
        }
        text
    }

    fn shown_type(self, db: &'db dyn Db) -> Option<String> {
        Some(show(db, self.home(db)?, &self.ty(db)?))
    }

    /// What follows its name in a list: a function's parameters and result, or a value's type.
    pub(crate) fn detail(self, db: &'db dyn Db) -> Option<String> {
        match self.kind(db) {
            SymbolKind::Module => None,
            kind if kind.is_type() => None,
            SymbolKind::Function | SymbolKind::Method | SymbolKind::Variant => {
                callable_detail(self.syntax(db)?)
            }
            _ => self.shown_type(db),
        }
    }

    pub(crate) fn documentation(self, db: &'db dyn Db) -> Option<String> {
        if let Self::Module(file) = self {
            return module_documentation(db, file);
        }
        if self.as_local(db).is_some_and(|local| local.kind != LocalKind::Function) {
            return None;
        }
        let node = self.syntax(db)?;
        (ast::Item::cast(node).map(ast::Item::documentation))
            .or_else(|| ast::Field::cast(node).map(ast::Field::documentation))
            .or_else(|| ast::Variant::cast(node).map(ast::Variant::documentation))?
    }
}

/// Nothing for a variant without fields.
pub(crate) fn callable_detail(node: Node<'_>) -> Option<String> {
    let is_bare = node.kind() == Kind::Variant && slots(node).next().is_none();
    (!is_bare).then(|| Parameters::written(String::new(), node).text)
}

/// The comment that a file starts with, up to a blank line.
fn module_documentation(db: &dyn Db, file: File) -> Option<String> {
    let start = parse(db, file).root().elements().map_while(|it| it.into_token());
    let lines: Vec<_> = start
        .skip_while(|it| !it.text().starts_with("//") && it.kind().is_trivia())
        .take_while(|it| it.kind().is_trivia() && pulso_syntax::count_line_ends(it.text()) < 2)
        .filter(|it| it.text().starts_with("//"))
        .map(|it| it.text().trim_start_matches('/').trim())
        .collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// `Pilha<T>`
pub(crate) fn generic_name(name: &str, node: Node<'_>) -> String {
    let params: Vec<_> = type_params(node).map(ast::Name::text).collect();
    if params.is_empty() { name.to_owned() } else { format!("{name}<{}>", params.join(", ")) }
}

fn listed(
    keyword: &str,
    name: &str,
    node: Node<'_>,
    mut members: impl Iterator<Item = String>,
) -> String {
    let mut lines = Vec::from_iter(members.by_ref().take(MOST_MEMBERS));
    lines.extend(members.next().map(|_| "…".to_owned()));
    let head = format!("{keyword} {}", generic_name(name, node));
    if lines.is_empty() { head } else { format!("{head} {{\n  {}\n}}", lines.join("\n  ")) }
}

fn variant(node: Node<'_>) -> String {
    let name = name_in(node).map(ast::Name::text).unwrap_or_default();
    format!("{name}{}", callable_detail(node).unwrap_or_default())
}

/// A parameter or a field.
fn slot(node: Node<'_>) -> String {
    let mut text = name_in(node).map(ast::Name::text).unwrap_or_default().into_owned();
    for part in node.children().filter(|it| !it.range().is_empty() && it.kind() != Kind::Attribute)
    {
        text.push_str(if ast::Type::cast(part).is_some() { ": " } else { " = " });
        text.push_str(&compact(part));
    }
    text
}

/// The text of a type or an expression on one line. An expression may be cut short.
pub(crate) fn compact(node: Node<'_>) -> String {
    let most = if ast::Type::cast(node).is_some() { usize::MAX } else { LONGEST_VALUE };
    let mut text = String::new();
    for token in node.descendant_tokens() {
        if !token.kind().is_trivia() {
            text.push_str(token.text());
        } else if !text.ends_with([' ', '(', '[']) {
            text.push(' ');
        }
        if text.len() / char::MAX.len_utf8() > most {
            break;
        }
    }
    clipped(&text, most)
}
