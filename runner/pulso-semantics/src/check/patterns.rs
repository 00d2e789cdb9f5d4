//! Patterns, and the locals that they bind.

use std::collections::BTreeSet;

use prova_messages::{Diagnostic, checker as say, codes::checker as code};
use pulso_syntax::{LiteralValue, ast};
use smol_str::SmolStr;
use text_size::TextRange;

use super::locals::MAX_LOCALS;
use super::paths::Meaning;
use super::{Checker, Expect};
use crate::body::{ExprKind, LocalId, LocalKind, Pattern, PatternId, PatternKind};
use crate::items::name_of;
use crate::suggestions::listed;
use crate::{Literal, Param, Target, Ty, signature};

/// The state of one whole pattern, whose names enter the scope together.
struct Binder {
    kind: LocalKind,
    /// In `escolha` and `se seja`, a capital means a variant, and a name matches only what is present.
    can_fail: bool,
    bound: Vec<LocalId>,
    /// What the first alternative of each `p | q` around here bound, which the others bind again.
    shared: Vec<LocalId>,
}

impl<'db> Checker<'db> {
    /// Patterns that cannot fail, such as the parameters of a closure.
    pub(super) fn bind_together(
        &mut self,
        patterns: impl IntoIterator<Item = (Option<ast::Pattern<'db>>, Ty<'db>)>,
        kind: LocalKind,
    ) -> Vec<PatternId> {
        let mut binder = Binder { kind, can_fail: false, bound: Vec::new(), shared: Vec::new() };
        let ids = patterns
            .into_iter()
            .map(|(pattern, ty)| self.pattern(pattern, &ty, &mut binder))
            .collect();
        binder.bound.into_iter().for_each(|local| self.locals.bring_into_scope(local));
        ids
    }

    /// The pattern of an arm.
    pub(super) fn bind_refutable(
        &mut self,
        pattern: Option<ast::Pattern<'db>>,
        ty: &Ty<'db>,
    ) -> PatternId {
        let mut binder = Binder {
            kind: LocalKind::Pattern,
            can_fail: true,
            bound: Vec::new(),
            shared: Vec::new(),
        };
        let id = self.pattern(pattern, ty, &mut binder);
        binder.bound.into_iter().for_each(|local| self.locals.bring_into_scope(local));
        id
    }

