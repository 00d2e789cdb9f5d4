//! Matches a call's arguments with its parameters.
//!
//! Closures are checked last, once the other arguments have given their parameters a type.

use prova_messages::{Diagnostic, checker as say, codes::checker as code};
use pulso_syntax::ast;
use rustc_hash::FxHashSet;
use text_size::TextRange;

use super::nested_functions::NestedParam;
use super::type_arguments::{Open, State};
use super::{Because, Checker, Expect};
use crate::body::{Argument, Call, Callee, ExprId, ExprKind};
use crate::suggestions::{listed, suggest};
use crate::{Decl, Instance, Literal, Param, Target, Ty};

/// What a call gives to the parameters.
#[derive(Clone, Copy)]
pub(super) enum Given<'a, 'db> {
    Written(ast::CallExpr<'db>),
    /// A call that is not written. These values take the types of the first parameters, and the
    /// other parameters all have defaults.
    Implied(&'a [ExprId], TextRange),
}

impl Given<'_, '_> {
    pub(super) fn range(self) -> TextRange {
        match self {
            Self::Written(call) => call.range(),
            Self::Implied(_, range) => range,
        }
    }

    pub(super) fn callee_range(self) -> TextRange {
        match self {
            Self::Written(call) if let Some(callee) = call.callee() => callee.range(),
            _ => self.range(),
        }
    }
}

pub(super) struct Callable<'a, 'db> {
    pub(super) name: &'a str,
    /// The declaration, and the variant, that the parameters belong to.
    pub(super) owner: Option<(Decl<'db>, Option<u32>)>,
    pub(super) receiver: Option<ExprId>,
    pub(super) params: &'a [Param<'db>],
    /// For a nested `funcao`, one for each of `params`.
    pub(super) nested: &'a [NestedParam],
    pub(super) type_args: &'a [Ty<'db>],
    /// With `type_args` already in it.
    pub(super) result: Ty<'db>,
    /// Its parameters are not to be trusted, so any arguments will do.
    pub(super) is_broken: bool,
    /// The parameter that accepts `_`.
    pub(super) hole_at: Option<usize>,
}

impl<'a, 'db> Callable<'a, 'db> {
    pub(super) fn returning(result: Ty<'db>) -> Self {
        let (owner, receiver, hole_at) = (None, None, None);
        Self {
            name: "",
            owner,
            receiver,
            params: &[],
            nested: &[],
            type_args: &[],
            result,
            is_broken: false,
            hole_at,
        }
    }

    pub(super) fn has_default(&self, param: usize) -> bool {
        let Param { default, constant, .. } = &self.params[param];
        default.is_some()
            || constant.is_some()
            || self.nested.get(param).is_some_and(|it| it.default.is_some())
    }

    fn target(&self, param: usize) -> Option<Target<'db>> {
        match self.owner {
            Some((owner, variant)) => Some(Target::Field { owner, variant, index: param as u32 }),
            None => self.nested.get(param)?.local.map(Target::Local),
        }
    }

    fn because(&self, param: usize) -> Because<'a> {
        Because::Argument { callee: self.name, param: &self.params[param].name }
    }

    fn argument(&self, param: usize, value: ExprId, is_default: bool) -> Argument {
        Argument { position: param as u32 + u32::from(self.receiver.is_some()), value, is_default }
    }
}

/// Which parameters have an argument so far.
#[derive(Default)]
struct Filled {
    positional: usize,
    named: FxHashSet<usize>,
    has_error: bool,
}

impl Filled {
    fn contains(&self, param: usize) -> bool {
        param < self.positional || self.named.contains(&param)
    }

    /// The parameter called `name`. Most calls name them in order, so the search starts at the next.
    fn find(&self, params: &[Param<'_>], name: &str) -> Option<usize> {
        let next = self.positional + self.named.len();
        (next..params.len()).chain(0..next).find(|&param| params[param].name == name)
    }
}

impl<'db> Checker<'db> {
    pub(super) fn arguments(
        &mut self,
        callable: &Callable<'_, 'db>,
        given: Given<'_, 'db>,
        expect: Expect<'_, 'db>,
    ) -> Box<[Argument]> {
        let mut args =
            Vec::with_capacity(callable.params.len() + usize::from(callable.receiver.is_some()));
        args.extend(callable.receiver.map(|value| Argument {
            position: 0,
            value,
            is_default: false,
        }));
        let filled = match given {
            Given::Written(call) => self.written_arguments(callable, call, expect, &mut args),
            Given::Implied(values, _) => {
                for (index, (param, &value)) in callable.params.iter().zip(values).enumerate() {
                    self.types.unify(&self.ty(value), &param.ty.substitute(callable.type_args));
                    args.push(callable.argument(index, value, false));
                }
                Filled { positional: values.len(), ..Filled::default() }
            }
        };
        self.add_defaults(callable, &filled, given.range(), &mut args);
        args.into()
    }

