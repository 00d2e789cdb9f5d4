//! The hover of a name: where it is from, its declaration with its type, and its documentation.

use prova_messages::editing as text;
use pulso_semantics::body::{Callee, ExprKind};
use pulso_semantics::{BuiltinType, Db, File, Instance, parse, signature};
use pulso_syntax::{AstNode, Kind, ast};
use text_size::{TextRange, TextSize};

use super::attributes::ATTRIBUTES;
use super::occurrences::{Occurrence, occurrence_at};
use super::symbol::Symbol;
use super::typed::{Typed, is_known};
use crate::Analysis;
use crate::hover::{Block, Hover, failed_here};

pub(crate) fn explain(analysis: &Analysis, file: File, offset: TextSize) -> Option<Hover> {
    match occurrence_at(analysis.db(), file, offset) {
        // On an assertion that has failed, the failure is all that the reader is after.
        Some(it)
            if is_assertion(analysis.db(), it.symbol)
                && failed_here(analysis, file, offset).is_some() =>
        {
            None
        }
        Some(occurrence) => Some(of_name(analysis, file, occurrence)),
        None => of_syntax(analysis, file, offset),
    }
}

fn is_assertion<'db>(db: &'db dyn Db, symbol: Symbol<'db>) -> bool {
    symbol.is_from_library(db) && symbol.name(db).starts_with("assert")
}

fn code(text: String) -> Block {
    Block::Code { language: "pulso", text }
}

fn of_name<'db>(analysis: &'db Analysis, file: File, occurrence: Occurrence<'db>) -> Hover {
    let (db, symbol) = (analysis.db(), occurrence.symbol);
    let declaration = match symbol {
        Symbol::Module(module) => {
            format!(
                "importe {}",
                pulso_syntax::quote(&super::imports::path_between(db, file, module))
            )
        }
        _ => symbol.declaration(db),
    };
    let mut blocks = Vec::from_iter(origin(analysis, file, symbol).map(Block::Text));
    blocks.push(code(declaration));
    blocks.extend(type_arguments(db, occurrence).map(code));
    let built_in = match symbol {
        Symbol::Builtin(BuiltinType::Bool) => Some(text::about_bool()),
        Symbol::Builtin(BuiltinType::Unit) => Some(text::about_unit()),
        Symbol::Builtin(BuiltinType::Never) => Some(text::about_never()),
        _ => None,
    };
    let documentation = built_in.map(|it| analysis.say(it)).or_else(|| symbol.documentation(db));
    blocks.extend(documentation.map(Block::Markdown));
    Hover { range: occurrence.range, blocks }
}

/// The file, if it is another, and the type or function that `symbol` belongs to.
fn origin<'db>(analysis: &'db Analysis, here: File, symbol: Symbol<'db>) -> Option<String> {
    let db = analysis.db();
    let home = symbol.home(db)?;
    let mut steps = Vec::new();
    let file = home.file(db);
    if file != here && !file.is_library(db) {
        steps.push(analysis.project.source(file).name().to_string());
    } else if file != here && super::imports::is_library_module(db, file) {
        steps.push(Symbol::Module(file).name(db).into());
    }
    match symbol {
        Symbol::Decl(decl) => steps.extend(decl.owner(db).map(|it| it.name(db).to_string())),
        Symbol::Field { owner, variant: Some(index), .. } => {
            steps.push(format!("{}.{}", owner.name(db), Symbol::Variant { owner, index }.name(db)));
        }
        Symbol::Field { owner, .. } | Symbol::Variant { owner, .. } if owner.is_type(db) => {
            steps.push(owner.name(db).to_string());
        }
        _ => {}
    }
    (!steps.is_empty()).then(|| steps.join(" › "))
}

/// `T = Inteiro`, where a generic function is called or passed.
fn type_arguments<'db>(db: &'db dyn Db, occurrence: Occurrence<'db>) -> Option<String> {
    let Symbol::Decl(decl) = occurrence.symbol else { return None };
    let typed = Typed::new(db, occurrence.within);
    let instance: &Instance<'db> = typed.exprs().find_map(|(range, expr)| {
        let instance = match &expr.kind {
            ExprKind::Function(instance) => instance,
            ExprKind::Call(call) if let Callee::Function(instance) = &call.callee => instance,
            _ => return None,
        };
        (instance.decl == decl && range.contains_range(occurrence.range)).then_some(instance)
    })?;
    let pairs = signature(db, decl).generics.iter().zip(&instance.type_args);
    let known = pairs
        .filter(|(_, ty)| is_known(ty))
        .map(|(name, ty)| format!("{name} = {}", typed.show(ty)));
    Some(Vec::from_iter(known).join(", ")).filter(|text| !text.is_empty())
}

/// An attribute, or the `0` of `t.0`.
fn of_syntax(analysis: &Analysis, file: File, offset: TextSize) -> Option<Hover> {
    let db = analysis.db();
    let root = parse(db, file).root();
    let token = root.token_at(offset)?;
    let parent = root.path_covering(token.range()).last()?;
    let (range, block): (TextRange, Block) = match token.kind() {
        Kind::At | Kind::Ident => {
            let name = ast::Attribute::cast(parent)?.name()?;
            let attribute = ATTRIBUTES.iter().find(|it| it.name == name.text())?;
            let range = TextRange::new(parent.range().start(), name.range().end());
            (range, Block::Markdown(analysis.say((attribute.meaning)())))
        }
        Kind::Integer => {
            let typed = Typed::at(db, file, offset)?;
            let ty = typed.type_of(ast::Expr::Field(ast::FieldExpr::cast(parent)?))?;
            (token.range(), code(is_known(ty).then(|| typed.show(ty))?))
        }
        _ => return None,
    };
    Some(Hover { range, blocks: vec![block] })
}
