//! Looks up the names that are not locals, and keeps the references and the errors of one
//! declaration. Headers and bodies both resolve through it.

use prova_messages::{Code, Diagnostic, Message, codes::checker as code};
use pulso_syntax::ast;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use text_size::TextRange;

use crate::groups::GroupBindings;
use crate::imports::member_error;
use crate::suggestions::MAX_CANDIDATES;
use crate::{
    BuiltinType, Db, Decl, DeclKind, File, Reference, Scope, Target, imported_decl,
    imported_module, is_public, prelude, scope,
};

pub(crate) struct Resolver<'db> {
    pub(crate) db: &'db dyn Db,
    pub(crate) decl: Decl<'db>,
    pub(crate) file_scope: &'db Scope<'db>,
    pub(crate) group_bindings: GroupBindings<'db>,
    pub(crate) generics: Box<[SmolStr]>,
    pub(crate) references: Vec<Reference<'db>>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// What a name means, and the import that says so.
#[derive(Clone, Copy)]
pub(crate) struct Resolution<'db> {
    pub(crate) target: Target<'db>,
    pub(crate) import: Option<Decl<'db>>,
}

impl<'db> Resolver<'db> {
    pub(crate) fn new(db: &'db dyn Db, decl: Decl<'db>, generics: Box<[SmolStr]>) -> Self {
        Self {
            db,
            decl,
            file_scope: scope(db, decl.file(db)),
            group_bindings: GroupBindings::seen_by(db, decl),
            generics,
            references: Vec::new(),
            diagnostics: Vec::new(),
        }
    }

    /// Among the file's names, the prelude's and the built-in types, in that order.
    pub(crate) fn lookup(&self, name: &str) -> Option<Resolution<'db>> {
        let db = self.db;
        let plain = |target| Resolution { target, import: None };
        let Some(decl) = self.file_scope.get(name) else {
            let builtin = || BuiltinType::named(name).map(Target::Builtin);
            return prelude(db).get(name).map(Target::Decl).or_else(builtin).map(plain);
        };
        let imported = match decl.kind(db) {
            DeclKind::Import => imported_module(db, decl).map(Target::Module),
            DeclKind::ImportedName => imported_decl(db, decl).map(Target::Decl),
            DeclKind::Record if let Some(builtin) = BuiltinType::declared_by(db, decl) => {
                return Some(plain(Target::Builtin(builtin)));
            }
            _ => return Some(plain(Target::Decl(decl))),
        };
        Some(Resolution { target: imported.unwrap_or(Target::Decl(decl)), import: Some(decl) })
    }

    /// [`Self::lookup`], noting the reference.
    pub(crate) fn resolve(&mut self, name: ast::Name<'_>) -> Option<Target<'db>> {
        let Resolution { target, import } = self.lookup(&name.text())?;
        self.references.push(Reference { range: name.range(), target, import });
        Some(target)
    }

    /// `module.name`, or an error that says why not.
    pub(crate) fn resolve_in(&mut self, module: File, name: ast::Name<'_>) -> Option<Decl<'db>> {
        let db = self.db;
        let found = scope(db, module).get(&name.text()).filter(|&decl| is_public(db, decl));
        match found {
            Some(decl) => self.refer(name.range(), Target::Decl(decl)),
            None => self.report(member_error(db, module, name)),
        }
        found
    }

    /// Whether an error is still worth a search for its hint or its fix. After many, it is not: each
    /// search may read the whole declaration.
    pub(crate) fn has_few_errors(&self) -> bool {
        self.diagnostics.len() < 20
    }

    /// The file's names, or none if they are too many to search for each error.
    pub(crate) fn names_to_search(&self) -> impl Iterator<Item = (&'db str, Decl<'db>)> + use<'db> {
        let is_small = self.file_scope.iter().len() <= MAX_CANDIDATES;
        self.file_scope.iter().take(if is_small { MAX_CANDIDATES } else { 0 })
    }

    /// Every name that [`Self::lookup`] knows, for suggestions.
    pub(crate) fn visible_names(&self) -> impl Iterator<Item = &'db str> + use<'db> {
        let declared = self.names_to_search().chain(prelude(self.db).iter());
        declared.map(|(name, _)| name).chain(BuiltinType::ALL.map(BuiltinType::name))
    }

    pub(crate) fn refer(&mut self, range: TextRange, target: Target<'db>) {
        self.references.push(Reference { range, target, import: None });
    }

    pub(crate) fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    pub(crate) fn error(&mut self, code: &'static Code, range: TextRange, message: Message) {
        self.report(Diagnostic::error(code, range, message));
    }
}

/// A name that is missing is one mistake, however often a declaration uses it.
pub(crate) fn without_repeats(mut diagnostics: Vec<Diagnostic>) -> Box<[Diagnostic]> {
    let mut reported = FxHashSet::default();
    diagnostics.retain(|error| {
        let is_about_a_name = [&code::UNKNOWN_NAME, &code::UNKNOWN_TYPE].contains(&error.code);
        !is_about_a_name || reported.insert(error.message.clone())
    });
    diagnostics.into()
}
