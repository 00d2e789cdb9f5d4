//! From a written type to a [`Ty`].

use std::sync::Arc;

use prova_messages::{Diagnostic, checker as say, codes::checker as code};
use pulso_syntax::ast;

use crate::resolver::Resolver;
use crate::suggestions::{TYPE_HABITS, offer_import, translate_or_suggest};
use crate::type_properties::{is_within_limits, too_large};
use crate::{BuiltinType, Db, Decl, DeclKind, Instance, Target, Ty, signature};

impl<'db> Resolver<'db> {
    /// A type that is missing, after a syntax error, is [`Ty::Error`].
    pub(crate) fn written_type(&mut self, written: Option<ast::Type<'_>>) -> Ty<'db> {
        match written {
            Some(ast::Type::Named(named)) => self.named_type(named).unwrap_or(Ty::Error),
            Some(ast::Type::Optional(optional)) => {
                Ty::optional(self.written_type(optional.inner()))
            }
            Some(ast::Type::Paren(paren)) => self.written_type(paren.inner()),
            Some(ast::Type::Tuple(tuple)) => {
                let items = self.written_types(tuple.items());
                if items.is_empty() { Ty::Unit } else { Ty::Tuple(items.into()) }
            }
            Some(ast::Type::Function(function)) => {
                let params = self.written_types(function.params());
                Ty::function(params, self.written_result(function.return_type()))
            }
            Some(ast::Type::Error(_)) | None => Ty::Error,
        }
    }

    /// What follows `->`, or `Vazio` without one.
    pub(crate) fn written_result(&mut self, written: Option<ast::Type<'_>>) -> Ty<'db> {
        written.map_or(Ty::Unit, |written| self.written_type(Some(written)))
    }

    fn written_types<'a>(&mut self, all: impl Iterator<Item = ast::Type<'a>>) -> Vec<Ty<'db>> {
        all.map(|written| self.written_type(Some(written))).collect()
    }

    fn named_type(&mut self, named: ast::NamedType<'_>) -> Option<Ty<'db>> {
        let name = named.name()?;
        let target = self.type_target(named.module(), name);
        let args = self.written_types(named.args());
        let (generic, arity) = match target? {
            Target::TypeParam(index) => (Ty::Param(index), 0),
            target => self.generic_type(target, name)?,
        };
        if args.len() != arity {
            let message = say::type_argument_count(name.text(), arity, args.len());
            let example = match arity {
                0 => name.text().into_owned(),
                _ => format!("{}<{}>", name.text(), vec!["Inteiro"; arity].join(", ")),
            };
            let error = Diagnostic::error(&code::TYPE_ARGUMENTS, named.range(), message);
            self.report(error.with_hint(say::write_it_like(example)));
            return None;
        }
        let ty = generic.substitute(&args);
        if !is_within_limits(&ty, &|ty| ty) {
            self.report(too_large(named.range()));
            return None;
        }
        Some(ty)
    }

    /// What `name` or `module.name` means where a type is written.
    pub(crate) fn type_target(
        &mut self,
        module: Option<ast::Name<'_>>,
        name: ast::Name<'_>,
    ) -> Option<Target<'db>> {
        if let Some(module) = module {
            return match self.resolve(module) {
                Some(Target::Module(file)) => self.resolve_in(file, name).map(Target::Decl),
                Some(Target::Decl(decl)) if decl.kind(self.db) == DeclKind::Import => None,
                _ => {
                    let error = Diagnostic::error(
                        &code::UNKNOWN_NAME,
                        module.range(),
                        say::not_a_module(module.text()),
                    );
                    self.report(offer_import(error, &module.text()));
                    None
                }
            };
        }
        if let Some(index) = self.generics.iter().rposition(|generic| **generic == *name.text()) {
            self.refer(name.range(), Target::TypeParam(index as u32));
            return Some(Target::TypeParam(index as u32));
        }
        let found = self.resolve(name);
        if found.is_none() {
            self.report(self.unknown_type(name, say::unknown_type(name.text())));
        }
        found
    }

    /// The type that `target` names, with [`Ty::Param`]s for its arguments, and how many those are.
    pub(crate) fn generic_type(
        &mut self,
        target: Target<'db>,
        name: ast::Name<'_>,
    ) -> Option<(Ty<'db>, usize)> {
        let db = self.db;
        match target {
            Target::Builtin(builtin) => {
                let ty = builtin.generic_type();
                let arity = ty.parts().len();
                Some((ty, arity))
            }
            Target::Decl(decl) if decl.is_type(db) => {
                Some((declared_type(db, decl), decl.type_params(db).len()))
            }
            Target::Decl(decl) if !decl.has_body(db) => None,
            _ => {
                self.report(self.unknown_type(name, say::not_a_type(name.text())));
                None
            }
        }
    }

    fn unknown_type(&self, name: ast::Name<'_>, message: prova_messages::Message) -> Diagnostic {
        let error = Diagnostic::error(&code::UNKNOWN_TYPE, name.range(), message);
        if !self.has_few_errors() {
            return error;
        }
        let error = match name.text().chars().count() == 1 && name.is_capitalized() {
            true => error.with_hint(say::declare_type_param(name.text())),
            false => error,
        };
        let types: Vec<&str> = (self.visible_names())
            .chain(self.generics.iter().map(|generic| generic.as_str()))
            .filter(|name| name.starts_with(char::is_uppercase))
            .collect();
        translate_or_suggest(error, name, TYPE_HABITS, &types)
    }
}

/// The type that a record, an enum or an alias declares, with [`Ty::Param`]s for its arguments.
/// Only an alias needs its signature for that, which is what lets the others be recursive.
pub(crate) fn declared_type<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Ty<'db> {
    if let Some(builtin) = BuiltinType::declared_by(db, decl) {
        return builtin.generic_type();
    }
    let type_args = (0..decl.type_params(db).len() as u32).map(Ty::Param).collect();
    match decl.kind(db) {
        DeclKind::Record => Ty::Record(Arc::new(Instance { decl, type_args })),
        DeclKind::Enum => Ty::Enum(Arc::new(Instance { decl, type_args })),
        _ if crate::cycles::is_circular(db, decl) => Ty::Error,
        _ => signature(db, decl).result.clone(),
    }
}