    pub(super) fn bind_params(
        &mut self,
        written: impl Iterator<Item = ast::Param<'db>>,
        params: &[Param<'db>],
    ) -> Vec<PatternId> {
        let bind = |(written, param): (ast::Param<'db>, &Param<'db>)| {
            let range = written.name().map_or(written.range(), ast::Name::range);
            self.bind_directly(param.name.clone(), &param.ty, range, LocalKind::Parameter)
        };
        written.zip(params).map(bind).collect()
    }

    /// A name that is not written as a pattern, such as a function's parameter.
    pub(super) fn bind_directly(
        &mut self,
        name: SmolStr,
        ty: &Ty<'db>,
        range: TextRange,
        kind: LocalKind,
    ) -> PatternId {
        if name.is_empty() {
            return self.push_pattern(PatternKind::Wildcard, ty.clone(), range);
        }
        let local = self.new_local(name, ty.clone(), range, kind);
        self.locals.bring_into_scope(local);
        self.push_pattern(PatternKind::Bind(local), ty.clone(), range)
    }

    /// Checks that a global's tuple pattern fits `ty`. Its names are globals, so it binds no local.
    pub(super) fn require_tuple_shape(&mut self, pattern: ast::Pattern<'db>, ty: Ty<'db>) {
        let ast::Pattern::Tuple(tuple) = pattern else { return };
        let types = self.tuple_items(tuple, &ty);
        tuple.items().zip(types).for_each(|(item, ty)| self.require_tuple_shape(item, ty));
    }

    pub(super) fn push_pattern(
        &mut self,
        kind: PatternKind,
        ty: Ty<'db>,
        range: TextRange,
    ) -> PatternId {
        self.patterns.push(Pattern { kind, ty, range });
        PatternId(self.patterns.len() as u32 - 1)
    }

    fn pattern(
        &mut self,
        pattern: Option<ast::Pattern<'db>>,
        ty: &Ty<'db>,
        binder: &mut Binder,
    ) -> PatternId {
        let ty = self.types.shallow(ty).clone();
        let range = pattern.map(ast::Pattern::range).unwrap_or_default();
        let kind = match (pattern, &ty) {
            (None | Some(ast::Pattern::Wildcard(_) | ast::Pattern::Error(_)), _) => {
                PatternKind::Wildcard
            }
            (Some(ast::Pattern::Paren(paren)), _) => {
                return self.pattern(paren.inner(), &ty, binder);
            }
            (Some(ast::Pattern::Or(or)), _) => self.alternatives(or, &ty, binder),
            (Some(pattern), Ty::Optional(inner)) if binder.can_fail && !is_null(pattern) => {
                PatternKind::Present(self.content(pattern, inner, binder))
            }
            (Some(pattern), _) => self.present_pattern(pattern, &ty, binder),
        };
        self.push_pattern(kind, ty, range)
    }

    /// A name takes off one `?`, so that it can bind a stored `nulo`. Other patterns take off all.
    fn content(
        &mut self,
        pattern: ast::Pattern<'db>,
        ty: &Ty<'db>,
        binder: &mut Binder,
    ) -> PatternId {
        match pattern {
            ast::Pattern::Name(name) if name.name().is_some_and(|name| !name.is_capitalized()) => {
                let kind = self.binding(name.name(), ty, binder);
                self.push_pattern(kind, ty.clone(), pattern.range())
            }
            _ => self.pattern(Some(pattern), ty, binder),
        }
    }

    fn present_pattern(
        &mut self,
        pattern: ast::Pattern<'db>,
        ty: &Ty<'db>,
        binder: &mut Binder,
    ) -> PatternKind {
        let checked = match pattern {
            ast::Pattern::Name(name) => match name.name() {
                Some(name) if binder.can_fail && name.is_capitalized() => {
                    self.variant(&[name], None, pattern.range(), ty, binder)
                }
                name => Some(self.binding(name, ty, binder)),
            },
            ast::Pattern::Literal(literal) => {
                self.literal_pattern(literal.value(), ty).map(PatternKind::Literal)
            }
            ast::Pattern::Range(range) => self.range_pattern(range, ty),
            ast::Pattern::Tuple(tuple) => {
                let types = self.tuple_items(tuple, ty);
                let items: Box<[_]> = tuple
                    .items()
                    .zip(types)
                    .map(|(item, ty)| self.pattern(Some(item), &ty, binder))
                    .collect();
                (!items.is_empty()).then_some(PatternKind::Tuple(items))
            }
            ast::Pattern::Variant(variant) => {
                let path: Vec<_> = variant.path().collect();
                self.variant(
                    &path,
                    Some(variant).filter(|it| it.has_parentheses()),
                    pattern.range(),
                    ty,
                    binder,
                )
            }
            ast::Pattern::List(list) => Some(self.list_pattern(list, ty, binder)),
            _ => None,
        };
        checked.unwrap_or(PatternKind::Wildcard)
    }

    fn binding(
        &mut self,
        written: Option<ast::Name<'db>>,
        ty: &Ty<'db>,
        binder: &mut Binder,
    ) -> PatternKind {
        let name = name_of(written);
        let Some(range) = written.filter(|_| !name.is_empty()).map(ast::Name::range) else {
            return PatternKind::Wildcard;
        };
        // Past the limit there is an error already, and the searches would take quadratic time.
        let namesake = |all: &[LocalId]| {
            let searched = if all.len() > MAX_LOCALS as usize { &[] } else { all };
            searched.iter().copied().rfind(|&local| self.locals.get(local).name == name)
        };
        let (repeated, shared) = (namesake(&binder.bound), namesake(&binder.shared));
        if repeated.is_some() {
            let error = Diagnostic::error(&code::DUPLICATE_NAME, range, say::declared_twice(&name));
            self.names.report(error.with_hint(say::rename_one()));
            return PatternKind::Wildcard;
        }
        let local = shared.unwrap_or_else(|| self.new_local(name, ty.clone(), range, binder.kind));
        if shared.is_some() {
            self.names.refer(range, Target::Local(local));
            let first = self.locals.get(local).clone();
            if !self.types.unify(&first.ty, ty) {
                let message =
                    say::alternative_types(&first.name, self.show(&first.ty), self.show(ty));
                self.names.error(&code::INVALID_PATTERN, range, message);
            }
        }
        binder.bound.push(local);
        PatternKind::Bind(local)
    }

    fn alternatives(
        &mut self,
        or: ast::OrPattern<'db>,
        ty: &Ty<'db>,
        binder: &mut Binder,
    ) -> PatternKind {
        let (bound_before, shared_before) = (binder.bound.len(), binder.shared.len());
        let (mut ids, mut all_bound) = (Vec::new(), BTreeSet::new());
        let mut is_reported = false;
        for alternative in or.alternatives() {
            ids.push(self.pattern(Some(alternative), ty, binder));
            let bound: BTreeSet<_> = binder.bound.drain(bound_before..).collect();
            if ids.len() > 1
                && !is_reported
                && let Some(&local) = all_bound.symmetric_difference(&bound).next()
            {
                let message = say::not_in_every_alternative(&self.locals.get(local).name);
                self.names.error(&code::INVALID_PATTERN, alternative.range(), message);
                is_reported = true;
            }
            binder.shared.extend(bound.into_iter().filter(|&local| all_bound.insert(local)));
        }
        binder.shared.truncate(shared_before);
        binder.bound.extend(all_bound);
        PatternKind::Alternatives(ids.into())
    }

    fn literal_pattern(&mut self, value: Option<ast::Expr<'db>>, ty: &Ty<'db>) -> Option<Literal> {
        let value = self.infer(value?, Expect::Hint(ty));
        let Some(value) = self.try_coerce(value, ty) else {
            self.report_pattern_type(self.range(value), &self.ty(value), ty);
            return None;
        };
        // The pattern takes the literal's place.
        let Some(ExprKind::Literal(literal)) =
            self.exprs.drain(value.index()..).next().map(|it| it.kind)
        else {
            return None;
        };
        Some(literal)
    }

    fn range_pattern(
        &mut self,
        range: ast::RangePattern<'db>,
        ty: &Ty<'db>,
    ) -> Option<PatternKind> {
        if !self.types.unify(ty, &Ty::Int) {
            self.names.error(
                &code::INVALID_PATTERN,
                range.range(),
                say::range_pattern_needs_integer(self.show(ty)),
            );
            return None;
        }
        let Literal::Int(low) = self.literal_pattern(range.start(), &Ty::Int)? else { return None };
        let Literal::Int(end) = self.literal_pattern(range.end(), &Ty::Int)? else { return None };
        let high = if range.is_inclusive() { Some(end) } else { end.checked_sub(1) };
        Some(high.map_or(PatternKind::Range { low: 1, high: 0 }, |high| PatternKind::Range {
            low,
            high,
        }))
    }

    fn tuple_items(&mut self, tuple: ast::TuplePattern<'db>, ty: &Ty<'db>) -> Vec<Ty<'db>> {
        let items = self.types.fresh_for_each(tuple.items().count());
        let shape = if items.is_empty() { Ty::Unit } else { Ty::Tuple(items.clone().into()) };
        self.require_shape(tuple.range(), &shape, ty);
        items.into()
    }

