//! Types that are not known yet, and what has been learnt about them.

use std::cell::Cell;

use crate::Ty;
use crate::type_properties::{MAX_PARTS, is_within_limits};

/// More than any walk over types within the limits needs.
const MAX_STEPS: u32 = 8 * MAX_PARTS;

#[derive(Default)]
pub(super) struct Unifier<'db> {
    solutions: Vec<Option<Ty<'db>>>,
    /// The unknowns in the order that they were solved, so that a failed attempt can be undone.
    trail: Vec<u32>,
    /// Of the walk in progress.
    steps: Cell<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Snapshot(usize);

impl<'db> Unifier<'db> {
    pub(super) fn fresh(&mut self) -> Ty<'db> {
        self.solutions.push(None);
        Ty::Unknown(self.solutions.len() as u32 - 1)
    }

    pub(super) fn fresh_for_each(&mut self, count: usize) -> Box<[Ty<'db>]> {
        (0..count).map(|_| self.fresh()).collect()
    }

    /// `ty`, or its solution if it is an unknown that has one.
    pub(super) fn shallow<'a>(&'a self, mut ty: &'a Ty<'db>) -> &'a Ty<'db> {
        while let Ty::Unknown(index) = ty
            && let Some(solution) = &self.solutions[*index as usize]
        {
            ty = solution;
        }
        ty
    }

    /// [`Self::shallow`], as one step of a walk. A type that was within the limits when it was checked
    /// can grow exponentially as its unknowns are solved. The walk then ends in errors, and
    /// [`Self::settle`] finds the cause.
    fn step<'a>(&'a self, ty: &'a Ty<'db>) -> &'a Ty<'db> {
        self.steps.update(|steps| steps.saturating_add(1));
        if self.steps.get() > MAX_STEPS { &Ty::Error } else { self.shallow(ty) }
    }

    /// `ty` with all that is known filled in.
    pub(super) fn resolve(&self, ty: &Ty<'db>) -> Ty<'db> {
        self.steps.set(0);
        self.resolve_parts(ty)
    }

    fn resolve_parts(&self, ty: &Ty<'db>) -> Ty<'db> {
        self.step(ty).map_parts(|part| self.resolve_parts(part))
    }

    pub(super) fn any(&self, ty: &Ty<'db>, test: &impl Fn(&Ty<'db>) -> bool) -> bool {
        self.steps.set(0);
        self.any_part(ty, test)
    }

    fn any_part(&self, ty: &Ty<'db>, test: &impl Fn(&Ty<'db>) -> bool) -> bool {
        let ty = self.step(ty);
        test(ty) || ty.parts().iter().any(|part| self.any_part(part, test))
    }

    pub(super) fn has_unknown(&self, ty: &Ty<'db>) -> bool {
        self.any(ty, &|ty| matches!(ty, Ty::Unknown(_)))
    }

    pub(super) fn has_error(&self, ty: &Ty<'db>) -> bool {
        self.any(ty, &|ty| *ty == Ty::Error)
    }

    pub(super) fn is_within_limits(&self, ty: &Ty<'db>) -> bool {
        is_within_limits(ty, &|ty| self.shallow(ty))
    }

    /// How many `?` end `ty`, and whether what is under them is still unknown.
    pub(super) fn optional_depth(&self, ty: &Ty<'db>) -> (usize, bool) {
        match self.shallow(ty) {
            Ty::Optional(inner) => {
                let (depth, is_open) = self.optional_depth(inner);
                (depth + 1, is_open)
            }
            core => (0, matches!(core, Ty::Unknown(_))),
        }
    }

    /// Gives `ty` its final form, or says that it grew too large. What nothing constrained, such as
    /// the items of an unused `[]`, has no values to tell by, and becomes `Vazio`.
    pub(super) fn settle(&self, ty: &mut Ty<'db>) -> bool {
        if !ty.any(&|ty| matches!(ty, Ty::Unknown(_))) {
            return true;
        }
        let fits = self.is_within_limits(ty);
        *ty = if fits { self.settled(ty) } else { Ty::Error };
        fits
    }

    fn settled(&self, ty: &Ty<'db>) -> Ty<'db> {
        match self.shallow(ty) {
            Ty::Unknown(_) => Ty::Unit,
            ty => ty.map_parts(|part| self.settled(part)),
        }
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        Snapshot(self.trail.len())
    }

    pub(super) fn roll_back(&mut self, snapshot: Snapshot) {
        for index in self.trail.drain(snapshot.0..) {
            self.solutions[index as usize] = None;
        }
    }

    /// Makes the two equal, or changes nothing.
    pub(super) fn unify(&mut self, a: &Ty<'db>, b: &Ty<'db>) -> bool {
        let snapshot = self.snapshot();
        self.steps.set(0);
        let unified = self.unify_parts(a, b);
        if !unified {
            self.roll_back(snapshot);
        }
        unified
    }

    fn unify_parts(&mut self, a: &Ty<'db>, b: &Ty<'db>) -> bool {
        let (a, b) = (self.step(a).clone(), self.step(b).clone());
        match (&a, &b) {
            (Ty::Unknown(a), Ty::Unknown(b)) if a == b => true,
            // The younger points at the older, which keeps a long list's chains short.
            (Ty::Unknown(a), Ty::Unknown(b)) => self.solve(*a.max(b), Ty::Unknown(*a.min(b))),
            (Ty::Unknown(index), other) | (other, Ty::Unknown(index)) => {
                let is_finite = !self.any_part(other, &|ty| *ty == Ty::Unknown(*index));
                is_finite && self.solve(*index, other.clone())
            }
            // What an error left unknown must not be reported as a second error.
            (Ty::Error, other) | (other, Ty::Error) => {
                other.parts().iter().all(|part| self.unify_parts(part, &Ty::Error))
            }
            _ => {
                a.has_same_shape(&b)
                    && a.parts().iter().zip(b.parts()).all(|(a, b)| self.unify_parts(a, b))
            }
        }
    }

    fn solve(&mut self, index: u32, solution: Ty<'db>) -> bool {
        self.solutions[index as usize] = Some(solution);
        self.trail.push(index);
        true
    }

    /// The type that values of both types could be converted to. It solves nothing, and where there
    /// is no such type it gives `a`, so that the later value gets the error.
    pub(super) fn join(&self, a: &Ty<'db>, b: &Ty<'db>) -> Ty<'db> {
        self.steps.set(0);
        self.join_parts(a, b)
    }

    fn join_parts(&self, a: &Ty<'db>, b: &Ty<'db>) -> Ty<'db> {
        match (self.step(a), self.step(b)) {
            (a, b) if a == b => a.clone(),
            (Ty::Error, _) | (_, Ty::Error) => Ty::Error,
            (other, Ty::Never) | (Ty::Never, other) => other.clone(),
            (other, Ty::Unknown(_)) | (Ty::Unknown(_), other) => other.clone(),
            (Ty::Int, Ty::Real) | (Ty::Real, Ty::Int) => Ty::Real,
            (a, b) if a.has_same_shape(b) => {
                let mut others = b.parts().iter();
                a.map_parts(|part| self.join_parts(part, others.next().unwrap_or(part)))
            }
            (Ty::Optional(a), b) => Ty::optional(self.join_parts(a, b)),
            (a, Ty::Optional(b)) => Ty::optional(self.join_parts(a, b)),
            (a, _) => a.clone(),
        }
    }
}
