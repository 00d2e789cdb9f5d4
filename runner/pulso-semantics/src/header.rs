//! Resolves what a declaration writes outside its body: parameters, fields, annotations, imports.

use prova_messages::{Diagnostic, checker as say, codes::checker as code};
use pulso_syntax::{AstNode, LiteralValue, ast};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use crate::cycles::is_circular;
use crate::imports::{member_error, module_error};
use crate::items::name_of;
use crate::resolver::{Resolver, without_repeats};
use crate::type_names::declared_type;
use crate::{
    Db, Decl, DeclKind, Literal, Param, Reference, Signature, Target, Ty, Variant, imported_decl,
    imported_module,
};

#[derive(Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) struct Header<'db> {
    pub(crate) signature: Signature<'db>,
    pub(crate) references: Box<[Reference<'db>]>,
    pub(crate) diagnostics: Box<[Diagnostic]>,
}

/// The names used outside `decl`'s body. Those inside it are in its [`crate::Body`].
pub fn header_references<'db>(db: &'db dyn Db, decl: Decl<'db>) -> &'db [Reference<'db>] {
    if decl.has_header(db) { &header(db, decl).references } else { &[] }
}

#[salsa::tracked]
pub(crate) fn header<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Header<'db> {
    let inherited = decl.owner(db).map_or(&[][..], |owner| owner.type_params(db));
    let mut resolver = Resolver::new(db, decl, [inherited, decl.type_params(db)].concat().into());
    let mut signature = Signature::returning(Ty::Unit);
    signature.is_broken = !decl.early_errors(db).is_empty();
    match ast::Item::cast(decl.syntax(db)) {
        Some(ast::Item::Function(function)) => resolver.function(function, &mut signature),
        Some(ast::Item::Record(record)) => {
            resolver.type_head(record.name(), record.type_params());
            signature.params = resolver.fields(record.fields());
            signature.result = declared_type(db, decl);
        }
        Some(ast::Item::Enum(it)) => {
            resolver.type_head(it.name(), it.type_params());
            signature.variants = resolver.variants(it);
            signature.result = declared_type(db, decl);
        }
        Some(ast::Item::Alias(alias)) => {
            resolver.type_head(alias.name(), alias.type_params());
            signature.result = resolver.written_type(alias.ty());
            resolver.require_no_cycle();
        }
        Some(ast::Item::Let(global)) => signature.result = resolver.written_result(global.ty()),
        Some(ast::Item::Test(test)) => {
            signature.params =
                resolver.params(test.header().into_iter().flat_map(|it| it.params()));
        }
        Some(ast::Item::Import(import)) => resolver.import(import),
        Some(ast::Item::Group(_) | ast::Item::Hook(_)) => {}
        None => resolver.imported_name().unwrap_or(()),
    }
    signature.generics = resolver.generics;
    signature.index_names();
    let (references, diagnostics) =
        (resolver.references.into(), without_repeats(resolver.diagnostics));
    Header { signature, references, diagnostics }
}

/// The name, type and default of a parameter or a field.
type Written<'a> = (Option<ast::Name<'a>>, Option<ast::Type<'a>>, Option<ast::Expr<'a>>);

impl<'db> Resolver<'db> {
    fn function(&mut self, function: ast::Function<'_>, signature: &mut Signature<'db>) {
        let (db, decl) = (self.db, self.decl);
        self.type_params(function.type_params());
        signature.receiver = decl.owner(db).map(|owner| declared_type(db, owner));
        signature.params = self.params(function.params());
        signature.result = self.written_result(function.return_type());
        // A half-typed body must not change what callers see.
        signature.is_broken = function.body().map_or(signature.is_broken, |body| {
            decl.early_errors(db).iter().any(|error| error.range.start() < body.range().start())
        });
        let mut ordered = Vec::new();
        for attribute in function.attributes().filter(|_| decl.file(db).is_library(db)) {
            signature.is_native |= name_of(attribute.name()) == "nativa";
            for name in attribute.args().filter_map(crate::attributes::text) {
                ordered.extend(self.generics.iter().position(|it| *it == name).map(|it| it as u32));
            }
        }
        signature.ordered = ordered.into();
    }