    fn list_pattern(
        &mut self,
        list: ast::ListPattern<'db>,
        ty: &Ty<'db>,
        binder: &mut Binder,
    ) -> PatternKind {
        let item = self.types.fresh();
        let shape = Ty::list(item.clone());
        self.require_shape(list.range(), &shape, ty);
        let items =
            list.items().map(|pattern| self.pattern(Some(pattern), &item, binder)).collect();
        let rest = list.rest().map(|rest| {
            let kind = self.binding(rest.name(), &shape, binder);
            self.push_pattern(kind, shape, rest.range())
        });
        PatternKind::List { items, rest }
    }

    fn variant(
        &mut self,
        path: &[ast::Name<'db>],
        with_fields: Option<ast::VariantPattern<'db>>,
        range: TextRange,
        ty: &Ty<'db>,
        binder: &mut Binder,
    ) -> Option<PatternKind> {
        let written: Vec<_> =
            with_fields.into_iter().flat_map(ast::VariantPattern::fields).collect();
        let found = self.variant_fields(path, range, ty).filter(|(_, fields)| {
            let fits = fields.len() == written.len();
            if let (false, Some(name)) = (fits, path.last()) {
                let names: Vec<_> = fields.iter().map(|(name, _)| name.as_str()).collect();
                let example = match names.is_empty() {
                    true => name.text().into_owned(),
                    false => format!("{}({})", name.text(), names.join(", ")),
                };
                let message = say::variant_field_count(name.text(), fields.len(), written.len());
                let error = Diagnostic::error(&code::INVALID_PATTERN, range, message);
                self.names.report(error.with_hint(say::write_it_like(example)));
            }
            fits
        });
        let (index, types) = found.unzip();
        let types =
            types.into_iter().flatten().map(|(_, ty)| ty).chain(std::iter::repeat(Ty::Error));
        let fields = written
            .into_iter()
            .zip(types)
            .map(|(field, ty)| self.pattern(Some(field), &ty, binder))
            .collect();
        Some(PatternKind::Variant { index: index?, fields })
    }

    /// The index of the variant that `path` names in `ty`, and its fields.
    fn variant_fields(
        &mut self,
        path: &[ast::Name<'db>],
        range: TextRange,
        ty: &Ty<'db>,
    ) -> Option<(u32, Vec<(SmolStr, Ty<'db>)>)> {
        let (&name, qualifiers) = path.split_last()?;
        if let [modules @ .., written] = qualifiers {
            let target = self.names.type_target(modules.last().copied(), *written)?;
            let is_type =
                !matches!(target, Target::Module(_) | Target::TypeParam(_)) && modules.len() < 2;
            let Some(Meaning::Type(named)) = is_type.then(|| self.target(target, *written)) else {
                self.names.error(
                    &code::INVALID_PATTERN,
                    written.range(),
                    say::not_a_type(written.text()),
                );
                return None;
            };
            self.require_shape(range, &named, ty).then_some(())?;
        }
        let ty = self.types.shallow(ty).clone();
        match &ty {
            Ty::Enum(instance) => {
                let index = self.variant_of(&ty, name)?;
                let fields = signature(self.db, instance.decl).fields(Some(index)).iter();
                return Some((
                    index,
                    fields
                        .map(|it| (it.name.clone(), it.ty.substitute(&instance.type_args)))
                        .collect(),
                ));
            }
            Ty::Error => {}
            Ty::Unknown(_) => self.report_unknown_type(range),
            _ => {
                let error = Diagnostic::error(
                    &code::INVALID_PATTERN,
                    range,
                    say::not_a_variant(name.text(), self.show(&ty)),
                );
                let hint = match ty {
                    Ty::Record(_) => {
                        say::records_have_no_patterns(listed(self.field_names(&ty).into_iter()))
                    }
                    _ => say::compare_in_a_guard(name.text()),
                };
                self.names.report(error.with_hint(hint));
            }
        }
        None
    }

    /// Makes `ty` equal to the pattern's `shape`, or reports that it is not.
    fn require_shape(&mut self, range: TextRange, shape: &Ty<'db>, ty: &Ty<'db>) -> bool {
        let fits = self.types.unify(shape, ty);
        if !fits {
            self.report_pattern_type(range, shape, ty);
            self.types.unify(shape, &Ty::Error);
        }
        fits
    }

    fn report_pattern_type(&mut self, range: TextRange, shape: &Ty<'db>, ty: &Ty<'db>) {
        let error = Diagnostic::error(
            &code::INVALID_PATTERN,
            range,
            say::pattern_mismatch(self.show(shape), self.show(ty)),
        );
        let is_optional = matches!(self.types.shallow(ty), Ty::Optional(_));
        let hint = match shape {
            _ if is_optional => Some(say::unwrap_it()),
            Ty::Tuple(pair) if pair.len() == 2 && !matches!(ty, Ty::Tuple(_)) => {
                Some(say::enumerate_for_indexes())
            }
            _ => None,
        };
        self.names.report(error.with_hint(hint));
    }
}

fn is_null(pattern: ast::Pattern<'_>) -> bool {
    let ast::Pattern::Literal(literal) = pattern else { return false };
    matches!(literal.value(), Some(ast::Expr::Literal(it)) if it.value() == Some(LiteralValue::Null))
}
