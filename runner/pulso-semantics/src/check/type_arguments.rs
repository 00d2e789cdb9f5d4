//! Infers a call's type arguments.
//!
//! They come from the expected result and from all the plain arguments together, so `max(0, x)` is
//! of reals whichever side `x` is on.

use pulso_syntax::ast;

use super::arguments::Callable;
use super::{Checker, Expect};
use crate::Ty;
use crate::body::ExprId;

/// A written argument whose parameter's type was not fully known when it was reached.
pub(super) struct Open<'db> {
    /// Its place among the call's arguments.
    pub(super) slot: usize,
    pub(super) param: usize,
    pub(super) ty: Ty<'db>,
    pub(super) state: State<'db>,
}

#[derive(Clone, Copy)]
pub(super) enum State<'db> {
    Inferred(ExprId),
    Closure(ast::Expr<'db>),
}

impl<'db> Checker<'db> {
    /// The type arguments that would give the expected result. Nothing is solved yet, since the
    /// arguments may ask for others.
    pub(super) fn type_args_for(
        &mut self,
        callable: &Callable<'_, 'db>,
        expect: Expect<'_, 'db>,
    ) -> Option<Box<[Ty<'db>]>> {
        let expected = self.expected_results(callable, expect).next()?;
        let snapshot = self.types.snapshot();
        let unified = self.types.unify(&callable.result, &expected);
        let type_args =
            unified.then(|| callable.type_args.iter().map(|ty| self.types.resolve(ty)).collect());
        self.types.roll_back(snapshot);
        type_args
    }

    /// What a result with unknowns could be and still fit its place, the likelier first.
    fn expected_results(
        &self,
        callable: &Callable<'_, 'db>,
        expect: Expect<'_, 'db>,
    ) -> impl Iterator<Item = Ty<'db>> + use<'db> {
        let expected = expect.ty().filter(|_| self.types.has_unknown(&callable.result));
        let whole = expected
            .map(|ty| self.types.shallow(ty).clone())
            .filter(|ty| !matches!(ty, Ty::Unknown(_)));
        let is_optional = matches!(self.types.shallow(&callable.result), Ty::Optional(_));
        let present = whole.as_ref().filter(|ty| matches!(ty, Ty::Optional(_)) && !is_optional);
        present.and_then(|_| self.expected(expect)).into_iter().chain(whole)
    }

    /// In `assert_eq(a, b)`, `b` is likely of the type of `a`.
    pub(super) fn hint_for(
        &self,
        ty: &Ty<'db>,
        from_result: Option<Ty<'db>>,
        earlier: &[Open<'db>],
    ) -> Ty<'db> {
        let from_twin = earlier.last().and_then(|arg| match arg.state {
            State::Inferred(value) if arg.ty == *ty => Some(self.ty(value)),
            _ => None,
        });
        from_result.or(from_twin).unwrap_or_else(|| ty.clone())
    }

    pub(super) fn solve_type_args(
        &mut self,
        callable: &Callable<'_, 'db>,
        open: &[Open<'db>],
        expect: Expect<'_, 'db>,
    ) {
        let inferred = open.iter().filter_map(|arg| match arg.state {
            State::Inferred(value) => Some((value, &arg.ty)),
            State::Closure(_) => None,
        });
        let all_fit =
            |checker: &mut Self| inferred.clone().all(|(value, ty)| checker.fits(value, ty));
        let snapshot = self.types.snapshot();
        // Where only a closure can tell the result, as in `aplicar(|| x)`, a guess could not be
        // checked here, and `T?` would be as good a guess as `T`.
        let result = self.types.shallow(&callable.result).clone();
        let is_guess = matches!(result, Ty::Unknown(_))
            && !inferred.clone().any(|(_, ty)| self.types.any(ty, &|part| *part == result))
            && !matches!(expect, Expect::Demand(ty, _) if self.types.optional_depth(ty).0 == 0);
        for expected in self.expected_results(callable, expect).filter(|_| !is_guess) {
            if self.types.unify(&result, &expected) && all_fit(self) {
                return;
            }
            self.types.roll_back(snapshot);
        }
        let is_lone_unknown = |(_, ty)| matches!(self.types.shallow(ty), Ty::Unknown(_));
        if inferred.clone().nth(1).is_none() && inferred.clone().all(is_lone_unknown) {
            return;
        }
        let mut bounds = Vec::new();
        inferred
            .clone()
            .filter(|(_, ty)| self.types.is_within_limits(ty))
            .for_each(|(value, ty)| self.collect_bounds(ty, &self.ty(value), &mut bounds));
        if !(bounds.iter().all(|(unknown, bound)| self.types.unify(unknown, bound))
            && all_fit(self))
        {
            self.types.roll_back(snapshot);
        }
    }

    /// For each unknown in `param`, joins what `actual` has in its place with what others had.
    fn collect_bounds(
        &self,
        param: &Ty<'db>,
        actual: &Ty<'db>,
        bounds: &mut Vec<(Ty<'db>, Ty<'db>)>,
    ) {
        match (self.types.shallow(param), self.types.shallow(actual)) {
            (_, Ty::Never) => {}
            (unknown @ Ty::Unknown(_), actual) => {
                match bounds.iter_mut().find(|(it, _)| it == unknown) {
                    Some((_, bound)) => *bound = self.types.join(bound, actual),
                    None => bounds.push((unknown.clone(), actual.clone())),
                }
            }
            (param, actual) if param.has_same_shape(actual) => {
                let parts = param.parts().iter().zip(actual.parts());
                parts.for_each(|(param, actual)| self.collect_bounds(param, actual, bounds));
            }
            (Ty::Optional(param), actual) => self.collect_bounds(param, actual, bounds),
            _ => {}
        }
    }
}
