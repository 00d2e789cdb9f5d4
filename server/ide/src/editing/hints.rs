//! Inlay hints: the types that were inferred, and the parameters that arguments go to.

use prova_messages::fold;
use pulso_semantics::body::{Callee, ExprKind, LocalKind};
use pulso_semantics::{Db, Decl, DeclKind, File, Param, Ty, global_type, signature};
use pulso_syntax::{AstNode, Kind, Node, ast};
use rustc_hash::{FxHashMap, FxHashSet};
use text_size::{TextRange, TextSize};

use super::syntax::{bound_names, name_in};
use super::typed::{Typed, declarations_in, is_known};
use crate::Analysis;
use crate::lines::clipped;

/// In characters.
const LONGEST_TYPE: usize = 40;

pub struct Hint {
    pub offset: TextSize,
    pub label: String,
    pub kind: HintKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HintKind {
    Type,
    Parameter,
}

/// In source order.
pub fn hints(analysis: &Analysis, file: File, range: TextRange) -> Vec<Hint> {
    let db = analysis.db();
    let mut hints = Vec::new();
    for decl in declarations_in(db, file, range) {
        let typed = Typed::new(db, decl);
        if !typed.parts.is_empty() {
            types(&typed, &mut hints);
            parameters(&typed, &mut hints);
        }
    }
    hints.retain(|hint| range.contains_inclusive(hint.offset));
    hints.sort_by_key(|hint| hint.offset);
    hints.dedup_by_key(|hint| (hint.offset, hint.kind));
    hints
}

fn types(typed: &Typed<'_>, hints: &mut Vec<Hint>) {
    let (db, decl) = (typed.db, typed.decl);
    let locals = typed.parts.iter().flat_map(|part| {
        let variables = part.body.locals.iter().filter(|it| it.kind != LocalKind::Function);
        variables.filter(|it| !it.name.is_empty()).map(|it| (it.range + part.offset, &it.ty))
    });
    let is_global = matches!(decl.kind(db), DeclKind::Global { .. });
    let global = decl
        .name_range(db)
        .filter(|_| is_global)
        .map(|it| (it + decl.offset(db), global_type(db, decl)));
    let evident: FxHashSet<_> = typed.syntax().descendants().flat_map(evident_names).collect();
    for (name, ty) in locals.chain(global) {
        if !name.is_empty() && !evident.contains(&name) && is_known(ty) {
            let label = format!(": {}", clipped(&typed.show(ty), LONGEST_TYPE));
            hints.push(Hint { offset: name.end(), label, kind: HintKind::Type });
        }
    }
}

/// The names that `node` binds whose type can be read right beside them.
fn evident_names(node: Node<'_>) -> Vec<TextRange> {
    let is_evident = match node.kind() {
        Kind::Param => return Vec::from_iter(name_in(node).map(ast::Name::range)),
        Kind::Let | Kind::ClosureParam => {
            node.children().any(|it| ast::Type::cast(it).is_some())
                || ast::Let::cast(node).and_then(ast::Let::value).is_some_and(shows_its_type)
        }
        _ => false,
    };
    let pattern = is_evident.then(|| node.children().find_map(ast::Pattern::cast)).flatten();
    pattern.into_iter().flat_map(|it| bound_names(it.node())).map(ast::Name::range).collect()
}

/// A literal, a closure, whose parameters have hints of their own, or a record or variant being built.
fn shows_its_type(value: ast::Expr<'_>) -> bool {
    let is_capitalized = |name: Option<ast::Name<'_>>| name.is_some_and(ast::Name::is_capitalized);
    match value {
        ast::Expr::Literal(it) => it.node().token(Kind::NuloKw).is_none(),
        ast::Expr::Text(_) | ast::Expr::Closure(_) => true,
        ast::Expr::Call(call) => match call.callee() {
            Some(ast::Expr::Name(it)) => is_capitalized(it.name()),
            Some(ast::Expr::Field(it)) => is_capitalized(it.name()),
            _ => false,
        },
        _ => false,
    }
}

fn parameters(typed: &Typed<'_>, hints: &mut Vec<Hint>) {
    let db = typed.db;
    let called = typed.exprs().filter_map(|(range, expr)| {
        let ExprKind::Call(call) = &expr.kind else { return None };
        let (owner, variant) = match (&call.callee, &expr.ty) {
            (Callee::Function(it), _) => (it.decl, None),
            (Callee::Record, Ty::Record(it)) => (it.decl, None),
            (Callee::Variant(index), Ty::Enum(it)) => (it.decl, Some(*index)),
            _ => return None,
        };
        (owner.kind(db) != DeclKind::Default).then_some((range, (owner, variant)))
    });
    let called: FxHashMap<_, _> = called.collect();
    for call in typed.syntax().descendants().filter_map(ast::CallExpr::cast) {
        let Some(&(owner, variant)) = called.get(&call.range()) else { continue };
        let params = signature(db, owner).fields(variant);
        let positional = call.args().take_while(|arg| arg.name().is_none());
        for (index, (arg, param)) in positional.zip(params).enumerate() {
            let is_the_subject = index == 0 && is_only_subject(db, owner, params);
            if !is_the_subject && !arg.range().is_empty() && !says_as_much(arg, param) {
                let label = format!("{}:", param.name);
                hints.push(Hint { offset: arg.range().start(), label, kind: HintKind::Parameter });
            }
        }
    }
}

/// Nobody wonders what `imprimir(x)` does with `x`.
fn is_only_subject<'db>(db: &'db dyn Db, owner: Decl<'db>, params: &[Param<'db>]) -> bool {
    !owner.is_type(db) && params.iter().skip(1).all(|param| param.default.is_some())
}

fn says_as_much(arg: ast::Arg<'_>, param: &Param<'_>) -> bool {
    let written = match arg.value() {
        Some(ast::Expr::Closure(_)) => return true,
        Some(ast::Expr::Name(it)) => it.name(),
        Some(ast::Expr::Field(it)) => it.name(),
        _ => None,
    };
    param.name.chars().nth(1).is_none()
        || written.is_some_and(|it| fold(&it.text()).contains(&fold(&param.name)))
}
