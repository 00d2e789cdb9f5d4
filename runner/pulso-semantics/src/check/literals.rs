//! Numbers, texts, tuples, lists and maps.

use prova_messages::{checker as say, codes::checker as code};
use pulso_syntax::{LiteralValue, TextPiece, ast};
use text_size::TextRange;

use super::{Because, Checker, Expect};
use crate::body::{ExprId, ExprKind};
use crate::{Literal, Ty};

impl<'db> Checker<'db> {
    /// The sign comes with the literal because only the negative of 2⁶³ is an `Inteiro`.
    pub(super) fn literal(
        &mut self,
        literal: ast::Literal<'db>,
        is_negated: bool,
        range: TextRange,
        expect: Expect<'_, 'db>,
    ) -> ExprId {
        let sign: i8 = if is_negated { -1 } else { 1 };
        let (value, ty) = match literal.value() {
            Some(LiteralValue::Integer(magnitude)) => {
                let value = magnitude * i128::from(sign);
                match i64::try_from(value) {
                    Ok(value) => (Literal::Int(value), Ty::Int),
                    Err(_) if self.expected(expect) == Some(Ty::Real) => {
                        (Literal::real(value as f64), Ty::Real)
                    }
                    Err(_) => {
                        let message = say::integer_out_of_range(i64::MIN, i64::MAX);
                        return self.fail_with(&code::INTEGER_OUT_OF_RANGE, range, message);
                    }
                }
            }
            Some(LiteralValue::Real(value)) => (Literal::real(value * f64::from(sign)), Ty::Real),
            Some(LiteralValue::Bool(value)) => (Literal::Bool(value), Ty::Bool),
            Some(LiteralValue::Null) => (Literal::Null, Ty::optional(self.types.fresh())),
            None => return self.broken(range),
        };
        self.push(ExprKind::Literal(value), ty, range)
    }

    pub(super) fn text(&mut self, text: ast::TextExpr<'db>) -> ExprId {
        let range = text.range();
        let literal = |value: &str| ExprKind::Literal(Literal::Text(value.into()));
        if let Some(value) = text.constant() {
            return self.push(literal(&value), Ty::Text, range);
        }
        let parts = text.pieces().into_iter().map(|piece| match piece {
            TextPiece::Literal(value) => self.push(literal(&value), Ty::Text, range),
            TextPiece::Expr(expr) => self.infer(expr, Expect::Anything),
        });
        let parts = parts.collect();
        self.push(ExprKind::Interpolation(parts), Ty::Text, range)
    }

    pub(super) fn tuple(&mut self, tuple: ast::TupleExpr<'db>, expect: Expect<'_, 'db>) -> ExprId {
        let count = tuple.items().count();
        if count == 0 {
            return self.push_unit(tuple.range());
        }
        let expected =
            self.expected(expect).filter(|ty| matches!(ty, Ty::Tuple(all) if all.len() == count));
        let mut items = Vec::with_capacity(count);
        for (index, item) in tuple.items().enumerate() {
            let expect = self
                .for_each_branch(expect.for_part(expected.as_ref().map(|ty| &ty.parts()[index])));
            let item = self.infer(item, expect);
            items.push(match expect {
                Expect::Demand(ty, because) => self.coerce(item, ty, because),
                _ => self.with_some_type(item),
            });
        }
        let ty = Ty::Tuple(items.iter().map(|&item| self.ty(item)).collect());
        self.push(ExprKind::Tuple(items.into()), ty, tuple.range())
    }

    pub(super) fn list(&mut self, list: ast::ListExpr<'db>, expect: Expect<'_, 'db>) -> ExprId {
        let expected = self.expected(expect).filter(|ty| matches!(ty, Ty::List(_)));
        let expect =
            self.for_each_branch(expect.for_part(expected.as_ref().map(|ty| &ty.parts()[0])));
        let mut items = Vec::new();
        for item in list.items() {
            items.push(self.infer_after(items.first(), item, expect));
        }
        let item = self.item_type(&mut items, expect);
        self.push(ExprKind::List(items.into()), Ty::list(item), list.range())
    }

    pub(super) fn map(&mut self, map: ast::MapExpr<'db>, expect: Expect<'_, 'db>) -> ExprId {
        let expected = self.expected(expect).filter(|ty| matches!(ty, Ty::Map(_)));
        let [for_keys, for_values] = [0, 1].map(|part| {
            self.for_each_branch(expect.for_part(expected.as_ref().map(|ty| &ty.parts()[part])))
        });
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        for (key, value) in map.entries() {
            keys.push(self.infer(key, for_keys));
            values.push(self.infer_after(values.first(), value, for_values));
        }
        let ty =
            Ty::map(self.item_type(&mut keys, for_keys), self.item_type(&mut values, for_values));
        let entries = keys.into_iter().zip(values).flat_map(<[ExprId; 2]>::from).collect();
        self.push(ExprKind::Map(entries), ty, map.range())
    }

    /// An item or a branch. Where nothing else tells, a closure is of the type of the first one.
    pub(super) fn infer_after(
        &mut self,
        first: Option<&ExprId>,
        expr: ast::Expr<'db>,
        expect: Expect<'_, 'db>,
    ) -> ExprId {
        let is_open = !matches!(expect, Expect::Unused | Expect::Demand(..));
        match first.map(|&first| self.ty(first)) {
            Some(like @ Ty::Function(_)) if is_open => self.infer(expr, Expect::Hint(&like)),
            _ => self.infer(expr, expect),
        }
    }

    fn item_type(&mut self, items: &mut [ExprId], expect: Expect<'_, 'db>) -> Ty<'db> {
        match self.merge(items, expect, Because::FirstItem) {
            Ty::Never => {
                let ty = self.types.fresh();
                items.iter_mut().for_each(|item| *item = self.coerce(*item, &ty, Because::Context));
                ty
            }
            ty => ty,
        }
    }

    /// `id`, unless it is of type `Nunca`, which no container or variable should hold.
    pub(super) fn with_some_type(&mut self, id: ExprId) -> ExprId {
        if self.ty(id) != Ty::Never {
            return id;
        }
        let ty = self.types.fresh();
        self.coerce(id, &ty, Because::Context)
    }

    /// The expected type without its `?`s, since a value that is built on the spot is present.
    pub(super) fn expected(&self, expect: Expect<'_, 'db>) -> Option<Ty<'db>> {
        let mut ty = self.types.shallow(expect.ty()?);
        while let Ty::Optional(inner) = ty {
            ty = self.types.shallow(inner);
        }
        Some(ty.clone())
    }
}
