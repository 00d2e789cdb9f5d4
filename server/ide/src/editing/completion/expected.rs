//! The type that the place of the cursor asks for.

use pulso_semantics::{DeclKind, Ty, signature};
use pulso_syntax::{AstNode, Kind, Node, ast};

use super::Completer;
use crate::editing::signature::Callable;
use crate::editing::syntax::name_in;
use crate::editing::typed::without_optional;

impl<'db> Completer<'_, 'db> {
    pub(super) fn expected_type(&self) -> Option<Ty<'db>> {
        self.expected_at(self.path.len() - 1)
            .filter(|ty| !matches!(ty, Ty::Error | Ty::Unit | Ty::Never))
    }

    /// For the expression at that depth of the path.
    fn expected_at(&self, depth: usize) -> Option<Ty<'db>> {
        let above = depth.checked_sub(1)?;
        let (node, parent, typed) = (self.path[depth], self.path[above], self.typed.as_ref()?);
        let place = parent.children().position(|it| it == node)?;
        let first = || typed.type_of(parent.children().find_map(ast::Expr::cast)?).cloned();
        let part =
            |index: usize| without_optional(&self.expected_at(above)?).parts().get(index).cloned();
        match parent.kind() {
            Kind::CallExpr if place == 0 => self.expected_at(above),
            Kind::CallExpr => self.parameter_type(parent),
            Kind::NamedArg => self.parameter_type(self.path[above.checked_sub(1)?]),
            Kind::Let => self.annotated(ast::Let::cast(parent)?),
            Kind::AssignExpr if place == 1 => first(),
            Kind::BinaryExpr => match ast::BinaryExpr::cast(parent)?.op()? {
                ast::BinaryOp::And | ast::BinaryOp::Or => Some(Ty::Bool),
                ast::BinaryOp::Coalesce if place == 1 => first()?.parts().first().cloned(),
                _ => first().filter(|_| place == 1),
            },
            Kind::UnaryExpr if parent.token(Kind::Bang).is_some() => Some(Ty::Bool),
            Kind::IfExpr | Kind::WhileExpr if place == 0 => Some(Ty::Bool),
            Kind::MatchArm
                if parent
                    .token(Kind::FatArrow)
                    .is_none_or(|it| it.range().start() > node.range().start()) =>
            {
                Some(Ty::Bool)
            }
            Kind::MatchExpr if place == 0 => None,
            Kind::Block if parent.children().next_back() != Some(node) => None,
            Kind::Block
            | Kind::IfExpr
            | Kind::MatchArm
            | Kind::MatchExpr
            | Kind::TryExpr
            | Kind::ParenExpr
            | Kind::UnaryExpr => self.expected_at(above),
            Kind::ListExpr => part(0).or_else(|| first().filter(|_| place > 0)),
            Kind::MapExpr => part(place % 2),
            Kind::TupleExpr => part(place),
            Kind::IndexExpr if place == 1 => Some(match first()? {
                Ty::Map(parts) => parts[0].clone(),
                _ => Ty::Int,
            }),
            Kind::ReturnExpr => {
                let is_function =
                    |it: &Node<'_>| matches!(it.kind(), Kind::Function | Kind::ClosureExpr);
                self.result_at(self.path[..above].iter().rposition(is_function)?)
            }
            Kind::Function | Kind::ClosureExpr => self.result_at(above),
            Kind::Param | Kind::Field => {
                let name = name_in(parent)?.text();
                let mut fields = signature(self.db, typed.decl).all_fields();
                fields.find(|field| *field.name == *name).map(|field| field.ty.clone())
            }
            _ => None,
        }
    }

    fn parameter_type(&self, call: Node<'_>) -> Option<Ty<'db>> {
        let (call, typed) = (ast::CallExpr::cast(call)?, self.typed.as_ref()?);
        let callable = Callable::new(typed, call)?;
        let index = callable.parameter_at(call, self.word.range().start())?;
        Some(callable.expected(typed, call, index))
    }

    fn annotated(&self, binding: ast::Let<'_>) -> Option<Ty<'db>> {
        let (typed, pattern) = (self.typed.as_ref()?, binding.ty().and(binding.pattern())?);
        let is_global = matches!(typed.decl.kind(self.db), DeclKind::Global { .. });
        if is_global && typed.decl.offset(self.db) == binding.range().start() {
            return Some(signature(self.db, typed.decl).result.clone());
        }
        typed.parts.iter().find_map(|part| {
            let found =
                part.body.patterns.iter().find(|it| it.range + part.offset == pattern.range());
            found.map(|it| it.ty.clone())
        })
    }

    /// What the function or the closure at that depth of the path gives.
    fn result_at(&self, depth: usize) -> Option<Ty<'db>> {
        let (node, typed) = (self.path[depth], self.typed.as_ref()?);
        if node.kind() == Kind::ClosureExpr {
            return Some(self.expected_at(depth)?.as_function()?.1.clone());
        }
        if node.range().start() == typed.decl.offset(self.db) {
            return Some(signature(self.db, typed.decl).result.clone());
        }
        let name = name_in(node)?.range();
        typed.locals().find(|(range, _)| *range == name)?.1.ty(self.db)
    }
}