    fn written_arguments(
        &mut self,
        callable: &Callable<'_, 'db>,
        call: ast::CallExpr<'db>,
        expect: Expect<'_, 'db>,
        args: &mut Vec<Argument>,
    ) -> Filled {
        let hinted = self.type_args_for(callable, expect);
        let written = call.args();
        // After one argument that does not fit, the others are likely swapped or shifted.
        let mut is_off = written.clone().nth(callable.params.len()).is_some();
        let (mut filled, mut open) = (Filled::default(), Vec::new());
        for arg in written {
            let (Some(param), Some(syntax)) =
                (self.param_for(arg, callable, &mut filled, call), arg.value())
            else {
                self.check(arg.value(), &Ty::Error, Because::Context);
                continue;
            };
            let declared = &callable.params[param].ty;
            let ty = declared.substitute(callable.type_args);
            let value = match syntax.without_parentheses() {
                ast::Expr::Hole(hole) if callable.hole_at == Some(param) => {
                    self.push(ExprKind::Hole, ty, hole.range())
                }
                _ if is_off => self.check(Some(syntax), &Ty::Error, Because::Context),
                _ if !self.types.has_unknown(&ty) => {
                    let because = callable.because(param);
                    let value = self.infer(syntax, Expect::Demand(&ty, because));
                    self.try_coerce(value, &ty).unwrap_or_else(|| {
                        is_off = true;
                        self.coerce(value, &ty, because)
                    })
                }
                ast::Expr::Closure(_) => {
                    open.push(Open { slot: args.len(), param, ty, state: State::Closure(syntax) });
                    ExprId(u32::MAX)
                }
                _ => {
                    let hint = self.hint_for(
                        &ty,
                        hinted.as_ref().map(|it| declared.substitute(it)),
                        &open,
                    );
                    let value = self.infer(syntax, Expect::Hint(&hint));
                    open.push(Open { slot: args.len(), param, ty, state: State::Inferred(value) });
                    value
                }
            };
            args.push(callable.argument(param, value, false));
        }
        if is_off {
            callable.type_args.iter().for_each(|ty| _ = self.types.unify(ty, &Ty::Error));
        }
        self.solve_type_args(callable, &open, expect);
        let has_closure = open.iter().any(|arg| matches!(arg.state, State::Closure(_)));
        let (mut last, first): (Vec<_>, Vec<_>) = match has_closure {
            true => open.into_iter().partition(|arg| self.waits_for_closures(arg)),
            false => (Vec::new(), open),
        };
        self.close(callable, &first, args);
        last.sort_by_key(|arg| matches!(arg.state, State::Closure(_)));
        self.close_with_closures(callable, &last, args);
        filled
    }

