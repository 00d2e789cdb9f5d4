//! Says why a value does not fit its place, and what to type instead.

use prova_messages::{Diagnostic, Edit, Fix, Message, checker as say, codes::checker as code};
use text_size::{TextRange, TextSize};

use super::Checker;
use crate::body::{ExprId, ExprKind};
use crate::{Literal, Ty};

/// Why a place wants the type that it wants.
#[derive(Clone, Copy)]
pub(super) enum Because<'a> {
    Context,
    Condition,
    Argument {
        callee: &'a str,
        param: &'a str,
    },
    /// Each of these has the range of what set the type.
    Annotation(TextRange),
    Result(TextRange),
    Target(TextRange),
    FirstBranch(TextRange),
    FirstItem(TextRange),
}

impl<'db> Checker<'db> {
    pub(super) fn report_mismatch(&mut self, id: ExprId, expected: &Ty<'db>, because: Because<'_>) {
        let (actual, expected) = (self.types.resolve(&self.ty(id)), self.types.resolve(expected));
        if self.types.has_error(&actual) || self.types.has_error(&expected) {
            return;
        }
        let id = self.source_of_value(id);
        let error = self.missing_value(id, &actual, &expected).unwrap_or_else(|| {
            let error = self.plain_mismatch(id, &actual, &expected, because);
            match hint_for_argument(because) {
                Some(hint) => error.with_hint(hint),
                None => self.explain_mismatch(error, id, &actual, &expected),
            }
        });
        let wanted = self.show(&expected);
        let reason = match because {
            Because::Annotation(range) => Some((range, say::declared_here())),
            Because::Result(range) => Some((range, say::result_declared_here())),
            Because::Target(range) | Because::FirstBranch(range) | Because::FirstItem(range) => {
                Some((range, say::this_is(wanted)))
            }
            Because::Context | Because::Condition | Because::Argument { .. } => None,
        };
        let reason =
            reason.filter(|(range, _)| !range.is_empty() && !range.contains_range(error.range));
        self.names.report(Diagnostic { related: reason.into_iter().collect(), ..error });
    }

    /// The last expression of a block, rather than the whole block.
    fn source_of_value(&self, mut id: ExprId) -> ExprId {
        while let ExprKind::Block { tail: Some(tail), .. } = self.expr(id).kind {
            id = tail;
        }
        id
    }

    /// A statement stands where a value was to be.
    fn missing_value(
        &self,
        id: ExprId,
        actual: &Ty<'db>,
        expected: &Ty<'db>,
    ) -> Option<Diagnostic> {
        let range = self.range(id);
        let first =
            |length: u32| TextRange::at(range.start(), TextSize::new(length).min(range.len()));
        let (range, hint) = match self.expr(id).kind {
            _ if *actual != Ty::Unit => return None,
            ExprKind::Block { .. } => {
                let brace = TextRange::new(range.end() - first(1).len(), range.end());
                (brace, say::end_with_a_value())
            }
            ExprKind::If { .. } if self.lacks_else(id) => (first(2), say::add_else()),
            ExprKind::For { .. } => (first(4), say::value_after_loop()),
            ExprKind::While { .. } => (first(8), say::value_after_loop()),
            ExprKind::Assign { .. } => (range, say::end_with_a_value()),
            _ => return None,
        };
        let message = say::missing_value(self.show(expected));
        Some(Diagnostic::error(&code::MISSING_VALUE, range, message).with_hint(hint))
    }

    /// Whether `id` is a `se`, or a chain of them, without a last `senao`.
    pub(super) fn lacks_else(&self, mut id: ExprId) -> bool {
        while let ExprKind::If { otherwise, .. } = self.expr(id).kind {
            let Some(next) = otherwise else { return true };
            id = next;
        }
        false
    }

    fn plain_mismatch(
        &self,
        id: ExprId,
        actual: &Ty<'db>,
        expected: &Ty<'db>,
        because: Because<'_>,
    ) -> Diagnostic {
        let (found, wanted) = (self.show(actual), self.show(expected));
        let message = match because {
            Because::Condition => say::condition_mismatch(&found),
            Because::Argument { callee, param } if !param.is_empty() => {
                say::argument_mismatch(callee, param, wanted, &found)
            }
            Because::Result(_) => say::result_mismatch(wanted, &found),
            Because::FirstBranch(_) => say::branch_mismatch(wanted, &found),
            Because::FirstItem(_) => say::item_mismatch(wanted, &found),
            _ => say::mismatch(wanted, &found),
        };
        Diagnostic::error(&code::TYPE_MISMATCH, self.range(id), message)
            .with_label(say::this_is(found))
    }

