//! Calls of functions, methods, constructors and values, and the library's few special rules.

use prova_messages::{Diagnostic, checker as say, codes::checker as code};
use pulso_syntax::ast;
use smol_str::SmolStr;
use text_size::TextRange;

use super::arguments::{Callable, Given};
use super::paths::{Meaning, Position};
use super::{Checker, Expect, Postponed};
use crate::body::{Call, Callee, ExprId, ExprKind};
use crate::library::module_name;
use crate::suggestions::listed;
use crate::{Decl, Instance, Param, Ty, Variant, find_within, signature};

impl<'db> Checker<'db> {
    pub(super) fn call(&mut self, call: ast::CallExpr<'db>, expect: Expect<'_, 'db>) -> ExprId {
        let callee = self.meaning(call.callee(), Position::Callee);
        self.apply(callee, Given::Written(call), expect)
    }

    pub(super) fn apply(
        &mut self,
        callee: Meaning<'db>,
        given: Given<'_, 'db>,
        expect: Expect<'_, 'db>,
    ) -> ExprId {
        match callee {
            Meaning::Function(decl) => self.call_function(decl, None, given, expect),
            Meaning::Method { receiver, decl } => {
                self.call_function(decl, Some(receiver), given, expect)
            }
            Meaning::Type(ty @ Ty::Record(_)) => self.construct(ty, None, given, expect),
            Meaning::Variant { ty, index } => self.construct(ty, Some(index), given, expect),
            meaning => {
                let callee = self.value_of(meaning, given.callee_range());
                self.call_value(callee, given, expect)
            }
        }
    }

    fn call_function(
        &mut self,
        decl: Decl<'db>,
        receiver: Option<ExprId>,
        given: Given<'_, 'db>,
        expect: Expect<'_, 'db>,
    ) -> ExprId {
        let (db, range) = (self.db, given.range());
        let signature = signature(db, decl);
        let of_receiver = receiver.map_or(Ty::Unit, |receiver| self.ty(receiver));
        let type_arg =
            |index| of_receiver.parts().get(index).cloned().unwrap_or_else(|| self.types.fresh());
        let type_args: Box<[_]> = (0..signature.generics.len()).map(type_arg).collect();
        let special = if signature.is_native { decl.name(db).as_str() } else { "" };
        let callable = Callable {
            name: decl.name(db),
            owner: Some((decl, None)),
            receiver,
            params: &signature.params,
            nested: &[],
            type_args: &type_args,
            result: signature.result.substitute(&type_args),
            is_broken: signature.is_broken,
            hole_at: (special == "assert_eq").then_some(1),
        };
        let args = self.arguments(&callable, given, expect);
        let result = callable.result;
        self.postpone_requirements(decl, &type_args, range);
        let call = Call { callee: Callee::Function(Instance { decl, type_args }), args };
        match special {
            "simular" => self.mock(&call, result, range),
            _ => self.push(ExprKind::Call(Box::new(call)), result, range),
        }
    }

    /// `Forma.Ponto`, which needs no parentheses.
    pub(super) fn bare_variant(&mut self, ty: Ty<'db>, index: u32, range: TextRange) -> ExprId {
        if let Ty::Enum(instance) = &ty
            && let Variant { name, fields } =
                &signature(self.db, instance.decl).variants[index as usize]
            && !fields.is_empty()
        {
            let example = format!("{}.{name}(…)", self.type_name(&ty));
            let fields = listed(fields.iter().map(|field| field.name.as_str()));
            let message = say::variant_needs_fields(name, fields);
            let error = Diagnostic::error(&code::NOT_A_VALUE, range, message);
            return self.fail(error.with_hint(say::build_it_like(example)));
        }
        self.construct(ty, Some(index), Given::Implied(&[], range), Expect::Anything)
    }

    fn construct(
        &mut self,
        ty: Ty<'db>,
        variant: Option<u32>,
        given: Given<'_, 'db>,
        expect: Expect<'_, 'db>,
    ) -> ExprId {
        let range = given.range();
        let (Ty::Record(instance) | Ty::Enum(instance)) = &ty else { return self.broken(range) };
        let signature = signature(self.db, instance.decl);
        let name = variant
            .map_or(instance.decl.name(self.db), |index| &signature.variants[index as usize].name);
        let params = signature.fields(variant);
        let callable = Callable {
            name,
            owner: Some((instance.decl, variant)),
            params,
            type_args: &instance.type_args,
            is_broken: signature.is_broken,
            ..Callable::returning(ty.clone())
        };
        let args = self.arguments(&callable, given, expect);
        let callee = variant.map_or(Callee::Record, Callee::Variant);
        self.push(ExprKind::Call(Box::new(Call { callee, args })), ty, range)
    }