    fn type_head<'a>(
        &mut self,
        name: Option<ast::Name<'a>>,
        type_params: impl Iterator<Item = ast::Name<'a>> + Clone,
    ) {
        name.into_iter().for_each(|name| self.require_capital(name));
        self.type_params(type_params);
    }

    fn type_params<'a>(&mut self, names: impl Iterator<Item = ast::Name<'a>> + Clone) {
        names.clone().for_each(|name| self.require_capital(name));
        self.require_distinct(names);
    }

    fn variants(&mut self, declared: ast::Enum<'_>) -> Box<[Variant<'db>]> {
        let names = declared.variants().filter_map(ast::Variant::name);
        names.clone().for_each(|name| self.require_capital(name));
        self.require_distinct(names);
        let variant = |it: ast::Variant<'_>| Variant {
            name: name_of(it.name()),
            fields: self.fields(it.fields()),
        };
        declared.variants().map(variant).collect()
    }

    fn params<'a>(
        &mut self,
        all: impl Iterator<Item = ast::Param<'a>> + Clone,
    ) -> Box<[Param<'db>]> {
        self.slots(all.map(|it| (it.name(), it.ty(), it.default())))
    }

    fn fields<'a>(
        &mut self,
        all: impl Iterator<Item = ast::Field<'a>> + Clone,
    ) -> Box<[Param<'db>]> {
        self.slots(all.map(|it| (it.name(), it.ty(), it.default())))
    }

    fn slots<'a>(&mut self, all: impl Iterator<Item = Written<'a>> + Clone) -> Box<[Param<'db>]> {
        self.require_distinct(all.clone().filter_map(|(name, ..)| name));
        all.map(|(name, ty, default)| {
            let mut param = Param::required(name_of(name), self.written_type(ty));
            if let Some(default) = default {
                let signature = Signature {
                    generics: self.generics.clone(),
                    ..Signature::returning(param.ty.clone())
                };
                let (kind, name) = (DeclKind::Default, param.name.clone());
                param.default =
                    Some(self.decl.part(self.db, kind, name, default.node(), Some(signature)));
                param.constant = constant(default, &param.ty);
            }
            param
        })
        .collect()
    }

    fn import(&mut self, import: ast::Import<'_>) {
        let db = self.db;
        self.diagnostics.extend(module_error(db, self.decl.file(db), import));
        if let (Some(file), Some(path)) = (imported_module(db, self.decl), import.path()) {
            self.refer(path.range(), Target::Module(file));
        }
    }

    fn imported_name(&mut self) -> Option<()> {
        let db = self.db;
        let name = ast::ImportedName::cast(self.decl.syntax(db))?.name()?;
        let module = imported_module(db, self.decl.parent(db)?)?;
        match imported_decl(db, self.decl) {
            Some(decl) => self.refer(name.range(), Target::Decl(decl)),
            None => self.report(member_error(db, module, name)),
        }
        Some(())
    }

    fn require_no_cycle(&mut self) {
        let (db, alias) = (self.db, self.decl);
        if is_circular(db, alias) {
            let (range, name) = (alias.name_range(db).unwrap_or_default(), alias.name(db));
            let error =
                Diagnostic::error(&code::CIRCULAR_DEFINITION, range, say::circular_alias(name));
            self.report(error.with_hint(say::use_a_record_for_recursion()));
        }
    }

    fn require_capital(&mut self, name: ast::Name<'_>) {
        if !name.is_capitalized() {
            let text = name.text();
            let mut letters = text.trim_start_matches('_').chars();
            let first = letters.next().into_iter().flat_map(char::to_uppercase);
            let capitalized: String = first.chain(letters).collect();
            let error =
                Diagnostic::error(&code::LOWERCASE_TYPE, name.range(), say::needs_capital(&text));
            let hint = (!capitalized.is_empty()).then(|| say::write_it_like(capitalized));
            self.report(error.with_hint(hint));
        }
    }

    pub(crate) fn require_distinct<'a>(&mut self, names: impl Iterator<Item = ast::Name<'a>>) {
        let mut seen = FxHashSet::default();
        for name in names.filter(|name| !name.is_underscore()) {
            if !seen.insert(name.text()) {
                let message = say::declared_twice(name.text());
                let error = Diagnostic::error(&code::DUPLICATE_NAME, name.range(), message);
                self.report(error.with_hint(say::rename_one()));
            }
        }
    }
}

/// The value of `default` if it is a literal of exactly the type `ty`.
fn constant(default: ast::Expr<'_>, ty: &Ty<'_>) -> Option<Literal> {
    match (default, ty) {
        (ast::Expr::Text(text), Ty::Text) => Some(Literal::Text(SmolStr::new(text.constant()?))),
        (ast::Expr::Literal(literal), _) => match (literal.value()?, ty) {
            (LiteralValue::Integer(value), Ty::Int) => value.try_into().ok().map(Literal::Int),
            (LiteralValue::Real(value), Ty::Real) => Some(Literal::real(value)),
            (LiteralValue::Bool(value), Ty::Bool) => Some(Literal::Bool(value)),
            (LiteralValue::Null, Ty::Optional(_)) => Some(Literal::Null),
            _ => None,
        },
        _ => None,
    }
}
