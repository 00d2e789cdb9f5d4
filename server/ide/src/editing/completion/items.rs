//! One completion: what it inserts, and how it ranks.

use prova_messages::Edit;
use pulso_semantics::{Ty, signature};
use pulso_syntax::Kind;

use super::Completer;
use crate::editing::SymbolKind;
use crate::editing::matching::Match;
use crate::editing::symbol::Symbol;
use crate::editing::syntax::slots;
use crate::editing::typed::{is_known, without_optional};

#[derive(Debug)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// A function's parameters and result, or a value's type.
    pub detail: Option<String>,
    /// The path that it will be imported from.
    pub origin: Option<String>,
    pub documentation: Option<String>,
    /// What replaces the word.
    pub text: String,
    /// More to insert, for an editor that can leave the cursor between the two parts. A line end
    /// in them takes the indentation of the cursor's line.
    pub around_cursor: Option<(&'static str, &'static str)>,
    /// An edit elsewhere that it needs.
    pub also: Option<Edit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Symbol(SymbolKind),
    Keyword,
    Attribute,
    File,
    Folder,
}

/// How near to the cursor something is declared.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Nearness {
    Local,
    Member,
    File,
    Keyword,
    Prelude,
    NotImported,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Exact,
    /// Through a conversion, or with the right type arguments.
    Possible,
    Unknown,
}

pub(super) struct Ranked {
    pub(super) completion: Completion,
    pub(super) quality: Match,
    pub(super) fit: Fit,
    pub(super) nearness: Nearness,
}

impl Completion {
    pub(super) fn new(label: &str, kind: CompletionKind) -> Self {
        let (label, text) = (label.to_owned(), label.to_owned());
        Self {
            label,
            kind,
            detail: None,
            origin: None,
            documentation: None,
            text,
            around_cursor: None,
            also: None,
        }
    }
}

/// Among the names that start with the word, the type decides. Those that rank the same keep their
/// order if they are locals or members, which come nearest first and as declared.
pub(super) fn best_first(mut items: Vec<Ranked>, most: usize) -> Vec<Completion> {
    let rank = |it: &Ranked| {
        let is_far = it.nearness == Nearness::NotImported;
        (
            it.quality > Match::FoldedStart,
            is_far,
            it.quality != Match::Whole,
            it.fit,
            it.quality,
            it.nearness,
        )
    };
    let name = |it: &'_ Ranked| {
        (it.nearness > Nearness::Member).then(|| prova_messages::fold(&it.completion.label))
    };
    items.sort_by_cached_key(|it| (rank(it), name(it)));
    items.into_iter().take(most).map(|it| it.completion).collect()
}

impl<'db> Completer<'_, 'db> {
    /// Adds what `build` gives, if `name` matches the word.
    pub(super) fn offer(
        &mut self,
        name: &str,
        nearness: Nearness,
        fit: Fit,
        build: impl FnOnce(&Self) -> Completion,
    ) -> Option<&mut Ranked> {
        let quality = self.query.matches(name)?;
        self.items.push(Ranked { completion: build(self), quality, fit, nearness });
        self.items.last_mut()
    }

    /// Adds `symbol` as a value, called `name` here.
    pub(super) fn offer_value(
        &mut self,
        name: &str,
        symbol: Symbol<'db>,
        nearness: Nearness,
        type_args: &[Ty<'db>],
    ) -> Option<&mut Ranked> {
        self.query.matches(name)?;
        let kind = symbol.kind(self.db);
        let is_passed = kind == SymbolKind::Function
            && self
                .expected
                .as_ref()
                .is_some_and(|it| without_optional(it).as_function().is_some());
        let fit = self.fit_of(symbol, type_args, is_passed);
        self.offer(name, nearness, fit, |this| {
            let mut completion = this.described(name, symbol);
            if !is_passed && !this.is_followed_by(Kind::LParen) {
                completion.around_cursor = this.parentheses(symbol, kind);
            }
            completion
        })
    }

    /// Adds `symbol` where only its name goes.
    pub(super) fn offer_name(
        &mut self,
        name: &str,
        symbol: Symbol<'db>,
        nearness: Nearness,
    ) -> Option<&mut Ranked> {
        self.offer(name, nearness, Fit::Unknown, |this| this.described(name, symbol))
    }

    fn described(&self, name: &str, symbol: Symbol<'db>) -> Completion {
        Completion {
            detail: symbol.detail(self.db),
            documentation: symbol.documentation(self.db),
            ..Completion::new(name, CompletionKind::Symbol(symbol.kind(self.db)))
        }
    }

    fn parentheses(
        &self,
        symbol: Symbol<'db>,
        kind: SymbolKind,
    ) -> Option<(&'static str, &'static str)> {
        let takes_arguments =
            || symbol.syntax(self.db).is_some_and(|node| slots(node).next().is_some());
        match kind {
            SymbolKind::Function | SymbolKind::Method | SymbolKind::Record
                if !takes_arguments() =>
            {
                Some(("()", ""))
            }
            SymbolKind::Function | SymbolKind::Method | SymbolKind::Record => Some(("(", ")")),
            SymbolKind::Variant if takes_arguments() => Some(("(", ")")),
            _ => None,
        }
    }

    fn fit_of(&self, symbol: Symbol<'db>, type_args: &[Ty<'db>], is_passed: bool) -> Fit {
        let own = self.expected.as_ref().and_then(|_| symbol.ty(self.db));
        let Some(mut ty) = own.filter(|_| symbol.kind(self.db) != SymbolKind::Enum) else {
            return Fit::Unknown;
        };
        if let Symbol::Decl(function) = symbol
            && is_passed
        {
            ty = Ty::function(
                signature(self.db, function).params.iter().map(|it| it.ty.clone()),
                ty,
            );
        }
        let is_own = symbol.home(self.db) == self.typed.as_ref().map(|it| it.decl)
            && !matches!(symbol, Symbol::Decl(_));
        // A type parameter that the receiver does not fix can become anything.
        self.fit(&match type_args {
            _ if is_own => ty,
            [] => ty.substitute(&[Ty::Error]),
            _ => ty.substitute(type_args),
        })
    }

    pub(super) fn fit(&self, ty: &Ty<'db>) -> Fit {
        match &self.expected {
            Some(expected) if expected == ty && is_known(ty) => Fit::Exact,
            Some(_) if *ty == Ty::Error => Fit::Unknown,
            Some(expected)
                if could_be(ty, expected) || could_be(ty, without_optional(expected)) =>
            {
                Fit::Possible
            }
            _ => Fit::Unknown,
        }
    }
}

fn could_be<'db>(ty: &Ty<'db>, expected: &Ty<'db>) -> bool {
    *ty == Ty::Error
        || *expected == Ty::Error
        || (ty.has_same_shape(expected)
            && ty.parts().iter().zip(expected.parts()).all(|(a, b)| could_be(a, b)))
}
