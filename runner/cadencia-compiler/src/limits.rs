//! What a well-typed program can ask for and still not be compiled: endlessly many instances, and
//! types or frames that are too large.

use std::sync::Arc;

use cadencia_vm::Slot;
use prova_messages::codes::compiler as code;
use prova_messages::{Diagnostic, compiler as say};
use pulso_semantics::body::{Callee, ExprKind};
use pulso_semantics::{
    Body, Db, Decl, DeclKind, File, Instance, Ty, all_declarations, body, has_errors, signature,
};
use rustc_hash::FxHashSet;
use text_size::TextRange;

use crate::Mode;
use crate::layout::{MAX_TYPE_SIZE, has_size_within};
use crate::unit::{Excess, plain, unit};

/// The most instances of one generic declaration, and the most that one declaration may bring about.
pub(crate) const MAX_INSTANCES: usize = 20_000;

/// Why a root cannot run. The diagnostic's ranges count from the start of `file`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub file: File,
    pub diagnostic: Diagnostic,
}

impl Problem {
    pub(crate) fn inside<'db>(
        db: &'db dyn Db,
        decl: Decl<'db>,
        relative: &Diagnostic,
    ) -> Arc<Self> {
        let diagnostic = relative.clone().made_absolute(decl.offset(db));
        Arc::new(Self { file: decl.file(db), diagnostic })
    }
}

/// The errors of `file` that only compiling finds. It compiles only what might have one.
pub fn limit_diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for decl in all_declarations(db, file) {
        if let Some(excess) = declaration_excess(db, decl) {
            found.push(Diagnostic::clone(excess).made_absolute(decl.offset(db)));
        }
    }
    found
}

fn declaration_excess<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Option<&'db Diagnostic> {
    if is_generic(db, decl) {
        return endless(db, decl).filter(|_| !has_errors(db, decl));
    }
    if !decl.has_body(db) || is_modest(db, body(db, decl)) || has_errors(db, decl) {
        return None;
    }
    match unit(db, &plain(decl), Mode::Normal) {
        Ok(_) => instances_excess(db, decl),
        Err(Excess(excess)) => Some(excess),
    }
}

pub(crate) fn is_generic<'db>(db: &'db dyn Db, decl: Decl<'db>) -> bool {
    use DeclKind::{Default, Enum, Function, Record};
    matches!(decl.kind(db), Function | Default | Record | Enum)
        && !signature(db, decl).generics.is_empty()
}

/// Whether a body is too small to exceed a limit, by itself or through the library.
fn is_modest<'db>(db: &'db dyn Db, body: &Body<'db>) -> bool {
    body.exprs.len() <= 1_000
        && body.exprs.iter().all(|expr| has_size_within(&expr.ty, 12))
        && generic_uses(body).all(|(callee, _)| callee.decl.file(db).is_library(db))
}

/// The first limit exceeded by the generic code that `decl` instantiates, blamed on `decl`'s call.
/// Endless instantiation is left out, since it is reported where it is written.
#[salsa::tracked(returns(as_deref))]
fn instances_excess<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Option<Box<Diagnostic>> {
    let mut seen = FxHashSet::default();
    for (first, range) in unit(db, &plain(decl), Mode::Normal).as_ref().ok()?.callees() {
        let mut pending = vec![first];
        while let Some(instance) = pending.pop() {
            let is_skipped = instance.type_args.is_empty() || endless(db, instance.decl).is_some();
            if is_skipped || !seen.insert(instance) {
                continue;
            }
            if seen.len() > MAX_INSTANCES {
                return Some(too_many_instances(range));
            }
            match unit(db, instance, Mode::Normal) {
                Ok(unit) => pending.extend(unit.callees().map(|(callee, _)| callee)),
                Err(Excess(excess)) => {
                    return Some(Box::new(Diagnostic { range, ..*excess.clone() }));
                }
            }
        }
    }
    None
}

/// Finds a use in a generic function or type that leads back to it with a larger type argument, as
/// `f<T>` calling `f<Lista<T>>` does. Without one, it has finitely many instances.
#[salsa::tracked(returns(as_deref))]
pub(crate) fn endless<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Option<Box<Diagnostic>> {
    let mut growing = flows(db, decl).iter().filter(|flow| flow.grows);
    let culprit = growing.find(|flow| leads_to(db, flow.to, (decl, flow.from)))?;
    let message = say::endless_instantiation(decl.name(db));
    let error = Diagnostic::error(&code::ENDLESS_INSTANTIATION, culprit.range, message);
    Some(Box::new(error.with_hint(say::endless_instantiation_hint())))
}

