//! A function, a record or a variant that is named without being called.

use smol_str::SmolStr;
use text_size::TextRange;

use super::arguments::{Callable, Given};
use super::locals::Returns;
use super::paths::Meaning;
use super::{Checker, Expect};
use crate::body::{ExprId, ExprKind, LocalKind, PatternKind};
use crate::library::library_name;
use crate::{Decl, Instance, Ty, signature};

impl<'db> Checker<'db> {
    /// The assertions and `simular` need the text of their call, so they cannot be passed around.
    pub(super) fn has_own_rules(&self, function: Decl<'db>) -> bool {
        let name = function.name(self.db);
        library_name(self.db, function.file(self.db)) == Some("teste")
            && (name.starts_with("assert") || name == "simular")
    }

    pub(super) fn function_value(&mut self, decl: Decl<'db>, range: TextRange) -> ExprId {
        let signature = signature(self.db, decl);
        if signature.is_broken {
            return self.broken(range);
        }
        let type_args = self.types.fresh_for_each(signature.generics.len());
        self.postpone_requirements(decl, &type_args, range);
        let params = signature.params.iter().map(|param| param.ty.substitute(&type_args));
        let ty = Ty::function(params, signature.result.substitute(&type_args));
        self.push(ExprKind::Function(Box::new(Instance { decl, type_args })), ty, range)
    }

    /// How many parameters the expected function has, if `meaning` is no such value by itself but
    /// can be called with that many arguments: it builds a value, or has defaults for the rest.
    pub(super) fn forwarded_count(
        &self,
        meaning: &Meaning<'db>,
        expect: Expect<'_, 'db>,
    ) -> Option<usize> {
        let count = self.expected(expect)?.as_function()?.0.len();
        let (params, nested, is_value) = match *meaning {
            Meaning::Function(decl) if !self.has_own_rules(decl) => {
                (&signature(self.db, decl).params[..], &[][..], true)
            }
            Meaning::Value(value) => {
                let declared = self.locals.nested_functions.get(&self.as_local(value)?)?;
                (&declared.params[..], &declared.nested[..], true)
            }
            Meaning::Type(Ty::Record(ref record)) => {
                (signature(self.db, record.decl).fields(None), &[][..], false)
            }
            Meaning::Variant { ty: Ty::Enum(ref it), index } => {
                let fields = signature(self.db, it.decl).fields(Some(index));
                (fields, &[][..], fields.is_empty())
            }
            _ => return None,
        };
        let callable = Callable { params, nested, ..Callable::returning(Ty::Error) };
        let takes_that_many = count < params.len() || (count == params.len() && !is_value);
        (takes_that_many && (count..params.len()).all(|param| callable.has_default(param)))
            .then_some(count)
    }

    /// `|a, b| meaning(a, b)`, with `count` parameters.
    pub(super) fn forwarding_closure(
        &mut self,
        meaning: Meaning<'db>,
        count: usize,
        range: TextRange,
    ) -> ExprId {
        self.locals.enter_closure(Returns::Nowhere, None);
        if let Meaning::Value(value) = meaning
            && let Some(function) = self.as_local(value)
        {
            self.locals.capture(function);
        }
        let unwritten = TextRange::empty(range.end());
        let (mut params, mut values) = (Vec::new(), Vec::new());
        for ty in self.types.fresh_for_each(count) {
            let local =
                self.new_local(SmolStr::default(), ty.clone(), unwritten, LocalKind::Parameter);
            params.push(self.push_pattern(PatternKind::Bind(local), ty, unwritten));
            values.push(self.read_local(local, unwritten));
        }
        let call = self.apply(meaning, Given::Implied(&values, range), Expect::Anything);
        self.leave_closure(params, call, self.ty(call), range)
    }
}
