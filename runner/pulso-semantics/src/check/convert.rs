//! The implicit conversions: `T` to `T?`, an integer literal to `Real`, `Nunca` to anything.
//!
//! They reach into literals and branches, so `[(1, nulo), (2.5, "a")]` has a type although neither
//! tuple alone has it.

use super::{Because, Checker, Expect};
use crate::body::{ExprId, ExprKind};
use crate::{Literal, Ty};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// Solves unknowns, which can be undone, but leaves the expressions alone.
    Probe,
    Apply,
}

impl<'db> Checker<'db> {
    /// `id` as a value of type `target`, or an error.
    pub(super) fn coerce(&mut self, id: ExprId, target: &Ty<'db>, because: Because<'_>) -> ExprId {
        self.try_coerce(id, target).unwrap_or_else(|| {
            self.report_mismatch(id, target, because);
            // Its place gets the type that it asked for, so the error does not come up again.
            self.types.unify(target, &Ty::Error);
            let actual = std::mem::replace(&mut self.exprs[id.index()].ty, Ty::Error);
            // An editor still asks what it was.
            self.push(ExprKind::Error, actual, self.range(id));
            id
        })
    }

    /// `id` as a value of type `target`, or nothing changes.
    pub(super) fn try_coerce(&mut self, id: ExprId, target: &Ty<'db>) -> Option<ExprId> {
        if self.types.shallow(&self.expr(id).ty) == self.types.shallow(target) {
            return Some(id);
        }
        let snapshot = self.types.snapshot();
        let fits = self.fits(id, target);
        self.types.roll_back(snapshot);
        if fits { self.convert(id, target, Mode::Apply) } else { None }
    }

    /// Whether `id` can be converted. The caller rolls back what this solves, unless it wants it.
    pub(super) fn fits(&mut self, id: ExprId, target: &Ty<'db>) -> bool {
        self.convert(id, target, Mode::Probe).is_some()
    }

    /// What to pass down to each branch or item. While a demand has unknowns, the first branch must
    /// not settle them before the others are seen.
    pub(super) fn for_each_branch<'a>(&self, expect: Expect<'a, 'db>) -> Expect<'a, 'db> {
        match expect {
            Expect::Demand(ty, _) if self.types.has_unknown(ty) => Expect::Hint(ty),
            _ => expect,
        }
    }

    /// Converts branches or items, inferred with `expect`, to one type, and returns it.
    pub(super) fn merge(
        &mut self,
        ids: &mut [ExprId],
        expect: Expect<'_, 'db>,
        because: fn(text_size::TextRange) -> Because<'static>,
    ) -> Ty<'db> {
        let first = ids.iter().copied().find(|&id| self.ty(id) != Ty::Never);
        let (ty, because) = match (expect, first) {
            (_, None) => return Ty::Never,
            (Expect::Demand(ty, because), _) => (ty.clone(), because),
            (Expect::Unused, _) => {
                ids.iter_mut().for_each(|id| *id = self.discard(*id));
                (Ty::Unit, Because::Context)
            }
            (Expect::Anything | Expect::Hint(_), Some(first)) => {
                let join = |ty, id: &ExprId| self.types.join(&ty, &self.expr(*id).ty);
                (ids.iter().fold(Ty::Never, join), because(self.range(first)))
            }
        };
        let errors_before = self.names.diagnostics.len();
        for id in ids {
            // The branches may all be right but the first, so one error says enough.
            let is_first_error = self.names.diagnostics.len() == errors_before;
            *id = match is_first_error || matches!(expect, Expect::Demand(..)) {
                true => self.coerce(*id, &ty, because),
                false => self.try_coerce(*id, &ty).unwrap_or(*id),
            };
        }
        if self.names.diagnostics.len() == errors_before { ty } else { Ty::Error }
    }

    /// `id` with its value dropped: of type `Vazio`, or `Nunca`.
    pub(super) fn discard(&mut self, id: ExprId) -> ExprId {
        if matches!(self.ty(id), Ty::Unit | Ty::Never) {
            return id;
        }
        self.push(ExprKind::Block { statements: [id].into(), tail: None }, Ty::Unit, self.range(id))
    }

    fn convert(&mut self, id: ExprId, target: &Ty<'db>, mode: Mode) -> Option<ExprId> {
        let (actual, target) = (self.ty(id), self.types.shallow(target).clone());
        if actual == Ty::Never && target != Ty::Never {
            return Some(self.enclose(id, ExprKind::NeverToAny, target, mode));
        }
        let (depth, is_open) = self.types.optional_depth(&actual);
        if let Ty::Optional(inner) = &target
            && depth < self.types.optional_depth(&target).0
            && !is_open
            && actual != Ty::Error
        {
            let inner = self.convert(id, inner, mode)?;
            return Some(self.enclose(inner, ExprKind::Wrap, target, mode));
        }
        if self.types.unify(&actual, &target) {
            return Some(id);
        }
        let mut kind = std::mem::replace(&mut self.exprs[id.index()].kind, ExprKind::Error);
        let converted = self.convert_inside(&mut kind, &target, mode);
        self.exprs[id.index()].kind = kind;
        converted?;
        if mode == Mode::Apply {
            self.exprs[id.index()].ty = target;
        }
        Some(id)
    }

    /// Converts an expression that builds its value on the spot by converting what it is built of.
    fn convert_inside(
        &mut self,
        kind: &mut ExprKind<'db>,
        target: &Ty<'db>,
        mode: Mode,
    ) -> Option<()> {
        let mut part = |id: &mut ExprId, ty: &Ty<'db>| {
            *id = self.convert(*id, ty, mode)?;
            Some(())
        };
        match (kind, target) {
            (ExprKind::Literal(literal), Ty::Real) => {
                let Literal::Int(value) = *literal else { return None };
                if mode == Mode::Apply {
                    *literal = Literal::real(value as f64);
                }
                Some(())
            }
            (ExprKind::Literal(Literal::Null), Ty::Optional(_)) | (ExprKind::NeverToAny(_), _) => {
                Some(())
            }
            (ExprKind::Wrap(inner), Ty::Optional(ty)) => part(inner, ty),
            (ExprKind::Tuple(items), Ty::Tuple(types)) if items.len() != types.len() => None,
            (ExprKind::Tuple(items), Ty::Tuple(_))
            | (ExprKind::List(items), Ty::List(_))
            | (ExprKind::Map(items), Ty::Map(_)) => items
                .iter_mut()
                .zip(target.parts().iter().cycle())
                .try_for_each(|(id, ty)| part(id, ty)),
            (ExprKind::Block { tail: Some(tail), .. }, _) => part(tail, target),
            (ExprKind::If { then: first, otherwise: Some(second), .. }, _)
            | (ExprKind::Try { body: first, handler: second, .. }, _) => {
                part(first, target).and_then(|()| part(second, target))
            }
            (ExprKind::Match { arms, .. }, _) => {
                arms.iter_mut().try_for_each(|arm| part(&mut arm.value, target))
            }
            _ => None,
        }
    }

    fn enclose(
        &mut self,
        id: ExprId,
        node: fn(ExprId) -> ExprKind<'db>,
        ty: Ty<'db>,
        mode: Mode,
    ) -> ExprId {
        match mode {
            Mode::Probe => id,
            Mode::Apply => self.push(node(id), ty, self.range(id)),
        }
    }
}
