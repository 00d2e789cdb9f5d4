//! The types of one written declaration, asked for by their place in the file.

use pulso_semantics::body::{Call, Expr, ExprKind, LocalId};
use pulso_semantics::{Body, Db, Decl, DeclKind, File, Ty, body, declarations, signature, table};
use pulso_syntax::{Node, ast};
use smol_str::SmolStr;
use text_size::{TextRange, TextSize};

use super::symbol::Symbol;

/// A declaration with its defaults, rows and row name, which the checker keeps apart.
pub(crate) struct Typed<'db> {
    pub(crate) db: &'db dyn Db,
    pub(crate) decl: Decl<'db>,
    pub(crate) parts: Vec<Part<'db>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Part<'db> {
    pub(crate) decl: Decl<'db>,
    /// What the ranges in its body count from.
    pub(crate) offset: TextSize,
    pub(crate) body: &'db Body<'db>,
}

/// The declarations that hold or touch `offset`, the innermost first.
pub(crate) fn declarations_at(
    db: &dyn Db,
    file: File,
    offset: TextSize,
) -> impl Iterator<Item = Decl<'_>> {
    let all = declarations(db, file);
    let started = &all[..all.partition_point(|decl| decl.offset(db) <= offset)];
    started.iter().rev().copied().filter(move |decl| decl.range(db).end() >= offset)
}

pub(crate) fn declarations_in(
    db: &dyn Db,
    file: File,
    range: TextRange,
) -> impl Iterator<Item = Decl<'_>> {
    declarations(db, file).iter().copied().filter(move |it| it.range(db).intersect(range).is_some())
}

impl<'db> Typed<'db> {
    pub(crate) fn new(db: &'db dyn Db, decl: Decl<'db>) -> Self {
        let mut parts = Vec::from_iter(decl.has_body(db).then_some(decl));
        if let Some(table) = table(db, decl) {
            parts.extend(table.clauses.iter().copied().chain(table.row_name));
        }
        if decl.is_type(db) || matches!(decl.kind(db), DeclKind::Function | DeclKind::Property) {
            parts.extend(signature(db, decl).all_fields().filter_map(|field| field.default));
        }
        let part = |decl: Decl<'db>| Part { decl, offset: decl.offset(db), body: body(db, decl) };
        Self { db, decl, parts: parts.into_iter().map(part).collect() }
    }

    /// The declaration whose text is at `offset`. Of those of one `seja (a, b) = …`, it is the one
    /// that has the value.
    pub(crate) fn at(db: &'db dyn Db, file: File, offset: TextSize) -> Option<Self> {
        let mut around = declarations_at(db, file, offset);
        let innermost = around.next()?;
        let sharing = around.take_while(|it| it.offset(db) == innermost.offset(db));
        Some(Self::new(db, sharing.last().unwrap_or(innermost)))
    }

    /// With ranges in the file.
    pub(crate) fn syntax(&self) -> Node<'db> {
        Node::new(self.decl.syntax(self.db).green(), self.decl.offset(self.db))
    }

    pub(crate) fn exprs(&self) -> impl Iterator<Item = (TextRange, &'db Expr<'db>)> {
        let of =
            |part: Part<'db>| part.body.exprs.iter().map(move |it| (it.range + part.offset, it));
        self.parts.iter().copied().flat_map(of)
    }

    /// Before any conversion, and for a link of a `?.` chain, without the `?` that the chain adds.
    pub(crate) fn type_of(&self, expr: ast::Expr<'_>) -> Option<&'db Ty<'db>> {
        let expr = expr.without_parentheses();
        let here = || self.exprs().filter(|(range, _)| *range == expr.range()).map(|(_, it)| it);
        let of_call = match expr {
            ast::Expr::Call(call) => self.call(call).map(|(_, ty)| ty),
            _ => None,
        };
        let ty = of_call.or_else(|| Some(&here().next()?.ty))?;
        // One that does not fit its place has lost its type, which a later entry keeps.
        let kept = || here().find(|it| it.kind == ExprKind::Error && it.ty != Ty::Error);
        Some((*ty == Ty::Error).then(kept).flatten().map_or(ty, |it| &it.ty))
    }

    /// The call and its result. Only the text up to its `(` has to be as it was checked.
    pub(crate) fn call(&self, call: ast::CallExpr<'_>) -> Option<(&'db Call<'db>, &'db Ty<'db>)> {
        let callee = call.callee()?.range();
        let is_default = |call: &Call<'db>| matches!(&call.callee, pulso_semantics::body::Callee::Function(it) if it.decl.kind(self.db) == DeclKind::Default);
        self.exprs().find_map(|(range, expr)| match &expr.kind {
            ExprKind::Call(call)
                if range.start() == callee.start() && range.end() > callee.end() =>
            {
                (!is_default(call)).then_some((&**call, &expr.ty))
            }
            _ => None,
        })
    }

    /// The locals that have a name, with where it is bound.
    pub(crate) fn locals(&self) -> impl Iterator<Item = (TextRange, Symbol<'db>)> {
        let db = self.db;
        self.parts.iter().copied().flat_map(move |part| {
            let named = part.body.locals.iter().zip(0..).filter(|(it, _)| !it.name.is_empty());
            named.map(move |(it, id)| {
                (it.range + part.offset, Symbol::local(db, part.decl, LocalId(id)))
            })
        })
    }

    /// What the name at exactly `range` refers to.
    fn referent(&self, range: TextRange) -> Option<Symbol<'db>> {
        self.parts.iter().find_map(|part| {
            let found = part.body.references.iter().find(|it| it.range + part.offset == range)?;
            Symbol::of(self.db, part.decl, found.target)
        })
    }

    /// What `name` or `path.name` refers to.
    pub(crate) fn named_by(&self, expr: ast::Expr<'_>) -> Option<Symbol<'db>> {
        let name = match expr {
            ast::Expr::Name(it) => it.name(),
            ast::Expr::Field(it) => it.name(),
            _ => None,
        };
        self.referent(name?.range())
    }

    pub(crate) fn show(&self, ty: &Ty<'db>) -> String {
        show(self.db, self.decl, ty)
    }
}

/// `ty` as it is written inside `context`.
pub(crate) fn show<'db>(db: &'db dyn Db, context: Decl<'db>, ty: &Ty<'db>) -> String {
    ty.display(db, generics(db, context)).to_string()
}

fn generics<'db>(db: &'db dyn Db, decl: Decl<'db>) -> &'db [SmolStr] {
    let may_have_any =
        decl.is_type(db) || matches!(decl.kind(db), DeclKind::Function | DeclKind::Default);
    if may_have_any { &signature(db, decl).generics } else { &[] }
}

/// Whether an error left no hole in `ty`.
pub(crate) fn is_known(ty: &Ty<'_>) -> bool {
    !ty.any(&|part| matches!(part, Ty::Error | Ty::Unknown(_)))
}

pub(crate) fn without_optional<'a, 'db>(mut ty: &'a Ty<'db>) -> &'a Ty<'db> {
    while let Ty::Optional(inner) = ty {
        ty = inner;
    }
    ty
}
