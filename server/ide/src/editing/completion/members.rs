//! What follows a dot: fields, methods, variants and a module's names.

use prova_messages::Edit;
use pulso_semantics::{
    Decl, DeclKind, File, Ty, imported_module, is_public, methods, scope, signature,
};
use pulso_syntax::{AstNode, Kind, Node, ast};

use super::items::Nearness;
use super::{Completer, Completion, CompletionKind};
use crate::editing::SymbolKind;
use crate::editing::symbol::Symbol;
use crate::editing::syntax::name_in;
use crate::editing::typed::{declarations_at, is_known, without_optional};

impl<'db> Completer<'_, 'db> {
    pub(super) fn members(&mut self, field: ast::FieldExpr<'_>) -> Option<()> {
        let (db, typed, base) = (self.db, self.typed.as_ref()?, field.base()?);
        match typed.named_by(base) {
            Some(Symbol::Module(module)) => self.values_of_module(module),
            Some(named) if named.kind(db).is_type() => self.variants(&named.ty(db)?),
            None if let Some(module) = self.module_to_import(base) => {
                self.values_of_new_module(module)
            }
            _ => {
                let (ty, first) = (typed.type_of(base)?, self.items.len());
                self.members_of(without_optional(ty));
                if matches!(ty, Ty::Optional(_)) && !field.is_optional() {
                    let mark = Edit::insert(field.node().token(Kind::Dot)?.range().start(), "?");
                    self.items[first..]
                        .iter_mut()
                        .for_each(|it| it.completion.also = Some(mark.clone()));
                }
            }
        }
        Some(())
    }

    pub(super) fn members_of(&mut self, ty: &Ty<'db>) {
        let db = self.db;
        match ty {
            Ty::Record(record) => {
                for (field, index) in signature(db, record.decl).params.iter().zip(0..) {
                    let symbol = Symbol::Field { owner: record.decl, variant: None, index };
                    let detail = self.shown(&field.ty.substitute(&record.type_args));
                    if let Some(item) =
                        self.offer_value(&field.name, symbol, Nearness::Member, &record.type_args)
                    {
                        item.completion.detail = detail;
                    }
                }
            }
            Ty::Tuple(items) => {
                for (index, item) in items.iter().enumerate() {
                    let (name, detail) = (index.to_string(), self.shown(item));
                    let kind = CompletionKind::Symbol(SymbolKind::Field);
                    self.offer(&name, Nearness::Member, self.fit(item), |_| Completion {
                        detail,
                        ..Completion::new(&name, kind)
                    });
                }
            }
            _ => {}
        }
        for (name, method) in methods(db, ty).into_iter().flat_map(|all| all.iter()) {
            if !(name.starts_with('_') && method.file(db).is_library(db)) {
                self.offer_value(name, Symbol::Decl(method), Nearness::File, ty.parts());
            }
        }
    }

    fn shown(&self, ty: &Ty<'db>) -> Option<String> {
        self.typed.as_ref().filter(|_| is_known(ty)).map(|typed| typed.show(ty))
    }

    fn variants(&mut self, ty: &Ty<'db>) {
        let Ty::Enum(instance) = ty else { return };
        for (variant, index) in signature(self.db, instance.decl).variants.iter().zip(0..) {
            self.offer_value(
                &variant.name,
                Symbol::Variant { owner: instance.decl, index },
                Nearness::Member,
                &[],
            );
        }
    }

    pub(super) fn public_names(&self, module: File) -> Vec<(&'db str, Decl<'db>)> {
        scope(self.db, module).iter().filter(|&(_, decl)| is_public(self.db, decl)).collect()
    }

    pub(super) fn values_of_module(&mut self, module: File) {
        for (name, decl) in self.public_names(module) {
            self.offer_value(name, Symbol::Decl(decl), Nearness::File, &[]);
        }
    }

    /// What a name at the top of this file, or in the prelude, means.
    pub(super) fn declared(&self, name: ast::Name<'_>) -> Option<Symbol<'db>> {
        let (db, name) = (self.db, name.text());
        let decl =
            scope(db, self.file).get(&name).or_else(|| pulso_semantics::prelude(db).get(&name))?;
        Some(Symbol::declared(db, decl))
    }

    pub(super) fn types_of_module(&mut self, written: Node<'_>) -> Option<()> {
        let Symbol::Module(module) = self.declared(name_in(written)?)? else { return None };
        for (name, decl) in self.public_names(module) {
            if decl.is_type(self.db) {
                self.offer_type(name, Symbol::Decl(decl), Nearness::File);
            }
        }
        Some(())
    }

    /// Inside `importe { … }`, the names that are not there yet.
    pub(super) fn imported_names(&mut self) -> Option<()> {
        let db = self.db;
        let import = ast::Import::cast(self.ancestor(1)?)
            .filter(|_| self.previous().is_none_or(|it| it.kind() != Kind::ComoKw))?;
        if import.path().is_none() {
            return self.names_with_their_path(import);
        }
        let real = declarations_at(db, self.file, import.range().start())
            .find(|it| it.kind(db) == DeclKind::Import)?;
        for (name, decl) in self.public_names(imported_module(db, real)?) {
            if import.names().filter_map(ast::ImportedName::name).all(|it| it.text() != name) {
                self.offer_name(name, Symbol::Decl(decl), Nearness::File);
            }
        }
        Some(())
    }
}