    fn close(&mut self, callable: &Callable<'_, 'db>, open: &[Open<'db>], args: &mut [Argument]) {
        for arg in open {
            let because = callable.because(arg.param);
            args[arg.slot].value = match arg.state {
                State::Inferred(value) => self.coerce(value, &arg.ty, because),
                State::Closure(syntax) => self.check(Some(syntax), &arg.ty, because),
            };
        }
    }

    /// A closure, or an integer literal that nothing else has given a type.
    fn waits_for_closures(&self, arg: &Open<'db>) -> bool {
        let State::Inferred(value) = arg.state else { return true };
        matches!(self.expr(value).kind, ExprKind::Literal(Literal::Int(_)))
            && matches!(self.types.shallow(&arg.ty), Ty::Unknown(_))
    }

    /// Only the closure of `reduzir(0, |total, x| total + x)` shows whether the `0` stands beside a
    /// real. It is taken as an integer, and as a real if that mixes the two.
    fn close_with_closures(
        &mut self,
        callable: &Callable<'_, 'db>,
        open: &[Open<'db>],
        args: &mut [Argument],
    ) {
        let literals = open.iter().filter(|arg| matches!(arg.state, State::Inferred(_)));
        let may_retry = literals.clone().next().is_some() && !self.is_retrying;
        let checkpoint = may_retry.then(|| self.checkpoint());
        self.close(callable, open, args);
        let Some(checkpoint) = checkpoint else { return };
        if !self.errors_since(&checkpoint).iter().any(|error| error.code == &code::MIXED_NUMBERS) {
            return;
        }
        self.roll_back(checkpoint);
        literals.for_each(|arg| _ = self.types.unify(&arg.ty, &Ty::Real));
        // Retries inside a retry would take exponential time.
        self.is_retrying = true;
        self.close(callable, open, args);
        self.is_retrying = false;
    }

    fn param_for(
        &mut self,
        arg: ast::Arg<'db>,
        callable: &Callable<'_, 'db>,
        filled: &mut Filled,
        call: ast::CallExpr<'db>,
    ) -> Option<usize> {
        let params = callable.params;
        let error = |message| Diagnostic::error(&code::WRONG_ARGUMENTS, arg.range(), message);
        let error = match arg.name() {
            _ if callable.is_broken => return None,
            None if !filled.named.is_empty() => {
                error(say::positional_after_named()).with_hint(say::name_it_or_move_it())
            }
            None if filled.positional < params.len() => {
                filled.positional += 1;
                return Some(filled.positional - 1);
            }
            None if filled.has_error => return None,
            None => {
                let given = call.args().count();
                error(say::too_many_arguments(callable.name, params.len(), given))
                    .with_hint(self.usage(callable))
            }
            Some(name) => match filled.find(params, &name.text()) {
                Some(param) if filled.contains(param) => {
                    error(say::argument_given_twice(name.text()))
                }
                Some(param) => {
                    if let Some(target) = callable.target(param) {
                        self.names.refer(name.range(), target);
                    }
                    filled.named.insert(param);
                    return Some(param);
                }
                None if filled.has_error => return None,
                None => {
                    let error = error(say::unknown_parameter(callable.name, name.text()));
                    let names = params.iter().map(|param| param.name.as_str());
                    suggest(error.with_hint(self.usage(callable)), name, names)
                }
            },
        };
        if !std::mem::replace(&mut filled.has_error, true) {
            self.names.report(error);
        }
        None
    }

    fn usage(&self, callable: &Callable<'_, 'db>) -> prova_messages::Message {
        if callable.name == "imprimir"
            && callable.owner.is_some_and(|(it, _)| it.file(self.db).is_library(self.db))
        {
            return say::print_with_interpolation();
        }
        if callable.params.iter().any(|param| param.name.is_empty()) && callable.owner.is_none() {
            return say::function_values_take_no_names();
        }
        let generics = callable
            .owner
            .map_or(&self.names.generics, |(it, _)| &crate::signature(self.db, it).generics);
        let params = callable.params.iter().enumerate().map(|(index, param)| {
            let default = if callable.has_default(index) { " = …" } else { "" };
            format!("{}: {}{default}", param.name, param.ty.display(self.db, generics))
        });
        say::it_is_declared_as(format!(
            "{}({})",
            callable.name,
            params.collect::<Vec<_>>().join(", ")
        ))
    }

    fn add_defaults(
        &mut self,
        callable: &Callable<'_, 'db>,
        filled: &Filled,
        range: TextRange,
        args: &mut Vec<Argument>,
    ) {
        let mut missing = Vec::new();
        for (index, param) in
            callable.params.iter().enumerate().filter(|&(index, _)| !filled.contains(index))
        {
            let (ty, mut range) = (param.ty.substitute(callable.type_args), range);
            let kind = match (&param.constant, param.default) {
                (Some(constant), _) => ExprKind::Literal(constant.clone()),
                (None, Some(decl)) => {
                    let callee =
                        Callee::Function(Instance { decl, type_args: callable.type_args.into() });
                    ExprKind::Call(Box::new(Call { callee, args: Box::default() }))
                }
                _ if let Some(closure) = callable.nested.get(index).and_then(|it| it.default) => {
                    // With the range of the written call, the editor could take it for that one.
                    range = TextRange::empty(range.start());
                    let callee = Callee::Value(self.read_local(closure, range));
                    ExprKind::Call(Box::new(Call { callee, args: Box::default() }))
                }
                (None, None) => {
                    self.types.unify(&ty, &Ty::Error);
                    missing.push(param.name.as_str());
                    continue;
                }
            };
            let value = self.push(kind, ty, range);
            args.push(callable.argument(index, value, true));
        }
        if missing.is_empty() || filled.has_error || callable.is_broken {
            return;
        }
        let message = match missing.contains(&"") {
            true => say::too_few_arguments(callable.name, callable.params.len(), filled.positional),
            false => say::missing_arguments(callable.name, listed(missing.iter().copied())),
        };
        let hint = (!missing.contains(&"")).then(|| self.usage(callable));
        self.names
            .report(Diagnostic::error(&code::WRONG_ARGUMENTS, range, message).with_hint(hint));
    }
}