/// A declaration, and the index of one of its type parameters.
type TypeParam<'db> = (Decl<'db>, u32);

/// The type parameter `from` appears in the argument that a use gives to `to`.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
struct Flow<'db> {
    from: u32,
    to: TypeParam<'db>,
    /// It is only a part of that argument.
    grows: bool,
    range: TextRange,
}

fn leads_to<'db>(db: &'db dyn Db, start: TypeParam<'db>, goal: TypeParam<'db>) -> bool {
    let (mut pending, mut seen) = (vec![start], FxHashSet::default());
    while let Some(param @ (decl, index)) = pending.pop() {
        if param == goal {
            return true;
        }
        if seen.insert(param) {
            pending.extend(flows(db, decl).iter().filter(|it| it.from == index).map(|it| it.to));
        }
    }
    false
}

#[salsa::tracked]
fn flows<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Vec<Flow<'db>> {
    let declared = signature(db, decl);
    let mut uses = Vec::new();
    if decl.has_body(db) {
        uses.extend(generic_uses(body(db, decl)));
    } else {
        let range = decl.name_range(db).unwrap_or_default();
        declared.all_fields().for_each(|field| named_types(&field.ty, range, &mut uses));
    }
    let mut flows = Vec::new();
    // The library never calls back into the project by name, so no cycle passes through it.
    for (used, range) in uses.into_iter().filter(|(used, _)| !used.decl.file(db).is_library(db)) {
        for (position, argument) in (0..).zip(&used.type_args) {
            let params = 0..declared.generics.len() as u32;
            for from in params.filter(|&from| argument.any(&|ty| *ty == Ty::Param(from))) {
                let grows = *argument != Ty::Param(from);
                flows.push(Flow { from, to: (used.decl, position), grows, range });
            }
        }
    }
    flows
}

fn generic_uses<'a, 'db>(
    body: &'a Body<'db>,
) -> impl Iterator<Item = (&'a Instance<'db>, TextRange)> {
    body.exprs.iter().filter_map(|expr| {
        let instance = match &expr.kind {
            ExprKind::Function(instance) => instance,
            ExprKind::Call(call) => match &call.callee {
                Callee::Function(instance) => instance,
                _ => return None,
            },
            _ => return None,
        };
        (!instance.type_args.is_empty()).then_some((instance, expr.range))
    })
}

fn named_types<'a, 'db>(
    ty: &'a Ty<'db>,
    range: TextRange,
    found: &mut Vec<(&'a Instance<'db>, TextRange)>,
) {
    if let Ty::Record(instance) | Ty::Enum(instance) = ty {
        found.push((instance, range));
    }
    ty.parts().iter().for_each(|part| named_types(part, range, found));
}

/// Holds that every type in an instance is small enough to walk.
pub(crate) fn check_type_sizes<'db>(
    body: &Body<'db>,
    type_args: &[Ty<'db>],
) -> Result<(), Box<Diagnostic>> {
    let fits = |ty: &Ty<'db>| {
        ty.parts().is_empty()
            || (has_size_within(ty, MAX_TYPE_SIZE)
                && (type_args.is_empty()
                    || has_size_within(&ty.substitute(type_args), MAX_TYPE_SIZE)))
    };
    let patterns = body.patterns.iter().map(|it| (&it.ty, it.range));
    let mut all = body.exprs.iter().map(|it| (&it.ty, it.range)).chain(patterns);
    all.find(|(ty, _)| !fits(ty)).map_or(Ok(()), |(_, range)| Err(oversized_type(range)))
}

pub(crate) fn oversized_type(range: TextRange) -> Box<Diagnostic> {
    let error = Diagnostic::error(&code::TOO_LARGE, range, say::oversized_type(MAX_TYPE_SIZE));
    Box::new(error.with_hint(say::oversized_hint()))
}

pub(crate) fn oversized_frame(range: TextRange) -> Box<Diagnostic> {
    let error = Diagnostic::error(&code::TOO_LARGE, range, say::oversized_frame(Slot::MAX - 1));
    Box::new(error.with_hint(say::oversized_hint()))
}

pub(crate) fn too_many_instances(range: TextRange) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(&code::TOO_LARGE, range, say::too_many_instances(MAX_INSTANCES)))
}