    fn explain_mismatch(
        &mut self,
        error: Diagnostic,
        id: ExprId,
        actual: &Ty<'db>,
        expected: &Ty<'db>,
    ) -> Diagnostic {
        let range = self.range(id);
        let kind = &self.expr(id).kind;
        match (actual, expected) {
            (_, Ty::Unknown(_)) => error.with_hint(say::type_would_contain_itself()),
            (Ty::Optional(_), _) if *kind == ExprKind::Literal(Literal::Null) => {
                error.with_hint(say::make_it_optional(self.show(&Ty::optional(expected.clone()))))
            }
            (Ty::Optional(inner), _) if **inner == *expected => {
                self.as_unchecked_optional(error, id)
            }
            (Ty::Int, Ty::Real) => self.as_mixed_numbers(error, id),
            (Ty::Int, Ty::Optional(inner)) if **inner == Ty::Real => {
                self.as_mixed_numbers(error, id)
            }
            (Ty::Real, Ty::Int) => Diagnostic { code: &code::MIXED_NUMBERS, ..error }
                .with_hint(say::real_to_integer())
                .with_fix(self.append(id, ".arredondar()"))
                .with_fix(self.append(id, ".truncar()")),
            (Ty::Text, Ty::Int | Ty::Real) => match kind {
                ExprKind::Literal(Literal::Text(text)) if text.parse::<i64>().is_ok() => {
                    let fix =
                        Fix::suggested(say::replace_with(text), [Edit::replace(range, &**text)]);
                    error.with_hint(say::remove_the_quotes(text)).with_fix(fix)
                }
                _ if *expected == Ty::Int => error.with_hint(say::parse_the_text("inteiro")),
                _ => error.with_hint(say::parse_the_text("real")),
            },
            (Ty::Int | Ty::Real | Ty::Bool, Ty::Text) => {
                let edits = [Edit::insert(range.start(), "texto("), Edit::insert(range.end(), ")")];
                error
                    .with_hint(say::convert_to_text())
                    .with_fix(Fix::suggested(say::add("texto(…)"), edits))
            }
            (Ty::Int | Ty::Real, Ty::Bool) => error.with_hint(say::compare_it("x != 0")),
            (Ty::Optional(_), Ty::Bool) => error.with_hint(say::compare_it("x != nulo")),
            (Ty::Text | Ty::List(_) | Ty::Map(_) | Ty::Set(_), Ty::Bool) => {
                error.with_hint(say::compare_it("!x.vazio()"))
            }
            (Ty::Range, Ty::List(_)) => {
                error.with_hint(say::range_to_list()).with_fix(self.append(id, ".lista()"))
            }
            (Ty::Text, Ty::Record(it)) if it.decl.name(self.db) == "Execucao" => {
                error.with_hint(say::compare_the_output())
            }
            (Ty::List(_), Ty::Map(_)) => error.with_hint(say::write_it_like("[:]")),
            (Ty::Tuple(_), _)
                if matches!(kind, ExprKind::Local(_)) && actual.parts()[0] == *expected =>
            {
                error.with_hint(say::take_the_pair_apart())
            }
            (Ty::List(_), Ty::Set(_)) => error.with_hint(say::write_it_like("conjunto([…])")),
            (Ty::Function(given), Ty::Function(wanted)) if given.len() > wanted.len() => {
                error.with_hint(say::wrap_in_closure())
            }
            (Ty::Function(_), Ty::Function(_)) => error,
            (_, Ty::Function(_)) if matches!(kind, ExprKind::Call(_)) => {
                error.with_hint(say::pass_it_uncalled())
            }
            (Ty::Unit, _) if matches!(kind, ExprKind::Call(_)) => {
                error.with_hint(say::call_gives_nothing())
            }
            _ if actual.as_function().is_some_and(|(_, result)| result == expected) => {
                error.with_hint(say::call_it())
            }
            _ if self.show(actual) == self.show(expected) => error.with_hint(say::namesake_types()),
            _ => error,
        }
    }

    /// `error`, now about the integer `id` standing beside a real.
    pub(super) fn as_mixed_numbers(&self, error: Diagnostic, id: ExprId) -> Diagnostic {
        Diagnostic { code: &code::MIXED_NUMBERS, ..error }
            .with_hint(say::integer_to_real())
            .with_fix(self.append(id, ".real()"))
    }

    /// Writes a postfix after `id`, with the parentheses that it needs.
    pub(super) fn append(&self, id: ExprId, postfix: &str) -> Fix {
        use ExprKind::{Call, Field, Global, Index, Local, Unwrap};
        let range = self.range(id);
        let edits = match self.expr(id).kind {
            Local(_) | Global(_) | Field { .. } | Index { .. } | Call(_) | Unwrap(_) => {
                vec![Edit::insert(range.end(), postfix)]
            }
            _ => vec![
                Edit::insert(range.start(), "("),
                Edit::insert(range.end(), format!("){postfix}")),
            ],
        };
        Fix::suggested(say::add(postfix), edits)
    }
}

/// The usual misreadings of the library's most used functions.
fn hint_for_argument(because: Because<'_>) -> Option<Message> {
    let Because::Argument { callee, param } = because else { return None };
    match (callee, param) {
        ("imprimir" | "imprimir_erro", "fim") => Some(say::print_with_interpolation()),
        ("assert", "mensagem") => Some(say::write_it_like("assert_eq(recebido, esperado)")),
        _ => None,
    }
}
