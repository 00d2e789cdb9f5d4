//! What follows a dot or stands in brackets: fields, methods, variants, a module's names, items.

use prova_messages::{Diagnostic, checker as say, codes::checker as code};
use pulso_syntax::ast;
use text_size::TextRange;

use super::paths::{Meaning, Position};
use super::{Because, Checker, Expect};
use crate::body::{ExprId, ExprKind};
use crate::suggestions::{MAX_CANDIDATES, METHOD_HABITS, listed, suggest, translate_or_suggest};
use crate::{Decl, Instance, Target, Ty, methods, signature};

impl<'db> Checker<'db> {
    pub(super) fn member(
        &mut self,
        field: ast::FieldExpr<'db>,
        position: Position,
    ) -> Meaning<'db> {
        let range = field.range();
        let base_range = field.base().map_or(range, ast::Expr::range);
        let base = match (self.meaning(field.base(), Position::Other), field.name()) {
            (Meaning::Module(_) | Meaning::Type(_), None) if field.index().is_none() => None,
            (Meaning::Module(file), Some(name)) => match self.names.resolve_in(file, name) {
                Some(decl) => return self.target(Target::Decl(decl), name).covering(self, range),
                None => None,
            },
            (Meaning::Type(ty), Some(name)) => match self.variant_of(&ty, name) {
                Some(index) => return Meaning::Variant { ty, index },
                None => None,
            },
            (meaning, _) => Some(self.value_of(meaning, base_range)),
        };
        let Some(mut base) = base else { return Meaning::Value(self.broken(range)) };
        if field.is_optional() {
            base = self.open_chain(base, field);
        }
        match (self.ty(base), field.name(), field.index()) {
            (Ty::Unknown(_), ..) => Meaning::Value(self.ask_for_annotation(base_range)),
            (Ty::Error, ..) | (_, None, None) => Meaning::Value(self.broken(range)),
            (Ty::Optional(_), ..) => Meaning::Value(self.member_of_optional(base, field)),
            (ty, Some(name), _) => self.named_member(base, &ty, name, position, range),
            (ty, None, Some((index, at))) => {
                Meaning::Value(self.tuple_field(base, &ty, index, at, range))
            }
        }
    }

    fn named_member(
        &mut self,
        base: ExprId,
        ty: &Ty<'db>,
        name: ast::Name<'db>,
        position: Position,
        range: TextRange,
    ) -> Meaning<'db> {
        let (db, text) = (self.db, name.text());
        let field = match ty {
            Ty::Record(record) => {
                let signature = signature(db, record.decl);
                signature
                    .position_of(&text)
                    .map(|index| (record, &signature.params[index as usize], index))
            }
            _ => None,
        };
        if (position == Position::Callee || field.is_none())
            && let Some(decl) = methods(db, ty).and_then(|all| all.get(&text))
            && self.can_see_method(decl)
        {
            self.names.refer(name.range(), Target::Decl(decl));
            return Meaning::Method { receiver: base, decl };
        }
        let Some((record, field, index)) = field else {
            self.report_unknown_member(ty, name, position);
            return Meaning::Value(self.broken(range));
        };
        self.names.refer(name.range(), Target::Field { owner: record.decl, variant: None, index });
        Meaning::Value(self.push(
            ExprKind::Field { base, index },
            field.ty.substitute(&record.type_args),
            range,
        ))
    }

    /// The library keeps the methods that start with `_` to itself.
    fn can_see_method(&self, method: Decl<'db>) -> bool {
        let db = self.db;
        let is_hidden = method.name(db).starts_with('_') && method.file(db).is_library(db);
        !is_hidden || self.names.decl.file(db).is_library(db)
    }

    pub(super) fn field_names(&self, ty: &Ty<'db>) -> Vec<&'db str> {
        let Ty::Record(record) = ty else { return Vec::new() };
        signature(self.db, record.decl)
            .params
            .iter()
            .take(MAX_CANDIDATES)
            .map(|field| field.name.as_str())
            .collect()
    }

    fn report_unknown_member(&mut self, ty: &Ty<'db>, name: ast::Name<'db>, position: Position) {
        if let Ty::Record(instance) | Ty::Enum(instance) = ty
            && self.is_broken_type(instance, name)
        {
            return;
        }
        let message = match position {
            Position::Callee => say::unknown_method(self.show(ty), name.text()),
            Position::Other => say::unknown_field(self.show(ty), name.text()),
        };
        let error = Diagnostic::error(&code::UNKNOWN_MEMBER, name.range(), message);
        let hint = match ty {
            _ if matches!(&*name.text(), "texto" | "toString" | "to_string") => {
                Some(say::convert_to_text())
            }
            Ty::Int
                if methods(self.db, &Ty::Real)
                    .is_some_and(|all| all.get(&name.text()).is_some()) =>
            {
                Some(say::write_it_like(format!("n.real().{}()", name.text())))
            }
            Ty::Map(_)
                if position == Position::Other
                    || matches!(&*name.text(), "adicionar" | "inserir" | "set" | "put") =>
            {
                Some(say::maps_use_brackets())
            }
            Ty::Enum(_) if position == Position::Other => Some(say::match_to_read_fields()),
            Ty::Tuple(_) => Some(say::tuple_fields_are_numbers()),
            Ty::Param(_) => Some(say::type_param_has_no_members(self.show(ty))),
            _ => None,
        };
        let mut candidates = self.field_names(ty);
        let all_methods =
            methods(self.db, ty).into_iter().flat_map(|all| all.iter().take(MAX_CANDIDATES));
        candidates.extend(
            all_methods.filter(|&(_, decl)| self.can_see_method(decl)).map(|(name, _)| name),
        );
        self.names.report(translate_or_suggest(
            error.with_hint(hint),
            name,
            METHOD_HABITS,
            &candidates,
        ));
    }

    /// A syntax error in the type may be what hid `name`. Then that error, and no new one, is what
    /// blocks this code.
    fn is_broken_type(&mut self, instance: &Instance<'db>, name: ast::Name<'db>) -> bool {
        let is_broken = signature(self.db, instance.decl).is_broken;
        if is_broken {
            self.names.refer(TextRange::empty(name.range().start()), Target::Decl(instance.decl));
        }
        is_broken
    }

    /// The index of the variant `name` of `ty`, or an error.
    pub(super) fn variant_of(&mut self, ty: &Ty<'db>, name: ast::Name<'db>) -> Option<u32> {
        let (db, text) = (self.db, name.text());
        let error = |message| Diagnostic::error(&code::UNKNOWN_MEMBER, name.range(), message);
        let is_method = || methods(db, ty).is_some_and(|all| all.get(&text).is_some());
        let error = match ty {
            Ty::Error => return None,
            Ty::Enum(instance) => {
                let variants = &signature(db, instance.decl).variants;
                if let Some(index) = signature(db, instance.decl).position_of(&text) {
                    self.names.refer(name.range(), Target::Variant { owner: instance.decl, index });
                    return Some(index);
                }
                if self.is_broken_type(instance, name) {
                    return None;
                }
                let names: Vec<_> = variants
                    .iter()
                    .take(MAX_CANDIDATES)
                    .map(|variant| variant.name.as_str())
                    .collect();
                let hint = match is_method() {
                    true => say::methods_need_a_value(&text),
                    false => say::the_variants_are(listed(names.iter().copied())),
                };
                suggest(
                    error(say::unknown_variant(self.type_name(ty), &text)).with_hint(hint),
                    name,
                    names,
                )
            }
            _ => error(say::type_has_no_members(self.type_name(ty), &text))
                .with_hint(is_method().then(|| say::methods_need_a_value(&text))),
        };
        self.names.report(error);
        None
    }

    fn tuple_field(
        &mut self,
        base: ExprId,
        ty: &Ty<'db>,
        index: u32,
        at: TextRange,
        range: TextRange,
    ) -> ExprId {
        let hint = match ty {
            Ty::Tuple(items) => match items.get(index as usize) {
                Some(item) => {
                    return self.push(ExprKind::Field { base, index }, item.clone(), range);
                }
                None => Some(say::tuple_fields_go_up_to(items.len() - 1)),
            },
            Ty::List(_) | Ty::Text => Some(say::write_it_like(format!("x[{index}]"))),
            _ => None,
        };
        let message = say::unknown_field(self.show(ty), index);
        self.fail(Diagnostic::error(&code::UNKNOWN_MEMBER, at, message).with_hint(hint))
    }

    pub(super) fn index(&mut self, syntax: ast::IndexExpr<'db>) -> ExprId {
        let range = syntax.range();
        let Some(base) = syntax.base() else { return self.broken(range) };
        let base = self.link(base, Expect::Anything);
        let (key, item) = match self.ty(base) {
            Ty::List(item) => (Ty::Int, Ty::clone(&item)),
            Ty::Text => (Ty::Int, Ty::Text),
            Ty::Map(parts) => (parts[0].clone(), parts[1].clone()),
            other => {
                self.report_not_indexable(base, &other);
                (Ty::Error, Ty::Error)
            }
        };
        let index = self.infer_if_present(syntax.index(), Expect::Demand(&key, Because::Context));
        if key == Ty::Int && self.ty(index) == Ty::Range && !matches!(self.ty(base), Ty::Map(_)) {
            let error = Diagnostic::error(
                &code::TYPE_MISMATCH,
                self.range(index),
                say::mismatch("Inteiro", "Intervalo"),
            );
            return self.fail(error.with_hint(say::use_a_slice()));
        }
        let index = self.coerce(index, &key, Because::Context);
        self.push(ExprKind::Index { base, index }, item, range)
    }

    fn report_not_indexable(&mut self, base: ExprId, ty: &Ty<'db>) {
        let error = Diagnostic::error(
            &code::INVALID_OPERATOR,
            self.range(base),
            say::not_indexable(self.show(ty)),
        );
        let error = match ty {
            Ty::Error => return,
            Ty::Unknown(_) => return self.report_unknown_type(error.range),
            Ty::Optional(_) => self.as_unchecked_optional(error, base),
            Ty::Tuple(_) => error.with_hint(say::tuple_fields_are_numbers()),
            _ => error,
        };
        self.names.report(error);
    }
}

impl<'db> Meaning<'db> {
    /// A global of a module was named by its last word; its expression is the whole path.
    fn covering(self, checker: &mut Checker<'db>, range: TextRange) -> Self {
        if let Self::Value(id) = self {
            checker.exprs[id.index()].range = range;
        }
        self
    }
}
