//! The patterns of an `escolha`: the variants of the matched type, those not yet handled first,
//! the enum's own name, and after a `|` the names that the first alternative binds.

use pulso_semantics::{Decl, File, Ty, scope, signature};
use pulso_syntax::{AstNode, Kind, ast};
use rustc_hash::FxHashSet;

use super::items::{Fit, Nearness};
use super::{Completer, Completion, CompletionKind};
use crate::editing::SymbolKind;
use crate::editing::imports::name_here;
use crate::editing::symbol::Symbol;
use crate::editing::syntax::bound_names;
use crate::editing::typed::without_optional;

impl<'db> Completer<'_, 'db> {
    pub(super) fn patterns(&mut self) -> Option<()> {
        let arm = self.path.iter().rposition(|it| ast::Pattern::cast(*it).is_none())?;
        let choice = ast::MatchExpr::cast(self.path[arm.checked_sub(1)?])
            .filter(|_| self.path[arm].kind() == Kind::MatchArm)?;
        if self.ancestor(0)?.kind() == Kind::NamePattern {
            self.names_left_to_bind(arm);
        }
        let names = self.ancestor(0)?.tokens().take_while(|it| *it != self.word);
        let qualifier = Vec::from_iter(names.filter_map(ast::Name::cast));
        let ty = match qualifier[..] {
            [] => self.matched_type(choice, arm)?,
            [first, ref rest @ ..] => match (self.declared(first)?, rest) {
                (Symbol::Module(module), []) => {
                    self.enums_of_module(module);
                    return Some(());
                }
                (Symbol::Module(module), [name]) => {
                    Symbol::Decl(scope(self.db, module).get(&name.text())?).ty(self.db)?
                }
                (named, _) => named.ty(self.db)?,
            },
        };
        if qualifier.is_empty()
            && let Ty::Enum(instance) = without_optional(&ty)
        {
            self.name_of_enum(instance.decl);
        }
        if self.is_followed_by(Kind::Dot) {
            return Some(());
        }
        if matches!(ty, Ty::Optional(_)) {
            self.keywords(&[("nulo", None)], Nearness::Keyword);
        }
        match without_optional(&ty) {
            Ty::Bool => self.keywords(&[("verdadeiro", None), ("falso", None)], Nearness::Keyword),
            Ty::Enum(instance) => self.variant_patterns(choice, instance.decl),
            _ => {}
        }
        Some(())
    }

    fn variant_patterns(&mut self, choice: ast::MatchExpr<'_>, owner: Decl<'db>) {
        let patterns = choice.arms().filter_map(ast::MatchArm::pattern);
        let written = patterns.flat_map(|it| it.node().descendant_tokens());
        let handled: FxHashSet<_> =
            written.filter_map(ast::Name::cast).map(ast::Name::text).collect();
        let has_parentheses = self.is_followed_by(Kind::LParen);
        for (variant, index) in signature(self.db, owner).variants.iter().zip(0..) {
            let symbol = Symbol::Variant { owner, index };
            let Some(item) = self.offer_name(&variant.name, symbol, Nearness::Member) else {
                continue;
            };
            item.fit = if handled.contains(&*variant.name) { Fit::Unknown } else { Fit::Exact };
            if !variant.fields.is_empty() && !has_parentheses {
                let fields = variant
                    .fields
                    .iter()
                    .map(|it| if it.name.starts_with(char::is_lowercase) { &it.name } else { "_" });
                item.completion.text += &format!("({})", Vec::from_iter(fields).join(", "));
            }
        }
    }

    /// `Forma` or `formas.Forma`, as this file can write it. No import is offered, since a variant
    /// needs none.
    fn name_of_enum(&mut self, owner: Decl<'db>) -> Option<()> {
        let written = name_here(self.db, self.file, owner)?;
        let dots = self.ancestor(0)?.tokens().filter(|it| it.kind() == Kind::Dot).count();
        let (name, symbol) = match written.split_once('.') {
            // The enum's name is there already, after the word.
            Some((module, _)) if dots > 1 => (module, Symbol::Module(owner.file(self.db))),
            _ => (&*written, Symbol::Decl(owner)),
        };
        self.offer_name(name, symbol, Nearness::File);
        Some(())
    }

    /// A pattern takes no other type, and no type arguments.
    fn enums_of_module(&mut self, module: File) {
        for (name, decl) in self.public_names(module) {
            if decl.is_type(self.db) && matches!(signature(self.db, decl).result, Ty::Enum(_)) {
                self.offer_name(name, Symbol::Decl(decl), Nearness::File);
            }
        }
    }

    /// Every alternative must bind what the first one does.
    fn names_left_to_bind(&mut self, arm: usize) {
        let choices = self.path[arm..].windows(2).filter(|it| it[0].kind() == Kind::OrPattern);
        let missing = choices.flat_map(|pair| {
            let (first, own) = (pair[0].children().next(), pair[1]);
            let is_missing =
                move |name: &ast::Name<'_>| bound_names(own).all(|it| it.text() != name.text());
            first.into_iter().flat_map(bound_names).filter(is_missing)
        });
        for name in Vec::from_iter(missing.map(ast::Name::text)) {
            let kind = CompletionKind::Symbol(SymbolKind::Binding);
            // A whole alternative is seldom a bare name.
            let is_whole = self.ancestor(1).is_some_and(|it| it.kind() == Kind::OrPattern);
            let fit = if is_whole { Fit::Unknown } else { Fit::Exact };
            self.offer(&name, Nearness::Local, fit, |_| Completion::new(&name, kind));
        }
    }

    /// From the matched value down through the patterns around the word.
    fn matched_type(&self, choice: ast::MatchExpr<'_>, arm: usize) -> Option<Ty<'db>> {
        let whole = self.typed.as_ref()?.type_of(choice.value()?)?.clone();
        self.path[arm + 1..].windows(2).try_fold(whole, |ty, pair| {
            let place = pair[0].children().position(|it| it == pair[1])?;
            match (ast::Pattern::cast(pair[0])?, without_optional(&ty)) {
                (ast::Pattern::Tuple(_), Ty::Tuple(items)) => items.get(place).cloned(),
                // A tuple whose comma is still to come, unless the tuple is inside.
                (ast::Pattern::Paren(_), Ty::Tuple(items))
                    if pair[1].kind() != Kind::TuplePattern =>
                {
                    items.first().cloned()
                }
                (ast::Pattern::List(_), Ty::List(item)) => Some(Ty::clone(item)),
                (ast::Pattern::Variant(pattern), Ty::Enum(instance)) => {
                    let name = pattern.path().next_back()?.text();
                    let variant = signature(self.db, instance.decl)
                        .variants
                        .iter()
                        .find(|it| *it.name == *name)?;
                    Some(variant.fields.get(place)?.ty.substitute(&instance.type_args))
                }
                (ast::Pattern::Or(_) | ast::Pattern::Paren(_), _) => Some(ty),
                _ => None,
            }
        })
    }
}
