//! Why a name is not found here, in the order that the reasons are likely.

use prova_messages::{Diagnostic, Message, checker as say, codes::checker as code};
use pulso_syntax::{AstNode, Node, ast};
use text_size::TextRange;

use super::Checker;
use super::paths::Position;
use crate::suggestions::{
    MAX_CANDIDATES, METHOD_HABITS, VALUE_HABITS, did_you_mean, offer_import, translate,
    translate_or_suggest,
};
use crate::{
    BuiltinType, DeclKind, LIBRARY_MODULES, Target, is_public, methods, scope, setup, signature,
};

impl<'db> Checker<'db> {
    pub(super) fn unknown_name(&self, name: ast::Name<'db>, position: Position) -> Diagnostic {
        let (text, range) = (name.text(), name.range());
        let error = Diagnostic::error(&code::UNKNOWN_NAME, range, say::unknown_name(&text));
        if !self.names.has_few_errors() {
            return error;
        }
        if self.is_member_of_receiver(&text) {
            let meant = format!("isto.{text}");
            return did_you_mean(error, range, &meant).with_hint(say::reach_through_this(meant));
        }
        if let Some(declared) = binding_in(self.names.decl.syntax(self.db), &text) {
            let hint = if declared.start() < range.start() {
                say::its_block_ended()
            } else {
                say::declare_it_earlier()
            };
            return error.with_related(declared, say::declared_here()).with_hint(hint);
        }
        if let Some(qualifier) = self.qualifier_for(name) {
            return did_you_mean(error, range, &format!("{qualifier}.{text}"));
        }
        if LIBRARY_MODULES.contains(&&*text) {
            return offer_import(error, &text);
        }
        let in_groups = self
            .names
            .group_bindings
            .all()
            .take(MAX_CANDIDATES)
            .map(|it| it.name(self.db).as_str());
        let mut candidates: Vec<&str> =
            self.locals.names().take(MAX_CANDIDATES).chain(in_groups).collect();
        candidates.extend(self.names.visible_names());
        candidates.extend(["verdadeiro", "falso", "nulo", "retorne", "pare", "continue"]);
        let hint = match position {
            Position::Callee if translate(&text, VALUE_HABITS).is_none() => {
                self.not_a_function(&text)
            }
            _ => self.is_local_of_a_hook(&text).then(say::bind_it_in_the_group),
        };
        match hint {
            Some(hint) => error.with_hint(hint),
            None => translate_or_suggest(error, name, VALUE_HABITS, &candidates),
        }
    }

    fn is_member_of_receiver(&self, name: &str) -> bool {
        let Some(receiver) = self.locals.named("isto").next() else { return false };
        let ty = &self.locals.get(receiver).ty;
        self.field_names(ty).contains(&name)
            || methods(self.db, ty).is_some_and(|all| all.get(name).is_some())
    }

    fn is_local_of_a_hook(&self, name: &str) -> bool {
        let (db, decl) = (self.db, self.names.decl);
        matches!(decl.kind(db), DeclKind::Test | DeclKind::After)
            && (setup(db, decl.file(db), decl.parent(db)).before.iter()).any(|hook| {
                hook.kind(db) == DeclKind::Before && binding_in(hook.syntax(db), name).is_some()
            })
    }

    /// The name, in this file, of an enum or a module that has `name`.
    fn qualifier_for(&self, name: ast::Name<'db>) -> Option<&'db str> {
        let (db, text) = (self.db, name.text());
        let has_it = |qualifier: &&str| match self.names.lookup(qualifier).map(|it| it.target) {
            Some(Target::Decl(decl)) if decl.kind(db) == DeclKind::Enum => {
                signature(db, decl).position_of(&text).is_some()
            }
            Some(Target::Module(file)) => {
                scope(db, file).get(&text).is_some_and(|it| is_public(db, it))
            }
            _ => false,
        };
        let could_qualify =
            |kind| matches!(kind, DeclKind::Enum | DeclKind::Import | DeclKind::ImportedName);
        let qualifiers =
            self.names.names_to_search().filter(|(_, decl)| could_qualify(decl.kind(db)));
        qualifiers.map(|(qualifier, _)| qualifier).filter(has_it).min()
    }

    /// What other languages call as a function, and Pulso writes as a method or an operator.
    fn not_a_function(&self, name: &str) -> Option<Message> {
        match name {
            "range" | "intervalo" => return Some(say::write_it_like("0..n")),
            "not" | "nao" | "não" => return Some(say::write_it_like("!condicao")),
            _ => {}
        }
        let method = translate(name, METHOD_HABITS).unwrap_or(name);
        let has_it = |builtin: &BuiltinType| {
            methods(self.db, &builtin.generic_type()).is_some_and(|all| all.get(method).is_some())
        };
        BuiltinType::ALL.iter().any(has_it).then(|| say::it_is_a_method(method))
    }
}

/// Where `syntax` binds `name`, in whichever block.
fn binding_in(syntax: Node<'_>, name: &str) -> Option<TextRange> {
    let bound =
        syntax.descendants().skip(1).filter_map(|node| match ast::NamePattern::cast(node) {
            Some(pattern) => pattern.name().filter(|name| !name.is_capitalized()),
            None => ast::Function::cast(node)?.name(),
        });
    bound.filter(|bound| bound.text() == name).map(ast::Name::range).next()
}