    fn call_value(
        &mut self,
        callee: ExprId,
        given: Given<'_, 'db>,
        expect: Expect<'_, 'db>,
    ) -> ExprId {
        if let (unknown @ Ty::Unknown(_), Given::Written(call)) = (self.ty(callee), given) {
            let parts = self.types.fresh_for_each(call.args().count() + 1);
            self.types.unify(&unknown, &Ty::Function(parts.into()));
        }
        let ty = self.ty(callee);
        let Some((params, result)) = ty.as_function() else {
            self.report_not_callable(callee, &ty);
            let callable = Callable { is_broken: true, ..Callable::returning(Ty::Error) };
            self.arguments(&callable, given, Expect::Anything);
            return self.broken(given.range());
        };
        let local = self.as_local(callee);
        let name =
            local.map_or_else(|| self.show(&ty).into(), |it| self.locals.get(it).name.clone());
        let declared = local.and_then(|it| self.locals.nested_functions.get(&it).cloned());
        let unnamed: Box<[_]>;
        let (params, nested) = match &declared {
            Some(declared) => (&declared.params[..], &declared.nested[..]),
            None => {
                let param = |ty: &Ty<'db>| Param::required(SmolStr::default(), ty.clone());
                unnamed = params.iter().map(param).collect();
                (&unnamed[..], &[][..])
            }
        };
        let callable =
            Callable { name: &name, params, nested, ..Callable::returning(result.clone()) };
        let args = self.arguments(&callable, given, expect);
        let kind = ExprKind::Call(Box::new(Call { callee: Callee::Value(callee), args }));
        self.push(kind, callable.result, given.range())
    }

    fn report_not_callable(&mut self, callee: ExprId, ty: &Ty<'db>) {
        let error = Diagnostic::error(
            &code::NOT_CALLABLE,
            self.range(callee),
            say::not_callable(self.show(ty)),
        );
        let error = match ty {
            Ty::Error => return,
            Ty::Optional(inner) if self.types.shallow(inner).as_function().is_some() => {
                self.as_unchecked_optional(error, callee)
            }
            Ty::List(_) | Ty::Map(_) => error.with_hint(say::index_with_brackets()),
            _ if matches!(self.expr(callee).kind, ExprKind::Field { .. }) => {
                error.with_hint(say::field_needs_no_call())
            }
            _ => error,
        };
        self.names.report(error);
    }

    fn mock(&mut self, call: &Call<'db>, ty: Ty<'db>, range: TextRange) -> ExprId {
        let db = self.db;
        let (Some(target), Some(replacement)) = (call.arg(0), call.arg(1)) else {
            return self.broken(range);
        };
        let message = match &self.expr(target).kind {
            _ if self.ty(target) == Ty::Error => return self.broken(range),
            ExprKind::Function(function) if !function.type_args.is_empty() => {
                say::mock_of_generic(function.decl.name(db))
            }
            ExprKind::Function(function) => {
                let (target, file) = (function.decl, function.decl.file(db));
                if !file.is_library(db) || module_name(db, file).is_some() {
                    return self.push(ExprKind::Mock { target, replacement }, ty, range);
                }
                say::mock_of_prelude(target.name(db))
            }
            _ => say::mock_needs_a_name(),
        };
        self.fail_with(&code::INVALID_MOCK, self.range(target), message)
    }

    /// Notes what a library function asks of its type arguments, which may still be unknown.
    pub(super) fn postpone_requirements(
        &mut self,
        function: Decl<'db>,
        type_args: &[Ty<'db>],
        range: TextRange,
    ) {
        if type_args.is_empty() {
            return;
        }
        let signature = signature(self.db, function);
        let ordered = signature.ordered.iter().map(|&index| type_args[index as usize].clone());
        self.postponed.extend(ordered.map(|ty| Postponed::Ordered(ty, range)));
        if signature.is_native && function.name(self.db) == "somar" {
            self.postponed.push(Postponed::Summable(type_args[0].clone(), range));
        }
    }

    pub(super) fn require_order(&mut self, mut ty: Ty<'db>, range: TextRange) {
        self.types.settle(&mut ty);
        let is_unordered = |ty: &Ty<'db>| matches!(ty, Ty::Map(_) | Ty::Set(_) | Ty::Function(_));
        if let Some(found) = find_within(self.db, &ty, is_unordered) {
            let error =
                Diagnostic::error(&code::NO_ORDER, range, say::has_no_order(self.show(&ty)));
            let hint = if found == ty {
                say::order_by_a_key()
            } else {
                say::holds_unordered(self.type_name(&found))
            };
            self.names.report(error.with_hint(hint));
        }
    }

    pub(super) fn require_summable(&mut self, mut ty: Ty<'db>, range: TextRange) {
        self.types.settle(&mut ty);
        if !matches!(ty, Ty::Int | Ty::Real) && !self.types.has_error(&ty) {
            let error =
                Diagnostic::error(&code::TYPE_MISMATCH, range, say::cannot_sum(self.show(&ty)));
            self.names.report(error.with_hint((ty == Ty::Text).then(say::join_texts)));
        }
    }
}
